//! Domains that read other inputs: which inputs they read, and the order of draws that follows from that.

use super::scope::{Binding, Frame, Key, Scope};
use crate::ir::{Form, Kind, Link, Read, Relink, Term, TypeOf};
use mr_syntax::domain as syntax;
use mr_syntax::scoping::free_names;
use mr_syntax::tokens::unraw;
use quote::quote;
use std::rc::Rc;
use syn::spanned::Spanned;
use syn::{Expr, Ident, parse_quote};

impl<'a> Scope<'a> {
    /// The inputs that these expressions read, each with the place where it is first named.
    fn inputs_read(self, operands: &[&Expr]) -> Vec<(Ident, &'a Binding)> {
        let mut read: Vec<(Ident, &Binding)> = Vec::new();
        for name in operands.iter().flat_map(|operand| free_names(operand)) {
            let is_new = read.iter().all(|(known, _)| unraw(known) != unraw(&name));
            read.extend(self.binding(&name).filter(|_| is_new).map(|binding| (name, binding)));
        }
        read
    }

    /// The stand-in for a part of a domain that has to be built for each group, if this is one. Only the smallest such
    /// part is, so that the rest is built once and keeps its shape.
    pub fn linked(self, domain: &syntax::Domain, of_type: &TypeOf) -> Option<Form> {
        let hands_type_down =
            !matches!(domain.form, syntax::Form::Map { .. } | syntax::Form::FilterMap { .. });
        let operands = if hands_type_down { domain.own_operands() } else { domain.operands() };
        if self.key == Key::Domain || self.inputs_read(&operands).is_empty() {
            return None;
        }
        let read = self.inputs_read(&domain.operands());
        // The other inputs may not be drawn yet, so it must not see them.
        let bindings = read.iter().map(|&(_, binding)| binding.clone()).collect();
        let frame = Frame { bindings, ..self.frame.clone() };
        let mut scope = Scope { frame: &frame, key: Key::Domain, ..self };
        scope.position.in_closure = true;
        let as_read = |(name, binding): (Ident, &Binding)| Read {
            name,
            slot: binding.slot,
            variable: self.frame.slots[binding.slot].clone(),
        };
        let link = Link {
            variable: self.context.variable("link"),
            reads: read.into_iter().map(as_read).collect(),
            domain: scope.with_inputs(Key::Domain, domain.expr, |scope| {
                Kind::Domain(Rc::new(scope.part(domain, Some(TypeOf::EntryField)))).term()
            }),
        };
        Some(Form::Linked(Rc::new(link), of_type.clone()))
    }

    /// The function given to `map`, `filter` or `filter_map`. A generator outlives the group, so a function that reads
    /// inputs gets copies of them.
    pub fn domain_function(self, function: &Expr) -> Term {
        if self.key != Key::Domain || self.inputs_read(&[function]).is_empty() {
            return self.plain(function);
        }
        let call = self.with_inputs(Key::Domain, function, |scope| {
            let arguments = vec![Kind::Verbatim(quote!(__mr_drawn)).term(), scope.plain(function)];
            Kind::Function(parse_quote!(__mr::applied), arguments).at(function.span())
        });
        let copied: Vec<&Ident> = self.inputs_in(function).map(|it| &self.frame.slots[it.slot]).collect();
        let hole = Kind::hole(0);
        let closure = parse_quote!({
            #(let #copied = ::core::clone::Clone::clone(&#copied);)*
            move |__mr_drawn| #hole
        });
        Kind::Template(closure, vec![call]).at(function.span())
    }

    /// The slots in an order in which each comes after those that its domains read, and otherwise as they are
    /// declared. `reads` has what each slot reads.
    pub fn order_of_draws(self, reads: &[Vec<Read>]) -> Vec<usize> {
        let mut order = Vec::new();
        for slot in 0..reads.len() {
            self.place_after_reads(slot, reads, &mut Vec::new(), &mut order);
        }
        order
    }

    /// `trail` has the slots that wait for this one, each with the name by which it reads the next.
    fn place_after_reads<'l>(
        self,
        slot: usize,
        reads: &'l [Vec<Read>],
        trail: &mut Vec<(usize, &'l Ident)>,
        order: &mut Vec<usize>,
    ) {
        if let Some(start) = trail.iter().position(|&(waiting, _)| waiting == slot) {
            return self.report_cycle(&trail[start..]);
        }
        if order.contains(&slot) {
            return;
        }
        for read in &reads[slot] {
            trail.push((slot, &read.name));
            self.place_after_reads(read.slot, reads, trail, order);
            trail.pop();
        }
        order.push(slot);
    }

    fn report_cycle(self, cycle: &[(usize, &Ident)]) {
        let last = cycle[cycle.len() - 1].1;
        let message = if cycle.len() == 1 {
            format!(
                "this domain reads `{last}`, which is drawn together with it, so they form a cycle; to tie the parts of one input together, use `valid`, or build it with `D.map(..)` in `source`"
            )
        } else {
            let reads: Vec<String> = cycle.iter().map(|(_, name)| format!("`{name}`")).collect();
            format!(
                "these domains form a cycle: `{last}` reads {}; give one of them a domain that reads no input, and state the rest with `valid`",
                reads.join(", which reads ")
            )
        };
        self.error(last, message);
    }

    /// The domains of a parameter that must be built again for a call with these values.
    pub fn relinks(self, parameter: usize, values: &[Ident]) -> Vec<Relink> {
        let relink = |link: &Rc<Link>| {
            let value_of = |Read { slot, variable, .. }: &Read| {
                let value = Term::variable(values.get(*slot).filter(|value| *value != variable)?);
                // A state that is built need not be `Clone`, and is only ever read through a reference.
                let is_built = self.subject().callee.parameters[*slot].is_built();
                Some((
                    variable.clone(),
                    if is_built { Kind::Borrow(value) } else { Kind::Cloned(value) }.term(),
                ))
            };
            let replaced = link.reads.iter().filter_map(value_of);
            Relink { link: link.clone(), replaced: replaced.collect() }
        };
        self.frame.limit_links[parameter].iter().map(relink).collect()
    }
}
