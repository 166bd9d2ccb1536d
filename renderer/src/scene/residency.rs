//! Where a mesh's vertices or a texture's pixels are: in host memory at first, and then in one renderer's.

use std::{
    fmt,
    sync::{Arc, mpsc::Sender},
};

use super::SceneError;

#[derive(Debug, PartialEq)]
pub(crate) enum Residency<T> {
    Host(Arc<T>),
    Device(Arc<Lease>),
}

impl<T> Clone for Residency<T> {
    fn clone(&self) -> Self {
        match self {
            Self::Host(data) => Self::Host(data.clone()),
            Self::Device(lease) => Self::Device(lease.clone()),
        }
    }
}

impl<T> Residency<T> {
    pub fn new(data: T) -> Self {
        Self::Host(Arc::new(data))
    }

    /// `None` once it has been uploaded.
    pub fn on_host(&self) -> Option<&T> {
        match self {
            Self::Host(data) => Some(data),
            Self::Device(_) => None,
        }
    }

    /// `None` once it has been cloned or uploaded.
    #[cfg(feature = "import")]
    pub fn unshared(&mut self) -> Option<&mut T> {
        match self {
            Self::Host(data) => Arc::get_mut(data),
            Self::Device(_) => None,
        }
    }

    /// Refuses data whose only copy is another renderer's. With `None`, the renderer is not known yet.
    pub fn check_renderer(&self, renderer: Option<u64>, what: fmt::Arguments) -> Result<(), SceneError> {
        match self {
            Self::Device(lease) if renderer.is_some_and(|renderer| renderer != lease.renderer) => {
                Err(SceneError::Malformed(format!(
                    "{what} was uploaded by another renderer, which has its only copy; \
                     clone it before that renderer's first frame with it, or load it again"
                )))
            }
            _ => Ok(()),
        }
    }
}

/// Keeps uploaded data alive in its renderer. It owns no Vulkan object, so it can outlive the device.
pub(crate) struct Lease {
    pub renderer: u64,
    /// Unique in the process.
    pub key: u64,
    /// Tells the renderer when the last clone is dropped, so that it never has to poll its leases.
    pub expired: Sender<u64>,
}

impl Drop for Lease {
    fn drop(&mut self) {
        // This fails only if the renderer is gone, and the data with it.
        let _ = self.expired.send(self.key);
    }
}

impl PartialEq for Lease {
    fn eq(&self, other: &Self) -> bool {
        self.key == other.key
    }
}

impl fmt::Debug for Lease {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "Lease({})", self.key)
    }
}
