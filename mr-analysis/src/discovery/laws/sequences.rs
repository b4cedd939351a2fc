//! What reordering a sequence, or changing the case of a text, does to the output.

use mr_runtime::value::{CollectionKind, Value};
use rand::RngExt;
use rand::rngs::SmallRng;
use rand::seq::SliceRandom;

use super::claim::{Change, Claim, Group};
use super::search::Search;
use super::values::{items, reversed};
use crate::discovery::{Law, Stopped};

pub(super) fn try_laws(search: &mut Search) -> Result<(), Stopped> {
    let outline = search.outline;
    let mut lists = Vec::new();
    for (at, operand) in outline.changeable() {
        let Some(kind) = operand.collection().filter(|kind| *kind != CollectionKind::Map) else { continue };
        if kind == CollectionKind::List {
            lists.push(at);
        }
        if search.is_mirrored(at) {
            continue;
        }
        if kind != CollectionKind::Set {
            try_orders(search, at)?;
        }
        if kind == CollectionKind::Text {
            try_cases(search, at)?;
        }
    }
    match lists[..] {
        [first, second] if !search.knows(Law::Invariance, first) && !search.knows(Law::SameItems, first) => {
            try_pairs(search, first, second)
        }
        _ => Ok(()),
    }
}

/// The groups whose follow-up has the items of one operand edited.
fn edited(
    search: &mut Search,
    at: usize,
    edit: impl Fn(&mut Vec<Value>, &mut SmallRng),
) -> Result<Vec<Group>, Stopped> {
    search.follow_ups(&[], |_, input, rng| {
        let mut items = items(&input[at]);
        edit(&mut items, rng);
        input[at].with_items(items).map(|new| input[at] = new)
    })
}

fn try_orders(search: &mut Search, at: usize) -> Result<(), Stopped> {
    let by = |operator: &str| Change::by(format!("{operator}({})", search.outline.operands[at].name));
    let [shuffle, reverse, rotate] = ["Shuffle", "Reverse", "Rotate"].map(by);

    let groups = edited(search, at, |items, rng| items.shuffle(rng))?;
    let mut claims = vec![search.unchanged(Law::Invariance)];
    claims.extend((!search.knows(Law::SameItems, at)).then(|| search.reordered(Law::Reordering)));
    if search.propose(at, &shuffle, &groups, &claims) == Some(Law::Invariance) {
        return Ok(());
    }
    // Of `reverse` itself, this would only say again that it is an involution.
    if !search.sources.iter().all(|it| it.answer.value() == reversed(&it.input[at]).as_ref()) {
        let groups = edited(search, at, |items, _| items.reverse())?;
        let mut claims = vec![search.unchanged(Law::Invariance), search.backwards(Law::PassesThrough)];
        claims.extend(search.opposite(Law::PassesThrough, &groups));
        search.propose(at, &reverse, &groups, &claims);
    }
    let groups = edited(search, at, |items, rng| {
        if items.len() > 1 {
            let by = rng.random_range(1..items.len());
            items.rotate_left(by);
        }
    })?;
    search.propose(at, &rotate, &groups, &[search.unchanged(Law::Invariance)]);
    Ok(())
}

fn try_cases(search: &mut Search, at: usize) -> Result<(), Stopped> {
    let (name, [f, _]) = (&search.outline.operands[at].name, search.inner_outputs());
    let cases = [
        ("Upper", "to_uppercase", str::to_uppercase as fn(&str) -> String),
        ("Lower", "to_lowercase", str::to_lowercase),
        ("", "to_ascii_uppercase", str::to_ascii_uppercase),
    ];
    for (operator, method, recase) in cases {
        let recased = move |value: &Value| {
            if let Value::Str(text) = value { Some(Value::Str(recase(text))) } else { None }
        };
        let groups = search.follow_ups(&[], |_, input, _| recased(&input[at]).map(|new| input[at] = new))?;
        let mut claims = vec![search.unchanged(Law::Invariance)];
        // Code that knows only ASCII often ignores its case, but not that of `ß` or `ſ`.
        let change = match operator {
            "" => {
                Change { title: format!("upper {name}"), ..Change::by(format!("{name} = {name}.{method}()")) }
            }
            _ => {
                claims.push(Claim::new(Law::PassesThrough, format!("eq({f}.{method}())"), move |it| {
                    recased(it.f()).as_ref() == Some(it.f2())
                }));
                Change::by(format!("{operator}({name})"))
            }
        };
        if search.propose(at, &change, &groups, &claims).is_some() {
            break;
        }
    }
    Ok(())
}

/// Two lists whose items go together.
fn try_pairs(search: &mut Search, first: usize, second: usize) -> Result<(), Stopped> {
    let groups = search.follow_ups(&[], |_, input, rng| {
        let (lefts, rights) = (items(&input[first]), items(&input[second]));
        (lefts.len() == rights.len()).then_some(())?;
        let mut pairs: Vec<(Value, Value)> = lefts.into_iter().zip(rights).collect();
        pairs.shuffle(rng);
        let (lefts, rights) = pairs.into_iter().unzip();
        (input[first], input[second]) = (Value::List(lefts), Value::List(rights));
        Some(())
    })?;
    let operands = &search.outline.operands;
    let change = Change::by(format!("Shuffle(({}, {}))", operands[first].name, operands[second].name));
    search.propose(
        first,
        &change,
        &groups,
        &[search.unchanged(Law::Invariance), search.reordered(Law::Reordering)],
    );
    Ok(())
}
