//! What a view remembers from one frame to the next.

use super::light_memory::LightMemory;
use crate::{
    Time,
    gpu_scene::GpuScene,
    passes::{
        temporal::state::{Movement, TemporalState},
        view::Viewpoint,
    },
    settings::Settings,
};

const TAA_SAMPLES: u32 = 8;
const UPSAMPLING_SAMPLES: u32 = 32;
const REFINING_SAMPLES: u32 = 64;

/// A view's last frame.
pub struct LastFrame {
    point: Viewpoint,
    settings: Settings,
    time: Time,
    exposure: f32,
    temporal: TemporalState,
    light: LightMemory,
    /// The GPU scene's counters, as they were.
    update: u32,
    edited_in: u32,
    move_count: u32,
    /// Whether it has ever sat out more movement than the GPU scene remembers.
    misses_moves: bool,
}

/// What is compared with the last frame, to tell whether the view is moving or at rest.
pub struct CurrentFrame<'s> {
    /// Without jitter.
    pub point: Viewpoint,
    pub settings: &'s Settings,
    pub time: Time,
    pub exposure: f32,
    /// Whether the picture changes with time even when the scene does not.
    pub moves_by_itself: bool,
    pub is_sub_frame: bool,
    /// Whether only the settled picture is wanted.
    pub is_still: bool,
    /// How many frames at rest make the finished picture.
    pub samples: u32,
    /// Whether a picture at rest must wait for traced light.
    pub has_lead_in: bool,
    /// Whether the camera stands among what it sees, where nearly all light may be traced.
    pub is_inside: bool,
}

impl LastFrame {
    pub fn had(&self, settings: &Settings) -> bool {
        self.settings == *settings
    }

    /// Whether it was lit as a view with these settings would be.
    pub fn had_light_of(&self, other: &Settings) -> bool {
        let own = &self.settings;
        (&own.env, &own.shadows, &own.gi, own.shortcuts)
            == (&other.env, &other.shadows, &other.gi, other.shortcuts)
    }

    /// The update of the GPU scene that it drew.
    pub fn update(&self) -> u32 {
        self.update
    }

    pub fn misses_moves(&self) -> bool {
        self.misses_moves
    }

    /// Puts this frame in the place of the last, and tells how it follows from that.
    pub fn advance(slot: &mut Option<Self>, current: CurrentFrame, scene: &GpuScene) -> TemporalState {
        let CurrentFrame {
            point,
            settings,
            time,
            exposure,
            moves_by_itself,
            is_sub_frame,
            is_still,
            samples,
            has_lead_in,
            is_inside,
        } = current;
        let mut temporal = TemporalState {
            samples,
            exposure_change: 1.0,
            step: time.step,
            is_sub_frame,
            is_still,
            ..TemporalState::default()
        };
        let last = slot.take().filter(|last| last.point.size == point.size);
        let same_settings = last.as_ref().is_some_and(|last| last.had(settings));
        if let Some(last) = &last {
            let same_time = last.time.seconds == time.seconds || !moves_by_itself;
            let same_scene = same_time && last.point == point && last.edited_in == scene.edited_in;
            let is_at_rest = same_settings && (same_scene || is_sub_frame);
            temporal.previous = Some(last.point);
            temporal.since_cut = last.temporal.since_cut.saturating_add(1);
            temporal.at_rest = if is_at_rest { last.temporal.at_rest.saturating_add(1) } else { 0 };
            temporal.was_at_rest = last.temporal.at_rest;
            temporal.exposure_change = exposure / last.exposure;
            temporal.is_repeat = is_at_rest && last.time == time;
            temporal.movement = last.temporal.movement;
            if !temporal.is_repeat {
                let have_objects_moved = scene.instances.moved_in > last.update;
                temporal.movement =
                    temporal.movement.then(&last.point, &point, time.step, have_objects_moved);
            }
        }
        let light = last.as_ref().map_or_else(LightMemory::default, |last| {
            last.light.advance((last.update, &last.settings), scene, settings)
        });
        temporal.light_frames = light.frames();
        temporal.lead_in = match last.as_ref().filter(|_| temporal.at_rest > 0) {
            Some(last) => last.temporal.lead_in,
            None if has_lead_in => light.lead_in(temporal.since_cut, samples, is_inside),
            None => 0,
        };
        // Motion blur keeps the streaks of the frame that moved, but only while every frame reads them.
        let Movement { has_camera_moved, have_objects_moved, .. } = temporal.movement;
        let has_streaks = settings.motion_blur.enabled && (has_camera_moved || have_objects_moved);
        temporal.first_shaded = match &last {
            _ if is_still && !has_streaks && temporal.at_rest < temporal.lead_in => temporal.at_rest + 1,
            Some(last) if temporal.at_rest > 0 => last.temporal.first_shaded,
            _ => 0,
        };
        let move_count = scene.instances.move_count;
        let misses_moves =
            last.as_ref().is_some_and(|last| last.misses_moves || move_count > last.move_count + 1);
        let settings = last.filter(|_| same_settings).map_or_else(|| settings.clone(), |last| last.settings);
        *slot = Some(Self {
            point,
            settings,
            time,
            exposure,
            temporal,
            light,
            update: scene.update,
            edited_in: scene.edited_in,
            move_count,
            misses_moves,
        });
        temporal
    }
}

/// How many frames of a picture at rest are averaged.
pub fn samples_at_rest(settings: &Settings, has_taa: bool) -> u32 {
    let of_pixel = match (settings.show, settings.refine, has_taa) {
        (Some(_), ..) => return 1,
        (None, true, _) => REFINING_SAMPLES,
        (None, false, true) if settings.scale_in_use() < 1.0 => UPSAMPLING_SAMPLES,
        (None, false, true) => TAA_SAMPLES,
        _ if settings.traces_light() => TAA_SAMPLES,
        _ => 1,
    };
    of_pixel.max(settings.samples_to_average())
}
