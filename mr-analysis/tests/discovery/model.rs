//! A function of numbers as a [`Subject`], in this process.
#![allow(dead_code, reason = "the benchmark needs only a part")]

use mr_analysis::discovery::*;
use mr_runtime::value::{Field, Path, Precision, Shape, ShapeKind, Value, Window};
use mr_runtime::wire::Style;
use rand::rngs::SmallRng;
use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};

/// Gives the arguments of a further call, from the source's.
pub type Mutation = fn(&[f64]) -> Vec<f64>;

#[derive(Clone)]
pub struct Model {
    parameters: Vec<Field>,
    /// Those of each parameter, which are none for a number.
    options: Vec<Vec<Value>>,
    signature: Signature,
    function: fn(&[f64]) -> f64,
    valid: fn(&[f64]) -> bool,
    mutations: Vec<Mutation>,
}

fn number(name: &str, precision: Precision, low: f64, high: f64) -> Field {
    let kind = ShapeKind::Number(precision, Window { low, high, bounded: true });
    Field { name: name.to_owned().into(), shape: Shape::of::<f64>(kind) }
}

pub fn float(name: &str, low: f64, high: f64) -> Field {
    number(name, Precision::Double, low, high)
}

pub fn floats(names: &str) -> Vec<Field> {
    names.split(' ').map(|name| float(name, -1000.0, 1000.0)).collect()
}

pub fn int(name: &str, low: f64, high: f64) -> Field {
    number(name, Precision::Integer, low, high)
}

/// The function gets the index of the option.
pub fn category(name: &'static str, type_name: &'static str, options: &[&str]) -> Field {
    let kind = ShapeKind::OneOf(options.iter().map(|option| option.to_string()).collect());
    Field { name: name.into(), shape: Shape { type_name: type_name.into(), kind } }
}

fn options(shape: &Shape) -> Vec<Value> {
    let ShapeKind::OneOf(options) = &shape.kind else { return Vec::new() };
    options.iter().map(|option| Value::parse(option)).collect()
}

impl Model {
    pub fn new(parameters: Vec<Field>, function: fn(&[f64]) -> f64) -> Self {
        let options: Vec<Vec<Value>> = parameters.iter().map(|it| options(&it.shape)).collect();
        let slot = |(Field { name, shape }, options): (&Field, &Vec<Value>)| {
            let seen: Vec<&Value> = options.iter().collect();
            Slot::new(Path::root(name.clone()), shape, true, &seen, &|name| Some(name.to_owned()))
        };
        let (slots, views) =
            (parameters.iter().zip(&options).map(slot).collect(), View::all(&[Value::Float(0.5)], "f64"));
        let signature = Signature { slots, views, output: "f".to_owned(), literals: Vec::new() };
        Self { parameters, options, signature, function, valid: |_| true, mutations: Vec::new() }
    }

    pub fn of_x(function: fn(&[f64]) -> f64) -> Self {
        Self::new(floats("x"), function)
    }

    pub fn triangle() -> Self {
        let heron = |x: &[f64]| {
            let s = (x[0] + x[1] + x[2]) / 2.0;
            (s * (s - x[0]) * (s - x[1]) * (s - x[2])).sqrt()
        };
        let sides = ["a", "b", "c"].map(|name| float(name, 0.0, 100.0));
        Self::new(sides.into(), heron)
            .valid(|x| (0..3).all(|it| x[(it + 1) % 3] + x[(it + 2) % 3] > 1.001 * x[it]))
    }

    pub fn valid(self, valid: fn(&[f64]) -> bool) -> Self {
        Self { valid, ..self }
    }

    pub fn literals(mut self, literals: &[f64]) -> Self {
        self.signature.literals = literals.to_vec();
        self
    }

    pub fn discover(&self, options: &Options) -> Findings {
        discover(&mut self.clone(), &self.signature, options)
    }

    /// The first mutation gives `f2`, and the others the `calls`.
    pub fn explore(&self, mutations: &[Mutation], calls: &[&str], options: &Options) -> Findings {
        let calls = calls.iter().map(|call| call.to_string()).collect();
        let pattern = Pattern { dmo: "given".to_owned(), vars: None, calls };
        explore(
            &mut Self { mutations: mutations.to_vec(), ..self.clone() },
            &self.signature,
            &pattern,
            options,
        )
    }

    fn outputs(&self, input: &Input) -> Outputs {
        let number = |(value, options): (&Value, &Vec<Value>)| {
            value
                .as_f64()
                .unwrap_or_else(|| options.iter().position(|option| option == value).unwrap() as f64)
        };
        let source: Vec<f64> = input.iter().zip(&self.options).map(number).collect();
        let calls = [source.clone()].into_iter().chain(self.mutations.iter().map(|mutate| mutate(&source)));
        let call = |arguments: Vec<f64>| {
            (self.valid)(&arguments).then(|| Some(Value::Float((self.function)(&arguments))))
        };
        calls.map(call).collect::<Option<_>>().unwrap_or_default()
    }

    fn value(&self, parameter: usize, style: Style, rng: &mut SmallRng) -> Value {
        let ShapeKind::Number(precision, Window { low, high, .. }) = self.parameters[parameter].shape.kind
        else {
            let options = &self.options[parameter];
            return options[rng.random_range(0..options.len())].clone();
        };
        let uniform = rng.random_range(low..=high);
        let number = match rng.random_range(0..if style == Style::Mixed { 6 } else { 1 }) {
            1 => *[low, high, 0.0, 1.0, -1.0, 2.0, 0.5].choose(rng).unwrap(),
            2 => uniform.round(),
            3 => uniform * 10f64.powi(-rng.random_range(1..6)),
            4 => {
                self.signature.literals.choose(rng).unwrap_or(&uniform) + f64::from(rng.random_range(-1..=1))
            }
            _ => uniform,
        };
        match precision {
            Precision::Integer => Value::Int(number.clamp(low, high).round() as i128),
            _ => Value::Float(number.clamp(low, high)),
        }
    }
}

impl Subject for Model {
    fn draw(&mut self, seed: u64, count: usize, style: Style) -> Result<Vec<(Input, Outputs)>, Stopped> {
        let mut rng = SmallRng::seed_from_u64(seed);
        let observe = |_| {
            let input = (0..self.parameters.len()).map(|index| self.value(index, style, &mut rng)).collect();
            let outputs = self.outputs(&input);
            (input, outputs)
        };
        Ok((0..count).map(observe).filter(|(_, outputs)| !outputs.is_empty()).collect())
    }

    fn run(&mut self, inputs: &[Input], _: Role) -> Result<Vec<Outputs>, Stopped> {
        Ok(inputs.iter().map(|input| self.outputs(input)).collect())
    }
}

/// Each candidate on one line, with short names for the constants.
pub fn lines(findings: &Findings) -> Vec<String> {
    let line = |it: &Candidate| {
        let when = it.when.as_ref().map_or(String::new(), |when| format!(" when {when}"));
        format!("{} => {}{when}", it.dmo, it.rel).replace("core::f64::consts::", "").replace("given => ", "")
    };
    findings.candidates.iter().map(line).collect()
}
