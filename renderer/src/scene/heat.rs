//! Volumes of hot air.

use glam::Vec3;

use super::{HeatId, Scene, SceneError, finite};

/// An ellipsoid of hot air, hottest in its middle, which ripples what is seen through it.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
#[doc(alias("heat haze", "distortion"))]
pub struct Heat {
    /// Its middle.
    pub center: Vec3,
    /// Along X, Y and Z.
    pub radii: Vec3,
    /// About how far a ray through its middle is bent, in radians.
    pub bend: f32,
    /// The width of a ripple.
    pub ripple: f32,
    /// The speed at which the ripples rise.
    pub rise: f32,
}

impl Heat {
    /// Heat like a fire's, with ripples to suit its size.
    pub fn new(center: Vec3, radii: Vec3) -> Self {
        let min_radius = radii.min_element();
        Self { center, radii, bend: 0.004, ripple: 0.5 * min_radius, rise: 2.0 * min_radius }
    }

    fn check(&self) -> Result<(), SceneError> {
        finite(
            (self.center + self.radii + self.bend + self.ripple + self.rise).is_finite(),
            "a volume of heat",
        )?;
        if self.radii.min_element().min(self.ripple) < 1e-6 {
            return Err(SceneError::Malformed("a volume of heat needs radii and a ripple above 0".into()));
        }
        Ok(())
    }
}

impl Scene {
    /// Adds a volume of hot air.
    pub fn add_heat(&mut self, heat: Heat) -> Result<HeatId, SceneError> {
        heat.check()?;
        Ok(self.heat.insert(heat))
    }

    /// Moves or changes a volume of hot air.
    pub fn replace_heat(&mut self, id: HeatId, heat: Heat) -> Result<(), SceneError> {
        heat.check()?;
        if *self.heat.get(id)? != heat {
            *self.heat.get_mut(id)? = heat;
        }
        Ok(())
    }

    /// Removes a volume of hot air.
    pub fn remove_heat(&mut self, id: HeatId) -> Result<(), SceneError> {
        self.heat.remove(id).map(drop)
    }

    /// The volume of hot air behind a handle.
    pub fn heat(&self, id: HeatId) -> Result<&Heat, SceneError> {
        self.heat.get(id)
    }
}
