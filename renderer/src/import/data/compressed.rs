//! Views compressed with meshoptimizer. Its decoders trust counts and strides, so those are checked here.

use bytemuck::{cast_slice, cast_slice_mut};
use serde::Deserialize;
use serde_json::Value;

use super::Data;
use crate::import::error::{Result, malformed};

/// Above the best that the codec can do, which is 1,024 on a stream of zeros.
const MAX_RATIO: u64 = 2048;

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Stream {
    buffer: usize,
    #[serde(default)]
    byte_offset: u64,
    byte_length: u64,
    byte_stride: u16,
    count: u32,
    mode: String,
    filter: Option<String>,
}

pub(super) fn extension(view: &gltf::json::buffer::View) -> Option<&Value> {
    let extensions = &view.extensions.as_ref()?.others;
    extensions.get("EXT_meshopt_compression").or_else(|| extensions.get("KHR_meshopt_compression"))
}

pub(super) fn decode(extension: &Value, data: &Data) -> Result<Vec<u8>> {
    let stream = Stream::deserialize(extension).map_err(|error| malformed(format!("meshopt: {error}")))?;
    let encoded = data.range(stream.buffer, stream.byte_offset, stream.byte_length)?;
    let (count, stride) = (stream.count as usize, stream.byte_stride);
    let size = u64::from(stream.count) * u64::from(stride);
    if size == 0 || size > stream.byte_length * MAX_RATIO {
        return Err(malformed(format!("{} bytes of meshopt data cannot decode to {size}", encoded.len())));
    }
    data.budget.spend(size)?;
    let broken = |_| malformed("the meshopt data is damaged");
    let indices = match (stream.mode.as_str(), stride) {
        ("TRIANGLES", 2 | 4) if count % 3 == 0 => meshopt::decode_index_buffer::<u32>(encoded, count),
        ("INDICES", 2 | 4) => meshopt::decode_index_sequence::<u32>(encoded, count),
        ("ATTRIBUTES", 4..=256) if stride % 4 == 0 => {
            let mut words = ROW_DECODERS[usize::from(stride / 4 - 1)](encoded, count).map_err(broken)?;
            unfilter(&mut words, stream.filter.as_deref().unwrap_or("NONE"), stride)?;
            return Ok(cast_slice(&words).to_vec());
        }
        (mode, _) => {
            return Err(malformed(format!("meshopt has no mode {mode} of {count} × {stride} bytes")));
        }
    };
    let narrowed = |index: u32| index.to_le_bytes().into_iter().take(stride.into());
    Ok(indices.map_err(broken)?.into_iter().flat_map(narrowed).collect())
}

fn unfilter(words: &mut [u32], filter: &str, stride: u16) -> Result<()> {
    match (filter, stride) {
        ("NONE", _) => {}
        ("OCTAHEDRAL", 4) => meshopt::decode_filter_oct::<i8>(cast_slice_mut(words)),
        ("OCTAHEDRAL", 8) => meshopt::decode_filter_oct::<i16>(cast_slice_mut(words)),
        ("QUATERNION", 8) => meshopt::decode_filter_quat(cast_slice_mut(words)),
        ("EXPONENTIAL", _) => meshopt::decode_filter_exp::<1>(cast_slice_mut(words)),
        ("COLOR", 4) => meshopt::decode_filter_color::<u8>(cast_slice_mut(words)),
        ("COLOR", 8) => meshopt::decode_filter_color::<u16>(cast_slice_mut(words)),
        _ => return Err(malformed(format!("meshopt has no filter {filter} for a stride of {stride}"))),
    }
    Ok(())
}

type RowDecoder = fn(&[u8], usize) -> meshopt::Result<Vec<u32>>;

/// The crate's safe decoder takes the stride from a type, so each stride has an instance of it.
fn decode_rows<const WORDS: usize>(encoded: &[u8], count: usize) -> meshopt::Result<Vec<u32>> {
    #[derive(Clone)]
    struct Row<const WORDS: usize>([u32; WORDS]);
    impl<const WORDS: usize> Default for Row<WORDS> {
        fn default() -> Self {
            Self([0; WORDS])
        }
    }
    let rows = meshopt::decode_vertex_buffer::<Row<WORDS>>(encoded, count)?;
    Ok(rows.into_iter().map(|row| row.0).collect::<Vec<_>>().into_flattened())
}

macro_rules! row_decoders {
    ($($words:literal)*) => { [$(decode_rows::<$words>),*] };
}

const ROW_DECODERS: [RowDecoder; 64] = row_decoders!(
    1 2 3 4 5 6 7 8 9 10 11 12 13 14 15 16 17 18 19 20 21 22 23 24 25 26 27 28 29 30 31 32
    33 34 35 36 37 38 39 40 41 42 43 44 45 46 47 48 49 50 51 52 53 54 55 56 57 58 59 60 61 62 63 64
);
