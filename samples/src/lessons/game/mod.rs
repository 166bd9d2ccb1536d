//! A game of tag. This file draws it: the main view, a minimap and a HUD. `world.rs` has its rules, and `window.rs`
//! its input.

mod assets;
pub mod window;
mod world;

use std::task::Poll;

use lavis::{
    EguiPainter, Frame, Pick, Renderer, Result, Time, View, egui,
    glam::{Vec2, Vec3, Vec3Swizzles},
    graph::Image,
    scene::{Camera, Projection},
    settings::Settings,
};
use lavis_platform::{Headless, Pixels};

use super::LessonContext;
use world::World;

/// Layer masks, which choose what each view shows.
const LEVEL: u32 = 1;
const FIGURES: u32 = 2;
const MAP_ONLY: u32 = 4;
const FOV: f32 = 0.75;

struct Game {
    world: World,
    /// Of the main view, and of the map.
    settings: [Settings; 2],
    clicks: Vec<Pick>,
    hud: egui::Context,
    painter: EguiPainter,
}

impl Game {
    fn new(renderer: &mut Renderer) -> Result<Self> {
        let (mut main, mut map) = (Settings::default(), Settings::default());
        (main.outline.enabled, main.outline.width) = (true, 1.0);
        map.shadows.enabled = false;
        let world = World::new(renderer.scene_mut())?;
        Ok(Self {
            world,
            settings: [main, map],
            clicks: Vec::new(),
            hud: egui::Context::default(),
            painter: EguiPainter::default(),
        })
    }

    fn camera(&self) -> Camera {
        let player = self.world.player.place.extend(0.0).xzy();
        Camera::looking_at(player + Vec3::new(0.0, 4.6, 5.6), player + Vec3::new(0.0, 0.6, -3.2))
            .with_fov(FOV)
    }

    fn advance(&mut self, renderer: &mut Renderer, steering: Vec2, seconds: f32) -> Result<()> {
        for click in self.clicks.extract_if(.., |click| click.poll().is_ready()) {
            if let Poll::Ready(Some(hit)) = click.poll() {
                self.world.click(renderer.scene_mut(), hit)?;
            }
        }
        self.world.advance(renderer.scene_mut(), steering, seconds)
    }

    fn draw(&mut self, frame: &mut Frame, target: Image) -> Result<()> {
        frame.draw(&View::new(self.camera(), target).showing(LEVEL | FIGURES), &self.settings[0])?;

        let [width, height] = target.size();
        let (side, margin) = ((width.min(height) / 3).max(1), width.min(height) / 40);
        let mut above = Camera::looking_at(Vec3::Y * 20.0, Vec3::ZERO);
        above.projection = Projection::Orthographic { height: 2.0 * assets::YARD + 2.0 };
        let map = View::new(above, target).named("map").showing(LEVEL | MAP_ONLY);
        frame.draw(&map.within([width - side - margin, margin], [side; 2]), &self.settings[1])?;

        let (score, crowd) = (self.world.score, self.world.crowd_size());
        self.draw_hud(frame, target, &format!("Tagged {score}, with {crowd} in the yard"), false);
        Ok(())
    }

    fn draw_hud(&mut self, frame: &mut Frame, target: Image, headline: &str, is_loading: bool) {
        let size = egui::Vec2::from(target.size().map(|side| side as f32));
        let (scale, mut input) = ((size.y / 400.0).max(0.6), egui::RawInput::default());
        input.screen_rect = Some(egui::Rect::from_min_size(egui::Pos2::ZERO, size / scale));
        input.viewports.entry(input.viewport_id).or_default().native_pixels_per_point = Some(scale);
        let output = self.hud.run_ui(input, |ui| {
            if is_loading {
                ui.painter().rect_filled(ui.max_rect().expand(1.0), 0.0, egui::Color32::BLACK);
            }
            egui::Frame::popup(ui.style()).outer_margin(8).show(ui, |ui| {
                ui.label(egui::RichText::new(headline).heading().strong());
                ui.label("WASD runs. Click to tag or paint. Space invites more.");
            });
        });
        self.painter.update(output.textures_delta, self.hud.tessellate(output.shapes, scale), scale);
        self.painter.paint(frame.graph(), target, &[]);
    }
}

/// Plays for a moment: runs, paints the ground twice, and tags the nearest of the crowd.
pub fn draw(context: &LessonContext) -> anyhow::Result<Vec<u8>> {
    let mut host = Headless::new(&context.device, context.size, Pixels::Srgb8)?;
    let (mut game, size) =
        (Game::new(host.renderer_mut())?, Vec2::from(context.size.map(|side| side as f32)));
    // Drivers may filter anisotropically as they like, and this picture tests them.
    game.settings.iter_mut().for_each(|settings| settings.anisotropy = Some(1));
    for number in 0..3 {
        for _ in 0..20 {
            // Only a frame clears the debug lines, and each of these steps adds a circle.
            *host.renderer_mut().scene_mut().gizmos() = Default::default();
            game.advance(host.renderer_mut(), Vec2::new(0.4, -1.0), 1.0 / 80.0)?;
        }
        let camera = game.camera();
        let seen = game
            .world
            .heads(host.renderer().scene())?
            .into_iter()
            .map(|head| camera.rotation.inverse() * (head - camera.position));
        let places = seen.map(|head| {
            Vec2::new(head.x, -head.y) / (-head.z * (FOV / 2.0).tan()) * size.y / 2.0 + size / 2.0
        });
        let nearest = places.min_by(|a, b| a.distance(size * 0.55).total_cmp(&b.distance(size * 0.55)));
        let clicks = if number == 0 {
            vec![size * Vec2::new(0.3, 0.6), size * Vec2::new(0.72, 0.66)]
        } else {
            Vec::from_iter(nearest)
        };
        game.clicks.extend(clicks.into_iter().map(|pixel| host.renderer_mut().pick(pixel.as_uvec2().into())));
        // SAFETY: the passes are Lavis's own.
        unsafe {
            host.frame(Time::of_frame(number, 4.0), |frame, target| {
                if number == 2 {
                    context.watch(frame.graph());
                }
                game.draw(frame, target)
            })
        }?;
        host.finish_all()?;
    }
    context.read(host)
}
