//! Color lookup tables in the Cube format: Adobe's, and DaVinci Resolve's, which adds ranges and a shaper.

use glam::Vec3;
use half::f16;

use crate::{
    import::error::{Result, malformed},
    scene::{
        Texture, TextureFormat,
        lut::{Lut, Table},
    },
};

/// The format's own limits, for a 1D and a 3D table.
const MAX_SIZES: [u32; 2] = [65_536, 256];
/// Every device takes a texture this wide.
const ROW_TEXELS: usize = 4096;
/// Black and white in the video range.
const VIDEO_LEVELS: [f32; 2] = [64.0 / 1023.0, 940.0 / 1023.0];

/// What the lines before the entries say. Each pair is for the 1D and the 3D table.
#[derive(Default)]
struct Header {
    sizes: [u32; 2],
    ranges: [Option<[f32; 2]>; 2],
    domain_min: Option<Vec3>,
    domain_max: Option<Vec3>,
    /// The line that last set either.
    domain_line: usize,
    takes_video_range: bool,
    gives_video_range: bool,
}

pub(in crate::import) fn decode(name: &str, bytes: &[u8]) -> Result<Texture> {
    // Only titles and comments go beyond ASCII, so their encoding does not matter.
    let text = encoding_rs::UTF_8.decode(bytes).0.replace("\r\n", "\n");
    let (mut header, mut entries, mut last_line) = (Header::default(), Vec::new(), 1);
    for (number, line) in (1..).zip(text.split(['\n', '\r'])) {
        let line = line.split('#').next().unwrap_or_default().trim();
        if !line.is_empty() {
            last_line = number;
            read_line(line, number, &mut header, &mut entries)
                .map_err(|error| error.at(format_args!("line {number}")))?;
        }
    }
    let expected = header.entry_count();
    if entries.len() < expected.max(1) {
        let cause = match expected {
            0 => "the file ends with no LUT_3D_SIZE or LUT_1D_SIZE".into(),
            _ => format!("the file ends after {} of its {expected} entries", entries.len()),
        };
        return Err(malformed(cause).at(format_args!("line {last_line}")));
    }
    let lut = header.lut().map_err(|error| error.at(format_args!("line {}", header.domain_line)))?;

    let [black, white] = if header.gives_video_range { VIDEO_LEVELS } else { [0.0, 1.0] };
    let first_output = if lut.cube.size > 0 { lut.curves.size as usize } else { 0 };
    entries[first_output..].iter_mut().for_each(|entry| *entry = (*entry - black) / (white - black));
    let size = [expected.min(ROW_TEXELS), expected.div_ceil(ROW_TEXELS)];
    entries.resize(size[0] * size[1], Vec3::ZERO);
    let half = |value: f32| f16::from_f32(value).clamp(f16::MIN, f16::MAX).to_ne_bytes();
    let texels = entries.iter().flat_map(|entry| entry.extend(1.0).to_array()).flat_map(half).collect();
    let texture = Texture::new(name, size.map(|side| side as u32), TextureFormat::Rgba16Float, vec![texels])?;
    Ok(Texture { lut: Some(lut), ..texture })
}

fn read_line(line: &str, number: usize, header: &mut Header, entries: &mut Vec<Vec3>) -> Result<()> {
    let (word, rest) =
        line.split_at(line.find(|c: char| c.is_whitespace() || c == '"').unwrap_or(line.len()));
    if !word.starts_with(char::is_alphabetic) || word.parse::<f32>().is_ok() {
        return match header.entry_count() {
            0 => Err(malformed("an entry comes before LUT_3D_SIZE or LUT_1D_SIZE")),
            count if entries.len() == count => {
                Err(malformed(format!("its size gives {count} entries, and this is one more")))
            }
            _ => numbers(line).map(|entry| entries.push(entry.into())),
        };
    }
    let keyword = word.to_ascii_uppercase();
    let table = usize::from(keyword.starts_with("LUT_3D"));
    let is_repeated = match keyword.as_str() {
        "TITLE" => false,
        _ if !entries.is_empty() => {
            return Err(malformed(format!("{} lies among the entries", quoted(word))));
        }
        "LUT_1D_SIZE" | "LUT_3D_SIZE" => {
            let ([size], max) = (numbers(rest)?, MAX_SIZES[table]);
            if size.fract() != 0.0 || !(2.0..=max as f32).contains(&size) {
                return Err(malformed(format!(
                    "{keyword} must be a whole number from 2 to {max}, not {size}"
                )));
            }
            std::mem::replace(&mut header.sizes[table], size as u32) != 0
        }
        "LUT_1D_INPUT_RANGE" | "LUT_3D_INPUT_RANGE" => {
            let range @ [low, high] = numbers(rest)?;
            if low >= high {
                return Err(malformed(format!("the range from {low} to {high} is empty")));
            }
            header.ranges[table].replace(range).is_some()
        }
        "DOMAIN_MIN" | "DOMAIN_MAX" => {
            header.domain_line = number;
            let end = if keyword == "DOMAIN_MIN" { &mut header.domain_min } else { &mut header.domain_max };
            end.replace(numbers(rest)?.into()).is_some()
        }
        "LUT_IN_VIDEO_RANGE" => std::mem::replace(&mut header.takes_video_range, true),
        "LUT_OUT_VIDEO_RANGE" => std::mem::replace(&mut header.gives_video_range, true),
        _ => {
            return Err(malformed(format!(
                "{} is no keyword of a .cube file; start a comment with #",
                quoted(word)
            )));
        }
    };
    if is_repeated { Err(malformed(format!("{keyword} is given twice"))) } else { Ok(()) }
}

impl Header {
    fn entry_count(&self) -> usize {
        (self.sizes[0] + self.sizes[1].pow(3)) as usize
    }

    fn lut(&self) -> Result<Lut> {
        let mut tables = [0, 1].map(|table| Table {
            size: self.sizes[table],
            domain: self.ranges[table].map_or(Table::NONE.domain, |range| range.map(Vec3::splat)),
        });
        // The domain and the video range are those of the whole LUT's input.
        let domain = &mut tables[usize::from(self.sizes[0] == 0)].domain;
        let [low, high] = [self.domain_min.unwrap_or(domain[0]), self.domain_max.unwrap_or(domain[1])];
        if low.cmpge(high).any() {
            return Err(malformed(format!("the domain from {low} to {high} is empty")));
        }
        let [black, white] = if self.takes_video_range { VIDEO_LEVELS } else { [0.0, 1.0] };
        *domain = [low, high].map(|end| (end - black) / (white - black));
        Ok(Lut { curves: tables[0], cube: tables[1] })
    }
}

fn numbers<const N: usize>(text: &str) -> Result<[f32; N]> {
    let (mut all, mut count) = ([0.0; N], 0);
    for word in text.split_whitespace() {
        let value = word.parse().ok().filter(|value: &f32| value.is_finite()).ok_or_else(|| {
            let hint = if word.contains(',') { "; write 0.5, and part numbers with spaces" } else { "" };
            malformed(format!("{} is not a finite number{hint}", quoted(word)))
        })?;
        all.get_mut(count).into_iter().for_each(|place| *place = value);
        count += 1;
    }
    if count == N { Ok(all) } else { Err(malformed(format!("it has {count} numbers, and needs {N}"))) }
}

/// Short, since a file of another kind may be one long word.
fn quoted(word: &str) -> String {
    format!("`{}`", word.chars().take(40).collect::<String>())
}
