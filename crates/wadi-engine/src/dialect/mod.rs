//! What differs between the tools that run Go templates: their functions, their errors and the words of their manuals.

pub(crate) mod client;
mod denylist;
mod nomad;
mod pack;
mod wording;

use std::collections::BTreeMap;

pub(crate) use denylist::Denylist;
use wadi_scenario::{Mode, Scenario};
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
    sprig_prefix: &'static str,
    /// What the tool has in the place of one of a Nomad template's own functions.
    counterparts: &'static [(&'static str, &'static str)],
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
        let (errors, words) = (&wording::NOMAD_ERRORS, &wording::NOMAD_HELP);
        Self {
            library: &nomad::LIBRARY,
            delimiters: Delimiters { left: "{{", right: "}}" },
            denylist: Denylist::nomad_default(),
            errors,
            words,
        }
    }

    /// That of a pack's own templates.
    pub(crate) fn pack() -> Self {
        let (errors, words) = (&wording::PACK_ERRORS, &wording::PACK_HELP);
        Self {
            library: &pack::LIBRARY,
            delimiters: wadi_pack::DELIMITERS,
            denylist: Denylist::new(Vec::new()),
            errors,
            words,
        }
    }

    /// That of the templates of a scenario's tasks, in any mode.
    pub(crate) fn of_tasks(scenario: &Scenario) -> Self {
        let denylist = scenario.options.function_denylist.clone().map_or_else(Denylist::nomad_default, Denylist::new);
        Self { denylist, ..Self::nomad() }
    }

    /// That of the files that a mode renders itself.
    pub(crate) fn of_mode(mode: Mode) -> Self {
        if mode == Mode::Pack { Self::pack() } else { Self::nomad() }
    }

    pub(crate) fn functions(&self) -> &'static [Listed] {
        (self.library.all)()
    }

    pub(crate) fn listed(&self, name: &str) -> Option<&'static Listed> {
        self.functions().iter().find(|listed| listed.name == name)
    }

    /// A function other than Go's builtins, whether or not it is denied.
    pub(crate) fn find(&self, name: &str) -> Option<&'static Function> {
        (self.library.find)(name)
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
        !wadi_functions::sprig::in_nomad(name) && self.find(name).is_none()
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
