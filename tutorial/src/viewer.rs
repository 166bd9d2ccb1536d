use std::time::Instant;

use lavis::{
    Time, import,
    scene::{Bounds, Camera, Rig},
    settings::Settings,
};
use lavis_platform::{Orbit, Window, winit};

use crate::Result;

pub struct Viewer {
    pub window: Window,
    pub orbit: Orbit,
    pub settings: Settings,
    pub time: Time,
    /// The box round the model, in its rest pose.
    pub bounds: Bounds,
    rig: Rig,
    started: Instant,
}

impl Viewer {
    pub fn new(native: winit::window::Window) -> Result<Self> {
        let path = std::env::args().nth(1).ok_or("give the path of a .glb or .gltf file")?;
        let model = import::load(&path, &Default::default())?;
        for warning in &model.warnings {
            eprintln!("{warning}");
        }

        let bounds = model.scene.bounds();
        let camera = Camera::framing(bounds, 45f32.to_radians(), 16.0 / 9.0);
        let orbit = Orbit::new(camera, camera.position.distance(bounds.center()));

        let mut settings = Settings::default();
        settings.set("env.sun", "on")?;

        // `None` picks the device that is likely to be fastest. `true` would turn on the validation layer.
        let mut window = Window::new(native, None, false)?;
        window.renderer_mut().set_scene(model.scene)?;
        let (time, started) = (Time::default(), Instant::now());
        Ok(Self { window, orbit, settings, time, bounds, rig: model.rig, started })
    }

    /// Advances the clock, and plays the model's first animation if it has one.
    pub fn update(&mut self) -> Result<()> {
        let seconds = self.started.elapsed().as_secs_f64();
        self.time.step = (seconds - self.time.seconds) as f32;
        self.time.seconds = seconds;
        self.time.frame += 1;
        if let Some(clip) = self.rig.clips.first() {
            self.rig.pose(self.window.renderer_mut().scene_mut(), Some(0), clip.looped(seconds as f32))?;
        }
        Ok(())
    }
}
