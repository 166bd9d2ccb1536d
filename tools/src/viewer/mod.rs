//! `lavis view`: the window and its frames.

mod input;
mod panel;
#[cfg(feature = "reload")]
mod reload;
mod screenshot;
mod selection;
mod session;
mod warm_up;

use std::{borrow::Cow, time::Instant};

use anyhow::{Context, Result, anyhow};
use lavis::{
    Error, View,
    glam::Vec2,
    settings::{Focus, Settings},
};
use lavis_platform::{Window, WindowError};
use winit::{
    application::ApplicationHandler,
    dpi::PhysicalSize,
    event::WindowEvent,
    event_loop::{ActiveEventLoop, EventLoop},
    keyboard::ModifiersState,
    window::WindowId,
};

use crate::{
    exit::Invalid,
    lab::{self, Lab},
    options::Options,
    pipeline_cache::PipelineCache,
    preview,
    stage::{Source, Stage},
    tracy,
};
use panel::{Panel, costs::Costs};
use screenshot::Screenshot;
use session::{Origin, Session};
use warm_up::WarmUp;

/// After a longer frame, or a minimized spell, animations go on from where they were.
const LONGEST_FRAME_SECONDS: f32 = 0.5;

pub fn run(source: Source, options: &Options) -> Result<()> {
    let _tracy = tracy::Session::start(options.machine.wait_for_tracy);
    let mut options = options.clone();
    (options.shot.is_editable, options.shot.is_real_time) = (true, true);
    let mut app = App { source, options: &options, viewer: None, result: Ok(()) };
    event_loop()?.run_app(&mut app)?;
    app.result
}

pub fn event_loop() -> Result<EventLoop<()>> {
    EventLoop::new().map_err(|error| {
        log::debug!("{error}");
        anyhow!("there is no display to open a window on; `lavis render -o out.png` needs none")
    })
}

struct App<'a> {
    source: Source<'a>,
    options: &'a Options,
    viewer: Option<Viewer>,
    result: Result<()>,
}

impl App<'_> {
    fn fail(&mut self, events: &ActiveEventLoop, error: anyhow::Error) {
        (self.result, self.viewer) = (Err(error), None);
        events.exit();
    }
}

impl ApplicationHandler for App<'_> {
    fn resumed(&mut self, events: &ActiveEventLoop) {
        if self.viewer.is_none() {
            match Viewer::open(events, self.source, self.options) {
                Ok(viewer) => self.viewer = Some(viewer),
                Err(error) => self.fail(events, error),
            }
        }
    }

    fn window_event(&mut self, events: &ActiveEventLoop, _: WindowId, event: WindowEvent) {
        if let Some(Err(error)) = self.viewer.as_mut().map(|viewer| viewer.handle(events, event)) {
            self.fail(events, error);
        }
    }

    /// The surface must go while the connection to the display is still open.
    fn exiting(&mut self, _: &ActiveEventLoop) {
        if let Some(instance) = self.viewer.take().map(|viewer| viewer.window.device().instance().clone()) {
            self.result = Invalid::check(&instance).map_err(Into::into);
        }
    }
}

struct Viewer {
    panel: Panel,
    session: Session,
    _pipeline_cache: PipelineCache,
    window: Window,
    /// The settings of the last frame that was drawn.
    last_good: Settings,
    warm_up: WarmUp,
    /// In pixels, while it is over the picture.
    cursor: Option<Vec2>,
    modifiers: ModifiersState,
    wants_screenshot: bool,
    screenshots: Vec<Screenshot>,
    frames: u64,
    /// Whether a frame has drawn all of the scene.
    has_shown_scene: bool,
    last_frame: Instant,
    #[cfg(feature = "reload")]
    reloader: reload::Reloader,
}

impl Viewer {
    fn open(events: &ActiveEventLoop, source: Source, options: &Options) -> Result<Self> {
        let size = PhysicalSize::<u32>::from(options.shot.size);
        let attributes =
            winit::window::Window::default_attributes().with_inner_size(size).with_visible(false);
        let native = events.create_window(attributes).context("cannot open a window")?;
        let mut window = Window::new(native, options.machine.device.as_deref(), options.machine.validate)?;
        let _pipeline_cache = PipelineCache::load(window.device());
        let (stage, scene) = Stage::load(source, options, window.device())?;
        let lab = lab::is_lab(source).then(|| Lab::new(&scene, options)).transpose()?;
        source.install(scene, window.renderer_mut())?;
        window.renderer_mut().set_switches(options.optimizations.switches());
        let session = Session::new(stage, Origin::new(source, options.clone()));
        let warm_up = WarmUp::new(&session.stage.settings, window.renderer_mut().scene());
        let last_good = warm_up.shown.clone().unwrap_or_default();
        let mut panel = Panel::new(window.native(), options.look.settings.as_ref());
        panel.lab = lab;
        let viewer = Self {
            panel,
            session,
            _pipeline_cache,
            window,
            last_good,
            warm_up,
            cursor: None,
            modifiers: ModifiersState::default(),
            wants_screenshot: false,
            screenshots: Vec::new(),
            frames: 0,
            has_shown_scene: false,
            last_frame: Instant::now(),
            #[cfg(feature = "reload")]
            reloader: reload::Reloader::start(),
        };
        viewer.name_window();
        viewer.window.native().set_visible(true);
        viewer.window.native().request_redraw();
        Ok(viewer)
    }

    fn name_window(&self) {
        self.window.native().set_title(&format!("{} - Lavis (Tab opens the panel)", self.session.stage.name));
    }

    fn redraw(&mut self) -> Result<()> {
        let frame_seconds = std::mem::replace(&mut self.last_frame, Instant::now()).elapsed().as_secs_f32();
        let step = frame_seconds.min(LONGEST_FRAME_SECONDS);
        let arrived = self.session.advance(step);
        let is_cut = arrived.is_some();
        if let Some(scene) = arrived {
            self.window.renderer_mut().set_scene(scene)?;
            (self.panel.lab, self.warm_up) = (None, WarmUp::for_new_scene());
            self.last_good = self.session.stage.settings.clone();
            self.name_window();
        }
        #[cfg(feature = "reload")]
        self.session.report(self.reloader.apply(self.window.renderer_mut()));
        self.follow_input();
        let costs = Costs { report: self.window.last_report(), device: self.window.device(), frame_seconds };
        self.panel.run(self.window.native(), &mut self.session, self.window.renderer().scene(), &costs);
        let edited = self.session.stage.apply_edits(self.window.renderer_mut().scene_mut());
        self.session.report(edited);
        // The sun must not go out while the pipelines for a first lamp are built.
        self.warm_up.shown.iter_mut().for_each(|shown| shown.env.sun = self.session.stage.settings.env.sun);
        let warmed =
            self.warm_up.advance(&mut self.session.stage.settings, self.has_shown_scene, &mut self.window);
        self.session.report(warmed);

        let drawn = self.draw(step, is_cut);
        let settings = self.warm_up.shown.as_ref().unwrap_or(&self.session.stage.settings);
        match drawn {
            Ok(false) => return Ok(()),
            Ok(true) => self.last_good.clone_from(settings),
            Err(error) if *settings == self.last_good => {
                let is_too_much = matches!(
                    error.downcast_ref(),
                    Some(WindowError::Renderer(Error::OutOfMemory(_) | Error::TooLarge { .. }))
                );
                if !(is_too_much && self.session.go_back(self.window.renderer_mut())?) {
                    return Err(error);
                }
                (self.last_good, self.warm_up) =
                    (self.session.stage.settings.clone(), WarmUp::for_new_scene());
                self.session.report(Err(error));
                self.name_window();
            }
            // Such as a picture that does not open, or a map too large for the device.
            Err(error) => {
                self.session.stage.settings.clone_from(&self.last_good);
                self.warm_up.revert(&self.last_good);
                self.session.report(Err(error));
            }
        }
        self.window.native().request_redraw();
        Ok(Invalid::check(self.window.device().instance())?)
    }

    /// Takes in the picks and the pictures that earlier frames have finished.
    fn follow_input(&mut self) {
        let session = &mut self.session;
        if let Some(pivot) =
            session.selection.take_pick(&session.stage.editor, self.window.renderer().scene())
        {
            session.orbit.set_pivot(pivot);
            session.steer();
        }
        for (saved, path) in self.screenshots.extract_if(.., |it| it.is_ready()).map(Screenshot::save) {
            session.conclude(saved, "Saved", &path);
        }
    }

    /// Returns whether the window can be seen.
    #[allow(unsafe_code)]
    fn draw(&mut self, step: f32, is_cut: bool) -> Result<bool> {
        let Self { panel, session, window, frames, cursor, has_shown_scene, warm_up, .. } = self;
        let camera = session.orbit.camera();
        window.renderer_mut().set_counting(session.options.machine.counting(panel.wants_times()));
        window.renderer_mut().set_timing(session.options.machine.timing(panel.wants_times()));
        let scene = window.renderer_mut().scene_mut();
        session.stage.pose(scene)?;
        let stage = &session.stage;
        session.selection.show(&stage.editor, camera.position, scene)?;
        if let Some(lab) = &mut panel.lab {
            lab.apply(scene, stage.seconds)?;
        }
        if session.options.optimizations.one_frame_in_flight {
            window.finish_all()?;
        }
        let size = Vec2::from(<[f32; 2]>::from(window.native().inner_size())).max(Vec2::ONE);
        let settings = warm_up.shown.as_ref().map(|shown| {
            let mut settings = Cow::Borrowed(shown);
            if let Some(cursor) = cursor.filter(|_| shown.dof.enabled && shown.dof.focus == Focus::Auto) {
                settings.to_mut().dof.point = (cursor / size).clamp(Vec2::ZERO, Vec2::ONE).into();
            }
            settings
        });
        *frames += 1;
        let mut screenshot = None;
        // SAFETY: the passes read only what they declare, and stay in bounds.
        let is_seen = unsafe {
            window.frame(stage.time(*frames, step), |frame, target| {
                *has_shown_scene |= frame.is_complete();
                panel.images().watch(frame.graph(), target);
                let mut pictures = Vec::new();
                match (&settings, &mut panel.lab) {
                    (None, _) => preview::blank(frame.graph(), target),
                    (Some(settings), Some(lab)) => pictures = lab.draw(frame, camera, settings)?.0,
                    (Some(settings), None) => {
                        // A window's own image cannot be read.
                        let copy = std::mem::take(&mut self.wants_screenshot)
                            .then(|| frame.graph().image_like("screenshot", target));
                        let mut view = View::new(camera, copy.unwrap_or(target));
                        view.is_cut = is_cut;
                        frame.draw(&view, settings)?;
                        screenshot = copy.map(|copy| Screenshot::take(frame.graph(), copy)).transpose()?;
                        copy.into_iter().for_each(|copy| preview::fill(frame.graph(), copy, target));
                    }
                }
                panel.images().show(frame.graph(), target);
                panel.painter.paint(frame.graph(), target, &pictures);
                Ok(())
            })
        }?;
        self.screenshots.extend(screenshot);
        Ok(is_seen)
    }
}
