//! The kinds of law, in order of worth.

/// What a law says. The earlier kind is the more worth keeping.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Law {
    /// Another function undoes this one: `decode(&f)? == bytes`.
    RoundTrip,
    /// Another function gives the same answer: `f == slow(xs)`.
    Agreement,
    /// What a method does to this one's answer: `self.put(key, value) => eq(Some(value))`.
    Effect,
    /// `f(&f) == f`
    Idempotence,
    /// `f(&f) == xs`
    Involution,
    /// `Swap(a, b) => eq(f)`
    Commutativity,
    /// `Swap(a, b) => eq(-f)`, or `eq(f.reverse())`
    Antisymmetry,
    /// `f(f, c) == f(a, f(b, c))`
    Associativity,
    /// `f(a, 0) == a`
    IdentityElement,
    /// The same items, in any order: `unordered(f) == xs`.
    SameItems,
    /// The output for two sequences joined follows from the output for each.
    Concatenation,
    /// An operator passes through the function: `Double(xs) => eq(2*f)`.
    PassesThrough,
    /// A change of a whole value leaves the output as it is: `Add(a, by), Add(b, by) => eq(f)`.
    Invariance,
    /// One value is a subset or a prefix of another.
    Containment,
    /// What flipping a `bool` or changing a variant does.
    Switch,
}

impl Law {
    /// Its name for the user.
    pub fn name(self) -> &'static str {
        match self {
            Law::RoundTrip => "round trip",
            Law::Agreement => "agreement",
            Law::Effect => "effect",
            Law::Idempotence => "idempotence",
            Law::Involution => "involution",
            Law::Commutativity => "commutativity",
            Law::Antisymmetry => "antisymmetry",
            Law::Associativity => "associativity",
            Law::IdentityElement => "identity element",
            Law::SameItems => "same items",
            Law::Concatenation => "concatenation",
            Law::PassesThrough => "passes through",
            Law::Invariance => "invariance",
            Law::Containment => "containment",
            Law::Switch => "switch",
        }
    }
}
