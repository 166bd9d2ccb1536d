//! Dense meshes: their clusters, and when and where the hierarchy is made.

use std::{
    collections::HashMap,
    sync::{Arc, Mutex},
};

use lavis::{
    Time,
    glam::{Affine3A, Vec3},
    scene::{Camera, Instance, Light, Material, Mesh, MeshData, MeshStore, Preparation, Scene},
    settings::{Background, Settings},
};
use lavis_tests::{Picture, Studio, at, darkroom, edit_instance, matte};

const SIZE: [u32; 2] = [160, 90];

/// Rolling ground of 51,200 triangles, from -8 to 8.
pub fn hills() -> MeshData {
    const ROW: u32 = 161;
    let point = |index: u32| {
        let [x, z] = [index % ROW, index / ROW].map(|step| step as f32 / 10.0 - 8.0);
        Vec3::new(x, 0.4 * (x * 1.3).sin() * (z * 0.9).cos() + 0.02 * (7.0 * x + 5.0 * z).sin(), z)
    };
    let corners = (0..(ROW - 1) * ROW).filter(|index| index % ROW < ROW - 1);
    let indices = corners.flat_map(|at| [at, at + ROW, at + ROW + 1, at, at + ROW + 1, at + 1]);
    let mut data = MeshData::new((0..ROW * ROW).map(point).collect(), indices.collect());
    data.normals = (0..ROW * ROW)
        .map(|at| (point(at + ROW) - point(at)).cross(point(at + 1) - point(at)).normalize())
        .collect();
    data.normals.iter_mut().for_each(|normal| *normal *= normal.y.signum());
    data
}

fn studio(mesh: Mesh, places: &[Affine3A]) -> Studio {
    let mut scene = Scene::new();
    let (mesh, material) = (scene.add_mesh(mesh), scene.add_material(matte(Vec3::X)).unwrap());
    places.iter().for_each(|place| _ = scene.add_instance(Instance::new(mesh, material, *place)).unwrap());
    scene.add_light(Light::directional(Vec3::new(0.3, -1.0, 0.2), Vec3::ONE, 3.0)).unwrap();
    Studio::new(scene, SIZE)
}

fn against_blue(shortcuts: bool) -> Settings {
    let mut settings = darkroom();
    (settings.background, settings.shortcuts) = (Background::Color([0.0, 0.0, 1.0]), shortcuts);
    settings
}

fn from_above() -> Camera {
    Camera::looking_at(Vec3::new(0.0, 14.0, 9.0), Vec3::ZERO)
}

fn mean_error(a: &Picture, b: &Picture) -> f32 {
    let pixels = (0..SIZE[0]).flat_map(|x| (0..SIZE[1]).map(move |y| (x, y)));
    pixels.map(|(x, y)| a.rgb(x, y).distance(b.rgb(x, y))).sum::<f32>() / (SIZE[0] * SIZE[1]) as f32
}

#[test]
fn levels_meet_without_cracks_and_culling_loses_no_pixel() {
    let mesh = Mesh::new(hills()).unwrap();
    let places = [
        Affine3A::from_scale(Vec3::new(-2.0, 1.5, 2.0)),
        at(0.0, 0.0, -31.0) * Affine3A::from_scale(Vec3::splat(2.0)),
    ];
    let [mut culled, mut compacted, mut whole] = [0, 1, 2].map(|way| {
        let mut studio = studio(mesh.clone(), &places);
        studio.set_switches(|it| (it.indirect_count, it.no_culling) = (Some(way == 1), way == 2));
        studio
    });
    for number in 0..8 {
        // Only ground is in sight at first, and then the camera dips behind the hills.
        let eye =
            Vec3::new(0.3 * number as f32, if number < 5 { 3.0 } else { 0.7 }, 9.0 - 1.3 * number as f32);
        let camera = Camera::looking_at(eye, Vec3::new(0.0, 0.0, eye.z - 4.0));
        let [fast, counted, exact] = [&mut culled, &mut compacted, &mut whole]
            .map(|it| it.step(camera, &against_blue(true), Time::of_frame(number, 24.0)));
        assert!(fast == counted && fast.differences(&exact, 0.0) <= 2, "frame {number}");
        assert!(number >= 5 || fast.count(|pixel| pixel.z > 0.0) == 0, "a crack in frame {number}");
        let error = mean_error(&fast, &whole.step(camera, &against_blue(false), Time::default()));
        assert!(error < 0.02 && (error > 0.0 || number >= 5), "{error} in frame {number}");
    }
}

#[test]
fn a_mesh_with_too_many_instances_for_clusters_is_drawn_by_whole_levels() {
    let places: Vec<_> = (0..400)
        .map(|index| at((index % 20) as f32 * 15.0 - 142.0, 0.0, (index / 20) as f32 * 15.0 - 142.0))
        .collect();
    let camera = Camera::looking_at(Vec3::new(0.0, 170.0, 1.0), Vec3::ZERO);
    let picture = studio(Mesh::new(hills()).unwrap(), &places).shoot(camera, &against_blue(true));
    assert_eq!(picture.count(|pixel| pixel.x > 0.3 && pixel.z == 0.0), 160 * 90);
}

#[derive(Default)]
struct Shelf {
    files: Mutex<HashMap<u128, Vec<u8>>>,
    save_count: Mutex<u32>,
}

impl MeshStore for Shelf {
    fn load(&self, key: u128) -> Option<Vec<u8>> {
        self.files.lock().unwrap().get(&key).cloned()
    }

    fn save(&self, key: u128, bytes: &[u8]) {
        self.files.lock().unwrap().insert(key, bytes.into());
        *self.save_count.lock().unwrap() += 1;
    }
}

#[test]
fn a_mesh_is_whole_until_it_is_prepared_and_a_store_spares_the_work_unless_it_is_damaged() {
    let (shelf, mut preparation) = (Arc::new(Shelf::default()), Preparation::default());
    (preparation.in_background, preparation.store) = (true, Some(shelf.clone() as _));
    let mut later = studio(Mesh::with_preparation(hills(), &preparation).unwrap(), &[Affine3A::IDENTITY]);
    let first = later.step(from_above(), &against_blue(true), Time::default());
    let mut whole =
        studio(Mesh::with_preparation(hills(), &Preparation::default()).unwrap(), &[Affine3A::IDENTITY]);
    assert!(first == whole.shoot(from_above(), &against_blue(false)));
    later.host.renderer_mut().finish_preparing();
    let prepared = later.shoot(from_above(), &against_blue(true));
    assert!(
        !later.host.renderer().is_preparing() && prepared != first && mean_error(&prepared, &first) < 0.02
    );

    for save_count in [1, 2] {
        // What the store has is there in the first picture, even if the rest would be left to the background.
        preparation.in_background = save_count == 1;
        let mesh = Mesh::with_preparation(hills(), &preparation).unwrap();
        assert!(studio(mesh, &[Affine3A::IDENTITY]).shoot(from_above(), &against_blue(true)) == prepared);
        assert_eq!(*shelf.save_count.lock().unwrap(), save_count);
        shelf.files.lock().unwrap().values_mut().for_each(|bytes| bytes[100] ^= 1);
    }
}

#[test]
fn a_turning_sun_draws_only_casters_that_matter_and_the_picture_is_the_same() {
    let [mut culled, mut whole] = [false, true].map(|no_culling| {
        let mut studio = Studio::new(crate::culling_and_lod::yard().0, SIZE);
        let floor = lavis::scene::shapes::cuboid(Vec3::new(60.0, 0.1, 200.0));
        lavis_tests::place(studio.scene(), floor, Material::pbr(Vec3::ONE, 0.0, 1.0), at(0.0, -0.6, 0.0));
        studio.set_switches(|it| it.no_culling = no_culling);
        studio
    });
    let mut settings = darkroom();
    (settings.shadows.enabled, settings.shadows.size) = (true, 512);
    for number in 0..10u64 {
        // The sun goes right round, and then stops while the camera turns.
        let (azimuth, yaw) = (number.min(7) as f32 * 0.9, number.max(7) as f32 * 0.4 - 2.8);
        let eye = Vec3::new(2.0, 4.0, -4.0);
        let camera = Camera::looking_at(eye, eye + Vec3::new(yaw.sin(), -0.6, -yaw.cos())).with_fov(0.4);
        let [fast, exact] = [&mut culled, &mut whole].map(|studio| {
            let (sun, old) = studio.scene().lights().next().map(|(id, light)| (id, *light)).unwrap();
            let new = Light::directional(Vec3::new(azimuth.sin(), -0.3, azimuth.cos()), Vec3::ONE, 3.0);
            (new != old).then(|| studio.scene().replace_light(sun, new).unwrap());
            studio.step(camera, &settings, Time::of_frame(number, 24.0))
        });
        assert_eq!(fast.differences(&exact, 0.0), 0, "frame {number}");
    }
}

#[test]
fn casters_whose_shadows_a_wall_hides_are_not_drawn_and_are_back_when_it_goes() {
    let [mut culled, mut whole] = [false, true].map(|no_culling| {
        let (mut scene, wall) = crate::culling_and_lod::yard();
        let floor = lavis::scene::shapes::cuboid(Vec3::new(60.0, 0.1, 200.0));
        lavis_tests::place(&mut scene, floor, Material::pbr(Vec3::ONE, 0.0, 1.0), at(0.0, -0.6, 0.0));
        // Its going then changes what is seen, but no shadow map.
        edit_instance(&mut scene, wall, |it| it.casts_shadows = false);
        let mut studio = Studio::new(scene, SIZE);
        studio.set_switches(|it| it.no_culling = no_culling);
        studio.host.renderer_mut().set_counting(lavis::profile::Counting::All);
        (studio, wall)
    });
    let (mut settings, camera) = (darkroom(), Camera::looking_at(Vec3::new(1.0, 3.0, 9.0), Vec3::Y));
    (settings.shadows.enabled, settings.shadows.size) = (true, 512);
    for number in 0..5u64 {
        let [(fast, [in_frustum, drawn]), (exact, _)] = [&mut culled, &mut whole].map(|(studio, wall)| {
            let sun = studio.scene().lights().next().unwrap().0;
            let direction = Vec3::new(number.min(3) as f32 * 0.2, -0.8, -0.5);
            studio.scene().replace_light(sun, Light::directional(direction, Vec3::ONE, 3.0)).unwrap();
            studio.scene().set_visible(*wall, number < 4).unwrap();
            studio.host.upload().unwrap();
            studio.host.draw(camera, &settings, Time::of_frame(number, 24.0)).unwrap();
            let views = &studio.host.finish_oldest().unwrap().unwrap().views;
            let maps = views.iter().filter(|view| view.view.contains("sun")).map(|view| &view.instances);
            let counts = maps.fold([0; 2], |[a, b], map| [a + map.after_frustum, b + map.after_occlusion]);
            (studio.read(), counts)
        });
        assert_eq!(fast.differences(&exact, 0.0), 0, "frame {number}");
        assert!(number != 3 || (1..in_frustum / 2).contains(&drawn), "{drawn} of {in_frustum}");
    }
}
