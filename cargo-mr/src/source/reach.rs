//! The call graph: finds the functions that one may call.
//!
//! Without types, a method call or an operator has several candidates, each of which is only
//! [possible](Certainty::Possible).

use std::collections::{BTreeMap, BTreeSet};

use proc_macro2::{TokenStream, TokenTree};
use quote::ToTokens;
use syn::Expr;
use syn::ext::IdentExt;
use syn::visit::{self, Visit};

use super::index::{Definition, Index};
use super::syntax::{last_name, macro_arguments, type_name};

/// The test itself calls these, to make, print and compare values.
const HARNESS_TRAITS: [&str; 6] = ["Debug", "Draw", "Compare", "Arbitrary", "AbsDiffEq", "RelativeEq"];

/// How sure it is that one function calls another.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Certainty {
    Possible,
    Certain,
}

impl Certainty {
    fn when(is_certain: bool) -> Self {
        if is_certain { Self::Certain } else { Self::Possible }
    }
}

/// The functions that `start` may reach, itself included. All are indices into [`Index::functions`].
pub fn reached(index: &Index, start: usize) -> BTreeMap<usize, Certainty> {
    let mut found = BTreeMap::from([(start, Certainty::Certain)]);
    let mut pending = vec![start];
    while let Some(caller) = pending.pop() {
        for (callee, call) in callees(index, &index.functions[caller]) {
            let certainty =
                call.min(found[&caller]).min(Certainty::when(!index.functions[callee].conditional));
            if found.get(&callee).is_none_or(|&known| certainty > known) {
                found.insert(callee, certainty);
                pending.push(callee);
            }
        }
    }
    found
}

fn callees(index: &Index, caller: &Definition) -> Vec<(usize, Certainty)> {
    let mut uses = Uses::default();
    uses.visit_signature(&caller.signature);
    uses.visit_block(&caller.body);
    let mut tokens = caller.signature.to_token_stream();
    caller.body.to_tokens(&mut tokens);
    let mentioned = mentions(index, tokens, caller.owner.as_deref());
    let unparsed = mentions(index, uses.unparsed.clone(), None);

    let mut found = Vec::new();
    for path in uses.paths.iter().filter(|path| path.len() > 1 || !uses.bound.contains(&path[0])) {
        found.extend(resolve(index, caller, path));
    }
    for (id, callee) in index.functions.iter().enumerate() {
        let owner_mentioned = callee.owner.as_ref().is_some_and(|owner| mentioned.contains(owner));
        if callee.signature.receiver().is_some() && uses.methods.contains(&callee.name) {
            let unique = index.functions.iter().filter(|other| other.name == callee.name).count() == 1;
            let on_self = uses.own_methods.contains(&callee.name)
                && (&callee.owner, &callee.module) == (&caller.owner, &caller.module);
            let is_certain = on_self || unique && owner_mentioned && !is_common_method(&callee.name);
            found.push((id, Certainty::when(is_certain)));
        }
        let implicit =
            callee.implemented_trait.as_deref().is_some_and(|name| !HARNESS_TRAITS.contains(&name));
        if implicit && owner_mentioned || unparsed.contains(&callee.name) {
            found.push((id, Certainty::Possible));
        }
    }
    found
}

/// A call of one of these is more likely the standard library's than the crate's.
fn is_common_method(name: &str) -> bool {
    "len is_empty get iter push pop insert remove contains clone next map min max abs sum cmp fmt into"
        .split(' ')
        .any(|common| common == name)
}

/// Every name in `tokens`, and in the macros, constants and types that those name.
fn mentions(index: &Index, tokens: TokenStream, owner: Option<&str>) -> BTreeSet<String> {
    let mut names = BTreeSet::new();
    let mut pending = vec![tokens, owner.and_then(|owner| owner.parse().ok()).unwrap_or_default()];
    while let Some(tokens) = pending.pop() {
        for token in tokens {
            match token {
                TokenTree::Group(group) => pending.push(group.stream()),
                TokenTree::Ident(name) if names.insert(name.unraw().to_string()) => {
                    let name = name.to_string();
                    pending.extend(index.macros.get(&name).cloned());
                    pending
                        .extend(index.parts.get(&name).into_iter().flatten().map(ToTokens::to_token_stream));
                    for (ty, value) in index.constants.get(&name).into_iter().flatten() {
                        pending.extend([ty.to_token_stream(), value.to_token_stream()]);
                    }
                }
                _ => {}
            }
        }
    }
    names
}

/// The functions that the path `written` may name inside `caller`.
fn resolve(index: &Index, caller: &Definition, written: &[String]) -> Vec<(usize, Certainty)> {
    let import =
        index.imports.iter().find(|import| import.module == caller.module && import.name == written[0]);
    let path = import.map_or_else(|| written.to_vec(), |import| [&import.path, &written[1..]].concat());
    let Some((name, qualifiers)) = path.split_last() else { return Vec::new() };
    let named = || index.functions.iter().enumerate().filter(|(_, function)| function.name == *name);
    let with_certainty = |ids: Vec<usize>, sure: bool| {
        ids.iter().map(|&id| (id, Certainty::when(sure && ids.len() == 1))).collect()
    };

    let qualifier = qualifiers.last().map(String::as_str);
    let owner = if qualifier == Some("Self") { caller.owner.as_deref() } else { qualifier };
    let mut exact: Vec<usize> = named()
        .filter(|(_, function)| match &function.owner {
            Some(own) => Some(own.as_str()) == owner,
            None => function.module == absolute(&caller.module, qualifiers) || function.module == qualifiers,
        })
        .map(|(id, _)| id)
        .collect();
    let nested = |id: &usize| {
        let callee = &index.functions[*id];
        callee.file == caller.file && caller.body_range().contains(&callee.body_range().start)
    };
    if exact.iter().any(nested) {
        exact.retain(nested);
    }
    if !exact.is_empty() {
        return with_certainty(exact, true);
    }
    // A glob, a re-export, an alias or a generic parameter stands between the path and the function.
    let is_type = qualifier.is_some_and(|name| name.starts_with(char::is_uppercase));
    let is_local = qualifiers.first().is_none_or(|first| {
        matches!(first.as_str(), "crate" | "self" | "super")
            || index.functions.iter().any(|f| f.module.contains(first))
    });
    let candidates = named().filter(|(_, function)| match &function.owner {
        None => !is_type && is_local,
        Some(own) => {
            let through_alias = qualifier.is_some_and(|name| index.aliases.contains(name));
            let in_trait = function.implemented_trait.is_some() || !index.parts.contains_key(own);
            qualifier.is_some() && (through_alias || in_trait)
        }
    });
    let ids: Vec<usize> = candidates.map(|(id, _)| id).collect();
    let free = ids.iter().all(|&id| index.functions[id].owner.is_none());
    with_certainty(ids, free)
}

fn absolute(module: &[String], qualifiers: &[String]) -> Vec<String> {
    let mut path = module.to_vec();
    for step in qualifiers {
        match step.as_str() {
            "crate" => path.truncate(1),
            "super" => path.truncate(path.len().saturating_sub(1)),
            "self" => {}
            _ => path.push(step.clone()),
        }
    }
    path
}

/// The names that one function body uses.
#[derive(Default)]
struct Uses {
    paths: BTreeSet<Vec<String>>,
    /// Variables, which hide functions of the same name unless they are called.
    bound: BTreeSet<String>,
    called: BTreeSet<String>,
    methods: BTreeSet<String>,
    /// Those called on `self`.
    own_methods: BTreeSet<String>,
    /// Macro calls and constants, whose names are all that can be known.
    unparsed: TokenStream,
}

impl<'ast> Visit<'ast> for Uses {
    fn visit_item(&mut self, _: &'ast syn::Item) {}

    fn visit_pat_ident(&mut self, pattern: &'ast syn::PatIdent) {
        let name = pattern.ident.unraw().to_string();
        if !self.called.contains(&name) {
            self.bound.insert(name);
        }
        visit::visit_pat_ident(self, pattern);
    }

    fn visit_expr_call(&mut self, call: &'ast syn::ExprCall) {
        if let Expr::Path(callee) = &*call.func {
            self.bound.remove(&last_name(&callee.path));
            self.called.insert(last_name(&callee.path));
        }
        visit::visit_expr_call(self, call);
    }

    fn visit_expr_path(&mut self, expr: &'ast syn::ExprPath) {
        let mut path: Vec<_> = expr.path.segments.iter().map(|step| step.ident.unraw().to_string()).collect();
        if let (Some(qself), 1) = (&expr.qself, path.len()) {
            path.insert(0, type_name(&qself.ty));
        }
        if !last_name(&expr.path).contains(char::is_lowercase) {
            expr.path.segments.last().to_tokens(&mut self.unparsed);
        }
        self.paths.insert(path);
    }

    fn visit_expr_method_call(&mut self, call: &'ast syn::ExprMethodCall) {
        let name = call.method.unraw().to_string();
        if matches!(&*call.receiver, Expr::Path(receiver) if receiver.path.is_ident("self")) {
            self.own_methods.insert(name.clone());
        }
        self.methods.insert(name);
        visit::visit_expr_method_call(self, call);
    }

    fn visit_macro(&mut self, call: &'ast syn::Macro) {
        call.path.segments.last().to_tokens(&mut self.unparsed);
        match macro_arguments(call) {
            Some(arguments) => arguments.iter().for_each(|argument| self.visit_expr(argument)),
            None => call.tokens.to_tokens(&mut self.unparsed),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// What `start` reaches, with a `?` after each that is not certain.
    fn reached_from_start(source: &str) -> String {
        let index = Index::of(&[("lib.rs", source)]);
        let start = index.functions.iter().position(|function| function.name == "start").unwrap();
        let titles =
            reached(&index, start).into_iter().filter(|&(id, _)| id != start).map(|(id, certainty)| {
                let function = &index.functions[id];
                let path = [&function.module[1..], &[function.title()]].concat().join("::");
                path + if certainty == Certainty::Certain { "" } else { "?" }
            });
        titles.collect::<Vec<_>>().join(" ")
    }

    #[test]
    fn follows_paths_and_imports_past_namesakes() {
        let source = "
            mod a { pub fn round() { super::deep() } pub fn cap() {} }
            mod b { pub fn round() {} pub fn cap() {} }
            use b::cap as limit;
            use std::cmp::max;
            mod c { fn max() {} }
            fn deep() { deep() }
            fn rate() {}
            fn start(rate: u8) { a::round(); [rate].map(limit); max(1, 2); }";
        assert_eq!(reached_from_start(source), "a::round b::cap deep");
    }

    #[test]
    fn methods_and_operators_are_certain_only_where_the_type_is_plain() {
        let source = "
            struct P(u8); struct Q(u8);
            impl P { fn new() {} fn area(&self) { self.side() } fn side(&self) {} fn len(&self) {} fn idle(&self) {} }
            impl Q { fn new() {} fn side(&self) {} }
            impl Add for P { fn add(self, _: P) {} }
            impl Add for Q { fn add(self, _: Q) {} }
            impl Debug for P { fn fmt(&self) {} }
            fn start(p: P, v: Vec<u8>) { P::new(); p.area(); v.len(); p + p; }";
        assert_eq!(reached_from_start(source), "P::new P::area P::side P::len? Q::side? P::add? Q::add?");
    }

    #[test]
    fn looks_through_macros_and_tables_of_functions() {
        let source = "
            fn shown() {} fn hidden() {} fn listed() {} #[cfg(windows)] fn maybe() {}
            macro_rules! call { () => { hidden() } }
            const TABLE: [fn(); 1] = [listed];
            fn start() { vec![shown()]; call!(); TABLE[0](); maybe(); }";
        assert_eq!(reached_from_start(source), "shown hidden? listed? maybe?");
    }
}
