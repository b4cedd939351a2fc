//! The function as the search's [`Subject`]: values go to its test program as tapes, and its outputs come back.

use std::time::{Duration, Instant};

use mr_analysis::discovery::{
    Candidate, Input, Options, Outputs, Role, Signature, Stopped, Subject, View, laws,
};
use mr_runtime::value::{Field, Value};
use mr_runtime::wire::{Group, Scope, Style, Tape, Verdict};

use super::connection::{Connection, call_text, source_output};
use super::inputs::Parts;
use super::laws::{mentions_type, outline};
use super::names::TypeNames;
use super::outputs::OutputReader;
use super::{Problem, Settings};
use crate::driver::{Launch, Session};
use crate::text::shorten;
use crate::workspace::Test;

/// This many groups are run twice, to see that the function repeats itself.
const REPEATED: usize = 100;

/// The function, as a [`Subject`].
pub struct Caller<'a> {
    connection: Connection<'a>,
    shapes: Vec<Field>,
    parts: Parts,
    reader: OutputReader,
    pub signature: Signature,
    follow_up_scope: Scope,
    deadline: Instant,
    /// How long one group takes.
    pub pace: Duration,
    /// Why the search was stopped, unless its time ran out.
    pub problem: Option<Problem>,
    /// The first call that panicked on an input of the search's making, with its message.
    pub panic: Option<String>,
    /// A call whose output was NaN or infinite.
    pub non_finite: Option<String>,
    /// How many groups were passed over because the `dmo` changed nothing.
    pub unchanged: usize,
}

impl<'a> Caller<'a> {
    /// Takes a first look at the function, and fails if it cannot be searched.
    pub fn new(test: &'a Test, names: &TypeNames, settings: &Settings) -> Result<Self, Problem> {
        let mut connection =
            Connection { session: Session::new(test, Launch::with_timeout(settings.timeout)), test };
        connection.session.unbuffered = true;
        let literals = connection.session.constants().map_err(|failure| connection.blame(failure))?.numbers;
        let shapes = connection
            .session
            .shapes(Style::Mixed, Scope::Source)
            .map_err(|failure| connection.blame(failure))?;
        let (groups, pace) = connection.survey(settings.search.seed)?;
        let some = &groups[..groups.len().min(REPEATED)];
        connection.check_repeatable(some)?;
        let follow_up_scope =
            if connection.reads_alike_in_domain(some)? { Scope::Domain } else { Scope::Source };
        connection.session.unbuffered = pace > Duration::from_millis(2);

        let parts = Parts::new(&shapes);
        let reader = OutputReader::new(test, &shapes, names);
        let outputs = groups.iter().filter_map(|group| group.calls.first()?.output.as_deref());
        let outputs: Vec<Value> = outputs.map(|text| reader.read(text)).collect();
        let non_finite = groups.iter().filter_map(|group| {
            let output = source_output(group).filter(|output| !output.is_finite())?;
            Some(format!("{} = {}", call_text(test, &group.calls[0].arguments), shorten(&output.to_string())))
        });
        Ok(Self {
            signature: Signature {
                slots: parts.slots(&groups, test, names),
                views: View::all(&outputs, &test.function.output),
                output: test.output.clone(),
                literals,
            },
            shapes,
            parts,
            reader,
            non_finite: non_finite.min_by_key(String::len),
            deadline: Instant::now() + settings.time_limit,
            connection,
            follow_up_scope,
            pace,
            problem: None,
            panic: None,
            unchanged: 0,
        })
    }

    /// Searches for laws, which take each input whole.
    pub fn laws(&mut self, names: &TypeNames, seeds: &[laws::Seed], options: &Options) -> Vec<Candidate> {
        let test = self.connection.test;
        let spelling =
            |ty: &str| names.spell(ty, test.function.parameters.iter().find(|it| mentions_type(&it.ty, ty)));
        let outline = outline(test, &self.shapes, &spelling);
        let leaves = std::mem::replace(&mut self.parts, Parts::whole(&self.shapes));
        // A panic on an output that was fed back only refutes a law.
        let panic = self.panic.clone();
        let found = laws::find(self, &outline, seeds, options);
        (self.parts, self.panic) = (leaves, panic);
        found
    }

    /// The place of an input among those that the search for laws takes.
    pub fn operand(&self, name: &str) -> Option<usize> {
        self.shapes.iter().position(|input| input.name == name)
    }

    /// The inputs that no operator changes, because of their `source`.
    pub fn confined(&self) -> Vec<String> {
        self.parts.confined(self.connection.test)
    }

    /// The last line that the function printed.
    pub fn printed(&self) -> Option<String> {
        self.connection.session.printed().tail().lines().last().map(shorten)
    }

    fn attempt(
        &mut self,
        ask: impl Fn(&mut Connection) -> Result<Vec<Group>, Problem>,
    ) -> Result<Vec<Group>, Stopped> {
        if Instant::now() > self.deadline {
            return Err(Stopped);
        }
        ask(&mut self.connection).map_err(|problem| self.problem = Some(problem)).map_err(|()| Stopped)
    }

    fn outputs(&mut self, group: &Group) -> Outputs {
        if let [source, follow_up, ..] = &group.calls[..]
            && source.arguments == follow_up.arguments
        {
            self.unchanged += 1;
            return Vec::new();
        }
        if group.verdict == Verdict::Panicked
            && let Some(call) = group.calls.last().filter(|call| call.output.is_none())
        {
            let describe = || {
                format!("{}: {}", call_text(self.connection.test, &call.arguments), shorten(&group.message))
            };
            self.panic.get_or_insert_with(describe);
            // With a `dmo` of its own, the test has not made all of its calls.
            return if self.connection.test.dmo.is_empty() { vec![None] } else { Vec::new() };
        }
        if matches!(group.verdict, Verdict::Skipped | Verdict::Panicked) {
            return Vec::new();
        }
        let outputs = group.calls.iter().filter_map(|call| call.output.as_deref());
        outputs.map(|output| Some(self.reader.read(output))).collect()
    }
}

impl Subject for Caller<'_> {
    fn draw(&mut self, seed: u64, count: usize, style: Style) -> Result<Vec<(Input, Outputs)>, Stopped> {
        let groups = self.attempt(|connection| connection.draw(seed, count, style))?;
        let observe = |group: &Group| {
            let outputs = Some(self.outputs(group)).filter(|outputs| !outputs.is_empty())?;
            Some((self.parts.input(group)?, outputs))
        };
        Ok(groups.iter().filter_map(observe).collect())
    }

    fn run(&mut self, inputs: &[Input], role: Role) -> Result<Vec<Outputs>, Stopped> {
        let tapes =
            inputs.iter().enumerate().filter_map(|(index, input)| Some((index, self.parts.tape(input)?)));
        let (indices, tapes): (Vec<usize>, Vec<Tape>) = tapes.unzip();
        let mut outputs = vec![Vec::new(); inputs.len()];
        if !tapes.is_empty() {
            let scope = if role == Role::Source { Scope::Source } else { self.follow_up_scope };
            for (index, group) in
                indices.into_iter().zip(self.attempt(|connection| connection.run(&tapes, scope))?)
            {
                outputs[index] = self.outputs(&group);
            }
        }
        Ok(outputs)
    }
}
