//! Code that has never heard of us.
#![no_std]
#![deny(warnings, missing_docs)]

extern crate alloc;

/// Functions that can be searched.
pub mod shop {
    use alloc::vec::Vec;

    /// A plain type that has no derive.
    pub struct Line {
        /// How many.
        pub count: u8,
        /// What kind.
        pub size: Size,
    }

    /// Its parts need them too.
    pub enum Size {
        /// One unit.
        Small,
        /// Two units.
        Large,
    }

    /// A share that is never above 100.
    #[derive(Clone, Debug)]
    pub struct Percent(u8);

    impl Percent {
        /// Refuses more than the whole.
        pub fn new(share: u8) -> Option<Self> {
            (share <= 100).then_some(Self(share))
        }
    } // Percent

    /// A divisor that is never 0.
    pub struct Parts(u8);

    impl Parts {
        /// Panics on 0.
        pub fn new(count: u8) -> Self {
            assert!(count > 0);
            Self(count)
        }
    }

    /// It would overflow on a `Percent` above 100, and divide by zero for no `Parts`.
    pub fn fee(cents: u16, rebate: &Percent, parts: Parts) -> u32 {
        u32::from(cents) + u32::from((100 - rebate.0) / parts.0)
    }

    /// What has a weight.
    pub trait Weight {
        /// In units.
        fn weight(&self) -> u32;
    }

    impl Weight for Line {
        fn weight(&self) -> u32 {
            u32::from(self.count) * if matches!(self.size, Size::Large) { 2 } else { 1 }
        }
    }

    /// Generic twice over.
    pub fn largest<T: Ord + Copy>(items: &[T], floor: impl Into<T>) -> T {
        items.iter().copied().fold(floor.into(), T::max)
    }

    /// Items in order.
    #[derive(Default)]
    pub struct Sorted<T>(Vec<T>);

    impl<T: Ord> Sorted<T> {
        /// Keeps the order.
        pub fn add(&mut self, item: T) {
            self.0.insert(self.0.partition_point(|it| *it < item), item);
        }

        /// It would panic on items that are out of order.
        pub fn below(&self, limit: T) -> usize {
            assert!(self.0.is_sorted());
            self.0.partition_point(|it| *it < limit)
        }
    }
}

/// Functions that cannot, and one that can.
pub mod odd {
    /// Nothing makes one.
    pub struct Token(u8);

    /// Its field is another crate's.
    pub struct Wrapper(pub core::alloc::Layout);

    /// No constructor.
    pub fn secret(token: Token) -> u8 {
        token.0
    }

    /// No `Draw`.
    pub fn foreign(layout: core::alloc::Layout) -> usize {
        layout.size()
    }

    /// No `Draw` inside.
    pub fn wrapped(wrapper: &Wrapper) -> usize {
        wrapper.0.size()
    }

    /// No closure can be drawn.
    pub fn apply(step: impl Fn(u8) -> u8, n: u8) -> u8 {
        step(n)
    }

    /// Left out of the build.
    #[cfg(any())]
    pub fn absent(n: u8) -> u8 {
        n
    }

    /// The one that can.
    pub fn twice(n: i16) -> i32 {
        assert!(n >= 0, "no debts");
        2 * i32::from(n)
    }
}
