//! The numeric operators that take no amount, alone and in chains.

use super::{Action, Arithmetic, MappingRule, OPERATORS, Operator, rule};

/// Fixed arithmetic on a number.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Step {
    /// `x + 1`, `x * 2` and the like.
    By(Arithmetic, u32),
    Negate,
}

impl Step {
    pub fn apply(self, x: f64) -> f64 {
        match self {
            Self::By(arithmetic, amount) => arithmetic.apply(x, amount.into()),
            Self::Negate => -x,
        }
    }

    /// `None` if the result is no `i128`, as for half of an odd number.
    pub fn apply_exactly(self, x: i128) -> Option<i128> {
        match self {
            Self::By(arithmetic, amount) => arithmetic.apply_exactly(x, amount.into()),
            Self::Negate => x.checked_neg(),
        }
    }

    fn inverse(self) -> Option<Self> {
        match self {
            Self::By(arithmetic, amount) => Some(Self::By(arithmetic.inverse()?, amount)),
            Self::Negate => Some(self),
        }
    }
}

/// One step, or several that apply from left to right: `Inc_Double` makes `2*(x + 1)`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Chain(Vec<&'static Operator>);

impl Chain {
    const MAX_STEPS: usize = 32;

    pub fn named(name: &str) -> Option<Self> {
        let step = |name| Operator::named(name).filter(|operator| operator.as_step().is_some());
        let steps: Vec<_> = name.split('_').map(step).collect::<Option<_>>()?;
        (steps.len() <= Self::MAX_STEPS).then_some(Self(steps))
    }

    /// Each step of the table, by itself.
    pub fn singles() -> impl Iterator<Item = Self> {
        OPERATORS.iter().filter(|operator| operator.as_step().is_some()).map(|operator| Self(vec![operator]))
    }

    /// The chain of these steps, if the table has each of them.
    pub fn of(steps: impl IntoIterator<Item = Step>) -> Option<Self> {
        steps.into_iter().map(|step| Operator::doing(Action::Step(step))).collect::<Option<_>>().map(Self)
    }

    pub fn name(&self) -> String {
        self.0.iter().map(|operator| operator.name).collect::<Vec<_>>().join("_")
    }

    pub fn steps(&self) -> impl DoubleEndedIterator<Item = Step> {
        self.0.iter().filter_map(|operator| operator.as_step())
    }

    /// The chain that undoes this one, if the table has its steps.
    pub fn inverse(&self) -> Option<Self> {
        Self::of(self.steps().rev().map(Step::inverse).collect::<Option<Vec<_>>>()?)
    }

    /// The chain as `factor*x + offset`.
    pub fn factor_and_offset(&self) -> (f64, f64) {
        let apply = |x| self.steps().fold(x, |x, step| step.apply(x));
        (apply(1.0) - apply(0.0), apply(0.0))
    }

    /// Where the input becomes `k*x + g`, μMT expects the same form of the output.
    pub fn mapping_rules(&self) -> &'static [MappingRule] {
        if let [only] = self.0[..]
            && !only.mapping_rules.is_empty()
        {
            return only.mapping_rules;
        }
        let (factor, offset) = self.factor_and_offset();
        let lowers = if offset == 0.0 { factor < 1.0 } else { offset < 0.0 };
        match (factor == 1.0, lowers) {
            (true, false) => rule::RAISED,
            (true, true) => rule::LOWERED,
            (false, false) => rule::SCALED,
            (false, true) => rule::SCALED_DOWN,
        }
    }
}

#[test]
fn the_inverse_of_any_two_steps_undoes_them() {
    let steps = || OPERATORS.iter().filter_map(Operator::as_step);
    for chain in steps().flat_map(|first| steps().filter_map(move |second| Chain::of([first, second]))) {
        assert_eq!(Chain::named(&chain.name()).as_ref(), Some(&chain));
        let Some(inverse) = chain.inverse() else { continue };
        let apply = |chain: &Chain, x| chain.steps().try_fold(x, |x, step| step.apply_exactly(x));
        for (x, changed) in (-50..50).filter_map(|x| Some((x, apply(&chain, x)?))) {
            assert_eq!(apply(&inverse, changed), Some(x), "{}", chain.name());
        }
    }
    assert_eq!(Chain::named("Inc_Double").unwrap().inverse().unwrap().name(), "Half_Dec");
}
