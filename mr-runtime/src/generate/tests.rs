use super::{Draw, Source};
use crate::tape::constants::{Constants, Hints};
use crate::tape::{Choice, Fit, Tape};
use crate::value::{CollectionKind, Nesting, Shape, ShapeKind};
use std::collections::BTreeMap;
use std::time::Duration;

type Sample = (Vec<Option<f32>>, BTreeMap<u8, String>, [char; 2], Result<bool, Duration>, Box<u128>);

fn shape_of<T: Draw>() -> Shape {
    let (constants, mut generator) = (Constants::default(), T::__domain());
    generator.prepare(Hints::for_any_parameter(&constants));
    generator.shape(&constants, &mut Nesting::default())
}

fn recorded<T: Draw>(source: &mut Source, group: u64) -> (T, Tape) {
    source.start_recorded(group, false);
    (source.draw(), source.finish().tape)
}

/// Takes from `choices` those of one value, as the shape says that they lie.
fn skip(shape: &Shape, choices: &mut dyn Iterator<Item = Choice>) {
    let mut next = || choices.next().unwrap().float() as usize;
    let parts: Vec<&Shape> = match &shape.kind {
        ShapeKind::Number(..) | ShapeKind::Char(_) | ShapeKind::OneOf(_) => {
            next();
            Vec::new()
        }
        ShapeKind::Collection { item, .. } => vec![item; next()],
        ShapeKind::Array { length, item } => vec![item; *length],
        ShapeKind::Tuple(fields) => fields.iter().map(|field| &field.shape).collect(),
        ShapeKind::Variants(variants) => variants[next()].fields.iter().map(|field| &field.shape).collect(),
        ShapeKind::Mapped(inner) => vec![inner],
        other => panic!("no std type has the shape {other:?}"),
    };
    parts.into_iter().for_each(|part| skip(part, choices));
}

#[test]
fn a_shape_accounts_for_every_choice() {
    let (shape, mut source) = (shape_of::<Sample>(), Source::new(1, Constants::default()));
    for group in 0..300 {
        let mut choices = recorded::<Sample>(&mut source, group).1.choices.into_iter();
        skip(&shape, &mut choices);
        assert_eq!(choices.next(), None);
    }
}

#[test]
fn a_collection_says_what_kind_it_is() {
    let kind = |shape: Shape| match shape.kind {
        ShapeKind::Collection { kind, .. } => Some(kind),
        _ => None,
    };
    assert_eq!(kind(shape_of::<Vec<char>>()), Some(CollectionKind::List));
    assert_eq!(kind(shape_of::<&str>()), Some(CollectionKind::Text));
    assert_eq!(kind(shape_of::<BTreeMap<u8, u8>>()), Some(CollectionKind::Map));
}

#[test]
fn a_tape_replays_as_the_value_that_it_recorded() {
    let mut source = Source::new(2, Constants::default());
    for group in 0..300 {
        let (value, tape) = recorded::<Sample>(&mut source, group);
        source.start_replay(&tape.choices);
        assert_eq!(source.draw::<Sample>(), value);
        assert!(source.finish().fit == Fit::Exact);
    }
}

#[test]
fn a_group_is_the_same_whether_or_not_it_is_recorded() {
    let mut source = Source::new(3, Constants::default());
    for group in 0..300 {
        let state = source.random_state();
        source.start_unrecorded(group, false);
        let value: Sample = source.draw();
        source.set_random_state(state);
        assert_eq!(recorded::<Sample>(&mut source, group).0, value);
    }
}
