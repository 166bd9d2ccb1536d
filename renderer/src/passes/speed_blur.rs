//! Radial streaks that close in from the edge of the view as the camera gains speed.

use lavis_shaders::speed_blur::Bindings;

use super::World;
use crate::graph::{Graph, Image, Load};

pub fn blur(graph: &mut Graph, world: World, radiance: Image) -> Image {
    let (blur, travel) = (&world.settings.speed_blur, world.moment.travel);
    let Some(speed) = travel.speed.filter(|speed| blur.enabled && *speed > 0.0) else { return radiance };
    let felt = speed + blur.anticipation * travel.acceleration.unwrap_or(0.0).max(0.0);
    let full = blur.full_speed.unwrap_or(world.gpu_scene.extent.boxes.subject.radius());
    let rush = (felt / full.max(1e-6)).min(1.0);
    let bindings =
        Bindings { radiance, streak: blur.length * rush, clear: 1.0 + (blur.clear - 1.0) * rush.sqrt() };
    let blurred = graph.image_like("speed blurred", radiance);
    graph.raster("speed blur", bindings).color(blurred, Load::Discard).fullscreen();
    blurred
}
