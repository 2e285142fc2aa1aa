//! What tells one draft from another. It names entries, and never shows their values.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use wadi_scenario::{Mode, Scenario};
use wadi_stores::{Entry, Stores};

use crate::examples;
use crate::source::block_label;
use crate::state::{Document, PACK_METADATA, main_file, mode_name};

const EXCERPT_CHARACTERS: usize = 90;
/// How much of a line is shown before the place where it was changed.
const LEAD_BYTES: usize = 40;

#[derive(Serialize, Deserialize)]
pub(super) struct Description {
    /// Of the mode that was last edited, such as `Job: billing`.
    pub(super) title: String,
    pub(super) origin: String,
    /// The titles of the other modes that hold work.
    pub(super) others: String,
    /// What the last edit changed. Code stands between backticks.
    pub(super) change: String,
}

impl Description {
    /// `None` for work that has had no edit.
    pub(super) fn of(document: &Document) -> Option<Self> {
        let [before, after] = document.last_edit.as_ref()?;
        let modes = document.parked.iter().chain([&document.scenario]);
        let others = modes.filter(|other| other.mode != after.mode && !examples::is_untouched(other));
        Some(Self {
            title: title(after),
            origin: String::clone(&document.origin),
            others: others.map(|other| title(other)).collect::<Vec<_>>().join(", "),
            change: if before == after { String::new() } else { change(before, after) },
        })
    }
}

fn title(scenario: &Scenario) -> String {
    let text = |file| scenario.files.get(file).map_or("", String::as_str);
    let name = match scenario.mode {
        Mode::Template => None,
        Mode::Job => block_label(text(main_file(scenario)), "job"),
        Mode::Pack => pack_name(text(PACK_METADATA)),
    };
    let start = excerpt(name.unwrap_or_else(|| after_comment(text(main_file(scenario)))));
    format!("{}: {}", mode_name(scenario.mode), if start.is_empty() { "empty" } else { &start })
}

fn after_comment(template: &str) -> &str {
    let comment =
        template.trim_start().strip_prefix("{{").and_then(|it| it.trim_start_matches(['-', ' ']).strip_prefix("/*"));
    comment.and_then(|it| it.split_once("*/")?.1.split_once("}}")).map_or(template, |(_, rest)| rest)
}

fn pack_name(metadata: &str) -> Option<&str> {
    let block = metadata.lines().map(str::trim).skip_while(|line| !line.starts_with("pack"));
    block.filter(|line| line.starts_with("name")).find_map(|line| line.split('"').nth(1))
}

fn excerpt(text: &str) -> String {
    let spaced = text.split_ascii_whitespace().flat_map(|word| [' '].into_iter().chain(word.chars()));
    spaced.skip(1).take(EXCERPT_CHARACTERS).collect()
}

fn change(before: &Scenario, after: &Scenario) -> String {
    if let Some(file) = differing(&before.files, &after.files) {
        return match (before.files.get(file), after.files.get(file)) {
            (Some(was), Some(is)) => format!("{file}, {}", changed_line(was, is)),
            _ => file.clone(),
        };
    }
    let in_env = || Some(format!("environment variable {}", differing(&before.env, &after.env)?));
    let in_vars = || Some(format!("variable {}", differing(&before.vars, &after.vars)?));
    let in_stores = changed_entry(&before.stores, &after.stores);
    let in_steps = || (before.steps() != after.steps()).then(|| "a step".to_owned());
    in_stores.or_else(in_steps).or_else(in_env).or_else(in_vars).unwrap_or_else(|| "a setting".to_owned())
}

/// The first key whose value is new, or else the first that is gone.
fn differing<'a, T: PartialEq>(before: &'a BTreeMap<String, T>, after: &'a BTreeMap<String, T>) -> Option<&'a String> {
    let new = after.iter().find(|(key, value)| before.get(*key) != Some(value)).map(|(key, _)| key);
    new.or_else(|| before.keys().find(|key| !after.contains_key(*key)))
}

fn changed_line(was: &str, is: &str) -> String {
    let at = is.floor_char_boundary(was.bytes().zip(is.bytes()).take_while(|(was, is)| was == is).count());
    let start =
        is[..at].rfind('\n').map_or(0, |end| end + 1).max(is.floor_char_boundary(at.saturating_sub(LEAD_BYTES)));
    let number = is[..at].split('\n').count();
    match excerpt(is[start..].lines().next().unwrap_or_default()).replace('`', "\"") {
        line if line.is_empty() => format!("line {number}"),
        line => format!("line {number}: `{line}`"),
    }
}

fn changed_entry(before: &Stores, after: &Stores) -> Option<String> {
    if let Some(key) = differing(&before.consul.kv, &after.consul.kv) {
        return Some(Entry::ConsulKey(key.clone()).label(after));
    }
    let secret = differing(&before.vault.mounts, &after.vault.mounts).and_then(|mount| {
        let path = differing(&before.vault.mounts.get(mount)?.secrets, &after.vault.mounts.get(mount)?.secrets)?;
        Some(Entry::VaultSecret { mount: mount.clone(), path: path.clone() })
    });
    let mut variables = after.nomad.variables.iter().zip(&before.nomad.variables);
    let entry = secret.or_else(|| variables.position(|(is, was)| is != was).map(Entry::NomadVariable));
    entry.map(|entry| entry.label(after)).or_else(|| (before != after).then(|| "the stores".to_owned()))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_job_and_a_pack_go_by_their_names() {
        let mut job = examples::starter(Mode::Job);
        job.files.values_mut().for_each(|text| text.insert_str(0, "# Licence\nvariable \"a\" {}\n"));
        assert_eq!([title(&job), title(&examples::starter(Mode::Pack))], ["Job: shop", "Pack: shop"]);
        assert_eq!(title(&Scenario::template("{{- /* Note */ -}}\n a\n  b")), "Template: a b");
    }

    #[test]
    fn a_change_shows_its_line_but_no_stored_value() {
        let (was, mut is) = (Scenario::template("a\n  b é\nc"), Scenario::template("a\n  b è\nc"));
        assert_eq!(change(&was, &is), "main.tpl, line 2: `b è`");
        is = was.clone();
        std::sync::Arc::make_mut(&mut is.stores).consul.kv.insert("key".into(), "secret".into());
        assert_eq!([change(&was, &is), change(&is, &was)], ["Consul key key"; 2]);
    }
}
