//! The game's rules, which talk to the renderer only through its scene.

use std::collections::VecDeque;

use lavis::{
    PickHit, Result,
    glam::{Affine3A, Quat, Vec2, Vec2Swizzles, Vec3, Vec3Swizzles},
    scene::{
        Decal, DecalId, Highlight, MaterialId, PrefabId, Scene, SpawnId,
        animation::{Animator, ClipId, JointMask, Layer, NodeId},
    },
};

use super::{FIGURES, assets};
use crate::kit::{random, srgb};

const CROWD: usize = 24;
const MAX_CROWD: usize = 500;
const MAX_SPLASHES: usize = 64;
/// In metres, and metres a second.
const REACH: f32 = 7.0;
const RUNNING: f32 = 4.0;
const STROLLING: f32 = 1.3;
/// How long one who has been tagged cheers before leaving.
const CHEER_SECONDS: f32 = 2.5;
const PAINT: u32 = 0xf72585;
const TUNICS: [u32; 4] = [0x4895ef, 0x43aa8b, 0xf9c74f, 0x9d79d6];

pub struct World {
    pub player: Figure,
    pub score: u32,
    crowd: Vec<Figure>,
    splashes: VecDeque<DecalId>,
    kit: Kit,
    seed: u32,
}

pub struct Figure {
    pub place: Vec2,
    spawn: SpawnId,
    animator: Animator,
    velocity: Vec2,
    facing: Quat,
    goal: Vec2,
    /// The seconds left, once it has been tagged.
    cheer: Option<f32>,
}

/// The handles that spawning and animating need.
struct Kit {
    figure: PrefabId,
    marker: PrefabId,
    splash: MaterialId,
    idle: ClipId,
    walk: ClipId,
    wave: ClipId,
    hips: NodeId,
    head: NodeId,
    tunic: NodeId,
    upper_body: JointMask,
}

impl World {
    pub fn new(scene: &mut Scene) -> Result<Self> {
        let level = scene.add_prefab(assets::level()?)?;
        scene.spawn(level, Affine3A::IDENTITY)?;
        let figure = assets::figure()?;
        let hand = figure.node("Hand.R")?;
        let kit = Kit {
            idle: figure.clip("Idle")?,
            walk: figure.clip("Walk")?,
            wave: figure.clip("Wave")?,
            hips: figure.node("Hips")?,
            head: figure.node("Head")?,
            tunic: figure.node("Tunic")?,
            upper_body: figure.mask([(figure.node("Spine")?, 1.0)])?,
            figure: scene.add_prefab(figure)?,
            marker: scene.add_prefab(assets::marker()?)?,
            splash: assets::splash(scene)?,
        };
        let player = Figure::spawn(scene, &kit, Vec2::new(0.0, 7.0), PAINT)?;
        let brush = scene.add_prefab(assets::brush()?)?;
        let brush = scene.spawn(brush, Affine3A::IDENTITY)?;
        scene.spawned_mut(brush)?.attach(player.spawn, hand)?;
        let mut world = Self { player, score: 0, crowd: Vec::new(), splashes: VecDeque::new(), kit, seed: 0 };
        world.invite(scene, CROWD)?;
        Ok(world)
    }

    pub fn crowd_size(&self) -> usize {
        self.crowd.len()
    }

    pub fn invite(&mut self, scene: &mut Scene, count: usize) -> Result<()> {
        for _ in 0..count.min(MAX_CROWD - self.crowd.len()) {
            let place = somewhere(&mut self.seed);
            self.crowd.push(Figure::spawn(scene, &self.kit, place, TUNICS[self.crowd.len() % TUNICS.len()])?);
        }
        Ok(())
    }

    /// `steering` is the way that the player wants to go, on the ground.
    pub fn advance(&mut self, scene: &mut Scene, steering: Vec2, seconds: f32) -> Result<()> {
        self.player.walk(scene, &self.kit, steering.normalize_or_zero() * RUNNING, seconds)?;
        for figure in &mut self.crowd {
            let to_player = self.player.place - figure.place;
            if figure.goal.distance(figure.place) < 1.0 || random(self.seed) < 0.1 * seconds {
                figure.goal = somewhere(&mut self.seed);
            }
            self.seed = self.seed.wrapping_add(1);
            let shyness = -to_player.normalize_or_zero() * (3.0 - to_player.length()).max(0.0);
            let wish = ((figure.goal - figure.place).normalize_or_zero() + shyness).clamp_length_max(2.0)
                * STROLLING;
            // They keep an eye on the player, whatever their clips say.
            let aside = (figure.facing.inverse() * to_player.extend(0.0).xzy()).zx().to_angle();
            figure.animator.joint(self.kit.head).turn = Quat::from_rotation_y(0.7 * aside.sin());
            figure.cheer = figure.cheer.map(|left| left - seconds);
            figure.walk(scene, &self.kit, if figure.cheer.is_some() { Vec2::ZERO } else { wish }, seconds)?;
        }
        self.crowd
            .extract_if(.., |it| it.cheer.is_some_and(|left| left < 0.0))
            .try_for_each(|it| scene.despawn(it.spawn))?;
        let feet = self.player.place.extend(0.02).xzy();
        scene.gizmos().pen(srgb(PAINT)).width(1.0).circle(feet, Vec3::Y, REACH);
        Ok(())
    }

    /// Tags whoever was clicked, if they are within reach, or else paints what was.
    pub fn click(&mut self, scene: &mut Scene, hit: PickHit) -> Result<()> {
        let spawn = scene.spawn_of(hit.instance);
        if let Some(figure) = self.crowd.iter_mut().find(|figure| Some(figure.spawn) == spawn) {
            if figure.cheer.is_none() && figure.place.distance(self.player.place) < REACH {
                (figure.cheer, self.score) = (Some(CHEER_SECONDS), self.score + 1);
                let mut cheer = Layer::default().masked(self.kit.upper_body.clone());
                cheer.cross_fade(self.kit.wave, 0.2);
                figure.animator.layers.push(cheer);
                scene
                    .spawned_mut(figure.spawn)?
                    .set_highlight(Some(Highlight::through_walls(srgb(0xfff200))))?;
            }
            return Ok(());
        }
        let mut decal = Decal::on_surface(self.kit.splash, hit.position, hit.normal, Vec2::splat(1.8));
        decal.transform *= Affine3A::from_rotation_z(6.0 * random(self.seed));
        (decal.tint, decal.layers) = (srgb(PAINT).extend(1.0), !FIGURES);
        self.splashes.push_back(scene.add_decal(decal)?);
        let excess = self.splashes.len().saturating_sub(MAX_SPLASHES);
        Ok(self.splashes.drain(..excess).try_for_each(|oldest| scene.remove_decal(oldest))?)
    }

    /// Where the heads of the crowd are.
    pub fn heads(&self, scene: &Scene) -> Result<Vec<Vec3>> {
        let head = |figure: &Figure| {
            Ok(scene.spawned(figure.spawn)?.node_transform(self.kit.head)?.translation.into())
        };
        self.crowd.iter().map(head).collect()
    }
}

impl Figure {
    fn spawn(scene: &mut Scene, kit: &Kit, place: Vec2, color: u32) -> Result<Self> {
        let spawn = scene.spawn(kit.figure, Affine3A::from_translation(place.extend(0.0).xzy()))?;
        let tint = srgb(color).extend(1.0);
        scene.spawned_mut(spawn)?.set_layers(FIGURES)?;
        let tunic: Vec<_> = scene.spawned(spawn)?.instances_at(kit.tunic)?.collect();
        tunic.into_iter().try_for_each(|instance| scene.set_tint(instance, tint))?;
        let marker = scene.spawn(kit.marker, Affine3A::IDENTITY)?;
        let mut marker = scene.spawned_mut(marker)?;
        marker.attach(spawn, kit.hips)?;
        marker.set_tint(tint)?;
        let mut animator = Animator::playing(kit.idle);
        // So that the crowd does not move in step.
        animator.advance(place.x.abs());
        Ok(Self {
            place,
            spawn,
            animator,
            velocity: Vec2::ZERO,
            facing: Quat::IDENTITY,
            goal: place,
            cheer: None,
        })
    }

    fn walk(&mut self, scene: &mut Scene, kit: &Kit, wish: Vec2, seconds: f32) -> Result<()> {
        let easing = 1.0 - (-8.0 * seconds).exp();
        self.velocity = self.velocity.lerp(wish, easing);
        self.place = (self.place + self.velocity * seconds)
            .clamp(Vec2::splat(0.6 - assets::YARD), Vec2::splat(assets::YARD - 0.6));
        for (center, radius) in assets::OBSTACLES {
            self.place = center
                + (self.place - center).normalize_or(Vec2::X) * self.place.distance(center).max(radius + 0.4);
        }
        if wish != Vec2::ZERO {
            self.facing = self.facing.slerp(Quat::from_rotation_y(wish.yx().to_angle()), easing);
        }
        let pace = self.velocity.length() / STROLLING;
        self.animator.base.set_weight(kit.idle, 1.0 - pace.min(1.0));
        self.animator.base.set_weight(kit.walk, pace.min(1.0)).speed = pace.max(1.0).sqrt();
        self.animator.advance(seconds);
        let mut spawn = scene.spawned_mut(self.spawn)?;
        spawn
            .set_transform(Affine3A::from_rotation_translation(self.facing, self.place.extend(0.0).xzy()))?;
        Ok(spawn.animate(&self.animator)?)
    }
}

fn somewhere(seed: &mut u32) -> Vec2 {
    *seed = seed.wrapping_add(2);
    (Vec2::new(random(*seed), random(seed.wrapping_sub(1))) * 2.0 - 1.0) * (assets::YARD - 1.5)
}
