//! Packs morph targets, and finds the shape that they give.

use glam::{Affine3A, Vec3, Vec4};

use super::{
    Bounds, MeshData, MorphTarget, Pose, Topology,
    normals::face_normal,
    packed::{MorphDelta, Morphs, Packed, halves},
};

pub(super) fn pack(data: &MeshData) -> Morphs {
    let targets = &data.morph_targets;
    let mut morphs = Morphs { target_count: targets.len() as u32, ..Morphs::default() };
    if targets.is_empty() {
        return morphs;
    }
    let has_attributes =
        targets.iter().any(|it| !it.colors.is_empty() || it.uvs.iter().any(|set| !set.is_empty()));
    morphs.starts.push(0);
    for vertex in 0..data.positions.len() {
        for (target, MorphTarget { positions, normals, tangents, uvs, colors }) in (0..).zip(targets) {
            let (position, normal, tangent) =
                (at(positions, vertex), at(normals, vertex), at(tangents, vertex));
            let attributes = has_attributes
                .then(|| [Vec4::from((at(&uvs[0], vertex), at(&uvs[1], vertex))), at(colors, vertex)]);
            if [position, normal, tangent] != [Vec3::ZERO; 3]
                || attributes.is_some_and(|it| it != [Vec4::ZERO; 2])
            {
                let [normal, tangent, welded_normal] = [normal, tangent, Vec3::ZERO].map(halves);
                morphs.deltas.push(MorphDelta {
                    target,
                    position,
                    normal,
                    tangent,
                    welded_normal,
                    padding: 0,
                });
                morphs.attributes.extend(attributes.map(|it| it.map(<[f32; 4]>::from)));
            }
        }
        morphs.starts.push(morphs.deltas.len() as u32);
    }
    morphs
}

fn at<T: Copy + Default>(list: &[T], vertex: usize) -> T {
    list.get(vertex).copied().unwrap_or_default()
}

/// The box round what is drawn in that pose: points, lines, and the triangles that have an area.
pub(super) fn drawn_bounds(packed: &Packed, topology: Topology, pose: &Pose) -> Bounds {
    let posed = |(vertex, rest): (usize, &Vec3)| {
        let deltas = packed.morphs.deltas[packed.morphs.of_vertex(vertex)].iter();
        let morphed =
            deltas.fold(*rest, |sum, delta| sum + delta.position * at(&pose.weights, delta.target as usize));
        let sets = packed.influences.iter().skip(vertex).step_by(packed.positions.len());
        let pull = |(joint, weight): (u16, u16)| {
            let matrix = pose.joints.get(usize::from(joint)).unwrap_or(&Affine3A::IDENTITY);
            matrix.transform_point3(morphed).extend(1.0) * f32::from(weight)
        };
        let skinned: Vec4 = sets.flat_map(|set| set.joints.into_iter().zip(set.weights)).map(pull).sum();
        if skinned.w > 0.0 { skinned.truncate() / skinned.w } else { morphed }
    };
    let positions: Vec<_> = packed.positions.iter().enumerate().map(posed).collect();
    solid_bounds(&positions, &packed.indices, topology)
}

pub(super) fn solid_bounds(positions: &[Vec3], indices: &[u32], topology: Topology) -> Bounds {
    if topology != Topology::Triangles {
        return Bounds::of(positions.iter().copied());
    }
    indices.as_chunks::<3>().0.iter().fold(Bounds::EMPTY, |bounds, &[a, b, c]| {
        let [a, b, c] = [positions[a as usize], positions[b as usize], positions[c as usize]];
        let grown = bounds.union(Bounds { min: a.min(b).min(c), max: a.max(b).max(c) });
        if grown != bounds && face_normal([a, b, c]) != Vec3::ZERO { grown } else { bounds }
    })
}
