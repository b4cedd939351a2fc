use mr_runtime::{Compare, Draw};

#[derive(Clone, Debug, Draw)]
struct Borrowing<'a>(&'a str);

#[derive(Clone, Debug, Draw)]
enum Never {}

#[derive(Clone, Debug, Draw)]
enum OnVariant {
    #[draw(1..5)]
    Some(u8),
}

#[derive(Clone, Debug, Draw)]
struct Twice(#[draw(1..5)] #[draw(2..6)] u8, #[draw] u8);

#[derive(Clone, Debug, Draw)]
#[draw(1..5)]
struct OnType(u8);

#[derive(Debug, Compare)]
struct Skipping(#[compare(skip)] u8);

fn main() {}
