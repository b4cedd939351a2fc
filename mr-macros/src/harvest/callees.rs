//! Follows values into the functions and methods of the same file, which are found by their names.
//!
//! Their named constants are replaced by the values that the file gives them, since such a name may mean nothing beside
//! the annotated function.

use super::file::{Definition, Scope, SourceFile, named};
use super::{Flow, Harvester};
use crate::signature::Function;
use mr_syntax::tokens::unraw;
use proc_macro2::TokenStream;
use std::collections::HashMap;
use std::mem::{replace, take};
use std::rc::Rc;
use std::sync::Arc;
use syn::{Expr, FnArg, Ident, ItemFn, Path};

/// A function is walked once for each way in which it is called, and all of them this often.
const MOST_WALKS: usize = 400;
const DEEPEST: usize = 16;

/// The file around the code that is walked, and the way from the body to that code.
#[derive(Default)]
pub(super) struct Callees {
    file: Arc<SourceFile>,
    scope: Scope,
    /// The annotated function, and then the open calls, as places among the file's functions.
    own: Option<usize>,
    open: Vec<usize>,
    parsed: HashMap<usize, Option<Rc<ItemFn>>>,
    results: HashMap<(usize, Vec<Flow>), Flow>,
    /// What the innermost open call has given to `return` so far.
    pub(super) returned: Flow,
}

impl Callees {
    pub(super) fn of(file: Arc<SourceFile>, function: &Function, body: &TokenStream) -> Callees {
        let name = unraw(&function.signature.ident);
        let is_namesake = |&at: &usize| file.functions[at].name == name;
        let namesakes: Vec<usize> = (0..file.functions.len()).filter(is_namesake).collect();
        let squeezed = |text: &str| text.split_whitespace().collect::<String>();
        let has_body =
            |&&at: &&usize| squeezed(&file.functions[at].code).ends_with(&squeezed(&body.to_string()));
        let own =
            if let [only] = namesakes[..] { Some(only) } else { namesakes.iter().find(has_body).copied() };
        let scope = own.map(|at| inside(&file.functions[at])).unwrap_or_default();
        Callees { file, scope, own, ..Callees::default() }
    }

    pub(super) fn is_in_body(&self) -> bool {
        self.open.is_empty()
    }

    /// The value of a constant of the file.
    pub(super) fn constant(&self, path: &Path) -> Option<Expr> {
        syn::parse_str(&named(&self.file.constants, path, &self.scope).first()?.1.code).ok()
    }

    pub(super) fn function(&self, path: &Path) -> Option<usize> {
        Some(named(&self.file.functions, path, &self.scope).first()?.0)
    }

    /// The receiver's type is known only for `self`, so any other call may mean each method of that name.
    pub(super) fn methods(&self, name: &Ident, is_on_self: bool) -> Vec<usize> {
        let (name, functions) = (unraw(name), &self.file.functions);
        let is_method = |&at: &usize| functions[at].name == name && functions[at].scope.owner.is_some();
        let (own, others): (Vec<usize>, _) = (0..functions.len())
            .filter(is_method)
            .partition(|&at| is_on_self && functions[at].scope.owner == self.scope.owner);
        if own.is_empty() { others } else { own }
    }

    fn parsed(&mut self, callee: usize) -> Option<Rc<ItemFn>> {
        let parse = || syn::parse_str(&self.file.functions[callee].code).ok().map(Rc::new);
        self.parsed.entry(callee).or_insert_with(parse).clone()
    }
}

/// The scope of a function's body.
fn inside(function: &Definition) -> Scope {
    let path = [&function.scope.path[..], std::slice::from_ref(&function.name)].concat();
    Scope { path, owner: function.scope.owner.clone() }
}

impl Harvester {
    /// Walks a function of the file with these arguments, and says where its result may come from.
    pub(super) fn follow(&mut self, callee: usize, arguments: &[Flow]) -> Flow {
        if self.callees.own == Some(callee) || self.callees.open.contains(&callee) {
            // As in `f(n - 1)`.
            self.found.depths |= arguments.iter().fold(0, |all, argument| all | argument.summands);
            return Flow::default();
        }
        let key = (callee, arguments.to_vec());
        if let Some(known) = self.callees.results.get(&key) {
            return known.clone();
        }
        let takes_them = |function: &Rc<ItemFn>| function.sig.inputs.len() == arguments.len();
        let Some(function) = self.callees.parsed(callee).filter(takes_them) else { return Flow::default() };
        if self.callees.results.len() >= MOST_WALKS || self.callees.open.len() >= DEEPEST {
            self.found.is_cut_short = true;
            return Flow::default();
        }
        let result = Flow { is_returned: true, ..self.walk_call(callee, &function, arguments) };
        self.callees.results.insert(key, result.clone());
        result
    }

    fn walk_call(&mut self, callee: usize, function: &ItemFn, arguments: &[Flow]) -> Flow {
        let scope = inside(&self.callees.file.functions[callee]);
        let scope = replace(&mut self.callees.scope, scope);
        let (locals, hidden) = (take(&mut self.locals), take(&mut self.hidden));
        let returned = take(&mut self.callees.returned);
        self.callees.open.push(callee);
        let last = self.in_scope(true, |harvester| {
            for (input, argument) in function.sig.inputs.iter().zip(arguments) {
                match input {
                    FnArg::Typed(typed) => harvester.pattern(&typed.pat, argument, false),
                    FnArg::Receiver(_) => _ = harvester.locals.insert("self".into(), argument.clone()),
                }
            }
            harvester.block(&function.block)
        });
        self.callees.open.pop();
        (self.callees.scope, self.locals, self.hidden) = (scope, locals, hidden);
        last.or(replace(&mut self.callees.returned, returned))
    }
}
