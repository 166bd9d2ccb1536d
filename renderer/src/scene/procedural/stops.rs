//! Ramps: their stops as they are written, and as the shader wants them.

use glam::{Vec4, Vec4Swizzles};
use lavis_shaders::{ProgramStep, RAMP_OF_COLORS, RAMP_REPEATS, STEP_RAMP};

use super::{
    assemble::{Assembly, Operand, operation},
    compiler::{ANY, Compiler, FRACTION},
    json::{Object, Result},
};

const MAX_STOPS: usize = 16;
/// Past any value that the shader asks a ramp for.
const FAR: f32 = 1e9;
/// Two stops in one place are set this far apart, which makes a hard edge.
const MIN_GAP: f32 = 1e-5;

impl<'a> Compiler<'a> {
    pub fn ramp(&mut self, node: &mut Object<'a>) -> Result<Operand> {
        let (of, repeats) = (self.number(&node.require("of")?)?, node.switch("repeat")?);
        let written = node.require("stops")?;
        let pairs = written.list().filter(|pairs| (2..=MAX_STOPS).contains(&pairs.len()));
        let pairs = pairs.ok_or_else(|| written.expected(&format!("a list of 2 to {MAX_STOPS} stops")))?;
        let (mut stops, mut is_color) = (Vec::<Vec4>::new(), None);
        for pair in pairs {
            let Some([at, value]) = pair.list().and_then(|parts| <[_; 2]>::try_from(parts).ok()) else {
                return Err(pair.expected("a place and a value, such as [0.5, 1]"));
            };
            let (place, operand) =
                (self.fixed(&at, if repeats { FRACTION } else { ANY })?, self.operand(&value)?);
            if stops.last().is_some_and(|last| last.w > place) {
                return Err(at.error("the stops must come in rising order"));
            }
            if *is_color.get_or_insert(operand.is_color) != operand.is_color {
                return Err(value.error("a ramp's values must be all numbers or all colors"));
            }
            let constant =
                operand.constant().ok_or_else(|| value.error("a stop cannot hold a node; `mix` blends them"));
            stops.push(constant?.extend(place));
        }
        Ok(self.assembly.ramp(of, &stops, repeats, is_color == Some(true)))
    }
}

impl Assembly {
    /// Each stop is a value, with its place in `w`.
    pub fn ramp(&mut self, of: Operand, stops: &[Vec4], repeats: bool, is_color: bool) -> Operand {
        let mut stops = if repeats { two_periods(stops) } else { endless(stops) };
        for index in 1..stops.len() {
            let last = stops[index - 1].w;
            stops[index].w = stops[index].w.max(last + MIN_GAP * last.abs().max(1.0));
        }
        let kind = if repeats { RAMP_REPEATS } else { 0 } | if is_color { RAMP_OF_COLORS } else { 0 };
        let operation = operation(STEP_RAMP, kind, stops.len() as u32 - 1, self.stops.len() as u32);
        self.stops.extend(stops);
        self.add(ProgramStep { operation, ..Default::default() }, &[of], is_color)
    }
}

fn endless(stops: &[Vec4]) -> Vec<Vec4> {
    [&[stops[0].xyz().extend(-FAR)], stops, &[stops[stops.len() - 1].xyz().extend(FAR)]].concat()
}

/// The shader's filter reaches half a period to each side of the first.
fn two_periods(stops: &[Vec4]) -> Vec<Vec4> {
    let copies = (-2..=2).flat_map(|period| stops.iter().map(move |stop| stop + Vec4::W * period as f32));
    let mut copies: Vec<_> = copies.collect();
    copies.dedup();
    let (first, last) =
        (copies.partition_point(|stop| stop.w < -0.5), copies.partition_point(|stop| stop.w < 1.5));
    copies[first - 1..=last].to_vec()
}
