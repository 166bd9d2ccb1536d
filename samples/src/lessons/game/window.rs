//! The game's window: its input, and a loading screen while its pipelines are built.

use std::{collections::HashSet, time::Instant};

use anyhow::Result;
use lavis::{Time, glam::Vec2, graph::Compiling};
use lavis_platform::Window;
use winit::{
    application::ApplicationHandler,
    dpi::PhysicalSize,
    event::{MouseButton, WindowEvent},
    event_loop::{ActiveEventLoop, EventLoop},
    keyboard::{KeyCode, PhysicalKey},
    window::WindowId,
};

use super::{Game, LessonContext};

const KEY_DIRECTIONS: [(KeyCode, Vec2); 4] = [
    (KeyCode::KeyW, Vec2::NEG_Y),
    (KeyCode::KeyA, Vec2::NEG_X),
    (KeyCode::KeyS, Vec2::Y),
    (KeyCode::KeyD, Vec2::X),
];
const GUESTS: usize = 10;
const MAX_STEP: f32 = 0.25;

pub fn run_window(context: &LessonContext, events: EventLoop<()>) -> Result<()> {
    let mut app = App { context, running: None, result: Ok(()) };
    events.run_app(&mut app)?;
    app.result
}

struct App<'a> {
    context: &'a LessonContext,
    running: Option<Running>,
    result: Result<()>,
}

struct Running {
    game: Game,
    window: Window,
    keys: HashSet<PhysicalKey>,
    cursor: [u32; 2],
    time: Time,
    last_frame: Instant,
}

impl Running {
    fn open(events: &ActiveEventLoop, context: &LessonContext) -> Result<Self> {
        let attributes = winit::window::Window::default_attributes()
            .with_title("game - Lavis")
            .with_inner_size(PhysicalSize::<u32>::from(context.size));
        let mut window = Window::new(
            events.create_window(attributes)?,
            Some(&context.device.adapter().name),
            context.validation_messages.is_some(),
        )?;
        let (format, renderer) = (window.format()?, window.renderer_mut());
        let game = Game::new(renderer)?;
        renderer.set_compiling(Compiling::Background);
        game.settings.iter().try_for_each(|settings| renderer.warm(settings, format))?;
        window.native().request_redraw();
        Ok(Self {
            game,
            window,
            keys: HashSet::new(),
            cursor: [0; 2],
            time: Time::default(),
            last_frame: Instant::now(),
        })
    }

    fn handle(&mut self, events: &ActiveEventLoop, event: WindowEvent) -> Result<()> {
        match event {
            WindowEvent::RedrawRequested => self.redraw()?,
            WindowEvent::Resized(_) => self.window.native().request_redraw(),
            WindowEvent::CloseRequested => events.exit(),
            // Not every platform reports the release of a key that is held while the focus leaves.
            WindowEvent::Focused(false) => self.keys.clear(),
            WindowEvent::CursorMoved { position, .. } => self.cursor = position.into(),
            WindowEvent::MouseInput { state, button: MouseButton::Left, .. } if state.is_pressed() => {
                self.game.clicks.push(self.window.renderer_mut().pick(self.cursor));
            }
            WindowEvent::KeyboardInput { event, .. } => match event.physical_key {
                key if !event.state.is_pressed() => _ = self.keys.remove(&key),
                PhysicalKey::Code(KeyCode::Escape) => events.exit(),
                PhysicalKey::Code(KeyCode::Space) => {
                    self.game.world.invite(self.window.renderer_mut().scene_mut(), GUESTS)?
                }
                key => _ = self.keys.insert(key),
            },
            _ => {}
        }
        Ok(())
    }

    fn redraw(&mut self) -> Result<()> {
        let Self { game, window, keys, time, .. } = self;
        let step =
            std::mem::replace(&mut self.last_frame, Instant::now()).elapsed().as_secs_f32().min(MAX_STEP);
        let progress = window.renderer_mut().warm_progress();
        if progress == 1.0 {
            (time.seconds, time.step, time.frame) = (time.seconds + f64::from(step), step, time.frame + 1);
            let held = KEY_DIRECTIONS.iter().filter(|(key, _)| keys.contains(&PhysicalKey::Code(*key)));
            game.advance(window.renderer_mut(), held.map(|(_, direction)| *direction).sum(), step)?;
        }
        // SAFETY: the passes are Lavis's own.
        let is_seen = unsafe {
            window.frame(*time, |frame, target| {
                if progress == 1.0 {
                    return game.draw(frame, target);
                }
                game.draw_hud(frame, target, &format!("Loading: {:.0}%", 100.0 * progress), true);
                Ok(())
            })
        }?;
        if is_seen {
            window.native().request_redraw();
        }
        Ok(())
    }
}

impl App<'_> {
    fn stop_on_error(&mut self, events: &ActiveEventLoop, result: Result<()>) {
        if result.is_err() {
            self.result = result;
            events.exit();
        }
    }
}

impl ApplicationHandler for App<'_> {
    fn resumed(&mut self, events: &ActiveEventLoop) {
        if self.running.is_none() {
            let opened = Running::open(events, self.context).map(|running| self.running = Some(running));
            self.stop_on_error(events, opened);
        }
    }

    fn window_event(&mut self, events: &ActiveEventLoop, _: WindowId, event: WindowEvent) {
        let handled = self.running.as_mut().map_or(Ok(()), |running| running.handle(events, event));
        self.stop_on_error(events, handled);
    }

    /// The surface must go while the connection to the display is still open.
    fn exiting(&mut self, _: &ActiveEventLoop) {
        let instance = self.running.take().map(|running| running.window.device().instance().clone());
        if let Some((instance, Ok(mut validation_messages))) =
            instance.zip(self.context.validation_messages.as_ref().map(|it| it.lock()))
        {
            validation_messages.extend(instance.take_validation_messages());
        }
    }
}
