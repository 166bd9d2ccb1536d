//! Reads what Tracy's capture tool saves.

use std::io::Read;

/// A capture's header ends with a number of zstd streams, which sized blocks then feed in turn.
pub fn unpacked(capture: &[u8]) -> Vec<u8> {
    let mut streams = vec![Vec::new(); capture[5].into()];
    let (mut rest, mut turn) = (&capture[6..], 0);
    while let Some((size, after)) = rest.split_first_chunk() {
        let block;
        (block, rest) = after.split_at(u32::from_le_bytes(*size) as usize);
        streams[turn % capture[5] as usize].extend(block);
        turn += 1;
    }
    let mut bytes = Vec::new();
    for mut stream in streams.into_iter().filter(|stream| !stream.is_empty()) {
        // The streams are flushed and never ended, so each gets an empty last block.
        stream.extend([1, 0, 0]);
        ruzstd::decoding::StreamingDecoder::new(&stream[..]).unwrap().read_to_end(&mut bytes).unwrap();
    }
    bytes
}

pub fn assert_names<'a>(capture: &[u8], names: impl IntoIterator<Item = &'a str>) {
    for name in names {
        assert!(capture.windows(name.len()).any(|window| window == name.as_bytes()), "no zone {name:?}");
    }
}

/// In a saved GPU context, their number comes before the period (1.0) and the API (Vulkan).
pub fn gpu_zones(capture: &[u8]) -> u64 {
    let context = capture.windows(13).find(|window| window.ends_with(&[0, 0, 0x80, 0x3f, 2])).unwrap();
    u64::from_le_bytes(*context.first_chunk().unwrap())
}
