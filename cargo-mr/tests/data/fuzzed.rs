//! Subjects of `cargo mr fuzz`. The crate `gate` is a dependency, whose constants only coverage can show.

pub mod faulty {
    use mr_runtime::{Draw, metamorphic};

    #[metamorphic(dmo = "Inc(n)", rel = "eq(f + 1)")]
    pub fn narrow(n: u32) -> u64 {
        (n as u16).into()
    }

    #[metamorphic(dmo = "Swap(a, b)", rel = "eq(f)")]
    pub fn coded(a: u64, b: u64) -> u64 {
        if gate::is_code(a) { 0 } else { a ^ b }
    }

    #[metamorphic(dmo = "Append(text, ' ')", rel = "eq(f + 1)")]
    pub fn worded(text: &str) -> usize {
        if gate::is_word(text) { 0 } else { text.len() }
    }

    #[metamorphic(rel = "f == text.chars().count()")]
    pub fn marked(text: &str) -> usize {
        text.chars().filter(|&it| !gate::is_mark(it)).count()
    }

    #[metamorphic(dmo = "Append(items, 0)", rel = "eq(f + 1)")]
    pub fn counted(items: &[u8]) -> usize {
        (items.len() as u8).into()
    }

    #[derive(Clone, Debug, Draw)]
    pub enum Tree {
        Leaf,
        Node(i32, Box<Tree>, Box<Tree>),
    }

    fn keys(tree: &Tree) -> Vec<i32> {
        let Tree::Node(key, left, right) = tree else { return Vec::new() };
        [keys(left), vec![*key], keys(right)].concat()
    }

    /// Only a search tree of 12 keys or more shows the fault, and chance alone draws none.
    #[metamorphic(when = "keys(tree).is_sorted_by(|a, b| a < b)", rel = "f == keys(tree).len()")]
    pub fn size(tree: &Tree) -> usize {
        keys(tree).len().min(11)
    }
}

pub mod sound {
    use mr_runtime::metamorphic;

    /// It panics for whatever the attribute rules out.
    #[metamorphic(domain(n = 5..70_000, tags = vec('a'..='f', 1..40)), when = "n % 3 != 0")]
    #[metamorphic(dmo = "Reverse(tags)", rel = "eq(f)")]
    pub fn bounded(n: u64, tags: &[char]) -> u64 {
        assert!((5..70_000).contains(&n) && n % 3 != 0 && (1..40).contains(&tags.len()));
        assert!(tags.iter().all(|tag| ('a'..='f').contains(tag)));
        n + tags.len() as u64
    }

    #[metamorphic(dmo = "Swap(a, b)", rel = "eq(f)")]
    pub fn sum(a: i32, b: i32) -> i32 {
        a + b
    }

    #[metamorphic(dmo = "Inc(n)", rel = "gt(f)")]
    pub fn fee(n: u64) -> f64 {
        n as f64 / 4.0
    }

    #[metamorphic(dmo = "Inc(n)", rel = "eq(f + 1)")]
    pub fn buffer(n: u32) -> usize {
        std::hint::black_box(vec![0u8; n as usize]).len()
    }

    #[metamorphic(rel = "f == i64::from(i16::try_from(n).unwrap())")]
    pub fn widened(n: i32) -> i64 {
        n.into()
    }
}

pub mod broken {
    use mr_runtime::metamorphic;

    #[metamorphic(dmo = "Inc(n)", rel = "eq(f + 1)")]
    pub fn aborts(n: u8) -> u8 {
        if n == 77 { std::process::abort() } else { n }
    }

    fn stuck_at_13(n: u8) -> u8 {
        while n == 13 {
            std::thread::park();
        }
        n / 2
    }

    #[metamorphic(dmo = "n = stuck_at_13(n)", rel = "le(f)")]
    pub fn hangs(n: u8) -> u8 {
        n
    }

    #[metamorphic(domain(a = any(), b = any()), dmo = "Swap(a, b)", rel = "eq(f)")]
    pub fn overflows(a: i32, b: i32) -> i32 {
        a + b
    }

    #[metamorphic(when = "{ u32::from(n) > 300 }", dmo = "Dec(n)", rel = "lt(f)")]
    pub fn unreached(n: u8) -> u8 {
        n
    }
}

/// It tries to leave a file in the user's folder.
#[mr_runtime::metamorphic(dmo = "Inc(n)", rel = "eq(f + 1)")]
pub fn litters(n: u8) -> u8 {
    let _ = std::fs::write(std::env::var("LITTER").unwrap(), [n]);
    n
}
