//! Sorting for short lists. Each use of the standard sort adds about 18 kB of code for every user to compile.

use std::cmp::Ordering;

/// Keeps equal items in their order.
pub(crate) fn sorted<T>(items: Vec<T>, order: impl Fn(&T, &T) -> Ordering) -> Vec<T> {
    let mut sorted = Vec::with_capacity(items.len());
    for item in items {
        sorted.insert(sorted.partition_point(|earlier| order(earlier, &item).is_le()), item);
    }
    sorted
}
