//! What the readers of JSON files share.

use std::fmt;

use serde::de::{Deserialize, Deserializer, MapAccess, Visitor};
use serde_json::value::RawValue;

/// serde's message, with JSON's words where it has Rust's types.
pub fn in_plain_words(error: &serde_json::Error) -> String {
    let message = error.to_string();
    let Some((found, rest)) = message.rsplit_once(", expected ") else { return message };
    let (expected, place) = rest.split_at(rest.find(" at line ").unwrap_or(rest.len()));
    let expected = match expected.split(' ').collect::<Vec<_>>()[..] {
        ["u8" | "u16" | "u32" | "u64" | "usize"] => "a whole number that is not negative",
        ["i8" | "i16" | "i32" | "i64" | "isize"] => "a whole number",
        ["f32" | "f64"] => "a number",
        ["struct", ..] | ["a", "map"] => "an object",
        ["enum", ..] | ["variant" | "field", "identifier"] => "a word",
        ["a", "sequence"] | ["tuple", ..] | ["a", "tuple", ..] => "a list",
        _ => expected,
    };
    let found = found.replace("type: sequence", "type: list").replace("type: map", "type: object");
    format!("{found}, expected {expected}{place}")
}

/// An object's entries. Unlike a map, it keeps a key that comes twice.
pub(crate) struct Entries<'a>(pub Vec<(String, &'a RawValue)>);

impl<'a> Deserialize<'a> for Entries<'a> {
    fn deserialize<D: Deserializer<'a>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_map(Self(Vec::new()))
    }
}

impl<'a> Visitor<'a> for Entries<'a> {
    type Value = Self;

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("an object")
    }

    fn visit_map<M: MapAccess<'a>>(mut self, mut map: M) -> Result<Self, M::Error> {
        while let Some(entry) = map.next_entry()? {
            self.0.push(entry);
        }
        Ok(self)
    }
}
