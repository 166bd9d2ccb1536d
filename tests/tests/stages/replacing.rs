//! Each stage, replaced alone.

use std::{collections::BTreeSet, f32::consts::PI};

use lavis::{
    IndirectImages, ShadowMasks, StageInputs, Stages, Time, View,
    ash::vk::Format,
    glam::{Vec3, Vec4},
    graph::{Graph, Image, ImageDesc},
    profile::Timing,
    scene::{Light, Material, Scene, shapes},
    settings::{Antialiasing, Background, EnvironmentSource, Exposure, Settings},
};
use lavis_platform::Pixels;
use lavis_tests::{Studio, assert_close, at, darkroom, front, orthographic, place, rough, square};

use crate::{SIZE, draw, lambert, scale, seen, shadowed, sun, sunlit, wall};

fn filled(graph: &mut Graph, inputs: &StageInputs, color: Vec3) -> Image {
    let image = inputs.color_image(graph, "filled");
    graph.clear_image("fill", image, color.extend(1.0).into());
    image
}

fn scaled(graph: &mut Graph, source: Image, factor: f32) -> Image {
    let image = graph.image_like("scaled", source);
    scale(graph, source, Vec3::splat(factor).extend(1.0), image);
    image
}

/// It makes a stage's image, from any that the stage has.
type Make = fn(&mut Graph, &StageInputs, Option<Image>) -> Image;

/// One stage by its name, which returns what `make` does.
fn replaced<'a>(stage: &str, make: Make) -> Stages<'a, 'a> {
    let stages = Stages::default();
    match stage {
        "shadows" => {
            stages.shadows(move |graph, inputs| ShadowMasks::default().sun(make(graph, inputs, None)))
        }
        "indirect_light" => stages.indirect_light(move |graph, inputs| {
            let image = make(graph, inputs, None);
            IndirectImages::default().diffuse(image).specular(image)
        }),
        "lighting" => stages.lighting(move |graph, inputs, light| {
            let lit = lambert(graph, inputs, light, Vec3::ZERO);
            make(graph, inputs, Some(lit))
        }),
        "anti_aliasing" => stages.anti_aliasing(move |graph, inputs, color| make(graph, inputs, Some(color))),
        "tone_mapping" => stages.tone_mapping(move |graph, inputs, color| make(graph, inputs, Some(color))),
        _ => stages,
    }
}

/// The names of the passes that run in a frame.
fn passes(studio: &mut Studio, settings: &Settings, stage: &str) -> BTreeSet<&'static str> {
    let drawn = studio.frame(Time::default(), |frame, target| {
        let stages =
            replaced(stage, |graph, inputs, given| given.unwrap_or_else(|| filled(graph, inputs, Vec3::ONE)));
        frame.draw_stages(&View::new(front(), target), settings, stages).map(drop)
    });
    drawn.unwrap();
    studio.host.finish_oldest().unwrap().unwrap().passes.iter().map(|pass| pass.name).collect()
}

#[test]
fn a_stage_takes_the_place_of_its_own_passes_and_of_no_others() {
    let (mut studio, mut settings) = (sunlit(), shadowed());
    studio.resize(SIZE, Pixels::Srgb8);
    studio.host.renderer_mut().set_timing(Timing::Overlapped);
    (settings.ao.enabled, settings.bloom.enabled, settings.outline.enabled) = (true, true, true);
    settings.shadows.cache = false;
    let gone = [
        (Antialiasing::Fxaa, "shadows"),
        (Antialiasing::Fxaa, "indirect_light"),
        (Antialiasing::Fxaa, "lighting"),
        (Antialiasing::Fxaa, "anti_aliasing"),
        (Antialiasing::Fxaa, "tone_mapping"),
        (Antialiasing::Taa, "anti_aliasing"),
    ]
    .map(|(aa, stage)| {
        settings.aa = aa;
        // The first frame also makes the tables and the history that later ones keep.
        passes(&mut studio, &settings, "none");
        let all = passes(&mut studio, &settings, "none");
        Vec::from_iter(&all - &passes(&mut studio, &settings, stage)).join(", ")
    });
    // The shadow maps still serve other lights and surfaces, and `tone map` still encodes the picture. Lambert's
    // law reads no indirect light. In a still picture, TAA is the pass `average`, and outlines go round it.
    let (ssao, lighting) = (
        "blur occlusion, enlarge occlusion, occlusion",
        "blur occlusion, enlarge occlusion, light, occlusion",
    );
    assert_eq!(
        gone,
        ["", ssao, lighting, "FXAA", "", "average, clear ink, ink G-buffer, resolve ink, restore ink"]
    );
}

#[test]
fn masks_take_the_place_of_shadow_maps_for_the_lights_that_have_one() {
    let (mut studio, mut settings) = (sunlit(), shadowed());
    let sun = studio.scene().lights().next().unwrap().0;
    let mut red = crate::sun();
    red.color = Vec3::X;
    studio.scene().replace_light(sun, red).unwrap();
    // Far off and beside the sun, so that they light the wall evenly and shade its middle as the sun does.
    let [green, blue] = [Vec3::Y, Vec3::Z].map(|color| {
        let lamp =
            Light::spot(Vec3::new(50.0, 0.0, 50.0), Vec3::new(-1.0, 0.0, -1.0), color, 22214.0, [0.06, 0.07]);
        studio.scene().add_light(lamp).unwrap()
    });
    let mut masked = |settings: &Settings, has_sun: bool, lamps: &[_]| {
        let stages = |graph: &mut Graph, inputs: &StageInputs| {
            let desc = ImageDesc::new(Format::R8_UNORM, inputs.render_size);
            let layers = graph.image("lamp masks", desc.with_layers(2));
            graph.clear_image("mask", layers.layer(0), [0.2; 4]);
            graph.clear_image("mask", layers.layer(1), [0.8; 4]);
            let masks = ShadowMasks::default().lamps(layers, lamps.iter().copied());
            if has_sun { masks.sun(filled(graph, inputs, Vec3::splat(0.5))) } else { masks }
        };
        draw!(studio, front(), settings, Stages::default().shadows(stages)).unwrap()
    };
    assert_close(masked(&settings, true, &[blue]).center(), [0.5, 0.0, 0.2], 0.03);
    assert_close(masked(&settings, false, &[blue, green]).center(), [0.0, 0.8, 0.2], 0.03);
    settings.shadows.enabled = false;
    assert_close(masked(&settings, true, &[blue]).center(), [0.5, 1.0, 0.2], 0.04);
}

#[test]
fn indirect_light_reaches_matte_glossy_and_toon_surfaces() {
    let mut scene = Scene::new();
    for (x, material) in [
        (-1.25, rough(Vec3::ONE)),
        (0.0, Material::pbr(Vec3::ONE, 1.0, 0.2)),
        (1.25, Material::toon(Vec3::ONE)),
    ] {
        place(&mut scene, square(1.0), material, at(x, 0.0, 0.0));
    }
    let (mut studio, mut settings) = (Studio::new(scene, SIZE), darkroom());
    (settings.env.source, settings.exposure) =
        (EnvironmentSource::Uniform([0.0, 0.0, 0.5]), Exposure::Fixed(2.0));
    for (has_diffuse, has_specular) in [(true, false), (false, true), (true, true)] {
        let stages = |graph: &mut Graph, inputs: &StageInputs| {
            let (red, green) = (filled(graph, inputs, Vec3::X), filled(graph, inputs, Vec3::Y));
            let images =
                if has_diffuse { IndirectImages::default().diffuse(red) } else { IndirectImages::default() };
            if has_specular { images.specular(green) } else { images }
        };
        let picture = draw!(studio, front(), &settings, Stages::default().indirect_light(stages)).unwrap();
        let diffuse = if has_diffuse { Vec3::X } else { Vec3::Z };
        assert_close(seen(&picture, -1.25, 0.0), diffuse, 0.05);
        assert_close(seen(&picture, 0.0, 0.0), if has_specular { Vec3::Y } else { Vec3::Z }, 0.01);
        assert_close(seen(&picture, 1.25, 0.0), diffuse, 0.01);
    }
}

#[test]
fn a_lighting_pass_keeps_the_background_the_emission_and_the_mirror() {
    // A metal card, which Lavis would draw nearly black, stands on an endless mirror at y = 0.
    let mut scene = Scene::new();
    let metal = Material::pbr(Vec3::new(0.5, 0.25, 0.0), 1.0, 0.1).with(|it| it.emissive = Vec3::Z * 0.125);
    place(&mut scene, square(1.0), metal, at(0.0, 1.25, 0.0));
    scene.add_light(sun()).unwrap();
    let (mut studio, mut settings) = (Studio::new(scene, SIZE), darkroom());
    settings.env.source = EnvironmentSource::Uniform([0.0, 0.75, 0.0]);
    let mut shoot = |camera, settings: &Settings| {
        draw!(studio, camera, settings, replaced("lighting", |_, _, lit| lit.unwrap())).unwrap()
    };
    for (background, expected) in [
        (Background::Env, Vec4::new(0.0, 0.75, 0.0, 1.0)),
        (Background::Color([0.0, 0.0, 0.5]), Vec4::new(0.0, 0.0, 0.5, 1.0)),
        (Background::Transparent, Vec4::ZERO),
    ] {
        settings.background = background;
        let picture = shoot(front(), &settings);
        assert_eq!(picture.rgba(2, 2), expected);
        assert_close(seen(&picture, 0.0, 1.25), [0.5, 0.25, 0.125], 0.005);
    }
    settings.reflections.mirror = Some(0.0);
    let picture = shoot(orthographic(Vec3::new(0.0, 3.0, 4.0), Vec3::ZERO, 4.0), &settings);
    for y in [1.0, -1.0] {
        assert_close(seen(&picture, 0.0, y), [0.5, 0.25, 0.125], 0.005);
    }
}

#[test]
fn anti_aliasing_gets_the_scene_color_which_is_jittered_only_for_taa() {
    let (mut studio, mut settings) = (Studio::new(wall(Material::unlit(Vec3::ONE)).0, SIZE), darkroom());
    for aa in [Antialiasing::Taa, Antialiasing::Fxaa] {
        settings.aa = aa;
        let mut is_jittered = false;
        for _ in 0..3 {
            let stages = |graph: &mut Graph, inputs: &StageInputs, color| {
                is_jittered |= inputs.matrices.jitter.length() > 0.0;
                scaled(graph, color, 0.25)
            };
            let picture = draw!(studio, front(), &settings, Stages::default().anti_aliasing(stages)).unwrap();
            assert_close(picture.center(), [0.25; 3], 1e-3);
        }
        assert_eq!(is_jittered, aa == Antialiasing::Taa);
    }
}

#[test]
fn a_tone_curve_gets_exposed_radiance_with_its_bloom_and_is_encoded_for_the_target() {
    let mut scene = Scene::new();
    place(
        &mut scene,
        shapes::cuboid(Vec3::ONE),
        Material::unlit(Vec3::new(1.0, 0.1, 0.0)),
        at(0.0, 0.0, 0.0),
    );
    let (mut studio, mut settings) = (Studio::with_pixels(scene, SIZE, Pixels::Srgb8), darkroom());
    settings.exposure = Exposure::Fixed(8.0);
    let mut shoot = |settings: &Settings| {
        let curve = |graph: &mut Graph, _: &StageInputs, hdr| scaled(graph, hdr, 1.0 / 16.0);
        draw!(studio, front(), settings, Stages::default().tone_mapping(curve)).unwrap()
    };
    for aa in [Antialiasing::None, Antialiasing::Fxaa, Antialiasing::Ssaa] {
        settings.aa = aa;
        // 0.5 and 0.05 in sRGB.
        assert_close(shoot(&settings).center(), [0.735, 0.248, 0.0], 0.005);
    }
    assert_eq!(seen(&shoot(&settings), 0.625, 0.0).x, 0.0);
    settings.bloom.enabled = true;
    assert!(seen(&shoot(&settings), 0.625, 0.0).x > 0.01);
}

#[test]
fn a_wrong_image_fails_the_frame_by_the_stages_name_and_the_next_is_sound() {
    let (mut scene, _) = wall(rough(Vec3::ONE));
    scene.add_light(Light::directional(Vec3::NEG_Z, Vec3::ONE, PI)).unwrap();
    let mut studio = Studio::new(scene, SIZE);
    fn cleared(graph: &mut Graph, desc: ImageDesc) -> Image {
        let image = graph.image("wrong", desc);
        graph.clear_image("fill", image, [0.0; 4]);
        image
    }
    let mistakes: [Make; 3] = [
        |graph, _, _| cleared(graph, ImageDesc::new(Format::R16G16B16A16_SFLOAT, [16, 16])),
        |graph, _, _| cleared(graph, ImageDesc::new(Format::R32_UINT, SIZE)),
        |graph, _, _| cleared(graph, ImageDesc::volume(Format::R16G16B16A16_SFLOAT, [32, 32, 2])),
    ];
    for stage in ["shadows", "indirect_light", "lighting", "anti_aliasing", "tone_mapping"] {
        for (number, mistake) in mistakes.into_iter().enumerate() {
            let error =
                draw!(studio, front(), &darkroom(), replaced(stage, mistake)).err().map(|it| it.to_string());
            assert!(
                error.as_ref().is_some_and(|it| it.contains(&format!("`{stage}`"))),
                "{stage} {number}: {error:?}"
            );
        }
        let layers: Make =
            |graph, _, _| cleared(graph, ImageDesc::new(Format::R16G16B16A16_SFLOAT, SIZE).with_layers(2));
        let error = draw!(studio, front(), &darkroom(), replaced(stage, layers)).err().unwrap().to_string();
        assert!(error.contains(stage) || error.contains("takes one layer"), "{error}");
        assert_close(studio.shoot(front(), &darkroom()).center(), [1.0; 3], 0.05);
    }
}
