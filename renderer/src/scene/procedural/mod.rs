//! Materials that the shader computes from noise. `docs/materials.md` describes their files.

mod assemble;
mod compiler;
mod json;
mod nodes;
mod stops;

use std::{fmt, sync::Arc};

use glam::{Vec3, Vec4};
use lavis_shaders::ProceduralProgram;

use super::{Alpha, Material, Slot};

/// A graph of noise, pattern and ramp nodes that yields base color, normal, roughness, metallic and occlusion.
///
/// ```
/// use lavis::scene::{Material, Procedural};
///
/// let clouds = Procedural::from_json(r##"{
///     "version": 1,
///     "nodes": {
///         "puffs": { "node": "noise", "frequency": 4, "octaves": 5 },
///         "paint": { "node": "ramp", "of": "puffs", "stops": [[0.4, "#3f7fd0"], [0.7, "#ffffff"]] }
///     },
///     "base_color": "paint"
/// }"##)?;
/// let material = Material::procedural(clouds.scaled(2.0));
/// # Ok::<(), lavis::scene::ProceduralError>(())
/// ```
#[derive(Clone, PartialEq)]
pub struct Procedural {
    program: Arc<ProceduralProgram>,
    scale: f32,
}

/// What is wrong with a procedural material's text, and where.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("line {line}: {}{cause}", if place.is_empty() { String::new() } else { format!("`{place}`: ") })]
#[non_exhaustive]
pub struct ProceduralError {
    /// Counted from 1.
    pub line: usize,
    /// The keys that lead to the value, such as `nodes.grain.octaves`. Empty for the file as a whole.
    pub place: String,
    /// What is wrong there.
    pub cause: String,
}

impl Procedural {
    /// The newest `version` that is read.
    pub const VERSION: u64 = 1;

    /// The name and the text of each material that comes with Lavis.
    pub const BUILT_IN: &[(&str, &str)] = &[
        ("wood", include_str!("built_in/wood.json")),
        ("marble", include_str!("built_in/marble.json")),
        ("rusted-metal", include_str!("built_in/rusted-metal.json")),
        ("brick", include_str!("built_in/brick.json")),
    ];

    /// Reads and checks a material's file.
    pub fn from_json(text: &str) -> Result<Self, ProceduralError> {
        let program = compiler::compile(text.trim_start_matches('\u{feff}'))?;
        Ok(Self { program: Arc::new(program), scale: 1.0 })
    }

    /// One of [`BUILT_IN`](Self::BUILT_IN).
    pub fn built_in(name: &str) -> Option<Self> {
        let (_, text) = Self::BUILT_IN.iter().find(|(known, _)| known.eq_ignore_ascii_case(name))?;
        Self::from_json(text).ok()
    }

    /// The same material with its features `factor` times as large, within a millionth and a million.
    pub fn scaled(self, factor: f32) -> Self {
        let scale = if factor.is_nan() { self.scale } else { (self.scale * factor).clamp(1e-6, 1e6) };
        Self { scale, ..self }
    }

    pub(crate) fn program(&self) -> ProceduralProgram {
        let shrink = Vec3::splat(self.scale.recip()).extend(1.0);
        ProceduralProgram { rows: self.program.rows.map(|row| row * shrink), ..*self.program }
    }
}

impl fmt::Debug for Procedural {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Procedural({} steps at scale {})", self.program.step_count, self.scale)
    }
}

impl Material {
    /// A material that the shader computes.
    pub fn procedural(procedural: Procedural) -> Self {
        Self { procedural: Some(procedural), ..Self::default() }
    }

    /// A procedural material to take this one's place. It keeps the name, sides, cutouts, cel shading and ink.
    pub fn replaced_by(&self, procedural: Procedural) -> Self {
        let mut new = Self::procedural(procedural);
        (new.name, new.double_sided) = (self.name.clone(), self.double_sided);
        (new.cel, new.ink) = (Clone::clone(&self.cel), Clone::clone(&self.ink));
        if self.shading.is_cel() {
            new.shading = self.shading;
        }
        if let Alpha::Mask(_) = self.alpha {
            (new.alpha, new.base_color) = (self.alpha, Vec4::ONE.with_w(self.base_color.w));
            new.maps.extend(self.maps.get(&Slot::BaseColor).map(|map| (Slot::BaseColor, *map)));
        }
        new
    }
}
