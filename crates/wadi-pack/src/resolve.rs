//! Gives every variable its value: the default, then the sources in order, the environment, var files and flags.

use std::collections::BTreeMap;

use wadi_hcl::{Library, Scope, Value};
use wadi_scenario::Scenario;
use wadi_template::Budget;
use wadi_template::strconv::{parse_bool, quote};

use crate::folder::{self, VARIABLES};
use crate::overrides::{self, Assignment};
use crate::variable::{self, Validation, pay_for_typing};
use crate::{
    Error, ErrorKind, Fetched, Ignored, Offer, Origin, Pack, Refusal, Source, Variable, context, message, pack,
};

/// The environment variable that does what `--allow-unset-vars` does.
const ALLOW_UNSET: &str = "NOMAD_PACK_ALLOW_UNSET_VARS";
/// Errors past this many are left out.
const MAX_ERRORS: usize = 50;
/// What looking for one variable in one source costs.
const STEPS_PER_LOOKUP: u64 = 100;

/// A pack with its variables, as far as they could be worked out.
#[derive(Default)]
pub struct Resolved {
    /// The root, and then its dependencies, depth first.
    pub packs: Vec<Pack>,
    /// One for each of the scenario's `var_sources`, once they have been read.
    pub sources: Vec<Fetched>,
    pub ignored: Vec<Ignored>,
    /// Those of the step at which nomad-pack stops. It renders only when there are none.
    pub errors: Vec<Error>,
}

/// Indices into [`Resolved::packs`] and that pack's variables.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct VariableId {
    pub pack: usize,
    pub index: usize,
}

impl Resolved {
    pub fn variable(&self, id: VariableId) -> &Variable {
        &self.packs[id.pack].variables[id.index]
    }

    pub fn variables(&self) -> impl Iterator<Item = (VariableId, &Variable)> {
        self.packs.iter().enumerate().flat_map(|(pack, Pack { variables, .. })| {
            variables.iter().enumerate().map(move |(index, variable)| (VariableId { pack, index }, variable))
        })
    }

    /// What `--var` calls a variable: `port`, or `cache.port` for a dependency's.
    pub fn flag_name(&self, id: VariableId) -> String {
        format!("{}{}", self.prefix(id.pack), self.variable(id).name)
    }

    /// What the flags for a pack's variables begin with.
    fn prefix(&self, pack: usize) -> String {
        let below_root = self.packs[pack].id.get(self.packs[0].id.len() + 1..);
        below_root.map(|path| format!("{path}.")).unwrap_or_default()
    }
}

pub fn resolve(scenario: &Scenario, budget: &mut Budget) -> Resolved {
    let scope = Scope::on_budget(budget.clone());
    let mut resolver = Resolver { scenario, scope: &scope, resolved: Resolved::default(), by_name: BTreeMap::new() };
    let mut errors = resolver.run().err().unwrap_or_default();
    errors.truncate(MAX_ERRORS);
    *budget = scope.use_budget(|left| left.clone());
    Resolved { errors, ..resolver.resolved }
}

struct Resolver<'a> {
    scenario: &'a Scenario,
    scope: &'a Scope<'a>,
    resolved: Resolved,
    /// By the name of the flag.
    by_name: BTreeMap<String, VariableId>,
}

type Step = Result<(), Vec<Error>>;

fn stop_at(errors: impl IntoIterator<Item = Error>) -> Step {
    let errors: Vec<_> = errors.into_iter().take(MAX_ERRORS).collect();
    if errors.is_empty() { Ok(()) } else { Err(errors) }
}

impl Resolver<'_> {
    fn run(&mut self) -> Step {
        let Scenario { files, var_sources, var_files, .. } = self.scenario;
        let sources = var_sources.iter().enumerate().map(|(index, url)| Source::parse(index, url));
        let sources = sources.collect::<Result<Vec<_>, _>>();
        let loaded = pack::load(files, self.scope).map(|packs| self.resolved.packs = packs);
        // Declaring comes before its turn, so that the variables are known even where a source's URL is wrong.
        let declared = self.declare();
        let sources = sources.and_then(|sources| loaded.map(|()| sources)).map_err(|error| vec![error])?;
        let missing = var_files.iter().enumerate().find(|(_, path)| folder::find(files, path).is_none());
        stop_at(missing.map(|(index, path)| {
            let message =
                format!("error loading variable file {}: stat {path}: no such file or directory", quote(path));
            Error::new(ErrorKind::MissingVarFile(index), message)
        }))?;
        declared?;

        self.read_sources(sources).map_err(|error| vec![error])?;
        let (unparsed, undeclared) = self.read_overrides();
        let is_stored = |origin: &Origin| matches!(origin, Origin::Store(..));
        stop_at(unparsed.into_iter().chain(self.refusals(|origin| !is_stored(origin))))?;
        stop_at(self.refusals(is_stored).chain(undeclared))?;
        self.check_values()
    }

    fn check_values(&self) -> Step {
        let variables = || self.resolved.variables();
        stop_at(variables().flat_map(|(id, variable)| {
            variable.validations.iter().filter_map(move |rule| validate(id, variable, rule, self.scope).err())
        }))?;
        if !self
            .scenario
            .env
            .get(ALLOW_UNSET)
            .is_some_and(|text| parse_bool(text.as_bytes()).is_ok_and(|allows| allows))
        {
            stop_at(variables().filter_map(|(id, variable)| check_set(id, variable).err()))?;
        }
        let crashing =
            variables().filter(|(_, variable)| variable.value().is_some_and(context::has_null_among_objects));
        let message = "panic: interface conversion: interface {} is nil, not map[string]interface {}";
        stop_at(crashing.map(|(id, _)| Error::new(ErrorKind::NullAmongObjects(id), message)))
    }

    fn declare(&mut self) -> Step {
        let mut errors = Vec::new();
        for pack in &mut self.resolved.packs {
            let path = pack.path(VARIABLES);
            let text = self.scenario.files.get(&path).map_or("", String::as_str);
            let source = pack::open(&path, text, self.scope).map_err(|error| vec![error])?;
            pack.variables = variable::declare(&source, self.scope, &mut errors);
        }
        self.by_name = self.resolved.variables().map(|(id, _)| (self.resolved.flag_name(id), id)).collect();
        stop_at(errors.into_iter().map(Error::from).chain(self.refusals(|_| true)))
    }

    fn read_sources(&mut self, sources: Vec<Source>) -> Result<(), Error> {
        for (index, source) in sources.into_iter().enumerate() {
            let fetched = self.scope.use_budget(|budget| source.fetch(self.scenario, budget))?;
            for variable in self.resolved.packs.iter_mut().flat_map(|pack| &mut pack.variables) {
                self.scope.use_budget(|budget| budget.spend(STEPS_PER_LOOKUP))?;
                let offer = self.scope.use_budget(|budget| fetched.offer(index, variable, budget))?;
                if let Some(offer) = offer {
                    add(variable, offer, self.scope)?;
                }
            }
            self.resolved.sources.push(fetched);
        }
        Ok(())
    }

    /// The errors that nomad-pack finds before it asks the sources, and those that it finds after.
    fn read_overrides(&mut self) -> (Vec<Error>, Vec<Error>) {
        let Scenario { env, var_files, vars, files, .. } = self.scenario;
        let (mut early, mut late) = (Vec::new(), Vec::new());
        for (key, text) in env {
            let name = overrides::name_in_env(key);
            early.extend(name.and_then(|name| self.set(name, text, Origin::Env(key.clone())).err()));
        }
        for (index, path) in var_files.iter().enumerate() {
            let Some((path, text)) = folder::find(files, path) else { continue };
            match overrides::from_file(index, path, text, self.scope) {
                Ok(assignments) => late.extend(assignments.into_iter().filter_map(|line| self.assign(line).err())),
                Err(error) => early.push(error),
            }
        }
        for (name, text) in vars {
            early.extend(self.set(name, text, Origin::Flag(name.clone())).err());
        }
        (early, late)
    }

    fn find(&mut self, name: &str) -> Option<&mut Variable> {
        let id = self.by_name.get(name)?;
        Some(&mut self.resolved.packs[id.pack].variables[id.index])
    }

    fn set(&mut self, name: &str, text: &str, origin: Origin) -> Result<(), Error> {
        let scope = self.scope;
        let Some(variable) = self.find(name) else { return Err(undeclared(name, name, origin)) };
        add(variable, overrides::from_text(variable, name, text, origin, scope), scope)
    }

    fn assign(&mut self, Assignment { name, key, expression, value }: Assignment) -> Result<(), Error> {
        let (origin, scope) = (Origin::File { key: key.clone(), value: expression }, self.scope);
        if let Some(variable) = self.find(&name) {
            return add(variable, Offer::new(origin, None, Ok(value)), scope);
        }
        let (prefix, last) = name.split_at(name.rfind('.').map_or(0, |dot| dot + 1));
        if (0..self.resolved.packs.len()).any(|pack| self.resolved.prefix(pack) == prefix) {
            return Err(undeclared(&name, last, origin));
        }
        self.resolved.ignored.push(Ignored { name, key });
        Ok(())
    }

    /// An error for each refused offer that comes from a chosen origin.
    fn refusals(&self, chosen: impl Fn(&Origin) -> bool + Copy) -> impl Iterator<Item = Error> {
        self.resolved.variables().flat_map(move |(id, variable)| {
            let offers = variable.offers.iter().enumerate().filter(move |(_, offer)| chosen(&offer.origin));
            offers.filter_map(move |(index, offer)| match offer.value.as_ref().err()? {
                Refusal::Expression(error) if error.is_limit() => Some(error.clone().into()),
                refusal => {
                    let message = message::of_refusal(refusal, variable, &offer.origin, &self.resolved.sources);
                    Some(Error::new(ErrorKind::Refused(id, index), message))
                }
            })
        })
    }
}

fn add(variable: &mut Variable, offer: Offer, scope: &Scope) -> Result<(), Error> {
    if let (Some(ty), Ok(value)) = (variable.declared_type(), &offer.value) {
        pay_for_typing(ty, value, scope, &variable.header)?;
    }
    variable.add(offer);
    Ok(())
}

/// `shown` is the part of the name that nomad-pack repeats.
fn undeclared(name: &str, shown: &str, origin: Origin) -> Error {
    let message = format!(
        "Missing base variable declaration to override; There is no variable named {}. An override file can only \
         override a variable that was already declared in a primary configuration file.",
        quote(shown)
    );
    Error::new(ErrorKind::Undeclared { name: name.to_owned(), origin }, message)
}

fn validate(id: VariableId, variable: &Variable, rule: &Validation, scope: &Scope) -> Result<(), Error> {
    let Some(value) = variable.value() else { return Ok(()) };
    let var = Value::object([(variable.name.clone(), value.clone())]);
    let result = rule.condition.evaluate(&scope.with_library(Library::PackValidation).with("var", var))?;
    let (name, condition) = (quote(&variable.name), rule.condition.span().clone());
    match result.as_bool() {
        Some(true) => Ok(()),
        Some(false) => {
            let message = format!("{}: Invalid value for variable; Variable {name}: {}", rule.header, rule.message);
            Err(Error::new(ErrorKind::Invalid { variable: id, condition, message: rule.message.clone() }, message))
        }
        None => {
            let kind = wadi_hcl::ErrorKind::WrongType { expected: wadi_hcl::Type::Bool, actual: result.type_of() };
            let detail = format!("Validation condition for variable {name} must return a boolean.");
            Err(wadi_hcl::Error::new(kind, &condition, "Invalid condition result", detail).into())
        }
    }
}

fn check_set(id: VariableId, variable: &Variable) -> Result<(), Error> {
    if variable.value().is_some_and(|value| !value.is_null()) {
        return Ok(());
    }
    let about = if variable.description.is_empty() { String::new() } else { format!(" ({})", variable.description) };
    Err(Error::new(ErrorKind::Required(id), format!("missing required variable: {}{about}", quote(&variable.name))))
}
