//! Running jobs on all cores.

use std::num::NonZero;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::thread;

pub fn cores() -> usize {
    thread::available_parallelism().map_or(1, NonZero::get)
}

/// Does `job` for each item, on all cores, and gives the results in the items' order.
pub fn map<T: Sync, R: Send>(items: &[T], job: impl Fn(&T) -> R + Sync) -> Vec<R> {
    map_with(cores(), items, || (), |(), item| job(item))
}

/// Like [`map`], on `workers` threads that each keep a state of their own, such as a session.
pub fn map_with<T: Sync, State, R: Send>(
    workers: usize,
    items: &[T],
    new_state: impl Fn() -> State + Sync,
    job: impl Fn(&mut State, &T) -> R + Sync,
) -> Vec<R> {
    let next = AtomicUsize::new(0);
    let work = || {
        let mut state = new_state();
        let mut done = Vec::new();
        loop {
            let index = next.fetch_add(1, Relaxed);
            let Some(item) = items.get(index) else { return done };
            done.push((index, job(&mut state, item)));
        }
    };
    let mut results: Vec<(usize, R)> = thread::scope(|scope| {
        let threads: Vec<_> = (0..workers.max(1).min(items.len())).map(|_| scope.spawn(work)).collect();
        let finished = threads.into_iter().map(|thread| thread.join());
        finished.flat_map(|done| done.unwrap_or_else(|panic| std::panic::resume_unwind(panic))).collect()
    });
    results.sort_by_key(|(index, _)| *index);
    results.into_iter().map(|(_, result)| result).collect()
}

#[test]
fn results_keep_the_order_of_the_items() {
    let items: Vec<u32> = (0..500).collect();
    let doubled: Vec<u32> = items.iter().map(|item| item * 2).collect();
    assert_eq!(map_with(4, &items, || (), |(), item| item * 2), doubled);
    assert!(map(&items[..0], |item| *item).is_empty());
}
