//! A hull's painted width and color, and its depth offset.

use lavis::{
    glam::{Affine3A, Vec3, Vec4},
    scene::{Material, MeshData, Scene, Slot, Texture, shapes},
};
use lavis_tests::{Picture, Studio, at, front, place};

use crate::{assert_color, inked};

/// White ink, 12 pixels thick, on a white ground.
fn shoot(mut scene: Scene, shape: MeshData, material: Material) -> Picture {
    place(&mut scene, shape, material, Affine3A::IDENTITY);
    let changes = [("outline.method", "hull"), ("outline.thickness", "0.3"), ("outline.color", "1,1,1,1")];
    Studio::new(scene, [160; 2]).shoot(front(), &inked(&changes))
}

/// Red and 12 pixels wide on the left, blue and 4 on the right, round a green ball.
fn assert_painted(picture: &Picture) {
    let widths = [Vec3::X, Vec3::Z]
        .map(|color| (0..160).filter(|x| picture.rgb(*x, 80).abs_diff_eq(color, 0.01)).count());
    assert_eq!(widths, [12, 4]);
    assert_color(picture.center(), [0.0, 1.0, 0.0]);
}

#[test]
fn maps_paint_a_hull() {
    let mut scene = Scene::new();
    let [color, width] = [([255, 0, 0, 255], [0, 0, 255, 255]), ([255; 4], [85; 4])].map(|(left, right)| {
        scene.add_texture(Texture::from_fn("ink", [32, 1], |x, _| if x < 16 { left } else { right }))
    });
    let material = Material::unlit(Vec3::Y).with_map(Slot::InkColor, color).with_map(Slot::InkWidth, width);
    assert_painted(&shoot(scene, shapes::sphere(1.0), material));
}

#[test]
fn vertex_colors_paint_a_hull_and_then_not_its_surface() {
    let mut ball = shapes::sphere(1.0);
    let paint =
        |point: &Vec3| if point.x < 0.0 { Vec3::X.extend(1.0) } else { Vec4::new(0.0, 0.0, 1.0, 1.0 / 3.0) };
    ball.colors = ball.positions.iter().map(paint).collect();
    let material = Material::unlit(Vec3::Y).with(|it| it.ink.from_vertex_colors = true);
    assert_painted(&shoot(Scene::new(), ball, material));
}

#[test]
fn a_shallow_feature_draws_no_line_and_the_silhouette_keeps_its_own() {
    // An eye, set half into a face.
    let mut head = shapes::sphere(1.5);
    head.append(shapes::sphere(0.2).transformed(&at(0.4, 0.0, 1.45)));
    let [bare, sunk] = [Some(0.0), None].map(|depth_offset| {
        let material = Material::unlit(Vec3::Y)
            .with(|it| (it.ink.color, it.ink.depth_offset) = (Some(Vec4::W), depth_offset));
        let picture = shoot(Scene::new(), head.clone(), material);
        [0..30, 30..130].map(|columns| columns.filter(|x| picture.rgb(*x, 80) == Vec3::ZERO).count())
    });
    assert!(bare[0] == 12 && bare[1] > 0, "{bare:?}");
    assert_eq!(sunk, [12, 0]);
}
