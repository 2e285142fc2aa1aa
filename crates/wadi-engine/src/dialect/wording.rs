//! How each tool words its errors, and what Wadi's help says where the tools differ.

use std::fmt::Display;

use wadi_template::strconv::quote;

/// Nomad's event names this many of the things that it waits for.
const MISSING_NAMED: usize = 3;

/// A tool's own words for the ways in which a template can end. Each `&str` is the template's name or destination.
pub(crate) struct ErrorWording {
    pub(crate) parse: fn(&str, &dyn Display) -> String,
    pub(crate) execution: fn(&str, &dyn Display) -> String,
    pub(crate) read: fn(&dyn Display) -> String,
    pub(crate) waiting: fn(&[String]) -> String,
    pub(crate) env_file: fn(&str, &dyn Display) -> String,
}

pub(super) static NOMAD_ERRORS: ErrorWording = ErrorWording {
    parse: |name, error| format!("Template failed: {name}: parse: {error}"),
    execution: |name, error| format!("Template failed: {name}: execute: {error}"),
    read: |error| format!("Template failed: {error}"),
    waiting: |missing| match missing.split_at_checked(MISSING_NAMED) {
        Some((named, more @ [_, ..])) => format!("Missing: {}, and {} more", named.join(", "), more.len()),
        _ => format!("Missing: {}", missing.join(", ")),
    },
    env_file: |destination, error| {
        let path = quote(destination);
        format!("Template failed to read environment variables: error parsing env template {path}: {error}")
    },
};

/// nomad-pack passes Go's errors on as they are. Its templates never wait, and set no variables.
pub(super) static PACK_ERRORS: ErrorWording =
    ErrorWording { parse: |_, error| error.to_string(), execution: |_, error| error.to_string(), ..NOMAD_ERRORS };

/// The parts of help texts that depend on the tool. All but `tool` and `text_sources` are whole sentences.
pub(crate) struct HelpWords {
    pub(crate) tool: &'static str,
    /// The things that are always text, as the subject of a sentence.
    pub(crate) text_sources: &'static str,
    pub(crate) absent_key: &'static str,
    pub(crate) changed_dot: &'static str,
    pub(crate) number_types: &'static str,
    pub(crate) printing_a_list: &'static str,
    pub(crate) definitions_in_reach: &'static str,
    pub(crate) reading_variables: &'static str,
    /// Checks speak of Nomad and its tasks. These are the phrases that the tool has others for, the longest first.
    pub(crate) phrases: &'static [(&'static str, &'static str)],
}

impl HelpWords {
    /// Puts the tool's phrases into a text. What stands between backticks may be the person's own, and stays.
    pub(crate) fn rephrase(&self, text: &mut String) {
        let own = |part: &str| self.phrases.iter().fold(part.to_owned(), |part, (usual, own)| part.replace(usual, own));
        let parts = text.split('`').enumerate().map(|(at, part)| if at % 2 == 0 { own(part) } else { part.to_owned() });
        *text = parts.collect::<Vec<_>>().join("`");
    }
}

pub(super) static NOMAD_HELP: HelpWords = HelpWords {
    tool: "Nomad",
    text_sources: "Consul keys and environment variables",
    absent_key: "A key that is absent prints as `<no value>`. It is an error only with `error_on_missing_key`.",
    changed_dot: "Inside `range` and `with`, the dot is the new value. `$` does not lead back to the outer one, because Nomad \
                  leaves it empty. Keep the outer value in a variable.",
    number_types: "Consul keys and environment variables are text, and numbers from `parseJSON` are floats.",
    printing_a_list: "Join its elements, walk them with `range`, or use `toJSON`.",
    definitions_in_reach: "A template can call only what a `define` in its own text names. It cannot call a file or another \
                           `template` block.",
    reading_variables: "The task's environment is read with `env`, not with `$`.",
    phrases: &[],
};

pub(super) static PACK_HELP: HelpWords = HelpWords {
    tool: "nomad-pack",
    text_sources: "Variables of the type `string`",
    absent_key: "A key that is absent is no error, and prints as nothing.",
    changed_dot: "Inside `range` and `with`, the dot is the new value. Keep the outer one in a variable.",
    number_types: "A `number` variable is an integer if it is whole, and otherwise a float.",
    printing_a_list: "That notation has no quotes or commas. `toJson` gives a list that HCL reads.",
    definitions_in_reach: "A template can call what a `define` names in any file of the pack or its dependencies.",
    reading_variables: "A pack's own variables are read with `var \"name\" .`.",
    phrases: &[],
};
