//! What differs between the tools that run Go templates: their functions, their errors and the words of their manuals.

pub(crate) mod client;
mod denylist;
mod nomad;
mod pack;
mod releases;
pub(crate) mod vault_agent;
mod wording;

use std::collections::BTreeMap;

pub(crate) use denylist::Denylist;
use wadi_scenario::{Change, Mode, Scenario, Target};
use wadi_template::syntax::is_name_char;
use wadi_template::{Delimiters, Function};
pub(crate) use wording::{ErrorWording, HelpWords};

use crate::source::loose;

/// Environment variables by name.
pub(crate) type Variables = BTreeMap<String, String>;

/// What Nomad puts before the name of each of sprig's functions.
pub(crate) const SPRIG_PREFIX: &str = "sprig_";

/// One tool's template language, as one client or command is set up.
#[derive(Clone)]
pub(crate) struct Dialect {
    library: &'static Library,
    /// A pack's own templates are the same on all.
    pub(crate) target: Target,
    /// Those that a template has unless it sets others.
    pub(crate) delimiters: Delimiters<'static>,
    pub(crate) denylist: Denylist,
    pub(crate) errors: &'static ErrorWording,
    pub(crate) words: &'static HelpWords,
}

/// The functions of one tool. They are listed on first use, since most renders only look a few up.
struct Library {
    /// A function that the tool adds to Go's builtins.
    find: fn(&str) -> Option<&'static Function>,
    /// Every function, Go's builtins too, in the order of the reference.
    all: fn() -> &'static [Listed],
    /// Which releases have a function. `find` and `all` know those of every release.
    lifetime: fn(&str) -> Lifetime,
    sprig_prefix: &'static str,
    /// What the tool has in the place of one of a Nomad template's own functions.
    counterparts: &'static [(&'static str, &'static str)],
}

/// The releases that have a function.
#[derive(Clone, Copy)]
pub(crate) enum Lifetime {
    Always,
    Since(Change),
    Until(Change),
}

/// A function under the name that a template calls it by.
pub(crate) struct Listed {
    pub(crate) name: String,
    pub(crate) family: String,
    pub(crate) function: &'static Function,
}

impl Dialect {
    /// That of a task's templates, on a client with the default settings.
    pub(crate) fn nomad() -> Self {
        Self::on(Target::default(), None)
    }

    /// That of a target's templates, with the `function_denylist` that is set.
    pub(crate) fn on(target: Target, denylist: Option<&[String]>) -> Self {
        let (errors, words) = match target.is_vault_agent() {
            true => (&vault_agent::ERRORS, &vault_agent::HELP),
            false => (&wording::NOMAD_ERRORS, &wording::NOMAD_HELP),
        };
        let (delimiters, denylist) = (Delimiters { left: "{{", right: "}}" }, Denylist::on(target, denylist));
        Self { library: &nomad::LIBRARY, target, delimiters, denylist, errors, words }
    }

    /// That of a pack's own templates.
    pub(crate) fn pack() -> Self {
        let (errors, words) = (&wording::PACK_ERRORS, &wording::PACK_HELP);
        Self {
            library: &pack::LIBRARY,
            target: Target::default(),
            delimiters: wadi_pack::DELIMITERS,
            denylist: Denylist::new(Vec::new()),
            errors,
            words,
        }
    }

    /// That of the templates of a scenario's tasks, in any mode.
    pub(crate) fn of_tasks(scenario: &Scenario) -> Self {
        Self::on(Target::of(scenario).unwrap_or_default(), scenario.options.function_denylist.as_deref())
    }

    /// That of the files that a mode renders itself.
    pub(crate) fn of_mode(mode: Mode, target: Target) -> Self {
        if mode == Mode::Pack { Self::pack() } else { Self::on(target, None) }
    }

    /// Whether a template belongs to a task, which has variables, a sandbox and a reaction to changes.
    pub(crate) fn has_tasks(&self) -> bool {
        !self.target.is_vault_agent()
    }

    fn offers(&self, name: &str) -> bool {
        match (self.library.lifetime)(name) {
            Lifetime::Always => true,
            Lifetime::Since(change) => self.target.has(change),
            Lifetime::Until(change) => self.lacks(change),
        }
    }

    /// None for a name that no release has.
    pub(crate) fn lifetime(&self, name: &str) -> Option<Lifetime> {
        (self.library.find)(name).map(|_| (self.library.lifetime)(name))
    }

    pub(crate) fn functions(&self) -> impl Iterator<Item = &'static Listed> {
        (self.library.all)().iter().filter(|listed| self.offers(&listed.name))
    }

    pub(crate) fn listed(&self, name: &str) -> Option<&'static Listed> {
        (self.library.all)().iter().find(|listed| listed.name == name && self.offers(name))
    }

    /// A function other than Go's builtins, whether or not it is denied.
    pub(crate) fn find(&self, name: &str) -> Option<&'static Function> {
        (self.library.find)(name).filter(|_| self.offers(name))
    }

    /// What a call of this name runs.
    pub(crate) fn callable(&self, name: &str) -> Option<&'static Function> {
        self.find(name).map(|function| if self.denylist.denies(name) { client::denied() } else { function })
    }

    /// The name here of the function that a Nomad template calls `name`.
    pub(crate) fn name_of(&self, name: &str) -> String {
        match (name.strip_prefix(SPRIG_PREFIX), self.library.counterparts.iter().find(|(nomads, _)| *nomads == name)) {
            (_, Some((_, ours))) => (*ours).to_owned(),
            (Some(bare), _) if !bare.is_empty() => [self.library.sprig_prefix, bare].concat(),
            _ => name.to_owned(),
        }
    }

    /// A function's help as it reads here. Declarations name sprig's functions as Nomad does.
    pub(crate) fn help_of(&self, function: &Function) -> String {
        function.help.replace(SPRIG_PREFIX, self.library.sprig_prefix)
    }

    /// Code written for a Nomad template, with each function that it calls under its name here.
    pub(crate) fn translate(&self, code: &str) -> String {
        let (mut translated, mut copied) = (String::new(), 0);
        for name in loose::names(code).into_iter().filter(|name| name.chars().all(is_name_char)) {
            let span = loose::span_of(name, code);
            translated.extend([&code[copied..span.start], &self.name_of(name)]);
            copied = span.end;
        }
        translated + &code[copied..]
    }

    /// Whether a call of this name shows that a template is written for this tool and no other.
    pub(crate) fn is_particular(&self, name: &str) -> bool {
        name.starts_with(SPRIG_PREFIX) || self.find(name).is_some_and(reads_by_name)
    }

    /// Whether sprig has a function of this name that the tool does not offer.
    pub(crate) fn leaves_out(&self, name: &str) -> bool {
        !wadi_functions::sprig::in_nomad(name) && self.find(name).is_none() && !self.lacks(Change::RepeatableSprig)
    }
}

pub(crate) fn reads_store(function: &Function) -> bool {
    let mut families = wadi_reads::FAMILIES.iter().filter(|(title, _)| *title != "Grouping");
    families.any(|(_, functions)| functions.as_ptr_range().contains(&std::ptr::from_ref(function)))
}

/// Whether the function looks something up by the name or path that it is given.
pub(crate) fn reads_by_name(function: &Function) -> bool {
    reads_store(function) || ["env", "mustEnv", "envOrDefault"].contains(&function.name)
}

/// The functions of one family, each with `prefix` before its name.
fn family(title: String, prefix: &'static str, functions: &'static [Function]) -> impl Iterator<Item = Listed> {
    functions.iter().map(move |function| Listed {
        name: [prefix, function.name].concat(),
        family: title.clone(),
        function,
    })
}

fn sprig_families(prefix: &'static str) -> impl Iterator<Item = Listed> {
    let groups = wadi_functions::sprig::GROUPS.iter();
    groups.flat_map(move |group| family(format!("Sprig: {}", group.title.to_lowercase()), prefix, group.functions))
}
