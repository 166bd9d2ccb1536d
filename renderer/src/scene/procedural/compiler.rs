//! Reads a material's file: its parameters, the names that join its nodes, and its five outputs.

use std::{collections::BTreeMap, ops::RangeInclusive};

use glam::{Affine3A, EulerRot, Mat3, Mat4, Vec3, Vec4};
use lavis_shaders::{ProceduralProgram, SPACE_OBJECT, SPACE_UV, SPACE_WORLD};

use super::{
    Procedural,
    assemble::{Assembly, Operand, Source},
    json::{Object, Result, Value, nearest},
};

pub const ANY: RangeInclusive<f32> = -1e6..=1e6;
pub const FRACTION: RangeInclusive<f32> = 0.0..=1.0;
pub const LENGTH: RangeInclusive<f32> = 1e-6..=1e6;

#[derive(Default)]
pub struct Compiler<'a> {
    pub assembly: Assembly,
    nodes: Vec<(String, Value<'a>)>,
    /// The parameters, and the nodes that have been read.
    known: BTreeMap<String, Operand>,
    /// The nodes that are being read, each for the one before it.
    open: Vec<String>,
}

pub fn compile(text: &str) -> Result<ProceduralProgram> {
    let mut file = Value::parse(text)?.object()?;
    check_version(&file.require("version")?)?;
    let mut compiler = Compiler::default();
    let mut entries = |key| file.get(key).map_or(Ok(Vec::new()), |all| all.object().map(|all| all.entries));
    let parameters =
        entries("parameters")?.into_iter().map(|(name, value)| Ok((name, compiler.parameter(&value)?)));
    compiler.known = parameters.collect::<Result<_>>()?;
    compiler.nodes = entries("nodes")?;
    if let Some((_, node)) = compiler.nodes.iter().find(|(name, _)| compiler.known.contains_key(name)) {
        return Err(node.error("a parameter has this name too"));
    }

    let space = file.word("space", &[("object", SPACE_OBJECT), ("world", SPACE_WORLD), ("uv", SPACE_UV)])?;
    let scale = compiler.setting(&mut file, "scale", LENGTH, 1.0)?;
    let rows = compiler.placement(&mut file, Vec3::splat(scale.recip()))?;
    let color =
        file.get("base_color").map_or(Ok(Operand::color(Vec3::ONE)), |color| compiler.color(&color))?;
    let mut finish = |key, default| {
        file.get(key).map_or(Ok(Operand::number(default)), |value| compiler.number_within(&value, FRACTION))
    };
    let finish = [finish("roughness", 0.5)?, finish("metallic", 0.0)?, finish("occlusion", 1.0)?];
    let (mut height, mut depth) = (Operand::number(0.0), 0.0);
    if let Some(normal) = file.get("normal") {
        let mut normal = normal.object()?;
        height = compiler.number(&normal.require("height")?)?;
        depth = compiler.fixed(&normal.require("depth")?, ANY)?;
        normal.finish()?;
    }

    // A node that nothing uses is checked too, but does not run.
    let used = compiler.assembly.clone();
    for (name, node) in compiler.nodes.clone() {
        compiler.named(&name, &node)?;
    }
    let whole = file.get("nodes").unwrap_or_else(|| file.whole.clone());
    file.finish()?;
    let program = used.assemble(color, height, finish, depth).map_err(|cause| whole.error(cause))?;
    Ok(ProceduralProgram { rows, space, ..program })
}

fn check_version(version: &Value) -> Result<()> {
    match version.read::<u64>() {
        Some(1..=Procedural::VERSION) => Ok(()),
        Some(0) | None => Err(version.expected("a whole number from 1")),
        Some(newer) => {
            Err(version.error(format!("it is {newer}, and this Lavis reads up to {}", Procedural::VERSION)))
        }
    }
}

impl<'a> Compiler<'a> {
    /// A color, a number, or a number with the range of its slider.
    fn parameter(&mut self, value: &Value<'a>) -> Result<Operand> {
        if !value.read::<serde_json::Value>().is_some_and(|value| value.is_object()) {
            return self.operand(value);
        }
        let mut slider = value.object()?;
        let min = self.fixed(&slider.require("min")?, ANY)?;
        let max = self.fixed(&slider.require("max")?, min..=*ANY.end())?;
        let number = self.fixed(&slider.require("value")?, min..=max)?;
        slider.finish().map(|()| Operand::number(number))
    }

    /// A number, a color, or the name of a parameter or a node.
    pub fn operand(&mut self, value: &Value<'a>) -> Result<Operand> {
        match (value.read::<String>(), value.read::<[f32; 3]>()) {
            (Some(hex), _) if hex.starts_with('#') => from_hex(&hex[1..])
                .map(Operand::color)
                .ok_or_else(|| value.expected("a color such as \"#c08040\"")),
            (Some(name), _) => self.named(&name, value),
            (_, Some(linear)) if linear.iter().all(|part| FRACTION.contains(part)) => {
                Ok(Operand::color(linear.into()))
            }
            (_, Some(_)) => Err(value.expected("a color of three numbers from 0 to 1")),
            _ if value.read::<f64>().is_some() => self.fixed(value, ANY).map(Operand::number),
            _ => Err(value.expected("a number, a color or a name")),
        }
    }

    pub fn named(&mut self, name: &str, user: &Value<'a>) -> Result<Operand> {
        if let Some(known) = self.known.get(name) {
            return Ok(*known);
        }
        if let Some(start) = self.open.iter().position(|open| open == name) {
            return Err(
                user.error(format!("the nodes form a loop: {} > {name}", self.open[start..].join(" > ")))
            );
        }
        let Some((_, node)) = self.nodes.iter().find(|(node, _)| node == name) else {
            let names = self.nodes.iter().map(|(name, _)| name).chain(self.known.keys());
            let hint = nearest(name, names.map(String::as_str));
            return Err(user.error(format!("there is no node or parameter `{name}`{hint}")));
        };
        let node = node.object()?;
        self.open.push(name.into());
        let operand = self.node(node)?;
        self.known.extend(self.open.pop().map(|name| (name, operand)));
        Ok(operand)
    }

    pub fn number(&mut self, value: &Value<'a>) -> Result<Operand> {
        self.number_within(value, ANY)
    }

    fn number_within(&mut self, value: &Value<'a>, range: RangeInclusive<f32>) -> Result<Operand> {
        match self.operand(value)? {
            Operand { is_color: true, .. } => {
                Err(value.error("a number is needed here, and this is a color"))
            }
            Operand { source: Source::Constant(_), .. } => self.fixed(value, range).map(Operand::number),
            computed => Ok(computed),
        }
    }

    fn color(&mut self, value: &Value<'a>) -> Result<Operand> {
        let color = Some(self.operand(value)?).filter(|operand| operand.is_color);
        color.ok_or_else(|| {
            value.error("a color is needed here, and this is a number; a ramp makes one of it")
        })
    }

    /// A number that is the same everywhere: one written out, or a parameter.
    pub fn fixed(&self, value: &Value, range: RangeInclusive<f32>) -> Result<f32> {
        let parameter = value.read::<String>().and_then(|name| self.known.get(&name));
        let number = match parameter {
            Some(Operand { source: Source::Constant(number), is_color: false }) => Some(number.x),
            _ => value.read::<f32>(),
        };
        let number =
            number.ok_or_else(|| value.expected("a number, or the name of a parameter that is one"))?;
        let what = || format!("from {} to {}", range.start(), range.end());
        if range.contains(&number) { Ok(number) } else { Err(value.expected(&what())) }
    }

    pub fn setting(
        &self,
        node: &mut Object,
        key: &'static str,
        range: RangeInclusive<f32>,
        default: f32,
    ) -> Result<f32> {
        node.get(key).map_or(Ok(default), |value| self.fixed(&value, range))
    }

    pub fn whole(&self, node: &mut Object, key: &'static str, range: RangeInclusive<f32>) -> Result<u32> {
        let Some(value) = node.get(key) else { return Ok(*range.start() as u32) };
        let number = self.fixed(&value, range)?;
        if number.fract() == 0.0 { Ok(number as u32) } else { Err(value.expected("a whole number")) }
    }

    pub fn list<const N: usize>(&self, value: &Value, range: RangeInclusive<f32>) -> Result<[f32; N]> {
        let items = value.list().filter(|items| items.len() == N);
        let items = items.ok_or_else(|| value.expected(&format!("a list of {N} numbers")))?;
        let numbers = items.iter().map(|item| self.fixed(item, range.clone())).collect::<Result<Vec<_>>>()?;
        Ok(std::array::from_fn(|index| numbers[index]))
    }

    /// The rows of the transform into a pattern that is turned by `rotate` and moved by `offset`.
    pub fn placement(&self, node: &mut Object, frequency: Vec3) -> Result<[Vec4; 3]> {
        let mut vector = |key| node.get(key).map_or(Ok([0.0; 3]), |value| self.list(&value, ANY));
        let ([x, y, z], offset) = (vector("rotate")?.map(f32::to_radians), Vec3::from(vector("offset")?));
        let linear = Mat3::from_diagonal(frequency) * Mat3::from_euler(EulerRot::XYZEx, x, y, z).transpose();
        let rows = Mat4::from(Affine3A::from_mat3_translation(linear, linear * -offset)).transpose();
        Ok([rows.x_axis, rows.y_axis, rows.z_axis])
    }
}

/// From `rrggbb` in sRGB to linear.
fn from_hex(digits: &str) -> Option<Vec3> {
    let is_hex = digits.len() == 6 && digits.bytes().all(|digit| digit.is_ascii_hexdigit());
    let [_, parts @ ..] = u32::from_str_radix(digits, 16).ok().filter(|_| is_hex)?.to_be_bytes();
    let encoded = Vec3::from(parts.map(f32::from)) / 255.0;
    Some(encoded.map(crate::scene::srgb::to_linear))
}
