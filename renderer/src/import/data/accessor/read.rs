//! An accessor's elements as floats or indices.

use gltf::json::accessor::ComponentType;

use super::{Accessor, unsigned};
use crate::import::error::{Result, malformed, within};

impl Accessor<'_> {
    /// Reads integers as fractions even without the flag, for what can mean nothing else.
    pub fn normalized(self, always: bool) -> Self {
        Self { normalized: self.normalized || always, ..self }
    }

    /// The elements that the sorted `rows` name, or all. Three numbers serve for four, with a last of 1.
    pub fn vectors<const N: usize, V: From<[f32; N]>>(&self, rows: Option<&[u32]>) -> Result<Vec<V>> {
        if self.width < N && (self.width, N) != (3, 4) {
            return self
                .refuse(format!("its type has {} numbers an element, where {N} are needed", self.width));
        }
        Ok(self.map(rows, |element| {
            std::array::from_fn(|i| if i < self.width { self.number(element, i) } else { 1.0 }).into()
        }))
    }

    /// Every number, element after element.
    pub fn numbers(&self) -> Vec<f32> {
        let mut numbers = Vec::with_capacity(self.count * self.width);
        let elements = self.map(None, |element| element);
        numbers.extend(elements.iter().flat_map(|element| (0..self.width).map(|i| self.number(element, i))));
        numbers
    }

    pub fn indices(&self) -> Result<Vec<u32>> {
        if self.width != 1 || self.component == ComponentType::F32 {
            return self.refuse("indices must be of an integer componentType and of type SCALAR".into());
        }
        Ok(self.map(None, unsigned))
    }

    fn map<'b, T>(&'b self, rows: Option<&[u32]>, read: impl Fn(&'b [u8]) -> T) -> Vec<T> {
        static ZEROS: [u8; 64] = [0; 64];
        let size = self.component.size() * self.width;
        let element = |row: usize| {
            read(if self.bytes.is_empty() {
                &ZEROS[..size]
            } else {
                &self.bytes[row * self.stride..][..size]
            })
        };
        let mut values: Vec<T> = match rows {
            Some(rows) => rows.iter().map(|&row| element(row as usize)).collect(),
            None => (0..self.count).map(element).collect(),
        };
        for (place, element) in self.sparse.0.iter().zip(self.sparse.1.chunks_exact(size)) {
            let slot = rows.map_or(Some(*place as usize), |rows| rows.binary_search(place).ok());
            if let Some(value) = slot.and_then(|slot| values.get_mut(slot)) {
                *value = read(element);
            }
        }
        values
    }

    #[inline]
    fn number(&self, element: &[u8], i: usize) -> f32 {
        let stored = match self.component {
            ComponentType::I8 => f32::from(element[i] as i8),
            ComponentType::U8 => f32::from(element[i]),
            ComponentType::I16 => f32::from(i16::from_le_bytes(element.as_chunks().0[i])),
            ComponentType::U16 => f32::from(u16::from_le_bytes(element.as_chunks().0[i])),
            ComponentType::U32 => u32::from_le_bytes(element.as_chunks().0[i]) as f32,
            ComponentType::F32 => f32::from_le_bytes(element.as_chunks().0[i]),
        };
        if self.normalized && self.unit > 1.0 { (stored / self.unit).max(-1.0) } else { stored }
    }

    pub(super) fn refuse<T>(&self, cause: String) -> Result<T> {
        within("accessors", self.index, || Err(malformed(cause)))
    }
}
