//! What a frame declared, in flat lists that are reused from frame to frame.

use std::{ops::Range, sync::Arc};

use ash::vk;
use lavis_shaders::{Image, Program, Resource};

use super::{Variant, plan::Shape};
use crate::gpu::{self, RasterState};

#[derive(Default)]
pub(super) struct Declared {
    /// All that the plan depends on.
    pub shape: Shape,
    /// By resource.
    pub names: Vec<&'static str>,
    /// By resource. Transient ones get theirs once they are placed.
    pub bound: Vec<Bound>,
    pub passes: Vec<DeclaredPass>,
    /// What fills the shaders' slots, pass after pass.
    pub arguments: Vec<Resource>,
    /// The pipelines that passes have said they will bind, pass after pass.
    pub variants: Vec<Variant>,
}

impl Declared {
    pub fn clear(&mut self) {
        self.shape.clear();
        self.names.clear();
        self.bound.clear();
        self.passes.clear();
        self.arguments.clear();
        self.variants.clear();
    }
}

/// The Vulkan object behind a handle. Holding it keeps the object alive.
#[derive(Clone)]
pub(super) enum Bound {
    Nothing,
    Image(Arc<gpu::Image>),
    Buffer(Arc<gpu::Buffer>),
    Staged(gpu::Staged),
    Acceleration(Arc<gpu::AccelerationStructure>),
}

impl Bound {
    /// A buffer's range, and an id that is never reused.
    pub fn buffer(&self) -> Option<(vk::DescriptorBufferInfo, u64)> {
        let (buffer, offset, range, id) = match self {
            Self::Buffer(buffer) => (buffer.raw(), buffer.offset, buffer.size(), buffer.id()),
            Self::Acceleration(structure) => return Self::Buffer(structure.buffer.clone()).buffer(),
            Self::Staged(staged) => (staged.buffer, staged.offset, staged.size, staged.buffer_id),
            _ => return None,
        };
        Some((vk::DescriptorBufferInfo { buffer, offset, range }, id))
    }

    pub fn acceleration(&self) -> Option<&gpu::AccelerationStructure> {
        if let Self::Acceleration(structure) = self { Some(structure) } else { None }
    }

    pub fn image(&self) -> Option<&gpu::Image> {
        if let Self::Image(image) = self { Some(image) } else { None }
    }
}

pub(super) struct DeclaredPass {
    pub name: &'static str,
    pub scope: Scope,
    pub shader: Option<Shader>,
    pub work: Work,
}

pub(super) struct Shader {
    pub program: &'static Program,
    pub arguments: Range<usize>,
    pub aliases: super::aliases::Aliases,
    pub constants: [u32; 32],
    pub pushed: [u8; 128],
}

#[expect(clippy::large_enum_variant, reason = "a box would be allocated in every frame")]
pub(super) enum Work {
    /// Only what its closure records.
    Custom,
    /// Only its barriers. It is never culled, though it writes nothing.
    BarriersOnly,
    /// Records the copies gathered for this frame.
    Uploads,
    Dispatch([u32; 3]),
    Raster(Targets),
}

#[derive(Default)]
pub(super) struct Targets {
    pub colors: [Option<Attachment>; 4],
    pub depth: Option<Attachment>,
    pub state: RasterState,
    pub area: Option<vk::Rect2D>,
    /// Within the area.
    pub scissor: Option<vk::Rect2D>,
    pub variants: Range<usize>,
}

#[derive(Clone, Copy)]
pub(super) struct Attachment {
    pub image: Image,
    pub load: vk::AttachmentLoadOp,
    pub clear: [f32; 4],
    pub access: gpu::Access,
}

/// A view, or the frame as a whole.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(super) struct Scope(usize);

/// Every view that has been named so far.
pub(super) struct Scopes {
    named: Vec<Named>,
    /// How many frames have been begun.
    pub frame: u64,
}

struct Named {
    parent: Scope,
    name: Box<str>,
    number: Option<u32>,
    path: Arc<str>,
    entered_in: u64,
}

impl Default for Scopes {
    fn default() -> Self {
        let whole = Named {
            parent: Scope(usize::MAX),
            name: "".into(),
            number: None,
            path: "frame".into(),
            entered_in: 0,
        };
        Self { named: vec![whole], frame: 0 }
    }
}

impl Scopes {
    pub fn enter(&mut self, parent: Scope, name: &str, number: Option<u32>) -> Scope {
        let known = self
            .named
            .iter()
            .position(|scope| (scope.parent, &*scope.name, scope.number) == (parent, name, number));
        let index = known.unwrap_or_else(|| {
            let own = number.map_or(name.to_owned(), |number| format!("{name} {number}"));
            let path = if parent == Scope::default() { own } else { format!("{}/{own}", self.path(parent)) };
            self.named.push(Named { parent, name: name.into(), number, path: path.into(), entered_in: 0 });
            self.named.len() - 1
        });
        self.named[index].entered_in = self.frame;
        Scope(index)
    }

    pub fn path(&self, scope: Scope) -> &Arc<str> {
        &self.named[scope.0].path
    }

    /// How many frames ago the outermost view that contains `scope` was last drawn.
    pub fn frames_idle(&self, scope: Scope) -> u64 {
        match &self.named[scope.0] {
            _ if scope == Scope::default() => 0,
            Named { parent: Scope(0), entered_in, .. } => self.frame - entered_in,
            Named { parent, .. } => self.frames_idle(*parent),
        }
    }
}
