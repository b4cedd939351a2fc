//! What a function that rewrites a text keeps of it.

use mr_runtime::value::{CollectionKind, Value};

use super::claim::{Change, Claim};
use super::search::Search;
use crate::discovery::Law;

pub(super) fn try_laws(search: &mut Search) {
    let [f, _] = search.inner_outputs();
    let f = match search.outputs().next() {
        Some(Value::Str(_)) => f,
        Some(Value::List(_)) => format!("{f}.concat()"),
        _ => return,
    };
    let groups = search.groups(&[], &[]);
    for (at, operand) in search.outline.operands.iter().enumerate() {
        let is_text = operand.collection() == Some(CollectionKind::Text) && !operand.ty.is_empty();
        if !is_text || search.knows(Law::SameItems, at) {
            continue;
        }
        let text = &operand.name;
        let spacing = r#"replace(char::is_whitespace, "")"#;
        let rel = search.if_present(format!("{f}.{spacing} == {text}.{spacing}"));
        let claims = [keeps(rel, at, |it| Some(it.replace(char::is_whitespace, "")))];
        let change = Change { title: "changes only spacing".to_owned(), ..Change::default() };
        if search.propose(at, &change, &groups, &claims).is_some() {
            continue;
        }

        // Beyond ASCII, a change of case may turn one letter into two.
        let letters = "to_lowercase().matches(char::is_alphanumeric)";
        let claims = [
            keeps(search.if_present(format!("{f}.eq_ignore_ascii_case(&{text})")), at, |it| {
                it.is_ascii().then(|| it.to_lowercase())
            }),
            keeps(search.if_present(format!("{f}.{letters}.eq({text}.{letters})")), at, |it| {
                it.is_ascii().then(|| it.to_lowercase().matches(char::is_alphanumeric).collect())
            }),
        ];
        let when = Some(format!("{text}.is_ascii()"));
        let change = Change { title: "keeps the letters".to_owned(), when, ..Change::default() };
        search.propose(at, &change, &groups, &claims);
    }
}

/// That `essence` is the same for the output and for one operand. It gives `None` for a text that the law leaves out.
fn keeps(rel: String, at: usize, essence: fn(&str) -> Option<String>) -> Claim<'static> {
    Claim::partial(Law::SameText, rel, move |group| {
        let input = whole_text(&group.input[at])?;
        let expected = essence(&input)?;
        let Some(output) = whole_text(group.f()) else { return Some(false) };
        let holds = essence(&output).as_ref() == Some(&expected);
        (!holds || (output != input && !expected.is_empty())).then_some(holds)
    })
}

/// A text, or the texts of a list joined.
fn whole_text(value: &Value) -> Option<String> {
    let text = |value: &Value| if let Value::Str(text) = value { Some(text.clone()) } else { None };
    if let Value::List(items) = value { items.iter().map(text).collect() } else { text(value) }
}
