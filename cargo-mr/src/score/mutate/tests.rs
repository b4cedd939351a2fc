use super::*;

fn mutations_of(source: &str) -> Mutations {
    let index = Index::of(&[("lib.rs", source)]);
    find(&index, &index.functions[0])
}

/// The changes that one operator makes, as `original -> replacement`.
fn changes(operator: MutationOperator, source: &str) -> Vec<String> {
    let changes = mutations_of(source).sites.into_iter().flat_map(|site| site.changes);
    let chosen = changes.filter(|change| change.operator == operator);
    chosen.map(|change| format!("{} -> {}", change.original, change.replacement)).collect()
}

#[test]
fn a_replaced_operator_keeps_its_operands_whole() {
    let found = changes(MutationOperator::Arithmetic, "fn f() { a - b + c * d }");
    assert_eq!(found.len(), 12);
    assert!(found.contains(&"a - b + c * d -> (a - b) * (c * d)".to_owned()), "{found:?}");
    assert!(found.contains(&"a - b + c * d -> a - b - c * d".to_owned()), "{found:?}");
    assert_eq!(
        changes(MutationOperator::Relational, "fn f() { a as u8 > b }")[0],
        "a as u8 > b -> (a as u8) < b"
    );
}

#[test]
fn what_is_no_number_is_only_equated() {
    assert_eq!(changes(MutationOperator::Relational, "fn f(a: &str) { a == b }"), ["a == b -> a != b"]);
    assert_eq!(changes(MutationOperator::Relational, "fn f(a: u8, b: u8) { a == b }").len(), 5);
}

#[test]
fn negation_is_inserted_where_it_can_compile() {
    let source = "fn f(n: u8, x: f64, s: &str) { if n < 3 && !s.is_empty() { g(x, n, s) } }";
    let expected = ["n < 3 && !s.is_empty() -> !(n < 3 && !s.is_empty())", "n < 3 -> !(n < 3)", "x -> -x"];
    assert_eq!(changes(MutationOperator::InsertNegation, source), expected);
    assert_eq!(changes(MutationOperator::DeleteNegation, source), ["!s.is_empty() -> s.is_empty()"]);
}

#[test]
fn a_complement_is_inserted_before_what_may_be_an_integer() {
    let source = "fn f(n: u8, i: i64, x: f64, flag: bool) { g(n, i, x, flag, thing.field) }";
    let expected = ["n -> !n", "i -> !i", "thing.field -> !thing.field"];
    assert_eq!(changes(MutationOperator::InsertComplement, source), expected);
}

#[test]
fn a_place_is_never_swapped_for_a_copy() {
    let source =
        "fn f(mut a: u8, i: usize) { a = 1; a += 1; g(&mut a); a.bump(); let ref mut r = a; v[i] = 0; }";
    assert_eq!(changes(MutationOperator::OffByOne, source), ["i -> (i + 1)", "i -> (i - 1)"]);
}

#[test]
fn literals_change_in_patterns_and_macros_but_not_in_messages_or_types() {
    let source = r#"fn f() {
        let a: [u8; 4] = [0; 4];
        match n { 1..=2 => vec![0.25], _ => return Err("bad") }
    }"#;
    let expected = ["0 -> 1", "1 -> 2", "1 -> 0", "2 -> 3", "2 -> 1", "0.25 -> 0.5", "0.25 -> 0.0"];
    assert_eq!(changes(MutationOperator::Literal, source), expected);
}

#[test]
fn the_condition_of_ensure_is_mutated() {
    let found =
        changes(MutationOperator::Literal, r#"fn f() { ensure!(n > 4, "few"); bail!("{}", 7); g() }"#);
    assert_eq!(found.len(), 2, "{found:?}");
}

#[test]
fn statements_go_unless_a_value_depends_on_them() {
    let source = "fn f() { let late; late = 1; v.push(late); if c { return 1; } total }";
    assert_eq!(
        changes(MutationOperator::DeleteStatement, source),
        ["v.push(late) -> ", "if c { return 1; } -> "]
    );
}

#[test]
fn a_mutant_knows_the_thresholds_of_both_versions() {
    let found = mutations_of("fn f(x: u32) { x > 70 + LIMIT } const LIMIT: u32 = 9;");
    let change = found.sites.iter().flat_map(|site| &site.changes).find(|change| change.replacement == "71");
    assert_eq!(change.unwrap().thresholds, [70.0, 71.0, 9.0]);
}

#[test]
fn what_cannot_be_mutated_is_listed() {
    let found = mutations_of("fn f() {\n#[cfg(unix)] g(1);\nsql!(select 1) }");
    let listed: Vec<_> =
        found.omissions.iter().map(|omission| (omission.line, omission.what.as_str())).collect();
    assert_eq!(listed, [(2, "a statement"), (3, "the arguments of `sql!`")]);
    assert!(found.sites.is_empty());
}

#[test]
fn one_line_keeps_strings_and_drops_comments() {
    assert_eq!(one_line("a + // why\n g(\"x\ny\")"), "a + g (\"x\\ny\")");
}
