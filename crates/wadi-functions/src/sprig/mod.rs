//! Sprig 3.3.0, under its own names. A pack uses these; Nomad offers most of them with `sprig_` before the name.
//!
//! The examples are written for Nomad. Without the prefixes, they are those for a pack.

mod casing;
mod cast;
mod certificates;
mod crypto;
mod dates;
mod decimal;
mod dicts;
mod encoding;
mod issuing;
mod lists;
mod locations;
mod must_lists;
mod numbers;
mod patterns;
mod surroundings;
mod text;
mod values;
mod words;

use crate::Group;

pub static GROUPS: &[Group] = &[
    Group { title: "Text", functions: text::FUNCTIONS },
    Group { title: "Case and words", functions: casing::FUNCTIONS },
    Group { title: "Regular expressions and versions", functions: patterns::FUNCTIONS },
    Group { title: "Numbers", functions: numbers::FUNCTIONS },
    Group { title: "Lists", functions: lists::FUNCTIONS },
    Group { title: "Lists", functions: must_lists::FUNCTIONS },
    Group { title: "Maps", functions: dicts::FUNCTIONS },
    Group { title: "Defaults and types", functions: values::FUNCTIONS },
    Group { title: "Encoding", functions: encoding::FUNCTIONS },
    Group { title: "Paths and URLs", functions: locations::FUNCTIONS },
    Group { title: "Dates", functions: dates::FUNCTIONS },
    Group { title: "Dates", functions: dates::UNREPEATABLE },
    Group { title: "Cryptography", functions: crypto::FUNCTIONS },
    Group { title: "Cryptography", functions: certificates::FUNCTIONS },
    Group { title: "Chance and the environment", functions: surroundings::FUNCTIONS },
];

/// Whether Nomad has this function, as `sprig_NAME`. It leaves out those that sprig marks as not repeatable.
pub fn in_nomad(name: &str) -> bool {
    !dates::UNREPEATABLE.iter().chain(surroundings::FUNCTIONS).any(|function| function.name == name)
}
