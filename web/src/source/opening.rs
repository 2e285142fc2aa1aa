//! Gives opened files and folders their mode and their names in the scenario.

use std::collections::BTreeMap;

use wadi_scenario::{JOB_FILE, Mode, Scenario, TEMPLATE_FILE};
use yew::prelude::*;

use crate::state::{Action, Notice, Session};
use crate::ui::{Files, OnFiles, count};

const PACK_METADATA: &str = "metadata.hcl";

type Texts = BTreeMap<String, String>;

/// Opens files as sources, or a scenario file as the scenario.
pub(super) fn opener(session: &Session) -> OnFiles {
    let session = session.clone();
    Callback::from(move |files| open(&session, files))
}

fn open(session: &Session, files: Result<Files, String>) {
    let (left_out, texts) = match files {
        Ok(files) => (files.left_out().unwrap_or_default(), files.texts),
        Err(reason) => return session.notify(Notice::Error(format!("The files were not opened: {reason}."))),
    };
    if let Some((name, text)) = texts.first_key_value().filter(|_| texts.len() == 1)
        && let Ok(scenario) = Scenario::from_json(text)
    {
        return session.open(scenario, name);
    }
    if texts.is_empty() {
        return session.notify(Notice::Error(format!("There was no file to open. {left_out}")));
    }
    let opened = format!("Opened {}. {left_out}", count(texts.len(), "file"));
    let (mode, files) = sort_out(texts);
    session.send(Action::EditIn { mode, change: Box::new(|scenario| add_files(scenario, files)) });
    session.notify(Notice::Undoable(opened));
}

/// Gives files the names that Wadi renders them under, with the mode that they call for, if any.
fn sort_out(texts: Texts) -> (Option<Mode>, Texts) {
    let mut files = without_pack_folder(texts);
    if files.contains_key(PACK_METADATA) {
        return (Some(Mode::Pack), files);
    }
    let mut jobspecs = files.keys().filter(|path| path.ends_with(".nomad") || path.ends_with(".nomad.hcl"));
    let (Some(path), None) = (jobspecs.next().cloned(), jobspecs.next()) else { return (None, files) };
    // Its other files lie beside it.
    let folder = &path[..path.rfind('/').map_or(0, |slash| slash + 1)];
    let jobspec = files.remove(&path).map(|text| (JOB_FILE.to_owned(), text));
    let mut files = relative_to(folder, files);
    files.extend(jobspec);
    (Some(Mode::Job), files)
}

fn without_pack_folder(texts: Texts) -> Texts {
    let folders = texts.keys().filter_map(|path| path.strip_suffix(PACK_METADATA));
    match folders.filter(|folder| folder.is_empty() || folder.ends_with('/')).min_by_key(|folder| folder.len()) {
        Some(folder) => relative_to(&String::from(folder), texts),
        None => texts,
    }
}

fn relative_to(folder: &str, texts: Texts) -> Texts {
    let mut files = Texts::new();
    for (path, text) in texts {
        files.insert(path.strip_prefix(folder).unwrap_or(&path).to_owned(), text);
    }
    files
}

/// Adds opened files to a scenario of their mode.
fn add_files(scenario: &mut Scenario, mut files: Texts) {
    match scenario.mode {
        Mode::Pack if files.contains_key(PACK_METADATA) => {
            *scenario = Scenario { files, vars: Texts::new(), var_files: Vec::new(), ..scenario.clone() };
        }
        Mode::Template
            if files.len() == 1 && files.keys().all(|path| path.ends_with("tpl") || path.ends_with("tmpl")) =>
        {
            scenario.files.extend(files.pop_first().map(|(_, text)| (TEMPLATE_FILE.to_owned(), text)));
        }
        _ => scenario.files.extend(files),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn sorted_out(paths: &[&str]) -> (Option<Mode>, String) {
        let (mode, files) = sort_out(paths.iter().map(|path| (path.to_string(), String::new())).collect());
        (mode, files.into_keys().collect::<Vec<_>>().join(" "))
    }

    #[test]
    fn files_choose_their_mode() {
        let pack = sorted_out(&["web/metadata.hcl", "web/deps/db/metadata.hcl", "web/templates/a.nomad.tpl"]);
        assert_eq!(pack, (Some(Mode::Pack), "deps/db/metadata.hcl metadata.hcl templates/a.nomad.tpl".into()));
        assert_eq!(sorted_out(&["x/app.nomad", "x/conf/a.tpl"]), (Some(Mode::Job), "conf/a.tpl job.nomad.hcl".into()));
        assert_eq!(sorted_out(&["a.nomad", "b.nomad"]), (None, "a.nomad b.nomad".into()));
    }
}
