//! Rewrites a VRM 0.x file's JSON as VRM 1.0, by the rules of UniVRM's migration, so that one reader serves both.

mod expressions;
mod materials;

use std::cell::RefCell;

use glam::Vec4;

use super::file::{document::Document, fields::Fields};

pub(super) fn migrate(document: &mut Document, warnings: &mut Vec<String>) {
    let (json, more) = (std::mem::take(&mut document.extensions.vrm0), RefCell::default());
    let vrm = Fields::new(&json, "extensions.VRM".into(), &more);
    if vrm.exists() && document.extensions.vrm.is_null() {
        materials::migrate(&vrm.list("materialProperties"), &mut document.materials);
        document.extensions.vrm = expressions::migrate(&vrm.child("blendShapeMaster"), document);
    }
    warnings.extend(more.into_inner());
}

/// Unity stores colors in sRGB, all but that of emission.
fn linear(property: &str, color: [f32; 4]) -> [f32; 4] {
    let decoded = Vec4::from(color).map(|v| crate::scene::srgb::to_linear(v.min(1e4)));
    if property == "_EmissionColor" { color } else { decoded.with_w(color[3]).into() }
}

/// Unity's v runs up, and glTF's down.
fn flipped_offset([x, y]: [f32; 2], [_, height]: [f32; 2]) -> [f32; 2] {
    [x, 1.0 - y - height]
}
