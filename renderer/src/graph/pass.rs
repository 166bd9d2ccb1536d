//! Declaring passes. A shader's resources are declared by its bindings.

use ash::vk::{self, AccessFlags2 as Flags, PipelineStageFlags2 as Stages};
use lavis_shaders::{Arguments, Bind, Resource, Slot, SlotKind};

use super::{
    Access, Blend, Buffer, Graph, Image, Record, Recorder, Variant,
    aliases::Aliases,
    declared::{Attachment, DeclaredPass, Shader, Targets, Work},
    plan::Use,
};
use crate::{
    Error, Result,
    gpu::{DepthState, DescriptorSet},
};

/// What a color target holds when a pass starts.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum Load {
    /// Nothing that matters.
    Discard,
    /// This color. An integer format takes the bits of each number, so give it `f32::from_bits(7)`.
    Clear([f32; 4]),
    /// What it held before, to be blended with in this way.
    Keep(Blend),
}

/// How a pass uses a depth target. Depth is reversed: 1 is near.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Depth {
    /// Starts from the far plane; the nearest surface wins and writes.
    Clear,
    /// Starts from what it holds; the nearest surface wins and writes.
    Write,
    /// Hides what is farther, and writes nothing.
    Test,
    /// Lets through only the very surface that it holds.
    Equal,
    /// Lets through only what is farther: for a full-screen pass, the pixels that hold a surface.
    Behind,
}

/// A pass that records whatever it likes on what it declares.
#[must_use = "a pass is added by `record`"]
pub struct Pass<'g, 'a> {
    graph: &'g mut Graph<'a>,
    name: &'static str,
    shader: Option<Shader>,
}

/// A pass that runs one compute shader.
#[must_use = "a pass is added by one of the `dispatch` methods"]
pub struct ComputePass<'g, 'a>(Pass<'g, 'a>, Option<MaterialMaps<'a>>);

/// One material's textures, from [`Frame::material_maps`](crate::Frame::material_maps).
#[derive(Clone, Copy)]
pub struct MaterialMaps<'a>(pub(crate) &'a DescriptorSet);

/// A pass that draws into targets with one program.
#[must_use = "a pass is added by `fullscreen` or `record`"]
pub struct RasterPass<'g, 'a>(Pass<'g, 'a>, Targets);

impl<'a> Graph<'a> {
    /// Starts a pass that has no shader of its own.
    pub fn pass(&mut self, name: &'static str) -> Pass<'_, 'a> {
        // A pass that was started and never added leaves its uses behind.
        let shape = &mut self.declared.shape;
        shape.uses.truncate(shape.first_open_use());
        Pass { graph: self, name, shader: None }
    }

    /// Adds the pass that records the copies gathered for this frame. Only buffers may have been declared so far.
    pub(crate) fn upload_into_all_buffers(&mut self) {
        let (count, graph) = (self.declared.names.len() as u32, self.stamp);
        let access = Access::TRANSFER_WRITE | Access::TRANSFER_READ;
        (0..count)
            .fold(self.pass("upload"), |pass, index| {
                pass.buffer(Buffer { index, graph, window: None }, access)
            })
            .add(Work::Uploads, None);
    }

    /// Readies an imported image for later passes that use it without declaring it, as a material's map is used.
    pub fn make_ready(&mut self, image: Image, access: Access) {
        self.pass("make ready").image(image, access).add(Work::BarriersOnly, None);
    }

    /// Starts a compute pass.
    pub fn compute(&mut self, name: &'static str, bindings: impl Bind) -> ComputePass<'_, 'a> {
        ComputePass(self.pass(name).with_shader(&bindings, true), None)
    }

    /// Starts a pass that draws.
    pub fn raster(&mut self, name: &'static str, bindings: impl Bind) -> RasterPass<'_, 'a> {
        RasterPass(self.pass(name).with_shader(&bindings, false), Targets::default())
    }
}

impl<'a> Pass<'_, 'a> {
    /// Declares a use of an image.
    pub fn image(mut self, image: Image, access: Access) -> Self {
        self.use_image(image, access, access.reads());
        self
    }

    /// Declares a use of a buffer.
    pub fn buffer(mut self, buffer: Buffer, access: Access) -> Self {
        if buffer.graph == self.graph.stamp {
            let access = Access { layout: vk::ImageLayout::UNDEFINED, ..access };
            self.add_use(Use {
                resource: buffer.index,
                mips: [0, 1],
                layers: [0, 1],
                access,
                needs_contents: access.reads(),
            });
        } else {
            self.refuse("a buffer", "the handle is from another frame");
        }
        self
    }

    /// Adds the pass. `record` runs later, and only if something uses what the pass writes.
    pub fn record(self, record: impl FnOnce(&mut Recorder) -> Result<()> + 'a) {
        self.add(Work::Custom, Some(Record::new(record)));
    }

    fn add(self, work: Work, record: Option<Record<'a>>) {
        let Self { graph, name, shader } = self;
        graph.declared.shape.close_pass(matches!(work, Work::Uploads | Work::BarriersOnly));
        graph.declared.passes.push(DeclaredPass { name, scope: graph.scope, shader, work });
        graph.records.push(record);
        graph.tell_watcher();
    }

    fn with_shader(mut self, bindings: &dyn Bind, is_compute: bool) -> Self {
        let resources = &mut self.graph.declared.arguments;
        let first = resources.len();
        let mut given = Arguments { resources, constants: [0; 32], pushed: [0; 128] };
        let program = bindings.bind(&mut given);
        let (constants, pushed, arguments) = (given.constants, given.pushed, first..given.resources.len());
        if program.compute.is_some() != is_compute {
            self.refuse(program.name, "it is the wrong kind of shader");
        }
        for (slot, argument) in program.slots.iter().zip(arguments.clone()) {
            self = match self.graph.declared.arguments[argument] {
                Resource::Buffer(buffer) => self.buffer(buffer, slot_access(slot)),
                Resource::Image(image) => match (slot.kind, self.graph.desc(image)) {
                    (SlotKind::Texture(_), Some(desc)) => {
                        self.image(image, Access::sampled(desc, slot_access(slot).stages))
                    }
                    _ => self.image(image, slot_access(slot)),
                },
                Resource::Sampler(_) => self,
            };
        }
        let aliases =
            Aliases::of(self.graph.device(), program, &self.graph.declared.arguments[arguments.clone()]);
        Self { shader: Some(Shader { program, arguments, aliases, constants, pushed }), ..self }
    }

    fn use_image(&mut self, image: Image, access: Access, needs_contents: bool) {
        match self.graph.desc(image) {
            None => self.refuse("an image", "the handle is from another frame"),
            Some(desc)
                if u32::from(image.mips[1]) > desc.mips || u32::from(image.layers[1]) > desc.layers =>
            {
                self.refuse(
                    self.graph.declared.names[image.index as usize],
                    "it has no such mip level or layer",
                );
            }
            Some(_) => self.add_use(Use {
                resource: image.index,
                mips: image.mips,
                layers: image.layers,
                access,
                needs_contents,
            }),
        }
    }

    fn add_use(&mut self, new: Use) {
        let shape = &self.graph.declared.shape;
        let mut own = shape.uses[shape.first_open_use()..].iter();
        if own.any(|other| other.overlaps(&new) && other.access.layout != new.access.layout) {
            self.refuse(
                self.graph.declared.names[new.resource as usize],
                "the pass needs it in two layouts at once",
            );
        }
        self.graph.declared.shape.uses.push(new);
    }

    fn refuse(&mut self, resource: &'static str, cause: &'static str) {
        self.graph.fail(Error::Pass { pass: self.name, resource, cause });
    }
}

fn slot_access(slot: &Slot) -> Access {
    use vk::ShaderStageFlags as Shader;
    let stages = [
        (Shader::VERTEX, Stages::VERTEX_SHADER),
        (Shader::FRAGMENT, Stages::FRAGMENT_SHADER),
        (Shader::COMPUTE, Stages::COMPUTE_SHADER),
    ]
    .into_iter()
    .filter(|(shader, _)| Shader::from_raw(slot.stages).contains(*shader))
    .fold(Stages::NONE, |all, (_, stage)| all | stage);
    let flags = match slot.kind {
        SlotKind::Uniform => Flags::UNIFORM_READ,
        SlotKind::AccelerationStructure => Flags::ACCELERATION_STRUCTURE_READ_KHR,
        SlotKind::Storage { reads: false, .. } | SlotKind::Image { reads: false, .. } => Flags::SHADER_WRITE,
        SlotKind::Storage { writes: true, .. } | SlotKind::Image { writes: true, .. } => {
            Flags::SHADER_READ | Flags::SHADER_WRITE
        }
        _ => Flags::SHADER_READ,
    };
    Access { stages, flags, layout: vk::ImageLayout::GENERAL }
}

impl<'a> ComputePass<'_, 'a> {
    /// Binds the maps that a shader reads if it defines `MATERIAL_MAPS` and includes `lib/material.glsl`.
    pub fn material(self, maps: MaterialMaps<'a>) -> Self {
        Self(self.0, Some(maps))
    }

    /// Adds the pass, with an invocation for each texel and layer of `image`.
    pub fn dispatch_over(self, image: Image) {
        let [width, height, depth] = image.extent();
        self.dispatch([width, height, depth * image.layer_count()]);
    }

    /// Adds the pass, with at least this many invocations along each axis.
    pub fn dispatch(mut self, invocations: [u32; 3]) {
        let workgroup = self.0.shader.as_ref().map_or([1; 3], |shader| shader.program.workgroup);
        let groups = std::array::from_fn(|axis| invocations[axis].div_ceil(workgroup[axis]));
        if groups
            .iter()
            .zip(self.0.graph.device().limits().max_compute_work_group_count)
            .any(|(count, max)| *count > max)
        {
            self.0.refuse("its dispatch", "the device cannot run that many workgroups");
        }
        self.add(groups);
    }

    /// Adds the pass, with at least this many workgroups, which `linear_group()` in `groups.glsl` numbers.
    pub fn dispatch_groups(self, count: u32) {
        const LONGEST_ROW: u32 = 65_535;
        let rows = count.div_ceil(LONGEST_ROW).max(1);
        self.add([count.div_ceil(rows), rows, 1]);
    }

    fn add(self, groups: [u32; 3]) {
        let Self(mut pass, maps) = self;
        if maps.is_none() && pass.shader.as_ref().is_some_and(|shader| shader.program.has_material) {
            pass.refuse("a material's maps", "bind them with `ComputePass::material`");
        }
        let bind = maps.map(|MaterialMaps(set)| {
            Record::new(move |recorder: &mut Recorder| {
                recorder.bind_material(set);
                Ok(())
            })
        });
        pass.add(Work::Dispatch(groups), bind);
    }
}

impl<'a> RasterPass<'_, 'a> {
    /// Adds the next color target, of at most four.
    pub fn color(mut self, image: Image, load: Load) -> Self {
        let (op, clear, blend) = match load {
            Load::Discard => (vk::AttachmentLoadOp::DONT_CARE, [0.0; 4], Blend::Replace),
            Load::Clear(color) => (vk::AttachmentLoadOp::CLEAR, color, Blend::Replace),
            Load::Keep(blend) => (vk::AttachmentLoadOp::LOAD, [0.0; 4], blend),
        };
        let attachment = self.attach(image, op, clear, Access::COLOR_TARGET);
        match self.1.colors.iter().position(Option::is_none) {
            Some(index) => {
                self.1.colors[index] = Some(attachment);
                self.1.state.colors[index] = (self.0.graph.format(image), blend);
            }
            None => self.0.refuse("a fifth color target", "a pass has at most four"),
        }
        self
    }

    /// Sets the depth target.
    pub fn depth(mut self, image: Image, depth: Depth) -> Self {
        let writes = matches!(depth, Depth::Clear | Depth::Write);
        let load =
            if depth == Depth::Clear { vk::AttachmentLoadOp::CLEAR } else { vk::AttachmentLoadOp::LOAD };
        let compare = match depth {
            Depth::Equal => vk::CompareOp::EQUAL,
            Depth::Behind => vk::CompareOp::LESS,
            _ => vk::CompareOp::GREATER_OR_EQUAL,
        };
        self.1.depth = Some(self.attach(
            image,
            load,
            [0.0; 4],
            if writes { Access::DEPTH_TARGET } else { Access::DEPTH_TEST },
        ));
        self.1.state.depth =
            Some(DepthState { format: self.0.graph.format(image), compare, writes, clamps: false });
        self
    }

    /// Turns on depth clamping, so that shadow casters in front of the near plane are not clipped. Call it after `depth`.
    pub fn clamp_depth(mut self) -> Self {
        self.1.state.depth.iter_mut().for_each(|depth| depth.clamps = true);
        self
    }

    /// Clears and draws only this part of the targets. The viewport stays whole.
    pub fn area(mut self, area: vk::Rect2D) -> Self {
        self.1.area = Some(area);
        self
    }

    /// Draws only in this part of its area, though it clears all of that.
    pub(crate) fn scissor(mut self, scissor: vk::Rect2D) -> Self {
        self.1.scissor = Some(scissor);
        self
    }

    /// Declares a use of a buffer that the shaders do not name, such as vertices or indirect commands.
    pub fn buffer(self, buffer: Buffer, access: Access) -> Self {
        Self(self.0.buffer(buffer, access), self.1)
    }

    /// Whether its shaders read the lighting's set.
    pub(crate) fn is_lit(&self) -> bool {
        self.0.shader.as_ref().is_some_and(|shader| shader.program.slots.iter().any(|slot| slot.set == 0))
    }

    /// Names the pipelines that [`record`](Self::record) will bind, so that new ones are built in parallel.
    pub fn will_bind(mut self, variants: impl IntoIterator<Item = Variant>) -> Self {
        let all = &mut self.0.graph.declared.variants;
        let first = all.len();
        for variant in variants {
            if !all[first..].last().is_some_and(|last| last.is_same_as(&variant)) {
                all.push(variant);
            }
        }
        self.1.variants = first..all.len();
        self
    }

    /// Adds the pass, which runs the fragment shader on every pixel, at the far plane's depth.
    pub fn fullscreen(self) {
        self.will_bind([Variant::default()]).add(None);
    }

    /// Adds the pass. `record` runs later, with the targets and the shaders' bindings in place.
    pub fn record(self, record: impl FnOnce(&mut Recorder) -> Result<()> + 'a) {
        self.add(Some(Record::new(record)));
    }

    fn add(mut self, record: Option<Record<'a>>) {
        let mut sizes =
            self.1.colors.iter().chain([&self.1.depth]).flatten().map(|target| target.image.size());
        if !sizes.next().is_some_and(move |size| sizes.all(|other| other == size)) {
            self.0.refuse("its targets", "there must be one at least, and all of one size");
        }
        if let Some((area, target)) = self.1.area.zip(self.1.colors[0].or(self.1.depth)) {
            let (corner, size) = ([area.offset.x, area.offset.y], [area.extent.width, area.extent.height]);
            let fits = |axis: usize| {
                (0..=i64::from(target.image.size()[axis]) - i64::from(size[axis]))
                    .contains(&corner[axis].into())
            };
            if !(fits(0) && fits(1)) {
                self.0.refuse("its area", "it must lie within the targets");
            }
            // The rest of each target is kept, whatever is done to the area.
            let shape = &mut self.0.graph.declared.shape;
            let first = shape.first_open_use();
            shape.uses[first..]
                .iter_mut()
                .for_each(|used| used.needs_contents |= size != target.image.size() && used.access.reads());
        }
        self.0.add(Work::Raster(self.1), record);
    }

    fn attach(
        &mut self,
        image: Image,
        load: vk::AttachmentLoadOp,
        clear: [f32; 4],
        access: Access,
    ) -> Attachment {
        let image = image.first();
        self.0.use_image(image, access, load == vk::AttachmentLoadOp::LOAD);
        Attachment { image, load, clear, access }
    }
}
