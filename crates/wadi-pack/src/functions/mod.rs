//! The functions that a pack's template can call: nomad-pack's own, and all of sprig under its own names.

mod nomad;
mod own;
mod spew;

use std::collections::BTreeMap;
use std::rc::Rc;
use std::sync::{Arc, LazyLock};

pub use own::{find_meta, find_var};
use wadi_functions::{Group, sprig};
use wadi_scenario::Scenario;
use wadi_stores::{Entry, Stores};
use wadi_template::{Call, Function};

use crate::folder::Files;
use crate::{Pack, TemplateFile, context, sources};

/// A trace tells of this many values from the stores.
const MAX_ORIGINS: usize = 10_000;

/// nomad-pack's own functions. Their examples are written between `[[` and `]]`.
pub static GROUPS: &[Group] = &[
    Group { title: "The pack", functions: own::FUNCTIONS },
    Group { title: "Nomad", functions: nomad::FUNCTIONS },
    Group { title: "Debugging", functions: spew::FUNCTIONS },
];

/// The scenario that the examples of [`GROUPS`] render in, as JSON. An example takes the place of [`EXAMPLE_FILE`].
pub const EXAMPLE_SCENARIO: &str = include_str!("example.json");
pub const EXAMPLE_FILE: &str = "templates/example.txt.tpl";

/// A function that nomad-pack adds to Go's builtins.
pub fn find(name: &str) -> Option<&'static Function> {
    static BY_NAME: LazyLock<BTreeMap<&str, &Function>> = LazyLock::new(|| {
        let functions = sprig::GROUPS.iter().chain(GROUPS).flat_map(|group| group.functions);
        functions.map(|function| (function.name, function)).collect()
    });
    BY_NAME.get(name).copied()
}

/// What the functions reach beyond their arguments.
#[derive(Default)]
pub(crate) struct Surroundings {
    files: Files,
    stores: Arc<Stores>,
    namespace: String,
    /// The set that `tpl` adds its text to, in the order of parsing.
    templates: Rc<[TemplateFile]>,
    stored: Vec<BTreeMap<String, Entry>>,
    /// The store entry behind each mark that a call has set as its origin.
    pub(crate) origins: Vec<Entry>,
}

impl Surroundings {
    pub(crate) fn new(scenario: &Scenario, packs: &[Pack], templates: Rc<[TemplateFile]>) -> Self {
        Self {
            files: scenario.files.clone(),
            stores: scenario.stores.clone(),
            namespace: sources::default_namespace(&scenario.env).to_owned(),
            templates,
            stored: context::stored_entries(packs),
            origins: Vec::new(),
        }
    }
}

/// Notes that a call has read a store entry, and gives the mark that stands for it.
fn note_read(call: &mut Call<'_>, entry: Entry) -> Option<usize> {
    let origins = &mut call.state::<Surroundings>().origins;
    let mark = Some(origins.len()).filter(|mark| *mark < MAX_ORIGINS)?;
    origins.push(entry);
    Some(mark)
}

/// Marks a call's result as having come from a store entry.
fn trace(call: &mut Call<'_>, entry: Entry) {
    if let Some(mark) = note_read(call, entry) {
        call.set_origin(mark);
    }
}
