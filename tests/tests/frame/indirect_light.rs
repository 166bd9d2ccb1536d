//! SSAO, and traced GI and reflections, against view factors and planar mirrors.

use lavis::{
    glam::{Affine3A, Vec2, Vec3},
    scene::{Camera, Light, Material, Scene, shapes},
    settings::{Background, EnvironmentSource, Settings},
};
use lavis_tests::{Studio, at, darkroom, matte, orthographic, place, rough};

const SIDE: u32 = 96;

fn floor(material: Material) -> Scene {
    let mut scene = Scene::new();
    place(&mut scene, shapes::plane(Vec2::splat(8.0)), material, Affine3A::IDENTITY);
    scene
}

/// A floor, and a wall whose face lies at x = 0.
fn corner(ground: Material, wall: Material) -> Studio {
    let mut scene = floor(ground);
    place(&mut scene, shapes::cuboid(Vec3::new(0.2, 4.0, 8.0)), wall, at(-0.1, 2.0, 0.0));
    Studio::new(scene, [SIDE; 2])
}

fn facing_the_floor_at(x: f32) -> Camera {
    Camera::looking_at(Vec3::new(x + 4.0, 3.0, 0.0), Vec3::X * x)
}

fn overcast(effects: &[&str]) -> Settings {
    let mut settings = darkroom();
    settings.env.source = EnvironmentSource::Uniform([1.0; 3]);
    settings.background = Background::Env;
    effects.iter().for_each(|effect| settings.set_effect(effect, true).unwrap());
    settings
}

/// The fraction of the environment's light that `settings` leave in the middle of the picture.
fn open_fraction(studio: &mut Studio, camera: Camera, settings: &Settings) -> f32 {
    studio.shoot(camera, settings).center().y / studio.shoot(camera, &overcast(&[])).center().y
}

#[test]
fn nothing_occludes_or_lights_an_open_floor_or_a_lone_ball() {
    let mut ball = Scene::new();
    place(&mut ball, shapes::sphere(1.0), rough(Vec3::splat(0.5)), Affine3A::IDENTITY);
    for scene in [floor(Material::pbr(Vec3::splat(0.5), 0.0, 0.3)), ball] {
        let (mut studio, camera) =
            (Studio::new(scene, [SIDE; 2]), Camera::looking_at(Vec3::new(0.0, 0.8, 4.0), Vec3::ZERO));
        let plain = studio.shoot(camera, &overcast(&[]));
        assert_eq!(studio.shoot(camera, &overcast(&["ao", "gi", "ssr"])).differences(&plain, 0.02), 0);
    }
}

#[test]
fn ssao_hides_half_of_the_sky_at_the_foot_of_a_wall() {
    let mut studio = corner(rough(Vec3::splat(0.1)), rough(Vec3::ZERO));
    let [foot, away] =
        [0.1, 3.0].map(|x| open_fraction(&mut studio, facing_the_floor_at(x), &overcast(&["ao"])));
    assert!((0.47..0.65).contains(&foot) && away > 0.85, "{foot}, {away}");
}

#[test]
fn a_ball_off_screen_hides_its_true_fraction_of_the_sky() {
    let mut scene = floor(rough(Vec3::splat(0.1)));
    place(&mut scene, shapes::sphere(1.0), rough(Vec3::ZERO), at(0.0, 1.5, 0.0));
    let mut studio = Studio::new(scene, [17; 2]);
    let mut settings = overcast(&["gi", "ao"]);
    for x in [0.0, 1.5] {
        // A sphere's view factor is the cosine of its direction times the square of its radius over its distance.
        let expected = 1.0 - 1.5 / Vec2::new(x, 1.5).length().powi(3);
        let camera = orthographic(Vec3::new(x, 0.3, 0.01), Vec3::X * x, 0.5);
        let fraction = open_fraction(&mut studio, camera, &settings);
        assert!((fraction - expected).abs() < 0.04, "{fraction} for {expected}");
    }
    settings.gi.radius = Some(0.4);
    assert!(
        open_fraction(&mut studio, orthographic(Vec3::new(0.0, 0.3, 0.01), Vec3::ZERO, 0.5), &settings)
            > 0.98
    );
}

#[test]
fn gi_tints_a_white_floor_beside_a_red_wall() {
    let mut studio = corner(rough(Vec3::ONE), Material::unlit(Vec3::X));
    let mut settings = darkroom();
    assert_eq!(studio.shoot(facing_the_floor_at(0.3), &settings).center(), Vec3::ZERO);
    settings.gi.enabled = true;
    // At its foot the wall fills almost half of the floor's sky.
    let near = studio.shoot(facing_the_floor_at(0.3), &settings).center();
    assert!((0.33..0.5).contains(&near.x) && near.y == 0.0, "{near}");
    assert!(studio.shoot(facing_the_floor_at(3.0), &settings).center().x < near.x / 2.0);

    // A wall that is only lit gives back 0.9 of the sun and of the floor's own light: about 0.98, to the sun's 0.68.
    let mut studio = corner(rough(Vec3::ONE), rough(Vec3::new(0.9, 0.0, 0.0)));
    studio.scene().add_light(Light::directional(Vec3::new(-1.0, -1.0, 0.0), Vec3::ONE, 3.0)).unwrap();
    let tinted = studio.shoot(facing_the_floor_at(0.3), &settings).center();
    assert!((1.5..1.7).contains(&(tinted.x / tinted.y)), "{tinted}");
}

#[test]
fn a_polished_floor_reflects_as_a_planar_mirror_does() {
    let shoot = |floor_material: Material, effects: &[&str]| {
        let mut scene = floor(floor_material);
        place(&mut scene, shapes::cuboid(Vec3::ONE), Material::unlit(Vec3::X), at(0.0, 0.5, 0.0));
        let camera = Camera::looking_at(Vec3::new(0.0, 0.9, 4.0), Vec3::ZERO);
        Studio::new(scene, [SIDE; 2]).shoot(camera, &overcast(effects))
    };
    let traced = shoot(Material::pbr(Vec3::ONE, 1.0, 0.0), &["ssr"]);
    let mirrored = shoot(Material::mirror(Vec3::ONE), &[]);
    let [red, truly_red] = [&traced, &mirrored].map(|it| it.count(|pixel| pixel.x > 0.8 && pixel.y < 0.2));
    assert!(truly_red > 1000, "{truly_red}");
    let wrong = traced.differences(&mirrored, 0.2);
    assert!(wrong < truly_red / 10, "{wrong} are wrong; {red} are red, for {truly_red}");
}

#[test]
fn a_floating_sign_hides_only_its_own_fraction_of_the_sky() {
    let mut scene = floor(rough(Vec3::splat(0.1)));
    place(&mut scene, shapes::cuboid(Vec3::new(0.3, 0.01, 8.0)), rough(Vec3::ZERO), at(0.35, 1.0, 0.0));
    let mut settings = overcast(&["ao"]);
    settings.ao.radius = Some(2.5);
    let camera = orthographic(Vec3::new(0.0, 4.0, 0.001), Vec3::ZERO, 4.0);
    // An endless strip's view factor is half the difference of its edges' sines: 0.125. A wall there would hide 0.4.
    let fraction = open_fraction(&mut Studio::new(scene, [SIDE; 2]), camera, &settings);
    assert!((0.78..0.95).contains(&fraction), "{fraction}");
}

#[test]
fn a_dome_of_red_glass_leaves_the_floor_red_light() {
    let mut scene = floor(matte(Vec3::splat(0.1)));
    let red = Material::pbr(Vec3::new(1.0, 0.5, 0.0), 0.0, 0.0).with(|it| it.layers.transmission = 1.0);
    place(&mut scene, shapes::sphere(2.0), red, Affine3A::IDENTITY);
    let mut studio = Studio::new(scene, [17; 2]);
    let settings = overcast(&["gi", "ao"]);
    let camera = orthographic(Vec3::new(0.0, 0.3, 0.01), Vec3::ZERO, 0.5);
    let fraction = studio.shoot(camera, &settings).center() / studio.shoot(camera, &overcast(&[])).center();
    // Every ray meets the glass head on, where it reflects 4%. What the floor sends back adds a little.
    assert!(fraction.abs_diff_eq(Vec3::new(0.96, 0.48, 0.0), 0.05), "{fraction}");
}
