//! HCL that parses but that Nomad cannot use.

use std::collections::BTreeMap;

use wadi_hcl::{Error, ErrorKind, Source, Span, Type, Value};
use wadi_jobspec::Submission;
use wadi_scenario::Change;

use super::{MAX_COMPARED, foreign, hcl1, namesake, syntax};
use crate::explain::problem::hcl_edits::{add_file, rename};
use crate::explain::problem::limits::LIMIT_EXCEEDED;
use crate::explain::problem::words::{code, did_you_mean, listed, nearest};
use crate::explain::problem::{Finding, Repair, problems};
use crate::source::span_of;

problems! {
    /// The block has no argument or block of this name. It may be misspelt, or belong at another level.
    UNKNOWN_ARGUMENT = "unknown-argument", job_task("      kill_timout = \"10s\"");

    /// A block is written without `=`, and an argument with it.
    pub(super) BLOCK_OR_ARGUMENT = "block-or-argument", job_task("      config = {\n        image = \"busybox\"\n      }");

    /// A jobspec has fewer functions than Terraform.
    pub(crate) UNKNOWN_FUNCTION = "hcl-unknown-function", job_task("      user = tostring(1000)");

    /// The expression names a variable, a local or an attribute that does not exist.
    UNKNOWN_NAME = "hcl-unknown-name", job_task("      user = { name = \"ada\" }.nme");

    /// A value has a type that HCL cannot turn into the one needed.
    WRONG_TYPE = "hcl-wrong-type", job("job \"example\" {\n  datacenters = \"dc1\"\n}\n");

    /// `file()` reads from the folder in which `nomad job run` is called. In Wadi, it reads the files that lie beside the jobspec.
    MISSING_FILE = "hcl-missing-file", job_task("      user = file(\"user.txt\")");

    /// HCL cannot evaluate an expression, or a block is missing, repeated or wrongly labelled. The message is HCL's own.
    pub(super) ERROR = "hcl-error", job_task("      kill_timeout = \"30\"");

    /// Nomad drops the errors of a group's `vault` and `secret` blocks, so the job is accepted without the setting.
    OVERLOOKED = "error-overlooked",
        job("job \"example\" {\n  group \"app\" {\n    vault { roles = \"shop\" }\n    task \"main\" { driver = \"exec\" }\n  }\n}\n");
}

/// Terraform's functions that people miss, and what a jobspec does instead.
const INSTEAD: [(&str, &str); 12] = [
    (
        "templatefile",
        "Read the text with `file()`, and fill it in with the template's own `{{ }}` or with `replace()`.",
    ),
    ("tostring", "Use `convert(value, string)`."),
    ("tonumber", "Use `convert(value, number)`."),
    ("tobool", "Use `convert(value, bool)`."),
    ("tolist", "Use `convert(value, list(any))`."),
    ("toset", "Use `convert(value, set(any))`."),
    ("tomap", "Use `convert(value, map(any))`."),
    ("regex", "Use `regex_replace()`."),
    ("startswith", "Compare `trimprefix(text, start)` with the text."),
    ("endswith", "Compare `trimsuffix(text, end)` with the text."),
    ("timestamp", "Pass the time in as a variable."),
    ("env", "Pass the value in as a variable, or use `{{ env \"NAME\" }}` in a template."),
];

type Files = BTreeMap<String, String>;

/// An HCL error in plain words. `files` are those that `file()` could have read.
pub(crate) fn explain(error: &Error, files: &Files) -> Finding {
    explain_at(error, error.span.as_ref(), files)
}

pub(super) fn explain_at(error: &Error, span: Option<&Span>, files: &Files) -> Finding {
    let plain = || ERROR.in_hcl(span, &error.summary, &error.detail);
    let Some(span) = span else { return plain() };
    let in_syntax = || hcl1::explain(error, span).or_else(|| syntax::explain(error, span));
    foreign::explain(error).or_else(in_syntax).unwrap_or_else(|| match &error.kind {
        ErrorKind::Limit => {
            let help = format!("{} This is a limit of Wadi's, not an error of Nomad's.", error.detail);
            LIMIT_EXCEEDED.in_hcl(span, "Wadi stopped evaluating the HCL", help)
        }
        ErrorKind::UnknownName { is_block, known } => unknown_argument(span, *is_block, known),
        ErrorKind::BlockForArgument => {
            let title = format!("{} is an argument here, not a block", code(span.text()));
            BLOCK_OR_ARGUMENT
                .in_hcl(span, title, "An argument is set with `=`.")
                .repair(Repair::new("Add `=`").insert(span.end, " ="))
        }
        ErrorKind::UnknownFunction => unknown_function(span),
        ErrorKind::UnknownAttribute { name, of } => unknown_attribute(span, name, of),
        ErrorKind::WrongType { expected, actual } => wrong_type(error, span, expected, actual),
        ErrorKind::MissingFile { path } => missing_file(span, path, files),
        _ if error.summary == "Invalid validation error message" => {
            ERROR.in_hcl(span, &error.summary, format!("{} {}", error.detail, Change::FreeValidationMessage))
        }
        _ => plain(),
    })
}

pub(super) fn overlooked(error: &Error, files: &Files) -> Finding {
    let mut finding = explain(error, files);
    let diagnostic = &mut finding.diagnostic;
    diagnostic.code = OVERLOOKED.0.to_owned();
    diagnostic.help +=
        " Nomad drops this error in a group's `vault` or `secret` block, and runs the job without the setting.";
    finding
}

pub(super) fn missing_job(submission: &Submission) -> Finding {
    let start = Source::new(submission.name, submission.text).span(0..0);
    ERROR.in_hcl(&start, "There is no `job` block", "A jobspec needs one: `job \"name\" { … }`.")
}

fn unknown_argument(span: &Span, is_block: bool, known: &[&str]) -> Finding {
    let name = span.text().trim_matches('"');
    if let Some(dating) = wadi_jobspec::dating_of(name, is_block, known) {
        let help = "The target does not have it, and refuses the whole job. Take it out, or choose the version that your cluster runs.";
        return UNKNOWN_ARGUMENT.in_hcl(span, format!("{} {dating}", code(name)), help);
    }
    let known = || known.iter().copied().filter(|known| *known != "dynamic");
    let homes = wadi_jobspec::homes_of(name);
    let shortened = || {
        known()
            .filter(|known| known.len() > 2 && (name.starts_with(known) || known.starts_with(name)))
            .max_by_key(|known| known.len())
    };
    let meant = nearest(name, known()).or_else(|| shortened().filter(|_| homes.is_empty()));
    let help = match (meant, name) {
        (Some(_), _) => did_you_mean(meant),
        (None, "Job") => {
            "This is the JSON of Nomad's API, which only `nomad job run -json` reads. Use the HCL that it came from."
                .to_owned()
        }
        (None, "image" | "command" | "args" | "ports" | "volumes") => {
            "A driver's settings go in the task's `config` block.".to_owned()
        }
        (None, _) if !homes.is_empty() => format!("It belongs in another block: {}.", listed(homes)),
        (None, _) if known().next().is_none() => {
            "This block takes no arguments or blocks of that kind, so remove it.".to_owned()
        }
        (None, _) => format!("This place takes {}.", listed(known())),
    };
    let title = format!("There is no {} {} here", if is_block { "block" } else { "argument" }, code(name));
    UNKNOWN_ARGUMENT.in_hcl(span, title, help.trim_start()).repair(meant.and_then(|meant| rename(span, name, meant)))
}

fn unknown_function(span: &Span) -> Finding {
    let name = span.text();
    let instead = INSTEAD.iter().find(|(missed, _)| *missed == name).map(|(_, instead)| *instead);
    let meant = nearest(name, wadi_hcl::function_names()).filter(|_| instead.is_none());
    let help = match instead {
        Some(instead) => format!("Terraform and templates have functions that a jobspec lacks. {instead}"),
        None => format!(
            "A jobspec's functions are fewer than Terraform's, and are not a template's.{}",
            did_you_mean(meant)
        ),
    };
    UNKNOWN_FUNCTION
        .in_hcl(span, format!("HCL has no function {} here", code(name)), help)
        .repair(meant.and_then(|meant| rename(span, name, meant)))
}

fn unknown_attribute(span: &Span, name: &str, of: &Value) -> Finding {
    let known = || of.entries().into_iter().flat_map(BTreeMap::keys);
    let root =
        span.source.line_at(span.start).1.rsplit(|next: char| !next.is_alphanumeric() && !"_.-".contains(next)).next();
    let (title, holder) = match root {
        Some("var") => (format!("No variable {} is declared", code(name)), "The `variable` blocks declare"),
        Some("local") => (format!("No local {} is defined", code(name)), "The `locals` blocks define"),
        _ => (format!("This value has no {}", code(name)), "It has"),
    };
    let meant = nearest(name, known().take(MAX_COMPARED));
    let help = format!("{holder} {}.{}", listed(known()), did_you_mean(meant));
    let declared = (root == Some("var") && !wadi_jobspec::is_json(span.source.text())).then(|| {
        Repair::new("Declare it")
            .insert(0, format!("variable \"{name}\" {{\n  type    = string\n  default = \"\"\n}}\n\n"))
    });
    UNKNOWN_NAME.in_hcl(span, title, help).repair(meant.and_then(|meant| rename(span, name, meant))).repair(declared)
}

/// What to do about a value of the wrong type, where that is a common slip.
fn advise(error: &Error, span: &Span, expected: &Type, actual: &Type) -> (&'static str, Option<Repair>) {
    let source = span.source.text();
    match (expected, actual) {
        (Type::List(_) | Type::Set(_), Type::String) => {
            let quoted = span.source.span(span.start.saturating_sub(1)..span.end + 1);
            let is_quoted = quoted.text().starts_with('"') && quoted.text().ends_with('"');
            let repair = is_quoted.then(|| Repair::new("Put it in a list").wrap(span_of(&quoted), "[", "]"));
            (" A list stands in square brackets, even with one item.", repair)
        }
        (Type::String, actual) if !actual.is_primitive() => {
            let gap = error.sequence.as_ref().and_then(|opener| source.get(opener.end..span.start));
            let is_interpolated = gap.is_some_and(|gap| gap.trim().is_empty());
            let repair =
                is_interpolated.then(|| Repair::new("Use `jsonencode`").wrap(span_of(span), "jsonencode(", ")"));
            (" `jsonencode()` and `join()` make text of a collection.", repair)
        }
        (Type::Number, Type::String) => {
            (" Text is joined by `\"${a}${b}\"`, not by `+`, and a number takes no unit.", None)
        }
        (Type::Bool, _) => (" A bool is `true` or `false`.", None),
        _ => ("", None),
    }
}

fn wrong_type(error: &Error, span: &Span, expected: &Type, actual: &Type) -> Finding {
    let (wanted, given) = (expected.friendly_name(), actual.friendly_name());
    let (advice, repair) = advise(error, span, expected, actual);
    let title = if wanted == given {
        error.summary.clone()
    } else {
        format!("Expected {}, but this is {}", code(&wanted), code(&given))
    };
    let help = format!("{}.{advice}", error.detail.trim_end_matches('.'));
    WRONG_TYPE.in_hcl(span, title, help).types(&wanted, &given).repair(repair)
}

/// `call` is the function's name and opening parenthesis.
fn missing_file(call: &Span, path: &str, files: &Files) -> Finding {
    let argument = call.source.span(call.end..call.end + call.after().rest_of_line().len());
    let title = format!("There is no file {}", code(path));
    if let Some(relative) = path.strip_prefix("${path.module}/") {
        let help = "`path.module` is Terraform's, and Nomad keeps it as text. Paths count from the folder in which `nomad job run` is called.";
        return MISSING_FILE.in_hcl(call, title, help).repair(rename(&argument, path, relative));
    }
    let meant = namesake(path, files).or_else(|| nearest(path, files.keys().take(MAX_COMPARED)));
    let help = format!(
        "`file()` reads what lies beside the jobspec, which here is {}.{}",
        listed(files.keys()),
        did_you_mean(meant)
    );
    let finding = MISSING_FILE.in_hcl(call, title, help).repair(meant.and_then(|meant| rename(&argument, path, meant)));
    finding.repair(add_file(path, "\n"))
}
