//! Hi-Z occlusion culling, and mesh levels of detail (LOD).

use std::f32::consts::PI;

use lavis::{
    Time,
    glam::{Affine3A, Quat, Vec3},
    scene::{Camera, Instance, InstanceId, Light, Material, Mesh, MeshData, Scene, shapes},
};
use lavis_platform::Pixels;
use lavis_tests::{Picture, Studio, at, darkroom, edit_instance, orthographic, place};

/// Rows of balls and boxes, and a wall that can slide in front of them.
pub fn yard() -> (Scene, InstanceId) {
    let mut scene = Scene::new();
    let shapes = [shapes::sphere(0.4), shapes::cuboid(Vec3::splat(0.6))];
    let meshes = shapes.map(|shape| scene.add_mesh(Mesh::new(shape).unwrap()));
    let materials =
        [Vec3::X, Vec3::Y, Vec3::Z].map(|color| scene.add_material(Material::pbr(color, 0.0, 0.7)).unwrap());
    for index in 0..400 {
        let spot =
            Vec3::new((index % 20) as f32 - 9.5, (index % 7) as f32 * 0.4, -((index / 20) as f32).powf(1.5));
        let transform = Affine3A::from_rotation_translation(Quat::from_rotation_y(index as f32), spot);
        scene.add_instance(Instance::new(meshes[index % 2], materials[index % 3], transform)).unwrap();
    }
    let wall = place(
        &mut scene,
        shapes::cuboid(Vec3::new(8.0, 9.0, 0.3)),
        Material::toon(Vec3::ONE),
        at(0.0, 1.0, 2.0),
    );
    scene.add_light(Light::directional(Vec3::new(0.3, -0.5, -1.0), Vec3::ONE, 3.0)).unwrap();
    (scene, wall)
}

#[test]
fn occlusion_culling_loses_no_pixel_through_moves_and_unannounced_cuts() {
    let [(mut culled, wall), (mut whole, other_wall)] = [0; 2].map(|_| {
        let (scene, wall) = yard();
        (Studio::new(scene, [131, 77]), wall)
    });
    whole.set_switches(|it| it.no_culling = true);
    let front = Camera::looking_at(Vec3::new(0.0, 1.5, 9.0), Vec3::Y);
    let behind = Camera::looking_at(Vec3::new(1.0, 1.2, -30.0), Vec3::Y);
    let flat = orthographic(Vec3::new(4.0, 3.0, 20.0), Vec3::Y, 12.0);
    for (frame, (camera, x)) in
        (0..).zip([(front, 0.0), (front, 0.0), (front, 5.0), (behind, 5.0), (flat, -3.0), (front, 40.0)])
    {
        let [fast, exact] = [(&mut culled, wall), (&mut whole, other_wall)].map(|(studio, wall)| {
            edit_instance(studio.scene(), wall, |it| it.transform = at(x, 1.0, 2.0));
            studio.step(camera, &darkroom(), Time::of_frame(frame, 24.0))
        });
        assert!(exact.count(|pixel| pixel.truncate() != Vec3::ZERO) > 200, "frame {frame}");
        assert_eq!(fast.differences(&exact, 0.0), 0, "frame {frame}");
    }
}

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

#[test]
fn all_shortcuts_together_stay_within_a_flip_of_three_hundredths_through_cuts_and_moves() {
    const SIZE: [u32; 2] = [320, 180];
    let front = Camera::looking_at(Vec3::new(0.0, 1.5, 9.0), Vec3::Y);
    let above = Camera::looking_at(Vec3::new(14.0, 9.0, -12.0), Vec3::NEG_Z * 9.0);
    let [fast, exact] = [true, false].map(|shortcuts| {
        let ((mut scene, wall), mut settings) = (yard(), darkroom());
        place(
            &mut scene,
            shapes::cuboid(Vec3::new(60.0, 0.1, 200.0)),
            Material::pbr(Vec3::ONE, 0.0, 0.8),
            at(0.0, -0.5, 0.0),
        );
        for step in 0..8 {
            let mut lamp =
                Light::point(Vec3::new(step as f32 * 2.0 - 7.0, 3.0, -step as f32), Vec3::ONE, 9.0);
            (lamp.range, lamp.casts_shadows) = (Some(6.0), false);
            scene.add_light(lamp).unwrap();
        }
        ["shadows", "ao", "bloom"].into_iter().for_each(|effect| settings.set_effect(effect, true).unwrap());
        settings.set("env.source", "[0.3,0.3,0.3]").unwrap();
        (settings.shortcuts, settings.shadows.size) = (shortcuts, 256);
        let mut studio = Studio::with_pixels(scene, SIZE, Pixels::Srgb8);
        let shots =
            (0..).zip([(front, 0.0), (front, 3.0), (front, 6.0), (above, 6.0), (above, -2.0), (front, 40.0)]);
        Vec::from_iter(shots.map(|(frame, (camera, x))| {
            edit_instance(studio.scene(), wall, |it| it.transform = at(x, 1.0, 2.0));
            studio.step(camera, &settings, Time::of_frame(frame, 24.0))
        }))
    });
    let errors: Vec<_> = fast.iter().zip(&exact).map(|(fast, exact)| Picture::flip(fast, exact)).collect();
    assert!(
        errors.iter().all(|error| *error < 0.03) && errors.iter().any(|error| *error > 0.0),
        "{errors:?}"
    );
    assert!(exact[0].flip(&exact[1]) > 0.1);
}
