//! Functions that look for something in a list or a text.

use mr_runtime::value::{CollectionKind, Precision, ShapeKind, Value};

use super::claim::{Change, Claim, Standing};
use super::outline::Operand;
use super::search::{Answer, Search};
use super::values::items;
use crate::discovery::{Law, Stopped};

pub(super) fn try_laws(search: &mut Search) -> Result<(), Stopped> {
    let outline = search.outline;
    let parameters =
        || outline.operands.iter().enumerate().filter(|(_, it)| !it.ty.is_empty() && it.is_transparent());
    let gives_an_index =
        outline.output_type.contains("usize") && search.outputs().all(|it| matches!(it, Value::Int(_)));
    for (at, whole) in parameters() {
        let ShapeKind::Collection { kind: CollectionKind::List | CollectionKind::Text, item, .. } =
            &whole.shape.kind
        else {
            continue;
        };
        let is_sought = |&(other, it): &(usize, &Operand)| {
            other != at && [&item.type_name, &whole.shape.type_name].contains(&&it.shape.type_name)
        };
        let mut claims = Vec::new();
        for (sought, _) in parameters().filter(is_sought) {
            claims.push(stands_at(search, at, sought));
            if whole.may_change {
                try_planting(search, at, sought)?;
            }
        }
        if matches!(item.kind, ShapeKind::Number(Precision::Integer, _)) {
            claims.extend(extremes(search, at));
        }
        if gives_an_index {
            search.propose(at, &Change::default(), &search.groups(&[], &[]), &claims);
        }
    }
    Ok(())
}

/// What is sought, as a run of items.
fn run_of(whole: &Operand, sought: &Operand) -> fn(&Value) -> Vec<Value> {
    if whole.shape.type_name == sought.shape.type_name { items } else { |item| vec![item.clone()] }
}

/// The items from an index on. That of a text counts bytes.
fn rest(whole: &Value, index: &Value) -> Option<Vec<Value>> {
    let index = index.as_f64()? as usize;
    match whole {
        Value::Str(text) => Some(text.get(index..)?.chars().map(Value::Char).collect()),
        _ => Some(items(whole).get(index..)?.to_vec()),
    }
}

/// That the output is the index of what was sought.
fn stands_at(search: &Search, at: usize, sought: usize) -> Claim<'static> {
    let ([f, _], operands) = (search.inner_outputs(), &search.outline.operands);
    let (whole, part) = (&operands[at], &operands[sought]);
    let (xs, x, run) = (&whole.name, &part.name, run_of(whole, part));
    let starts = |start: String| format!("{xs}.get({f}..).is_some_and(|it| it.starts_with({start}))");
    let rel = match (whole.collection(), whole.shape.type_name == part.shape.type_name) {
        (_, true) => starts(format!("&{x}[..]")),
        (Some(CollectionKind::Text), false) => starts(x.clone()),
        _ => format!("{xs}.get({f}) == Some(&{x})"),
    };
    Claim::partial(Law::Lookup, search.if_present(rel), move |it| {
        let run = run(&it.input[sought]);
        (!run.is_empty()).then(|| rest(&it.input[at], it.f()).is_some_and(|rest| rest.starts_with(&run)))
    })
}

/// That the output is the index of the greatest number, or of the least.
fn extremes(search: &Search, at: usize) -> [Claim<'static>; 2] {
    let ([f, _], xs) = (search.inner_outputs(), &search.outline.operands[at].name);
    [("max", f64::max as fn(f64, f64) -> f64), ("min", f64::min)].map(|(method, pick)| {
        let rel = search.if_present(format!("{xs}.get({f}) == {xs}.iter().{method}()"));
        Claim::new(Law::Lookup, rel, move |it| {
            let extreme = items(&it.input[at]).iter().filter_map(Value::as_f64).reduce(pick);
            rest(&it.input[at], it.f()).and_then(|rest| rest.first()?.as_f64()) == extreme
        })
    })
}

/// That what is sought is found, once it has been appended.
fn try_planting(search: &mut Search, at: usize, sought: usize) -> Result<(), Stopped> {
    let (outline, [_, f2]) = (search.outline, search.inner_outputs());
    let (whole, part) = (&outline.operands[at], &outline.operands[sought]);
    let (missed, rel) = match search.is_absent {
        Some("is_none") => (Answer::Refused, format!("{}2.is_some()", outline.output)),
        Some(_) => (Answer::Refused, format!("{}2.is_ok()", outline.output)),
        None => (Answer::Gave(Value::Bool(false)), f2),
    };
    if !search.sources.iter().any(|source| source.answer == missed) {
        return Ok(());
    }
    let run = run_of(whole, part);
    let answers = search.calls(|_, input, _| {
        let planted = input[at].with_items([items(&input[at]), run(&input[sought])].concat());
        planted.map(|new| input[at] = new)
    })?;
    let failed = answers.iter().filter(|it| **it == missed || **it == Answer::Panicked).count();
    let pairs = search.sources.iter().zip(&answers);
    let held = pairs.filter(|(source, answer)| source.answer == missed && answer.value().is_some()).count();
    if Standing::of(Law::Lookup, held, failed) == Standing::Holds {
        search
            .found
            .push(Change::by(format!("Append({}, {})", whole.name, part.name)).candidate(Law::Lookup, &rel));
    }
    Ok(())
}
