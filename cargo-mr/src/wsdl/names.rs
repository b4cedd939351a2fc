//! Rust names for whatever a description calls things.

use std::collections::HashSet;

use heck::{ToShoutySnakeCase, ToSnakeCase, ToUpperCamelCase};
use mr_syntax::names::is_identifier;

const LONGEST: usize = 80;

#[derive(Clone, Copy)]
pub enum Kind {
    Function,
    Parameter,
    Field,
    Type,
    Variant,
    Constant,
}

impl Kind {
    fn spelt(self, words: &str) -> String {
        match self {
            Kind::Function | Kind::Parameter | Kind::Field => words.to_snake_case(),
            Kind::Type | Kind::Variant => words.to_upper_camel_case(),
            Kind::Constant => words.to_shouty_snake_case(),
        }
    }

    /// What a name of this kind must not be, beside a keyword.
    fn reserved(self) -> &'static str {
        match self {
            // The tests of `runtime` would be in the module `mr_runtime`.
            Kind::Function => "gen main runtime soap",
            // A relation calls the outputs `f` and `f2`.
            Kind::Parameter => "gen f f2",
            Kind::Field => "gen",
            Kind::Type => {
                "Box Clone DateTime Debug Decimal Draw Err Fault NaiveDate NaiveTime Namespace None Ok Option PartialEq \
                 Place Request Result Some String Utc Vec"
            }
            Kind::Variant | Kind::Constant => "",
        }
    }

    /// A word for what has no name, or has one that starts with a digit.
    fn word(self) -> &'static str {
        match self {
            Kind::Function => "operation",
            Kind::Type => "record",
            _ => "value",
        }
    }
}

/// The names of one scope, of which no two are the same.
pub struct Names {
    kind: Kind,
    taken: HashSet<String>,
}

impl Names {
    pub fn new(kind: Kind) -> Self {
        Self { kind, taken: HashSet::new() }
    }

    /// An ASCII identifier. Other scripts draw rustc's warnings on letters that look alike.
    pub fn add(&mut self, text: &str) -> String {
        let kind = self.kind;
        let mut name =
            kind.spelt(&deunicode::deunicode(text).replace(|it: char| !it.is_ascii_alphanumeric(), " "));
        name.truncate(LONGEST);
        if !name.starts_with(|it: char| it.is_ascii_alphabetic()) {
            name = kind.spelt(&format!("{} {name}", kind.word()));
        }
        let is_reserved =
            |name: &str| !is_identifier(name) || kind.reserved().split(' ').any(|it| it == name);
        let is_camel = matches!(kind, Kind::Type | Kind::Variant);
        if is_reserved(&name) {
            name += if is_camel { "Type" } else { "_" };
        }
        let joint = if is_camel || name.ends_with('_') { "" } else { "_" };
        let numbered = (2..).map(|number| format!("{name}{joint}{number}"));
        let free = [name.clone()].into_iter().chain(numbered).find(|it| self.taken.insert(it.clone()));
        free.expect("the numbers never end")
    }
}

#[test]
fn any_text_gives_a_name_of_its_own() {
    let all = |kind, texts: &[&str]| {
        let mut names = Names::new(kind);
        Vec::from_iter(texts.iter().map(|text| names.add(text))).join(" ")
    };
    assert_eq!(
        all(
            Kind::Parameter,
            &["getHTTPStatus", "type", "Type", "a-b", "a.b", "größe", "2nd", "*/", "f", "self", "цена"]
        ),
        "get_http_status type_ type_2 a_b a_b_2 grosse value_2nd value f_ self_ tsena"
    );
    assert_eq!(
        all(Kind::Type, &["result", "Self", "stay", "Stay", "3d"]),
        "ResultType SelfType Stay Stay2 Record3d"
    );
}
