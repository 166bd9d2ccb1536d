//! Passes' recording closures, held until the frame is planned. Their memory is reused, so a frame allocates nothing.

use smallbox::{SmallBox, smallbox};

use super::Recorder;
use crate::Result;

type Closure<'a> = dyn FnMut(&mut Recorder) -> Result<()> + 'a;
/// A closure that captures more goes on the heap.
type InlineSpace = [usize; 48];

pub(in crate::graph) struct Record<'a>(SmallBox<Closure<'a>, InlineSpace>);

/// The size of an `Option<Record>` without its lifetime, so that the list's allocation can outlive a frame.
pub(super) type RecordStorage = [usize; size_of::<Option<Record>>() / size_of::<usize>()];

impl<'a> Record<'a> {
    pub fn new(record: impl FnOnce(&mut Recorder) -> Result<()> + 'a) -> Self {
        let mut once = Some(record);
        Self(smallbox!(move |recorder: &mut Recorder| once.take().map_or(Ok(()), |record| record(recorder))))
    }

    pub(super) fn run(mut self, recorder: &mut Recorder) -> Result<()> {
        (self.0)(recorder)
    }
}

/// An empty list in the memory of `list`, which `collect` keeps for elements of the same size.
pub(super) fn recycled<Old, New>(list: Vec<Old>) -> Vec<New> {
    list.into_iter().filter_map(|_| None).collect()
}
