//! Starts a camera's frame: works out how it follows from the view's last, and runs the pipeline.

use lavis_shaders::RayScene;

use super::{
    distances::{Distances, ViewScale},
    frame::{Pipeline, sharing::DrawnView},
    history::{CurrentFrame, LastFrame, samples_at_rest},
    stages::{StageInputs, Stages},
};
use crate::{
    Time,
    gpu_scene::is_uploaded,
    graph::{Graph, Image},
    passes::{
        frame_scene::FrameScene,
        indirect::tracer::LiveRays,
        post::exposure::auto_pre_exposure,
        reference::schedule::Schedule,
        temporal::{last_drawn::LastDrawn, state::TemporalState},
        transparency::water::parameters::any_flows,
        volumetrics::heat_haze,
    },
    scene::Camera,
    settings::{Antialiasing, Background, DofMethod, Exposure, Settings, Show},
};

/// All that a view keeps on the CPU between frames. After a cut it is empty.
#[derive(Default)]
pub struct ViewState {
    pub last: Option<LastFrame>,
    pub scale: Option<ViewScale>,
    /// Whether it stood near enough to another view to share its light.
    pub had_primary: bool,
    changed_in_at_cut: u32,
}

/// What a host asks of one camera.
pub struct Request<'s> {
    pub camera: Camera,
    pub target: Image,
    pub settings: &'s Settings,
    pub time: Time,
    pub is_sub_frame: bool,
    pub is_still: bool,
    /// Those that it shows, and those that cast shadows.
    pub layers: [u32; 2],
    pub is_overlay: bool,
    /// Whether no other view, and no pass of the host, is known to read its shadow maps.
    pub is_alone: bool,
    /// Whether no view of the frame came before it.
    pub is_first: bool,
    pub primary: Option<&'s DrawnView>,
    /// Given if the picture is to be path traced.
    pub path_rays: Option<RayScene>,
    /// Given if real-time light is to be traced, with a number that changes when the traced instances do.
    pub live_rays: Option<(RayScene, u64)>,
}

/// What one camera's frame leaves.
pub struct Outcome {
    /// What the host may go on to read.
    pub inputs: StageInputs,
    pub scale: ViewScale,
    pub temporal: TemporalState,
    /// What later views of the frame can reuse.
    pub drawn: DrawnView,
}

impl ViewState {
    pub fn draw<'a>(
        &mut self,
        graph: &mut Graph<'a>,
        scene: &FrameScene<'a>,
        Request {
            camera,
            target,
            settings,
            time,
            is_sub_frame,
            is_still,
            layers,
            is_overlay,
            is_alone,
            is_first,
            primary,
            path_rays,
            live_rays,
        }: Request,
        stages: Stages<'a, '_>,
    ) -> Outcome {
        self.had_primary = primary.is_some();
        let path_traced = path_rays.map(|_| for_path_tracing(settings));
        let settings = path_traced.as_ref().unwrap_or(settings);
        let (gpu, size) = (scene.gpu, target.size().map(|side| side * settings.aa_in_use().scale()));
        let mut distances =
            Distances::new(gpu, !is_uploaded(scene.source), &camera, size, layers, self.scale);
        let exposure = match (settings.exposure, primary) {
            // A debug view shows its values as they are.
            _ if settings.show.is_some() => 1.0,
            (_, Some(primary)) if is_overlay => primary.view.options.exposure,
            (Exposure::Fixed(exposure), _) => exposure,
            (Exposure::Indoors, _) => 1.0,
            (Exposure::Auto, _) => auto_pre_exposure(scene, &settings.env, distances.held_subject()),
        };
        let moves_by_itself = any_flows(scene, &settings.water)
            || (settings.brush.enabled && settings.brush.boil)
            || scene.source.emitters().next().is_some()
            || heat_haze::volumes(scene.source, &settings.heat_haze).next().is_some();
        let last_update = self.last.as_ref().map_or(0, LastFrame::update);
        let are_instants = settings.motion_blur.samples_to_average() > 1;
        // A driver on the CPU has no watchdog.
        let is_gpu = graph.device().adapter().properties.device_type != ash::vk::PhysicalDeviceType::CPU;
        let reference = path_rays.map(|rays| {
            (
                rays,
                Schedule::new(size, settings.reference.samples, are_instants, is_gpu && !rays.uses_ray_query),
            )
        });
        let (samples, moves_by_itself) = match reference {
            Some((_, schedule)) => (schedule.frame_count(), false),
            None => (samples_at_rest(settings, settings.aa_in_use() == Antialiasing::Taa), moves_by_itself),
        };
        let (eye, seen) = (distances.point.eye, distances.seen().bounds_with_specks());
        let current = CurrentFrame {
            is_inside: eye.cmpgt(seen.min).all() && eye.cmplt(seen.max).all(),
            point: distances.point,
            settings,
            time,
            exposure,
            moves_by_itself,
            is_sub_frame,
            // A host's passes may keep histories of their own.
            is_still: is_still && !stages.is_any_given(),
            samples,
            // Points of a lens and instants of a shutter must all weigh the same.
            has_lead_in: live_rays.is_some() && settings.samples_to_average() <= 1,
        };
        let temporal = LastFrame::advance(&mut self.last, current, gpu);
        distances.follow(temporal.previous, temporal.at_rest > 0);

        if temporal.is_cut() {
            self.changed_in_at_cut = gpu.changed_in;
        }
        // Emitters keep their weights as they move, but a cut must not depend on what came before it.
        let emitters_version =
            |membership| [membership, gpu.light_changes.emitter_count_changes, self.changed_in_at_cut.into()];
        let rays = live_rays
            .map(|(scene, membership)| LiveRays { scene, emitters_version: emitters_version(membership) });

        let reads_velocity = rays.is_some()
            || settings.aa_in_use() == Antialiasing::Taa
            || settings.motion_blur.enabled
            || settings.show == Some(Show::Velocity)
            || stages.is_any_given();
        let misses_moves = self.last.as_ref().is_some_and(LastFrame::misses_moves);
        let last_drawn = (reads_velocity && misses_moves).then(|| LastDrawn::new(graph, scene));
        let mut before = *scene;
        last_drawn.iter().for_each(|last_drawn| last_drawn.apply(&mut before));
        let moved =
            (!temporal.is_cut() && gpu.instances.moved_in > last_update).then_some((before, last_update + 1));

        let mut pipeline = Pipeline {
            scene,
            settings,
            time,
            temporal: &temporal,
            distances,
            moved,
            stages,
            reference,
            rays,
            background: if is_overlay { Background::Transparent } else { settings.background },
            is_alone,
            is_first,
            primary,
            is_overlay,
        };
        let (inputs, drawn) = pipeline.draw_camera(graph, exposure, target);
        last_drawn.into_iter().for_each(|last_drawn| last_drawn.store(graph, gpu.changed_in > last_update));
        Outcome { inputs, scale: *self.scale.insert(pipeline.distances.scale), temporal, drawn }
    }
}

/// Paths sample the whole pixel, through a pinhole, so nothing else is averaged or smoothed.
fn for_path_tracing(settings: &Settings) -> Settings {
    let mut own = settings.clone();
    own.aa = Antialiasing::None;
    if own.dof.method == DofMethod::Accumulate {
        own.dof.method = DofMethod::Gather;
    }
    own
}
