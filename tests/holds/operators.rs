//! Each operator does what it says. The functions give back their input, so the relations describe the follow-up.

use mr_runtime::metamorphic;

#[metamorphic(dmo = "Inc(x)", rel = "eq(x + 1)")]
#[metamorphic(dmo = "Dec(x)", rel = "eq(x - 1)")]
#[metamorphic(dmo = "Double(x)", rel = "eq(x + x)")]
#[metamorphic(dmo = "Half(x)", rel = "f2 + f2 == x")]
#[metamorphic(dmo = "Neg(x)", rel = "f2 + x == 0")]
#[metamorphic(dmo = "PeriT(x, 12)", rel = "eq(x + 12)")]
#[metamorphic(dmo = "Scale(x, 1.5)", rel = "2*f2 == 3*x")]
#[metamorphic(dmo = "Dec_Half_Neg_Inc(x)", rel = "eq(1 - (x - 1)/2)")]
#[metamorphic(dmo = "Neg(x)", rel = "ne(f)")]
fn number(x: i32) -> i32 {
    x
}

#[metamorphic(dmo = "Swap(a, b)", rel = "eq((b, a))")]
#[metamorphic(dmo = "a = b, b = a + b", rel = "eq((b, a + b))")]
#[metamorphic(dmo = (Neg(a), b = 2*a), rel = eq((-a, 2*a)))]
#[metamorphic(dmo = Inc(a, b), rel = eq(f + 1))]
fn pair(a: i16, b: f32) -> (i16, f32) {
    (a, b)
}

fn sorted(xs: &[i32]) -> Vec<i32> {
    let mut sorted = xs.to_vec();
    sorted.sort();
    sorted
}

#[metamorphic(dmo = "Reverse(xs)", rel = "f2.iter().eq(xs.iter().rev())")]
#[metamorphic(dmo = "Shuffle(xs)", rel = "sorted(&f2) == sorted(&xs)")]
#[metamorphic(
    dmo = "Rotate(xs)",
    rel = "xs.is_empty() || xs.repeat(2).windows(xs.len()).any(|window| window == f2)"
)]
#[metamorphic(dmo = "Append(xs, 7)", rel = "eq([xs, vec![7]].concat())")]
#[metamorphic(dmo = "Prepend(xs, xs.len() + 1)", rel = "f2[0] == xs.len() + 1 && f2[1..] == xs")]
#[metamorphic(dmo = "Append(xs, ys)", vars(ys = like(xs)), rel = "eq([xs, ys].concat())")]
#[metamorphic(dmo = "Repeat(xs, n)", vars(n: u8 = 0..4), rel = "f2.len() == n * xs.len()")]
#[metamorphic(dmo = "Add(xs, xs)", rel = "eq(2*xs)")]
#[metamorphic(dmo = "Swap(xs[0], xs[xs.len() - 1])", when = "xs.len() > 1", rel = "f2.last() == xs.first()")]
#[metamorphic(
    dmo = "xs = xs.iter().map(|x| x / 2).collect()",
    rel = "f2.iter().zip(&xs).all(|(half, x)| (x - 2 * half).abs() < 2)"
)]
#[metamorphic(
    dmo = "xs = { let mut xs = xs; xs.push(1); xs }",
    rel = "f2.len() == xs.into_iter().count() + 1 && xs == f"
)]
#[metamorphic(dmo = "xs = vec![]", rel = "f2.is_empty() && f2 == []")]
fn sequence(xs: Vec<i32>) -> Vec<i32> {
    xs
}

#[metamorphic(dmo = "Upper(s)", rel = "eq(s.to_uppercase())")]
#[metamorphic(dmo = "Lower(s)", rel = "eq(s.to_lowercase())")]
#[metamorphic(dmo = "Reverse(s)", rel = "eq(s.chars().rev().collect::<String>())")]
#[metamorphic(dmo = Append(s, "!?"), rel = eq(f + "!?"))]
#[metamorphic(dmo = Prepend(s, c), vars(c: char), rel = eq(format!("{c}{s}")))]
#[metamorphic(dmo = Append(s, t), vars(t: &str = text("ab", 1..3)), rel = f2.ends_with(t) && gt(f))]
#[metamorphic(dmo = (s = s.trim()), rel = f2 == s.trim())]
#[metamorphic(dmo = (s = s.replace('a', "b")), rel = !f2.contains('a'))]
fn text(s: &str) -> String {
    s.into()
}

#[metamorphic(dmo = "Upper(c)", rel = "eq(f)", when = "c.is_ascii()")]
#[metamorphic(dmo = "on = !on", rel = "ne(f)", when = "c >= 'a' && c <= 'z'")]
fn letter(c: char, on: bool) -> bool {
    c.is_alphabetic() && on
}

#[metamorphic(vars(by: (f64, f64)), dmo = "Add(corners, by)", rel = "eq(f + by)")]
#[metamorphic(vars(by: (f64, f64)), dmo = "corners = 2*by - corners", rel = "eq(2*by - f)")]
#[metamorphic(dmo = "Scale(corners, (2, -1))", rel = "eq(f*(2, -1))")]
fn midpoints(corners: &[(f64, f64)]) -> Vec<(f64, f64)> {
    corners.windows(2).map(|side| (side[0].0.midpoint(side[1].0), side[0].1.midpoint(side[1].1))).collect()
}

#[metamorphic(vars(by: [i32; 2]), dmo = "Add(ends, by)", rel = "eq(f)")]
fn taxicab(ends: [[i32; 2]; 2]) -> u32 {
    ends[0][0].abs_diff(ends[1][0]) + ends[0][1].abs_diff(ends[1][1])
}

#[metamorphic(dmo = "Add(columns, (1, 2))", rel = "eq(f + columns.0.len() + 2*columns.1.len())")]
fn both_totals(columns: (Vec<i32>, Vec<i32>)) -> i32 {
    columns.0.iter().chain(&columns.1).sum()
}
