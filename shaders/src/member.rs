//! One field of a stage input, whatever its type.

use crate::{Buffer, Image, Resource};

/// What a shader is given under one name.
#[derive(Clone, Copy, Debug)]
pub enum Member {
    /// For a descriptor.
    Resource(Resource),
    /// For a specialization constant.
    Constant(u32),
}

impl From<Image> for Member {
    fn from(image: Image) -> Self {
        Self::Resource(Resource::Image(image))
    }
}

impl From<Buffer> for Member {
    fn from(buffer: Buffer) -> Self {
        Self::Resource(Resource::Buffer(buffer))
    }
}

impl From<u32> for Member {
    fn from(value: u32) -> Self {
        Self::Constant(value)
    }
}

impl From<bool> for Member {
    fn from(value: bool) -> Self {
        Self::Constant(value.into())
    }
}
