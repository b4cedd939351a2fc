//! Opens `compose(..)` up into the stages of one test.

use super::{Planner, Stage, Usage, merge, output_name};
use mr_syntax::attribute::Attribute;
use mr_syntax::errors::{fail, unknown};
use mr_syntax::tokens::as_call;
use syn::{Error, Expr, Ident, Result};

const MOST_STAGES: usize = 16;

impl Stage {
    /// The `E` of a `rel` that is `eq(E)`.
    pub fn expected_output(&self) -> Option<&Expr> {
        let (name, operands) = as_call(&self.rel.as_ref()?.expr)?;
        if let ([expected], true) = (&operands[..], name == "eq") { Some(expected) } else { None }
    }
}

impl Planner<'_> {
    /// The stages of a relation. `depth` counts the `compose`s around it.
    pub(super) fn stages(&self, attribute: &Attribute, depth: usize) -> Result<Vec<Stage>> {
        let Attribute { dmo, rel, .. } = attribute;
        let Some(parts) = &attribute.compose else {
            let settings = merge::over(&attribute.settings, &self.shared);
            return match (dmo, rel) {
                (Some(dmo), None) => fail(&dmo.tokens, dmo.missing_rel(&output_name(&settings))),
                _ => Ok(vec![Stage { dmo: dmo.clone(), rel: rel.clone(), settings }]),
            };
        };
        if dmo.is_some() || rel.is_some() || parts.len() < 2 {
            let message = "`compose` takes two or more named relations, and no `dmo` or `rel` of its own: `compose(swap, double)`";
            return Err(Error::new(attribute.span, message));
        }
        let mut stages = Vec::new();
        for (at, part) in parts.iter().enumerate() {
            if depth > MOST_STAGES || stages.len() > MOST_STAGES {
                let message = format!(
                    "`compose` goes round in a circle here, or chains more than {MOST_STAGES} relations"
                );
                return fail(part, message);
            }
            stages.extend(self.stages(self.relation_named(part)?, depth + 1)?);
            check_part(part, &stages[stages.len() - 1], at + 1 == parts.len())?;
        }
        for (at, stage) in stages.iter_mut().enumerate() {
            stage.settings = merge::composed(&attribute.settings, &stage.settings, at == 0);
        }
        stages[0].settings.tol = stages.iter().find_map(|stage| stage.settings.tol.clone());
        Ok(stages)
    }

    fn relation_named(&self, name: &Ident) -> Result<&Attribute> {
        let relations = self.attributes.iter().filter(|attribute| attribute.is_relation());
        if let Some(found) = relations.clone().find(|attribute| attribute.name.as_ref() == Some(name)) {
            return Ok(found);
        }
        let names: Vec<String> = relations.filter_map(|it| Some(it.name.as_ref()?.to_string())).collect();
        if names.is_empty() {
            return fail(name, format!("no relation is called `{name}`; give one `name = {name}`"));
        }
        fail(name, unknown("relation", &name.to_string(), &names))
    }
}

fn check_part(name: &Ident, stage: &Stage, is_last: bool) -> Result<()> {
    let (usage, output) = (stage.usage(&[]), stage.output());
    let gives_output = stage.expected_output().is_some_and(|it| !Usage::of(it, &output, &[]).follow_up);
    let fault = if stage.dmo.is_none() {
        "has no `dmo`, so it has no follow-up to hand on"
    } else if !is_last && !gives_output {
        "must be `eq(..)`, since the next relation needs its follow-up's output; only the last may be anything else"
    } else if !usage.calls.is_empty() || !usage.states.is_empty() || stage.dmo_mentions(&output) {
        "needs a call or a state between the two ends, and `compose` runs only the ends"
    } else {
        return Ok(());
    };
    fail(name, format!("`{name}` {fault}"))
}
