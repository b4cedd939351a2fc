//! End-to-end tests, which run the command on small crates. They are one program, as linking is slow.

mod harness;

mod agreement;
mod browser;
mod confinement;
mod design;
mod discover;
mod discover_laws;
mod driver;
mod fuzz;
mod list;
mod mrdl;
mod regions;
mod released;
mod report;
mod score;
mod score_evidence;
mod score_selection;
mod simulate;
mod snapshots;
mod unannotated;
mod wsdl;
