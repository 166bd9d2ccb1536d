//! Declaring transient and imported resources.

use std::sync::Arc;

use ash::vk;
use bytemuck::Pod;

use super::{
    Access, Buffer, Graph, Image, ImageDesc,
    declared::Bound,
    plan::{Kind, Life, ResourceShape},
};
use crate::{Error, gpu};

impl Graph<'_> {
    /// A transient image, which lives within this frame. Its memory is aliased, so its contents start undefined.
    #[doc(alias = "transient")]
    pub fn image(&mut self, name: &'static str, desc: ImageDesc) -> Image {
        self.add_image(name, desc, Life::Transient, Bound::Nothing)
    }

    /// A transient image with the format and size of `other`.
    pub fn image_like(&mut self, name: &'static str, other: Image) -> Image {
        self.image(name, ImageDesc::new(self.format(other), other.size()))
    }

    /// A transient buffer of `count` elements. Its memory is aliased, so its contents start undefined.
    pub fn buffer<T>(&mut self, name: &'static str, count: usize) -> Buffer {
        self.add_buffer(
            name,
            count.max(1).saturating_mul(size_of::<T>()) as u64,
            Life::Transient,
            Bound::Nothing,
        )
    }

    /// A buffer that holds `value`, for this frame's passes to read.
    pub fn uniform<T: Pod>(&mut self, name: &'static str, value: &T) -> Buffer {
        self.data(name, std::slice::from_ref(value))
    }

    /// A buffer that holds `values`, or one zeroed element if there are none, for this frame's passes to read.
    pub fn data<T: Pod>(&mut self, name: &'static str, values: &[T]) -> Buffer {
        self.data_from(name, values.iter().copied())
    }

    /// As [`data`](Self::data), for values that are worked out on the way.
    pub fn data_from<T: Pod>(
        &mut self,
        name: &'static str,
        values: impl ExactSizeIterator<Item = T>,
    ) -> Buffer {
        const { assert!(size_of::<T>() > 0, "a buffer cannot be empty") };
        let size = values.len().max(1) * size_of::<T>();
        let staged = self.executor.building.staging.reserve(size as u64).map(|(staged, space)| {
            let places = space.chunks_exact_mut(size_of::<T>());
            places
                .zip(values.chain([T::zeroed()]))
                .for_each(|(place, value)| place.copy_from_slice(bytemuck::bytes_of(&value)));
            staged
        });
        let bound = self.or_fail(staged).map_or(Bound::Nothing, Bound::Staged);
        // Submitting makes the host's writes visible, so no barrier is needed.
        self.add_buffer(name, 0, Life::External { entry: Access::BUFFER_READ, exit: Access::NONE }, bound)
    }

    /// The host's own image. It was last used as `entry`, and is left ready for `exit`.
    ///
    /// It must have the usage flags that its passes need. If a pass writes it, import it only once in a frame: each
    /// import is a resource of its own, and no barrier is put between two.
    pub fn import_image(
        &mut self,
        name: &'static str,
        image: &Arc<gpu::Image>,
        entry: Access,
        exit: Access,
    ) -> Image {
        self.check_device(name, &image.device);
        self.add_image(name, image.desc(), Life::External { entry, exit }, Bound::Image(image.clone()))
    }

    /// The host's own buffer. It was last used as `entry`, and is left ready for `exit`.
    pub fn import_buffer(
        &mut self,
        name: &'static str,
        buffer: &Arc<gpu::Buffer>,
        entry: Access,
        exit: Access,
    ) -> Buffer {
        self.check_device(name, buffer.raw.device());
        self.add_buffer(name, 0, Life::External { entry, exit }, Bound::Buffer(buffer.clone()))
    }

    fn check_device(&mut self, name: &str, device: &gpu::Device) {
        if device.raw().handle() != self.device().raw().handle() {
            self.fail(Error::Misuse(format!("\"{name}\" belongs to another device")));
        }
    }

    /// An image's format.
    pub fn format(&self, image: Image) -> vk::Format {
        self.desc(image).map_or(vk::Format::UNDEFINED, |desc| desc.format)
    }

    pub(super) fn desc(&self, image: Image) -> Option<ImageDesc> {
        match self.declared.shape.resources.get(image.index as usize)?.kind {
            Kind::Image(desc) if image.graph == self.stamp => Some(desc),
            _ => None,
        }
    }

    pub(super) fn add_image(
        &mut self,
        name: &'static str,
        desc: ImageDesc,
        life: Life,
        bound: Bound,
    ) -> Image {
        let index = self.add(name, ResourceShape { kind: Kind::Image(desc), life }, bound);
        self.image_handle(index, desc)
    }

    pub(super) fn image_handle(&self, index: u32, desc: ImageDesc) -> Image {
        Image {
            index,
            graph: self.stamp,
            full_size: desc.extent,
            mips: [0, desc.mips as u16],
            layers: [0, desc.layers as u16],
        }
    }

    /// Only a transient buffer's size matters to the plan.
    pub(super) fn add_buffer(&mut self, name: &'static str, size: u64, life: Life, bound: Bound) -> Buffer {
        Buffer {
            index: self.add(name, ResourceShape { kind: Kind::Buffer(size), life }, bound),
            graph: self.stamp,
            window: None,
        }
    }

    fn add(&mut self, name: &'static str, shape: ResourceShape, bound: Bound) -> u32 {
        self.declared.shape.resources.push(shape);
        self.declared.names.push(name);
        self.declared.bound.push(bound);
        self.declared.names.len() as u32 - 1
    }
}
