//! Passes that build acceleration structures.
//!
//! The graph tracks a top-level structure and all the bottom-level ones that it names as one resource.

use std::sync::Arc;

use crate::{
    gpu::{AccelerationStructure, Access, Build},
    graph::{Buffer, Graph, declared::Bound, plan::Life},
};

/// A pass builds as many structures side by side as fit this much scratch memory.
const SCRATCH_BYTES: u64 = 32 << 20;

/// A bottom-level structure to build from a range of vertices and one of indices.
pub(crate) struct BlasBuild {
    pub target: Arc<AccelerationStructure>,
    pub positions: Buffer,
    pub first_vertex: u32,
    pub first_index: u32,
    /// Whether it was built before, and only its vertices have moved.
    pub is_refit: bool,
}

impl Graph<'_> {
    pub(crate) fn import_tlas(&mut self, name: &'static str, tlas: &Arc<AccelerationStructure>) -> Buffer {
        let life = Life::External { entry: Access::TRACED, exit: Access::TRACED };
        self.add_buffer(name, 0, life, Bound::Acceleration(tlas.clone()))
    }

    pub(crate) fn build_blases(
        &mut self,
        name: &'static str,
        tlas: Buffer,
        indices: Buffer,
        builds: Vec<BlasBuild>,
    ) {
        let mut builds = builds.into_iter().peekable();
        while builds.peek().is_some() {
            let (mut batch, mut size) = (Vec::new(), 0);
            while let Some(build) = builds.next_if(|_| size < SCRATCH_BYTES) {
                size += build.target.scratch_size;
                batch.push(build);
            }
            let scratch = self.buffer::<u8>("build scratch", size as usize);
            let pass = self.pass(name).buffer(tlas, Access::BUILT).buffer(scratch, Access::BUILT);
            let mut inputs: Vec<_> = batch.iter().map(|build| build.positions).chain([indices]).collect();
            inputs.sort_by_key(|buffer| buffer.index);
            inputs.dedup_by_key(|buffer| buffer.index);
            inputs.into_iter().fold(pass, |pass, input| pass.buffer(input, Access::BUILD_INPUT)).record(
                move |recorder| {
                    let address =
                        |buffer| recorder.buffer(buffer).map(|range| recorder.device().address_of(range));
                    let (mut scratch, indices, mut all) = (address(scratch)?, address(indices)?, Vec::new());
                    for BlasBuild { target, positions, first_vertex, first_index, is_refit } in &batch {
                        all.push(Build {
                            target,
                            data: address(*positions)? + 12 * u64::from(*first_vertex),
                            indices: indices + 4 * u64::from(*first_index),
                            count: target.capacity(),
                            scratch,
                            is_refit: *is_refit,
                        });
                        scratch += target.scratch_size;
                    }
                    // SAFETY: the ranges are those of the scene's meshes, and each build has scratch memory of its own.
                    unsafe { Build::record(recorder.raw(), &all) };
                    Ok(())
                },
            );
        }
    }

    /// Builds `tlas`, the handle of `target`, over the first `count` rows of `instances`.
    pub(crate) fn build_tlas(
        &mut self,
        name: &'static str,
        (tlas, target): (Buffer, Arc<AccelerationStructure>),
        instances: Buffer,
        count: u32,
    ) {
        let scratch = self.buffer::<u8>("build scratch", target.scratch_size as usize);
        let pass = self.pass(name).buffer(tlas, Access::BUILT).buffer(scratch, Access::BUILT);
        pass.buffer(instances, Access::BUILD_INPUT).record(move |recorder| {
            let address = |buffer| recorder.buffer(buffer).map(|range| recorder.device().address_of(range));
            let (data, scratch) = (address(instances)?, address(scratch)?);
            let build = Build { target: &target, data, indices: 0, count, scratch, is_refit: false };
            // SAFETY: every row names a structure that is alive.
            unsafe { Build::record(recorder.raw(), &[build]) };
            Ok(())
        });
    }
}
