//! What to draw, as plain data: meshes, materials, textures, instances and lights.
//!
//! Units and axes are glTF's: metres, Y up, cameras and lights facing -Z.

pub(crate) mod alpha_mips;
pub mod animation;
mod appearance;
mod bounds;
mod camera;
mod custom;
mod decal;
mod emitter;
mod error;
mod gizmos;
mod heat;
mod instance;
mod light;
pub(crate) mod lut;
mod material;
pub(crate) mod mesh;
mod miniature;
pub(crate) mod panorama_sun;
mod prefab;
mod procedural;
pub(crate) mod residency;
pub mod shapes;
pub(crate) mod srgb;
mod table;
mod texture;
mod toon;
mod updates;
mod water;

use std::ops::Range;

use glam::Affine3A;
use rustc_hash::{FxHashMap, FxHashSet};

pub use animation::Rig;
pub use appearance::{Appearance, Highlight};
pub use bounds::Bounds;
pub use camera::{Camera, Projection};
pub use custom::Custom;
pub use decal::Decal;
pub use emitter::{Emitter, MAX_PARTICLES, ParticleBlend, ParticleShading};
pub use error::SceneError;
pub use gizmos::{GizmoPen, Gizmos};
pub use heat::Heat;
pub use instance::{Facing, Instance, Pose};
pub use light::{Light, LightKind};
pub use material::*;
pub use mesh::{Mesh, MeshData, MeshStore, MorphTarget, Preparation, Topology, VertexUpdate};
pub use prefab::{Prefab, Spawn, SpawnMut};
pub use procedural::{Procedural, ProceduralError};
use table::Table;
pub(crate) use table::next_generation;
pub use table::{
    DecalId, EmitterId, HeatId, Id, InstanceId, LightId, MaterialId, MeshId, PrefabId, SpawnId, TextureId,
};
pub use texture::{Filter, Sampling, Texture, TextureFormat, Wrap};
pub use toon::{Cel, HairBand, Head, Ink, Inking};
pub(crate) use updates::TexturePatch;
pub use water::Water;

/// Everything that can be drawn. It notes each edit, so that a frame uploads only what changed.
///
/// ```
/// use lavis::glam::{Affine3A, Vec3};
/// use lavis::scene::{Instance, Light, Material, Mesh, Scene, shapes};
///
/// let mut scene = Scene::new();
/// let mesh = scene.add_mesh(Mesh::new(shapes::sphere(0.5))?);
/// let red = scene.add_material(Material::pbr(Vec3::new(0.8, 0.1, 0.1), 0.0, 0.4))?;
/// let ball = scene.add_instance(Instance::new(mesh, red, Affine3A::IDENTITY))?;
/// scene.add_light(Light::directional(Vec3::NEG_Y, Vec3::ONE, 3.0))?;
///
/// scene.set_transform(ball, Affine3A::from_translation(Vec3::Y))?;
/// assert!(scene.remove_mesh(mesh).is_err(), "the ball still uses it");
/// # Ok::<(), lavis::scene::SceneError>(())
/// ```
///
/// A clone of a renderer's scene shares the GPU's copy of each uploaded [`Mesh`] and [`Texture`], so only
/// that renderer can draw it. Handles are valid in both the original and the clone.
#[derive(Debug, Default)]
pub struct Scene {
    pub(crate) meshes: Table<Mesh>,
    pub(crate) textures: Table<Texture>,
    pub(crate) materials: Table<Material>,
    pub(crate) instances: Table<Instance>,
    pub(crate) lights: Table<Light>,
    pub(crate) emitters: Table<Emitter>,
    pub(crate) heat: Table<Heat>,
    pub(crate) decals: Table<Decal>,
    pub(crate) prefabs: Table<Prefab>,
    pub(crate) spawns: Table<Spawn>,
    /// By the instance's slot. Kept apart because few instances have one.
    pub(crate) poses: FxHashMap<u32, Pose>,
    pub(crate) appearances: FxHashMap<u32, Appearance>,
    /// What the next frame takes.
    pub(crate) teleported: FxHashSet<u32>,
    pub(crate) vertex_runs: FxHashMap<MeshId, Vec<Range<u32>>>,
    pub(crate) texture_patches: Vec<TexturePatch>,
    pub(crate) gizmos: Gizmos,
    pub(crate) pictures: std::collections::BTreeMap<String, TextureId>,
    /// Lets a renderer notice that its scene has been swapped for another.
    pub(crate) identity: u64,
    /// The renderer that holds it, if one does.
    pub(crate) renderer: Option<u64>,
    /// An error from an edit that could not return one. The next `begin_frame` returns it, once.
    pub(crate) deferred_error: Option<SceneError>,
}

/// A clone belongs to no renderer, since the edits that it tracks are not those that the GPU has yet to see.
impl Clone for Scene {
    fn clone(&self) -> Self {
        Self {
            meshes: self.meshes.clone(),
            textures: self.textures.clone(),
            materials: self.materials.clone(),
            instances: self.instances.clone(),
            lights: self.lights.clone(),
            emitters: self.emitters.clone(),
            heat: self.heat.clone(),
            decals: self.decals.clone(),
            prefabs: self.prefabs.clone(),
            spawns: self.spawns.clone(),
            poses: self.poses.clone(),
            appearances: self.appearances.clone(),
            texture_patches: self.texture_patches.clone(),
            gizmos: self.gizmos.clone(),
            pictures: self.pictures.clone(),
            ..Self::default()
        }
    }
}

impl Scene {
    /// An empty scene.
    pub fn new() -> Self {
        Self::default()
    }

    /// Adds a mesh that instances can share. If another renderer uploaded it, instances of it are refused.
    pub fn add_mesh(&mut self, mesh: Mesh) -> MeshId {
        self.meshes.insert(mesh)
    }

    /// Rewrites a mesh's vertices and indices for all of its instances.
    pub fn replace_mesh(&mut self, id: MeshId, mesh: Mesh) -> Result<(), SceneError> {
        mesh.check_renderer(self.renderer)?;
        *self.meshes.get_mut(id)? = mesh;
        Ok(())
    }

    /// Removes a mesh that no instance uses.
    pub fn remove_mesh(&mut self, id: MeshId) -> Result<(), SceneError> {
        self.meshes.remove(id).map(drop)
    }

    /// The mesh behind a handle.
    pub fn mesh(&self, id: MeshId) -> Result<&Mesh, SceneError> {
        self.meshes.get(id)
    }

    /// Adds a texture that materials can share. If another renderer uploaded it, materials with it are refused.
    pub fn add_texture(&mut self, texture: Texture) -> TextureId {
        self.textures.insert(texture)
    }

    /// Replaces a texture's picture for all of its materials.
    pub fn replace_texture(&mut self, id: TextureId, texture: Texture) -> Result<(), SceneError> {
        texture.check_renderer(self.renderer)?;
        *self.textures.get_mut(id)? = texture;
        self.texture_patches.retain(|patch| patch.texture != id);
        Ok(())
    }

    /// Removes a texture that no material uses.
    pub fn remove_texture(&mut self, id: TextureId) -> Result<(), SceneError> {
        self.textures.remove(id).map(drop)
    }

    /// The texture behind a handle.
    pub fn texture(&self, id: TextureId) -> Result<&Texture, SceneError> {
        self.textures.get(id)
    }

    /// Adds, replaces or with `None` removes a picture that settings can name, such as an environment.
    ///
    /// If another renderer uploaded it, the next `begin_frame` returns an error, and later frames draw
    /// without the picture.
    #[doc(alias("environment map", "LUT"))]
    pub fn set_picture(&mut self, name: &str, picture: Option<Texture>) {
        if let Some(Err(error)) = picture.as_ref().map(|picture| picture.check_renderer(self.renderer)) {
            self.deferred_error = Some(error);
        }
        // No handle to it is ever given out, so nothing else can hold it or have removed it.
        self.pictures.remove(name).and_then(|old| self.textures.remove(old).ok());
        self.pictures
            .extend(picture.map(|picture| (name.into(), self.textures.insert(picture.with_sun_found()))));
    }

    /// The names of those pictures.
    pub fn pictures(&self) -> impl Iterator<Item = &str> {
        self.pictures.keys().map(String::as_str)
    }

    /// Adds a material, whose textures must be in this scene.
    pub fn add_material(&mut self, material: Material) -> Result<MaterialId, SceneError> {
        self.hold_textures(&material)?;
        Ok(self.materials.insert(material))
    }

    /// Replaces a material for all of its instances.
    pub fn replace_material(&mut self, id: MaterialId, material: Material) -> Result<(), SceneError> {
        self.materials.get(id)?;
        self.hold_textures(&material)?;
        let old = std::mem::replace(self.materials.get_mut(id)?, material);
        self.textures.release(old.textures());
        Ok(())
    }

    /// Removes a material that no instance uses.
    pub fn remove_material(&mut self, id: MaterialId) -> Result<(), SceneError> {
        let old = self.materials.remove(id)?;
        self.textures.release(old.textures());
        Ok(())
    }

    /// The material behind a handle.
    pub fn material(&self, id: MaterialId) -> Result<&Material, SceneError> {
        self.materials.get(id)
    }

    /// Every material.
    pub fn materials(&self) -> impl Iterator<Item = (MaterialId, &Material)> {
        self.materials.iter()
    }

    /// Places a mesh in the world.
    pub fn add_instance(&mut self, instance: Instance) -> Result<InstanceId, SceneError> {
        self.hold_parts(&instance)?;
        Ok(self.instances.insert(instance))
    }

    /// Changes anything about an instance, keeping its handle and its pose.
    pub fn replace_instance(&mut self, id: InstanceId, instance: Instance) -> Result<(), SceneError> {
        self.instances.get(id)?;
        self.hold_parts(&instance)?;
        let old = std::mem::replace(self.instances.get_mut(id)?, instance);
        self.release_parts(&old);
        Ok(())
    }

    /// Moves an instance.
    pub fn set_transform(&mut self, id: InstanceId, transform: Affine3A) -> Result<(), SceneError> {
        finite(transform.is_finite(), "an instance's transform")?;
        if self.instances.get(id)?.transform != transform {
            self.instances.get_mut(id)?.transform = transform;
        }
        Ok(())
    }

    /// Moves an instance at once, so that the next frame gives it no motion vectors and no blur.
    pub fn teleport(&mut self, id: InstanceId, transform: Affine3A) -> Result<(), SceneError> {
        self.set_transform(id, transform)?;
        self.instances.mark(id.slot());
        self.teleported.insert(id.slot());
        Ok(())
    }

    /// Shows or hides an instance.
    pub fn set_visible(&mut self, id: InstanceId, visible: bool) -> Result<(), SceneError> {
        if self.instances.get(id)?.visible != visible {
            self.instances.get_mut(id)?.visible = visible;
        }
        Ok(())
    }

    /// Skins and morphs an instance.
    pub fn set_pose(&mut self, id: InstanceId, pose: Pose) -> Result<(), SceneError> {
        self.instances.get(id)?;
        finite(pose.joints.iter().all(Affine3A::is_finite), "a joint matrix")?;
        finite(pose.weights.iter().all(|weight| weight.is_finite()), "a morph weight")?;
        if self.poses.get(&id.slot()) != Some(&pose) {
            self.poses.insert(id.slot(), pose);
            self.instances.get_mut(id)?;
        }
        Ok(())
    }

    /// The same without allocating, for numbers that are known to be finite.
    pub(crate) fn write_pose(
        &mut self,
        id: InstanceId,
        joints: impl ExactSizeIterator<Item = Affine3A>,
        weights: &[f32],
    ) -> Result<(), SceneError> {
        self.instances.get(id)?;
        if self.poses.entry(id.slot()).or_default().assign(joints, weights) {
            self.instances.mark(id.slot());
        }
        Ok(())
    }

    /// The pose last set on an instance.
    pub fn pose(&self, id: InstanceId) -> Result<Option<&Pose>, SceneError> {
        self.instances.get(id).map(|_| self.poses.get(&id.slot()))
    }

    /// Takes an instance out of the world.
    pub fn remove_instance(&mut self, id: InstanceId) -> Result<(), SceneError> {
        let old = self.instances.remove(id)?;
        self.poses.remove(&id.slot());
        self.appearances.remove(&id.slot());
        self.release_parts(&old);
        Ok(())
    }

    /// The instance behind a handle.
    pub fn instance(&self, id: InstanceId) -> Result<&Instance, SceneError> {
        self.instances.get(id)
    }

    /// The instance that now has this [index](InstanceId::index), such as one read back for picking.
    #[doc(alias = "picking")]
    pub fn instance_with_index(&self, index: u32) -> Option<InstanceId> {
        self.instances.at(index).map(|(id, _)| id)
    }

    /// Every instance.
    pub fn instances(&self) -> impl Iterator<Item = (InstanceId, &Instance)> {
        self.instances.iter()
    }

    /// Adds a light.
    pub fn add_light(&mut self, light: Light) -> Result<LightId, SceneError> {
        finite(light.is_finite(), "a light")?;
        Ok(self.lights.insert(light))
    }

    /// Moves or changes a light.
    pub fn replace_light(&mut self, id: LightId, light: Light) -> Result<(), SceneError> {
        finite(light.is_finite(), "a light")?;
        if *self.lights.get(id)? != light {
            *self.lights.get_mut(id)? = light;
        }
        Ok(())
    }

    /// Removes a light.
    pub fn remove_light(&mut self, id: LightId) -> Result<(), SceneError> {
        self.lights.remove(id).map(drop)
    }

    /// The light behind a handle.
    pub fn light(&self, id: LightId) -> Result<&Light, SceneError> {
        self.lights.get(id)
    }

    /// Every light.
    pub fn lights(&self) -> impl Iterator<Item = (LightId, &Light)> {
        self.lights.iter()
    }

    /// The AABB of all instances but backdrops, in their present poses. It takes time linear in their number.
    /// Triangles with no area do not count. Hidden instances, and those with a scale of zero, count only if all are such,
    /// as at the start of a clip that grows them.
    pub fn bounds(&self) -> Bounds {
        let bounds_of = |is_shown: bool| {
            let subject =
                self.instances.iter().filter(|(_, it)| !it.backdrop && self.is_shown(it) == is_shown);
            subject
                .map(|(id, instance)| self.drawn_bounds(id.slot(), instance))
                .fold(Bounds::EMPTY, Bounds::union)
        };
        Some(bounds_of(true)).filter(|shown| !shown.is_empty()).unwrap_or_else(|| bounds_of(false))
    }

    /// Tighter than `world_bounds`, and slower.
    fn drawn_bounds(&self, slot: u32, instance: &Instance) -> Bounds {
        let is_plain = self.materials[instance.material].custom.is_none() && instance.facing == Facing::Fixed;
        let exact =
            is_plain.then(|| self.meshes[instance.mesh].drawn_bounds(self.poses.get(&slot))).flatten();
        exact.unwrap_or_else(|| self.local_bounds(slot, instance)).transformed(&instance.bounding_transform())
    }

    pub(crate) fn is_shown(&self, instance: &Instance) -> bool {
        let linear = instance.transform.matrix3;
        instance.visible
            && (linear.determinant().is_normal() || self.meshes[instance.mesh].survives(linear.as_dmat3()))
    }

    pub(crate) fn world_bounds(&self, slot: u32, instance: &Instance) -> Bounds {
        self.local_bounds(slot, instance).transformed(&instance.bounding_transform())
    }

    /// Marks everything for upload, for a renderer that has seen none of it.
    pub(crate) fn mark_all_changed(&mut self) {
        self.meshes.mark_all();
        self.textures.mark_all();
        self.materials.mark_all();
        self.instances.mark_all();
        self.lights.mark_all();
    }

    pub(crate) fn local_bounds(&self, slot: u32, instance: &Instance) -> Bounds {
        let mesh = &self.meshes[instance.mesh];
        let pose = mesh.deforms.then(|| self.poses.get(&slot)).flatten();
        let Bounds { min, max } = pose.map_or(mesh.bounds(), |pose| mesh.posed_bounds(pose));
        let reach = self.materials[instance.material].custom.as_ref().map(|custom| custom.reach);
        let reach = reach.filter(|reach| reach.is_finite()).unwrap_or(0.0).abs();
        let bounds = Bounds { min: min - reach, max: max + reach };
        if instance.facing == Facing::Fixed { bounds } else { bounds.spun() }
    }

    /// Refuses a scene that uses a mesh or a texture whose only copy is another renderer's.
    pub(crate) fn check_renderer(&self, renderer: u64) -> Result<(), SceneError> {
        let pictures = self.pictures.values().map(|id| &self.textures[*id]);
        self.meshes.in_use().try_for_each(|mesh| mesh.check_renderer(Some(renderer)))?;
        self.textures.in_use().chain(pictures).try_for_each(|texture| texture.check_renderer(Some(renderer)))
    }

    fn hold_textures(&mut self, material: &Material) -> Result<(), SceneError> {
        material.textures().try_for_each(|id| self.textures.get(id)?.check_renderer(self.renderer))?;
        self.textures.hold(material.textures())
    }

    fn hold_parts(&mut self, instance: &Instance) -> Result<(), SceneError> {
        finite(instance.transform.is_finite(), "an instance's transform")?;
        self.materials.get(instance.material)?;
        self.meshes.get(instance.mesh)?.check_renderer(self.renderer)?;
        self.meshes.hold([instance.mesh].into_iter())?;
        self.materials.hold([instance.material].into_iter())
    }

    fn release_parts(&mut self, instance: &Instance) {
        self.meshes.release([instance.mesh].into_iter());
        self.materials.release([instance.material].into_iter());
    }
}

fn finite(is_finite: bool, what: &'static str) -> Result<(), SceneError> {
    if is_finite { Ok(()) } else { Err(SceneError::NotFinite(what)) }
}
