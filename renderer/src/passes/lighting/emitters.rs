//! The tables by which emissive triangles are sampled: an instance by its power, and then a triangle by its area.

use std::hash::Hash;

use lavis_shaders::AreaLight;
use rustc_hash::FxHashMap;

use crate::{
    gpu_scene::Layer,
    graph::{Buffer, Graph},
    passes::frame_scene::FrameScene,
};

const BY_INSTANCE: &str = "emitters";

#[derive(Clone, Copy)]
pub struct Emitters {
    pub by_instance: Buffer,
    pub triangle_cdf: Buffer,
    pub is_empty: bool,
}

/// The tables are made again when `source` changes, as it must when an instance gets another mesh.
pub fn emitters(graph: &mut Graph, scene: &FrameScene, layers: u32, source: impl Hash + Copy) -> Emitters {
    let source = (source, layers);
    let slot_count = scene.source.instances.slot_count() as usize;
    let by_instance = graph.kept_buffer::<AreaLight>(BY_INSTANCE, slot_count, source);
    let new = by_instance.is_stale.then(|| tables(scene, layers));
    let triangle_count = graph.notes_on::<usize>(BY_INSTANCE).map_or(0, |count| {
        *count = new.as_ref().map_or(*count, |(_, cdf)| cdf.len());
        *count
    });
    let triangle_cdf = graph.kept_buffer::<f32>("emissive triangles", triangle_count, source).handle;
    if let Some((rows, cdf)) = new {
        let (rows, cdf) = (graph.data(BY_INSTANCE, &rows), graph.data("emissive triangles", &cdf));
        graph.copy_buffer("upload emitters", rows, by_instance.handle);
        graph.copy_buffer("upload emitters", cdf, triangle_cdf);
    }
    Emitters { by_instance: by_instance.handle, triangle_cdf, is_empty: triangle_count == 0 }
}

/// Any weights give the right picture, so maps, poses and uneven scales are left out of them.
fn tables(scene: &FrameScene, layers: u32) -> (Vec<AreaLight>, Vec<f32>) {
    let (mut triangle_cdf, mut meshes) = (Vec::new(), FxHashMap::default());
    let mut light_at = |slot: u32| {
        let (_, instance) =
            scene.source.instances.at(slot).filter(|(_, it)| it.meets_rays() && it.layers & layers != 0)?;
        let (material, (properties, _)) =
            (&scene.source.materials[instance.material], scene.gpu.materials.get(instance.material.slot())?);
        let radiance = Some(material.radiance())
            .filter(|it| *it > 0.0 && !matches!(properties.layer, Layer::Water | Layer::Hull))?;
        let mesh = scene.gpu.meshes.get(instance.mesh)?.allocation.triangles.as_ref()?;
        let (first_triangle, area) = *meshes.entry(mesh.id).or_insert_with(|| {
            let areas = (0..mesh.count()).map(|index| mesh.corners(index).map(|corner| corner.as_dvec3()));
            let (first, (cdf, area)) =
                (triangle_cdf.len() as u32, cumulative(areas.map(|[a, b, c]| (b - a).cross(c - a).length())));
            triangle_cdf.extend(cdf);
            (first, area)
        });
        let mut scales = [0, 1, 2].map(|axis| f64::from(instance.transform.matrix3.col(axis).length()));
        scales.sort_by(f64::total_cmp);
        let power = f64::from(radiance) * area * scales[1] * scales[2];
        power
            .is_normal()
            .then(|| (power, AreaLight { cumulative: 0.0, first_triangle, triangle_count: mesh.count() }))
    };
    let (powers, mut rows): (Vec<_>, Vec<_>) =
        (0..scene.source.instances.slot_count()).map(|slot| light_at(slot).unwrap_or_default()).unzip();
    let (cdf, total) = cumulative(powers.into_iter());
    rows.iter_mut().zip(cdf).for_each(|(row, sum)| row.cumulative = sum);
    (rows, if total > 0.0 { triangle_cdf } else { Vec::new() })
}

/// The running sums over the total, and the total.
fn cumulative(weights: impl Iterator<Item = f64>) -> (Vec<f32>, f64) {
    let mut total = 0.0;
    let mut add = |weight| {
        total += weight;
        total
    };
    let sums: Vec<f64> = weights.map(&mut add).collect();
    (sums.into_iter().map(|sum| (sum / total.max(f64::MIN_POSITIVE)) as f32).collect(), total)
}
