//! What `cargo mr wsdl` writes for an awkward description compiles without a warning, and draws what the schema allows.

include!("../../cargo-mr/src/wsdl/snapshots/cargo_mr__wsdl__tests__awkward.snap.rs");

#[metamorphic(rel = "f", cases = 200)]
fn is_allowed(order: Order, times: Times) -> bool {
    let is_line = |Line { price, kg }: &Line| {
        let has_cents = price.value > Decimal::ZERO && price.value.normalize().scale() <= 2;
        has_cents && kg.is_none_or(|kg| kg > 0.0 && kg <= 31.5)
    };
    let is_paid = match &*order.choice {
        OrderChoice::Card(number) => number.len() == 16 && number.bytes().all(|it| it.is_ascii_digit()),
        _ => true,
    };
    let is_order = (1..=99).contains(&order.count) && order.lines.iter().all(is_line) && is_paid;
    let is_later = times.day > NaiveDate::from_ymd_opt(2020, 1, 1).unwrap();
    let are_ordinary = times.at.iter().all(|at| at.to_string().starts_with(['1', '2']));
    is_order && is_later && are_ordinary && times.even % 2 == 0 && times.blob.len().is_multiple_of(4)
}
