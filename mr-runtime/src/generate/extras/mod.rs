//! The types of other crates. Each file is behind the feature of its name.

#[cfg(feature = "chrono")]
mod chrono;
#[cfg(feature = "rust_decimal")]
mod rust_decimal;
#[cfg(feature = "serde_json")]
mod serde_json;
#[cfg(feature = "uuid")]
mod uuid;

// One file serves two versions of jiff, which differ in one name.
#[cfg(feature = "jiff")]
#[path = "."]
mod jiff1 {
    use jiff::{self, ZonedDateTime as Zoned};
    const ZONED: &str = "jiff::ZonedDateTime";
    #[path = "jiff.rs"]
    mod types;
}

#[cfg(feature = "jiff02")]
#[path = "."]
mod jiff02 {
    use jiff02::{self as jiff, Zoned};
    const ZONED: &str = "jiff::Zoned";
    #[allow(clippy::duplicate_mod)]
    #[path = "jiff.rs"]
    mod types;
}
