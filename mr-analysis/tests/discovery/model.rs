//! A function of numbers as a [`Subject`], in this process.
#![allow(dead_code, reason = "the benchmark needs only a part")]

use mr_analysis::discovery::*;
use rand::rngs::SmallRng;
use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};

/// Gives the arguments of a further call, from the source's.
pub type Mutation = fn(&[f64]) -> Vec<f64>;

#[derive(Clone)]
pub struct Model {
    signature: Signature,
    function: fn(&[f64]) -> f64,
    valid: fn(&[f64]) -> bool,
    mutations: Vec<Mutation>,
}

pub fn float(name: &str, low: f64, high: f64) -> Slot {
    slot(name, SlotKind::Number(Range { low, high, precision: Precision::Double }))
}

pub fn floats(names: &str) -> Vec<Slot> {
    names.split(' ').map(|name| float(name, -1000.0, 1000.0)).collect()
}

pub fn int(name: &str, low: f64, high: f64) -> Slot {
    slot(name, SlotKind::Number(Range { low, high, precision: Precision::Integer }))
}

/// The function gets the index of the case.
pub fn category(name: &str, cases: impl IntoIterator<Item = Case>) -> Slot {
    slot(name, SlotKind::Category(cases.into_iter().collect()))
}

fn slot(name: &str, kind: SlotKind) -> Slot {
    Slot { path: name.to_owned(), kind, mutable: true }
}

impl Model {
    pub fn new(slots: Vec<Slot>, function: fn(&[f64]) -> f64) -> Self {
        let views = vec![View { access: String::new(), kind: ViewKind::Number(Precision::Double) }];
        let signature = Signature { slots, views, output: "f".to_owned(), literals: Vec::new() };
        Self { signature, function, valid: |_| true, mutations: Vec::new() }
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

    fn outcomes(&self, input: &Input) -> Vec<Outcome> {
        let number = |datum: &Datum| match datum {
            Datum::Number(scalar) => scalar.as_f64(),
            Datum::Case(index, _) => *index as f64,
            Datum::Items(_) => unreachable!("a model has no sequence"),
        };
        let source: Vec<f64> = input.iter().map(number).collect();
        let calls = [source.clone()].into_iter().chain(self.mutations.iter().map(|mutate| mutate(&source)));
        let call = |arguments: Vec<f64>| {
            (self.valid)(&arguments).then(|| Outcome::Returned(vec![(self.function)(&arguments)]))
        };
        calls.map(call).collect::<Option<_>>().unwrap_or_default()
    }

    fn datum(&self, slot: &Slot, style: Style, rng: &mut SmallRng) -> Datum {
        let Range { low, high, precision } = match &slot.kind {
            SlotKind::Number(range) => *range,
            SlotKind::Category(cases) => return Datum::Case(rng.random_range(0..cases.len()), Vec::new()),
            SlotKind::Sequence(_) => unreachable!("a model has no sequence"),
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
        Datum::Number(match precision {
            Precision::Integer => Scalar::Int(number.clamp(low, high).round() as i128),
            _ => Scalar::Float(number.clamp(low, high)),
        })
    }
}

impl Subject for Model {
    fn draw(&mut self, seed: u64, count: usize, style: Style) -> Result<Vec<Observation>, Stopped> {
        let mut rng = SmallRng::seed_from_u64(seed);
        let observe = |_| {
            let input = self.signature.slots.iter().map(|slot| self.datum(slot, style, &mut rng)).collect();
            Observation { outcomes: self.outcomes(&input), input }
        };
        Ok((0..count).map(observe).filter(|it| !it.outcomes.is_empty()).collect())
    }

    fn run(&mut self, inputs: &[Input], _: Role) -> Result<Vec<Vec<Outcome>>, Stopped> {
        Ok(inputs.iter().map(|input| self.outcomes(input)).collect())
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
