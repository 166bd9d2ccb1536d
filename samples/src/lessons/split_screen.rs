//! Several views in one frame. One is drawn into the host's own image, which a material shows on a screen in the
//! scene. Two more, one PBR and one toon, share the target.

use std::{f32::consts::FRAC_PI_2, sync::Arc};

use anyhow::Result;
use lavis::{
    Time, View,
    ash::vk::{Format, ImageUsageFlags as Usage},
    glam::{Affine3A, Vec2, Vec3},
    gpu::{self, Access, ImageDesc},
    graph::{Blend, Load},
    scene::{Camera, Material, Slot, Texture, shapes},
    settings::Style,
};
use lavis_platform::{Headless, Pixels};

use super::{LessonContext, still_life};
use crate::{
    kit::{at, place},
    shaders::inset,
};

pub fn draw(context: &LessonContext) -> Result<Vec<u8>> {
    let (mut scene, camera, mut settings) = still_life::make()?;
    let feed = scene.add_texture(Texture::from_fn("feed", [1, 1], |_, _| [0, 0, 0, 255]));
    let screen = Material::unlit(Vec3::ONE).with_map(Slot::BaseColor, feed);
    place(
        &mut scene,
        shapes::plane(Vec2::new(2.0, 1.5)),
        screen,
        at(-1.3, 2.7, -2.2) * Affine3A::from_rotation_x(FRAC_PI_2),
    )?;
    let desc = ImageDesc::new(Format::R8G8B8A8_SRGB, [256, 192]);
    let lent =
        Arc::new(gpu::Image::new(&context.device, "feed", desc, Usage::SAMPLED | Usage::TRANSFER_DST)?);

    let mut host = Headless::new(&context.device, context.size, Pixels::Srgb8)?;
    host.renderer_mut().set_scene(scene)?;
    host.upload()?;
    host.renderer_mut().lend_image(feed, lent.clone())?;
    // SAFETY: the passes read only what they declare, and stay in bounds.
    unsafe {
        host.frame(Time::default(), |frame, target| {
            context.watch(frame.graph());
            // Every view's materials may read the lent image, so no view draws straight into it.
            let graph = frame.graph();
            let lent = graph.import_image("feed", &lent, Access::NONE, Access::SAMPLED);
            let fresh = graph.image("fresh", desc);
            graph.clear_image("blank the feed", lent, [0.0; 4]);
            graph.make_ready(lent, Access::SAMPLED);
            let overhead = Camera::looking_at(Vec3::new(0.0, 5.0, -1.5), Vec3::new(0.0, 0.6, 0.0));
            frame.draw(&View::new(overhead, fresh).named("overhead"), &settings)?;
            frame.graph().copy_image("fill the feed", fresh, lent);
            frame.graph().make_ready(lent, Access::SAMPLED);

            let half =
                ImageDesc::new(frame.graph().format(target), [context.size[0].div_ceil(2), context.size[1]]);
            for (name, style, left) in [("left", Style::Pbr, 0), ("right", Style::Toon, context.size[0] / 2)]
            {
                (settings.style, settings.outline.enabled) = (Some(style), style == Style::Toon);
                let source = frame.graph().image(name, half);
                frame.draw(&View::new(camera, source).named(name), &settings)?;
                let load = if left == 0 { Load::Discard } else { Load::Keep(Blend::Over) };
                frame
                    .graph()
                    .raster("inset", inset::Bindings { source, left })
                    .color(target, load)
                    .fullscreen();
            }
            Ok(())
        })
    }?;
    context.read(host)
}
