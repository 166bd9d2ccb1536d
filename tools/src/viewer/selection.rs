//! What is selected in the viewer, and the clicks that choose it.

use std::{
    task::Poll,
    time::{Duration, Instant},
};

use anyhow::Result;
use lavis::{
    Pick, PickHit, Renderer,
    glam::{Vec2, Vec3},
    scene::{Highlight, InstanceId, LightKind, Scene},
};

use crate::edits::Editor;

const COLOR: Vec3 = Vec3::new(1.0, 0.35, 0.02);
/// A press that moves farther than this many pixels is a drag.
const MAX_CLICK_TRAVEL: f32 = 4.0;
const DOUBLE_CLICK_TIME: Duration = Duration::from_millis(400);
/// The radius of a lamp's marker, over its distance.
const MARKER_SIZE: f32 = 0.025;

#[derive(Default)]
pub struct Selection {
    /// By the editor's indices.
    pub node: Option<usize>,
    pub material: Option<usize>,
    pub light: Option<usize>,
    pub last_hit: Option<PickHit>,
    /// Whether a click has changed them since the lists were last drawn.
    pub is_new: bool,
    highlighted: Vec<InstanceId>,
    highlighted_node: Option<usize>,
    pressed_at: Option<Vec2>,
    last_click: Option<(Vec2, Instant)>,
    frames_since_click: u32,
    /// With whether it is a double click's.
    pick: Option<(Pick, bool)>,
}

impl Selection {
    pub fn press(&mut self, cursor: Vec2) {
        self.pressed_at = Some(cursor);
    }

    pub fn move_to(&mut self, cursor: Vec2) {
        self.pressed_at.take_if(|start| start.distance(cursor) > MAX_CLICK_TRAVEL);
    }

    pub fn release(&mut self, renderer: &mut Renderer) {
        let Some(cursor) = self.pressed_at.take() else { return };
        let last = self.last_click.replace((cursor, Instant::now()));
        // Events wait while a frame is drawn, so one slow frame must not part two clicks.
        let is_prompt = std::mem::take(&mut self.frames_since_click) <= 1;
        let is_double = last.is_some_and(|(at, time)| {
            at.distance(cursor) <= MAX_CLICK_TRAVEL && (is_prompt || time.elapsed() < DOUBLE_CLICK_TIME)
        });
        self.pick = Some((renderer.pick(cursor.as_uvec2().into()), is_double));
    }

    /// In each frame, selects what a click has found. Returns the point that a double click has.
    pub fn take_pick(&mut self, editor: &Editor, scene: &Scene) -> Option<Vec3> {
        self.frames_since_click = self.frames_since_click.saturating_add(1);
        let Poll::Ready(hit) = self.pick.as_ref()?.0.poll() else { return None };
        let (_, is_double) = self.pick.take()?;
        let material = hit.and_then(|hit| Some(scene.instance(hit.instance).ok()?.material));
        self.node =
            hit.and_then(|hit| editor.nodes.iter().position(|node| node.instances.contains(&hit.instance)));
        self.material = editor.materials.iter().position(|id| Some(*id) == material);
        (self.last_hit, self.is_new) = (hit, true);
        hit.filter(|_| is_double).map(|hit| hit.position)
    }

    /// Outlines the node, and marks the light.
    pub fn show(&mut self, editor: &Editor, eye: Vec3, scene: &mut Scene) -> Result<()> {
        if std::mem::replace(&mut self.highlighted_node, self.node) != self.node {
            self.highlighted.drain(..).try_for_each(|id| scene.set_highlight(id, None))?;
            self.highlighted.extend(self.node.into_iter().flat_map(|node| editor.instances_under(node)));
            self.highlighted
                .iter()
                .try_for_each(|id| scene.set_highlight(*id, Some(Highlight::through_walls(COLOR))))?;
        }
        if let Some(light) = self.light.map(|index| editor.lights[index].light) {
            let radius = MARKER_SIZE * eye.distance(light.position);
            let pen = scene.gizmos().pen(COLOR).through_walls().sphere(light.position, radius);
            if light.kind != LightKind::Point {
                pen.arrow(
                    light.position,
                    light.position + light.direction.normalize_or_zero() * 4.0 * radius,
                );
            }
        }
        Ok(())
    }
}
