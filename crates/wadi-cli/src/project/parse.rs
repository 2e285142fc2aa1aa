//! Reads a project file. Each error names its line.

use std::collections::BTreeSet;
use std::fmt::Display;
use std::path::{Path, PathBuf};
use std::rc::Rc;

use anyhow::{Error, Result, anyhow};
use serde_json::Value;
use toml::Spanned;
use toml::de::{DeTable, DeValue};
use wadi_scenario::{ScenarioError, Status, Target};

use super::{DataSet, Globs, Project, Setup, Usage};
use crate::disk;
use crate::fields::Fields;

const SETUP_KEYS: [&str; 7] = ["stores", "var_files", "var_sources", "deny_warnings", "vars", "files", "allow"];
const TOP_KEYS: [&str; 4] = ["exclude", "snapshots", "jobs", "tests"];
const JOBS_KEYS: [&str; 1] = ["paths"];
const TESTS_KEYS: [&str; 3] = ["paths", "name", "expect"];
/// The fields of a scenario that its input decides.
const NOT_SETTINGS: [&str; 3] = ["version", "mode", "masked_kinds"];

type Item<'a> = Spanned<DeValue<'a>>;

pub(super) fn project(file: &Path, text: &str) -> Result<Project> {
    let root = file.parent().unwrap_or(file).to_owned();
    let project = Project { file: Some(file.to_owned()), root, ..Project::default() };
    let text = text.trim_start_matches('\u{feff}');
    let mut reader = Reader { label: disk::label(&disk::from_here(file)), text, project };
    let top =
        DeTable::parse(text).map_err(|error| reader.error(error.span().unwrap_or(0..0).start, error.message()))?;
    reader.top(top.get_ref())?;
    reader.project.usages.sort_by_key(|usage| usage.line);
    Ok(reader.project)
}

struct Reader<'t> {
    label: String,
    text: &'t str,
    project: Project,
}

impl Reader<'_> {
    fn line(&self, offset: usize) -> usize {
        self.text.bytes().take(offset).filter(|byte| *byte == b'\n').count() + 1
    }

    fn error(&self, offset: usize, reason: impl Display) -> Error {
        anyhow!("{}:{}: {reason}", self.label, self.line(offset))
    }

    fn expected(&self, item: &Item<'_>, what: &str) -> Error {
        self.error(item.span().start, format!("expected {what}"))
    }

    fn usage(&mut self, item: &Item<'_>, complaint: String) -> Rc<Usage> {
        let usage = Rc::new(Usage::new(self.line(item.span().start), complaint));
        self.project.usages.push(usage.clone());
        usage
    }

    fn top(&mut self, table: &DeTable<'_>) -> Result<()> {
        self.project.for_all = self.setup(table, &TOP_KEYS)?;
        self.project.snapshots = table.get("snapshots").map(|item| self.path(item)).transpose()?;
        if let Some(item) = table.get("exclude") {
            self.project.exclude = self.globs(item, false)?;
        }
        for section in table.get("jobs").map_or(&[][..], list) {
            let (globs, setup) = self.section(section, "[[jobs]]", &JOBS_KEYS)?;
            self.project.by_glob.push((globs, setup));
        }
        for section in table.get("tests").map_or(&[][..], list) {
            let (globs, setup) = self.section(section, "[[tests]]", &TESTS_KEYS)?;
            let data_set = DataSet { name: Some(self.name(section)?), expected: self.status(section)?, setup };
            self.project.data_sets.push((globs, data_set));
        }
        Ok(())
    }

    fn section(&mut self, section: &Item<'_>, header: &str, own_keys: &[&str]) -> Result<(Globs, Setup)> {
        let table =
            section.get_ref().as_table().ok_or_else(|| self.expected(section, &format!("a {header} section")))?;
        let known = self.project.usages.len();
        let setup = self.setup(table, own_keys)?;
        // `check` judges what is unused, and does not run data sets.
        if own_keys == TESTS_KEYS {
            self.project.usages.truncate(known);
        }
        let paths = table.get("paths").ok_or_else(|| self.expected(section, &format!("`paths` in this {header}")))?;
        Ok((self.globs(paths, true)?, setup))
    }

    /// It becomes a file's name.
    fn name(&self, section: &Item<'_>) -> Result<String> {
        let item = section.get_ref().get("name").ok_or_else(|| self.expected(section, "`name` in this [[tests]]"))?;
        let name = self.string(item)?;
        let is_plain = !name.is_empty() && name.chars().all(|c| c.is_alphanumeric() || "-_ ".contains(c));
        is_plain.then_some(name).ok_or_else(|| self.expected(item, "a name of letters, digits, spaces, `-` and `_`"))
    }

    fn status(&self, section: &Item<'_>) -> Result<Status> {
        let Some(item) = section.get_ref().get("expect") else { return Ok(Status::Rendered) };
        let all = r#""rendered", "blocked", "failed", "invalid" or "unknown""#;
        serde_json::from_value(json(item)).map_err(|_| self.expected(item, all))
    }

    fn setup(&mut self, table: &DeTable<'_>, own_keys: &[&str]) -> Result<Setup> {
        let mut setup = Setup::default();
        for (key, item) in table.iter() {
            match key.get_ref().as_ref() {
                key if own_keys.contains(&key) => {}
                "stores" => setup.stores = Some(self.each(item, Self::path)?),
                "var_files" => setup.var_files = Some(self.each(item, Self::path)?),
                "var_sources" => setup.var_sources = Some(self.each(item, Self::string)?),
                "deny_warnings" => {
                    let is_denied = item.get_ref().as_bool().ok_or_else(|| self.expected(item, "true or false"))?;
                    setup.deny_warnings = Some(is_denied);
                }
                "allow" => {
                    for item in list(item) {
                        let code = self.string(item)?;
                        let usage =
                            self.usage(item, format!("`{code}` is allowed, but no warning or hint has that code"));
                        setup.allowed.push((code, usage));
                    }
                }
                "vars" => {
                    for (name, item) in self.entries(item)? {
                        let usage = self.usage(item, format!("no job or pack declares the variable `{name}`"));
                        setup.vars.insert(name, (as_typed(item), usage));
                    }
                }
                "files" => {
                    for (name, item) in self.entries(item)? {
                        setup.files.insert(name, self.path(item)?);
                    }
                }
                "env" => {
                    let env = self.entries(item)?.into_iter().map(|(name, item)| (name, Value::from(as_typed(item))));
                    setup.fields.merge(&Fields::one("env", env.collect()));
                }
                name => setup.fields.merge(&self.setting(name, key.span().start, item, own_keys)?),
            }
        }
        Ok(setup)
    }

    /// Any other key is a field of the scenario, which knows its own names and types.
    fn setting(&self, name: &str, offset: usize, item: &Item<'_>, own_keys: &[&str]) -> Result<Fields> {
        let fields = Fields::one(name, json(item));
        if NOT_SETTINGS.contains(&name) {
            return Err(self.unknown(name, offset, None, own_keys));
        }
        let scenario = fields.alone().map_err(|error| match error {
            ScenarioError::Malformed { reason, .. } => self.error(offset, format!("in `{name}`: {reason}")),
            other => self.error(offset, other),
        })?;
        if Target::of(&scenario).is_none() {
            let names: Vec<_> = Target::ALL.iter().map(|target| target.name()).collect();
            return Err(self.expected(item, &format!("one of the targets {}", names.join(", "))));
        }
        let Some(unknown) = scenario.unknown_fields().into_iter().next() else { return Ok(fields) };
        Err(match item.get_ref().get(unknown.name.as_str()) {
            Some(inner) if unknown.name != name => {
                self.unknown(&unknown.name, inner.span().start, unknown.nearest, &[])
            }
            _ => self.unknown(name, offset, unknown.nearest, own_keys),
        })
    }

    fn unknown(&self, name: &str, offset: usize, field: Option<&str>, own_keys: &[&str]) -> Error {
        let elsewhere: BTreeSet<_> = TOP_KEYS.into_iter().chain(TESTS_KEYS).collect();
        let keys = own_keys.iter().copied().chain(SETUP_KEYS.into_iter().filter(|_| !own_keys.is_empty()));
        let distances = keys.chain(field).map(|key| (strsim::osa_distance(&name.to_lowercase(), key), key));
        let advice = match distances.min().filter(|(distance, _)| *distance <= name.len().div_ceil(3)) {
            _ if TOP_KEYS.contains(&name) => "; it belongs at the top of the file, before any section".to_owned(),
            _ if elsewhere.contains(name) => "; it belongs in a [[jobs]] or [[tests]] section".to_owned(),
            Some((_, key)) if !NOT_SETTINGS.contains(&key) => format!("; did you mean `{key}`?"),
            _ => String::new(),
        };
        self.error(offset, format!("unknown key `{name}`{advice}"))
    }

    fn globs(&mut self, item: &Item<'_>, must_match: bool) -> Result<Globs> {
        let mut globs = Globs::default();
        for item in list(item) {
            let text = self.string(item)?;
            let usage = must_match.then(|| self.usage(item, format!("no input matches `{text}`")));
            globs
                .add(&text, usage)
                .map_err(|error| self.error(item.span().start, format!("`{text}`: {}", error.msg)))?;
        }
        Ok(globs)
    }

    fn each<T>(&self, item: &Item<'_>, read: fn(&Self, &Item<'_>) -> Result<T>) -> Result<Vec<T>> {
        list(item).iter().map(|item| read(self, item)).collect()
    }

    fn entries<'a, 'i>(&self, item: &'a Item<'i>) -> Result<Vec<(String, &'a Item<'i>)>> {
        let table = item.get_ref().as_table().ok_or_else(|| self.expected(item, "a table of names and values"))?;
        Ok(table.iter().map(|(name, item)| (name.get_ref().to_string(), item)).collect())
    }

    fn string(&self, item: &Item<'_>) -> Result<String> {
        item.get_ref().as_str().map(String::from).ok_or_else(|| self.expected(item, "text in quotes"))
    }

    fn path(&self, item: &Item<'_>) -> Result<PathBuf> {
        Ok(disk::from_here(&self.project.root.join(self.string(item)?)))
    }
}

/// One value stands for a list of one.
fn list<'a, 'i>(item: &'a Item<'i>) -> &'a [Item<'i>] {
    item.get_ref().as_array().map_or(std::slice::from_ref(item), |items| &items[..])
}

fn json(item: &Item<'_>) -> Value {
    match item.get_ref() {
        DeValue::String(text) => text.as_ref().into(),
        DeValue::Boolean(value) => (*value).into(),
        DeValue::Integer(number) => {
            i64::from_str_radix(number.as_str(), number.radix()).map_or_else(|_| number.as_str().into(), Value::from)
        }
        DeValue::Float(number) => number.as_str().parse().unwrap_or_else(|_| number.as_str().into()),
        DeValue::Datetime(time) => time.to_string().into(),
        DeValue::Array(items) => items.iter().map(json).collect(),
        DeValue::Table(table) => table.iter().map(|(name, item)| (name.get_ref().to_string(), json(item))).collect(),
    }
}

/// The value as one would type it after `-var name=`. JSON is HCL, but for the two sequences that HCL expands.
fn as_typed(item: &Item<'_>) -> String {
    match (item.get_ref(), json(item)) {
        (DeValue::Float(number), _) => number.as_str().to_owned(),
        (_, Value::String(text)) => text,
        (_, other) => other.to_string().replace("${", "$${").replace("%{", "%%{"),
    }
}
