//! A user's own vertex and surface functions: those of the sample's banner, which is 2 m by 1 m in X and Y.

use lavis::{
    Time,
    glam::{Affine3A, Vec2, Vec3, Vec4},
    scene::{Alpha, Custom, Instance, Light, Material, Mesh, MeshData, Scene, shapes},
    settings::{Background, Show},
};
use lavis_tests::{Picture, Studio, at, darkroom, orthographic, place};

const SIZE: [u32; 2] = [96, 96];

/// The sample's material, with waves that deep.
fn cloth(depth: f32) -> Material {
    let sample = lavis_samples::SAMPLES.iter().find(|sample| sample.name == "custom-material").unwrap();
    let scene = sample.make().unwrap().scene;
    let mut custom = Custom::new(scene.materials().find_map(|(_, material)| material.custom).unwrap().code);
    (custom.parameters[0], custom.parameters[1]) = (Vec4::X * depth, Vec4::Y);
    (custom.reach, custom.is_animated) = (depth, true);
    Material::unlit(Vec3::X)
        .with(|it| (it.custom, it.alpha, it.double_sided) = (Some(custom), Alpha::Mask(0.5), true))
}

/// As `banner.vertex` has it, at the far end.
fn sway_at_end(y: f32, seconds: f32) -> f32 {
    let phase = 9.0 + 1.6 * y - 4.0 * seconds;
    0.75 * phase.sin() + 0.25 * (2.3 * phase - 3.0 * y).sin()
}

/// A banner of four corners, whose far ones are moved along Z.
fn sheet(top: f32, bottom: f32) -> MeshData {
    let corners = vec![Vec3::Y, Vec3::ZERO, Vec3::new(2.0, 0.0, bottom), Vec3::new(2.0, 1.0, top)];
    let mut sheet = MeshData::new(corners, vec![0, 1, 2, 0, 2, 3]);
    sheet.uvs[0] = vec![Vec2::ZERO, Vec2::Y, Vec2::ONE, Vec2::X];
    sheet
}

fn hang(scene: &mut Scene, sheet: MeshData, material: Material) {
    let (mesh, material) =
        (scene.add_mesh(Mesh::new(sheet).unwrap().deformable()), scene.add_material(material).unwrap());
    scene.add_instance(Instance::new(mesh, material, at(-1.0, 0.2, 0.0))).unwrap();
}

fn is_cloth(pixel: Vec4) -> bool {
    pixel.z < 0.05 && pixel.x + pixel.y > 0.5
}

#[test]
fn a_surface_function_paints_and_cuts_the_picture_the_reflection_and_the_shadow() {
    let mut scene = Scene::new();
    hang(&mut scene, sheet(0.0, 0.0), cloth(0.0));
    let mut studio = Studio::new(scene, SIZE);
    let mut settings = darkroom();
    (settings.background, settings.reflections.mirror) = (Background::Color([0.0, 0.0, 1.0]), Some(0.0));
    let picture = studio.shoot(orthographic(Vec3::new(0.0, 3.0, 4.0), Vec3::ZERO, 2.4), &settings);
    // Less the fork and three holes; in pixels of 2.5 cm, seen at a slant.
    let area = (1.55 + 0.9 * 0.25 - 3.0 * std::f32::consts::PI * 0.11 * 0.11) * 1600.0;
    let is_about = |count: usize, expected: f32| (count as f32 / expected - 1.0).abs() < 0.03;
    for half in picture.pixels.chunks(48 * 96) {
        let half = Picture { size: [96, 48], pixels: half.to_vec() };
        assert!(is_about(half.count(is_cloth), area * 0.8), "{} of {}", half.count(is_cloth), area * 0.8);
        assert!(half.count(|pixel| pixel.x > 0.8) > 600 && half.count(|pixel| pixel.y > 0.8) > 400);
    }

    // From above the banner is edge on, and under a sun at 45° its shadow has its area.
    let white = Material::pbr(Vec3::ONE, 0.0, 1.0);
    place(studio.scene(), shapes::plane(Vec2::splat(4.0)), white, Affine3A::IDENTITY);
    studio.scene().add_light(Light::directional(Vec3::new(0.0, -1.0, -1.0), Vec3::ONE, 3.0)).unwrap();
    (settings.reflections.mirror, settings.shadows.enabled) = (None, true);
    let picture =
        studio.shoot(orthographic(Vec3::new(0.0, 3.0, -0.5), Vec3::new(0.0, 0.0, -0.5), 2.4), &settings);
    let lit = picture.rgb(2, 2).z;
    let shadow = picture.count(|pixel| pixel.z < lit / 2.0);
    assert!(is_about(shadow, area), "{shadow} of {area}");
}

#[test]
fn a_vertex_function_follows_time_and_equals_a_mesh_of_that_shape_with_its_shadow_and_reflection() {
    let stage = |sheet, cloth| {
        let mut scene = Scene::new();
        hang(&mut scene, sheet, cloth);
        let white = Material::pbr(Vec3::ONE, 0.0, 1.0);
        place(&mut scene, shapes::cuboid(Vec3::new(4.0, 4.0, 0.1)), white, at(0.0, 2.0, -1.5));
        scene.add_light(Light::directional(Vec3::new(-0.6, 0.0, -1.0), Vec3::ONE, 3.0)).unwrap();
        scene
    };
    let mut settings = darkroom();
    (settings.reflections.mirror, settings.shadows.enabled) = (Some(0.0), true);
    let camera = orthographic(Vec3::new(3.0, 2.0, 4.0), Vec3::ZERO, 4.0);
    let mut studio = Studio::new(stage(sheet(0.0, 0.0), cloth(1.0)), SIZE);
    let waving = [0, 3].map(|frame| studio.step(camera, &settings, Time::of_frame(frame, 4.0)));
    assert!(waving[0].differences(&waving[1], 0.2) > 400);
    for (waving, seconds) in waving.iter().zip([0.0, 0.75]) {
        let bent = sheet(sway_at_end(1.0, seconds), sway_at_end(0.0, seconds));
        studio.host.renderer_mut().set_scene(stage(bent, cloth(0.0))).unwrap();
        let differences = waving.differences(&studio.shoot(camera, &settings), 0.2);
        assert!(differences < 20, "{differences} at {seconds} s");
    }
}

#[test]
fn a_vertex_that_is_moved_into_view_is_not_culled() {
    let mut scene = Scene::new();
    hang(&mut scene, sheet(0.0, 0.0), cloth(4.0));
    let mut settings = darkroom();
    settings.show = Some(Show::Albedo);
    let middle = Vec3::new(0.0, 0.7, sway_at_end(1.0, 0.0) * 2.0);
    assert!(middle.z.abs() > 1.0);
    let picture =
        Studio::new(scene, SIZE).shoot(orthographic(middle + Vec3::X * 5.0, middle, 1.0), &settings);
    assert!(picture.count(is_cloth) > 500);
}

#[test]
fn a_vertex_function_on_a_rigid_mesh_is_refused() {
    let mut scene = Scene::new();
    place(&mut scene, sheet(0.0, 0.0), cloth(1.0), Affine3A::IDENTITY);
    let error = Studio::new(scene, SIZE).host.upload().unwrap_err().to_string();
    assert!(error.contains("\"banner\" needs `Mesh::deformable`"), "{error}");
}

#[test]
fn reading_a_picture_back_moves_nothing() {
    let mut settings = darkroom();
    settings.motion_blur.enabled = true;
    let camera = orthographic(Vec3::new(3.0, 2.0, 4.0), Vec3::ZERO, 4.0);
    let [unread, read] = [false, true].map(|reads_each| {
        let mut scene = Scene::new();
        hang(&mut scene, sheet(0.0, 0.0), cloth(1.0));
        let mut studio = Studio::new(scene, SIZE);
        studio.host.draw(camera, &settings, Time::of_frame(18, 24.0)).unwrap();
        reads_each.then(|| studio.read());
        studio.step(camera, &settings, Time::of_frame(19, 24.0))
    });
    assert_eq!(read.differences(&unread, 0.001), 0);
}
