//! A hook for debug views, which reads images in mid-frame, before aliasing reuses their memory.

use std::sync::Arc;

use super::{Graph, Image, ImageDesc, plan::Kind};

pub(super) type Watcher<'a> = Box<dyn FnMut(&mut Graph<'a>, &Written) + 'a>;

/// An image that a pass has just written.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Written {
    /// The pass's name.
    pub pass: &'static str,
    /// The view that the pass belongs to.
    pub view: Arc<str>,
    /// The image's name.
    pub name: &'static str,
    /// The mip levels and layers that were written.
    pub image: Image,
    /// The whole image.
    pub desc: ImageDesc,
    /// Whether a shader may read it. A swapchain's image, for one, often may not be read.
    pub can_be_sampled: bool,
}

impl<'a> Graph<'a> {
    /// Calls `watcher` after each later pass, for each image that the pass writes, until it is
    /// [ended](Self::end_watch). It may add passes, which are not watched.
    pub fn watch(&mut self, watcher: impl FnMut(&mut Graph<'a>, &Written) + 'a) {
        self.watcher = Some(Box::new(watcher));
    }

    /// Drops the watcher.
    pub fn end_watch(&mut self) {
        self.watcher = None;
    }

    pub(super) fn tell_watcher(&mut self) {
        let Some(mut watcher) = self.watcher.take() else { return };
        let (declared, index) = (&self.declared, self.declared.passes.len() - 1);
        let pass = &declared.passes[index];
        let writes = declared.shape.uses_of(index).iter().filter(|used| used.access.writes());
        let images: Vec<_> = writes
            .filter_map(|used| {
                let resource = used.resource as usize;
                let Kind::Image(desc) = declared.shape.resources[resource].kind else { return None };
                Some(Written {
                    pass: pass.name,
                    view: self.executor.scopes.path(pass.scope).clone(),
                    name: declared.names[resource],
                    image: Image {
                        mips: used.mips,
                        layers: used.layers,
                        ..self.image_handle(used.resource, desc)
                    },
                    desc,
                    can_be_sampled: declared.bound[resource]
                        .image()
                        .is_none_or(|image| image.usage().contains(ash::vk::ImageUsageFlags::SAMPLED)),
                })
            })
            .collect();
        images.iter().for_each(|written| watcher(self, written));
        self.watcher = Some(watcher);
    }
}
