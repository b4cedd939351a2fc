//! Writing calls of other functions in a `rel`.

use super::callable::{Callable, Kind, Passing, Syntax, Typed};

/// An expression with its type.
#[derive(Clone, Debug)]
pub struct Term {
    pub text: String,
    pub typed: Typed,
}

impl Term {
    pub fn new(text: &str, typed: &Typed) -> Self {
        Self { text: text.to_owned(), typed: typed.clone() }
    }

    /// This value as one of another kind. A value with `Display` can be text.
    pub fn seen_as(&self, kind: &Kind) -> Option<Term> {
        if self.typed.kind == *kind {
            return Some(self.clone());
        }
        let is_shown = *kind == Kind::Text && self.typed.has_display;
        is_shown.then(|| Term { text: format!("{}.to_string()", self.text), typed: Typed::text() })
    }

    /// As the argument for a parameter.
    fn passed_as(&self, wanted: Passing) -> String {
        let Term { text, typed } = self;
        match (typed.passing, wanted) {
            (Passing::Value, Passing::Value) => text.clone(),
            (Passing::Value, _) => format!("&{text}"),
            (_, Passing::Value) if typed.is_copy => format!("*{text}"),
            (_, Passing::Value) if matches!(typed.kind, Kind::Text | Kind::List(_)) => {
                format!("{text}.to_owned()")
            }
            (_, Passing::Value) => format!("{text}.clone()"),
            _ => text.clone(),
        }
    }
}

impl Callable {
    /// Its parameters, as its own attribute reads them.
    pub fn terms(&self) -> Vec<Term> {
        self.inputs.iter().map(|(name, typed)| Term::new(name, typed)).collect()
    }

    /// The text of a call.
    pub fn call(&self, arguments: &[Term]) -> String {
        let passed: Vec<String> =
            arguments.iter().zip(self.types()).map(|(it, to)| it.passed_as(to.passing)).collect();
        match (&self.syntax, &passed[..]) {
            (Syntax::Path(path), _) => format!("{path}({})", passed.join(", ")),
            (Syntax::Operator(sign), [left, right]) => format!("({left} {sign} {right})"),
            (Syntax::Operator(sign), _) => format!("({sign}{})", passed.concat()),
            (Syntax::Method(name), _) => {
                let is_used_up = self.inputs[0].1.passing == Passing::Value && !arguments[0].typed.is_copy;
                let copy = if is_used_up { ".clone()" } else { "" };
                format!("{}{copy}.{name}({})", arguments[0].text, passed[1..].join(", "))
            }
        }
    }

    /// What a call gives, out of its `Option` or `Result`.
    pub fn value(&self, arguments: &[Term]) -> Option<Term> {
        self.inside(&self.call(arguments))
    }

    /// `output`, which this function gave, out of its `Option` or `Result`.
    pub fn inside(&self, output: &str) -> Option<Term> {
        let mark = if self.is_absent.is_some() { "?" } else { "" };
        Some(Term { text: format!("{output}{mark}"), typed: self.result()? })
    }

    /// `rel`, claimed only of an `output` that is there.
    pub fn if_present(&self, output: &str, rel: &str) -> String {
        self.is_absent.map_or(rel.to_owned(), |is_absent| format!("{output}.{is_absent}() || {rel}"))
    }

    /// An argument for each parameter: the one in `given`, or else one of `known` of its kind, each used once. A
    /// term of the parameter's name is taken first.
    pub fn bind(&self, given: &[(usize, Term)], known: &[Term]) -> Vec<Option<Term>> {
        let mut unused = known.to_vec();
        let mut bound = vec![None; self.inputs.len()];
        given.iter().for_each(|(at, term)| bound[*at] = Some(term.clone()));
        for by_name in [true, false] {
            for (argument, (name, typed)) in bound.iter_mut().zip(&self.inputs).filter(|(it, _)| it.is_none())
            {
                let fits = |it: &Term| it.typed.kind == typed.kind && (!by_name || it.text == *name);
                *argument = unused.iter().position(fits).map(|at| unused.remove(at));
            }
        }
        bound
    }

    /// As [`bind`](Self::bind), if that leaves no parameter out.
    pub fn bind_all(&self, given: &[(usize, Term)], known: &[Term]) -> Option<Vec<Term>> {
        self.bind(given, known).into_iter().collect()
    }
}
