//! The errors that show when a test's keys are held against the function's signature.

use super::{Plan, Purpose, Stage};
use crate::signature::types::{has_trait_object, is_opaque};
use crate::signature::{Function, Parameter, generic_name};
use mr_syntax::attribute::{Assignment, Attribute, GivenType, Origin, Var};
use mr_syntax::dmo::{MethodCall, Mutation};
use mr_syntax::errors::{Errors, nearest, unknown};
use mr_syntax::print;
use mr_syntax::relation::{Comparison, Form, Relation, is_shorthand};
use mr_syntax::target::Target;
use mr_syntax::tokens::{as_call, bare, mentions, unraw};
use std::collections::HashSet;
use syn::{Expr, GenericParam, Ident};

pub fn test(function: &Function, plan: &Plan, attributes: &[Attribute], errors: &mut Errors) {
    if function.output().is_none() && !reads_only_states(plan, attributes) {
        let message = "this function has no output to compare: it returns nothing and takes no `&mut`; read what it changed through a reference with `after(x)`, or put the attribute on a wrapper that returns that";
        return errors.at(&function.signature.ident, message);
    }
    let parameters: &Vec<String> = &function.names.iter().map(|name| unraw(&name.ident)).collect();
    let all_vars: Vec<String> =
        attributes.iter().flat_map(|attribute| attribute.settings.var_names()).collect();
    for stage in &plan.stages {
        let mut check = Check { function, parameters, stage, errors };
        check.names(matches!(plan.purpose, Purpose::Relation));
        check.targets(&all_vars);
        check.relation();
        super::built::check(function, stage, errors);
    }
    Check { function, parameters, stage: &plan.stages[0], errors }.generics();
}

/// Whether the test needs no `f`, as `after2(self).len() == after(self).len()` does not.
fn reads_only_states(plan: &Plan, attributes: &[Attribute]) -> bool {
    let Some(rel) = &plan.last_stage().rel else {
        return matches!(plan.purpose, Purpose::Discover) && attributes.iter().any(Attribute::is_relation);
    };
    let (f, names) = (plan.last_stage().output(), mentions(&rel.expr));
    let is_output = |name: &str| name == f || name.strip_suffix('2') == Some(&f);
    !plan.last_stage().usage(&[]).states.is_empty()
        && !names.iter().any(|it| is_output(&it.name) || is_shorthand(it))
}

/// The checks of one stage.
struct Check<'a> {
    function: &'a Function,
    /// The names that the parameters bind.
    parameters: &'a [String],
    stage: &'a Stage,
    errors: &'a mut Errors,
}

impl Check<'_> {
    /// Parameters, `vars` and outputs need names of their own.
    fn names(&mut self, is_relation: bool) {
        let output = self.stage.output();
        let is_output = |name: &Ident| [output.clone(), format!("{output}2")].contains(&unraw(name));
        let other = if output == "y" { "out" } else { "y" };
        for name in self.function.names.iter().map(|name| &name.ident) {
            if is_output(name) && (is_relation || !self.stage.settings.examples.is_empty()) {
                self.errors.at(name, format!("the parameter `{name}` has the name of an output; add `output = {other}` to call the outputs `{other}` and `{other}2`"));
            }
        }
        for Var { name, .. } in &self.stage.settings.vars {
            if is_output(name) || self.parameters.contains(&unraw(name)) {
                let message =
                    format!("`{name}` is a parameter or an output already; `vars` needs a new name");
                self.errors.at(name, message);
            }
        }
    }

    /// A target must lie in a parameter, or in one of the `others`.
    fn target(&mut self, target: &Target, others: &[String]) {
        let (name, known) = (unraw(&target.root), [self.parameters, others].concat());
        if known.contains(&name) {
            return;
        }
        let message = if self.stage.settings.var_names().contains(&name) {
            format!("`{name}` is in `vars`, and only a parameter can stand here")
        } else {
            unknown("parameter", &name, &known)
        };
        self.errors.at(&target.root, message);
    }

    fn targets(&mut self, all_vars: &[String]) {
        let (settings, output) = (&self.stage.settings, self.stage.output());
        for entry in settings.domain.iter().chain(&settings.source).chain(&settings.fixtures) {
            self.target(&entry.target, &[]);
        }
        for var in &settings.vars {
            if let Origin::Like(target) = &var.origin {
                self.target(target, &[]);
            }
        }
        // A shared example may set a variable that only some of the relations have.
        let in_example = [all_vars, std::slice::from_ref(&output)].concat();
        for example in &settings.examples {
            let mut given = HashSet::new();
            for Assignment { target, .. } in &example.values {
                self.target(target, &in_example);
                if target.is_in_each_item() {
                    let message =
                        format!("an example gives a sequence whole, as in `{} = vec![..]`", target.root);
                    self.errors.at(target, message);
                }
                if !given.insert(&target.text) {
                    self.errors.at(target, format!("`{}` is given twice in this example", target.text));
                }
                if unraw(&target.root) == output && !target.path.is_empty() {
                    self.errors.at(target, format!("a known output is given whole, as in `{output} = 5`"));
                }
            }
        }
        for mutation in self.stage.mutations() {
            self.target(&mutation.target, &[]);
        }
        mutated_once(self.stage.mutations(), self.errors);
        for MethodCall { target, text, .. } in self.stage.method_calls() {
            self.target(target, &[]);
            if self.stage.mutations().iter().any(|mutation| mutation.target.overlaps(target)) {
                let name = &target.text;
                self.errors.at(target, format!("`{name}` is changed by `{text}` and by an entry that reads the source; use method calls alone, which run in order"));
            }
        }
    }

    /// A `rel` must read an output, and the follow-up's if and only if there is one.
    fn relation(&mut self) {
        let Some(rel) = &self.stage.rel else { return };
        let labels = self.function.given_labels(&self.stage.settings);
        let (f, text, usage) = (self.stage.output(), &rel.text, self.stage.usage(&labels));
        let shorthands = Comparison::ALL.map(Comparison::shorthand);
        let called = as_call(&rel.expr).map(|(name, _)| name.to_string()).filter(|name| *name != f);
        let message = match (&self.stage.dmo, called.and_then(|name| nearest(&name, &shorthands))) {
            (None, _) if usage.follow_up => format!(
                "`{text}` needs the follow-up `{f}2`, and there is no `dmo` to make one; add one, such as `dmo = \"Inc(a)\"`, or call `{f}(..)`"
            ),
            (None, _) if !usage.any_output() => format!(
                "`{text}` reads no output, so it says nothing about the function; use the output `{f}`, or `after(x)` for a parameter that the call changes"
            ),
            (None, _) if usage.calls.is_empty() && compares_with_itself(&rel.expr, &f, &labels) => format!(
                "`{text}` compares the output with itself; compare it with an input, with another function's result, or with `{f}(..)` on other arguments"
            ),
            (Some(_), Some(near)) if !usage.follow_up => {
                format!("`{text}` uses no follow-up; did you mean `{near}(..)`?")
            }
            (Some(dmo), None) if !usage.follow_up => format!(
                "`{text}` ignores the follow-up that `{}` makes; use its output `{f}2`, or compare that with `eq(..)`, `gt(..)` and so on",
                dmo.text
            ),
            _ => return,
        };
        self.errors.at(&rel.expr, message);
    }

    /// `types` must give every type that the signature leaves open, and no other.
    fn generics(&mut self) {
        let settings = &self.stage.settings;
        let mut known = Vec::new();
        for generic in self.function.generics() {
            let name = generic_name(generic);
            let sample = if matches!(generic, GenericParam::Const(_)) { "3" } else { "f64" };
            let is_open = self.function.open_generics(settings).any(|open| generic_name(open) == name);
            if settings.given_type(&unraw(name)).is_none() && !is_open {
                self.errors.at(
                    name,
                    format!("a test needs to know what `{name}` is; add `types({name} = {sample})`"),
                );
            }
            known.push(unraw(name));
        }
        for Parameter { label, declared } in &self.function.parameters {
            if is_opaque(declared)
                && settings.given_type(label).is_none()
                && settings.fixture(label).is_none()
            {
                let text = print::of_type(declared);
                self.errors
                    .at(declared, format!("a test needs a type for `{text}`; add `types({label} = f64)`, or build it with `fixture({label} = ..)`"));
            }
            if is_opaque(declared) || has_trait_object(declared) {
                known.push(label.trim_start_matches("r#").to_owned());
            }
        }
        for GivenType { name, .. } in
            settings.types.iter().filter(|given| !known.contains(&unraw(&given.name)))
        {
            self.errors.at(name, unknown("generic parameter", &unraw(name), &known));
        }
    }
}

/// Whether it is `f == f`, `f(a, b) <= f` or the like.
fn compares_with_itself(rel: &Expr, f: &str, labels: &[String]) -> bool {
    let source_call = format!("{f}({})", labels.join(", "));
    let text = |side| Some(print::expression(bare(side))).filter(|it| *it != source_call).unwrap_or(f.into());
    matches!(Relation::condition(rel).form, Form::Compare { left, right, .. } if text(left) == text(right))
}

/// Refuses two mutations of one place, or of a place and a part of it.
pub fn mutated_once(mutations: &[Mutation], errors: &mut Errors) {
    for (at, Mutation { target, .. }) in mutations.iter().enumerate() {
        if let Some(earlier) = mutations[..at].iter().find(|earlier| earlier.target.overlaps(target)) {
            let text = &earlier.target.text;
            errors.at(target, format!("`{text}` is mutated twice, and each entry reads the source; chain them, as in `Inc_Double({text})`, or assign: `{text} = ..`"));
        }
    }
}
