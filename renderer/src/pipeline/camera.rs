//! Starts a camera's frame: works out how it follows from the view's last, and runs the pipeline.

use super::{
    distances::{Distances, ViewScale},
    frame::Pipeline,
    history::{LastFrame, Present},
    stages::{StageInputs, Stages},
};
use crate::{
    Time,
    gpu_scene::is_uploaded,
    graph::{Graph, Image},
    passes::{
        frame_scene::FrameScene, post::exposure::auto_pre_exposure, temporal::last_drawn::LastDrawn,
        transparency::water::parameters::any_flows, volumetrics::heat_haze,
    },
    scene::Camera,
    settings::{Antialiasing, Exposure, Settings},
};

/// All that a view keeps on the CPU between frames. After a cut it is empty.
#[derive(Default)]
pub struct ViewState {
    pub last: Option<LastFrame>,
    pub scale: Option<ViewScale>,
}

/// What a host asks of one camera.
pub struct Request<'s> {
    pub camera: Camera,
    pub target: Image,
    pub settings: &'s Settings,
    pub time: Time,
    pub is_sub_frame: bool,
}

impl ViewState {
    /// Returns what the host may go on to read, the view's scale, and whether the picture has settled.
    pub fn draw<'a>(
        &mut self,
        graph: &mut Graph<'a>,
        scene: &FrameScene<'a>,
        Request { camera, target, settings, time, is_sub_frame }: Request,
        stages: Stages<'a, '_>,
    ) -> (StageInputs, ViewScale, bool) {
        let (gpu, size) = (scene.gpu, target.size().map(|side| side * settings.aa.scale()));
        let mut distances = Distances::new(gpu, !is_uploaded(scene.source), &camera, size, self.scale);
        let exposure = match settings.exposure {
            // A debug view shows its values as they are.
            _ if settings.show.is_some() => 1.0,
            Exposure::Fixed(exposure) => exposure,
            Exposure::Auto => {
                auto_pre_exposure(gpu.lights.sun, &gpu.lights.lamps, &settings.env, distances.held_subject())
            }
        };
        let moves_by_itself = any_flows(scene, &settings.water)
            || scene.source.emitters().next().is_some()
            || heat_haze::volumes(scene.source, &settings.heat_haze).next().is_some();
        let last_update = self.last.as_ref().map_or(0, LastFrame::update);
        let present =
            Present { point: distances.point, settings, time, exposure, moves_by_itself, is_sub_frame };
        let temporal = LastFrame::advance(&mut self.last, present, gpu);
        distances.follow(temporal.previous, temporal.at_rest > 0);

        let reads_velocity =
            settings.aa == Antialiasing::Taa || settings.motion_blur.enabled || stages.is_any_given();
        let misses_moves = self.last.as_ref().is_some_and(LastFrame::misses_moves);
        let last_drawn = (reads_velocity && misses_moves).then(|| LastDrawn::new(graph, scene));
        let mut before = *scene;
        last_drawn.iter().for_each(|last_drawn| last_drawn.apply(&mut before));
        let moved =
            (!temporal.is_cut() && gpu.instances.moved_in > last_update).then_some((before, last_update + 1));

        let mut pipeline = Pipeline { scene, settings, time, temporal: &temporal, distances, moved, stages };
        let inputs = pipeline.draw_camera(graph, exposure, target);
        last_drawn.into_iter().for_each(|last_drawn| last_drawn.store(graph, gpu.changed_in > last_update));
        (inputs, *self.scale.insert(pipeline.distances.scale), temporal.is_settled())
    }
}
