//! Domains that are built from others, and those that implement `Domain`. Each function asserts where its inputs lie.

use mr_runtime::{Domain, Draw, Source, metamorphic};
use rand::RngExt;
use std::collections::{BTreeSet, HashSet};
use std::net::Ipv4Addr;
use std::num::NonZeroU8;

#[metamorphic(domain(port = (1..1024).or(8080).or(49_152..), unit = text('a'..='c', 1).or("km")), cases = 1000)]
#[metamorphic(dmo = "Inc(port)", rel = "eq(f + 1)", example(port = 8080))]
fn either(port: u16, unit: &str) -> u16 {
    assert!((1..1024).contains(&port) || port == 8080 || port >= 49_152);
    assert!(["a", "b", "c", "km"].contains(&unit));
    port
}

fn is_trimmed(text: &str) -> bool {
    text.trim() == text
}

// A list of 30 would never be drawn if one rejected item skipped the group.
#[metamorphic(domain(ns = vec((0..1000).filter(|n| n % 10 == 0), 30), word = any().filter(is_trimmed)), cases = 100)]
#[metamorphic(vars(by: u32 = 1..=10), dmo = "Add(ns[0], by)", rel = "eq(f + 1)")]
fn tens(ns: &[u32], word: &str) -> u32 {
    assert!(ns.iter().all(|n| n % 10 == 0) && is_trimmed(word));
    ns[0] / 10
}

#[metamorphic(source(
    count = (0..=255).filter_map(NonZeroU8::new),
    number = text("12x", 1..4).filter_map(|text| text.parse::<u32>()),
    odd = (0..9).or(100..109).filter(|n| n % 2 == 1).map(|n| n * 3).filter(|n| *n != 3),
))]
#[metamorphic(dmo = "Inc(number)", rel = "eq(f + 1)", cases = 500)]
fn made(count: NonZeroU8, number: u32, odd: u64) -> u32 {
    assert!(odd % 6 == 3 && odd != 3);
    number + u32::from(count.get())
}

#[metamorphic(domain(xs = vec(-99..99, 20..40).sorted(), bounds = vec(0..1, 3).distinct().sorted()), cases = 300)]
#[metamorphic(dmo = "Inc(xs, x)", rel = "eq(f)")]
#[metamorphic(dmo = "Append(xs, x + 1)", rel = "eq(f)")]
#[metamorphic(vars(item = like(xs[..])), dmo = "x = item", rel = "f2 <= xs.len() && item.abs() <= 99")]
fn rank(xs: &[i32], x: i32, bounds: [f64; 3]) -> usize {
    assert!(xs.is_sorted() && bounds[0] < bounds[1] && bounds[1] < bounds[2]);
    xs.partition_point(|&other| other < x)
}

#[metamorphic(domain(
    order = vec(0..30, 30).distinct(),
    few = vec(0..3, 0..20).distinct(),
    all = vec(0..20, 20).distinct(),
    letters = text('a'..='f', 2..=6).sorted().distinct(),
))]
#[metamorphic(vars(n: u8 = 0..3), dmo = "Shuffle(order), Append(few, n)", rel = "eq(f + 1)", cases = 100)]
fn distinct(order: &[usize], few: &[u8], all: HashSet<u8>, letters: &str) -> usize {
    assert!(BTreeSet::from_iter(order).len() == 30 && all.len() == 20);
    assert!(letters.as_bytes().windows(2).all(|pair| pair[0] < pair[1]));
    BTreeSet::from_iter(few).len()
}

struct Network(u8);

impl Domain<Ipv4Addr> for Network {
    fn draw(&self, source: &mut Source) -> Ipv4Addr {
        let [a, b] = source.rng().random();
        Ipv4Addr::new(self.0, a, b, source.range(0..=255))
    }

    fn contains(&self, address: &Ipv4Addr) -> bool {
        address.octets()[0] == self.0 && address.octets()[3] != 0
    }
}

static OFFICE: Network = Network(10);

#[derive(Clone, Debug, Draw)]
struct Host(#[draw(Network(10).or(Network(172)))] Ipv4Addr);

#[metamorphic(domain(a = &OFFICE, others = vec(Network(first), 0..3)), cases = 300)]
#[metamorphic(source(text = Network(10).map(|address| address.to_string())))]
#[metamorphic(vars(b: Ipv4Addr = any().or(Network(10))), dmo = "a = b", rel = "eq(f)")]
fn of_ones_own(a: Ipv4Addr, others: &[Ipv4Addr], first: u8, text: &str, host: Host) -> u8 {
    assert!(OFFICE.contains(&a) && text.starts_with("10.") && [10, 172].contains(&host.0.octets()[0]));
    assert!(others.iter().all(|other| Network(first).contains(other)));
    a.octets()[0]
}
