//! The C API's samples, built against the installed package, against the same frames from Rust.

#[path = "../../tools/tests/command/tracy_file.rs"]
mod tracy_file;

mod shaders {
    include!(concat!(env!("OUT_DIR"), "/c_engine/shaders.rs"));
}

use std::{fs, process::Command};

use lavis::{
    Stage, Time, View,
    glam::{Affine3A, Vec2, Vec3},
    graph::{Blend, Depth, Load},
    import,
    scene::{Camera, Custom, Instance, Light, Material, Mesh, MeshData, Scene},
    settings::Settings,
};
use lavis_platform::Pixels;
use lavis_tests::Studio;

const MODEL: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/inputs/interleaved/clean.glb");

/// The model alone, and a camera that sees it.
fn studio(size: [u32; 2]) -> (Studio, Camera) {
    let mut studio = Studio::with_pixels(Scene::new(), size, Pixels::Srgb8);
    let prefab = studio.scene().add_prefab(import::load_prefab(MODEL, &Default::default()).unwrap()).unwrap();
    studio.scene().spawn(prefab, Affine3A::IDENTITY).unwrap();
    let camera =
        Camera::framing(studio.scene().bounds(), 45f32.to_radians(), size[0] as f32 / size[1] as f32);
    (studio, camera)
}

fn first_picture() -> Vec<u8> {
    let (mut studio, camera) = studio([640, 360]);
    studio.host.render(camera, &Settings::default(), Time::default()).unwrap()
}

fn engine() -> Vec<u8> {
    let (mut studio, camera) = studio([320, 180]);
    let scene = studio.scene();
    let (uvs, y) = ([Vec2::ZERO, Vec2::Y, Vec2::ONE, Vec2::X], scene.bounds().min.y);
    let corners = uvs.map(|uv| Vec3::new(8.0 * uv.x - 4.0, y, 8.0 * uv.y - 4.0));
    let mut floor = MeshData::new(corners.into(), vec![0, 1, 2, 0, 2, 3]);
    floor.uvs[0] = uvs.into();
    let mut checks = Custom::new(&shaders::checks::MATERIAL);
    checks.parameters[0] = [0.1, 0.2, 0.4, 16.0].into();
    let material = Material::pbr(Vec3::new(0.7, 0.7, 0.6), 0.0, 0.8).with(|it| it.custom = Some(checks));
    let (mesh, material) = (scene.add_mesh(Mesh::new(floor).unwrap()), scene.add_material(material).unwrap());
    let mut floor = Instance::new(mesh, material, Affine3A::IDENTITY);
    floor.backdrop = true;
    scene.add_instance(floor).unwrap();
    scene.add_light(Light::directional(Vec3::new(1.0, -2.0, -1.0), Vec3::ONE, 3.0)).unwrap();
    let mut settings = Settings::default();
    settings.shadows.size = 1024;
    for number in 0..8 {
        let drawn = studio.frame(Time::of_frame(number, 60.0), |frame, target| {
            let drawn = frame.draw_with(&View::new(camera, target), &settings, |graph, canvas| {
                let (inputs, light) = (canvas.inputs, canvas.inputs.illumination);
                let bindings = shaders::contours::Bindings {
                    view: inputs.view,
                    gbuffer: inputs.gbuffer,
                    lights: light.lights,
                    shadows: light.shadows,
                    color: Vec3::new(1.0, 0.3, 0.05),
                    spacing: 0.25,
                };
                if canvas.stage == Stage::Solid {
                    let pass = graph.raster("contours", bindings).color(canvas.lit, Load::Keep(Blend::Over));
                    pass.depth(canvas.depth, Depth::Behind).fullscreen();
                }
            });
            drawn.map(drop)
        });
        drawn.unwrap();
    }
    studio.host.read().unwrap()
}

#[track_caller]
fn assert_same(file: &[u8], expected: &[u8]) {
    let (header, pixels) = file.split_at(file.len() - expected.len());
    let header = String::from_utf8_lossy(header);
    assert!(header.starts_with("P7\n") && header.ends_with("ENDHDR\n"), "{header}");
    assert!(expected.chunks(4).collect::<std::collections::HashSet<_>>().len() > 100, "the picture is blank");
    assert_eq!(pixels.iter().zip(expected).filter(|(a, b)| a != b).count(), 0, "bytes differ");
}

#[test]
#[ignore = "slow"]
fn the_installed_samples_draw_what_rust_does() {
    let outside = tempfile::tempdir().unwrap();
    let script = concat!(env!("CARGO_MANIFEST_DIR"), "/../tools/check-c");
    assert!(Command::new(script).arg(outside.path()).arg(MODEL).status().unwrap().success());
    let read = |name| fs::read(outside.path().join(name)).unwrap();

    let expected = first_picture();
    assert_same(&read("first_shared.pam"), &expected);
    assert_same(&read("first_static.pam"), &expected);
    assert_same(&read("engine.pam"), &engine());

    let report = String::from_utf8(read("engine.txt")).unwrap();
    assert!(report.contains(" ms  contours\n") && report.contains("In the middle: the floor"), "{report}");
    let allocations = report.rsplit_once("Allocations in VMA: ").unwrap().1.trim().parse::<u32>().unwrap();
    assert!(allocations > 10, "VMA has only {allocations} allocations");
    let capture = tracy_file::unpacked(&read("engine.tracy"));
    tracy_file::assert_names(&capture, ["engine frame", "declare", "G-buffer", "contours"]);
    let zones = tracy_file::gpu_zones(&capture);
    assert!((8 * 10..100_000).contains(&zones), "{zones} GPU zones");
}
