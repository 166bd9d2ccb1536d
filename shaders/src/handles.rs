//! The graph's handles. They live here because generated bindings hold them.

/// Some mip levels and layers of an image in one frame's graph.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Image {
    #[doc(hidden)]
    pub index: u32,
    #[doc(hidden)]
    pub graph: u32,
    #[doc(hidden)]
    pub full_size: [u32; 3],
    /// The first, and one past the last.
    #[doc(hidden)]
    pub mips: [u16; 2],
    #[doc(hidden)]
    pub layers: [u16; 2],
}

impl Image {
    /// The width and height of its first mip level.
    pub fn size(self) -> [u32; 2] {
        let [width, height, _] = self.extent();
        [width, height]
    }

    /// The width, height and depth of its first mip level.
    pub fn extent(self) -> [u32; 3] {
        self.full_size.map(|side| side.checked_shr(self.mips[0].into()).unwrap_or(0).max(1))
    }

    /// How many mip levels it spans.
    pub fn mip_count(self) -> u32 {
        (self.mips[1] - self.mips[0]).into()
    }

    /// How many layers it spans.
    pub fn layer_count(self) -> u32 {
        (self.layers[1] - self.layers[0]).into()
    }

    /// One mip level alone, counted from the image's largest.
    pub fn mip(self, level: u32) -> Self {
        Self { mips: only(level), ..self }
    }

    /// Its first mip level and layer alone.
    pub fn first(self) -> Self {
        self.mip(self.mips[0].into()).layer(self.layers[0].into())
    }

    /// One layer alone, counted from the image's first.
    pub fn layer(self, layer: u32) -> Self {
        Self { layers: only(layer), ..self }
    }
}

fn only(index: u32) -> [u16; 2] {
    let first = index.min(u32::from(u16::MAX) - 1) as u16;
    [first, first + 1]
}

/// A buffer in one frame's graph.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Buffer {
    #[doc(hidden)]
    pub index: u32,
    #[doc(hidden)]
    pub graph: u32,
    /// If given, a shader sees it from this byte on, for as far as the device can bind.
    #[doc(hidden)]
    pub window: Option<u32>,
}
