//! Tells whether two values are equal, however their sets and maps are ordered.

use super::Value;
use std::hash::{DefaultHasher, Hash, Hasher};

impl Value {
    /// A hash that is equal for equal values. It overlooks the order of sets and maps, which differs from one process
    /// to the next, and the sign of zero.
    pub fn fingerprint(&self) -> u64 {
        let mut hasher = DefaultHasher::new();
        let all = |items: &[Value]| items.iter().map(Value::fingerprint).collect::<Vec<_>>();
        let unordered = |parts: Vec<u64>| parts.into_iter().fold(0, u64::wrapping_add);
        match self {
            Value::Float(number) if number.is_nan() => {}
            Value::Float(number) => (number + 0.0).to_bits().hash(&mut hasher),
            Value::List(items) | Value::Tuple(items) => all(items).hash(&mut hasher),
            Value::Variant(name, items) => (name, all(items)).hash(&mut hasher),
            Value::Struct { name, fields, .. } => {
                (name, fields.iter().map(|it| it.1.fingerprint()).collect::<Vec<_>>()).hash(&mut hasher);
            }
            Value::Set(items) => unordered(all(items)).hash(&mut hasher),
            Value::Map(entries) => {
                let entry = |(key, item): &(Value, Value)| {
                    Value::Tuple(vec![key.clone(), item.clone()]).fingerprint()
                };
                unordered(entries.iter().map(entry).collect()).hash(&mut hasher);
            }
            leaf => leaf.to_string().hash(&mut hasher),
        }
        hasher.finish()
    }
}
