//! What fixtures change about a signature: which parameters `f(..)` takes, and which generic parameters need `types`.

use super::{Function, generic_name};
use mr_syntax::attribute::Settings;
use mr_syntax::tokens::{has_word, unraw};
use quote::ToTokens;
use syn::{GenericParam, Ident, WherePredicate};

impl Function {
    /// The labels of the parameters that `f(..)` takes, which are all but the fixtures.
    pub fn given_labels(&self, settings: &Settings) -> Vec<String> {
        self.labels().into_iter().filter(|label| settings.fixture(label).is_none()).collect()
    }

    /// The generic parameters that `types` does not give, and that the compiler can work out from the fixtures.
    pub fn open_generics<'f>(&'f self, settings: &'f Settings) -> impl Iterator<Item = &'f GenericParam> {
        self.generics().filter(|generic| self.is_open(generic, settings))
    }

    fn is_open(&self, generic: &GenericParam, settings: &Settings) -> bool {
        let name = generic_name(generic);
        let is_drawn = self.users(name).any(|label| settings.fixture(label).is_none());
        // In `F: Fn(u8) -> U`, the closure that is given for `F` settles `U`.
        let is_settled = self.users(name).next().is_some()
            || self.generics().map(generic_name).any(|other| {
                self.users(other).any(|label| settings.fixture(label).is_some())
                    && self.bounds_mention(other, name)
            });
        matches!(generic, GenericParam::Type(_))
            && settings.given_type(&unraw(name)).is_none()
            && is_settled
            && !is_drawn
    }

    /// The labels of the parameters whose types hold this generic parameter.
    fn users<'f>(&'f self, generic: &Ident) -> impl Iterator<Item = &'f String> + use<'f> {
        let name = generic.to_string();
        let is_in_self = self.owner.as_ref().is_some_and(|owner| has_word(&owner.self_type, &name));
        let users = self.parameters.iter().filter(move |parameter| {
            has_word(&parameter.declared, &name) || (is_in_self && has_word(&parameter.declared, "Self"))
        });
        users.map(|parameter| &parameter.label)
    }

    fn bounds_mention(&self, bounded: &Ident, other: &Ident) -> bool {
        let mentions = |tokens: &dyn ToTokens| has_word(tokens, &other.to_string());
        let lists = self.owner.iter().map(|owner| &owner.generics).chain([&self.signature.generics]);
        let mut predicates = lists.flat_map(|list| &list.where_clause).flat_map(|clause| &clause.predicates);
        self.generics().any(|generic| generic_name(generic) == bounded && mentions(generic))
            || predicates.any(|predicate| {
                matches!(predicate, WherePredicate::Type(it) if has_word(&it.bounded_ty, &bounded.to_string()))
                    && mentions(predicate)
            })
    }
}
