//! Derivatives of pictures that wrap at their borders.

use image::{ImageBuffer, Luma, Pixel, Rgb, Rgb32FImage};
use lavis::glam::{Vec2, Vec3};

/// The direction in the picture that a normal map's green stands for.
#[derive(Clone, Copy, clap::ValueEnum)]
pub enum Green {
    /// As in glTF and OpenGL
    #[value(alias = "opengl")]
    Up,
    /// As in Direct3D
    #[value(alias = "directx")]
    Down,
}

impl Green {
    /// 1 if green grows with the row.
    fn sign(self) -> f32 {
        match self {
            Self::Up => -1.0,
            Self::Down => 1.0,
        }
    }
}

type Floats<P> = ImageBuffer<P, Vec<f32>>;

pub fn normals(heights: &Floats<Luma<f32>>, height: f32, green: Green) -> Rgb32FImage {
    Rgb32FImage::from_fn(heights.width(), heights.height(), |x, y| {
        let slope = gradient(heights, 0, x, y) * height;
        encoded(Vec3::new(-slope.x, -slope.y * green.sign(), 1.0).normalize())
    })
}

pub fn dudv(normals: &Rgb32FImage, scale: Option<f32>, green: Green) -> Rgb32FImage {
    // A channel spans half of what its normal does.
    let change =
        |x, y| 2.0 * Vec2::new(gradient(normals, 0, x, y).x, gradient(normals, 1, x, y).y * green.sign());
    let largest = || normals.enumerate_pixels().map(|(x, y, _)| change(x, y).abs().max_element());
    let scale = scale.unwrap_or_else(|| 1.0 / largest().fold(f32::EPSILON, f32::max));
    Rgb32FImage::from_fn(normals.width(), normals.height(), |x, y| {
        encoded((change(x, y) * scale).extend(-1.0))
    })
}

/// One channel's change per pixel to the right and downward, by Sobel's filter.
fn gradient<P: Pixel<Subpixel = f32>>(picture: &Floats<P>, channel: usize, x: u32, y: u32) -> Vec2 {
    let wrapped = |place: u32, step: i64, side: u32| (i64::from(place) + step).rem_euclid(side.into()) as u32;
    let at = |dx, dy| {
        picture.get_pixel(wrapped(x, dx, picture.width()), wrapped(y, dy, picture.height())).channels()
            [channel]
    };
    let weighted =
        |(side, weight)| Vec2::new(at(1, side) - at(-1, side), at(side, 1) - at(side, -1)) * weight;
    [(-1, 0.125), (0, 0.25), (1, 0.125)].map(weighted).into_iter().sum()
}

fn encoded(vector: Vec3) -> Rgb<f32> {
    Rgb((vector * 0.5 + 0.5).to_array())
}
