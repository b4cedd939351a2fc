//! The keys that cannot apply to a parameter which is built, by a fixture or by a history.

use super::Stage;
use crate::signature::Function;
use mr_syntax::attribute::{Assignment, Origin};
use mr_syntax::errors::Errors;
use mr_syntax::history::is_history;
use mr_syntax::scoping::free_names;
use mr_syntax::target::Target;
use mr_syntax::tokens::unraw;

pub fn check(function: &Function, stage: &Stage, errors: &mut Errors) {
    let settings = &stage.settings;
    for Assignment { target, .. } in &settings.fixtures {
        let is_part = function.names.iter().any(|name| name.ident == target.root && !name.path.is_empty());
        if is_part || !target.path.is_empty() {
            let text = &target.text;
            errors.at(target, format!("a fixture gives a whole parameter, and `{text}` is a part of one; build the whole, and draw its parts with `vars`"));
        }
    }
    let is_fixture = |target: &Target| settings.fixture(&unraw(&target.root)).is_some();
    let is_history_of = |target: &Target| settings.history(&unraw(&target.root)).is_some();
    let given = settings.examples.iter().flat_map(|example| &example.values).map(|entry| ("example", entry));
    let domains = settings.domain.iter().map(|entry| ("domain", entry));
    let sources = settings.source.iter().map(|entry| ("source", entry));
    for (key, Assignment { target, value }) in domains.chain(sources).chain(given) {
        let name = &target.root;
        if is_fixture(target) {
            errors.at(target, format!("`{name}` is a fixture, so it is not drawn and `{key}` cannot apply to it; draw what it is made from with `vars`"));
        } else if is_history_of(target) && !(key == "source" && target.path.is_empty() && is_history(value)) {
            errors.at(target, format!("`{name}` is what its `history` leaves, so `{key}` cannot apply to it; change the history's start, or choose among states with `when`"));
        }
    }
    for var in &settings.vars {
        match &var.origin {
            Origin::Like(target)
                if is_fixture(target) || (is_history_of(target) && !target.path.is_empty()) =>
            {
                let (name, text) = (&var.name, &target.text);
                errors.at(target, format!("`{text}` is not drawn, so nothing can be drawn like it; give `{name}` a type and a domain"));
            }
            _ => {}
        }
    }
    for target in stage.mutations().iter().map(|mutation| &mutation.target).filter(|it| is_fixture(it)) {
        let name = &target.root;
        errors.at(target, format!("`{name}` is a fixture, which only a method call can change; write one, as in `dmo = \"{name}.clear()\"`"));
    }
    for name in settings.valid.iter().flat_map(|valid| free_names(&valid.expr)) {
        if settings.fixture(&unraw(&name)).is_some() {
            errors.at(&name, format!("`valid` decides on a call before its fixtures are built, so it cannot read `{name}`; use `when`"));
        }
    }
}
