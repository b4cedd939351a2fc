//! The lessons and their hidden faults. Students: this file spoils every exercise.

/// One wrong edit to a lesson's program.
pub struct Fault {
    pub right: &'static str,
    pub wrong: &'static str,
}

pub struct Lesson {
    pub number: u8,
    /// The stem of its files, and the name of its test target.
    pub name: &'static str,
    pub fault: Fault,
    /// Shown while the fault is missed.
    pub hint: &'static str,
    /// Shown once it is caught.
    pub story: &'static str,
}

pub const LESSONS: [Lesson; 8] = [
    Lesson {
        number: 1,
        name: "oracle",
        fault: Fault { right: "to.0.to_radians().cos()", wrong: "from.0.to_radians().cos()" },
        hint: "Swap the two places. The lesson shows how to write that.",
        story: "One latitude was used twice. Every example lies along a meridian or has equal latitudes.",
    },
    Lesson {
        number: 2,
        name: "first_relation",
        fault: Fault { right: "sorted.sort()", wrong: "sorted.sort_by_key(|reading| reading.abs())" },
        hint: "`Inc(readings)` adds 1 to each reading. Compare the new median with `f`.",
        story: "The readings were sorted by size, without their signs. No example has two signs to mix up.",
    },
    Lesson {
        number: 3,
        name: "operators",
        fault: Fault { right: "side = width * height", wrong: "side = length * height" },
        hint: "Scaling all three sides treats them alike. Change only one, and work out the area that is added.",
        story: "The front was counted in place of the side. Every example has a square base.",
    },
    Lesson {
        number: 4,
        name: "domains",
        fault: Fault { right: "f64::from(a + b + c) / 2.0", wrong: "f64::from((a + b + c) / 2)" },
        hint: "Allow every triangle: positive sides, each shorter than the other two together.",
        story: "The perimeter was halved as an integer. A triangle with a whole area has an even perimeter.",
    },
    Lesson {
        number: 5,
        name: "strength",
        fault: Fault { right: "in 0..years", wrong: "in 0..years.min(30)" },
        hint: "`ge(f)` is content if nothing happens. By what factor does one more year multiply the balance?",
        story: "Interest stopped after 30 years. The balance never shrank, so `ge(f)` held.",
    },
    Lesson {
        number: 6,
        name: "many_calls",
        fault: Fault { right: "low.next_multiple_of(factor)", wrong: "(low / factor + 1) * factor" },
        hint: "Draw a `middle` with `vars`, keep it in the range with `when`, and call `f(..)` on each part.",
        story: "The sieve never struck out `low` itself. Every example starts its sieve at a prime.",
    },
    Lesson {
        number: 7,
        name: "discovery",
        fault: Fault { right: "80 * heavy", wrong: "90 * heavy" },
        hint: "One mined relation disagrees with the tariff. Do not just drop it: write what it should have been.",
        story: "A heavy kilogram cost 90. Discovery reported that faithfully, as it never saw the tariff.",
    },
    Lesson {
        number: 8,
        name: "regions",
        fault: Fault {
            right: "u32::from(width) * u32::from(height)",
            wrong: "u32::from(width.wrapping_mul(height))",
        },
        hint: "`source` keeps the relations among small images. Widen it.",
        story: "The pixels were counted in 16 bits, which wrap at 65,536. The largest example has 64,000.",
    },
];
