//! Why nomad-pack stops before it renders.

use std::fmt;

use wadi_hcl::Span;
use wadi_template::Limit;

use crate::{Origin, UrlFault, VariableId};

/// It prints in nomad-pack's words.
#[derive(Clone, Debug)]
pub struct Error {
    pub kind: ErrorKind,
    message: String,
}

/// What went wrong, with what an explanation or a fix needs.
#[derive(Clone, Debug)]
pub enum ErrorKind {
    /// In one of the pack's HCL files or a var file. Its source has the file's path for a name.
    Hcl(wadi_hcl::Error),
    /// The entry of `var_sources` at this index is no source.
    SourceUrl(usize, UrlFault),
    /// A pack lacks `metadata.hcl` or `variables.hcl`, which belongs at this path.
    MissingFile(String),
    MissingBlock {
        file: String,
        name: &'static str,
    },
    /// No file lies in the folder of the dependency that has this label.
    MissingDependency {
        folder: String,
        label: Span,
    },
    /// The entry of `var_files` at this index names no file.
    MissingVarFile(usize),
    /// The entry of `var_files` at this index ends in neither `.hcl` nor `.json`.
    VarFileFormat(usize),
    /// The offer at this index of a variable holds a [`Refusal`](crate::Refusal).
    Refused(VariableId, usize),
    /// A value for a variable that no pack declares.
    Undeclared {
        name: String,
        origin: Origin,
    },
    /// The condition of a `validation` block is false.
    Invalid {
        variable: VariableId,
        condition: Span,
        message: String,
    },
    /// A variable has no value, or null.
    Required(VariableId),
    /// A list of objects or maps holds a null, at which nomad-pack panics.
    NullAmongObjects(VariableId),
    /// One of Wadi's limits, so what nomad-pack does is not known.
    Limit(Limit),
    /// The dependency with this label is one pack too many.
    TooManyPacks(Span),
}

impl Error {
    pub(crate) fn new(kind: ErrorKind, message: impl Into<String>) -> Self {
        Self { kind, message: message.into() }
    }

    /// With words before the message, as Go's callers put them when they pass an error on.
    pub(crate) fn within(self, context: &str) -> Self {
        Self { message: format!("{context}: {}", self.message), ..self }
    }

    /// Whether Wadi gave up, as opposed to finding what nomad-pack would refuse.
    pub fn is_limit(&self) -> bool {
        match &self.kind {
            ErrorKind::Hcl(error) => error.is_limit(),
            kind => matches!(kind, ErrorKind::Limit(_) | ErrorKind::TooManyPacks(_)),
        }
    }
}

impl From<wadi_hcl::Error> for Error {
    fn from(error: wadi_hcl::Error) -> Self {
        let message = error.to_string();
        Self::new(ErrorKind::Hcl(error), message)
    }
}

impl From<Limit> for Error {
    fn from(limit: Limit) -> Self {
        Self::new(ErrorKind::Limit(limit), format!("Wadi stopped at {limit}"))
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.message)
    }
}

impl std::error::Error for Error {}
