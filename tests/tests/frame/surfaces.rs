//! Turned normal maps, morphed attributes, and meshes that are large or have many morph targets.

use std::f32::consts::{FRAC_PI_2, PI};

use lavis::{
    glam::{Affine2, Affine3A, Vec2, Vec3, Vec4},
    scene::{Light, Map, Material, MeshData, MorphTarget, Pose, Scene, Slot, Texture},
};
use lavis_tests::{Studio, assert_close, at, darkroom, matte, orthographic, place, square};

fn center(scene: Scene) -> Vec3 {
    Studio::new(scene, [16; 2]).shoot(orthographic(Vec3::Z * 9.0, Vec3::ZERO, 0.5), &darkroom()).center()
}

#[test]
fn a_normal_maps_slopes_turn_and_mirror_with_its_picture() {
    // The map leans 45° toward its picture's right, so a light from there meets it squarely.
    let cases = [
        (Affine2::IDENTITY, Vec3::X),
        (Affine2::from_scale(Vec2::new(-1.0, 1.0)), Vec3::NEG_X),
        (Affine2::from_angle(FRAC_PI_2), Vec3::Y),
        (Affine2::from_scale(Vec2::splat(3.0)) * Affine2::from_angle(-FRAC_PI_2), Vec3::NEG_Y),
    ];
    for (transform, right) in cases {
        let mut scene = Scene::new();
        let mut map =
            Map::from(scene.add_texture(Texture::from_fn("slope", [2; 2], |_, _| [218, 128, 218, 255])));
        map.transform = transform;
        place(&mut scene, square(2.0), matte(Vec3::ONE).with_map(Slot::Normal, map), Affine3A::IDENTITY);
        scene.add_light(Light::directional(-right - Vec3::Z, Vec3::ONE, PI)).unwrap();
        assert_close(center(scene), Vec3::ONE, 0.02);
    }
}

#[test]
fn morph_targets_change_colors_and_texture_coordinates() {
    let (mut scene, mut shape, mut target) = (Scene::new(), square(2.0), MorphTarget::default());
    let map = scene.add_texture(Texture::from_fn("halves", [64, 1], |x, _| {
        if x < 32 { [0, 0, 0, 255] } else { [255; 4] }
    }));
    shape.uvs[0].fill(Vec2::splat(0.25));
    (target.uvs[0], target.colors) = (vec![Vec2::X; 4], vec![Vec4::new(-1.0, 0.0, -2.0, 0.0); 4]);
    shape.morph_targets.push(target);
    let id = place(
        &mut scene,
        shape,
        Material::unlit(Vec3::ONE).with_map(Slot::BaseColor, map),
        Affine3A::IDENTITY,
    );
    assert_close(center(scene.clone()), Vec3::ZERO, 0.001);
    scene.set_pose(id, Pose { joints: Vec::new(), weights: vec![0.5] }).unwrap();
    assert_close(center(scene), Vec3::new(0.5, 1.0, 0.0), 0.005);
}

/// A square of side 2 that faces +Z, with no normals.
fn grid(cells: u32) -> MeshData {
    let corner = |index: u32| {
        (Vec2::new((index % (cells + 1)) as f32, (index / (cells + 1)) as f32) * 2.0 / cells as f32 - 1.0)
            .extend(0.0)
    };
    let quad = |cell: u32| [0, 1, cells + 2, 0, cells + 2, cells + 1].map(|step| cell + cell / cells + step);
    MeshData::new((0..(cells + 1).pow(2)).map(corner).collect(), (0..cells * cells).flat_map(quad).collect())
}

#[test]
fn a_large_mesh_without_normals_is_flat_and_keeps_its_vertices_shared() {
    let (mut scene, shape) = (Scene::new(), grid(182));
    let count = shape.positions.len();
    let id = place(&mut scene, shape, matte(Vec3::ONE), Affine3A::from_rotation_y(PI / 3.0));
    assert_eq!(scene.mesh(scene.instance(id).unwrap().mesh).unwrap().geometry().unwrap().0.len(), count);
    scene.add_light(Light::directional(Vec3::NEG_Z, Vec3::ONE, PI)).unwrap();
    assert_close(center(scene), Vec3::splat(0.5), 0.01);
}

#[test]
fn morph_targets_take_memory_only_for_the_vertices_that_they_move() {
    let [few, many] = [1, 150].map(|count| {
        let (mut scene, mut shape) = (Scene::new(), grid(40));
        shape.normals = vec![Vec3::Z; shape.positions.len()];
        for vertex in 0..count {
            let mut target = MorphTarget::default();
            target.positions = vec![Vec3::ZERO; shape.positions.len()];
            target.positions[vertex] = Vec3::Z;
            shape.morph_targets.push(target);
        }
        place(&mut scene, shape, matte(Vec3::ONE), Affine3A::IDENTITY);
        let mut studio = Studio::new(scene, [16; 2]);
        studio.shoot(orthographic(Vec3::Z * 9.0, Vec3::ZERO, 2.0), &darkroom());
        studio.device.0.allocated_bytes()
    });
    assert!(many < few + (64 << 10), "{few} and {many} bytes");
}

#[test]
fn bounds_hold_the_morphed_shape_and_no_triangle_without_an_area() {
    let (mut scene, mut shape) = (Scene::new(), square(2.0));
    shape.append(MeshData::new(vec![Vec3::splat(500.0), Vec3::splat(500.0), Vec3::ZERO], Vec::new()));
    place(&mut scene, shape.clone(), matte(Vec3::ONE), at(0.0, 0.0, -1.0));
    assert_close(scene.bounds().max, Vec3::new(1.0, 1.0, -1.0), 1e-5);
    shape.morph_targets = vec![MorphTarget::default(); 2];
    shape.morph_targets[0].positions = vec![Vec3::X * 8.0; 7];
    shape.morph_targets[1].positions = vec![Vec3::Y * 90.0; 7];
    let id = place(&mut scene, shape, matte(Vec3::ONE), Affine3A::IDENTITY);
    scene.set_pose(id, Pose { joints: Vec::new(), weights: vec![0.5, 0.0] }).unwrap();
    assert_close(scene.bounds().max, Vec3::new(5.0, 1.0, 0.0), 1e-5);
}
