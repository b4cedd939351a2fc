//! Adaptive random testing with its spatial index, against the same strategy with a plain scan.

use mr_analysis::simulate::{Domain, Experiment, Fscs, Random, Region, Shape, Strategy};

#[derive(Default)]
struct Scan {
    random: Random,
    earlier: Vec<[f64; 2]>,
}

impl Strategy for Scan {
    fn name(&self) -> &str {
        "scan"
    }

    fn start(&mut self, domain: &Domain, seed: u64) {
        self.random.start(domain, seed);
        self.earlier.clear();
    }

    fn next_point(&mut self, point: &mut [f64]) {
        let (mut farthest, mut candidate) = (-1.0, [0.0; 2]);
        for _ in 0..10 {
            self.random.next_point(&mut candidate);
            let distances =
                self.earlier.iter().map(|[x, y]| (x - candidate[0]).powi(2) + (y - candidate[1]).powi(2));
            let distance = distances.fold(f64::INFINITY, f64::min);
            if distance > farthest {
                farthest = distance;
                point.copy_from_slice(&candidate);
            }
        }
        self.earlier.push([point[0], point[1]]);
    }
}

fn main() -> Result<(), mr_analysis::simulate::Error> {
    // `cargo test --all-targets` runs this too, without the flag.
    if !std::env::args().any(|argument| argument == "--bench") {
        return Ok(());
    }
    println!("rate    trials  all trials  per group  a scan takes");
    for (rate, trials) in [(0.01, 1000), (0.001, 1000), (0.0001, 20)] {
        let region = Region::artificial(Shape::Block, rate, 2)?;
        let experiment = Experiment::new(&region, trials)?;
        let (tree, scan) = (experiment.run(&mut Fscs::default()), experiment.run(&mut Scan::default()));
        assert_eq!(tree.f_measure, scan.f_measure, "both choose the same points");
        let total = tree.time_per_group.mul_f64(tree.f_measure.value * trials as f64);
        let ratio = scan.time_per_group.div_duration_f64(tree.time_per_group);
        println!(
            "{rate:<6}  {trials:<6}  {total:<10.2?}  {:<9.1?}  {ratio:.1} times as long",
            tree.time_per_group
        );
    }
    Ok(())
}
