//! The kinds of law, in order of worth.

/// What a law says. The earlier kind is the more worth keeping.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Law {
    /// Another function undoes this one: `decode(&f)? == bytes`.
    RoundTrip,
    /// A number that is written out is read back: `f? == n`.
    Numeral,
    /// Another function gives the same answer: `f == slow(xs)`.
    Agreement,
    /// What a method does to this one's answer: `self.put(key, value) => eq(Some(value))`.
    Effect,
    /// What is sought is found, and where the output says: `xs.get(f?) == Some(&x)`.
    Lookup,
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
    /// `f.is_sorted()`
    Sorted,
    /// The output for two sequences joined follows from the output for each.
    Concatenation,
    /// Only the spacing, the case or the punctuation of a text changes.
    SameText,
    /// Another order of the input changes only the order of the output: `Shuffle(xs) => eq(unordered(f))`.
    Reordering,
    /// A change of a whole value leaves the output as it is: `Shuffle(xs) => eq(f)`.
    Invariance,
    /// An operator passes through the function: `Double(xs) => eq(2*f)`.
    PassesThrough,
    /// What flipping a `bool` or changing a variant does.
    Switch,
    /// One value is a subset or a prefix of another.
    Containment,
    /// `f.len() == xs.len()`
    SameLength,
}

impl Law {
    /// Whether the law is so plain that rare exceptions to it look like a bug.
    pub fn is_simple(self) -> bool {
        self <= Law::Sorted && !matches!(self, Law::Effect | Law::Lookup)
    }

    /// Its name for the user.
    pub fn name(self) -> &'static str {
        match self {
            Law::RoundTrip => "round trip",
            Law::Numeral => "numeral",
            Law::Agreement => "agreement",
            Law::Effect => "effect",
            Law::Lookup => "lookup",
            Law::Idempotence => "idempotence",
            Law::Involution => "involution",
            Law::Commutativity => "commutativity",
            Law::Antisymmetry => "antisymmetry",
            Law::Associativity => "associativity",
            Law::IdentityElement => "identity element",
            Law::SameItems => "same items",
            Law::Sorted => "sorted",
            Law::Concatenation => "concatenation",
            Law::SameText => "same text",
            Law::Reordering => "reordering",
            Law::Invariance => "invariance",
            Law::PassesThrough => "passes through",
            Law::Switch => "switch",
            Law::Containment => "containment",
            Law::SameLength => "same length",
        }
    }
}
