//! The faults that show when a test is held against the function's signature.

use super::usage::{COMPARISONS, Usage};
use super::{Purpose, Stage, Test};
use crate::errors::{Errors, nearest, unknown};
use crate::lists::{holds, mapped};
use crate::parse::Attribute;
use crate::parse::dmo::{Mutation, Target};
use crate::parse::settings::Origin;
use crate::signature::{Function, generic_name};
use crate::spelling;
use crate::tokens::{as_call, has_word, unraw};
use syn::GenericParam;

pub fn test(function: &Function, test: &Test, attributes: &[Attribute], errors: &mut Errors) {
    if function.output().is_none() {
        let message = "this function has no output to compare: it returns nothing and takes no `&mut`; put the attribute on a wrapper that returns what it changed";
        return errors.at(&function.signature.ident, message);
    }
    let mut all_vars = Vec::new();
    for attribute in attributes {
        all_vars.append(&mut attribute.settings.var_names());
    }
    for stage in &test.stages {
        let mut check = Check { function, stage, errors };
        check.names(matches!(test.purpose, Purpose::Relation));
        check.targets(&all_vars);
        check.relation();
    }
    Check { function, stage: &test.stages[0], errors }.generics();
}

struct Check<'a> {
    function: &'a Function,
    stage: &'a Stage,
    errors: &'a mut Errors,
}

impl Check<'_> {
    fn parameters(&self) -> Vec<String> {
        mapped(&self.function.names, |name| unraw(&name.ident))
    }

    fn names(&mut self, is_relation: bool) {
        let output = self.stage.output();
        let is_output = |name: &str| name == output || name.strip_suffix('2') == Some(&output);
        for name in &self.function.names {
            let other = if output == "y" { "out" } else { "y" };
            if is_output(&unraw(&name.ident)) && (is_relation || !self.stage.settings.examples.is_empty()) {
                self.errors.at(&name.ident, &format!("the parameter `{}` has the name of an output; add `output = {other}` to call the outputs `{other}` and `{other}2`", name.ident));
            }
        }
        for var in &self.stage.settings.vars {
            if is_output(&unraw(&var.name)) || holds(&self.parameters(), &unraw(&var.name)) {
                self.errors.at(
                    &var.name,
                    &format!("`{}` is a parameter or an output already; `vars` needs a new name", var.name),
                );
            }
        }
    }

    fn known(&mut self, target: &Target, also: &[String]) {
        let (name, mut known) = (unraw(&target.root), self.parameters());
        known.append(&mut also.to_vec());
        if holds(&known, &name) {
            return;
        }
        let message = if holds(&self.stage.settings.var_names(), &name) {
            format!("`{name}` is in `vars`, and only a parameter can stand here")
        } else {
            unknown("parameter", &name, &known)
        };
        self.errors.at(&target.root, &message);
    }

    fn targets(&mut self, all_vars: &[String]) {
        let settings = &self.stage.settings;
        for bound in &settings.domain {
            self.known(&bound.target, &[]);
        }
        for bound in &settings.source {
            self.known(&bound.target, &[]);
        }
        for var in &settings.vars {
            if let Origin::Like(target) = &var.origin {
                self.known(target, &[]);
            }
        }
        // A shared example may set a variable that only some of the relations have.
        let mut in_example = all_vars.to_vec();
        in_example.push(self.stage.output());
        for example in &settings.examples {
            let mut given = Vec::new();
            for value in &example.values {
                self.known(&value.target, &in_example);
                if holds(&given, &value.target.text) {
                    self.errors.at(
                        &value.target,
                        &format!("`{}` is given twice in this example", value.target.text),
                    );
                }
                given.push(value.target.text.clone());
                if unraw(&value.target.root) == self.stage.output() && !value.target.steps.is_empty() {
                    self.errors.at(
                        &value.target,
                        &format!("a known output is given whole, as in `{} = 5`", self.stage.output()),
                    );
                }
            }
        }
        if let Some(dmo) = &self.stage.dmo {
            for mutation in &dmo.mutations {
                self.known(&mutation.target, &[]);
            }
            mutated_once(&dmo.mutations, self.errors);
        }
    }

    fn relation(&mut self) {
        let Some(rel) = &self.stage.rel else { return };
        let (f, labels) = (self.stage.output(), self.function.labels());
        let usage = Usage::of(&rel.expr, &f, &labels);
        let near = match as_call(&rel.expr) {
            Some((function, _)) if *function != f => nearest(&function.to_string(), &COMPARISONS),
            _ => None,
        };
        let message = match (&self.stage.dmo, near) {
            (None, _) if usage.follow_up => format!(
                "`{}` needs the follow-up `{f}2`, and there is no `dmo` to make one; add one, such as `dmo = \"Inc(a)\"`, or call `{f}(..)`",
                rel.text
            ),
            (None, _) if usage.calls == 0 => format!(
                "`{}` uses no follow-up, so it is no metamorphic relation; add a `dmo` and use `{f}2`, or call `{f}(..)` with other arguments",
                rel.text
            ),
            (Some(_), Some(near)) if !usage.follow_up => {
                format!("`{}` uses no follow-up; did you mean `{near}(..)`?", rel.text)
            }
            (Some(dmo), _) if !usage.follow_up => format!(
                "`{}` ignores the follow-up that `{}` makes; use its output `{f}2`, or compare that with `eq(..)`, `gt(..)` and so on",
                rel.text, dmo.text
            ),
            _ => return,
        };
        self.errors.at(&rel.expr, &message);
    }

    fn generics(&mut self) {
        let types = &self.stage.settings.types;
        let is_given = |name: &str| self.stage.settings.given_type(name).is_some();
        let mut known = Vec::new();
        for generic in self.function.generics() {
            let name = generic_name(generic);
            let sample = if matches!(generic, GenericParam::Const(_)) { "3" } else { "f64" };
            if !is_given(&unraw(name)) {
                self.errors.at(
                    name,
                    &format!("a test needs to know what `{name}` is; add `types({name} = {sample})`"),
                );
            }
            known.push(unraw(name));
        }
        for parameter in &self.function.parameters {
            let (label, declared) = (
                parameter.label.strip_prefix("r#").unwrap_or(&parameter.label),
                spelling::of_type(&parameter.declared),
            );
            let is_opaque = has_word(&parameter.declared, "impl")
                || declared.starts_with('&')
                    && has_word(&parameter.declared, "dyn")
                    && !declared.contains("<dyn");
            if is_opaque && !is_given(label) {
                self.errors.at(
                    &parameter.declared,
                    &format!("a test needs a type for `{declared}`; add `types({} = f64)`", parameter.label),
                );
            }
            if is_opaque || has_word(&parameter.declared, "dyn") {
                known.push(label.to_owned());
            }
        }
        for (name, _) in types {
            if !holds(&known, &unraw(name)) {
                self.errors.at(name, &unknown("generic parameter", &unraw(name), &known));
            }
        }
    }
}

pub fn mutated_once(mutations: &[Mutation], errors: &mut Errors) {
    let lies_in = |inner: &Target, outer: &Target| {
        let rest = inner.text.strip_prefix(outer.text.as_str()).map(str::as_bytes);
        matches!(rest, Some([] | [b'.' | b'[', ..]))
    };
    for (at, Mutation { target, .. }) in mutations.iter().enumerate() {
        if let Some(earlier) = mutations[..at]
            .iter()
            .find(|earlier| lies_in(target, &earlier.target) || lies_in(&earlier.target, target))
        {
            let text = &earlier.target.text;
            errors.at(target, &format!("`{text}` is mutated twice, and each entry reads the source; chain them, as in `Inc_Double({text})`, or assign: `{text} = ..`"));
        }
    }
}
