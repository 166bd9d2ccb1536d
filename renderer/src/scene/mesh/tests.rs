use std::sync::Arc;

use glam::{Affine3A, Vec2, Vec3, Vec4};
use proptest::prelude::*;

use super::*;
use crate::scene::shapes;

fn triangle() -> MeshData {
    MeshData::new(vec![Vec3::ZERO, Vec3::X, Vec3::Y], Vec::new())
}

fn packed(data: MeshData) -> Arc<Packed> {
    let Residency::Host(packed) = Mesh::new(data).unwrap().packed else { unreachable!() };
    packed
}

fn encoded(normal: Vec3) -> [i16; 2] {
    TangentFrame::new(normal, Vec4::X).normal
}

#[test]
fn data_that_does_not_add_up_is_refused() {
    let refusal = |edit: fn(&mut MeshData)| {
        let mut data = triangle();
        edit(&mut data);
        Mesh::new(data).unwrap_err().to_string()
    };
    assert!(refusal(|data| data.indices = vec![0, 1, 3]).contains("index 3"));
    assert!(refusal(|data| data.indices = vec![0, 1]).contains("whole triangles"));
    assert!(refusal(|data| data.normals = vec![Vec3::Z]).contains("1 entries for 3"));
    assert!(refusal(|data| data.positions[1].x = f32::NAN).contains("not finite"));
    assert!(Mesh::new(MeshData::default()).unwrap().bounds().is_empty());
}

#[test]
fn missing_and_zero_normals_follow_the_face() {
    for normals in [vec![], vec![Vec3::ZERO, Vec3::Z * 5.0, Vec3::ZERO]] {
        let packed = packed(MeshData { normals, ..triangle() });
        assert!(packed.tangent_frames.iter().all(|vertex| vertex.normal == encoded(Vec3::Z)));
    }
}

#[test]
fn flat_normals_turn_with_a_morph_target() {
    let positions = vec![Vec3::ZERO, Vec3::ZERO, Vec3::NEG_Z - Vec3::Y];
    let morph_targets = vec![MorphTarget { positions, ..Default::default() }];
    assert_eq!(
        packed(MeshData { morph_targets, ..triangle() }).morphs.deltas[0].normal,
        packed::halves(Vec3::Y - Vec3::Z)
    );
}

#[test]
fn a_cubes_welded_normals_point_along_its_diagonals() {
    let packed = packed(shapes::cuboid(Vec3::new(1.0, 2.0, 3.0)));
    for (position, vertex) in packed.positions.iter().zip(&packed.tangent_frames) {
        let expected = encoded(position.signum());
        assert!((0..2).all(|i| vertex.welded_normal[i].abs_diff(expected[i]) <= 1), "{position}");
    }
}

#[test]
fn unused_vertices_leave_the_bounds() {
    let data = MeshData::new(vec![Vec3::splat(9.0), Vec3::ZERO, Vec3::X, Vec3::Y], vec![1, 2, 3]);
    assert_eq!(Mesh::new(data).unwrap().bounds().max, Vec3::new(1.0, 1.0, 0.0));
}

#[test]
fn weights_sum_to_one_and_idle_joints_do_not_count() {
    let weights = [Vec4::new(0.3, 0.1, 0.0, 0.0), Vec4::ZERO, Vec4::new(-1.0, 2.0, 0.0, 0.0)];
    let influences = vec![weights.map(|weights| ([2, 1, 900, 0], weights)).to_vec()];
    let mesh = Mesh::new(MeshData { influences, ..triangle() }).unwrap();
    assert_eq!(mesh.joint_count, 3);
    let found: Vec<_> =
        mesh.packed.on_host().unwrap().influences.iter().map(|vertex| vertex.weights).collect();
    assert_eq!(found, [[49151, 16384, 0, 0], [65535, 0, 0, 0], [0, 65535, 0, 0]]);
}

#[test]
fn tangents_have_gltfs_handedness_and_survive_collapsed_uvs() {
    let tangent = |uvs: [Vec2; 3]| {
        let mut data = MeshData { uvs: [Vec::new(), uvs.to_vec()], ..triangle() };
        data.generate_tangents(true).unwrap();
        data.tangents[0]
    };
    assert_eq!(tangent([Vec2::Y, Vec2::ONE, Vec2::ZERO]), Vec4::new(1.0, 0.0, 0.0, 1.0));
    assert_eq!(tangent([Vec2::ONE, Vec2::Y, Vec2::X]), Vec4::new(-1.0, 0.0, 0.0, -1.0));
    let collapsed = tangent([Vec2::ONE; 3]).truncate();
    assert!(collapsed.is_normalized() && collapsed.z == 0.0);
}

#[test]
fn shapes_face_outward_and_agree_with_mikktspace_even_when_mirrored() {
    use std::f32::consts::PI;
    let mirror = Affine3A::from_scale(Vec3::new(-1.0, 1.0, 1.0));
    let solids = [
        (shapes::cuboid(Vec3::new(1.0, 2.0, 3.0)), 6.0),
        (shapes::sphere(1.0), 4.0 / 3.0 * PI),
        (shapes::cylinder(1.0, 2.0, 64), 2.0 * PI),
        (shapes::cone(1.0, 3.0, 64), PI),
        (shapes::torus(2.0, 0.5), PI * PI),
        (shapes::plane(Vec2::ONE).transformed(&Affine3A::from_translation(Vec3::Y * 3.0)), 1.0),
    ];
    for (solid, volume) in solids {
        for data in [solid.clone(), solid.transformed(&mirror)] {
            let corners = |face: &[u32; 3]| face.map(|vertex| data.positions[vertex as usize]);
            let faces = data.indices.as_chunks().0.iter().map(corners);
            let enclosed: f32 = faces.map(|[a, b, c]| a.dot(b.cross(c)) / 6.0).sum();
            assert!((enclosed / volume - 1.0).abs() < 0.02, "{enclosed} for {volume}");

            let mut remade = MeshData { normals: Vec::new(), ..data.clone() };
            remade.generate_tangents(false).unwrap();
            for (&ours, &theirs) in data.indices.iter().zip(&remade.indices) {
                assert!(data.normals[ours as usize].dot(remade.normals[theirs as usize]) > 0.9);
                assert!(data.tangents[ours as usize].dot(remade.tangents[theirs as usize]) > 1.9);
            }
        }
    }
}

/// Done naively this takes minutes.
#[test]
fn a_vertex_of_high_valence_keeps_its_tangents() {
    let mut data = MeshData { indices: [0, 1, 2].repeat(100_000), normals: vec![Vec3::Z; 3], ..triangle() };
    data.uvs[0] = vec![Vec2::ZERO, Vec2::Y, Vec2::X];
    data.generate_tangents(false).unwrap();
    assert_eq!(data.tangents, [Vec4::new(0.0, 1.0, 0.0, 1.0); 3]);
    assert_eq!(packed(data).indices.len(), 300_000);
}

#[test]
fn appending_fills_what_one_side_lacks() {
    let mut data = triangle();
    data.append(MeshData { colors: vec![Vec4::X; 3], ..triangle() });
    assert_eq!(data.indices, [0, 1, 2, 3, 4, 5]);
    assert_eq!(data.colors, [[Vec4::ONE; 3], [Vec4::X; 3]].concat());
}

proptest! {
    #![proptest_config(ProptestConfig {
        rng_seed: proptest::test_runner::RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn posed_bounds_hold_every_posed_vertex(numbers in prop::array::uniform12(-2f32..2.0), weight in 0f32..1.0) {
        let vector = |i: usize| Vec3::from_slice(&numbers[i..]);
        let weights = [0.0, weight, 1.0];
        let mut data = triangle();
        data.influences = vec![weights.map(|weight| ([0, 1, 0, 0], Vec4::new(weight, 1.0 - weight, 0.0, 0.0))).to_vec()];
        data.morph_targets = vec![MorphTarget { positions: [0, 1, 2].map(vector).to_vec(), ..Default::default() }];
        let joint = |i| Affine3A::from_rotation_translation(glam::Quat::from_scaled_axis(vector(i)), vector(i + 1));
        let pose = Pose { joints: vec![joint(5), joint(8)], weights: vec![numbers[11]] };
        let bounds = Mesh::new(data.clone()).unwrap().posed_bounds(&pose);
        for (i, weight) in weights.into_iter().enumerate() {
            let morphed = data.positions[i] + vector(i) * numbers[11];
            let posed = joint(8).transform_point3(morphed).lerp(joint(5).transform_point3(morphed), weight);
            prop_assert!(posed.clamp(bounds.min, bounds.max).abs_diff_eq(posed, 1e-3));
        }
    }
}

#[test]
fn a_dense_mesh_is_welded_along_its_seams() {
    // Two slopes of a roof, each a grid with its own vertices and normals, which meet at x = 0.
    const ROW: u32 = 101;
    let mut roof = MeshData::default();
    for side in [-1.0, 1.0] {
        let first = roof.positions.len() as u32;
        let point = |index: u32| {
            Vec3::new(side, -1.0, 0.0) * (index % ROW) as f32 + Vec3::Z * side * (index / ROW) as f32
                - Vec3::Z * side * 50.0
        };
        roof.positions.extend((0..ROW * ROW).map(point));
        roof.normals.extend((0..ROW * ROW).map(|_| Vec3::new(side, 1.0, 0.0).normalize()));
        let corners = (0..(ROW - 1) * ROW).filter(|index| index % ROW < ROW - 1).map(|index| first + index);
        roof.indices.extend(corners.flat_map(|at| [at, at + ROW, at + ROW + 1, at, at + ROW + 1, at + 1]));
    }
    let mesh = Mesh::new(roof).unwrap();
    let packed = mesh.packed.on_host().unwrap();
    assert!(!packed.clusters.is_empty());
    for (position, frame) in packed.positions.iter().zip(&packed.tangent_frames) {
        let expected = if position.x == 0.0 { super::packed::octahedral(Vec3::Y) } else { frame.normal };
        let is_near = |axis: usize| frame.welded_normal[axis].abs_diff(expected[axis]) <= 2;
        assert!(is_near(0) && is_near(1), "{position}: {frame:?}");
    }
}

#[test]
fn a_mesh_is_solid_only_if_every_piece_is_closed_and_faces_outward() {
    let is_solid = |data: &MeshData| packed(data.clone()).shadow_proxy.is_solid;
    let closed = [
        shapes::cuboid(Vec3::ONE),
        shapes::sphere(1.0),
        shapes::cylinder(1.0, 2.0, 9),
        shapes::torus(1.0, 0.2),
    ];
    for shape in closed {
        let (mut holed, mut room) = (shape.clone(), shape.clone());
        holed.indices.truncate(holed.indices.len() / 6 * 3);
        room.indices.reverse();
        let mut beside_a_room = shape.clone().transformed(&Affine3A::from_scale(Vec3::splat(9.0)));
        beside_a_room.append(room.clone().transformed(&Affine3A::from_translation(Vec3::X * 20.0)));
        assert_eq!([&shape, &holed, &room, &beside_a_room].map(is_solid), [true, false, false, false]);
    }
    assert!(!is_solid(&triangle()));
}

#[test]
fn a_shadow_welds_seams_but_not_what_joints_pull_apart() {
    let mut drum = shapes::cylinder(1.0, 2.0, 200);
    let rigid = packed(drum.clone());
    let coarsest = rigid.shadow_proxy.lods.last().unwrap().indices.len();
    assert!(rigid.shadow_proxy.is_solid && coarsest < rigid.indices.len() / 8, "{coarsest}");
    let joint = |normal: &Vec3| ([u16::from(normal.y > 0.9), 0, 0, 0], Vec4::X);
    drum.influences = vec![drum.normals.iter().map(joint).collect()];
    assert!(!packed(drum).shadow_proxy.is_solid);
}

#[test]
fn no_shadow_level_fine_enough_to_show_a_slatted_roof_drops_its_slats() {
    let mut roof = shapes::cuboid(Vec3::new(4.0, 3.0, 0.2));
    for slat in 0..100 {
        let place = Affine3A::from_translation(Vec3::new(0.0, 2.0, slat as f32 * 0.04));
        roof.append(shapes::cuboid(Vec3::new(4.0, 0.02, 0.02)).transformed(&place));
    }
    let roof = packed(roof);
    let cover = |indices: &[u32]| {
        let corners =
            indices.as_chunks::<3>().0.iter().map(|it| it.map(|index| roof.positions[index as usize]));
        corners.map(|[a, b, c]| (b - a).cross(c - a).y.max(0.0) / 2.0).sum::<f32>()
    };
    assert!(!roof.shadow_proxy.lods.is_empty());
    for lod in &roof.shadow_proxy.lods {
        assert!(lod.error > 1.0 || cover(&lod.indices) > 0.8 * cover(&roof.indices), "{}", lod.error);
    }
}
