//! A search filter. Nobody can list the right hits for a random catalogue, but a narrower query must find a subset.

use mr_runtime::{Draw, metamorphic};
use std::collections::BTreeSet;

#[derive(Clone, Debug, Draw)]
struct Product {
    // A small alphabet makes queries match.
    #[draw(text("abAB ", 0..12))]
    title: String,
    #[draw(1..50_000)]
    cents: u32,
}

#[metamorphic(source(query = text("abAB ", 0..4), budget = option(0..50_000)))]
#[metamorphic(
    vars(word: String = text("ab", 1..3)),
    dmo = r#"query = format!("{query} {word}")"#,
    rel = "f2.is_subset(&f)",
    name = another_word_narrows
)]
#[metamorphic(dmo = "budget = None", rel = "f2.is_superset(&f)", name = no_budget_widens)]
#[metamorphic(dmo = "Upper(query)", rel = "eq(f)")]
#[metamorphic(dmo = "Shuffle(catalogue)", rel = "eq(f)")]
fn search<'a>(catalogue: &'a [Product], query: &str, budget: Option<u32>) -> BTreeSet<&'a str> {
    let query = query.to_lowercase();
    let matches = |product: &&Product| {
        let title = product.title.to_lowercase();
        query.split_whitespace().all(|word| title.contains(word))
            && budget.is_none_or(|most| product.cents <= most)
    };
    catalogue.iter().filter(matches).map(|product| product.title.as_str()).collect()
}

fn main() {
    let catalogue = [Product { title: "Red lamp".into(), cents: 1999 }];
    println!("{:?}", search(&catalogue, "LAMP", Some(2000)));
}
