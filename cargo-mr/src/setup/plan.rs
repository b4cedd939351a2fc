//! Deciding what one function needs before its attribute compiles, or why it cannot have one.

use std::collections::BTreeSet;

use mr_syntax::attribute::Settings;
use mr_syntax::print;
use quote::ToTokens;
use syn::{GenericParam, Meta, Safety, Type, parse_quote};

use super::effects::preconditions;
use super::generics::{LENGTH, StandIn, bounds_of, opaque_bounds, stand_in};
use super::history::{History, history};
use super::needs::{Ability, Need, Needs};
use super::scope::{Bindings, parameters, returned};
use crate::source::index::{Definition, ImplBlock, Index};
use crate::source::syntax::last_name;
use crate::source::{Arguments, attributes};

/// What is added for one function, besides its relations.
#[derive(Debug, Default)]
pub struct Plan {
    /// The arguments of each attribute of settings. One may have several lines.
    pub settings: Vec<String>,
    pub needs: BTreeSet<Need>,
    /// The names of other crates' types that are drawn.
    pub foreign: BTreeSet<String>,
    /// The choices that were made for the user.
    pub notes: Vec<String>,
}

/// The arguments of our attributes on an `impl` block.
pub fn markers(block: &ImplBlock) -> impl Iterator<Item = Arguments> {
    attributes::all(&block.attributes).filter(|it| last_name(it.path()) == "metamorphic").map(|meta| {
        match meta {
            Meta::List(list) => Arguments::new(list.tokens),
            _ => Arguments::new(Default::default()),
        }
    })
}

/// `with` are the user's own settings. The error says why there is no plan, and what would help.
pub fn plan(index: &Index, function: &Definition, with: &[String]) -> Result<Plan, String> {
    let block = function.block.map(|block| &index.blocks[block]);
    check(function, block)?;
    let given = with.iter().filter_map(|it| it.parse().ok()).chain(block.into_iter().flat_map(markers));
    let mut planner = Planner {
        function,
        given: given.map(|it: Arguments| it.attribute().settings).collect(),
        needs: Needs::new(index).seen_from(&function.module),
        bindings: Bindings::default(),
        types: Vec::new(),
        plan: Plan::default(),
    };
    planner.bind_generics(block)?;
    let receiver = function.signature.receiver().map(|_| ("self".to_owned(), parse_quote!(Self)));
    let others =
        parameters(function).map(|(name, ty)| (name.map_or("_".to_owned(), ToString::to_string), ty.clone()));
    for (label, ty) in receiver.into_iter().chain(others) {
        planner.input(&label, &ty)?;
    }
    let associated = block.iter().flat_map(|it| &it.associated_types);
    let associated = associated.filter(|(name, _)| mr_syntax::tokens::has_word(&function.signature, name));
    for ty in returned(function).into_iter().chain(associated.map(|(_, ty)| ty)) {
        planner.needs.require(&planner.bindings.apply(ty), &function.module, Ability::Debug)?;
    }
    Ok(planner.finish(with))
}

/// Refuses what no setting can mend.
fn check(function: &Definition, block: Option<&ImplBlock>) -> Result<(), String> {
    let wrapper = "search a function that calls it";
    let is_changed = |input: &syn::FnArg| match input {
        syn::FnArg::Receiver(it) => matches!(it.kind, syn::ReceiverKind::Reference(_, _, Some(_))),
        syn::FnArg::Typed(it) => matches!(&*it.ty, Type::Reference(it) if it.mutability.is_some()),
    };
    let signature = &function.signature;
    Err(if function.owner.is_some() && block.is_none() {
        format!("it is a trait's default method, and so has no one type; {wrapper} on a type")
    } else if matches!(signature.safety, Safety::Unsafe(_)) {
        format!("it is `unsafe`, and drawn inputs cannot keep its promises; {wrapper} safely")
    } else if signature.inputs.is_empty() {
        "it takes no input, so there is nothing to vary".to_owned()
    } else if returned(function).is_none() && !signature.inputs.iter().any(is_changed) {
        format!(
            "it returns nothing and changes no parameter, so a call shows nothing; {wrapper} and returns what changed"
        )
    } else if parameters(function).any(|(_, ty)| mr_syntax::tokens::has_word(ty, "Formatter")) {
        format!(
            "it writes to a `Formatter`, which cannot be drawn; {wrapper} through `to_string` or `format!`"
        )
    } else {
        return Ok(());
    })
}

struct Planner<'a> {
    function: &'a Definition,
    given: Vec<Settings>,
    needs: Needs<'a>,
    bindings: Bindings,
    /// The entries of `types` that were chosen.
    types: Vec<(String, String)>,
    plan: Plan,
}

impl Planner<'_> {
    fn given_type(&self, name: &str) -> Option<Type> {
        syn::parse2(self.given.iter().find_map(|it| it.given_type(name))?.clone()).ok()
    }

    fn is_fixture(&self, label: &str) -> bool {
        self.given.iter().any(|it| it.fixture(label).is_some())
    }

    fn bind_generics(&mut self, block: Option<&ImplBlock>) -> Result<(), String> {
        let function = self.function;
        let lists: Vec<_> =
            block.map(|it| &it.generics).into_iter().chain([&function.signature.generics]).collect();
        let mut chosen = Vec::new();
        for generic in lists.iter().flat_map(|it| &it.params) {
            let (name, bounds) = match generic {
                GenericParam::Type(it) => (&it.ident, bounds_of(&it.ident, &lists)),
                GenericParam::Const(it)
                    if self.given.iter().all(|given| given.given_type(&it.ident.to_string()).is_none()) =>
                {
                    let value =
                        if print::of_type(&it.ty) == "bool" { "true".to_owned() } else { LENGTH.to_string() };
                    self.bindings.0.insert(it.ident.to_string(), value.parse().unwrap_or_default());
                    self.types.push((it.ident.to_string(), value));
                    continue;
                }
                _ => continue,
            };
            let name = name.to_string();
            let user = parameters(function).find(|(_, ty)| mr_syntax::tokens::has_word(ty, &name));
            let label = user.and_then(|(label, _)| label).map(ToString::to_string);
            if label.as_ref().is_some_and(|label| self.is_fixture(label)) {
                continue;
            }
            let stand_in = self.choose(&name, label.as_deref(), &bounds)?;
            self.bindings.0.insert(name.clone(), stand_in.ty().to_token_stream());
            chosen.push((name, stand_in));
        }
        // One may be made of another, as `Vec<T>` is for `I: IntoIterator<Item = T>`.
        for (name, stand_in) in chosen {
            let ty = self.settle(&name, &stand_in);
            self.bindings.0.insert(name, ty.into_token_stream());
        }
        self.bindings = std::mem::take(&mut self.bindings).with_self(block);
        Ok(())
    }

    /// The type for `name`, which the parameter `label` has.
    fn choose(
        &self,
        name: &str,
        label: Option<&str>,
        bounds: &[&syn::TypeParamBound],
    ) -> Result<StandIn, String> {
        if let Some(ty) = self.given_type(name) {
            return Ok(StandIn::Default(ty));
        }
        stand_in(self.needs.index, &self.function.module, bounds).map_err(|bound| {
            let mend = match label {
                Some(label) => format!("give a value with --with 'fixture({label} = ..)'"),
                None => format!("give a type with --with 'types({name} = ..)'"),
            };
            format!("`{}` must implement `{bound}`, as no drawn value does; {mend}", label.unwrap_or(name))
        })
    }

    fn settle(&mut self, name: &str, stand_in: &StandIn) -> Type {
        let ty = self.bindings.apply(stand_in.ty());
        if let StandIn::Chosen(_) = stand_in {
            self.types.push((name.to_owned(), print::of_type(&ty)));
        }
        ty
    }

    fn input(&mut self, label: &str, declared: &Type) -> Result<(), String> {
        if self.is_fixture(label) {
            return Ok(());
        }
        let ty = match opaque_bounds(declared) {
            Some(bounds) => self.settle(label, &self.choose(label, Some(label), &bounds)?),
            None => self.given_type(label).unwrap_or_else(|| self.bindings.apply(declared)),
        };
        let (needs, module) = (&mut self.needs, &self.function.module);
        let mut require = |ability| needs.attempt(|needs| needs.require(&ty, module, ability));
        // A changed parameter is an output. If it cannot be printed, the compiler says whether that matters.
        let _ = require(Ability::Debug);
        if self
            .given
            .iter()
            .flat_map(|it| it.source.iter().chain(&it.domain))
            .any(|it| it.target.text == label)
        {
            let _ = require(Ability::Clone);
        } else if let Some(History { settings, steps }) = history(needs, label, &ty, module) {
            self.plan.settings.extend(settings);
            self.plan.notes.push(format!("`{label}` is built by drawn calls of `{}`", steps.join("`, `")));
        } else {
            needs
                .require(&ty, module, Ability::Draw)
                .map_err(|why| format!("`{label}` cannot be drawn: {why}; {}", mend(label)))?;
        }
        Ok(())
    }

    fn finish(self, with: &[String]) -> Plan {
        let Self { function, needs, types, mut plan, given, .. } = self;
        let types: Vec<String> = types.iter().map(|(name, ty)| format!("{name} = {ty}")).collect();
        if !types.is_empty() {
            let types = format!("types({})", types.join(", "));
            plan.notes.push(format!("it is searched with `{types}`; --with gives others"));
            plan.settings.insert(0, types);
        }
        for need in &needs.found {
            if let Need::Constructed { ty, call } = need {
                let (name, constructor) =
                    (&needs.index.types[*ty].name, needs.index.functions[call.function].title());
                plan.notes
                    .push(format!("`{name}` has private or checked fields, so `{constructor}` draws it"));
            }
        }
        for condition in
            preconditions(function).into_iter().filter(|_| given.iter().all(|it| it.fixtures.is_empty()))
        {
            plan.notes.push(format!("it asserts `{condition}`, so the search keeps to that"));
            plan.settings.push(format!("valid = {condition:?}"));
        }
        plan.settings.extend_from_slice(with);
        Plan { needs: needs.found, foreign: needs.foreign, ..plan }
    }
}

/// What would help a parameter that cannot be drawn.
pub fn mend(label: &str) -> String {
    format!(
        "say where its values come from, with --with 'source({label} = ..)' or --with 'fixture({label} = ..)'"
    )
}
