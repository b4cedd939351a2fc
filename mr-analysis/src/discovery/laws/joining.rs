//! What joining two sequences does to the output.

use mr_runtime::value::{CollectionKind, ShapeKind, Value};

use super::claim::{Change, Claim, Group};
use super::growth::{Direction, containments};
use super::search::Search;
use super::values::{is_numbers, joined, sum};
use crate::discovery::{Law, Stopped};

/// Two texts are joined with nothing, and else with one of these between them.
const SEPARATORS: [&str; 3] = [" ", "\n", ","];

pub(super) fn try_laws(search: &mut Search) -> Result<(), Stopped> {
    let outline = search.outline;
    let mut sequences = Vec::new();
    for (at, operand) in outline.changeable() {
        let ShapeKind::Collection { kind, .. } = operand.shape.kind else { continue };
        if matches!(kind, CollectionKind::List | CollectionKind::Text) {
            sequences.push(at);
        }
        if kind != CollectionKind::Map && !search.is_mirrored(at) {
            try_appending(search, at, kind == CollectionKind::Text)?;
        }
    }
    match sequences[..] {
        [a, b] if outline.operands[a].shape.type_name == outline.operands[b].shape.type_name => {
            try_both(search, a, b)
        }
        _ => Ok(()),
    }
}

fn try_appending(search: &mut Search, at: usize, is_text: bool) -> Result<(), Stopped> {
    let outline = search.outline;
    let (xs, more, tails) = (&outline.operands[at].name, outline.free_name("more"), search.others(at));
    // The greatest of no items is `None`, which joins with nothing.
    let needs_items = search.is_absent.is_some()
        && search.sources.iter().all(|it| it.input[at].length() != Some(0) || it.answer.value().is_none());
    let (of_tail, tail_call) = (search.calls_with(at, &tails)?, outline.call(&[(at, &more)]));
    let change = |dmo: String| Change {
        title: format!("append {xs}"),
        dmo,
        vars: Some(format!("{more} = like({xs})")),
        when: needs_items.then(|| format!("!{xs}.is_empty() && !{more}.is_empty()")),
    };
    let groups_with = |search: &mut Search, separator: &str| {
        let whole = search.calls(|index, input, _| {
            let has_items = input[at].length() != Some(0) && tails[index].length() != Some(0);
            let head = joined(&input[at], &Value::Str(separator.to_owned()))
                .filter(|_| has_items || !needs_items)?;
            joined(&head, &tails[index]).map(|both| input[at] = both)
        })?;
        Ok(search.groups(&[], &[whole, of_tail.clone()]))
    };

    let (plain, groups) = (change(format!("Append({xs}, {more})")), groups_with(search, "")?);
    if search.propose(at, &plain, &groups, &joinings(search, &tail_call, "")).is_some() {
        return Ok(());
    }
    for separator in SEPARATORS.into_iter().filter(|_| is_text) {
        let change = change(format!("{xs} = [&*{xs}, &*{more}].join({separator:?})"));
        let groups = groups_with(search, separator)?;
        if search.propose(at, &change, &groups, &joinings(search, &tail_call, separator)).is_some() {
            return Ok(());
        }
    }
    if !search.knows(Law::Containment, at) && !search.knows(Law::SameItems, at) {
        search.propose(at, &plain, &groups, &containments(search, Direction::Grows));
    }
    Ok(())
}

/// How the output for a whole might follow from those for its head, `f`, and for its tail.
fn joinings(search: &Search, tail_call: &str, separator: &'static str) -> Vec<Claim<'static>> {
    let (likeness, [f, _], g) = (search.likeness, search.inner_outputs(), search.inner(tail_call));
    let gives = |expected: String, join: fn(&Value, &Value) -> Option<Value>| {
        Claim::new(Law::Concatenation, format!("eq({expected})"), move |it| {
            join(it.f(), &it.outputs[2]).is_some_and(|joined| likeness.same(it.f2(), &joined))
        })
    };
    let added = || gives(format!("{} + {tail_call}", search.outline.output), |f, g| Some(sum(f, g)));
    match search.outputs().next() {
        Some(Value::Int(_) | Value::Float(_)) => vec![
            added(),
            gives(format!("{f}*{g}"), |f, g| Some(Value::Float(f.as_f64()? * g.as_f64()?))),
            gives(format!("{f}.max({g})"), |f, g| {
                Some(if f.as_f64()? >= g.as_f64()? { f } else { g }.clone())
            }),
            gives(format!("{f}.min({g})"), |f, g| {
                Some(if f.as_f64()? <= g.as_f64()? { f } else { g }.clone())
            }),
            gives(format!("{f} ^ {g}"), |f, g| match (f, g) {
                (Value::Int(f), Value::Int(g)) => Some(Value::Int(f ^ g)),
                _ => None,
            }),
        ],
        Some(Value::Bool(_)) => vec![
            gives(format!("{f} && {g}"), |f, g| Some(if *f == Value::Bool(true) { g } else { f }.clone())),
            gives(format!("{f} || {g}"), |f, g| Some(if *f == Value::Bool(true) { f } else { g }.clone())),
        ],
        Some(Value::Str(_)) if !separator.is_empty() => joined_texts(&f, &g, separator),
        Some(Value::List(_) | Value::Str(_)) => {
            let forwards = gives(format!("[{f}, {g}].concat()"), joined);
            let backwards = gives(format!("[{g}, {f}].concat()"), |f, g| joined(g, f));
            let added = search.outputs().all(is_numbers).then(added);
            [forwards, backwards]
                .into_iter()
                .chain(added)
                .chain(joined_by_an_argument(search, &f, &g))
                .collect()
        }
        Some(Value::Set(_)) if !search.gives_maps() => vec![gives(format!("&{f} | &{g}"), joined)],
        Some(Value::Tuple(_)) if search.outputs().all(is_numbers) => vec![added()],
        _ => Vec::new(),
    }
}

/// That two texts come out joined by the separator that went in, or by another, as in a slug.
fn joined_texts(f: &str, g: &str, separator: &'static str) -> Vec<Claim<'static>> {
    let claims = [separator, "-", "_", ""].into_iter().flat_map(|joint| {
        let rel = format!("eq([{f}, {g}].join({joint:?}))");
        let is_joined = move |it: &Group| {
            let head = joined(it.f(), &Value::Str(joint.to_owned()));
            head.and_then(|head| joined(&head, &it.outputs[2])).as_ref() == Some(it.f2())
        };
        let unless_empty = format!("{f}.is_empty() || {g}.is_empty() || {rel}");
        [
            Claim::new(Law::Concatenation, rel, is_joined),
            Claim::partial(Law::Concatenation, unless_empty, move |it| has_both(it).then(|| is_joined(it))),
        ]
    });
    claims.collect()
}

/// That two texts come out joined by a text among the arguments, as those of `join` do.
fn joined_by_an_argument(search: &Search, f: &str, g: &str) -> Vec<Claim<'static>> {
    let operands = search.outline.operands.iter().enumerate();
    let texts = operands.filter(|(_, it)| !it.ty.is_empty() && it.collection() == Some(CollectionKind::Text));
    let claims = texts.map(|(at, joint)| {
        let rel = format!("{f}.is_empty() || {g}.is_empty() || eq([{f}, {g}].join(&*{}))", joint.name);
        Claim::partial(Law::Concatenation, rel, move |it| {
            let whole = joined(it.f(), &it.input[at]).and_then(|head| joined(&head, &it.outputs[2]));
            has_both(it).then(|| whole.as_ref() == Some(it.f2()))
        })
    });
    claims.collect()
}

/// Whether neither the head nor the tail gave an empty output.
fn has_both(group: &Group) -> bool {
    group.f().length() != Some(0) && group.outputs[2].length() != Some(0)
}

/// Puts the same items before two sequences, and then after them.
fn try_both(search: &mut Search, first: usize, second: usize) -> Result<(), Stopped> {
    let (outline, likeness, [f, _]) = (search.outline, search.likeness, search.inner_outputs());
    let (a, b, more) = (&outline.operands[first], &outline.operands[second].name, outline.free_name("more"));
    let vars = [search.others(first)];
    for (operator, is_before) in [("Prepend", true), ("Append", false)] {
        let join =
            move |old: &Value, more: &Value| if is_before { joined(more, old) } else { joined(old, more) };
        let groups = search.follow_ups(&vars, |index, input, _| {
            [first, second]
                .into_iter()
                .try_for_each(|at| join(&input[at], &vars[0][index]).map(|new| input[at] = new))
        })?;
        let length = if a.collection() == Some(CollectionKind::Text) { "chars().count()" } else { "len()" };
        let (own, added) = (format!("&{f}[..]"), format!("&{more}[..]"));
        let parts = if is_before { [added, own] } else { [own, added] }.join(", ");
        let claims = [
            search.unchanged(Law::Invariance),
            Claim::new(Law::PassesThrough, format!("eq({f} + {more}.{length})"), |it: &Group| {
                let step = it.f2().as_f64().zip(it.f().as_f64()).map(|(new, old)| new - old);
                step == it.vars[0].length().map(|length| length as f64)
            }),
            Claim::new(Law::PassesThrough, format!("eq([{parts}].concat())"), move |it| {
                join(it.f(), &it.vars[0]).is_some_and(|joined| likeness.same(it.f2(), &joined))
            }),
        ];
        let change = Change {
            title: format!("{operator} both"),
            dmo: format!("{operator}({}, {more}), {operator}({b}, {more})", a.name),
            vars: Some(format!("{more} = like({})", a.name)),
            when: None,
        };
        search.propose(first, &change, &groups, &claims);
    }
    Ok(())
}
