//! The panel's lists of nodes, materials, lights and cameras, and the controls for what is selected.

use anyhow::Result;
use egui::{CollapsingHeader, ComboBox, DragValue, ScrollArea, Slider, Ui};
use lavis::{
    glam::{Vec3, Vec4},
    scene::{Light, LightKind, Material, Scene},
};

use crate::{
    edits::{SavedInking, SavedShading},
    viewer::session::Session,
};

const LIST_HEIGHT: f32 = 150.0;
const INDENT: f32 = 8.0;
const MAX_INDENTS: usize = 10;
/// A new lamp stands this part of the camera's distance off the surface, and gives that this many lux.
const LAMP_GAP: f32 = 0.2;
const LAMP_LUX: f32 = 4.0;

pub fn show(ui: &mut Ui, session: &mut Session, scene: &Scene) -> Result<()> {
    ui.add_space(4.0);
    ui.horizontal(|ui| {
        let is_saved =
            ui.button("Save edits").on_hover_text("With the camera, for --edits. Ctrl+S").clicked();
        ui.text_edit_singleline(&mut session.edits_file);
        is_saved.then(|| session.save_edits());
    });
    let (eye, pivot) = (
        session.orbit.camera().position,
        session.orbit.camera().position + session.orbit.camera().forward() * session.orbit.distance(),
    );
    let (editor, selection) = (&mut session.stage.editor, &mut session.selection);
    let gap = LAMP_GAP * eye.distance(selection.last_hit.map_or(pivot, |hit| hit.position));
    let spot = selection.last_hit.map_or(pivot.lerp(eye, LAMP_GAP), |hit| hit.position + hit.normal * gap);
    if ui.button("Add a lamp").on_hover_text("Before the surface that was clicked last").clicked() {
        selection.light = Some(editor.add_lamp(Light::point(spot, Vec3::ONE, LAMP_LUX * gap * gap)));
    }
    if let Some(node) = selection.node {
        let mut is_hidden = editor.is_hidden(node);
        ui.checkbox(&mut is_hidden, format!("Hide node {node} {}", editor.nodes[node].name));
        editor.set_hidden(node, is_hidden);
    }
    if let Some(index) = selection.material {
        let mut material = editor.material(index, scene)?;
        ui.separator();
        if ui
            .horizontal(|ui| {
                (ui.strong(format!("Material {index} {}", material.name)), ui.button("Reset")).1.clicked()
            })
            .inner
        {
            editor.reset_material(index);
        } else if edit_material(ui, &mut material) {
            editor.set_material(index, material, scene)?;
        }
    }
    if let Some(index) = selection.light {
        let mut light = editor.lights[index].light;
        ui.separator();
        ui.strong(format!("Light {index} {}", editor.lights[index].name));
        edit_light(ui, &mut light, spot, gap / 20.0);
        if light != editor.lights[index].light {
            editor.set_light(index, light);
        }
    }

    ui.separator();
    let is_new = std::mem::take(&mut selection.is_new);
    let (chosen, mut toggled) = (selection.node, None);
    list(ui, "Nodes", editor.nodes.len(), &mut selection.node, is_new, |ui, index| {
        let (node, mut is_shown) = (&editor.nodes[index], !editor.is_hidden(index));
        ui.add_space(INDENT * node.depth.min(MAX_INDENTS) as f32);
        toggled = toggled.or(ui.checkbox(&mut is_shown, "").changed().then_some((index, !is_shown)));
        node.name.clone()
    });
    toggled.into_iter().for_each(|(node, is_hidden)| editor.set_hidden(node, is_hidden));
    if let Some(first) = selection
        .node
        .filter(|_| selection.node != chosen)
        .and_then(|node| editor.nodes[node].instances.first())
    {
        let material = scene.instance(*first)?.material;
        selection.material = editor.materials.iter().position(|id| *id == material);
    }
    list(ui, "Materials", editor.materials.len(), &mut selection.material, is_new, |_, index| {
        scene.material(editor.materials[index]).map(|it| it.name.clone()).unwrap_or_default()
    });
    list(ui, "Lights", editor.lights.len(), &mut selection.light, false, |_, index| {
        editor.lights[index].name.clone()
    });
    let mut camera = session.stage.followed;
    list(ui, "Cameras", editor.cameras.len(), &mut camera, false, |_, index| editor.cameras[index].clone());
    if let Some(index) = camera.filter(|_| camera != session.stage.followed) {
        session.use_camera(index);
    }
    Ok(())
}

/// Only the rows in sight are laid out. `row` may add controls before the name that it returns.
fn list(
    ui: &mut Ui,
    title: &str,
    count: usize,
    chosen: &mut Option<usize>,
    scrolls: bool,
    mut row: impl FnMut(&mut Ui, usize) -> String,
) {
    CollapsingHeader::new(format!("{title} ({count})")).id_salt(title).default_open(true).show_unindented(
        ui,
        |ui| {
            let height = ui.spacing().interact_size.y;
            let mut area =
                ScrollArea::vertical().id_salt(title).max_height(LIST_HEIGHT).auto_shrink([false, true]);
            if let Some(index) = chosen.filter(|_| scrolls) {
                area = area.vertical_scroll_offset(
                    index.saturating_sub(2) as f32 * (height + ui.spacing().item_spacing.y),
                );
            }
            area.show_rows(ui, height, count, |ui, rows| {
                for index in rows {
                    ui.horizontal(|ui| {
                        let (is_chosen, name) = (*chosen == Some(index), row(ui, index));
                        if ui
                            .add(egui::Button::selectable(is_chosen, format!("{index} {name}")).truncate())
                            .clicked()
                        {
                            *chosen = (!is_chosen).then_some(index);
                        }
                    });
                }
            });
        },
    );
}

/// Returns whether it changed.
fn edit_material(ui: &mut Ui, it: &mut Material) -> bool {
    let before = it.clone();
    ui.horizontal(|ui| {
        ui.checkbox(&mut it.mirror, "planar mirror")
            .on_hover_text("For a flat mesh. It is sharpest as smooth metal");
        ui.checkbox(&mut it.double_sided, "double sided");
    });
    ui.horizontal_wrapped(|ui| {
        for (word, shading) in SavedShading::ALL {
            ui.selectable_value(&mut it.shading, *shading, format!("{word:?}").to_lowercase());
        }
        it.base_color = color(ui, it.base_color.truncate(), "color").extend(it.base_color.w);
    });
    ui.add(Slider::new(&mut it.metallic, 0.0..=1.0).text("metallic").clamping(egui::SliderClamping::Edits));
    ui.add(Slider::new(&mut it.roughness, 0.0..=1.0).text("roughness").clamping(egui::SliderClamping::Edits));
    ui.horizontal(|ui| vector(ui, &mut it.emissive, "emissive", 0.02));
    it.emissive = it.emissive.clamp(Vec3::ZERO, Vec3::MAX);
    ui.horizontal(|ui| {
        ComboBox::from_id_salt("ink").selected_text(format!("ink: {:?}", it.ink.method)).show_ui(ui, |ui| {
            SavedInking::ALL.iter().for_each(|(word, method)| {
                _ = ui.selectable_value(&mut it.ink.method, *method, format!("{word:?}"))
            });
        });
        let shown = it.ink.color.unwrap_or(Vec4::W);
        let new = color(ui, shown.truncate(), "color").extend(shown.w);
        it.ink.color = it.ink.color.or((new != shown).then_some(new)).map(|_| new);
    });
    ui.horizontal(|ui| {
        optional(ui, &mut it.ink.width, "ink width", 0.05).on_hover_text("In pixels, for edges and wire");
        optional(ui, &mut it.ink.thickness, "thickness", 0.0005).on_hover_text("In world units, for a hull");
    });
    *it != before
}

fn edit_light(ui: &mut Ui, it: &mut Light, spot: Vec3, step: f32) {
    ui.horizontal(|ui| {
        ui.checkbox(&mut it.visible, "on");
        it.color = color(ui, it.color, "color");
        let speed = 0.02 * it.intensity.max(1e-6);
        ui.add(
            DragValue::new(&mut it.intensity)
                .range(0.0..=f32::MAX)
                .speed(speed)
                .suffix(if it.kind == LightKind::Directional { " lx" } else { " cd" }),
        );
    });
    if it.kind != LightKind::Point {
        let before = it.direction;
        ui.horizontal(|ui| vector(ui, &mut it.direction, "direction", 0.01));
        it.direction = if it.direction == Vec3::ZERO { before } else { it.direction };
    }
    if it.kind != LightKind::Directional {
        ui.horizontal(|ui| vector(ui, &mut it.position, "position", step));
        ui.horizontal(|ui| {
            if ui.button("Move to the last click").clicked() {
                it.position = spot;
            }
            optional(ui, &mut it.range, "range", step);
        });
    }
}

fn color(ui: &mut Ui, color: Vec3, label: &str) -> Vec3 {
    let mut rgb = color.to_array();
    let is_changed = ui.color_edit_button_rgb(&mut rgb).changed();
    ui.label(label);
    if is_changed { Vec3::from(rgb).clamp(Vec3::ZERO, Vec3::ONE) } else { color }
}

fn vector(ui: &mut Ui, vector: &mut Vec3, label: &str, step: f32) {
    vector
        .as_mut()
        .iter_mut()
        .for_each(|value| _ = ui.add(DragValue::new(value).range(-1e15..=1e15).speed(step).max_decimals(4)));
    ui.label(label);
}

/// It shows 0 while it is unset.
fn optional(ui: &mut Ui, value: &mut Option<f32>, label: &str, step: f32) -> egui::Response {
    let mut number = value.unwrap_or(0.0);
    if ui.add(DragValue::new(&mut number).range(0.0..=1e15).speed(step)).changed() {
        *value = Some(number);
    }
    ui.label(label)
}
