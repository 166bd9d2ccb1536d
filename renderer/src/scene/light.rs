use glam::Vec3;

/// The shape of a light, as in `KHR_lights_punctual`.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum LightKind {
    /// Parallel rays, like the sun's.
    Directional,
    /// Shines all round.
    Point,
    /// Shines in a cone. Both angles are from the axis, in radians.
    Spot {
        /// Where it starts to fade.
        inner: f32,
        /// Where it ends.
        outer: f32,
    },
}

/// A punctual light: one with no area.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
#[doc(alias = "punctual light")]
pub struct Light {
    /// Its shape.
    pub kind: LightKind,
    /// Linear color, which multiplies the intensity.
    pub color: Vec3,
    /// Lux for a directional light, candela for the others.
    pub intensity: f32,
    /// Where a point or spot light stands.
    pub position: Vec3,
    /// The way that a directional or spot light's rays travel.
    pub direction: Vec3,
    /// The distance at which a point or spot light has faded out. Without one it is shaded at every pixel.
    pub range: Option<f32>,
    /// A hidden light lights nothing and costs nothing.
    pub visible: bool,
    /// It lights, and takes shadows from, only instances and views in one of these [layers](super::Instance::layers):
    /// by default all.
    pub layers: u32,
    /// Whether it may cast shadows.
    pub casts_shadows: bool,
    /// Scales the halo that the `glow` effect gives a point or spot light; 0 is none.
    pub glow: f32,
}

impl Light {
    /// A sun whose rays travel along `direction`.
    pub fn directional(direction: Vec3, color: Vec3, lux: f32) -> Self {
        Self { kind: LightKind::Directional, direction, ..Self::point(Vec3::ZERO, color, lux) }
    }

    /// A lamp that shines all round.
    pub fn point(position: Vec3, color: Vec3, candela: f32) -> Self {
        let direction = Vec3::NEG_Z;
        Self {
            kind: LightKind::Point,
            color,
            intensity: candela,
            position,
            direction,
            range: None,
            visible: true,
            layers: u32::MAX,
            casts_shadows: true,
            glow: 1.0,
        }
    }

    /// A lamp that shines in a cone, fading between two angles from its axis.
    pub fn spot(
        position: Vec3,
        direction: Vec3,
        color: Vec3,
        candela: f32,
        [inner, outer]: [f32; 2],
    ) -> Self {
        Self { kind: LightKind::Spot { inner, outer }, direction, ..Self::point(position, color, candela) }
    }

    /// The same light, faded out at `range`.
    pub fn with_range(self, range: f32) -> Self {
        Self { range: Some(range), ..self }
    }

    /// `None` if it reaches everywhere.
    pub(crate) fn reach(&self) -> Option<f32> {
        self.range.filter(|range| *range > 0.0 && self.kind != LightKind::Directional)
    }

    pub(super) fn is_finite(&self) -> bool {
        let cone = match self.kind {
            LightKind::Spot { inner, outer } => inner + outer,
            _ => 0.0,
        };
        (self.color * self.intensity + self.position + self.direction + cone + self.range.unwrap_or(0.0))
            .is_finite()
    }
}
