//! Color grading, as the tone mapping pass takes it.

use glam::{Mat3, Vec2, Vec3};
use lavis_shaders::{GRADE_CUBE, GRADE_CURVES, GRADE_RADIANCE, GRADE_WHEELS, Grade, LutTable};

use crate::{
    Error,
    graph::{Graph, Image},
    passes::frame_scene::FrameScene,
    scene::lut::{Lut, Table},
    settings::Grading,
};

/// How far a tint of 1 moves the white off the Planckian locus, in CIE 1960.
const TINT_STEP: f32 = 0.01;

/// The default changes nothing.
#[derive(Clone, Copy, Default)]
pub struct ColorGrade {
    /// Bits of `GRADE_*`: the steps that change something.
    pub steps: u32,
    pub parameters: Grade,
    pub lut: Option<Image>,
}

impl ColorGrade {
    pub fn new(graph: &mut Graph, scene: &FrameScene, grading: &Grading) -> Self {
        let neutral = Grading::default();
        if *grading == neutral {
            return Self::default();
        }
        let (lut, layout) = uploaded_lut(graph, scene, grading).unzip();
        let [curves, cube] = layout.map_or([Table::NONE; 2], |lut| [lut.curves, lut.cube]);
        let of_radiance = |it: &Grading| [it.temperature, it.tint, it.contrast, it.saturation];
        let wheels = |it: &Grading| [it.lift, it.gamma, it.gain];
        let steps = [
            (GRADE_RADIANCE, of_radiance(grading) != of_radiance(&neutral)),
            (GRADE_WHEELS, wheels(grading) != wheels(&neutral)),
            (GRADE_CURVES, curves.size > 0),
            (GRADE_CUBE, cube.size > 0),
        ];
        let balance = adaptation(white_point(grading), white_point(&neutral));
        let table =
            |Table { size, domain: [low, high] }, first| LutTable { low, size, span: high - low, first };
        let parameters = Grade {
            white_balance: [0, 1, 2].map(|column| balance.col(column).extend(0.0)),
            lift: grading.lift.into(),
            contrast: grading.contrast,
            exponent: Vec3::from(grading.gamma).recip(),
            saturation: grading.saturation,
            gain: grading.gain.into(),
            lut_strength: grading.lut_strength,
            curves: table(curves, 0),
            cube: table(cube, curves.size),
        };
        Self {
            steps: steps.into_iter().filter(|(_, is_on)| *is_on).map(|(step, _)| step).sum(),
            parameters,
            lut,
        }
    }

    /// What comes before the tone curve, and what comes after it.
    pub fn split(self) -> [Self; 2] {
        [GRADE_RADIANCE, !GRADE_RADIANCE].map(|mask| Self { steps: self.steps & mask, ..self })
    }
}

fn uploaded_lut(graph: &mut Graph, scene: &FrameScene, grading: &Grading) -> Option<(Image, Lut)> {
    let name = grading.lut.as_ref().filter(|_| grading.lut_strength > 0.0)?;
    let (image, _) = scene.picture(graph, name)?;
    let layout = scene.source.textures[scene.source.pictures[&name.0]].lut;
    if layout.is_none() {
        graph.fail(Error::Misuse(format!("grading.lut names {:?}, which is not a .cube file", name.0)));
    }
    Some((image, layout?))
}

/// In CIE XYZ, at a luminance of 1.
fn white_point(&Grading { temperature, tint, .. }: &Grading) -> Vec3 {
    let toward_green = (planckian(temperature - 100.0) - planckian(temperature + 100.0)).normalize().perp();
    let Vec2 { x: u, y: v } = planckian(temperature) + toward_green * TINT_STEP * tint;
    Vec3::new(3.0 * u, 2.0 * v, 4.0 - u - 10.0 * v) / (2.0 * v)
}

/// A black body's chromaticity in CIE 1960, by Krystek's fit of 1985.
fn planckian(kelvins: f32) -> Vec2 {
    let quadratic = |[a, b, c]: [f32; 3]| a + (b + c * kelvins) * kelvins;
    Vec2::new(
        quadratic([0.860_117_8, 1.541_182_5e-4, 1.286_412e-7]) / quadratic([1.0, 8.424_202e-4, 7.081_452e-7]),
        quadratic([0.317_398_7, 4.228_062_5e-5, 4.204_817e-8])
            / quadratic([1.0, -2.897_418e-5, 1.614_560_5e-7]),
    )
}

/// Bradford's chromatic adaptation from one white to another, on linear sRGB.
fn adaptation(from: Vec3, to: Vec3) -> Mat3 {
    let by_rows = |rows| Mat3::from_cols_array_2d(&rows).transpose();
    let xyz_from_rgb =
        by_rows([[0.4124, 0.3576, 0.1805], [0.2126, 0.7152, 0.0722], [0.0193, 0.1192, 0.9505]]);
    let cones_from_xyz =
        by_rows([[0.8951, 0.2664, -0.1614], [-0.7502, 1.7135, 0.0367], [0.0389, -0.0685, 1.0296]]);
    let cones_from_rgb = cones_from_xyz * xyz_from_rgb;
    cones_from_rgb.inverse()
        * Mat3::from_diagonal((cones_from_xyz * to) / (cones_from_xyz * from))
        * cones_from_rgb
}
