//! Reflection against its formulas: the plain BRDF, and the layers of glTF's extensions.

use std::f32::consts::{FRAC_PI_2, PI, TAU};

use lavis::{
    glam::{Affine3A, Vec2, Vec3},
    scene::{InstanceId, Light, LightId, Map, Material, Scene, Slot, Texture, shapes},
};
use lavis_tests::{Studio, at, darkroom, matte, orthographic, place};

/// From the zenith, and from +X toward +Z, in degrees.
fn direction(tilt: f32, bearing: f32) -> Vec3 {
    let (tilt, round) = (tilt.to_radians(), Vec2::from_angle(bearing.to_radians()));
    Vec3::new(round.x * tilt.sin(), tilt.cos(), round.y * tilt.sin())
}

/// Measures a level patch, whose tangent is +X, under one light.
struct Goniometer {
    studio: Studio,
    patch: InstanceId,
    light: LightId,
}

impl Goniometer {
    fn new() -> Self {
        let mut scene = Scene::new();
        let patch =
            place(&mut scene, shapes::plane(Vec2::splat(10.0)), Material::default(), Affine3A::IDENTITY);
        let light = scene.add_light(Light::directional(Vec3::NEG_Y, Vec3::ONE, 1.0)).unwrap();
        Self { studio: Studio::new(scene, [1, 1]), patch, light }
    }

    fn radiance(&mut self, material: &Material, to_eye: Vec3, light: Light) -> Vec3 {
        let scene = self.studio.scene();
        scene.replace_material(scene.instance(self.patch).unwrap().material, material.clone()).unwrap();
        scene.replace_light(self.light, light).unwrap();
        self.studio.shoot(orthographic(to_eye * 20.0, Vec3::ZERO, 0.01), &darkroom()).center()
    }

    fn brdf(&mut self, material: &Material, to_eye: Vec3, to_light: Vec3) -> Vec3 {
        self.radiance(material, to_eye, Light::directional(-to_light, Vec3::ONE, 1.0)) / to_light.y
    }
}

/// D G / (4 n·l n·v) as the textbooks have it, with an alpha along X and one along Z.
fn microfacets(to_eye: Vec3, to_light: Vec3, alpha: Vec2) -> f32 {
    let slope = |v: Vec3| Vec2::new(v.x, v.z) / v.y;
    let halfway = (to_eye + to_light).normalize();
    let spread = 1.0 + (slope(halfway) / alpha).length_squared();
    let distribution = 1.0 / (PI * alpha.x * alpha.y * halfway.y.powi(4) * spread * spread);
    let lambda = |v| ((1.0 + (slope(v) * alpha).length_squared()).sqrt() - 1.0) / 2.0;
    distribution / (1.0 + lambda(to_eye) + lambda(to_light)) / (4.0 * to_eye.y * to_light.y)
}

/// Fresnel's equations, for unpolarized light.
pub fn fresnel(cosine: f32, ior: f32) -> f32 {
    let inner = (1.0 - (1.0 - cosine * cosine) / (ior * ior)).sqrt();
    let squared_ratio = |a: f32, b: f32| ((a - b) / (a + b)).powi(2);
    (squared_ratio(cosine, ior * inner) + squared_ratio(inner, ior * cosine)) / 2.0
}

/// The integral of `value` times the cosine over the hemisphere.
fn cosine_integral(value: impl Fn(Vec3) -> f32) -> f32 {
    const STEPS: u32 = 160;
    let at = |step: u32, range: f32| (step as f32 + 0.5) / STEPS as f32 * range;
    let directions = (0..STEPS).flat_map(|i| (0..STEPS).map(move |j| direction(at(i, 90.0), at(j, 360.0))));
    let sum: f32 = directions.map(|v| value(v) * v.y * (1.0 - v.y * v.y).sqrt()).sum();
    sum * FRAC_PI_2 * TAU / (STEPS * STEPS) as f32
}

/// The specular BRDF with all bounces, and its albedo.
fn reflection(to_eye: Vec3, to_light: Vec3, roughness: f32, reflectance: impl Fn(f32) -> f32) -> (f32, f32) {
    let lobe = |to_light| microfacets(to_eye, to_light, Vec2::splat(roughness * roughness));
    let once = |to_light: Vec3| lobe(to_light) * reflectance((to_eye + to_light).normalize().dot(to_eye));
    let bounces = 1.0 / (1.0 - cosine_integral(|v| reflectance(v.y)) / PI * (1.0 - cosine_integral(lobe)));
    (once(to_light) * bounces, cosine_integral(once) * bounces)
}

#[track_caller]
pub fn assert_relative(measured: f32, expected: f32, fraction: f32) {
    assert!((measured / expected - 1.0).abs() <= fraction, "{measured} is not {expected}");
}

#[test]
fn the_brdf_equals_a_plain_version_of_it() {
    let mut meter = Goniometer::new();
    let angles = [(10.0, 20.0, 180.0), (45.0, 45.0, 180.0), (70.0, 60.0, 160.0), (30.0, 70.0, 40.0)];
    // These are whole steps of the G-buffer's eight bits.
    for roughness in [0.4, 0.6, 1.0] {
        for (to_eye, to_light) in
            angles.map(|(eye, light, bearing)| (direction(eye, 0.0), direction(light, bearing)))
        {
            let (metal, _) =
                reflection(to_eye, to_light, roughness, |cosine| 0.5 + 0.5 * (1.0 - cosine).powi(5));
            let (gloss, albedo) = reflection(to_eye, to_light, roughness, |cosine| fresnel(cosine, 1.5));
            let plastic = gloss + (1.0 - albedo) * 0.5 / PI;
            for (metallic, expected) in [(1.0, metal), (0.0, plastic), (0.4, 0.4 * metal + 0.6 * plastic)] {
                let material = Material::pbr(Vec3::splat(0.5), metallic, roughness);
                assert_relative(meter.brdf(&material, to_eye, to_light).x, expected, 0.02);
            }
        }
    }
}

#[test]
fn radiance_follows_lux_candelas_and_the_inverse_square() {
    let (mut meter, white, to_eye) = (Goniometer::new(), matte(Vec3::ONE), direction(20.0, 0.0));
    assert_relative(
        meter.radiance(&white, to_eye, Light::directional(Vec3::NEG_Y, Vec3::ONE, PI)).x,
        1.0,
        0.002,
    );
    for (distance, tilt) in [(1.0, 0.0), (2.0, 0.0), (8.0, 0.0), (3.0, 60.0)] {
        let to_light = direction(tilt, 90.0);
        let radiance = meter.radiance(&white, to_eye, Light::point(to_light * distance, Vec3::ONE, 10.0));
        assert_relative(radiance.x, 10.0 * to_light.y / (distance * distance) / PI, 0.005);
    }
}

#[test]
fn ior_specular_and_a_coat_reflect_as_much_as_fresnel_says() {
    let (mut meter, to_eye, to_light) = (Goniometer::new(), direction(5.0, 0.0), direction(5.0, 180.0));
    let black = Material::pbr(Vec3::ZERO, 0.0, 0.4);
    let usual = meter.brdf(&black, to_eye, to_light).x / fresnel(1.0, 1.5);
    let diamond = black.clone().with(|it| it.layers.ior = 2.4);
    assert_relative(meter.brdf(&diamond, to_eye, to_light).x, usual * fresnel(1.0, 2.4), 0.02);

    let tinted =
        black.with(|it| (it.layers.specular, it.layers.specular_color) = (0.5, Vec3::new(1.0, 0.5, 1.0)));
    let seen = meter.brdf(&tinted, to_eye, to_light);
    assert_relative(seen.x, usual * 0.02, 0.02);
    assert_relative(seen.y, usual * 0.01, 0.02);

    // The coat's strength is a map's red, and its roughness the green.
    let map = meter.studio.scene().add_texture(Texture::from_fn("coat", [1, 1], |_, _| [153, 102, 0, 255]));
    let coated = matte(Vec3::X).with(|it| (it.layers.clearcoat, it.layers.clearcoat_roughness) = (1.0, 1.0));
    let seen = meter.brdf(
        &coated.with_map(Slot::Clearcoat, map).with_map(Slot::ClearcoatRoughness, map),
        to_eye,
        to_light,
    );
    assert_relative(seen.y, usual * 0.04 * 0.6, 0.02);
    assert_relative(seen.x - seen.y, (1.0 - 0.04 * 0.6) / PI, 0.005);
}

#[test]
fn anisotropy_stretches_the_highlight_along_its_rotation() {
    let (mut meter, to_eye) = (Goniometer::new(), direction(1.0, 0.0));
    let (smooth, rough) = (0.09, 0.09 + 0.91 * 0.36);
    let [along_x, along_z] = [0.0, 90.0].map(|bearing| direction(40.0, bearing));
    for (rotation, alpha) in [(0.0, Vec2::new(rough, smooth)), (FRAC_PI_2, Vec2::new(smooth, rough))] {
        let brushed = Material::pbr(Vec3::ONE, 1.0, 0.3)
            .with(|it| (it.layers.anisotropy, it.layers.anisotropy_rotation) = (0.6, rotation));
        let measured = meter.brdf(&brushed, to_eye, along_x).x / meter.brdf(&brushed, to_eye, along_z).x;
        assert_relative(
            measured,
            microfacets(to_eye, along_x, alpha) / microfacets(to_eye, along_z, alpha),
            0.03,
        );
    }
}

#[test]
fn a_quarter_wave_film_cancels_the_reflection_and_a_half_wave_film_does_not() {
    let (mut meter, to_eye, to_light) = (Goniometer::new(), direction(5.0, 0.0), direction(5.0, 180.0));
    let (bare, ior) = (Material::pbr(Vec3::ZERO, 0.0, 0.4), 1.5f32.sqrt());
    let usual = meter.brdf(&bare, to_eye, to_light);
    let [quarter, half] = [0.25, 0.5].map(|waves| {
        let filmed = bare.clone().with(|it| {
            (it.layers.iridescence, it.layers.iridescence_ior) = (1.0, ior);
            it.layers.iridescence_thickness = [0.0, waves * 545.0 / ior];
        });
        meter.brdf(&filmed, to_eye, to_light) / usual
    });
    // A coated lens is purple.
    assert!(quarter.y < 0.03 && quarter.z > 2.0 * quarter.y, "{quarter}");
    assert!(half.y > 0.9 && half.y > half.x.max(half.z), "{half}");
}

#[test]
fn sheen_shows_at_grazing_angles() {
    let mut meter = Goniometer::new();
    let velvet =
        matte(Vec3::ZERO).with(|it| (it.layers.sheen_color, it.layers.sheen_roughness) = (Vec3::X, 0.5));
    let [at_normal, grazing] =
        [10.0, 75.0].map(|tilt| meter.brdf(&velvet, direction(tilt, 0.0), direction(tilt, 10.0)));
    assert!(grazing.x > 0.1 && at_normal.x < 0.01 && grazing.y == 0.0, "{at_normal}, {grazing}");
}

#[test]
fn a_small_polished_ball_does_not_sparkle() {
    let mut scene = Scene::new();
    let ball = place(&mut scene, shapes::sphere(8.0), Material::pbr(Vec3::ONE, 1.0, 0.1), Affine3A::IDENTITY);
    scene.add_light(Light::directional(Vec3::NEG_Z, Vec3::ONE, 1.0)).unwrap();
    let mut studio = Studio::new(scene, [32, 32]);
    for shift in [0.0, 0.25, 0.5] {
        studio.scene().set_transform(ball, at(shift, shift, 0.0)).unwrap();
        let picture = studio.shoot(orthographic(Vec3::Z * 20.0, Vec3::ZERO, 32.0), &darkroom());
        // A mirror ball spreads what it catches evenly: its intensity is a quarter of its radius squared for each lux.
        assert_relative(picture.pixels.iter().map(|pixel| pixel.x).sum(), 16.0, 0.25);
    }
}

#[test]
fn a_moved_map_stays_sharp_along_the_edges_of_triangles() {
    let [still, moved] = [0.0, 1.0].map(|offset| {
        let mut scene = Scene::new();
        let stripes = Texture::from_fn("stripes", [16, 16], |_, y| [if y % 4 < 2 { 255 } else { 0 }; 4]);
        let mut map = Map::from(scene.add_texture(stripes));
        map.transform.translation.x = offset;
        let material = Material::unlit(Vec3::ONE).with_map(Slot::BaseColor, map);
        place(&mut scene, shapes::sphere(1.0), material, Affine3A::IDENTITY);
        Studio::new(scene, [64, 64]).shoot(orthographic(Vec3::Z * 5.0, Vec3::ZERO, 1.0), &darkroom())
    });
    assert!(still.count(|pixel| pixel.x > 0.8) > 0 && still.count(|pixel| pixel.x < 0.2) > 0, "no stripes");
    assert_eq!(moved.differences(&still, 0.05), 0);
}

#[test]
fn anisotropy_keeps_stripes_that_run_into_the_distance() {
    let mut scene = Scene::new();
    let texture = scene.add_texture(Texture::from_fn("stripes", [64, 64], |x, _| {
        [[255; 4], [0, 0, 0, 255]][x as usize / 4 % 2]
    }));
    let floor = shapes::plane(Vec2::splat(4.0));
    place(
        &mut scene,
        floor,
        Material::unlit(Vec3::ONE).with_map(Slot::BaseColor, texture),
        Affine3A::IDENTITY,
    );
    let (mut studio, mut settings) = (Studio::new(scene, [64, 64]), darkroom());
    let is_offered =
        studio.host.renderer().capabilities().anisotropic_filtering != lavis::gpu::Support::Unsupported;
    // The floor is squeezed to an eighth, so a pixel spans one texel across the stripes and eight along them.
    let [plain, sharp] = [1, 16].map(|samples| {
        settings.anisotropy = Some(samples);
        let picture = studio.shoot(orthographic(Vec3::new(0.0, 1.0, 8.0), Vec3::ZERO, 4.0), &settings);
        (8..56).map(|x| (picture.rgb(x, 32).x - picture.rgb(x + 4, 32).x).abs()).sum::<f32>() / 48.0
    });
    assert!(plain < 0.1 && (sharp > 0.4) == is_offered, "{plain} and {sharp}");
}
