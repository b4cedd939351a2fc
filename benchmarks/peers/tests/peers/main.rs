//! Each problem through each tool. A property prints the inputs on which it fails, so that all tools are read alike.

mod ours;
mod with_hegel;
mod with_proptest;

use std::fmt::Debug;
use std::io::Write;

/// The last input that is printed is the one that the tool reports. With a `BUG`, the first one ends the run.
fn judged(input: impl Debug, holds: bool) -> bool {
    if !holds {
        // `println!` would be held back until the test ends, and its time may be up before that.
        writeln!(std::io::stdout(), "\nfails on {input:?}").unwrap();
        if std::env::var_os("BUG").is_some() {
            std::process::exit(1);
        }
    }
    holds
}

fn seed() -> u64 {
    std::env::var("MR_SEED").map_or(1, |seed| seed.parse().unwrap())
}

/// Problems of the Shrinking Challenge (github.com/jlink/shrinking-challenge). Each function is a false claim.
mod challenge {
    use super::judged;
    use std::collections::BTreeSet;

    #[derive(Clone, Debug, mr_runtime::Draw)]
    pub enum Expr {
        Int(i32),
        Add(Box<Expr>, Box<Expr>),
        Div(Box<Expr>, Box<Expr>),
    }

    impl Expr {
        pub fn divides_by_a_literal_zero(&self) -> bool {
            match self {
                Expr::Int(_) => false,
                Expr::Div(_, below) if matches!(**below, Expr::Int(0)) => true,
                Expr::Add(a, b) | Expr::Div(a, b) => {
                    a.divides_by_a_literal_zero() || b.divides_by_a_literal_zero()
                }
            }
        }

        fn value(&self) -> Option<i64> {
            match self {
                Expr::Int(int) => Some((*int).into()),
                Expr::Add(a, b) => Some(a.value()? + b.value()?),
                Expr::Div(a, b) => a.value()?.checked_div(b.value()?),
            }
        }
    }

    pub fn calculator(expr: &Expr) -> bool {
        judged(expr, expr.value().is_some())
    }

    pub fn reverse(xs: &[i32]) -> bool {
        judged(xs, xs.iter().eq(xs.iter().rev()))
    }

    fn sum(xs: &[i16]) -> i16 {
        xs.iter().copied().fold(0, i16::wrapping_add)
    }

    pub fn are_bounded(lists: &[Vec<i16>]) -> bool {
        lists.iter().all(|list| sum(list) < 256)
    }

    pub fn bound5(lists: &[Vec<i16>]) -> bool {
        let mut items = lists.concat();
        items.sort_unstable();
        judged(&items, sum(&items) < 5 * 256)
    }

    pub fn length_list(xs: &[u32]) -> bool {
        judged(xs, xs.iter().max() < Some(&900))
    }

    pub fn difference(a: i32, b: i32, gap: u32) -> bool {
        judged((a, b), a < 10 || a.abs_diff(b) != gap)
    }

    pub fn deletion(xs: &[i32], at: usize) -> bool {
        let mut rest = xs.to_vec();
        let removed = rest.remove(at);
        judged((xs, at), !rest.contains(&removed))
    }

    pub fn distinct(xs: &[i32]) -> bool {
        judged(xs, BTreeSet::from_iter(xs).len() < 3)
    }

    pub fn are_indices(xs: &[usize]) -> bool {
        xs.iter().all(|&at| at < xs.len())
    }

    pub fn coupling(xs: &[usize]) -> bool {
        judged(xs, (0..xs.len()).all(|at| xs[at] == at || xs[xs[at]] != at))
    }

    pub fn nested_lists(lists: &[Vec<i32>]) -> bool {
        judged(lists, lists.concat().len() <= 10)
    }
}
