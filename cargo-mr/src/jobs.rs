//! Running jobs on all cores.

use std::num::NonZero;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::sync::{Mutex, MutexGuard, OnceLock, PoisonError};
use std::thread;

use crate::options::Global;
use crate::{text, ui};

static GIVEN: OnceLock<NonZero<usize>> = OnceLock::new();
/// How many values of [`OneAtATime`] there are.
static TAKING_TURNS: AtomicUsize = AtomicUsize::new(0);

/// Applies `--jobs`.
pub fn configure(global: &Global) {
    if let Some(jobs) = global.jobs {
        GIVEN.get_or_init(|| jobs);
    }
}

/// The user's `--jobs`.
pub fn given() -> Option<NonZero<usize>> {
    GIVEN.get().copied()
}

/// How many jobs run at once.
pub fn workers() -> usize {
    let wanted = given().or_else(|| thread::available_parallelism().ok());
    wanted.filter(|_| TAKING_TURNS.load(Relaxed) == 0).map_or(1, NonZero::get)
}

/// While this lives there is one worker.
pub struct OneAtATime(());

/// For test programs that may disturb each other, and whose failures are too many to [`confirm`].
pub fn one_at_a_time() -> OneAtATime {
    if given().is_some_and(|jobs| jobs.get() > 1) {
        ui::note("nothing keeps the test programs apart here, so they run one at a time in spite of --jobs");
    }
    TAKING_TURNS.fetch_add(1, Relaxed);
    OneAtATime(())
}

impl Drop for OneAtATime {
    fn drop(&mut self) {
        TAKING_TURNS.fetch_sub(1, Relaxed);
    }
}

/// Does each job of a [`map`] again that has `failed`, with no other beside it, and keeps the new result.
///
/// `cargo test` runs one process, so a function may guard a file or a port with a mutex. Several processes break that.
pub fn confirm<'a, T: 'a, R: 'a>(
    done: impl IntoIterator<Item = (&'a T, &'a mut R)>,
    failed: impl Fn(&R) -> bool,
    job: impl Fn(&'a T) -> R,
) {
    let done = Vec::from_iter(done);
    if workers().min(done.len()) < 2 {
        return;
    }
    let mut cleared = 0;
    for (item, result) in done.into_iter().filter(|(_, result)| failed(result)) {
        *result = job(item);
        cleared += usize::from(!failed(result));
    }
    if cleared > 0 {
        ui::note(format_args!(
            "{} failed beside other processes and then passed alone, as code that shares a file or is not \
             deterministic may; --jobs 1 runs one process at a time",
            text::count(cleared, "run")
        ));
    }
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
