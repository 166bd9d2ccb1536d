use glam::Vec4;
use lavis_shaders::MaterialCode;

/// A material's own GLSL, and what it is given. `docs/custom-materials.md` describes its functions.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
#[doc(alias("custom shader", "surface shader"))]
pub struct Custom {
    /// What `lavis-shader-build` made of the files `NAME.vertex` and `NAME.surface`.
    pub code: &'static MaterialCode,
    /// For the functions to read.
    pub parameters: [Vec4; 4],
    /// The farthest that a vertex is moved, in the mesh's units. Culling and shadows allow for it.
    #[doc(alias = "max displacement")]
    pub reach: f32,
    /// Whether the functions are given the frame's time, and so run again whenever that changes.
    pub is_animated: bool,
}

impl Custom {
    /// One that is not animated, whose parameters are 0.
    pub fn new(code: &'static MaterialCode) -> Self {
        Self { code, parameters: [Vec4::ZERO; 4], reach: 0.0, is_animated: false }
    }

    pub(crate) fn for_shaders(&self, seconds: f64) -> lavis_shaders::Custom {
        let seconds = if self.is_animated { seconds as f32 } else { 0.0 };
        lavis_shaders::Custom { parameters: self.parameters, seconds, ..Default::default() }
    }
}
