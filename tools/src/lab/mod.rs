//! The sample `material-lab`: an object and its material as JSON, applied as they are edited.

mod layout;
mod object;
mod sliders;
mod still;

use anyhow::{Context, Result};
use lavis::{
    Frame, View,
    ash::vk::Format,
    glam::Mat4,
    graph::{Image, ImageDesc},
    scene::{Camera, InstanceId, Material, Mesh, Procedural, Scene},
    settings::{Antialiasing, Background, EnvironmentSource, Settings, Show},
};

use crate::{
    options::{Options, read_material},
    stage::Source,
};
use object::Object;
pub use still::{has_room, write_still};

const RADIANS_A_SECOND: f32 = 0.3;

/// Each with its caption, which also names its view.
const THUMBNAILS: [(&str, Show); 8] = [
    ("base color", Show::Albedo),
    ("normal", Show::Normal),
    ("roughness", Show::Roughness),
    ("metallic", Show::Metallic),
    ("occlusion", Show::Occlusion),
    ("D: distribution", Show::Distribution),
    ("F: Fresnel", Show::Fresnel),
    ("G: geometry", Show::Geometry),
];

pub struct Lab {
    object: Document<Object>,
    material: Document<Procedural>,
    instance: InstanceId,
    material_scale: f32,
    /// Where the material is saved.
    file: String,
    file_error: Option<String>,
    /// Model, view and projection, as the last frame used them.
    matrices: [Mat4; 3],
    /// In pixels: the picture, then any thumbnails.
    sizes: Vec<[u32; 2]>,
}

/// A text that is being edited, and the last good thing that it said.
struct Document<T> {
    text: String,
    last_read: String,
    value: Option<T>,
    error: Option<String>,
}

impl<T> Document<T> {
    fn new(text: String) -> Self {
        Self { text, last_read: String::new(), value: None, error: None }
    }

    /// Returns what it says if that is new and good.
    fn reread(&mut self, read: impl FnOnce(&str) -> Result<T>) -> Option<&T> {
        if self.text == self.last_read {
            return None;
        }
        self.last_read.clone_from(&self.text);
        let value = read(&self.text);
        self.error = value.as_ref().err().map(|error| format!("{error:#}"));
        Some(self.value.insert(value.ok()?))
    }
}

pub fn is_lab(source: Source) -> bool {
    matches!(source, Source::Sample(sample) if sample.name == "material-lab")
}

impl Lab {
    /// Takes over the object of the sample's scene.
    pub fn new(scene: &Scene, options: &Options) -> Result<Self> {
        let object = scene.instances().next();
        let source = options.materials.last_source().unwrap_or("wood");
        let is_built_in = Procedural::built_in(source).is_some();
        Ok(Self {
            object: Document::new(object::FIRST_TEXT.into()),
            material: Document::new(read_material(source)?),
            instance: object.context("the lab's scene has no object")?.0,
            material_scale: options.materials.material_scale,
            file: if is_built_in { "material.json" } else { source }.into(),
            file_error: None,
            matrices: [Mat4::IDENTITY; 3],
            sizes: Vec::new(),
        })
    }

    /// Brings the scene up to date with the texts and the turntable.
    pub fn apply(&mut self, scene: &mut Scene, seconds: f32) -> Result<()> {
        let (instance, shape) =
            (*scene.instance(self.instance)?, self.object.value.map(|object| object.shape));
        if let Some(object) = self.object.reread(Object::from_json).filter(|new| Some(new.shape) != shape) {
            scene.replace_mesh(instance.mesh, Mesh::new(object.shape.mesh())?)?;
        }
        if let Some(procedural) = self.material.reread(|text| Ok(Procedural::from_json(text)?)) {
            let material = Material::procedural(procedural.clone().scaled(self.material_scale));
            scene.replace_material(instance.material, material)?;
        }
        let transform = self
            .object
            .value
            .map_or(instance.transform, |object| object.transform(seconds * RADIANS_A_SECOND));
        if transform != instance.transform {
            scene.set_transform(self.instance, transform)?;
        }
        self.matrices[0] = transform.into();
        Ok(())
    }

    /// Draws the pictures that `show` made room for. Also returns whether they have settled.
    pub fn draw(
        &mut self,
        frame: &mut Frame,
        camera: Camera,
        settings: &Settings,
    ) -> lavis::Result<(Vec<Image>, bool)> {
        let mut image = |size: &[u32; 2]| {
            frame.graph().image("lab picture", ImageDesc::new(Format::R8G8B8A8_UNORM, *size))
        };
        let pictures: Vec<_> = self.sizes.iter().map(&mut image).collect();
        let Some((picture, thumbnails)) = pictures.split_first() else { return Ok((pictures, false)) };
        let drawn = frame.draw(&View::new(camera, *picture), settings)?;
        [self.matrices[1], self.matrices[2]] = [drawn.view_from_world, drawn.clip_from_view];

        // A buffer needs no effect and no sky.
        let mut plain = Settings::default();
        (plain.aa, plain.shadows.enabled) = (Antialiasing::None, false);
        (plain.env.source, plain.background) =
            (EnvironmentSource::Uniform([0.0; 3]), Background::Color([0.0; 3]));
        for (thumbnail, (name, show)) in thumbnails.iter().zip(THUMBNAILS) {
            let mut view = View::new(camera, *thumbnail);
            (view.name, plain.show) = (name, Some(show));
            frame.draw(&view, &plain)?;
        }
        Ok((pictures, drawn.is_settled))
    }
}
