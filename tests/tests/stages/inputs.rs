//! Reading and writing the G-buffer, and reading velocity.

use lavis::{
    Stage, StageInputs, Stages, Time, View,
    ash::vk::Format,
    glam::{Affine3A, Vec3, Vec4},
    graph::{Graph, Image, ImageDesc, Load},
    scene::{Material, Scene},
    settings::Antialiasing,
};
use lavis_tests::{Studio, assert_close, at, darkroom, front, orthographic, place, rough, square};

use crate::{SIZE, after_frame, draw, scale, seen, shaders::*, shadowed, sunlit, wall};

fn probe(graph: &mut Graph, inputs: &StageInputs, what: u32, is_compute: bool) -> Image {
    let StageInputs { view, scene, gbuffer, velocity, .. } = *inputs;
    let found = graph.image("found", ImageDesc::new(Format::R32G32B32A32_SFLOAT, inputs.render_size));
    if is_compute {
        let bindings = probe_compute::Bindings { view, scene, gbuffer, velocity, what, found };
        graph.compute("probe", bindings).dispatch_over(found);
    } else {
        let bindings = probe_fragment::Bindings { view, scene, gbuffer, velocity, what };
        graph.raster("probe", bindings).color(found, Load::Discard).fullscreen();
    }
    found
}

#[test]
fn fragment_and_compute_shaders_read_the_surface_and_the_instance_under_a_pixel() {
    let mut scene = Scene::new();
    let removed = place(&mut scene, square(1.0), rough(Vec3::ONE), at(0.0, 0.0, 0.0));
    let toon = place(&mut scene, square(1.0), Material::toon(Vec3::ONE), at(-1.0, -1.0, 0.0));
    let (paint, slant) = (Material::pbr(Vec3::new(0.8, 0.4, 0.1), 0.25, 0.6), 0.6f32.asin());
    let slanted = place(&mut scene, square(1.5), paint, at(1.0, 1.0, 0.5) * Affine3A::from_rotation_y(slant));
    scene.remove_instance(removed).unwrap();
    let mut studio = Studio::new(scene, SIZE);
    for is_compute in [false, true] {
        let mut read = |what| {
            after_frame(&mut studio, &darkroom(), |frame, inputs| {
                Ok(probe(frame.graph(), inputs, what, is_compute))
            })
            .unwrap()
        };
        for (what, expected) in [
            (PROBE_COLOR, [0.8, 0.4, 0.1]),
            (PROBE_NORMAL, [0.6, 0.0, 0.8]),
            (PROBE_FINISH, [0.6, 0.25, 1.0]),
            (PROBE_POSITION, [1.0625, 0.9375, 0.453]),
            (PROBE_ORIGIN, [1.0, 1.0, 0.5]),
        ] {
            assert_close(seen(&read(what), 1.0, 1.0), expected, 0.005);
        }
        let instances = read(PROBE_INSTANCE);
        assert_eq!(seen(&instances, 1.0, 1.0), Vec3::new(slanted.index() as f32, 1.0, 0.0));
        assert_eq!(seen(&instances, -1.0, -1.0), Vec3::new(toon.index() as f32, 1.0, 1.0));
        assert_eq!(seen(&instances, 0.0, 0.0).truncate().to_array(), [-1.0, 0.0]);
    }
    assert_eq!(studio.scene().instance_with_index(slanted.index()), Some(slanted));
}

#[test]
fn velocity_and_the_last_matrices_follow_an_object_and_the_camera_wherever_they_are_read() {
    let (mut scene, _) = wall(rough(Vec3::ONE));
    let card = place(&mut scene, square(1.0), rough(Vec3::ONE), at(0.0, 0.0, 1.0));
    let (mut studio, mut settings, mut frames) = (Studio::new(scene, SIZE), darkroom(), 0..);
    settings.aa = Antialiasing::Taa;
    for place in ["before lighting", "canvas", "drawn"] {
        // In the second frame the card has moved 0.5 to the right, and the camera 0.25 up.
        let mut read = |what, is_cut| {
            for step in [0.0, 1.0] {
                studio.scene().set_transform(card, at(0.5 * step, 0.0, 1.0)).unwrap();
                let camera = orthographic(Vec3::new(0.0, 0.25 * step, 5.0), Vec3::Y * 0.25 * step, 4.0);
                let drawn = studio.frame(Time::of_frame(frames.next().unwrap(), 60.0), |frame, target| {
                    let (mut early, mut late, mut view) = (None, None, View::new(camera, target));
                    view.is_cut = is_cut;
                    let stages = match place {
                        "before lighting" => Stages::default().before_lighting(|graph, inputs| {
                            early = Some((probe(graph, inputs, what, true), *inputs))
                        }),
                        "canvas" => Stages::default().canvas(|graph, canvas| {
                            if canvas.stage == Stage::Solid {
                                late = Some((probe(graph, &canvas.inputs, what, true), canvas.inputs));
                            }
                        }),
                        _ => Stages::default(),
                    };
                    let inputs = frame.draw_stages(&view, &settings, stages)?.inputs;
                    let (found, inputs) =
                        early.or(late).unwrap_or_else(|| (probe(frame.graph(), &inputs, what, true), inputs));
                    scale(frame.graph(), found, Vec4::ONE, target);
                    if step == 1.0 && !is_cut {
                        let last = inputs.previous_matrices;
                        let clip = (last.clip_from_view * last.view_from_world).project_point3(Vec3::ONE);
                        assert_close(clip.with_z(0.0), [0.5, -0.5, 0.0], 1e-4);
                        assert_close(
                            inputs.matrices.view_from_world.w_axis.truncate(),
                            [0.0, -0.25, -5.0],
                            1e-4,
                        );
                    }
                    Ok(())
                });
                drawn.unwrap();
            }
            studio.read()
        };
        let velocity = read(PROBE_VELOCITY, false);
        assert_close(seen(&velocity, 0.5, -0.25), [0.125, 0.0625, 0.0], 1e-3);
        assert_close(seen(&velocity, -1.5, 1.5), [0.0, 0.0625, 0.0], 1e-3);
        // Jitter moves the point that the pixel sees by up to half of a pixel.
        assert_close(seen(&read(PROBE_PREVIOUS_CLIP, false), -1.5, 1.5), [-0.719, -0.844, 0.0], 0.033);
        assert_close(seen(&read(PROBE_VELOCITY, true), 0.5, -0.25), [0.0; 3], 1e-3);
    }
}

#[test]
fn a_decal_is_lit_and_shadowed_and_keeps_the_instance_and_the_ink() {
    let (mut studio, mut settings) = (sunlit(), shadowed());
    (settings.outline.enabled, settings.outline.color) = (true, [0.0, 0.0, 1.0, 1.0]);
    let plain = studio.shoot(front(), &settings);
    let stages = |graph: &mut Graph, inputs: &StageInputs| {
        let bindings = decal::Bindings { view: inputs.view, gbuffer: inputs.copy_gbuffer(graph) };
        inputs.write_gbuffer(graph.raster("decal", bindings)).fullscreen();
    };
    let picture = draw!(studio, front(), &settings, Stages::default().before_lighting(stages)).unwrap();
    assert_close(seen(&picture, -1.5, 0.5), [1.0, 0.0, 0.0], 0.05);
    assert_close(seen(&picture, -1.5, -0.5), [1.0; 3], 0.05);
    assert_close(seen(&picture, 0.0, 0.25), [0.0; 3], 0.01);
    let is_ink = |pixel: Vec4| pixel.z > pixel.x + 0.9;
    assert!(plain.count(is_ink) > 20);
    assert_eq!(picture.count(is_ink), plain.count(is_ink));
}

#[test]
fn new_geometry_is_hidden_lit_shadowed_and_inked() {
    let (mut studio, mut settings) = (sunlit(), shadowed());
    let panel = |graph: &mut Graph, inputs: &StageInputs| {
        let pass = graph.raster("panel", panel::Bindings { view: inputs.view, gbuffer: inputs.gbuffer });
        inputs.write_gbuffer(pass).record(|recorder| {
            recorder.bind_pipeline(&Default::default())?;
            recorder.draw(0..6, 0..1);
            Ok(())
        });
    };
    let picture = draw!(studio, front(), &settings, Stages::default().before_lighting(panel)).unwrap();
    assert_close(seen(&picture, -1.0, 0.25), [0.0, 1.0, 0.0], 0.05);
    // The card hides it, and shades it from x = 0 to 1.
    assert_close(seen(&picture, 1.0, 0.25), [1.0; 3], 0.05);
    assert_close(seen(&picture, 0.25, 0.25), [0.0; 3], 0.01);
    assert_close(seen(&picture, -0.375, 0.25), [0.0, 1.0, 0.0], 0.05);

    (settings.outline.enabled, settings.outline.color) = (true, [0.0, 0.0, 1.0, 1.0]);
    let picture = draw!(studio, front(), &settings, Stages::default().before_lighting(panel)).unwrap();
    assert_close(seen(&picture, -1.5, 0.25), [0.0, 0.0, 1.0], 0.05);
}

#[test]
fn a_shader_of_the_first_release_keeps_its_includes_its_set_and_its_constant_ids() {
    let mut studio = Studio::new(wall(rough(Vec3::ONE)).0, SIZE);
    let picture = after_frame(&mut studio, &darkroom(), |frame, inputs| {
        let graph = frame.graph();
        let (source, copied) =
            (probe(graph, inputs, PROBE_NORMAL, false), inputs.color_image(graph, "copied"));
        let [id_8, id_9, id_10, id_11, id_12, id_13] = [8, 9, 10, 11, 12, 13];
        let [id_14, id_15, id_16, id_17, id_18, id_19] = [14, 15, 16, 17, 18, 19];
        #[rustfmt::skip]
        let bindings = released::Bindings {
            view: inputs.view, source, id_8, id_9, id_10, id_11, id_12, id_13, id_14, id_15, id_16, id_17, id_18, id_19,
        };
        graph.raster("released", bindings).color(copied, Load::Discard).fullscreen();
        Ok(copied)
    });
    assert_close(picture.unwrap().center(), [0.0, 0.0, 1.0], 1e-3);
}
