//! A relation as the μMT paper writes it: `f(Inc(a), b) = f(a, b) + b`.

use mr_runtime::wire::{Description, Purpose};
use mr_syntax::dmo::{Change, Dmo, Mutation};
use mr_syntax::print::{as_written, one_line};
use mr_syntax::relation::Comparison;
use mr_syntax::target::Target;
use mr_syntax::tokens::as_call;
use syn::spanned::Spanned;
use syn::visit::{self, Visit};
use syn::{BinOp, Expr};

use crate::source::{Splice, splice};

fn mathematical_sign(comparison: Comparison) -> &'static str {
    match comparison {
        Comparison::Eq => "=",
        Comparison::Ne => "≠",
        Comparison::Le => "≤",
        Comparison::Ge => "≥",
        Comparison::Lt | Comparison::Gt => comparison.sign(),
    }
}

pub fn of(test: &Description) -> String {
    if test.purpose == Purpose::Special {
        return "has its known output".to_owned();
    }
    if !test.compose.is_empty() {
        return test.compose.join(", then ");
    }
    let names: Vec<String> =
        test.function.parameters.iter().flat_map(crate::source::syntax::bindings).collect();
    let is_fixture = |name: &&str| test.fixtures.iter().any(|(fixture, _)| fixture == name);
    let parameters: Vec<&str> = names.iter().map(String::as_str).filter(|name| !is_fixture(name)).collect();
    let claim = relation(&parameters, &test.output, &test.dmo, &test.rel).unwrap_or_else(|| test.statement());
    let condition = |text: &String| match (
        rewrite(text, None),
        test.when.len() + test.source.len() > 1 && text.contains("||"),
    ) {
        (Some(text), true) => format!("({text})"),
        (rewritten, _) => rewritten.unwrap_or_else(|| text.clone()),
    };
    // A history is too long for this line, and is shown below it.
    let drawn = test.source.iter().filter(|(target, _)| !test.histories.contains(target));
    let source = drawn.map(|(target, domain)| {
        let is_literal = matches!(syn::parse_str(domain), Ok(Expr::Lit(_) | Expr::Unary(_)));
        format!("{target} {} {domain}", if is_literal { "=" } else { "∈" })
    });
    let when: Vec<String> = source.chain(test.when.iter().map(condition)).collect();
    let whole = if when.is_empty() { claim } else { format!("{claim}, if {}", when.join(" and ")) };
    one_line(&whole)
}

fn relation(parameters: &[&str], output: &str, dmo: &str, rel: &str) -> Option<String> {
    let source = format!("{output}({})", parameters.join(", "));
    let parsed = if dmo.is_empty() { None } else { Some(dmo.parse::<Dmo>().ok()?) };
    if parsed.as_ref().is_some_and(|dmo| !dmo.calls.is_empty()) {
        // The paper has no way to write a method call.
        let plain = Outputs { name: output, source: output.to_owned(), follow_up: format!("{output}2") };
        return Some(with_dmo(&rewrite(rel, Some(plain))?, dmo));
    }
    let mutations = parsed.map(|dmo| dmo.mutations).unwrap_or_default();
    let follow_up = format!("{output}({})", follow_up_arguments(parameters, &mutations).join(", "));
    rewrite(rel, Some(Outputs { name: output, source, follow_up }))
}

/// For a claim in which no call shows what the `dmo` does.
pub fn with_dmo(claim: &str, dmo: &str) -> String {
    format!("{claim}, with the follow-up made by {dmo}")
}

fn follow_up_arguments(parameters: &[&str], mutations: &[Mutation]) -> Vec<String> {
    let position = |target: &Target| parameters.iter().position(|name| target.root == name);
    // What is done to each parameter, or to fields of it. An empty text stands for no argument at all.
    let mut changes: Vec<Vec<String>> = vec![Vec::new(); parameters.len()];
    let mut add = |target: &Target, text: String| {
        if let Some(index) = position(target) {
            changes[index].push(text);
        }
    };
    let assignment = |it: &Mutation| format!("{} ← {}", as_written(&it.target), it.new_value_text());
    let mut mutations = mutations.iter();
    while let Some(mutation @ Mutation { target, change }) = mutations.next() {
        match change {
            Change::TakeFrom(other) => {
                let halves = [mutation].into_iter().chain(mutations.next());
                let swap = format!("Swap({}, {})", as_written(target), as_written(other));
                let are_whole = target.path.is_empty() && other.path.is_empty();
                if position(target) == position(other) {
                    add(target, swap);
                } else if are_whole && position(target).map(|it| it + 1) == position(other) {
                    add(target, swap);
                    add(other, String::new());
                } else {
                    halves.for_each(|it| {
                        add(&it.target, if are_whole { it.new_value_text() } else { assignment(it) })
                    });
                }
            }
            // The first of them stands for all.
            Change::Joint(_, all) if all[0].text != target.text => {
                if position(target) != position(&all[0]) {
                    add(target, String::new());
                }
            }
            Change::Assign(_) if !target.path.is_empty() => add(target, assignment(mutation)),
            _ => add(target, mutation.new_value_text()),
        }
    }
    let argument = |(name, changes): (&&str, Vec<String>)| {
        if changes.is_empty() { name.to_string() } else { changes.join(" & ") }
    };
    parameters.iter().zip(changes).map(argument).filter(|text| !text.is_empty()).collect()
}

/// The name of the output, and the two calls that `f` and `f2` stand for.
struct Outputs<'a> {
    name: &'a str,
    source: String,
    follow_up: String,
}

/// Spells out the outputs, if given, and uses mathematical signs. All else stays as the user wrote it.
fn rewrite(text: &str, outputs: Option<Outputs>) -> Option<String> {
    let mut rewriter = Rewriter { outputs, splices: Vec::new() };
    rewriter.visit_expr(&syn::parse_str(text).ok()?);
    Some(splice(text, &rewriter.splices).0)
}

/// Collects the replacements that [`rewrite`] makes.
struct Rewriter<'a> {
    outputs: Option<Outputs<'a>>,
    splices: Vec<Splice>,
}

impl Rewriter<'_> {
    fn replace(&mut self, range: std::ops::Range<usize>, text: impl Into<String>) {
        self.splices.push(Splice { range, text: text.into() });
    }
}

impl<'ast> Visit<'ast> for Rewriter<'_> {
    fn visit_expr(&mut self, expression: &'ast Expr) {
        let whole = expression.span().byte_range();
        let Some(outputs) = &self.outputs else { return visit::visit_expr(self, expression) };
        match (expression, as_call(expression)) {
            (Expr::Path(name), _) if as_written(name) == outputs.name => {
                self.replace(whole, outputs.source.clone())
            }
            (Expr::Path(name), _) if as_written(name).strip_suffix('2') == Some(outputs.name) => {
                self.replace(whole, outputs.follow_up.clone());
            }
            (Expr::Call(_), Some((name, arguments))) => {
                if let (Some(sign), [expected]) =
                    (Comparison::of_shorthand(&name.to_string()).map(mathematical_sign), &arguments[..])
                {
                    let inner = expected.span().byte_range();
                    self.replace(whole.start..inner.start, format!("{} {sign} ", outputs.follow_up));
                    self.replace(inner.end..whole.end, "");
                }
                arguments.into_iter().for_each(|argument| self.visit_expr(argument));
            }
            _ => visit::visit_expr(self, expression),
        }
    }

    fn visit_bin_op(&mut self, op: &'ast BinOp) {
        let sign = match (op, Comparison::of(op)) {
            (_, Some(comparison)) => mathematical_sign(comparison),
            (BinOp::And(_), _) => "and",
            (BinOp::Or(_), _) => "or",
            _ => return,
        };
        self.replace(op.span().byte_range(), sign);
    }
}

#[test]
fn a_relation_reads_as_in_the_paper() {
    let cases = [
        ("Inc_Double(a)", "eq(2*f + 2*b)", "f(Inc_Double(a), b, c) = 2*f(a, b, c) + 2*b"),
        ("Swap(a, b)", "eq(f)", "f(Swap(a, b), c) = f(a, b, c)"),
        ("Swap(c, a)", "ge(f) || eq(0)", "f(c, b, a) ≥ f(a, b, c) or f(c, b, a) = 0"),
        ("(Double(a, b), c = π - c)", "f2.x <= f.f", "f(Double(a), Double(b), π - c).x ≤ f(a, b, c).f"),
        ("Add(a.0, 5), a.1 = 2", "ne(f)", "f(Add(a.0, 5) & a.1 ← 2, b, c) ≠ f(a, b, c)"),
        ("a.pop()", "le(f)", "f2 ≤ f, with the follow-up made by a.pop()"),
        ("", "f.is_sorted()", "f(a, b, c).is_sorted()"),
        ("", "f(f, \"é\", c) == f", "f(f(a, b, c), \"é\", c) = f(a, b, c)"),
    ];
    for (dmo, rel, expected) in cases {
        assert_eq!(relation(&["a", "b", "c"], "f", dmo, rel).unwrap(), expected);
    }
}
