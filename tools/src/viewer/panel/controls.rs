//! A control for each setting, made from its description.

use egui::{ComboBox, DragValue, Slider, SliderClamping, Ui};
use lavis::settings::{Kind, Parameter, Settings, SettingsError};
use serde_json::{Value, json};

/// A range that spans more than this ratio gets a logarithmic slider.
const WIDEST_LINEAR: f64 = 500.0;
/// A slider spans at most this factor to each side of 1, or a pixel would be a whole stop. More can be typed.
const FARTHEST_SLID: f64 = 100.0;

#[derive(Default)]
pub struct Controls {
    /// Only settings whose key holds this are shown.
    filter: String,
    /// The setting that the next dropped picture goes to. X11 does not tell where a file was dropped.
    pub slot: Option<&'static str>,
}

impl Controls {
    pub fn show(&mut self, ui: &mut Ui, settings: &mut Settings) -> Result<(), SettingsError> {
        ui.add(egui::TextEdit::singleline(&mut self.filter).hint_text("Find a setting"));
        let spaced = |text: &str| text.trim().to_lowercase().replace(['_', '-', '.'], " ");
        let filter = spaced(&self.filter);
        let group = |parameter: &Parameter| parameter.key.split_once('.').map(|(group, _)| group.to_owned());
        let mut shown: Vec<_> =
            Settings::parameters().iter().filter(|p| spaced(&p.key).contains(&filter)).collect();
        shown.sort_by_key(|parameter| group(parameter).is_some());
        let mut result = Ok(());
        for section in shown.chunk_by(|a, b| group(a) == group(b)) {
            let title = group(section[0]).unwrap_or("general".into());
            egui::CollapsingHeader::new(title).open((!filter.is_empty()).then_some(true)).show(ui, |ui| {
                for parameter in section {
                    if let Err(error) = self.row(ui, parameter, settings) {
                        result = Err(error);
                    }
                }
            });
        }
        result
    }

    fn row(
        &mut self,
        ui: &mut Ui,
        parameter: &'static Parameter,
        settings: &mut Settings,
    ) -> Result<(), SettingsError> {
        let Parameter { key, help, kinds, default, .. } = parameter;
        let before = settings.get(key)?;
        let mut value = before.clone();
        ui.push_id(key, |ui| {
            ui.horizontal_wrapped(|ui| {
                let name = key.split_once('.').map_or(key.as_str(), |(_, field)| field).replace('_', " ");
                let label = ui.add(egui::Label::new(name).sense(egui::Sense::click()));
                if label.on_hover_text(format!("{help}\nDouble-click to reset.")).double_clicked() {
                    value = default.clone();
                }
                edit(ui, kinds, &mut value, key.ends_with("color"));
                if kinds.contains(&Kind::Path) {
                    let is_slot = self.slot == Some(key);
                    if ui
                        .selectable_label(is_slot, if is_slot { "now drop a picture" } else { "picture…" })
                        .clicked()
                    {
                        self.slot = (!is_slot).then_some(key);
                    }
                }
            });
        });
        if value == before { Ok(()) } else { settings.set(key, &value.to_string()) }
    }
}

fn edit(ui: &mut Ui, kinds: &[Kind], value: &mut Value, is_color: bool) {
    let Some(mut kind) = kinds.iter().find(|kind| kind.accepts(value)) else { return };
    let choices: Vec<_> = kinds.iter().filter(|kind| **kind != Kind::Path).collect();
    if choices.len() + usize::from(*kind == Kind::Path) > 1 {
        ComboBox::from_id_salt("kind").width(60.0).selected_text(name(kind)).show_ui(ui, |ui| {
            for choice in choices {
                let entry = ui.selectable_label(choice == kind, name(choice));
                if entry.clicked() && choice != kind {
                    (kind, *value) = (choice, example(choice));
                }
                if let Kind::Word { help, .. } = choice {
                    entry.on_hover_text(help);
                }
            }
        });
    }
    match (kind, value) {
        (Kind::Switch, Value::Bool(is_on)) => drop(ui.checkbox(is_on, "")),
        (Kind::Path, Value::String(path)) => drop(ui.weak(path.as_str())),
        (&Kind::Number { min, max, whole }, value) => number(ui, value, min, max, whole, true),
        (Kind::List { items, min, max }, Value::Array(values)) if min == max => {
            tuple(ui, items, values, is_color)
        }
        (Kind::List { items, min, max }, Value::Array(values)) => list(ui, items, *min..=*max, values),
        (Kind::Record(fields), Value::Object(values)) => {
            for (field, (key, value)) in fields.iter().zip(values) {
                ui.label(key).on_hover_text(&field.help);
                ui.push_id(key, |ui| edit(ui, &field.kinds, value, key.ends_with("color")));
            }
        }
        _ => {}
    }
}

fn number(ui: &mut Ui, value: &mut Value, min: f64, max: f64, whole: bool, has_room: bool) {
    let mut number = value.as_f64().unwrap_or_default();
    // A slider is useless for a height that may be anywhere.
    let response = if has_room && min > -WIDEST_LINEAR && max.is_finite() {
        let is_wide = max / if min > 0.0 { min } else { 1.0 } > WIDEST_LINEAR;
        let is_vast = min > 0.0 && min < FARTHEST_SLID.recip() && max > FARTHEST_SLID;
        let slider = match is_vast {
            true => Slider::new(&mut number, FARTHEST_SLID.recip()..=FARTHEST_SLID)
                .clamping(SliderClamping::Never),
            false => Slider::new(&mut number, min..=max).clamping(SliderClamping::Edits),
        }
        .logarithmic(is_wide);
        ui.add(if whole { slider.integer() } else { slider.smallest_positive(1e-3) })
    } else {
        ui.add(DragValue::new(&mut number).range(min..=max).speed(if whole { 0.2 } else { 0.01 }))
    };
    if response.changed() {
        *value = if whole { json!(number.round() as i64) } else { json!(number) };
    }
}

fn tuple(ui: &mut Ui, items: &[Kind], values: &mut [Value], is_color: bool) {
    if is_color && values.len() >= 3 {
        let mut color = std::array::from_fn(|channel| values[channel].as_f64().unwrap_or_default() as f32);
        if ui.color_edit_button_rgb(&mut color).changed() {
            values[..3].clone_from_slice(&color.map(Value::from));
        }
    }
    for (index, value) in values.iter_mut().enumerate() {
        match *items {
            [Kind::Number { min, max, whole }] => number(ui, value, min, max, whole, false),
            _ => drop(ui.push_id(index, |ui| edit(ui, items, value, false))),
        }
    }
}

fn list(ui: &mut Ui, items: &[Kind], lengths: std::ops::RangeInclusive<usize>, values: &mut Vec<Value>) {
    ui.vertical(|ui| {
        let (can_remove, mut removed) = (values.len() > *lengths.start(), None);
        for (index, value) in values.iter_mut().enumerate() {
            ui.horizontal_wrapped(|ui| {
                ui.push_id(index, |ui| edit(ui, items, value, false));
                removed = removed.or((can_remove && ui.small_button("−").clicked()).then_some(index));
            });
        }
        if let Some(index) = removed {
            values.remove(index);
        }
        if values.len() < *lengths.end() && ui.small_button("+").clicked() {
            values.extend(values.last().cloned().or(items.first().map(example)));
        }
    });
}

fn name(kind: &Kind) -> &str {
    match kind {
        Kind::Unset => "unset",
        Kind::Word { word, .. } => word,
        Kind::Path => "file",
        _ => "value",
    }
}

/// What a setting starts at when it is switched to this kind.
fn example(kind: &Kind) -> Value {
    match kind {
        Kind::Switch => json!(false),
        Kind::Word { word, .. } => json!(word),
        &Kind::Number { min, max, whole: true } => json!(1f64.clamp(min, max) as i64),
        &Kind::Number { min, max, .. } => json!(1f64.clamp(min, max)),
        Kind::List { items, min, .. } => items.first().map(example).into_iter().cycle().take(*min).collect(),
        Kind::Record(_) => json!({}),
        _ => Value::Null,
    }
}
