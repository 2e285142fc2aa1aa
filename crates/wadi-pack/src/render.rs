//! Renders the templates of a pack and its dependencies, which share one set of definitions.

use std::collections::BTreeMap;
use std::rc::Rc;

use wadi_functions::Host;
use wadi_scenario::Scenario;
use wadi_stores::Entry;
use wadi_template::{Budget, Delimiters, Execution, Limit, MissingKey, Options, ParseError, States, Templates, Value};

use crate::folder::{self, OUTPUTS};
use crate::functions::{self, Surroundings};
use crate::pack::STEPS_PER_PARSED_BYTE;
use crate::{Pack, Resolved, context};

pub const DELIMITERS: Delimiters<'static> = Delimiters { left: "[[", right: "]]" };
/// A name that holds this is a helper's, even outside the pack's own `templates/`.
const HELPER: &str = "templates/_";

// A run's record stays in memory, so its size is paid for.
const STEPS_PER_NODE: u64 = 8;
const STEPS_PER_WRITE: u64 = 20;
const STEPS_PER_FILE: u64 = 500;

/// A file that nomad-pack parses as a template.
#[derive(Clone, Debug)]
pub struct TemplateFile {
    /// Its name in the set and in errors, such as `shop/cache/templates/cache.nomad.tpl`.
    pub name: String,
    /// Its path in the scenario.
    pub path: String,
    /// The index of its pack.
    pub pack: usize,
    /// Without a byte order mark.
    pub text: Rc<str>,
}

impl TemplateFile {
    fn new(name: String, path: &str, pack: usize, text: &str) -> Self {
        Self { name, path: path.to_owned(), pack, text: text.strip_prefix('\u{feff}').unwrap_or(text).into() }
    }

    fn is_helper(&self) -> bool {
        self.name.contains(HELPER)
    }

    pub fn is_jobspec(&self) -> bool {
        self.name.ends_with(".nomad.tpl")
    }

    /// The name that `nomad-pack render` prints above its output.
    pub fn output_name(&self) -> String {
        match self.name.split_once("/templates/") {
            Some((pack, file)) => format!("{pack}/{}", file.strip_suffix(".tpl").unwrap_or(file)),
            None => self.name.clone(),
        }
    }

    pub(crate) fn parse_into(&self, templates: &mut Templates) -> Result<(), Box<ParseError>> {
        templates.parse(&self.name, &self.text, DELIMITERS, &functions::find)
    }

    pub(crate) fn parsing_cost(&self) -> u64 {
        STEPS_PER_FILE + self.text.len() as u64 * STEPS_PER_PARSED_BYTE
    }
}

/// One traced run of a file that is no helper.
pub struct Run {
    /// The index of the file.
    pub file: usize,
    pub execution: Execution,
}

#[derive(Default)]
pub struct Rendered {
    /// In the order of their names, and then `outputs.tpl` if there is one.
    pub files: Vec<TemplateFile>,
    pub templates: Templates,
    /// Where there are any, nothing has run.
    pub parse_errors: Vec<ParseError>,
    /// A failure does not keep the next file from running here, though it stops nomad-pack.
    pub runs: Vec<Run>,
    /// `outputs.tpl`, which counts only after `nomad-pack run`. It runs when nothing else has failed.
    pub outputs: Option<Result<Run, Box<ParseError>>>,
    /// The store entry that each origin in a run's record stands for.
    pub origins: Vec<Entry>,
}

pub fn render(resolved: &Resolved, scenario: &Scenario, host: &Host, budget: &mut Budget) -> Result<Rendered, Limit> {
    let mut rendered = Rendered { files: template_files(&resolved.packs, scenario, budget)?, ..Rendered::default() };
    // Of two definitions of one name nomad-pack takes either. Here a pack's own beats its dependency's.
    let mut order: Vec<_> = rendered.files.iter().collect();
    order.sort_by_key(|file| std::cmp::Reverse(file.name.matches('/').count()));
    for file in &order {
        rendered.parse_errors.extend(file.parse_into(&mut rendered.templates).err().map(|error| *error));
    }
    if !rendered.parse_errors.is_empty() {
        return Ok(rendered);
    }

    let mut states = States::default();
    let mut host = host.clone();
    host.env.clone_from(&scenario.env);
    states.set(host);
    states.set(Surroundings::new(scenario, &resolved.packs, order.into_iter().cloned().collect()));
    let contexts = context::of_packs(&resolved.packs);
    for (index, file) in rendered.files.iter().enumerate().filter(|(_, file)| !file.is_helper()) {
        let run = rendered.run(index, contexts[file.pack].clone(), &mut states, budget)?;
        rendered.runs.push(run);
        if budget.remaining() == 0 {
            break;
        }
    }
    let has_failed = rendered.runs.iter().any(|run| run.execution.error.is_some());
    if let Some(text) = scenario.files.get(OUTPUTS).filter(|_| !has_failed) {
        let file = TemplateFile::new(OUTPUTS.into(), OUTPUTS, 0, text);
        let parsed = file.parse_into(&mut rendered.templates);
        rendered.files.push(file);
        let dot = context::of_packs(&resolved.packs).into_iter().next().unwrap_or_default();
        rendered.outputs = match parsed {
            Ok(()) => rendered.run(rendered.files.len() - 1, dot, &mut states, budget).ok().map(Ok),
            Err(error) => Some(Err(error)),
        };
    }
    rendered.origins = std::mem::take(&mut states.get::<Surroundings>().origins);
    Ok(rendered)
}

impl Rendered {
    fn run(&self, file: usize, dot: Value, states: &mut States, budget: &mut Budget) -> Result<Run, Limit> {
        budget.spend(self.templates.node_count() as u64 * STEPS_PER_NODE)?;
        let options = Options { missing_key: MissingKey::Zero, trace: true };
        let execution = self.templates.execute(&self.files[file].name, dot, options, states, budget);
        if execution.error.is_none() {
            budget.spend(execution.record.writes.len() as u64 * STEPS_PER_WRITE)?;
        }
        Ok(Run { file, execution })
    }
}

fn template_files(packs: &[Pack], scenario: &Scenario, budget: &mut Budget) -> Result<Vec<TemplateFile>, Limit> {
    let mut by_name = BTreeMap::new();
    for (index, pack) in packs.iter().enumerate() {
        for path in folder::under(&scenario.files, &pack.folder) {
            let inside = &path[pack.folder.len()..];
            if inside.contains(HELPER) || (inside.starts_with("templates/") && inside.ends_with(".tpl")) {
                let name = format!("{}/{inside}", pack.id.replace('.', "/"));
                let name = folder::clean(name.trim_start_matches('/'));
                let file = TemplateFile::new(name.clone(), path, index, &scenario.files[path]);
                budget.spend(file.parsing_cost())?;
                by_name.insert(name, file);
            }
        }
    }
    Ok(by_name.into_values().collect())
}
