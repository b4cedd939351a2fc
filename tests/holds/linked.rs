//! Domains that read other inputs. Each function asserts that its inputs lie where the attribute says.

use mr_runtime::{Draw, metamorphic};
use std::collections::BTreeMap;

// `at` is declared before the list that it reads, and an empty list leaves it no values.
#[metamorphic(domain(at = 0..rows.len()), cases = 1000)]
#[metamorphic(dmo = "Append(rows, 1)", rel = "eq(f)", example(rows = [4, 5], at = 1))]
#[metamorphic(dmo = "Inc(at), Prepend(rows, 1)", rel = "eq(f)", name = shifted)]
#[metamorphic(dmo = "rows = &rows[..rows.len() - 1]", rel = "eq(f)", name = cut)]
#[metamorphic(rel = "f(at, &rows[..rows.len() - 1]) == f", name = cut_in_a_call)]
#[metamorphic(compose(shifted, cut))]
#[metamorphic(vars(other = like(at)), dmo = "at = other", rel = "f2 == rows[other]")]
fn row(at: usize, rows: &[u32]) -> u32 {
    rows[at]
}

#[metamorphic(vars(n: usize = 1..40), domain(xs = vec(-9..9, n), ys = vec(-9..9, n)), cases = 300)]
#[metamorphic(dmo = "Swap(xs, ys)", rel = "eq(f)", example(xs = vec![1.0; 23], ys = vec![2.0; 23]))]
#[metamorphic(dmo = "Half(xs)", rel = "eq(f/2)")]
fn dot(xs: &[f64], ys: &[f64]) -> f64 {
    assert!(xs.len() == ys.len() && !xs.is_empty());
    xs.iter().zip(ys).map(|(x, y)| x * y).sum()
}

#[metamorphic(domain(x = low..=high, high = low.., low = -50..50), cases = 1000)]
#[metamorphic(dmo = "Inc(low)", rel = "eq(f - 1)")]
#[metamorphic(dmo = "Dec(high)", rel = "eq(f)", when = "high > 900")]
fn above_low(x: f64, high: f64, low: f64) -> f64 {
    assert!(low <= x && x <= high);
    x - low
}

#[metamorphic(vars(step: u32 = 1..limit, limit: u32 = 2..9), cases = 500)]
#[metamorphic(source(
    nodes = 1..9,
    edges = vec((0..nodes, 0..nodes), 0..9),
    start = option(0..nodes - 1),
    key = one_of(stock.keys()),
    other = (0..20).filter(|other| *other != nodes),
    multiple = (0..9).map(|n: u32| n * step),
    label = (0..edges.len() + 1).map(|at| format!("{key}:{}", edges[..at].len())),
    same = nodes,
))]
#[metamorphic(dmo = "Add(multiple, step)", rel = "eq(f + step) && f % step == 0")]
#[expect(clippy::too_many_arguments)]
fn nested(
    label: &str,
    edges: &[(usize, usize)],
    start: Option<usize>,
    nodes: usize,
    key: &str,
    stock: BTreeMap<String, u8>,
    other: usize,
    multiple: u32,
    same: u64,
) -> u32 {
    assert!(edges.iter().all(|&(from, to)| from < nodes && to < nodes));
    assert!(start.is_none_or(|start| start + 1 < nodes) && other != nodes && same == nodes as u64);
    assert!(stock.contains_key(key) && label.starts_with(key));
    multiple
}

#[derive(Clone, Debug, Draw)]
struct Cursor {
    line: usize,
}

#[derive(Clone, Debug, Draw)]
struct Page {
    lines: Vec<u8>,
}

#[metamorphic]
impl Page {
    #[metamorphic(domain(cursor.line = 0..self.lines.len()), cases = 500)]
    #[metamorphic(dmo = "Inc(cursor.line)", rel = "eq(f - 1)")]
    fn lines_below(&self, cursor: &Cursor) -> usize {
        self.lines.len() - 1 - cursor.line
    }
}

#[metamorphic(vars(n: usize = 1..5), domain(cursors = vec(any(), n), cursors[..].line = 0..lines), cases = 300)]
#[metamorphic(dmo = "Dec(lines)", rel = "eq(f - n)")]
fn room(cursors: &[Cursor], lines: usize) -> usize {
    cursors.iter().map(|cursor| lines - 1 - cursor.line).sum()
}

fn line() -> usize {
    3
}

// A field's label, a closure's parameter and a called function read no input, and so make no cycle.
#[metamorphic(source(cursor = Cursor { line: line() }, line = (0..9).map(|cursor: usize| cursor + 1)))]
#[metamorphic(dmo = "Inc(line)", rel = "eq(f + 1)", cases = 100)]
fn namesakes(cursor: Cursor, line: usize) -> usize {
    cursor.line + line
}
