//! What a file is, by its name and its text.

use std::fmt;
use std::path::Path;

use wadi_scenario::{Diagnostic, Report, Status};

use super::expanders::{self, Neighbours};
use super::layers::{Layers, first_word};
use super::{has_scenario_fields, kind_by_name};
use crate::arguments::Kind;

pub(crate) enum Recognized {
    Input(Kind),
    Unfit(Unfit),
    /// Nothing marks it as an input, or as anything else.
    Unknown,
}

/// Why a file that might be taken for an input is none.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Unfit {
    Empty,
    /// This tool must expand it first.
    Unexpanded(&'static str),
    /// It is this instead.
    Other(&'static str),
}

/// What else is written in HCL, by a word that begins one of its top-level lines.
const OTHER_FILES: [(&str, &[&str]); 8] = [
    ("a volume specification", &["plugin_id", "capability", "capacity_min", "capacity_max", "external_id"]),
    (
        "an agent's configuration",
        &["data_dir", "client", "server", "listener", "storage", "auto_auth", "bind_addr", "retry_join"],
    ),
    ("a Vault policy", &["path"]),
    ("a Consul policy", &["key_prefix", "service_prefix", "node_prefix", "agent_prefix", "session_prefix"]),
    ("a Nomad ACL policy", &["namespace", "node", "agent", "operator", "quota", "host_volume"]),
    ("a node pool specification", &["node_pool"]),
    ("a Nomad variable's specification", &["items"]),
    ("a Terraform or Packer file", &["provider", "terraform", "resource", "packer", "source"]),
];

impl fmt::Display for Unfit {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Empty => f.write_str("the file is empty"),
            Self::Unexpanded(tool) => write!(f, "{tool} must expand this file first"),
            Self::Other(what) => write!(f, "this is {what}, not a jobspec"),
        }
    }
}

impl Unfit {
    /// What a person who names such a file is told.
    pub(crate) fn report(self) -> Report {
        let (status, code, help) = match self {
            Self::Empty => (Status::Invalid, "empty-file", "There is nothing to check in it."),
            Self::Unexpanded(_) => (
                Status::Unknown,
                "unexpanded-file",
                "Nomad never sees this text. Check what that tool makes of it, as in `… | wadi check --mode job -`. \
                 To check the file as it is, give `--mode`.",
            ),
            Self::Other(_) => (Status::Invalid, "not-a-jobspec", "Wadi checks jobspecs, templates and packs."),
        };
        let (mut diagnostic, mut report) = (Diagnostic::default(), Report::default());
        (diagnostic.code, diagnostic.title, diagnostic.help) = (code.into(), self.to_string(), help.into());
        (report.status, report.diagnostics) = (status, vec![diagnostic]);
        report
    }
}

pub(super) fn is_named_as_jobspec(path: &Path) -> bool {
    let name = path.to_string_lossy().to_ascii_lowercase();
    [".nomad", ".nomad.hcl", ".job"].iter().any(|ending| name.ends_with(ending))
}

pub(crate) fn recognize(path: &Path, text: &str, neighbours: &mut Neighbours) -> Recognized {
    let kind = kind_by_name(path);
    if kind == Some(Kind::Scenario) {
        return of_json(path, text);
    } else if text.trim_start_matches('\u{feff}').trim().is_empty() {
        return kind.map_or(Recognized::Unknown, |_| Recognized::Unfit(Unfit::Empty));
    }
    let layers = Layers::of(text);
    let holds_job = match kind {
        // A slip before the job, such as an open heredoc, must not hide it.
        Some(Kind::Job) => text.lines().any(opens_job) || has_job(&layers) || has_task(&layers),
        _ => has_job(&layers),
    };
    let expander = || holds_job.then(|| expanders::of_jobspec(path, text, &layers)).flatten();
    if (holds_job || kind == Some(Kind::Template))
        && let Some(tool) = neighbours.expander_of(path).or_else(expander)
    {
        return Recognized::Unfit(Unfit::Unexpanded(tool));
    }
    match kind {
        // A template may write a jobspec.
        Some(Kind::Template) if !holds_job || layers.code.contains("{{") => Recognized::Input(Kind::Template),
        _ if holds_job => Recognized::Input(Kind::Job),
        Some(_) => match other_file(&layers) {
            Some(what) => Recognized::Unfit(Unfit::Other(what)),
            None if is_named_as_jobspec(path) => Recognized::Input(Kind::Job),
            None => Recognized::Unknown,
        },
        None => Recognized::Unknown,
    }
}

fn of_json(path: &Path, text: &str) -> Recognized {
    let first_key =
        text.trim_start_matches('\u{feff}').trim_start().strip_prefix('{').and_then(|rest| rest.split('"').nth(1));
    match first_key {
        Some("job" | "variable" | "locals") if text.contains("\"job\"") && text.contains("\"driver\"") => {
            Recognized::Input(Kind::Job)
        }
        Some("Job") if text.contains("\"TaskGroups\"") => {
            Recognized::Unfit(Unfit::Other("a job in the JSON of Nomad's API"))
        }
        _ if path.to_string_lossy().ends_with(".wadi.json") || has_scenario_fields(text) => {
            Recognized::Input(Kind::Scenario)
        }
        _ => Recognized::Unknown,
    }
}

/// Whether a line starts a `job` block, if only badly.
pub(super) fn opens_job(line: &str) -> bool {
    line.trim_start_matches('\u{feff}').strip_prefix("job").is_some_and(|rest| {
        let label = rest.trim_start();
        label.starts_with(['"', '{']) || rest.starts_with([' ', '\t']) && !label.starts_with('=') && label.contains('{')
    })
}

/// Whether the text begins as a jobspec or a template of one does, and has a `job` block.
fn has_job(layers: &Layers) -> bool {
    let start = layers.code.trim_start();
    let begins_well = ["job", "variable", "variables", "locals"].contains(&first_word(start))
        || ["[[", "{{", "{%", "{ ", "%{"].iter().any(|mark| start.starts_with(mark));
    begins_well && layers.code.lines().any(|line| opens_job(line.trim_start()))
}

fn has_task(layers: &Layers) -> bool {
    ["task", "driver"].iter().all(|word| layers.code.lines().any(|line| first_word(line.trim_start()) == *word))
}

fn other_file(layers: &Layers) -> Option<&'static str> {
    let lines = layers.top_level();
    let has = |word: &str| lines.iter().any(|(first, _)| *first == word);
    let has_block = |word: &&str| lines.contains(&(*word, true));
    if lines.iter().any(|(_, is_block)| *is_block) {
        let is_volume_or_agent = OTHER_FILES[..2].iter().find(|(_, words)| words.iter().any(|word| has(word)));
        is_volume_or_agent.or(OTHER_FILES.iter().find(|(_, words)| words.iter().any(has_block))).map(|(what, _)| *what)
    } else if has("plugin_id") {
        Some(OTHER_FILES[0].0)
    } else {
        (!lines.is_empty()).then_some("a file of variables or settings")
    }
}
