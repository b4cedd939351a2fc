//! Every form of domain. Each function asserts that its inputs lie where the attribute says.

use mr_runtime::{Draw, metamorphic};
use std::collections::{BTreeMap, HashSet};
use std::f64::consts::PI;
use std::ops::{Range, RangeInclusive};

const FLOORS: RangeInclusive<u8> = 3..=9;
const LENGTHS: Range<usize> = 2..4;
const LIMIT: i64 = 40;

#[metamorphic(domain(angle = 0.0..=2*PI, byte = 0..256, letter = 'a'..='f', floor = FLOORS, low = -LIMIT..LIMIT/2))]
#[metamorphic(dmo = "Half(angle), Inc(byte, floor, low)", rel = "eq(f)")]
fn ranges(angle: f32, byte: u8, letter: char, floor: u8, low: i64) -> bool {
    let _ = byte;
    (0.0..=6.3).contains(&angle)
        && letter.is_ascii_hexdigit()
        && (3..=9).contains(&floor)
        && (-40..20).contains(&low)
        || unreachable!()
}

#[metamorphic(domain(n = -(1 << 62)..1 << 62), dmo = "Inc(n)", rel = "eq(f + 1) && f2 < 1 << 62")]
fn shifted(n: i64) -> i64 {
    n
}

#[metamorphic(domain(above = 5000.., below = ..=-3), dmo = "Scale(above, 100), Double(below)", rel = "gt(f)")]
fn open_ends(above: f64, below: i32) -> f64 {
    assert!(above >= 5000.0 && below <= -3);
    above
}

#[metamorphic(dmo = "Neg(n)", rel = "eq(f)")]
fn default_window(n: i64, x: f64, text: String, bytes: Vec<u8>) -> usize {
    assert!(n.unsigned_abs() / 1001 == 0 && (x / 1000.5).trunc().to_bits() << 1 == 0);
    assert!(x.abs().log10().floor().is_infinite() || (x.abs().log10() + 12.0).is_sign_positive());
    assert!(text.chars().count().max(bytes.len()).isqrt() <= 17);
    text.len()
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum Mode {
    Fast,
    Slow,
}

fn from_a_file() -> Vec<String> {
    "north\nsouth".lines().map(String::from).collect()
}

#[metamorphic(domain(unit = one_of(["km", "mi"]), rate = one_of([1, 2.5, -3]), mode = Mode::Fast, one = 1, word = "only"))]
#[metamorphic(source(side = one_of(from_a_file()), step = one_of((1..9).step_by(2)), other = one_of(&[Mode::Fast, Mode::Slow])))]
#[metamorphic(dmo = r#"unit = "km""#, rel = "eq(f)", when = "other != Mode::Slow || side == \"north\"")]
#[expect(clippy::too_many_arguments)]
fn listed(
    unit: &str,
    rate: f64,
    mode: Mode,
    one: f32,
    word: String,
    side: &str,
    step: u64,
    other: Mode,
) -> Mode {
    assert!(["km", "mi"].contains(&unit) && [1.0, 2.5, -3.0].contains(&rate) && mode == Mode::Fast);
    assert!(one == 1.0 && word == "only" && side.ends_with("th") && step % 2 == 1);
    other
}

#[metamorphic(domain(
    rows = vec(vec(1..=3, 2), LENGTHS),
    code = text("xyz", 1..),
    pair = (0..5, option('0'..='9')),
    corner = each(-1..=1),
    ids = vec(0..100, 3..=5),
    stock = vec((text('a'..='c', 1..=2), 1..10), 0..4),
))]
#[metamorphic(dmo = "Reverse(rows), Repeat(code, 30), Neg(corner), Inc(pair.0)", rel = "eq(f)")]
fn compound(
    rows: &[Vec<u8>],
    code: &str,
    pair: (u8, Option<char>),
    corner: [f64; 3],
    ids: HashSet<u32>,
    stock: &BTreeMap<String, u8>,
) -> usize {
    assert!(
        rows.iter().all(|row| row.len() == 2 && row.iter().all(|n| (1..=3).contains(n)))
            && LENGTHS.contains(&rows.len())
    );
    assert!(!code.is_empty() && code.chars().all(|c| "xyz".contains(c)));
    assert!(pair.0 < 5 && pair.1.is_none_or(|c| c.is_ascii_digit()) && corner.iter().all(|x| x.abs() <= 1.0));
    assert!((3..=5).contains(&ids.len()) && stock.len() < 4 && stock.values().all(|&n| n > 0));
    ids.len()
}

#[derive(Clone, Debug)]
struct Metres(f64);

#[metamorphic(source(
    even = (0..50).map(|n| 2 * n),
    length = (1..100).map(Metres),
    sorted = vec(0..9, 0..9).map(|mut xs| { xs.sort(); xs }),
    address = (text('a'..='z', 1..5), one_of(["org", "net"])).map(|(name, top)| format!("{name}.{top}")),
    byte = any().map(|n: u8| u32::from(n)),
    turn = (0.0..PI).map(|x| x + x),
    set = vec(0..9, 0..9).map(|xs| xs.into_iter().collect()),
))]
#[metamorphic(dmo = "Double(length.0)", rel = "eq(2*f)")]
fn mapped(
    even: u64,
    length: Metres,
    sorted: &[u8],
    address: &str,
    byte: u32,
    turn: f64,
    set: HashSet<i32>,
) -> f64 {
    assert!(
        even.is_multiple_of(2)
            && sorted.is_sorted()
            && address.contains('.')
            && byte < 256
            && turn < 7.0
            && set.len() < 9
    );
    length.0
}

#[derive(Clone, Debug, Draw)]
struct Room {
    width: f64,
    #[draw(2..4)]
    height: f64,
    door: (u8, bool),
}

#[metamorphic(domain(room.width = 1..10, room.door.0 = 1..=2))]
#[metamorphic(dmo = "Double(room.width)", rel = "eq(2*f)")]
#[metamorphic(dmo = "Double(room.height)", rel = "eq(2*f)", example(room.width = 9.5))]
#[metamorphic(dmo = "room.width = other", rel = "f2*room.width == f*other", vars(other = like(room.width)))]
fn wall(room: &Room) -> f64 {
    assert!((1.0..10.0).contains(&room.width) && (1..=2).contains(&room.door.0));
    room.width * room.height
}

// None of these would give 1 group in 1,000 draws if the bounds did not guide them.
#[metamorphic(
    when = "x > 3.14159 && 3.1416 > x && (70_000..70_010).contains(&n)",
    dmo = "Inc(n)",
    rel = "eq(f + 1)"
)]
#[metamorphic(
    when = "x.abs() < 1e-5 && x != 0 && n == 123_456 && xs.len() > 20",
    dmo = "Inc(n)",
    rel = "eq(f + 1)"
)]
#[metamorphic(when = "xs.len() >= 12 && xs.iter().all(|x| *x > 900)", dmo = "Inc(n)", rel = "eq(f + 1)")]
fn guided(x: f64, n: u32, xs: &[i32]) -> f64 {
    x + f64::from(n) + xs.len() as f64
}

#[metamorphic(domain(a = 0..10), example(a = 3, b = 4, f = 7), example(a = 0))]
#[metamorphic(dmo = "Inc(a)", rel = "eq(f + 1)", domain(a = 0..1000), example(a = 500))]
#[metamorphic(dmo = "Add(b, k)", rel = "eq(f + k)", vars(k: i8), example(k = -128), when = "a > 0")]
#[metamorphic(example(a = 9, b = -9, f = 0), name = cancels)]
fn add(a: i32, b: i32) -> i32 {
    a + b
}
