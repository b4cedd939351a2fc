//! BillCal: a month's phone bill.

/// No plan has this letter and monthly fee.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct UnknownPlan;

struct Plan {
    free_minutes: u32,
    free_data: u32,
    minute_rate: f64,
}

/// The monthly fee, plus the calls and data beyond the plan's allowances. The letter may be in either case.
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
