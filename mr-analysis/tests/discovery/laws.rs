//! Laws on whole values, of functions in this process.

use mr_analysis::discovery::laws::{self, Answers, Change, Operand, Outline, Question};
use mr_analysis::discovery::{Input, Options, Outputs, Role, Stopped, Subject};
use mr_runtime::value::{CollectionKind, Field, Precision, Shape, ShapeKind, Value, Window};
use mr_runtime::wire::Style;
use rand::rngs::SmallRng;
use rand::{RngExt, SeedableRng};

const WINDOW: Window = Window { low: -20.0, high: 20.0, bounded: false };

fn int() -> Shape {
    Shape::of::<i64>(ShapeKind::Number(Precision::Integer, WINDOW))
}

fn list() -> Shape {
    let item = Box::new(int());
    Shape::of::<Vec<i64>>(ShapeKind::Collection { kind: CollectionKind::List, lengths: WINDOW, item })
}

fn pair() -> Shape {
    let field = |name: &'static str| Field { name: name.into(), shape: int() };
    Shape::of::<(i64, i64)>(ShapeKind::Tuple(vec![field("0"), field("1")]))
}

fn flag() -> Shape {
    Shape::of::<bool>(ShapeKind::OneOf(vec!["false".into(), "true".into()]))
}

fn draw(shape: &Shape, rng: &mut SmallRng) -> Value {
    match &shape.kind {
        ShapeKind::Collection { item, .. } => {
            Value::List((0..rng.random_range(0..6)).map(|_| draw(item, rng)).collect())
        }
        ShapeKind::Tuple(fields) => Value::Tuple(fields.iter().map(|it| draw(&it.shape, rng)).collect()),
        ShapeKind::OneOf(_) => Value::Bool(rng.random()),
        _ => Value::Int(rng.random_range(-20..=20)),
    }
}

/// Gets the numbers of each argument, with 0 or 1 for a `bool`.
struct Model<T> {
    shapes: Vec<Shape>,
    function: fn(&[Vec<i64>]) -> T,
}

impl<T: std::fmt::Debug> Model<T> {
    fn call(&self, input: &Input) -> Outputs {
        let numbers = |value: &Value| match value {
            Value::Bool(truth) => vec![i64::from(*truth)],
            _ => value.numbers().iter().map(|(_, it)| it.as_f64().unwrap() as i64).collect(),
        };
        let output = (self.function)(&input.iter().map(numbers).collect::<Vec<_>>());
        vec![Some(Value::parse(&format!("{output:?}")))]
    }
}

impl<T: std::fmt::Debug> Subject for Model<T> {
    fn draw(&mut self, seed: u64, count: usize, _: Style) -> Result<Vec<(Input, Outputs)>, Stopped> {
        let mut rng = SmallRng::seed_from_u64(seed);
        let inputs = (0..count).map(|_| self.shapes.iter().map(|it| draw(it, &mut rng)).collect::<Input>());
        Ok(inputs.map(|input| (input.clone(), self.call(&input))).collect())
    }

    fn run(&mut self, inputs: &[Input], _: Role) -> Result<Vec<Outputs>, Stopped> {
        Ok(inputs.iter().map(|input| self.call(input)).collect())
    }
}

/// The parameters are `a`, `b` and `c`.
fn laws_of<T: std::fmt::Debug>(shapes: &[Shape], function: fn(&[Vec<i64>]) -> T) -> Vec<String> {
    let operand = |(name, shape): (&str, &Shape)| Operand {
        name: name.to_owned(),
        ty: shape.type_name.to_string(),
        shape: shape.clone(),
        may_change: true,
        may_swap: true,
    };
    let operands: Vec<Operand> = ["a", "b", "c"].into_iter().zip(shapes).map(operand).collect();
    let outline = Outline {
        parameters: operands.iter().map(|it| it.name.clone()).collect(),
        operands,
        output: "f".to_owned(),
        output_type: std::any::type_name::<T>().to_owned(),
        spelling: &|_| None,
    };
    let options = Options { sample_size: 60, ..Options::default() };
    let found = laws::find(&mut Model { shapes: shapes.to_vec(), function }, &outline, &[], &options);
    found.iter().map(|it| it.claim()).collect()
}

fn sorted(mut list: Vec<i64>) -> Vec<i64> {
    list.sort();
    list
}

#[test]
fn lists_have_the_laws_that_quickspec_finds() {
    assert_eq!(
        laws_of(&[list(), list()], |x| x.concat()),
        [
            "Swap(a, b) => eq(unordered(f))",
            "f(f, c) == f(a, f(b, c))",
            "f(a, Vec::new()) == a",
            "f(Vec::new(), b) == b",
            "f == [a, b].concat()"
        ]
    );
    let reverse = laws_of(&[list()], |x| x[0].iter().rev().copied().collect::<Vec<_>>());
    assert_eq!(
        reverse[..3],
        ["f(f) == a", "unordered(f) == a", "Append(a, more) => eq([f(more), f].concat())"]
    );
    assert_eq!(
        laws_of(&[list()], |x| x[0].len()),
        ["Append(a, more) => eq(f + f(more))", "Shuffle(a) => eq(f)"]
    );
    let sort = laws_of(&[list()], |x| sorted(x[0].clone()));
    assert_eq!(sort[..4], ["f(f) == f", "unordered(f) == a", "f.is_sorted()", "Shuffle(a) => eq(f)"]);
}

#[test]
fn a_function_that_gives_its_input_back_or_ignores_it_has_no_law() {
    assert_eq!(laws_of(&[list()], |x| x[0].clone()), [""; 0]);
    assert_eq!(laws_of(&[int(), int()], |x| x[1][0]), [""; 0]);
    assert_eq!(laws_of(&[list()], |_| 7), [""; 0]);
}

#[test]
fn points_are_swapped_shifted_and_scaled() {
    let area = |p: &[Vec<i64>]| {
        (p[1][0] - p[0][0]) * (p[2][1] - p[0][1]) - (p[2][0] - p[0][0]) * (p[1][1] - p[0][1])
    };
    let found = laws_of(&[pair(), pair(), pair()], area);
    let shift = "Add(a.0, dx), Add(b.0, dx), Add(c.0, dx), Add(a.1, dy), Add(b.1, dy), Add(c.1, dy) => eq(f)";
    assert_eq!(found[..3], ["Swap(a, b) => eq(-f)", "Swap(a, c) => eq(-f)", shift]);
    assert!(found.contains(&"Double(a, b, c) => eq(4*f)".to_owned()), "{found:#?}");
}

#[test]
fn what_is_sought_is_found_where_the_output_says() {
    let found = laws_of(&[list(), int()], |x| x[0].iter().position(|it| it % 4 == x[1][0] % 4));
    assert!(found.contains(&"Append(a, b) => f2.is_some()".to_owned()), "{found:#?}");
    assert!(!found.iter().any(|it| it.contains("a.get(")), "{found:#?}");
    let greatest = laws_of(&[list()], |x| (0..x[0].len()).max_by_key(|&at| x[0][at]));
    assert!(greatest.contains(&"f.is_none() || a.get(f?) == a.iter().max()".to_owned()), "{greatest:#?}");
}

#[test]
fn a_larger_count_only_adds_to_the_output_or_takes_from_it() {
    let has = |function: fn(&[Vec<i64>]) -> Vec<i64>, law: &str| {
        let found = laws_of(&[list(), int()], function);
        assert!(found.contains(&format!("Inc(b) => {law}")), "{found:#?}");
    };
    has(|x| x[0].repeat((x[1][0] + 20) as usize), "eq([&f[..], &a[..]].concat())");
    has(|x| (0..x[1][0]).collect(), "f2.starts_with(&f)");
    has(|x| (x[1][0]..20).collect(), "f.ends_with(&f2)");
}

#[test]
fn a_flag_adds_a_constant_or_only_raises_the_output() {
    assert!(
        laws_of(&[int(), flag()], |x| 3 * x[0][0] + 250 * x[1][0])
            .contains(&"b = true => eq(f + 250)".to_owned())
    );
    assert!(
        laws_of(&[int(), flag()], |x| x[0][0].pow(2) * x[1][0] + 1).contains(&"b = true => ge(f)".to_owned())
    );
}

#[test]
fn a_simple_law_with_rare_exceptions_is_still_proposed() {
    let rarely =
        laws_of(&[int(), int()], |x| if x[0][0] == 7 && x[1][0] > 0 { 0 } else { x[0][0] + x[1][0] });
    let often = laws_of(&[int(), int()], |x| if x[0][0] > 7 { 0 } else { x[0][0] + x[1][0] });
    let swap = "Swap(a, b) => eq(f)".to_owned();
    assert!(rarely.contains(&swap) && !often.contains(&swap));
}

#[test]
fn the_strongest_effect_is_chosen() {
    let effect = |after: fn(i128, i128) -> i128| {
        let change = Change::by("self.give(n)".to_owned());
        let arguments = vec!["n".to_owned()];
        let question =
            Question { change, before: "f".into(), after: "f2".into(), arguments, should_keep: false };
        let answers = (0..20).flat_map(|old| (0..20).map(move |n| (old, n))).map(|(old, n)| Answers {
            arguments: vec![Value::Int(n)],
            before: Value::Int(old),
            after: Value::Int(after(old, n)),
        });
        laws::effect(&question, &answers.collect::<Vec<_>>()).map(|it| it.rel)
    };
    assert_eq!(effect(|old, n| old + n).unwrap(), "eq(f + n)");
    assert_eq!(effect(|_, n| n).unwrap(), "eq(n)");
    assert_eq!(effect(|old, n| if n > old { old } else { old - n }).unwrap(), "eq(f - n) || eq(f)");
    assert_eq!(effect(|old, n| old + n * n).unwrap(), "ge(f)");
    assert_eq!(effect(|old, _| old), None);
}
