//! Any of the graph's images on screen, as it stood after the pass that wrote it.

use std::{
    cell::{Cell, RefCell},
    rc::Rc,
};

use egui::Ui;
use lavis::graph::{Graph, Image};

use crate::preview;

#[derive(Default)]
pub struct Images {
    is_open: bool,
    chosen: Option<String>,
    seen: Rc<Seen>,
}

/// What the watcher found in the last frame.
#[derive(Default)]
struct Seen {
    labels: RefCell<Vec<String>>,
    preview: Cell<Option<Image>>,
}

impl Images {
    pub fn choose(&mut self, ui: &mut Ui) {
        let list = ui.collapsing("Images", |ui| {
            ui.selectable_value(&mut self.chosen, None, "the finished picture");
            for label in self.seen.labels.borrow().iter() {
                ui.selectable_value(&mut self.chosen, Some(label.clone()), label);
            }
        });
        self.is_open = list.body_returned.is_some();
    }

    /// Call it before the view is drawn.
    pub fn watch(&self, graph: &mut Graph, target: Image) {
        let (seen, chosen) = (self.seen.clone(), self.chosen.clone());
        seen.labels.take();
        seen.preview.take();
        if self.is_open || chosen.is_some() {
            graph.watch(move |graph, written| {
                let label = format!("{}: {} after {}", written.view, written.name, written.pass);
                let mut labels = seen.labels.borrow_mut();
                if written.can_be_sampled && !labels.contains(&label) {
                    if chosen.as_ref() == Some(&label) {
                        seen.preview.set(Some(preview::draw(graph, written, target.size())));
                    }
                    labels.push(label);
                }
            });
        }
    }

    /// Call it after the view is drawn.
    pub fn show(&self, graph: &mut Graph, target: Image) {
        graph.end_watch();
        if let Some(preview) = self.seen.preview.take() {
            preview::fill(graph, preview, target);
        }
    }
}
