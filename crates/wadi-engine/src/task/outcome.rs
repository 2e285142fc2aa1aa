//! How a template ended, in Nomad's words.

use wadi_reads::Problem;
use wadi_scenario::Status;
use wadi_template::strconv::quote;
use wadi_template::syntax::Mistake;

use super::env_file::EnvError;
use super::run::is_wadis_own;
use super::{Ending, Run, TemplateBlock};

/// Nomad's event names this many of the things that it waits for.
const MISSING_NAMED: usize = 3;

/// Of several templates' outcomes, the task's is the one that comes first here, as it does in time.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Outcome {
    Failed(String),
    /// Nomad retries a read for a while before it gives up.
    ReadFailed(String),
    Unknown(String),
    Blocked(Vec<String>),
    /// Nomad reads the variables only once every template has rendered.
    EnvFailed(String),
    Rendered,
}

impl Outcome {
    pub(crate) fn status(&self) -> Status {
        match self {
            Self::Failed(_) | Self::ReadFailed(_) | Self::EnvFailed(_) => Status::Failed,
            Self::Unknown(_) => Status::Unknown,
            Self::Blocked(_) => Status::Blocked,
            Self::Rendered => Status::Rendered,
        }
    }

    pub(crate) fn precedence(&self) -> u8 {
        match self {
            Self::Failed(_) => 0,
            Self::ReadFailed(_) => 1,
            Self::Unknown(_) => 2,
            Self::Blocked(_) => 3,
            Self::EnvFailed(_) => 4,
            Self::Rendered => 5,
        }
    }

    pub(super) fn message(&self) -> Option<String> {
        match self {
            Self::Failed(text) | Self::ReadFailed(text) | Self::Unknown(text) | Self::EnvFailed(text) => {
                Some(text.clone())
            }
            Self::Blocked(missing) if missing.len() > MISSING_NAMED => Some(format!(
                "Missing: {}, and {} more",
                missing[..MISSING_NAMED].join(", "),
                missing.len() - MISSING_NAMED
            )),
            Self::Blocked(missing) => Some(format!("Missing: {}", missing.join(", "))),
            Self::Rendered => None,
        }
    }
}

pub(super) fn sorted(mut names: Vec<String>) -> Vec<String> {
    names.sort();
    names.dedup();
    names
}

pub(super) fn outcome(template: &TemplateBlock, run: &Run, env_error: Option<&EnvError>) -> Outcome {
    let failed = |stage: &str, error: &dyn std::fmt::Display| {
        Outcome::Failed(format!("Template failed: {}: {stage}: {error}", template.name))
    };
    let unknown =
        |reason: &dyn std::fmt::Display| Outcome::Unknown(format!("Wadi cannot tell: {reason}").replace('`', ""));
    match (&run.ending, &run.last.error, env_error) {
        (Ending::Unparsed(error), ..) if matches!(error.mistake, Mistake::Limit(_)) => unknown(error),
        (Ending::Unparsed(error), ..) => failed("parse", error),
        (_, Some(error), _) if is_wadis_own(error) => unknown(&error.reason()),
        (Ending::Failed { redacted }, ..) => failed("execute", redacted),
        (Ending::Unsettled, ..) => unknown(&"every pass asks for new data"),
        (Ending::Starved, ..) => {
            let refusals = run.starved(&run.last).filter_map(|(_, problem)| match problem {
                Problem::Failed(failure) => Some(Outcome::ReadFailed(format!("Template failed: {}", failure.message))),
                Problem::MockMissing(mock) => Some(unknown(&format_args!("the scenario lacks {}", mock.what))),
                Problem::Blocked => None,
            });
            let missing = || sorted(run.starved(&run.last).map(|(read, _)| read.dependency.to_string()).collect());
            refusals.min_by_key(Outcome::precedence).unwrap_or_else(|| Outcome::Blocked(missing()))
        }
        (Ending::Rendered, _, Some(error)) => Outcome::EnvFailed(format!(
            "Template failed to read environment variables: error parsing env template {}: {error}",
            quote(&template.destination)
        )),
        (Ending::Rendered, ..) => Outcome::Rendered,
    }
}
