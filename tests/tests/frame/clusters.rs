//! Dense meshes: their clusters, and when and where the hierarchy is made.

use std::{
    collections::HashMap,
    sync::{Arc, Mutex},
};

use lavis::{
    Time,
    glam::{Affine3A, Vec3},
    scene::{Camera, Instance, Light, Mesh, MeshStore, Preparation, Scene},
    settings::{Background, Settings},
};
use lavis_tests::{Picture, Studio, at, darkroom, matte};

use crate::scenes::hills;

const SIZE: [u32; 2] = [160, 90];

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
struct MemoryStore {
    files: Mutex<HashMap<u128, Vec<u8>>>,
    save_count: Mutex<u32>,
}

impl MeshStore for MemoryStore {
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
    let (store, mut preparation) = (Arc::new(MemoryStore::default()), Preparation::default());
    (preparation.in_background, preparation.store) = (true, Some(store.clone() as _));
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
        assert_eq!(*store.save_count.lock().unwrap(), save_count);
        store.files.lock().unwrap().values_mut().for_each(|bytes| bytes[100] ^= 1);
    }
}
