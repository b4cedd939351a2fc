//! Inputs whose clones share state. No call sees what another did to them.

use mr_runtime::{Draw, Source, metamorphic};
use std::cell::RefCell;
use std::rc::Rc;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, LazyLock, Mutex};

#[derive(Clone, Debug, Default)]
struct Pool(Arc<Mutex<Vec<u32>>>);

impl Pool {
    fn with(rows: Vec<u32>) -> Pool {
        Pool(Arc::new(Mutex::new(rows)))
    }

    fn insert(&self, row: u32) -> usize {
        let mut rows = self.0.lock().unwrap();
        rows.push(row);
        rows.len()
    }

    fn count(&self) -> usize {
        self.0.lock().unwrap().len()
    }
}

#[metamorphic(cases = 300, source(db = Pool::default()))]
#[metamorphic(dmo = "Inc(row)", rel = "eq(f) && f == 1", name = expression)]
#[metamorphic(source(db = vec(0..9, 0..4).map(Pool::with)), dmo = "Inc(row)", rel = "eq(f)", name = mapped)]
#[metamorphic(source(db = one_of([1, 2]).map(|row| Pool::with(vec![row]))), rel = "f == 2", name = mapped_list)]
#[metamorphic(source(db = Pool::with(vec![row])), dmo = "Inc(row)", rel = "eq(f)", name = linked)]
#[metamorphic(rel = "after(db).count() == db.count() + 1", name = read_afterwards)]
#[metamorphic(rel = "(0..3).all(|k| f(db, k) == f(db.clone(), k))", name = written)]
#[metamorphic(dmo = "db.insert(1)", rel = "eq(f + 1)", name = method)]
#[metamorphic(vars(other = like(db)), rel = "f(other, row) == f(other, 0)", name = like)]
#[metamorphic(example(db = Pool::with(vec![1, 2])), dmo = "Inc(row)", rel = "eq(f)", name = example)]
fn import(db: &Pool, row: u32) -> usize {
    db.insert(row)
}

#[derive(Clone, Debug, Draw)]
struct App {
    #[draw(Pool::default())]
    db: Pool,
    base: u8,
}

#[metamorphic(cases = 300)]
#[metamorphic(dmo = "Inc(app.base)", rel = "eq(f + 1)")]
#[metamorphic(rel = "f(Inc(app.base)) == f(Dec(app.base)) + 2")]
fn handle(app: App) -> usize {
    app.db.insert(0) + usize::from(app.base)
}

#[derive(Clone, Debug)]
struct Counter(Arc<AtomicUsize>);

impl Draw for Counter {
    fn draw(source: &mut Source) -> Self {
        Counter(Arc::new(AtomicUsize::new(source.range(0..100))))
    }
}

#[metamorphic(dmo = "Neg(n)", rel = "eq(f)")]
fn rarely_counts(counter: &Counter, n: i32) -> usize {
    counter.0.fetch_add(usize::from(n.abs() == 77), Ordering::Relaxed)
}

#[metamorphic(source(log = Rc::new(RefCell::new(Vec::new()))), dmo = "Inc(n)", rel = "eq(f)", cases = 300)]
fn logged(log: Rc<RefCell<Vec<u8>>>, n: u8) -> usize {
    log.borrow_mut().push(n);
    log.borrow().len()
}

static SHARED: LazyLock<Pool> = LazyLock::new(Pool::default);

#[metamorphic(source(db = SHARED.clone()), dmo = "Inc(row)", rel = "eq(f + 1)", cases = 30)]
fn import_shared(db: &Pool, row: u32) -> usize {
    db.insert(row)
}
