//! The file that `cargo mr regions --save` writes. docs/simulate.md describes it.

use std::sync::Arc;

use rand::{RngExt, SeedableRng};
use serde::{Deserialize, Serialize};

use super::Error;
use super::partition::{Node, Partition};
use crate::regions::Samples;
use crate::space::{Axis, Outcome, Rng, Shape};

const FORMAT: &str = "mr-region";
pub(super) const VERSION: u64 = 1;
/// At most this many samples go into a file, which bounds its size.
const MAX_SAMPLES: usize = 1_000_000;

/// The source region of one relation, as measured on a real function.
#[derive(Clone, Debug, PartialEq)]
pub struct SavedRegion {
    function: String,
    relation: String,
    pub(super) shape: Shape,
    pub(super) axes: Vec<Axis>,
    pub(super) partition: Arc<Partition>,
}

#[derive(Serialize, Deserialize)]
struct File {
    format: String,
    version: u64,
    regions: Vec<Entry>,
}

/// One region in a file.
#[derive(Serialize, Deserialize)]
struct Entry {
    function: String,
    name: String,
    shape: Shape,
    axes: Vec<Axis>,
    cuts: Vec<Node>,
}

impl SavedRegion {
    /// Reads the text of a region file, which has at least one region.
    ///
    /// # Errors
    ///
    /// If the text is damaged, or of a later version.
    pub fn read_all(text: &str) -> Result<Vec<Self>, Error> {
        let text = text.trim_start_matches('\u{feff}');
        let damaged = |cause: serde_json::Error| Error::Damaged(cause.to_string());
        // The version comes first, as the rest of a newer file may be anything.
        let head: serde_json::Result<Head> = serde_json::from_str(text);
        match head.map_err(damaged)? {
            Head { version: Some(version), .. } if version > VERSION => return Err(Error::Newer(version)),
            Head { format: Some(format), version: Some(VERSION) } if format == FORMAT => {}
            _ => {
                return Err(Error::Damaged(format!(
                    "it lacks `\"format\": \"{FORMAT}\", \"version\": {VERSION}`"
                )));
            }
        }
        let file: File = serde_json::from_str(text).map_err(damaged)?;
        if file.regions.is_empty() {
            return Err(Error::Damaged("it holds no region".to_owned()));
        }
        let regions = file.regions.into_iter().map(Self::from_entry);
        regions.collect::<Result<_, _>>().map_err(|cause| Error::Damaged(cause.to_owned()))
    }

    fn from_entry(Entry { function, name, shape, axes, cuts }: Entry) -> Result<Self, &'static str> {
        if axes.is_empty() || axes.iter().any(|axis| axis.low >= axis.high) {
            return Err("a region needs axes, each with `low` below `high`");
        }
        let partition = Arc::new(Partition::of_nodes(cuts, axes.len())?);
        if partition.violated() == 0.0 {
            return Err("a region has no ground that is violated");
        }
        Ok(Self { function, relation: name, shape, axes, partition })
    }

    /// The function's name.
    pub fn function(&self) -> &str {
        &self.function
    }

    /// The relation's name.
    pub fn relation(&self) -> &str {
        &self.relation
    }

    /// The region that uniform `samples` show, if the simulator can run it.
    #[doc(hidden)]
    pub fn of_samples(
        function: &str,
        relation: &str,
        shape: Shape,
        samples: &Samples,
    ) -> Result<Self, Error> {
        let (axes, outcomes) =
            (samples.axes().to_vec(), &samples.outcomes()[..samples.len().min(MAX_SAMPLES)]);
        if !outcomes.contains(&Outcome::Violated) {
            return Err(Error::Rate(0.0));
        }
        // Equal integers cannot be cut apart, so each sample takes a random place in its value's band.
        let mut rng = Rng::seed_from_u64(0);
        let mut place = |(axis, &value): (&Axis, &f64)| {
            (axis.position(value) + (rng.random::<f64>() - 0.5) / axis.value_count()).clamp(0.0, 1.0)
        };
        let values = (0..outcomes.len()).flat_map(|index| axes.iter().zip(samples.point(index)));
        let positions: Vec<f64> = values.map(&mut place).collect();
        let partition = Arc::new(Partition::of_samples(&positions, outcomes, axes.len()));
        let saved =
            Self { function: function.to_owned(), relation: relation.to_owned(), shape, axes, partition };
        super::Region::saved(&saved).map(|_| saved)
    }

    /// The text of a file that holds `regions`.
    #[doc(hidden)]
    pub fn write_all(regions: &[Self]) -> String {
        let entry = |region: &Self| Entry {
            function: region.function.clone(),
            name: region.relation.clone(),
            shape: region.shape,
            axes: region.axes.clone(),
            cuts: region.partition.nodes().to_vec(),
        };
        let regions: Vec<Entry> = regions.iter().map(entry).collect();
        let file = File { format: FORMAT.to_owned(), version: VERSION, regions };
        serde_json::to_string(&file).expect("it has only strings and numbers") + "\n"
    }
}

/// The part of a file that every version has.
#[derive(Deserialize)]
#[serde(expecting = "a JSON object")]
struct Head {
    format: Option<String>,
    version: Option<u64>,
}
