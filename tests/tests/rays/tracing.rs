//! `lib/trace.glsl` in a host's pass. The rasterizer is the judge of what a ray should hit.

use std::f32::consts::PI;

use lavis::{
    StageInputs, Stages, Time, View,
    glam::{Affine3A, Vec3, Vec4},
    graph::Load,
    profile::Timing,
    scene::{Alpha, Instance, Material, Mesh, MorphTarget, Pose, Slot, Texture, shapes},
    settings::Quality,
};
use lavis_tests::{Picture, Studio, at, darkroom, edit_instance, orthographic, place, square};

use crate::{on_each_back_end, shaders};

const SIZE: [u32; 2] = [64, 64];

fn paint(red: f32) -> Material {
    Material::pbr(Vec3::new(red, 0.5, 0.2), 0.0, 0.5)
}

/// What `cast.comp` finds from x and y = -2 to 2, and the names of the passes that updated the ray scene.
fn cast(studio: &mut Studio) -> (Picture, Vec<&'static str>) {
    studio.host.finish_all().unwrap();
    studio.host.renderer_mut().set_timing(Timing::Overlapped);
    let drawn = studio.frame(Time::default(), |frame, target| {
        let view =
            View::new(orthographic(Vec3::new(0.003, 0.007, 5.0), Vec3::new(0.003, 0.007, 0.0), 4.0), target);
        let inputs = frame.draw_stages(&view, &darkroom(), Stages::default())?.inputs;
        let (rays, StageInputs { view, scene, gbuffer, .. }) = (frame.ray_scene().unwrap(), inputs);
        let graph = frame.graph();
        let found = inputs.color_image(graph, "found");
        graph
            .compute("cast", shaders::cast::Bindings { view, scene, gbuffer, rays, found })
            .dispatch_over(found);
        let copy = shaders::scale::Bindings { source: found, factor: Vec4::ONE };
        graph.raster("copy", copy).color(target, Load::Discard).fullscreen();
        Ok(())
    });
    drawn.unwrap();
    let report = studio.host.finish_oldest().unwrap().unwrap();
    let passes = report.passes.iter().filter(|pass| &*pass.view == "rays").map(|pass| pass.name).collect();
    (studio.read(), passes)
}

/// How many rays hit. All but a few, on edges, must have hit what was drawn.
#[track_caller]
fn hits(studio: &mut Studio) -> usize {
    let found = cast(studio).0;
    let wrong = found.count(|pixel| pixel.y > 0.05);
    assert!(wrong <= 8, "{wrong} rays hit something other than what was drawn");
    found.count(|pixel| pixel.x == 1.0)
}

#[test]
fn rays_hit_what_is_drawn_whatever_the_transform() {
    on_each_back_end(SIZE, |studio| {
        assert_eq!(hits(studio), 0);
        place(studio.scene(), square(1.0), paint(0.1), at(-1.0, 1.0, 0.0));
        assert_eq!(hits(studio), 256);
        let flattened = at(1.0, 1.0, 0.0) * Affine3A::from_scale(Vec3::new(1.0, 1.0, 0.0));
        place(studio.scene(), square(1.0), paint(0.2), flattened);
        place(studio.scene(), square(1.0), paint(0.2), Affine3A::from_scale(Vec3::ZERO));
        assert_eq!(cast(studio).0.count(|pixel| pixel.x == 1.0), 512);

        studio.host.renderer_mut().set_scene(Default::default()).unwrap();
        let mirrored = at(-1.0, -1.0, 0.0)
            * Affine3A::from_rotation_x(1.0)
            * Affine3A::from_scale(Vec3::new(-1.0, 2.0, 0.7));
        place(studio.scene(), shapes::torus(0.6, 0.2), paint(0.3), mirrored);
        place(studio.scene(), shapes::sphere(1.0), paint(0.4), at(0.0, 0.0, -0.5));
        assert!(hits(studio) > 1000);
    });
}

#[test]
fn backs_and_shadowless_instances_are_hit_only_by_rays_that_ask() {
    on_each_back_end(SIZE, |studio| {
        let turned = Affine3A::from_rotation_y(PI);
        place(studio.scene(), square(1.0), paint(0.1), at(-1.0, 1.0, 0.0) * turned);
        place(
            studio.scene(),
            square(1.0),
            paint(0.2).with(|it| it.double_sided = true),
            at(1.0, 1.0, 0.0) * turned,
        );
        let shadowless = place(studio.scene(), square(1.0), paint(0.3), at(-1.0, -1.0, 0.0));
        edit_instance(studio.scene(), shadowless, |it| it.casts_shadows = false);
        place(
            studio.scene(),
            square(1.0),
            paint(0.4),
            at(1.0, -1.0, 0.0) * Affine3A::from_scale(Vec3::new(-1.0, 1.0, 1.0)),
        );
        assert_eq!(hits(studio), 3 * 256);
        let found = cast(studio).0;
        let flags = [(16, 16), (48, 16), (16, 48), (48, 48)]
            .map(|(x, y)| found.rgba(x, y))
            .map(|it| [it.x, it.z, it.w]);
        assert_eq!(flags, [[0.0, 0.0, 1.0], [1.0, 1.0, 1.0], [1.0, 0.0, 0.0], [1.0, 1.0, 0.0]]);
    });
}

#[test]
fn rays_read_maps_and_pass_through_alpha_masks() {
    on_each_back_end(SIZE, |studio| {
        let texel = |x: u32, y: u32| [x as u8 * 8, y as u8 * 8, 90, if x < 8 { 0 } else { 255 }];
        let texture = studio.scene().add_texture(Texture::from_fn("fence", [32, 32], texel));
        let fence = paint(1.0).with_map(Slot::BaseColor, texture);
        let id = place(studio.scene(), square(4.0), fence.clone(), Affine3A::IDENTITY);
        assert_eq!(hits(studio), 64 * 64);
        let material = studio.scene().instance(id).unwrap().material;
        studio.scene().replace_material(material, fence.with(|it| it.alpha = Alpha::Mask(0.5))).unwrap();
        assert_eq!(hits(studio), 48 * 64);
        studio.scene().replace_texture(texture, Texture::from_fn("gap", [2, 2], |_, _| [0; 4])).unwrap();
        assert_eq!(hits(studio), 0);
    });
}

#[test]
fn the_structures_follow_edits_and_cost_nothing_without_any() {
    on_each_back_end(SIZE, |studio| {
        let scene = studio.scene();
        let (mesh, material) =
            (scene.add_mesh(Mesh::new(square(0.25)).unwrap()), scene.add_material(paint(0.5)).unwrap());
        let cell =
            |index: u32, z: f32| at((index % 8) as f32 / 2.0 - 1.75, (index / 8) as f32 / 2.0 - 1.75, z);
        let ids: Vec<_> = (0..32)
            .map(|index| scene.add_instance(Instance::new(mesh, material, cell(index, 0.0))).unwrap())
            .collect();
        assert_eq!(hits(studio), 32 * 16);
        assert_eq!(cast(studio).1, [""; 0]);
        for (index, id) in (32..).zip(&ids) {
            studio.scene().set_transform(*id, cell(index, index as f32 / 64.0)).unwrap();
            assert_eq!(hits(studio), 32 * 16);
        }
        studio.scene().set_transform(ids[0], cell(0, 0.0)).unwrap();
        assert!(!cast(studio).1.contains(&"build BLAS"));

        // Two edits that no ray sees in between.
        for id in &ids[..2] {
            studio.scene().remove_instance(*id).unwrap();
            studio.step(Default::default(), &darkroom(), Time::default());
        }
        assert_eq!(hits(studio), 30 * 16);
        studio.scene().replace_mesh(mesh, Mesh::new(square(0.125)).unwrap()).unwrap();
        assert_eq!(hits(studio), 30 * 4);
        let failed = studio.frame(Time::default(), |frame, _| {
            frame.ray_scene().map_or(Ok(()), |_| Err(lavis::Error::DeviceLost))
        });
        assert!(failed.is_err());
        assert_eq!(hits(studio), 30 * 4);
    });
}

#[test]
fn rays_follow_skins_and_morphs() {
    on_each_back_end(SIZE, |studio| {
        let mut ball = shapes::sphere(0.5);
        let mut target = MorphTarget::default();
        target.positions = ball.positions.iter().map(|at| Vec3::Y * at.y).collect();
        ball.morph_targets.push(target);
        ball.influences = vec![vec![([0; 4], Vec4::X); ball.positions.len()]];
        let first = place(studio.scene(), ball, paint(0.5), at(-1.0, 0.0, 0.0));
        let mut twin = *studio.scene().instance(first).unwrap();
        twin.transform = at(1.0, 0.0, 0.0);
        studio.scene().add_instance(twin).unwrap();
        let at_rest = hits(studio) as f32;
        for (y, weight) in [(1.0, 0.0), (-0.5, 1.0), (0.0, 2.0)] {
            studio
                .scene()
                .set_pose(first, Pose { joints: vec![at(0.0, y, 0.0)], weights: vec![weight] })
                .unwrap();
            let growth = hits(studio) as f32 / at_rest;
            assert!((growth - (1.0 + weight / 2.0)).abs() < 0.05, "{growth} at weight {weight}");
        }
    });
}

#[test]
fn a_scene_too_large_to_trace_gets_one_warning_and_is_drawn_without_rays() {
    struct Warnings(std::sync::Mutex<Vec<String>>);
    impl log::Log for Warnings {
        fn enabled(&self, _: &log::Metadata) -> bool {
            true
        }
        fn log(&self, record: &log::Record) {
            self.0.lock().unwrap().push(record.args().to_string());
        }
        fn flush(&self) {}
    }
    static WARNINGS: Warnings = Warnings(std::sync::Mutex::new(Vec::new()));
    log::set_logger(&WARNINGS).unwrap();
    log::set_max_level(log::LevelFilter::Warn);

    // Each posed instance counts its own triangles: 129 of 2^16 are past the limit of any device.
    let mut studio = Studio::new(Default::default(), [8, 8]);
    let mut heap = square(1.0);
    (heap.indices, heap.keep_order) = (heap.indices.repeat(1 << 15), true);
    let scene = studio.scene();
    let (mesh, material) =
        (scene.add_mesh(Mesh::new(heap).unwrap().deformable()), scene.add_material(paint(0.5)).unwrap());
    let hidden: Vec<_> = (0..129)
        .map(|_| scene.add_instance(Instance::new(mesh, material, at(0.0, 0.0, 9.0))).unwrap())
        .collect();
    place(scene, square(9.0), Material::unlit(Vec3::X), Affine3A::IDENTITY);
    let mut settings = darkroom();
    settings.reference.active = true;
    for z in [10.0, 11.0] {
        studio.scene().set_transform(hidden[0], at(0.0, 0.0, z)).unwrap();
        assert_eq!(studio.shoot(orthographic(Vec3::Z, Vec3::ZERO, 1.0), &settings).center(), Vec3::X);
    }
    let warnings = WARNINGS.0.lock().unwrap().clone();
    let about_rays: Vec<_> = warnings.iter().filter(|warning| warning.contains("without rays")).collect();
    assert!(
        matches!(about_rays[..], [only] if only.contains("triangles") && only.contains("8454276")),
        "{warnings:?}"
    );

    hidden.into_iter().for_each(|id| studio.scene().remove_instance(id).unwrap());
    studio.resize(SIZE, lavis_platform::Pixels::Linear32);
    assert_eq!(cast(&mut studio).0.count(|pixel| pixel.x == 1.0), 64 * 64);
    settings.set_quality(Quality::Medium);
    assert!(!settings.reference.active);
}
