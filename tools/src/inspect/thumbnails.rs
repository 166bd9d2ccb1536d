//! A small picture of each image that each pass wrote.

use std::{cell::RefCell, io::Cursor, rc::Rc, sync::Arc};

use anyhow::{Context, Result};
use base64::prelude::*;
use image::{DynamicImage, ImageFormat, RgbaImage};
use lavis::{
    gpu::{Access, Buffer, MemoryLocation},
    graph::{Graph, Written},
};
use serde_json::{Value, json};

use crate::preview;

const LONGEST_SIDE: u32 = 256;

#[derive(Default)]
pub struct Thumbnails(Rc<RefCell<Vec<Thumbnail>>>);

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
                    Ok(thumbnail) => taken.borrow_mut().push(thumbnail),
                    Err(error) => graph.fail(error),
                }
            }
        });
    }

    /// Gives each of the frame's passes the first unclaimed thumbnail of each image that it wrote.
    pub fn add_to(self, frame: &mut Value) -> Result<()> {
        let (mut taken, resources) = (self.0.take(), frame["resources"].clone());
        for pass in frame["passes"].as_array_mut().into_iter().flatten() {
            let mut own = Vec::new();
            for resource in pass["writes"].as_array().into_iter().flatten().filter_map(Value::as_u64) {
                let name = &resources[resource as usize]["name"];
                let is_its = |Thumbnail { of, .. }: &Thumbnail| {
                    pass["name"] == of.pass && pass["view"] == *of.view && *name == of.name
                };
                if let Some(index) = taken.iter().position(is_its) {
                    own.push(json!({"resource": resource, "uri": taken.remove(index).into_uri()?}));
                }
            }
            pass["thumbnails"] = own.into();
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
        let picture = bytes.and_then(|bytes| RgbaImage::from_raw(self.size[0], self.size[1], bytes.to_vec()));
        let picture = DynamicImage::from(picture.context("a thumbnail could not be read")?).into_rgb8();
        let mut png = Cursor::new(Vec::new());
        picture.write_to(&mut png, ImageFormat::Png)?;
        Ok(format!("data:image/png;base64,{}", BASE64_STANDARD.encode(png.get_ref())))
    }
}
