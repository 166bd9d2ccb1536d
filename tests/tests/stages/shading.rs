//! The light loop, the material evaluation and Lavis's shading, in compute shaders.

use std::f32::consts::PI;

use lavis::{
    Illumination, Result, StageInputs,
    glam::Vec3,
    scene::{Light, Material, MaterialId, Procedural, Shading, Slot, Texture, shapes},
    settings::{EnvironmentSource, Settings, SkySun},
};
use lavis_tests::{Picture, Studio, assert_close, at, darkroom, front, place, rough};

use crate::{SIZE, after_frame, lambert, seen, shaders::*, shadowed, sun, sunlit, wall};

fn lit(studio: &mut Studio, settings: &Settings, offset: Vec3) -> Picture {
    after_frame(studio, settings, |frame, inputs| {
        Ok(lambert(frame.graph(), inputs, inputs.illumination, offset))
    })
    .unwrap()
}

#[test]
fn the_light_loop_brings_the_sun_and_its_shadow_on_screen_and_off() {
    let mut studio = sunlit();
    let picture = lit(&mut studio, &shadowed(), Vec3::ZERO);
    assert_close(seen(&picture, -1.5, 0.0), [1.0; 3], 0.005);
    assert_close(seen(&picture, 0.0, 0.0), [0.0; 3], 0.005);
    let picture = lit(&mut studio, &shadowed(), Vec3::X);
    assert_close(seen(&picture, -1.0, 0.0), [0.0; 3], 0.005);
    assert_close(seen(&picture, 0.0, 0.0), [1.0; 3], 0.005);
}

#[test]
fn the_light_loop_brings_clustered_lamps_and_their_shadows_on_screen_and_off() {
    // Forty lamps, more than one group of them, each 0.25 over a pixel's centre and out of the others' reach.
    let (mut scene, _) = wall(rough(Vec3::ONE));
    for lamp in 0..40 {
        let position = Vec3::new((lamp % 20) as f32 - 9.9375, 1.4375 - 3.0 * (lamp / 20) as f32, 0.25);
        let mut lamp = Light::point(position, Vec3::X, PI / 16.0).with_range(0.9);
        lamp.casts_shadows = false;
        scene.add_light(lamp).unwrap();
    }
    scene.add_light(Light::point(Vec3::new(0.0625, -0.0625, 2.0), Vec3::Y, PI * 4.0)).unwrap();
    place(&mut scene, shapes::cuboid(Vec3::new(0.4, 0.4, 0.02)), rough(Vec3::ONE), at(0.75, 0.0, 1.0));
    let mut studio = Studio::new(scene, SIZE);
    let picture = lit(&mut studio, &shadowed(), Vec3::ZERO);
    for (x, y) in [(-2.0, 1.5), (1.0, 1.5), (0.0, -1.5)] {
        assert_close(seen(&picture, x, y) * Vec3::X, [0.994, 0.0, 0.0], 0.01);
    }
    assert_close(seen(&picture, 0.0, 0.0), [0.0, 1.0, 0.0], 0.01);
    assert_close(seen(&picture, -1.5, 0.0), [0.0, 0.512, 0.0], 0.01);
    assert_close(seen(&picture, 1.5, 0.0), [0.0; 3], 0.01);
    let far_right = lit(&mut studio, &shadowed(), Vec3::X * 7.0);
    assert_close(seen(&far_right, 1.0, 1.5) * Vec3::X, [0.994, 0.0, 0.0], 0.01);
}

#[test]
fn the_skys_sun_goes_out_for_a_lamp_only_by_default() {
    let (mut studio, mut settings) = (Studio::new(wall(rough(Vec3::ONE)).0, SIZE), darkroom());
    settings.env.source = EnvironmentSource::Sky;
    let mut shines = |studio: &mut Studio| {
        [SkySun::Auto, SkySun::On, SkySun::Off].map(|sun| {
            settings.env.sun = sun;
            lit(studio, &settings, Vec3::ZERO).center().y > 0.1
        })
    };
    assert_eq!(shines(&mut studio), [true, true, false]);
    studio.scene().add_light(Light::point(Vec3::Z, Vec3::X, 1.0)).unwrap();
    assert_eq!(shines(&mut studio), [false, true, false]);
}

fn surroundings() -> Settings {
    let mut settings = darkroom();
    settings.env.source = EnvironmentSource::Uniform([0.1, 0.2, 0.3]);
    settings
}

/// A wall in the light of a sun and a lamp, and its material.
fn gallery() -> (Studio, MaterialId) {
    let (mut scene, wall) = wall(rough(Vec3::ONE));
    scene.add_light(sun()).unwrap();
    scene.add_light(Light::point(Vec3::new(-1.0, 1.0, 1.0), Vec3::Y, 1.0)).unwrap();
    let material = scene.instance(wall).unwrap().material;
    (Studio::new(scene, SIZE), material)
}

/// With `MATERIAL_MAPS` if `is_mapped`, and with those maps bound.
fn shade_hits(studio: &mut Studio, is_mapped: bool, maps: Option<MaterialId>) -> Result<Picture> {
    after_frame(studio, &surroundings(), |frame, inputs| {
        let StageInputs { view, scene, gbuffer, .. } = *inputs;
        let Illumination { lights, shadows, ibl, indirect, models, .. } = inputs.illumination;
        let maps = maps.map(|material| frame.material_maps(material)).transpose()?;
        let graph = frame.graph();
        let lit = inputs.color_image(graph, "lit");
        let pass = if is_mapped {
            let bindings =
                shade_mapped::Bindings { view, scene, gbuffer, lights, shadows, ibl, indirect, models, lit };
            graph.compute("shade hits", bindings)
        } else {
            let bindings =
                shade_plain::Bindings { view, scene, gbuffer, lights, shadows, ibl, indirect, models, lit };
            graph.compute("shade hits", bindings)
        };
        maps.into_iter().fold(pass, |pass, maps| pass.material(maps)).dispatch_over(lit);
        Ok(lit)
    })
}

#[test]
fn a_compute_shader_shades_a_material_as_the_frame_does() {
    let (mut studio, id) = gallery();
    let glossy = Material::pbr(Vec3::new(0.8, 0.4, 0.1), 0.5, 0.6).with(|it| it.emissive = Vec3::Z * 0.5);
    for material in [glossy, Material::toon(Vec3::new(0.2, 0.5, 0.7)), Material::unlit(Vec3::Y)] {
        studio.scene().replace_material(id, material).unwrap();
        let drawn = studio.shoot(front(), &surroundings());
        assert!(drawn.center().y > 0.2);
        // The frame softens a toon band's edge by a derivative, which a compute shader lacks.
        let allowed = if studio.scene().material(id).unwrap().shading == Shading::Toon { 120 } else { 0 };
        let differences = shade_hits(&mut studio, false, None).unwrap().differences(&drawn, 0.01);
        assert!(differences <= allowed, "{differences}");
    }
}

#[test]
fn a_compute_shader_reads_the_maps_that_its_pass_binds() {
    let (mut studio, id) = gallery();
    let quarters =
        Texture::from_fn("quarters", [8, 8], |x, y| [(x / 4 * 255) as u8, (y / 4 * 255) as u8, 255, 255]);
    let textured = rough(Vec3::ONE).with_map(Slot::BaseColor, studio.scene().add_texture(quarters));
    let stripes = r#"{ "version": 1, "base_color": "color", "roughness": 1, "nodes": {
        "across": { "node": "gradient" },
        "strip": { "node": "ramp", "of": "across", "repeat": true, "stops": [[0, 0], [0.5, 0], [0.5, 1], [1, 1]] },
        "color": { "node": "mix", "from": [0.1, 0.2, 0.3], "to": [0.9, 0.6, 0.2], "by": "strip" } } }"#;
    for material in [textured, Material::procedural(Procedural::from_json(stripes).unwrap())] {
        studio.scene().replace_material(id, material).unwrap();
        let drawn = studio.shoot(front(), &surroundings());
        assert!(drawn.count(|pixel| pixel.x < 0.3) > 200 && drawn.count(|pixel| pixel.x > 0.7) > 200);
        assert_eq!(shade_hits(&mut studio, true, Some(id)).unwrap().differences(&drawn, 0.02), 0);
    }
    let error = shade_hits(&mut studio, true, None).err().unwrap().to_string();
    assert!(error.contains("shade hits") && error.contains("ComputePass::material"), "{error}");
}
