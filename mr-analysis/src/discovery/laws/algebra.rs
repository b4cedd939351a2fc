//! The laws of algebra: commutativity, idempotence, involution, associativity and identity elements.

use std::rc::Rc;

use mr_runtime::value::{CollectionKind, Field, Precision, Shape, ShapeKind, Value};

use super::claim::{Change, Claim, Group};
use super::outline::{Operand, Place, fields};
use super::search::Search;
use super::values::{change_numbers, reach};
use crate::discovery::{Law, Stopped};

/// An identity element is sought among this many values, which is every mix of 0 and 1 in a 3 by 3 matrix.
const MOST_ELEMENTS: usize = 512;
/// Each of them is first tried on this many sources.
const FIRST_SOURCES: usize = 4;

pub(super) fn try_laws(search: &mut Search) -> Result<(), Stopped> {
    try_swaps(search)?;
    let outline = search.outline;
    let fed_back: Vec<usize> =
        outline.changeable().filter(|(_, operand)| takes_output(search, operand)).map(|(at, _)| at).collect();
    for &at in fed_back.iter().filter(|&&at| !search.knows(Law::Commutativity, at)).collect::<Vec<_>>() {
        // `max(f, b) == f` and `max(a, f) == f` are one idea, so the first operand that has such a law stands for all.
        if try_twice(search, at)? {
            break;
        }
    }
    if let [first, second] = fed_back[..] {
        try_associativity(search, first, second)?;
    }
    for &kept in &fed_back {
        for (other, _) in outline.changeable().filter(|(other, _)| *other != kept) {
            if !(search.knows(Law::Commutativity, kept) && search.knows(Law::IdentityElement, other)) {
                try_identity(search, kept, other)?;
            }
        }
    }
    Ok(())
}

/// Whether outputs are values of the operand's type.
fn takes_output(search: &Search, operand: &Operand) -> bool {
    let is_alike = |output: &Value| {
        // A set that is written as a list would compare with none.
        let is_set = matches!(operand.collection(), Some(CollectionKind::Set | CollectionKind::Map));
        let is_text = operand.collection() == Some(CollectionKind::Text);
        (matches!(output, Value::Set(_)), matches!(output, Value::Str(_))) == (is_set, is_text)
            && operand.shape.write(output, &mut Vec::new()).is_some()
    };
    operand.is_transparent() && search.outputs().all(is_alike)
}

fn try_swaps(search: &mut Search) -> Result<(), Stopped> {
    // The numbers inside a struct are left to the formulas.
    let is_whole = |place: &Place| match place.steps() {
        [] => true,
        [_] => !place.is_in_every_item() && !fields(place.shape).is_empty(),
        _ => false,
    };
    let outline = search.outline;
    let places: Vec<Place> =
        outline.places().into_iter().filter(is_whole).chain(outline.only_swappable()).collect();
    let is_free = |place: &Place| outline.operands[place.operand].may_change;
    for (index, second) in places.iter().enumerate() {
        let is_partner = |it: &&Place| {
            let is_alike = if is_free(it) && is_free(second) {
                it.shape.type_name == second.shape.type_name
            } else {
                it.shape == second.shape
            };
            is_alike && it.steps().len() == second.steps().len()
        };
        // Swaps with one earlier place give all the others.
        for first in places[..index].iter().filter(is_partner) {
            if try_swap(search, first, second)? {
                break;
            }
        }
    }
    Ok(())
}

fn try_swap(search: &mut Search, first: &Place, second: &Place) -> Result<bool, Stopped> {
    let groups = search.follow_ups(&[], |_, input, _| {
        let mut held = reach(&mut input[first.operand], first.steps()).pop()?.clone();
        std::mem::swap(reach(&mut input[second.operand], second.steps()).pop()?, &mut held);
        *reach(&mut input[first.operand], first.steps()).pop()? = held;
        Some(())
    })?;
    let mut claims = vec![search.unchanged(Law::Commutativity)];
    let [f, f2] = search.inner_outputs();
    let is_truth = search.outputs().all(|output| matches!(output, Value::Bool(_)));
    if is_truth {
        // Equal arguments give one answer both ways, so `eq(!f)` cannot hold of them.
        let (a, b) = (&first.path, &second.path);
        let is_both = |it: &Group| (it.f(), it.f2()) == (&Value::Bool(true), &Value::Bool(true));
        let is_reflexive = search.sources.iter().any(|it| {
            it.input[first.operand] == it.input[second.operand]
                && it.answer.value() == Some(&Value::Bool(true))
        });
        let unless_equal = |rel: String| format!("{a} == {b} || {rel}");
        claims.push(Claim::new(Law::Antisymmetry, unless_equal(format!("{f2} != {f}")), |it| {
            it.f() != it.f2()
        }));
        let never_both = format!("!({f} && {f2})");
        let never_both = if is_reflexive { unless_equal(never_both) } else { never_both };
        claims.push(Claim::new(Law::Antisymmetry, never_both, move |it| !is_both(it)));
    } else {
        claims.extend(search.opposite(Law::Antisymmetry, &groups));
        claims.push(search.reordered(Law::Reordering));
    }
    // Only a swap of whole operands makes one stand for the other.
    let about = if second.steps().is_empty() { second.operand } else { usize::MAX };
    let change = Change::by(format!("Swap({}, {})", first.path, second.path));
    Ok(search.propose(about, &change, &groups, &claims).is_some())
}

/// Gives the output back to the function. Says whether a law holds of that.
fn try_twice(search: &mut Search, at: usize) -> Result<bool, Stopped> {
    let (outline, likeness, sources) = (search.outline, search.likeness, Rc::clone(&search.sources));
    let (f, operand) = (&outline.output, &outline.operands[at]);
    let fed = operand.lent(f);
    let is_moderate = search.is_moderate(at);
    let feed = |index: usize, input: &mut Vec<Value>| {
        sources[index].answer.value().filter(&is_moderate).map(|it| input[at] = it.clone())
    };
    let undoes = move |it: &Group| likeness.same(it.f2(), &it.input[at]);

    let groups = search.follow_ups(&[], |index, input, _| feed(index, input))?;
    let again = outline.call(&[(at, &fed)]);
    let claims = [
        Claim::new(Law::Idempotence, format!("{again} == {f}"), move |it| likeness.same(it.f2(), it.f())),
        Claim::new(Law::Involution, format!("{again} == {}", operand.name), undoes),
    ];
    // A function that ignores the operand gives the same output for its own, as for any other.
    if depends_on(search, at)? && search.propose(at, &Change::default(), &groups, &claims).is_some() {
        return Ok(true);
    }
    for (amount, by) in outline.changeable().filter(|(_, it)| it.is_number() && !operand.is_number()) {
        let groups = search.follow_ups(&[], |index, input, _| {
            change_numbers(&mut input[amount], &mut |number| -number);
            feed(index, input)
        })?;
        let back = outline.call(&[(at, &fed), (amount, &format!("-{}", by.name))]);
        let claim = Claim::new(Law::RoundTrip, format!("{back} == {}", operand.name), undoes);
        search.propose(at, &Change::default(), &groups, &[claim]);
    }
    Ok(false)
}

fn depends_on(search: &mut Search, at: usize) -> Result<bool, Stopped> {
    if search.outline.parameters.len() == 1 {
        return Ok(true);
    }
    let others = search.others(at);
    let answers = search.calls_with(at, &others)?;
    Ok(search.groups(&[], &[answers]).iter().any(Group::differs))
}

fn try_associativity(search: &mut Search, first: usize, second: usize) -> Result<(), Stopped> {
    let (outline, likeness, sources) = (search.outline, search.likeness, Rc::clone(&search.sources));
    let (thirds, is_moderate) = (search.others(second), search.is_moderate(first));
    let left = search.calls(|index, input, _| {
        (input[first], input[second]) =
            (sources[index].answer.value().filter(&is_moderate)?.clone(), thirds[index].clone());
        Some(())
    })?;
    let inner = search.calls(|index, input, _| {
        (input[first], input[second]) = (input[second].clone(), thirds[index].clone());
        Some(())
    })?;
    let right = search.calls(|index, input, _| {
        inner[index].value().filter(&is_moderate).map(|it| input[second] = it.clone())
    })?;
    let groups = search.groups(&[], &[left, right]);

    let (a, b, c) = (&outline.operands[first], &outline.operands[second], outline.free_name("c"));
    let left = outline.call(&[(first, &a.lent(&outline.output)), (second, &c)]);
    let right = outline.call(&[(second, &b.lent(&outline.call(&[(first, &b.name), (second, &c)])))]);
    let claim = Claim::new(Law::Associativity, format!("{left} == {right}"), move |it| {
        likeness.same(&it.outputs[1], &it.outputs[2])
    });
    let change = Change { vars: Some(format!("{c} = like({})", b.name)), ..Change::default() };
    search.propose(first, &change, &groups, &[claim]);
    Ok(())
}

/// Looks for a value of `other` with which the function gives `kept` back.
fn try_identity(search: &mut Search, kept: usize, other: usize) -> Result<(), Stopped> {
    let (outline, likeness) = (search.outline, search.likeness);
    let shape = &outline.operands[other].shape;
    let telling: Vec<usize> = (0..search.sources.len())
        .filter(|&index| {
            search.sources[index].answer.value().is_some_and(|f| *f != search.sources[index].input[kept])
        })
        .take(FIRST_SOURCES)
        .collect();
    for element in elements(shape) {
        let Some(text) = outline.literal(&element, shape) else { return Ok(()) };
        let gives_back = move |it: &Group| !it.outputs.is_empty() && likeness.same(it.f2(), &it.input[kept]);
        let first = search.follow_ups(&[], |index, input, _| {
            telling.contains(&index).then(|| input[other] = element.clone())
        })?;
        if 2 * first.iter().filter(|it| gives_back(it)).count() <= first.len() {
            continue;
        }
        let sources = Rc::clone(&search.sources);
        let groups = search.follow_ups(&[], |index, input, _| {
            sources[index].answer.value().map(|_| input[other] = element.clone())
        })?;
        let rel = format!("{} == {}", outline.call(&[(other, &text)]), outline.operands[kept].name);
        let claim = Claim::new(Law::IdentityElement, rel, gives_back);
        if search.propose(kept, &Change::default(), &groups, &[claim]).is_some() {
            break;
        }
    }
    Ok(())
}

/// The values of a shape that are often an identity element.
fn elements(shape: &Shape) -> Vec<Value> {
    let mixes = |shapes: Vec<&Shape>| {
        let extend = |starts: Vec<Vec<Value>>, shape: &Shape| {
            let ends = elements(shape);
            let longer = starts.iter().flat_map(|start| {
                ends.iter().map(move |end| [&start[..], std::slice::from_ref(end)].concat())
            });
            longer.take(MOST_ELEMENTS).collect()
        };
        shapes.into_iter().fold(vec![Vec::new()], extend).into_iter()
    };
    let of_fields = |fields: &[Field]| mixes(fields.iter().map(|field| &field.shape).collect());
    match &shape.kind {
        ShapeKind::Number(Precision::Integer, _) => vec![Value::Int(0), Value::Int(1)],
        ShapeKind::Number(..) => vec![Value::Float(0.0), Value::Float(1.0)],
        ShapeKind::OneOf(options) if shape.type_name == "bool" => {
            options.iter().map(|it| Value::parse(it)).collect()
        }
        ShapeKind::Collection { kind: CollectionKind::Text, .. } => vec![Value::Str(String::new())],
        ShapeKind::Collection { kind: CollectionKind::List, .. } => vec![Value::List(Vec::new())],
        ShapeKind::Collection { .. } => vec![Value::Set(Vec::new())],
        ShapeKind::Array { length, item } => mixes(vec![item; *length]).map(Value::List).collect(),
        ShapeKind::Tuple(fields) => of_fields(fields).map(Value::Tuple).collect(),
        ShapeKind::Variants(variants) if variants.len() == 1 => {
            let (name, fields) = (variants[0].name.to_string(), &variants[0].fields);
            let record = |parts: Vec<Value>| match fields.first() {
                Some(field) if field.name != "0" => {
                    let fields = fields.iter().map(|field| field.name.to_string()).zip(parts).collect();
                    Value::Struct { name: name.clone(), fields, hides_fields: false }
                }
                _ => Value::Variant(name.clone(), parts),
            };
            of_fields(fields).map(record).collect()
        }
        ShapeKind::Variants(variants) => {
            let units = variants.iter().filter(|variant| variant.fields.is_empty());
            units.map(|variant| Value::Variant(variant.name.to_string(), Vec::new())).collect()
        }
        _ => Vec::new(),
    }
}
