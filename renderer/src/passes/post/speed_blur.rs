//! Radial blur that closes in from the edge of the view as the camera gains speed.

use lavis_shaders::speed_blur::Bindings;

use crate::{
    graph::{Graph, Image, Load},
    passes::temporal::state::Movement,
    settings::SpeedBlur,
};

pub fn speed_blur(
    graph: &mut Graph,
    radiance: Image,
    movement: Movement,
    blur: &SpeedBlur,
    view_scale: f32,
) -> Image {
    let Some(speed) = movement.speed.filter(|speed| blur.enabled && *speed > 0.0) else { return radiance };
    let anticipated = speed + blur.anticipation * movement.acceleration.unwrap_or(0.0).max(0.0);
    let full = blur.full_speed.unwrap_or(view_scale);
    let strength = (anticipated / full.max(1e-6)).min(1.0);
    let bindings = Bindings {
        radiance,
        streak: blur.length * strength,
        clear: 1.0 + (blur.clear - 1.0) * strength.sqrt(),
    };
    let blurred = graph.image_like("speed blurred", radiance);
    graph.raster("speed blur", bindings).color(blurred, Load::Discard).fullscreen();
    blurred
}
