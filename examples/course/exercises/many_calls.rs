//! The exercise of lessons/6_many_calls.md.

use mr_runtime::metamorphic;

/// How many primes there are from `low` up to, but not including, `high`. It sieves only that range.
#[metamorphic(domain(low = 0..=500, high = 0..=500), valid = "low <= high")]
#[metamorphic(name = one_more_number, dmo = "Inc(high)", rel = "eq(f) || eq(f + 1)")]
// TODO: cut the range in two at a drawn point, and relate the three counts.
// The program. Leave everything from here down as it is.
pub fn count_primes(low: usize, high: usize) -> usize {
    let low = low.max(2);
    let mut prime = vec![true; high.saturating_sub(low)];
    for factor in 2..=high.isqrt() {
        let first = low.next_multiple_of(factor);
        for multiple in (first.max(factor * factor)..high).step_by(factor) {
            prime[multiple - low] = false;
        }
    }
    prime.iter().filter(|&&is_prime| is_prime).count()
}

#[test]
fn examples() {
    assert_eq!(count_primes(0, 2), 0);
    assert_eq!(count_primes(0, 10), 4);
    assert_eq!(count_primes(1, 100), 25);
    assert_eq!(count_primes(11, 20), 4);
}
