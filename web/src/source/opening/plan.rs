//! Works out what opened files and folders come to: which of them is to be rendered, and what the others are called.

use std::collections::BTreeMap;

use wadi_scenario::{JOB_FILE, Mode, Scenario, TEMPLATE_FILE};

use crate::source::recognition::{FileKind, file_name, is_var_file, kind_of, paths_read_by};
use crate::state::PACK_METADATA;

pub(super) type Texts = BTreeMap<String, String>;

const PACK_TEMPLATES: &str = "templates/";

/// Something among the files that could be opened.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) struct Openable {
    /// None for a scenario, which has its own.
    pub(super) mode: Option<Mode>,
    /// For a pack, that of its folder, with the last slash.
    pub(super) path: String,
}

impl Openable {
    pub(super) fn name(&self) -> &str {
        if self.path.is_empty() { "the pack" } else { self.path.trim_end_matches('/') }
    }
}

/// A scenario with the opened files in it.
pub(super) struct Arrangement {
    pub(super) scenario: Scenario,
    /// What looks like store data and is read by no source.
    pub(super) held_back: Texts,
}

/// The packs, jobs and scenarios among the files, or else the templates. With none, the files belong to `shown`.
pub(super) fn openables(texts: &Texts, shown: &Scenario) -> Vec<Openable> {
    let folders = texts.keys().filter(|path| file_name(path) == PACK_METADATA).map(|path| folder_of(path));
    let folders: Vec<_> = folders.collect();
    let is_inside = |path: &str| folders.iter().any(|folder| path != *folder && path.starts_with(folder));
    // Files chosen one by one, with no template among them, are parts of the pack on show.
    if shown.mode == Mode::Pack && folders == [""] && !texts.keys().any(|path| path.ends_with(".tpl")) {
        return Vec::new();
    }
    let packs = folders.iter().filter(|folder| !is_inside(folder));
    let mut openables: Vec<_> =
        packs.map(|folder| Openable { mode: Some(Mode::Pack), path: folder.to_string() }).collect();
    let (read, mut templates) = (paths_read_in(shown), Vec::new());
    for (path, text) in texts.iter().filter(|(path, _)| !is_inside(path)) {
        let openable = |mode| Openable { mode, path: path.clone() };
        match kind_of(path, text) {
            FileKind::Jobspec => openables.push(openable(Some(Mode::Job))),
            FileKind::Scenario if wanted_as(path, &read).is_none() => openables.push(openable(None)),
            FileKind::Template if shown.mode == Mode::Template && wanted_as(path, &read).is_none() => {
                templates.push(openable(Some(Mode::Template)));
            }
            _ => {}
        }
    }
    if openables.is_empty() { templates } else { openables }
}

/// A openable with the files that lie beside it. Of `shown` it takes the stores alone. An error is a phrase.
pub(super) fn open(openable: &Openable, texts: &Texts, shown: &Scenario) -> Result<Arrangement, String> {
    let text = texts.get(&openable.path).cloned().unwrap_or_default();
    let Some(mode) = openable.mode else {
        let scenario = Scenario::from_json(&text).map_err(|error| error.to_string())?;
        return Ok(Arrangement { scenario, held_back: Texts::new() });
    };
    let mut scenario = Scenario { mode, ..Scenario::default() }.with_stores_of(shown);
    let (folder, rivals) = (folder_of(&openable.path), openables(texts, shown));
    let is_rivals = |path: &str| {
        let holds =
            |rival: &Openable| path == rival.path || rival.mode == Some(Mode::Pack) && path.starts_with(&rival.path);
        rivals.iter().any(|rival| holds(rival) && (mode != Mode::Pack || rival != openable))
    };
    scenario.files.extend(match mode {
        Mode::Template => Some((TEMPLATE_FILE.to_owned(), text)),
        Mode::Job => Some((JOB_FILE.to_owned(), text)),
        Mode::Pack => None,
    });
    let read = paths_read_in(&scenario);
    let mut others = Texts::new();
    for (path, text) in texts {
        let is_read = wanted_as(path, &read).is_some();
        // What lies elsewhere comes along only if it is read, or if it may be a var file and has no other job to go with.
        let name = path
            .strip_prefix(folder)
            .or((is_read || rivals.len() == 1 || is_var_file(path, text, &scenario)).then_some(path));
        // Hidden files hold tokens and the like. A `.env` file goes on, to be offered for import.
        let is_hidden = |name: &str| name.split('/').any(|step| step.starts_with('.') && !step.starts_with(".env"));
        let is_wanted = |name: &&str| is_read || !is_rivals(path) && !is_hidden(name);
        if let Some(name) = name.filter(is_wanted).filter(|name| !scenario.files.contains_key(*name)) {
            others.insert(name.to_owned(), text.clone());
        }
    }
    Ok(add(others, scenario))
}

/// Puts files into a scenario, each under the path by which it is read or at which it belongs.
pub(super) fn add(texts: Texts, mut scenario: Scenario) -> Arrangement {
    let mut read = paths_read_in(&scenario);
    let mode = scenario.mode;
    let given_sources = texts.iter().filter(|(path, _)| mode == Mode::Pack && path.ends_with(".tpl"));
    read.extend(given_sources.flat_map(|(_, text)| paths_read_by(text, mode)).map(str::to_owned));
    let (mut placed, mut doubtful) = (Texts::new(), Texts::new());
    for (path, text) in &texts {
        let is_free = |name: &&str| *name == path || !texts.contains_key(*name) && !placed.contains_key(*name);
        let wanted = wanted_as(path, &read).filter(is_free).map(str::to_owned);
        let is_data = matches!(kind_of(path, text), FileKind::StoreData | FileKind::Scenario);
        if is_data && wanted.is_none() && !(mode == Mode::Pack && path.contains(PACK_TEMPLATES)) {
            doubtful.insert(path.clone(), text.clone());
        } else {
            let name = wanted.or_else(|| home_of(path, &scenario).filter(|name| is_free(&name.as_str())));
            placed.insert(name.unwrap_or_else(|| path.clone()), text.clone());
        }
    }
    scenario.files.extend(placed);
    // A secret's fields may have the names of variables, so the file's name must say so too.
    let (var_files, held_back): (Texts, _) = doubtful
        .into_iter()
        .partition(|(path, text)| path.ends_with("vars.json") && is_var_file(path, text, &scenario));
    scenario.files.extend(var_files);
    Arrangement { scenario, held_back }
}

fn folder_of(path: &str) -> &str {
    &path[..path.len() - file_name(path).len()]
}

fn paths_read_in(scenario: &Scenario) -> Vec<String> {
    scenario.files.values().flat_map(|text| paths_read_by(text, scenario.mode)).map(str::to_owned).collect()
}

/// The path by which a file is read. A file chooser gives names without their folders, and a dropped folder adds its own.
fn wanted_as<'a>(path: &str, read: &'a [String]) -> Option<&'a str> {
    let ends_in = |long: &str, short: &str| long.strip_suffix(short).is_some_and(|folder| folder.ends_with('/'));
    let is_alike = |wanted: &&String| ends_in(wanted, path) || ends_in(path, wanted.trim_start_matches("../"));
    read.iter().find(|wanted| *wanted == path).or_else(|| read.iter().find(is_alike)).map(String::as_str)
}

/// Where a file that came without its folder belongs: over its only namesake, or among a pack's templates.
fn home_of(path: &str, scenario: &Scenario) -> Option<String> {
    let mut namesakes = scenario.files.keys().filter(|name| file_name(name) == path);
    match (namesakes.next(), namesakes.next()) {
        (Some(only), None) => Some(only.clone()),
        _ if scenario.mode == Mode::Pack && !path.contains('/') && path.ends_with(".nomad.tpl") => {
            Some(format!("{PACK_TEMPLATES}{path}"))
        }
        _ if scenario.mode == Mode::Pack && path.starts_with('_') && path.ends_with(".tpl") => {
            Some(format!("{PACK_TEMPLATES}{path}"))
        }
        _ => None,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const JOB: &str = "job \"a\" {\n data = file(\"./conf/a.tpl\")\n count = var.size\n}";
    const REPLY: &str = r#"{"data": {"password": "plum"}}"#;

    fn texts(files: &[(&str, &str)]) -> Texts {
        files.iter().map(|(path, text)| (path.to_string(), text.to_string())).collect()
    }

    fn names(Arrangement { scenario, held_back }: Arrangement) -> String {
        let [files, held_back] = [scenario.files, held_back].map(|it| it.into_keys().collect::<Vec<_>>().join(" "));
        if held_back.is_empty() { files } else { format!("{files}, not {held_back}") }
    }

    /// What each openable among the files comes to.
    fn opened(files: &[(&str, &str)]) -> Vec<String> {
        let (texts, shown) = (texts(files), Scenario::template(""));
        let opened = |it: &Openable| format!("{}: {}", it.name(), names(open(it, &texts, &shown).unwrap()));
        openables(&texts, &shown).iter().map(opened).collect()
    }

    #[test]
    fn a_pack_opens_with_its_dependencies_and_without_its_neighbour() {
        let paths = [
            "r/web/metadata.hcl",
            "r/web/deps/db/metadata.hcl",
            "r/web/templates/a.nomad",
            "r/db/metadata.hcl",
            "r/README",
        ];
        assert_eq!(
            opened(&paths.map(|path| (path, ""))),
            ["r/db: metadata.hcl", "r/web: deps/db/metadata.hcl metadata.hcl templates/a.nomad"]
        );
        let chosen = ["metadata.hcl", "a.nomad.tpl", "_b.tpl", "outputs.tpl"].map(|path| (path, ""));
        assert_eq!(opened(&chosen), ["the pack: metadata.hcl outputs.tpl templates/_b.tpl templates/a.nomad.tpl"]);
    }

    #[test]
    fn a_job_opens_with_its_files_where_it_reads_them() {
        for other in ["x/conf/a.tpl", "conf/a.tpl", "a.tpl"] {
            assert_eq!(opened(&[("x/billing.hcl", JOB), (other, "")]), ["x/billing.hcl: conf/a.tpl job.nomad.hcl"]);
        }
        assert_eq!(
            opened(&[
                ("a.nomad", JOB),
                ("b.nomad", ""),
                ("a.tpl", ""),
                ("a.vars.json", r#"{"size": 2}"#),
                (".token", "")
            ]),
            ["a.nomad: a.vars.json conf/a.tpl job.nomad.hcl", "b.nomad: a.tpl job.nomad.hcl, not a.vars.json"]
        );
        assert_eq!(opened(&[("a.tpl", ""), ("b.tpl", "")]), ["a.tpl: main.tpl", "b.tpl: main.tpl"]);
    }

    #[test]
    fn what_is_opened_inherits_the_stores_alone() {
        let json = r#"{"version":1,"mode":"job","files":{"old":""},"env":{"A":""},"vars":{"a":""},"var_files":["old"],
            "var_sources":["consul:///a"],"acl":true,"stores":{"consul":{"kv":{"a":"b"}}}}"#;
        let (shown, texts) = (Scenario::from_json(json).unwrap(), texts(&[("a.nomad", JOB)]));
        let files = self::texts(&[(JOB_FILE, JOB)]);
        let expected = Scenario { mode: Mode::Job, files, stores: shown.stores.clone(), ..Scenario::default() };
        assert_eq!(open(&openables(&texts, &shown)[0], &texts, &shown).unwrap().scenario, expected);
    }

    #[test]
    fn store_data_becomes_a_source_only_where_it_is_read() {
        let given = texts(&[("reply.json", REPLY), (".env", "A=b"), ("motd", "")]);
        assert_eq!(names(add(given.clone(), Scenario::template(""))), "main.tpl motd, not .env reply.json");
        let reader = Scenario::template(r#"{{ file "/local/reply.json" }}"#);
        assert_eq!(names(add(given, reader)), "local/reply.json main.tpl motd, not .env");
    }
}
