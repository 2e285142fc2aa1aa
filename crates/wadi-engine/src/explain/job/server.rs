//! What Nomad's server refuses.

use wadi_hcl::Span;
use wadi_jobspec::{Problem, Rule};

use super::paths::ESCAPES;
use crate::explain::problem::words::{code, listed, nearest};
use crate::explain::problem::{Code, Finding, Repair, hcl_edits, problems};
use crate::source::span_of;

problems! {
    /// The server refuses a `template` block: it lacks its text or its destination, or its settings do not go together.
    INVALID_TEMPLATE = "invalid-template-block", job_task("      template {\n        data = \"a\"\n      }");

    /// The server refuses the job for a reason outside its templates. [Jobs](jobs.md) lists the checks that Wadi makes.
    INVALID_JOB = "invalid-job", job("job \"example\" {\n  type = \"servise\"\n  task \"main\" { driver = \"exec\" }\n}\n");
}

pub(super) fn explain(problem: &Problem, rule: &Rule) -> Finding {
    let span = problem.span.as_ref();
    let says = |kind: Code, help: &str| kind.in_hcl(span, &problem.message, help);
    let first_use = |finding: Finding, first: &Span| finding.related("First used here", span_of(first));
    let replace = |value: &str| {
        span.map(|span| Repair::new(format!("Use {}", code(value))).replace(span_of(span), format!("\"{value}\"")))
    };
    match rule {
        Rule::TemplateWithoutText => INVALID_TEMPLATE.in_hcl(
            span,
            "This template has no text",
            "Give it `data`, or a `source` on the client. Empty `data` counts as none.",
        ),
        Rule::TemplateWithoutDestination(body) => {
            let help = "Every template is written to a file, even one that only sets variables with `env = true`.";
            let repair =
                hcl_edits::add_lines(Repair::new("Add a `destination`"), body, &["destination = \"local/out\""]);
            INVALID_TEMPLATE.in_hcl(span, "This template has no `destination`", help).repair(repair)
        }
        Rule::DestinationEscapes => {
            ESCAPES.in_hcl(span, "This destination lies outside the allocation", super::paths::WITHIN_REACH)
        }
        Rule::RepeatedDestination(first) => {
            let help = "Each template of a task needs a file of its own. Several `env = true` files are all read.";
            first_use(INVALID_TEMPLATE.in_hcl(span, "Two templates have this destination", help), first)
        }
        Rule::OneOf(allowed) => {
            let kind = if allowed.contains(&"script") { INVALID_TEMPLATE } else { INVALID_JOB };
            let meant = span.and_then(|span| nearest(span.text().trim_matches('"'), *allowed));
            says(kind, &format!("The choices are {}.", listed(*allowed))).repair(meant.and_then(|meant| replace(meant)))
        }
        Rule::SignalWithEnv => {
            let help = "A running process keeps the environment that it started with, so new values need a restart.";
            INVALID_TEMPLATE
                .in_hcl(span, "A signal cannot change a task's environment", help)
                .repair(replace("restart"))
        }
        Rule::TemplateSetting => {
            says(INVALID_TEMPLATE, "The server checks this setting of the template when the job is submitted.")
        }
        Rule::Repeated(first) => first_use(says(INVALID_JOB, "Each needs one of its own."), first),
        Rule::SecretWithoutVault(task) => {
            says(INVALID_JOB, "Only a task with a `vault` block, or in a group or job with one, can read from Vault.")
                .repair(hcl_edits::grant_vault(task))
        }
        Rule::SecretsAtTwoLevels => says(
            INVALID_JOB,
            "When both a task and its group have `secret` blocks, Nomad 1.11 counts the task's twice. Put them all at one level.",
        ),
        Rule::Other => says(INVALID_JOB, "The server checks this when the job is submitted."),
    }
}
