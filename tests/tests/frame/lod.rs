//! Mesh levels of detail (LOD).

use std::f32::consts::PI;

use lavis::{
    glam::{Affine3A, Vec3},
    scene::{Light, Material, MeshData, Scene, shapes},
};
use lavis_tests::{Studio, at, darkroom, orthographic, place};

/// A ball of radius 1, with far more triangles than a small picture needs.
fn fine_ball() -> MeshData {
    const RINGS: u32 = 128;
    const ROW: u32 = 2 * RINGS + 1;
    let point = |index: u32| {
        let [down, round] = [index / ROW, index % ROW].map(|step| step as f32 * PI / RINGS as f32);
        Vec3::new(down.sin() * round.sin(), down.cos(), down.sin() * round.cos())
    };
    let corners = (0..RINGS * ROW).filter(|index| index % ROW < ROW - 1);
    let indices = corners.flat_map(|at| [at, at + ROW, at + ROW + 1, at, at + ROW + 1, at + 1]);
    let mut ball = MeshData::new((0..(RINGS + 1) * ROW).map(point).collect(), indices.collect());
    ball.normals = ball.positions.clone();
    ball
}

#[test]
fn a_coarse_lod_keeps_the_outline_and_the_shading() {
    let mut scene = Scene::new();
    place(&mut scene, fine_ball(), Material::pbr(Vec3::ONE, 0.0, 1.0), at(0.0, 0.0, 0.0));
    scene.add_light(Light::directional(Vec3::NEG_Z, Vec3::ONE, 3.0)).unwrap();
    let (mut studio, mut settings) = (Studio::new(scene, [48, 48]), darkroom());
    let camera = orthographic(Vec3::Z * 5.0, Vec3::ZERO, 4.0);
    let [coarse, whole] = [true, false].map(|shortcuts| {
        settings.shortcuts = shortcuts;
        studio.shoot(camera, &settings)
    });
    assert!(coarse.differences(&whole, 0.0) > 100, "the whole mesh was drawn");
    for (x, y) in (0..48).flat_map(|y| (0..48).map(move |x| (x, y))) {
        // The ball's radius is 12 pixels.
        let radius = (x as f32 - 23.5).hypot(y as f32 - 23.5);
        let (found, wanted) = (coarse.rgb(x, y).x, whole.rgb(x, y).x);
        assert!((11.5..12.0).contains(&radius) || (found > 0.0) == (wanted > 0.0), "the outline at {x}, {y}");
        assert!(radius > 10.0 || (found - wanted).abs() < 0.05, "{found} for {wanted} at {x}, {y}");
    }
}

#[test]
fn up_close_every_mesh_has_full_detail_however_few_lods_it_has() {
    let mut scene = Scene::new();
    // From so few sides that only the coarsest level saves anything, to so many that each does.
    for (x, sides) in [(-3.0, 16), (-1.0, 24), (1.0, 48), (3.0, 400)] {
        let turned = at(x, 0.0, 0.0) * Affine3A::from_rotation_x(1.2);
        place(&mut scene, shapes::cylinder(0.9, 0.5, sides), Material::unlit(Vec3::ONE), turned);
    }
    let ball = place(&mut scene, shapes::sphere(1.0), Material::unlit(Vec3::ONE), at(0.0, 9.0, 0.0));
    let other = *scene.instance(ball).unwrap();
    (0..100).for_each(|_| _ = scene.add_instance(other).unwrap());
    let (mut studio, mut settings) = (Studio::new(scene, [1024, 256]), darkroom());
    let [coarse, whole] = [true, false].map(|shortcuts| {
        settings.shortcuts = shortcuts;
        studio.shoot(orthographic(Vec3::Z * 5.0, Vec3::ZERO, 2.0), &settings)
    });
    // A quarter of a pixel along one outline of 720.
    assert!(coarse.differences(&whole, 0.0) < 180, "{}", coarse.differences(&whole, 0.0));
}
