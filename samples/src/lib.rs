//! The samples of the Lavis renderer: one short file for each technique.

mod animation;
mod custom_material;
mod depth_of_field;
mod fire;
mod fog;
mod glow_and_bloom;
mod indirect_light;
mod kit;
pub mod lessons;
mod many_lights;
mod material_lab;
mod mirror;
mod motion_blur;
mod night_town;
mod outlines;
mod particles;
mod pbr;
mod shadows;
mod toon;
mod town;
mod water;

#[allow(missing_docs, clippy::all)]
mod shaders {
    include!(concat!(env!("OUT_DIR"), "/shaders.rs"));
}

use lavis::{
    Result,
    scene::{Camera, Rig, Scene},
    settings::Settings,
};

/// Every sample. The first is what `lavis` shows when it is given no file.
pub const SAMPLES: &[Sample] = &[
    Sample { name: "town", about: "A toon town beside a lake", make: town::make },
    Sample { name: "pbr", about: "Metal, plastic, coats, cloth and glass in a studio", make: pbr::make },
    Sample {
        name: "shadows",
        about: "Soft shadows from a sun, a spot light and a lantern",
        make: shadows::make,
    },
    Sample { name: "many-lights", about: "Ten thousand lamps", make: many_lights::make },
    Sample {
        name: "indirect-light",
        about: "Colored walls light a room, over a polished floor",
        make: indirect_light::make,
    },
    Sample { name: "mirror", about: "Smooth and rough mirrors over a polished floor", make: mirror::make },
    Sample { name: "water", about: "A shore with glitter, foam and clear shallows", make: water::make },
    Sample {
        name: "material-lab",
        about: "A procedural material beside its JSON, maps and BRDF terms",
        make: material_lab::make,
    },
    Sample {
        name: "custom-material",
        about: "A banner that its own GLSL waves and paints",
        make: custom_material::make,
    },
    Sample { name: "toon", about: "Bands, a shade color, a ramp, a rim and soft steps", make: toon::make },
    Sample { name: "outlines", about: "Edges, hull and wire, near and far", make: outlines::make },
    Sample {
        name: "animation",
        about: "A skinned character with ink, shadow and reflection",
        make: animation::make,
    },
    Sample { name: "fog", about: "Sunbeams and mist in a flooded hall", make: fog::make },
    Sample { name: "particles", about: "Toon steam, bouncing sparks, and a fire", make: particles::make },
    Sample {
        name: "night-town",
        about: "The town at night: lamps, mist, a fire and a moving boat",
        make: night_town::make,
    },
    Sample { name: "glow-and-bloom", about: "Neon and candles at night", make: glow_and_bloom::make },
    Sample { name: "depth-of-field", about: "Chess through a fast lens", make: depth_of_field::make },
    Sample { name: "motion-blur", about: "A toy train and pinwheels", make: motion_blur::make },
];

/// How each sample should look at 320×180: the name of a PNG file, and its bytes.
pub const REFERENCES: &[(&str, &[u8])] = include!(concat!(env!("OUT_DIR"), "/references.rs"));

/// A scene made in code.
#[derive(Clone, Copy, Debug)]
pub struct Sample {
    /// What `lavis samples NAME` knows it by.
    pub name: &'static str,
    /// One line on what it shows.
    pub about: &'static str,
    make: fn() -> Result<Made>,
}

impl Sample {
    /// Builds it.
    pub fn make(&self) -> Result<Made> {
        (self.make)()
    }
}

/// What a sample builds.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Made {
    /// What to draw.
    pub scene: Scene,
    /// From where.
    pub camera: Camera,
    /// How.
    pub settings: Settings,
    /// What moves; its first clip plays.
    pub rig: Rig,
}

/// The town by the water.
pub fn town() -> &'static Sample {
    &SAMPLES[0]
}
