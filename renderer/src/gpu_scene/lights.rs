//! The sun, and a table of all other lights, sorted in space so that light culling can skip whole groups.

use std::sync::Arc;

use glam::{Vec3, Vec4, Vec4Swizzles};
use lavis_shaders::{GROUPS_PER_SUPERGROUP, LAMP_GROUP_SIZE, Lamp};

use super::storage::{Array, Transfer};
use crate::{
    Result,
    gpu::Device,
    scene::{Bounds, Light, LightId, LightKind, Scene},
};

/// The bounding sphere of a light with no range.
const UNBOUNDED: Vec4 = Vec4::new(0.0, 0.0, 0.0, -1.0);

pub(crate) struct Lights {
    /// The brightest directional light.
    pub sun: Option<Light>,
    pub sun_id: Option<LightId>,
    /// Every other light, in the table's order.
    pub lamps: Vec<Light>,
    /// Parallel to `lamps`.
    pub lamp_ids: Vec<LightId>,
    /// Whether any of them is not a point light.
    pub has_aimed_lamps: bool,
    /// Whether any light leaves out a layer.
    pub has_layers: bool,
    pub table: Array<Lamp>,
    pub spheres: Array<Vec4>,
    /// A two-level BVH: the bounding sphere of each group of lamps, then of each group of groups.
    pub group_spheres: Array<Vec4>,
    /// The AABB of everything that the lamps with a range can light.
    pub reach: Bounds,
    /// Scratch space for the sort, empty between updates.
    sorted: Vec<(LightId, Light)>,
}

impl Lights {
    pub(super) fn new(device: &Arc<Device>) -> Result<Self> {
        Ok(Self {
            sun: None,
            sun_id: None,
            lamps: Vec::new(),
            lamp_ids: Vec::new(),
            has_aimed_lamps: false,
            has_layers: false,
            table: Array::storage(device, "lamps")?,
            spheres: Array::storage(device, "lamp spheres")?,
            group_spheres: Array::storage(device, "lamp group spheres")?,
            reach: Bounds::EMPTY,
            sorted: Vec::new(),
        })
    }

    pub(super) fn update(&mut self, transfer: &mut Transfer, scene: &mut Scene) -> Result<()> {
        if scene.lights.changed().is_empty() {
            return Ok(());
        }
        let power = |light: &Light| light.intensity * light.color.element_sum();
        let shown = || scene.lights.iter().filter(|(_, light)| light.visible);
        let directional = shown().filter(|(_, light)| light.kind == LightKind::Directional);
        let sun = directional.min_by(|(_, a), (_, b)| power(b).total_cmp(&power(a)));
        (self.sun_id, self.sun) = sun.map(|(id, light)| (id, *light)).unzip();
        let lamps = shown().filter(|(id, _)| self.sun_id != Some(*id));
        self.sorted.extend(lamps.map(|(id, light)| (id, *light)));
        sort_spatially(&mut self.sorted);
        self.lamps.clear();
        self.lamp_ids.clear();
        self.lamps.extend(self.sorted.iter().map(|(_, lamp)| *lamp));
        self.lamp_ids.extend(self.sorted.drain(..).map(|(id, _)| id));
        self.has_aimed_lamps = self.lamps.iter().any(|lamp| lamp.kind != LightKind::Point);
        self.has_layers = self.lamps.iter().chain(&self.sun).any(|light| light.layers != u32::MAX);

        let spheres: Vec<_> = self.lamps.iter().map(sphere).collect();
        let bound_each = |count: u32| spheres.chunks(count as usize).map(bounding_sphere);
        let groups: Vec<_> =
            bound_each(LAMP_GROUP_SIZE).chain(bound_each(LAMP_GROUP_SIZE * GROUPS_PER_SUPERGROUP)).collect();
        self.reach = aabb_of(spheres.iter().filter(|sphere| sphere.w >= 0.0));
        self.table.write(transfer, 0, &self.lamps.iter().map(table_row).collect::<Vec<_>>())?;
        self.spheres.write(transfer, 0, &spheres)?;
        self.group_spheres.write(transfer, 0, &groups)?;
        scene.lights.settle(scene.lights.changed().len());
        Ok(())
    }
}

/// A k-d tree order: splits recursively along the longest axis, only at the boundaries of BVH nodes.
fn sort_spatially(lamps: &mut [(LightId, Light)]) {
    let groups = lamps.len().div_ceil(LAMP_GROUP_SIZE as usize);
    if groups > 1 {
        let axis = Bounds::of(lamps.iter().map(|(_, lamp)| lamp.position)).half_size().max_position();
        let middle = groups.next_power_of_two() / 2 * LAMP_GROUP_SIZE as usize;
        lamps.select_nth_unstable_by(middle, |(_, a), (_, b)| a.position[axis].total_cmp(&b.position[axis]));
        let (low, high) = lamps.split_at_mut(middle);
        sort_spatially(low);
        sort_spatially(high);
    }
}

fn sphere(light: &Light) -> Vec4 {
    match (light.reach(), light.kind) {
        (None, _) => UNBOUNDED,
        // The sphere through a narrow cone's tip and rim is the smaller one.
        (Some(range), LightKind::Spot { outer, .. }) if outer.cos() > 0.55 => {
            let radius = range / (2.0 * (outer.abs() + 0.05).cos());
            (light.position + direction(light) * radius).extend(radius)
        }
        (Some(range), _) => light.position.extend(range),
    }
}

fn aabb_of<'a>(spheres: impl Iterator<Item = &'a Vec4>) -> Bounds {
    Bounds::of(spheres.flat_map(|sphere| [sphere.xyz() - sphere.w, sphere.xyz() + sphere.w]))
}

fn bounding_sphere(spheres: &[Vec4]) -> Vec4 {
    if spheres.contains(&UNBOUNDED) {
        return UNBOUNDED;
    }
    let center = aabb_of(spheres.iter()).center();
    center.extend(spheres.iter().map(|sphere| center.distance(sphere.xyz()) + sphere.w).fold(0.0, f32::max))
}

fn direction(light: &Light) -> Vec3 {
    light.direction.normalize_or(Vec3::NEG_Z)
}

fn table_row(light: &Light) -> Lamp {
    let (cone_scale, cone_offset) = match light.kind {
        LightKind::Spot { inner, outer } => {
            let scale = 1.0 / (inner.cos() - outer.cos()).max(0.001);
            (scale, -outer.cos() * scale)
        }
        LightKind::Point | LightKind::Directional => (0.0, 1.0),
    };
    Lamp {
        position: light.position,
        inverse_range: light.reach().map_or(0.0, f32::recip),
        intensity: light.color * light.intensity,
        cone_scale,
        direction: direction(light),
        cone_offset,
        casts_shadows: light.casts_shadows.into(),
        layers: light.layers,
        is_directional: (light.kind == LightKind::Directional).into(),
        ..Default::default()
    }
}
