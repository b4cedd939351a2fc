//! Turns a drawn input into one that the usual draws seldom or never give, for `cargo mr` to try a function there.

use super::{Request, Resize};
use crate::generate::Source;
use crate::tape::{Choice, ChoiceKind, List, Slot, Tape};
use crate::value::Window;

/// Just past the longest collection of the usual draws.
const SHORTEST: usize = 17;
/// A replayed tape may hold no longer collection.
const LONGEST: usize = 4096;
const MOST_CHOICES: usize = 20_000;

/// The choices of `tape`, changed as the request asks. Replaying them keeps them inside the domain.
pub(super) fn resized(mut tape: Tape, request: &Request, source: &mut Source) -> Vec<Choice> {
    match request.resize {
        Resize::Nothing => {}
        Resize::Large => enlarge(&mut tape, source),
        Resize::Long => lengthen(&mut tape, &request.constants, source),
        Resize::Tiny => make_tiny(&mut tape, source),
    }
    tape.choices
}

fn make_tiny(tape: &mut Tape, source: &mut Source) {
    let (values, items) = (2 + source.roll(2), 1 + source.roll(2));
    let lowest = if source.roll(4) == 0 { -1.0 } else { 0.0 };
    let letters = [b'a', b"Ab0 \n"[source.roll(5)]].map(f64::from);
    for (choice, slot) in tape.choices.iter_mut().zip(&tape.slots) {
        let Window { low, high, .. } = slot.window;
        let number = match slot.kind {
            ChoiceKind::Number => low.max(lowest) + source.roll(values) as f64,
            ChoiceKind::Char => letters[source.roll(2)].max(low),
            _ => continue,
        };
        *choice = match choice {
            Choice::Int(_) => Choice::Int(number.min(high) as i128),
            Choice::Float(_) => Choice::Float(number.min(high)),
        };
    }
    let mut is_kept = vec![true; tape.choices.len()];
    for list in &tape.lists {
        let length = source.roll(items + 1).max(tape.slots[list.length_at].window.low as usize);
        if length < list.len() {
            tape.choices[list.length_at] = Choice::Int(length as i128);
            is_kept[list.edges[length]..list.edges[list.len()]].fill(false);
        }
    }
    let mut is_kept = is_kept.into_iter();
    tape.choices.retain(|_| is_kept.next() == Some(true));
}

/// Changes one open number, and each other with a chance that is drawn. Several large ones often only overflow.
fn enlarge(tape: &mut Tape, source: &mut Source) {
    let is_open = |slot: &Slot| slot.kind == ChoiceKind::Number && !slot.window.bounded;
    let open: Vec<usize> = (0..tape.slots.len()).filter(|&at| is_open(&tape.slots[at])).collect();
    let (chosen, quarters) = (source.roll(open.len()), source.roll(5));
    for (number, &at) in open.iter().enumerate() {
        if number != chosen && source.roll(4) >= quarters {
            continue;
        }
        let window = tape.slots[at].window;
        let is_negative = window.high <= 0.0 || (window.low < 0.0 && source.roll(2) == 0);
        tape.choices[at] = match tape.choices[at] {
            Choice::Int(_) => Choice::Int(if is_negative { !any_int(source) } else { any_int(source) }),
            Choice::Float(_) => Choice::Float(if is_negative { -1.0 } else { 1.0 } * any_float(source)),
        };
    }
}

/// The tape does not tell a number's type, so each type has its turn.
fn any_int(source: &mut Source) -> i128 {
    const WIDTHS: [usize; 10] = [15, 16, 31, 31, 32, 32, 63, 63, 64, 127];
    let widest = WIDTHS[source.roll(WIDTHS.len())];
    let width = if source.roll(4) == 0 { widest } else { 10 + source.roll(widest - 9) };
    let most = i128::MAX >> (127 - width);
    // A mutant may differ only at the end of a type.
    if source.roll(if width == widest { 2 } else { 8 }) == 0 {
        return most - source.roll(2) as i128;
    }
    (i128::from(source.bits()) << 64 | i128::from(source.bits())) & most
}

fn any_float(source: &mut Source) -> f64 {
    const DECADES: [usize; 4] = [9, 18, 38, 307];
    let most = DECADES[source.roll(DECADES.len())];
    let decade = source.roll(most + 1) as i32 * if source.roll(3) == 0 { -1 } else { 1 };
    (1.0 + source.roll(9000) as f64 / 1000.0) * 10f64.powi(decade)
}

/// Fills one open list up with copies of its own items, whose whole numbers may be drawn anew.
fn lengthen(tape: &mut Tape, constants: &[f64], source: &mut Source) {
    let is_open = |list: &&List| list.len() > 0 && !tape.slots[list.length_at].window.bounded;
    let open: Vec<&List> = tape.lists.iter().filter(is_open).collect();
    let Some(list) = open.get(source.roll(open.len())) else { return };
    let named: Vec<usize> =
        constants.iter().map(|&it| it as usize).filter(|it| (SHORTEST - 2..=LONGEST).contains(it)).collect();
    let length = match named.get(source.roll(named.len())) {
        Some(named) if source.roll(2) == 0 => (named + source.roll(4) - 1).min(LONGEST),
        _ => {
            let spread = 16 << source.roll(4);
            SHORTEST + source.roll(spread)
        }
    };
    let is_varied = source.roll(2) == 0;
    let (mut added, mut items) = (Vec::new(), list.len());
    while items < length && added.len() < MOST_CHOICES {
        let item = source.roll(list.len());
        for at in list.edges[item]..list.edges[item + 1] {
            let Slot { kind, window, .. } = tape.slots[at];
            added.push(match tape.choices[at] {
                Choice::Int(_) if is_varied && kind == ChoiceKind::Number => {
                    let share = source.roll(1 << 20) as f64 / f64::from(1 << 20);
                    Choice::Int((window.low + share * (window.high - window.low + 1.0)).floor() as i128)
                }
                choice => choice,
            });
        }
        items += 1;
    }
    let end = list.edges[list.len()];
    tape.choices[list.length_at] = Choice::Int(items as i128);
    tape.choices.splice(end..end, added);
}
