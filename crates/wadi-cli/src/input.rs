//! Makes a scenario of whatever the person names.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Context, Result, bail, ensure};
use wadi_scenario::{JOB_FILE, MAX_SCENARIO_BYTES, Mode, Scenario, TEMPLATE_FILE, permalink};
use wadi_stores::import::Import;

use crate::arguments::{Kind, Settings};
use crate::{discover, disk, side_files};

/// A scenario, and where its parts came from.
#[derive(Default)]
pub(crate) struct Input {
    pub(crate) scenario: Scenario,
    /// The input's name in messages.
    pub(crate) label: String,
    /// By their names in the scenario, the files that lie on disk as they are.
    pub(crate) paths: BTreeMap<String, PathBuf>,
    /// The scenario's own file, which holds all other files.
    pub(crate) document: Option<PathBuf>,
    pub(crate) is_link: bool,
    bytes_read: usize,
}

fn is_link(path: &Path) -> bool {
    let has_version =
        |(_, fragment): (&str, &str)| fragment.starts_with(|c: char| c.is_ascii_digit()) && fragment.contains('=');
    path.to_str().and_then(|text| text.split_once("#v")).is_some_and(has_version) && !path.exists()
}

impl Input {
    pub(crate) fn load(path: &Path, settings: &Settings) -> Result<Self> {
        let mut input = Self { label: disk::label(path), ..Self::default() };
        if is_link(path) {
            input.open_link(&path.to_string_lossy())?;
        } else if path.is_dir() {
            ensure!(
                matches!(settings.mode, None | Some(Kind::Pack)),
                "{} is a folder, which only a pack is",
                input.label
            );
            input.open_pack(path)?;
        } else {
            input.open_file(path, settings.mode)?;
        }
        input.apply(settings)?;
        Ok(input)
    }

    /// Like [`load`](Self::load), but an option that the input has no use for is an error.
    pub(crate) fn load_alone(path: &Path, settings: &Settings) -> Result<Self> {
        let input = Self::load(path, settings)?;
        settings.misplaced(input.scenario.mode).map_or(Ok(input), |reason| bail!(reason))
    }

    /// How messages name one of the scenario's files.
    pub(crate) fn label_of(&self, name: &str) -> String {
        self.paths.get(name).map_or_else(|| name.to_owned(), |path| disk::label(path))
    }

    fn open_link(&mut self, link: &str) -> Result<()> {
        (self.scenario, self.label, self.is_link) = (permalink::decode(link)?, "the link".to_owned(), true);
        Ok(())
    }

    fn open_file(&mut self, path: &Path, kind: Option<Kind>) -> Result<()> {
        let text = disk::read_text(path)?;
        match kind.unwrap_or_else(|| discover::kind_of(path, &text)) {
            Kind::Scenario if !text.contains('{') && is_link(Path::new(&text)) => self.open_link(&text)?,
            Kind::Scenario => {
                self.scenario = Scenario::from_json(&text).with_context(|| self.label.clone())?;
                self.document = Some(path.to_owned());
            }
            Kind::Template => self.add(TEMPLATE_FILE, path, text)?,
            Kind::Job => {
                self.scenario.mode = Mode::Job;
                let beside = side_files::named_by(&text, path.parent().unwrap_or(path));
                self.add(JOB_FILE, path, text)?;
                self.add_texts(beside?)?;
            }
            Kind::Pack => bail!("{} is a file, and a pack is a folder", self.label),
        }
        Ok(())
    }

    fn open_pack(&mut self, folder: &Path) -> Result<()> {
        ensure!(
            discover::is_pack(folder),
            "{} is not a pack: it has no metadata.hcl. `wadi check` searches folders",
            self.label
        );
        self.scenario.mode = Mode::Pack;
        let variables =
            std::env::vars_os().filter_map(|(name, value)| Some((name.into_string().ok()?, value.into_string().ok()?)));
        self.scenario.env.extend(variables.filter(|(name, _)| name.starts_with("NOMAD_PACK_VAR_")));
        for (name, path) in side_files::under(folder, |_| true)? {
            // Pictures and the like may lie beside a pack, but all in `templates/` is rendered.
            if name.split('/').any(|step| step == "templates") || name.ends_with(".hcl") {
                self.add(&name, &path, disk::read_text(&path)?)?;
            } else {
                self.add_texts(vec![(name, path)])?;
            }
        }
        Ok(())
    }

    fn add(&mut self, name: &str, path: &Path, text: String) -> Result<()> {
        self.bytes_read += text.len();
        ensure!(
            self.bytes_read <= MAX_SCENARIO_BYTES,
            "the files of {} pass the limit of {} MiB",
            self.label,
            MAX_SCENARIO_BYTES >> 20
        );
        self.scenario.files.insert(name.to_owned(), text);
        self.paths.insert(name.to_owned(), path.to_owned());
        Ok(())
    }

    /// Adds the files that are text and whose names are free.
    fn add_texts(&mut self, files: Vec<(String, PathBuf)>) -> Result<()> {
        for (name, path) in files {
            if !self.scenario.files.contains_key(&name)
                && let Ok(text) = String::from_utf8(disk::read_bytes(&path)?)
            {
                self.add(&name, &path, text)?;
            }
        }
        Ok(())
    }

    fn apply(&mut self, settings: &Settings) -> Result<()> {
        for path in &settings.stores {
            self.add_stores(path).with_context(|| format!("--stores {}", disk::label(path)))?;
        }
        for (name, path) in &settings.files {
            self.add(name, Path::new(path), disk::read_text(Path::new(path))?)?;
        }
        self.scenario.env.extend(settings.env.iter().cloned());
        if self.scenario.mode == Mode::Template {
            settings.template.apply_to(&mut self.scenario.options);
            return Ok(());
        }
        self.scenario.vars.extend(settings.vars.iter().cloned());
        for path in &settings.var_files {
            let name = self.name_for(path);
            self.add(&name, path, disk::read_text(path)?)?;
            self.scenario.var_files.push(name);
        }
        if self.scenario.mode == Mode::Pack {
            self.scenario.var_sources.extend(settings.var_sources.iter().cloned());
        }
        Ok(())
    }

    fn add_stores(&mut self, path: &Path) -> Result<()> {
        let import = Import::parse(&disk::read_text(path)?)?;
        ensure!(!import.needs_vault_path(), "a reply of Vault does not name its path; use `wadi import --vault-path`");
        import.apply(Arc::make_mut(&mut self.scenario.stores), &mut self.scenario.env, "")?;
        Ok(())
    }

    /// The name under which a file is in the scenario already, or else a free one.
    fn name_for(&self, path: &Path) -> String {
        let real = path.canonicalize().ok();
        if let Some((name, _)) =
            self.paths.iter().find(|(_, known)| real.is_some() && known.canonicalize().ok() == real)
        {
            return name.clone();
        }
        let mut name = path.file_name().unwrap_or(path.as_os_str()).to_string_lossy().into_owned();
        while self.scenario.files.contains_key(&name) {
            name.insert_str(0, "vars/");
        }
        name
    }
}
