//! Expressions, as VRM defines them: named sets of morph weights, colors and texture transforms.

use super::{Rig, choose};
use crate::scene::{SceneError, finite};

/// The mouth, blinking and the gaze.
const GROUP_COUNT: usize = 3;

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Expression {
    pub name: String,
    /// What a VRM 0.x file calls a preset.
    pub alias: String,
    /// Whether its weight is rounded to 0 or 1.
    pub is_binary: bool,
    /// The group that it is muted with, and what it does to each.
    pub group: Option<usize>,
    pub mutes: [Muting; GROUP_COUNT],
    pub changes: Vec<Change>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(not(feature = "import"), allow(dead_code))]
pub(crate) enum Muting {
    None,
    /// Wholly, at any weight.
    Block,
    /// By its weight.
    Blend,
}

/// What is added to one number of one of the rig's pointers.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Change {
    pub pointer: usize,
    pub number: usize,
    pub amount: f32,
}

impl Expression {
    fn rounded(&self, weight: f32) -> f32 {
        if self.is_binary { (weight > 0.5).into() } else { weight.clamp(0.0, 1.0) }
    }
}

pub(crate) fn find(expressions: &[Expression], choice: &str) -> Result<usize, SceneError> {
    choose("expression", choice, expressions.iter().map(|it| it.name.as_str())).or_else(|error| {
        expressions
            .iter()
            .position(|it| !it.alias.is_empty() && it.alias.eq_ignore_ascii_case(choice))
            .ok_or(error)
    })
}

/// What expressions at these weights add, once they have muted each other.
pub(super) fn changes<'a>(
    weighted: impl Iterator<Item = (&'a Expression, f32)> + Clone,
) -> impl Iterator<Item = Change> {
    let mut muted = [0.0f32; GROUP_COUNT];
    for (expression, weight) in weighted.clone() {
        let weight = expression.rounded(weight);
        for (muted, muting) in muted.iter_mut().zip(expression.mutes) {
            *muted += match muting {
                Muting::None => 0.0,
                Muting::Block => weight.ceil(),
                Muting::Blend => weight,
            };
        }
    }
    weighted.flat_map(move |(expression, weight)| {
        let muted = expression.group.map_or(0.0, |group| muted[group].min(1.0));
        let weight =
            expression.rounded(weight) * (1.0 - if expression.is_binary { muted.ceil() } else { muted });
        expression.changes.iter().map(move |change| Change { amount: change.amount * weight, ..*change })
    })
}

impl Rig {
    /// The names of a VRM model's expressions.
    #[doc(alias("blend shape", "VRM"))]
    pub fn expressions(&self) -> impl Iterator<Item = &str> {
        self.expressions.iter().map(|expression| expression.name.as_str())
    }

    /// Gives the expression of this name a weight from 0 to 1, which [`pose`](Self::pose) then lays over any clip.
    pub fn set_expression(&mut self, name: &str, weight: f32) -> Result<(), SceneError> {
        finite(weight.is_finite(), "an expression")?;
        self.expression_weights.insert(find(&self.expressions, name)?, weight);
        Ok(())
    }
}
