//! What the crate's own types lack for a function's inputs to be drawn and its output to be read.

use std::collections::BTreeSet;

use mr_syntax::print;
use syn::visit::{self, Visit};
use syn::{GenericParam, Type, parse_quote};

use super::effects;
use super::generics::{bounds_of, opaque_bounds, stand_in};
use super::invariants::{Answer, Constructor};
use super::scope::{Bindings, Own, owned, parameters, pointee, resolve};
use crate::source::index::{Definition, Index, TypeKind};
use crate::source::syntax::last_name;

/// A trait that a test asks of a type.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Ability {
    Clone,
    Debug,
    Draw,
}

/// Something to add to the source. `ty` is an index into [`Index::types`].
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Need {
    Derive {
        ty: usize,
        ability: Ability,
    },
    /// A `Draw` that calls a constructor.
    Constructed {
        ty: usize,
        call: ConstructorCall,
    },
}

/// How a `Draw` calls a constructor.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct ConstructorCall {
    /// An index into [`Index::functions`].
    pub function: usize,
    pub arguments: Vec<Argument>,
    pub answer: Answer,
    pub may_panic: bool,
}

/// A drawn argument of a constructor or of a step.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Argument {
    pub name: String,
    /// The type that is drawn.
    pub owned: String,
    pub is_lent: bool,
}

impl Argument {
    pub fn passed(&self) -> String {
        format!("{}{}", if self.is_lent { "&" } else { "" }, self.name)
    }
}

/// Collects the needs of one function. Each error is a clause that says what stands in the way.
#[derive(Clone)]
pub struct Needs<'a> {
    pub index: &'a Index,
    pub found: BTreeSet<Need>,
    /// The names of other crates' types that are drawn.
    pub foreign: BTreeSet<String>,
    /// The module of the function, whose relations cannot name a field that is private to another.
    module: Option<&'a [String]>,
    seen: BTreeSet<(usize, Ability)>,
    /// The types whose constructor is being looked for.
    constructing: Vec<usize>,
}

/// The types that a value is made of, as far as its spelling shows.
#[derive(Default)]
struct Parts<'a>(Vec<&'a Type>);

impl<'a> Visit<'a> for Parts<'a> {
    fn visit_type(&mut self, ty: &'a Type) {
        self.0.push(ty);
        if !matches!(ty, Type::Path(named) if last_name(&named.path) == "PhantomData") {
            visit::visit_type(self, ty);
        }
    }
}

impl<'a> Needs<'a> {
    pub fn new(index: &'a Index) -> Self {
        let (found, foreign, seen, constructing) = Default::default();
        Self { index, found, foreign, module: None, seen, constructing }
    }

    pub fn seen_from(self, module: &'a [String]) -> Self {
        Self { module: Some(module), ..self }
    }

    /// Does `step`, and keeps none of what it found if it fails.
    pub fn attempt<T>(&mut self, step: impl FnOnce(&mut Self) -> Result<T, String>) -> Result<T, String> {
        let before = self.clone();
        step(self).inspect_err(|_| *self = before)
    }

    /// Gives `ability` to the crate's own types in `ty`, which is written in `module`.
    pub fn require(&mut self, ty: &Type, module: &[String], ability: Ability) -> Result<(), String> {
        let mut parts = Parts::default();
        parts.visit_type(ty);
        for part in parts.0 {
            match part {
                Type::Path(named) => match resolve(self.index, &named.path, module) {
                    Some(id) => self.require_own(id, ability)?,
                    None => self.foreign.extend((ability == Ability::Draw).then(|| last_name(&named.path))),
                },
                Type::FnPtr(_) | Type::Ptr(_) | Type::TraitObject(_) if ability == Ability::Draw => {
                    return Err(format!("a `{}` cannot be drawn", print::of_type(part)));
                }
                _ => {}
            }
        }
        Ok(())
    }

    fn require_own(&mut self, id: usize, ability: Ability) -> Result<(), String> {
        let definition = &self.index.types[id];
        if ability == Ability::Draw && self.constructing.contains(&id) {
            return Err(format!("`{}` is made only from itself", definition.name));
        }
        if !self.seen.insert((id, ability)) {
            return Ok(());
        }
        let own = match &definition.kind {
            TypeKind::Alias(ty) => return self.require(ty, &definition.module, ability),
            TypeKind::Data(item) => Own { index: self.index, id, item },
        };
        let name = own.name();
        match ability {
            _ if own.implements(&format!("{ability:?}")) => return Ok(()),
            // An output that is an iterator is collected.
            Ability::Debug if own.implements("Iterator") => return Ok(()),
            Ability::Debug => {}
            Ability::Clone if own.implements("Drop") => {
                return Err(format!("`{name}` has a `Drop` and no `Clone`, so it is not safe to copy"));
            }
            Ability::Clone => {}
            Ability::Draw if own.item.generics.lifetimes().next().is_some() => {
                return Err(format!("`{name}` borrows, and a drawn value must own its data"));
            }
            Ability::Draw => {
                self.require_own(id, Ability::Clone)?;
                self.require_own(id, Ability::Debug)?;
                if !own.is_plain() {
                    return self.construct(own);
                }
                if self.module.is_some_and(|it| own.hides_fields_from(it)) && self.construct(own).is_ok() {
                    return Ok(());
                }
            }
        }
        self.found.insert(Need::Derive { ty: id, ability });
        own.fields().iter().try_for_each(|field| {
            self.require(&field.ty, own.module(), ability).map_err(|why| format!("in `{name}`, {why}"))
        })
    }

    /// Draws a type through the first of its constructors whose arguments can be drawn.
    fn construct(&mut self, own: Own) -> Result<(), String> {
        self.constructing.push(own.id);
        let mut constructors = own.constructors().into_iter().filter(Constructor::has_parameters);
        let call = constructors.find_map(|Constructor { id, function, answer }| {
            if effects::outside(self.index, id).is_some() {
                return None;
            }
            let arguments = self.attempt(|needs| needs.arguments(function, Bindings::default())).ok()?;
            Some(ConstructorCall {
                function: id,
                arguments,
                answer,
                may_panic: effects::may_panic(self.index, id),
            })
        });
        self.constructing.pop();
        let call = call.ok_or_else(|| {
            format!(
                "`{}` guards its fields, which may have to keep a rule, and has no constructor whose arguments can be drawn",
                own.name()
            )
        })?;
        self.found.insert(Need::Constructed { ty: own.id, call });
        Ok(())
    }

    /// Makes the arguments of a constructor or a step drawable.
    pub fn arguments(
        &mut self,
        function: &Definition,
        mut bindings: Bindings,
    ) -> Result<Vec<Argument>, String> {
        let (generics, module) = (&function.signature.generics, &function.module);
        for generic in &generics.params {
            match generic {
                GenericParam::Type(it) => {
                    let ty = bindings
                        .apply(stand_in(self.index, module, &bounds_of(&it.ident, &[generics]))?.ty());
                    bindings.0.insert(it.ident.to_string(), parse_quote!(#ty));
                }
                GenericParam::Const(it) => return Err(format!("`{}` has no value", it.ident)),
                GenericParam::Lifetime(_) => {}
            }
        }
        let argument = |(at, (name, declared)): (usize, (Option<&syn::Ident>, &Type))| {
            let opaque =
                opaque_bounds(declared).map(|bounds| stand_in(self.index, module, &bounds)).transpose()?;
            let owned =
                owned(self.index, &bindings.apply(opaque.as_ref().map_or(pointee(declared), |it| it.ty())));
            let text = print::of_type(&owned);
            let is_kept = |it: &syn::TypeReference| it.mutability.is_some() || it.lifetime.is_some();
            if text.contains(['&', '\'']) || matches!(declared, Type::Reference(it) if is_kept(it)) {
                return Err(format!("a `{}` cannot be drawn", print::of_type(declared)));
            }
            self.require(&owned, module, Ability::Draw)?;
            // The code around the argument has a `source` or an `it` of its own.
            let name = name.map(ToString::to_string).filter(|name| name != "source" && name != "it");
            let name = name.unwrap_or_else(|| format!("argument_{at}"));
            Ok(Argument { name, owned: text, is_lent: matches!(declared, Type::Reference(_)) })
        };
        parameters(function).enumerate().map(argument).collect()
    }
}
