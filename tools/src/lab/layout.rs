//! What the lab shows where: the texts on the left, thumbnails below, and sliders and matrices on the right.

use egui::{Color32, Panel, Rect, RichText, ScrollArea, TextEdit, TextureId, Ui, Vec2, pos2};
use lavis::{glam::Mat4, scene::Procedural};

use super::{Lab, THUMBNAILS, sliders};
use crate::{files::Output, options::read_material};

/// In points. A smaller window shows the picture alone.
pub const MIN_SIZE: Vec2 = Vec2::new(760.0, 420.0);
const SLIDERS_WIDTH: f32 = 270.0;
const FONT_SIZE: f32 = 10.5;

impl Lab {
    pub fn show(&mut self, ui: &mut Ui, is_turning: &mut bool) {
        let whole = ui.available_rect_before_wrap();
        ui.painter().rect_filled(whole, 0.0, Color32::BLACK);
        self.sizes.clear();
        let mut thumbnails = Vec::new();
        if whole.width() >= MIN_SIZE.x && whole.height() >= MIN_SIZE.y {
            Panel::left("texts").default_size(whole.width() * 0.33).show(ui, |ui| self.show_texts(ui));
            thumbnails = Panel::bottom("thumbnails").resizable(false).show(ui, lay_out_thumbnails).inner;
            Panel::right("numbers").resizable(false).exact_size(SLIDERS_WIDTH).show(ui, |ui| {
                ScrollArea::vertical().show(ui, |ui| self.show_numbers(ui, is_turning));
            });
        }
        // No widget lies over the picture, so the mouse steers the camera there.
        for rect in [ui.available_rect_before_wrap()].into_iter().chain(thumbnails) {
            let scale = ui.pixels_per_point();
            let (corner, size) =
                ((rect.min * scale).round(), (rect.size() * scale).round().max(Vec2::splat(1.0)));
            let (id, all) =
                (TextureId::User(self.sizes.len() as u64), Rect::from_x_y_ranges(0.0..=1.0, 0.0..=1.0));
            let rect = Rect::from_min_size(pos2(corner.x / scale, corner.y / scale), size / scale);
            ui.painter().with_clip_rect(whole).image(id, rect, all, Color32::WHITE);
            self.sizes.push([size.x as u32, size.y as u32]);
        }
    }

    fn show_texts(&mut self, ui: &mut Ui) {
        ui.add_space(4.0);
        ui.strong("Object");
        show_text(ui, "object", &mut self.object.text, self.object.error.as_deref(), 110.0);
        ui.separator();
        ui.horizontal_wrapped(|ui| {
            ui.strong("Material");
            for (name, text) in Procedural::BUILT_IN {
                if ui.selectable_label(self.material.text == *text, *name).clicked() {
                    self.material.text = (*text).into();
                }
            }
        });
        ui.horizontal(|ui| {
            if ui.button("Save").clicked() {
                let saved =
                    Output::claim(self.file.as_ref()).and_then(|file| file.write_text(&self.material.text));
                self.file_error = saved.err().map(|error| format!("{error:#}"));
            }
            if ui.button("Load").clicked() {
                let loaded = read_material(&self.file).map(|text| self.material.text = text);
                self.file_error = loaded.err().map(|error| format!("{error:#}"));
            }
            ui.text_edit_singleline(&mut self.file);
        });
        let error = self.material.error.as_deref().or(self.file_error.as_deref());
        show_text(ui, "material", &mut self.material.text, error, f32::INFINITY);
    }

    fn show_numbers(&mut self, ui: &mut Ui, is_turning: &mut bool) {
        ui.add_space(4.0);
        ui.checkbox(is_turning, "turntable");
        sliders::for_object(ui, &mut self.object.text);
        ui.separator();
        sliders::for_material(ui, &mut self.material.text);
        ui.separator();
        for (name, matrix) in ["Model", "View", "Projection"].into_iter().zip(self.matrices) {
            ui.strong(name);
            ui.label(RichText::new(rows(matrix)).monospace().size(FONT_SIZE).strong());
        }
    }
}

fn show_text(ui: &mut Ui, id: &str, text: &mut String, error: Option<&str>, height: f32) {
    // Always there, or the editor would get another identity and lose the cursor.
    ui.scope(|ui| error.map(|error| ui.colored_label(ui.visuals().error_fg_color, error)));
    ScrollArea::vertical().id_salt(id).max_height(height).show(ui, |ui| {
        let editor = TextEdit::multiline(text).code_editor().font(egui::FontId::monospace(FONT_SIZE));
        ui.add(editor.desired_width(f32::INFINITY));
    });
}

fn lay_out_thumbnails(ui: &mut Ui) -> Vec<Rect> {
    const LARGEST: f32 = 160.0;
    ui.add_space(4.0);
    ui.columns(THUMBNAILS.len(), |columns| {
        let place = |(ui, (name, _)): (&mut Ui, (&str, _))| {
            let (_, rect) = ui.allocate_space(Vec2::splat(ui.available_width().min(LARGEST).floor()));
            ui.add(egui::Label::new(name).truncate());
            rect
        };
        columns.iter_mut().zip(THUMBNAILS).map(place).collect()
    })
}

fn rows(matrix: Mat4) -> String {
    // Adding 0 drops the sign of a negative zero.
    let row = |row| matrix.row(row).to_array().map(|number| format!("{:9.4}", number + 0.0)).concat();
    [0, 1, 2, 3].map(row).join("\n")
}
