//! Replay tokens that earlier releases printed.

use crate::program::Specimens;

/// Each paragraph of the file is a test with its token, and then the inputs that the report showed.
#[test]
fn tokens_of_54960a6_replay_the_same_inputs() {
    let samples = include_str!("../released/54960a6/tokens.txt").replace("\r\n", "\n");
    let specimens = Specimens::new();
    for sample in samples.split("\n\n") {
        let (heading, inputs) = sample.split_once('\n').unwrap();
        let (test, token) = heading.split_once(' ').unwrap();
        let printed = specimens.run(&format!("--exact {test}"), &[("MR_REPLAY", token)]);
        printed.has(0, 1).says(&["relation violated"]);
        printed.says(&inputs.lines().collect::<Vec<_>>());
    }
}
