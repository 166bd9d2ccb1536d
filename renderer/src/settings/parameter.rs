//! The settings as a list, read from their JSON schema, so that a new field needs nothing more.

use std::fmt;
use std::sync::LazyLock;

use schemars::generate::SchemaSettings;
use serde_json::Value;

use super::Settings;

/// One setting, described for a panel, a manual or a message.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Parameter {
    /// Its name, after its group's and a dot: `shadows.size`.
    pub key: String,
    /// One line on what it does.
    pub help: String,
    /// The values that it takes: any of these.
    pub kinds: Vec<Kind>,
    /// Its value in [`Settings::default`].
    pub default: Value,
}

/// A set of values that a [`Parameter`] takes.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Kind {
    /// `null`.
    Unset,
    /// `true` or `false`.
    Switch,
    /// One word.
    Word {
        /// As it is written.
        word: String,
        /// What it chooses.
        help: String,
    },
    /// A number between two others, which may be infinite.
    Number {
        /// The least.
        min: f64,
        /// The greatest.
        max: f64,
        /// Whether it must be an integer.
        whole: bool,
    },
    /// The name of a file.
    Path,
    /// An array.
    List {
        /// The values that an item takes.
        items: Vec<Kind>,
        /// The fewest items.
        min: usize,
        /// The most items.
        max: usize,
    },
    /// An object with some of these fields.
    Record(Vec<Parameter>),
}

impl Settings {
    /// Every setting, in the order of their declaration.
    pub fn parameters() -> &'static [Parameter] {
        static PARAMETERS: LazyLock<Vec<Parameter>> = LazyLock::new(|| {
            let generator = SchemaSettings::default().with(|s| s.inline_subschemas = true).into_generator();
            let schema = generator.into_root_schema_for::<Settings>();
            flattened(fields(schema.as_value(), &Settings::default().to_value()))
        });
        &PARAMETERS
    }
}

impl Parameter {
    /// What it takes, in words: "`sky` or a list of 3 (a number)".
    pub fn expected(&self) -> String {
        either(&self.kinds)
    }

    pub(super) fn accepts(&self, value: &Value) -> bool {
        any_accepts(&self.kinds, value)
    }
}

impl Kind {
    /// Whether the value is in this set.
    pub fn accepts(&self, value: &Value) -> bool {
        match (self, value) {
            (Self::Unset, Value::Null) | (Self::Switch, Value::Bool(_)) => true,
            (Self::Path, Value::String(path)) => !path.is_empty(),
            (Self::Word { word, .. }, Value::String(text)) => word == text,
            (Self::Number { min, max, whole }, Value::Number(number)) => {
                // Fields are single floats, so the ends of a range are too.
                let single = number.as_f64().unwrap_or(f64::NAN) as f32;
                single.is_finite()
                    && (*min as f32..=*max as f32).contains(&single)
                    && !(*whole && number.is_f64())
            }
            (Self::List { items, min, max }, Value::Array(values)) => {
                (*min..=*max).contains(&values.len()) && values.iter().all(|value| any_accepts(items, value))
            }
            (Self::Record(fields), Value::Object(values)) => values
                .iter()
                .all(|(key, value)| fields.iter().any(|field| field.key == *key && field.accepts(value))),
            _ => false,
        }
    }
}

impl fmt::Display for Kind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Unset => write!(f, "`null`"),
            Self::Switch => write!(f, "`true` or `false`"),
            Self::Word { word, .. } => write!(f, "`{word}`"),
            Self::Path => write!(f, "a file"),
            Self::Number { min, max, whole } => {
                write!(f, "a {}number", if *whole { "whole " } else { "" })?;
                for (word, end) in
                    [("from", *min), ("to", *max)].into_iter().filter(|(_, end)| end.is_finite())
                {
                    let plain = end == 0.0 || (1e-4..1e6).contains(&end.abs());
                    if plain { write!(f, " {word} {end}")? } else { write!(f, " {word} {end:e}")? }
                }
                Ok(())
            }
            Self::List { items, min, max } => match *max {
                usize::MAX => write!(f, "a list, each {}", either(items)),
                _ if min == max => write!(f, "a list of {max}, each {}", either(items)),
                _ => write!(f, "a list of {min} to {max}, each {}", either(items)),
            },
            Self::Record(fields) => {
                let fields = fields.iter().map(|field| format!("`{}` ({})", field.key, field.expected()));
                write!(f, "an object with {}", fields.collect::<Vec<_>>().join(", "))
            }
        }
    }
}

fn any_accepts(kinds: &[Kind], value: &Value) -> bool {
    kinds.iter().any(|kind| kind.accepts(value))
}

fn either(kinds: &[Kind]) -> String {
    match kinds.iter().map(Kind::to_string).collect::<Vec<_>>().as_slice() {
        [first @ .., last] if !first.is_empty() => format!("{} or {last}", first.join(", ")),
        one => one.concat(),
    }
}

/// Replaces each group by its fields.
fn flattened(parameters: Vec<Parameter>) -> Vec<Parameter> {
    let spread = |group: Parameter| match group.kinds.as_slice() {
        [Kind::Record(fields)] => flattened(fields.clone())
            .into_iter()
            .map(|field| Parameter {
                key: format!("{}.{}", group.key, field.key),
                default: field.key.split('.').fold(&group.default, |value, part| &value[part]).clone(),
                ..field
            })
            .collect(),
        _ => vec![group],
    };
    parameters.into_iter().flat_map(spread).collect()
}

fn fields(schema: &Value, defaults: &Value) -> Vec<Parameter> {
    let field = |(key, schema): (&String, &Value)| Parameter {
        key: key.clone(),
        help: help(schema),
        kinds: kinds(schema),
        default: defaults[key].clone(),
    };
    schema["properties"].as_object().into_iter().flatten().map(field).collect()
}

fn help(schema: &Value) -> String {
    schema["description"].as_str().unwrap_or_default().replace('\n', " ")
}

/// One value, or each of an array's.
fn each(value: &Value) -> &[Value] {
    value.as_array().map_or(std::slice::from_ref(value), Vec::as_slice)
}

fn kinds(schema: &Value) -> Vec<Kind> {
    if let Some(branches) = schema.get("anyOf").or(schema.get("oneOf")) {
        return each(branches).iter().flat_map(kinds).collect();
    }
    if let Some(words) = schema.get("const").or(schema.get("enum")) {
        let word = |word: &str| Kind::Word { word: word.into(), help: help(schema) };
        return each(words).iter().map(|value| value.as_str().map_or(Kind::Unset, word)).collect();
    }
    let count = |name: &str| schema[name].as_u64().map(|count| count as usize);
    let kind = |name: &str| match name {
        "null" => Kind::Unset,
        "boolean" => Kind::Switch,
        "string" => Kind::Path,
        "integer" | "number" => Kind::Number {
            min: schema["minimum"].as_f64().unwrap_or(f64::NEG_INFINITY),
            max: schema["maximum"].as_f64().unwrap_or(f64::INFINITY),
            whole: name == "integer",
        },
        "array" => Kind::List {
            items: kinds(&schema["items"]),
            min: count("minItems").unwrap_or(0),
            max: count("maxItems").unwrap_or(usize::MAX),
        },
        _ => Kind::Record(fields(schema, &Value::Null)),
    };
    each(&schema["type"]).iter().filter_map(Value::as_str).map(kind).collect()
}
