//! Transient resource aliasing: packs resources into heaps, so that those whose lifetimes do not overlap share memory.

use std::ops::Range;

/// The memory that a resource needs. Only resources of one class can share a heap.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Footprint {
    pub size: u64,
    pub alignment: u64,
    pub class: HeapClass,
}

/// Vulkan's allowed memory types, and whether it holds buffers, which `bufferImageGranularity` keeps apart from images.
pub(crate) type HeapClass = (u32, bool);

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Heap {
    pub class: HeapClass,
    pub size: u64,
    pub alignment: u64,
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Placement {
    pub heap: usize,
    pub bytes: Range<u64>,
    /// The steps that it lives through.
    pub lifetime: Range<usize>,
}

impl Placement {
    pub fn aliases(&self, other: &Self) -> bool {
        self.heap == other.heap && overlap(&self.bytes, &other.bytes)
    }
}

pub(super) struct Request {
    pub resource: usize,
    pub lifetime: Range<usize>,
    pub footprint: Footprint,
}

pub(super) fn overlap<T: PartialOrd>(a: &Range<T>, b: &Range<T>) -> bool {
    a.start < b.end && b.start < a.end
}

/// Largest first, each at the lowest offset that is free throughout its life.
pub(super) fn place(
    mut requests: Vec<Request>,
    resource_count: usize,
) -> (Vec<Option<Placement>>, Vec<Heap>) {
    requests.sort_by_key(|request| std::cmp::Reverse(request.footprint.size));
    let (mut placements, mut heaps) = (vec![None::<Placement>; resource_count], Vec::<Heap>::new());
    for Request { resource, lifetime, footprint: Footprint { size, alignment, class } } in requests {
        let heap = heaps.iter().position(|heap| heap.class == class).unwrap_or_else(|| {
            heaps.push(Heap { class, size: 0, alignment });
            heaps.len() - 1
        });
        let neighbors = placements
            .iter()
            .flatten()
            .filter(|other| other.heap == heap && overlap(&other.lifetime, &lifetime));
        let mut taken: Vec<_> = neighbors.map(|other| other.bytes.clone()).collect();
        taken.sort_by_key(|bytes| bytes.start);
        let offset = taken.iter().fold(0, |offset, bytes| {
            if overlap(bytes, &(offset..offset + size)) {
                bytes.end.next_multiple_of(alignment)
            } else {
                offset
            }
        });
        heaps[heap].size = heaps[heap].size.max(offset + size);
        heaps[heap].alignment = heaps[heap].alignment.max(alignment);
        placements[resource] = Some(Placement { heap, bytes: offset..offset + size, lifetime });
    }
    (placements, heaps)
}
