//! Which operators of the table apply to which inputs.

use anyhow::{Result, anyhow, bail};
use mr_syntax::dmo::{Change, Dmo};
use mr_syntax::formula::Formula;
use mr_syntax::operator::{Action, Arithmetic, Chain, Edit, Growth, OPERATORS, Operator, Step};
use mr_syntax::print::one_line;

use super::{Inputs, Kind, Place};

/// An entry of the table, or one of μMT's composite operators.
#[derive(Clone)]
pub enum Choice {
    Chain(Chain),
    Other(&'static Operator),
}

/// The operators that apply to at least one input. μMT's own come first.
pub fn applicable(inputs: &Inputs) -> Vec<Choice> {
    let others = OPERATORS.iter().filter(|operator| operator.as_step().is_none());
    let (in_paper, further): (Vec<_>, Vec<_>) =
        others.partition(|operator| matches!(operator.action, Action::Swap | Action::Period));
    let mut all: Vec<Choice> = Chain::singles().map(Choice::Chain).collect();
    all.extend(in_paper.into_iter().map(Choice::Other));
    all.extend(composites().map(Choice::Chain));
    all.extend(further.into_iter().map(Choice::Other));
    all.retain(|choice| !choice.targets(inputs).is_empty());
    all
}

/// Those of the paper's Table 2: a step that adds and one that multiplies, in either order.
fn composites() -> impl Iterator<Item = Chain> {
    let steps = || OPERATORS.iter().filter_map(Operator::as_step).filter(|step| *step != Step::Negate);
    let adds = |step| matches!(step, Step::By(Arithmetic::Add | Arithmetic::Sub, _));
    let pairs = steps().flat_map(move |first| steps().map(move |second| [first, second]));
    pairs.filter(move |[first, second]| adds(*first) != adds(*second)).filter_map(Chain::of)
}

/// Reads a `dmo`, and refuses one that is known not to apply. The compiler judges the rest.
pub fn dmo(text: &str, inputs: &Inputs) -> Result<Dmo> {
    let dmo: Dmo = one_line(text).parse().map_err(|error| anyhow!("{error}"))?;
    for mutation in &dmo.mutations {
        let Some(place) = inputs.place(&mutation.target.text) else { continue };
        let choice = match &mutation.change {
            Change::Chain(chain) => Choice::Chain(chain.clone()),
            Change::TakeFrom(other) => match inputs.place(&other.text) {
                Some(other) if other.path == place.path => bail!("`Swap` takes two different inputs"),
                Some(other) if other.kind != place.kind => {
                    bail!(
                        "`Swap` takes two inputs of one type, and `{}` and `{}` differ",
                        place.path,
                        other.path
                    )
                }
                _ => continue,
            },
            change => match change.name().and_then(|name| Operator::named(&name)) {
                Some(operator) => Choice::Other(operator),
                None => continue,
            },
        };
        if let Some(why) = choice.obstacle(place).filter(|_| place.kind != Kind::Unknown) {
            bail!("`{}` does not apply to `{}`, which {why}", choice.name(), place.path);
        }
    }
    Ok(dmo)
}

impl Choice {
    pub fn name(&self) -> String {
        match self {
            Self::Chain(chain) => chain.name(),
            Self::Other(operator) => operator.name.to_owned(),
        }
    }

    /// `Inc(x)`
    pub fn call(&self) -> String {
        let operands = if let Self::Other(operator) = self { operator.operands } else { "x" };
        format!("{}({operands})", self.name())
    }

    pub fn action(&self) -> Option<Action> {
        if let Self::Other(operator) = self { Some(operator.action) } else { None }
    }

    /// The name of the value that it takes besides its target, such as `period`.
    pub fn operand(&self) -> Option<&'static str> {
        let Self::Other(operator) = self else { return None };
        operator.operands.split_once(", ").filter(|_| operator.action != Action::Swap).map(|(_, name)| name)
    }

    /// What it does, in the words of [`call`](Self::call).
    pub fn effect(&self) -> String {
        let operator = match self {
            Self::Chain(chain) => return Formula::Variable("x").chained(chain).to_string(),
            Self::Other(operator) => operator,
        };
        let operand = Formula::Variable(self.operand().unwrap_or_default());
        let words = match operator.action {
            Action::By(arithmetic) => {
                return Formula::Variable("x").changed_by(arithmetic, operand).to_string();
            }
            Action::Step(_) | Action::Period => "x + period",
            Action::Swap => "exchanges the two",
            Action::Edit(Edit::Reverse) => "reverses the order",
            Action::Edit(Edit::Shuffle) => "a random order",
            Action::Edit(Edit::Rotate) => "moves items from one end to the other",
            Action::Edit(Edit::Remove) => "drops a random item",
            Action::Edit(Edit::Upper) => "upper case",
            Action::Edit(Edit::Lower) => "lower case",
            Action::Grow(Growth::Append) => "adds it at the end",
            Action::Grow(Growth::Prepend) => "adds it at the start",
            Action::Grow(Growth::Insert) => "adds it at a random place",
            Action::Grow(Growth::Repeat) => "that many copies in a row",
        };
        words.to_owned()
    }

    /// The places that it applies to.
    pub fn targets<'a>(&self, inputs: &'a Inputs) -> Vec<&'a Place> {
        let has_partner = |place: &Place| inputs.places.iter().any(|other| can_swap(place, other));
        let applies = |place: &&Place| match self.action() {
            Some(Action::Swap) => has_partner(place),
            _ => self.obstacle(place).is_none(),
        };
        inputs.places.iter().filter(applies).collect()
    }

    /// Why it does not apply to the place, in words that follow "which".
    fn obstacle(&self, place: &Place) -> Option<&'static str> {
        let unless = |kinds: &[Kind], why| (!kinds.contains(&place.kind)).then_some(why);
        match (self, self.action(), place.numbers) {
            (_, Some(Action::Swap), _) => None,
            (_, Some(Action::Edit(Edit::Upper | Edit::Lower)), _) => unless(&[Kind::Text], "is not text"),
            (_, Some(Action::Edit(Edit::Remove) | Action::Grow(_)), _) => {
                unless(&[Kind::List, Kind::Text], "is not a list or text of varying length")
            }
            (_, Some(Action::Edit(_)), _) => {
                unless(&[Kind::List, Kind::Array, Kind::Text], "is not a list or text")
            }
            (.., None) => Some("is not a number"),
            (Self::Chain(chain), _, Some(window)) if chain.steps().eq([Step::Negate]) => {
                (window.low >= 0.0 || window.high <= 0.0).then_some("can have only one sign")
            }
            _ => None,
        }
    }
}

/// With `[..]`, the two must be parts of the same item.
pub fn can_swap(first: &Place, second: &Place) -> bool {
    let items = |place: &Place| place.path.rfind("[..]").map(|end| place.path[..end].to_owned());
    first.path != second.path && first.type_name == second.type_name && items(first) == items(second)
}

#[cfg(test)]
pub(crate) mod tests {
    use mr_runtime::value::Window;

    use super::*;

    pub fn place(path: &str, kind: Kind, range: Option<[f64; 2]>) -> Place {
        let numbers = range.map(|[low, high]| Window { low, high, bounded: true });
        Place { path: path.to_owned(), type_name: format!("{kind:?}"), kind, numbers }
    }

    /// Those of the paper's section 3.4.
    pub fn rectangle() -> Inputs {
        Inputs::new(["a", "b"].map(|side| place(side, Kind::Number, Some([0.0, 100.0]))).to_vec())
    }

    fn names(inputs: &Inputs) -> String {
        applicable(inputs).iter().map(Choice::name).collect::<Vec<_>>().join(" ")
    }

    #[test]
    fn only_the_operators_that_apply_are_offered() {
        let composites = "Inc_Double Inc_Half Dec_Double Dec_Half Double_Inc Double_Dec Half_Inc Half_Dec";
        assert_eq!(names(&rectangle()), format!("Inc Dec Double Half Swap PeriT {composites} Add Scale"));
        let signed = Inputs::new(vec![place("x", Kind::Number, Some([-1.0, 1.0]))]);
        assert!(names(&signed).starts_with("Inc Dec Double Half Neg PeriT "));
        assert_eq!(names(&Inputs::new(vec![place("xs", Kind::Array, None)])), "Reverse Shuffle Rotate");
    }

    #[test]
    fn a_choice_that_does_not_apply_says_why() {
        let mut places = rectangle().places;
        places.extend([place("name", Kind::Text, None), place("day", Kind::Unknown, None)]);
        let inputs = Inputs::new(places);
        for (text, why) in [
            ("Swap(a)", "`Swap` is given 1 operand"),
            ("Swap(a, a)", "two different inputs"),
            ("Swap(a, name)", "of one type"),
            ("Neg(a)", "`Neg` does not apply to `a`, which can have only one sign"),
            ("Inc(a), Double(name)", "`name`, which is not a number"),
            ("Shuffle(b)", "is not a list or text"),
            ("Dubble(a)", "did you mean `Double`"),
        ] {
            let error = dmo(text, &inputs).err().unwrap().to_string();
            assert!(error.contains(why), "{error}");
        }
        assert!(["Inc(day)", "Upper(name)", "a = 3*b"].iter().all(|text| dmo(text, &inputs).is_ok()));
    }

    #[test]
    fn four_inequalities_of_the_papers_rectangle_need_a_condition() {
        let inputs = rectangle();
        let condition = |chain: Chain| {
            let note = inputs.turning_point(&dmo(&format!("{}(a)", chain.name()), &inputs).ok()?)?;
            Some(format!("{}: {}", chain.name(), note.rsplit('`').nth(1)?))
        };
        assert_eq!(
            Chain::singles().chain(composites()).filter_map(condition).collect::<Vec<_>>(),
            ["Inc_Half: a > 1", "Dec_Double: a > 2", "Double_Dec: a > 1", "Half_Inc: a > 2"]
        );
    }
}
