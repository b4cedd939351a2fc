//! Genes in Karva notation, and the ways in which they change.
//!
//! A gene lists an expression tree level by level. Its head may hold anything and its tail only terminals, and
//! the tail is long enough for any head. So every change gives a valid expression.

use mr_syntax::formula::{Formula, Function};
use mr_syntax::operator::Arithmetic;
use rand::RngExt;
use rand::rngs::SmallRng;

const OPERATIONS: [Arithmetic; 4] = [Arithmetic::Add, Arithmetic::Sub, Arithmetic::Mul, Arithmetic::Div];
const HEAD: usize = 6;
const LENGTH: usize = 2 * HEAD + 1;
pub(super) const GENES: usize = 4;
/// How many rows judge an individual.
pub(super) const ROWS: usize = 32;

pub(super) type Column = [f64; ROWS];
pub(super) type Gene = [Codon; LENGTH];
pub(super) type Chromosome = [Gene; GENES];

/// One node of a gene. A number is an index into the [`Alphabet`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Codon {
    Terminal(u8),
    Arithmetic(Arithmetic),
    Function(u8),
}

/// What genes are made of.
pub(super) struct Alphabet {
    /// Each with its values. One that is listed twice is drawn twice as often.
    pub terminals: Vec<(Formula, Column)>,
    pub functions: Vec<Function>,
}

impl Alphabet {
    fn arity(&self, codon: Codon) -> usize {
        match codon {
            Codon::Terminal(_) => 0,
            Codon::Arithmetic(_) => 2,
            Codon::Function(index) => self.functions[usize::from(index)].arity,
        }
    }

    /// How many codons are expressed, and where the arguments of each start.
    fn layout(&self, gene: &Gene) -> (usize, [usize; LENGTH]) {
        let (mut length, mut arguments, mut position) = (1, [0; LENGTH], 0);
        while position < length {
            arguments[position] = length;
            length += self.arity(gene[position]);
            position += 1;
        }
        (length, arguments)
    }

    pub fn expressed<'a>(&self, gene: &'a Gene) -> &'a [Codon] {
        &gene[..self.layout(gene).0]
    }

    pub fn values(&self, gene: &Gene) -> Column {
        self.values_at(gene, &self.layout(gene).1, 0)
    }

    fn values_at(&self, gene: &Gene, arguments: &[usize; LENGTH], position: usize) -> Column {
        let argument = |offset| self.values_at(gene, arguments, arguments[position] + offset);
        match gene[position] {
            Codon::Terminal(index) => self.terminals[usize::from(index)].1,
            Codon::Arithmetic(operation) => {
                let (left, right) = (argument(0), argument(1));
                std::array::from_fn(|row| operation.apply(left[row], right[row]))
            }
            Codon::Function(index) => {
                let (function, first) = (self.functions[usize::from(index)], argument(0));
                let second = if function.arity == 2 { argument(1) } else { first };
                std::array::from_fn(|row| function.apply(first[row], second[row]))
            }
        }
    }

    pub fn formula(&self, gene: &Gene) -> Formula {
        self.formula_at(gene, &self.layout(gene).1, 0)
    }

    fn formula_at(&self, gene: &Gene, arguments: &[usize; LENGTH], position: usize) -> Formula {
        let argument = |offset| self.formula_at(gene, arguments, arguments[position] + offset);
        match gene[position] {
            Codon::Terminal(index) => self.terminals[usize::from(index)].0.clone(),
            Codon::Arithmetic(operation) => argument(0).join(operation, argument(1)),
            Codon::Function(index) => {
                let function = self.functions[usize::from(index)];
                Formula::Call(function, (0..function.arity).map(argument).collect())
            }
        }
    }

    fn codon(&self, position: usize, rng: &mut SmallRng) -> Codon {
        let mut index = |count: usize| rng.random_range(0..count.min(256)) as u8;
        match index(10) {
            kind if position >= HEAD || kind < 4 => Codon::Terminal(index(self.terminals.len())),
            kind if kind < 7 && !self.functions.is_empty() => Codon::Function(index(self.functions.len())),
            // Linear scaling supplies sums, so products are what genes most need.
            _ if index(3) == 0 => Codon::Arithmetic(Arithmetic::Mul),
            _ => Codon::Arithmetic(OPERATIONS[usize::from(index(4))]),
        }
    }

    pub fn random(&self, rng: &mut SmallRng) -> Chromosome {
        std::array::from_fn(|_| std::array::from_fn(|position| self.codon(position, rng)))
    }

    /// A child of `parent`, perhaps with something of `mate`.
    pub fn breed(&self, parent: &Chromosome, mate: &Chromosome, rng: &mut SmallRng) -> Chromosome {
        let mut child = *parent;
        if rng.random_bool(0.4) {
            recombine(&mut child, mate, rng);
        }
        if rng.random_bool(0.3) {
            transpose(&mut child, rng);
        }
        for _ in 0..rng.random_range(1..=4) {
            let position = rng.random_range(0..LENGTH);
            child[rng.random_range(0..GENES)][position] = self.codon(position, rng);
        }
        child
    }
}

/// One-point, two-point or gene recombination.
fn recombine(child: &mut Chromosome, mate: &Chromosome, rng: &mut SmallRng) {
    let (start, end) = (rng.random_range(0..GENES * LENGTH), GENES * LENGTH);
    let span = match rng.random_range(0..3) {
        0 => start..end,
        1 => start..rng.random_range(start..=end),
        _ => start / LENGTH * LENGTH..(start / LENGTH + 1) * LENGTH,
    };
    child.as_flattened_mut()[span.clone()].copy_from_slice(&mate.as_flattened()[span]);
}

/// Moves a gene to the front, or copies a short run of codons into a head: at its root, if the run starts
/// with an operation.
fn transpose(child: &mut Chromosome, rng: &mut SmallRng) {
    let gene = rng.random_range(0..GENES);
    if rng.random_bool(0.2) {
        return child[..=gene].rotate_right(1);
    }
    let (donor, start) = (child[rng.random_range(0..GENES)], rng.random_range(0..LENGTH - 3));
    let at_root = !matches!(donor[start], Codon::Terminal(_)) && rng.random_bool(0.7);
    let place = &mut child[gene][if at_root { 0 } else { rng.random_range(1..HEAD) }..HEAD];
    let length = rng.random_range(1..=3).min(place.len());
    place.rotate_right(length);
    place[..length].copy_from_slice(&donor[start..start + length]);
}

#[test]
fn every_descendant_is_an_expression_with_the_values_of_its_gene() {
    let mut rng = <SmallRng as rand::SeedableRng>::seed_from_u64(1);
    let inputs: Column = std::array::from_fn(|row| row as f64 - 7.5);
    let alphabet = Alphabet {
        terminals: vec![(Formula::Variable(0), inputs), (Formula::ONE, [1.0; ROWS])],
        functions: vec!["abs".parse().unwrap(), "max".parse().unwrap()],
    };
    let mut chromosome = alphabet.random(&mut rng);
    for _ in 0..2000 {
        chromosome = alphabet.breed(&chromosome, &alphabet.random(&mut rng), &mut rng);
        for gene in &chromosome {
            assert!(gene[HEAD..].iter().all(|codon| matches!(codon, Codon::Terminal(_))));
            let (fast, plain) = (alphabet.values(gene)[3], alphabet.formula(gene).value(&[inputs[3]]));
            assert!(fast == plain || (fast.is_nan() && plain.is_nan()));
        }
    }
}
