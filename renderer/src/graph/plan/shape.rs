//! All that a plan depends on. Two frames of equal shape share a plan.

use crate::gpu::{Access, ImageDesc};

#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Shape {
    pub resources: Vec<ResourceShape>,
    pub passes: Vec<PassShape>,
    /// The uses of all passes, in pass order.
    pub uses: Vec<Use>,
    /// Whether each transient resource gets bytes of its own.
    pub is_aliasing_off: bool,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct ResourceShape {
    pub kind: Kind,
    pub life: Life,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Kind {
    Image(ImageDesc),
    Buffer(u64),
}

impl Kind {
    /// How many mip levels and layers have a state of their own.
    pub fn parts(self) -> [u16; 2] {
        match self {
            Self::Image(desc) => [desc.mips as u16, desc.layers as u16],
            Self::Buffer(_) => [1, 1],
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Life {
    /// Lives within the frame, in aliased memory.
    Transient,
    /// Persistent or imported. An exit of `Access::NONE` asks for nothing.
    External { entry: Access, exit: Access },
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct PassShape {
    /// One past its last use.
    uses_end: usize,
    pub always_runs: bool,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Use {
    pub resource: u32,
    /// The first, and one past the last.
    pub mips: [u16; 2],
    pub layers: [u16; 2],
    pub access: Access,
    /// False for a write that does not depend on what was there.
    pub needs_contents: bool,
}

impl Use {
    pub fn covers(&self, resource: u32, [mip, layer]: [u16; 2]) -> bool {
        self.resource == resource
            && (self.mips[0]..self.mips[1]).contains(&mip)
            && (self.layers[0]..self.layers[1]).contains(&layer)
    }

    pub fn overlaps(&self, other: &Self) -> bool {
        let meet = |a: [u16; 2], b: [u16; 2]| a[0] < b[1] && b[0] < a[1];
        self.resource == other.resource && meet(self.mips, other.mips) && meet(self.layers, other.layers)
    }

    /// Each mip level and layer.
    pub fn parts(self) -> impl Iterator<Item = [u16; 2]> {
        (self.mips[0]..self.mips[1])
            .flat_map(move |mip| (self.layers[0]..self.layers[1]).map(move |layer| [mip, layer]))
    }
}

impl Shape {
    pub fn clear(&mut self) {
        self.resources.clear();
        self.passes.clear();
        self.uses.clear();
    }

    pub fn uses_of(&self, pass: usize) -> &[Use] {
        let start = pass.checked_sub(1).map_or(0, |before| self.passes[before].uses_end);
        &self.uses[start..self.passes[pass].uses_end]
    }

    /// Where the uses of the pass that is being declared start.
    pub fn first_open_use(&self) -> usize {
        self.passes.last().map_or(0, |pass| pass.uses_end)
    }

    pub fn close_pass(&mut self, always_runs: bool) {
        self.passes.push(PassShape { uses_end: self.uses.len(), always_runs });
    }
}
