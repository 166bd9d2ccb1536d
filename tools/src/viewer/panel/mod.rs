//! The panel: settings, the animation's timeline, and what each pass costs.

mod controls;
pub mod costs;
mod images;
mod scene;

use std::path::PathBuf;

use anyhow::Result;
use egui::Ui;
use lavis::{EguiPainter, scene::Scene};
use winit::{event::WindowEvent, window::Window};

use super::session::Session;
use crate::lab::Lab;
use controls::Controls;
use costs::Costs;
use images::Images;

const WIDTH: f32 = 330.0;
const SCENE_WIDTH: f32 = 270.0;
/// A window that would have less room left for the picture lists the scene only while something is selected.
const MIN_PICTURE_WIDTH: f32 = 150.0;

pub struct Panel {
    pub is_open: bool,
    pub painter: EguiPainter,
    /// It fills the window, and draws the picture within itself.
    pub lab: Option<Lab>,
    input: egui_winit::State,
    contents: Contents,
}

struct Contents {
    controls: Controls,
    images: Images,
    file: String,
    wants_times: bool,
}

impl Panel {
    pub fn new(window: &Window, file: Option<&PathBuf>) -> Self {
        let context = egui::Context::default();
        context.set_theme(egui::Theme::Dark);
        let scale = Some(window.scale_factor() as f32);
        let file = file.map_or("settings.json".into(), |path| path.display().to_string());
        Self {
            is_open: false,
            painter: EguiPainter::default(),
            lab: None,
            input: egui_winit::State::new(context, egui::ViewportId::ROOT, window, scale, None, None),
            contents: Contents {
                controls: Controls::default(),
                images: Images::default(),
                file,
                wants_times: false,
            },
        }
    }

    /// Returns whether the event was meant for the panel alone.
    pub fn handle(&mut self, window: &Window, event: &WindowEvent) -> bool {
        self.input.on_window_event(window, event).consumed && (self.is_open || self.lab.is_some())
    }

    pub fn wants_times(&self) -> bool {
        self.is_open && self.contents.wants_times
    }

    pub fn images(&self) -> &Images {
        &self.contents.images
    }

    /// The setting that waits for a dropped picture.
    pub fn take_slot(&mut self) -> Option<&'static str> {
        self.contents.controls.slot.take()
    }

    pub fn run(&mut self, window: &Window, session: &mut Session, scene: &Scene, costs: &Costs) {
        let context = self.input.egui_ctx().clone();
        let output = context.run_ui(self.input.take_egui_input(window), |ui| {
            if self.is_open {
                egui::Panel::left("panel").default_size(WIDTH).show(ui, |ui| {
                    let result =
                        egui::ScrollArea::vertical().show(ui, |ui| self.contents.show(ui, session, costs));
                    session.report(result.inner);
                });
                let has_room = ui.available_width() >= SCENE_WIDTH + MIN_PICTURE_WIDTH;
                if self.lab.is_none() && (has_room || session.selection.node.is_some()) {
                    egui::Panel::right("scene").default_size(SCENE_WIDTH).show(ui, |ui| {
                        let result =
                            egui::ScrollArea::vertical().show(ui, |ui| scene::show(ui, session, scene));
                        session.report(result.inner);
                    });
                }
            }
            if let Some(lab) = &mut self.lab {
                lab.show(ui, &mut session.is_playing);
            }
            if let Some(notice) = session.notice() {
                egui::Area::new(egui::Id::unique("notice"))
                    .anchor(egui::Align2::CENTER_BOTTOM, [0.0, -8.0])
                    .show(ui, |ui| {
                        egui::Frame::popup(ui.style()).show(ui, |ui| ui.strong(notice));
                    });
            }
        });
        self.input.handle_platform_output(window, output.platform_output);
        let primitives = context.tessellate(output.shapes, output.pixels_per_point);
        self.painter.update(output.textures_delta, primitives, output.pixels_per_point);
    }
}

impl Contents {
    fn show(&mut self, ui: &mut Ui, session: &mut Session, costs: &Costs) -> Result<()> {
        ui.add_space(4.0);
        ui.horizontal(|ui| {
            let (save, load) = (ui.button("Save").clicked(), ui.button("Load").clicked());
            ui.text_edit_singleline(&mut self.file);
            if save {
                session.save_settings(self.file.as_ref());
            } else if load {
                session.load_settings(self.file.as_ref());
            }
        });
        let set = self.controls.show(ui, &mut session.stage.settings);
        ui.separator();
        timeline(ui, session);
        self.wants_times = ui.collapsing("Passes and memory", |ui| costs.show(ui)).body_returned.is_some();
        self.images.choose(ui);
        Ok(set?)
    }
}

fn timeline(ui: &mut Ui, session: &mut Session) {
    let stage = &mut session.stage;
    let Some(mut clip) = stage.clip else { return };
    let clips = &stage.rig.clips;
    let mut time = stage.seconds_in_clip();
    let name = |index: usize| format!("{index} {}", clips[index].name);
    let switched =
        egui::ComboBox::from_label("animation").show_index(ui, &mut clip, clips.len(), name).changed();
    let scrubbed = ui.horizontal(|ui| {
        session.is_playing ^= ui.button(if session.is_playing { "Pause" } else { "Play" }).clicked();
        let slider = egui::Slider::new(&mut time, 0.0..=clips[clip].duration()).suffix(" s");
        ui.add(slider.clamping(egui::SliderClamping::Edits)).changed()
    });
    session.is_playing &= !scrubbed.inner;
    if switched || scrubbed.inner {
        stage.clip = Some(clip);
        session.seek(if switched { 0.0 } else { time });
    }
}
