//! Motion vectors. The camera's part follows from depth, so only what moved is drawn again.

use ash::vk::Format;
use glam::Mat4;
use lavis_shaders::{self as shaders, Shape};

use super::{
    World,
    cull::{Only, cull},
    draw::draw_runs,
    ink,
    view::View,
};
use crate::{
    gpu_scene::{DrawState, Layer},
    graph::{Buffer, Depth, Graph, Image, ImageDesc, Load},
};

/// What `motion_vectors.glsl` reads.
#[derive(Clone, Copy)]
pub struct Motion {
    pub motion: Buffer,
    pub object_motion: Image,
    pub has_object_motion: bool,
}

/// Everything is still in the first frame and after a cut. The passes run only if something reads the result.
pub fn motion<'a>(graph: &mut Graph<'a>, world: World<'a, '_>, view: &View, depth: Image) -> Motion {
    let (now, previous) = (view.point, world.moment.previous);
    let before = previous.unwrap_or(now.shifted_by(-now.lens.shift));
    let previous_from_world = before.clip_from_world() * Mat4::from_translation(now.eye - before.eye);
    let previous_from_clip =
        (previous_from_world.as_dmat4() * now.clip_from_world().as_dmat4().inverse()).as_mat4();
    let motion = graph.uniform(
        "motion",
        &shaders::Motion {
            previous_from_clip,
            previous_from_world,
            shift: now.lens.shift,
            ..Default::default()
        },
    );

    let update = world.gpu_scene.update;
    if previous.is_none() || world.gpu_scene.instances.moved_in != update {
        return Motion { motion, object_motion: graph.blank(Shape::Flat), has_object_motion: false };
    }
    let object_motion = graph.image("object motion", ImageDesc::new(Format::R16G16_SFLOAT, now.size));
    let moved = cull(graph, world, view, Only { moved_since: update, ..Only::default() });
    let (instances, previous_instances) = (world.buffers.instances, world.buffers.previous_instances);
    let pass = graph
        .raster(
            "motion",
            shaders::object_velocity::Bindings { view: view.uniform, instances, previous_instances, motion },
        )
        .color(object_motion, Load::Clear([0.0; 4]))
        .depth(depth, Depth::Equal);
    draw_runs(pass, world, view, moved, |state| {
        (state.layer < Layer::Blended).then_some(DrawState { features: 0, maps: 0, material: 0, ..state })
    });
    let motion = Motion { motion, object_motion, has_object_motion: true };
    ink::add_motion(graph, world, view, moved, depth, motion);
    motion
}
