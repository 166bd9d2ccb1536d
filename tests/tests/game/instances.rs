//! What one instance can have of its own, billboards, and debug lines.

use lavis::{
    Time,
    glam::{Affine3A, Vec3, Vec4},
    scene::{Camera, Custom, Facing, Highlight, Instance, Material, Mesh, Scene, Slot, Texture},
    settings::{Antialiasing, Quality, Settings},
};
use lavis_tests::{Picture, Studio, assert_close, at, darkroom, front, orthographic, place, square};

use crate::{SIZE, shaders};

#[test]
fn a_tint_and_parameters_need_no_material_of_their_own() {
    let mut scene = Scene::new();
    let mut custom = Custom::new(&shaders::by_instance::MATERIAL);
    custom.reach = 1.0;
    let mesh = scene.add_mesh(Mesh::new(square(0.5)).unwrap().deformable());
    let [white, own] = [None, Some(custom)]
        .map(|custom| scene.add_material(Material::unlit(Vec3::ONE).with(|it| it.custom = custom)).unwrap());
    let ids = [(white, -1.5), (white, -0.5), (own, 0.5), (own, 1.5)]
        .map(|(material, x)| scene.add_instance(Instance::new(mesh, material, at(x, 0.0, 0.0))).unwrap());
    let mut studio = Studio::new(scene, SIZE);
    studio.shoot(front(), &darkroom());
    studio.scene().set_tint(ids[1], Vec4::new(0.0, 1.0, 0.0, 1.0)).unwrap();
    studio.scene().set_parameters(ids[2], Vec4::new(1.0, 0.0, 0.0, 1.0)).unwrap();
    studio.scene().set_parameters(ids[3], Vec4::new(0.0, 0.0, 1.0, -1.0)).unwrap();
    let picture = studio.shoot(front(), &darkroom());
    assert_eq!(
        [picture.rgb(8, 32), picture.rgb(24, 32), picture.rgb(40, 16), picture.rgb(56, 48)],
        [Vec3::ONE, Vec3::Y, Vec3::X, Vec3::Z]
    );

    let mut traced = darkroom();
    traced.set_quality(Quality::Reference);
    (traced.reference.samples, traced.bloom.enabled) = (1, false);
    assert_close(studio.shoot(front(), &traced).rgb(24, 32), Vec3::Y, 1e-3);
    studio.scene().remove_instance(ids[1]).unwrap();
    studio.scene().add_instance(Instance::new(mesh, white, at(-0.5, 0.0, 0.0))).unwrap();
    assert_eq!(studio.shoot(front(), &darkroom()).rgb(24, 32), Vec3::ONE);
}

#[test]
fn a_highlight_goes_round_what_is_seen_or_through_walls() {
    let mut scene = Scene::new();
    let chosen = place(&mut scene, square(2.0), Material::unlit(Vec3::Z), Affine3A::IDENTITY);
    place(&mut scene, square(4.0), Material::unlit(Vec3::ZERO), at(2.0, 0.0, 1.0));
    let (mut studio, mut settings) = (Studio::new(scene, SIZE), darkroom());
    settings.highlight_width = 3.0;
    let mut widths = |highlight| {
        studio.scene().set_highlight(chosen, highlight).unwrap();
        let picture = studio.shoot(front(), &settings);
        assert_eq!(picture.rgb(24, 32), Vec3::Z);
        [8..20, 28..40, 44..56].map(|columns| columns.map(|x| picture.rgb(x, 32).y).sum::<f32>().round())
    };
    assert_eq!(widths(Some(Highlight::new(Vec3::Y))), [3.0, 3.0, 0.0]);
    assert_eq!(widths(Some(Highlight::through_walls(Vec3::Y))), [3.0, 0.0, 3.0]);
    assert_eq!(widths(None), [0.0; 3]);
}

#[test]
fn a_teleport_leaves_no_blur_and_no_ghost() {
    let jump = |settings: &Settings, teleports: bool| -> Picture {
        let mut scene = Scene::new();
        // Against such a pattern, a color clamp alone lets a ghost through.
        let checks = scene.add_texture(Texture::from_fn("checks", [32; 2], |x, y| {
            [[255 * ((x + y) % 2) as u8; 3].as_slice(), &[255]].concat().try_into().unwrap()
        }));
        place(
            &mut scene,
            square(12.0),
            Material::unlit(Vec3::Y).with_map(Slot::BaseColor, checks),
            at(0.0, 0.0, -4.0),
        );
        let jumper =
            place(&mut scene, square(1.0), Material::unlit(Vec3::new(0.0, 0.3, 0.0)), at(-1.0, 0.0, 0.0));
        let (mut studio, camera) = (Studio::new(scene, SIZE), Camera::looking_at(Vec3::Z * 5.0, Vec3::ZERO));
        (0..8).for_each(|number| studio.host.draw(camera, settings, Time::of_frame(number, 60.0)).unwrap());
        let scene = studio.scene();
        if teleports {
            scene.teleport(jumper, at(1.0, 0.0, 0.0))
        } else {
            scene.set_transform(jumper, at(1.0, 0.0, 0.0))
        }
        .unwrap();
        studio.step(camera, settings, Time::of_frame(8, 60.0))
    };
    let (mut blurring, mut temporal) = (darkroom(), darkroom());
    (blurring.motion_blur.enabled, temporal.aa) = (true, Antialiasing::Taa);
    let sharp = jump(&darkroom(), true);
    assert!(jump(&blurring, false).differences(&sharp, 0.02) > 20);
    assert_eq!(jump(&blurring, true).differences(&sharp, 0.02), 0);
    let contrast = |picture: &Picture| {
        (11..21).flat_map(|x| (27..37).map(move |y| (picture.rgb(x, y).y - 0.3).abs())).sum::<f32>()
    };
    let ratio = contrast(&jump(&temporal, true)) / contrast(&sharp);
    assert!(ratio > 0.7, "{ratio}");
}

#[test]
fn a_billboard_faces_each_view() {
    let mut scene = Scene::new();
    let ids = [-1.0, 1.0].map(|y| {
        place(
            &mut scene,
            square(0.5).transformed(&at(1.0, 0.0, 0.0)),
            Material::unlit(Vec3::ONE),
            at(0.0, y, 0.0),
        )
    });
    for (id, facing) in ids.into_iter().zip([Facing::Screen, Facing::Upright]) {
        let mut instance = *scene.instance(id).unwrap();
        instance.facing = facing;
        instance.transform *= Affine3A::from_rotation_y(1.2);
        scene.replace_instance(id, instance).unwrap();
    }
    let mut studio = Studio::new(scene, SIZE);
    for eye in [Vec3::Z, Vec3::X, Vec3::NEG_Z] {
        let picture = studio.shoot(orthographic(eye * 5.0, Vec3::ZERO, 4.0), &darkroom());
        assert_eq!(
            (picture.rgb(48, 16), picture.rgb(48, 48), picture.count(|pixel| pixel.x > 0.5)),
            (Vec3::ONE, Vec3::ONE, 128)
        );
    }
    let from_above = studio.shoot(orthographic(Vec3::Y * 5.0, Vec3::ZERO, 4.0), &darkroom());
    assert_eq!(from_above.count(|pixel| pixel.x > 0.5), 64);
    // Its own box, unturned, is out of this view.
    let close = studio
        .shoot(orthographic(Vec3::new(-1.0, -1.0, -5.0), Vec3::new(-1.0, -1.0, 0.0), 0.25), &darkroom());
    assert_eq!(close.center(), Vec3::ONE);
}

#[test]
fn debug_lines_have_their_width_hide_behind_walls_and_last_one_frame() {
    let mut scene = Scene::new();
    place(&mut scene, square(4.0), Material::unlit(Vec3::ZERO), at(2.0, 0.0, 1.0));
    let (mut studio, along) = (Studio::new(scene, SIZE), Vec3::X * 3.0);
    studio
        .scene()
        .gizmos()
        .pen(Vec3::X)
        .width(3.0)
        .line(Vec3::Y - along, Vec3::Y + along)
        .line(Vec3::NAN, along);
    studio.scene().gizmos().pen(Vec3::Y).through_walls().line(-along, along);
    let picture = studio.step(front(), &darkroom(), Time::default());
    let column = |x| (0..64).map(|y| picture.rgb(x, y)).sum::<Vec3>();
    assert_close(column(10), Vec3::new(3.0, 1.5, 0.0), 0.05);
    assert_close(column(50), Vec3::new(0.0, 1.5, 0.0), 0.05);
    assert_eq!(
        studio.step(front(), &darkroom(), Time::default()).count(|pixel| pixel.truncate() != Vec3::ZERO),
        0
    );

    studio.scene().gizmos().pen(Vec3::X).line(Vec3::new(-0.5, -0.5, -20.0), Vec3::new(-0.5, -0.5, 20.0));
    let past_the_eye = studio.shoot(Camera::looking_at(Vec3::Z * 5.0, Vec3::ZERO), &darkroom());
    assert!(past_the_eye.rgb(4, 59).x > 0.9 && past_the_eye.rgb(59, 4).x == 0.0);
}
