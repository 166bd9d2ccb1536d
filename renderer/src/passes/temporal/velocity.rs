//! Velocity (motion vectors). The camera's part follows from depth, so only what moved is drawn again.

use ash::vk::Format;
use glam::Mat4;
use lavis_shaders::{self as shaders, Shape, Velocity};

use crate::{
    gpu_scene::Layer,
    graph::{Depth, Graph, Image, ImageDesc, Load},
    passes::{
        view::{View, Viewpoint},
        visibility::{draw_list::DrawList, draw_state::positions_only},
    },
};

/// `previous` is the last frame's viewpoint, without its jitter. The passes run only if something reads the result.
pub fn velocity<'a>(
    graph: &mut Graph<'a>,
    view: &View,
    previous: &Viewpoint,
    moved: Option<&DrawList<'a>>,
    depth: Image,
) -> Velocity {
    let now = view.point;
    let previous_from_world = previous.clip_from_world() * Mat4::from_translation(now.eye - previous.eye);
    let previous_from_clip =
        (previous_from_world.as_dmat4() * now.clip_from_world().as_dmat4().inverse()).as_mat4();
    let matrices = shaders::Reprojection {
        previous_from_clip,
        previous_from_world,
        jitter: now.lens.jitter(),
        ..Default::default()
    };
    let reprojection = graph.uniform("motion", &matrices);
    let Some(moved) = moved else {
        return Velocity {
            reprojection,
            object_velocity: graph.blank(Shape::Flat),
            has_object_velocity: false,
        };
    };

    let object_velocity = graph.image("object motion", ImageDesc::new(Format::R16G16_SFLOAT, now.size));
    let velocity = Velocity { reprojection, object_velocity, has_object_velocity: true };
    let (scene, previous_instances) = (moved.scene.tables(), moved.scene.buffers.previous_instances);
    let pass = graph
        .raster(
            "motion",
            shaders::object_velocity::Bindings { view: view.uniform, scene, previous_instances, velocity },
        )
        .color(object_velocity, Load::Clear([0.0; 4]))
        .depth(depth, Depth::Equal);
    moved.draw(pass, view, |state| (state.layer < Layer::Blended).then(|| positions_only(state)));
    velocity
}

/// The camera's and the objects' velocity together, as one image.
pub fn motion_vectors(graph: &mut Graph, depth: Image, velocity: Velocity) -> Image {
    let vectors = graph.image("motion vectors", ImageDesc::new(Format::R16G16_SFLOAT, depth.size()));
    graph
        .raster("motion vectors", shaders::sum_velocity::Bindings { depth, velocity })
        .color(vectors, Load::Discard)
        .fullscreen();
    vectors
}
