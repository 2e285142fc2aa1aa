//! Problems of the scenario itself.

use wadi_scenario::{Diagnostic, Scenario, Severity};

use super::problem::problems;
use super::problem::words::{code, did_you_mean, listed};
use super::target;
use crate::run::Unrunnable;

problems! {
    /// The scenario has a field that this version of Wadi does not know. It is kept, and has no effect.
    UNKNOWN_FIELD = "unknown-scenario-field", json(r#"{"version": 1, "mode": "template", "files": {"main.tpl": "a"}, "store": {}}"#);

    /// The scenario lacks the file that its mode renders.
    MISSING_FILE = "missing-file", json(r#"{"version": 1, "mode": "template", "files": {"app.tpl": "a"}}"#);

    /// The scenario's `clock` is not a time in RFC 3339 form.
    BAD_CLOCK = "bad-clock", json(r#"{"version": 1, "mode": "template", "files": {"main.tpl": "a"}, "clock": "noon"}"#);

    /// Template mode's `change_mode` is `restart`, `signal`, `script` or `noop`. `signal` needs a `change_signal`, and cannot
    /// be used for an env file.
    BAD_CHANGE_MODE = "bad-change-mode", json(r#"{"version": 1, "mode": "template", "files": {"main.tpl": "a"}, "options": {"change_mode": "reload"}}"#);
}

const MAX_UNKNOWN_FIELDS: usize = 20;

fn pointing(mut diagnostic: Diagnostic, pointer: String) -> Diagnostic {
    diagnostic.pointer = Some(pointer);
    diagnostic
}

pub(crate) fn unknown_fields(scenario: &Scenario) -> impl Iterator<Item = Diagnostic> {
    scenario.unknown_fields().into_iter().take(MAX_UNKNOWN_FIELDS).map(|field| {
        let help = format!(
            "Wadi keeps the field, but it has no effect. It may be misspelt, or come from a newer version of Wadi.{}",
            did_you_mean(field.nearest)
        );
        pointing(
            UNKNOWN_FIELD.diagnostic(format!("The scenario's field {} is unknown", code(&field.name)), help),
            field.pointer,
        )
    })
}

pub(super) fn unrunnable(scenario: &Scenario, reason: &Unrunnable) -> Diagnostic {
    let mut diagnostic = match reason {
        Unrunnable::MissingFile(name) => {
            let help =
                format!("This mode renders the file of that name. The files are {}.", listed(scenario.files.keys()));
            pointing(MISSING_FILE.diagnostic(format!("There is no file {}", code(name)), help), "/files".into())
        }
        Unrunnable::BadChangeMode(_) => pointing(
            BAD_CHANGE_MODE.diagnostic(
                "Nomad would refuse this change mode",
                "The modes are `restart`, `signal`, `script` and `noop`. `signal` needs the name of a signal, and cannot be used \
                 for an env file, since a running process keeps its environment.",
            ),
            "/options/change_mode".into(),
        ),
        Unrunnable::UnknownTarget(name) => target::unknown(name),
        Unrunnable::NoJobs(target) => target::no_jobs(*target),
        Unrunnable::BadClock(why) => {
            let help = format!("Write it as `2026-01-01T00:00:00Z`, or leave it empty. Go says: {why}.");
            pointing(BAD_CLOCK.diagnostic("The setting for the clock is not a time", help), "/clock".into())
        }
    };
    (diagnostic.severity, diagnostic.message) = (Severity::Error, Some(reason.to_string()));
    diagnostic
}
