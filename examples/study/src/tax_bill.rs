//! TaxBill: the tax on one line of a receipt.

use mr_runtime::metamorphic;

#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(test, derive(mr_runtime::Draw))]
pub enum Goods {
    Books,
    Food,
    Medicine,
    Other,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Refusal {
    BadPrice,
    BadQuantity,
}

/// Import duty, sales tax and a 5% levy on each unit after the 200th, to the nearest 0.05.
#[metamorphic(
    domain(price = 0..=1000, quantity = 0..=1000),
    source(price = one_of([20.0, 50.0, 80.0, 100.0, 120.0, 150.0, 300.0, 1000.0]))
)]
#[metamorphic(name = double_price, dmo = "Double(price)", rel = "eq(2*f)")]
#[metamorphic(
    name = one_more_unit,
    source(quantity = 0..200),
    dmo = "Inc(quantity)",
    rel = "eq(f + price * spec::rate(goods, imported, local))"
)]
#[metamorphic(
    name = into_the_levy,
    source(quantity = 100..=200),
    dmo = "Double_Inc(quantity)",
    rel = "eq(2*f + price * spec::rate(goods, imported, local) + 0.05*price*(2*quantity - 199))"
)]
#[metamorphic(name = within_the_levy, source(quantity = 200..=500), dmo = "Double(quantity)", rel = "eq(2*f + 10*price)")]
#[metamorphic(
    name = rounds_down,
    source(quantity = 1),
    when = "spec::rate(goods, imported, local) == 0.1",
    dmo = "Add(price, 0.24)",
    rel = "eq(f)"
)]
#[metamorphic(
    name = rounds_up,
    source(quantity = 1),
    when = "spec::rate(goods, imported, local) == 0.1",
    dmo = "Add(price, 0.26)",
    rel = "eq(f + 0.05)"
)]
#[metamorphic(
    name = refuses_a_negative_price,
    domain(price = -1000..=1000),
    source(price = 0..=1000),
    dmo = "price = -0.01 - price",
    rel = "f.is_ok() && f2.is_err()"
)]
#[metamorphic(
    name = refuses_over_1000_units,
    domain(quantity = any()),
    source(quantity = 500..=1000),
    dmo = "Double_Inc(quantity)",
    rel = "f.is_ok() && f2.is_err()"
)]
pub fn line_tax(
    goods: Goods,
    imported: bool,
    local: bool,
    price: f64,
    quantity: u32,
) -> Result<f64, Refusal> {
    if price < 0.0 {
        return Err(Refusal::BadPrice);
    }
    if quantity > 1000 {
        return Err(Refusal::BadQuantity);
    }
    let duty = if imported { 0.05 } else { 0.0 };
    let mut tax = price * f64::from(quantity) * (duty + sales_rate(goods, local));
    if quantity > 200 {
        tax += 0.05 * price * f64::from(quantity - 200);
    }
    Ok((tax * 20.0).round() / 20.0)
}

fn sales_rate(goods: Goods, local: bool) -> f64 {
    if goods == Goods::Books || goods == Goods::Food || goods == Goods::Medicine {
        0.0
    } else if local {
        0.10
    } else {
        0.15
    }
}

/// The terms in which the relations speak. They share no code with the program.
#[cfg(test)]
mod spec {
    use super::Goods;

    /// Duty and sales tax together.
    pub fn rate(goods: Goods, imported: bool, local: bool) -> f64 {
        let sales = match (goods, local) {
            (Goods::Other, true) => 0.1,
            (Goods::Other, false) => 0.15,
            _ => 0.0,
        };
        if imported { sales + 0.05 } else { sales }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::assert_money;

    #[test]
    fn duty_and_sales_tax_add_up() {
        assert_money(line_tax(Goods::Books, false, true, 20.0, 10), 0.0);
        assert_money(line_tax(Goods::Food, true, true, 20.0, 10), 10.0);
        assert_money(line_tax(Goods::Other, true, false, 20.0, 10), 40.0);
    }

    #[test]
    fn units_after_the_200th_bear_the_levy() {
        assert_money(line_tax(Goods::Medicine, false, true, 100.0, 203), 15.0);
    }

    #[test]
    fn the_tax_is_rounded_to_the_nearest_twentieth() {
        assert_money(line_tax(Goods::Other, false, true, 14.7, 1), 1.45);
        assert_money(line_tax(Goods::Other, false, true, 14.99, 1), 1.5);
    }

    #[test]
    fn a_refusal_names_its_cause() {
        assert_eq!(line_tax(Goods::Food, false, true, -1.0, 1), Err(Refusal::BadPrice));
        assert_eq!(line_tax(Goods::Food, false, true, 1.0, 1001), Err(Refusal::BadQuantity));
    }
}
