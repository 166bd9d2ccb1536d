//! A primitive's attributes, read into `MeshData`.

use glam::Vec4;
use rustc_hash::FxHashMap;

use super::{Recipe, modes};
use crate::import::ErrorKind;
use crate::import::data::{Accessor, Data};
use crate::import::error::{Result, malformed, within};
use crate::import::file::document::Attributes;
use crate::import::materials::Reads;
use crate::scene::{MeshData, MorphTarget};

/// The attributes and indices that a decoder gave, which take the accessors' place.
pub(super) type Decoded<'a> = (FxHashMap<&'a str, Accessor<'a>>, Option<Vec<u32>>);

pub(super) struct Vertices<'a> {
    recipe: &'a Recipe<'a>,
    data: &'a Data<'a>,
    decoded: Decoded<'a>,
    count: usize,
    /// The vertices in use, when they are only part of a list that primitives share.
    rows: Option<Vec<u32>>,
    /// The attributes that nothing reads, and that may so be damaged.
    unread: Vec<String>,
    pub warnings: Vec<String>,
}

impl<'a> Vertices<'a> {
    pub fn find(recipe: &'a Recipe<'a>, reads: Reads, data: &'a Data<'a>) -> Result<Self> {
        let decoded: Decoded = match recipe.draco {
            #[cfg(feature = "draco")]
            Some(draco) => crate::import::error::catch_panic(|| super::draco::decode(draco, recipe, data))?,
            _ => Decoded::default(),
        };
        let count = match (decoded.0.get("POSITION"), recipe.attributes.get("POSITION")) {
            (Some(positions), _) => positions.count,
            (None, Some(&index)) => data.accessor(index).map_err(|error| error.at("POSITION"))?.count,
            (None, None) => 0,
        };
        let sets = recipe
            .needs
            .uv_sets
            .into_iter()
            .zip(reads.uvs)
            .map(|(set, is_read)| (format!("TEXCOORD_{set}"), is_read));
        let others = [("NORMAL", reads.normals), ("TANGENT", recipe.needs.tangents.is_some())];
        let skin = recipe
            .attributes
            .keys()
            .filter(|name| name.starts_with("JOINTS_") || name.starts_with("WEIGHTS_"));
        let all = sets
            .chain(others.map(|(name, is_read)| (name.into(), is_read)))
            .chain(skin.map(|name| (name.clone(), reads.joints)));
        let unread = all.filter(|(_, is_read)| !is_read).map(|(name, _)| name).collect();
        Ok(Self { recipe, data, decoded, count, unread, rows: None, warnings: Vec::new() })
    }

    pub fn read(&mut self) -> Result<MeshData> {
        let mut mesh = if self.count == 0 { MeshData::default() } else { self.read_indices()? };
        if mesh.indices.is_empty() {
            self.warnings.push("it has no positions, or too few to draw".into());
            return Ok(mesh);
        }
        let Recipe { attributes, targets, needs, .. } = self.recipe;
        // Integer texture coordinates are normalized unless the file uses quantization.
        let quantized = self.data.document.extensions_used.iter().any(|name| name == "KHR_mesh_quantization");
        mesh.positions = self.attribute::<3, _>(attributes, "POSITION", false)?;
        mesh.normals = self.attribute::<3, _>(attributes, "NORMAL", true)?;
        mesh.tangents = self.attribute::<4, _>(attributes, "TANGENT", true)?;
        if needs.colors {
            mesh.colors = self.attribute::<4, _>(attributes, "COLOR_0", true)?;
        }
        for (uvs, set) in mesh.uvs.iter_mut().zip(needs.uv_sets) {
            *uvs = self.attribute::<2, _>(attributes, &format!("TEXCOORD_{set}"), !quantized)?;
        }
        for set in 0.. {
            let joints: Vec<Vec4> = self.attribute::<4, _>(attributes, &format!("JOINTS_{set}"), false)?;
            let weights: Vec<Vec4> = self.attribute::<4, _>(attributes, &format!("WEIGHTS_{set}"), true)?;
            if joints.is_empty() || weights.is_empty() {
                break;
            }
            mesh.influences.push(joints.iter().map(|four| four.as_u16vec4().into()).zip(weights).collect());
        }
        for (index, target) in targets.iter().enumerate() {
            mesh.morph_targets.push(within("targets", index, || {
                let [first, second] = needs.uv_sets.map(|set| format!("TEXCOORD_{set}"));
                let mut colors: Vec<Vec4> =
                    if needs.colors { self.attribute::<4, _>(target, "COLOR_0", true)? } else { Vec::new() };
                // A color without alpha is read as opaque, but a change of color without it leaves alpha alone.
                if target
                    .get("COLOR_0")
                    .is_some_and(|index| self.data.accessor(*index).is_ok_and(|it| it.width == 3))
                {
                    colors.iter_mut().for_each(|color| color.w = 0.0);
                }
                Ok(MorphTarget {
                    colors,
                    uvs: [
                        self.attribute::<2, _>(target, &first, !quantized)?,
                        self.attribute::<2, _>(target, &second, !quantized)?,
                    ],
                    positions: self.attribute::<3, _>(target, "POSITION", false)?,
                    normals: self.attribute::<3, _>(target, "NORMAL", true)?,
                    tangents: self.attribute::<3, _>(target, "TANGENT", true)?,
                })
            })?);
        }
        Ok(mesh)
    }

    /// A mesh with only its topology and indices.
    fn read_indices(&mut self) -> Result<MeshData> {
        let stored = |index| self.data.accessor(index)?.indices();
        let (mode, mut indices) = match (self.decoded.1.take(), self.recipe.indices) {
            (Some(faces), _) => (modes::TRIANGLES, faces),
            (None, Some(index)) => (self.recipe.mode, stored(index).map_err(|error| error.at("indices"))?),
            (None, None) => (self.recipe.mode, (0..self.count as u32).collect()),
        };
        if let Some(index) = indices.iter().find(|&&index| index as usize >= self.count) {
            return Err(malformed(format!("index {index} is out of range for its {} vertices", self.count)));
        }
        if indices.len() < self.count {
            let mut rows = indices.clone();
            rows.sort_unstable();
            rows.dedup();
            indices.iter_mut().for_each(|index| *index = rows.partition_point(|row| row < index) as u32);
            self.rows = Some(rows);
        }
        let (topology, indices) = modes::list(mode, indices)?;
        Ok(MeshData { topology, indices, ..MeshData::default() })
    }

    /// Empty if it is missing. `is_normalized` reads integers as normalized whatever the file says.
    fn attribute<const N: usize, V: From<[f32; N]>>(
        &mut self,
        attributes: &Attributes,
        name: &str,
        is_normalized: bool,
    ) -> Result<Vec<V>> {
        let Some(&index) = attributes.get(name) else { return Ok(Vec::new()) };
        // The primitive's own attributes are read first and take what was decoded, so no target gets it.
        let decoded = self.decoded.0.remove(name).filter(|decoded| decoded.count == self.count);
        let values = (decoded.map_or_else(|| self.data.accessor_prefix(index, self.count), Ok))
            .and_then(|accessor| accessor.normalized(is_normalized).vectors(self.rows.as_deref()))
            .map_err(|error| error.at(name));
        let mut values: Vec<[f32; N]> = match values {
            Err(error)
                if error.kind != ErrorKind::TooLarge && self.unread.iter().any(|unread| unread == name) =>
            {
                self.warnings.push(format!("{error}; nothing reads it, and it is left out"));
                return Ok(Vec::new());
            }
            values => values?,
        };
        let is_broken = |value: &[f32; N]| !value.iter().all(|number| number.is_finite());
        if values.iter().any(is_broken) {
            let cause = format!("accessors[{index}] holds numbers that are not finite (NaN or infinity)");
            if name == "POSITION" {
                return Err(malformed(cause).at(name));
            }
            self.warnings.push(format!("{name}: {cause}, which were replaced"));
            let is_morph_target = !std::ptr::eq(attributes, self.recipe.attributes);
            let neutral = [if name == "COLOR_0" && !is_morph_target { 1.0 } else { 0.0 }; N];
            values.iter_mut().filter(|value| is_broken(value)).for_each(|value| *value = neutral);
        }
        Ok(values.into_iter().map(V::from).collect())
    }
}
