//! The file that `--edits` names: changes to a scene, and a camera. `docs/viewer.md` describes it.

use std::path::Path;

use anyhow::{Context, Result, ensure};
use lavis::{
    glam::{DVec3, Quat, Vec3},
    scene::{Camera, Inking, Light, Material, Projection, Shading},
};
use serde::{Deserialize, Serialize};

use crate::files::{Output, parse_json, read_text};

pub const VERSION: u32 = 1;

#[derive(Default, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct EditsFile {
    pub version: Option<u32>,
    pub camera: Option<SavedCamera>,
    pub materials: Vec<MaterialEdit>,
    pub lights: Vec<LightEdit>,
    pub hidden: Vec<Named>,
}

/// In the model's own coordinates.
#[derive(Clone, Copy, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct SavedCamera {
    eye: [f64; 3],
    /// A quaternion, with `w` last.
    rotation: [f32; 4],
    /// In degrees; or else the height that parallel rays see.
    #[serde(skip_serializing_if = "Option::is_none")]
    fov: Option<f32>,
    #[serde(skip_serializing_if = "Option::is_none")]
    height: Option<f32>,
    #[serde(skip_serializing_if = "Option::is_none")]
    near: Option<f32>,
    /// To the point that it turns round.
    pub distance: Option<f32>,
}

/// One of a model's nodes.
#[derive(Default, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Named {
    pub index: Option<usize>,
    pub name: Option<String>,
}

/// Declares an edit whose fields may all be left out.
macro_rules! edit {
    ($(#[$meta:meta])* $name:ident { $($field:ident: $type:ty,)* }) => {
        $(#[$meta])*
        #[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
        #[serde(default, deny_unknown_fields)]
        pub struct $name {
            $(#[serde(skip_serializing_if = "Option::is_none")] pub $field: Option<$type>,)*
        }
    };
}

edit! {
    MaterialEdit {
        index: usize,
        name: String,
        shading: SavedShading,
        color: [f32; 4],
        metallic: f32,
        roughness: f32,
        emissive: [f32; 3],
        double_sided: bool,
        mirror: bool,
        ink: SavedInking,
        ink_color: [f32; 4],
        ink_width: f32,
        ink_thickness: f32,
    }
}

edit! {
    /// With an index it changes one of the model's lights, and without one it adds a point light.
    LightEdit {
        index: usize,
        position: [f64; 3],
        direction: [f32; 3],
        color: [f32; 3],
        intensity: f32,
        range: f32,
        visible: bool,
    }
}

/// Declares the words for one of the library's enums.
macro_rules! words {
    ($name:ident for $theirs:ident: $($variant:ident),*) => {
        #[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
        #[serde(rename_all = "kebab-case")]
        pub enum $name { $($variant),* }

        impl $name {
            pub const ALL: &[(Self, $theirs)] = &[$((Self::$variant, $theirs::$variant)),*];

            fn of(value: $theirs) -> Option<Self> {
                Self::ALL.iter().find(|pair| pair.1 == value).map(|pair| pair.0)
            }

            fn value(self) -> $theirs {
                Self::ALL[self as usize].1
            }
        }
    };
}

words!(SavedShading for Shading: Pbr, Toon, Unlit, Hatch, Wash);
words!(SavedInking for Inking: Scene, Never, Edges, Hull, ScreenHull, Wire, HullMesh);

impl EditsFile {
    pub fn read(path: &Path) -> Result<Self> {
        #[derive(Deserialize)]
        struct Head {
            version: Option<u32>,
        }
        let text = read_text(path)?;
        let parse = || {
            let version = parse_json::<Head>(&text)?.version.unwrap_or(VERSION);
            ensure!(
                version == VERSION,
                "it has version {version}, and this Lavis reads edits of version {VERSION}"
            );
            parse_json(&text)
        };
        parse().with_context(|| path.display().to_string())
    }

    pub fn write(&self, path: &Path) -> Result<()> {
        Output::claim(path)?.write_text(&(serde_json::to_string_pretty(self)? + "\n"))
    }
}

impl SavedCamera {
    pub fn of(camera: Camera, distance: f32, origin: DVec3) -> Self {
        let (fov, height) = match camera.projection {
            Projection::Perspective { fov } => (Some(fov.to_degrees()), None),
            Projection::Orthographic { height } => (None, Some(height)),
            _ => (None, None),
        };
        let eye = (camera.position.as_dvec3() + origin).into();
        Self {
            eye,
            rotation: camera.rotation.into(),
            fov,
            height,
            near: camera.near,
            distance: Some(distance),
        }
    }

    pub fn camera(self, origin: DVec3) -> Result<Camera> {
        let mut camera = Camera::default();
        (camera.position, camera.near) = ((DVec3::from(self.eye) - origin).as_vec3(), self.near);
        camera.rotation = Quat::from_array(self.rotation).normalize();
        ensure!(
            camera.position.is_finite() && camera.rotation.is_finite(),
            "the camera's eye is too far off, or its rotation is 0"
        );
        ensure!(
            self.fov.is_none_or(|fov| fov > 0.0 && fov < 180.0),
            "the camera's fov must lie between 0 and 180"
        );
        let lengths = [self.height, self.distance, self.near];
        ensure!(
            lengths.into_iter().flatten().all(|it| it > 0.0 && it.is_finite()),
            "the camera's height, near and distance must be above 0"
        );
        ensure!(self.fov.zip(self.height).is_none(), "the camera has both a fov and a height");
        camera.projection =
            self.height.map_or(camera.projection, |height| Projection::Orthographic { height });
        Ok(self.fov.map_or(camera, |fov| camera.with_fov(fov.to_radians())))
    }
}

impl MaterialEdit {
    /// What `new` has that `old` does not.
    pub fn between(old: &Material, new: &Material) -> Self {
        fn changed<T: PartialEq>(old: T, new: T) -> Option<T> {
            (old != new).then_some(new)
        }
        Self {
            index: None,
            name: None,
            shading: changed(old.shading, new.shading).and_then(SavedShading::of),
            color: changed(old.base_color, new.base_color).map(Into::into),
            metallic: changed(old.metallic, new.metallic),
            roughness: changed(old.roughness, new.roughness),
            emissive: changed(old.emissive, new.emissive).map(Into::into),
            double_sided: changed(old.double_sided, new.double_sided),
            mirror: changed(old.mirror, new.mirror),
            ink: changed(old.ink.method, new.ink.method).and_then(SavedInking::of),
            ink_color: changed(old.ink.color, new.ink.color).flatten().map(Into::into),
            ink_width: changed(old.ink.width, new.ink.width).flatten(),
            ink_thickness: changed(old.ink.thickness, new.ink.thickness).flatten(),
        }
    }

    pub fn apply(&self, it: &mut Material) -> Result<()> {
        let fractions =
            self.color.into_iter().chain(self.ink_color).flatten().chain(self.metallic).chain(self.roughness);
        ensure!(
            fractions.clone().all(|it| (0.0..=1.0).contains(&it)),
            "colors, metallic and roughness run from 0 to 1"
        );
        let amounts = self.emissive.into_iter().flatten().chain(self.ink_width).chain(self.ink_thickness);
        ensure!(
            amounts.clone().all(is_amount),
            "emissive, ink_width and ink_thickness must be finite, and 0 or more"
        );
        it.shading = self.shading.map_or(it.shading, SavedShading::value);
        it.base_color = self.color.map_or(it.base_color, Into::into);
        it.emissive = self.emissive.map_or(it.emissive, Into::into);
        (it.metallic, it.roughness) =
            (self.metallic.unwrap_or(it.metallic), self.roughness.unwrap_or(it.roughness));
        (it.double_sided, it.mirror) =
            (self.double_sided.unwrap_or(it.double_sided), self.mirror.unwrap_or(it.mirror));
        it.ink.method = self.ink.map_or(it.ink.method, SavedInking::value);
        it.ink.color = self.ink_color.map(Into::into).or(it.ink.color);
        (it.ink.width, it.ink.thickness) =
            (self.ink_width.or(it.ink.width), self.ink_thickness.or(it.ink.thickness));
        Ok(())
    }
}

impl LightEdit {
    /// What `new` has that the model's light of that index does not, or all of a point light that was added.
    pub fn between(old: Option<(usize, &Light)>, new: &Light, origin: DVec3) -> Self {
        fn changed<T: PartialEq>(old: Option<&Light>, new: &Light, field: fn(&Light) -> T) -> Option<T> {
            Some(field(new)).filter(|value| old.is_none_or(|old| field(old) != *value))
        }
        let (index, old) = old.unzip();
        Self {
            index,
            position: changed(old, new, |it| it.position).map(|it| (it.as_dvec3() + origin).into()),
            direction: index.and(changed(old, new, |it| it.direction.into())),
            color: changed(old, new, |it| it.color.into()),
            intensity: changed(old, new, |it| it.intensity),
            range: changed(old, new, |it| it.range.unwrap_or(0.0)),
            visible: changed(old, new, |it| it.visible),
        }
    }

    pub fn apply(&self, it: &mut Light, origin: DVec3) -> Result<()> {
        let amounts = self.color.into_iter().flatten().chain(self.intensity).chain(self.range);
        ensure!(amounts.clone().all(is_amount), "color, intensity and range must be finite, and 0 or more");
        ensure!(self.direction != Some([0.0; 3]), "a direction cannot be 0");
        it.position =
            self.position.map_or(it.position, |position| (DVec3::from(position) - origin).as_vec3());
        it.direction = self.direction.map_or(it.direction, Vec3::from);
        it.color = self.color.map_or(it.color, Vec3::from);
        (it.intensity, it.visible) =
            (self.intensity.unwrap_or(it.intensity), self.visible.unwrap_or(it.visible));
        it.range = self.range.or(it.range).filter(|range| *range > 0.0);
        Ok(())
    }
}

fn is_amount(number: f32) -> bool {
    number >= 0.0 && number.is_finite()
}
