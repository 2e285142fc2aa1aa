//! Vault Agent, which renders the same templates with no job around them.

use super::wording::{ErrorWording, HelpWords, NOMAD_ERRORS, NOMAD_HELP};

pub(super) static ERRORS: ErrorWording = ErrorWording {
    parse: |name, error| format!("{name}: parse: {error}"),
    execution: |name, error| format!("{name}: execute: {error}"),
    read: |error| error.to_string(),
    waiting: |missing| format!("missing dependency: {}", missing.join(", ")),
    ..NOMAD_ERRORS
};

pub(super) static HELP: HelpWords = HelpWords { tool: "Vault Agent", phrases: PHRASES, ..NOMAD_HELP };

/// What `env` finds beside the process's own variables.
pub(crate) const VARIABLES: [(&str, &str); 5] = [
    ("CONSUL_HTTP_ADDR", ""),
    ("CONSUL_HTTP_SSL", "false"),
    ("CONSUL_HTTP_SSL_VERIFY", "true"),
    ("VAULT_ADDR", "http://127.0.0.1:8200"),
    ("VAULT_SKIP_VERIFY", "true"),
];

/// Nomad keeps its name where it is the store that is read. A test looks for the words that are left.
const PHRASES: &[(&str, &str)] = &[
    (", but not the client's own environment, nor what another template sets", ""),
    ("the task's variables and the node's attributes", "Vault Agent's own environment"),
    (
        "Nomad tries again for some minutes and then kills the task",
        "Vault Agent tries again for ever and writes no file, unless `exit_on_retry_failure` is set",
    ),
    ("kills the task", "keeps the file from being written"),
    ("the task stays pending for ever", "the file is never written"),
    (", which only the cluster's operator can change", ""),
    (" in a jobspec's arguments, but not in", " in"),
    ("the job's namespace", "the namespace"),
    ("a Nomad template", "a template"),
    ("Nomad expands", "Vault Agent does not expand"),
    ("Nomad has the", "Vault Agent has the"),
    ("Nomad first", "Vault Agent first"),
    ("Nomad leaves", "Vault Agent leaves"),
    ("Nomad passes", "Vault Agent passes"),
    ("Nomad writes", "Vault Agent writes"),
    ("the task's program", "the program"),
    ("The client", "Vault Agent"),
    ("the client", "Vault Agent"),
    ("on this client", "in Vault Agent"),
    ("The task", "Vault Agent"),
    ("the task", "Vault Agent"),
    ("A task", "Vault Agent"),
    ("a task", "Vault Agent"),
];
