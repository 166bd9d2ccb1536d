//! A small picture of each image that each pass wrote.

use std::{
    io::Cursor,
    sync::{Arc, Mutex},
};

use anyhow::{Context, Result};
use base64::prelude::*;
use image::{DynamicImage, ImageFormat, RgbaImage};
use lavis::{
    Inspection,
    gpu::{Access, Buffer, MemoryLocation},
    graph::{Graph, Written},
    profile::Anatomy,
};

use crate::preview;

const LONGEST_SIDE: u32 = 256;

#[derive(Default)]
pub struct Thumbnails(Arc<Mutex<Vec<Thumbnail>>>);

struct Thumbnail {
    of: Written,
    size: [u32; 2],
    pixels: Arc<Buffer>,
}

impl Thumbnails {
    pub fn watch(&self, graph: &mut Graph) {
        let taken = self.0.clone();
        graph.watch(move |graph, written| {
            if written.can_be_sampled {
                match Thumbnail::take(graph, written) {
                    Ok(thumbnail) => _ = taken.lock().map(|mut all| all.push(thumbnail)),
                    Err(error) => graph.fail(error),
                }
            }
        });
    }

    /// Those of frames that have finished, each as a `data:` URI.
    pub fn take(&self) -> Result<Vec<(Written, String)>> {
        let taken = self.0.lock().map(|mut all| std::mem::take(&mut *all)).unwrap_or_default();
        taken.into_iter().map(|it| Ok((it.of.clone(), it.into_uri()?))).collect()
    }

    /// Gives each of the frame's passes the first unclaimed thumbnail of each image that it wrote.
    pub fn add_to(self, inspection: &mut Inspection, anatomy: &Anatomy) -> Result<()> {
        let mut taken = self.take()?;
        for (index, pass) in anatomy.passes.iter().enumerate() {
            for &resource in &pass.writes {
                let wanted = (pass.name, &*pass.view, anatomy.resources[resource].name);
                if let Some(found) = taken.iter().position(|(of, _)| (of.pass, &*of.view, of.name) == wanted)
                {
                    inspection.add_thumbnail(index, resource, &taken.remove(found).1);
                }
            }
        }
        Ok(())
    }
}

impl Thumbnail {
    fn take(graph: &mut Graph, written: &Written) -> lavis::Result<Self> {
        let [width, height] = written.image.size();
        let size = [width, height].map(|side| (side * LONGEST_SIDE / width.max(height)).clamp(1, side));
        let bytes = u64::from(4 * size[0] * size[1]);
        let pixels = Arc::new(Buffer::new(graph.device(), "thumbnail", bytes, MemoryLocation::GpuToCpu)?);
        let preview = preview::draw(graph, written, size);
        let buffer = graph.import_buffer("thumbnail", &pixels, Access::NONE, Access::HOST_READ);
        graph.read_image("read thumbnail", preview, buffer);
        Ok(Self { of: written.clone(), size, pixels })
    }

    fn into_uri(mut self) -> Result<String> {
        let bytes = Arc::get_mut(&mut self.pixels).and_then(Buffer::mapped);
        data_uri(self.size, bytes.context("a thumbnail could not be read")?)
    }
}

/// A PNG of RGBA bytes, without their alpha.
pub fn data_uri([width, height]: [u32; 2], bytes: &[u8]) -> Result<String> {
    let picture =
        RgbaImage::from_raw(width, height, bytes.to_vec()).context("a picture has too few pixels")?;
    let mut png = Cursor::new(Vec::new());
    DynamicImage::from(picture).into_rgb8().write_to(&mut png, ImageFormat::Png)?;
    Ok(format!("data:image/png;base64,{}", BASE64_STANDARD.encode(png.get_ref())))
}
