//! Finding the functions whose attribute or types the compiler refused.

use std::ops::Range;

use quote::ToTokens;
use syn::spanned::Spanned;

use super::changes::{Planned, Setup};
use super::needs::Need;
use super::plan::mend;
use super::scope::parameters;
use crate::workspace::{CompileError, ErrorSpan};

/// The error for a trait that is implemented twice.
const CONFLICT: &str = "E0119";

/// What an error means for one function.
pub enum Verdict {
    /// A macro, which the index cannot read, has met this need already.
    Met(Need),
    Refused(String),
}

/// The verdict for each of `planned` that `error` is about, by its index.
pub fn blame(error: &CompileError, setup: &Setup, planned: &[Planned]) -> Vec<(usize, Verdict)> {
    // A later span may be the attribute of a block, which expands all its methods.
    let narrow = error.spans.iter().map(|span| verdicts(planned, |it| at_span(error, span, setup, it)));
    let wide = error.spans.iter().map(|span| {
        verdicts(planned, |it| {
            let block = &it.bare.of.index.blocks[it.bare.definition().block?];
            let start = block.range.start;
            lies_in(span, setup, it, block.file, start..start).then(|| refused(error))
        })
    });
    narrow.chain(wide).find(|found| !found.is_empty()).unwrap_or_default()
}

fn verdicts(planned: &[Planned], verdict: impl Fn(&Planned) -> Option<Verdict>) -> Vec<(usize, Verdict)> {
    planned.iter().enumerate().filter_map(|(at, it)| Some((at, verdict(it)?))).collect()
}

/// Whether `span` starts in `range` of a file, or in what was inserted at either end.
fn lies_in(span: &ErrorSpan, setup: &Setup, planned: &Planned, file: usize, range: Range<usize>) -> bool {
    planned.bare.of.paths[file] == span.path
        && (range.start..=range.end).contains(&setup.original_offset(&span.path, span.bytes.start))
}

fn refused(error: &CompileError) -> Verdict {
    Verdict::Refused(format!(
        "its attribute does not compile: {}; --with gives it other settings",
        error.message
    ))
}

fn at_span(error: &CompileError, span: &ErrorSpan, setup: &Setup, planned: &Planned) -> Option<Verdict> {
    let (index, function) = (&planned.bare.of.index, planned.bare.definition());
    let is_in = |file, range| lies_in(span, setup, planned, file, range);
    if is_in(function.file, function.head..function.body_range().start) {
        let mut inputs = parameters(function).filter(|(_, ty)| is_in(function.file, ty.span().byte_range()));
        return Some(match inputs.find_map(|(name, _)| name) {
            Some(name) => Verdict::Refused(format!(
                "`{name}` cannot be drawn: {}; {}",
                cause(error),
                mend(&name.to_string())
            )),
            None => refused(error),
        });
    }
    let mut at_fault = planned.plan.needs.iter().filter(|need| match need {
        Need::Derive { ty, .. } => is_in(index.types[*ty].file, index.types[*ty].range.clone()),
        Need::Constructed { call, .. } => {
            let constructor = &index.functions[call.function];
            let end = constructor.block.map_or(constructor.body_range().end, |it| index.blocks[it].range.end);
            is_in(constructor.file, end..end)
        }
    });
    if error.code.as_deref() == Some(CONFLICT) {
        let is_it = |need: &&Need| match need {
            Need::Derive { ability, .. } => error.message.contains(&format!("{ability:?}`")),
            Need::Constructed { .. } => true,
        };
        return at_fault.find(is_it).cloned().map(Verdict::Met);
    }
    let (Need::Derive { ty, .. } | Need::Constructed { ty, .. }) = at_fault.next()?;
    let name = &index.types[*ty].name;
    let holds_it = |ty: &syn::Type| index.mentions(ty.to_token_stream()).contains(name);
    let label = match parameters(function).find(|(_, ty)| holds_it(ty)).and_then(|(label, _)| label) {
        Some(label) => Some(label.to_string()),
        None => function
            .signature
            .receiver()
            .filter(|_| !error.message.contains("Debug"))
            .map(|_| "self".to_owned()),
    };
    let cause = format!("in `{name}`, {}", cause(error));
    Some(Verdict::Refused(match label {
        Some(label) => format!("`{label}` cannot be drawn: {cause}; {}", mend(&label)),
        None => format!("a test must print its values, but {cause}; write a `Debug` for `{name}`"),
    }))
}

/// The error's message. The runtime's own advises a derive, which is no help for a type that could not be given one.
fn cause(error: &CompileError) -> String {
    match error.message.strip_prefix("no input of type ").and_then(|rest| rest.split_once(" can be drawn: "))
    {
        Some((ty, _)) => {
            format!("{ty} has no `Draw`, and only the types of the function's own crate are given one")
        }
        None => error.message.clone(),
    }
}
