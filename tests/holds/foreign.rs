//! The generators and comparisons of other libraries.

use arbitrary::Arbitrary;
use mr_runtime::metamorphic;
use proptest::strategy::Strategy;

#[metamorphic(source(id = strategy("[a-z]{2,5}-[0-9]{3}")), dmo = "Upper(id)", rel = "eq(f)", cases = 200)]
#[metamorphic(source(id = strategy((0..99).prop_map(|n| format!("x-{n}")))), dmo = "Prepend(id, 'y')", rel = "eq(f)", cases = 200)]
fn serial(id: &str) -> u32 {
    id.split_once('-').unwrap().1.parse().unwrap()
}

#[derive(Arbitrary, Clone, Debug)]
struct Packet {
    port: u16,
    body: Vec<u8>,
}

#[metamorphic(source(packet = arbitrary()), dmo = "Reverse(packet.body)", rel = "eq(f)", cases = 500)]
fn checksum(packet: &Packet) -> u64 {
    packet.body.iter().fold(packet.port.into(), |sum, &byte| sum + u64::from(byte))
}

#[derive(Debug, PartialEq)]
struct Point(f64, f64);

impl approx::AbsDiffEq for Point {
    type Epsilon = f64;

    fn default_epsilon() -> f64 {
        f64::EPSILON
    }

    fn abs_diff_eq(&self, other: &Self, epsilon: f64) -> bool {
        self.0.abs_diff_eq(&other.0, epsilon) && self.1.abs_diff_eq(&other.1, epsilon)
    }
}

impl approx::RelativeEq for Point {
    fn default_relative_epsilon() -> f64 {
        f64::EPSILON
    }

    fn default_max_relative() -> f64 {
        f64::EPSILON
    }

    fn relative_eq(&self, other: &Self, epsilon: f64, max_relative: f64) -> bool {
        self.0.relative_eq(&other.0, epsilon, max_relative)
            && self.1.relative_eq(&other.1, epsilon, max_relative)
    }
}

// At whole quarter turns one coordinate is zero but for rounding.
#[metamorphic(dmo = "PeriT(degrees, 360)", rel = "eq(f)")]
fn on_circle(degrees: f64) -> Option<Vec<Point>> {
    Some(vec![Point(degrees.to_radians().cos(), degrees.to_radians().sin())])
}
