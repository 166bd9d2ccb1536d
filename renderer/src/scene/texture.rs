use super::{SceneError, lut::Lut, panorama_sun::PanoramaSun, residency::Residency};

/// How a texture's bytes are laid out.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum TextureFormat {
    /// Four bytes a pixel. Color maps read it as sRGB, and other maps as linear.
    Rgba8,
    /// BC7 blocks, read as [`Rgba8`](Self::Rgba8) is.
    Bc7,
    /// Four linear half floats a pixel.
    Rgba16Float,
}

impl TextureFormat {
    /// The bytes in one level of this size.
    pub fn byte_count(self, [width, height]: [u32; 2]) -> u64 {
        let (side, bytes) = match self {
            Self::Rgba8 => (1, 4),
            Self::Rgba16Float => (1, 8),
            Self::Bc7 => (4, 16),
        };
        (u64::from(width.div_ceil(side)) * u64::from(height.div_ceil(side))).saturating_mul(bytes)
    }
}

/// A 2D image with its top row first.
///
/// A renderer frees its scene's CPU copy of the pixels once it has uploaded them. A clone taken after that
/// shares the GPU's image and its mip levels, which live until the last such clone is dropped, whatever
/// becomes of the original. That renderer can draw the clone in any scene. Any other renderer refuses it,
/// so to draw a texture with two, clone it before it is uploaded.
///
/// Once a frame has taken in a [lent image](crate::Renderer::lend_image), clones show and hold that image.
#[derive(Clone, Debug, PartialEq)]
pub struct Texture {
    pub(crate) name: String,
    pub(crate) size: [u32; 2],
    pub(crate) format: TextureFormat,
    pub(crate) levels: Residency<Vec<Vec<u8>>>,
    /// Looked for when it becomes a picture, and kept for clones that no longer have its texels.
    pub(crate) sun: Option<PanoramaSun>,
    /// What its texels were divided by, so that a sun fits in half floats.
    pub(crate) scale: f32,
    /// Given if it was read from a color lookup table.
    pub(crate) lut: Option<Lut>,
    pub(crate) is_lent: bool,
}

impl Texture {
    /// A texture from its mip levels, largest first. From one uncompressed level the rest are made.
    pub fn new(
        name: impl Into<String>,
        size: [u32; 2],
        format: TextureFormat,
        levels: Vec<Vec<u8>>,
    ) -> Result<Self, SceneError> {
        let name = name.into();
        let malformed = |cause: String| Err(SceneError::Malformed(format!("texture {name:?}: {cause}")));
        if size.contains(&0) {
            return malformed("it has no pixels".into());
        }
        if levels.is_empty() || levels.len() as u32 > size[0].max(size[1]).ilog2() + 1 {
            return malformed(format!("{} mip levels do not fit its size", levels.len()));
        }
        for (level, bytes) in levels.iter().enumerate() {
            let expected = format.byte_count(size.map(|side| (side >> level).max(1)));
            if bytes.len() as u64 != expected {
                return malformed(format!("level {level} has {} bytes, not {expected}", bytes.len()));
            }
        }
        Ok(Self::of_levels(name, size, format, levels))
    }

    fn of_levels(name: String, size: [u32; 2], format: TextureFormat, levels: Vec<Vec<u8>>) -> Self {
        let levels = Residency::new(levels);
        Self { name, size, format, levels, sun: None, lut: None, scale: 1.0, is_lent: false }
    }

    /// An 8-bit texture from a function of column and row. Each side is at least 1.
    pub fn from_fn(name: impl Into<String>, size: [u32; 2], pixel: impl Fn(u32, u32) -> [u8; 4]) -> Self {
        let size = size.map(|side| side.max(1));
        let bytes =
            (0..size[1]).flat_map(|y| (0..size[0]).map(move |x| (x, y))).flat_map(|(x, y)| pixel(x, y));
        Self::of_levels(name.into(), size, TextureFormat::Rgba8, vec![bytes.collect()])
    }

    /// Width and height.
    pub fn size(&self) -> [u32; 2] {
        self.size
    }

    /// The layout of its bytes.
    pub fn format(&self) -> TextureFormat {
        self.format
    }

    /// Its mip levels, until they are uploaded.
    #[doc(hidden)]
    pub fn levels(&self) -> Option<&[Vec<u8>]> {
        self.levels.on_host().map(Vec::as_slice)
    }

    pub(super) fn with_sun_found(mut self) -> Self {
        if let (TextureFormat::Rgba16Float, Some(levels)) = (self.format, self.levels()) {
            self.sun = PanoramaSun::find(self.size, &levels[0]);
        }
        self
    }

    pub(super) fn check_renderer(&self, renderer: Option<u64>) -> Result<(), SceneError> {
        self.levels.check_renderer(renderer, format_args!("texture {:?}", self.name))
    }
}

/// How texels or mip levels are blended.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Filter {
    /// Takes the closest.
    Nearest,
    /// Blends neighbors.
    Linear,
}

/// The address mode: what is read at coordinates outside 0 to 1.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
#[doc(alias = "address mode")]
pub enum Wrap {
    /// The picture again.
    Repeat,
    /// The picture, flipped each time.
    Mirror,
    /// The edge.
    Clamp,
}

/// How a texture is read.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[doc(alias = "sampler")]
pub struct Sampling {
    /// When texels are larger than pixels.
    pub magnify: Filter,
    /// When texels are smaller than pixels.
    pub minify: Filter,
    /// Between mip levels; `None` reads the largest alone.
    pub mipmap: Option<Filter>,
    /// For U and V.
    pub wrap: [Wrap; 2],
}

impl Default for Sampling {
    fn default() -> Self {
        let filter = Filter::Linear;
        Self { magnify: filter, minify: filter, mipmap: Some(filter), wrap: [Wrap::Repeat; 2] }
    }
}
