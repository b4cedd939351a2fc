//! What a failed comparison leaves for the report.

use super::{Site, Step};
use std::fmt::Debug;

/// The first place where two values differ.
#[derive(Clone)]
pub(crate) struct Difference {
    pub(crate) path: String,
    /// The two parts, if they can be printed.
    pub(crate) parts: Option<(String, String)>,
    pub(crate) gap: Option<String>,
}

/// A comparison that failed, with the `Debug` text of its sides.
#[derive(Clone)]
pub(crate) struct FailedComparison {
    pub(crate) site: &'static Site,
    pub(crate) left: String,
    pub(crate) right: String,
    pub(crate) difference: Option<Difference>,
    pub(crate) remarks: Vec<String>,
}

/// Follows the comparisons of a logged group.
#[derive(Default)]
pub(super) struct Trace {
    path: Vec<String>,
    first: Option<Difference>,
    remarks: Vec<String>,
    pub(super) failed: Vec<FailedComparison>,
}

impl Trace {
    pub(super) fn enter(&mut self, step: Step) {
        self.path.push(match step {
            Step::Field(name) => format!(".{name}"),
            Step::Index(at) => format!("[{at}]"),
            Step::Key(key) => format!("[{key:?}]"),
        });
    }

    pub(super) fn leave(&mut self, held: bool) {
        if !held && self.first.is_none() {
            self.first = Some(Difference { path: self.path.concat(), parts: None, gap: None });
        }
        self.path.pop();
    }

    pub(super) fn differ(&mut self, left: &dyn Debug, right: &dyn Debug, gap: Option<String>) {
        if self.first.is_none() {
            self.first = Some(Difference {
                path: self.path.concat(),
                parts: Some((format!("{left:?}"), format!("{right:?}"))),
                gap,
            });
        }
    }

    pub(super) fn remark(&mut self, remark: String) {
        if !self.remarks.contains(&remark) {
            self.remarks.push(remark);
        }
    }

    pub(super) fn close(&mut self, site: &'static Site, held: bool, [left, right]: [&dyn Debug; 2]) {
        let (difference, remarks) = (self.first.take(), std::mem::take(&mut self.remarks));
        if !held {
            self.failed.push(FailedComparison {
                site,
                left: format!("{left:?}"),
                right: format!("{right:?}"),
                difference,
                remarks,
            });
        }
    }
}
