//! The samples of the Lavis renderer: one short file for each technique.

mod animation;
mod characters;
mod custom_material;
mod depth_of_field;
mod fire;
mod fog;
mod glow_and_bloom;
mod hatching;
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
mod sunlit_room;
mod toon;
mod town;
mod water;
mod watercolor;

#[allow(missing_docs, clippy::all)]
mod shaders {
    include!(concat!(env!("OUT_DIR"), "/shaders.rs"));
}

use lavis::{
    Renderer, Result,
    scene::{Camera, Rig, Scene},
    settings::Settings,
};

/// Every sample. The first is what `lavis` shows when it is given no file.
pub const SAMPLES: &[Sample] = &[
    Sample::new("town", "A toon town beside a lake", town::make),
    Sample::new("pbr", "Metal, plastic, coats, cloth and glass in a studio", pbr::make),
    Sample::new("shadows", "Soft shadows from a sun, a spot light and a lantern", shadows::make),
    Sample::new("many-lights", "Ten thousand lamps", many_lights::make),
    Sample::new("indirect-light", "Colored walls light a room, over a polished floor", indirect_light::make),
    Sample::new(
        "sunlit-room",
        "A furnished room, lit by a sun that moves past its windows",
        sunlit_room::make,
    ),
    Sample::new("mirror", "Smooth and rough mirrors over a polished floor", mirror::make),
    Sample::new("water", "A shore with glitter, foam and clear shallows", water::make),
    Sample::new(
        "material-lab",
        "A procedural material beside its JSON, maps and BRDF terms",
        material_lab::make,
    ),
    Sample {
        lend: custom_material::lend_dye,
        ..Sample::new("custom-material", "A banner that its own GLSL waves and paints", custom_material::make)
    },
    Sample::new("toon", "Bands, a shade color, a ramp, a rim and soft steps", toon::make),
    Sample::new("outlines", "Edges, hull and wire, near and far", outlines::make),
    Sample::new("hatching", "The town as a pen drawing, with brush lines", hatching::make),
    Sample::new("watercolor", "The town in watercolor", watercolor::make),
    Sample::new(
        "characters",
        "A face shadow map, sphered hair with a highlight, and painted ink",
        characters::make,
    ),
    Sample::new("animation", "A skinned character with ink, shadow and reflection", animation::make),
    Sample::new("fog", "Sunbeams and mist in a flooded hall", fog::make),
    Sample::new("particles", "Toon steam, bouncing sparks, and a fire", particles::make),
    Sample::new("night-town", "The town at night: lamps, mist, a fire and a moving boat", night_town::make),
    Sample::new("glow-and-bloom", "Neon and candles at night", glow_and_bloom::make),
    Sample::new("depth-of-field", "Chess through a fast lens", depth_of_field::make),
    Sample::new("motion-blur", "A toy train and pinwheels", motion_blur::make),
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
    lend: fn(&mut Renderer) -> Result<()>,
}

impl Sample {
    const fn new(name: &'static str, about: &'static str, make: fn() -> Result<Made>) -> Self {
        Self { name, about, make, lend: |_| Ok(()) }
    }

    /// Builds it.
    pub fn make(&self) -> Result<Made> {
        (self.make)()
    }

    /// Gives a renderer that holds its scene the host's images that it shows, if it has any.
    pub fn lend_images(&self, renderer: &mut Renderer) -> Result<()> {
        (self.lend)(renderer)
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
