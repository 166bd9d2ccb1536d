//! The hierarchy: checked to be a forest, and walked without recursion.

use glam::{DAffine3, DMat4, DQuat, DVec3, DVec4, Vec4};
use rustc_hash::FxHashSet;

use super::pointers::VISIBLE;
use crate::import::error::{Result, item, malformed, within};
use crate::import::file::document::{Document, Node};

const NO_PARENT: u32 = u32::MAX;

pub struct Tree<'a> {
    document: &'a Document,
    roots: Vec<u32>,
    /// Whether each node is in the chosen scene and ever visible. Joints count even when they are not.
    pub shown: Vec<bool>,
}

impl<'a> Tree<'a> {
    /// Without a choice or a default, the first scene that has nodes; without scenes, every node.
    pub fn new(document: &'a Document, scene: Option<usize>) -> Result<Self> {
        let Document { nodes, scenes, .. } = document;
        let parents = parents(nodes)?;
        let roots: Vec<u32> =
            (0..nodes.len() as u32).filter(|&node| parents[node as usize] == NO_PARENT).collect();
        let mut listed = vec![false; nodes.len()];
        match scene.or(document.scene).or(scenes.iter().position(|scene| !scene.nodes.is_empty())) {
            Some(scene) if !scenes.is_empty() => {
                for &node in &item("scenes", scenes, scene)?.nodes {
                    within("scenes", scene, || item("nodes", nodes, node as usize))?;
                    listed[node as usize] = true;
                }
            }
            _ => listed.fill(true),
        }
        let (mut shown, mut reached) = (vec![false; nodes.len()], vec![false; nodes.len()]);
        let tree = Self { document, roots, shown: Vec::new() };
        let channels = document.animations.iter().flat_map(|animation| &animation.channels);
        let addresses = channels.filter_map(|channel| channel.target.address());
        let has_animated_visibility: FxHashSet<_> =
            addresses.filter(|it| (it.0, it.2) == ("nodes", VISIBLE)).map(|it| it.1).collect();
        tree.walk((false, true), |index, node, (in_scene, visible)| {
            let hides = node.hides() && !has_animated_visibility.contains(&index);
            let (in_scene, visible) = (in_scene || listed[index], visible && !hides);
            (reached[index], shown[index]) = (true, in_scene && visible);
            Ok((in_scene, visible))
        })?;
        if let Some(lost) = reached.iter().position(|reached| !reached) {
            // Going up from below a cycle ends inside it.
            let looped = (0..nodes.len()).fold(lost, |node, _| parents[node] as usize);
            return within("nodes", looped, || {
                Err(malformed("it is its own ancestor: the nodes form a cycle"))
            });
        }
        Ok(Self { shown, ..tree })
    }

    /// Visits each node after its parent, handing it what the parent's visit returned.
    pub fn walk<T: Copy>(
        &self,
        top: T,
        mut visit: impl FnMut(usize, &'a Node, T) -> Result<T>,
    ) -> Result<()> {
        let mut stack = vec![(self.roots.iter(), top)];
        while let Some((siblings, inherited)) = stack.last_mut() {
            let Some(&index) = siblings.next() else {
                stack.pop();
                continue;
            };
            let node = &self.document.nodes[index as usize];
            let passed = within("nodes", index as usize, || visit(index as usize, node, *inherited))?;
            if !node.children.is_empty() {
                stack.push((node.children.iter(), passed));
            }
        }
        Ok(())
    }

    /// In the file's order, each once.
    pub fn shown_meshes(&self) -> Result<Vec<usize>> {
        let mut used = vec![false; self.document.meshes.len()];
        for (index, node) in self.document.nodes.iter().enumerate().filter(|(index, _)| self.shown[*index]) {
            if let Some(mesh) = node.mesh {
                within("nodes", index, || item("meshes", &used, mesh as usize))?;
                used[mesh as usize] = true;
            }
        }
        Ok((0..used.len()).filter(|&mesh| used[mesh]).collect())
    }
}

fn parents(nodes: &[Node]) -> Result<Vec<u32>> {
    let mut parents = vec![NO_PARENT; nodes.len()];
    for (parent, node) in nodes.iter().enumerate() {
        for child in node.children.iter().map(|&child| child as usize) {
            let other = *within("nodes", parent, || item("nodes", &parents, child))?;
            if other == parent as u32 {
                return within("nodes", parent, || {
                    Err(malformed(format!("it lists nodes[{child}] twice among its children")))
                });
            }
            if other != NO_PARENT {
                let cause = format!(
                    "it has more than one parent, nodes[{other}] and nodes[{parent}]: \
                     nodes must form a tree, with no cycle and no shared child"
                );
                return within("nodes", child, || Err(malformed(cause)));
            }
            parents[child] = parent as u32;
        }
    }
    Ok(parents)
}

impl Node {
    pub fn hides(&self) -> bool {
        self.extensions.as_ref().and_then(|it| it.visibility.as_ref()?.visible) == Some(false)
    }

    /// Scale, rotation and translation as given, whether or not there is a matrix.
    pub fn stated_parts(&self) -> (DVec3, DQuat, DVec3) {
        let scale = self.scale.map_or(DVec3::ONE, |scale| scale.map(f64::from).into());
        (scale, unit_rotation(self.rotation.into()), self.translation.into())
    }

    /// Some tools write an identity matrix beside the parts that they mean, so that one does not count.
    pub fn stated_matrix(&self) -> Option<DMat4> {
        self.matrix.as_deref().map(DMat4::from_cols_array).filter(|matrix| *matrix != DMat4::IDENTITY)
    }

    /// From its space to its parent's.
    pub fn local(&self) -> DAffine3 {
        let (scale, rotation, translation) = self.stated_parts();
        match self.stated_matrix() {
            Some(matrix) => DAffine3::from_mat4(matrix),
            None => DAffine3::from_scale_rotation_translation(scale, rotation, translation),
        }
    }
}

/// All zeros, which is also how a missing rotation is stored, means no rotation.
pub fn unit_rotation(numbers: Vec4) -> DQuat {
    DQuat::from_vec4(numbers.as_dvec4().normalize_or(DVec4::W))
}
