//! ATM: a transfer between two accounts, with a commission that the payer bears.
//!
//! The study's commission table is not published, so this one is our own.

use mr_runtime::metamorphic;

/// How the two balances change.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Transfer {
    pub payer: f64,
    pub payee: f64,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Refusal {
    BadAccount,
    SameAccount,
    BadMode,
    BadAmount,
}

struct Tariff {
    rate: f64,
    floor: f64,
    cap: f64,
}

/// Moves 100 to 5000 between two 10-digit accounts.
///
/// `mode` is 0 within a bank and a city, 1 to another city, 2 to another bank and 3 to another of each.
#[metamorphic(
    domain(payer = 1_000_000_000..10_000_000_000, payee = 1_000_000_000..10_000_000_000),
    domain(mode = 0..=3, amount = 100..=5000),
    when = "payer != payee"
)]
#[metamorphic(name = swap_accounts, dmo = "Swap(payer, payee)", rel = "eq(f)")]
#[metamorphic(name = credit, dmo = "Inc_Double(amount)", rel = "spec::credit(f2) == 2*spec::credit(f) + 2")]
#[metamorphic(
    name = proportional,
    when = "amount >= spec::slope(mode).from && 2*amount <= spec::slope(mode).to",
    dmo = "Double(amount)",
    rel = "spec::commission(f2) == 2*spec::commission(f)"
)]
#[metamorphic(
    name = off_the_floor,
    vars(step: u32 = 0..=2500),
    when = "amount <= spec::slope(mode).from",
    dmo = "amount = spec::slope(mode).from + step",
    rel = "spec::commission(f2) == spec::commission(f) + spec::slope(mode).rate * step"
)]
#[metamorphic(
    name = onto_the_cap,
    vars(step: u32 = 0..=2500),
    when = "amount >= spec::slope(mode).to",
    dmo = "amount = spec::slope(mode).to - step",
    rel = "spec::commission(f2) == spec::commission(f) - spec::slope(mode).rate * step"
)]
#[metamorphic(
    name = refuses_a_small_amount,
    domain(amount = any()),
    source(amount = 100),
    vars(step: u32 = 1..=100),
    dmo = "amount = amount - step",
    rel = "f.is_ok() && f2.is_err()"
)]
#[metamorphic(
    name = refuses_a_large_amount,
    domain(amount = any()),
    source(amount = 5000),
    dmo = "Inc(amount)",
    rel = "f.is_ok() && f2.is_err()"
)]
#[metamorphic(
    name = refuses_nine_digits,
    domain(payer = any()),
    source(payer = 1_000_000_000),
    dmo = "Dec(payer)",
    rel = "f.is_ok() && f2.is_err()"
)]
#[metamorphic(
    name = refuses_eleven_digits,
    domain(payee = any()),
    source(payee = 9_999_999_999),
    dmo = "Inc(payee)",
    rel = "f.is_ok() && f2.is_err()"
)]
#[metamorphic(name = refuses_one_account, dmo = "payee = payer", rel = "f.is_ok() && f2.is_err()")]
#[metamorphic(name = refuses_a_fifth_mode, domain(mode = 0..=4), source(mode = 3), dmo = "Inc(mode)", rel = "f.is_ok() && f2.is_err()")]
pub fn transfer(payer: u64, payee: u64, mode: u8, amount: u32) -> Result<Transfer, Refusal> {
    if !is_account(payer) || !is_account(payee) {
        return Err(Refusal::BadAccount);
    }
    if payer == payee {
        return Err(Refusal::SameAccount);
    }
    if !(100..=5000).contains(&amount) {
        return Err(Refusal::BadAmount);
    }
    let tariff = tariff(mode).ok_or(Refusal::BadMode)?;
    let amount = f64::from(amount);
    Ok(Transfer { payer: -(amount + commission(&tariff, amount)), payee: amount })
}

fn is_account(number: u64) -> bool {
    (1_000_000_000..10_000_000_000).contains(&number)
}

fn tariff(mode: u8) -> Option<Tariff> {
    match mode {
        0 => Some(Tariff { rate: 0.001, floor: 0.5, cap: 3.0 }),
        1 => Some(Tariff { rate: 0.003, floor: 1.5, cap: 12.0 }),
        2 => Some(Tariff { rate: 0.005, floor: 2.0, cap: 15.0 }),
        3 => Some(Tariff { rate: 0.01, floor: 3.0, cap: 45.0 }),
        _ => None,
    }
}

fn commission(tariff: &Tariff, amount: f64) -> f64 {
    let share = amount * tariff.rate;
    if share < tariff.floor {
        tariff.floor
    } else if share > tariff.cap {
        tariff.cap
    } else {
        share
    }
}

/// The terms in which the relations speak. They share no code with the program.
#[cfg(test)]
mod spec {
    use super::{Refusal, Transfer};

    /// The amounts between which the commission rises, and how fast.
    pub struct Slope {
        pub from: u32,
        pub to: u32,
        pub rate: f64,
    }

    pub fn slope(mode: u8) -> Slope {
        let slopes = [(500, 3000, 0.001), (500, 4000, 0.003), (400, 3000, 0.005), (300, 4500, 0.01)];
        let (from, to, rate) = slopes[usize::from(mode)];
        Slope { from, to, rate }
    }

    pub fn credit(output: Result<Transfer, Refusal>) -> Result<f64, Refusal> {
        output.map(|transfer| transfer.payee)
    }

    /// What leaves one account and does not reach the other.
    pub fn commission(output: Result<Transfer, Refusal>) -> Result<f64, Refusal> {
        output.map(|transfer| -transfer.payer - transfer.payee)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const ONE: u64 = 1_234_567_890;
    const OTHER: u64 = 9_876_543_210;

    #[test]
    fn the_commission_has_a_floor_and_a_cap() {
        assert_eq!(transfer(ONE, OTHER, 0, 100), Ok(Transfer { payer: -100.5, payee: 100.0 }));
        assert_eq!(transfer(ONE, OTHER, 2, 1000), Ok(Transfer { payer: -1005.0, payee: 1000.0 }));
        assert_eq!(transfer(ONE, OTHER, 3, 5000), Ok(Transfer { payer: -5045.0, payee: 5000.0 }));
    }

    #[test]
    fn a_refusal_names_its_cause() {
        assert_eq!(transfer(123, OTHER, 0, 100), Err(Refusal::BadAccount));
        assert_eq!(transfer(ONE, ONE, 0, 100), Err(Refusal::SameAccount));
        assert_eq!(transfer(ONE, OTHER, 4, 100), Err(Refusal::BadMode));
        assert_eq!(transfer(ONE, OTHER, 0, 99), Err(Refusal::BadAmount));
    }
}
