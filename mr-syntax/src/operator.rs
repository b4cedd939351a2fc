//! The table of data mutation operators. The macro, discovery and MRDL take all they know of one from here.

use proc_macro2::{Punct, Spacing, Span, TokenStream, TokenTree};
use syn::BinOp;

use crate::errors::nearest;
use crate::names::snake_case;

/// Every operator, in the order in which messages list them and discovery tries them.
pub const OPERATORS: &[Operator] = &[
    Operator::step("Inc", Step::By(Arithmetic::Add, 1)),
    Operator::step("Dec", Step::By(Arithmetic::Sub, 1)),
    Operator::step("Double", Step::By(Arithmetic::Mul, 2)),
    Operator::step("Half", Step::By(Arithmetic::Div, 2)),
    Operator::new("Neg", "x", Action::Step(Step::Negate), &["f", "-f", "f - g"]),
    Operator::new("Swap", "a, b", Action::Swap, SAME),
    Operator::new("PeriT", "x, period", Action::Period, SAME),
    Operator::new("Add", "x, amount", Action::By(Arithmetic::Add), SHIFTED),
    Operator::new("Scale", "x, factor", Action::By(Arithmetic::Mul), SCALED),
    Operator::new("Reverse", "x", Action::Edit(Edit::Reverse), SAME),
    Operator::new("Shuffle", "x", Action::Edit(Edit::Shuffle), SAME),
    Operator::new("Rotate", "x", Action::Edit(Edit::Rotate), SAME),
    Operator::new("Append", "xs, item", Action::Grow(Growth::Append), SHIFTED),
    Operator::new("Prepend", "xs, item", Action::Grow(Growth::Prepend), SHIFTED),
    Operator::new("Repeat", "xs, times", Action::Grow(Growth::Repeat), SCALED),
    Operator::new("Upper", "x", Action::Edit(Edit::Upper), SAME),
    Operator::new("Lower", "x", Action::Edit(Edit::Lower), SAME),
];

const SAME: &[&str] = &["f"];
const SHIFTED: &[&str] = &["f", "f + g"];
pub(crate) const SCALED: &[&str] = &["f", "k*f + g"];

/// One entry of the table.
#[derive(Debug, PartialEq, Eq)]
pub struct Operator {
    pub name: &'static str,
    /// Its operands, as a message shows them.
    pub operands: &'static str,
    pub action: Action,
    /// Its mapping rules in μMT (Sun, Jin, Wu, Fu, Wang and Chan, Tables 1 and 2): what the follow-up's output may
    /// equal, where `f` is the source's output, `k` a constant and `g` an expression in the inputs. A step that
    /// lists none has the rule of [`Chain::mapping_rules`].
    pub mapping_rules: &'static [&'static str],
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
    Upper,
    Lower,
}

impl Edit {
    /// Whether it makes random choices.
    pub fn is_random(self) -> bool {
        matches!(self, Self::Shuffle | Self::Rotate)
    }
}

/// A way to make a sequence or a text longer.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Growth {
    Append,
    Prepend,
    Repeat,
}

impl Growth {
    /// Whether its operand is a count, and not what is added.
    pub fn takes_count(self) -> bool {
        self == Self::Repeat
    }
}

/// Fixed arithmetic on a number.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Step {
    /// `x + 1`, `x * 2` and the like.
    By(Arithmetic, u32),
    Negate,
}

/// One of `+ - * / %`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Arithmetic {
    Add,
    Sub,
    Mul,
    Div,
    Rem,
}

impl Action {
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
        mapping_rules: &'static [&'static str],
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

    /// Where the input becomes `k*x + g`, μMT expects the same form of the output.
    pub fn mapping_rules(&self) -> &'static [&'static str] {
        if let [only] = self.0[..]
            && !only.mapping_rules.is_empty()
        {
            return only.mapping_rules;
        }
        let apply = |x| self.steps().fold(x, |x, step| step.apply(x));
        let (factor, offset) = (apply(1.0) - apply(0.0), apply(0.0));
        match (factor == 1.0, offset < 0.0) {
            (true, false) => &["f + g"],
            (true, true) => &["f - g"],
            (false, false) => &["k*f + g"],
            (false, true) => &["k*f - g"],
        }
    }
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

impl Arithmetic {
    pub fn of(op: &BinOp) -> Option<Self> {
        match op {
            BinOp::Add(_) => Some(Self::Add),
            BinOp::Sub(_) => Some(Self::Sub),
            BinOp::Mul(_) => Some(Self::Mul),
            BinOp::Div(_) => Some(Self::Div),
            BinOp::Rem(_) => Some(Self::Rem),
            _ => None,
        }
    }

    /// Rust's own operator.
    pub fn sign(self) -> char {
        match self {
            Self::Add => '+',
            Self::Sub => '-',
            Self::Mul => '*',
            Self::Div => '/',
            Self::Rem => '%',
        }
    }

    /// Its sign, as a token.
    pub fn token(self, span: Span) -> TokenStream {
        let mut sign = Punct::new(self.sign(), Spacing::Alone);
        sign.set_span(span);
        TokenTree::from(sign).into()
    }

    // Discovery calls this in its innermost loop.
    #[inline]
    pub fn apply(self, left: f64, right: f64) -> f64 {
        match self {
            Self::Add => left + right,
            Self::Sub => left - right,
            Self::Mul => left * right,
            Self::Div => left / right,
            Self::Rem => left % right,
        }
    }

    /// `None` if the result is no `i128`.
    pub fn apply_exactly(self, left: i128, right: i128) -> Option<i128> {
        match self {
            Self::Add => left.checked_add(right),
            Self::Sub => left.checked_sub(right),
            Self::Mul => left.checked_mul(right),
            Self::Div => (left.checked_rem(right)? == 0).then(|| left / right),
            Self::Rem => left.checked_rem(right),
        }
    }

    pub fn inverse(self) -> Option<Self> {
        match self {
            Self::Add => Some(Self::Sub),
            Self::Sub => Some(Self::Add),
            Self::Mul => Some(Self::Div),
            Self::Div => Some(Self::Mul),
            Self::Rem => None,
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
