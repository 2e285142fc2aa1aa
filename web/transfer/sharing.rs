//! What a link will hold, and whether that still behaves like the original.

use serde::{Deserialize, Serialize};
use wadi_scenario::assist::Inspection;
use wadi_scenario::{Masking, Report, Scenario, Severity, Status, bug_report, permalink};
use wadi_stores::Entry;

/// The kinds of value that can be masked. Other lists in this module follow their order.
pub const KINDS: [&str; 6] =
    ["Vault secrets", "Nomad variables", "Mocked replies", "Consul values", "Environment", "Variables"];
/// How many names a summary gives before it only counts.
const NAMES_SHOWN: usize = 4;

#[derive(Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub struct Choices {
    // A computed length makes Rust 1.95 crash where another crate updates this struct.
    pub masked: [bool; 6],
    pub without_unread: bool,
}

impl Default for Choices {
    fn default() -> Self {
        let Masking { vault, nomad, replies, consul, env, vars } = Masking::default();
        Self { masked: [vault, nomad, replies, consul, env, vars], without_unread: false }
    }
}

/// What the engine made of a scenario.
pub struct Run {
    pub report: Report,
    pub inspection: Inspection,
}

/// A scenario as it will be shared.
#[derive(Serialize, Deserialize)]
pub struct Prepared {
    pub link: String,
    /// Indented JSON.
    pub scenario: String,
    pub commands: String,
    /// For each of the [`KINDS`], the names of what the link holds, if anything.
    pub held: Vec<String>,
    /// The names of the source files.
    pub files: String,
    /// The names of the entries that no masking covers, such as services.
    pub unmaskable: String,
    /// How many of the original's entries nothing reads.
    pub unread: usize,
}

#[derive(Serialize, Deserialize)]
pub struct Review {
    pub alike: bool,
    /// Says so, or what differs.
    pub finding: String,
    pub bug_report: String,
}

pub fn prepare(original: &Scenario, run: Option<&Run>, choices: Choices, page: &str) -> Prepared {
    let trimmed = run.map_or_else(|| original.clone(), |run| original.without_unread(run.pointers()));
    let [vault, nomad, replies, consul, env, vars] = choices.masked;
    let kept = if choices.without_unread { &trimmed } else { original };
    let shared = kept.masked(Masking { vault, nomad, replies, consul, env, vars });
    let [held @ .., unmaskable] = names_by_kind(&shared).map(summary);
    Prepared {
        link: permalink::encode(page, &shared),
        scenario: shared.to_pretty_json(),
        commands: shared.stores.commands(),
        held: held.into(),
        files: summary(shared.files.keys().cloned().collect()),
        unmaskable,
        unread: original.stores.entries().len() - trimmed.stores.entries().len(),
    }
}

/// The names under each of the [`KINDS`], and last those of all other entries.
fn names_by_kind(scenario: &Scenario) -> [Vec<String>; KINDS.len() + 1] {
    let (mut vault, mut nomad, mut consul, mut others) = (Vec::new(), Vec::new(), Vec::new(), Vec::new());
    let mut replies: Vec<_> = scenario.plugins.keys().cloned().collect();
    let stores = &scenario.stores;
    for entry in stores.entries() {
        match entry {
            Entry::VaultSecret { mount, path } => vault.push(format!("{mount}/{path}")),
            Entry::NomadVariable(at) => nomad.extend(stores.nomad.variables.get(at).map(|it| it.path.clone())),
            Entry::VaultReply(path) => replies.push(path),
            Entry::CaRoots | Entry::CaLeaf(_) => replies.push(entry.label(stores)),
            Entry::ConsulKey(key) => consul.push(key),
            _ => others.push(entry.label(stores)),
        }
    }
    let [env, vars] = [&scenario.env, &scenario.vars].map(|texts| texts.keys().cloned().collect());
    [vault, nomad, replies, consul, env, vars, others]
}

fn summary(mut names: Vec<String>) -> String {
    let more = names.len().saturating_sub(NAMES_SHOWN);
    names.truncate(NAMES_SHOWN);
    if more == 0 { names.join(", ") } else { format!("{} and {more} more", names.join(", ")) }
}

/// Compares the run of what is shared with that of the original. Either is absent if the engine failed on it.
pub fn review(scenario: &Scenario, link: &str, original: Option<&Run>, shared: Option<&Run>) -> Review {
    let (alike, finding) = match original.zip(shared) {
        None => (false, "The engine stopped, so Wadi cannot tell whether the link behaves alike.".to_owned()),
        Some((original, shared)) if original.report == shared.report => {
            (true, "The link behaves alike: it gives the very same result.".to_owned())
        }
        Some((original, shared)) => match difference(original, shared) {
            None => (true, "The link behaves alike: only the values in its result differ.".to_owned()),
            Some(difference) => (false, format!("The link behaves differently: {difference}. Try masking less.")),
        },
    };
    let mut unknown = Report::default();
    unknown.status = Status::Unknown;
    Review { alike, finding, bug_report: bug_report(scenario, shared.map_or(&unknown, |run| &run.report), link) }
}

fn difference(original: &Run, shared: &Run) -> Option<String> {
    let (was, is) = (original.outcome(), shared.outcome());
    let only_in = |one: &Run, other: &Run| {
        let others: Vec<_> = other.problems().collect();
        one.problems().find(|code| !others.contains(code)).map(str::to_owned)
    };
    if was != is {
        Some(format!("it {is}, while yours {was}"))
    } else if let Some(code) = only_in(original, shared) {
        Some(format!("it does not have the problem `{code}`"))
    } else if let Some(code) = only_in(shared, original) {
        Some(format!("it also has the problem `{code}`"))
    } else if !original.missing().eq(shared.missing()) {
        Some("it waits for other data".to_owned())
    } else {
        (!original.course().eq(shared.course())).then(|| "a template takes another branch or loop".to_owned())
    }
}

impl Run {
    fn reports(&self) -> impl Iterator<Item = &Report> {
        std::iter::once(&self.report).chain(self.report.jobs.values())
    }

    /// The store entries that templates and a pack's sources read.
    fn pointers(&self) -> impl Iterator<Item = &str> {
        let passes = self.inspection.templates.iter().flat_map(|template| &template.passes);
        let by_templates = passes.flat_map(|pass| &pass.reads).flat_map(|read| &read.pointers);
        let by_sources = self.report.pack.iter().flat_map(|pack| &pack.sources).flat_map(|source| &source.pointers);
        by_templates.chain(by_sources).map(String::as_str)
    }

    fn outcome(&self) -> &'static str {
        match self.reports().map(|report| report.status).find(|status| *status != Status::Rendered) {
            None | Some(Status::Rendered) => "renders",
            Some(Status::Failed) => "fails",
            Some(Status::Blocked) => "waits for ever",
            Some(Status::Invalid) => "is rejected",
            Some(Status::Unknown) => "has no known result",
        }
    }

    fn problems(&self) -> impl Iterator<Item = &str> {
        let all = self.reports().flat_map(|report| &report.diagnostics);
        all.filter(|problem| problem.severity != Severity::Hint).map(|problem| problem.code.as_ref())
    }

    fn missing(&self) -> impl Iterator<Item = &String> {
        self.reports().flat_map(|report| &report.missing)
    }

    /// Where in the sources each piece of output was written, which is the same for any values that take one path.
    fn course(&self) -> impl Iterator<Item = (&str, usize)> {
        let pieces = self.inspection.templates.iter().flat_map(|template| &template.pieces);
        pieces.map(|piece| (piece.place.file.as_str(), piece.place.start))
    }
}
