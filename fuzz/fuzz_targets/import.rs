//! Any bytes give a model that can be posed, or an error. With no folder, no other file is opened.

#![no_main]

use lavis::import::{self, Options};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let mut options = Options::default();
    options.max_texture_side = 16;
    options.bc7 = bytes.len().is_multiple_of(2);
    if let Ok(mut model) = import::from_bytes(bytes.to_vec(), None, &options) {
        for clip in 0..model.rig.clips.len() {
            let _ = model.rig.pose(&mut model.scene, Some(clip), 1.5);
            let _ = model.rig.camera(0, Some(clip), 1.5);
        }
        model.scene.bounds();
    }
});
