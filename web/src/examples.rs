//! The bundled scenarios, whose files are in `web/examples`.

use std::collections::BTreeMap;

use wadi_scenario::{Mode, Scenario};
use yew::prelude::*;

use crate::state::use_session;
use crate::ui::{self, Dialog};

pub(crate) struct Example {
    title: &'static str,
    summary: &'static str,
    json: &'static str,
}

macro_rules! json_of {
    ($file:literal) => {
        include_str!(concat!("../examples/", $file, ".json"))
    };
}

macro_rules! examples {
    ($($file:literal, $title:literal, $summary:literal;)*) => {
        &[$(Example { title: $title, summary: $summary, json: json_of!($file) }),*]
    };
}

pub(crate) const GROUPS: [(&str, &[Example]); 4] = [
    (
        "Templates",
        examples! {
            "three-stores", "All three stores", "One file from Consul, Vault and Nomad.";
            "three-encodings", "Three encodings", "One text in each store, on the wire and by type.";
            "consul-keys", "Consul keys", "`key`, `ls`, `tree` and `explode`.";
            "consul-services", "Consul services", "An upstream of the healthy instances.";
            "vault-secrets", "Vault secrets", "KV version 1 and 2, and an older version.";
            "vault-credentials", "Database credentials", "A mocked reply from another Vault engine.";
            "nomad-variables", "Nomad variables and services", "Items, `.Tuples` and `nomadService`.";
            "env-file", "An env file", "`env = true`, with a value that needs quoting.";
        },
    ),
    (
        "Mistakes",
        examples! {
            "item-not-string", "An item is not a string", "Why `split` fails on a Nomad variable.";
            "empty-first-pass", "The empty first pass", "A nil pointer, although the variable exists.";
            "missing-data", "Waiting for data", "A task that never starts, and a click that mends it.";
            "job-no-vault-block", "No vault block", "Permission denied, although the secret exists.";
        },
    ),
    (
        "Jobs",
        examples! {
            "job-two-tasks", "Two tasks", "Variables, ports, `file()` and three templates.";
            "job-secrets-file", "A file in the secrets folder", "`${NOMAD_SECRETS_DIR}` in a destination.";
            "job-secrets-env", "An env file in the secrets folder", "The same destination with `env = true`.";
        },
    ),
    (
        "Packs",
        examples! {
            "pack-sources", "Variables from three stores", "From sources to a jobspec to its task's file.";
            "pack-types", "The type decides", "One text stays a `string` or becomes a `map`.";
            "pack-type-mismatch", "One text, three types", "Read as a `string`, a `map` and a `number`.";
        },
    ),
];

impl Example {
    pub(crate) fn scenario(&self) -> Scenario {
        parse(self.json)
    }
}

fn parse(json: &str) -> Scenario {
    Scenario::from_json(json).expect("a test reads every bundled scenario")
}

/// What a first visit shows.
pub(crate) fn opening() -> Scenario {
    GROUPS[0].1[0].scenario()
}

/// The files that a mode starts with, which render whatever the stores hold.
pub(crate) fn starter_files(mode: Mode) -> BTreeMap<String, String> {
    let json = match mode {
        Mode::Template => json_of!("starter-template"),
        Mode::Job => json_of!("starter-job"),
        Mode::Pack => json_of!("starter-pack"),
    };
    parse(json).files
}

#[derive(PartialEq, Properties)]
pub(crate) struct ExamplesProps {
    pub(crate) onclose: Callback<()>,
}

#[component]
pub(crate) fn ExamplesDialog(props: &ExamplesProps) -> Html {
    let session = use_session();
    let choice = |example: &'static Example| {
        let session = session.clone();
        let open = props.onclose.reform(move |_| session.open(example.scenario(), &format!("“{}”", example.title)));
        ui::button(
            "example",
            html! { <><strong>{example.title}</strong><span>{ui::prose(example.summary)}</span></> },
            open,
        )
    };
    let group = |(heading, examples): (&'static str, &'static [Example])| {
        html! { <><h3>{heading}</h3><div class="examples">{for examples.iter().map(choice)}</div></> }
    };
    html! { <Dialog title="Examples" class="wide" onclose={&props.onclose}>{for GROUPS.into_iter().map(group)}</Dialog> }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_bundled_scenario_is_well_formed() {
        for example in GROUPS.iter().flat_map(|(_, examples)| *examples) {
            assert_eq!(example.scenario().unknown_fields(), [], "{}", example.title);
        }
        for mode in [Mode::Template, Mode::Job, Mode::Pack] {
            assert!(!starter_files(mode).is_empty());
        }
    }
}
