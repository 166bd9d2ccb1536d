//! Layouts and pipelines, built when a pass first needs them or ahead of that.

use std::{collections::hash_map::Entry, sync::Arc};

use ash::vk;
use lavis_shaders::{Program, SlotKind};
use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};

use super::{
    background::Background,
    compiler::Compiler,
    pipeline_key::{Key, Recipe, address},
};
use crate::{
    Error, Result,
    gpu::{Device, MaterialLayouts, Owned, Retired, Workers},
    graph::{
        aliases::Aliases,
        declared::{Declared, Work},
    },
    profile::anatomy::Executable,
};

/// What a frame does about a pipeline that has not been built yet.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
#[doc(alias("async compilation", "shader stutter"))]
pub enum Compiling {
    /// It waits, so no picture depends on how long that took.
    #[default]
    Wait,
    /// It is built on another thread. Meanwhile one with fewer features stands in, or else the objects that need it
    /// are left out. Only a pass that has no pipeline to stand in still waits, which
    /// [`Renderer::warm`](crate::Renderer::warm) prevents.
    Background,
}

pub(super) struct Layout {
    pub pipeline: Owned<vk::PipelineLayout>,
    /// Sets 0 to 2.
    pub sets: Vec<Owned<vk::DescriptorSetLayout>>,
}

enum Outcome {
    Built(Box<Key>, Option<Owned<vk::Pipeline>>),
    /// The number of a warm-up, the pipelines that its scene needs, and those that it may need later.
    Surveyed(u64, [Vec<Recipe>; 2]),
}

pub(crate) struct Pipelines {
    // Dropped before the layouts that its jobs use.
    background: Background<Outcome>,
    compiler: Arc<Compiler>,
    pub workers: Workers,
    pub compiling: Compiling,
    /// Of set 3: one material's, and the bindless one.
    pub(super) material_layouts: [Option<vk::DescriptorSetLayout>; 2],
    layouts: FxHashMap<(usize, Aliases), Layout>,
    pipelines: FxHashMap<Key, Owned<vk::Pipeline>>,
    /// Those being built in the background, each with whether a frame has needed it meanwhile.
    queued: FxHashMap<Key, bool>,
    /// Those that failed there. Their passes build them again, to report why.
    failed: FxHashSet<Key>,
    warm_ups_started: u64,
    warm_ups_surveyed: u64,
    /// The pipelines that the latest warm-up needs, once it has been surveyed.
    warm_keys: Option<Vec<Key>>,
    /// Whether a pipeline that a frame had to do without has been built since this was last cleared.
    pub has_new: bool,
    /// How many draws and passes have so far done without their own pipelines.
    pub wait_count: u64,
    /// Whether the present frame waits for its pipelines, whatever `compiling` is.
    pub frame_waits: bool,
    /// How many the frame being recorded has waited for.
    pub(super) built_in_frame: u32,
    /// Those that the present pass has bound, if they are to be described.
    pub(super) bound: Option<Vec<Recipe>>,
}

impl Pipelines {
    pub(super) fn new(device: &Arc<Device>) -> Self {
        Self {
            background: Background::default(),
            compiler: Arc::new(Compiler { device: device.clone(), replaced: Default::default() }),
            workers: Workers::default(),
            compiling: Compiling::Wait,
            material_layouts: [None; 2],
            layouts: Default::default(),
            pipelines: Default::default(),
            queued: Default::default(),
            failed: Default::default(),
            warm_ups_started: 0,
            warm_ups_surveyed: 0,
            warm_keys: Some(Vec::new()),
            has_new: false,
            wait_count: 0,
            frame_waits: false,
            built_in_frame: 0,
            bound: None,
        }
    }

    pub(super) fn replace(&mut self, file: &str, spirv: Vec<u8>, retired: &mut Retired) {
        (self.background, self.queued, self.failed) = Default::default();
        (self.warm_ups_started, self.warm_ups_surveyed, self.warm_keys) = (0, 0, Some(Vec::new()));
        Arc::make_mut(&mut self.compiler).replaced.insert(file.into(), spirv);
        retired.push(std::mem::take(&mut self.pipelines));
    }

    pub(super) fn layout(&mut self, program: &'static Program, aliases: Aliases) -> Result<&Layout> {
        let vacant = match self.layouts.entry((address(program), aliases)) {
            Entry::Occupied(known) => return Ok(known.into_mut()),
            Entry::Vacant(vacant) => vacant,
        };
        let stages = |bits| vk::ShaderStageFlags::from_raw(bits);
        let own =
            aliases.owners(program.slots).map(|slot| (descriptor_type(slot.kind), 1, stages(slot.stages)));
        let of_material = MaterialLayouts::own_counts(&self.compiler.device)
            .into_iter()
            .filter(|_| program.has_material && !program.is_bindless);
        let descriptors: Vec<_> =
            own.chain(of_material.map(|(kind, count)| (kind, count, MaterialLayouts::READERS))).collect();
        self.compiler.device.check_descriptors(program.name, &descriptors)?;
        self.compiler.device.check_workgroup(
            program.name,
            program.workgroup,
            program.compute.unwrap_or_default(),
        )?;
        let set_layout = |set| {
            let slots = aliases.owners(program.slots).filter(|slot| slot.set == set);
            let bindings: Vec<_> = slots
                .map(|slot| {
                    vk::DescriptorSetLayoutBinding::default()
                        .binding(slot.binding)
                        .descriptor_type(descriptor_type(slot.kind))
                        .descriptor_count(1)
                        .stage_flags(stages(slot.stages))
                })
                .collect();
            // SAFETY: the bindings were read from compiled shaders.
            unsafe { self.compiler.device.descriptor_set_layout(program.name, &bindings) }
        };
        let sets = (0..3).map(set_layout).collect::<Result<Vec<_>>>()?;
        let mut handles: Vec<_> = sets.iter().map(|set| **set).collect();
        if program.has_material {
            let no_materials = || {
                Error::Misuse(format!(
                    "shader \"{}\" uses set 3, which only a renderer's materials fill",
                    program.name
                ))
            };
            handles.push(self.material_layouts[usize::from(program.is_bindless)].ok_or_else(no_materials)?);
        }
        // SAFETY: there are at most four layouts, all this device's.
        let pipeline = unsafe {
            self.compiler.device.pipeline_layout_for(
                program.name,
                &handles,
                super::bindings::pushed_stages(program),
            )
        }?;
        Ok(vacant.insert(Layout { pipeline, sets }))
    }

    /// Builds in parallel the new pipelines that these passes are known to need, and that have no fallback.
    /// One that fails is left for its pass to report.
    pub(super) fn build_for(&mut self, declared: &Declared, passes: impl Iterator<Item = usize>) {
        let mut new = FxHashMap::default();
        for recipe in recipes(declared, passes) {
            if !self.pipelines.contains_key(&recipe.key()) && self.fallback(&recipe).is_none() {
                new.extend(
                    self.layout(recipe.program, recipe.aliases)
                        .map(|layout| (recipe.key(), (recipe, *layout.pipeline))),
                );
            }
        }
        if new.len() > 1 {
            let compiler = &self.compiler;
            let build = |(key, (recipe, layout))| Some((key, compiler.build(recipe, layout).ok()?));
            let built: Vec<_> = self.workers.install(|| new.into_par_iter().filter_map(build).collect());
            self.built_in_frame += built.len() as u32;
            self.pipelines.extend(built);
        }
    }

    /// `None` if the draw is to be left out for now.
    pub(super) fn pipeline(&mut self, recipe: Recipe) -> Result<Option<vk::Pipeline>> {
        let key = recipe.key();
        if let Some(bound) = self.bound.as_mut().filter(|bound| bound.iter().all(|other| other.key() != key))
        {
            bound.push(recipe);
        }
        if let Some(known) = self.pipelines.get(&key) {
            return Ok(Some(**known));
        }
        if let Some(stand_in) = self.fallback(&recipe) {
            self.wait_count += 1;
            self.enqueue(recipe, true)?;
            self.queued.insert(key, true);
            return Ok(stand_in);
        }
        let layout = *self.layout(recipe.program, recipe.aliases)?.pipeline;
        let built = self.compiler.build(recipe, layout)?;
        self.built_in_frame += 1;
        Ok(Some(**self.pipelines.entry(key).or_insert(built)))
    }

    /// What the driver made of the pipelines that were bound since the last call.
    pub(super) fn describe_bound(&mut self) -> Result<Vec<Executable>> {
        let mut all = Vec::new();
        for (index, recipe) in self.bound.as_mut().map(std::mem::take).into_iter().flatten().enumerate() {
            let layout = *self.layout(recipe.program, recipe.aliases)?.pipeline;
            all.extend(
                self.compiler.describe(recipe, layout)?.into_iter().map(|it| Executable::new(index, it)),
            );
        }
        Ok(all)
    }

    /// `None` if the frame must wait for that pipeline. Otherwise the one that stands in, or `None` to skip the draw.
    fn fallback(&self, recipe: &Recipe) -> Option<Option<vk::Pipeline>> {
        if self.compiling == Compiling::Wait || self.frame_waits || self.failed.contains(&recipe.key()) {
            return None;
        }
        let ranked =
            self.pipelines.iter().filter_map(|(key, pipeline)| Some((recipe.rank(key)?, **pipeline)));
        let best = ranked.max_by_key(|(rank, _)| *rank).map(|(_, pipeline)| pipeline);
        (best.is_some() || recipe.stand_ins.is_some()).then_some(best)
    }

    fn enqueue(&mut self, recipe: Recipe, is_urgent: bool) -> Result<()> {
        let key = recipe.key();
        if !(self.pipelines.contains_key(&key)
            || self.queued.contains_key(&key)
            || self.failed.contains(&key))
        {
            let (layout, compiler) =
                (*self.layout(recipe.program, recipe.aliases)?.pipeline, self.compiler.clone());
            self.queued.insert(key, false);
            self.background.push(&self.workers, is_urgent, move || {
                Outcome::Built(key.into(), compiler.build(recipe, layout).ok())
            });
        }
        Ok(())
    }

    /// Runs `survey` in the background, and then builds what it finds: all of its first list, and of its second the
    /// passes that nothing could stand in for.
    pub fn warm(&mut self, survey: impl FnOnce() -> [Vec<Recipe>; 2] + Send + 'static) {
        self.warm_ups_started += 1;
        let number = self.warm_ups_started;
        self.warm_keys = None;
        self.background.push(&self.workers, true, move || Outcome::Surveyed(number, survey()));
    }

    /// Takes in what has been done in the background.
    pub fn collect(&mut self) {
        for outcome in self.background.take_done() {
            match outcome {
                Outcome::Built(key, pipeline) => {
                    self.has_new |= self.queued.remove(&*key) == Some(true);
                    match pipeline {
                        Some(pipeline) => _ = self.pipelines.entry(*key).or_insert(pipeline),
                        None => _ = self.failed.insert(*key),
                    }
                }
                Outcome::Surveyed(number, [needed, likely]) => {
                    self.warm_ups_surveyed += 1;
                    let mut keys: Vec<_> = needed.iter().map(Recipe::key).collect();
                    if number == self.warm_ups_started {
                        self.warm_keys = Some(keys.clone());
                    }
                    needed.into_iter().for_each(|recipe| _ = self.enqueue(recipe, true));
                    for recipe in likely.into_iter().filter(|recipe| recipe.stand_ins.is_none()) {
                        if !keys.iter().chain(self.pipelines.keys()).any(|key| recipe.rank(key).is_some()) {
                            keys.push(recipe.key());
                            self.enqueue(recipe, false).ok();
                        }
                    }
                }
            }
        }
    }

    /// Whether a pipeline that a frame had to do without is still being built.
    pub fn is_any_missed(&self) -> bool {
        self.queued.values().any(|was_needed| *was_needed)
    }

    /// How many pipelines and surveys are in the background.
    pub fn pending(&self) -> usize {
        self.queued.len() + (self.warm_ups_started - self.warm_ups_surveyed) as usize
    }

    /// From 0 to 1, for what the latest warm-up's scene needs.
    pub fn warm_progress(&self) -> f32 {
        let Some(keys) = &self.warm_keys else { return 0.0 };
        let left = keys.iter().filter(|key| self.queued.contains_key(*key)).count();
        1.0 - left as f32 / keys.len().max(1) as f32
    }
}

/// The pipelines that these passes are known to bind.
pub(super) fn recipes(
    declared: &Declared,
    passes: impl Iterator<Item = usize>,
) -> impl Iterator<Item = Recipe> {
    passes
        .map(|index| &declared.passes[index])
        .filter_map(|pass| Some((pass.shader.as_ref()?, &pass.work)))
        .flat_map(|(shader, work)| {
            let targets = if let Work::Raster(targets) = work { Some(targets) } else { None };
            let draws = targets.into_iter().flat_map(|targets| {
                declared.variants[targets.variants.clone()]
                    .iter()
                    .flat_map(|variant| Recipe::for_draw(shader, targets, variant))
            });
            draws.chain(targets.is_none().then(|| Recipe::for_dispatch(shader)))
        })
}

pub(super) fn descriptor_type(kind: SlotKind) -> vk::DescriptorType {
    match kind {
        SlotKind::Sampler => vk::DescriptorType::SAMPLER,
        SlotKind::Texture(_) => vk::DescriptorType::SAMPLED_IMAGE,
        SlotKind::Image { .. } => vk::DescriptorType::STORAGE_IMAGE,
        SlotKind::AccelerationStructure => vk::DescriptorType::ACCELERATION_STRUCTURE_KHR,
        SlotKind::Uniform => vk::DescriptorType::UNIFORM_BUFFER,
        SlotKind::Storage { .. } => vk::DescriptorType::STORAGE_BUFFER,
    }
}
