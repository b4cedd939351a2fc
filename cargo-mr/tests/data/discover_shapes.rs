use mr_runtime::{Draw, metamorphic};

#[metamorphic]
pub fn total(xs: &[i32]) -> i32 {
    xs.iter().sum()
}

#[metamorphic(domain(price = 0..1000, count = 0..100), source(price = one_of([20.0, 50.0, 80.0])))]
pub fn cost(price: f64, count: u32) -> f64 {
    price * f64::from(count)
}

#[derive(Clone, Debug, Draw)]
pub enum Zone {
    Home,
    Abroad,
}

#[derive(Clone, Debug, Draw)]
pub struct Parcel {
    zone: Zone,
    kg: f64,
}

#[metamorphic]
impl Parcel {
    #[metamorphic(domain(self.kg = 0..50))]
    pub fn postage(&self, member: bool) -> f64 {
        match self.zone {
            Zone::Home => 3.0 + 2.0 * self.kg,
            Zone::Abroad if member => 5.0 + 4.0 * self.kg,
            Zone::Abroad => 9.0 + 4.5 * self.kg,
        }
    }
}

#[derive(Debug, PartialEq)]
pub struct Bill {
    tip: f64,
    total: f64,
}

#[metamorphic]
pub fn split(amount: f64) -> Result<Bill, String> {
    if amount < 0.0 {
        return Err("negative".to_owned());
    }
    Ok(Bill { tip: 0.15 * amount, total: 1.15 * amount + 2.0 })
}
