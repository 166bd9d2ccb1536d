//! Sends out the paths of real-time indirect light. A camera's view and its reflections share one `Tracer`.

use ash::vk::Format;
use glam::{IVec2, Vec2, Vec3};
use lavis_shaders::{
    BRIGHT_CELLS, GBuffer, Ibl, RAY_COUNTER_WORDS, RayScene, SceneTables, find_bright_sky,
    gather_paths::Bindings,
};

use super::irradiance_cache::IrradianceCache;
use crate::{
    graph::{Buffer, Graph, Image, ImageDesc},
    passes::{
        common::radiance_image,
        frame_scene::FrameScene,
        lighting::{
            emitters::{Emitters, emitters},
            illumination::Illumination,
        },
        temporal::state::TemporalState,
        view::{View, Viewpoint},
    },
    scene::Light,
    settings::Settings,
};

/// A length that no ray reaches.
const ENDLESS: f32 = 1e30;
/// A small picture gets a finer stride than the settings say, until it has about this many paths of each kind.
const MIN_PATHS: f32 = 16_384.0;
/// Cells of the cache stop shrinking this near the camera, in the view's scales.
const MIN_CELL_DISTANCE: f32 = 0.5;

/// The scene as real-time rays see it.
#[derive(Clone, Copy)]
pub struct LiveRays {
    pub scene: RayScene,
    /// Changes whenever the tables of emitters must be made again.
    pub emitters_version: [u64; 3],
}

#[derive(Clone, Copy)]
pub struct Tracer {
    rays: RayScene,
    tables: SceneTables,
    /// Rays add their number to it.
    pub counter: Buffer,
    /// How far shadow rays go toward the sun: 0 if it casts no shadow.
    sun_reach: f32,
    /// Negative if lamps cast no shadows.
    lamp_radius: f32,
    pub temporal: TemporalState,
    emitters: Emitters,
    bright_sky: Buffer,
    cache: IrradianceCache,
    camera: Vec3,
    min_cell_distance: f32,
    reach: f32,
}

/// Which paths to send: `kind` is a `GATHER_*` constant, and the rest matter to only some kinds.
#[derive(Clone, Copy, Default)]
pub struct Gather {
    pub kind: u32,
    pub stride: f32,
    /// Which pixel of each square of `stride` pixels a path starts at.
    pub phase: IVec2,
    pub roughest: Vec2,
    pub volume_range: Vec2,
}

/// The three images of `gathered.glsl`.
#[derive(Clone, Copy)]
pub struct Gathered {
    pub light: Image,
    pub open: Image,
    pub shape: Image,
}

impl Gathered {
    pub fn new(graph: &mut Graph, size: [u32; 2]) -> Self {
        let [light, open, shape] =
            ["traced light", "open light", "light shape"].map(|name| radiance_image(graph, name, size));
        Self { light, open, shape }
    }
}

pub fn guide_desc(size: [u32; 2]) -> ImageDesc {
    ImageDesc::new(Format::R32G32B32A32_UINT, size)
}

impl Tracer {
    /// `scale` is the view's.
    pub fn new(
        graph: &mut Graph,
        scene: &FrameScene,
        rays: LiveRays,
        (camera, scale): (&Viewpoint, f32),
        (sun, ibl): (Option<Light>, Ibl),
        settings: &Settings,
        temporal: &TemporalState,
    ) -> Self {
        let bright_sky = graph.buffer::<f32>("bright sky", BRIGHT_CELLS as usize + 1);
        graph.compute("find bright sky", find_bright_sky::Bindings { ibl, bright_sky }).dispatch_groups(1);
        let is_orthographic = camera.lens.orthographic_far.is_some();
        Self {
            rays: rays.scene,
            tables: scene.tables(),
            counter: ray_counter(graph),
            sun_reach: if settings.shadows.enabled && sun.is_some_and(|sun| sun.casts_shadows) {
                ENDLESS
            } else {
                0.0
            },
            lamp_radius: if settings.shadows.enabled { settings.shadows.lamp_radius } else { -1.0 },
            temporal: *temporal,
            emitters: emitters(graph, scene, camera.shadow_layers, rays.emitters_version),
            bright_sky,
            cache: IrradianceCache::update(graph, temporal),
            camera: camera.eye,
            min_cell_distance: if is_orthographic {
                2.0 * camera.lens.half_extent.y
            } else {
                MIN_CELL_DISTANCE * scale
            },
            reach: settings.gi.radius.unwrap_or(ENDLESS),
        }
    }

    /// For a view beside this one's, which reads and fills the same cache.
    pub fn shared_with(self, graph: &mut Graph, temporal: &TemporalState) -> Self {
        Self { counter: ray_counter(graph), temporal: *temporal, ..self }
    }

    /// The rendered pixels from one ray's start to the next, for a wanted number of output pixels. Rays are too sparse
    /// to be thinned by the render scale, and so the light stays as it is when that changes.
    pub fn stride(view: &View, wanted: u32) -> f32 {
        let [width, height] = view.options.output_size.map(|side| side as f32);
        let max_stride =
            if view.options.shortcuts { (width * height / MIN_PATHS).sqrt().round() } else { 1.0 };
        (max_stride.min(wanted as f32) * view.options.render_scale).max(1.0)
    }

    /// Follows a path from each texel of `guides`, and fills that with the surfaces at which they started.
    pub fn gather(
        &self,
        graph: &mut Graph,
        view: &View,
        (gbuffer, illumination): (GBuffer, &Illumination),
        Gather { kind, stride, phase, roughest, volume_range }: Gather,
        guides: Image,
    ) -> Gathered {
        let gathered = Gathered::new(graph, guides.size());
        let bindings = Bindings {
            view: view.uniform,
            scene: self.tables,
            rays: self.rays,
            gbuffer,
            lights: illumination.lights,
            ibl: illumination.ibl,
            has_emitters: !self.emitters.is_empty,
            emitters: self.emitters.by_instance,
            triangle_cdf: self.emitters.triangle_cdf,
            bright_sky: self.bright_sky,
            cache: self.cache.cells,
            light_records: self.cache.light_records,
            ray_counter: self.counter,
            camera: self.camera - view.point.eye,
            min_cell_distance: self.min_cell_distance,
            volume_range,
            roughest,
            phase,
            training_period: if guides.size().iter().product::<u32>() > 2 * MIN_PATHS as u32 {
                16
            } else {
                8
            },
            kind,
            stride,
            frame: self.temporal.since_cut,
            reach: self.reach,
            sun_reach: self.sun_reach,
            lamp_radius: self.lamp_radius,
            light: gathered.light,
            open: gathered.open,
            shape: gathered.shape,
            guides,
        };
        graph.compute("gather paths", bindings).dispatch_over(guides);
        gathered
    }
}

fn ray_counter(graph: &mut Graph) -> Buffer {
    let counter = graph.buffer::<u32>("ray counter", RAY_COUNTER_WORDS as usize);
    graph.clear_buffer("clear ray counter", counter, 0);
    counter
}
