//! Each kind of node, as steps of the shader's program.

use glam::{Vec2, Vec3, Vec4};
use lavis_shaders::{self as shaders, ProgramStep};

use super::{
    assemble::{Operand, operation},
    compiler::{ANY, Compiler, FRACTION, LENGTH},
    json::{Object, Result},
};

const CELLS_AROUND: u32 = 27;

type Reader<'a> = fn(&mut Compiler<'a>, &mut Object<'a>) -> Result<Operand>;

/// A pattern's step before its operation is known, and what warps it.
#[derive(Clone, Copy)]
struct Pattern(ProgramStep, Operand);

impl<'a> Compiler<'a> {
    pub fn node(&mut self, mut node: Object<'a>) -> Result<Operand> {
        let kinds: [(&str, Reader<'a>); _] = [
            ("noise", Self::noise),
            ("cells", Self::cells),
            ("gradient", Self::gradient),
            ("bricks", Self::bricks),
            ("ramp", Self::ramp),
            ("sum", Self::sum),
            ("multiply", Self::multiply),
            ("mix", Self::mix),
        ];
        let operand = node.require("node")?.word(&kinds)?(self, &mut node)?;
        node.finish().map(|()| operand)
    }

    fn noise(&mut self, node: &mut Object<'a>) -> Result<Operand> {
        let (pattern, octaves) = (self.stretched_pattern(node)?, self.whole(node, "octaves", 1.0..=12.0)?);
        let gain = self.setting(node, "gain", FRACTION, 0.5)?;
        let lacunarity = self.setting(node, "lacunarity", 1.0..=4.0, 2.0)?;
        let total = |ratio: f32| (0..octaves as i32).map(|octave| ratio.powi(2 * octave)).sum();
        let numbers = Vec4::new(gain, lacunarity, total(gain), total(gain * lacunarity));
        let head = operation(shaders::STEP_NOISE, node.switch("folded")?.into(), octaves, self.seed(node)?);
        Ok(self.draw(pattern, head, numbers))
    }

    fn cells(&mut self, node: &mut Object<'a>) -> Result<Operand> {
        use shaders::{CELLS_DISTANCE, CELLS_EDGE, CELLS_RANDOM};
        let kind = node.word(
            "output",
            &[("distance", CELLS_DISTANCE), ("edge", CELLS_EDGE), ("random", CELLS_RANDOM)],
        )?;
        let (pattern, seed) = (self.stretched_pattern(node)?, self.seed(node)?);
        Ok(self.draw(pattern, operation(shaders::STEP_CELLS, kind, CELLS_AROUND, seed), Vec4::ZERO))
    }

    fn gradient(&mut self, node: &mut Object<'a>) -> Result<Operand> {
        let kind = node
            .word("shape", &[("linear", shaders::GRADIENT_LINEAR), ("radial", shaders::GRADIENT_RADIAL)])?;
        let pattern = self.stretched_pattern(node)?;
        Ok(self.draw(pattern, operation(shaders::STEP_GRADIENT, kind, 0, 0), Vec4::ZERO))
    }

    fn bricks(&mut self, node: &mut Object<'a>) -> Result<Operand> {
        let (pattern, size) =
            (self.pattern(node, Vec3::ONE)?, Vec2::from(self.list(&node.require("size")?, LENGTH)?));
        let numbers = Vec4::new(size.x, size.y, self.setting(node, "shift", FRACTION, 0.5)?, 0.0);
        if node.word("output", &[("face", false), ("random", true)])? {
            let head = operation(shaders::STEP_BRICKS, shaders::BRICKS_RANDOM, 0, self.seed(node)?);
            return Ok(self.draw(pattern, head, numbers));
        }
        let joint = self.setting(node, "joint", 0.0..=size.min_element(), 0.0)?;
        let bevel = self.setting(node, "bevel", 0.0..=(size.min_element() - joint) / 2.0, 0.0)?;
        let [along, up] =
            [(shaders::BRICKS_ALONG, size.x), (shaders::BRICKS_UP, size.y)].map(|(kind, side)| {
                let place = self.draw(pattern, operation(shaders::STEP_BRICKS, kind, 0, 0), numbers);
                let (foot, top) = (joint / 2.0 / side, (joint / 2.0 + bevel) / side);
                let profile = [(foot, 0.0), (top, 1.0), (1.0 - top, 1.0), (1.0 - foot, 0.0)];
                self.assembly.ramp(
                    place,
                    &profile.map(|(at, height)| Vec3::splat(height).extend(at)),
                    true,
                    false,
                )
            });
        Ok(self.product(along, up))
    }

    fn sum(&mut self, node: &mut Object<'a>) -> Result<Operand> {
        let mut sum = Operand::number(self.setting(node, "plus", ANY, 0.0)?);
        let mut terms = Vec::new();
        for (name, weight) in node.require("of")?.object()?.entries {
            let term = Some(self.named(&name, &weight)?).filter(|term| !term.is_color);
            let term = term.ok_or_else(|| weight.error("only numbers can be summed; `mix` blends colors"))?;
            terms.push((term, self.fixed(&weight, ANY)?));
            // Summing as it goes keeps few registers busy.
            if terms.len() == if sum.constant().is_some() { 3 } else { 2 } {
                sum = self.assembly.sum(sum, &std::mem::take(&mut terms));
            }
        }
        Ok(if terms.is_empty() { sum } else { self.assembly.sum(sum, &terms) })
    }

    fn multiply(&mut self, node: &mut Object<'a>) -> Result<Operand> {
        let (of, by) = (self.operand(&node.require("of")?)?, self.number(&node.require("by")?)?);
        Ok(self.product(of, by))
    }

    fn mix(&mut self, node: &mut Object<'a>) -> Result<Operand> {
        let (from, to) = (self.operand(&node.require("from")?)?, self.operand(&node.require("to")?)?);
        if from.is_color != to.is_color {
            return Err(node.whole.error("`from` and `to` must be both numbers or both colors"));
        }
        let by = self.number(&node.require("by")?)?;
        Ok(self.assembly.mix(from, to, by))
    }

    fn product(&mut self, of: Operand, by: Operand) -> Operand {
        self.assembly.mix(Operand { is_color: of.is_color, ..Operand::number(0.0) }, of, by)
    }

    fn seed(&self, node: &mut Object) -> Result<u32> {
        self.whole(node, "seed", 0.0..=255.0)
    }

    fn stretched_pattern(&mut self, node: &mut Object<'a>) -> Result<Pattern> {
        let frequency = match node.get("frequency") {
            Some(each) if each.list().is_some() => Vec3::from(self.list(&each, ANY)?),
            Some(all) => Vec3::splat(self.fixed(&all, ANY)?),
            None => Vec3::ONE,
        };
        self.pattern(node, frequency)
    }

    fn pattern(&mut self, node: &mut Object<'a>, frequency: Vec3) -> Result<Pattern> {
        let step = ProgramStep { rows: self.placement(node, frequency)?, ..Default::default() };
        let Some(warp) = node.get("warp") else { return Ok(Pattern(step, Operand::number(0.0))) };
        let mut warp = warp.object()?;
        let (by, along) =
            (self.number(&warp.require("by")?)?, Vec3::from(self.list(&warp.require("along")?, ANY)?));
        warp.finish()?;
        // The rows hold no constant here, so one moves the pattern now.
        Ok(match by.constant() {
            Some(by) => {
                let rows = step.rows.map(|row| row.with_w(row.dot((along * by.x).extend(1.0))));
                Pattern(ProgramStep { rows, ..step }, Operand::number(0.0))
            }
            None => Pattern(ProgramStep { warp: along.extend(0.0), ..step }, by),
        })
    }

    fn draw(&mut self, Pattern(step, warp): Pattern, operation: u32, numbers: Vec4) -> Operand {
        let inputs = if warp.constant().is_some() { &[][..] } else { &[warp] };
        self.assembly.add(ProgramStep { operation, numbers, ..step }, inputs, false)
    }
}
