//! The binary side of a file: buffers, views and accessors, each checked when it is first used.

mod accessor;
mod compressed;

use std::path::Path;
use std::sync::OnceLock;

use super::error::{Result, item, malformed, within};
use super::file::document::Document;
use super::file::uri;
use super::limits::Budget;
pub(super) use accessor::Accessor;

type Lazy = OnceLock<Result<Vec<u8>>>;

pub(super) struct Data<'a> {
    pub document: &'a Document,
    pub folder: Option<&'a Path>,
    pub budget: Budget,
    buffers: Vec<Lazy>,
    /// Filled only for compressed views.
    views: Vec<Lazy>,
}

impl<'a> Data<'a> {
    pub fn new(document: &'a Document, binary: Option<Vec<u8>>, folder: Option<&'a Path>) -> Self {
        let mut buffers = vec![Lazy::new(); document.buffers.len()];
        let has_no_uri = |buffer: &gltf::json::Buffer| buffer.uri.as_deref().unwrap_or_default().is_empty();
        if let (Some(binary), Some(index)) = (binary, document.buffers.iter().position(has_no_uri)) {
            buffers[index] = Ok(binary).into();
        }
        let views = vec![Lazy::new(); document.buffer_views.len()];
        Self { document, folder, budget: Budget::default(), buffers, views }
    }

    /// A view's bytes, decompressed.
    pub fn view(&self, index: usize) -> Result<&[u8]> {
        let view = item("bufferViews", &self.document.buffer_views, index)?;
        within("bufferViews", index, || match compressed::extension(view) {
            Some(extension) => force(&self.views[index], || compressed::decode(extension, self)),
            None => {
                self.range(view.buffer.value(), view.byte_offset.map_or(0, |at| at.0), view.byte_length.0)
            }
        })
    }

    fn range(&self, buffer: usize, offset: u64, length: u64) -> Result<&[u8]> {
        let uri = item("buffers", &self.document.buffers, buffer)?.uri.as_deref();
        within("buffers", buffer, || {
            let bytes = force(&self.buffers[buffer], || {
                let bytes =
                    uri::read(uri.ok_or_else(|| malformed("it has no uri and no GLB chunk"))?, self.folder)?;
                self.budget.spend(bytes.len() as u64).map(|()| bytes)
            })?;
            slice(bytes, offset, length).ok_or_else(|| {
                let name = uri.filter(|uri| !uri::is_data(uri)).unwrap_or("the buffer");
                let (has, end) = (bytes.len(), offset.saturating_add(length));
                malformed(format!(
                    "{name} is too short or truncated: it has {has} bytes and the view needs {end}"
                ))
            })
        })
    }
}

fn force(lazy: &Lazy, make: impl FnOnce() -> Result<Vec<u8>>) -> Result<&[u8]> {
    lazy.get_or_init(make).as_deref().map_err(Clone::clone)
}

pub(super) fn slice(bytes: &[u8], offset: u64, length: u64) -> Option<&[u8]> {
    bytes.get(usize::try_from(offset).ok()?..)?.get(..usize::try_from(length).ok()?)
}
