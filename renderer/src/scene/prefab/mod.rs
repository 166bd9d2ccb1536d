//! Prefabs: a model that is added to a scene once, and spawned in it any number of times.

mod spawn;
mod spawn_mut;

use std::sync::Arc;

use glam::{Affine3A, Vec3};
use rustc_hash::FxHashMap;

use super::{
    Appearance, Bounds, Instance, Light, LightId, MaterialId, MeshId, Pose, PrefabId, Rig, Scene, SceneError,
    TextureId,
    animation::{
        ClipId, ExpressionId, JointMask, NodeId, Skin, Target, choose, expressions, part, skeleton::Skeleton,
        skeleton_scale,
    },
    finite,
};
pub use spawn::Spawn;
pub use spawn_mut::SpawnMut;

/// Instances and lights, with the nodes and clips that move them. Its copies share its meshes, textures and materials,
/// except that each gets its own copy of a material that a clip animates.
///
/// ```no_run
/// use lavis::{glam::{Affine3A, Vec3}, import, scene::Scene};
///
/// # let mut scene = Scene::new();
/// let knight = scene.add_prefab(import::load_prefab("knight.glb", &Default::default())?)?;
/// let sword = scene.add_prefab(import::load_prefab("sword.glb", &Default::default())?)?;
/// let hand = scene.prefab(knight)?.node("Hand.R")?;
///
/// let guard = scene.spawn(knight, Affine3A::from_translation(Vec3::X))?;
/// let blade = scene.spawn(sword, Affine3A::IDENTITY)?;
/// scene.spawned_mut(blade)?.attach(guard, hand)?;
/// scene.spawned_mut(guard)?.set_transform(Affine3A::from_translation(Vec3::Z))?;
/// scene.despawn(guard)?;
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug)]
#[doc(alias("packed scene", "asset", "template"))]
pub struct Prefab {
    /// Its meshes, textures and materials, until a scene takes them.
    source: Option<Arc<Scene>>,
    template: Arc<Template>,
    bounds: Bounds,
    /// What it has put in the scene that holds it.
    meshes: Vec<MeshId>,
    textures: Vec<TextureId>,
    materials: FxHashMap<MaterialId, MaterialId>,
}

/// What all copies are made from.
#[derive(Clone, Debug)]
struct Template {
    skeleton: Arc<Skeleton>,
    skins: Vec<Skin>,
    parts: Vec<Part>,
    /// Each with its handle in the source, which pointers name it by.
    lights: Vec<(LightId, Light, Anchor)>,
}

#[derive(Clone, Debug)]
struct Part {
    /// Its material is named by its handle in the source.
    instance: Instance,
    appearance: Appearance,
    anchor: Anchor,
    deformation: Deformation,
}

/// A node and a transform from it, or with no node a transform from the root.
type Anchor = (Option<usize>, Affine3A);

#[derive(Clone, Debug)]
enum Deformation {
    Fixed(Option<Pose>),
    Morphed,
    /// The skin's index, and the scale that the instance takes over from its joints.
    Skinned(usize, Vec3),
}

impl Prefab {
    /// A prefab of a scene's instances and lights, as `rig` moves them. Its nodes are the rig's. A scene with
    /// emitters, heat, decals or prefabs is refused.
    pub fn new(mut scene: Scene, rig: &Rig) -> Result<Self, SceneError> {
        let counts = [
            scene.emitters.iter().count(),
            scene.heat.iter().count(),
            scene.decals.iter().count(),
            scene.prefabs.iter().count(),
        ];
        if counts != [0; 4] {
            return Err(SceneError::Malformed(
                "a prefab holds instances and lights, and no emitter, heat, decal or prefab".into(),
            ));
        }
        let skeleton = Arc::new(Skeleton::new(rig)?);
        rig.pose(&mut scene, None, 0.0)?;
        let (mut of_instances, mut of_lights) = (FxHashMap::default(), FxHashMap::default());
        for binding in &rig.bindings {
            match binding.bound {
                Target::Instance(id) | Target::Morphed(id) | Target::Skinned(id, _) => {
                    of_instances.insert(id, binding)
                }
                Target::Light(id) => of_lights.insert(id, binding),
                Target::Camera(_) => None,
            };
        }
        let mut parts = Vec::new();
        for (id, instance) in scene.instances() {
            let (binding, pose) = (of_instances.get(&id), scene.pose(id)?);
            let deformation = match binding.map(|binding| binding.bound) {
                Some(Target::Morphed(_)) => Deformation::Morphed,
                Some(Target::Skinned(_, skin)) => {
                    part("skin", &rig.skins, skin)?;
                    let joints: Vec<_> = pose
                        .iter()
                        .flat_map(|pose| &pose.joints)
                        .map(|joint| instance.transform * *joint)
                        .collect();
                    Deformation::Skinned(skin, skeleton_scale(&scene.meshes[instance.mesh], &joints))
                }
                _ => Deformation::Fixed(pose.cloned()),
            };
            let anchor =
                binding.map_or((None, instance.transform), |it| (Some(it.node), it.offset.as_affine3a()));
            parts.push(Part { instance: *instance, appearance: scene.appearance(id)?, anchor, deformation });
        }
        let lights = scene.lights().map(|(id, light)| {
            let facing = super::Camera::looking_at(Vec3::ZERO, light.direction).rotation;
            let unbound = (None, Affine3A::from_rotation_translation(facing, light.position));
            (id, *light, of_lights.get(&id).map_or(unbound, |it| (Some(it.node), it.offset.as_affine3a())))
        });
        let template =
            Arc::new(Template { skeleton, skins: rig.skins.clone(), parts, lights: lights.collect() });
        let (bounds, source) = (scene.bounds(), Some(Arc::new(scene)));
        Ok(Self {
            source,
            template,
            bounds,
            meshes: Vec::new(),
            textures: Vec::new(),
            materials: FxHashMap::default(),
        })
    }

    /// Its AABB in the rest pose.
    pub fn bounds(&self) -> Bounds {
        self.bounds
    }

    /// The first node or joint with this name, or the one with this index written out.
    pub fn node(&self, name: &str) -> Result<NodeId, SceneError> {
        let skeleton = &self.template.skeleton;
        let index = choose("node", name, skeleton.joints.iter().map(|joint| joint.name.as_str()))?;
        Ok(NodeId { skeleton: skeleton.id, index })
    }

    /// Every node with its name, parents first.
    pub fn nodes(&self) -> impl Iterator<Item = (NodeId, &str)> {
        let skeleton = &self.template.skeleton;
        skeleton
            .joints
            .iter()
            .enumerate()
            .map(|(index, joint)| (NodeId { skeleton: skeleton.id, index }, &*joint.name))
    }

    /// The clip with this name, or with this index written out.
    pub fn clip(&self, name: &str) -> Result<ClipId, SceneError> {
        let clips = &self.template.skeleton.clips;
        Ok(clips[choose("animation", name, clips.iter().map(|(name, _)| name.as_str()))?].1)
    }

    /// Every clip with its name.
    pub fn clips(&self) -> impl Iterator<Item = (ClipId, &str)> {
        self.template.skeleton.clips.iter().map(|(name, id)| (*id, name.as_str()))
    }

    /// The VRM expression with this name, for [`Animator::set_expression`](super::animation::Animator::set_expression).
    pub fn expression(&self, name: &str) -> Result<ExpressionId, SceneError> {
        let skeleton = &self.template.skeleton;
        Ok(ExpressionId { skeleton: skeleton.id, index: expressions::find(&skeleton.expressions, name)? })
    }

    /// Every expression with its name.
    pub fn expressions(&self) -> impl Iterator<Item = (ExpressionId, &str)> {
        let skeleton = &self.template.skeleton;
        let all = skeleton.expressions.iter().enumerate();
        all.map(|(index, it)| (ExpressionId { skeleton: skeleton.id, index }, &*it.name))
    }

    /// A mask in which each node has the weight, from 0 to 1, of the nearest listed node at or above it, or else 0.
    pub fn mask(&self, branches: impl IntoIterator<Item = (NodeId, f32)>) -> Result<JointMask, SceneError> {
        let skeleton = &self.template.skeleton;
        let mut weights = vec![None; skeleton.joints.len()];
        for (node, weight) in branches {
            finite(weight.is_finite(), "a mask")?;
            weights[skeleton.index_of(node)?] = Some(weight.clamp(0.0, 1.0));
        }
        for (index, joint) in skeleton.joints.iter().enumerate() {
            weights[index] = weights[index].or(joint.parent.and_then(|parent| weights[parent]));
        }
        Ok(JointMask {
            skeleton: skeleton.id,
            weights: weights.into_iter().map(Option::unwrap_or_default).collect(),
        })
    }

    /// An instance for each of its parts, with the material that it has in the scene that holds it.
    pub(super) fn instances(&self) -> impl Iterator<Item = Instance> {
        self.template
            .parts
            .iter()
            .map(|part| Instance { material: self.materials[&part.instance.material], ..part.instance })
    }

    pub(super) fn lights(&self) -> impl Iterator<Item = Light> {
        self.template.lights.iter().map(|(_, light, _)| *light)
    }
}

impl Scene {
    /// Takes in a prefab's meshes, textures and materials, which later frames upload. Nothing is drawn until it is spawned.
    pub fn add_prefab(&mut self, mut prefab: Prefab) -> Result<PrefabId, SceneError> {
        let source = prefab.source.take().ok_or_else(|| {
            SceneError::Malformed(
                "the prefab is a clone of one that a scene holds; clone it before it is added".into(),
            )
        })?;
        self.renderer.map_or(Ok(()), |renderer| source.check_renderer(renderer))?;
        let textures: FxHashMap<_, _> =
            source.textures.iter().map(|(id, it)| (id, self.add_texture(it.clone()))).collect();
        let meshes: FxHashMap<_, _> =
            source.meshes.iter().map(|(id, it)| (id, self.add_mesh(it.clone()))).collect();
        for (id, material) in source.materials() {
            let own = material
                .clone()
                .with(|it| it.maps.values_mut().for_each(|map| map.texture = textures[&map.texture]));
            prefab.materials.insert(id, self.add_material(own)?);
        }
        Arc::make_mut(&mut prefab.template)
            .parts
            .iter_mut()
            .for_each(|part| part.instance.mesh = meshes[&part.instance.mesh]);
        (prefab.meshes, prefab.textures) = (meshes.into_values().collect(), textures.into_values().collect());
        self.meshes.hold(prefab.meshes.iter().copied())?;
        self.materials.hold(prefab.materials.values().copied())?;
        Ok(self.prefabs.insert(prefab))
    }

    /// Removes a prefab that has no copies, with those of its meshes, materials and textures that nothing else uses.
    pub fn remove_prefab(&mut self, id: PrefabId) -> Result<(), SceneError> {
        let prefab = self.prefabs.remove(id)?;
        self.meshes.release(prefab.meshes.iter().copied());
        self.materials.release(prefab.materials.values().copied());
        prefab.meshes.iter().for_each(|id| _ = self.remove_mesh(*id));
        prefab.materials.values().for_each(|id| _ = self.remove_material(*id));
        prefab.textures.iter().for_each(|id| _ = self.remove_texture(*id));
        Ok(())
    }

    /// The prefab behind a handle, to find its nodes and clips.
    pub fn prefab(&self, id: PrefabId) -> Result<&Prefab, SceneError> {
        self.prefabs.get(id)
    }
}
