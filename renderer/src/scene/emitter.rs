//! Sources of particles.

use std::ops::Range;

use glam::{Vec3, Vec4};

use super::{EmitterId, Scene, SceneError, finite};

/// How many particles a scene's emitters may have alive together.
pub const MAX_PARTICLES: u32 = 1 << 20;
/// In seconds. After a cut each particle is stepped from its birth, so this bounds that frame's work.
const MAX_LIFETIME: f32 = 60.0;

/// Where a particle's light comes from.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum ParticleShading {
    /// A soft ball that the environment, the sun and the lamps light, like smoke.
    Lit,
    /// A ball with a crisp edge and the scene's bands. It shrinks where another would fade.
    Toon,
    /// Its color is its radiance, like a flame's.
    Glowing,
}

/// How particles are blended.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum ParticleBlend {
    /// They cover what is behind them, and are drawn from the farthest to the nearest.
    Sorted,
    /// They only add light, so they need no order. They are drawn after the sorted ones.
    Additive,
}

/// A source of particles. Each particle's path depends only on the emitter, its index and the time.
///
/// Particles in flight stay where they are when an emitter is moved or changed, until the next cut.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
#[doc(alias = "particle system")]
pub struct Emitter {
    /// Where it stands.
    pub position: Vec3,
    /// The radii of the ellipsoid in which particles are born.
    pub extent: Vec3,
    /// Emissions a second.
    pub rate: f32,
    /// Particles in each emission.
    pub burst: u32,
    /// The seconds in which it emits. By default it always has, so the first frame is already full.
    pub during: Range<f64>,
    /// In seconds, at most 60.
    pub lifetime: f32,
    /// At birth.
    pub velocity: Vec3,
    /// A speed that is added at birth, in a random direction.
    pub spread: f32,
    /// From 0 to 1: the largest fraction by which a particle's lifetime, size and `spread` are reduced at random.
    pub variety: f32,
    /// An acceleration. Point it up for what is lighter than air.
    pub gravity: Vec3,
    /// How fast a particle takes on the air's velocity, per second. With 0, it feels no wind.
    pub drag: f32,
    /// The air's velocity here, beside the wind of the settings.
    pub wind: Vec3,
    /// The speed of the eddies in the air.
    pub turbulence: f32,
    /// Their width.
    pub eddy_size: f32,
    /// The height of a level ground that particles bounce off.
    pub ground: Option<f32>,
    /// The fraction of its speed toward the ground with which a particle leaves it.
    #[doc(alias = "restitution")]
    pub bounce: f32,
    /// The fraction of its speed along the ground that a particle loses at each touch.
    pub friction: f32,
    /// At birth and at death.
    pub radii: [f32; 2],
    /// Linear color and opacity, at even steps from birth to death.
    pub colors: [Vec4; 4],
    /// Where their light comes from.
    pub shading: ParticleShading,
    /// How they are blended.
    pub blend: ParticleBlend,
    /// How far in front of a surface a particle starts to fade, in its own radii.
    #[doc(alias = "soft particles")]
    pub softness: f32,
    /// Stretches a particle over the distance that it covers in this many seconds.
    #[doc(alias = "velocity stretch")]
    pub streak: f32,
    /// From 0 to 1: how far its outline is from a circle.
    pub raggedness: f32,
    /// Emitters with the same seed draw the same random numbers.
    pub seed: u32,
}

impl Emitter {
    /// White, glowing, additive particles that fall from `position`.
    pub fn new(position: Vec3, rate: f32, lifetime: f32) -> Self {
        Self {
            position,
            extent: Vec3::ZERO,
            rate,
            burst: 1,
            during: f64::NEG_INFINITY..f64::INFINITY,
            lifetime,
            velocity: Vec3::ZERO,
            spread: 0.0,
            variety: 0.0,
            gravity: Vec3::NEG_Y * 9.81,
            drag: 0.0,
            wind: Vec3::ZERO,
            turbulence: 0.0,
            eddy_size: 1.0,
            ground: None,
            bounce: 0.5,
            friction: 0.2,
            radii: [0.05; 2],
            colors: [Vec4::ONE; 4],
            shading: ParticleShading::Glowing,
            blend: ParticleBlend::Additive,
            softness: 1.0,
            streak: 0.0,
            raggedness: 0.0,
            seed: 0,
        }
    }

    /// The same emitter after an edit: `Emitter::new(place, 100.0, 2.0).with(|it| it.drag = 1.0)`.
    pub fn with(mut self, edit: impl FnOnce(&mut Self)) -> Self {
        edit(&mut self);
        self
    }

    /// How many emissions can be alive together.
    pub(crate) fn live_emissions(&self) -> u32 {
        let seconds = f64::from(self.lifetime).min(self.during.end - self.during.start);
        (f64::from(self.rate) * seconds + 1.0) as u32
    }

    /// How many particles can be alive together.
    pub(crate) fn capacity(&self) -> u32 {
        self.live_emissions().saturating_mul(self.burst)
    }

    fn check(&self) -> Result<(), SceneError> {
        let vectors = self.position + self.extent + self.velocity + self.gravity + self.wind;
        let times = self.during.end - self.during.start;
        finite((vectors + self.ground.unwrap_or(0.0)).is_finite() && !times.is_nan(), "an emitter")?;
        let ranges = [
            ("rate", self.rate, 1e-6..=1e9),
            ("burst", self.burst as f32, 1.0..=MAX_PARTICLES as f32),
            ("lifetime", self.lifetime, 1e-3..=MAX_LIFETIME),
            ("spread", self.spread, 0.0..=1e9),
            ("variety", self.variety, 0.0..=1.0),
            ("drag", self.drag, 0.0..=1e6),
            ("turbulence", self.turbulence, 0.0..=1e9),
            ("eddy_size", self.eddy_size, 1e-6..=1e9),
            ("bounce", self.bounce, 0.0..=1.0),
            ("friction", self.friction, 0.0..=1.0),
            ("softness", self.softness, 0.0..=1e9),
            ("streak", self.streak, 0.0..=MAX_LIFETIME),
            ("raggedness", self.raggedness, 0.0..=1.0),
        ];
        let radii = self.radii.map(|radius| ("radii", radius, 0.0..=1e9));
        let channels = self.colors.iter().flat_map(|color| {
            color
                .to_array()
                .into_iter()
                .zip([1e12, 1e12, 1e12, 1.0])
                .map(|(it, max)| ("colors", it, 0.0..=max))
        });
        match ranges.into_iter().chain(radii).chain(channels).find(|(_, it, range)| !range.contains(it)) {
            Some((name, value, range)) => Err(SceneError::Malformed(format!(
                "an emitter's {name} must be from {} to {}, not {value}",
                range.start(),
                range.end()
            ))),
            None if times < 0.0 => Err(SceneError::Malformed("an emitter stops before it starts".into())),
            None => Ok(()),
        }
    }
}

impl Scene {
    /// Adds a source of particles.
    pub fn add_emitter(&mut self, emitter: Emitter) -> Result<EmitterId, SceneError> {
        self.check_emitter(&emitter, 0)?;
        Ok(self.emitters.insert(emitter))
    }

    /// Moves or changes an emitter. Its live particles stay where they are, unless their number, rate or seed changes.
    pub fn replace_emitter(&mut self, id: EmitterId, emitter: Emitter) -> Result<(), SceneError> {
        self.check_emitter(&emitter, self.emitters.get(id)?.capacity())?;
        if *self.emitters.get(id)? != emitter {
            *self.emitters.get_mut(id)? = emitter;
        }
        Ok(())
    }

    /// Removes an emitter and its particles.
    pub fn remove_emitter(&mut self, id: EmitterId) -> Result<(), SceneError> {
        self.emitters.remove(id).map(drop)
    }

    /// The emitter behind a handle.
    pub fn emitter(&self, id: EmitterId) -> Result<&Emitter, SceneError> {
        self.emitters.get(id)
    }

    /// Every emitter.
    pub fn emitters(&self) -> impl Iterator<Item = (EmitterId, &Emitter)> {
        self.emitters.iter()
    }

    fn check_emitter(&self, emitter: &Emitter, freed: u32) -> Result<(), SceneError> {
        emitter.check()?;
        let others = self.emitters().map(|(_, other)| other.capacity()).sum::<u32>() - freed;
        if others.saturating_add(emitter.capacity()) > MAX_PARTICLES {
            return Err(SceneError::Malformed(format!(
                "the scene would have more than {MAX_PARTICLES} particles: lower a rate, burst or lifetime"
            )));
        }
        Ok(())
    }
}
