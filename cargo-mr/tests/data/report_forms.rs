//! Special values, a relation of one call, one of many calls, fixtures and a history, each with a failure.

use mr_runtime::metamorphic;

#[metamorphic(domain(n = 0..200))]
#[metamorphic(example(n = 0, f = 0), example(n = 160, f = 150), example(n = 20, f = 21))]
#[metamorphic(name = step, when = "n > 0", vars(k: u32 = 1..5), dmo = "Add(n, k)", rel = "eq(f + k)")]
#[metamorphic(name = grows, example(n = 7), dmo = "Inc(n)", rel = "ge(f)")]
pub fn capped(n: u32) -> u32 {
    n.min(150)
}

#[metamorphic(name = round_trip, rel = "f.parse::<i32>() == Ok(n)")]
pub fn show(n: i32) -> String {
    if n > 900 { format!("{n} ") } else { n.to_string() }
}

#[metamorphic(source(distance_in_millimetres = 1_000_000..9_000_000, legs = 2..10))]
#[metamorphic(name = linear, rel = "f(distance_in_millimetres, legs - 1) + f(distance_in_millimetres, legs + 1) == 2*f")]
pub fn per_leg(distance_in_millimetres: i64, legs: i64) -> i64 {
    distance_in_millimetres / legs
}

#[metamorphic(vars(step: u8 = 1..5), fixture(out = Vec::new(), keep = |n| n % step == 0))]
#[metamorphic(name = twice, dmo = "Repeat(numbers, 2)", rel = "after2(out).len() == 2*after(out).len()")]
#[metamorphic(name = any_order, dmo = "Reverse(numbers)", rel = "after2(out) == after(out)")]
pub fn print<W: std::io::Write>(out: &mut W, numbers: &[u8], keep: impl Fn(u8) -> bool) -> usize {
    numbers.iter().filter(|&&n| keep(n)).map(|n| write!(out, "{n}")).count()
}

#[derive(Default)]
pub struct Ring {
    head: usize,
    tail: usize,
}

#[metamorphic(source(self = history(Ring::default(), |ring, #[draw(0..5)] x: u8| ring.push(x), |ring| ring.pop())))]
impl Ring {
    pub fn push(&mut self, _: u8) {
        if (self.tail + 1) % 3 != self.head {
            self.tail = (self.tail + 1) % 3;
        }
    }

    pub fn pop(&mut self) {
        if self.head != self.tail {
            self.head = (self.head + 1) % 3;
        }
    }

    #[metamorphic(name = pop_shrinks, dmo = "self.pop()", rel = "le(f)")]
    #[metamorphic(name = bounded, rel = "f <= 2")]
    pub fn size(&self) -> usize {
        self.tail.abs_diff(self.head)
    }
}
