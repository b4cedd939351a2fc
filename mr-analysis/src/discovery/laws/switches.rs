//! What flipping a `bool`, or changing a variant, does to the output.

use mr_runtime::value::{ShapeKind, Value};

use super::claim::{Change, Claim, Group};
use super::linear::Linear;
use super::outline::Place;
use super::search::Search;
use super::values::{is_subset, reach};
use crate::discovery::{Law, Stopped};

/// An enum with more variants than this is a table, of which single entries say little.
const MOST_VARIANTS: usize = 6;

pub(super) fn try_laws(search: &mut Search) -> Result<(), Stopped> {
    for place in search.outline.places().iter().filter(|it| !it.is_in_every_item()) {
        if place.steps().is_empty() && search.is_mirrored(place.operand) {
            continue;
        }
        match &place.shape.kind {
            ShapeKind::OneOf(options) if place.shape.type_name == "bool" && options.len() == 2 => {
                try_flip(search, place)?;
            }
            ShapeKind::Variants(variants) if (2..=MOST_VARIANTS).contains(&variants.len()) => {
                let units = variants.iter().filter(|variant| variant.fields.is_empty());
                let units: Vec<Value> =
                    units.map(|it| Value::Variant(it.name.to_string(), Vec::new())).collect();
                try_variants(search, place, &units)?;
            }
            _ => {}
        }
    }
    Ok(())
}

/// The groups whose follow-up has `to` in the place, of the sources that have `from` there, or anything else.
fn switched(
    search: &mut Search,
    place: &Place,
    from: Option<&Value>,
    to: &Value,
) -> Result<Vec<Group>, Stopped> {
    search.follow_ups(&[], |_, input, _| {
        let old = reach(&mut input[place.operand], place.steps()).pop()?;
        from.is_none_or(|from| from == old).then(|| *old = to.clone())
    })
}

fn try_flip(search: &mut Search, place: &Place) -> Result<(), Stopped> {
    let (flag, groups) = (&place.path, switched(search, place, None, &Value::Bool(true))?);
    if !groups.iter().any(Group::differs) {
        return Ok(());
    }
    // These claims read the same both ways, so one direction shows them.
    let mut claims = search.opposite(Law::Switch, &groups);
    claims.extend([search.backwards(Law::Switch), search.reordered(Law::Switch)]);
    let flip = Change { title: format!("flip {flag}"), ..Change::by(format!("{flag} = !{flag}")) };
    if search.propose(place.operand, &flip, &groups, &claims).is_none() {
        let claims: Vec<Claim> = exact(search, &groups).into_iter().chain(ordered(search)).collect();
        let set = Change { when: Some(format!("!{flag}")), ..Change::by(format!("{flag} = true")) };
        search.propose(place.operand, &set, &groups, &claims);
    }
    Ok(())
}

fn try_variants(search: &mut Search, place: &Place, units: &[Value]) -> Result<(), Stopped> {
    let texts: Option<Vec<String>> = units.iter().map(|it| search.outline.literal(it, place.shape)).collect();
    let (Some(texts), path) = (texts, &place.path) else { return Ok(()) };
    let to = |at: usize| Change {
        title: format!("{path} {}", units[at]),
        ..Change::by(format!("{path} = {}", texts[at]))
    };
    let mut is_explained = units.len() > 1;
    for second in 1..units.len() {
        // A rule from one earlier variant gives those from the others.
        let mut has_rule = false;
        for first in 0..second {
            let groups = switched(search, place, Some(&units[first]), &units[second])?;
            if !groups.iter().any(Group::differs) {
                continue;
            }
            let mut claims = exact(search, &groups);
            claims.extend(search.opposite(Law::Switch, &groups));
            claims.extend([search.backwards(Law::Switch), search.reordered(Law::Switch)]);
            let change = Change { when: Some(format!("matches!({path}, {})", texts[first])), ..to(second) };
            has_rule = search.propose(place.operand, &change, &groups, &claims).is_some();
            if has_rule {
                break;
            }
        }
        is_explained &= has_rule;
    }
    // Without exact rules, one variant may still give the most, and one the least.
    let mut bounds = if units.len() > 2 { 2 } else { 1 };
    for at in (0..units.len()).rev().filter(|_| !is_explained) {
        let groups = switched(search, place, None, &units[at])?;
        let change = Change { when: Some(format!("!matches!({path}, {})", texts[at])), ..to(at) };
        if bounds > 0 && search.propose(place.operand, &change, &groups, &ordered(search)).is_some() {
            bounds -= 1;
        }
    }
    Ok(())
}

/// That the output is multiplied by a short decimal, or that one is added to it.
fn exact(search: &Search, groups: &[Group]) -> Vec<Claim<'static>> {
    let numbers = groups.iter().filter_map(|it| Some((it.outputs.first()?.as_f64()?, it.f2().as_f64()?)));
    let Some((old, new)) = numbers.max_by(|a, b| a.0.abs().total_cmp(&b.0.abs())) else { return Vec::new() };
    let short = |number: f64| (number * 1e4).round() / 1e4;
    let rules = [Linear::Plus(short(new - old)), Linear::Times(short(new / old))];
    let is_rule = |rule: &Linear| match rule {
        Linear::Plus(step) => *step != 0.0,
        Linear::Times(factor) => factor.is_normal() && *factor != 1.0,
        Linear::PlusVar(..) => false,
    };
    search.linear(Law::Switch, &rules.into_iter().filter(is_rule).collect::<Vec<_>>(), groups)
}

/// That the output only grows, or only shrinks.
fn ordered(search: &Search) -> Vec<Claim<'static>> {
    let (name, [f, f2]) = (&search.outline.output, search.inner_outputs());
    let claim = |rel: String, check: fn(&Value, &Value) -> Option<bool>| {
        Claim::partial(Law::Switch, rel, move |it| {
            (it.f() != it.f2()).then(|| check(it.f(), it.f2()) == Some(true))
        })
    };
    let size = |value: &Value| {
        if let Value::Bool(truth) = value { Some(f64::from(u8::from(*truth))) } else { value.as_f64() }
    };
    let mut claims = vec![
        Claim::partial(Law::Switch, format!("ge({name})"), move |it| {
            (it.f() != it.f2()).then(|| size(it.f2()).zip(size(it.f())).is_some_and(|(new, old)| new > old))
        }),
        Claim::partial(Law::Switch, format!("le({name})"), move |it| {
            (it.f() != it.f2()).then(|| size(it.f2()).zip(size(it.f())).is_some_and(|(new, old)| new < old))
        }),
    ];
    let is_collection = |output: &Value| matches!(output, Value::List(_) | Value::Set(_));
    if search.is_absent.is_none() && search.outputs().all(is_collection) && !search.gives_maps() {
        claims.push(claim(format!("{f}.iter().all(|it| {f2}.contains(it))"), |old, new| {
            Some(is_subset(old, new))
        }));
        claims.push(claim(format!("{f2}.iter().all(|it| {f}.contains(it))"), |old, new| {
            Some(is_subset(new, old))
        }));
    }
    claims.into_iter().map(Claim::inequality).collect()
}
