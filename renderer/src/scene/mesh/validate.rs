//! What a mesh must satisfy before anything indexes it.

use super::{MeshData, SceneError};

impl MeshData {
    pub(crate) fn check(&self) -> Result<(), SceneError> {
        let count = self.positions.len();
        if count.max(self.indices.len()) >= u32::MAX as usize {
            return Err(SceneError::Malformed("a mesh has more vertices than 32 bits can index".into()));
        }
        attribute("a mesh's list of positions", &self.positions, count, |v| v.is_finite())?;
        attribute("a mesh's list of normals", &self.normals, count, |v| v.is_finite())?;
        attribute("a mesh's list of tangents", &self.tangents, count, |v| v.is_finite())?;
        attribute("a mesh's list of colors", &self.colors, count, |v| v.is_finite())?;
        for set in &self.uvs {
            attribute("a mesh's list of texture coordinates", set, count, |v| v.is_finite())?;
        }
        for set in &self.influences {
            attribute("a mesh's list of joint weights", set, count, |(_, weights)| weights.is_finite())?;
        }
        for target in &self.morph_targets {
            for deltas in [&target.positions, &target.normals, &target.tangents] {
                attribute("a morph target", deltas, count, |v| v.is_finite())?;
            }
            target
                .uvs
                .iter()
                .try_for_each(|deltas| attribute("a morph target", deltas, count, |v| v.is_finite()))?;
            attribute("a morph target", &target.colors, count, |v| v.is_finite())?;
        }
        if let Some(index) = self.indices.iter().find(|&&index| index as usize >= count) {
            return Err(SceneError::Malformed(format!("index {index} is past the mesh's {count} vertices")));
        }
        let listed = if self.indices.is_empty() { count } else { self.indices.len() };
        if listed % self.topology.corners() != 0 {
            let cause = format!("{listed} indices do not make whole {:?}", self.topology);
            return Err(SceneError::Malformed(cause.to_lowercase()));
        }
        Ok(())
    }
}

fn attribute<T>(
    name: &'static str,
    list: &[T],
    count: usize,
    is_finite: impl Fn(&T) -> bool,
) -> Result<(), SceneError> {
    if !list.is_empty() && list.len() != count {
        return Err(SceneError::Malformed(format!("{name} has {} entries for {count} vertices", list.len())));
    }
    if list.iter().all(is_finite) { Ok(()) } else { Err(SceneError::NotFinite(name)) }
}
