//! Settings that name pictures.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::Settings;

/// The name of a picture given to [`Scene::set_picture`](crate::scene::Scene::set_picture).
/// The `lavis` command takes it for a file's path.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize, JsonSchema)]
#[serde(transparent)]
pub struct Picture(#[schemars(extend("format" = "picture"))] pub String);

impl Settings {
    /// The pictures that the scene must have for these settings.
    pub fn pictures(&self) -> impl Iterator<Item = &Picture> {
        let named: [Option<&Picture>; _] =
            [self.env.source.picture(), self.toon.ramp.as_ref(), self.grading.lut.as_ref()];
        named.into_iter().flatten().chain(&self.water.normal_map).chain(&self.water.dudv_map)
    }
}
