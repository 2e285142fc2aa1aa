//! Tells a read that the task may not make from one of data that does not exist. The inspection calls both missing.

use wadi_scenario::assist::{Read, ReadState};
use wadi_scenario::{Place, Report, Severity};

use crate::analysis::first_diagnostics;

/// The codes of the errors for a read that is answered with 403.
const CODES: [&str; 2] = ["no-vault-block", "variable-of-another-job"];

/// The places of those errors.
#[derive(Clone, Default, PartialEq)]
pub(crate) struct Denials(Vec<Place>);

impl Denials {
    pub(crate) fn new(report: &Report) -> Self {
        let errors =
            first_diagnostics(report).filter(|it| it.severity == Severity::Error && CODES.contains(&it.code.as_str()));
        Self(errors.filter_map(|error| error.place.clone()).collect())
    }

    /// Whether a read was refused, given all the reads of its pass.
    pub(crate) fn covers(&self, read: &Read, pass: &[Read]) -> bool {
        let has_error = |read: &Read| {
            read.place
                .as_ref()
                .is_some_and(|at| self.0.iter().any(|error| (&error.file, error.start) == (&at.file, at.start)))
        };
        // Without a token every read of Vault is refused, though a report lists only so many errors.
        let of_vault = |read: &Read| read.dependency.starts_with("vault.");
        read.state == ReadState::Missing
            && !self.0.is_empty()
            && (has_error(read) || of_vault(read) && pass.iter().any(|other| of_vault(other) && has_error(other)))
    }
}
