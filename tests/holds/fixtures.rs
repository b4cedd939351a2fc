//! Parameters that are built for each call.

use mr_runtime::metamorphic;
use std::cell::RefCell;
use std::collections::HashMap;
use std::io::Write;
use std::sync::LazyLock;

/// Neither `Clone` nor `Debug`.
#[derive(Default)]
struct Table(RefCell<Vec<u32>>);

fn table() -> Table {
    Table(RefCell::new(vec![7]))
}

#[metamorphic(cases = 300, fixture(table = table()))]
#[metamorphic(dmo = "Inc(row)", rel = "eq(f + 1)")]
#[metamorphic(rel = "f(row + 2) == f(row) + 2")]
#[metamorphic(rel = "(1..3).all(|k| f(row + k) == f + k)")]
#[metamorphic(rel = "after(table).count() == table.count() + 1", when = "table.count() == 1")]
#[metamorphic(dmo = "table.add(&[row])", rel = "eq(f + row)", valid = "row < 900", name = add)]
#[metamorphic(compose(add, add))]
#[metamorphic(example(row = 1, f = 8))]
fn total_with(table: &Table, row: u32) -> u32 {
    table.add(&[row]);
    table.0.borrow().iter().sum()
}

#[metamorphic(fixture(self = Default::default()))]
impl Table {
    #[metamorphic(dmo = "Shuffle(rows)", rel = "after2(self).count() == after(self).count()")]
    #[metamorphic(rel = "after(self).count() == rows.len()")]
    fn add(&self, rows: &[u32]) {
        self.0.borrow_mut().extend(rows);
    }

    #[metamorphic(dmo = "self.add(&[1, 2])", rel = "gt(f)")]
    fn count(&self) -> usize {
        self.0.borrow().len()
    }

    #[metamorphic(dmo = "Inc(times)", rel = "f2.count() == f.count() + 1")]
    #[metamorphic(rel = "f(times + 1).count() == after(self).count() + 1")]
    fn pad(&mut self, times: u8) {
        self.0.get_mut().resize(times.into(), 0);
    }

    #[metamorphic(rel = "f.is_ok() == (row > 0)")]
    fn checked_add(&mut self, row: u32) -> Result<(), String> {
        (row > 0).then(|| self.add(&[row])).ok_or("zero".into())
    }
}

trait Rates {
    fn rate(&self) -> i64;
}

struct Flat(i64);

impl Rates for Flat {
    fn rate(&self) -> i64 {
        self.0
    }
}

fn boxed(rate: i64) -> Box<dyn Rates> {
    Box::new(Flat(rate))
}

static THREE: LazyLock<Flat> = LazyLock::new(|| Flat(3));

#[metamorphic(vars(rate: i64 = 1..9), fixture(rates = Flat(rate)))]
#[metamorphic(rel = "f == rate*net", name = object)]
#[metamorphic(fixture(rates = &Flat(rate)), rel = "f == rate*net", name = borrowed)]
#[metamorphic(fixture(rates = boxed(rate)), rel = "f == rates.rate()*net", name = boxed)]
#[metamorphic(fixture(rates = &*THREE), rel = "f == 3*net", name = lent)]
#[metamorphic(fixture(rates = Flat(net)), dmo = "Double(net)", rel = "eq(4*f)", name = from_each_call)]
fn by_object(rates: &dyn Rates, net: i64) -> i64 {
    rates.rate() * net
}

#[metamorphic(fixture(rates = Some(Box::new(Flat(2))), now = 5), rel = "f == 2*net + now")]
fn by_box(rates: Option<Box<dyn Rates>>, now: i64, net: i64) -> i64 {
    rates.map_or(0, |rates| rates.rate()) * net + now
}

struct Shop<R>(R);

#[metamorphic]
impl<R: Rates> Shop<R> {
    fn new(rates: R) -> Self {
        Shop(rates)
    }

    #[metamorphic(fixture(self = Self::new(Flat(2)), extra = &*THREE), rel = "f == 5*net")]
    fn gross<E: Rates>(&self, extra: &E, net: i64) -> i64 {
        (self.0.rate() + extra.rate()) * net
    }
}

#[metamorphic(vars(step: i32 = 1..5), fixture(keep = |x| x % step == 0, show = |x| x.to_string()))]
#[metamorphic(dmo = "Repeat(xs, 2)", rel = "f2.len() == 2*f.len()")]
fn shown<F, U>(xs: &[i32], keep: &dyn Fn(&i32) -> bool, show: F) -> Vec<U>
where
    F: Fn(i32) -> U,
{
    xs.iter().copied().filter(keep).map(show).collect()
}

#[metamorphic(fixture(keep = |x: &i32| *x > 0), rel = "f == xs.iter().filter(|x| keep(x)).count()")]
fn kept(xs: &[i32], keep: impl Fn(&i32) -> bool) -> usize {
    xs.iter().filter(|x| keep(x)).count()
}

#[metamorphic(fixture(out = Vec::new()))]
#[metamorphic(dmo = "Append(line, 'x')", rel = "after2(out).len() == after(out).len() + 1")]
#[metamorphic(rel = "f.is_ok_and(|written| written.ends_with(b\"\\n\"))")]
fn write_line<W: Write>(out: &mut W, line: &str) -> std::io::Result<()> {
    writeln!(out, "{line}")
}

#[metamorphic(fixture(out = &mut Vec::new()), rel = "f == after(out).len()")]
fn write_owned(mut out: impl Write, line: &str) -> usize {
    out.write(line.as_bytes()).unwrap()
}

#[metamorphic(fixture(out = Vec::<u8>::new()), rel = "f == line.as_bytes()")]
fn write_object(out: &mut dyn Write, line: &str) {
    out.write_all(line.as_bytes()).unwrap();
}

/// Borrows an argument of its call, and looks at it when it is dropped.
struct Cursor<'a>(&'a str);

impl Drop for Cursor<'_> {
    fn drop(&mut self) {
        assert!(self.0.is_char_boundary(0));
    }
}

#[metamorphic(fixture(cursor = Cursor(text)), rel = "f(Append(text, 'a')) == f + 2")]
fn twice(cursor: &Cursor<'_>, text: &str) -> usize {
    cursor.0.len() + text.len()
}

/// Its `Debug` form shows nothing of what it holds, as that of a connection does not.
#[derive(Default)]
struct Remote(RefCell<HashMap<u8, u8>>);

impl std::fmt::Debug for Remote {
    fn fmt(&self, out: &mut std::fmt::Formatter) -> std::fmt::Result {
        out.write_str("Remote")
    }
}

thread_local! {
    /// How many futures `own_runtime` has started.
    static RUNTIME: std::cell::Cell<u64> = const { std::cell::Cell::new(0) };
}

fn own_runtime<T>(work: impl Future<Output = T>) -> T {
    RUNTIME.set(RUNTIME.get() + 1);
    let mut context = std::task::Context::from_waker(std::task::Waker::noop());
    let std::task::Poll::Ready(output) = std::pin::pin!(work).poll(&mut context) else { unreachable!() };
    output
}

#[metamorphic(fixture(self = Remote::connect().await))]
impl Remote {
    async fn connect() -> Remote {
        Remote::default()
    }

    #[metamorphic(rel = "after(self).0.borrow()[&key] == value")]
    async fn put(&self, key: u8, value: u8) {
        self.0.borrow_mut().insert(key, value);
    }

    #[metamorphic(vars(value: u8))]
    #[metamorphic(dmo = "self.put(key, value).await", rel = "f2 == Some(value)", name = awaited)]
    #[metamorphic(dmo = "self.put(key, value)", rel = "f2 == Some(value)", name = run_for_us)]
    async fn get(&self, key: u8) -> Option<u8> {
        self.0.borrow().get(&key).copied()
    }
}

#[metamorphic(block_on = own_runtime, fixture(started = RUNTIME.get()), rel = "f == n")]
async fn in_one_runtime(started: u64, n: u64) -> u64 {
    n + RUNTIME.get() - started
}

#[metamorphic(dmo = "Double(pair)", rel = "eq(2*f)")]
#[metamorphic(rel = "f == *after(pair)")]
fn butterfly(pair: &mut [i32; 2]) -> &mut [i32; 2] {
    *pair = [pair[0] + pair[1], pair[0] - pair[1]];
    pair
}
