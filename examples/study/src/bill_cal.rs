//! BillCal: a month's phone bill.

use mr_runtime::metamorphic;

/// No plan has this letter and monthly fee.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct UnknownPlan;

struct Plan {
    free_minutes: u32,
    free_data: u32,
    minute_rate: f64,
}

/// The monthly fee, plus the calls and data beyond the plan's allowances. The letter may be in either case.
#[metamorphic(
    domain(letter = one_of("AaBb".chars()), fee = one_of([46, 96, 126, 186, 286, 886])),
    domain(minutes = 0..=8000, data = 0..=4000),
    when = "spec::offered(letter, fee) && data <= spec::free_data(letter, fee) + 1000"
)]
#[metamorphic(name = either_case, dmo = "letter = letter.to_ascii_lowercase()", rel = "eq(f)")]
#[metamorphic(
    name = past_the_free_minutes,
    vars(extra: u32 = 0..=5000),
    when = "minutes <= spec::free_minutes(letter, fee)",
    dmo = "minutes = spec::free_minutes(letter, fee) + extra",
    rel = "eq(f + spec::minute_rate(fee) * extra)"
)]
#[metamorphic(
    name = past_the_free_data,
    vars(extra: u32 = 0..=1000),
    when = "data <= spec::free_data(letter, fee)",
    dmo = "data = spec::free_data(letter, fee) + extra",
    rel = "eq(f + 0.3*extra)"
)]
#[metamorphic(
    name = double_minutes,
    source(data = 0..=40),
    when = "minutes >= spec::free_minutes(letter, fee)",
    dmo = "Double(minutes)",
    rel = "eq(2*f - fee + spec::minute_rate(fee) * spec::free_minutes(letter, fee))"
)]
#[metamorphic(
    name = refuses_another_fee,
    domain(fee = 0..=1000),
    source(fee = one_of([46, 96, 126, 186, 286, 886])),
    dmo = "Inc(fee)",
    rel = "f.is_ok() && f2.is_err()"
)]
pub fn phone_bill(letter: char, fee: u32, minutes: u32, data: u32) -> Result<f64, UnknownPlan> {
    let plan = find_plan(letter, fee).ok_or(UnknownPlan)?;
    let mut bill = f64::from(fee);
    if minutes > plan.free_minutes {
        bill += plan.minute_rate * f64::from(minutes - plan.free_minutes);
    }
    if data > plan.free_data {
        bill += 0.3 * f64::from(data - plan.free_data);
    }
    Ok(bill)
}

fn find_plan(letter: char, fee: u32) -> Option<Plan> {
    let (free_minutes, free_data) = match (letter.to_ascii_uppercase(), fee) {
        ('A', 46) => (50, 150),
        ('A', 96) => (96, 240),
        ('A', 286) => (286, 900),
        ('A', 886) => (3000, 3000),
        ('B', 46) => (120, 40),
        ('B', 96) => (450, 80),
        ('B', 126) => (680, 100),
        ('B', 186) => (1180, 150),
        _ => return None,
    };
    let minute_rate = if fee == 46 { 0.25 } else { 0.15 };
    Some(Plan { free_minutes, free_data, minute_rate })
}

/// The terms in which the relations speak. They share no code with the program.
#[cfg(test)]
mod spec {
    /// Letter, fee, free minutes and free data.
    const PLANS: [(char, u32, u32, u32); 8] = [
        ('a', 46, 50, 150),
        ('a', 96, 96, 240),
        ('a', 286, 286, 900),
        ('a', 886, 3000, 3000),
        ('b', 46, 120, 40),
        ('b', 96, 450, 80),
        ('b', 126, 680, 100),
        ('b', 186, 1180, 150),
    ];

    fn allowances(letter: char, fee: u32) -> Option<(u32, u32)> {
        let plan = PLANS.iter().find(|plan| plan.1 == fee && plan.0.eq_ignore_ascii_case(&letter))?;
        Some((plan.2, plan.3))
    }

    pub fn offered(letter: char, fee: u32) -> bool {
        allowances(letter, fee).is_some()
    }

    pub fn free_minutes(letter: char, fee: u32) -> u32 {
        allowances(letter, fee).unwrap_or_default().0
    }

    pub fn free_data(letter: char, fee: u32) -> u32 {
        allowances(letter, fee).unwrap_or_default().1
    }

    pub fn minute_rate(fee: u32) -> f64 {
        if fee < 96 { 0.25 } else { 0.15 }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::assert_money;

    #[test]
    fn use_within_the_allowances_costs_the_fee() {
        assert_money(phone_bill('A', 96, 96, 240), 96.0);
    }

    #[test]
    fn use_beyond_the_allowances_is_charged() {
        assert_money(phone_bill('a', 46, 150, 160), 74.0);
        assert_money(phone_bill('B', 186, 1280, 0), 201.0);
    }

    #[test]
    fn a_fee_belongs_to_its_letter() {
        assert_eq!(phone_bill('A', 126, 0, 0), Err(UnknownPlan));
        assert_eq!(phone_bill('C', 46, 0, 0), Err(UnknownPlan));
    }
}
