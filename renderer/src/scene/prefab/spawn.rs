//! One copy of a prefab: making it, placing its parts, and removing it.

use std::{cell::RefCell, sync::Arc};

use glam::{Affine3A, Vec3};
use rustc_hash::FxHashMap;

use super::{Anchor, Deformation, Template};
use crate::scene::{
    Instance, InstanceId, Light, LightId, MaterialId, PrefabId, Scene, SceneError, SpawnId,
    animation::{Animator, NodeId, pointers::Pointed, skeleton::Mixer, unless_gone, unscaler},
    finite,
};

thread_local! {
    /// Posing a crowd allocates nothing.
    static MIXER: RefCell<(Mixer, Vec<Affine3A>)> = RefCell::default();
}

/// One copy of a [`Prefab`](super::Prefab) in a scene. [`Scene::spawned_mut`] changes it.
///
/// Its instances and lights are the scene's, and can be edited or removed alone. Moving, showing or animating the copy
/// sets their places and visibility again.
#[derive(Clone, Debug)]
pub struct Spawn {
    prefab: PrefabId,
    pub(super) template: Arc<Template>,
    pub(super) transform: Affine3A,
    pub(super) visible: bool,
    /// The copy and the node that it is attached to.
    pub(super) parent: Option<(SpawnId, usize)>,
    pub(super) children: Vec<SpawnId>,
    /// The same two as `transform` and `visible`, after its parents'.
    pub(super) world: Affine3A,
    is_shown: bool,
    /// By node, its transform in the prefab's space.
    places: Vec<Affine3A>,
    /// By node. Empty until the host or a clip sets a node's visibility.
    pub(super) hidden: Vec<Hidden>,
    /// In the order of the template's.
    instances: Vec<InstanceId>,
    lights: Vec<LightId>,
    pointers: Vec<Pointed>,
    /// Its copies of the materials that clips animate.
    materials: Vec<MaterialId>,
}

/// Who hides a node. The two are kept apart, so that animating does not undo the host's choice.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Hidden {
    pub by_host: bool,
    by_clip: bool,
}

impl Spawn {
    /// What it is a copy of.
    pub fn prefab(&self) -> PrefabId {
        self.prefab
    }

    /// Its root's transform: from the node that it is attached to, or else in the world.
    pub fn transform(&self) -> Affine3A {
        self.transform
    }

    /// Whether it is set to be shown.
    pub fn is_visible(&self) -> bool {
        self.visible
    }

    /// Where a node or a joint now is, in the world.
    pub fn node_transform(&self, node: NodeId) -> Result<Affine3A, SceneError> {
        Ok(self.world * self.places[self.template.skeleton.index_of(node)?])
    }

    /// All of its instances.
    pub fn instances(&self) -> &[InstanceId] {
        &self.instances
    }

    /// The instances of a node's own mesh.
    pub fn instances_at(&self, node: NodeId) -> Result<impl Iterator<Item = InstanceId>, SceneError> {
        let index = self.template.skeleton.index_of(node)?;
        Ok(self
            .template
            .parts
            .iter()
            .zip(&self.instances)
            .filter(move |(part, _)| part.anchor.0 == Some(index))
            .map(|(_, id)| *id))
    }

    /// All of its lights.
    pub fn lights(&self) -> &[LightId] {
        &self.lights
    }

    /// The world transform of what hangs from an anchor, and whether it is shown.
    fn resolve(&self, (node, offset): Anchor) -> (Affine3A, bool) {
        let mut above = std::iter::successors(node, |node| self.template.skeleton.joints[*node].parent);
        let is_hidden = !self.hidden.is_empty()
            && above.any(|node| self.hidden[node].by_host || self.hidden[node].by_clip);
        (self.world * node.map_or(offset, |node| self.places[node] * offset), self.is_shown && !is_hidden)
    }
}

impl Scene {
    /// Puts a copy of a prefab in the world, in its rest pose.
    #[doc(alias = "instantiate")]
    pub fn spawn(&mut self, prefab: PrefabId, transform: Affine3A) -> Result<SpawnId, SceneError> {
        finite(transform.is_finite(), "a copy's transform")?;
        let source = self.prefabs.get(prefab)?;
        let (template, shared) = (source.template.clone(), source.materials.clone());
        self.prefabs.hold([prefab].into_iter())?;
        let mut own = FxHashMap::default();
        for id in template.skeleton.pointers.iter().filter_map(|(target, _)| target.material()) {
            if let Some(shared) = shared.get(&id).filter(|_| !own.contains_key(&id)) {
                own.insert(id, self.add_material(self.materials[*shared].clone())?);
            }
        }
        let mut instances = Vec::with_capacity(template.parts.len());
        for part in &template.parts {
            let material = *own.get(&part.instance.material).unwrap_or(&shared[&part.instance.material]);
            let id = *instances.push_mut(self.add_instance(Instance { material, ..part.instance })?);
            self.set_appearance(id, part.appearance)?;
            if let Deformation::Fixed(Some(pose)) = &part.deformation {
                self.set_pose(id, pose.clone())?;
            }
        }
        let lights: Vec<_> = template.lights.iter().map(|(_, light, _)| self.lights.insert(*light)).collect();
        let own_light =
            |id| template.lights.iter().position(|light| light.0 == id).map_or(id, |index| lights[index]);
        let pointers = template
            .skeleton
            .pointers
            .iter()
            .map(|(target, _)| target.retargeted(|id| *own.get(&id).unwrap_or(&id), own_light));
        let id = self.spawns.insert(Spawn {
            prefab,
            transform,
            visible: true,
            parent: None,
            children: Vec::new(),
            world: transform,
            is_shown: true,
            places: Vec::new(),
            hidden: Vec::new(),
            pointers: pointers.collect(),
            materials: own.values().copied().collect(),
            instances,
            lights,
            template,
        });
        self.animate(id, &Animator::default()).inspect_err(|_| _ = self.despawn(id)).map(|()| id)
    }

    /// Removes a copy, and those that are attached to it.
    pub fn despawn(&mut self, id: SpawnId) -> Result<(), SceneError> {
        self.unlink(id)?;
        let mut due = vec![id];
        while let Some(id) = due.pop() {
            let old = self.spawns.remove(id)?;
            // The host may have removed any of them already, or be using a material.
            old.instances.iter().for_each(|id| _ = self.remove_instance(*id));
            old.lights.iter().for_each(|id| _ = self.remove_light(*id));
            old.materials.iter().for_each(|id| _ = self.remove_material(*id));
            self.prefabs.release([old.prefab].into_iter());
            due.extend(old.children);
        }
        Ok(())
    }

    /// The copy behind a handle.
    pub fn spawned(&self, id: SpawnId) -> Result<&Spawn, SceneError> {
        self.spawns.get(id)
    }

    /// Every copy.
    pub fn spawns(&self) -> impl Iterator<Item = (SpawnId, &Spawn)> {
        self.spawns.iter()
    }

    /// The copy that an instance is a part of, such as one that was picked. It looks through all of them.
    pub fn spawn_of(&self, instance: InstanceId) -> Option<SpawnId> {
        self.spawns().find(|(_, spawn)| spawn.instances.contains(&instance)).map(|(id, _)| id)
    }

    pub(super) fn unlink(&mut self, id: SpawnId) -> Result<(), SceneError> {
        if let Some((parent, _)) = self.spawns.get_unmarked(id)?.parent.take() {
            self.spawns.get_unmarked(parent)?.children.retain(|child| *child != id);
        }
        Ok(())
    }

    pub(super) fn animate(&mut self, id: SpawnId, animator: &Animator) -> Result<(), SceneError> {
        MIXER.with_borrow_mut(|(mixer, places)| {
            let spawn = self.spawns.get_unmarked(id)?;
            let skeleton = &spawn.template.skeleton;
            skeleton.mix(animator, mixer)?;
            skeleton.place_nodes(mixer, places);
            let sum = places.iter().map(|it| it.x_axis + it.y_axis + it.z_axis + it.w_axis).sum();
            finite(spawn.world.transform_point3a(sum).is_finite(), "a pose")?;
            std::mem::swap(&mut spawn.places, places);
            for (node, joint) in skeleton.joints.iter().enumerate() {
                if let Some(place) = joint.visibility {
                    spawn.hidden.resize_with(skeleton.joints.len(), Hidden::default);
                    spawn.hidden[node].by_clip = mixer.numbers()[place] < 0.5;
                }
            }
            self.deform(id, mixer.numbers())
        })?;
        self.place(id, false)
    }

    /// Sets the poses of a copy's instances, and what its pointers drive.
    fn deform(&mut self, id: SpawnId, numbers: &[f32]) -> Result<(), SceneError> {
        let Self { spawns, instances, poses, .. } = self;
        let spawn = spawns.get(id)?;
        let Template { skeleton, skins, parts, .. } = &*spawn.template;
        for (part, id) in parts.iter().zip(&spawn.instances) {
            let (joints, scale) = match part.deformation {
                Deformation::Skinned(skin, scale) => (&skins[skin].joints[..], scale),
                Deformation::Morphed => (&[][..], Vec3::ONE),
                Deformation::Fixed(_) => continue,
            };
            let Some(node) = part.anchor.0.filter(|_| instances.get(*id).is_ok()) else { continue };
            let joints = joints.iter().map(|(node, inverse_bind)| spawn.places[*node] * *inverse_bind);
            let joints = joints.map(unscaler(scale));
            if poses
                .entry(id.slot())
                .or_default()
                .assign(joints, &numbers[skeleton.joints[node].weights.clone()])
            {
                instances.mark(id.slot());
            }
        }
        for index in 0..spawn.pointers.len() {
            let spawn = self.spawns.get(id)?;
            let (target, own) = (spawn.pointers[index], spawn.template.skeleton.pointers[index].1.clone());
            unless_gone(target.apply(&numbers[own], self))?;
        }
        Ok(())
    }

    /// Moves and shows the parts of a copy, and of all that is attached to it.
    pub(super) fn place(&mut self, id: SpawnId, is_teleport: bool) -> Result<(), SceneError> {
        let mut due = smallvec::SmallVec::<[SpawnId; 8]>::from_slice(&[id]);
        while let Some(id) = due.pop() {
            let Self { spawns, instances, lights, teleported, .. } = self;
            let above = spawns
                .get(id)?
                .parent
                .map(|(parent, node)| spawns[parent].resolve((Some(node), Affine3A::IDENTITY)));
            let spawn = spawns.get_unmarked(id)?;
            spawn.world = above.map_or(spawn.transform, |(above, _)| above * spawn.transform);
            spawn.is_shown = spawn.visible && above.is_none_or(|(_, is_shown)| is_shown);
            let follows_clip = |node: Option<usize>| {
                node.is_some()
                    && spawn
                        .template
                        .skeleton
                        .pointers
                        .iter()
                        .any(|it| matches!(it.0, Pointed::Visibility(_)))
            };
            for (part, id) in spawn.template.parts.iter().zip(&spawn.instances) {
                let (Ok(old), (mut transform, is_shown)) = (instances.get(*id), spawn.resolve(part.anchor))
                else {
                    continue;
                };
                if let Deformation::Skinned(_, scale) = part.deformation {
                    transform = spawn.world * Affine3A::from_scale(scale);
                }
                // Transforms that are each finite may overflow together.
                let visible = is_shown
                    && (part.instance.visible || follows_clip(part.anchor.0))
                    && transform.is_finite();
                let new = Instance {
                    transform: if transform.is_finite() { transform } else { old.transform },
                    visible,
                    ..*old
                };
                if is_teleport || new != *old {
                    *instances.get_mut(*id)? = new;
                }
                teleported.extend(is_teleport.then_some(id.slot()));
            }
            for ((_, own, anchor), id) in spawn.template.lights.iter().zip(&spawn.lights) {
                let (Ok(old), (transform, is_shown)) = (lights.get(*id), spawn.resolve(*anchor)) else {
                    continue;
                };
                let new = Light {
                    visible: is_shown && (own.visible || follows_clip(anchor.0)),
                    ..old.placed(&transform)
                };
                if new != *old && new.is_finite() {
                    *lights.get_mut(*id)? = new;
                }
            }
            due.extend(spawn.children.iter().copied());
        }
        Ok(())
    }
}
