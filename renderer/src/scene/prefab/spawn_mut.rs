//! Changes to a copy of a prefab as one thing.

use glam::{Affine3A, Vec4};

use super::Spawn;
use crate::scene::{
    Highlight, Instance, InstanceId, Scene, SceneError, SpawnId,
    animation::{Animator, NodeId, unless_gone},
    finite,
};

/// Edits one [`Spawn`]. What is attached to it follows its place and its visibility.
#[derive(Debug)]
pub struct SpawnMut<'s> {
    scene: &'s mut Scene,
    id: SpawnId,
}

impl Scene {
    /// The copy behind a handle, to change.
    pub fn spawned_mut(&mut self, id: SpawnId) -> Result<SpawnMut<'_>, SceneError> {
        self.spawns.get(id)?;
        Ok(SpawnMut { scene: self, id })
    }
}

impl SpawnMut<'_> {
    /// Moves its root.
    pub fn set_transform(&mut self, transform: Affine3A) -> Result<(), SceneError> {
        finite(transform.is_finite(), "a copy's transform")?;
        self.own()?.transform = transform;
        self.scene.place(self.id, false)
    }

    /// Moves it at once, so that the next frame gives it no motion vectors and no blur.
    pub fn teleport(&mut self, transform: Affine3A) -> Result<(), SceneError> {
        self.set_transform(transform)?;
        self.scene.place(self.id, true)
    }

    /// Shows or hides it, with its lights.
    pub fn set_visible(&mut self, visible: bool) -> Result<(), SceneError> {
        self.own()?.visible = visible;
        self.scene.place(self.id, false)
    }

    /// Shows or hides a node and all below it.
    pub fn set_node_visible(&mut self, node: NodeId, visible: bool) -> Result<(), SceneError> {
        let Spawn { template, hidden, .. } = self.own()?;
        let index = template.skeleton.index_of(node)?;
        hidden.resize_with(template.skeleton.joints.len(), Default::default);
        hidden[index].by_host = !visible;
        self.scene.place(self.id, false)
    }

    /// Poses it.
    pub fn animate(&mut self, animator: &Animator) -> Result<(), SceneError> {
        self.scene.animate(self.id, animator)
    }

    /// Makes it follow a node of another copy, as a prop does a hand. Its transform then counts from that node.
    #[doc(alias("socket", "parent"))]
    pub fn attach(&mut self, parent: SpawnId, node: NodeId) -> Result<(), SceneError> {
        let spawns = &self.scene.spawns;
        let index = spawns.get(parent)?.template.skeleton.index_of(node)?;
        if std::iter::successors(Some(parent), |id| Some(spawns[*id].parent?.0)).any(|id| id == self.id) {
            return Err(SceneError::Malformed(
                "a copy cannot be attached to itself, or to one that follows it".into(),
            ));
        }
        self.scene.unlink(self.id)?;
        self.own()?.parent = Some((parent, index));
        self.scene.spawns.get_unmarked(parent)?.children.push(self.id);
        self.scene.place(self.id, true)
    }

    /// Lets go of the node that it follows, and stays where it is in the world.
    pub fn detach(&mut self) -> Result<(), SceneError> {
        let own = self.own()?;
        own.transform = own.world;
        self.scene.unlink(self.id)?;
        self.scene.place(self.id, false)
    }

    /// Multiplies the base color of all of its instances.
    pub fn set_tint(&mut self, tint: Vec4) -> Result<(), SceneError> {
        self.each(|scene, id| scene.set_tint(id, tint))
    }

    /// Gives all of its instances four numbers for their custom materials.
    pub fn set_parameters(&mut self, parameters: Vec4) -> Result<(), SceneError> {
        self.each(|scene, id| scene.set_parameters(id, parameters))
    }

    /// Gives it one selection outline, or takes that away.
    pub fn set_highlight(&mut self, highlight: Option<Highlight>) -> Result<(), SceneError> {
        self.each(|scene, id| scene.set_highlight(id, highlight))
    }

    /// Puts all of its instances in these [layers](Instance::layers).
    pub fn set_layers(&mut self, layers: u32) -> Result<(), SceneError> {
        self.each(|scene, id| scene.replace_instance(id, Instance { layers, ..*scene.instance(id)? }))
    }

    /// Makes it [cast shadows unseen](Instance::shadow_only), or be seen again.
    pub fn set_shadow_only(&mut self, shadow_only: bool) -> Result<(), SceneError> {
        self.each(|scene, id| scene.replace_instance(id, Instance { shadow_only, ..*scene.instance(id)? }))
    }

    fn each(
        &mut self,
        edit: impl Fn(&mut Scene, InstanceId) -> Result<(), SceneError>,
    ) -> Result<(), SceneError> {
        (0..self.own()?.instances().len()).try_for_each(|index| {
            let id = self.own()?.instances()[index];
            unless_gone(edit(self.scene, id))
        })
    }

    fn own(&mut self) -> Result<&mut Spawn, SceneError> {
        self.scene.spawns.get_unmarked(self.id)
    }
}
