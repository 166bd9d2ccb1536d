//! The values of options.

use std::ops::RangeInclusive;

use lavis::glam::DVec3;

const LONGEST_SIDE: u32 = 16384;

/// `WxH`, in pixels.
pub fn size(text: &str) -> Result<[u32; 2], String> {
    let side = |side: &str| side.trim().parse().ok().filter(|side| (1..=LONGEST_SIDE).contains(side));
    let size =
        text.split_once(['x', 'X', '×']).and_then(|(width, height)| Some([side(width)?, side(height)?]));
    size.ok_or(format!("expected WIDTHxHEIGHT, each from 1 to {LONGEST_SIDE}"))
}

/// `FIRST-LAST`, or one frame's number.
pub fn frames(text: &str) -> Result<RangeInclusive<u32>, &'static str> {
    let (first, last) = text.split_once('-').unwrap_or((text, text));
    let ends = first.trim().parse().ok().zip(last.trim().parse().ok());
    let range = ends.map(|(first, last)| first..=last).filter(|range| !range.is_empty());
    range.ok_or("expected FIRST-LAST, two whole numbers from 0 up with the smaller first")
}

/// Makes a parser of numbers in a range.
pub fn within(range: RangeInclusive<f32>) -> impl Fn(&str) -> Result<f32, String> + Clone {
    move |text| {
        let number = text.trim().parse().ok().filter(|number| range.contains(number));
        number.ok_or(format!("expected a number from {} to {}", range.start(), range.end()))
    }
}

/// `X,Y,Z`, in double precision for the sake of models far from the origin.
pub fn point(text: &str) -> Result<DVec3, &'static str> {
    let numbers = text.split(',').map(|number| number.trim().parse().ok()).collect::<Option<Vec<f64>>>();
    let point = numbers.and_then(|numbers| numbers.try_into().ok()).map(DVec3::from_array);
    point.filter(|point| point.as_vec3().length_squared().is_finite()).ok_or("expected three numbers, X,Y,Z")
}

/// A name, with a weight of 1 unless `=WEIGHT` follows.
pub fn weighted(text: &str) -> Result<(String, f32), String> {
    let (name, weight) = text.rsplit_once('=').unwrap_or((text, "1"));
    Ok((name.into(), within(0.0..=1.0)(weight)?))
}
