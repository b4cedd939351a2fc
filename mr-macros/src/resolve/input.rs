//! Where each parameter and each of `vars` gets its values: its `Input`, and the step that draws from it.

use super::scope::{Binding, Scope};
use crate::ir::{Draw, Entry, ExampleValue, Input, Kind, TypeOf, View};
use crate::signature::{Name, Passing, Primitive, Storage};
use mr_syntax::attribute::{Assignment, Origin, Settings, Var};
use mr_syntax::domain::Purpose;
use mr_syntax::print;
use mr_syntax::target::Access;
use mr_syntax::tokens::{as_call, bare};
use syn::spanned::Spanned;
use syn::{Expr, Ident};

/// An entry of `domain` or `source`, whose domain is not resolved yet.
struct WrittenEntry<'s> {
    purpose: Purpose,
    path: Vec<Access>,
    domain: &'s Expr,
}

impl WrittenEntry<'_> {
    /// What it says of the part at `path`, as an entry for that part.
    fn inside(mut self, path: &[Access]) -> Option<Self> {
        for access in path {
            if self.path.is_empty() {
                while let Expr::MethodCall(call) = bare(self.domain)
                    && ["sorted", "distinct", "filter"].iter().any(|name| call.method == name)
                {
                    self.domain = &call.receiver;
                }
                let (form, operands) = as_call(self.domain)?;
                let has_items = matches!(access, Access::Each) && (form == "vec" || form == "each");
                self.domain = operands.first().filter(|_| has_items)?;
            } else if self.path.remove(0).name() != access.name() {
                return None;
            }
        }
        Some(self)
    }
}

/// One of `vars`.
pub struct VarInput {
    pub input: Input,
    /// The parameter that it is like.
    pub like: Option<usize>,
}

fn view_of(storage: &Storage) -> View {
    match storage.passing {
        Passing::Value => View::Value,
        Passing::Shared | Passing::Mutable => View::Reference(Some(Box::new(storage.pointee.clone()))),
    }
}

fn type_of(storage: &Storage) -> TypeOf {
    TypeOf::Named(Box::new(storage.owned.clone()), storage.pointee.span())
}

impl Scope<'_> {
    pub fn parameter_binding(self, Name { ident, parameter, path, by_reference }: &Name) -> Binding {
        let storage = &self.subject().callee.parameters[*parameter].storage;
        // The pattern of `&x: &u8` takes the reference off, but `x: T` is one if `types` says so.
        let is_declared_by_value =
            Passing::of(&self.subject().function.parameters[*parameter].declared) == Passing::Value;
        let view = if path.is_empty()
            && storage.passing != Passing::Value
            && (*by_reference || is_declared_by_value)
        {
            view_of(storage)
        } else if *by_reference {
            View::Reference(None)
        } else {
            View::Value
        };
        let primitive = storage.primitive.filter(|_| path.is_empty());
        Binding { ident: ident.clone(), slot: *parameter, path: path.clone(), view, primitive }
    }

    /// A parameter's `Input`. One that is not `drawn` from only limits follow-ups.
    pub fn parameter_input(self, variable: Ident, at: usize, settings: &Settings, is_drawn: bool) -> Input {
        let parameter = &self.subject().callee.parameters[at];
        let (storage, entries) = (&parameter.storage, self.entries(settings, at));
        let mut input = self.input(variable, &parameter.label, type_of(storage), storage.primitive, entries);
        input.is_drawable &= is_drawn || storage.primitive.is_some();
        input
    }

    /// The name of the next of `vars`, which takes the slot after the frame's last.
    pub fn var_binding(self, Var { name, origin }: &Var, settings: &Settings) -> Option<Binding> {
        let (view, primitive) = match origin {
            Origin::Typed { of_type, .. } => {
                let storage = Storage::of(&self.subject().function.stored_type(of_type, settings));
                (view_of(&storage), storage.primitive)
            }
            Origin::Like(target) => {
                let like = self.locate(target)?;
                let storage = &self.subject().callee.parameters[like.slot].storage;
                (if like.path.is_empty() { view_of(storage) } else { View::Value }, like.primitive)
            }
        };
        Some(Binding { ident: name.clone(), slot: self.frame.slots.len(), path: Vec::new(), view, primitive })
    }

    pub fn var_input(
        self,
        variable: Ident,
        Var { name, origin }: &Var,
        settings: &Settings,
    ) -> Option<VarInput> {
        let label = name.to_string();
        match origin {
            Origin::Typed { of_type, domain } => {
                let storage = Storage::of(&self.subject().function.stored_type(of_type, settings));
                let mut input =
                    self.input(variable, &label, type_of(&storage), storage.primitive, Vec::new());
                input.own_domain =
                    domain.as_ref().map(|domain| self.domain(domain, type_of(&storage), Purpose::Draw));
                input.is_drawable = domain.is_none() || storage.primitive.is_some();
                Some(VarInput { input, like: None })
            }
            Origin::Like(target) => {
                let like = self.locate(target)?;
                let storage = &self.subject().callee.parameters[like.slot].storage;
                let mut of_type = type_of(storage);
                let mut entries = self.entries(settings, like.slot);
                let model = (self.subject().callee.parameters[like.slot].input.clone(), like.path.clone());
                if !like.path.is_empty() {
                    entries = entries.into_iter().filter_map(|entry| entry.inside(&like.path)).collect();
                    of_type = TypeOf::Part(Box::new(of_type), like.path, target.span());
                }
                let mut input = self.input(variable, &label, of_type, like.primitive, entries);
                input.model = like.primitive.is_none().then_some(model);
                Some(VarInput { input, like: Some(like.slot) })
            }
        }
    }

    /// The entries for one parameter, in the order of `Input::entries`.
    fn entries<'s>(self, settings: &'s Settings, parameter: usize) -> Vec<WrittenEntry<'s>> {
        let domains = settings.domain.iter().map(|entry| (Purpose::Limit, entry));
        let all = domains.chain(settings.source.iter().map(|entry| (Purpose::Draw, entry)));
        let mut entries: Vec<WrittenEntry> = all
            .filter_map(|(purpose, Assignment { target, value })| {
                let located = self.locate(target).filter(|located| located.slot == parameter)?;
                Some(WrittenEntry { purpose, path: located.path, domain: value })
            })
            .collect();
        entries.sort_by_key(|entry| entry.path.len());
        entries
    }

    fn input(
        self,
        variable: Ident,
        label: &str,
        of_type: TypeOf,
        primitive: Option<Primitive>,
        entries: Vec<WrittenEntry>,
    ) -> Input {
        let is_drawable = primitive.is_some() || !entries.iter().any(|entry| entry.path.is_empty());
        let entry = |WrittenEntry { purpose, path, domain }| {
            let of_type = if path.is_empty() { of_type.clone() } else { TypeOf::EntryField };
            Entry { purpose, path, domain: self.domain(domain, of_type, purpose) }
        };
        let entries = entries.into_iter().map(entry).collect();
        Input { variable, label: label.into(), of_type, is_drawable, entries, own_domain: None, model: None }
    }

    /// The step that gives a slot its value.
    pub fn draw(self, slot: usize, input: &Ident, settings: &Settings) -> Draw {
        let variable = self.frame.slots[slot].clone();
        let mut examples = Vec::new();
        for (example, given) in (1..).zip(&settings.examples) {
            let of_slot = given
                .values
                .iter()
                .filter(|it| self.binding(&it.target.root).is_some_and(|it| it.slot == slot));
            for Assignment { target, value } in of_slot {
                let path = self.locate(target).map(|located| located.path).unwrap_or_default();
                let to = match path.is_empty() {
                    true => TypeOf::Input(input.clone()),
                    false => TypeOf::Value(Kind::Place(variable.clone(), path.clone()).term()),
                };
                let text = format!("{} = {}", target.text, print::expression(value));
                examples.push(ExampleValue {
                    example,
                    path,
                    value: Kind::OrRefuse(self.converted(value, to), text).term(),
                });
            }
        }
        let bindings = self.frame.bindings.iter().filter(|binding| binding.slot == slot);
        let has_only_parts = bindings.clone().all(|binding| !binding.path.is_empty());
        let parts = has_only_parts
            .then(|| bindings.map(|it| (it.ident.to_string(), self.frame.place_of(it))).collect());
        Draw { variable, input: input.clone(), examples, parts }
    }
}
