//! `xs:decimal`

use rust_decimal::Decimal;

use crate::Simple;

impl Simple for Decimal {
    fn to_text(&self) -> String {
        self.normalize().to_string()
    }

    fn from_text(text: &str) -> Option<Self> {
        text.trim().parse().ok()
    }
}

/// For `filter`: the decimals of at most `total` digits, of which at most `fraction` follow the point.
pub fn digits(total: u32, fraction: u32) -> impl Fn(&Decimal) -> bool {
    move |value| {
        let value = value.normalize();
        let count = value.mantissa().unsigned_abs().checked_ilog10().unwrap_or(0) + 1;
        count <= total && value.scale() <= fraction.min(total)
    }
}
