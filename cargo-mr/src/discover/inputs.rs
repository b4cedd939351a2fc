//! Translating between tapes and the search's inputs.

use mr_analysis::discovery::{Input, Slot};
use mr_runtime::value::{Field, Path, Shape, ShapeKind, Value};
use mr_runtime::wire::{Description, Group, Tape};

use super::names::TypeNames;
use crate::inputs::Part;

/// The parts of a test's inputs that have a [`Slot`] each, in the order of their choices.
pub struct Parts(Vec<(Path, Shape)>);

impl Parts {
    pub fn new(inputs: &[Field]) -> Self {
        let leaves = inputs.iter().flat_map(|input| input.shape.leaves(Path::root(input.name.clone())));
        Self::of(leaves)
    }

    /// One part for each input.
    pub fn whole(inputs: &[Field]) -> Self {
        Self::of(inputs.iter().map(|input| (Path::root(input.name.clone()), &input.shape)))
    }

    fn of<'a>(parts: impl Iterator<Item = (Path, &'a Shape)>) -> Self {
        // The last part has no path, and holds whatever operators such as `Shuffle` drew.
        let rest = (Path::default(), Shape::of::<()>(ShapeKind::Opaque));
        Self(parts.map(|(path, shape)| (path, shape.clone())).chain([rest]).collect())
    }

    /// `groups` show which cases occur.
    pub fn slots(&self, groups: &[Group], test: &Description, names: &TypeNames) -> Vec<Slot> {
        let inputs: Vec<Input> = groups.iter().filter_map(|group| self.input(group)).collect();
        let slot = |(index, (path, shape)): (usize, &(Path, Shape))| {
            let seen: Vec<&Value> = inputs.iter().map(|input| &input[index]).collect();
            let parameter = test.function.parameters.iter().find(|it| path.root_name() == Some(&it.name));
            // A follow-up may leave its source.
            let may_change = parameter.is_some() && !Part { path: path.to_string(), shape }.is_confined(test);
            Slot::new(path.clone(), shape, may_change, &seen, &|ty| names.spell(ty, parameter))
        };
        self.0.iter().enumerate().map(slot).collect()
    }

    /// The strings and lists that the search leaves as they are drawn, because their `source` confines them.
    pub fn confined(&self, test: &Description) -> Vec<String> {
        let sequences =
            self.0.iter().filter(|(_, shape)| matches!(shape.drawn().kind, ShapeKind::Collection { .. }));
        let parts = sequences.map(|(path, shape)| Part { path: path.to_string(), shape });
        parts.filter(|part| part.has_source(test) && part.is_confined(test)).map(|part| part.path).collect()
    }

    /// `None` for a group with no paths, or one whose draw was given up halfway.
    pub fn input(&self, group: &Group) -> Option<Input> {
        let (mut choices, mut paths) = (&group.tape.0[..], &group.paths[..]);
        self.0.iter().map(|(path, shape)| shape.read(path, &mut choices, &mut paths)).collect()
    }

    /// `None` for an input that no tape can hold.
    pub fn tape(&self, input: &Input) -> Option<Tape> {
        let mut choices = Vec::new();
        self.0.iter().zip(input).try_for_each(|((_, shape), value)| shape.write(value, &mut choices))?;
        Some(Tape(choices))
    }
}
