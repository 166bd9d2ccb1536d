//! The built-in sky: the atmosphere over a plain, with its brightness adapted to the time of day.
//!
//! It is worked out on the CPU, which takes less time than a software driver needs to compile a shader for it.

use std::f32::consts::{PI, TAU};

use glam::Vec3;
use half::f16;
use rayon::prelude::*;

use super::atmosphere::{scattered, transmittance_to_ground};

pub const PANORAMA_SIZE: [u32; 2] = [256, 128];

/// Above the air, at noon. It brings a sunlit white face close to 1.
const SUN_LUX: f32 = 3.1;
/// By the sun's elevation in degrees, the stops by which the sun is brightened, and by which the sky is on top of
/// that. True twilight is a thousandth of noon, and true shade too deep for a screen.
const SUN_STOPS: [(f32, f32); 4] = [(0.0, 1.2), (6.0, 0.7), (20.0, 0.25), (45.0, 0.0)];
const SKY_STOPS: [(f32, f32); 6] =
    [(-12.0, 10.0), (-6.0, 8.6), (-3.0, 5.6), (0.0, 3.7), (6.0, 2.6), (20.0, 2.3)];
/// Moonlight is as white as sunlight, but looks blue at night.
const MOON_LUX: Vec3 = Vec3::new(0.34, 0.42, 0.62);
const MOON_ELEVATION: f32 = 28.0;
const MOON_SKY_GAIN: f32 = 3.5;
/// How much of the night has come, by the sun's elevation.
const NIGHTFALL: [(f32, f32); 2] = [(-9.0, 1.0), (-2.0, 0.0)];
const AIRGLOW: Vec3 = Vec3::new(0.012, 0.016, 0.028);
const GROUND_ALBEDO: Vec3 = Vec3::new(0.36, 0.31, 0.25);
/// A disc's radiance for each lux. The true ratio, 15,000, would drown an image in bloom.
const DISC_RATIO: f32 = 16.0;
const STARLIGHT: f32 = 3.0;

/// The sun or the moon.
#[derive(Clone, Copy)]
pub struct Luminary {
    /// With the sun's bearing as +Z.
    pub direction: Vec3,
    lux: Vec3,
    sky_gain: f32,
}

pub struct Sky {
    sun: Luminary,
    /// It stands opposite the sun.
    moon: Luminary,
    night: f32,
}

impl Luminary {
    /// On a face that is turned toward it.
    pub fn illuminance(&self) -> Vec3 {
        self.lux * transmittance_to_ground(self.direction.y)
    }

    pub fn disc_radiance(&self) -> Vec3 {
        self.illuminance() * DISC_RATIO
    }

    /// Gives the radiance that it causes along a ray.
    fn radiance(self) -> impl Fn(Vec3) -> Vec3 + Sync {
        let sideways = |sine: f32| Vec3::new(1.0, sine, 0.0).normalize();
        let once = |ray| scattered(ray, self.direction, Vec3::ZERO);
        let glow = 1.6 * once(Vec3::Y) + 0.3 * once(sideways(0.27));
        let air = move |ray| scattered(ray, self.direction, glow) * self.lux * self.sky_gain;
        let direct = self.illuminance() * self.direction.y.max(0.0) / PI;
        let (ground, mist) =
            (GROUND_ALBEDO * (direct + glow * self.lux * self.sky_gain), air(sideways(0.08)));
        // The plain fades into mist, and that into the sky just above the horizon, so no hard line crosses an image.
        move |ray| {
            let below = ray.y.min(0.0);
            let (land, of_sky) = (ground.lerp(mist, 0.6 * (5.0 * below).exp()), (22.0 * below).exp());
            if of_sky < 1e-3 {
                land
            } else {
                land.lerp(air(ray.with_y(ray.y.max(0.035)).normalize()), of_sky)
            }
        }
    }
}

impl Sky {
    pub fn new(sun_elevation: f32) -> Self {
        let toward = |degrees: f32| Vec3::new(0.0, degrees.to_radians().sin(), degrees.to_radians().cos());
        let night = interpolated(&NIGHTFALL, sun_elevation);
        let sun = Luminary {
            direction: toward(sun_elevation),
            lux: Vec3::splat(SUN_LUX * interpolated(&SUN_STOPS, sun_elevation).exp2()),
            sky_gain: interpolated(&SKY_STOPS, sun_elevation).exp2(),
        };
        let moon = Luminary {
            direction: toward(180.0 - MOON_ELEVATION),
            lux: MOON_LUX * night,
            sky_gain: MOON_SKY_GAIN,
        };
        Self { sun, moon, night }
    }

    /// The one that casts shadows. Both are dark when they trade places.
    pub fn luminary(&self) -> Luminary {
        if self.night > 0.0 { self.moon } else { self.sun }
    }

    pub fn starlight(&self) -> f32 {
        STARLIGHT * self.night * self.night
    }

    /// Rows of RGBA half floats, without the discs.
    pub fn panorama(&self) -> Vec<[u16; 4]> {
        let [width, height] = PANORAMA_SIZE;
        let luminaries = [self.sun, self.moon].into_iter().filter(|luminary| luminary.lux != Vec3::ZERO);
        let lights: Vec<_> = luminaries.map(Luminary::radiance).collect();
        let texel = |x: u32, y: u32| {
            let bearing = ((x as f32 + 0.5) / width as f32 - 0.5) * TAU;
            let (level, up) = ((y as f32 + 0.5) / height as f32 * PI).sin_cos();
            let ray = Vec3::new(bearing.cos() * level, up, bearing.sin() * level);
            let radiance = lights.iter().map(|light| light(ray)).sum::<Vec3>() + AIRGLOW * self.night;
            radiance.extend(1.0).to_array().map(|value| f16::from_f32(value).to_bits())
        };
        // It is the same on both sides of the sun, which is three quarters of the way across.
        let row = |y| {
            let half: Vec<_> = (width / 4..width * 3 / 4).map(|x| texel(x, y)).collect();
            let mut row: Vec<_> = half.iter().chain(half.iter().rev()).copied().collect();
            row.rotate_right(width as usize / 4);
            row
        };
        (0..height).into_par_iter().flat_map_iter(row).collect()
    }
}

/// Piecewise linear interpolation between points sorted by x, clamped at both ends.
fn interpolated(points: &[(f32, f32)], x: f32) -> f32 {
    let increment = |pair: &[(f32, f32)]| {
        (pair[1].1 - pair[0].1) * ((x - pair[0].0) / (pair[1].0 - pair[0].0)).clamp(0.0, 1.0)
    };
    points[0].1 + points.windows(2).map(increment).sum::<f32>()
}
