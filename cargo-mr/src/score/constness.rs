//! Decides which functions lose their `const` in the instrumented copy.
//!
//! A `const fn` cannot call the switch, so a mutated one becomes a plain function, and so must the `const fn`s that call
//! it. The compiler says who those are. A function that a constant needs gets its `const` back, and has no mutants.

use std::collections::BTreeSet;

use syn::spanned::Spanned;

use super::prepare::Instrumentation;
use crate::source::index::Definition;
use crate::workspace::CompileError;
use crate::workspace::scratch::Edits;

/// The error for a call, at compile time, of a function that is not `const`.
const NOT_CONST: &str = "E0015";

/// The `const fn`s that are not mutated themselves, but call one that is. They are indices into the index's functions.
#[derive(Default)]
pub struct ConstCallers {
    made_plain: BTreeSet<usize>,
    needed: BTreeSet<usize>,
}

impl ConstCallers {
    /// The functions that are written without their `const`.
    pub fn plain<'s>(&self, source: &'s Instrumentation) -> Vec<(usize, &'s Definition)> {
        let ids = source.live_units().map(|(_, unit)| unit.definition).chain(self.made_plain.iter().copied());
        ids.map(|id| (id, &source.index.functions[id]))
            .filter(|(_, it)| it.signature.constness.is_some())
            .collect()
    }

    /// Acts on the errors that a missing `const` caused, and takes them out of `errors`. It says whether there were any.
    pub fn mend(
        &mut self,
        errors: &mut Vec<CompileError>,
        edits: &Edits,
        source: &mut Instrumentation,
    ) -> bool {
        let (plain, mut calls) = (self.plain(source), Vec::new());
        errors.retain(|error| {
            let callees = named_in(error, &plain);
            calls.extend(callees.iter().map(|&callee| (self.caller(error, edits, source), callee)));
            callees.is_empty()
        });
        let needed: BTreeSet<usize> =
            calls.iter().filter(|(caller, _)| caller.is_none()).map(|it| it.1).collect();
        self.made_plain
            .extend(calls.iter().filter(|(_, callee)| !needed.contains(callee)).filter_map(|it| it.0));
        self.made_plain.retain(|id| !needed.contains(id));
        for unit in source.units.iter_mut().filter(|unit| needed.contains(&unit.definition)) {
            unit.skipped = Some("it is a `const fn` that is needed at compile time");
        }
        self.needed.extend(needed);
        !calls.is_empty()
    }

    /// The `const fn` in which the error lies, if it may still be made plain.
    fn caller(&self, error: &CompileError, edits: &Edits, source: &Instrumentation) -> Option<usize> {
        let span = error.spans.first().filter(|span| span.path.is_relative())?;
        let file = source.paths.iter().position(|path| *path == span.path)?;
        // Instrumenting moves offsets, but keeps line numbers.
        let text = edits.get(&span.path).unwrap_or(&source.index.files[file].text);
        let line = 1 + text.bytes().take(span.bytes.start).filter(|&byte| byte == b'\n').count();
        let is_around =
            |it: &Definition| it.file == file && (it.line()..=it.body.span().end().line).contains(&line);
        let id = source.index.functions.iter().rposition(is_around)?;
        let is_settled = self.needed.contains(&id)
            || self.made_plain.contains(&id)
            || source.units.iter().any(|unit| unit.definition == id);
        (source.index.functions[id].signature.constness.is_some() && !is_settled).then_some(id)
    }
}

/// Puts spaces in place of the function's `const`, so that no offset moves.
pub fn make_plain(text: &mut String, function: &Definition) {
    if let Some(keyword) = function.signature.constness.map(|keyword| keyword.span().byte_range()) {
        text.replace_range(keyword.clone(), &" ".repeat(keyword.len()));
    }
}

/// Those of `functions` that the error says must be `const`.
fn named_in(error: &CompileError, functions: &[(usize, &Definition)]) -> Vec<usize> {
    if error.code.as_deref() != Some(NOT_CONST) {
        return Vec::new();
    }
    let words: Vec<&str> =
        error.message.split(|letter: char| !letter.is_alphanumeric() && letter != '_').collect();
    let named = |name: fn(&Definition) -> String| -> Vec<usize> {
        let is_named = |function| name(function).split("::").all(|part| words.contains(&part));
        functions.iter().filter(|(_, function)| is_named(function)).map(|&(id, _)| id).collect()
    };
    let by_title = named(Definition::title);
    if by_title.is_empty() { named(|function| function.name.clone()) } else { by_title }
}
