//! States that a drawn sequence of steps leaves, and method calls as a `dmo`.

use mr_runtime::metamorphic;
use std::collections::{BTreeMap, HashSet};

/// Neither `Clone` nor `Debug`.
struct Lru {
    room: usize,
    items: Vec<(u8, u32)>,
}

#[metamorphic(cases = 500, vars(room: usize = 1..5))]
#[metamorphic(source(self = history(
    Lru::new(room),
    |lru, key: u8, value: u32| lru.put(key, value),
    |lru, #[draw(0..8)] key: u8| lru.remove(key),
)))]
impl Lru {
    fn new(room: usize) -> Self {
        Lru { room, items: Vec::new() }
    }

    fn remove(&mut self, key: u8) -> Option<u32> {
        Some(self.items.remove(self.items.iter().position(|item| item.0 == key)?).1)
    }

    #[metamorphic(rel = "f.items.len() <= room && f.items.last() == Some(&(key, value))")]
    #[metamorphic(rel = "after(self).items.len() >= self.items.len()", name = never_shrinks)]
    fn put(&mut self, key: u8, value: u32) {
        if self.remove(key).is_none() && self.items.len() == self.room {
            self.items.remove(0);
        }
        self.items.push((key, value));
    }

    #[metamorphic(vars(value: u32), dmo = "self.put(key, value)", rel = "f2 == Some(value)")]
    #[metamorphic(dmo = "self.put(key, 1), self.remove(key)", rel = "f2.is_none()")]
    #[metamorphic(dmo = "Inc(self.room)", rel = "eq(f)")]
    #[metamorphic(rel = "f(key + 1) == f(self, key + 1)")]
    #[metamorphic(rel = "f(Lru::new(1), key).is_none()")]
    fn get(&mut self, key: u8) -> Option<u32> {
        let value = self.remove(key)?;
        self.put(key, value);
        Some(value)
    }

    #[metamorphic(source(at = 0..self.items.len()), rel = "f == self.items[at].0", name = linked)]
    #[metamorphic(domain(at = 0..self.items.len()), dmo = "self.items.pop()", rel = "eq(f)", name = limited)]
    #[metamorphic(domain(at = 0..4), valid = "at < self.items.len()", dmo = "self.items.pop()", rel = "eq(f)")]
    fn key_at(&self, at: usize) -> u8 {
        self.items[at].0
    }
}

#[derive(Debug, Default)]
struct Tags(HashSet<String>);

#[metamorphic(cases = 300)]
#[metamorphic(source(
    a = history(Tags::default(), |tags, tag: String| tags.0.insert(tag), |it, tag: &str| it.0.remove(tag)),
    b = history(Tags::default(), |tags, (x, y): (u8, u8)| tags.0.insert(format!("{x}{y}"))),
))]
#[metamorphic(dmo = "Swap(a, b)", rel = "eq(f)")]
#[metamorphic(vars(c = like(a)), rel = "f(c, c) == c.0.len()")]
#[metamorphic(vars(tag: String), dmo = "a.0.insert(tag)", rel = "gt(f)", when = "!b.0.contains(&tag)")]
fn union(a: &Tags, b: Tags) -> usize {
    a.0.union(&b.0).count()
}

/// The state carries a model of itself along.
#[metamorphic(cases = 300, vars(keys: u8 = 1..9), rel = "f == both.1.get(&key).copied()")]
#[metamorphic(source(both = history(
    (Vec::new(), BTreeMap::new()),
    |both, #[draw(0..keys)] key: u8, value: i8| {
        both.0.push((key, value));
        both.1.insert(key, value)
    },
    |both| -> Option<()> {
        let (key, _) = both.1.pop_first()?;
        both.0.retain(|entry| entry.0 != key);
        Some(())
    },
)))]
fn latest(both: &(Vec<(u8, i8)>, BTreeMap<u8, i8>), key: u8) -> Option<i8> {
    both.0.iter().rfind(|entry| entry.0 == key).map(|entry| entry.1)
}

#[derive(Default)]
struct Queue(Vec<u8>);

#[metamorphic(cases = 300)]
impl Queue {
    async fn open() -> Queue {
        Queue::default()
    }

    async fn send(&mut self, message: u8) -> &mut Self {
        self.0.push(message);
        self
    }

    #[metamorphic(source(self = history(
        Queue::open().await,
        |queue, message: u8| queue.send(message).await,
        |queue| queue.send(0),
        async |queue| _ = queue.send(1).await,
    )))]
    #[metamorphic(dmo = "self.send(1).await.send(2).await", rel = "eq(f + 2)", when = "self.0.len() > 2")]
    async fn depth(&self) -> usize {
        self.0.len()
    }
}

#[metamorphic(vars(k: u32, v: u32), when = "k != key", dmo = "map.insert(k, v)", rel = "eq(f)")]
#[metamorphic(dmo = "map.entry(key).or_insert(key + 1)", rel = "f2.is_some()")]
#[metamorphic(dmo = "Inc(key), map.insert(key + 1, 5)", rel = "f2 == Some(5)")]
fn look_up(map: &BTreeMap<u32, u32>, key: u32) -> Option<u32> {
    map.get(&key).copied()
}

#[metamorphic(dmo = "xs.push(x), xs.reverse(), xs.pop()", rel = "eq(f + x - xs[0])", vars(x: i32), when = "!xs.is_empty()")]
#[metamorphic(source(xs = history(vec![1], |xs, x: i32| xs.push(x))), dmo = "Reverse(xs)", rel = "eq(f)", cases = 300)]
#[metamorphic(dmo = "xs.push(x), xs.pop()", rel = "eq(f)", vars(x: i32), name = undone)]
#[metamorphic(source(xs = history(vec![1], |xs, x: i32| xs.push(x))), dmo = "xs.push(7), xs.pop()", rel = "eq(f)", cases = 300)]
fn sum(xs: &[i32]) -> i32 {
    xs.iter().sum()
}
