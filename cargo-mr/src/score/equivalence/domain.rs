//! The domains of a function's tests, and how much of each can be drawn.

use anyhow::Result;
use mr_runtime::value::{CollectionKind, Field, Precision, Shape, ShapeKind};
use mr_runtime::wire::{Choice, Scope, Style, Tape};

use crate::driver::Session;
use crate::inputs::{Part, mentions};
use crate::score::switch::Switch;
use crate::workspace::Test;

/// A domain with no more inputs than this is run in full.
const MOST_LISTED: usize = 10_000;

/// One `domain` with its `valid`.
pub struct Domain<'a> {
    /// The test that draws the most of it, and how to ask for that.
    pub test: &'a Test,
    pub scope: Scope,
    pub inputs: Vec<Field>,
    /// Why even those draws leave some of it out.
    pub narrowed: Option<String>,
    pub has_open_number: bool,
    pub has_open_length: bool,
    /// A tape for each of its inputs, if there are few.
    pub every_input: Option<Vec<Tape>>,
}

impl<'a> Domain<'a> {
    pub fn distinct(tests: &[&'a Test], switch: &Switch) -> Result<Vec<Self>> {
        let mut domains: Vec<Self> = Vec::new();
        for test in tests {
            let is_same =
                |known: &&mut Self| (&known.test.domain, &known.test.valid) == (&test.domain, &test.valid);
            match domains.iter_mut().find(is_same) {
                None => domains.push(Self::of(test, switch)?),
                Some(known) if known.narrowed.is_some() => {
                    let other = Self::of(test, switch)?;
                    if other.narrowed.is_none() {
                        *known = other;
                    }
                }
                Some(_) => {}
            }
        }
        Ok(domains)
    }

    fn of(test: &'a Test, switch: &Switch) -> Result<Self> {
        let inputs = Session::new(test, switch.launch()).shapes(Style::Mixed, Scope::Domain)?;
        let parameters = Part::parameters(test, &inputs);
        let parts: Vec<Part> = parameters.iter().flat_map(Part::with_inner).collect();

        // A `when` about text may be what keeps a path inside its folder.
        let is_guarded = |part: &&Part| {
            part.with_inner().iter().any(is_text) && test.when.iter().any(|when| mentions(when, &part.path))
        };
        let guarded = parameters.iter().find(is_guarded);
        let has_source = |part: &&Part| test.source.iter().any(|(target, _)| *target == part.path);
        let narrowed = if let Some(Part { path, .. }) = guarded {
            Some(format!(
                "`{path}` is drawn only where its `when` holds; if it can be nothing else, write `valid`"
            ))
        } else if let Some(Part { path, .. }) =
            parts.iter().filter(has_source).find(|it| !it.shape.is_numbers())
        {
            Some(format!(
                "`{path}` is drawn only from its `source`; if it can be nothing else, write `domain`"
            ))
        } else if let Some(Part { path, .. }) = parts.iter().find(|part| part.is_narrowed(test)) {
            Some(format!("`{path}` may have values that its type does not draw; give it a `domain`"))
        } else {
            (parameters.len() < test.function.parameters.len())
                .then(|| "an argument is built, and not drawn".to_owned())
        };

        let is_open_number =
            |part: &Part| matches!(part.shape.kind, ShapeKind::Number(_, window) if !window.bounded);
        let is_open_length = |part: &Part| matches!(part.shape.kind, ShapeKind::Collection { lengths, .. } if !lengths.bounded);
        let is_opaque = parts.iter().any(|part| part.shape.kind == ShapeKind::Opaque);
        // With `vars`, a tape has more on it than the function's arguments.
        let is_listable = narrowed.is_none() && test.vars.is_empty();
        let every_input = all_of(inputs.iter().map(|input| &input.shape)).filter(|_| is_listable);
        Ok(Self {
            test,
            scope: if guarded.is_some() { Scope::Source } else { Scope::Domain },
            has_open_number: is_opaque || parts.iter().any(is_open_number),
            has_open_length: is_opaque || parts.iter().any(is_open_length),
            every_input: every_input.map(|all| all.into_iter().map(Tape).collect()),
            narrowed,
            inputs,
        })
    }
}

fn is_text(part: &Part) -> bool {
    matches!(part.shape.kind, ShapeKind::Collection { kind: CollectionKind::Text, .. })
}

/// The choices of every value of these shapes together, if they are few.
fn all_of<'s>(mut shapes: impl Iterator<Item = &'s Shape>) -> Option<Vec<Vec<Choice>>> {
    shapes.try_fold(vec![Vec::new()], |starts, shape| {
        let ends = all_values(shape).filter(|ends| starts.len() * ends.len() <= MOST_LISTED)?;
        Some(starts.iter().flat_map(|start| ends.iter().map(|end| [&start[..], end].concat())).collect())
    })
}

fn all_values(shape: &Shape) -> Option<Vec<Vec<Choice>>> {
    // A single option takes no choice.
    let option =
        |index: usize, count: usize| Vec::from_iter((count > 1).then_some(Choice::Int(index as i128)));
    match &shape.kind {
        ShapeKind::Number(Precision::Integer, window) => {
            let is_exact = window.low.abs().max(window.high.abs()) < 1e15;
            let is_few = window.bounded && is_exact && window.high - window.low < MOST_LISTED as f64;
            is_few
                .then(|| (window.low as i128..=window.high as i128).map(|it| vec![Choice::Int(it)]).collect())
        }
        ShapeKind::OneOf(options) => Some((0..options.len()).map(|it| option(it, options.len())).collect()),
        ShapeKind::Tuple(fields) => all_of(fields.iter().map(|field| &field.shape)),
        ShapeKind::Variants(variants) => {
            let mut all = Vec::new();
            for (index, variant) in variants.iter().enumerate() {
                let fields = all_of(variant.fields.iter().map(|field| &field.shape))?;
                all.extend(fields.into_iter().map(|fields| [option(index, variants.len()), fields].concat()));
            }
            Some(all)
        }
        _ => None,
    }
}
