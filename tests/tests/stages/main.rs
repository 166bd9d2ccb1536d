//! A host's passes and stages, and the GLSL that is promised to them. The shaders are in `tests/glsl/`.

mod custom_materials;
mod inputs;
mod replacing;
mod shading;
mod views;

#[allow(missing_docs, unused, clippy::all)]
mod shaders {
    include!(concat!(env!("OUT_DIR"), "/shaders.rs"));
}

use std::f32::consts::{PI, SQRT_2};

use lavis::{
    Frame, Illumination, Result, StageInputs, Stages, Time, View,
    glam::{Affine3A, Vec3, Vec4},
    graph::{Graph, Image, Load},
    scene::{InstanceId, Light, Material, Scene, shapes},
    settings::Settings,
};
use lavis_tests::{Picture, Studio, at, darkroom, front, place, rough, square};

/// Through `front`, a unit is 8 pixels.
const SIZE: [u32; 2] = [32, 32];

/// The pixel whose top left corner is at that point.
fn seen(picture: &Picture, x: f32, y: f32) -> Vec3 {
    picture.rgb(((2.0 + x) * 8.0) as u32, ((2.0 - y) * 8.0) as u32)
}

/// A wall of side 8 at z = 0.
fn wall(material: Material) -> (Scene, InstanceId) {
    let mut scene = Scene::new();
    let wall = place(&mut scene, square(8.0), material, Affine3A::IDENTITY);
    (scene, wall)
}

/// At 45°, it gives a rough white wall a radiance of 1.
fn sun() -> Light {
    Light::directional(Vec3::new(-1.0, 0.0, -1.0), Vec3::ONE, PI * SQRT_2)
}

/// A white wall in the sun, and a card of side 1 at (1, 0, 1), whose shadow falls on the origin.
fn sunlit() -> Studio {
    let (mut scene, _) = wall(rough(Vec3::ONE));
    place(&mut scene, shapes::cuboid(Vec3::new(1.0, 1.0, 0.02)), rough(Vec3::ONE), at(1.0, 0.0, 1.0));
    scene.add_light(sun()).unwrap();
    Studio::new(scene, SIZE)
}

/// The darkroom, with small shadow maps.
fn shadowed() -> Settings {
    let mut settings = darkroom();
    let shadows = &mut settings.shadows;
    (shadows.enabled, shadows.size, shadows.cascades, shadows.lamp_size) = (true, 256, 1, 64);
    settings
}

/// A frame with some stages of a test's own. It is a macro because they last only as long as the frame.
macro_rules! draw {
    ($studio:expr, $camera:expr, $settings:expr, $stages:expr) => {{
        let drawn = $studio.frame(lavis::Time::default(), |frame, target| {
            frame.draw_stages(&lavis::View::new($camera, target), $settings, $stages).map(drop)
        });
        drawn.map(|()| $studio.read())
    }};
}
use draw;

fn scale(graph: &mut Graph, source: Image, factor: Vec4, target: Image) {
    graph
        .raster("scale", shaders::scale::Bindings { source, factor })
        .color(target, Load::Discard)
        .fullscreen();
}

/// The image that `passes` make after an ordinary frame.
fn after_frame(
    studio: &mut Studio,
    settings: &Settings,
    passes: impl FnOnce(&mut Frame, &StageInputs) -> Result<Image>,
) -> Result<Picture> {
    studio.frame(Time::default(), |frame, target| {
        let drawn = frame.draw_stages(&View::new(front(), target), settings, Stages::default())?;
        let made = passes(frame, &drawn.inputs)?;
        scale(frame.graph(), made, Vec4::ONE, target);
        Ok(())
    })?;
    Ok(studio.read())
}

fn lambert(graph: &mut Graph, inputs: &StageInputs, light: Illumination, offset: Vec3) -> Image {
    let (lit, StageInputs { view, gbuffer, .. }) = (inputs.color_image(graph, "lit"), *inputs);
    let Illumination { lights, shadows, .. } = light;
    let bindings = shaders::lambert::Bindings { view, gbuffer, lights, shadows, lit, offset };
    graph.compute("Lambert", bindings).dispatch_over(lit);
    lit
}
