//! Light scattered by a round planet's air, with the model of Bruneton's "Precomputed Atmospheric Scattering" (2008):
//! molecules and haze that thin out with height, and a shell of ozone. Lengths are in kilometres.

use std::f32::consts::{FRAC_PI_2, PI};

use glam::Vec3;

const PLANET_RADIUS: f32 = 6360.0;
const EYE_HEIGHT: f32 = 0.3;
const TOP: f32 = 70.0;
/// Each one's optical depth straight up, for red, green and blue.
const AIR: Vec3 = Vec3::new(0.053, 0.108, 0.24);
const HAZE: f32 = 0.008;
const OZONE: Vec3 = Vec3::new(0.036, 0.040, 0.0026);
/// The heights over which density falls to 1/e.
const AIR_SCALE: f32 = 8.0;
const HAZE_SCALE: f32 = 1.2;
const OZONE_HEIGHTS: [f32; 2] = [10.0, 40.0];
const HAZE_ASYMMETRY: f32 = 0.76;
const STEPS: u32 = 16;

/// The fraction of a light at this sine of elevation that reaches the ground.
pub fn transmittance_to_ground(sine: f32) -> Vec3 {
    transmittance(PLANET_RADIUS, sine)
}

/// The in-scattered radiance along `ray`, which must not point down, for each lux from `to_light`.
/// `glow` is the mean radiance around the air, which stands in for the light that is scattered more than once.
pub fn scattered(ray: Vec3, to_light: Vec3, glow: Vec3) -> Vec3 {
    let (eye, cosine) = (PLANET_RADIUS + EYE_HEIGHT, ray.dot(to_light));
    let length = half_chord(eye, ray.y, TOP) - eye * ray.y;
    // Rayleigh's phase function, and Henyey and Greenstein's.
    let air_phase = 3.0 / (16.0 * PI) * (1.0 + cosine * cosine);
    let squared = HAZE_ASYMMETRY * HAZE_ASYMMETRY;
    let haze_phase = (1.0 - squared) / (4.0 * PI * (1.0 + squared - 2.0 * HAZE_ASYMMETRY * cosine).powf(1.5));

    let (mut radiance, mut clear) = (Vec3::ZERO, Vec3::ONE);
    for step in 0..STEPS {
        // Steps are short near the eye, where the air is thick.
        let middle = (step as f32 + 0.5) / STEPS as f32;
        let point = Vec3::Y * eye + ray * length * middle * middle;
        let radius = point.length();
        let height = radius - PLANET_RADIUS;
        let air = AIR * (-height / AIR_SCALE).exp() / AIR_SCALE;
        let haze = HAZE * (-height / HAZE_SCALE).exp() / HAZE_SCALE;
        let [low, high] = OZONE_HEIGHTS;
        let ozone = if (low..high).contains(&height) { OZONE / (high - low) } else { Vec3::ZERO };
        let light = transmittance(radius, point.dot(to_light) / radius);
        let source = light * (air * air_phase + haze * haze_phase) + (air + haze) * glow;
        let extinction = air + haze + ozone;
        let through = (-extinction * length * 2.0 * middle / STEPS as f32).exp();
        radiance += clear * source * (1.0 - through) / extinction;
        clear *= through;
    }
    radiance
}

/// From `radius` out to space, along a ray with this sine of elevation.
fn transmittance(radius: f32, sine: f32) -> Vec3 {
    let within = |height: f32| {
        let half = half_chord(radius, sine, height);
        (half - (radius * sine).max(-half)).max(0.0)
    };
    let [low, high] = OZONE_HEIGHTS;
    let ozone = OZONE * (within(high) - within(low)) / (high - low);
    (-AIR * air_mass(radius, sine, AIR_SCALE) - HAZE * air_mass(radius, sine, HAZE_SCALE) - ozone).exp()
}

/// Half of the ray's whole line that lies below `height`.
fn half_chord(radius: f32, sine: f32, height: f32) -> f32 {
    ((PLANET_RADIUS + height).powi(2) - radius * radius * (1.0 - sine * sine)).max(0.0).sqrt()
}

/// How many upright columns of a gas the ray crosses: Schüler's fit of Chapman's function (GPU Pro 3, 2012).
/// Through the planet it is enormous, which makes the planet's shadow.
fn air_mass(radius: f32, sine: f32, scale: f32) -> f32 {
    let level = |radius: f32| (FRAC_PI_2 * radius / scale).sqrt();
    let density = |radius: f32| ((PLANET_RADIUS - radius) / scale).min(20.0).exp();
    let rising = density(radius) * level(radius) / ((level(radius) - 1.0) * sine.abs() + 1.0);
    let lowest = (radius * (1.0 - sine * sine).max(0.0).sqrt()).max(1.0);
    if sine >= 0.0 { rising } else { 2.0 * level(lowest) * density(lowest) - rising }
}
