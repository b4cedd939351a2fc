//! Relations that the search proposes, and which of them are worth keeping.

use std::collections::HashSet;

use super::law::Law;

/// A relation that held on the search's groups, or nearly. It has yet to be verified.
#[derive(Clone, Debug, PartialEq)]
pub struct Candidate {
    /// The name of its test. It is unique only after [`rank`].
    pub name: String,
    /// Empty if the relation has no follow-up.
    pub dmo: String,
    pub rel: String,
    pub when: Option<String>,
    /// Keeps every call to where the function is defined.
    pub valid: Option<String>,
    pub vars: Option<String>,
    /// Further arguments of its attribute, such as the `source` that the search kept to.
    pub inherited: Option<String>,
    /// Arguments that a law needs, such as `source(self = history(..))`. Each is whole, with its key.
    pub settings: Vec<String>,
    /// The kind of law that it is, or `None` for a fitted formula.
    pub law: Option<Law>,
    pub form: Form,
    /// The count of additions, multiplications and comparisons in `rel`.
    pub complexity: usize,
    pub engine: Engine,
    /// A weaker or less readable form, for when this one fails. It may have a fallback of its own.
    pub fallback: Option<Box<Candidate>>,
    /// Whether it is the equality for one piece of a rule, which cases and numbers mark out.
    pub is_piece: bool,
    /// Whether it is a formula so plain that rare exceptions to it look like a bug.
    pub is_plain: bool,
    /// Whether its operator is a chain of several steps.
    pub(super) composite: bool,
    /// The part of the output that it is about, or nothing for the whole.
    pub(super) access: String,
    /// Whether it says that nothing changes.
    pub(super) invariant: bool,
}

/// What kind of claim a relation makes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Form {
    /// An equality that gives the follow-up's output.
    Equality,
    /// An equality that is not solved for the follow-up's output.
    Implicit,
    Inequality,
}

/// The method that found a relation.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Engine {
    /// Least squares on fixed forms.
    Templates,
    /// Gene expression programming.
    Gep,
}

impl Candidate {
    /// A law with no conditions. `dmo` may be empty.
    pub fn law(law: Law, title: &str, dmo: String, rel: String) -> Self {
        Self {
            name: test_name(title),
            invariant: rel == "eq(f)",
            dmo,
            rel,
            when: None,
            valid: None,
            vars: None,
            inherited: None,
            settings: Vec::new(),
            law: Some(law),
            form: Form::Equality,
            complexity: 1,
            engine: Engine::Templates,
            fallback: None,
            is_piece: false,
            is_plain: false,
            composite: false,
            access: String::new(),
        }
    }

    /// A relation of one call that is no law. No other relation implies it.
    pub(super) fn fact(title: &str, rel: String, form: Form) -> Self {
        Self {
            law: None,
            form,
            access: rel.clone(),
            ..Self::law(Law::Containment, title, String::new(), rel)
        }
    }

    /// Whether it only says that one part of the output stays as it is.
    pub fn says_little(&self) -> bool {
        self.invariant && !self.access.is_empty()
    }

    /// Itself and then each fallback, strongest first.
    pub fn forms(&self) -> impl Iterator<Item = &Candidate> {
        std::iter::successors(Some(self), |form| form.fallback.as_deref())
    }

    /// `Inc(a) => eq(f + b)`, or the `rel` alone if there is no `dmo`.
    pub fn claim(&self) -> String {
        if self.dmo.is_empty() { self.rel.clone() } else { format!("{} => {}", self.dmo, self.rel) }
    }

    /// If it [is a piece](Self::is_piece), the operator and the part of the output, which all pieces of its rule share.
    pub fn piece_of(&self) -> Option<(&str, &str)> {
        self.is_piece.then_some((&self.dmo, &self.access))
    }

    /// The arguments of its attribute, apart from the name.
    pub fn arguments(&self) -> String {
        let quoted = [
            ("dmo", Some(&self.dmo).filter(|dmo| !dmo.is_empty())),
            ("rel", Some(&self.rel)),
            ("when", self.when.as_ref()),
            ("valid", self.valid.as_ref()),
        ];
        let quoted = quoted.into_iter().filter_map(|(key, text)| Some(format!("{key} = {:?}", text?)));
        let vars = self.vars.iter().map(|vars| format!("vars({vars})"));
        let settings = self.settings.iter().chain(&self.inherited).cloned();
        quoted.chain(vars).chain(settings).collect::<Vec<_>>().join(", ")
    }

    /// Sets [`inherited`](Self::inherited), for the fallback too.
    pub fn inherit(&mut self, arguments: &Option<String>) {
        self.inherited.clone_from(arguments);
        self.fallback.iter_mut().for_each(|fallback| fallback.inherit(arguments));
    }

    /// `forms` as one candidate, each the fallback of the one before.
    pub fn first_of(forms: impl DoubleEndedIterator<Item = Candidate>) -> Option<Candidate> {
        forms.rfold(None, |fallback, form| Some(Candidate { fallback: fallback.map(Box::new), ..form }))
    }

    /// Adds to [`settings`](Self::settings), for the fallback too.
    pub fn add_settings(&mut self, settings: &[String]) {
        self.settings.extend_from_slice(settings);
        self.fallback.iter_mut().for_each(|fallback| fallback.add_settings(settings));
    }

    /// Sets [`valid`](Self::valid), for the fallback too.
    pub fn keep_to(&mut self, valid: &Option<String>) {
        self.valid.clone_from(valid);
        self.fallback.iter_mut().for_each(|fallback| fallback.keep_to(valid));
    }

    /// Whether `other` adds nothing, once this one is known to hold.
    pub fn implies(&self, other: &Candidate) -> bool {
        if self.form != Form::Equality || self.when.is_some() || self == other {
            return false;
        }
        // Laws are weeded where they are proposed. One stands for the formula that says the same.
        if other.law.is_some() {
            return false;
        }
        if self.law.is_some() && (&self.dmo, &self.rel) == (&other.dmo, &other.rel) {
            return true;
        }
        // Reversing is one way to shuffle.
        if self.invariant
            && other.invariant
            && self.dmo.replace("Shuffle(", "Reverse(") == other.dmo
            && self.dmo != other.dmo
        {
            return self.access.is_empty() || self.access == other.access;
        }
        // An equality of whole lists says that their lengths are equal too.
        let covers =
            self.access == other.access || (self.access.is_empty() && (self.invariant || other.invariant));
        let is_weaker = other.form == Form::Inequality || other.when.is_some() || self.access != other.access;
        covers && self.dmo == other.dmo && is_weaker
    }
}

/// Puts laws first, by their worth. Then it puts equalities before inequalities, whole rules before pieces and
/// composite operators before plain ones. It numbers the names that clash.
pub fn rank<T: AsMut<Candidate> + AsRef<Candidate>>(items: &mut [T]) {
    items.sort_by_key(|item| {
        let candidate = item.as_ref();
        let Candidate { law, form, composite, .. } = *candidate;
        let is_fact = law.is_none() && candidate.dmo.is_empty();
        (law.is_none(), law, is_fact, form == Form::Inequality, candidate.when.is_some(), !composite, form)
    });
    let mut taken = HashSet::new();
    for candidate in items.iter_mut().map(AsMut::as_mut) {
        let numbered = (2..).map(|number| format!("{}_{number}", candidate.name));
        let free =
            [candidate.name.clone()].into_iter().chain(numbered).find(|name| taken.insert(name.clone()));
        candidate.name = free.expect("the numbers do not run out");
    }
}

impl AsRef<Candidate> for Candidate {
    fn as_ref(&self) -> &Candidate {
        self
    }
}

impl AsMut<Candidate> for Candidate {
    fn as_mut(&mut self) -> &mut Candidate {
        self
    }
}

/// `Inc_Double(self.width) eq` becomes `inc_double_self_width_eq`.
pub(super) fn test_name(words: &str) -> String {
    let parts = words.split(|it: char| !it.is_ascii_alphanumeric()).filter(|part| !part.is_empty());
    let name = parts.take(12).collect::<Vec<_>>().join("_").to_ascii_lowercase();
    if name.starts_with(|first: char| first.is_ascii_alphabetic()) { name } else { format!("mr_{name}") }
}
