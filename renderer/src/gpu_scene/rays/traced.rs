//! Which instances rays can hit, and which bottom-level structure (BLAS) each one needs.

use std::sync::Arc;

use glam::{Affine3A, Mat3A};
use lavis_shaders as shaders;
use rustc_hash::FxHashMap;

use crate::{
    gpu,
    gpu_scene::{flags::bits_of, material_rows::Layer, scene::GpuScene, storage::row, triangles::Triangles},
    scene::{Alpha, Bounds, Scene},
};

/// The thickness that a flattened instance is given, over its width, so that its transform has an inverse.
const MIN_THICKNESS: f32 = 1e-5;

/// Names a BLAS. Rigid instances share their mesh's, and each posed one has its own.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct BlasKey {
    mesh: u64,
    pub posed_slot: Option<u32>,
}

#[derive(Clone)]
pub(super) struct Traced {
    pub blas: BlasKey,
    pub triangles: Arc<Triangles>,
    material: u32,
    layers: u32,
    pub first_index: u32,
    pub first_vertex: u32,
    pub vertex_count: u32,
    pub transform: Affine3A,
    /// In world space.
    pub bounds: Bounds,
    /// Bits of `RAY_INSTANCE_*`.
    pub flags: u32,
}

impl Traced {
    /// `None` for an empty slot, and for water, ink hulls, points and lines.
    pub fn at(gpu: &GpuScene, scene: &Scene, slot: u32) -> Option<Self> {
        let (_, instance) = scene.instances.at(slot).filter(|(_, instance)| instance.meets_rays())?;
        let (properties, _) = gpu.materials.get(instance.material.slot())?;
        let geometry = gpu
            .meshes
            .get(instance.mesh)
            .filter(|_| !matches!(properties.layer, Layer::Water | Layer::Hull))?;
        let (allocation, posed) = (&geometry.allocation, gpu.poses.get(slot));
        let (triangles, transform) = (allocation.triangles.clone()?, invertible(instance.transform)?);
        let alpha = scene.materials[instance.material].alpha;
        let flags = [
            (shaders::RAY_INSTANCE_PRESENT, true),
            (shaders::RAY_INSTANCE_CASTS_SHADOWS, instance.casts_shadows),
            (shaders::RAY_INSTANCE_POSED, posed.is_some()),
            // A ray that has entered a volume of glass must find its far face.
            (
                shaders::RAY_INSTANCE_DOUBLE_SIDED,
                properties.double_sided || properties.features & shaders::FEATURE_VOLUME != 0,
            ),
            (shaders::RAY_INSTANCE_ALPHA_TESTED, matches!(alpha, Alpha::Mask(_))),
            (shaders::RAY_INSTANCE_BLENDED, alpha == Alpha::Blend),
            (shaders::RAY_INSTANCE_FLAT, geometry.is_flat),
            (shaders::RAY_INSTANCE_LAYERED, instance.is_layered()),
        ];
        let bounds = posed.map_or(geometry.bounds, |posed| posed.bounds).transformed(&transform);
        // The shader transforms the ray and this transforms the box, and the two round differently.
        let margin = 1e-6 * bounds.min.abs().max(bounds.max.abs()).max_element();
        margin.is_finite().then(|| Self {
            blas: BlasKey { mesh: triangles.id, posed_slot: posed.map(|_| slot) },
            triangles,
            material: instance.material.slot(),
            layers: instance.layers,
            first_index: allocation.indices.start,
            first_vertex: posed.map_or(&allocation.vertices, |posed| &posed.vertices).start,
            vertex_count: allocation.vertex_count,
            transform,
            bounds: Bounds { min: bounds.min - margin, max: bounds.max + margin },
            flags: bits_of(flags),
        })
    }
}

/// `None` if it leaves no area to hit.
fn invertible(mut transform: Affine3A) -> Option<Affine3A> {
    let Mat3A { x_axis: x, y_axis: y, z_axis: z } = transform.matrix3;
    // For a flat transform, the cofactors take the axis that it loses to the normal of what is left.
    let cofactors = Mat3A::from_cols(y.cross(z), z.cross(x), x.cross(y));
    let width = cofactors.to_cols_array().into_iter().fold(0.0, |max: f32, it| max.max(it.abs())).sqrt();
    if (transform.matrix3 / width).determinant().abs() < 0.1 * MIN_THICKNESS {
        transform.matrix3 += cofactors * (MIN_THICKNESS / width).copysign(transform.matrix3.determinant());
    }
    transform.inverse().is_finite().then_some(transform)
}

/// What a back end must do to follow one update.
#[derive(Default)]
pub(super) struct Changes {
    /// The slots whose rows are to be written, each once.
    pub slots: Vec<u32>,
    /// Whether any of those has gained or lost its instance.
    pub has_new_members: bool,
    /// An instance of each BLAS that is new.
    pub added: Vec<Traced>,
    pub removed: Vec<BlasKey>,
}

/// The traced instances, by slot.
#[derive(Default)]
pub(super) struct TracedInstances {
    pub by_slot: Vec<Option<Traced>>,
    /// The triangles of all BLASes.
    pub triangle_count: u64,
    /// See [`Rays::membership`](super::Rays::membership).
    pub membership: u64,
    /// How many instances use each BLAS.
    users: FxHashMap<BlasKey, u32>,
}

impl TracedInstances {
    pub fn get(&self, slot: u32) -> Option<&Traced> {
        self.by_slot.get(slot as usize)?.as_ref()
    }

    pub fn replace(&mut self, slots: Vec<u32>, mut new_at: impl FnMut(u32) -> Option<Traced>) -> Changes {
        let (mut changes, mut replaced) = (Changes::default(), Vec::new());
        for &slot in &slots {
            let new = new_at(slot);
            if let Some(new) = &new {
                let users = self.users.entry(new.blas).or_default();
                *users += 1;
                if *users == 1 {
                    self.triangle_count += u64::from(new.triangles.count());
                    changes.added.push(new.clone());
                }
            }
            let row = row(&mut self.by_slot, slot);
            let identity = |it: &Option<Traced>| it.as_ref().map(|it| (it.blas, it.material, it.layers));
            if identity(row) != identity(&new) {
                self.membership = gpu::unique_id();
            }
            changes.has_new_members |= row.is_some() != new.is_some();
            replaced.extend(std::mem::replace(row, new));
        }
        // Counted down last, so that a BLAS that only changes hands is kept.
        for old in replaced {
            if *self.users.entry(old.blas).and_modify(|users| *users -= 1).or_default() == 0 {
                self.users.remove(&old.blas);
                self.triangle_count -= u64::from(old.triangles.count());
                changes.removed.push(old.blas);
            }
        }
        Changes { slots, ..changes }
    }
}
