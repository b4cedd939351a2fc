//! The state of emitting one test, and the names that an expression can see.

use crate::errors::Errors;
use crate::lists::mapped;
use crate::plan::usage::Usage;
use crate::signature::{Function, Part, Passing, Primitive, Storage};
use crate::tokens::{mentions, unraw};
use proc_macro2::TokenStream;
use quote::{ToTokens, format_ident, quote};
use syn::Ident;

/// A name that an attribute can mention.
#[derive(Clone)]
pub struct Binding {
    pub ident: Ident,
    /// Which parameter or variable it is, or is a part of.
    pub slot: usize,
    pub path: Vec<Part>,
    pub view: View,
    pub primitive: Option<Primitive>,
}

impl Binding {
    /// The fields and indices that lead to it from its slot.
    pub fn within(&self) -> TokenStream {
        let path = &self.path;
        quote!(#(#path)*)
    }
}

#[derive(Clone)]
pub enum View {
    Value,
    /// A reference, to this type if the signature says.
    Reference(Option<TokenStream>),
}

/// The values of one call, and the limits on it.
#[derive(Clone, Default)]
pub struct Frame {
    pub bindings: Vec<Binding>,
    /// The variable that holds each parameter, then each of `vars`.
    pub slots: Vec<Ident>,
    /// The `Input` of each parameter that has a `domain`.
    pub limits: Vec<Option<Ident>>,
    /// The closure that evaluates `valid`.
    pub valid: Option<Ident>,
}

/// How to call the function.
pub struct Callee<'a> {
    pub function: &'a Function,
    pub path: TokenStream,
    pub block_on: Option<TokenStream>,
    pub storages: Vec<Storage>,
    /// The type of `f`, if the signature spells it as a primitive number.
    pub returns: Option<Primitive>,
    /// The `Input` of each parameter, which nudges it.
    pub inputs: Vec<Ident>,
    /// The variables of the source, to tell whether a follow-up differs.
    pub source: Vec<Ident>,
    /// The arguments of each `after(..)` and `after2(..)`.
    pub watched: Vec<String>,
}

impl Callee<'_> {
    /// The places of the `&mut` parameters.
    pub fn mutable(&self) -> Vec<usize> {
        let mut places = Vec::new();
        for at in 0..self.storages.len() {
            if self.storages[at].passing == Passing::Mutable {
                places.push(at);
            }
        }
        places
    }
}

/// What an expression is for, which decides what it may mention and how it divides.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Use {
    /// A domain, an example or a number such as `cases`, which mentions no input.
    Setting,
    Precondition,
    Mutation,
    Relation,
}

pub fn copy_of(place: &dyn ToTokens, primitive: Option<Primitive>) -> TokenStream {
    if primitive.is_some() { place.to_token_stream() } else { quote!(::core::clone::Clone::clone(&#place)) }
}

pub struct Emitter<'a> {
    pub errors: &'a mut Errors,
    pub(super) callee: Option<Callee<'a>>,
    pub(super) frame: Frame,
    pub(super) output: String,
    pub(super) purpose: Use,
    /// An expression that derefs to the `Group`.
    pub(super) group: TokenStream,
    pub(super) in_closure: bool,
    pub(super) in_index: bool,
    /// Whether a pattern around the expression may have given an input's or an output's name to something else.
    pub(super) may_shadow: bool,
    /// The names that the closures around an `f(..)` have bound.
    pub(super) locals: Vec<String>,
    /// How many of the first slots are references to their values, as in the closure for `valid`.
    pub(super) lent_slots: usize,
    /// Whether an output may be moved, since nothing reads it afterwards.
    pub(super) may_move: Vec<String>,
    /// How often the rest of the relation uses `f` and `f2`.
    pub(super) later_uses: [usize; 2],
    /// Declarations that must outlive every output.
    pub(super) hoisted: TokenStream,
    pub(super) strict: bool,
    count: u32,
}

impl<'a> Emitter<'a> {
    pub fn new(errors: &'a mut Errors) -> Self {
        Emitter {
            errors,
            callee: None,
            frame: Frame::default(),
            output: String::new(),
            purpose: Use::Setting,
            group: quote!(__mr_group),
            in_closure: false,
            in_index: false,
            may_shadow: false,
            locals: Vec::new(),
            lent_slots: 0,
            may_move: Vec::new(),
            later_uses: [0; 2],
            hoisted: TokenStream::new(),
            strict: false,
            count: 0,
        }
    }

    pub(super) fn number(&mut self) -> u32 {
        self.count += 1;
        self.count
    }

    pub(super) fn fresh(&mut self, what: &str) -> Ident {
        format_ident!("__mr_{what}_{}", self.number())
    }

    pub(super) fn callee(&self) -> &Callee<'a> {
        self.callee.as_ref().expect("only a test calls the function")
    }

    pub(super) fn binding(&self, ident: &Ident) -> Option<&Binding> {
        self.binding_named(&unraw(ident))
    }

    pub(super) fn binding_named(&self, name: &str) -> Option<&Binding> {
        self.frame.bindings.iter().find(|binding| unraw(&binding.ident) == name)
    }

    pub(super) fn names_in_scope(&self) -> Vec<String> {
        mapped(&self.frame.bindings, |binding| binding.ident.to_string())
    }

    pub(super) fn is_output(&self, ident: &Ident) -> bool {
        let name = unraw(ident);
        self.callee.is_some() && (name == self.output || name.strip_suffix('2') == Some(&self.output))
    }

    pub(super) fn usage(&self, tokens: &dyn ToTokens) -> Usage {
        self.callee
            .as_ref()
            .map_or_else(Usage::default, |callee| Usage::of(tokens, &self.output, &callee.function.labels()))
    }

    pub(super) fn place_of(&self, binding: &Binding) -> TokenStream {
        let (slot, path) = (&self.frame.slots[binding.slot], binding.within());
        if binding.slot < self.lent_slots { quote!((*#slot) #path) } else { quote!(#slot #path) }
    }

    /// Emits `code` with every name that `mentioning` holds in scope.
    pub(super) fn scoped(
        &mut self,
        purpose: Use,
        mentioning: &dyn ToTokens,
        code: &mut dyn FnMut(&mut Self) -> TokenStream,
    ) -> TokenStream {
        let (mentioned, mut declarations) = (mentions(mentioning), TokenStream::new());
        for binding in &self.frame.bindings {
            let unraw = unraw(&binding.ident);
            if mentioned.iter().any(|mention| mention.name == unraw) {
                let (name, place) = (&binding.ident, self.place_of(binding));
                declarations.extend(match &binding.view {
                    View::Value => {
                        let copy = copy_of(&place, binding.primitive);
                        quote!(let #name = #copy;)
                    }
                    View::Reference(Some(pointee)) => quote!(let #name: &#pointee = &#place;),
                    View::Reference(None) => quote!(let #name = &#place;),
                });
            }
        }
        let outer = std::mem::replace(&mut self.purpose, purpose);
        let code = code(self);
        self.purpose = outer;
        if declarations.is_empty() {
            code
        } else {
            quote!({ #declarations let __mr_value = #code; __mr_value })
        }
    }

    /// Leaves the group. A closure of the user's cannot return from it, so there it unwinds.
    pub(super) fn skip(&self, cause: TokenStream) -> TokenStream {
        if self.in_closure {
            quote!(__mr::Skip::#cause.raise())
        } else {
            quote!(return __mr::Skipped(__mr::Skip::#cause))
        }
    }

    /// The value of an `Option` that is `None` if it does not fit.
    pub(super) fn or_skip(&self, option: TokenStream) -> TokenStream {
        let skip = self.skip(quote!(Misfit));
        quote!(match #option { __mr::Some(__mr_value) => __mr_value, _ => #skip })
    }

    pub(super) fn phase(&self, phase: TokenStream) -> TokenStream {
        let group = &self.group;
        quote!(#group.phase = __mr::Phase::#phase;)
    }
}
