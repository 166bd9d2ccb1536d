//! Post-processing, against optics and against their slow references.

mod bloom;
mod dof;
mod grading;
mod motion_blur;

use lavis::{
    glam::{Vec2, Vec3},
    scene::{InstanceId, Material, MeshData, Scene, Slot, Texture, shapes},
};
use lavis_tests::{Picture, at, place};

/// A rectangle that faces +Z.
fn card(width: f32, height: f32) -> MeshData {
    shapes::plane(Vec2::new(width, height))
        .transformed(&lavis::glam::Affine3A::from_rotation_x(std::f32::consts::FRAC_PI_2))
}

fn emitter(radiance: Vec3) -> Material {
    Material::pbr(Vec3::ZERO, 0.0, 1.0).with(|it| it.emissive = radiance)
}

/// Adds a square with `squares` checks along each side.
fn checks(scene: &mut Scene, side: f32, squares: u32, color: Vec3, [x, y, z]: [f32; 3]) -> InstanceId {
    let shade = |x: u32, y: u32| if (x / 8 + y / 8) & 1 == 0 { [255; 4] } else { [70, 70, 70, 255] };
    let texture = scene.add_texture(Texture::from_fn("checks", [8 * squares; 2], shade));
    place(scene, card(side, side), Material::unlit(color).with_map(Slot::BaseColor, texture), at(x, y, z))
}

/// Each pixel's middle and its red.
fn reds(picture: &Picture) -> impl Iterator<Item = (Vec2, f32)> {
    let width = picture.size[0];
    (0..)
        .zip(&picture.pixels)
        .map(move |(i, pixel)| (Vec2::new((i % width) as f32, (i / width) as f32) + 0.5, pixel.x))
}

fn energy(picture: &Picture) -> f32 {
    reds(picture).map(|(_, red)| red).sum()
}

/// The variance of where the red light lies, along each axis, in square pixels.
fn variance(picture: &Picture) -> Vec2 {
    let total = energy(picture);
    let middle = reds(picture).map(|(place, red)| place * red).sum::<Vec2>() / total;
    reds(picture).map(|(place, red)| (place - middle) * (place - middle) * red).sum::<Vec2>() / total
}

/// The mean FLIP error between two linear pictures.
fn flip(reference: &Picture, test: &Picture) -> f32 {
    let [reference, test] = [reference, test].map(|picture| {
        let pixels = picture.pixels.iter().map(|pixel| pixel.powf(1.0 / 2.2)).collect();
        Picture { size: picture.size, pixels }
    });
    test.flip(&reference)
}
