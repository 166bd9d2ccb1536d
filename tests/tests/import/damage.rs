//! Valid files with bytes and JSON values damaged: each ends in a picture or a clean error.

use std::cell::{Cell, RefCell};

use lavis::import::{self, Model, Options};
use lavis::scene::{Camera, Scene};
use lavis::settings::Settings;
use lavis_platform::Pixels;
use lavis_tests::Studio;
use proptest::prelude::*;
use proptest::sample::{Index, select};
use proptest::test_runner::{RngSeed, TestRunner};
use serde_json::{Value, json};

use crate::builder::Gltf;
use crate::specimens;

#[derive(Clone, Debug)]
enum Mutation {
    /// Replaces a value anywhere in the JSON.
    Value(Index, Value),
    /// Overwrites a byte of the binary chunk.
    Data(Index, u8),
    /// Overwrites an aligned float of the binary chunk.
    Float(Index, f32),
    /// Overwrites a byte anywhere in the finished file.
    File(Index, u8),
}

fn mutation() -> impl Strategy<Value = Mutation> {
    let integers = [-1i64, 0, 1, 2, 3, 4, 5, 6, 255, 5120, 5121, 5123, 5125, 5126, 65536, 1 << 31, 1 << 32];
    let others = json!([
        null,
        true,
        "",
        "VEC2",
        "MAT4",
        "SCALAR",
        [],
        {},
        [0],
        0.5,
        1e-40,
        1e30,
        -3e38,
        1e300,
        u64::MAX
    ]);
    let values = [integers.map(Value::from).to_vec(), others.as_array().unwrap().clone()].concat();
    let floats = vec![f32::NAN, f32::INFINITY, f32::MAX, f32::MIN, 1e20, 1e-42, -1.0, 0.0];
    prop_oneof![
        4 => (any::<Index>(), select(values)).prop_map(|(at, value)| Mutation::Value(at, value)),
        2 => (any::<Index>(), any::<u8>()).prop_map(|(at, byte)| Mutation::Data(at, byte)),
        2 => (any::<Index>(), select(floats)).prop_map(|(at, float)| Mutation::Float(at, float)),
        1 => (any::<Index>(), any::<u8>()).prop_map(|(at, byte)| Mutation::File(at, byte)),
    ]
}

fn pointers(value: &Value, pointer: String, found: &mut Vec<String>) {
    for (key, field) in value.as_object().into_iter().flatten() {
        pointers(field, format!("{pointer}/{key}"), found);
    }
    for (index, item) in value.as_array().into_iter().flatten().enumerate() {
        pointers(item, format!("{pointer}/{index}"), found);
    }
    found.push(pointer);
}

fn damaged(mut file: Gltf, mutations: &[Mutation]) -> Vec<u8> {
    for mutation in mutations {
        match mutation {
            Mutation::Value(at, value) => {
                let mut found = Vec::new();
                pointers(&file.json, String::new(), &mut found);
                *file.json.pointer_mut(&found[at.index(found.len())]).unwrap() = value.clone();
            }
            Mutation::Data(at, byte) => *at.get_mut(&mut file.binary) = *byte,
            Mutation::Float(at, float) => *at.get_mut(file.binary.as_chunks_mut().0) = float.to_le_bytes(),
            Mutation::File(..) => {}
        }
    }
    let mut bytes = file.glb();
    for mutation in mutations {
        if let Mutation::File(at, byte) = mutation {
            *at.get_mut(&mut bytes) = *byte;
        }
    }
    bytes
}

/// Hands `check` each damaged file that still loads, in mid-animation.
fn for_each_survivor(cases: u32, check: impl Fn(Model)) {
    let config = ProptestConfig {
        cases,
        rng_seed: RngSeed::Fixed(7),
        failure_persistence: None,
        ..Default::default()
    };
    let (files, survivors) = (specimens::all(), Cell::new(0));
    let case = (0..files.len(), prop::collection::vec(mutation(), 1..4));
    let outcome = TestRunner::new(config).run(&case, |(file, mutations)| {
        match import::from_bytes(damaged(files[file].clone(), &mutations), None, &Options::default()) {
            Ok(mut model) => {
                // A pose that overflows is refused, and the scene stays drawable.
                let _ = model.rig.pose(&mut model.scene, Some(0), 2.0);
                let _ = lavis::scene::animation::Playback::new(&model.rig, 0)
                    .and_then(|mut it| it.seek(1.5).and_then(|()| it.pose(&mut model.scene)));
                survivors.set(survivors.get() + 1);
                check(model);
            }
            Err(error) => prop_assert!(!error.cause.is_empty()),
        }
        Ok(())
    });
    outcome.unwrap();
    assert!((cases / 10..cases * 9 / 10).contains(&survivors.get()), "{} of {cases} loaded", survivors.get());
}

#[test]
fn what_survives_damage_is_safe_to_index() {
    for_each_survivor(10_000, |model| {
        for (_, instance) in model.scene.instances() {
            let (positions, indices) = model.scene.mesh(instance.mesh).unwrap().geometry().unwrap();
            assert!(indices.iter().all(|&index| positions[index as usize].is_finite()));
        }
    });
}

#[test]
fn what_survives_damage_is_drawn_with_no_validation_message() {
    let studio = RefCell::new(Studio::with_pixels(Scene::new(), [32, 32], Pixels::Srgb8));
    for_each_survivor(300, |model| {
        let framing = Camera::framing(model.scene.bounds(), 1.0, 1.0);
        let camera = model.cameras.first().map_or(framing, |named| named.camera);
        let mut studio = studio.borrow_mut();
        studio.host.renderer_mut().set_scene(model.scene).unwrap();
        // An animation can still carry the model so far that no camera frames it.
        let picture = studio.host.render(camera, &Settings::default(), Default::default());
        assert!(picture.is_ok() || !camera.position.is_finite(), "{picture:?}");
        assert_eq!(studio.device.0.instance().take_validation_messages().first(), None);
    });
}
