//! The town as a pen drawing. Its outlines are brush strokes.

use lavis::{Result, settings::Style};

use crate::Made;

pub fn make() -> Result<Made> {
    let mut made = crate::town::make()?;
    made.settings.style = Some(Style::Hatch);
    (made.settings.brush.enabled, made.settings.outline.width) = (true, 2.2);
    Ok(made)
}
