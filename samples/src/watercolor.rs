//! The town in watercolor, over a light drawing.

use lavis::{Result, settings::Style};

use crate::Made;

pub fn make() -> Result<Made> {
    let mut made = crate::town::make()?;
    made.settings.style = Some(Style::Wash);
    made.settings.wash.lines = 0.7;
    Ok(made)
}
