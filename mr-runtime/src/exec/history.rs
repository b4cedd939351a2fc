//! A `history` as a test holds it: what draws its steps, and how they read as Rust.

use super::input::Input;
use super::log::InputLog;
use super::{Group, Setup};
use crate::generate::again::Recalling;
use crate::generate::history::{DrawArgument, Drawn, Step, steps};
use crate::generate::{Generator, Source};
use crate::tape::constants::Hints;
use crate::value::{Shape, ShapeKind, Step as PathStep};
use std::any::Any;
use std::fmt::Debug;

/// Writes an argument as Rust.
type WriteArgument = Box<dyn Fn(&dyn Drawn) -> String>;

/// One parameter of a step.
pub struct StepInput(DrawArgument, WriteArgument);

impl<T: Clone + Debug + 'static> Input<T> {
    pub fn of_step(self, setup: &Setup) -> StepInput {
        let (name, write) = (self.name, self.abilities.write);
        let inner = self.source.expect("a step's parameter has `Draw` or a domain");
        let mut generator = Recalling { inner, name, may_be_uniform: false };
        generator.prepare(Hints::for_any_parameter(&setup.constants));
        let write = move |drawn: &dyn Drawn| {
            let mut code = String::new();
            match (drawn as &dyn Any).downcast_ref().map(|value| write(value, &mut code)) {
                // The step's code makes a `String` of a literal, where it needs one.
                Some(Ok(())) if !(drawn as &dyn Any).is::<String>() => code,
                _ => format!("{drawn:?}"),
            }
        };
        StepInput(Box::new(move |source| Box::new(generator.draw(source))), Box::new(write))
    }
}

/// A step's code, as pieces of text that are each followed by the argument of that number, if any.
type Template = &'static [(&'static str, Option<usize>)];

/// An input whose source is a `history`.
pub struct History {
    name: &'static str,
    /// The statement that declares the first state.
    start: &'static str,
    /// For each kind of step, its arguments.
    draws: Vec<Vec<DrawArgument>>,
    writers: Vec<(Template, Vec<WriteArgument>)>,
}

impl History {
    pub fn new(name: &'static str, start: &'static str) -> History {
        History { name, start, draws: Vec::new(), writers: Vec::new() }
    }

    /// Adds a kind of step.
    pub fn step<const N: usize>(mut self, template: Template, inputs: [StepInput; N]) -> History {
        let (draws, writers) = inputs.into_iter().map(|StepInput(draw, write)| (draw, write)).unzip();
        self.draws.push(draws);
        self.writers.push((template, writers));
        self
    }

    pub fn prepare(&self, setup: &mut Setup, _parameters: u64) {
        setup.note_shape(self.name, |_| Shape::of::<History>(ShapeKind::Opaque));
    }

    /// Draws the steps, and logs them if the group is logged.
    pub fn draw(&self, group: &mut Group) -> Vec<Step> {
        let draw = |source: &mut Source| steps(&self.draws, source);
        let steps = group.source.within(|| PathStep::Root(self.name.into()), draw);
        group.log_input(|| InputLog { name: self.name, text: self.as_rust(&steps), code: None });
        steps
    }

    fn as_rust(&self, steps: &[Step]) -> String {
        let mut code = self.start.to_owned();
        for Step { kind, arguments } in steps {
            let (template, writers) = &self.writers[*kind];
            code.push('\n');
            for &(text, argument) in *template {
                code += text;
                code.extend(argument.map(|at| writers[at](&*arguments[at])));
            }
        }
        code
    }
}
