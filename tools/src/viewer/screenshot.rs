//! Saves the viewer's picture, without its panel and without waiting for the device.

use std::{path::PathBuf, sync::Arc};

use anyhow::{Context, Result};
use image::{ImageFormat, RgbaImage};
use lavis::{
    ash::vk::Format,
    gpu::{Access, Buffer, MemoryLocation},
    graph::{Graph, Image},
};

use crate::files::Output;

pub struct Screenshot {
    /// The frame holds it too, until it has finished.
    bytes: Arc<Buffer>,
    size: [u32; 2],
    is_blue_first: bool,
}

impl Screenshot {
    /// `picture` has the window's format.
    pub fn take(graph: &mut Graph, picture: Image) -> lavis::Result<Self> {
        let size @ [width, height] = picture.size();
        let count = 4 * u64::from(width) * u64::from(height);
        let bytes = Arc::new(Buffer::new(graph.device(), "screenshot", count, MemoryLocation::GpuToCpu)?);
        let to = graph.import_buffer("screenshot", &bytes, Access::NONE, Access::HOST_READ);
        graph.read_image("screenshot", picture, to);
        Ok(Self { bytes, size, is_blue_first: graph.format(picture) == Format::B8G8R8A8_SRGB })
    }

    pub fn is_ready(&self) -> bool {
        Arc::strong_count(&self.bytes) == 1
    }

    /// Under the first name of the form `lavis-0001.png` that is free.
    pub fn save(mut self) -> (Result<()>, PathBuf) {
        let mut names = (1..).map(|number: u64| PathBuf::from(format!("lavis-{number:04}.png")));
        let path = names.find(|path| !path.exists()).unwrap_or_default();
        let mut write = || {
            let bytes = Arc::get_mut(&mut self.bytes).and_then(Buffer::mapped).map(|bytes| bytes.to_vec());
            let mut picture = bytes
                .and_then(|bytes| RgbaImage::from_raw(self.size[0], self.size[1], bytes))
                .context("the picture was not read back")?;
            picture.pixels_mut().filter(|_| self.is_blue_first).for_each(|pixel| pixel.0.swap(0, 2));
            Output::claim(&path)?.write_picture(&picture.into(), ImageFormat::Png)
        };
        (write(), path)
    }
}
