//! The functions that a law of one function may call.

use std::cmp::Reverse;

use mr_syntax::tokens::has_word;
use syn::{Safety, Visibility};

use super::callable::{Callable, Kind, Passing, Syntax, Typed};
use super::term::Term;
use crate::setup::effects;
use crate::source::index::{Definition, Index};

/// The traits of other crates whose methods may take part in a law.
const TRAITS: [&str; 8] = ["FromStr", "From", "TryFrom", "Add", "Sub", "Mul", "Div", "Neg"];

/// Words that name an action and its undoing.
const OPPOSITES: &str = "push pop, insert remove, add remove, put remove, set remove, add sub, add subtract, mul div, \
    deposit withdraw, credit debit, enqueue dequeue, inc dec, increment decrement, open close, acquire release, \
    reserve release, enable disable, next previous, next prev, encode decode, encrypt decrypt, parse format, to from, \
    compress decompress, serialize deserialize, split join, read write, exp ln";

/// The function under study, and those around it.
pub struct Neighbourhood<'a> {
    pub index: &'a Index,
    /// An index into [`Index::functions`].
    pub id: usize,
    pub own: Callable,
    /// What its relations call its output.
    pub f: String,
    /// Whether a `source` says what it may be given. Another text may name a file or a server.
    pub has_source: bool,
    /// Each with its definition, unless it is std's. The likeliest to belong with the function comes first.
    pub others: Vec<(Callable, Option<&'a Definition>)>,
}

impl<'a> Neighbourhood<'a> {
    pub fn new(index: &'a Index, id: usize, f: &str, has_source: bool) -> Option<Self> {
        let function = &index.functions[id];
        let own = Callable::of(index, function, &function.module)?;
        let mut others: Vec<(usize, &Definition)> = index
            .functions
            .iter()
            .enumerate()
            .filter(|(other, it)| *other != id && is_near(index, function, it))
            .collect();
        others
            .sort_by_key(|(_, it)| (Reverse(affinity(&function.name, &it.name)), it.owner != function.owner));
        let shares_a_type = |other: &Callable| {
            let kinds =
                |it: &Callable| it.types().chain(&it.output).map(|it| it.kind.clone()).collect::<Vec<_>>();
            kinds(other).iter().any(|kind| kinds(&own).contains(kind))
        };
        let others = others.into_iter().filter_map(|(id, definition)| {
            let other = Callable::of(index, definition, &function.module).filter(shares_a_type)?;
            effects::outside(index, id).is_none().then_some((other, Some(definition)))
        });
        let others = from_std(&own).into_iter().map(|it| (it, None)).chain(others).collect();
        Some(Self { index, id, own, f: f.to_owned(), has_source, others })
    }

    pub fn definition(&self) -> &'a Definition {
        &self.index.functions[self.id]
    }

    /// The neighbours that only give a value.
    pub fn readers(&self) -> impl Iterator<Item = &Callable> {
        self.others.iter().map(|(it, _)| it).filter(|it| it.output.is_some() && it.changes_nothing())
    }

    /// The source's output, out of its `Option` or `Result`.
    pub fn output(&self) -> Option<Term> {
        self.own.inside(&self.f)
    }

    /// `f(..)`, with these arguments in the place of the source's.
    pub fn again(&self, arguments: &[(usize, &str)]) -> String {
        let argument =
            |(at, (name, typed)): (usize, &(String, Typed))| match arguments.iter().find(|it| it.0 == at) {
                Some((_, text)) if typed.passing != Passing::Value => format!("&{text}"),
                Some((_, text)) => (*text).to_owned(),
                None => name.clone(),
            };
        format!(
            "{}({})",
            self.f,
            self.own.inputs.iter().enumerate().map(argument).collect::<Vec<_>>().join(", ")
        )
    }

    /// `wanted`, or a name like it that is not taken.
    pub fn free_name(&self, wanted: &str) -> String {
        let is_taken = |name: &str| name == self.f || self.own.inputs.iter().any(|(own, _)| own == name);
        let names = [wanted.to_owned(), format!("other_{wanted}")];
        let name = names.into_iter().find(|name| !is_taken(name) && name != "self" && name != "other_self");
        name.unwrap_or_else(|| if is_taken("value") { "value_" } else { "value" }.to_owned())
    }

    /// Whether one of the two only passes its arguments on to the other, so that they cannot but agree.
    pub fn wraps(&self, other: &Definition) -> bool {
        let wraps = |outer: &Definition, inner: &Definition| {
            outer.body.stmts.len() == 1 && has_word(&outer.body, &inner.name)
        };
        wraps(self.definition(), other) || wraps(other, self.definition())
    }
}

fn is_near(index: &Index, function: &Definition, other: &Definition) -> bool {
    let is_callable = !other.is_nested
        && (other.owner.is_none() || other.block.is_some())
        && !matches!(other.signature.safety, Safety::Unsafe(_))
        && other.signature.asyncness.is_none()
        && !other.signature.inputs.is_empty()
        && other
            .implemented_trait
            .as_deref()
            .is_none_or(|it| TRAITS.contains(&it) || index.traits.contains(it));
    let is_visible = function.module.starts_with(&other.module)
        || other.implemented_trait.is_some()
        || !matches!(other.visibility, Visibility::Inherited);
    let is_of_its_type = other
        .owner
        .as_ref()
        .is_some_and(|owner| function.owner.as_ref() == Some(owner) || has_word(&function.signature, owner));
    let belongs =
        other.module == function.module || is_of_its_type || affinity(&function.name, &other.name) > 1;
    is_callable && is_visible && belongs
}

/// `to_string` for an output, and `parse` for an input of a primitive type.
fn from_std(own: &Callable) -> Vec<Callable> {
    let method = |name: &str, syntax: String, input: &Typed, output: Typed, is_absent| Callable {
        name: name.to_owned(),
        syntax: Syntax::Method(syntax),
        inputs: vec![("self".to_owned(), input.passed(Passing::Shared))],
        output: Some(output),
        is_absent,
    };
    match (&own.inputs[..], &own.output) {
        ([(_, input)], Some(output)) if input.kind == Kind::Text => {
            let is_shown = output.has_display || (output.kind.is_primitive() && own.is_absent.is_some());
            Vec::from_iter(
                is_shown.then(|| method("display", "to_string".to_owned(), output, Typed::text(), None)),
            )
        }
        ([(_, input)], Some(output)) if input.kind.is_primitive() && output.kind == Kind::Text => {
            let value = input.passed(Passing::Value);
            vec![method("parse", format!("parse::<{}>", input.owned), &Typed::text(), value, Some("is_err"))]
        }
        _ => Vec::new(),
    }
}

/// Whether a method of the name `second` is likely to undo one of the name `first`.
pub fn undoes(first: &str, second: &str) -> bool {
    let is_pair = |first: &str, second: &str| {
        second.strip_prefix("un") == Some(first)
            || OPPOSITES.split(", ").any(|it| it.split_once(' ') == Some((first, second)))
    };
    first.split('_').any(|first| second.split('_').any(|second| is_pair(first, second)))
}

/// How much two names suggest that their functions belong together.
fn affinity(first: &str, second: &str) -> usize {
    let shared = first.split('_').filter(|word| second.split('_').any(|other| other == *word)).count();
    shared + 2 * usize::from(undoes(first, second) || undoes(second, first))
}
