//! Shortest paths, with the two relations that open the μMT paper and their composition.

use mr_runtime::{Draw, metamorphic};
use std::cmp::Reverse;
use std::collections::BinaryHeap;

const TOWNS: usize = 6;

#[derive(Clone, Debug, Draw)]
struct Road {
    #[draw((0..TOWNS, 0..TOWNS))]
    ends: (usize, usize),
    #[draw(1..100)]
    km: u32,
}

// Only the attributes use these two, so other builds would call them dead code.
#[cfg(test)]
fn renamed(town: usize, shift: usize) -> usize {
    (town + shift) % TOWNS
}

#[cfg(test)]
fn all_renamed(roads: &[Road], shift: usize) -> Vec<Road> {
    roads
        .iter()
        .map(|&Road { ends: (a, b), km }| Road { ends: (renamed(a, shift), renamed(b, shift)), km })
        .collect()
}

#[metamorphic(domain(from = 0..TOWNS, to = 0..TOWNS))]
#[metamorphic(dmo = "Swap(from, to)", rel = "eq(f)", name = swap_ends)]
#[metamorphic(
    vars(shift: usize = 1..TOWNS),
    dmo = "roads = all_renamed(roads, shift), from = renamed(from, shift), to = renamed(to, shift)",
    rel = "eq(f)",
    name = relabel
)]
#[metamorphic(compose(relabel, swap_ends))]
#[metamorphic(vars(road: Road), dmo = "Append(roads, road)", rel = "f.is_none() || le(f)", name = a_new_road_never_hurts)]
fn distance(roads: &[Road], from: usize, to: usize) -> Option<u32> {
    let (mut seen, mut frontier) = ([false; TOWNS], BinaryHeap::from([Reverse((0, from))]));
    while let Some(Reverse((km, town))) = frontier.pop() {
        if town == to {
            return Some(km);
        }
        if !std::mem::replace(&mut seen[town], true) {
            let onward = roads.iter().filter(|road| road.ends.0 == town || road.ends.1 == town);
            frontier.extend(onward.map(|road| Reverse((km + road.km, road.ends.0 + road.ends.1 - town))));
        }
    }
    None
}

fn main() {
    let roads = [Road { ends: (0, 1), km: 7 }, Road { ends: (2, 1), km: 5 }];
    println!("from 0 to 2: {:?} km", distance(&roads, 0, 2));
}
