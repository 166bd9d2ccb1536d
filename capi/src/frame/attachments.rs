//! What a graphics pass draws into.

use std::mem::MaybeUninit;

use lavis::graph::{Blend, Depth, Image, Load};

use super::Resources;
use crate::{arguments::*, handles::*, result::*, vulkan::*};

/// What a color attachment starts as, and how fragments join it.
#[derive(Clone, Copy)]
#[repr(C)]
pub enum LavisColorMode {
    /// It keeps its contents, and fragments replace them.
    Replace = 0,
    /// Its contents are dropped, for a pass that writes every pixel.
    Discard = 1,
    /// It starts as `clearColor`.
    Clear = 2,
    /// Fragments are blended over it, with premultiplied alpha.
    Over = 3,
    /// Fragments are added to it, alpha too.
    Add = 4,
    /// It is multiplied by the fragments, alpha too.
    Multiply = 5,
}

/// One color attachment.
#[repr(C)]
pub struct LavisColorAttachment {
    /// Its first mip level and layer are drawn into.
    pub image: LavisGraphImage,
    /// Its load and blend.
    pub mode: MaybeUninit<LavisColorMode>,
    /// For `LAVIS_COLOR_MODE_CLEAR`.
    pub clear_color: VkClearColorValue,
}

/// How a pass uses its depth attachment. Depth is reversed: 1 is near.
#[derive(Clone, Copy)]
#[repr(C)]
pub enum LavisDepthMode {
    /// It hides what is farther, and is not written. A shader may sample it meanwhile.
    Test = 0,
    /// The nearest surface wins, and is written.
    Write = 1,
    /// The same, from the far plane.
    Clear = 2,
    /// It lets through only the very surface that it holds.
    Equal = 3,
    /// It lets through only what is farther: in a full-screen pass, the pixels that hold a surface.
    Behind = 4,
}

impl LavisColorAttachment {
    pub(super) unsafe fn resolve(&self, resources: &Resources) -> Result<(Image, Load)> {
        let modes = [
            (LavisColorMode::Replace, Load::Keep(Blend::Replace)),
            (LavisColorMode::Discard, Load::Discard),
            (LavisColorMode::Clear, Load::Clear(self.clear_color.float32)),
            (LavisColorMode::Over, Load::Keep(Blend::Over)),
            (LavisColorMode::Add, Load::Keep(Blend::Add)),
            (LavisColorMode::Multiply, Load::Keep(Blend::Multiply)),
        ];
        let image = resources.image_as(self.image, VkImageUsageFlags::COLOR_ATTACHMENT)?;
        Ok((image, choose(self.mode, &modes, "mode")?))
    }
}

pub(super) const DEPTH_MODES: &[(LavisDepthMode, Depth)] = &[
    (LavisDepthMode::Test, Depth::Test),
    (LavisDepthMode::Write, Depth::Write),
    (LavisDepthMode::Clear, Depth::Clear),
    (LavisDepthMode::Equal, Depth::Equal),
    (LavisDepthMode::Behind, Depth::Behind),
];
