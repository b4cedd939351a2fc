//! Running jobs on all cores.

use std::num::NonZero;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::thread;

/// How many jobs run at once.
pub fn workers() -> usize {
    thread::available_parallelism().map_or(1, NonZero::get)
}

/// Does `job` for each item, on [`workers`] threads, and gives the results in the items' order.
pub fn map<T: Sync, R: Send>(items: &[T], job: impl Fn(&T) -> R + Sync) -> Vec<R> {
    let next = AtomicUsize::new(0);
    let work = || {
        let indices = std::iter::repeat_with(|| next.fetch_add(1, Relaxed));
        indices.map_while(|index| Some((index, job(items.get(index)?)))).collect::<Vec<_>>()
    };
    let mut results: Vec<(usize, R)> = thread::scope(|scope| {
        let threads: Vec<_> = (0..workers().min(items.len())).map(|_| scope.spawn(work)).collect();
        let finished = threads.into_iter().map(|thread| thread.join());
        finished.flat_map(|done| done.unwrap_or_else(|panic| std::panic::resume_unwind(panic))).collect()
    });
    results.sort_by_key(|(index, _)| *index);
    results.into_iter().map(|(_, result)| result).collect()
}

/// Like [`map`], with a progress bar.
pub fn map_with_progress<T: Sync, R: Send>(label: &str, items: &[T], job: impl Fn(&T) -> R + Sync) -> Vec<R> {
    let bar = crate::ui::progress(label, items.len());
    map(items, |item| {
        let result = job(item);
        bar.inc(1);
        result
    })
}

/// Like [`map`] over the items of all `lists` at once, so that a short list leaves no worker idle.
pub fn map_lists<T: Sync, R: Send>(lists: &[Vec<T>], job: impl Fn(&T) -> R + Sync) -> Vec<Vec<R>> {
    let mut results = map(&Vec::from_iter(lists.iter().flatten()), |item| job(item)).into_iter();
    lists.iter().map(|list| results.by_ref().take(list.len()).collect()).collect()
}

/// Locks a mutex even if a thread panicked while holding it, so that cleaning up still works.
pub fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

#[test]
fn results_keep_the_order_of_the_items() {
    let items: Vec<u32> = (0..500).collect();
    let doubled: Vec<u32> = items.iter().map(|item| item * 2).collect();
    assert_eq!(map(&items, |item| item * 2), doubled);
    assert_eq!(map_lists(&[vec![1, 2], vec![], vec![3]], |item| item * 2), [vec![2, 4], vec![], vec![6]]);
    assert!(map(&items[..0], |item| *item).is_empty());
}
