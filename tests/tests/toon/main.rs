//! Cel shading and ink, against the stated levels and against geometry.

#[allow(dead_code, reason = "the importer's tests use the rest")]
#[path = "../import/builder.rs"]
mod builder;

mod bands;
mod characters;
mod edges;
mod hulls;
mod illustration;
mod lines;
mod meshes;
mod mtoon;

use lavis::{
    glam::Vec3,
    settings::{Background, Settings},
};
use lavis_tests::{Picture, assert_close, darkroom};

/// A darkroom with these changes.
fn settings(changes: &[(&str, &str)]) -> Settings {
    let mut settings = darkroom();
    changes.iter().for_each(|(key, value)| settings.set(key, value).unwrap());
    settings
}

/// Black ink on a white ground, with these changes.
fn inked(changes: &[(&str, &str)]) -> Settings {
    let mut settings = settings(changes);
    settings.outline.enabled = true;
    settings.background = Background::Color([1.0; 3]);
    settings
}

/// How many pixels' worth of ink the middle row has in these columns, where all else is white.
fn ink_across(picture: &Picture, columns: std::ops::Range<u32>) -> f32 {
    columns.map(|x| 1.0 - picture.rgb(x, picture.size[1] / 2).y).sum()
}

#[track_caller]
fn assert_near(found: f32, expected: f32, tolerance: f32) {
    assert!((found - expected).abs() <= tolerance, "{found} is not {expected} within {tolerance}");
}

#[track_caller]
fn assert_color(found: Vec3, expected: [f32; 3]) {
    assert_close(found, expected, 0.01);
}
