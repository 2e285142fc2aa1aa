//! What becomes of a task, in Nomad's words.

use std::fmt::Display;

use wadi_scenario::Status;

use crate::dialect::Dialect;

/// Of the results of several templates, the task's is the one that comes first here, as it does in time.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum TaskResult {
    Failed(String),
    /// Nomad retries a read for a while before it gives up.
    ReadFailed(String),
    Unknown(String),
    /// What the task waits for.
    Blocked(Vec<String>),
    /// Nomad reads the variables only once every template has rendered.
    EnvFailed(String),
    Rendered,
}

impl TaskResult {
    pub(crate) fn unknown(reason: &dyn Display) -> Self {
        Self::Unknown(format!("Wadi cannot tell: {reason}").replace('`', ""))
    }

    /// The result that comes first. If that is a wait, it names all that any of them waits for, sorted.
    pub(crate) fn of_all(results: impl IntoIterator<Item = Self>) -> Self {
        let mut first = Self::Rendered;
        for result in results {
            match (&mut first, result) {
                (Self::Blocked(missing), Self::Blocked(more)) => missing.extend(more),
                (first, result) if result.precedence() < first.precedence() => *first = result,
                _ => {}
            }
        }
        if let Self::Blocked(missing) = &mut first {
            missing.sort();
            missing.dedup();
        }
        first
    }

    pub(crate) fn status(&self) -> Status {
        match self {
            Self::Failed(_) | Self::ReadFailed(_) | Self::EnvFailed(_) => Status::Failed,
            Self::Unknown(_) => Status::Unknown,
            Self::Blocked(_) => Status::Blocked,
            Self::Rendered => Status::Rendered,
        }
    }

    fn precedence(&self) -> u8 {
        match self {
            Self::Failed(_) => 0,
            Self::ReadFailed(_) => 1,
            Self::Unknown(_) => 2,
            Self::Blocked(_) => 3,
            Self::EnvFailed(_) => 4,
            Self::Rendered => 5,
        }
    }

    pub(crate) fn message(&self, dialect: &Dialect) -> Option<String> {
        match self {
            Self::Failed(text) | Self::ReadFailed(text) | Self::Unknown(text) | Self::EnvFailed(text) => {
                Some(text.clone())
            }
            Self::Blocked(missing) => Some((dialect.errors.waiting)(missing)),
            Self::Rendered => None,
        }
    }
}
