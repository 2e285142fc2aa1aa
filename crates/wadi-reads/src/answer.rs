//! What a fetch gives.

use std::fmt::Display;
use std::rc::Rc;

use wadi_stores::Entry;
use wadi_template::Value;

/// Why a read gets no data.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Problem {
    /// The task waits until the entry exists, or for the `safe` functions until the list has items.
    Blocked,
    /// Nomad retries for some minutes and then kills the task.
    Failed(Failure),
    MockMissing(MissingMock),
}

/// A server's refusal.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Failure {
    pub kind: FailureKind,
    /// What follows `Template failed: ` in the task's event.
    pub message: String,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum FailureKind {
    /// The mount exists, and this entry of it would answer if it existed too.
    NoSuchSecret(Entry),
    DeletedVersion {
        secret: Entry,
        version: usize,
    },
    NoSuchVersion {
        secret: Entry,
        version: usize,
        newest: usize,
    },
    /// No mount serves the path.
    NoSuchMount,
    /// The task has no `vault` block.
    VaultDenied,
    /// The variable lies outside the task's own paths.
    VariableDenied,
    UnknownDatacenter(String),
    UnknownRegion(String),
    /// Only Consul Enterprise has namespaces.
    ConsulNamespace,
    /// `file` names a folder.
    Folder,
    /// The server cannot make sense of the request.
    BadRequest,
}

/// Data that only the scenario can supply.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct MissingMock {
    /// What to add, as a noun phrase. Code stands between backticks.
    pub what: String,
    /// Where it goes.
    pub entry: Entry,
    /// JSON to put there, for the person to fill in.
    pub blank: &'static str,
}

impl Problem {
    pub(crate) fn failed(kind: FailureKind, message: impl Display) -> Self {
        Self::Failed(Failure { kind, message: message.to_string() })
    }

    /// An HTTP error, as the clients of Consul and Nomad word it.
    pub(crate) fn status(kind: FailureKind, code: u16, body: &str) -> Self {
        Self::failed(kind, format_args!("Unexpected response code: {code} ({body})"))
    }

    pub(crate) fn mock_missing(what: impl Into<String>, entry: Entry, blank: &'static str) -> Self {
        Self::MockMissing(MissingMock { what: what.into(), entry, blank })
    }

    /// Puts the dependency before a failure's message.
    pub(crate) fn within(self, dependency: &impl Display) -> Self {
        match self {
            Self::Failed(Failure { kind, message }) => Self::failed(kind, format_args!("{dependency}: {message}")),
            other => other,
        }
    }
}

/// Fetched data.
#[derive(Clone)]
pub(crate) struct Data {
    pub(crate) value: Value,
    /// Lists the entries that it came from. Most renders never ask.
    pub(crate) entries: Rc<dyn Fn() -> Vec<Entry>>,
}

pub(crate) type Answer = Result<Data, Problem>;

impl Data {
    pub(crate) fn new(value: Value, entries: impl Fn() -> Vec<Entry> + 'static) -> Self {
        Self { value, entries: Rc::new(entries) }
    }

    pub(crate) fn of(value: Value, entry: Entry) -> Self {
        Self::new(value, move || vec![entry.clone()])
    }

    /// Data that no entry gave.
    pub(crate) fn bare(value: Value) -> Self {
        Self::new(value, Vec::new)
    }
}
