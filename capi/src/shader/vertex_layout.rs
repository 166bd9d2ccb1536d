//! Vertex layouts, which the graph also tells apart by their addresses.

use std::{collections::BTreeMap, sync::Mutex};

use lavis::{gpu::VertexLayout, shaders::Program};

use super::stored;
use crate::{result::*, vulkan::*};

/// `None` for a shader that reads no attribute.
pub fn vertex_layout(
    program: &Program,
    bindings: &[VkVertexInputBindingDescription],
    attributes: &[VkVertexInputAttributeDescription],
) -> Result<Option<&'static VertexLayout>> {
    type Key = (Vec<(u32, u32, i32)>, Vec<(u32, u32, i32, u32)>);
    static STORE: Mutex<BTreeMap<Key, &VertexLayout>> = Mutex::new(BTreeMap::new());
    for location in (0..u32::BITS).filter(|location| program.vertex_inputs & 1 << location != 0) {
        let is_given = attributes.iter().any(|attribute| attribute.location == location);
        require(
            is_given,
            format_args!("the vertex shader reads location {location}, which has no attribute"),
        )?;
    }
    for attribute in attributes {
        let is_bound = bindings.iter().any(|binding| binding.binding == attribute.binding);
        require(
            is_bound && attribute.location < u32::BITS,
            "an attribute has no binding, or a location above 31",
        )?;
    }
    let key = (
        bindings.iter().map(|it| (it.binding, it.stride, it.input_rate.as_raw())).collect(),
        attributes.iter().map(|it| (it.location, it.binding, it.format.as_raw(), it.offset)).collect(),
    );
    let make =
        || Ok(VertexLayout { bindings: bindings.to_vec().leak(), attributes: attributes.to_vec().leak() });
    (program.vertex_inputs != 0).then(|| stored(&STORE, key, make)).transpose()
}
