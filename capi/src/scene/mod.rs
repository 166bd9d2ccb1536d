//! A renderer's scene, and the handles by which C knows what is in it.

mod animation;
mod instance;
mod light;
mod material;
mod material_parts;
mod mesh;
mod prefab;
mod spawn;
mod texture;

use lavis::scene::{Id, Instance, Light, Material, Mesh, Prefab, Scene, SceneError, Spawn, Texture};
use rustc_hash::FxHashMap;
pub use {
    animation::*, instance::*, light::*, material::*, material_parts::*, mesh::*, prefab::*, spawn::*,
    texture::*,
};

use crate::{
    arguments::out,
    handles::*,
    renderer::with_renderer,
    result::{LavisResult, Result},
};

/// An object that was made without the renderer's lock.
pub(crate) enum Arrival {
    Mesh(Box<Mesh>),
    Texture(Texture),
    Prefab(Prefab),
}

pub(crate) struct SceneHandles {
    pub meshes: Handles<Mesh>,
    pub textures: Handles<Texture>,
    pub materials: Handles<Material>,
    pub instances: Handles<Instance>,
    pub lights: Handles<Light>,
    pub prefabs: Handles<Prefab>,
    pub spawns: Handles<Spawn>,
}

impl Default for SceneHandles {
    fn default() -> Self {
        Self {
            meshes: Handles::new("mesh", |scene, id| scene.mesh(id).is_ok()),
            textures: Handles::new("texture", |scene, id| scene.texture(id).is_ok()),
            materials: Handles::new("material", |scene, id| scene.material(id).is_ok()),
            instances: Handles::new("instance", |scene, id| scene.instance(id).is_ok()),
            lights: Handles::new("light", |scene, id| scene.light(id).is_ok()),
            prefabs: Handles::new("prefab", |scene, id| scene.prefab(id).is_ok()),
            spawns: Handles::new("spawn", |scene, id| scene.spawned(id).is_ok()),
        }
    }
}

impl SceneHandles {
    pub fn take_in(&mut self, scene: &mut Scene, handle: u64, arrival: Arrival) {
        match arrival {
            Arrival::Mesh(mesh) => {
                let id = scene.add_mesh(*mesh);
                self.meshes.name(scene, id, handle);
            }
            Arrival::Texture(texture) => {
                let id = scene.add_texture(texture);
                self.textures.name(scene, id, handle);
            }
            Arrival::Prefab(prefab) => match scene.add_prefab(prefab) {
                Ok(id) => self.prefabs.name(scene, id, handle),
                Err(error) => log::error!("a prefab was dropped: {error}"),
            },
        }
    }
}

/// The handles of one kind. Only the scene knows which are alive, since removing one object can remove others.
pub(crate) struct Handles<T> {
    kind: &'static str,
    is_alive: fn(&Scene, Id<T>) -> bool,
    ids: FxHashMap<u64, Id<T>>,
    handles: FxHashMap<Id<T>, u64>,
    /// The dead are swept out whenever the count has doubled.
    count_after_sweep: usize,
}

impl<T> Handles<T> {
    fn new(kind: &'static str, is_alive: fn(&Scene, Id<T>) -> bool) -> Self {
        Self { kind, is_alive, ids: Default::default(), handles: Default::default(), count_after_sweep: 0 }
    }

    pub fn id(&self, handle: u64) -> Result<Id<T>> {
        self.ids.get(&handle).copied().ok_or_else(|| stale(handle, self.kind))
    }

    /// An object gets its handle when C first hears of it, as a prefab's parts may never.
    pub fn handle_of(&mut self, scene: &Scene, id: Id<T>) -> u64 {
        self.handles.get(&id).copied().unwrap_or_else(|| {
            let handle = new_handle();
            self.name(scene, id, handle);
            handle
        })
    }

    fn name(&mut self, scene: &Scene, id: Id<T>, handle: u64) {
        if self.ids.len() > 2 * self.count_after_sweep {
            self.ids.retain(|_, id| (self.is_alive)(scene, *id));
            self.handles.retain(|_, handle| self.ids.contains_key(handle));
            self.count_after_sweep = self.ids.len();
        }
        self.ids.insert(handle, id);
        self.handles.insert(id, handle);
    }

    /// A null handle is ignored, as in Vulkan.
    fn destroy(&self, handle: u64, remove: impl FnOnce(Id<T>) -> Result<(), SceneError>) -> Result<()> {
        if handle == 0 { Ok(()) } else { Ok(remove(self.id(handle)?)?) }
    }
}

/// Runs the body of an exported function that reads or edits the scene.
pub(crate) fn with_scene(
    renderer: LavisRenderer,
    body: impl FnOnce(&mut Scene, &mut SceneHandles) -> Result<()>,
) -> LavisResult {
    with_renderer(renderer, |idle| body(idle.host.renderer().scene_mut(), &mut idle.handles))
}

/// An axis-aligned box. In an empty one, `lower` is above `upper`.
#[repr(C)]
pub struct LavisBounds {
    /// The least of each coordinate.
    pub lower: [f32; 3],
    /// The greatest.
    pub upper: [f32; 3],
}

impl From<lavis::scene::Bounds> for LavisBounds {
    fn from(bounds: lavis::scene::Bounds) -> Self {
        Self { lower: bounds.min.into(), upper: bounds.max.into() }
    }
}

/// Gives the box round all instances but backdrops, in their poses. It takes time linear in their number.
///
/// Ownership: it keeps no pointer.
/// Threads: one at a time for each renderer, between frames.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn lavisGetSceneBounds(
    renderer: LavisRenderer,
    bounds: *mut LavisBounds,
) -> LavisResult {
    with_scene(renderer, |scene, _| out(bounds, "bounds")?.put(scene.bounds().into()))
}

#[cfg(test)]
mod tests {
    use lavis::glam::Vec3;

    use super::*;

    #[test]
    fn the_handles_of_removed_objects_do_not_pile_up() {
        let (mut scene, mut lights) = (Scene::new(), SceneHandles::default().lights);
        let light = Light::point(Vec3::ZERO, Vec3::ONE, 1.0);
        let kept = scene.add_light(light).unwrap();
        let handle = lights.handle_of(&scene, kept);
        for _ in 0..1000 {
            let id = scene.add_light(light).unwrap();
            lights.handle_of(&scene, id);
            scene.remove_light(id).unwrap();
        }
        assert!(lights.ids.len() < 10 && lights.handles.len() < 10);
        assert_eq!(lights.id(handle).unwrap(), kept);
    }
}
