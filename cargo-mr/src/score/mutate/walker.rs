//! The state of a walk over one function, and the recording of what it finds.

use std::collections::{HashMap, HashSet};
use std::ops::Range;

use proc_macro2::Span;
use syn::Pat;
use syn::spanned::Spanned;
use syn::visit::Visit;

use super::types::{TypeClass, TypeScope};
use super::{Change, Executable, Mutations, Omission, Site, SiteForm, inspect, one_line};
use crate::score::model::MutationOperator;
use crate::source::index::{Definition, Index};
use crate::source::numbers::numbers;

/// Collects the [`Mutations`] of one function.
pub struct Walker<'a> {
    text: &'a str,
    pub scope: TypeScope<'a>,
    mutations: Mutations,
    /// Where no switch can stand, as in a pattern, the enclosing expression that is switched instead.
    pub enclosing_site: Option<(Range<usize>, SiteForm)>,
    /// The outermost operation around the current expression.
    pub operation: Option<Range<usize>>,
    /// Inside an error's wording, which is not behaviour that a relation should pin.
    pub in_message: bool,
    /// Declared without a value, so that their assignments cannot go.
    pub deferred: HashSet<String>,
}

impl<'a> Walker<'a> {
    pub fn walk(index: &'a Index, function: &Definition) -> Mutations {
        let mut walker = Self {
            text: &index.files[function.file].text,
            scope: TypeScope { index, variables: HashMap::new() },
            mutations: Mutations::default(),
            enclosing_site: None,
            operation: None,
            in_message: false,
            deferred: HashSet::new(),
        };
        for input in &function.signature.inputs {
            if let syn::FnArg::Typed(parameter) = input {
                walker.bind(&parameter.pat, walker.scope.of_type(&parameter.ty));
            }
        }
        walker.visit_block(&function.body);
        walker.mutations
    }

    pub fn source(&self, node: &impl Spanned) -> &'a str {
        &self.text[node.span().byte_range()]
    }

    pub fn omit(&mut self, span: Span, what: String, why: &'static str) {
        self.mutations.omissions.push(Omission { line: span.start().line, what, why });
    }

    pub fn replace(&mut self, operator: MutationOperator, span: Span, replacement: &str) {
        self.change(operator, span, SiteForm::Operand, replacement, replacement);
    }

    /// Like [`replace`](Self::replace), where `<` and `<=`, or `>` and `>=`, are exchanged.
    pub fn move_edge(&mut self, span: Span, replacement: &str) {
        let operator = MutationOperator::Relational;
        let change = self.new_change(operator, span, replacement, replacement);
        self.add(Change { moves_an_edge: true, ..change }, SiteForm::Operand);
    }

    /// Adds the mutant that has `code` at `span`, and reads as `shown`.
    pub fn change(
        &mut self,
        operator: MutationOperator,
        span: Span,
        form: SiteForm,
        shown: &str,
        code: &str,
    ) {
        self.add(self.new_change(operator, span, shown, code), form);
    }

    fn new_change(&self, operator: MutationOperator, span: Span, shown: &str, code: &str) -> Change {
        let own = span.byte_range();
        let range = self.enclosing_site.as_ref().map_or(own.clone(), |(range, _)| range.clone());
        let is_operation = matches!(
            operator,
            MutationOperator::Arithmetic | MutationOperator::Relational | MutationOperator::Logical
        );
        let code = if is_operation && range != own { format!("({code})") } else { code.to_owned() };
        let code =
            one_line(&[&self.text[range.start..own.start], &code, &self.text[own.end..range.end]].concat());
        let around = &self.text[self.operation.clone().unwrap_or(own.clone())];
        let both = format!("{around}\n{shown}").parse().unwrap_or_default();
        Change {
            operator,
            range: own.clone(),
            start: span.start(),
            last_line: span.end().line,
            original: inspect::squeeze(&self.text[own]),
            replacement: inspect::squeeze(shown),
            thresholds: numbers(self.scope.index, both),
            moves_an_edge: false,
            code,
        }
    }

    fn add(&mut self, change: Change, form: SiteForm) {
        let (range, site_form) = self.enclosing_site.clone().unwrap_or((change.range.clone(), form));
        match self.mutations.sites.iter_mut().find(|site| (&site.range, site.form) == (&range, site_form)) {
            Some(site) if site.changes.iter().any(|known| known.code == change.code) => {}
            Some(site) => site.changes.push(change),
            None => self.mutations.sites.push(Site { range, form: site_form, changes: vec![change] }),
        }
    }

    /// Walks code in which no switch can stand, so that its mutants switch all of `span`.
    pub fn switched_as(&mut self, span: Span, form: SiteForm, walk: impl FnOnce(&mut Self)) {
        let outer = self.enclosing_site.clone();
        self.enclosing_site.get_or_insert((span.byte_range(), form));
        walk(self);
        self.enclosing_site = outer;
    }

    /// Walks a scope, whose variables are forgotten afterwards.
    pub fn scoped(&mut self, walk: impl FnOnce(&mut Self)) {
        let (scope, operation) = (self.scope.clone(), self.operation.take());
        walk(self);
        (self.scope, self.operation) = (scope, operation);
    }

    pub fn bind(&mut self, pattern: &Pat, kind: TypeClass) {
        match pattern {
            Pat::Type(typed) => self.bind(&typed.pat, self.scope.of_type(&typed.ty)),
            Pat::Ident(name) => drop(self.scope.variables.insert(name.ident.to_string(), kind)),
            other => {
                let names = inspect::bindings(other).into_iter();
                self.scope.variables.extend(names.map(|name| (name.ident.to_string(), TypeClass::Unknown)));
            }
        }
    }

    pub fn probe(&mut self, span: Span, needs_braces: bool) {
        if self.enclosing_site.is_none() {
            let first_word = self.text[span.byte_range()].split([' ', ';', '!']).next();
            self.mutations.statements.push(Executable {
                range: span.byte_range(),
                line: span.start().line,
                needs_braces,
                exits: matches!(first_word, Some("return" | "panic")),
            });
        }
    }

    pub fn probe_comparison(&mut self, span: Span) {
        if self.enclosing_site.is_none() {
            self.mutations.comparisons.push(span.byte_range());
        }
    }

    pub fn delete(&mut self, span: Span) {
        self.change(MutationOperator::DeleteStatement, span, SiteForm::Statement, "", "{}");
    }
}
