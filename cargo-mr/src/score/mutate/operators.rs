//! What each operator and literal may be replaced with.

use quote::ToTokens;
use syn::{BinOp, Expr, Lit};

use crate::score::model::MutationOperator;

const COMPARISONS: &[&str] = &["<", "<=", ">", ">=", "==", "!="];

/// Each member of a family is replaced with each other member.
const FAMILIES: [(MutationOperator, &[&str]); 8] = [
    (MutationOperator::Arithmetic, &["+", "-", "*", "/", "%"]),
    (MutationOperator::Arithmetic, &["+=", "-=", "*=", "/=", "%="]),
    (MutationOperator::Arithmetic, &["<<", ">>"]),
    (MutationOperator::Arithmetic, &["<<=", ">>="]),
    (MutationOperator::Relational, COMPARISONS),
    (MutationOperator::Logical, &["&&", "||"]),
    (MutationOperator::Logical, &["&", "|", "^"]),
    (MutationOperator::Logical, &["&=", "|=", "^="]),
];

pub fn symbol(op: BinOp) -> String {
    op.to_token_stream().to_string()
}

pub fn is_comparison(op: BinOp) -> bool {
    COMPARISONS.contains(&symbol(op).as_str())
}

pub fn is_assignment(op: BinOp) -> bool {
    symbol(op).ends_with('=') && !is_comparison(op)
}

/// Whether the two comparisons differ only where their sides are equal.
pub fn moves_an_edge(op: BinOp, other: &str) -> bool {
    matches!((&*symbol(op), other), ("<", "<=") | ("<=", "<") | (">", ">=") | (">=", ">"))
}

pub fn replacements(op: BinOp) -> Vec<(MutationOperator, &'static str)> {
    let own = symbol(op);
    let families = FAMILIES.iter().filter(|(_, family)| family.contains(&own.as_str()));
    families
        .flat_map(|&(operator, family)| family.iter().map(move |&other| (operator, other)))
        .filter(|&(_, other)| other != own)
        .collect()
}

fn precedence(symbol: &str) -> usize {
    const LOOSEST_FIRST: [&[&str]; 9] =
        [&["||"], &["&&"], COMPARISONS, &["|"], &["^"], &["&"], &["<<", ">>"], &["+", "-"], &["*", "/", "%"]];
    LOOSEST_FIRST.iter().position(|level| level.contains(&symbol)).map_or(0, |level| level + 1)
}

/// Joins two operands, each with its text, adding the parentheses that keep them whole.
pub fn join(left: (&Expr, &str), op: &str, right: (&Expr, &str)) -> String {
    let binds = |operand: &Expr| match operand {
        Expr::Binary(inner) => precedence(&symbol(inner.op)),
        _ => usize::MAX,
    };
    // After a type, `<` would open generic arguments.
    let loose_left = binds(left.0) < precedence(op) || op.starts_with('<') && ends_in_cast(left.0);
    let loose_right = binds(right.0) <= precedence(op);
    let whole = |text: &str, loose| if loose { format!("({text})") } else { text.to_owned() };
    format!("{} {op} {}", whole(left.1, loose_left), whole(right.1, loose_right))
}

fn ends_in_cast(expr: &Expr) -> bool {
    match expr {
        Expr::Binary(binary) => ends_in_cast(&binary.right),
        other => matches!(other, Expr::Cast(_)),
    }
}

/// The literals to try in place of this one.
pub fn other_literals(literal: &Lit) -> Vec<String> {
    match literal {
        Lit::Int(int) => {
            let Ok(value) = int.base10_parse::<u128>() else { return Vec::new() };
            let neighbours = [value.checked_add(1), value.checked_sub(1)];
            neighbours.into_iter().flatten().map(|other| format!("{other}{}", int.suffix())).collect()
        }
        Lit::Float(float) => {
            let Ok(value) = float.base10_parse::<f64>() else { return Vec::new() };
            // A step of one would swamp a rate such as 0.015, and vanish beside 1e20.
            let steps_show = value.fract() == 0.0 && value < 1e7;
            let others = if steps_show { [value + 1.0, value - 1.0] } else { [value * 2.0, 0.0] };
            let others = others.into_iter().filter(|other| other.is_finite() && *other >= 0.0);
            others.map(|other| format!("{other:?}{}", float.suffix())).collect()
        }
        Lit::Bool(flag) => vec![(!flag.value).to_string()],
        Lit::Char(letter) => char::from_u32(u32::from(letter.value()) + 1)
            .map(|next| format!("{next:?}"))
            .into_iter()
            .collect(),
        Lit::Byte(byte) => vec![format!("b'{}'", byte.value().wrapping_add(1).escape_ascii())],
        Lit::Str(text) => vec![if text.value().is_empty() { "\"?\"" } else { "\"\"" }.to_owned()],
        _ => Vec::new(),
    }
}
