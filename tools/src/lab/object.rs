//! The lab's object: a shape and its placement.

use anyhow::{Result, ensure};
use lavis::{
    glam::{Affine3A, EulerRot, Quat, Vec2, Vec3},
    scene::{MeshData, shapes},
};
use serde::Deserialize;

pub const FIRST_TEXT: &str = include_str!("object.json");
const VERSION: u32 = 1;

#[derive(Clone, Copy, Debug, PartialEq, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Object {
    version: u32,
    pub shape: Shape,
    position: [f32; 3],
    /// Degrees about X, then Y, then Z.
    rotation: [f32; 3],
    scale: [f32; 3],
}

#[derive(Clone, Copy, Debug, PartialEq, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Shape {
    Sphere,
    Cube,
    Cylinder,
    Cone,
    Torus,
    Plane,
}

impl Object {
    pub fn from_json(text: &str) -> Result<Self> {
        let object: Self = crate::files::parse_json(text)?;
        ensure!(object.version == VERSION, "`version` must be {VERSION}");
        let numbers = [object.position, object.rotation, object.scale];
        ensure!(numbers.as_flattened().iter().all(|n| n.abs() <= 1e6), "numbers must be within a million");
        ensure!(object.scale.iter().all(|n| n.abs() >= 1e-6), "a `scale` of 0 leaves nothing to see");
        Ok(object)
    }

    /// Its model matrix, on a turntable that has turned by `radians`.
    pub fn transform(&self, radians: f32) -> Affine3A {
        let [x, y, z] = self.rotation.map(f32::to_radians);
        let rotation = Quat::from_rotation_y(radians) * Quat::from_euler(EulerRot::XYZEx, x, y, z);
        Affine3A::from_scale_rotation_translation(self.scale.into(), rotation, self.position.into())
    }
}

impl Shape {
    /// Each is about a metre across.
    pub fn mesh(self) -> MeshData {
        match self {
            Self::Sphere => shapes::sphere(0.5),
            Self::Cube => shapes::cuboid(Vec3::splat(0.75)),
            Self::Cylinder => shapes::cylinder(0.38, 1.0, 64),
            Self::Cone => shapes::cone(0.5, 1.0, 64),
            Self::Torus => shapes::torus(0.4, 0.18),
            Self::Plane => shapes::plane(Vec2::ONE),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_object_file_of_version_1_opens_whole() {
        let object = Object::from_json(include_str!("../../tests/data/lab-object-1.json")).unwrap();
        assert_eq!(object.shape, Shape::Torus);
        assert!(object.transform(0.0).transform_point3(Vec3::Y).abs_diff_eq(Vec3::new(0.25, 0.0, 1.0), 1e-5));
    }
}
