//! Edits SPIR-V to take fewer descriptors, which spares every shader, a host's too, a second compilation.

use rustc_hash::FxHashMap;

use super::{
    HEADER_WORDS, ID_BOUND, OP_ACCESS_CHAIN, OP_CONSTANT, OP_DECORATE, OP_TYPE_ARRAY, OP_TYPE_POINTER,
    OP_VARIABLE, instructions,
};

const BINDING: u32 = 33;
const DESCRIPTOR_SET: u32 = 34;
/// The set and binding of a material's maps.
const MAPS: [u32; 2] = [3, 0];

/// Moves each variable that has the first set and binding of a pair to the second. With `map_count`, it also cuts a
/// material's array of maps to that length; reads of the others, which no material then has, go to the first.
pub(crate) fn with_fewer_descriptors(
    spirv: &[u8],
    moves: &[[[u32; 2]; 2]],
    map_count: Option<u32>,
) -> Vec<u8> {
    let words: Vec<u32> = bytemuck::pod_collect_to_vec(spirv);
    let Some((header, body)) = words.split_at_checked(HEADER_WORDS) else { return spirv.to_vec() };

    // By id: a variable's set and binding, the type that a variable or pointer names, and a constant's type and value.
    let mut places = FxHashMap::<u32, [u32; 2]>::default();
    let (mut types, mut constants) = (FxHashMap::default(), FxHashMap::default());
    for (op, instruction) in instructions(body) {
        match (op, &instruction[1..]) {
            (OP_DECORATE, &[id, which @ (BINDING | DESCRIPTOR_SET), number]) => {
                places.entry(id).or_default()[usize::from(which == BINDING)] = number;
            }
            (OP_VARIABLE, &[kind, id, ..]) | (OP_TYPE_POINTER, &[id, _, kind]) => _ = types.insert(id, kind),
            (OP_CONSTANT, &[kind, id, value]) => _ = constants.insert(id, (kind, value)),
            _ => {}
        }
    }
    let maps = places.iter().find(|(_, place)| **place == MAPS).map(|(id, _)| *id);
    let array = maps.and_then(|maps| types.get(types.get(&maps)?)).copied();

    let mut edited = header.to_vec();
    let [length_id, zero_id] = [0, 1].map(|new| header[ID_BOUND].saturating_add(new));
    edited[ID_BOUND] = zero_id.saturating_add(1);
    for (op, instruction) in instructions(body) {
        match (op, instruction, map_count) {
            (OP_DECORATE, &[first, id, which @ (BINDING | DESCRIPTOR_SET), _], _) => {
                let place =
                    moves.iter().find(|[from, _]| *from == places[&id]).map_or(places[&id], |it| it[1]);
                edited.extend([first, id, which, place[usize::from(which == BINDING)]]);
            }
            (OP_TYPE_ARRAY, &[first, id, element, length], Some(count)) if Some(id) == array => {
                let kind = constants.get(&length).map_or(0, |(kind, _)| *kind);
                edited.extend([4 << 16 | OP_CONSTANT, kind, length_id, count]);
                edited.extend([4 << 16 | OP_CONSTANT, kind, zero_id, 0]);
                edited.extend([first, id, element, length_id]);
            }
            (OP_ACCESS_CHAIN, &[first, kind, id, base, index], Some(count))
                if Some(base) == maps && constants.get(&index).is_some_and(|(_, map)| *map >= count) =>
            {
                edited.extend([first, kind, id, base, zero_id]);
            }
            _ => edited.extend(instruction),
        }
    }
    bytemuck::cast_slice(&edited).to_vec()
}
