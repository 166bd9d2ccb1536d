//! Pipelines without hitches: building them in the background, and ahead of their use.
//!
//! To learn which ones a scene needs, a second renderer declares a few frames of a reduced copy of the scene, and
//! records nothing.

use std::sync::Arc;

use ash::vk;
use glam::{Affine3A, Vec3};

use super::{Renderer, View};
use crate::{
    Result, Time,
    gpu::{self, Access, Device, ImageDesc, Workers},
    graph::{Compiling, Recipe, Switches},
    passes::visibility::occlusion_culling::MIN_INSTANCES,
    scene::{Camera, Light, Scene},
    settings::Settings,
};

/// Bloom uses other pipelines from 540 rows on, so the survey draws a tall picture too.
const SIZES: [[u32; 2]; 2] = [[64, 64], [16, 540]];
/// The side of the survey's shadow maps.
const MAP_SIDE: u32 = 256;

impl Renderer {
    /// Chooses what later frames do about pipelines that have not been built yet.
    pub fn set_compiling(&mut self, compiling: Compiling) {
        self.executor.pipelines.compiling = compiling;
    }

    /// Makes it build pipelines, BVHs, mip levels and skies on these threads, and not on rayon's global pool.
    /// To load files there too, call `import::load` within the pool's `install`.
    pub fn set_thread_pool(&mut self, pool: Arc<rayon::ThreadPool>) {
        self.executor.pipelines.workers = Workers(Some(pool));
    }

    /// Starts to build, in the background, the pipelines that draw the scene and its prefabs with these settings into
    /// a target of this format. Then it builds the passes that lamps, skinning, transparency, decals, highlights, debug
    /// lines, picking and viewports would add. It returns at once.
    #[doc(alias("precompile", "loading screen", "PSO"))]
    pub fn warm(&mut self, settings: &Settings, format: vk::Format) -> Result<()> {
        settings.validate()?;
        let (scene, device) = (self.scene.in_miniature(MIN_INSTANCES)?, self.device.clone());
        let (mut settings, mut switches, workers) =
            (settings.clone(), self.executor.switches, self.executor.workers().clone());
        (settings.shadows.size, settings.shadows.lamp_size) = (MAP_SIDE, MAP_SIDE);
        switches.bindless = switches.bindless.or(self.gpu_scene.bindless.is_on().then_some(true));
        self.executor.pipelines.warm(move || {
            // The first real frame reports the same error.
            let surveyed =
                Survey::new(&device, scene, (switches, workers), settings, format).and_then(Survey::run);
            surveyed.inspect_err(|error| log::debug!("nothing was warmed: {error}")).unwrap_or_default()
        });
        Ok(())
    }

    /// How much of what the latest [`warm`](Self::warm) found the scene to need has been built, from 0 to 1.
    pub fn warm_progress(&mut self) -> f32 {
        self.executor.pipelines.collect();
        self.executor.pipelines.warm_progress()
    }

    /// Whether any pipeline is still to be built in the background.
    pub fn is_compiling(&mut self) -> bool {
        self.executor.pipelines.collect();
        self.executor.pipelines.pending() > 0
    }
}

struct Survey {
    renderer: Renderer,
    settings: Settings,
    targets: Vec<Arc<gpu::Image>>,
}

impl Survey {
    fn new(
        device: &Arc<Device>,
        scene: Scene,
        (switches, workers): (Switches, Workers),
        settings: Settings,
        format: vk::Format,
    ) -> Result<Self> {
        let mut renderer = Renderer::new(device)?;
        renderer.set_scene(scene)?;
        renderer.set_switches(switches);
        renderer.executor.pipelines.workers = workers;
        let target = |size| {
            gpu::Image::new(
                device,
                "survey",
                ImageDesc::new(format, size),
                vk::ImageUsageFlags::COLOR_ATTACHMENT,
            )
            .map(Arc::new)
        };
        Ok(Self { renderer, settings, targets: SIZES.into_iter().map(target).collect::<Result<_>>()? })
    }

    /// What the scene needs, and what it would with more in it.
    fn run(mut self) -> Result<[Vec<Recipe>; 2]> {
        let needed = self.play(false)?;
        // A scene's first light may turn the sky's sun off, which takes other pipelines.
        self.renderer
            .scene
            .add_light(Light { casts_shadows: false, ..Light::point(Vec3::Z, Vec3::ONE, 1.0) })?;
        let mut likely = self.play(false)?;
        self.renderer.scene.add_likely_things(MIN_INSTANCES)?;
        likely.extend(self.play(true)?);
        Ok([needed, likely])
    }

    /// A cut, a frame at rest, one in which the camera moves, and one in which the instances do too.
    fn play(&mut self, has_extras: bool) -> Result<Vec<Recipe>> {
        let (renderer, mut recipes) = (&mut self.renderer, Vec::new());
        let height = [self.settings.water.level, self.settings.reflections.mirror]
            .into_iter()
            .flatten()
            .fold(0.0, f32::max);
        for (number, (step, target)) in
            (0..).zip([0u8, 0, 1, 2].into_iter().map(|step| (step, 0)).chain([(3, 1)]))
        {
            let (time, shift) = (Time::of_frame(step.into(), 60.0), Vec3::X * f32::from(step) / 100.0);
            let instances: Vec<_> =
                renderer.scene.instances().map(|(id, _)| id).filter(|_| step == 2 || number == 0).collect();
            instances
                .into_iter()
                .try_for_each(|id| renderer.scene.set_transform(id, Affine3A::from_translation(shift)))?;
            let _pick = has_extras.then(|| renderer.pick([0, 0]));
            if has_extras {
                renderer.scene.gizmos().pen(Vec3::ONE).line(Vec3::ZERO, Vec3::X);
            }
            let mut frame = renderer.begin_frame(time)?;
            let target = frame.graph().import_image(
                "survey",
                &self.targets[target],
                Access::NONE,
                Access::COLOR_TARGET,
            );
            let camera =
                Camera::looking_at(Vec3::new(0.3, height + 1.0, 2.0 * height + 4.0) + shift, Vec3::ZERO);
            let view = View { is_cut: number == 0, ..View::new(camera, target) };
            frame.draw(&view, &self.settings)?;
            if has_extras {
                frame.draw(&view.named("viewport").within([0, 0], [8, 8]), &self.settings)?;
                frame.draw(&view.named("overlay").overlay(), &self.settings)?;
            }
            recipes.extend(frame.graph.survey()?);
        }
        Ok(recipes)
    }
}
