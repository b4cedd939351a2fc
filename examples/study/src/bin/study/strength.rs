//! How strong the programs' own relations are.

use anyhow::Result;

use crate::lab::Lab;
use crate::programs::PROGRAMS;
use crate::scores::{Scores, Trial};
use crate::table::{Table, percent};

pub fn by_default(scores: &Scores) -> Table {
    let headings = [
        "program",
        "relations",
        "mutants",
        "likely equivalent",
        "killed",
        "score",
        "raw",
        "coverage",
        "paper",
    ];
    let mut table = Table::new("Mutation score, with default settings", headings);
    for program in &PROGRAMS {
        let subject = scores.whole(program);
        let (mutants, killable) = (subject.mutants().len(), subject.killable());
        let killed = subject.kills(&killable, Trial::WHOLE, |_| true);
        let counts =
            [subject.relations(), mutants, mutants - killable.len(), killed].map(|count| count.to_string());
        let [score, raw] = [killable.len(), mutants].map(|all| killed as f64 / all as f64);
        let shares = [score, raw, subject.coverage(Trial::WHOLE), program.paper].map(percent);
        table.row(program.name, counts.into_iter().chain(shares));
    }
    table
}

pub fn by_groups(reference: &Scores, seeds: u16) -> Result<Table> {
    let lab = Lab::of_programs("groups", |program| program.source.into())?;
    let scores: Scores = lab.cargo_mr(&["score", "--cases", "100", "--seeds", &seeds.to_string()])?;
    scores.check_mutants(reference)?;
    let mut table = Table::new(
        format!("RQ2: mean and standard deviation over {seeds} seeds, by groups for each relation"),
        ["program", "score at 10", "at 50", "at 100", "coverage at 10", "at 50", "at 100"],
    );
    for program in &PROGRAMS {
        let (subject, killable) = (scores.whole(program), reference.whole(program).killable());
        let by_size = |figure: &dyn Fn(Trial) -> f64| {
            [10, 50, 100].map(|groups| {
                spread(&(0..seeds.into()).map(|seed| figure(Trial { seed, groups })).collect::<Vec<_>>())
            })
        };
        let score = by_size(&|trial| subject.score(&killable, trial, |_| true));
        table.row(program.name, score.into_iter().chain(by_size(&|trial| subject.coverage(trial))));
    }
    Ok(table)
}

fn spread(shares: &[f64]) -> String {
    let count = shares.len() as f64;
    let mean = shares.iter().sum::<f64>() / count;
    let variance = shares.iter().map(|share| (share - mean).powi(2)).sum::<f64>() / (count - 1.0).max(1.0);
    format!("{} ± {:.1}", percent(mean), 100.0 * variance.sqrt())
}

#[test]
fn the_spread_is_that_of_a_sample() {
    assert_eq!(spread(&[0.4, 0.5, 0.6]), "50.0% ± 10.0");
}
