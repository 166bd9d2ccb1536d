//! What the viewer does on a key, a click or a dropped file.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use lavis::{glam::Vec2, import};
use winit::{
    event::{KeyEvent, MouseButton, WindowEvent},
    event_loop::ActiveEventLoop,
    keyboard::{Key, NamedKey},
};

use super::Viewer;
use crate::{files::ends_in, look_files};

/// What an arrow key moves an animation by.
const STEP_SECONDS: f32 = 0.1;

impl Viewer {
    pub(super) fn handle(&mut self, events: &ActiveEventLoop, event: WindowEvent) -> Result<()> {
        let native = self.window.native();
        if let WindowEvent::KeyboardInput { event: key, is_synthetic: false, .. } = &event
            && key.logical_key == Key::Named(NamedKey::Tab)
        {
            self.panel.is_open ^= key.state.is_pressed() && !key.repeat;
            return Ok(());
        }
        // A drag or a flight that ends over the panel has still ended.
        let is_release = matches!(event, WindowEvent::MouseInput { state, .. } | WindowEvent::KeyboardInput { event: KeyEvent { state, .. }, .. } if !state.is_pressed());
        if self.panel.handle(native, &event) && !is_release {
            return Ok(());
        }
        if self.session.orbit.handle(&event, native.inner_size().height) {
            self.session.steer();
        }
        match event {
            WindowEvent::RedrawRequested => self.redraw()?,
            WindowEvent::Resized(_) | WindowEvent::Occluded(false) => native.request_redraw(),
            WindowEvent::CloseRequested | WindowEvent::Destroyed => events.exit(),
            WindowEvent::CursorMoved { position, .. } => {
                self.session
                    .selection
                    .move_to(*self.cursor.insert(Vec2::new(position.x as f32, position.y as f32)));
            }
            WindowEvent::MouseInput { state, button: MouseButton::Left, .. } if self.panel.lab.is_none() => {
                match self.cursor {
                    Some(cursor) if state.is_pressed() => self.session.selection.press(cursor),
                    _ => self.session.selection.release(self.window.renderer_mut()),
                }
            }
            WindowEvent::ModifiersChanged(modifiers) => self.modifiers = modifiers.state(),
            WindowEvent::CursorLeft { .. } => self.cursor = None,
            WindowEvent::DroppedFile(path) => self.take_file(path),
            WindowEvent::KeyboardInput { event, is_synthetic: false, .. } => self.press(events, &event),
            _ => {}
        }
        Ok(())
    }

    fn press(&mut self, events: &ActiveEventLoop, key: &KeyEvent) {
        let session = &mut self.session;
        let is_command = self.modifiers.control_key() || self.modifiers.super_key();
        match key.logical_key.as_ref() {
            _ if !key.state.is_pressed() => {}
            Key::Named(NamedKey::Escape) => events.exit(),
            Key::Character("s" | "S") if is_command && !key.repeat => session.save_edits(),
            Key::Character("p" | "P") => self.wants_screenshot |= !key.repeat,
            Key::Character("h" | "H") if !key.repeat => {
                let editor = &mut session.stage.editor;
                session
                    .selection
                    .node
                    .into_iter()
                    .for_each(|node| editor.set_hidden(node, !editor.is_hidden(node)));
            }
            Key::Named(NamedKey::Home) => session.go_home(),
            Key::Named(NamedKey::Space) => session.is_playing ^= !key.repeat,
            Key::Named(arrow @ (NamedKey::ArrowLeft | NamedKey::ArrowRight)) => {
                session.is_playing = false;
                let step = if arrow == NamedKey::ArrowLeft { -STEP_SECONDS } else { STEP_SECONDS };
                session.seek(session.stage.seconds + step);
            }
            _ => {}
        }
    }

    fn take_file(&mut self, path: PathBuf) {
        if ends_in(&path, "json") {
            self.session.load_settings(&path);
        } else if image::ImageFormat::from_path(&path).is_ok() || ends_in(&path, "ktx2") {
            let tried = self.try_picture(&path);
            self.session.report(tried);
        } else {
            self.session.open(path, self.window.device().clone());
        }
    }

    fn try_picture(&mut self, path: &Path) -> Result<()> {
        let key = self
            .panel
            .take_slot()
            .context("press a setting's \"picture…\" button in the panel, then drop the picture")?;
        // Read even if the scene holds it, since it may have been painted over.
        let picture = import::load_picture(path, &look_files::import_options(self.window.device()))?;
        look_files::name_picture(&mut self.session.stage.settings, key, path)?;
        self.window.renderer_mut().scene_mut().set_picture(&path.to_string_lossy(), Some(picture));
        Ok(())
    }
}
