//! `KHR_draco_mesh_compression`.

use draco_core::{DecodeLimits, DecoderBuffer, Mesh, MeshDecoder};
use rustc_hash::FxHashMap;

use super::Recipe;
use super::vertices::Decoded;
use crate::import::data::Data;
use crate::import::error::{Result, malformed};
use crate::import::file::document::Draco;

/// The stream is held to the size that the accessors state, which the limits have been checked against,
/// with room for the vertices that encoders split off without saying.
const SLACK: u64 = 4;
const MAX_BYTES_PER_VERTEX: u64 = 256;

pub(super) fn decode<'a>(draco: &Draco, recipe: &Recipe<'a>, data: &Data) -> Result<Decoded<'a>> {
    let max_count = recipe.counts(data)[1] * SLACK + (1 << 16);
    let limits = DecodeLimits::default()
        .with_max_faces(max_count)
        .with_max_decoded_bytes(max_count * MAX_BYTES_PER_VERTEX);
    let mut stream = DecoderBuffer::new(data.view(draco.buffer_view)?).with_limits(limits);
    let mut mesh = Mesh::new();
    (MeshDecoder::new().decode(&mut stream, &mut mesh))
        .map_err(|error| malformed(format!("the Draco data is damaged: {error}")))?;
    let count = mesh.num_points();
    if count as u64 > max_count {
        return Err(malformed(format!("the Draco data has {count} vertices, far more than its accessors")));
    }
    let mut attributes = FxHashMap::default();
    for (name, &accessor) in recipe.attributes {
        let Some(&id) = draco.attributes.get(name) else { continue };
        let attribute = (mesh.attribute_by_unique_id(id))
            .ok_or_else(|| malformed(format!("the Draco data has no attribute {id} for {name}")))?;
        attributes.insert(name.as_str(), data.decoded(accessor, |width| attribute.read_f32s(count, width))?);
    }
    Ok((attributes, Some(mesh.faces().iter().flatten().map(|point| point.0).collect())))
}
