use mr_runtime::value::Value;

use super::*;
use crate::design::operators::tests::{place, rectangle};
use crate::design::{Inputs, Kind, Output};

/// The attribute's arguments, or the error.
fn design(inputs: &Inputs, sample: &str, given: &Choices, mut prompt: Prompt) -> String {
    let output = &Output::new("f", &[Value::parse(sample)]);
    let draft = Questions { inputs, output, prompt: &mut prompt }.draft(given, None);
    draft.map_or_else(|error| format!("{error:#}"), |draft| draft.attribute(output).arguments())
}

#[test]
fn answers_make_an_attribute_and_a_wrong_one_is_asked_again() {
    for (answers, expected) in [
        ("inc_double\n1\neq\n2\n2*b\n\n", r#"dmo = "Inc_Double(a)", rel = "eq(2*f + 2*b)""#),
        ("Swap\ngt\n1\n\n", r#"dmo = "Swap(a, b)", rel = "eq(f)""#),
        ("99\nNeg\n\n3\nc\na a\na, b\n2\nf2\n4\n\n\n", r#"dmo = "Double(a, b)", rel = "eq(4*f)""#),
        ("Inc_Half(a)\nlt\na >\na > 1\n", r#"when = "a > 1", dmo = "Inc_Half(a)", rel = "lt(f)""#),
        ("Add\n1 2\nb\n2.5\n2\n2.5*a\n\n", r#"dmo = "Add(b, 2.5)", rel = "eq(f + 2.5*a)""#),
        ("Inc\na\n", "the input has ended, so nothing was written"),
    ] {
        assert_eq!(
            design(&rectangle(), "1.5", &Choices::default(), Prompt::scripted(Some(answers))),
            expected
        );
    }
}

#[test]
fn an_item_can_be_drawn_and_a_rule_be_about_a_field() {
    let inputs = Inputs::new(vec![place("prices", Kind::List, Some([0.0, 9.0]))]);
    let answers = Prompt::scripted(Some("Append\n\ntotal\neq\nitem\n\n"));
    assert_eq!(
        design(&inputs, "Ok(Bill { total: 3 })", &Choices::default(), answers),
        r#"vars(item = like(prices[..])), dmo = "Append(prices, item)", rel = "f2?.total == f?.total + item""#
    );
}

#[test]
fn flags_are_checked_against_the_rule() {
    for ([dmo, rule, k, g], expected) in [
        (["Half_Dec(a)", "eq", "0.5", "b"], "eq(0.5*f - b)"),
        (["Double(a)", "", "2", ""], "eq(2*f)"),
        (["Double(a)", "", "", "b"], "so give -k, for the rule `eq(k*f + g)`"),
        (["Inc(a)", "eq", "", ""], "so give -g"),
        (["Inc(a)", "", "2", "b"], "the rule `eq(f + g)` has no `k`"),
        (["Inc(a)", "gt", "", "b"], "the rule `gt(f)` has no `g`"),
        (["Inc(a)", "", "", "b) || true || (0"], "is not a Rust expression"),
        (["Inc(a)", "", "", ""], "so give --rule"),
        (["", "gt", "", ""], "so give --dmo"),
    ] {
        let [dmo, rule, k, g] = [dmo, rule, k, g].map(|text| (!text.is_empty()).then(|| text.to_owned()));
        let found = design(
            &rectangle(),
            "1.5",
            &Choices { dmo, rule, k, g, ..Choices::default() },
            Prompt::scripted(None),
        );
        assert!(found.contains(expected), "{found}");
    }
}
