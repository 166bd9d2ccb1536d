//! One body of water's shader parameters: its material's values, and the settings' for the rest.

use glam::{DVec2, Vec2, Vec3, Vec4};
use lavis_shaders as shaders;

use crate::{
    gpu_scene,
    passes::frame_scene::FrameScene,
    scene::Water,
    settings::{self, Style},
};

/// The view's scale at which the endless water has the size that the settings say.
const SCALE_AT_ONE: f32 = 4.0;

/// The second layer of waves is smaller, turned and slower, by amounts that keep the pair from repeating.
const LAYERS: [Layer; 2] = [
    Layer { size: 1.0, turn: 0.0, drift: DVec2::X },
    Layer { size: 0.57, turn: 0.45, drift: DVec2::new(-0.3, 0.55) },
];

struct Layer {
    size: f32,
    /// In radians.
    turn: f32,
    /// Its velocity, along the flow and across it.
    drift: DVec2,
}

/// What all water in a frame is drawn with.
#[derive(Clone, Copy)]
pub struct WaterOptions<'s> {
    pub settings: &'s settings::Water,
    /// Of toon water's inked foam.
    pub ink: [f32; 4],
    pub seconds: f64,
    pub view_scale: f32,
}

impl WaterOptions<'_> {
    /// How much larger than the settings say the endless water is.
    pub fn endless_scale(&self) -> f32 {
        let radius = self.view_scale;
        self.settings.scale.unwrap_or(if radius > 0.0 {
            (radius / SCALE_AT_ONE).log2().round().exp2()
        } else {
            1.0
        })
    }

    pub fn is_toon(&self, style: Option<Style>, has_toon_material: bool) -> bool {
        style.map_or(self.settings.toon || has_toon_material, |style| style != Style::Pbr)
    }
}

/// Whether any water moves with time.
pub fn any_flows(scene: &FrameScene, settings: &settings::Water) -> bool {
    let states = scene.draw_states().filter(|state| state.layer == gpu_scene::Layer::Water);
    let own = states.filter_map(|state| scene.source.materials.at(state.material)?.1.water);
    own.chain(settings.level.map(|_| Water::default())).any(|water| flow(settings, &water) != Vec2::ZERO)
}

fn flow(settings: &settings::Water, own: &Water) -> Vec2 {
    own.flow.unwrap_or(settings.flow.into())
}

/// `up` points out of the water, and `scale` multiplies its lengths.
pub(super) fn parameters(
    options: WaterOptions,
    eye: Vec3,
    own: &Water,
    up: Vec3,
    scale: f32,
) -> shaders::Water {
    let water = options.settings;
    let length = |own: Option<f32>, set: f32| own.unwrap_or(set).max(0.0) * scale;
    let wave_size = length(own.wave_size, water.wave_size).max(1e-9);
    let travelled = flow(water, own).as_dvec2() * f64::from(scale) * options.seconds;
    // Even the clearest water hides the sky under it.
    let tint = own.tint.unwrap_or(water.tint.into()).clamp(Vec3::splat(1e-6), Vec3::splat(0.999));
    shaders::Water {
        wave_axes: bytemuck::cast(LAYERS.map(|layer| layer.axes(eye, up, wave_size, travelled))),
        ink: options.ink.into(),
        color: own.color.unwrap_or(water.color.into()),
        waves: own.waves.unwrap_or(water.waves),
        log_tint: tint.map(f32::log2),
        clarity: length(own.clarity, water.clarity).max(1e-9),
        wave_size,
        distortion: length(own.distortion, water.distortion),
        foam: length(own.foam, water.foam),
        shore: length(None, water.shore),
        reflectance: own.reflectance.unwrap_or(water.reflectance).clamp(0.0, 1.0),
        glitter: own.glitter.unwrap_or(water.glitter),
        bands: water.bands as f32,
        ..Default::default()
    }
}

impl Layer {
    /// From a position relative to the eye to u and v. Whole tiles are dropped here, in double precision, so that
    /// waves stay smooth far from the origin and after days.
    fn axes(&self, eye: Vec3, up: Vec3, wave_size: f32, travelled: DVec2) -> [Vec4; 2] {
        let right = if up.x.abs() < 0.9 { Vec3::X } else { Vec3::Z }.reject_from(up).normalize();
        let (down, moved) = (right.cross(up), self.drift.rotate(travelled));
        let origin = eye.as_dvec3() - right.as_dvec3() * moved.x - down.as_dvec3() * moved.y;
        let u = Vec2::from_angle(self.turn);
        [u, u.perp()].map(|way| {
            let axis = (right * way.x + down * way.y) / (wave_size * self.size);
            axis.extend(axis.as_dvec3().dot(origin).fract() as f32)
        })
    }
}
