//! The table of data mutation operators. The macro and `cargo mr` take all they know of one from here.

mod arithmetic;
mod chain;
pub(crate) mod rule;

pub use arithmetic::Arithmetic;
pub use chain::{Chain, Step};
pub use rule::{MappingRule, Sign};

use crate::errors::nearest;
use crate::names::snake_case;
use rule::{LOWERED, NEGATED, RAISED, SAME, SCALED};

/// Every operator, in the order in which messages list them and discovery tries them.
///
/// A numeric operator needs only its entry: `Operator::step(name, Step::By(arithmetic, amount))`.
pub const OPERATORS: &[Operator] = &[
    Operator::step("Inc", Step::By(Arithmetic::Add, 1)),
    Operator::step("Dec", Step::By(Arithmetic::Sub, 1)),
    Operator::step("Double", Step::By(Arithmetic::Mul, 2)),
    Operator::step("Half", Step::By(Arithmetic::Div, 2)),
    Operator::new("Neg", "x", Action::Step(Step::Negate), NEGATED),
    Operator::new("Swap", "a, b", Action::Swap, SAME),
    Operator::new("PeriT", "x, period", Action::Period, SAME),
    Operator::new("Add", "x, amount", Action::By(Arithmetic::Add), RAISED),
    Operator::new("Scale", "x, factor", Action::By(Arithmetic::Mul), SCALED),
    Operator::new("Reverse", "x", Action::Edit(Edit::Reverse), SAME),
    Operator::new("Shuffle", "x", Action::Edit(Edit::Shuffle), SAME),
    Operator::new("Rotate", "x", Action::Edit(Edit::Rotate), SAME),
    Operator::new("Append", "xs, item", Action::Grow(Growth::Append), RAISED),
    Operator::new("Prepend", "xs, item", Action::Grow(Growth::Prepend), RAISED),
    Operator::new("Insert", "xs, item", Action::Grow(Growth::Insert), RAISED),
    Operator::new("Remove", "x", Action::Edit(Edit::Remove), LOWERED),
    Operator::new("Repeat", "xs, times", Action::Grow(Growth::Repeat), SCALED),
    Operator::new("Upper", "x", Action::Edit(Edit::Upper), SAME),
    Operator::new("Lower", "x", Action::Edit(Edit::Lower), SAME),
];

/// One entry of the table.
#[derive(Debug, PartialEq, Eq)]
pub struct Operator {
    pub name: &'static str,
    /// Its operands, as a message shows them.
    pub operands: &'static str,
    pub action: Action,
    /// A step that lists none has those of [`Chain::mapping_rules`].
    pub mapping_rules: &'static [MappingRule],
}

/// What an operator does.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Action {
    /// Fixed arithmetic on any number of targets. Steps can be chained, as in `Inc_Double`.
    Step(Step),
    /// Arithmetic on one target, with the second operand.
    By(Arithmetic),
    /// Adds the second operand, which is a period of the function.
    Period,
    /// Exchanges two targets.
    Swap,
    /// Changes any number of sequences or texts.
    Edit(Edit),
    /// Makes one sequence or text longer, by the second operand.
    Grow(Growth),
}

/// A change to a sequence or a text that needs no further operand.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Edit {
    Reverse,
    Shuffle,
    Rotate,
    Remove,
    Upper,
    Lower,
}

impl Edit {
    /// Whether it only moves or drops items, and so can do the same to several sequences.
    pub fn can_be_joint(self) -> bool {
        !matches!(self, Self::Upper | Self::Lower)
    }
}

/// A way to make a sequence or a text longer.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Growth {
    Append,
    Prepend,
    Insert,
    Repeat,
}

impl Growth {
    /// Whether its operand is a count, and not what is added.
    pub fn takes_count(self) -> bool {
        self == Self::Repeat
    }
}

impl Action {
    /// Whether it makes random choices.
    pub fn is_random(self) -> bool {
        matches!(self, Self::Edit(Edit::Shuffle | Edit::Rotate | Edit::Remove) | Self::Grow(Growth::Insert))
    }

    /// The name of the operator that does this.
    ///
    /// # Panics
    ///
    /// If the table has none.
    pub fn name(self) -> &'static str {
        Operator::doing(self).expect("the table has such an operator").name
    }
}

impl Operator {
    const fn new(
        name: &'static str,
        operands: &'static str,
        action: Action,
        mapping_rules: &'static [MappingRule],
    ) -> Self {
        Self { name, operands, action, mapping_rules }
    }

    const fn step(name: &'static str, step: Step) -> Self {
        Self::new(name, "x", Action::Step(step), &[])
    }

    /// The entry of this name. For a name such as `Inc_Double`, see [`Chain::named`].
    pub fn named(name: &str) -> Option<&'static Self> {
        OPERATORS.iter().find(|operator| operator.name == name)
    }

    /// The entry that does this.
    pub fn doing(action: Action) -> Option<&'static Self> {
        OPERATORS.iter().find(|operator| operator.action == action)
    }

    pub fn as_step(&self) -> Option<Step> {
        match self.action {
            Action::Step(step) => Some(step),
            _ => None,
        }
    }
}

/// Whether this names an entry of the table, or a chain of them.
pub fn is_operator(name: &str) -> bool {
    Operator::named(name).is_some() || Chain::named(name).is_some()
}

/// The names of the steps, and of the other operators.
fn names() -> (Vec<&'static str>, Vec<&'static str>) {
    let names = |is_step| {
        let operators = OPERATORS.iter().filter(|operator| operator.as_step().is_some() == is_step);
        operators.map(|operator| operator.name).collect()
    };
    (names(true), names(false))
}

/// All operators, for a message.
pub(crate) fn listing() -> String {
    let (steps, others) = names();
    format!("{}, chains of those such as Inc_Double, {}", steps.join(", "), others.join(", "))
}

/// The operator or chain that a misspelt name most likely meant.
pub fn suggestion(name: &str) -> Option<String> {
    let (steps, others) = names();
    if let Some(near) = nearest(name, &others) {
        return Some(near.into());
    }
    let step = |word: &str| {
        let begins_alike = |step: &&str| word.starts_with(&step.to_lowercase()[..step.len().min(3)]);
        nearest(word, &steps).or(steps.iter().copied().find(begins_alike))
    };
    Some(snake_case(name).split('_').map(step).collect::<Option<Vec<_>>>()?.join("_"))
}
