//! JSON whose values still point into the text, so that each mistake is told with its line and keys.

use serde::Deserialize;
use serde_json::value::RawValue;

use super::ProceduralError;
use crate::json::Entries;

pub type Result<T> = std::result::Result<T, ProceduralError>;

const LARGEST_FILE: usize = 256 << 10;
const MAX_KEYS: usize = 64;

#[derive(Clone)]
pub struct Value<'a> {
    file: &'a str,
    raw: &'a str,
    place: String,
}

/// An object's keys are asked for one by one, and those that never were are mistakes.
pub struct Object<'a> {
    pub whole: Value<'a>,
    pub entries: Vec<(String, Value<'a>)>,
    asked: Vec<&'static str>,
}

impl<'a> Value<'a> {
    pub fn parse(file: &'a str) -> Result<Self> {
        let refuse = |line: usize, cause| ProceduralError { line: line.max(1), place: String::new(), cause };
        if file.len() > LARGEST_FILE {
            return Err(refuse(1, format!("a material is at most {} KiB of text", LARGEST_FILE >> 10)));
        }
        // Unlike a raw value, a whole one tells a trailing comma for what it is.
        serde_json::from_str::<serde_json::Value>(file).map_err(|error| {
            let cause = error.to_string().replace(&format!(" line {}", error.line()), "");
            refuse(error.line(), format!("this is not JSON: {cause}"))
        })?;
        Ok(Self { file, raw: file.trim(), place: String::new() })
    }

    pub fn error(&self, cause: impl Into<String>) -> ProceduralError {
        let before = &self.file[..self.raw.as_ptr().addr() - self.file.as_ptr().addr()];
        ProceduralError {
            line: before.matches('\n').count() + 1,
            place: self.place.clone(),
            cause: cause.into(),
        }
    }

    pub fn expected(&self, what: &str) -> ProceduralError {
        const LONGEST: usize = 40;
        let found = self.raw.split_whitespace().collect::<Vec<_>>().join(" ");
        self.error(format!("it must be {what}, not {}", found.chars().take(LONGEST).collect::<String>()))
    }

    pub fn read<T: Deserialize<'a>>(&self) -> Option<T> {
        serde_json::from_str(self.raw).ok()
    }

    /// The meaning of the word that it is.
    pub fn word<T: Copy>(&self, words: &[(&str, T)]) -> Result<T> {
        let given = self.read::<String>();
        let found = words.iter().find(|(word, _)| given.as_deref() == Some(word));
        let names = || words.iter().map(|(word, _)| format!("\"{word}\"")).collect::<Vec<_>>().join(", ");
        found.map(|(_, meaning)| *meaning).ok_or_else(|| self.expected(&format!("one of {}", names())))
    }

    pub fn list(&self) -> Option<Vec<Self>> {
        let items = self.read::<Vec<&RawValue>>()?.into_iter().enumerate();
        Some(items.map(|(index, raw)| self.part(raw, format!("{}[{index}]", self.place))).collect())
    }

    pub fn object(&self) -> Result<Object<'a>> {
        let Entries(raws) = self.read().ok_or_else(|| self.expected("an object"))?;
        if raws.len() > MAX_KEYS {
            return Err(self.error(format!("it has {} entries, and the limit is {MAX_KEYS}", raws.len())));
        }
        let mut entries: Vec<(String, Self)> = Vec::new();
        for (key, raw) in raws {
            let place = if self.place.is_empty() { key.clone() } else { format!("{}.{key}", self.place) };
            let value = self.part(raw, place);
            if entries.iter().any(|(other, _)| *other == key) {
                return Err(value.error("this key is there twice"));
            }
            entries.push((key, value));
        }
        Ok(Object { whole: self.clone(), entries, asked: vec!["note"] })
    }

    fn part(&self, raw: &'a RawValue, place: String) -> Self {
        Self { file: self.file, raw: raw.get(), place }
    }
}

impl<'a> Object<'a> {
    pub fn get(&mut self, key: &'static str) -> Option<Value<'a>> {
        self.asked.push(key);
        self.entries.iter().find(|(name, _)| name == key).map(|(_, value)| value.clone())
    }

    pub fn require(&mut self, key: &'static str) -> Result<Value<'a>> {
        self.get(key).ok_or_else(|| self.whole.error(format!("`{key}` is missing")))
    }

    /// The meaning of the word at `key`, or of the first word if there is none.
    pub fn word<T: Copy>(&mut self, key: &'static str, words: &[(&str, T)]) -> Result<T> {
        self.get(key).map_or(Ok(words[0].1), |value| value.word(words))
    }

    pub fn switch(&mut self, key: &'static str) -> Result<bool> {
        self.get(key).map_or(Ok(false), |value| value.read().ok_or_else(|| value.expected("true or false")))
    }

    pub fn finish(self) -> Result<()> {
        let unknown = self.entries.iter().find(|(key, _)| !self.asked.contains(&key.as_str()));
        unknown.map_or(Ok(()), |(key, value)| {
            Err(value.error(format!("there is no such key here{}", nearest(key, self.asked.iter().copied()))))
        })
    }
}

/// The end of a message about a name that is not among `known`.
pub fn nearest<'a>(name: &str, known: impl Iterator<Item = &'a str>) -> String {
    const LONGEST: usize = 64;
    let name: String = name.chars().take(LONGEST).collect();
    let nearest = known.min_by_key(|known| strsim::osa_distance(&name, known));
    nearest.map(|nearest| format!("; the nearest is `{nearest}`")).unwrap_or_default()
}
