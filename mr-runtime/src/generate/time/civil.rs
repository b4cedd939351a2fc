//! The Gregorian calendar, as days since 1970-01-01.

pub(in crate::generate) fn is_leap(year: i128) -> bool {
    year % 4 == 0 && (year % 100 != 0 || year % 400 == 0)
}

pub(in crate::generate) fn days_in_month(year: i128, month: i128) -> i128 {
    match month {
        2 => 28 + i128::from(is_leap(year)),
        4 | 6 | 9 | 11 => 30,
        _ => 31,
    }
}

/// The number of a date. A day past the end of its month stands for the last one.
pub(in crate::generate) fn day_number([year, month, day]: [i128; 3]) -> i128 {
    const BEFORE_MONTH: [i128; 12] = [0, 31, 59, 90, 120, 151, 181, 212, 243, 273, 304, 334];
    let leap_days = |last: i128| last.div_euclid(4) - last.div_euclid(100) + last.div_euclid(400);
    let passed_leap_days = leap_days(if month > 2 { year } else { year - 1 }) - leap_days(1969);
    let within_year = BEFORE_MONTH[month as usize - 1] + day.min(days_in_month(year, month)) - 1;
    365 * (year - 1970) + passed_leap_days + within_year
}

/// The year, month and day of the date with this number.
pub(in crate::generate) fn date(number: i128) -> [i128; 3] {
    const DAYS_IN_400_YEARS: i128 = 146_097;
    // Each first guess is never too early, and at most two too late.
    let mut year = 1971 + (400 * number).div_euclid(DAYS_IN_400_YEARS);
    while day_number([year, 1, 1]) > number {
        year -= 1;
    }
    let mut month = (1 + (number - day_number([year, 1, 1])) / 28).min(12);
    while day_number([year, month, 1]) > number {
        month -= 1;
    }
    [year, month, 1 + number - day_number([year, month, 1])]
}

#[test]
fn each_day_follows_the_one_before() {
    assert_eq!((day_number([1970, 1, 1]), day_number([2000, 3, 1])), (0, 11_017));
    for first_year in [-402, 1898, 1998] {
        let mut number = day_number([first_year, 1, 1]);
        for (year, month) in
            (first_year..first_year + 40).flat_map(|it| (1..=12).map(move |month| (it, month)))
        {
            for day in 1..=days_in_month(year, month) {
                assert_eq!((date(number), day_number([year, month, day])), ([year, month, day], number));
                number += 1;
            }
        }
    }
}
