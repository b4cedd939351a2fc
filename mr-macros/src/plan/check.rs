//! The faults that show when a test is held against the function's signature.

use super::usage::{COMPARISONS, Usage};
use super::{Purpose, Stage, Test};
use crate::errors::{Errors, nearest, unknown};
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
    let all_vars: Vec<String> = attributes
        .iter()
        .flat_map(|attribute| &attribute.settings.vars)
        .map(|var| unraw(&var.name))
        .collect();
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
        self.function.names.iter().map(|name| unraw(&name.ident)).collect()
    }

    fn names(&mut self, is_relation: bool) {
        let output = self.stage.output();
        let is_output = |name: &str| name == output || name.strip_suffix('2') == Some(&output);
        for name in self.function.names.iter().filter(|name| is_output(&unraw(&name.ident))) {
            let other = if output == "y" { "out" } else { "y" };
            if is_relation || !self.stage.settings.examples.is_empty() {
                self.errors.at(&name.ident, format!("the parameter `{}` has the name of an output; add `output = {other}` to call the outputs `{other}` and `{other}2`", name.ident));
            }
        }
        for var in &self.stage.settings.vars {
            if is_output(&unraw(&var.name)) || self.parameters().contains(&unraw(&var.name)) {
                self.errors.at(
                    &var.name,
                    format!("`{}` is a parameter or an output already; `vars` needs a new name", var.name),
                );
            }
        }
    }

    fn known(&mut self, target: &Target, also: &[String]) {
        let (name, known) = (unraw(&target.root), [self.parameters(), also.to_vec()].concat());
        if known.contains(&name) {
            return;
        }
        let is_var = self.stage.settings.vars.iter().any(|var| unraw(&var.name) == name);
        let message = if is_var {
            format!("`{name}` is in `vars`, and only a parameter can stand here")
        } else {
            unknown("parameter", &name, &known)
        };
        self.errors.at(&target.root, message);
    }

    fn targets(&mut self, all_vars: &[String]) {
        let settings = &self.stage.settings;
        let likes = settings
            .vars
            .iter()
            .filter_map(|var| if let Origin::Like(target) = &var.origin { Some(target) } else { None });
        for target in settings.domain.iter().chain(&settings.source).map(|bound| &bound.target).chain(likes) {
            self.known(target, &[]);
        }
        // A shared example may set a variable that only some of the relations have.
        let in_example = [all_vars, &[self.stage.output()]].concat();
        for example in &settings.examples {
            for (at, value) in example.values.iter().enumerate() {
                self.known(&value.target, &in_example);
                if example.values[..at].iter().any(|earlier| earlier.target.text == value.target.text) {
                    self.errors
                        .at(&value.target, format!("`{}` is given twice in this example", value.target.text));
                }
                if unraw(&value.target.root) == self.stage.output() && !value.target.steps.is_empty() {
                    self.errors.at(
                        &value.target,
                        format!("a known output is given whole, as in `{} = 5`", self.stage.output()),
                    );
                }
            }
        }
        if let Some(dmo) = &self.stage.dmo {
            dmo.mutations.iter().for_each(|mutation| self.known(&mutation.target, &[]));
            mutated_once(&dmo.mutations, self.errors);
        }
    }

    fn relation(&mut self) {
        let Some(rel) = &self.stage.rel else { return };
        let (f, labels) = (self.stage.output(), self.function.labels());
        let usage = Usage::of(&rel.expr, &f, &labels);
        let near = as_call(&rel.expr)
            .and_then(|(function, _)| nearest(&function.to_string(), COMPARISONS).filter(|_| *function != f));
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
        self.errors.at(&rel.expr, message);
    }

    fn generics(&mut self) {
        let types = &self.stage.settings.types;
        let is_given = |name: &str| types.iter().any(|(given, _)| unraw(given) == name);
        let mut known = Vec::new();
        for generic in self.function.generics() {
            let name = generic_name(generic);
            let sample = if matches!(generic, GenericParam::Const(_)) { "3" } else { "f64" };
            if !is_given(&unraw(name)) {
                self.errors.at(
                    name,
                    format!("a test needs to know what `{name}` is; add `types({name} = {sample})`"),
                );
            }
            known.push(unraw(name));
        }
        for parameter in &self.function.parameters {
            let (label, declared) =
                (parameter.label.trim_start_matches("r#"), spelling::of_type(&parameter.declared));
            let is_opaque = has_word(&parameter.declared, "impl")
                || declared.starts_with('&')
                    && has_word(&parameter.declared, "dyn")
                    && !declared.contains("<dyn");
            if is_opaque && !is_given(label) {
                self.errors.at(
                    &parameter.declared,
                    format!("a test needs a type for `{declared}`; add `types({} = f64)`", parameter.label),
                );
            }
            known.extend((is_opaque || has_word(&parameter.declared, "dyn")).then(|| label.to_owned()));
        }
        for (name, _) in types.iter().filter(|(name, _)| !known.contains(&unraw(name))) {
            self.errors.at(name, unknown("generic parameter", &unraw(name), &known));
        }
    }
}

pub fn mutated_once(mutations: &[Mutation], errors: &mut Errors) {
    let lies_in = |inner: &Target, outer: &Target| {
        inner
            .text
            .strip_prefix(&outer.text)
            .is_some_and(|rest| rest.is_empty() || rest.starts_with(['.', '[']))
    };
    for (at, Mutation { target, .. }) in mutations.iter().enumerate() {
        if let Some(earlier) = mutations[..at]
            .iter()
            .find(|earlier| lies_in(target, &earlier.target) || lies_in(&earlier.target, target))
        {
            let text = &earlier.target.text;
            errors.at(target, format!("`{text}` is mutated twice, and each entry reads the source; chain them, as in `Inc_Double({text})`, or assign: `{text} = ..`"));
        }
    }
}
