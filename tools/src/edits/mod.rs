//! A scene's nodes, materials and lights as the viewer lists and edits them, and as a file of edits names them.

mod file;

use std::{
    collections::{BTreeMap, BTreeSet, HashSet},
    path::Path,
};

use anyhow::{Context, Result, bail};
use lavis::{
    glam::{DVec3, Vec3},
    import::Model,
    scene::{Camera, InstanceId, Light, LightId, Material, MaterialId, Rig, Scene, animation::Target},
};

pub use file::{EditsFile, SavedInking, SavedShading};
use file::{LightEdit, MaterialEdit, Named, SavedCamera, VERSION};

/// It holds how things should be, and [`Editor::apply`] makes the scene so.
#[derive(Default)]
pub struct Editor {
    /// Parents first, each followed by all that is below it.
    pub nodes: Vec<Node>,
    pub materials: Vec<MaterialId>,
    /// The model's, and then those that were added.
    pub lights: Vec<Lamp>,
    pub cameras: Vec<String>,
    hidden: BTreeSet<usize>,
    /// By index: as it was loaded, and as it is.
    edited: BTreeMap<usize, [Material; 2]>,
    /// What hiding has taken out of the scene.
    hidden_instances: HashSet<InstanceId>,
    origin: DVec3,
    is_dirty: bool,
}

pub struct Node {
    pub name: String,
    pub parent: Option<usize>,
    pub depth: usize,
    pub instances: Vec<InstanceId>,
}

pub struct Lamp {
    pub name: String,
    pub light: Light,
    /// `None` until one that was added is in the scene.
    id: Option<LightId>,
    node: Option<usize>,
    /// `None` for one that was added.
    loaded: Option<Light>,
}

impl Editor {
    /// The model's rig must have all nodes. Those that no clip moves are then left to the editor.
    pub fn new(model: &mut Model) -> Self {
        let mut editor = Self { origin: model.origin, ..Self::default() };
        for node in &model.rig.nodes {
            let depth = node.parent.map_or(0, |parent| editor.nodes[parent].depth + 1);
            editor.nodes.push(Node {
                name: node.name.clone(),
                parent: node.parent,
                depth,
                instances: Vec::new(),
            });
        }
        let mut light_nodes = std::collections::HashMap::new();
        for binding in &model.rig.bindings {
            match binding.bound {
                Target::Instance(id) | Target::Morphed(id) | Target::Skinned(id, _) => {
                    editor.nodes[binding.node].instances.push(id)
                }
                Target::Light(id) => _ = light_nodes.insert(id, binding.node),
                _ => {}
            }
        }
        // A sample has no nodes for what stands still.
        let bound: HashSet<_> = editor.nodes.iter().flat_map(|node| node.instances.clone()).collect();
        let loose = model.scene.instances().filter(|(id, _)| !bound.contains(id));
        editor.nodes.extend(loose.map(|(id, _)| Node {
            name: String::new(),
            parent: None,
            depth: 0,
            instances: vec![id],
        }));
        for (id, &light) in model.scene.lights() {
            let node = light_nodes.get(&id).copied();
            let name = node.map(|node| editor.nodes[node].name.clone()).unwrap_or_default();
            editor.lights.push(Lamp { name, light, id: Some(id), node, loaded: Some(light) });
        }
        editor.materials = model.scene.materials().map(|(id, _)| id).collect();
        editor.cameras = model
            .cameras
            .iter()
            .map(|it| if it.name.is_empty() { &it.node_name } else { &it.name }.clone())
            .collect();
        model.rig.unbind_still();
        editor
    }

    /// Takes in a file's edits, and returns its camera with the distance to its pivot.
    pub fn load(&mut self, file: &EditsFile, scene: &Scene) -> Result<Option<(Camera, Option<f32>)>> {
        let names: Vec<_> =
            self.materials.iter().map(|id| Ok(scene.material(*id)?.name.as_str())).collect::<Result<_>>()?;
        for (place, edit) in file.materials.iter().enumerate() {
            let mut apply = || {
                let index = find("material", (edit.index, &edit.name), names.iter().copied())?;
                let mut material = self.material(index, scene)?;
                edit.apply(&mut material).and_then(|()| self.set_material(index, material, scene))
            };
            apply().with_context(|| format!("materials[{place}]"))?;
        }
        let own_count = self.lights.len();
        for (place, edit) in file.lights.iter().enumerate() {
            let mut apply = || {
                let index = match edit.index {
                    Some(_) => find(
                        "light",
                        (edit.index, &None),
                        self.lights[..own_count].iter().map(|lamp| lamp.name.as_str()),
                    )?,
                    None => self.add_lamp(Light::point(Vec3::ZERO, Vec3::ONE, 1.0)),
                };
                edit.apply(&mut self.lights[index].light, self.origin)
            };
            apply().with_context(|| format!("lights[{place}]"))?;
        }
        for (place, Named { index, name }) in file.hidden.iter().enumerate() {
            let names = self.nodes.iter().map(|node| node.name.as_str());
            self.hidden
                .insert(find("node", (*index, name), names).with_context(|| format!("hidden[{place}]"))?);
        }
        self.is_dirty = true;
        file.camera.map(|saved| Ok((saved.camera(self.origin)?, saved.distance))).transpose()
    }

    pub fn save(&self, camera: Camera, distance: f32, path: &Path) -> Result<()> {
        let material = |(index, [old, new]): (&usize, &[Material; 2])| {
            (old != new).then(|| MaterialEdit {
                index: Some(*index),
                name: Some(old.name.clone()),
                ..MaterialEdit::between(old, new)
            })
        };
        let lights = self.lights.iter().enumerate().filter(|(_, lamp)| lamp.loaded != Some(lamp.light));
        let file = EditsFile {
            version: Some(VERSION),
            camera: Some(SavedCamera::of(camera, distance, self.origin)),
            materials: self.edited.iter().filter_map(material).collect(),
            lights: lights
                .map(|(index, lamp)| {
                    LightEdit::between(Some(index).zip(lamp.loaded.as_ref()), &lamp.light, self.origin)
                })
                .collect(),
            hidden: self
                .hidden
                .iter()
                .map(|index| Named { index: Some(*index), name: Some(self.nodes[*index].name.clone()) })
                .collect(),
        };
        file.write(path)
    }

    pub fn material(&self, index: usize, scene: &Scene) -> Result<Material> {
        Ok(self.edited.get(&index).map_or(scene.material(self.materials[index])?, |[_, new]| new).clone())
    }

    pub fn set_material(&mut self, index: usize, new: Material, scene: &Scene) -> Result<()> {
        let loaded = scene.material(self.materials[index])?;
        self.edited.entry(index).or_insert_with(|| [loaded.clone(), loaded.clone()])[1] = new;
        self.is_dirty = true;
        Ok(())
    }

    pub fn reset_material(&mut self, index: usize) {
        self.edited.entry(index).and_modify(|[old, new]| new.clone_from(old));
        self.is_dirty = true;
    }

    /// Returns its index.
    pub fn add_lamp(&mut self, light: Light) -> usize {
        self.lights.push(Lamp { name: "added".into(), light, id: None, node: None, loaded: None });
        self.is_dirty = true;
        self.lights.len() - 1
    }

    pub fn set_light(&mut self, index: usize, light: Light) {
        (self.lights[index].light, self.is_dirty) = (light, true);
    }

    /// Whether it has added lamps to a model that had no light.
    pub fn has_only_added_lights(&self) -> bool {
        self.lights.first().is_some_and(|lamp| lamp.loaded.is_none())
    }

    pub fn is_hidden(&self, node: usize) -> bool {
        self.hidden.contains(&node)
    }

    pub fn set_hidden(&mut self, node: usize, is_hidden: bool) {
        self.is_dirty |= if is_hidden { self.hidden.insert(node) } else { self.hidden.remove(&node) };
    }

    /// The instances of a node and of all below it.
    pub fn instances_under(&self, node: usize) -> impl Iterator<Item = InstanceId> {
        let below =
            self.nodes[node + 1..].iter().take_while(move |other| other.depth > self.nodes[node].depth);
        [&self.nodes[node]].into_iter().chain(below).flat_map(|node| node.instances.iter().copied())
    }

    /// A light whose place or direction has been edited no longer follows its node. Returns whether it has
    /// changed the rig's bindings for that.
    pub fn apply(&mut self, scene: &mut Scene, rig: &mut Rig) -> Result<bool> {
        if !std::mem::take(&mut self.is_dirty) {
            return Ok(false);
        }
        for (index, [_, new]) in &self.edited {
            if scene.material(self.materials[*index])? != new {
                scene.replace_material(self.materials[*index], new.clone())?;
            }
        }
        let hidden: HashSet<_> = self.hidden.iter().flat_map(|node| self.instances_under(*node)).collect();
        self.hidden_instances
            .extract_if(|id| !hidden.contains(id))
            .try_for_each(|id| scene.set_visible(id, true))?;
        self.hidden_instances
            .extend(hidden.into_iter().filter(|id| scene.instance(*id).is_ok_and(|it| it.visible)));
        let mut has_unbound = false;
        for Lamp { light, id, loaded, .. } in &mut self.lights {
            let id = *id.insert(id.map_or_else(|| scene.add_light(*light), Ok)?);
            let (mut own, posed) = (*light, *scene.light(id)?);
            let target = Target::Light(id);
            let is_bound = rig.bindings.iter().any(|binding| binding.bound == target);
            if loaded
                .is_none_or(|loaded| (loaded.position, loaded.direction) != (own.position, own.direction))
            {
                rig.bindings.retain(|binding| binding.bound != target);
                has_unbound |= is_bound;
            } else if is_bound {
                (own.position, own.direction) = (posed.position, posed.direction);
            }
            scene.replace_light(id, own)?;
        }
        self.reassert(scene).map(|()| has_unbound)
    }

    /// Call it after posing too, since a clip may drive what has been edited or hidden.
    pub fn reassert(&self, scene: &mut Scene) -> Result<()> {
        for (index, [old, new]) in &self.edited {
            let mut material = scene.material(self.materials[*index])?.clone();
            if MaterialEdit::between(old, new).apply(&mut material).is_ok()
                && *scene.material(self.materials[*index])? != material
            {
                scene.replace_material(self.materials[*index], material)?;
            }
        }
        for Lamp { light, id, node, loaded, .. } in &self.lights {
            let Some((id, loaded)) = id.zip(*loaded) else { continue };
            let mut own = *scene.light(id)?;
            LightEdit::between(Some((0, &loaded)), light, self.origin).apply(&mut own, self.origin)?;
            own.visible &= !std::iter::successors(*node, |node| self.nodes[*node].parent)
                .any(|node| self.hidden.contains(&node));
            if own != *scene.light(id)? {
                scene.replace_light(id, own)?;
            }
        }
        Ok(self.hidden_instances.iter().try_for_each(|id| scene.set_visible(*id, false))?)
    }
}

/// The name decides, so that edits outlast a new export of the model. The index chooses among those that share it.
fn find<'n>(
    kind: &str,
    (index, name): (Option<usize>, &Option<String>),
    names: impl Iterator<Item = &'n str>,
) -> Result<usize> {
    let alike = names.enumerate().filter(|(_, own)| name.as_ref().is_none_or(|name| name == own));
    let alike: Vec<_> = alike.map(|(index, _)| index).collect();
    match (index, name, &alike[..]) {
        (Some(index), ..) if alike.contains(&index) => Ok(index),
        (_, Some(_), [only]) => Ok(*only),
        (_, Some(name), []) => bail!("the model has no {kind} named {name:?}"),
        (_, Some(name), _) => bail!(
            "{} of the model's {kind}s are named {name:?}; give one of the indices {:?}",
            alike.len(),
            &alike[..alike.len().min(8)]
        ),
        (Some(index), None, _) => bail!("the model has no {kind} {index}: it has {}", alike.len()),
        (None, None, _) => bail!("it needs the name or the index of a {kind}"),
    }
}
