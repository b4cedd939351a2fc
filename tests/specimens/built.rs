//! Fixtures, histories and shared state that make a test fail.

use mr_runtime::metamorphic;
use std::cell::RefCell;
use std::sync::{Arc, Mutex};

#[derive(Default)]
struct Repo(RefCell<Vec<u32>>);

fn connect(port: u8) -> Repo {
    assert!(port < 9, "no server");
    Repo::default()
}

#[metamorphic]
impl Repo {
    #[metamorphic(fixture(self = Repo::default()))]
    #[metamorphic(dmo = "Repeat(ids, 2)", rel = "after2(self).count() == after(self).count()")]
    fn upsert(&self, ids: &[u32]) {
        self.0.borrow_mut().extend(ids);
    }

    #[metamorphic(vars(port: u8), fixture(self = connect(port)), rel = "f <= port")]
    fn count(&self) -> usize {
        self.0.borrow().len()
    }
}

#[derive(Clone, Debug, Default)]
struct Store(Arc<Mutex<Vec<u32>>>);

/// It ignores its rows, which a store that grows from call to call would hide.
#[metamorphic(vars(row: u32))]
#[metamorphic(source(store = Store::default()), dmo = "Append(rows, row)", rel = "gt(f)", name = hidden)]
#[metamorphic(source(store = one_of([Store::default(), Store::default()])), rel = "f > row", name = listed)]
fn load(store: &Store, rows: &[u32]) -> usize {
    let mut all = store.0.lock().unwrap();
    all.push(0);
    all.len() + rows.len().min(0)
}

/// It miscounts once its tail has wrapped round.
#[derive(Default)]
struct Ring {
    slots: [i32; 4],
    head: usize,
    tail: usize,
}

#[metamorphic(source(self = history(Ring::default(), |ring, x: i32| ring.push(x), |ring| ring.pop())))]
impl Ring {
    fn push(&mut self, x: i32) {
        if (self.tail + 1) % 4 != self.head {
            self.slots[self.tail] = x;
            self.tail = (self.tail + 1) % 4;
        }
    }

    fn pop(&mut self) {
        if self.head != self.tail {
            self.head = (self.head + 1) % 4;
        }
    }

    #[metamorphic(dmo = "self.pop()", rel = "le(f)")]
    fn size(&self) -> usize {
        self.tail.abs_diff(self.head)
    }
}

/// It loses an account that is credited a third time, so a key must come up four times.
#[derive(Debug, Default)]
struct Ledger(Vec<(String, u64)>);

#[metamorphic(source(self = history(Ledger::default(), |ledger, account: &str, cents: u64| ledger.credit(account, cents))))]
impl Ledger {
    fn credit(&mut self, account: &str, cents: u64) {
        self.0.push((account.into(), cents));
    }

    #[metamorphic(when = "account.len() > 5", rel = "f == self.0.iter().any(|entry| entry.0 == account)")]
    fn knows(&self, account: &str) -> bool {
        matches!(self.0.iter().filter(|entry| entry.0 == account).count(), 1 | 2)
    }
}

#[derive(Debug)]
struct Tally(u32);

#[metamorphic]
impl Tally {
    #[metamorphic(source(self = history(Tally(0), |tally| tally.0 += 1)), dmo = "self.read()", rel = "eq(f)")]
    fn read(&self) -> u32 {
        self.0
    }
}

#[metamorphic(source(xs = history(vec![1], |xs, x: u8| xs.push(x), |xs| xs.remove(0))), rel = "f == xs.len()")]
fn length(xs: &[u8]) -> usize {
    xs.len()
}

#[metamorphic(source(xs = history(Vec::new(), |xs| xs.push(0))), dmo = "xs.clear()", rel = "eq(f)", when = "xs.len() > 70")]
fn long(xs: &[u8]) -> bool {
    xs.is_empty()
}
