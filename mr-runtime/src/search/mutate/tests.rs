use super::*;
use crate::generate::{AnyGenerator, BoxedGenerator, Draw, Source};
use crate::tape::constants::{Constants, Hints};

/// Draws values of one type, and changes them.
struct Bench<T> {
    domain: BoxedGenerator<T>,
    source: Source,
    dice: Dice,
}

impl<T: Draw> Bench<T> {
    fn new() -> Self {
        let mut domain = T::__domain();
        domain.prepare(Hints::for_any_parameter(&Constants::default()));
        Bench { domain, source: Source::new(1, Constants::default()), dice: Dice::new(2) }
    }

    fn follow(&mut self, script: &Script) -> (T, Tape) {
        self.source.start_recorded(u64::MAX, false);
        self.source.follow(script);
        (self.domain.draw(&mut self.source), self.source.finish().tape)
    }

    fn tape(&mut self, ints: &[i128]) -> Tape {
        let choices: Vec<Choice> = ints.iter().copied().map(Choice::Int).collect();
        self.follow(&Script::of(&choices, Reach::WIDEST)).1
    }

    /// Whether one of a few thousand mutations of a tape gives a wanted value.
    fn reaches(&mut self, ints: &[i128], clues: &[Clue], reach: Reach, wanted: impl Fn(&T) -> bool) -> bool {
        let tape = self.tape(ints);
        (0..3000).any(|_| {
            let script = mutate(Material { tape: &tape, donor: &tape, clues, reach }, &mut self.dice);
            wanted(&self.follow(&script).0)
        })
    }
}

#[derive(Clone, Debug, PartialEq)]
struct Tree(Option<Box<(i32, Tree, Tree)>>);

impl Draw for Tree {
    fn draw(source: &mut Source) -> Tree {
        Tree(source.pick(&[false, true]).then(|| Box::new((source.draw(), source.draw(), source.draw()))))
    }
}

impl Tree {
    fn keys(&self) -> Vec<i32> {
        self.0.iter().flat_map(|node| [node.1.keys(), vec![node.0], node.2.keys()].concat()).collect()
    }
}

#[test]
fn a_chain_of_mutations_keeps_to_its_reach_and_replays() {
    let mut bench = Bench::<(Vec<(i64, Option<String>)>, Tree, Vec<Vec<u8>>, f64)>::new();
    let clues = [Clue::Numbers([3, u64::MAX], 64), Clue::Bytes([Vec::new(), "größe".into()])];
    let reach = Reach { bits: 20, length: 24 };
    let (mut tape, mut donor, mut furthest) = (bench.tape(&[]), bench.tape(&[]), Reach::WINDOW);
    for step in 0..1500 {
        let material = Material { tape: &tape, donor: &donor, clues: &clues, reach };
        let script = [mutate, mutate, mend][step % 3](material, &mut bench.dice);
        let (value, next) = bench.follow(&script);
        assert!(value.0.len() <= 24 && value.0.iter().all(|(number, _)| number.abs() < 1 << 20));
        assert!(value.3.abs() <= 1000.0);
        bench.source.start_replay(&next.choices);
        assert_eq!(bench.domain.draw(&mut bench.source), value);
        bench.source.finish();
        furthest = furthest.joined(next.reach());
        donor = std::mem::replace(&mut tape, if step % 30 == 0 { bench.tape(&[]) } else { next });
    }
    assert!(furthest.bits > 12 && furthest.length > 16, "{furthest:?}");
}

#[test]
fn a_list_grows_and_the_inputs_after_it_stay() {
    let (mut bench, reach) = (Bench::<(Vec<String>, u32)>::new(), Reach::WINDOW);
    assert!(
        bench
            .reaches(&[0, 777], &[], reach, |(words, n)| words.len() == 1 && words[0].len() > 2 && *n == 777)
    );
    let (mut bench, reach) = (Bench::<(Vec<u32>, u32)>::new(), Reach { bits: 32, length: 600 });
    let is_long_and_rising = |xs: &[u32]| xs.len() > 256 && xs.is_sorted_by(|a, b| a < b);
    assert!(bench.reaches(&[1, 5, 777], &[], reach, |(xs, n)| is_long_and_rising(xs) && *n == 777));
}

#[test]
fn a_clue_gives_the_number_the_bytes_or_the_text_that_was_wanted() {
    let reach = Reach { bits: 64, length: 32 };
    let negative = [Clue::Numbers([u64::from(-123_456_789i32 as u32), 7], 32)];
    assert!(Bench::<i32>::new().reaches(&[7], &negative, reach, |&n| n == -123_456_789));
    let magic = [Clue::Numbers([0x0102, 0xcafe], 16)];
    assert!(Bench::<Vec<u8>>::new().reaches(&[3, 9, 1, 2], &magic, reach, |it| *it == [9, 0xca, 0xfe]));
    let word = [Clue::Bytes(["ab".into(), "öl".into()])];
    assert!(Bench::<String>::new().reaches(&[3, 33, 97, 98], &word, reach, |text| text == "!öl"));
}

#[test]
fn mending_puts_the_keys_of_a_search_tree_in_order() {
    let mut bench = Bench::<Tree>::new();
    let tape = bench.tape(&[1, 5, 1, 9, 0, 1, 9, 0, 0, 1, 2, 0, 0]);
    let material = Material { tape: &tape, donor: &tape, clues: &[], reach: Reach::WINDOW };
    let mended = (0..100).filter(|_| {
        let script = mend(material, &mut bench.dice);
        let keys = bench.follow(&script).0.keys();
        keys.len() == 4 && keys.is_sorted_by(|a, b| a < b)
    });
    assert!(mended.count() > 20);
}
