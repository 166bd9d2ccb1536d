//! The lab with no window, for `lavis samples material-lab -o OUT.png`.

use std::path::Path;

use anyhow::Result;
use egui::{Pos2, RawInput, Rect, Vec2};

use super::{Lab, layout::MIN_SIZE};
use crate::{
    files::ends_in,
    headless::{PictureFile, on_device, set_up},
    options::Options,
    stage::Source,
};

/// Whether the panels fit in such a picture. Linear radiance never has them.
pub fn has_room(options: &Options, path: &Path) -> bool {
    let [width, height] = options.shot.size.map(|side| side as f32);
    width >= MIN_SIZE.x && height >= MIN_SIZE.y && ends_in(path, "png")
}

#[allow(unsafe_code)]
pub fn write_still(source: Source, options: &Options, path: &Path) -> Result<()> {
    /// egui measures its panels in the first frames.
    const MIN_FRAMES: u32 = 3;
    let file = PictureFile::claim(path, options)?;
    let screen = Rect::from_min_size(Pos2::ZERO, Vec2::from(options.shot.size.map(|side| side as f32)));
    let bytes = on_device(options, |device| {
        let (stage, mut host) = set_up(device, source, options, file.pixels)?;
        let mut lab = Lab::new(host.renderer_mut().scene(), options)?;
        lab.apply(host.renderer_mut().scene_mut(), stage.seconds)?;
        host.upload()?;
        let (context, mut painter) = (egui::Context::default(), lavis::EguiPainter::default());
        context.set_theme(egui::Theme::Dark);
        let (mut frames, mut is_settled) = (0, false);
        while frames < MIN_FRAMES || !is_settled {
            let input =
                RawInput { screen_rect: Some(screen), time: Some(frames.into()), ..RawInput::default() };
            let output = context.run_ui(input, |ui| lab.show(ui, &mut false));
            painter.update(output.textures_delta, context.tessellate(output.shapes, 1.0), 1.0);
            // SAFETY: the passes read only what they declare, and stay in bounds.
            unsafe {
                host.frame(stage.time(0, 1.0 / 24.0), |frame, target| {
                    let pictures;
                    (pictures, is_settled) = lab.draw(frame, stage.camera, &stage.settings)?;
                    painter.paint(frame.graph(), target, &pictures);
                    Ok(())
                })
            }?;
            frames += 1;
        }
        Ok(host.read()?)
    })?;
    file.write(bytes)
}
