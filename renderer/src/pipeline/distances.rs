//! The lengths that stand in for those that the settings leave unset.

use glam::Vec3;

use crate::{
    gpu_scene::GpuScene,
    passes::{
        shadows::cascades::{Cascades, fit_cascades, light_axes, round_up},
        view::Viewpoint,
        volumetrics::fog::FogDefaults,
    },
    scene::{Bounds, Camera},
    settings::Shadows,
};

#[derive(Clone, Copy)]
pub struct Distances {
    pub subject: Bounds,
    pub all: Bounds,
    pub casters: Bounds,
    lamps: Bounds,
}

impl Distances {
    pub fn new(scene: &GpuScene) -> Self {
        let boxes = scene.extent.boxes;
        Self { subject: boxes.subject, all: boxes.all, casters: boxes.casters, lamps: scene.lights.reach }
    }

    pub fn subject_or_all(&self) -> Bounds {
        if self.subject.is_empty() { self.all } else { self.subject }
    }

    pub fn viewpoint(&self, camera: &Camera, size: [u32; 2]) -> Viewpoint {
        let radius = [self.subject.radius(), self.all.radius()]
            .into_iter()
            .find(|radius| *radius > 0.0)
            .unwrap_or(1.0);
        let depth = 4.0 * (camera.position.distance(self.all.center()) + self.all.radius()) + radius;
        Viewpoint::of_camera(camera, size, radius * 1e-4, depth)
    }

    pub fn cascades(&self, settings: &Shadows, view: &Viewpoint, direction: Vec3) -> Cascades {
        fit_cascades(settings, view, light_axes(direction), self.subject_or_all(), self.casters)
    }

    pub fn round_casters(&self) -> (Vec3, f32) {
        (self.casters.center(), round_up(self.casters.radius()))
    }

    pub fn fog(&self, view: &Viewpoint) -> FogDefaults {
        let (center, radius, lowest) = match self.subject.radius() {
            radius if radius > 0.0 => (self.subject.center(), radius, self.subject.min.y),
            _ => (Vec3::ZERO, 1.0, 0.0),
        };
        let lamps = self.lamps;
        let last_lamp =
            if lamps.is_empty() { 0.0 } else { view.eye.distance(lamps.center()) + lamps.radius() };
        FogDefaults {
            view_scale: radius,
            mist_level: lowest,
            beam_distance: (view.eye.distance(center) + 1.5 * radius).max(last_lamp),
        }
    }
}
