//! Faults that short inputs and the constants of the body do not reach, and runs that have more to say.

mod missed {
    use mr_runtime::{Draw, metamorphic};
    use std::collections::BTreeSet;

    #[metamorphic(dmo = "Append(xs, 0)", rel = "eq(f + 1)")]
    fn count_in_a_byte(xs: &[u8]) -> usize {
        usize::from(xs.len() as u8)
    }

    const PAGE: usize = 700;

    #[metamorphic(dmo = "Append(rows, 0)", rel = "ge(f)")]
    fn full_pages(rows: &[u8]) -> usize {
        if rows.len() == PAGE { 0 } else { rows.len() }
    }

    #[metamorphic(dmo = "Swap(a, b)", rel = "eq(f)")]
    fn weighted(a: &[u8], b: &[u8]) -> usize {
        if a.len() == b.len() && a.len() > 90 { a[0].into() } else { a.len() + b.len() }
    }

    #[metamorphic(dmo = "Reverse(lines)", rel = "eq(f)")]
    fn widest(lines: &[String]) -> usize {
        lines.iter().map(String::len).take_while(|&width| width < 120).max().unwrap_or(0)
    }

    #[metamorphic(dmo = "Reverse(xs)", rel = "eq(f)")]
    fn first_hundred(xs: &[f32]) -> f32 {
        xs.iter().take(100).sum()
    }

    #[metamorphic(when = "xs.is_sorted()", rel = "f == xs.last().copied()")]
    fn largest(xs: &[i32]) -> Option<i32> {
        xs.iter().take(40).copied().max()
    }

    struct Tariff;

    impl Tariff {
        const HEAVY: u32 = 30 * 1000;

        fn rebate(&self, grams: u32) -> u32 {
            if grams == Self::HEAVY { 5 } else { 0 }
        }
    }

    #[metamorphic(dmo = "Inc(grams)", rel = "ge(f)")]
    fn charge(grams: u32) -> u32 {
        grams - Tariff.rebate(grams)
    }

    fn without_scheme(url: &str) -> &str {
        url.trim_start_matches("https://")
    }

    #[metamorphic(dmo = "url = url.to_ascii_uppercase()", rel = "eq(f)")]
    fn host_length(url: &str) -> usize {
        without_scheme(url).len()
    }

    #[derive(Clone, Debug, Draw)]
    enum Edit {
        Clear,
        Add(u16),
        Take(u16),
        Look,
    }

    #[metamorphic(source(edits = vec(any(), 0..=16)), rel = "f < 12")]
    fn members(edits: &[Edit]) -> usize {
        let mut set = BTreeSet::new();
        for edit in edits {
            match edit {
                Edit::Clear => set.clear(),
                Edit::Add(id) => _ = set.insert(id),
                Edit::Take(id) => _ = set.remove(id),
                Edit::Look => {}
            }
        }
        set.len()
    }
}

use mr_runtime::metamorphic;

#[metamorphic(cases = 100, dmo = "Reverse(xs)", rel = "eq(f)")]
fn buffered(xs: &[u8]) -> usize {
    let mut buffer = [0; 48];
    buffer[..xs.len()].copy_from_slice(xs);
    xs.len()
}

#[metamorphic(cases = 1000, dmo = "Reverse(xs)", rel = "eq(f)")]
fn overflowing(xs: &[u16]) -> u16 {
    xs.iter().sum()
}

// Only a long input gives a second output.
#[metamorphic(cases = 1000, dmo = "Append(text, 'a')", rel = "ge(f)")]
fn parts(text: &str) -> usize {
    text.len() / 160 + 1
}

#[metamorphic(cases = 100, dmo = "Reverse(xs)", rel = "eq(f)")]
fn sudden(xs: &[u8]) -> usize {
    while xs.len() >= 24 {
        std::thread::park();
    }
    xs.len()
}

const EDGES: [u32; 100] = [7; 100];

#[metamorphic(cases = 100, dmo = "Inc(n)", rel = "ge(f)")]
#[metamorphic(cases = 100, dmo = "Dec(n)", rel = "le(f)")]
fn bracket(n: u32) -> usize {
    EDGES.iter().filter(|&&edge| n > edge).count()
}
