//! What moving, posing, adding and repainting cost a frame, by its report.

use lavis::{
    Time,
    glam::{Affine3A, Vec3, Vec4},
    profile::{FrameReport, Timing},
    scene::{Alpha, Camera, Instance, Light, Pose, Scene, Slot, Texture, shapes},
    settings::Settings,
};
use lavis_tests::{Picture, Studio, at, darkroom, matte, place, square};

fn studio(scene: Scene) -> Studio {
    let mut studio = Studio::new(scene, [64, 64]);
    studio.host.renderer_mut().set_timing(Timing::Overlapped);
    studio.host.upload().unwrap();
    studio
}

fn looking_at(x: f32) -> Camera {
    Camera::looking_at(Vec3::new(x, 0.0, 10.0), Vec3::X * x).with_fov(0.4)
}

fn step(studio: &mut Studio, camera: Camera, settings: &Settings, number: u64) -> (FrameReport, Picture) {
    studio.host.draw(camera, settings, Time::of_frame(number, 60.0)).unwrap();
    (studio.host.finish_oldest().unwrap().unwrap().clone(), studio.read())
}

fn runs(report: &FrameReport, name: &str) -> usize {
    report.passes.iter().filter(|pass| pass.name == name).count()
}

#[test]
fn scattered_moves_go_up_packed_and_a_new_instance_makes_no_plan() {
    let spot =
        |index: usize, y: f32| at((index % 30) as f32 * 0.13 - 1.9, (index / 30) as f32 * 0.3 - 1.8 + y, 0.0);
    let grid = |lift: f32| {
        let mut scene = Scene::new();
        let first = place(&mut scene, square(0.1), lavis::scene::Material::unlit(Vec3::X), at(0.0, 1.8, 0.0));
        let model = *scene.instance(first).unwrap();
        let add = |index: usize| {
            let transform = spot(index, lift * (index % 2) as f32);
            scene.add_instance(Instance::new(model.mesh, model.material, transform)).unwrap()
        };
        let ids: Vec<_> = (0..300).map(add).collect();
        (studio(scene), ids, model)
    };
    let ((mut moving, ids, model), (mut placed, ..)) = (grid(0.0), grid(0.125));
    let (camera, settings) = (looking_at(0.0), darkroom());
    let (_, before) = step(&mut moving, camera, &settings, 0);
    for index in (1..300).step_by(2) {
        moving.scene().set_transform(ids[index], spot(index, 0.125)).unwrap();
    }
    let (report, after) = step(&mut moving, camera, &settings, 1);
    assert_eq!(runs(&report, "move instances"), 1);
    assert!(after != before && after == step(&mut placed, camera, &settings, 0).1);

    let plans = (2..12).map(|number| {
        moving.scene().add_instance(model).unwrap();
        step(&mut moving, camera, &settings, number).0.plans_made
    });
    assert_eq!(plans.skip(3).sum::<u32>(), 0);
}

#[test]
fn a_pose_is_skinned_only_when_a_view_needs_it() {
    let walker = || {
        let (mut scene, mut shape) = (Scene::new(), shapes::cuboid(Vec3::ONE));
        shape.influences = vec![vec![([0; 4], Vec4::X); shape.positions.len()]];
        let id = place(&mut scene, shape, lavis::scene::Material::unlit(Vec3::X), Affine3A::IDENTITY);
        (studio(scene), id)
    };
    let [(mut glancing, id), (mut staring, same)] = [walker(), walker()];
    for (number, is_seen) in (0..).zip([true, true, false, false, false, true, true]) {
        let pose = Pose { joints: vec![at(0.0, number as f32 * 0.2, 0.0)], weights: Vec::new() };
        glancing.scene().set_pose(id, pose.clone()).unwrap();
        staring.scene().set_pose(same, pose).unwrap();
        let (report, picture) =
            step(&mut glancing, looking_at(if is_seen { 0.0 } else { 50.0 }), &darkroom(), number);
        let (_, expected) = step(&mut staring, looking_at(0.0), &darkroom(), number);
        assert_eq!(runs(&report, "skin and morph"), usize::from(is_seen), "frame {number}");
        assert_eq!(picture == expected, is_seen, "frame {number}");
    }
}

#[test]
fn a_replaced_texture_redraws_shadow_maps_only_if_it_is_an_alpha_mask() {
    let mut scene = Scene::new();
    let flat = |value: u8| Texture::from_fn("flat", [2, 2], |_, _| [value; 4]);
    let [paint, leaves] = [(Alpha::Opaque, 0.0), (Alpha::Mask(0.5), 1.0)].map(|(mode, z)| {
        let texture = scene.add_texture(flat(255));
        let material = matte(Vec3::ONE).with_map(Slot::BaseColor, texture).with(|it| it.alpha = mode);
        place(&mut scene, square(2.0 - z), material, at(0.0, 0.0, z));
        texture
    });
    scene.add_light(Light::directional(Vec3::new(0.3, 0.0, -1.0), Vec3::ONE, 3.0)).unwrap();
    let (mut studio, mut settings) = (studio(scene), darkroom());
    (settings.shadows.enabled, settings.shadows.size) = (true, 64);
    studio.shoot(looking_at(0.0), &settings);
    for (number, texture) in [(1, paint), (2, leaves)] {
        studio.scene().replace_texture(texture, flat(10)).unwrap();
        let (report, _) = step(&mut studio, looking_at(0.0), &settings, number);
        assert_eq!(report.passes.iter().any(|pass| pass.view.contains("sun")), texture == leaves);
    }
}
