//! Lenient reading of materials, lights and cameras, where a wrong number should not cost the whole file.

use std::cell::RefCell;
use std::ops::RangeInclusive;

use serde_json::Value;

pub type Range = RangeInclusive<f32>;

/// Large enough for any real value, and small enough that a product of three is finite.
const HUGE: f32 = 1e12;
pub const UNIT: Range = 0.0..=1.0;
pub const POSITIVE: Range = 0.0..=HUGE;
pub const ANY: Range = -HUGE..=HUGE;

/// A JSON object, which may be absent. A field of the wrong type gives a warning and its default.
pub struct Fields<'a> {
    json: &'a Value,
    place: String,
    warnings: &'a RefCell<Vec<String>>,
}

impl<'a> Fields<'a> {
    pub fn new(json: &'a Value, place: String, warnings: &'a RefCell<Vec<String>>) -> Self {
        Self { json, place, warnings }
    }

    pub fn child(&self, key: &str) -> Self {
        let json = &self.json[key];
        let place = if json.is_null() { String::new() } else { format!("{}.{key}", self.place) };
        Self { json, place, warnings: self.warnings }
    }

    /// The items of a list.
    pub fn list(&self, key: &str) -> Vec<Self> {
        let items = self.get(key, "a list", Value::as_array).into_iter().flatten().enumerate();
        items
            .map(|(index, json)| Self::new(json, format!("{}.{key}[{index}]", self.place), self.warnings))
            .collect()
    }

    /// The members of an object, with their keys.
    pub fn members(&self, key: &str) -> Vec<(&'a str, Self)> {
        let members = self.get(key, "an object", Value::as_object).into_iter().flatten();
        members
            .map(|(name, json)| {
                (&**name, Self::new(json, format!("{}.{key}.{name}", self.place), self.warnings))
            })
            .collect()
    }

    pub fn has(&self, key: &str) -> bool {
        !self.json[key].is_null()
    }

    pub fn extension(&self, name: &str) -> Self {
        self.child("extensions").child(name)
    }

    pub fn exists(&self) -> bool {
        self.json.is_object()
    }

    pub fn warn(&self, key: &str, cause: &str) {
        self.warnings.borrow_mut().push(format!("{}.{key} {cause}", self.place));
    }

    pub fn text(&self, key: &str) -> &'a str {
        self.get(key, "text", Value::as_str).unwrap_or_default()
    }

    pub fn flag(&self, key: &str) -> bool {
        self.get(key, "true or false", Value::as_bool).unwrap_or_default()
    }

    pub fn index(&self, key: &str) -> Option<usize> {
        let whole = |number: &f64| *number >= 0.0 && number.fract() == 0.0;
        self.get(key, "an index", |json| json.as_f64().filter(whole)).map(|number| number as usize)
    }

    /// Clamped into `range`.
    pub fn number(&self, key: &str, default: f32, range: Range) -> f32 {
        self.get(key, "a number", |json| clamped(json, &range)).unwrap_or(default)
    }

    /// Each clamped into `range`. A list that is too short keeps the default's tail.
    pub fn numbers<const N: usize>(&self, key: &str, mut default: [f32; N], range: Range) -> [f32; N] {
        let list = |json: &Value| json.as_array()?.iter().map(|item| clamped(item, &range)).collect();
        let found: Vec<f32> = self.get(key, "a list of numbers", list).unwrap_or_default();
        default.iter_mut().zip(found).for_each(|(slot, number)| *slot = number);
        default
    }

    fn get<T>(&self, key: &str, expected: &str, read: impl FnOnce(&'a Value) -> Option<T>) -> Option<T> {
        let value = read(self.json.get(key).filter(|json| !json.is_null())?);
        if value.is_none() {
            self.warn(key, &format!("is not {expected}, and is ignored"));
        }
        value
    }
}

fn clamped(json: &Value, range: &Range) -> Option<f32> {
    Some((json.as_f64()? as f32).clamp(*range.start(), *range.end()))
}
