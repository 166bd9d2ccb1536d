//! Radiance and OpenEXR pictures, as programs really write them.

use exr::prelude::{AnyChannel, AnyChannels, FlatSamples, Image, WritableImage};
use half::f16;
use image::{ImageFormat, Rgb, Rgb32FImage};
use lavis::{
    glam::{Affine3A, Vec3},
    import,
    scene::{Scene, Texture},
    settings::{EnvironmentSource, Picture},
};
use lavis_tests::{Studio, assert_close, darkroom, matte, orthographic, place, square};

use crate::specimens::encoded;

fn load(bytes: &[u8]) -> Texture {
    let file = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&file, bytes).unwrap();
    import::load_picture(&file, &Default::default()).unwrap()
}

fn pixels(texture: &Texture) -> Vec<[f32; 4]> {
    bytemuck::pod_collect_to_vec::<_, [f16; 4]>(&texture.levels().unwrap()[0])
        .iter()
        .map(|it| it.map(f16::to_f32))
        .collect()
}

#[test]
fn radiance_becomes_finite_half_floats() {
    let exr =
        encoded(Rgb32FImage::from_pixel(1, 1, Rgb([2.0, f32::NAN, f32::INFINITY])), ImageFormat::OpenExr);
    assert_eq!(pixels(&load(&exr)), [[2.0, 0.0, 65504.0, 1.0]]);
    assert_eq!(
        pixels(&load(b"#?RGBE\nFORMAT=32-bit_rle_rgbe\n\n-Y 1 +X 1\n\x80\x00\x40\x82")),
        [[2.0, 0.0, 1.0, 1.0]]
    );
}

#[test]
fn every_row_order_and_line_end_gives_the_same_picture() {
    let orders = [
        ("-Y 2 +X 3", [5, 6, 7, 8, 9, 10]),
        ("+Y 2 +X 3", [8, 9, 10, 5, 6, 7]),
        ("-Y 2 -X 3", [7, 6, 5, 10, 9, 8]),
        ("+Y 2 -X 3", [10, 9, 8, 7, 6, 5]),
        ("+X 3 -Y 2", [5, 8, 6, 9, 7, 10]),
        ("+X 3 +Y 2", [8, 5, 9, 6, 10, 7]),
        ("-X 3 -Y 2", [7, 10, 6, 9, 5, 8]),
        ("-X 3 +Y 2", [10, 7, 9, 6, 8, 5]),
    ];
    for (order, reds) in orders {
        let header = format!("#?RADIANCE\nFORMAT=32-bit_rle_rgbe\n\n{order}\n");
        let body = reds.map(|red| [red, 0, 0, 136]).concat();
        let as_text =
            |bytes: &[u8]| bytes.split(|byte| *byte == b'\n').collect::<Vec<_>>().join(&b"\r\n"[..]);
        let clean = [header.as_bytes(), &body].concat();
        for file in [as_text(&clean), [as_text(header.as_bytes()), body].concat(), clean] {
            let texture = load(&file);
            assert_eq!(texture.size(), [3, 2], "{order}");
            assert_eq!(
                pixels(&texture).iter().map(|it| it[0]).collect::<Vec<_>>(),
                [5., 6., 7., 8., 9., 10.],
                "{order}"
            );
        }
    }
}

#[test]
fn an_exr_may_be_grey_or_keep_its_channels_in_a_layer() {
    let cases: [(&[&str], _); 5] = [
        (&["Y"], [1., 1., 1., 1.]),
        (&["R"], [1., 1., 1., 1.]),
        (&["A", "Y"], [2., 2., 2., 1.]),
        (&["Z", "sky.R", "sky.G", "sky.B"], [2., 3., 4., 1.]),
        (
            &["V.Albedo.R", "V.Albedo.G", "V.Albedo.B", "V.Combined.R", "V.Combined.G", "V.Combined.B"],
            [4., 5., 6., 1.],
        ),
    ];
    for (names, expected) in cases {
        let channels = (1..)
            .zip(names)
            .map(|(value, name)| AnyChannel::new(*name, FlatSamples::F32(vec![value as f32; 2])));
        let mut file = std::io::Cursor::new(Vec::new());
        Image::from_channels((2, 1), AnyChannels::sort(channels.collect()))
            .write()
            .to_buffered(&mut file)
            .unwrap();
        assert_eq!(pixels(&load(file.get_ref())), [expected; 2], "{names:?}");
    }
}

#[test]
fn a_sun_of_a_hundred_million_keeps_its_energy_and_its_hue() {
    let [dim, bright] = [1e4, 1e8].map(|radiance| {
        let pixel =
            |x, y| Rgb(if (x, y) == (32, 2) { [radiance, radiance / 2.0, radiance / 4.0] } else { [0.0; 3] });
        let (mut scene, mut settings) = (Scene::new(), darkroom());
        scene.set_picture(
            "sun",
            Some(load(&encoded(Rgb32FImage::from_fn(64, 32, pixel), ImageFormat::OpenExr))),
        );
        place(&mut scene, square(2.0), matte(Vec3::ONE), Affine3A::from_rotation_x(-1.5));
        settings.env.source = EnvironmentSource::Picture(Picture("sun".into()));
        settings.exposure = lavis::settings::Exposure::Fixed(1e3 / radiance);
        Studio::new(scene, [8; 2]).shoot(orthographic(Vec3::ONE, Vec3::ZERO, 0.5), &settings).center()
    });
    assert!(dim.x > 0.5, "{dim}");
    assert_close(bright, dim, 0.02);
}
