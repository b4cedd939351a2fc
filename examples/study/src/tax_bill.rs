//! TaxBill: the tax on one line of a receipt.

#[derive(Clone, Copy, Debug, PartialEq)]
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
