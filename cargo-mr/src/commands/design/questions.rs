//! Getting each of the tester's choices, from a flag or else by a question.

use anyhow::{Context, Result, bail, ensure};
use mr_syntax::dmo::Dmo;
use mr_syntax::operator::{Action, MappingRule, OPERATORS};
use mr_syntax::print;
use mr_syntax::tokens::has_word;
use syn::Expr;

use super::Choices;
use super::prompt::{Prompt, numbered};
use crate::design::operators::{self, Choice};
use crate::design::{Draft, Inputs, Kind, Output, Place, expression, rules};
use crate::{text, ui};

/// Asks for what the flags leave open.
pub struct Questions<'a> {
    pub inputs: &'a Inputs,
    pub output: &'a Output,
    pub prompt: &'a mut Prompt,
}

/// A `dmo`, and the `vars` that it needs.
type Operation = (Dmo, Option<String>);

impl Questions<'_> {
    /// `earlier` is a draft that the tester wants to change.
    pub fn draft(&mut self, given: &Choices, earlier: Option<&Draft>) -> Result<Draft> {
        let (dmo, drawn) = match &given.dmo {
            Some(text) => {
                (operators::dmo(text, self.inputs).with_context(|| format!("--dmo {text:?}"))?, None)
            }
            None => self.operation(earlier)?,
        };
        let vars = given.vars.clone().into_iter().chain(drawn).reduce(|all, next| format!("{all}, {next}"));
        // A tester who gives the rule by flags has had the chance to give the optional ones too.
        let named = given.rule();
        let field = match &given.field {
            Some(text) => Some(field(text)?),
            None if named.is_none() => self.field()?,
            None => None,
        };
        let rule = match named {
            Some(text) => rules::named(text, &dmo, &self.output.name)?,
            None => self.rule(&dmo, field.as_deref())?,
        };
        let [k, g] = self.blanks(rule, given, field.as_deref())?;
        let when = match &given.when {
            Some(text) => Some(expression(text)?),
            None if named.is_none() => self.condition(&dmo, rule)?,
            None => None,
        };
        Ok(Draft { dmo, vars, field, rule, k, g, when })
    }

    fn operation(&mut self, earlier: Option<&Draft>) -> Result<Operation> {
        enum Answer {
            Operator(Choice),
            Whole(Operation),
            List,
        }
        let (inputs, choices) = (self.inputs, operators::applicable(self.inputs));
        let row = |choice: &Choice| {
            let paths: Vec<&str> = choice.targets(inputs).iter().map(|place| &*place.path).collect();
            vec![choice.call(), choice.effect(), format!("for {}", text::fit(&paths.join(", "), 40, ".."))]
        };
        let question = match earlier {
            Some(earlier) => format!("Operator (Enter keeps {}, and ? lists them):", earlier.dmo.text),
            None if choices.is_empty() => {
                ui::note("no operator of the table applies to these inputs");
                "A change such as `x = other(x)` or `self.push(1)`:".to_owned()
            }
            None => {
                self.prompt.menu("How does the input change?", choices.iter().map(row));
                "Operator (or a whole change, such as `x = 3*x`):".to_owned()
            }
        };
        let read = |answer: &str| {
            if let Some(earlier) = earlier.filter(|_| answer.is_empty()) {
                return Ok(Answer::Whole((earlier.dmo.clone(), earlier.vars.clone())));
            }
            if answer == "?" {
                return Ok(Answer::List);
            }
            let by_name = choices.iter().find(|choice| choice.name().eq_ignore_ascii_case(answer));
            match numbered(answer, &choices)?.or(by_name) {
                Some(choice) => Ok(Answer::Operator(choice.clone())),
                None if OPERATORS.iter().any(|it| it.name.eq_ignore_ascii_case(answer)) => {
                    bail!("`{answer}` applies to none of this function's inputs")
                }
                None => Ok(Answer::Whole((operators::dmo(answer, inputs)?, None))),
            }
        };
        match self.prompt.ask(
            &question,
            "--dmo with an operator and its input, as in --dmo 'Inc(x)'",
            read,
        )? {
            Answer::Whole(operation) => Ok(operation),
            Answer::Operator(choice) => self.operands(&choice),
            Answer::List => self.operation(None),
        }
    }

    fn operands(&mut self, choice: &Choice) -> Result<Operation> {
        let targets = self.targets(choice)?;
        let mut operands: Vec<String> = targets.iter().map(|place| place.path.clone()).collect();
        let mut vars = None;
        if let Some(name) = choice.operand() {
            let takes_item = matches!(choice.action(), Some(Action::Grow(growth)) if !growth.takes_count());
            let mut free = ["item", "new_item"].into_iter().filter(|it| self.inputs.place(it).is_none());
            let drawn = free.next().filter(|_| takes_item);
            let hint = drawn.map_or(String::new(), |drawn| format!(" (Enter draws one, called `{drawn}`)"));
            let read = |answer: &str| match drawn.filter(|_| answer.is_empty()) {
                Some(drawn) => {
                    let each = if targets[0].kind == Kind::Text { "" } else { "[..]" };
                    Ok((drawn.to_owned(), Some(format!("{drawn} = like({}{each})", targets[0].path))))
                }
                None => Ok((print::expression(&expression(answer)?), None)),
            };
            let (operand, needed) = self.prompt.ask(&format!("The {name}{hint}:"), "--dmo", read)?;
            operands.push(operand);
            vars = needed;
        }
        Ok((operators::dmo(&format!("{}({})", choice.name(), operands.join(", ")), self.inputs)?, vars))
    }

    fn targets(&mut self, choice: &Choice) -> Result<Vec<Place>> {
        let places: Vec<Place> = choice.targets(self.inputs).into_iter().cloned().collect();
        let (counts, question) = match (choice.action(), choice.operand()) {
            (Some(Action::Swap), _) => (2..=2, "Two inputs:"),
            (_, Some(_)) => (1..=1, "One input:"),
            _ => (1..=usize::MAX, "One input, or several:"),
        };
        if places.len() == *counts.start() {
            return Ok(places);
        }
        let title = format!("What does {} change?", choice.name());
        self.prompt.menu(&title, places.iter().map(|place| vec![place.path.clone()]));
        self.prompt.ask(question, "--dmo", |answer| {
            let mut chosen: Vec<Place> = Vec::new();
            for word in answer.split([' ', ',']).filter(|word| !word.is_empty()) {
                let place = numbered(word, &places)?.or(places.iter().find(|place| place.path == word));
                let place = place.with_context(|| format!("`{word}` is not in the list"))?;
                ensure!(
                    chosen.iter().all(|other| other.path != place.path),
                    "`{}` is given twice",
                    place.path
                );
                chosen.push(place.clone());
            }
            let wanted = text::count(*counts.start(), "input");
            ensure!(counts.contains(&chosen.len()), "`{}` takes {wanted}", choice.name());
            if let (Some(Action::Swap), [first, second]) = (choice.action(), &chosen[..]) {
                ensure!(operators::can_swap(first, second), "`Swap` takes two inputs of one type");
            }
            Ok(chosen)
        })
    }

    fn field(&mut self) -> Result<Option<String>> {
        let fields = self.output.fields();
        if fields.is_empty() {
            return Ok(None);
        }
        if !self.prompt.can_ask() {
            ui::note(format_args!(
                "for a rule about a part of the output, give --field: {}",
                fields.join(", ")
            ));
            return Ok(None);
        }
        let parts: Vec<Option<&str>> = [None].into_iter().chain(fields.into_iter().map(Some)).collect();
        let rows = parts.iter().map(|part| vec![part.unwrap_or("all of it").to_owned()]);
        self.prompt.menu("Which part of the output is the rule about?", rows);
        self.prompt.ask("Part (Enter for all of it):", "--field", |answer| match answer {
            "" => Ok(None),
            _ => numbered(answer, &parts)?
                .map_or_else(|| field(answer).map(Some), |it| Ok(it.map(String::from))),
        })
    }

    fn rule(&mut self, dmo: &Dmo, field: Option<&str>) -> Result<MappingRule> {
        let (f, mut offered) = (&self.output.name, rules::of(dmo));
        offered.retain(|rule| self.output.suits(field, *rule));
        let row = |&rule: &MappingRule| {
            vec![rules::name(rule).into(), rule.template(f), rules::meaning(rule).into()]
        };
        let title = format!("By the specification, what does {} do after {}?", subject(field), dmo.text);
        self.prompt.menu(&title, offered.iter().map(row));
        self.prompt.ask("Mapping rule:", "--rule with one of these names", |answer| {
            numbered(answer, &offered)?.map_or_else(|| rules::named(answer, dmo, f), |rule| Ok(*rule))
        })
    }

    /// `k` and `g`. A `g` that is not given is 0 if `-k` is.
    fn blanks(
        &mut self,
        rule: MappingRule,
        given: &Choices,
        field: Option<&str>,
    ) -> Result<[Option<Expr>; 2]> {
        let (f, template) = (&self.output.name, rule.template(&self.output.name));
        ensure!(rule.has_k() || given.k.is_none(), "the rule `{template}` has no `k`");
        ensure!(rule.has_g() || given.g.is_none(), "the rule `{template}` has no `g`");
        let read = |text: &str| {
            let blank = expression(text)?;
            ensure!(
                !has_word(&blank, &format!("{f}2")),
                "`{f}2` is what the rule predicts, so it cannot be a part of it"
            );
            Ok(blank)
        };
        let (mut k, mut g) =
            (given.k.as_deref().map(read).transpose()?, given.g.as_deref().map(read).transpose()?);
        if self.prompt.can_ask() && rule.has_g() && k.is_none() && g.is_none() {
            let subject = subject(field);
            self.prompt.show(format_args!(
                "\nFill in {template}. {f} is {subject} before the change, and an input's name is its value before the change.\n"
            ));
        }
        if rule.has_k() && k.is_none() {
            k = Some(self.prompt.ask("k =", &format!("-k, for the rule `{template}`"), read)?);
        }
        if rule.has_g() && g.is_none() && given.k.is_none() {
            let or_zero = |text: &str| read(if text.is_empty() { "0" } else { text });
            g = Some(self.prompt.ask(
                "g (Enter for 0) =",
                &format!("-g, for the rule `{template}`"),
                or_zero,
            )?);
        }
        Ok([k, g])
    }

    fn condition(&mut self, dmo: &Dmo, rule: MappingRule) -> Result<Option<Expr>> {
        let advice = self.inputs.turning_point(dmo).filter(|_| rule.comparison().is_order());
        self.prompt.show(advice.map_or("\n".to_owned(), |advice| format!("\n{advice}.\n")));
        let read = |answer: &str| (!answer.is_empty()).then(|| expression(answer)).transpose();
        self.prompt.ask("A condition on the inputs before the change (Enter for none):", "--when", read)
    }
}

fn subject(field: Option<&str>) -> String {
    field.map_or("the output".to_owned(), |field| format!("the output's {field}"))
}

/// Checks what is to follow `f.` in the relation.
fn field(text: &str) -> Result<String> {
    match expression(&format!("f.{}", text.trim_start_matches('.'))) {
        Ok(access @ (Expr::Field(_) | Expr::MethodCall(_) | Expr::Index(_))) => {
            Ok(print::expression(&access)[2..].to_owned())
        }
        _ => bail!("`{text}` is not a part of the output, as `total`, `0` and `len()` could be"),
    }
}
