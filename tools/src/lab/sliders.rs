//! Controls for the numbers and colors of a JSON text. Each rewrites its own value and no other byte.

use std::{collections::BTreeMap, ops::RangeInclusive};

use egui::{Color32, DragValue, Slider, SliderClamping, Ui};
use serde_json::value::RawValue;

/// Finds the values in a text, and gathers a change to one.
struct Sliders<'a> {
    text: &'a str,
    /// A part of `text`, and what takes its place.
    change: Option<(&'a str, String)>,
}

/// A slider for each number of the object's placement.
pub fn for_object(ui: &mut Ui, text: &mut String) {
    edit(ui, text, "object sliders", |ui, sliders| {
        ui.spacing_mut().slider_width = 52.0;
        for (key, range) in [("position", -1.0..=1.0), ("rotation", -180.0..=180.0), ("scale", 0.1..=2.0)] {
            let list = field(sliders.text, key).and_then(|list| serde_json::from_str(list).ok());
            let numbers: Vec<&RawValue> = list.unwrap_or_default();
            ui.label(key);
            ui.horizontal(|ui| {
                numbers.iter().take(3).for_each(|raw| sliders.number(ui, raw.get(), Some(range.clone())));
            });
            ui.end_row();
        }
    });
}

/// A control for each of the material's parameters.
pub fn for_material(ui: &mut Ui, text: &mut String) {
    edit(ui, text, "material sliders", |ui, sliders| {
        ui.spacing_mut().slider_width = 130.0;
        for (name, raw) in field(sliders.text, "parameters").map(entries).unwrap_or_default() {
            ui.label(name.replace('_', " "));
            let bound = |key| field(raw, key)?.parse::<f64>().ok();
            match (field(raw, "value"), bound("min"), bound("max")) {
                (Some(value), Some(min), Some(max)) if min < max && (max - min).is_finite() => {
                    sliders.number(ui, value, Some(min..=max));
                }
                _ if raw.starts_with(['"', '[']) => sliders.color(ui, raw),
                _ => sliders.number(ui, raw, None),
            }
            ui.end_row();
        }
    });
}

fn edit(ui: &mut Ui, text: &mut String, id: &str, rows: impl FnOnce(&mut Ui, &mut Sliders)) {
    let mut sliders = Sliders { text, change: None };
    ui.scope(|ui| egui::Grid::new(id).show(ui, |ui| rows(ui, &mut sliders)));
    if let Some((old, new)) = sliders.change {
        let start = old.as_ptr().addr() - text.as_ptr().addr();
        text.replace_range(start..start + old.len(), &new);
    }
}

impl<'a> Sliders<'a> {
    fn number(&mut self, ui: &mut Ui, raw: &'a str, range: Option<RangeInclusive<f64>>) {
        let Some(mut number) = raw.parse::<f64>().ok().filter(|number| number.is_finite()) else { return };
        let speed = (number.abs() / 100.0).max(1e-4);
        let control = match range {
            Some(range) => {
                ui.add(Slider::new(&mut number, range).clamping(SliderClamping::Edits).show_value(false))
            }
            None => ui.add(DragValue::new(&mut number).speed(speed)),
        };
        if control.on_hover_text(raw).changed() {
            self.change = Some((raw, (number as f32).to_string()));
        }
    }

    fn color(&mut self, ui: &mut Ui, raw: &'a str) {
        if let Ok(mut linear) = serde_json::from_str::<[f32; 3]>(raw) {
            if ui.color_edit_button_rgb(&mut linear).changed() {
                self.change = Some((raw, format!("{linear:.4?}")));
            }
        } else if let Ok(color) = Color32::from_hex(raw.trim_matches('"')) {
            let mut bytes = [color.r(), color.g(), color.b()];
            if ui.color_edit_button_srgb(&mut bytes).changed() {
                let [red, green, blue] = bytes;
                self.change = Some((raw, format!("\"#{red:02x}{green:02x}{blue:02x}\"")));
            }
        }
    }
}

/// An object's keys and the text of their values, in the order in which they are written.
fn entries(object: &str) -> Vec<(String, &str)> {
    let map: BTreeMap<String, &RawValue> = serde_json::from_str(object).unwrap_or_default();
    let mut entries: Vec<_> = map.into_iter().map(|(key, value)| (key, value.get())).collect();
    entries.sort_by_key(|(_, value)| value.as_ptr());
    entries
}

fn field<'a>(object: &'a str, key: &str) -> Option<&'a str> {
    entries(object).into_iter().find(|(name, _)| name == key).map(|(_, value)| value)
}
