//! The call graph: finds the functions that one may call.
//!
//! Without types, a method call or an operator has several candidates, each of which is only
//! [possible](Certainty::Possible). A candidate counts only if the code that is reached names its type somewhere, since
//! a value of that type must come from there.

mod uses;

use std::collections::{BTreeMap, BTreeSet};

use quote::{ToTokens, quote};
use syn::visit::Visit;

use super::index::{Definition, Index};
use uses::Uses;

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

/// What one function may run. Functions are indices into [`Index::functions`].
#[derive(Default)]
pub struct Reached {
    /// Itself included.
    pub functions: BTreeMap<usize, Certainty>,
    /// The pairs of a caller and a callee among them.
    pub calls: BTreeSet<(usize, usize)>,
    /// Every name in them, and in what they name.
    pub names: BTreeSet<String>,
}

pub fn reached(index: &Index, start: usize) -> Reached {
    let mut reached = Reached { functions: [(start, Certainty::Certain)].into(), ..Reached::default() };
    // `types(..)` and `source(..)` may name the type of a generic argument.
    let attributes = index.functions[start].attributes.iter().filter(|it| !it.path().is_ident("doc"));
    reached.names = index.mentions(quote!(#(#attributes)*));
    let mut candidates: BTreeMap<usize, Vec<(usize, Certainty)>> = BTreeMap::new();
    loop {
        let mut has_grown = false;
        for (caller, caller_certainty) in reached.functions.clone() {
            let calls = candidates.entry(caller).or_insert_with(|| {
                has_grown = true;
                callees(index, &index.functions[caller], &mut reached.names)
            });
            for &(callee, call) in &*calls {
                let definition = &index.functions[callee];
                if call == Certainty::Certain || may_have_a_value(index, definition, &reached.names) {
                    let certainty = call.min(caller_certainty).min(Certainty::when(!definition.conditional));
                    reached.calls.insert((caller, callee));
                    if reached.functions.get(&callee).is_none_or(|&known| certainty > known) {
                        reached.functions.insert(callee, certainty);
                        has_grown = true;
                    }
                }
            }
        }
        if !has_grown {
            return reached;
        }
    }
}

/// Whether code that mentions only `names` can hold values of the types that this method is for.
fn may_have_a_value(index: &Index, method: &Definition, names: &BTreeSet<String>) -> bool {
    let is_own_type =
        |name: &&String| index.type_parameters.contains_key(*name) && !index.aliases.contains(*name);
    // A trait object may have been made anywhere.
    let is_behind_dyn = names.contains("dyn")
        && method
            .implemented_trait
            .as_ref()
            .is_some_and(|it| index.traits.contains(it) && names.contains(it));
    is_behind_dyn || method.header.iter().filter(is_own_type).all(|name| names.contains(name))
}

/// The candidates for each call that `caller` makes. What it mentions is added to `names`.
fn callees(index: &Index, caller: &Definition, names: &mut BTreeSet<String>) -> Vec<(usize, Certainty)> {
    let mut uses = Uses::default();
    uses.visit_signature(&caller.signature);
    uses.visit_block(&caller.body);
    let mut tokens = caller.header.join(" ").parse().unwrap_or_default();
    caller.signature.to_tokens(&mut tokens);
    caller.body.to_tokens(&mut tokens);
    let mut mentioned = index.mentions(tokens);
    // A type may go by another name, or be known only by a variant.
    let renamed =
        index.imports.iter().filter(|it| mentioned.contains(&it.name)).filter_map(|it| it.path.last());
    let variants = mentioned.iter().filter_map(|name| index.constructors.get(name)).flatten();
    let further: Vec<String> = renamed.chain(variants.filter_map(|it| it.owner.as_ref())).cloned().collect();
    mentioned.extend(index.mentions(further.join(" ").parse().unwrap_or_default()));
    let unparsed = index.mentions(uses.unparsed.clone());

    let mut found = Vec::new();
    for path in uses.paths.iter().filter(|path| path.len() > 1 || !uses.bound.contains(&path[0])) {
        found.extend(resolve(index, caller, path));
    }
    let by_path: BTreeSet<&String> =
        uses.paths.iter().filter(|it| it.len() > 1).filter_map(|it| it.last()).collect();
    for (id, callee) in index.functions.iter().enumerate() {
        let owner_mentioned = callee.owner.as_ref().is_some_and(|owner| mentioned.contains(owner));
        if callee.signature.receiver().is_some() && uses.methods.contains(&callee.name) {
            let unique = index.functions.iter().filter(|other| other.name == callee.name).count() == 1;
            let on_self = uses.own_methods.contains(&callee.name)
                && (&callee.owner, &callee.module) == (&caller.owner, &caller.module);
            let is_certain = on_self || unique && owner_mentioned && !is_common_method(&callee.name);
            found.push((id, Certainty::when(is_certain)));
        }
        let is_possible = match callee.implemented_trait.as_ref() {
            Some(own) if index.traits.contains(own) => by_path.contains(&callee.name),
            // An operator, or code of another crate, calls these without naming them.
            Some(foreign) => owner_mentioned && !HARNESS_TRAITS.contains(&foreign.as_str()),
            None => false,
        };
        if is_possible || unparsed.contains(&callee.name) {
            found.push((id, Certainty::Possible));
        }
    }
    names.append(&mut mentioned);
    found
}

/// A call of one of these is more likely the standard library's than the crate's.
fn is_common_method(name: &str) -> bool {
    "len is_empty get iter push pop insert remove contains clone next map min max abs sum cmp fmt into"
        .split(' ')
        .any(|common| common == name)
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

#[cfg(test)]
mod tests {
    use super::*;

    /// What `start` reaches, with a `?` after each that is not certain.
    fn reached_from_start(source: &str) -> String {
        let index = Index::of(&[("lib.rs", source)]);
        let start = index.functions.iter().position(|function| function.name == "start").unwrap();
        let titles = reached(&index, start).functions.into_iter().filter(|&(id, _)| id != start).map(
            |(id, certainty)| {
                let function = &index.functions[id];
                let path = [&function.module[1..], &[function.title()]].concat().join("::");
                path + if certainty == Certainty::Certain { "" } else { "?" }
            },
        );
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
        assert_eq!(reached_from_start(source), "P::new P::area P::side P::len? P::add?");
    }

    #[test]
    fn a_method_counts_only_if_a_value_of_its_type_can_arise() {
        let shapes = "
            trait Shape { fn area(&self); fn outline(&self); }
            struct A; struct B; struct C;
            impl Shape for A { fn area(&self) {} fn outline(&self) {} }
            impl Shape for B { fn area(&self) {} fn outline(&self) {} }
            impl Shape for C { fn area(&self) {} fn outline(&self) {} }
            impl Mul<C> for A { fn mul(self, _: C) {} }
            fn make() -> B { B }";
        let reached = |start: &str| reached_from_start(&format!("{shapes} {start}"));
        assert_eq!(reached("fn start(a: A) { a.area(); make().area() }"), "A::area? B::area? make");
        assert_eq!(reached("use C as D; fn start(d: D) { Shape::area(&d) }"), "C::area?");
        assert_eq!(reached("#[metamorphic(types(S = B))] fn start<S: Shape>(s: S) { s.area() }"), "B::area?");
        // Any of the three may be behind the pointer, so an `A` may meet a `C`.
        assert_eq!(reached("fn start(s: &dyn Shape) { s.area() }"), "A::area? B::area? C::area? A::mul?");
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
