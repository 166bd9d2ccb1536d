//! Draws the frames and sub-frames before a picture, which give it motion vectors, history and motion blur.

use std::f64::consts::TAU;

use anyhow::Result;
use lavis::{Time, View, ViewScale, glam::Quat, scene::Camera};
use lavis_platform::Headless;

use crate::{parse, stage::Stage};

/// How many earlier frames are drawn after a cut, to give a picture its motion and its history.
const RUN_UP: u64 = 3;

#[derive(Clone, Copy, clap::Args)]
pub struct Film {
    /// Frames a second; motion is measured over one frame
    #[arg(long, value_name = "N", default_value = "24", value_parser = parse::within(0.001..=10_000.0))]
    pub fps: f32,
    /// Circle what the camera looks at, once in 5 seconds or in the time given
    #[arg(long, value_name = "SECONDS", num_args = 0..=1, require_equals = true, default_missing_value = "5",
          value_parser = parse::within(0.001..=1e6), requires = "timed")]
    pub turntable: Option<f32>,
}

impl Film {
    pub fn time_of(&self, frame: u32) -> f32 {
        Time::of_frame(frame.into(), self.fps).seconds as f32
    }

    /// The view's scale at the film's start. Each frame is drawn after a cut, and would otherwise measure its own.
    #[allow(unsafe_code)]
    pub fn opening_scale(&self, host: &mut Headless, stage: &mut Stage) -> Result<Option<ViewScale>> {
        host.upload()?;
        let ((camera, time), mut scale) = (self.set_stage(host, stage, 0.0, 0.0)?, None);
        // SAFETY: the passes are Lavis's own.
        unsafe {
            host.frame(time, |frame, target| {
                let mut view = View::new(camera, target);
                view.is_still = true;
                scale = Some(frame.draw(&view, &stage.settings)?.scale);
                Ok(())
            })
        }?;
        Ok(scale)
    }

    /// The picture at that time. It does not depend on what `host` drew before.
    #[allow(unsafe_code)]
    pub fn shoot(
        &self,
        host: &mut Headless,
        stage: &mut Stage,
        seconds: f32,
        scale: Option<ViewScale>,
    ) -> Result<Vec<u8>> {
        host.upload()?;
        if stage.settings.motion_blur.sub_frame_offset(0).is_some() {
            return self.average_sub_frames(host, stage, seconds, scale);
        }
        for back in (1..=RUN_UP).rev() {
            let (camera, time) = self.set_stage(host, stage, seconds, back as f32)?;
            // SAFETY: the passes are Lavis's own.
            unsafe {
                host.frame(time, |frame, target| {
                    let mut view = View::new(camera, target);
                    (view.is_cut, view.is_still, view.scale) = (back == RUN_UP, true, scale);
                    frame.draw(&view, &stage.settings).map(drop)
                })
            }?;
        }
        let (camera, time) = self.set_stage(host, stage, seconds, 0.0)?;
        Ok(host.render_next(camera, &stage.settings, time)?)
    }

    /// The reference motion blur: the mean of instants across the open shutter.
    #[allow(unsafe_code)]
    fn average_sub_frames(
        &self,
        host: &mut Headless,
        stage: &mut Stage,
        seconds: f32,
        scale: Option<ViewScale>,
    ) -> Result<Vec<u8>> {
        let blur = stage.settings.motion_blur.clone();
        let (mut number, mut is_settled) = (0, false);
        while let Some(offset) = blur.sub_frame_offset(number).filter(|_| !is_settled) {
            let back = |moves: bool| if moves { -offset } else { 0.0 };
            let (camera, _) = self.set_stage(host, stage, seconds, back(blur.camera))?;
            let (_, time) = self.set_stage(host, stage, seconds, back(blur.objects))?;
            // SAFETY: the passes are Lavis's own.
            unsafe {
                host.frame(time, |frame, target| {
                    let mut view = View::new(camera, target);
                    (view.is_cut, view.is_sub_frame, view.scale) = (number == 0, true, scale);
                    is_settled = frame.draw(&view, &stage.settings)?.is_settled;
                    Ok(())
                })
            }?;
            number += 1;
        }
        Ok(host.read()?)
    }

    /// Poses the scene as it was `back` frames before `seconds`.
    fn set_stage(
        &self,
        host: &mut Headless,
        stage: &mut Stage,
        seconds: f32,
        back: f32,
    ) -> Result<(Camera, Time)> {
        let earlier = back / self.fps;
        stage.seek(stage.clip.map_or(0.0, |clip| stage.rig.clips[clip].looped_before(seconds, earlier)))?;
        stage.pose(host.renderer_mut().scene_mut())?;

        let number = (f64::from(seconds) * f64::from(self.fps)).round() as u64;
        let mut time = Time::of_frame(number.saturating_sub(back as u64), self.fps);
        time.seconds = f64::from(seconds) - f64::from(earlier);

        let mut camera = stage.camera;
        if let Some(period) = self.turntable {
            let turn = Quat::from_rotation_y((TAU * (time.seconds / f64::from(period)).fract()) as f32);
            let to_pivot = camera.forward() * stage.distance;
            camera.position += to_pivot - turn * to_pivot;
            camera.rotation = turn * camera.rotation;
        }
        Ok((camera, time))
    }
}
