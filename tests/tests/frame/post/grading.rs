//! Color grading against its formulas, and .cube files as tools save them.

use std::fmt::Write;

use lavis::{
    Time,
    glam::{Vec3, Vec3Swizzles},
    import::{self, ImportError},
    scene::{Camera, Scene, Texture},
    settings::{Background, Settings, Show, Tonemap},
};
use lavis_platform::Pixels;
use lavis_tests::{Studio, assert_close, darkroom};

const STEP: f32 = 1.3 / 255.0;
const COLORS: [Vec3; 6] = [
    Vec3::ZERO,
    Vec3::ONE,
    Vec3::splat(0.4),
    Vec3::new(0.9, 0.35, 0.1),
    Vec3::new(0.2, 0.7, 0.45),
    Vec3::new(0.6, 0.05, 0.8),
];

fn encoded(linear: Vec3) -> Vec3 {
    linear.map(|v| if v < 0.0031308 { 12.92 * v } else { 1.055 * v.powf(1.0 / 2.4) - 0.055 })
}

fn linear(encoded: Vec3) -> Vec3 {
    encoded.map(|v| if v < 0.04045 { v / 12.92 } else { ((v + 0.055) / 1.055).powf(2.4) })
}

fn studio() -> Studio {
    Studio::with_pixels(Scene::new(), [1, 1], Pixels::Srgb8)
}

fn settings(radiance: Vec3, grading: &str) -> Settings {
    let mut settings = darkroom();
    (settings.tonemap, settings.background) = (Tonemap::None, Background::Color(radiance.into()));
    settings.set("grading", grading).unwrap();
    settings
}

fn graded(studio: &mut Studio, radiance: Vec3, grading: &str) -> Vec3 {
    studio.shoot(Camera::default(), &settings(radiance, grading)).center()
}

fn load(bytes: impl AsRef<[u8]>) -> Result<Texture, ImportError> {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("look.CUBE");
    std::fs::write(&path, bytes).unwrap();
    import::load_picture(path, &Default::default())
}

/// The entries of a table of 1 or 3 dimensions, whose inputs run from 0 to 1.
fn entries(size: u32, dimensions: u32, look: impl Fn(Vec3) -> Vec3) -> String {
    (0..size.pow(dimensions)).fold(String::new(), |mut text, index| {
        let cell = if dimensions == 1 {
            [index; 3]
        } else {
            [index % size, index / size % size, index / size / size]
        };
        let Vec3 { x, y, z } = look(Vec3::from(cell.map(|step| step as f32 / (size - 1) as f32)));
        writeln!(text, "{x:.6} {y:.6} {z:.6}").unwrap();
        text
    })
}

#[track_caller]
fn assert_looks(studio: &mut Studio, file: impl AsRef<[u8]>, look: impl Fn(Vec3) -> Vec3) {
    studio.scene().set_picture("look", Some(load(file).unwrap()));
    for color in COLORS {
        let expected = look(color).clamp(Vec3::ZERO, Vec3::ONE);
        assert_close(graded(studio, linear(color), r#"{"lut": "look"}"#), expected, STEP);
    }
}

#[test]
fn white_balance_makes_a_lamp_of_that_temperature_grey() {
    // A black body at 3200 K, in linear sRGB with a luminance of 0.3.
    let (mut studio, lamp) = (studio(), 0.3 * Vec3::new(1.680, 0.868, 0.325));
    assert_close(linear(graded(&mut studio, lamp, r#"{"temperature": 3200}"#)), Vec3::splat(0.3), 0.02);
    let [warm, magenta] =
        [r#"{"temperature": 9000}"#, r#"{"tint": 1}"#].map(|it| graded(&mut studio, Vec3::splat(0.3), it));
    assert!(warm.x > warm.z + 0.05 && magenta.x.min(magenta.z) > magenta.y + 0.02, "{warm} {magenta}");
}

#[test]
fn contrast_saturation_and_the_wheels_follow_their_formulas() {
    let mut studio = studio();
    let stops = graded(&mut studio, Vec3::new(0.09, 0.18, 0.36), r#"{"contrast": 2}"#);
    assert_close(stops, encoded(Vec3::new(0.045, 0.18, 0.72)), STEP);
    assert_close(
        graded(&mut studio, Vec3::ZERO, r#"{"contrast": 0.1, "gamma": [10, 10, 10]}"#),
        Vec3::ZERO,
        0.0,
    );
    assert_close(graded(&mut studio, Vec3::Y, r#"{"saturation": 0}"#), encoded(Vec3::splat(0.7152)), STEP);
    for color in COLORS {
        let wheels = r#"{"lift": [0.2, 0, 0], "gamma": [1, 2, 1], "gain": [1, 1, 0.5]}"#;
        let expected = Vec3::new(0.2 + 0.8 * color.x, color.y.sqrt(), 0.5 * color.z);
        assert_close(graded(&mut studio, linear(color), wheels), expected, STEP);
    }
}

#[test]
fn floats_and_debug_views_are_not_graded() {
    let (color, mut studio) = (Vec3::new(0.5, 0.25, 2.0), Studio::new(Scene::new(), [1, 1]));
    let grading = r#"{"saturation": 0, "lift": [0.5, 0.5, 0.5]}"#;
    assert_close(graded(&mut studio, color, grading), color, 1e-3);
    studio.resize([1, 1], Pixels::Srgb8);
    let [plain, lifted] = ["{}", grading].map(|grading| {
        let mut settings = settings(color, grading);
        settings.show = Some(Show::Albedo);
        studio.shoot(Camera::default(), &settings).center()
    });
    assert_eq!(plain, lifted);
}

#[test]
fn tables_of_each_kind_give_their_look() {
    let (studio, mixed) = (&mut studio(), |it: Vec3| it.yzx() * Vec3::new(1.0, 0.8, 0.5) + 0.1 * it.x * it.z);
    // It is long enough to fill more than one row of its texture.
    assert_looks(studio, format!("LUT_3D_SIZE 17\n{}", entries(17, 3, mixed)), mixed);
    let half = graded(studio, linear(COLORS[3]), r#"{"lut": "look", "lut_strength": 0.5}"#);
    assert_close(half, COLORS[3].midpoint(mixed(COLORS[3])), STEP);
    // Tetrahedra have this exactly, and trilinear interpolation does not.
    let darkest = |it: Vec3| Vec3::splat(it.min_element());
    assert_looks(studio, format!("LUT_3D_SIZE 2\n{}", entries(2, 3, darkest)), darkest);

    let (curves, same) = (|it: Vec3| Vec3::new(it.x * it.x, 1.0 - it.y, 0.5 * it.z), entries(2, 3, |it| it));
    assert_looks(studio, format!("LUT_1D_SIZE 32\n{}", entries(32, 1, curves)), curves);
    let domain = format!("LUT_3D_SIZE 2\nDOMAIN_MIN -1 0 0.25\nDOMAIN_MAX 1 2 0.75\n{same}");
    assert_looks(studio, domain, |it| (it - Vec3::new(-1.0, 0.0, 0.25)) / Vec3::new(2.0, 2.0, 0.5));
    let shaped = format!(
        "LUT_1D_SIZE 32\nLUT_1D_INPUT_RANGE 0.0 2.0\nLUT_3D_SIZE 2\nLUT_3D_INPUT_RANGE 0.0 4.0\n{}{}",
        entries(32, 1, |it| 4.0 * curves(it)),
        entries(2, 3, Vec3::zxy),
    );
    assert_looks(studio, shaped, |it| curves(it / 2.0).zxy());
    assert_looks(studio, format!("LUT_3D_SIZE 2\nLUT_IN_VIDEO_RANGE\n{same}"), |it| {
        (64.0 + 876.0 * it) / 1023.0
    });
    assert_looks(studio, format!("LUT_3D_SIZE 2\nLUT_OUT_VIDEO_RANGE\n{same}"), |it| {
        (1023.0 * it - 64.0) / 876.0
    });
}

#[test]
fn a_table_is_read_however_it_was_saved() {
    let file =
        format!("# By hand\nTITLE \"Take #2\"\n\nLUT_3D_SIZE 2 # small\n\n{}", entries(2, 3, Vec3::zxy));
    let utf16 = format!("\u{feff}{file}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    let latin1 = [b"# \xa9 1999\n", file.as_bytes()].concat();
    let texts = [
        file.replace('\n', "\r\n"),
        file.replace('\n', "\r"),
        file.replace(' ', " \t"),
        file.replace("1.000000", "+1e0"),
        file.to_lowercase(),
        file.trim_end().into(),
        format!("\u{feff}{file}"),
    ];
    let studio = &mut studio();
    for bytes in texts.map(String::into_bytes).into_iter().chain([utf16, latin1]) {
        assert_looks(studio, bytes, Vec3::zxy);
    }
}

#[test]
fn a_damaged_table_is_refused_with_its_line() {
    for (file, message) in [
        ("# Nothing", "line 1: the file ends with no LUT_3D_SIZE"),
        ("LUT_3D_SIZE 2\r\n0 0 0\r\n1 0 0\r\n", "line 3: the file ends after 2 of its 8 entries"),
        ("LUT_1D_SIZE 2\n0 0 0\n1 1 1\n\n1 1 1", "line 5: its size gives 2 entries"),
        ("LUT_1D_SIZE 2\n0 0 0\n1 1", "line 3: it has 2 numbers, and needs 3"),
        ("LUT_1D_SIZE 2\n0 0 0\n0,5 1 1", "line 3: `0,5` is not a finite number; write 0.5"),
        ("LUT_1D_SIZE 2\nnan 0 0\n1 1 1", "line 2: `nan` is not a finite number"),
        ("LUT_1D_SIZE 2\n0 0 0\nDOMAIN_MAX 2 2 2", "line 3: `DOMAIN_MAX` lies among the entries"),
        ("LUT_1D_SIZE 2\nDOMAIN_MIN 0 1 0\n0 0 0\n1 1 1", "line 2: the domain from"),
        ("LUT_1D_INPUT_RANGE 1 1", "line 1: the range from 1 to 1 is empty"),
        ("#\nLUT_3D_SIZE 4000000000", "line 2: LUT_3D_SIZE must be a whole number from 2 to 256"),
        ("LUT_3D_SIZE 2\nLUT_3D_SIZE 3", "line 2: LUT_3D_SIZE is given twice"),
        ("LUT_4D_SIZE 2", "line 1: `LUT_4D_SIZE` is no keyword"),
        ("0 0 0", "line 1: an entry comes before"),
    ] {
        let error = load(file).unwrap_err().to_string();
        assert!(error.contains(&format!("look.CUBE: {message}")), "{error}");
    }
}

#[test]
fn a_picture_that_is_no_table_is_refused() {
    let mut studio = studio();
    studio.scene().set_picture("photo", Some(Texture::from_fn("photo", [4, 2], |_, _| [255; 4])));
    let drawn =
        studio.host.render(Camera::default(), &settings(Vec3::ONE, r#"{"lut": "photo"}"#), Time::default());
    assert!(drawn.unwrap_err().to_string().contains("not a .cube file"));
}
