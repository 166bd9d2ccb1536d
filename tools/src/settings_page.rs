//! `lavis settings`: the reference page, made from the settings themselves.

use std::io::{self, Write};

use lavis::settings::{Kind, Settings};

const INTRODUCTION: &str = "\
# Settings

Set any of these with `--set KEY=VALUE`, or several from a file with `--settings FILE.json`:

```json
{ \"version\": 1, \"style\": \"toon\", \"outline\": { \"enabled\": true, \"kernel\": \"sobel5\" } }
```

A file changes only the settings that it names. `lavis settings > docs/settings.md` writes this page.";

pub fn write(out: &mut impl Write) -> io::Result<()> {
    writeln!(out, "{INTRODUCTION}")?;
    let group = |key: &'static str| key.split_once('.').map(|(group, _)| group);
    let mut parameters: Vec<_> = Settings::parameters().iter().collect();
    parameters.sort_by_key(|parameter| group(&parameter.key).is_some());
    for section in parameters.chunk_by(|a, b| group(&a.key) == group(&b.key)) {
        writeln!(out, "\n## {}\n", group(&section[0].key).unwrap_or("General"))?;
        writeln!(out, "| Key | Default | Values | Meaning |\n| --- | --- | --- | --- |")?;
        for parameter in section {
            let words = parameter.kinds.iter().filter_map(|kind| match kind {
                Kind::Word { word, help } if !help.is_empty() => Some(format!("<br>`{word}`: {help}")),
                _ => None,
            });
            let meaning = (parameter.help.clone() + &words.collect::<String>()).replace('|', "\\|");
            let (key, default, values) = (&parameter.key, &parameter.default, parameter.expected());
            writeln!(out, "| `{key}` | `{default}` | {values} | {meaning} |")?;
        }
    }
    Ok(())
}
