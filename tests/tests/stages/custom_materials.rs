//! Surface functions on each kind of material, and functions whose names clash with Lavis's.

use lavis::{
    glam::{Vec2, Vec3, Vec4},
    scene::{Alpha, Custom, Instance, Material, Mesh, Scene, shapes},
    settings::{Background, EnvironmentSource, Settings},
};
use lavis_tests::{Picture, Studio, assert_close, at, darkroom, front, orthographic, place, rough, square};

use crate::{SIZE, seen, shaders, wall};

/// `paint.surface` on a material.
fn painted(material: Material, color: Vec4, emission: Vec3, metallic: f32) -> Material {
    let mut custom = Custom::new(&shaders::paint::MATERIAL);
    (custom.parameters[0], custom.parameters[1]) = (color, emission.extend(metallic));
    material.with(|it| it.custom = Some(custom))
}

/// A card of that material, before a white wall.
fn card(studio: &mut Studio, material: Material, settings: &Settings) -> Picture {
    let (mut scene, _) = wall(Material::unlit(Vec3::ONE));
    place(&mut scene, square(1.0), material, at(0.0, 0.0, 1.0));
    studio.host.renderer_mut().set_scene(scene).unwrap();
    studio.shoot(front(), settings)
}

#[test]
fn a_surface_function_reaches_layers_glass_and_the_glow() {
    let (mut studio, mut settings) = (Studio::new(Scene::new(), SIZE), darkroom());
    let amber = Vec4::new(1.0, 0.5, 0.0, 1.0);
    let glass = Material::pbr(Vec3::ONE, 0.0, 0.0).with(|it| it.layers.transmission = 1.0);
    let picture = card(&mut studio, painted(glass, amber, Vec3::ZERO, 0.0), &settings);
    assert_close(picture.center(), [0.96, 0.48, 0.0], 0.01);

    // The coat reflects 4% of the surroundings, and passes the rest.
    settings.env.source = EnvironmentSource::Uniform([1.0; 3]);
    let coated = rough(Vec3::ONE).with(|it| (it.layers.clearcoat, it.layers.specular) = (1.0, 0.0));
    let picture = card(&mut studio, painted(coated, amber, Vec3::ZERO, 0.0), &settings);
    assert_close(picture.center(), [1.0, 0.52, 0.04], 0.01);

    settings.glow.enabled = true;
    let neon = rough(Vec3::ONE).with(|it| (it.emissive, it.glow) = (Vec3::X, 1.0));
    let halo = seen(&card(&mut studio, painted(neon, amber, Vec3::Z * 4.0, 0.0), &settings), 0.625, 0.0);
    assert!(halo.z > 1.05 && (halo.x - 1.0).abs() < 1e-3, "{halo}");
}

#[test]
fn a_surface_function_colors_lights_silvers_fades_and_cuts_water() {
    let (mut studio, mut settings) = (Studio::new(Scene::new(), SIZE), darkroom());
    (settings.env.source, settings.background) =
        (EnvironmentSource::Uniform([1.0; 3]), Background::Color([0.0, 0.0, 1.0]));
    (settings.water.waves, settings.water.foam, settings.water.clarity) = (0.0, 0.0, 0.01);
    // From above, over a red bed that the water is too murky to show. It reflects 2% of a blue background.
    let mut shoot = |water| {
        let mut scene = Scene::new();
        place(&mut scene, shapes::plane(Vec2::splat(9.0)), Material::unlit(Vec3::X), at(0.0, -2.0, 0.0));
        place(&mut scene, shapes::plane(Vec2::splat(9.0)), water, at(0.0, 0.0, 0.0));
        studio.host.renderer_mut().set_scene(scene).unwrap();
        studio.shoot(orthographic(Vec3::new(0.0, 5.0, 0.5), Vec3::ZERO, 4.0), &settings).center()
    };
    let water = || Material::water(|_| {}).with(|it| it.emissive = Vec3::ONE);
    let (green, black) = (Vec4::new(0.0, 0.5, 0.0, 1.0), Vec4::W);
    assert_close(shoot(painted(water(), green, Vec3::ZERO, 0.0)), [0.0, 0.49, 0.02], 0.01);
    assert_close(shoot(painted(water(), black, Vec3::Y, 0.0)), [0.0, 1.0, 0.02], 0.025);
    assert_close(shoot(painted(water(), black, Vec3::ZERO, 1.0)), [0.0, 0.0, 1.0], 0.01);
    assert_close(shoot(painted(water(), green.with_w(0.5), Vec3::ZERO, 0.0)), [0.5, 0.245, 0.01], 0.01);
    let masked = water().with(|it| it.alpha = Alpha::Mask(0.6));
    assert_close(shoot(painted(masked, green.with_w(0.5), Vec3::ZERO, 0.0)), [1.0, 0.0, 0.0], 0.01);
}

#[test]
fn functions_of_the_first_release_keep_their_own_names() {
    let (mut scene, mut custom) = (Scene::new(), Custom::new(&shaders::clashing::MATERIAL));
    custom.reach = 1.0;
    let material = Material::unlit(Vec3::splat(0.25)).with(|it| it.custom = Some(custom));
    let mesh = scene.add_mesh(Mesh::new(square(1.0)).unwrap().deformable());
    let material = scene.add_material(material).unwrap();
    scene.add_instance(Instance::new(mesh, material, at(0.0, 0.0, 0.0))).unwrap();
    // The vertex function lifts it by 1.
    let picture = Studio::new(scene, SIZE).shoot(front(), &darkroom());
    assert_close(seen(&picture, -0.25, 1.0), [0.0, 0.25, 0.125], 0.005);
    assert_close(seen(&picture, 0.25, 1.0), [0.5, 0.25, 0.125], 0.005);
    assert_close(picture.center(), [0.0; 3], 0.0);
}
