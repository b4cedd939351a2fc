//! Calls of the function under test, and `after(..)`, which reads their arguments.

use super::scope::{Key, Scope, stand_in};
use crate::ir::{Admission, Built, Call, Conversion, Kind, Phase, Role, Step, Term, TypeOf};
use crate::plan::mutated_once;
use crate::signature::Passing;
use mr_syntax::dmo::{self, Mutation};
use mr_syntax::errors::{collect_all, listing};
use mr_syntax::print;
use mr_syntax::target::Target;
use mr_syntax::tokens::{as_call, as_ident, unraw};
use quote::format_ident;
use syn::spanned::Spanned;
use syn::{Expr, ExprCall, Ident};

/// What `f(..)` gives for one parameter.
enum Given<'e> {
    /// The variable that holds a source's value, or the result of an operator.
    Variable(Ident),
    Written(&'e Expr),
}

fn argument_variable(call: &str, parameter: usize) -> Ident {
    format_ident!("__mr_{call}_{parameter}")
}

impl Scope<'_> {
    /// The check that these values may be passed. Those equal to `checked` are known to lie in their domains.
    pub fn admission(self, values: &[Ident], checked: &[Ident], is_source: bool) -> Step {
        let values = &values[..self.frame.limits.len()];
        let is_new = |at: usize| values.get(at).is_some_and(|value| checked.get(at) != Some(value));
        // An argument that stays as it is may still leave a domain that reads one that does not.
        let reads_new =
            |at: usize| self.frame.limit_links[at].iter().flat_map(|it| &it.reads).any(|it| is_new(it.slot));
        let unchecked = values.iter().enumerate().filter(|&(at, _)| is_new(at) || reads_new(at));
        let links = unchecked.clone().flat_map(|(at, _)| self.relinks(at, values)).collect();
        let limits =
            unchecked.filter_map(|(at, value)| Some((self.frame.limits[at].clone()?, value.clone())));
        let valid = self.frame.valid_on(values);
        Step::Admit(Admission { is_source, links, limits: limits.collect(), valid })
    }

    pub fn call(self, role: Role, values: &[Ident]) -> Call {
        let callee = self.subject().callee.clone();
        let name = match role {
            Role::Source => "source".into(),
            Role::FollowUp => "follow_up".into(),
            Role::Written(_) => format!("call_{}", self.context.number()),
        };
        let arguments: Vec<Ident> =
            (0..callee.parameters.len()).map(|at| argument_variable(&name, at)).collect();
        let call = Call {
            callee,
            makers: (0..arguments.len()).map(|at| self.argument(at, &role, values, &arguments)).collect(),
            watches: self.watches(),
            role,
            values: values[..arguments.len()].to_vec(),
            valid: self.frame.valid_on(&arguments),
            arguments,
            is_magnified: self.frame.magnifies_outputs,
        };
        if !self.position.in_closure {
            self.context.arguments.borrow_mut().extend(call.variables());
        }
        call
    }

    /// Whether this is `f(a, b)` with the source's own arguments, which is `f`.
    pub fn is_source_call(self, expr: &Expr) -> bool {
        let Some((name, arguments)) = as_call(expr) else { return false };
        if unraw(name) != self.frame.output || self.is_local(name) {
            return false;
        }
        let labels = self.subject().given_labels();
        arguments.iter().map(|argument| print::expression(argument)).eq(labels.iter().cloned())
            && !labels.iter().any(|label| self.locals.contains(label))
    }

    /// `f(..)`, `after(x)` or `after2(x)`, if the call is one of those.
    pub fn own_call(self, call: &ExprCall) -> Option<Term> {
        let (name, parameters) =
            (unraw(as_ident(&call.func)?), &self.context.subject.as_ref()?.callee.parameters);
        // Otherwise it is a function of the user's that happens to be called `after`.
        let may_read_state = parameters.iter().any(|parameter| parameter.storage.passing == Passing::Mutable)
            || (call.args.len() == 1
                && as_ident(&call.args[0]).is_some_and(|name| self.binding(name).is_some()));
        let state_of = match name.as_str() {
            _ if name == self.frame.output => None,
            "after" if may_read_state => Some("source"),
            "after2" if may_read_state => Some("follow_up"),
            _ => return None,
        };
        Some(match state_of {
            _ if self.key != Key::Rel => {
                self.error(call, format!("`{name}(..)` belongs in `rel`, where the calls have been made"))
            }
            Some(of_call) => self.state(call, of_call),
            None => self.written_call(call).unwrap_or_else(stand_in),
        })
    }

    fn state(self, call: &ExprCall, of_call: &str) -> Term {
        let parameters = self.subject().callee.parameters.iter().enumerate();
        let lent = parameters.filter(|(_, parameter)| parameter.storage.passing != Passing::Value);
        let given = print::expression(&call.args);
        if let Some((at, parameter)) = lent.clone().find(|(_, parameter)| parameter.label == given) {
            let (callee, argument) = (self.subject().callee.clone(), argument_variable(of_call, at));
            let state = match parameter.fixture() {
                Some(_) => Kind::Built(Built::Held { callee, at, argument }),
                None => Kind::State(argument, Box::new(parameter.storage.pointee.clone())),
            };
            return state.at(call.span());
        }
        let labels: Vec<&String> = lent.map(|(_, parameter)| &parameter.label).collect();
        let advice = if labels.is_empty() {
            "this function has none".into()
        } else {
            format!("write {}", listing(&labels, "or"))
        };
        let name = print::expression(&call.func);
        self.error(
            call,
            format!(
                "`{name}` takes one parameter that is passed by reference, and `{given}` is none; {advice}"
            ),
        )
    }

    fn written_call(self, call: &ExprCall) -> Option<Term> {
        let mut steps = vec![Step::Enter(Phase::Relation)];
        let values = self.values_of(call, &mut steps)?;
        steps.push(self.admission(&values, &self.frame.slots, false));
        Some(
            Kind::Call(steps, self.call(Role::Written(print::expression(call)), &values), self.position)
                .term(),
        )
    }

    /// The variable that holds each value of `f(..)`. Operators alone name their own targets, as in a `dmo`.
    /// Otherwise each argument fills the next place.
    fn values_of(self, call: &ExprCall, steps: &mut Vec<Step>) -> Option<Vec<Ident>> {
        let (f, labels) = (&self.frame.output, self.subject().given_labels());
        let parameters = self.subject().given_parameters();
        let written: Vec<Expr> =
            call.args.iter().map(|argument| self.without_nested_operators(argument)).collect();
        let operators = written.iter().map(|it| dmo::is_mutation(it).then(|| dmo::mutations(it)).transpose());
        let operators: Vec<Option<Vec<Mutation>>> = self.keep(collect_all(operators))?;
        let one_for_each_place = written.len() == labels.len()
            && !written.iter().any(|argument| matches!(argument, Expr::Assign(_)))
            && operators.iter().flatten().all(|mutations| mutations.len() == 1);
        if !written.is_empty() && operators.iter().all(Option::is_some) && !one_for_each_place {
            let mutations: Vec<Mutation> = operators.into_iter().flatten().flatten().collect();
            mutated_once(&mutations, &mut self.context.errors.borrow_mut());
            let is_var = |target: &&Target| {
                self.binding(&target.root).is_some_and(|it| !parameters.contains(&it.slot))
            };
            if let Some(var) = mutations.iter().map(|mutation| &mutation.target).find(is_var) {
                let (text, labels) = (&var.text, labels.join(", "));
                self.error(
                    var,
                    format!(
                        "`{text}` is no drawn parameter, so give every argument in its place: `{f}({labels})`"
                    ),
                );
            }
            return Some(self.with_own_copies(call, steps, |scope, steps| scope.mutate(&mutations, steps)));
        }
        let mut given = Vec::new();
        for (argument, mutations) in written.iter().zip(&operators) {
            match mutations {
                None => given.push(Given::Written(argument)),
                Some(mutations) => {
                    let changed = self
                        .with_own_copies(argument, steps, |scope, steps| scope.mutate(mutations, steps))
                        .into_iter()
                        .filter(|new| !self.frame.slots.contains(new));
                    given.extend(changed.map(Given::Variable));
                }
            }
        }
        if given.len() + 1 == labels.len() && labels[0] == "self" {
            given.insert(0, Given::Variable(self.frame.slots[0].clone()));
        }
        if given.len() != labels.len() {
            let (given, count, first) =
                (given.len(), labels.len(), labels.first().map_or("a", String::as_str));
            let labels = labels.join(", ");
            let all = self.subject().callee.parameters.len();
            let fixtures = if count < all { ", since it leaves out fixtures" } else { "" };
            self.error(call, format!("`{f}` is given {given} of its {count} arguments{fixtures}; write `{f}({labels})`, or operators alone, as in `{f}(Inc({first}))`"));
            return None;
        }
        let mut values = self.frame.slots.clone();
        for (at, given) in parameters.into_iter().zip(given) {
            values[at] = self.value_for(at, given, call, steps);
        }
        Some(values)
    }

    /// The variable that holds what is given for a parameter, in that parameter's type.
    fn value_for(self, parameter: usize, given: Given, call: &ExprCall, steps: &mut Vec<Step>) -> Ident {
        let source = &self.frame.slots[parameter];
        let to = TypeOf::Value(Term::variable(source));
        // The source's own value needs no conversion, and a history's is built again for the call.
        let named_slot = |expr| {
            let binding = as_ident(expr).and_then(|name| self.binding(name)).filter(|it| it.path.is_empty());
            let slot =
                if matches!(expr, &Expr::Infer(_)) { source } else { &self.frame.slots[binding?.slot] };
            (slot == source || self.is_history(slot)).then_some(slot)
        };
        let value = match given {
            Given::Variable(variable) if variable == *source => return variable,
            Given::Variable(mutated) => {
                Kind::Convert(Conversion::Written, Term::variable(&mutated), to).at(call.span())
            }
            Given::Written(expr) => match named_slot(expr) {
                Some(slot) => return slot.clone(),
                None => match self.own_copies(expr, steps) {
                    Some(frame) => Scope { frame: &frame, ..self }
                        .with_inputs(Key::Rel, expr, |it| it.converted(expr, to)),
                    None => self.converted(expr, to),
                },
            },
        };
        let variable = self.context.variable("argument");
        steps.push(Step::Let(variable.clone(), self.or_skip(value)));
        variable
    }

    /// Writes a numeric operator as arithmetic if its operand is no target, as in `Double(Inc(a))` or `Neg(f)`.
    fn without_nested_operators(self, argument: &Expr) -> Expr {
        let is_value = |operand: &&Expr| {
            Target::parse(operand).is_none_or(|target| self.binding(&target.root).is_none())
                && as_ident(operand).is_none_or(|name| self.is_output(name) || self.is_local(name))
        };
        let is_nested = as_call(argument).is_some_and(|(_, operands)| operands.first().is_some_and(is_value));
        if is_nested { dmo::as_arithmetic(argument) } else { argument.clone() }
    }
}
