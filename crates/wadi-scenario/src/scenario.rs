//! The one document that holds everything a render needs.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt;
use std::sync::Arc;

use serde::{Deserialize, Serialize};
use wadi_stores::record::Walk;
use wadi_stores::{Stores, json_error_reason, record};

use crate::{Placement, Step};

/// The file that template mode renders.
pub const TEMPLATE_FILE: &str = "main.tpl";
/// The file that job mode renders.
pub const JOB_FILE: &str = "job.nomad.hcl";
/// The most JSON text that Wadi reads as a scenario.
pub const MAX_SCENARIO_BYTES: usize = 16 << 20;

record! {
    /// Everything that a render needs.
    pub struct Scenario {
        required {
            version: Version,
            mode: Mode,
            /// Text by relative path.
            files: BTreeMap<String, String>,
        }
        optional {
            stores: Arc<Stores>,
            /// Added to each task's environment. In pack mode, the environment of nomad-pack itself.
            env: BTreeMap<String, String>,
            options: Options,
            /// Text by name, as `-var name=text` gives it.
            vars: BTreeMap<String, String>,
            /// Paths in `files`, in order, as `-var-file` gives them.
            var_files: Vec<String>,
            /// URLs in order, as nomad-pack's `--var-source` gives them.
            var_sources: Vec<String>,
            placement: Placement,
            /// Whether a task reads only the Nomad variables under its own job's path. When absent, it reads any,
            /// and one outside that path draws a hint.
            acl: Option<bool>,
            /// The time that templates see, in RFC 3339 form.
            clock: Option<String>,
            /// The seed of every random value.
            seed: Option<u64>,
            /// The address that `sockaddr` finds, with or without a prefix length: `192.0.2.10/24`.
            sockaddr: Option<String>,
            /// What `plugin` prints, by the command and its arguments joined with spaces, or by the command alone.
            plugins: BTreeMap<String, String>,
        }
        added {
            /// The tool to run as: `nomad-1.7`, `nomad-1.8`, `nomad-1.9`, `nomad-1.10`, `nomad-1.11`, `nomad-2.0` or
            /// `vault-agent`. When absent, `nomad-1.11`.
            target, set_target: String,
            /// Whether the client has Nomad's default settings. If so, a task fails when it needs another setting,
            /// such as host volumes. If not, that is only a hint.
            stock_client, set_stock_client: bool,
            /// Whether the servers run Nomad Enterprise. If not, they refuse a job that needs it.
            enterprise, set_enterprise: bool,
            /// The metadata with which a parameterized job is dispatched, as `-meta name=text` gives it.
            dispatch_meta, set_dispatch_meta: BTreeMap<String, String>,
            /// The payload with which a parameterized job is dispatched.
            dispatch_payload, set_dispatch_payload: String,
            /// Changes to the stores, which are made in order while the tasks run.
            steps, set_steps: Vec<Step>,
            /// Whether data that the scenario lacks gets a placeholder, so that a job can be checked without mock data.
            assume_data, set_assume_data: bool,
            /// The kinds of value that masking has replaced with placeholders: `vault`, `nomad`, `replies`, `consul`,
            /// `env` or `vars`.
            masked_kinds, set_masked_kinds: BTreeSet<String>,
        }
    }
}

record! {
    /// The settings of template mode's `template` block, and those of the client.
    pub struct Options {
        required {}
        optional {
            /// `{{`, when empty.
            left_delimiter: String,
            /// `}}`, when empty.
            right_delimiter: String,
            error_on_missing_key: bool,
            /// Whether the output is read as environment variables.
            env: bool,
            /// In every mode, the functions that the client refuses. When absent, Nomad's default list.
            function_denylist: Option<Vec<String>>,
        }
        added {
            /// What happens to the task when a step changes the output: `restart`, `signal`, `script` or `noop`. When
            /// empty, `restart`.
            change_mode, set_change_mode: String,
            /// The signal for the change mode `signal`, such as `SIGHUP`.
            change_signal, set_change_signal: String,
        }
    }
}

/// The version of the scenario format.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema), schemars(extend("const" = 1)))]
#[serde(transparent)]
pub struct Version(u64);

impl Default for Version {
    fn default() -> Self {
        Self(1)
    }
}

impl Walk for Version {}

/// What is rendered: `main.tpl`, `job.nomad.hcl`, or the files as a pack's folder.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "lowercase")]
pub enum Mode {
    #[default]
    Template,
    Job,
    Pack,
}

impl Walk for Mode {}

/// A field that this version of Wadi keeps but does not use.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct UnknownField {
    pub pointer: String,
    pub name: String,
    /// The known field that it may be a slip for.
    pub nearest: Option<&'static str>,
}

/// Why a text is not a scenario.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum ScenarioError {
    Empty,
    TooLarge,
    /// The scenario has this version, which is not 1.
    Version(u64),
    /// It is not JSON, or a field has the wrong type. The line and the column, in bytes, count from 1.
    Malformed {
        reason: String,
        line: usize,
        column: usize,
    },
}

impl fmt::Display for ScenarioError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Empty => f.write_str("the scenario is empty"),
            Self::TooLarge => write!(f, "the scenario is larger than the limit of {} MiB", MAX_SCENARIO_BYTES >> 20),
            Self::Version(0) => f.write_str("the scenario's `version` must be 1"),
            Self::Version(version) => {
                write!(f, "the scenario has version {version} and needs a newer Wadi: this one reads version 1")
            }
            Self::Malformed { reason, line, column } => {
                write!(f, "not a valid scenario: {reason} at line {line}, column {column}")
            }
        }
    }
}

impl std::error::Error for ScenarioError {}

impl From<serde_json::Error> for ScenarioError {
    fn from(error: serde_json::Error) -> Self {
        Self::Malformed { reason: json_error_reason(&error), line: error.line(), column: error.column().max(1) }
    }
}

impl Scenario {
    /// A scenario that renders one template, with empty stores.
    pub fn template(text: impl Into<String>) -> Self {
        Self { files: [(TEMPLATE_FILE.to_owned(), text.into())].into(), ..Self::default() }
    }

    /// Reads a scenario, with or without a byte order mark.
    pub fn from_json(text: &str) -> Result<Self, ScenarioError> {
        #[derive(Deserialize)]
        struct Header {
            version: Version,
        }

        if text.len() > MAX_SCENARIO_BYTES {
            return Err(ScenarioError::TooLarge);
        }
        let text = text.trim_start_matches('\u{feff}');
        if text.trim_start().is_empty() {
            return Err(ScenarioError::Empty);
        }
        let parsed = serde_json::from_str::<Self>(text);
        // Another version may have another shape, and then the version is the error to report.
        let version = match &parsed {
            Ok(scenario) => scenario.version,
            Err(_) => serde_json::from_str::<Header>(text).map(|header| header.version).unwrap_or_default(),
        };
        if version != Version::default() {
            return Err(ScenarioError::Version(version.0));
        }
        Ok(parsed?)
    }

    /// The scenario as compact JSON.
    pub fn to_json(&self) -> String {
        serde_json::to_string(self).expect("a scenario's keys are text and its numbers are JSON")
    }

    /// The scenario as indented JSON, for a file.
    pub fn to_pretty_json(&self) -> String {
        serde_json::to_string_pretty(self).expect("a scenario's keys are text and its numbers are JSON") + "\n"
    }

    /// The fields to warn of. A top-level `$schema`, which editors use, is not among them.
    pub fn unknown_fields(&self) -> Vec<UnknownField> {
        let mut strays = Vec::new();
        self.find_strays(&"", &mut strays);
        strays
            .into_iter()
            .filter(|stray| stray.pointer != "/$schema")
            .map(|stray| UnknownField {
                nearest: nearest(stray.name, stray.known),
                name: stray.name.to_owned(),
                pointer: stray.pointer,
            })
            .collect()
    }
}

#[inline(never)]
fn nearest(name: &str, known: &[&'static str]) -> Option<&'static str> {
    let name = name.to_ascii_lowercase();
    let allowed = name.len().div_ceil(3);
    known
        .iter()
        .filter(|known| known.len().abs_diff(name.len()) <= allowed)
        .map(|known| (strsim::osa_distance(&name, known), *known))
        .min()
        .and_then(|(distance, known)| (distance <= allowed).then_some(known))
}
