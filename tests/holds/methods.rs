//! Methods, generics, `const fn` and `async fn`.

use mr_runtime::{Compare, Draw, metamorphic};
use std::fmt::Display;
use std::ops::Add;
use std::task::Poll;

#[derive(Clone, Debug, Draw, Compare)]
struct Account {
    #[draw(0..5000)]
    balance: i64,
    history: Vec<i64>,
}

#[metamorphic]
impl Account {
    const FEE: i64 = 2;

    #[metamorphic(dmo = "Inc(self.balance)", rel = "eq(f + 1)")]
    #[metamorphic(rel = "f(Self { balance: 0, ..self.clone() }) == f - self.balance")]
    fn available(&self) -> i64 {
        self.balance - Self::FEE
    }

    #[metamorphic(
        dmo = "Inc(amount)",
        rel = "f2.balance == f.balance + 1 && f2.history.len() == self.history.len() + 1"
    )]
    #[metamorphic(rel = "f(2*amount).balance == after(self).balance + amount")]
    fn deposit(&mut self, amount: i64) {
        self.balance += amount;
        self.history.push(amount);
    }

    #[metamorphic(
        dmo = "Add(self.balance, Self::FEE)",
        rel = "f.is_none() || after2(self).balance == after(self).balance + Self::FEE"
    )]
    fn withdraw(&mut self, amount: u16) -> Option<i64> {
        (self.balance >= amount.into()).then(|| {
            self.balance -= i64::from(amount);
            self.balance
        })
    }

    #[metamorphic(dmo = "Shuffle(self.history)", rel = "eq(f)")]
    fn closed(self) -> Self {
        Account { history: Vec::new(), ..self }
    }

    #[cfg_attr(test, inline, metamorphic(dmo = "Inc(balance)", rel = "f2.balance > f.balance"))]
    #[cfg_attr(any(), metamorphic(dmo = "Inc(balance)", rel = "eq(f)"))]
    fn new(balance: i64) -> Self {
        Account { balance, history: Vec::new() }
    }

    #[metamorphic(dmo = "Reverse(self.history)", rel = "eq(f)")]
    #[expect(clippy::boxed_local)]
    fn entries(self: Box<Self>) -> usize {
        self.history.len()
    }

    #[cfg(any())]
    #[metamorphic(dmo = "Inc(n)", rel = "eq(f)")]
    fn not_built(n: Missing) -> u32 {}
}

#[metamorphic]
impl Add<i64> for Account {
    type Output = i64;

    #[metamorphic(dmo = "Swap(self.balance, amount)", rel = "eq(f)")]
    fn add(self, amount: Self::Output) -> Self::Output {
        self.balance + amount
    }
}

#[metamorphic]
impl Add<u8> for &Account {
    type Output = i64;

    #[metamorphic(dmo = "Inc(amount)", rel = "eq(f + 1)")]
    fn add(self, amount: u8) -> i64 {
        self.balance + i64::from(amount)
    }
}

#[derive(Debug, PartialEq)]
struct Token<'a>(&'a str);

#[metamorphic]
impl<'a> From<&'a str> for Token<'a> {
    #[metamorphic(dmo = "Append(text, ' ')", rel = "eq(f)")]
    fn from(text: &'a str) -> Self {
        Token(text.trim())
    }
}

trait Words {
    fn words(&self) -> usize;
}

#[metamorphic]
impl Words for str {
    #[metamorphic(dmo = "Reverse(self)", rel = "eq(f)")]
    fn words(&self) -> usize {
        self.split_whitespace().count()
    }
}

#[derive(Clone, Debug, Draw)]
struct Stack<T>(Vec<T>);

#[metamorphic]
impl<T: Ord + Copy> Stack<T> {
    #[metamorphic(types(T = u8), dmo = "Shuffle(self.0)", rel = "eq(f)")]
    #[metamorphic(types(T = char), dmo = "Append(self.0, T::MAX)", rel = "ge(f)", when = "!self.0.is_empty()")]
    fn largest(&self) -> Option<&T> {
        self.0.iter().max()
    }
}

#[metamorphic(types(T = i32, N = 3), dmo = "Rotate(items)", rel = "eq(f)")]
fn smallest<T, const N: usize>(items: [T; N]) -> Option<T>
where
    T: Ord,
{
    items.into_iter().min()
}

#[metamorphic(types(T = u16), source(text = text('0'..='9', 1..4)), dmo = "Prepend(text, '0')", rel = "eq(f)")]
fn parsed<T: std::str::FromStr>(text: &str) -> Result<T, T::Err> {
    text.parse()
}

#[metamorphic(types(name = &str, items = Vec<u8>, shown = i32), dmo = "Reverse(name, items), Neg(shown)", rel = "eq(f)")]
fn opaque(name: impl AsRef<str>, items: impl IntoIterator<Item = u8>, shown: &dyn Display) -> usize {
    name.as_ref().len() + items.into_iter().count() + shown.to_string().trim_start_matches('-').len()
}

#[metamorphic(dmo = "Inc(n)", rel = "eq(f + 2)")]
const fn twice(n: u32) -> u32 {
    2 * n
}

const _: () = assert!(twice(2) == 4);

/// Is pending once, and is woken from another thread.
async fn pause() {
    let mut waited = false;
    std::future::poll_fn(|context| {
        let waker = context.waker().clone();
        if std::mem::replace(&mut waited, true) {
            Poll::Ready(())
        } else {
            (std::thread::spawn(|| waker.wake()), Poll::Pending).1
        }
    })
    .await;
}

fn own_executor<T>(work: impl Future<Output = T>) -> T {
    let (mut work, mut context) =
        (std::pin::pin!(work), std::task::Context::from_waker(std::task::Waker::noop()));
    loop {
        if let Poll::Ready(output) = work.as_mut().poll(&mut context) {
            return output;
        }
    }
}

#[metamorphic(cases = 50)]
#[metamorphic(dmo = "Repeat(text, 2)", rel = "eq(2*f)")]
#[metamorphic(dmo = "Reverse(text)", rel = "eq(f)", block_on = own_executor, timeout_ms = 60_000)]
async fn length(text: &str) -> usize {
    pause().await;
    text.len()
}
