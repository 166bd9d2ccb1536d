//! The engine's passes. Each is checked whole before the graph hears of it, so a refusal changes nothing.

use std::{
    ffi::{c_char, c_void},
    mem::MaybeUninit,
};

use lavis::{
    ash::vk,
    graph::{ImageDesc, Variant},
};

use super::{
    LavisAccess, LavisColorAttachment, LavisDepthMode, LavisRecordCallback, Resources,
    attachments::DEPTH_MODES,
    recording::{Declared, recorded_by},
    with_graph,
};
use crate::{
    arguments::*,
    handles::*,
    result::*,
    scene::LavisTopology,
    shader::{Bound, LavisShaderBindings, vertex_layout},
    vulkan::*,
};

/// One way in which a pass's own commands use an image. Unless that is imported, its usage follows from the layout,
/// which must be `GENERAL` for a storage image, or the `_OPTIMAL` one of `SHADER_READ_ONLY`, `COLOR_ATTACHMENT`,
/// `DEPTH_STENCIL_ATTACHMENT`, `DEPTH_STENCIL_READ_ONLY`, `TRANSFER_SRC` or `TRANSFER_DST`.
#[repr(C)]
pub struct LavisImageUse {
    /// The image.
    pub image: LavisGraphImage,
    /// How. If it only writes, the earlier contents are dropped.
    pub access: LavisAccess,
}

/// One way in which a pass's own commands use a buffer.
#[repr(C)]
pub struct LavisBufferUse {
    /// The buffer.
    pub buffer: LavisGraphBuffer,
    /// How.
    pub access: LavisAccess,
}

/// A pass that runs a compute shader.
#[repr(C)]
pub struct LavisComputePassInfo {
    /// The size of this struct.
    pub struct_size: u32,
    /// As `vkCmdDispatch` takes them, except that 0 counts as 1 in Y and Z.
    pub group_count: [u32; 3],
    /// For reports, debuggers and Tracy.
    pub name: *const c_char,
    /// The shader, and what it is given.
    pub bindings: *const LavisShaderBindings,
}

/// A pass that draws with one pipeline, which Lavis builds. With no vertex shader it covers its attachments, at the
/// far plane's depth, and gives the fragment shader a `vec2` uv at location 0. It then ignores `topology` and
/// `cullMode`.
#[repr(C)]
pub struct LavisGraphicsPassInfo {
    /// The size of this struct.
    pub struct_size: u32,
    /// In place of attachments, the G-buffer of `bindings->inputs`, for `lib/gbuffer_write.glsl`. If the shader also
    /// reads the G-buffer, it gets a copy.
    pub writes_gbuffer: VkBool32,
    /// For reports, debuggers and Tracy.
    pub name: *const c_char,
    /// The shaders, and what they are given.
    pub bindings: *const LavisShaderBindings,
    /// At most 4.
    pub color_attachment_count: u32,
    /// All attachments have one size.
    pub color_attachments: *const LavisColorAttachment,
    /// Optional.
    pub depth_attachment: LavisGraphImage,
    /// How that is used.
    pub depth_mode: MaybeUninit<LavisDepthMode>,
    /// What the vertices list.
    pub topology: MaybeUninit<LavisTopology>,
    /// Which faces are dropped.
    pub cull_mode: VkCullModeFlags,
    /// Which winding is the front.
    pub front_face: VkFrontFace,
    /// How many vertex buffer bindings.
    pub vertex_binding_count: u32,
    /// As in a pipeline.
    pub vertex_bindings: *const VkVertexInputBindingDescription,
    /// How many vertex attributes.
    pub vertex_attribute_count: u32,
    /// As in a pipeline.
    pub vertex_attributes: *const VkVertexInputAttributeDescription,
    /// How many buffer uses.
    pub buffer_use_count: u32,
    /// The graph's buffers that `record` binds as vertices, indices or indirect commands.
    pub buffer_uses: *const LavisBufferUse,
    /// Without `record`, how many vertices a vertex shader is run for.
    pub vertex_count: u32,
    /// And how many instances. 0 counts as 1.
    pub instance_count: u32,
    /// Binds vertex buffers and draws. Rendering has begun, and the pipeline, its sets, the viewport and the scissor
    /// are set. Optional, unless there are vertex attributes.
    pub record: LavisRecordCallback,
    /// Passed to it.
    pub user_data: *mut c_void,
}

/// A pass that records whatever it likes outside rendering, with the engine's own pipelines.
#[repr(C)]
pub struct LavisCustomPassInfo {
    /// The size of this struct.
    pub struct_size: u32,
    /// For reports, debuggers and Tracy.
    pub name: *const c_char,
    /// How many image uses.
    pub image_use_count: u32,
    /// Each image is in its layout when `record` runs, and must be left in it.
    pub image_uses: *const LavisImageUse,
    /// How many buffer uses.
    pub buffer_use_count: u32,
    /// The buffers.
    pub buffer_uses: *const LavisBufferUse,
    /// Records it.
    pub record: LavisRecordCallback,
    /// Passed to that.
    pub user_data: *mut c_void,
}
growable!(LavisComputePassInfo..bindings, LavisGraphicsPassInfo..user_data, LavisCustomPassInfo..user_data);

fn declared(images: &[LavisImageUse], buffers: &[LavisBufferUse], resources: &Resources) -> Result<Declared> {
    let images = images.iter().map(|it| Ok((it.image, resources.images.get(it.image)?)));
    let buffers = buffers.iter().map(|it| Ok((it.buffer, resources.buffers.get(it.buffer)?)));
    Ok(Declared { images: images.collect::<Result<_>>()?, buffers: buffers.collect::<Result<_>>()? })
}

/// Adds a compute pass. Like any pass, it is culled unless what it writes is imported, or read by one that runs.
///
/// Ownership: it keeps no pointer.
/// Threads: one at a time for each frame. A stage's callback may call it.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn lavisAddComputePass(
    frame: LavisFrame,
    info: *const LavisComputePassInfo,
) -> LavisResult {
    with_graph(frame, |graph, resources| {
        let info = read(info, "info")?;
        let (name, bound) =
            (text(info.name, "name")?, Bound::new(&read(info.bindings, "bindings")?, resources)?);
        require(bound.program.compute.is_some(), "a compute pass needs a compute shader")?;
        let ([x, y, z], limits) = (info.group_count, graph.device().limits().max_compute_work_group_count);
        let mut invocations = [x, y.max(1), z.max(1)];
        for ((count, size), limit) in invocations.iter_mut().zip(bound.program.workgroup).zip(limits) {
            let fitting = count.checked_mul(size).filter(|_| *count <= limit);
            *count = fitting
                .ok_or_else(|| LavisResult::ErrorTooLarge.because("`groupCount` is past the limit"))?;
        }
        graph.compute(interned(name), bound).dispatch(invocations);
        Ok(())
    })
}

/// Adds a graphics pass. Like any pass, it is culled unless what it writes is imported, or read by one that runs.
///
/// Ownership: `userData` must last until the frame is closed, so past a stage's callback. It keeps no other pointer.
/// Threads: one at a time for each frame. A stage's callback may call it.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn lavisAddGraphicsPass(
    frame: LavisFrame,
    info: *const LavisGraphicsPassInfo,
) -> LavisResult {
    with_graph(frame, |graph, resources| {
        let info = read(info, "info")?;
        let (name, bindings) = (interned(text(info.name, "name")?), read(info.bindings, "bindings")?);
        let mut bound = Bound::new(&bindings, resources)?;
        require(bound.program.compute.is_none(), "a graphics pass cannot take a compute shader")?;
        let variant = variant(&info, &bound)?;
        let (vertex_count, cull_mode) = match bound.program.vertex {
            Some(_) => (info.vertex_count, info.cull_mode),
            None => (3, VkCullModeFlags::NONE),
        };

        let colors = slice(info.color_attachments, info.color_attachment_count, "colorAttachments")?;
        let colors = colors.iter().map(|it| it.resolve(resources)).collect::<Result<Vec<_>>>()?;
        let depth = (info.depth_attachment != 0)
            .then(|| resources.image_as(info.depth_attachment, VkImageUsageFlags::DEPTH_STENCIL_ATTACHMENT))
            .transpose()?;
        let depth_mode = choose(info.depth_mode, DEPTH_MODES, "depthMode")?;
        let gbuffer =
            (info.writes_gbuffer != 0).then(|| resources.inputs.get(bindings.inputs)).transpose()?;
        let sizes: Vec<_> = colors.iter().map(|it| it.0).chain(depth).map(|image| image.size()).collect();
        require(sizes.is_empty() == gbuffer.is_some(), "give either attachments or `writesGbuffer`")?;
        require(sizes.iter().all(|size| *size == sizes[0]), "the attachments differ in size")?;
        require(colors.len() <= 4, "`colorAttachmentCount` is above 4")?;
        let is_color =
            |image| ImageDesc::new(graph.format(image), [1, 1]).aspect() == vk::ImageAspectFlags::COLOR;
        let are_fitting = colors.iter().all(|it| is_color(it.0)) && !depth.is_some_and(is_color);
        require(are_fitting, "a color attachment has a depth format, or the reverse")?;
        let uses = slice(info.buffer_uses, info.buffer_use_count, "bufferUses")?;
        let declared = declared(&[], uses, resources)?;

        if let Some(inputs) = gbuffer.filter(|inputs| bound.reads(inputs.gbuffer)) {
            bound.swap(inputs.gbuffer, inputs.copy_gbuffer(graph));
        }
        let mut pass = graph.raster(name, bound).will_bind([variant]);
        if let Some(inputs) = &gbuffer {
            pass = inputs.write_gbuffer(pass);
        }
        for (image, load) in colors {
            pass = pass.color(image, load);
        }
        if let Some(image) = depth {
            pass = pass.depth(image, depth_mode);
        }
        for (used, (_, buffer)) in std::iter::zip(uses, &declared.buffers) {
            pass = pass.buffer(*buffer, used.access.of_buffer());
        }
        let record = recorded_by(info.record, info.user_data, name, declared, resources);
        let LavisGraphicsPassInfo { front_face, instance_count, .. } = info;
        pass.record(move |recorder| {
            recorder.bind_pipeline(&variant)?;
            recorder.set_culling(cull_mode, front_face);
            let Some(record) = record else {
                recorder.draw(0..vertex_count, 0..instance_count.max(1));
                return Ok(());
            };
            record(recorder)
        });
        Ok(())
    })
}

/// The pipeline's state, but for its attachments.
unsafe fn variant(info: &LavisGraphicsPassInfo, bound: &Bound) -> Result<Variant> {
    let topologies = [
        (LavisTopology::Triangles, vk::PrimitiveTopology::TRIANGLE_LIST),
        (LavisTopology::Lines, vk::PrimitiveTopology::LINE_LIST),
        (LavisTopology::Points, vk::PrimitiveTopology::POINT_LIST),
    ];
    let is_known = VkCullModeFlags::FRONT_AND_BACK.contains(info.cull_mode)
        && (0..2).contains(&info.front_face.as_raw());
    require(is_known, "`cullMode` or `frontFace` is not one of Vulkan's")?;
    let bindings = slice(info.vertex_bindings, info.vertex_binding_count, "vertexBindings")?;
    let attributes = slice(info.vertex_attributes, info.vertex_attribute_count, "vertexAttributes")?;
    require(
        attributes.is_empty() || info.record.is_some(),
        "vertex attributes need `record` to bind their buffers",
    )?;
    let mut variant = Variant::default();
    let topology = choose(info.topology, &topologies, "topology")?;
    variant.topology = bound.program.vertex.map_or(vk::PrimitiveTopology::TRIANGLE_LIST, |_| topology);
    variant.vertices = vertex_layout(bound.program, bindings, attributes)?;
    Ok(variant)
}

/// Adds a pass of the engine's own commands. It gets barriers for what it lists, a debug label, zones, and a row in
/// the report. It is culled unless it lists a write to something that is imported, or read by a pass that runs.
///
/// Ownership: `userData` must last until the frame is closed, so past a stage's callback. It keeps no other pointer.
/// Threads: one at a time for each frame. A stage's callback may call it.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn lavisAddCustomPass(
    frame: LavisFrame,
    info: *const LavisCustomPassInfo,
) -> LavisResult {
    with_graph(frame, |graph, resources| {
        let info = read(info, "info")?;
        let name = interned(text(info.name, "name")?);
        let image_uses = slice(info.image_uses, info.image_use_count, "imageUses")?;
        let buffer_uses = slice(info.buffer_uses, info.buffer_use_count, "bufferUses")?;
        let declared = declared(image_uses, buffer_uses, resources)?;
        let images = std::iter::zip(&declared.images, image_uses);
        let images = images
            .map(|(it, used)| Ok((it.1, used.access.of_image("imageUses")?)))
            .collect::<Result<Vec<_>>>()?;
        images.iter().try_for_each(|&(image, access)| resources.check_use(image, access))?;
        let buffers = std::iter::zip(&declared.buffers, buffer_uses);
        let buffers: Vec<_> = buffers.map(|(it, used)| (it.1, used.access.of_buffer())).collect();
        let record = recorded_by(info.record, info.user_data, name, declared, resources);
        let record = record.ok_or_else(|| invalid("`record` is null"))?;
        let pass =
            images.into_iter().fold(graph.pass(name), |pass, (image, access)| pass.image(image, access));
        buffers.into_iter().fold(pass, |pass, (buffer, access)| pass.buffer(buffer, access)).record(record);
        Ok(())
    })
}

/// Adds a pass that copies the first mip level of one image to another of the same format, size and layers, as to
/// keep a view's depth past the frame.
///
/// Ownership: it keeps no pointer.
/// Threads: one at a time for each frame. A stage's callback may call it.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn lavisAddCopyPass(
    frame: LavisFrame,
    name: *const c_char,
    source: LavisGraphImage,
    destination: LavisGraphImage,
) -> LavisResult {
    with_graph(frame, |graph, resources| {
        let name = text(name, "name")?;
        let from = resources.image_as(source, VkImageUsageFlags::TRANSFER_SRC)?;
        let to = resources.image_as(destination, VkImageUsageFlags::TRANSFER_DST)?;
        let [from_shape, to_shape] = [from, to].map(|it| (graph.format(it), it.extent(), it.layer_count()));
        require(from_shape == to_shape, format_args!("{from_shape:?} cannot be copied to {to_shape:?}"))?;
        require(from != to, "an image cannot be copied to itself")?;
        graph.copy_image(interned(name), from, to);
        Ok(())
    })
}
