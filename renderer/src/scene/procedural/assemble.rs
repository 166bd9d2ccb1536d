//! Steps that name one another become a program whose steps name registers.

use glam::{Vec3, Vec4};
use lavis_shaders::{
    PROGRAM_REGISTERS, PROGRAM_STEPS, PROGRAM_STOPS, ProceduralProgram, ProgramStep, STEP_MIX, STEP_SUM,
};

/// In place of a register, for a constant.
const NO_REGISTER: u8 = u8::MAX;

#[derive(Clone, Copy)]
pub struct Operand {
    pub source: Source,
    pub is_color: bool,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Source {
    /// A color, or a number with no slope.
    Constant(Vec3),
    /// The result of the step with this index.
    Step(usize),
}

#[derive(Clone, Default)]
pub struct Assembly {
    steps: Vec<(ProgramStep, Vec<Source>)>,
    pub stops: Vec<Vec4>,
}

impl Operand {
    pub fn number(number: f32) -> Self {
        Self { source: Source::Constant(Vec3::X * number), is_color: false }
    }

    pub fn color(color: Vec3) -> Self {
        Self { source: Source::Constant(color), is_color: true }
    }

    pub fn constant(self) -> Option<Vec3> {
        if let Source::Constant(constant) = self.source { Some(constant) } else { None }
    }
}

pub fn operation(step: u32, kind: u32, count: u32, seed: u32) -> u32 {
    u32::from_le_bytes([step, kind, count, seed].map(|part| part as u8))
}

impl Assembly {
    pub fn add(&mut self, mut step: ProgramStep, inputs: &[Operand], is_color: bool) -> Operand {
        for (row, input) in step.rows.iter_mut().zip(inputs) {
            *row = input.constant().map_or(*row, |constant| constant.extend(0.0));
        }
        self.steps.push((step, inputs.iter().map(|input| input.source).collect()));
        Operand { source: Source::Step(self.steps.len() - 1), is_color }
    }

    /// Adds three weighted terms to a constant, or two to anything else.
    pub fn sum(&mut self, start: Operand, terms: &[(Operand, f32)]) -> Operand {
        let carried = start.constant().is_none().then_some((start, 1.0));
        let (inputs, weights): (Vec<_>, Vec<_>) = terms.iter().copied().chain(carried).unzip();
        let mut numbers = Vec4::W * start.constant().unwrap_or_default().x;
        numbers.as_mut()[..weights.len()].copy_from_slice(&weights);
        self.add(
            ProgramStep { operation: operation(STEP_SUM, 0, 0, 0), numbers, ..Default::default() },
            &inputs,
            false,
        )
    }

    pub fn mix(&mut self, from: Operand, to: Operand, by: Operand) -> Operand {
        let operation = operation(STEP_MIX, to.is_color.into(), 0, 0);
        self.add(ProgramStep { operation, ..Default::default() }, &[from, to, by], to.is_color)
    }

    /// `finish` is roughness, metallic and occlusion.
    pub fn assemble(
        &self,
        color: Operand,
        height: Operand,
        finish: [Operand; 3],
        depth: f32,
    ) -> Result<ProceduralProgram, String> {
        for (what, count, limit) in
            [("steps", self.steps.len(), PROGRAM_STEPS), ("stops", self.stops.len(), PROGRAM_STOPS)]
        {
            if count > limit as usize {
                return Err(format!("they come to {count} {what}, and the limit is {limit}"));
            }
        }
        let outputs = [color, height, finish[0], finish[1], finish[2]].map(|output| output.source);
        let mut program = ProceduralProgram { step_count: self.steps.len() as u32, ..Default::default() };
        let mut held = [None; PROGRAM_REGISTERS as usize];
        for (index, (step, inputs)) in self.steps.iter().enumerate() {
            let later = self.steps[index + 1..].iter().flat_map(|(_, inputs)| inputs).chain(&outputs);
            let is_free = |held: &Option<Source>| later.clone().all(|needed| Some(*needed) != *held);
            let target = held.iter().position(is_free).ok_or_else(|| {
                format!(
                    "more than {PROGRAM_REGISTERS} of their results are needed at once; share fewer of them"
                )
            })?;
            let mut registers = registers_of(&held, inputs);
            (registers[3], held[target]) = (target as u8, Some(Source::Step(index)));
            program.steps[index] = ProgramStep { registers: u32::from_le_bytes(registers), ..*step };
        }
        program.stops[..self.stops.len()].copy_from_slice(&self.stops);
        program.color_and_height = u32::from_le_bytes(registers_of(&held, &outputs[..2]));
        program.finish_registers = u32::from_le_bytes(registers_of(&held, &outputs[2..]));
        program.color = color.constant().unwrap_or_default().extend(0.0);
        program.finish =
            Vec3::from(finish.map(|output| output.constant().unwrap_or_default().x)).extend(depth);
        Ok(program)
    }
}

fn registers_of(held: &[Option<Source>], sources: &[Source]) -> [u8; 4] {
    std::array::from_fn(|index| {
        let register =
            sources.get(index).and_then(|source| held.iter().position(|held| *held == Some(*source)));
        register.map_or(NO_REGISTER, |register| register as u8)
    })
}
