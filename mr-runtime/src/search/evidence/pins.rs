//! Whether follow-ups that cannot be made leave a parameter, or a part of one, with a single value of many.
//!
//! A group is *lost* if its follow-up left the domain, broke `valid` or did not fit its type. It is *kept* if it got
//! further. A part is pinned if it has many values in the lost groups, and one in all that were kept.

use super::Doubt;
use crate::base::skip::Skip;
use crate::exec::{Case, Execution, Executor, Mode, Outcome, Purpose, Start, Test};
use crate::search::Tally;
use crate::tape::{Choice, Tape};
use crate::value::{Path, Step};

/// A part with fewer values is a flag or the like, of which a relation may well start from one.
const MANY_VALUES: usize = 8;
/// This many lost groups show which parts have many values.
const ENOUGH_LOST: u64 = 200;
/// A recursive type has parts without end.
const MOST_PARTS: usize = 64;

#[derive(Default)]
pub(super) struct Pins {
    /// The parameters' names and types. Empty once there is nothing more to learn.
    parameters: &'static [(&'static str, &'static str)],
    parts: Vec<Part>,
    lost: u64,
    kept: u64,
}

struct Part {
    /// With `[..]` for each index.
    path: Path,
    /// Whether its values are all the choices of a parameter, and not one each.
    is_whole: bool,
    /// Different values from any groups, up to [`MANY_VALUES`].
    values: Vec<Vec<Choice>>,
    kept: Kept,
}

/// A part's values in the kept groups.
enum Kept {
    None,
    One { value: Vec<Choice>, groups: u64, last_group: u64, sample: Case },
    Several,
}

impl Part {
    /// How many kept groups say that it is pinned.
    fn groups_in_doubt(&self) -> u64 {
        match self.kept {
            Kept::One { groups, .. } if self.values.len() == MANY_VALUES => groups,
            _ => 0,
        }
    }

    /// `group` numbers the kept groups.
    fn keep(&mut self, value: &[Choice], group: u64, execution: &Execution) {
        match &mut self.kept {
            Kept::None => {
                self.kept = Kept::One {
                    value: value.to_vec(),
                    groups: 1,
                    last_group: group,
                    sample: execution.case(),
                };
            }
            Kept::One { value: only, groups, last_group, .. } if only == value => {
                *groups += u64::from(std::mem::replace(last_group, group) != group);
            }
            _ => self.kept = Kept::Several,
        }
    }
}

impl Pins {
    pub(super) fn wanted_of(test: &'static Test) -> Pins {
        let parameters = if test.purpose == Purpose::Relation { test.function.parameters } else { &[] };
        Pins { parameters, ..Pins::default() }
    }

    /// A pin loses most groups, so a run that loses few is never watched.
    pub(super) fn is_watching(&self, tally: &Tally) -> bool {
        !self.parameters.is_empty() && (self.lost > 0 || (tally.lost >= 4 && 8 * tally.lost >= tally.checked))
    }

    pub(super) fn add(&mut self, execution: &Execution) {
        let is_kept = match execution.outcome {
            // An example's own values are not on the tape.
            _ if execution.example != 0 => return,
            Outcome::Skipped(skip) if skip.loses_follow_up() => false,
            Outcome::Skipped(Skip::When | Skip::SourceInvalid | Skip::SourceOutside | Skip::Undrawable) => {
                return;
            }
            _ => true,
        };
        *if is_kept { &mut self.kept } else { &mut self.lost } += 1;
        let group = self.kept;
        for (path, is_whole, value) in self.values_on(&execution.tape) {
            let Some(part) = self.part(path, is_whole) else { continue };
            if part.values.len() < MANY_VALUES && !part.values.iter().any(|known| known == value) {
                part.values.push(value.to_vec());
            }
            if is_kept {
                part.keep(value, group, execution);
            }
        }
        let all_vary = self.parts.iter().all(|part| matches!(part.kept, Kept::Several));
        if all_vary || (self.lost >= ENOUGH_LOST && self.kept >= 8 && self.groups_in_doubt() == 0) {
            *self = Pins::default();
        }
    }

    /// Each parameter's choices together, and then one by one.
    fn values_on<'t>(&self, tape: &'t Tape) -> Vec<(Path, bool, &'t [Choice])> {
        let (mut values, mut start) = (Vec::new(), 0);
        for paths in tape.paths.chunk_by(|a, b| a.0.first() == b.0.first()) {
            let choices = &tape.choices[start..start + paths.len()];
            start += paths.len();
            if let Some(root @ Step::Root(name)) = paths[0].0.first()
                && self.parameters.iter().any(|(parameter, _)| parameter == name)
            {
                values.push((Path(vec![root.clone()]), true, choices));
                let each = paths.iter().zip(choices.chunks(1));
                values.extend(each.map(|(path, choice)| (path.without_indices(), false, choice)));
            }
        }
        values
    }

    fn part(&mut self, path: Path, is_whole: bool) -> Option<&mut Part> {
        let known = self.parts.iter().position(|part| part.is_whole == is_whole && part.path == path);
        let at = known.unwrap_or(self.parts.len());
        if known.is_none() && at < MOST_PARTS {
            self.parts.push(Part { path, is_whole, values: Vec::new(), kept: Kept::None });
        }
        self.parts.get_mut(at)
    }

    /// How many groups say that some part is pinned.
    pub(super) fn groups_in_doubt(&self) -> u64 {
        self.parts.iter().map(Part::groups_in_doubt).max().unwrap_or(0)
    }

    pub(super) fn doubt(&self, executor: &mut Executor) -> Option<Doubt> {
        let most = self.groups_in_doubt();
        let part = self.parts.iter().find(|part| part.groups_in_doubt() == most)?;
        let Kept::One { sample, .. } = &part.kept else { return None };
        let log = executor.run(&Start::Replay(sample.clone()), Mode { log: true, ..Mode::no_calls() }).log;
        let input = log.inputs.iter().find(|input| part.path.0[0] == Step::Root(input.name.into()));
        let sample = input.map(|input| format!("{} = {}", input.name, input.text));
        Some(Doubt::Pinned { part: part.path.to_string(), sample })
    }
}
