//! Accessors: strided and sparse arrays, found and checked against their bytes.

mod read;

use std::borrow::Cow;

use gltf::json::accessor::{ComponentType, sparse::Sparse};
use gltf::json::validation::Checked;

use super::{Data, slice};
use crate::import::error::{Result, item, malformed, within};
use crate::import::limits;

/// An array whose every element is known to lie inside its bytes.
pub struct Accessor<'a> {
    pub count: usize,
    /// The numbers in an element.
    pub width: usize,
    /// Its place in the file's list.
    index: usize,
    /// Empty if the elements are zeros.
    bytes: Cow<'a, [u8]>,
    stride: usize,
    component: ComponentType,
    /// The stored value that stands for 1 when normalized.
    unit: f32,
    normalized: bool,
    /// The elements that are replaced, and their packed values.
    sparse: (Vec<u32>, &'a [u8]),
}

impl Data<'_> {
    /// The accessor's layout, with no data behind it.
    fn describe(&self, index: usize) -> Result<Accessor<'static>> {
        let json = item("accessors", &self.document.accessors, index)?;
        let (Checked::Valid(component), Checked::Valid(shape)) = (json.component_type, json.type_) else {
            return within("accessors", index, || {
                Err(malformed("its componentType or type is not one of glTF's"))
            });
        };
        let (component, width) = (component.0, shape.multiplicity());
        let unit = match component {
            ComponentType::I8 => 127.0,
            ComponentType::U8 => 255.0,
            ComponentType::I16 => 32767.0,
            ComponentType::U16 => 65535.0,
            ComponentType::U32 => u32::MAX as f32,
            ComponentType::F32 => 1.0,
        };
        let count = usize::try_from(json.count.0).unwrap_or(usize::MAX);
        let (stride, normalized) = (component.size() * width, json.normalized);
        let (bytes, sparse) = Default::default();
        Ok(Accessor { count, width, index, bytes, stride, component, unit, normalized, sparse })
    }

    /// An accessor that may be as long as it likes, if there is data for it.
    pub fn accessor(&self, index: usize) -> Result<Accessor<'_>> {
        let accessor = self.attach(index)?;
        if accessor.bytes.is_empty() && accessor.sparse.0.len() < accessor.count {
            within("accessors", index, || limits::UNBACKED.check(accessor.count as u64))?;
        }
        Ok(accessor)
    }

    /// The first `count` elements of an accessor that goes with another of that length.
    pub fn accessor_prefix(&self, index: usize, count: usize) -> Result<Accessor<'_>> {
        let accessor = self.attach(index)?;
        if accessor.count < count {
            return accessor
                .refuse(format!("its count is {}, where {count} elements are needed", accessor.count));
        }
        Ok(Accessor { count, ..accessor })
    }

    /// An accessor's layout round numbers that a decoder gave, `width` to an element.
    #[cfg(feature = "draco")]
    pub fn decoded(&self, index: usize, decode: impl FnOnce(usize) -> Vec<f32>) -> Result<Accessor<'static>> {
        let accessor = self.describe(index)?;
        let numbers = decode(accessor.width);
        let (count, stride) = (numbers.len() / accessor.width, accessor.width * 4);
        let bytes = numbers.into_iter().flat_map(f32::to_le_bytes).collect();
        Ok(Accessor { count, stride, bytes, component: ComponentType::F32, ..accessor })
    }

    fn attach(&self, index: usize) -> Result<Accessor<'_>> {
        let mut accessor: Accessor = self.describe(index)?;
        let (json, size) = (&self.document.accessors[index], accessor.stride);
        within("accessors", index, || {
            if let Some(view) = json.buffer_view.map(|view| view.value()) {
                let bytes = self.view(view)?;
                let stride = self.document.buffer_views[view].byte_stride.map(|stride| stride.0);
                accessor.stride = stride.filter(|&stride| stride > 0).unwrap_or(size);
                if accessor.stride < size {
                    return Err(malformed(format!(
                        "its view's byteStride is less than an element's {size} bytes"
                    )));
                }
                let offset = json.byte_offset.map_or(0, |at| at.0);
                accessor.bytes = elements(bytes, offset, json.count.0, accessor.stride, size)?.into();
            }
            if let Some(sparse) = &json.sparse {
                accessor.sparse =
                    self.replacements(sparse, accessor.count, size).map_err(|e| e.at("sparse"))?;
            }
            Ok(accessor)
        })
    }

    fn replacements(&self, sparse: &Sparse, count: usize, size: usize) -> Result<(Vec<u32>, &[u8])> {
        let Sparse { indices, values, .. } = sparse;
        let Checked::Valid(kind) = indices.component_type else {
            return Err(malformed("the componentType of its indices is not one of glTF's"));
        };
        let packed =
            |view: usize, offset, size| elements(self.view(view)?, offset, sparse.count.0, size, size);
        let places = packed(indices.buffer_view.value(), indices.byte_offset.0, kind.0.size())?;
        let places: Vec<u32> = places.chunks_exact(kind.0.size()).map(unsigned).collect();
        if let Some(place) = places.iter().find(|&&place| place as usize >= count) {
            return Err(malformed(format!("index {place} is past the accessor's {count} elements")));
        }
        Ok((places, packed(values.buffer_view.value(), values.byte_offset.0, size)?))
    }
}

fn unsigned(bytes: &[u8]) -> u32 {
    bytes.iter().rfold(0, |value, &byte| value << 8 | u32::from(byte))
}

/// From the first element's start to the last one's end.
fn elements(view: &[u8], offset: u64, count: u64, stride: usize, size: usize) -> Result<&[u8]> {
    let length =
        count.checked_sub(1).map_or(0, |last| last.saturating_mul(stride as u64).saturating_add(size as u64));
    slice(view, offset, length).ok_or_else(|| {
        let has = view.len();
        malformed(format!(
            "too many elements: {count} from byte {offset} run past the end of a {has}-byte bufferView"
        ))
    })
}
