//! Joint weights that sum to one.

use glam::Vec4;

use super::MeshData;
use super::packed::Influences;

/// Negative weights count as zero. A vertex with no weight at all follows the first joint that it lists.
pub(super) fn pack(data: &MeshData) -> Vec<Influences> {
    let count = data.positions.len();
    let sets: Vec<_> = data.influences.iter().filter(|set| !set.is_empty()).collect();
    let mut packed = vec![Influences { joints: [0; 4], weights: [0; 4] }; sets.len() * count];
    if sets.is_empty() {
        return packed;
    }
    for vertex in 0..count {
        let weights = |set: usize| sets[set][vertex].1.max(Vec4::ZERO).as_dvec4();
        let total: f64 = (0..sets.len()).map(|set| weights(set).element_sum()).sum();
        if total == 0.0 {
            packed[vertex].joints[0] = sets[0][vertex].0[0];
            packed[vertex].weights[0] = u16::MAX;
            continue;
        }
        // Rounding the running sum, not each weight, makes the whole exact.
        let (mut sum, mut given) = (0.0, 0);
        for set in 0..sets.len() {
            let packed = &mut packed[set * count + vertex];
            for (i, weight) in weights(set).to_array().into_iter().enumerate() {
                sum += weight;
                let due = (sum / total * 65535.0).round() as u16;
                if due > given {
                    (packed.joints[i], packed.weights[i]) = (sets[set][vertex].0[i], due - given);
                    given = due;
                }
            }
        }
    }
    packed
}
