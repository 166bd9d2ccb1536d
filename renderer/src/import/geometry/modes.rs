//! Converts strips, fans and loops into list topologies.

use crate::import::error::{Result, malformed};
use crate::scene::Topology;

const POINTS: u32 = 0;
const LINES: u32 = 1;
const LINE_LOOP: u32 = 2;
const LINE_STRIP: u32 = 3;
pub(super) const TRIANGLES: u32 = 4;
const TRIANGLE_STRIP: u32 = 5;
const TRIANGLE_FAN: u32 = 6;

/// Indices left over at the end are dropped, as OpenGL drops them.
pub(super) fn list(mode: u32, mut indices: Vec<u32>) -> Result<(Topology, Vec<u32>)> {
    let topology = match mode {
        POINTS => Topology::Points,
        LINES..=LINE_STRIP => Topology::Lines,
        TRIANGLES..=TRIANGLE_FAN => Topology::Triangles,
        _ => return Err(malformed(format!("mode {mode} is not one of glTF's, 0 to 6"))),
    };
    if mode == LINE_LOOP && indices.len() > 1 {
        indices.push(indices[0]);
    }
    let strip = |(i, v): (usize, &[u32])| [v[0], v[1 + i % 2], v[2 - i % 2]];
    let mut list = match mode {
        LINE_LOOP | LINE_STRIP => indices.windows(2).flatten().copied().collect(),
        TRIANGLE_STRIP => indices.windows(3).enumerate().flat_map(strip).collect(),
        TRIANGLE_FAN => indices.windows(3).flat_map(|v| [v[1], v[2], indices[0]]).collect(),
        _ => indices,
    };
    list.truncate(list.len() - list.len() % topology.corners());
    Ok((topology, list))
}
