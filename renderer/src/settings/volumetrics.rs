//! Volumetric fog, heat haze and particles.

use super::group;

group! {
    /// Volumetric fog: a uniform part, and height fog (mist) that thins exponentially.
    #[doc(alias("volumetric fog", "height fog"))]
    pub struct Fog {
        /// Whether there is fog.
        pub enabled: bool = false,
        /// The uniform part's extinction: light falls to 1/e in 1/density world units. Unset, it follows the view's scale.
        #[schemars(range(min = 0.0, max = 1e6))]
        pub density: Option<f32> = None,
        /// The mist's extinction at `mist_level` and below.
        #[schemars(range(min = 0.0, max = 1e6))]
        pub mist_density: f32 = 0.0,
        /// The height above which the mist thins; unset, the lowest point that the view first saw.
        #[schemars(range(min = -1e9, max = 1e9))]
        pub mist_level: Option<f32> = None,
        /// The rise over which the mist thins to 1/e; unset, it follows the view's scale.
        #[schemars(range(min = 1e-6, max = 1e9))]
        pub mist_falloff: Option<f32> = None,
        /// How far from the camera fog ends, so that the sky shows through; unset, it never does.
        #[schemars(range(min = 1e-6, max = 1e9))]
        pub end: Option<f32> = None,
        /// The single-scattering albedo: white for water, dark for smoke.
        #[schemars(inner(range(min = 0.0, max = 1.0)))]
        pub color: [f32; 3] = [1.0; 3],
        /// The phase function's g: 0 scatters evenly, and near 1 the air shines round each light.
        #[schemars(range(min = -0.95, max = 0.95))]
        pub anisotropy: f32 = 0.5,
        /// Multiplies the environment's light in the fog. Without `gi` nothing shadows it, so lower it indoors.
        #[schemars(range(min = 0.0, max = 100.0))]
        pub ambient: f32 = 1.0,
        /// Whether shadows and lamps show in the air as light shafts. Off, only the sky and the unshadowed sun light it.
        #[doc(alias("light shafts", "god rays", "froxel"))]
        pub beams: bool = true,
        /// How far from the camera the froxel volume for light shafts reaches; unset, it follows the view's scale.
        #[schemars(range(min = 1e-6, max = 1e9))]
        pub beam_distance: Option<f32> = None,
        /// The froxel volume's height, in cells, whatever the picture's size.
        #[schemars(range(min = 8, max = 360))]
        pub rows: u32 = 90,
        /// The froxel volume's depth, in cells.
        #[schemars(range(min = 8, max = 256))]
        pub slices: u32 = 48,
    }
}

group! {
    /// Heat haze: refraction in the scene's volumes of hot air.
    #[doc(alias = "heat distortion")]
    pub struct HeatHaze {
        /// Whether volumes of heat bend light.
        pub enabled: bool = true,
        /// Multiplies each volume's bend.
        #[schemars(range(min = 0.0, max = 100.0))]
        pub strength: f32 = 1.0,
    }
}

group! {
    /// Settings for all of the scene's particle emitters.
    pub struct Particles {
        /// The air's velocity, which a particle takes on by its drag.
        #[schemars(inner(range(min = -1e6, max = 1e6)))]
        pub wind: [f32; 3] = [0.0; 3],
        /// Steps of the simulation in a second, whatever the frame rate. More refine collisions and turbulence.
        #[schemars(range(min = 10, max = 240))]
        pub step_rate: u32 = 60,
    }
}
