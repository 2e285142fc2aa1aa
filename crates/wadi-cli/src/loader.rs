//! Makes a scenario of whatever the person names, with what the project file and the options add.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::rc::Rc;
use std::sync::Arc;

use anyhow::{Context, Result, anyhow, bail, ensure};
use wadi_scenario::{JOB_FILE, Mode, Scenario, TEMPLATE_FILE, permalink};
use wadi_stores::Stores;

use crate::arguments::{Kind, Settings};
use crate::discover::{self, Neighbours, Recognized};
use crate::disk::{self, Buffers};
use crate::fields::Fields;
use crate::input::Input;
use crate::mock_file::MockFile;
use crate::project::{Projects, Setup};
use crate::side_files::{self, Folders};
use crate::variables;

/// The environment variable that does what `--allow-unset-vars` does.
const ALLOW_UNSET: &str = "NOMAD_PACK_ALLOW_UNSET_VARS";

/// Loads any number of inputs, and reads what they share only once. A new one sees the disk afresh.
pub(crate) struct Loader<'s> {
    pub(crate) settings: &'s Settings,
    pub(crate) buffers: Buffers,
    pub(crate) projects: Projects,
    pub(crate) folders: Folders,
    pub(crate) neighbours: Neighbours,
    /// The files that options name.
    texts: BTreeMap<PathBuf, Result<String, String>>,
    mock_files: BTreeMap<PathBuf, Result<Rc<MockFile>, String>>,
    /// What each list of mock files comes to.
    stores: BTreeMap<Vec<PathBuf>, Arc<Stores>>,
}

fn is_link(path: &Path) -> bool {
    path.to_str().is_some_and(permalink::is_link) && !path.exists()
}

impl<'s> Loader<'s> {
    pub(crate) fn new(settings: &'s Settings, buffers: Buffers) -> Self {
        let projects = Projects::new(settings.project.clone(), buffers.clone());
        let (folders, neighbours, texts, mock_files, stores) = Default::default();
        Self { settings, buffers, projects, folders, neighbours, texts, mock_files, stores }
    }

    /// Lets a text stand in for a source file or a file of mock data.
    pub(crate) fn set_buffer(&mut self, path: &Path, text: String) {
        self.buffers.insert(path, text);
        let is_other = |known: &PathBuf| disk::absolute(known) != disk::absolute(path);
        self.texts.retain(|known, _| is_other(known));
        self.mock_files.retain(|known, _| is_other(known));
        self.stores.clear();
    }

    /// One input with all its files, taken for what its name says. An option that it has no use for is an error.
    pub(crate) fn load_alone(path: &Path, settings: &'s Settings) -> Result<Input> {
        let mut loader = Self::new(settings, Buffers::default());
        let setup = loader.setup_of(path)?;
        let mut input = loader.open(path, true)?;
        loader.apply_settings(&mut input, setup)?;
        input.read_the_rest();
        settings.misplaced(input.scenario.mode).map_or(Ok(input), |reason| bail!(reason))
    }

    pub(crate) fn load(&mut self, path: &Path) -> Result<Input> {
        let setup = self.setup_of(path)?;
        self.load_with(path, setup)
    }

    pub(crate) fn load_with(&mut self, path: &Path, setup: Setup) -> Result<Input> {
        let mut input = self.open(path, false)?;
        self.apply_settings(&mut input, setup)?;
        Ok(input)
    }

    fn setup_of(&mut self, path: &Path) -> Result<Setup> {
        Ok(if is_link(path) { Setup::default() } else { self.projects.of(path)?.setup_of(path) })
    }

    fn open(&mut self, path: &Path, trust_name: bool) -> Result<Input> {
        let mut input = Input::named(disk::label(path), self.buffers.clone());
        if is_link(path) {
            open_link(&mut input, &path.to_string_lossy())?;
        } else if path.is_dir() {
            let may_be_pack = matches!(self.settings.mode, None | Some(Kind::Pack));
            ensure!(may_be_pack, "{} is a folder, which only a pack is", input.label);
            open_pack(&mut input, path)?;
        } else {
            let text = self.buffers.read_text(path)?;
            let mut kind = self.settings.mode.unwrap_or_else(|| discover::kind_of(path, &text));
            let has_other_name = kind != Kind::Job && (trust_name || disk::is_standard_input(path));
            if !self.settings.decide_kind() && !has_other_name {
                match discover::recognize(path, &text, &mut self.neighbours) {
                    Recognized::Input(recognized) => kind = recognized,
                    Recognized::Unfit(unfit) => (kind, input.unfit) = (Kind::Job, Some(unfit)),
                    Recognized::Unknown => {}
                }
            }
            self.open_file(&mut input, path, kind, text)?;
        }
        Ok(input)
    }

    fn open_file(&mut self, input: &mut Input, path: &Path, kind: Kind, text: String) -> Result<()> {
        match kind {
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
        let files = self.folders.side_files(jobspec, path.parent().unwrap_or(path), &self.projects.of(path)?.root);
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
        let read = |path: &PathBuf| self.buffers.read_text(path).map_err(|error| format!("{error:#}"));
        self.texts.entry(path.to_owned()).or_insert_with_key(read).clone().map_err(|error| anyhow!(error))
    }

    fn apply_settings(&mut self, input: &mut Input, mut setup: Setup) -> Result<()> {
        let (settings, is_scenario) = (self.settings, input.document.is_some() || input.is_link);
        if is_scenario {
            setup = setup.only_for_reports();
        }
        let mock_files = self.add_mock_data(&mut input.scenario, &setup)?;
        let own_files = settings.files.iter().map(|(name, path)| (name, Path::new(path)));
        for (name, path) in setup.files.iter().map(|(name, path)| (name, path.as_path())).chain(own_files) {
            input.add(name, path, self.read(path)?)?;
        }
        for (name, text) in mock_files.iter().rev().flat_map(|file| &file.files) {
            input.read_unread(name);
            input.scenario.files.entry(name.clone()).or_insert_with(|| text.clone());
        }
        input.scenario.env.extend(settings.env.iter().cloned());
        settings.target.into_iter().for_each(|target| input.scenario.set_target(target.name().into()));
        settings.assumes_data().into_iter().for_each(|assumes| input.scenario.set_assume_data(assumes));

        if input.scenario.mode == Mode::Template {
            settings.template.apply_to(&mut input.scenario.options);
        } else {
            self.add_var_files(input, setup.var_files.as_deref().unwrap_or_default())?;
            let before = input.scenario.var_files.len();
            self.add_var_files(input, &settings.var_files)?;
            self.add_pack_settings(&mut input.scenario, &setup);
            input.scenario.vars.extend(settings.vars.iter().cloned());
            if !is_scenario {
                let stand_ins = mock_files.iter().flat_map(|file| file.vars.clone()).collect();
                variables::offer(&mut input.scenario, &stand_ins, &setup, before);
            }
        }
        input.setup = setup;
        Ok(())
    }

    fn add_var_files(&mut self, input: &mut Input, given: &[PathBuf]) -> Result<()> {
        for given in given {
            let paths = match given.to_str() {
                Some(list) if input.scenario.mode == Mode::Pack && !given.exists() => {
                    comma_separated(list).map(Path::new).collect()
                }
                _ => vec![given.as_path()],
            };
            for path in paths {
                let name = name_for(input, path);
                input.add(&name, path, self.read(path)?)?;
                input.scenario.var_files.push(name);
            }
        }
        Ok(())
    }

    fn add_pack_settings(&self, scenario: &mut Scenario, setup: &Setup) {
        if scenario.mode == Mode::Pack {
            let urls = self.settings.var_sources.iter().flat_map(|list| comma_separated(list));
            scenario.var_sources.extend(setup.var_sources.iter().flatten().cloned().chain(urls.map(String::from)));
            if self.settings.pack.allow_unset_vars {
                scenario.env.insert(ALLOW_UNSET.into(), "1".into());
            }
        }
    }

    /// From weakest to strongest: the project's stores files, its own settings, and the files of `--stores`.
    fn add_mock_data(&mut self, scenario: &mut Scenario, setup: &Setup) -> Result<Vec<Rc<MockFile>>> {
        let of_project = setup.stores.as_deref().unwrap_or_default();
        let paths = [of_project, &self.settings.stores].concat();
        let named = |position: usize| {
            let option = if position < of_project.len() { "the stores file" } else { "--stores" };
            format!("{option} {}", disk::label(&paths[position]))
        };
        let read = |(position, path): (usize, &PathBuf)| self.mock_file(path).with_context(|| named(position));
        let files = paths.iter().enumerate().map(read).collect::<Result<Vec<_>>>()?;

        let is_shared = *scenario.stores == Stores::default();
        if let Some(stores) = self.stores.get(&paths).filter(|_| is_shared) {
            scenario.stores = stores.clone();
        } else {
            for (position, file) in files.iter().enumerate() {
                file.add_to(&mut scenario.stores).with_context(|| named(position))?;
            }
            self.stores.extend(is_shared.then(|| (paths.clone(), scenario.stores.clone())));
        }
        let mut layers: Vec<_> = files.iter().map(|file| &file.fields).collect();
        layers.insert(of_project.len(), &setup.fields);
        let mut fields = Fields::default();
        layers.into_iter().for_each(|layer| fields.merge(layer));
        fields.apply_to(scenario)?;
        Ok(files)
    }

    fn mock_file(&mut self, path: &Path) -> Result<Rc<MockFile>> {
        let read = |path: &PathBuf| {
            let file = self.buffers.read_text(path).and_then(|text| MockFile::parse(&text));
            file.map(Rc::new).map_err(|error| format!("{error:#}"))
        };
        self.mock_files.entry(path.to_owned()).or_insert_with_key(read).clone().map_err(|error| anyhow!(error))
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
    let is_for_packs = |(name, _): &(String, String)| name.starts_with(variables::PACK_PREFIX) || name == ALLOW_UNSET;
    input.scenario.env.extend(variables::environment().filter(is_for_packs));
    // Pictures and the like may lie beside a pack, but all in `templates/` is rendered.
    let is_needed = |name: &str| name.split('/').any(|step| step == "templates") || name.ends_with(".hcl");
    let (needed, others): (Vec<_>, Vec<_>) =
        side_files::under(folder).into_iter().partition(|(name, _)| is_needed(name));
    for (name, path) in needed {
        let text = input.buffers.read_text(&path)?;
        input.add(&name, &path, text)?;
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
