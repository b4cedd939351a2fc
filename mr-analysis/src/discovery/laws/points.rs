//! Shifting, scaling and mirroring whole values: points, and lists of numbers or of records.

use std::collections::BTreeSet;

use mr_runtime::value::{CollectionKind, Precision, Shape, ShapeKind, Step, Value};
use rand::RngExt;

use super::claim::{Change, Claim, Group};
use super::linear::Linear;
use super::outline::{Place, fields};
use super::search::Search;
use super::values::{change_numbers, is_numbers, reach, sum};
use crate::discovery::{Input, Law, Stopped};

const AXES: [&str; 3] = ["x", "y", "z"];

pub(super) fn try_laws(search: &mut Search) -> Result<(), Stopped> {
    let places = search.outline.places();
    let numbers: Vec<Place> =
        places.iter().filter(|it| matches!(it.shape.kind, ShapeKind::Number(..))).cloned().collect();
    let axes = axes(&places);
    if axes.len() > 1 && is_read(search, &axes.concat())? {
        try_shift(search, &axes)?;
        try_mirror(search, &axes)?;
    }
    let has_points = |operand: usize| axes.iter().flatten().any(|it| it.operand == operand) && axes.len() > 1;
    let of_operand = |at: usize| numbers.iter().filter(|it| it.operand == at).cloned().collect::<Vec<_>>();
    let is_whole = |at: &usize| has_points(*at) || is_arithmetic(&search.outline.operands[*at].shape, true);
    let wholes: Vec<usize> = search.outline.changeable().map(|(at, _)| at).filter(is_whole).collect();

    let together: Vec<Place> = wholes.iter().flat_map(|&at| of_operand(at)).collect();

    if !together.is_empty() && is_read(search, &together)? {
        // A function that is linear in each operand says so best of one at a time.
        let mut is_scaled = false;
        for &at in
            wholes.iter().filter(|&&at| wholes.len() > 1 && !search.is_mirrored(at)).collect::<Vec<_>>()
        {
            is_scaled |= !of_operand(at)[0].steps().is_empty() && try_scale(search, &of_operand(at), &[2.0])?;
        }
        if !is_scaled
            && !try_scale(search, &together, &[1.0, 2.0, 4.0, 8.0])?
            && axes.concat().len() < together.len()
        {
            try_scale(search, &axes.concat(), &[1.0, 2.0, 4.0, 8.0])?;
        }
        if axes.len() < 2 {
            try_shift(search, &[together])?;
        }
        if let [at] = wholes[..] {
            try_sum(search, at)?;
        }
    }
    let is_field = |it: &&Place| it.is_in_every_item() && matches!(it.steps().last(), Some(Step::Field(_)));
    for field in numbers.iter().filter(is_field) {
        if !(wholes.contains(&field.operand) && search.knows(Law::PassesThrough, field.operand)) {
            try_scale(search, std::slice::from_ref(field), &[2.0])?;
        }
    }
    Ok(())
}

/// Whether numeric operators act on every number of it. With `is_whole`, a bare number does not count.
fn is_arithmetic(shape: &Shape, is_whole: bool) -> bool {
    match &shape.kind {
        ShapeKind::Number(..) => !is_whole,
        // Bytes are data, and no amounts.
        ShapeKind::Collection { kind: CollectionKind::List, item, .. } | ShapeKind::Array { item, .. } => {
            item.type_name != "u8" && is_arithmetic(item, false)
        }
        ShapeKind::Tuple(fields) => {
            !fields.is_empty() && fields.iter().all(|it| is_arithmetic(&it.shape, false))
        }
        _ => false,
    }
}

/// The coordinates on each axis. They are known by names such as `x` and `min_y`, or else as the numbers of several
/// small records of one type.
fn axes<'a>(places: &[Place<'a>]) -> Vec<Vec<Place<'a>>> {
    let is_number = |shape: &Shape| matches!(shape.kind, ShapeKind::Number(..));
    let is_on = |place: &Place, axis: &str| match place.path.0.last() {
        Some(Step::Field(name) | Step::Root(name)) if is_number(place.shape) => {
            name.split(|it: char| !it.is_alphabetic()).any(|word| word == axis)
        }
        _ => false,
    };
    let named = AXES.map(|axis| places.iter().filter(|it| is_on(it, axis)).cloned().collect::<Vec<_>>());
    let named: Vec<Vec<Place>> = named.into_iter().take_while(|axis| !axis.is_empty()).collect();
    // Two bare parameters `x` and `y` are just numbers.
    if named.len() > 1 && (named[0].len() > 1 || !named[0][0].steps().is_empty()) {
        return named;
    }
    let coordinates = |point: &Place<'a>| -> Vec<Place<'a>> {
        let parts: Vec<Place> = match &point.shape.kind {
            ShapeKind::Array { length, item } => {
                (0..*length).map(|at| point.part(Step::Index(at), item)).collect()
            }
            _ => fields(point.shape)
                .iter()
                .map(|it| point.part(Step::Field(it.name.clone()), &it.shape))
                .collect(),
        };
        let is_alike =
            parts.iter().all(|it| is_number(it.shape) && it.shape.type_name == parts[0].shape.type_name);
        // Two counts in a struct, such as a quantity and a price, are no point.
        let is_counts = fields(point.shape).first().is_some_and(|it| {
            it.name != "0" && matches!(it.shape.kind, ShapeKind::Number(Precision::Integer, _))
        });
        if is_alike && !is_counts && (2..=AXES.len()).contains(&parts.len()) { parts } else { Vec::new() }
    };
    let Some(model) = places.iter().find(|it| !coordinates(it).is_empty()) else { return Vec::new() };
    let points: Vec<&Place> =
        places.iter().filter(|it| it.shape.type_name == model.shape.type_name).collect();
    if points.len() == 1 && !model.is_in_every_item() {
        return Vec::new();
    }
    let points: Vec<Vec<Place>> = points.into_iter().map(coordinates).collect();
    (0..points[0].len()).map(|axis| points.iter().filter_map(|it| it.get(axis).cloned()).collect()).collect()
}

fn change(input: &mut Input, places: &[Place], change: &mut dyn FnMut(f64) -> f64) {
    for place in places {
        reach(&mut input[place.operand], place.steps()).into_iter().for_each(|it| change_numbers(it, change));
    }
}

/// Whether the output depends on these numbers at all. A length is the same however its items are scaled.
fn is_read(search: &mut Search, places: &[Place]) -> Result<bool, Stopped> {
    let groups = search.follow_ups(&[], |_, input, rng| {
        change(input, places, &mut |number| if rng.random() { number } else { (number / 3.0).round() });
        Some(())
    })?;
    Ok(groups.iter().any(Group::differs))
}

/// The targets of an operator on `places`. An operand stands for all of its numbers where it can.
fn targets(search: &Search, places: &[Place]) -> Vec<String> {
    let all = search.outline.places();
    let is_covered = |at: usize| {
        let mut numbers =
            all.iter().filter(|it| it.operand == at && matches!(it.shape.kind, ShapeKind::Number(..)));
        is_arithmetic(&search.outline.operands[at].shape, false)
            && numbers.all(|number| places.iter().any(|it| it.path == number.path))
    };
    let name = |it: &Place| match is_covered(it.operand) {
        true => search.outline.operands[it.operand].name.clone(),
        false => it.path.to_string(),
    };
    let mut seen = BTreeSet::new();
    places.iter().map(name).filter(|name| seen.insert(name.clone())).collect()
}

fn try_scale(search: &mut Search, places: &[Place], factors: &[f64]) -> Result<bool, Stopped> {
    let Some(first) = places.first() else { return Ok(false) };
    let groups = search.follow_ups(&[], |_, input, _| {
        change(input, places, &mut |number| 2.0 * number);
        Some(())
    })?;
    let rules: Vec<Linear> =
        factors.iter().filter(|it| **it != 1.0).map(|&factor| Linear::Times(factor)).collect();
    let mut claims = Vec::from_iter(factors.contains(&1.0).then(|| search.unchanged(Law::Invariance)));
    claims.extend(search.linear(Law::PassesThrough, &rules, &groups));
    let dmo = format!("Double({})", targets(search, places).join(", "));
    let title = if places.len() > 1 && dmo.contains(',') { "scale".to_owned() } else { dmo.clone() };
    Ok(search.propose(first.operand, &Change { title, ..Change::by(dmo) }, &groups, &claims).is_some())
}

/// Moves everything by a drawn amount along each axis.
fn try_shift(search: &mut Search, axes: &[Vec<Place>]) -> Result<(), Stopped> {
    let outline = search.outline;
    let (mut entries, mut dmos, mut rules, mut steps) = (Vec::new(), Vec::new(), Vec::new(), Vec::new());
    for (index, axis) in axes.iter().enumerate() {
        let name =
            outline.free_name(&if axes.len() == 1 { "k".to_owned() } else { format!("d{}", AXES[index]) });
        let ShapeKind::Number(precision, _) = axis[0].shape.kind else { return Ok(()) };
        entries.push(format!("{name}: {}", axis[0].shape.type_name));
        dmos.extend(targets(search, axis).iter().map(|target| format!("Add({target}, {name})")));
        rules.push(Linear::PlusVar(name, index));
        // Odd and even, small and large, and different for each axis.
        let step = |source: usize| ((source * (7 + 4 * index)) % 101 + 1) as f64;
        let fraction = if precision == Precision::Integer { 0.0 } else { 0.375 };
        steps.push(
            (0..search.sources.len()).map(|source| Value::Float(step(source) + fraction)).collect::<Vec<_>>(),
        );
    }
    let groups = search.follow_ups(&steps, |source, input, _| {
        for (axis, steps) in axes.iter().zip(&steps) {
            let step = steps[source].as_f64()?;
            change(input, axis, &mut |number| number + step);
        }
        Some(())
    })?;
    let mut claims = vec![search.unchanged(Law::Invariance)];
    claims.extend(search.linear(Law::PassesThrough, &rules, &groups));
    let change =
        Change { title: "shift".to_owned(), vars: Some(entries.join(", ")), ..Change::by(dmos.join(", ")) };
    search.propose(axes[0][0].operand, &change, &groups, &claims);
    Ok(())
}

/// Swaps the first two coordinates of every point.
fn try_mirror(search: &mut Search, axes: &[Vec<Place>]) -> Result<(), Stopped> {
    let pairs = || axes[0].iter().zip(&axes[1]);
    if axes[0].len() != axes[1].len() || pairs().any(|(x, y)| x.shape.type_name != y.shape.type_name) {
        return Ok(());
    }
    let groups = search.follow_ups(&[], |_, input, _| {
        let mut old = input.clone();
        for (to, from) in pairs().flat_map(|(x, y)| [(x, y), (y, x)]) {
            let values = reach(&mut old[from.operand], from.steps());
            reach(&mut input[to.operand], to.steps())
                .into_iter()
                .zip(values)
                .for_each(|(new, old)| *new = old.clone());
        }
        Some(())
    })?;
    let mut claims = vec![search.unchanged(Law::Invariance)];
    claims.extend(search.linear(Law::PassesThrough, &[Linear::Times(-1.0)], &groups));
    let dmo = pairs().map(|(x, y)| format!("Swap({}, {})", x.path, y.path)).collect::<Vec<_>>().join(", ");
    search.propose(
        axes[0][0].operand,
        &Change { title: "mirror".to_owned(), ..Change::by(dmo) },
        &groups,
        &claims,
    );
    Ok(())
}

/// The output for the sum of two arrays is the sum of their outputs.
fn try_sum(search: &mut Search, at: usize) -> Result<(), Stopped> {
    let (outline, likeness) = (search.outline, search.likeness);
    let (operand, other) = (&outline.operands[at], outline.free_name("other"));
    let is_fixed = matches!(operand.shape.kind, ShapeKind::Array { .. } | ShapeKind::Tuple(_));
    if !is_fixed || !is_arithmetic(&operand.shape, true) || !search.outputs().all(is_numbers) {
        return Ok(());
    }
    let others = search.others(at);
    let sums: Vec<Value> =
        search.sources.iter().zip(&others).map(|(it, other)| sum(&it.input[at], other)).collect();
    let of_sum = search.calls_with(at, &sums)?;
    let of_other = search.calls_with(at, &others)?;
    let groups = search.groups(&[], &[of_sum, of_other]);
    let rel = format!("eq({} + {})", outline.output, outline.call(&[(at, &other)]));
    let adds = move |it: &Group| likeness.same(it.f2(), &sum(it.f(), &it.outputs[2]));
    let xs = &operand.name;
    let change = Change {
        vars: Some(format!("{other} = like({xs})")),
        ..Change::by(format!("{xs} = {xs} + {other}"))
    };
    search.propose(
        at,
        &Change { title: "sum".to_owned(), ..change },
        &groups,
        &[Claim::new(Law::PassesThrough, rel, adds)],
    );
    Ok(())
}
