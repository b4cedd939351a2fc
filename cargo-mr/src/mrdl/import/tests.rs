use mr_runtime::wire::Parameter;

use super::*;
use crate::mrdl::model::{Predicate, Rule};
use crate::mrdl::parse::tests::parse;

/// Reads `a_ EQ a + 1 AND NEG a GT 0 OR ..`.
fn alternatives(text: &str) -> Alternatives {
    let clause = |text: &str| {
        let plain = text.trim_start_matches("NEG ");
        let name = plain.split(' ').find(|word| Predicate::from_mrdl(word).is_some()).unwrap();
        let (left, right) = plain.split_once(name).unwrap();
        let operator = Predicate::from_mrdl(name).unwrap();
        let clause = Clause::new(parse(left).unwrap(), operator, parse(right).unwrap());
        if plain == text { clause } else { clause.negated() }
    };
    Alternatives(text.split(" OR ").map(|all| all.split(" AND ").map(clause).collect()).collect())
}

/// The arguments, or the error, for a function of `a: f64`, `b: f64`, `n: u8` and `r#type: i32`.
fn import(settings: &str, input: &str, output: &str) -> String {
    let parameters = [("a", "f64"), ("b", "f64"), ("n", "u8"), ("r#type", "i32")];
    let parameters = parameters.map(|(name, ty)| Parameter { name: name.into(), ty: ty.into() }).to_vec();
    let [name, module, file, returned] = ["g", "m", "lib.rs", "f64"].map(String::from);
    let function = FunctionInfo { name, module, file, line: 1, output: returned, parameters };
    let rule = Ok(Rule { input: alternatives(input), output: alternatives(output), tolerance: None });
    let relation = Relation { name: None, line: 1, mixes_and_with_or: false, rule };
    let found = attribute(&relation, Some(&function), &Surroundings::with_settings(settings));
    found.map_or_else(|error| error.to_string(), |attribute| attribute.arguments)
}

#[test]
fn an_input_relation_becomes_operators_and_constraints() {
    let cases = [
        ("a_ EQ (a + 1)*2 AND b_ EQ b", r#"dmo = "Inc_Double(a)""#),
        ("a_ EQ b AND a EQ b_", r#"dmo = "Swap(a, b)""#),
        ("a_ - a EQ 2*pi AND type_ EQ 3*type", r#"dmo = "Add(a, 2*std::f64::consts::PI), Scale(r#type, 3)""#),
        ("a_ EQ b - a", r#"dmo = "a = b - a""#),
        ("a_ GT a", r#"vars(new_a = like(a)), when = "new_a > a", dmo = "a = new_a""#),
        (
            "a_ EQ -a AND a GT 5000 AND 6000 NLT a",
            r#"source(a = 5000..=6000), when = "a > 5000", dmo = "Neg(a)""#,
        ),
        (
            "n_ EQ n/2 AND n GT b AND n_ GT b_ AND n_ LT 9",
            r#"valid = "n > b", when = "n / 2.0 < 9", dmo = "Half(n)""#,
        ),
        ("n_ EQ n + 1 AND n NLT -5 AND n LT 999", r#"when = "n >= -5 && n < 999", dmo = "Inc(n)""#),
        ("a_ EQ -a AND a LT 0 OR a_ EQ -a AND NEG b LT 1", r#"when = "a < 0 || !(b < 1)", dmo = "Neg(a)""#),
    ];
    for (input, expected) in cases {
        assert_eq!(import("", input, "r_ EQ r"), format!(r#"{expected}, rel = "eq(f)""#));
    }
}

#[test]
fn an_output_relation_becomes_a_rel() {
    let cases = [
        ("return EQ return_", "eq(f)"),
        ("r_ NLT r + a_ - a OR r_ EQ 0", "ge(f + (a + 1) - a) || eq(0)"),
        ("r^2 + r_^2 EQ 1", "f*f + f2*f2 == 1"),
        ("net_ GT net AND tax_ EQ tax", "f2.net > f.net && f2.tax == f.tax"),
        ("r_ EQ sqrt(r) + log(n)", "eq(f64::sqrt(f) + f64::log10(1.0*n))"),
        ("r_ EQ e^r*b^-2", "eq(f64::powf(std::f64::consts::E, f)*f64::powf(b, -2.0))"),
        ("e_ GT e", "gt(f)"),
        ("netFee_ EQ netFee + B AND tax_ EQ tax", "f2.net_fee == f.net_fee + b && f2.tax == f.tax"),
        ("hits_ RC hits", "f.iter().all(|item| f2.contains(item))"),
    ];
    for (output, expected) in cases {
        assert_eq!(import("", "a_ EQ a + 1", output), format!(r#"dmo = "Inc(a)", rel = "{expected}""#));
    }
}

#[test]
fn shared_settings_are_neither_repeated_nor_widened() {
    let input = "a_ EQ -a AND a NLT -9 AND a LT 9 AND a_ NLT -9 AND a_ LT 9 AND b GT 0";
    assert_eq!(
        import(r#"domain(a = -1..1), when = "b > 0", output = y"#, input, "r_ EQ r"),
        r#"valid = "a >= -9 && a < 9", dmo = "Neg(a)", rel = "eq(y)""#
    );
}

#[test]
fn what_has_no_counterpart_says_why() {
    let cases = [
        ("a_ EQ a", "r_ EQ r", "changes no input"),
        ("a_ EQ SECRET", "r_ EQ r", "`SECRET` is no input"),
        ("a_ EQ -a", "r_ EQ r + amout", "`amout` is no input"),
        ("a_ EQ -a", "r GT 0", "names no follow-up output"),
        ("a_*a_ EQ a", "r_ EQ r", "does not give one value of `a_`"),
        ("a_ EQ a + 1 OR a_ EQ a - 1", "r_ EQ r", "does not give one value of `a_`"),
        ("a_ RC a", "r_ EQ r", "cannot make a follow-up"),
    ];
    for (input, output, expected) in cases {
        let found = import("", input, output);
        assert!(found.contains(expected), "{found}");
    }
}
