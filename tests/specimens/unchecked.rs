//! Tests that would check nothing, or cannot run at all.

use mr_runtime::{Draw, metamorphic};

const NONE: u8 = 0;

fn is_rare(n: i32) -> bool {
    n % 20_011 == 12_345
}

#[metamorphic(dmo = "Inc(n)", rel = "eq(f + 1)", when = "n > 5 && n < 5", name = impossible)]
#[metamorphic(dmo = "Inc(n)", rel = "eq(f + 1)", source(n = 0..1 << 30), when = "is_rare(n)", name = too_rare)]
#[metamorphic(dmo = "Add(n, 10)", rel = "eq(f + 10)", domain(n = 0..10), name = leaves_the_domain)]
#[metamorphic(dmo = "Half(n)", rel = "eq(f/2)", source(n = one_of([1, 3])), name = never_whole)]
#[metamorphic(dmo = "n = n", rel = "eq(f)", name = no_change)]
#[metamorphic(rel = "f(1*n) == f", name = no_change_in_a_call)]
#[metamorphic(dmo = "Scale(n, 1)", rel = "gt(f)", name = strict_and_no_change)]
#[metamorphic(dmo = "Inc(n)", rel = "n < 5000 || eq(f)", source(n = 0..9), name = vacuous)]
#[metamorphic(dmo = "Inc(n)", rel = "eq(f/(n - n))", name = divides_by_zero)]
#[metamorphic(dmo = "Inc(n)", rel = "eq(f + 1)", when = "n > 5", source(n = 0..3), example(n = 9), name = only_its_example)]
#[metamorphic(dmo = "Inc(n)", rel = "eq(f + 1)", domain(n = 0..NONE), name = empty_range)]
#[metamorphic(dmo = "Inc(n)", rel = "eq(f + 1)", domain(n = 0..9), example(n = 9), name = example_outside)]
#[metamorphic(dmo = "Inc(n)", rel = "eq(f + 1)", valid = "n > 0", example(n = 0), name = example_invalid)]
#[metamorphic(dmo = "Inc(n)", rel = "eq(f + 1)", example(n = 0.5), name = example_misfit)]
#[metamorphic(dmo = "Inc(n)", rel = "eq(f + 1)", cases = NONE, name = no_cases)]
#[metamorphic(dmo = "Inc(n)", rel = "eq(f + 1)", tol(abs = -1), name = negative_tolerance)]
fn same(n: i32) -> i32 {
    n
}

#[metamorphic(dmo = "Inc(n)", rel = "eq(f + 1)")]
fn always_none(n: i32) -> Option<i32> {
    n.checked_div(0)
}

#[derive(Clone, Debug, Draw)]
struct Endless(Box<Endless>);

#[metamorphic(dmo = "Inc(n)", rel = "eq(f + 1)", cases = 1)]
fn endless(chain: Endless, n: i32) -> i32 {
    drop(chain.0);
    n
}
