//! The function under study, as the search sees it.

use mr_runtime::value::Value;
use mr_runtime::wire::Style;

use super::slot::Slot;
use super::view::{Outcome, View};

/// Something that can draw inputs and call the function.
pub trait Subject {
    /// Draws `count` sources, and gives those that satisfy the function's settings, each with its outputs.
    fn draw(&mut self, seed: u64, count: usize, style: Style) -> Result<Vec<(Input, Outputs)>, Stopped>;

    /// Gives the outputs of each input.
    fn run(&mut self, inputs: &[Input], role: Role) -> Result<Vec<Outputs>, Stopped>;
}

/// One value for each [`Slot`], of the shape that the slot was made from.
pub type Input = Vec<Value>;

/// What the calls on one input returned, with `None` for a panic. It is empty if the input is not allowed.
///
/// The call itself comes first. With a [`Pattern`](super::Pattern), its `dmo` and its further calls follow.
pub type Outputs = Vec<Option<Value>>;

/// The subject can answer no more, and knows why.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Stopped;

/// A source must satisfy `source` and `when`; a follow-up need not.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    Source,
    FollowUp,
}

/// An input with its [`Outputs`], read as numbers.
#[derive(Clone, Debug, PartialEq)]
pub(super) struct Observation {
    pub input: Input,
    pub outcomes: Vec<Outcome>,
}

/// What the search knows of a function before it starts.
#[derive(Clone, Debug)]
pub struct Signature {
    pub slots: Vec<Slot>,
    pub views: Vec<View>,
    /// What relations call the source output.
    pub output: String,
    /// The numbers in the function's body.
    pub literals: Vec<f64>,
}

impl Signature {
    /// As [`Subject::draw`], through the views. An input with a case that the slots do not know is left out.
    pub(super) fn draw(
        &self,
        subject: &mut dyn Subject,
        seed: u64,
        count: usize,
        style: Style,
    ) -> Result<Vec<Observation>, Stopped> {
        let is_known = |input: &Input| self.slots.iter().zip(input).all(|(slot, value)| slot.knows(value));
        let drawn = subject.draw(seed, count, style)?.into_iter().filter(|(input, _)| is_known(input));
        Ok(drawn.map(|(input, outputs)| Observation { input, outcomes: self.read(&outputs) }).collect())
    }

    /// As [`Subject::run`], through the views.
    pub(super) fn run(
        &self,
        subject: &mut dyn Subject,
        inputs: &[Input],
        role: Role,
    ) -> Result<Vec<Vec<Outcome>>, Stopped> {
        Ok(subject.run(inputs, role)?.iter().map(|outputs| self.read(outputs)).collect())
    }

    fn read(&self, outputs: &Outputs) -> Vec<Outcome> {
        outputs.iter().map(|output| Outcome::of(output.as_ref(), &self.views)).collect()
    }
}
