//! Image-based lighting (IBL) and shadow maps.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{Picture, choice, group};

/// Where image-based lighting comes from.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum EnvironmentSource {
    /// The built-in sky. `env.sun` says when its sun lights the scene.
    Sky,
    /// The same linear radiance from every side.
    #[serde(untagged)]
    Uniform([f32; 3]),
    /// An equirectangular picture of radiance.
    #[serde(untagged)]
    Picture(Picture),
}

impl EnvironmentSource {
    pub(super) fn picture(&self) -> Option<&Picture> {
        if let Self::Picture(picture) = self { Some(picture) } else { None }
    }
}

group! {
    /// Image-based lighting (IBL): the sky or an environment map.
    #[doc(alias("IBL", "image-based lighting", "environment map", "skybox"))]
    pub struct Environment {
        /// The sky, uniform radiance, or an equirectangular .hdr or .exr picture.
        pub source: EnvironmentSource = EnvironmentSource::Sky,
        /// Multiplies the environment's radiance.
        #[schemars(range(min = 0.0, max = 1e6))]
        pub intensity: f32 = 1.0,
        /// Turns it about the vertical, from +Z toward +X, in degrees.
        #[schemars(range(min = -360.0, max = 360.0))]
        pub rotation: f32 = 0.0,
        /// The height of the sky's sun above the horizon, in degrees. Below -2 a moon shines from the opposite bearing.
        #[schemars(range(min = -90.0, max = 90.0))]
        pub sun_elevation: f32 = 42.0,
        /// The bearing of the sky's sun from +Z toward +X, in degrees.
        #[schemars(range(min = -360.0, max = 360.0))]
        pub sun_azimuth: f32 = -35.0,
        /// When the sky's sun lights the scene. With `off`, an environment map's sun also casts no shadow.
        pub sun: SkySun = SkySun::Auto,
    }
}

choice! {
    /// When the built-in sky's sun lights the scene.
    pub enum SkySun {
        /// Only while the scene has no light of its own.
        Auto,
        /// Whatever point and spot lights there are. It gives way only to a directional light of the scene's.
        On,
        /// Never.
        Off,
    }
}

group! {
    /// Shadow maps: cascaded for the sun, and filtered with PCF or PCSS.
    #[doc(alias("CSM", "cascaded shadow maps", "PCF"))]
    pub struct Shadows {
        /// Whether lights cast shadows.
        pub enabled: bool = true,
        /// How many cascades the sun's shadow map is split into.
        #[schemars(range(min = 1, max = 4))]
        pub cascades: u32 = 4,
        /// The side of each cascade, in texels.
        #[schemars(range(min = 64, max = 8192))]
        pub size: u32 = 2048,
        /// How far from the camera the sun's shadows reach; unset, it follows what the camera sees.
        #[schemars(range(min = 1e-6, max = 1e9))]
        pub distance: Option<f32> = None,
        /// How many lights besides the sun may cast: those in view that are brightest at the camera.
        #[schemars(range(min = 0, max = 32))]
        pub lamps: u32 = 8,
        /// The side of each of a point light's six maps, in texels. A spot light's one map has twice that.
        #[schemars(range(min = 64, max = 2048))]
        pub lamp_size: u32 = 512,
        /// Whether edges soften with distance from the caster (PCSS). Toon surfaces keep crisp ones.
        #[doc(alias = "PCSS")]
        pub soft: bool = false,
        /// The angle that a directional light spans, in degrees, for soft edges.
        #[schemars(range(min = 0.0, max = 20.0))]
        pub sun_angle: f32 = 0.53,
        /// The radius of point and spot lights, for soft edges. What lies within it casts no shadow.
        #[schemars(range(min = 0.0, max = 1e6))]
        pub lamp_radius: f32 = 0.05,
        /// It has no effect, since `gi` shadows the environment, and is kept so that older files load.
        pub environment: bool = true,
        /// Whether shadow maps are cached while their light and casters stay still.
        pub cache: bool = true,
    }
}
