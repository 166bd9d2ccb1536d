//! What a frame's report counts, against what geometry says.

use lavis::{
    Inspection, Time, View,
    glam::{Affine3A, Vec3},
    profile::{Counting, FrameReport, PassTime, Timing, ViewCounts},
    scene::{Camera, Instance, Light, Material, Mesh, MeshData, Scene, shapes},
    settings::Settings,
};
use lavis_tests::{Studio, at, darkroom, matte, orthographic, place, square};

const SIZE: [u32; 2] = [64, 64];

/// It sees from -2 to 2, at 16 pixels a unit.
fn front() -> Camera {
    orthographic(Vec3::Z * 10.0, Vec3::ZERO, 4.0)
}

/// The report of a view's third frame, which is explained.
fn counted(studio: &mut Studio, camera: Camera, settings: &Settings, counting: Counting) -> FrameReport {
    studio.host.upload().unwrap();
    studio.host.renderer_mut().set_counting(counting);
    let report = |number| {
        let draw = |frame: &mut lavis::Frame, target| {
            frame.graph().explain();
            frame.draw(&View::new(camera, target), settings).map(drop)
        };
        studio.frame(Time::of_frame(number, 60.0), draw).unwrap();
        studio.host.finish_oldest().unwrap().unwrap().clone()
    };
    [0, 1, 2].map(report)[2].clone()
}

fn main_view(report: &FrameReport) -> &ViewCounts {
    report.views.iter().find(|view| &*view.view == "main").unwrap()
}

fn pass<'r>(report: &'r FrameReport, name: &str) -> &'r PassTime {
    report.passes.iter().find(|pass| pass.name == name).unwrap()
}

fn add_copies(scene: &mut Scene, mesh: Mesh, material: Material, places: impl Iterator<Item = Affine3A>) {
    let (mesh, material) = (scene.add_mesh(mesh), scene.add_material(material).unwrap());
    places.for_each(|place| _ = scene.add_instance(Instance::new(mesh, material, place)).unwrap());
}

#[test]
fn a_pass_tells_its_triangles_fragments_and_bytes_and_nothing_is_counted_unasked() {
    let mut scene = Scene::new();
    place(&mut scene, square(2.0), matte(Vec3::ONE), Affine3A::IDENTITY);
    let mut studio = Studio::new(scene, SIZE);
    studio.host.renderer_mut().set_timing(Timing::Overlapped);
    let plain = counted(&mut studio, front(), &darkroom(), Counting::Off);
    assert!(plain.views.is_empty() && plain.meshes.is_empty());
    assert!(plain.passes.iter().all(|pass| pass.statistics.is_none() && !pass.name.starts_with("count")));
    assert_eq!((plain.plans_made, plain.pipelines_built), (0, 0));

    let report = counted(&mut studio, front(), &darkroom(), Counting::Passes);
    let gbuffer = pass(&report, "G-buffer");
    assert_eq!((report.passes.len(), gbuffer.attachment_bytes), (plain.passes.len(), 20 * 64 * 64));
    assert!(pass(&report, "light").image_bytes >= 16 * 64 * 64);
    let is_offered = studio.host.renderer().capabilities().pipeline_statistics.is_available();
    assert_eq!(gbuffer.statistics.is_some(), is_offered);
    if let Some(work) = gbuffer.statistics {
        assert_eq!((work.triangles, work.triangles_out), (2, 2));
        // Helper invocations along the edges may count.
        assert!((4..=6).contains(&work.vertices) && (1024..1600).contains(&work.fragments), "{work:?}");
        assert!(pass(&report, "cull").statistics.unwrap().compute_invocations > 0);
    }
}

#[test]
fn a_view_tells_what_each_kind_of_culling_kept() {
    let mut scene = Scene::new();
    place(&mut scene, square(8.0), matte(Vec3::ONE), Affine3A::IDENTITY);
    // 7 stand before the wall, 150 behind it, and 50 out of sight.
    let spot = |index: u32| match index {
        ..7 => at(index as f32 * 0.5 - 1.5, 0.0, 1.0),
        7..157 => at((index % 5) as f32 * 0.5 - 1.0, 0.0, -1.0 - index as f32 * 0.1),
        _ => at(index as f32, 0.0, 0.0),
    };
    add_copies(
        &mut scene,
        Mesh::new(shapes::cuboid(Vec3::splat(0.3))).unwrap(),
        matte(Vec3::X),
        (0..207).map(spot),
    );
    let report = counted(&mut Studio::new(scene, SIZE), front(), &darkroom(), Counting::All);
    let kept = main_view(&report).instances;
    assert_eq!((kept.tested, kept.after_frustum, kept.after_occlusion), (208, 158, 8));
}

#[test]
fn a_dense_mesh_loses_clusters_to_distance_to_the_frustum_and_to_their_cones() {
    let mut scene = Scene::new();
    place(&mut scene, crate::scenes::hills(), matte(Vec3::ONE), Affine3A::IDENTITY);
    let mut studio = Studio::new(scene, SIZE);
    let mut from = |eye: Vec3| {
        let camera = Camera::looking_at(eye, Vec3::new(0.0, 0.0, 0.1)).with_fov(0.6);
        main_view(&counted(&mut studio, camera, &darkroom(), Counting::All)).clusters
    };
    let [near, far, below] = [3.0, 300.0, -3.0].map(|height| from(Vec3::Y * height));
    assert!(near.tested > 200 && far.after_lod * 10 < near.after_lod, "{near:?} {far:?}");
    assert!(near.after_frustum * 2 < near.after_lod && near.after_cone == near.after_frustum, "{near:?}");
    assert!(below.after_cone * 2 < below.after_frustum, "{below:?}");
}

/// The reasons that a host's own inspection gives, for a scene's three largest costs.
fn reasons(scene: Scene) -> (FrameReport, String) {
    let (mut studio, settings) = (Studio::new(scene, SIZE), darkroom());
    studio.host.renderer_mut().set_timing(Timing::Isolated);
    let report = counted(&mut studio, front(), &settings, Counting::All);
    let inspection = Inspection::new(studio.host.renderer(), &report, "<level>", SIZE).unwrap();
    assert!(inspection.to_html().contains(r"\u003clevel>") && inspection.largest_costs().len() == 3);
    let reasons = inspection.largest_costs().iter().map(|cost| cost.why.as_str()).collect();
    (report, reasons)
}

#[test]
fn an_inspection_names_the_material_that_is_overdrawn() {
    let (mut scene, mut smoke) = (Scene::new(), matte(Vec3::ONE));
    (smoke.name, smoke.alpha, smoke.base_color.w) = ("smoke".into(), lavis::scene::Alpha::Blend, 0.1);
    add_copies(
        &mut scene,
        Mesh::new(square(8.0)).unwrap(),
        smoke,
        (0..40).map(|layer| at(0.0, 0.0, layer as f32 * -0.1)),
    );
    place(&mut scene, square(1.0), matte(Vec3::X), at(0.0, 0.0, 1.0));
    let (report, reasons) = reasons(scene);
    assert_eq!((&*report.materials[0].name, report.materials[0].fragments), ("smoke", 40 * 64 * 64));
    assert!(
        reasons.contains("Overdraw: 40.0 surfaces") && reasons.matches("“smoke”").count() == 1,
        "{reasons}"
    );
}

#[test]
fn an_inspection_names_the_mesh_that_is_dense() {
    // Separate triangles, which no simplifier can join.
    let corner = |index: u32| {
        let (cell, side) = (index / 3, [Vec3::ZERO, Vec3::X, Vec3::Y][index as usize % 3]);
        Vec3::new((cell % 150) as f32 / 50.0 - 1.5, (cell / 150) as f32 / 50.0 - 1.5, 0.0) + side * 0.015
    };
    let mut gravel = MeshData::new((0..67_500).map(corner).collect(), (0..67_500).collect());
    gravel.keep_order = true;
    let mut scene = Scene::new();
    add_copies(
        &mut scene,
        Mesh::new(gravel).unwrap().named("gravel"),
        matte(Vec3::ONE),
        [Affine3A::IDENTITY].into_iter(),
    );
    place(&mut scene, square(3.0), matte(Vec3::X), at(0.0, 0.0, -1.0));
    let (report, reasons) = reasons(scene);
    assert_eq!((&*report.meshes[0].name, report.meshes[0].triangles), ("gravel", 22_500));
    assert!(
        reasons.contains("Dense geometry") && reasons.contains("“gravel”") && !reasons.contains("Overdraw"),
        "{reasons}"
    );
}

#[test]
fn an_inspection_blames_lamps_with_no_range() {
    let mut scene = Scene::new();
    place(&mut scene, square(8.0), matte(Vec3::ONE), Affine3A::IDENTITY);
    for index in 0..205 {
        let lamp = Light::point(Vec3::new(index as f32 * 0.01, 0.0, 5.0), Vec3::ONE, 1.0);
        scene.add_light(if index < 5 { lamp.with_range(1.0) } else { lamp }).unwrap();
    }
    let (report, reasons) = reasons(scene);
    assert_eq!((main_view(&report).lamps_per_pixel, main_view(&report).max_lamps_per_pixel), (200.0, 200));
    assert!(reasons.contains("Of 205 lamps, 200 have no range"), "{reasons}");
}
