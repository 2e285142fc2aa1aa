//! The bundled scenarios, whose files are in `web/examples`.

use wadi_scenario::{Mode, Scenario};
use yew::prelude::*;

use crate::state::{Document, use_session};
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

pub(crate) const GROUPS: [(&str, &[Example]); 5] = [
    (
        "Templates",
        examples! {
            "three-stores", "All three stores", "One file from Consul, Vault and Nomad.";
            "three-encodings", "Three encodings", "One text in each store, on the wire and by type.";
            "consul-keys", "Consul keys", "`key`, `ls`, `tree` and `explode`.";
            "consul-services", "Consul services", "An upstream of the healthy instances.";
            "vault-secrets", "Vault secrets", "KV version 1 and 2, and an older version.";
            "vault-credentials", "Database credentials", "A mocked reply from another Vault engine.";
            "vault-agent", "Vault Agent in Kubernetes", "The template of an `agent-inject-template` annotation.";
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
        "Changing data",
        examples! {
            "steps-reload", "A reload and a restart", "An instance fails, and then a password is rotated.";
            "steps-silent", "A config that stops following", "A deleted key and a typo, of which Nomad says nothing.";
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

    fn name(&self) -> String {
        format!("the example “{}”", self.title)
    }
}

fn parse(json: &str) -> Scenario {
    Scenario::from_json(json).expect("a test reads every bundled scenario")
}

/// What a first visit shows.
pub(crate) fn opening() -> Document {
    let example = &GROUPS[0].1[0];
    Document::new(example.scenario(), &example.name())
}

/// What a mode shows when it is first switched to, which renders whatever the stores hold.
pub(crate) fn starter(mode: Mode) -> Scenario {
    parse(match mode {
        Mode::Template => json_of!("starter-template"),
        Mode::Job => json_of!("starter-job"),
        Mode::Pack => json_of!("starter-pack"),
    })
}

/// The least that renders in a mode.
pub(crate) fn blank(mode: Mode) -> Scenario {
    match mode {
        Mode::Template => Scenario::template(""),
        Mode::Job => parse(json_of!("blank-job")),
        Mode::Pack => parse(json_of!("blank-pack")),
    }
}

/// Whether a mode holds nothing of the person's, apart from the stores.
pub(crate) fn is_untouched(sources: &Scenario) -> bool {
    let examples = GROUPS.iter().flat_map(|(_, examples)| *examples).map(Example::scenario);
    let mut bundled = [starter(sources.mode), blank(sources.mode)].into_iter().chain(examples);
    bundled.any(|bundled| bundled.with_stores_of(sources) == *sources)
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
        let open = props.onclose.reform(move |_| session.open(example.scenario(), &example.name()));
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
        for mode in crate::state::MODES {
            for start in [starter(mode), blank(mode)] {
                assert!(start.mode == mode && is_untouched(&start) && start.stores.entries().is_empty());
            }
        }
    }
}
