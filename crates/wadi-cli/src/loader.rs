//! Makes a scenario of whatever the person names.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Context, Result, anyhow, bail, ensure};
use wadi_scenario::{JOB_FILE, Mode, Scenario, TEMPLATE_FILE, permalink};
use wadi_stores::import::Import;

use crate::arguments::{Kind, Settings};
use crate::input::Input;
use crate::side_files::{self, Folders};
use crate::{discover, disk};

/// The environment variable that does what `--allow-unset-vars` does.
const ALLOW_UNSET: &str = "NOMAD_PACK_ALLOW_UNSET_VARS";

/// Loads any number of inputs, and reads what they share only once.
pub(crate) struct Loader<'s> {
    settings: &'s Settings,
    pub(crate) folders: Folders,
    /// The files that options name.
    texts: BTreeMap<PathBuf, Result<String, String>>,
    /// What `--stores` makes of a scenario that has no data of its own.
    supplied: Option<Result<Scenario, String>>,
}

fn is_link(path: &Path) -> bool {
    path.to_str().is_some_and(permalink::is_link) && !path.exists()
}

impl<'s> Loader<'s> {
    pub(crate) fn new(settings: &'s Settings) -> Self {
        Self { settings, folders: Folders::default(), texts: BTreeMap::new(), supplied: None }
    }

    /// One input with all its files. An option that it has no use for is an error.
    pub(crate) fn load_alone(path: &Path, settings: &'s Settings) -> Result<Input> {
        let mut input = Self::new(settings).load(path)?;
        input.read_the_rest();
        settings.misplaced(input.scenario.mode).map_or(Ok(input), |reason| bail!(reason))
    }

    pub(crate) fn load(&mut self, path: &Path) -> Result<Input> {
        let mut input = Input::named(disk::label(path));
        if is_link(path) {
            open_link(&mut input, &path.to_string_lossy())?;
        } else if path.is_dir() {
            let may_be_pack = matches!(self.settings.mode, None | Some(Kind::Pack));
            ensure!(may_be_pack, "{} is a folder, which only a pack is", input.label);
            open_pack(&mut input, path)?;
        } else {
            self.open_file(&mut input, path)?;
        }
        self.apply_settings(&mut input)?;
        Ok(input)
    }

    fn open_file(&mut self, input: &mut Input, path: &Path) -> Result<()> {
        let text = disk::read_text(path)?;
        match self.settings.mode.unwrap_or_else(|| discover::kind_of(path, &text)) {
            Kind::Scenario if !text.contains('{') && is_link(Path::new(&text)) => open_link(input, &text),
            Kind::Scenario => {
                input.scenario = Scenario::from_json(&text).with_context(|| input.label.clone())?;
                input.document = Some(path.to_owned());
                Ok(())
            }
            Kind::Template => input.add(TEMPLATE_FILE, path, text),
            Kind::Job => self.open_job(input, path, &text),
            Kind::Pack => bail!("{} is a file, and a pack is a folder", input.label),
        }
    }

    fn open_job(&mut self, input: &mut Input, path: &Path, jobspec: &str) -> Result<()> {
        input.scenario.mode = Mode::Job;
        input.add(JOB_FILE, path, jobspec.to_owned())?;
        let files = self.folders.side_files(jobspec, path.parent().unwrap_or(path));
        files.named.iter().for_each(|(name, path)| input.add_if_possible(name, path));
        input.unread = files.matching;
        if side_files::reports_missing_files(jobspec) {
            // A template's `source` is one of these.
            jobspec.split('"').for_each(|quoted| input.read_unread(quoted));
        } else {
            input.read_the_rest();
        }
        Ok(())
    }

    fn read(&mut self, path: &Path) -> Result<String> {
        let read = |path: &PathBuf| disk::read_text(path).map_err(|error| format!("{error:#}"));
        self.texts.entry(path.to_owned()).or_insert_with_key(read).clone().map_err(|error| anyhow!(error))
    }

    fn apply_settings(&mut self, input: &mut Input) -> Result<()> {
        let settings = self.settings;
        self.add_stores(&mut input.scenario)?;
        for (name, path) in &settings.files {
            input.add(name, Path::new(path), self.read(Path::new(path))?)?;
        }
        input.scenario.env.extend(settings.env.iter().cloned());
        if input.scenario.mode == Mode::Template {
            settings.template.apply_to(&mut input.scenario.options);
            return Ok(());
        }
        input.scenario.vars.extend(settings.vars.iter().cloned());
        let is_pack = input.scenario.mode == Mode::Pack;
        for given in &settings.var_files {
            let paths = match given.to_str() {
                Some(list) if is_pack && !given.exists() => comma_separated(list).map(Path::new).collect(),
                _ => vec![given.as_path()],
            };
            for path in paths {
                let name = name_for(input, path);
                input.add(&name, path, self.read(path)?)?;
                input.scenario.var_files.push(name);
            }
        }
        if is_pack {
            let urls = settings.var_sources.iter().flat_map(|list| comma_separated(list));
            input.scenario.var_sources.extend(urls.map(String::from));
            if settings.pack.allow_unset_vars {
                input.scenario.env.insert(ALLOW_UNSET.into(), "1".into());
            }
        }
        Ok(())
    }

    fn add_stores(&mut self, scenario: &mut Scenario) -> Result<()> {
        if scenario.stores != Arc::default() {
            return self.import_stores(scenario);
        }
        let supplied = self.supplied.take().unwrap_or_else(|| {
            let mut empty = Scenario::default();
            self.import_stores(&mut empty).map(|()| empty).map_err(|error| format!("{error:#}"))
        });
        let Scenario { stores, env, .. } = self.supplied.insert(supplied).clone().map_err(|error| anyhow!(error))?;
        scenario.stores = stores;
        scenario.env.extend(env);
        Ok(())
    }

    fn import_stores(&mut self, scenario: &mut Scenario) -> Result<()> {
        const NO_PATH: &str = "a reply of Vault does not name its path; use `wadi import --vault-path`";
        for path in &self.settings.stores {
            let imported = self.read(path).and_then(|text| {
                let import = Import::parse(&text)?;
                ensure!(
                    !import.is_guess(),
                    "this is not store data; for a Vault secret's fields, use `wadi import --vault-path`"
                );
                ensure!(!import.needs_vault_path(), NO_PATH);
                Ok(import.apply(Arc::make_mut(&mut scenario.stores), &mut scenario.env, "")?)
            });
            imported.with_context(|| format!("--stores {}", disk::label(path)))?;
        }
        Ok(())
    }
}

/// As nomad-pack reads an option that may be repeated.
fn comma_separated(list: &str) -> impl Iterator<Item = &str> {
    list.trim().split(',')
}

fn open_link(input: &mut Input, link: &str) -> Result<()> {
    (input.scenario, input.label, input.is_link) = (permalink::decode(link)?, "the link".to_owned(), true);
    Ok(())
}

fn open_pack(input: &mut Input, folder: &Path) -> Result<()> {
    let label = &input.label;
    ensure!(discover::is_pack(folder), "{label} is not a pack: it has no metadata.hcl. `wadi check` searches folders");
    input.scenario.mode = Mode::Pack;
    let variables =
        std::env::vars_os().filter_map(|(name, value)| Some((name.into_string().ok()?, value.into_string().ok()?)));
    input.scenario.env.extend(variables.filter(|(name, _)| name.starts_with("NOMAD_PACK_VAR_") || name == ALLOW_UNSET));
    // Pictures and the like may lie beside a pack, but all in `templates/` is rendered.
    let is_needed = |name: &str| name.split('/').any(|step| step == "templates") || name.ends_with(".hcl");
    let (needed, others): (Vec<_>, Vec<_>) =
        side_files::under(folder).into_iter().partition(|(name, _)| is_needed(name));
    for (name, path) in needed {
        input.add(&name, &path, disk::read_text(&path)?)?;
    }
    others.iter().for_each(|(name, path)| input.add_if_possible(name, path));
    Ok(())
}

/// The name under which a file is in the scenario already, or else a free one.
fn name_for(input: &Input, path: &Path) -> String {
    let real = path.canonicalize().ok();
    if let Some((name, _)) = input.paths.iter().find(|(_, known)| real.is_some() && known.canonicalize().ok() == real) {
        return name.clone();
    }
    let mut name = path.file_name().unwrap_or(path.as_os_str()).to_string_lossy().into_owned();
    while input.scenario.files.contains_key(&name) || input.unread.iter().any(|matches| matches.get(&name).is_some()) {
        name.insert_str(0, "vars/");
    }
    name
}
