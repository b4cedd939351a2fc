//! One parameter or variable of a relation: where it is drawn from, and what it is limited to.

use super::log::InputLog;
use super::sharing::Sharing;
use super::{Group, Setup};
use crate::base::comparator::Comparator;
use crate::base::dispatch::{Dispatch, Type, candidates};
use crate::base::skip::refuse;
use crate::generate::again::Recalling;
use crate::generate::field::{Field, part_at};
use crate::generate::harvest::Harvested;
use crate::generate::nudge::{Nudge, Nudger};
use crate::generate::ranges::{LiteralRange, Numeric, literal_range};
use crate::generate::{BoxedGenerator, Draw, like};
use crate::tape::constants::Hints;
use crate::value::{Nesting, Step};
use std::fmt::{self, Debug};
use std::marker::PhantomData;

/// What `Draw` gives a type, or stand-ins for a type that lacks it.
pub struct Abilities<T> {
    domain: Option<fn() -> BoxedGenerator<T>>,
    pub nudge: fn(&mut T, &mut Nudger),
    pub write: fn(&T, &mut String) -> fmt::Result,
}

pub struct Drawable;
pub struct Undrawable;
pub struct AbilitiesOf<T>(PhantomData<Type<T>>);

pub fn abilities<T>(_: Type<T>) -> Dispatch<candidates![Drawable, Undrawable], AbilitiesOf<T>> {
    Dispatch(PhantomData)
}

impl<Rest, T: Draw> Dispatch<(Drawable, Rest), AbilitiesOf<T>> {
    pub fn mr_abilities(&self) -> Abilities<T> {
        drawable()
    }
}

impl<T> Dispatch<candidates![Undrawable], AbilitiesOf<T>> {
    pub fn mr_abilities(&self) -> Abilities<T> {
        Abilities { domain: None, nudge: |_, _| (), write: |_, _| Err(fmt::Error) }
    }
}

pub(super) fn drawable<T: Draw>() -> Abilities<T> {
    Abilities { domain: Some(T::__domain), nudge: T::__nudge, write: T::__write }
}

pub fn default_domain<T: Draw>() -> BoxedGenerator<T> {
    T::__domain()
}

pub fn any<T: Draw>(_: Type<T>) -> BoxedGenerator<T> {
    T::__any()
}

impl Group<'_> {
    /// Logs an input, or a part of one that a pattern names.
    pub fn show<T: Debug>(&mut self, name: &'static str, value: &T, abilities: &Abilities<T>) {
        self.log_input(|| {
            let mut code = String::new();
            let code = (abilities.write)(value, &mut code).is_ok().then_some(code);
            InputLog { name, text: format!("{value:?}"), code }
        });
    }
}

type Limit<T> = Box<dyn Fn(&T) -> bool>;

pub struct Input<T> {
    pub(super) name: &'static str,
    pub(super) abilities: Abilities<T>,
    pub(super) source: Option<BoxedGenerator<T>>,
    limits: Vec<Limit<T>>,
    pub(super) sharing: Sharing,
}

/// An input with a range as its `domain` if that `limits` it, and otherwise as its `source`.
pub fn ranged_input<T: Draw + Numeric>(
    setup: &Setup,
    name: &'static str,
    of_type: Type<T>,
    range: &LiteralRange,
    limits: bool,
) -> Input<T> {
    let mut input = Input::new(name, drawable());
    if limits {
        input.domain(&|| literal_range(of_type, range));
    } else {
        input.source(setup, literal_range(of_type, range));
    }
    input
}

impl<T: Clone + Debug + 'static> Input<T> {
    pub fn new(name: &'static str, abilities: Abilities<T>) -> Self {
        let source = abilities.domain.map(|domain| domain());
        Input { name, source, abilities, limits: Vec::new(), sharing: Sharing::default() }
    }

    pub fn domain(&mut self, domain: &dyn Fn() -> BoxedGenerator<T>) {
        let limit = domain();
        self.limits.push(Box::new(move |value| limit.contains(value)));
        self.source = Some(domain());
    }

    pub fn source(&mut self, setup: &Setup, domain: BoxedGenerator<T>) {
        if self.source.is_none() || !setup.may_leave(&domain) {
            self.source = Some(domain);
        }
    }

    pub fn draw_from(&mut self, domain: BoxedGenerator<T>) {
        self.source = Some(domain);
    }

    pub fn of_type(&self) -> Type<T> {
        Type::IT
    }

    /// Limits a field. Call `field_source` too, unless the whole input has a `source`.
    pub fn field_limit<F: 'static>(
        &mut self,
        field: Field<T, F>,
        domain: impl FnOnce(Type<F>) -> BoxedGenerator<F>,
    ) {
        let limit = domain(Type::IT);
        self.limits.push(Box::new(move |whole| field.lies_in(&limit, whole)));
    }

    /// Draws a field from a domain of its own. `in_domain` tells `domain(..)` from `source(..)`.
    pub fn field_source<F: 'static>(
        &mut self,
        setup: &Setup,
        in_domain: bool,
        field: Field<T, F>,
        domain: impl FnOnce(Type<F>) -> BoxedGenerator<F>,
    ) {
        let domain = domain(Type::IT);
        if let Some(whole) = self.source.take_if(|_| in_domain || !setup.may_leave(&domain)) {
            self.source = Some(field.drawn_from(domain, whole));
        }
    }

    /// Has this `like` often take its lengths from the part of `model` at `path`.
    pub fn follow<M: 'static>(&mut self, model: &mut Input<M>, path: &[&str]) {
        if let Some((own, model)) = self.source.as_mut().zip(model.source.as_mut()) {
            like::follow(own, model, path);
        }
    }

    /// Steers draws by a simple bound in `when` or `valid`.
    pub fn guide(&mut self, setup: &Setup, from_when: bool, path: &[&str], op: Comparator, bound: Harvested) {
        if !(setup.sampling.uniform || (from_when && setup.sampling.whole_domain))
            && let Some(bound) = bound.number().filter(|_| bound.is_scalar)
            && let Some(part) = self.source.as_mut().and_then(|whole| part_at(whole, path))
        {
            part.guide(op, bound);
        }
    }

    /// `parameters` has a bit for the parameter whose comparisons in the body apply to this input, if any.
    pub fn prepare(&mut self, setup: &mut Setup, parameters: u64) {
        if let Some(source) = &mut self.source {
            // A derived type builds its own fields when asked for them, and they then learn whose they are.
            source.parts();
            source.prepare(Hints { constants: &setup.constants, parameters });
            setup.note_shape(self.name, |constants| source.shape(constants, &mut Nesting::default()));
        }
        if !setup.test.attribute.histories.is_empty() {
            let recalling = |inner| Recalling { inner, name: self.name, may_be_uniform: true };
            self.source = self.source.take().map(|inner| Box::new(recalling(inner)) as _);
        }
    }

    /// Draws a value, and logs it if the group is logged.
    pub fn draw(&self, group: &mut Group) -> T {
        match self.source {
            Some(ref source) if !group.observed => source.draw(group.source),
            _ => {
                let value = self.draw_unseen(group);
                self.show(group, &value);
                value
            }
        }
    }

    /// For a value that an `example` may still change, or that has no name as a whole.
    pub fn draw_unseen(&self, group: &mut Group) -> T {
        let Some(domain) = &self.source else {
            refuse(format!("`{}` has nowhere to be drawn from", self.name))
        };
        group.source.within(|| Step::Root(self.name.into()), |source| domain.draw(source))
    }

    /// A clone that the compiler says nothing about if the input itself has an error.
    pub fn clone_of(&self, value: &T) -> T {
        value.clone()
    }

    pub fn allows(&self, value: &T) -> bool {
        self.limits.iter().all(|limit| limit(value))
    }

    pub fn show(&self, group: &mut Group, value: &T) {
        group.show(self.name, value, &self.abilities);
    }

    /// Readies an argument of an observed group's next call.
    pub fn pass(&self, group: &mut Group, argument: &mut T) {
        if let Some(nudger) = group.nudger() {
            self.nudge(nudger, argument);
        }
        group.log_argument(argument);
    }

    /// Moves the numbers of an argument as the probe asks, but never out of a domain that the argument is in.
    fn nudge(&self, nudger: &mut Nudger, argument: &mut T) {
        if nudger.nudge == Nudge::Nothing {
            return;
        }
        let (mut moved, had_moved) = (argument.clone(), nudger.moved);
        (self.abilities.nudge)(&mut moved, nudger);
        let stays = |source: &BoxedGenerator<T>| source.contains(&moved) || !source.contains(argument);
        if self.allows(&moved) && self.source.as_ref().is_none_or(stays) {
            *argument = moved;
        } else {
            (nudger.moved, nudger.held_back) = (had_moved, true);
        }
    }
}
