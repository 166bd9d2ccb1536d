use lavis::{
    Time,
    glam::{Affine3A, Vec3, Vec4},
    scene::{Instance, Material, Mesh, Scene, Slot, Texture, VertexUpdate},
};
use lavis_tests::{Studio, assert_close, at, darkroom, front, place, square};

use crate::SIZE;

#[test]
fn a_range_of_vertices_moves_and_blurs_as_an_instance_would() {
    let (mut scene, mut data, moving) = (
        Scene::new(),
        square(1.0).transformed(&at(0.0, 1.0, 0.0)),
        square(1.0).transformed(&at(-1.0, -1.0, 0.0)),
    );
    let first = data.positions.len();
    data.append(moving.clone());
    let (mesh, white) = (
        scene.add_mesh(Mesh::dynamic(data).unwrap()),
        scene.add_material(Material::unlit(Vec3::ONE)).unwrap(),
    );
    scene.add_instance(Instance::new(mesh, white, Affine3A::IDENTITY)).unwrap();
    let mut twin = Scene::new();
    place(&mut twin, square(1.0), Material::unlit(Vec3::ONE), at(0.0, 1.0, 0.0));
    let rigid = place(&mut twin, moving.clone(), Material::unlit(Vec3::ONE), Affine3A::IDENTITY);

    let ([mut studio, mut twin], mut settings) =
        ([scene, twin].map(|scene| Studio::new(scene, SIZE)), darkroom());
    (settings.motion_blur.enabled, settings.motion_blur.shutter, settings.motion_blur.longest) =
        (true, 1.0, 0.2);
    for number in 0..5 {
        let (shift, time) = (Vec3::X * 0.5 * number as f32, Time::of_frame(number, 60.0));
        let positions: Vec<_> = moving.positions.iter().map(|point| point + shift).collect();
        // Two runs that overlap.
        studio.scene().update_vertices(mesh, first, &VertexUpdate::positions(&positions[..3])).unwrap();
        studio.scene().update_vertices(mesh, first + 1, &VertexUpdate::positions(&positions[1..])).unwrap();
        twin.scene().set_transform(rigid, Affine3A::from_translation(shift)).unwrap();
        let picture = studio.step(front(), &settings, time);
        assert_eq!(picture.differences(&twin.step(front(), &settings, time), 0.01), 0);
        assert_eq!(picture.count(|pixel| (0.1..0.9).contains(&pixel.x)) > 100, number > 0);
    }

    let (mut update, colors) = (VertexUpdate::default(), vec![Vec4::Y; first]);
    update.colors = &colors;
    studio.scene().update_vertices(mesh, 0, &update).unwrap();
    let (before, fixed) =
        (studio.shoot(front(), &darkroom()), studio.scene().add_mesh(Mesh::new(square(1.0)).unwrap()));
    assert_eq!((before.rgb(32, 16), before.rgb(48, 48)), (Vec3::Y, Vec3::ONE));
    for (mesh, first, point) in [
        (mesh, 2 * first, Vec3::ZERO),
        (mesh, usize::MAX, Vec3::ZERO),
        (mesh, 0, Vec3::NAN),
        (fixed, 0, Vec3::ZERO),
    ] {
        assert!(studio.scene().update_vertices(mesh, first, &VertexUpdate::positions(&[point])).is_err());
    }
    assert!(studio.shoot(front(), &darkroom()) == before);
}

#[test]
fn a_region_of_a_texture_changes_in_every_level_and_not_in_a_clone() {
    for side in [64, 44] {
        let mut scene = Scene::new();
        let texture = scene.add_texture(Texture::from_fn("canvas", [side; 2], |_, _| [0, 0, 255, 255]));
        let paint = |scene: &mut Scene, corner, color: [u8; 4]| {
            scene.update_texture(texture, corner, [side / 2; 2], &color.repeat((side * side / 4) as usize))
        };
        paint(&mut scene, [0, 0], [255, 0, 0, 255]).unwrap();
        place(
            &mut scene,
            square(4.0),
            Material::unlit(Vec3::ONE).with_map(Slot::BaseColor, texture),
            Affine3A::IDENTITY,
        );
        let mut studio = Studio::new(scene, SIZE);
        studio.shoot(front(), &darkroom());
        let clone = studio.scene().clone();
        paint(studio.scene(), [side / 2, 0], [0, 255, 0, 255]).unwrap();
        studio.shoot(front(), &darkroom());
        paint(studio.scene(), [side / 2; 2], [255; 4]).unwrap();
        assert!(
            paint(studio.scene(), [side / 2 + 1, 0], [0; 4]).is_err()
                && paint(studio.scene(), [0, u32::MAX], [0; 4]).is_err()
        );
        assert!(studio.scene().update_texture(texture, [0, 0], [2, 2], &[0; 15]).is_err());

        for size in [64, 10] {
            studio.resize([size; 2], lavis_platform::Pixels::Linear32);
            let picture = studio.shoot(front(), &darkroom());
            for ([x, y], color) in
                [([1, 1], Vec3::X), ([3, 1], Vec3::Y), ([1, 3], Vec3::Z), ([3, 3], Vec3::ONE)]
            {
                assert_close(picture.rgb(x * size / 4, y * size / 4), color, 0.03);
            }
        }
        studio.host.renderer_mut().set_scene(clone).unwrap();
        assert_close(studio.shoot(front(), &darkroom()).rgb(7, 2), Vec3::Z, 0.03);
    }
}
