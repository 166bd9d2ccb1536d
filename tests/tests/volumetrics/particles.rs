//! Particles against the laws of motion, and against the sums that their blending stands for.

use std::f32::consts::PI;

use lavis::{
    Time,
    glam::{Vec2, Vec3, Vec4},
    profile::Timing,
    scene::{Camera, Emitter, Light, Material, ParticleBlend, ParticleShading, Scene, shapes},
    settings::{Antialiasing, Background, EnvironmentSource, Settings},
};
use lavis_tests::{Picture, Studio, at, darkroom, orthographic, place};

use super::{assert_relative, wall};

/// Odd, so that the middle pixel lies on the camera's axis.
const SIDE: u32 = 65;
const HEIGHT: f32 = 13.0;
const GRAVITY: Vec2 = Vec2::new(0.0, -9.81);

fn camera() -> Camera {
    orthographic(Vec3::Z * 20.0, Vec3::ZERO, HEIGHT)
}

/// One particle, born at time 0.
fn single(position: Vec3) -> Emitter {
    Emitter::new(position, 1.0, 10.0).with(|it| (it.during, it.radii) = (0.0..1.0, [0.6; 2]))
}

fn hovering(position: Vec3, color: Vec4, blend: ParticleBlend) -> Emitter {
    single(position).with(|it| (it.gravity, it.colors, it.blend) = (Vec3::ZERO, [color; 4], blend))
}

fn stage(mut scene: Scene, emitters: impl IntoIterator<Item = Emitter>) -> Studio {
    for emitter in emitters {
        scene.add_emitter(emitter).unwrap();
    }
    Studio::new(scene, [SIDE; 2])
}

fn picture_at(studio: &mut Studio, settings: &Settings, seconds: f32) -> Picture {
    let mut time = Time::default();
    time.seconds = seconds.into();
    studio.step(camera(), settings, time)
}

fn total(picture: &Picture) -> f32 {
    picture.pixels.iter().map(|pixel| pixel.x).sum()
}

/// The middle of a picture's light, in the world.
fn centroid(picture: &Picture) -> Vec2 {
    let moments =
        (0..).zip(&picture.pixels).map(|(i, it)| Vec2::new((i % SIDE) as f32, (i / SIDE) as f32) * it.x);
    ((moments.sum::<Vec2>() / total(picture) + 0.5) / SIDE as f32 - 0.5) * Vec2::new(HEIGHT, -HEIGHT)
}

/// To a twentieth of a pixel.
#[track_caller]
fn assert_follows(emitter: Emitter, settings: &Settings, times: &[f32], path: impl Fn(f32) -> Vec2) {
    let mut studio = stage(wall(Vec3::ZERO), [emitter]);
    for &seconds in times {
        let (seen, expected) = (centroid(&picture_at(&mut studio, settings, seconds)), path(seconds));
        assert!(seen.distance(expected) < 0.01, "after {seconds} s it is at {seen}, not {expected}");
    }
}

#[test]
fn a_particle_follows_its_parabola() {
    let (start, velocity) = (Vec2::new(-5.0, -3.0), Vec2::new(4.0, 11.0));
    let emitter = single(start.extend(5.0)).with(|it| it.velocity = velocity.extend(0.0));
    let times = [0.0, 0.013, 0.5, 1.234, 2.3, 0.7];
    assert_follows(emitter, &darkroom(), &times, |t| start + velocity * t + GRAVITY * t * t / 2.0);
}

#[test]
fn drag_brings_a_particle_to_the_wind_and_its_terminal_speed() {
    let (start, velocity, drag) = (Vec2::new(0.0, 4.0), Vec2::new(-9.0, 0.0), 3.0);
    let emitter = single(start.extend(5.0))
        .with(|it| (it.velocity, it.drag, it.wind) = (velocity.extend(0.0), drag, Vec3::X));
    let mut settings = darkroom();
    settings.particles.wind = [2.0, 0.0, 0.0];
    let terminal = Vec2::X * 3.0 + GRAVITY / drag;
    assert_follows(emitter, &settings, &[0.2, 1.0, 2.5], |t| {
        start + terminal * t + (velocity - terminal) * (1.0 - (-drag * t).exp()) / drag
    });
}

#[test]
fn a_particle_bounces_off_the_ground_and_comes_to_rest_on_it() {
    let emitter = single(Vec3::new(-4.0, 5.0, 5.0))
        .with(|it| (it.velocity, it.ground, it.bounce, it.friction) = (Vec3::X * 2.0, Some(-3.0), 0.5, 0.25));
    let hit = (2.0 * 8.0 / 9.81f32).sqrt();
    let (place, velocity) = (Vec2::new(2.0 * hit - 4.0, -3.0), Vec2::new(1.5, 0.5 * 9.81 * hit));
    assert_follows(emitter.clone(), &darkroom(), &[hit + 0.1, 1.5 * hit, 1.9 * hit], |t| {
        place + velocity * (t - hit) + GRAVITY * (t - hit).powi(2) / 2.0
    });
    let resting = centroid(&picture_at(&mut stage(wall(Vec3::ZERO), [emitter]), &darkroom(), 9.0));
    assert!((resting.y + 3.0).abs() < 0.01, "{resting}");
}

#[test]
fn as_many_are_alive_as_were_born_within_a_lifetime() {
    let one = hovering(Vec3::Z * 5.0, Vec4::ONE, ParticleBlend::Additive);
    let many = one.clone().with(|it| {
        (it.rate, it.burst, it.lifetime, it.during, it.extent) = (10.0, 3, 2.0, 1.0..5.0, Vec3::splat(4.0));
    });
    let each = total(&picture_at(&mut stage(wall(Vec3::ZERO), [one]), &darkroom(), 0.0));
    let mut studio = stage(wall(Vec3::ZERO), [many]);
    for (seconds, emissions) in [(0.5, 0.0), (1.05, 1.0), (2.05, 11.0), (4.55, 20.0), (6.05, 9.0), (7.5, 0.0)]
    {
        let alive = total(&picture_at(&mut studio, &darkroom(), seconds)) / each;
        assert!((alive - 3.0 * emissions).abs() < 0.5, "{alive} at {seconds} s");
    }
}

#[test]
fn a_speck_gives_the_same_light_at_any_resolution() {
    for side in [16, 128] {
        let mut scene = wall(Vec3::ZERO);
        scene.add_emitter(single(Vec3::new(0.3, 0.2, 5.0)).with(|it| it.radii = [0.3; 2])).unwrap();
        let light = total(&Studio::new(scene, [side; 2]).shoot(camera(), &darkroom()));
        // The integral of (1 - r²)² over a disc is a third of its area.
        assert_relative(
            Vec3::splat(light * (HEIGHT / side as f32).powi(2)),
            Vec3::splat(PI * 0.09 / 3.0),
            0.05,
        );
    }
}

#[test]
fn a_frame_does_not_depend_on_those_before_it() {
    let storm = Emitter::new(Vec3::Z * 8.0, 700.0, 1.5).with(|it| {
        (it.spread, it.variety, it.drag, it.turbulence, it.ground) = (8.0, 0.5, 1.0, 3.0, Some(-3.0));
        (it.radii, it.blend) = ([0.3; 2], ParticleBlend::Sorted);
        it.colors[3] = Vec4::new(1.0, 0.0, 0.0, 0.5);
    });
    let pictures = [&[][..], &[2.0, 2.3, 2.9, 2.95], &[3.2], &[-50.0, 1e5]].map(|earlier| {
        let mut studio = stage(wall(Vec3::ZERO), [storm.clone()]);
        for &seconds in earlier {
            assert!(total(&picture_at(&mut studio, &darkroom(), seconds)) > 100.0);
        }
        picture_at(&mut studio, &darkroom(), 3.0)
    });
    assert!(pictures.iter().all(|picture| *picture == pictures[0]));
}

#[test]
fn sorted_particles_cover_each_other_from_far_to_near() {
    // Forty particles in a shuffled order, each with a crowd beside it that fills several blocks of the sort.
    let layers: Vec<_> = (0..40u8)
        .map(|i| (2.0 + 0.3 * f32::from(i * 3 % 40), Vec3::from([2, 3, 5].map(|n| f32::from(i % n)))))
        .collect();
    let emitters = layers.iter().flat_map(|(z, color)| {
        let crowd = hovering(Vec3::new(4.0, 0.0, 8.0), Vec4::ONE, ParticleBlend::Sorted)
            .with(|it| (it.burst, it.extent, it.radii) = (150, Vec3::Z * 6.0, [0.1; 2]));
        [hovering(Vec3::Z * z, color.extend(0.2), ParticleBlend::Sorted), crowd]
    });
    let seen = stage(wall(Vec3::ZERO), emitters).shoot(camera(), &darkroom()).center();
    let mut in_order = layers.clone();
    in_order.sort_by(|a, b| a.0.total_cmp(&b.0));
    assert_relative(
        seen,
        in_order.iter().fold(Vec3::ZERO, |behind, (_, color)| behind.lerp(*color, 0.2)),
        0.01,
    );
}

#[test]
fn a_particle_fades_into_a_surface_and_into_fog() {
    let seen = |z: f32, blend, settings: &Settings| {
        let emitter =
            hovering(Vec3::Z * z, Vec4::new(1.0, 1.0, 1.0, 0.5), blend).with(|it| it.softness = 2.0);
        stage(wall(Vec3::ZERO), [emitter]).shoot(camera(), settings).center()
    };
    for (z, fraction) in [(-0.1, 0.0), (0.3, 0.25), (0.9, 0.75), (2.0, 1.0)] {
        assert_relative(seen(z, ParticleBlend::Additive, &darkroom()), Vec3::splat(0.5 * fraction), 0.01);
    }
    let mut foggy = darkroom();
    (foggy.fog.enabled, foggy.fog.density) = (true, Some(0.1));
    foggy.env.source = EnvironmentSource::Uniform([0.4; 3]);
    let through_fog = |color: f32, way: f32| Vec3::splat(0.4 + (color - 0.4) * (-0.1 * way).exp());
    let behind = through_fog(0.0, 20.0);
    assert_relative(seen(15.0, ParticleBlend::Additive, &foggy), behind + 0.5 * (-0.5f32).exp(), 0.01);
    assert_relative(seen(15.0, ParticleBlend::Sorted, &foggy), behind.lerp(through_fog(1.0, 5.0), 0.5), 0.01);
}

#[test]
fn lit_and_toon_particles_take_the_sun_and_its_shadow() {
    let (mut scene, mut settings) = (wall(Vec3::ZERO), darkroom());
    place(
        &mut scene,
        shapes::cuboid(Vec3::new(3.0, 13.0, 0.1)),
        Material::unlit(Vec3::ZERO),
        at(4.0, 0.0, 22.0),
    );
    scene.add_light(Light::directional(Vec3::NEG_Z, Vec3::ONE, PI)).unwrap();
    (settings.shadows.enabled, settings.shadows.size) = (true, 256);
    settings.toon.bands = vec![[0.1, 0.4], [0.7, 1.0]];
    let paint = Vec3::new(0.9, 0.5, 0.2);
    let puff = |x, y, shading| {
        hovering(Vec3::new(x, y, 5.0), paint.extend(1.0), ParticleBlend::Sorted)
            .with(|it| (it.shading, it.radii) = (shading, [2.0; 2]))
    };
    let (lit, toon) = (ParticleShading::Lit, ParticleShading::Toon);
    let puffs = [puff(-4.0, 4.0, lit), puff(4.0, 4.0, lit), puff(0.0, 0.0, toon)];
    let picture = stage(scene, puffs).shoot(camera(), &settings);
    assert_relative(picture.rgb(12, 12), paint, 0.01);
    assert_relative(picture.rgb(52, 12), Vec3::ZERO, 0.0);
    // On a ball of 10 pixels, N·L is 0.7 at 7.1 from its middle.
    for (outward, fraction) in [(0, 1.0), (6, 1.0), (8, 0.4), (11, 0.0)] {
        assert_relative(picture.rgb(32 + outward, 32), paint * fraction, 0.01);
    }
}

#[test]
fn a_mirror_shows_particles_above_it_and_none_below() {
    let mut settings = darkroom();
    settings.reflections.mirror = Some(0.0);
    let camera = orthographic(Vec3::new(0.0, 6.0, 20.0), Vec3::Z * 8.0, HEIGHT);
    let light = |y, settings: &Settings| {
        total(&stage(wall(Vec3::ZERO), [single(Vec3::new(0.0, y, 8.0))]).shoot(camera, settings))
    };
    assert_relative(Vec3::splat(light(2.0, &settings)), Vec3::splat(2.0 * light(2.0, &darkroom())), 0.02);
    assert_eq!(light(-2.0, &settings), 0.0);
}

#[test]
fn a_fast_spark_keeps_its_light_under_temporal_anti_aliasing() {
    let spark = hovering(Vec3::new(-5.0, 0.0, 5.0), Vec4::ONE, ParticleBlend::Additive)
        .with(|it| it.velocity = Vec3::X * 24.0);
    let [plain, temporal] = [Antialiasing::None, Antialiasing::Taa].map(|aa| {
        let (mut studio, mut settings) = (stage(wall(Vec3::ZERO), [spark.clone()]), darkroom());
        settings.aa = aa;
        let film: Vec<_> =
            (0..10).map(|n| studio.step(camera(), &settings, Time::of_frame(n, 24.0))).collect();
        total(&film[9])
    });
    assert_relative(Vec3::splat(temporal), Vec3::splat(plain), 0.2);
}

#[test]
fn light_alone_covers_a_transparent_background() {
    let mut settings = darkroom();
    settings.background = Background::Transparent;
    let glow = hovering(Vec3::ZERO, Vec4::new(1.0, 0.5, 0.0, 0.5), ParticleBlend::Additive);
    let lens = Camera::looking_at(Vec3::Z * 5.0, Vec3::ZERO);
    let picture = stage(Scene::new(), [glow]).shoot(lens, &settings);
    assert!(
        picture.rgba(32, 32).abs_diff_eq(Vec4::new(1.0, 0.5, 0.0, 0.5), 0.01),
        "{}",
        picture.rgba(32, 32)
    );
    assert_eq!(picture.rgba(0, 0).w, 0.0);
}

#[test]
fn a_hundred_thousand_take_the_same_commands_as_a_hundred() {
    let [few, many] = [50, 50_000].map(|burst| {
        let crowd =
            |blend| hovering(Vec3::X * 50.0, Vec4::ONE, blend).with(|it| (it.burst, it.rate) = (burst, 0.5));
        let mut studio = stage(wall(Vec3::ZERO), [ParticleBlend::Sorted, ParticleBlend::Additive].map(crowd));
        studio.host.renderer_mut().set_timing(Timing::Overlapped);
        let (host, settings) = (&mut studio.host, darkroom());
        host.draw(camera(), &settings, Time::default()).unwrap();
        let passes = &host.finish_oldest().unwrap().unwrap().passes;
        passes.iter().map(|pass| (pass.name, pass.draw_calls)).collect::<Vec<_>>()
    });
    assert_eq!(few, many);
    assert!(many.contains(&("sorted particles", 1)) && many.contains(&("additive particles", 1)), "{many:?}");
}

#[test]
fn a_senseless_emitter_is_refused_with_its_fault() {
    let refusal =
        |edit: fn(&mut Emitter)| Scene::new().add_emitter(single(Vec3::ZERO).with(edit)).unwrap_err();
    assert!(refusal(|it| it.rate = 0.0).to_string().contains("rate"));
    assert!(refusal(|it| it.lifetime = f32::INFINITY).to_string().contains("lifetime"));
    assert!(refusal(|it| it.colors[2].w = f32::NAN).to_string().contains("colors"));
    assert!(refusal(|it| it.wind.x = f32::NAN).to_string().contains("not finite"));
    assert!(refusal(|it| it.during.end = -1.0).to_string().contains("stops before"));
    assert!(refusal(|it| (it.rate, it.burst) = (1e9, 1000)).to_string().contains("more than"));
}

#[test]
fn a_moved_emitter_leaves_its_particles_behind_and_a_removed_one_takes_them_away() {
    let spark = |x| {
        hovering(Vec3::new(x, 0.0, 5.0), Vec4::ONE, ParticleBlend::Additive).with(|it| it.during = 0.0..2.0)
    };
    let mut studio = stage(wall(Vec3::ZERO), []);
    let id = studio.scene().add_emitter(spark(-3.0)).unwrap();
    let assert_middle = |studio: &mut Studio, seconds, x: f32| {
        let seen = centroid(&picture_at(studio, &darkroom(), seconds)).x;
        assert!((seen - x).abs() < 0.01, "after {seconds} s the light is at {seen}, not {x}");
    };
    assert_middle(&mut studio, 0.25, -3.0);
    studio.scene().replace_emitter(id, spark(2.0)).unwrap();
    assert_middle(&mut studio, 0.5, -3.0);
    assert_middle(&mut studio, 1.5, -0.5);
    studio.scene().remove_emitter(id).unwrap();
    assert_eq!(total(&picture_at(&mut studio, &darkroom(), 1.75)), 0.0);
    assert!(
        studio.scene().replace_emitter(id, spark(0.0)).is_err() && studio.scene().remove_emitter(id).is_err()
    );
}
