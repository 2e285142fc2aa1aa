//! `secret` blocks.

use wadi_jobspec::Section;
use wadi_scenario::PatchOperation;
use wadi_stores::pointer::Token;

use crate::explain::problem::limits::MOCK_MISSING;
use crate::explain::problem::words::code;
use crate::explain::problem::{Finding, Repair, problems};
use crate::run::template::env_file::EnvError;

problems! {
    /// Nomad reads a `secret` block's items as the lines of an env file, without quoting them. A `#` cuts a value short, and a
    /// lone quote or a dash in a key ends the task. A `template` block with `toJSON` has no such trouble.
    SECRET_VALUE = "secret-block-value",
        job_task("      vault {}\n      secret \"app\" {\n        provider = \"vault\"\n        path     = \"secret/data/app\"\n        config { engine = \"kv_v2\" }\n      }");

    /// Nothing is expanded in a `secret` block's `path`, and the client refuses braces and parentheses there.
    SECRET_PATH = "secret-block-path",
        job_task("      secret \"app\" {\n        provider = \"nomad\"\n        path     = \"nomad/jobs/${NOMAD_JOB_ID}\"\n      }");
}

const AS_ENV_FILE: &str = "Nomad writes each item of a `secret` block as a line `key=value`, without quotes, and reads that back as an env file.";
const INSTEAD: &str = "A `template` block with `env = true` and `toJSON` can carry any value.";

pub(super) fn refused(secret: &Section) -> Finding {
    let help = "Nomad expands nothing in the path or the namespace, and refuses braces and parentheses. Use an HCL variable or local instead.";
    SECRET_PATH.in_hcl(secret.span_of("path"), "The client refuses this secret's path", help)
}

pub(super) fn unreadable(secret: &Section, file: &[u8], error: &EnvError) -> Finding {
    // A value over several lines fails on a later one, which has no key.
    let before = String::from_utf8_lossy(file.get(..error.line.end).unwrap_or_default());
    let prefix = format!("\nsecret.{}.", secret.label());
    let item = before.rsplit_once(&prefix).and_then(|(_, line)| line.split('=').next()).unwrap_or_default();
    let help = format!("{AS_ENV_FILE} One item that does not parse ends the task, even if nothing uses it. {INSTEAD}");
    let title = format!("Nomad cannot read the item {} of this secret", code(item));
    SECRET_VALUE.in_hcl(secret.span_of("path"), title, help)
}

/// A value that the task uses and that lost its end to a `#`.
pub(super) fn cut_short(secret: &Section, name: &str) -> Finding {
    let help = format!("{AS_ENV_FILE} In an env file, `#` starts a comment. {INSTEAD}");
    SECRET_VALUE.in_hcl(secret.span_of("path"), format!("{} is cut at its `#`", code(name)), help)
}

pub(super) fn plugin_unmocked(secret: &Section, name: &str) -> Finding {
    let help = format!(
        "A plugin on the client provides this secret, and Wadi runs none. Add {} to the task's environment in the settings to stand in for it.",
        code(name)
    );
    let entry = PatchOperation::Add {
        path: format!("/env/{}", Token(name)),
        value: name.rsplit('.').next().unwrap_or_default().into(),
    };
    let title = format!("Wadi does not know the value of {}", code(name));
    let finding = MOCK_MISSING.in_hcl(secret.span_of("provider"), title, help);
    finding.absent(name).repair(Repair::new("Add a mock value").patch([entry]))
}
