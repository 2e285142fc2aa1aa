//! A jobspec's variables and locals.

use std::collections::BTreeMap;

use wadi_hcl::{Span, Type, Value};
use wadi_jobspec::{SetBy, Submission, Variable, VariableFlaw};
use wadi_scenario::PatchOperation;
use wadi_stores::pointer::Token;

use super::MAX_COMPARED;
use crate::explain::problem::hcl_edits::rename;
use crate::explain::problem::words::{code, did_you_mean, listed, nearest};
use crate::explain::problem::{Finding, Repair, problems};

problems! {
    /// A variable without a default needs a value, from `-var` or from a var file.
    UNSET = "unset-variable", job("variable \"image\" {\n  type = string\n}\n");

    /// `-var` or a var file sets a variable that the jobspec does not declare.
    pub(crate) UNDECLARED = "undeclared-variable", json(r#"{"version": 1, "mode": "job", "files": {"job.nomad.hcl": ""}, "vars": {"tag": "1"}}"#);

    /// A variable's value does not fit its type, or fails its `validation` block. With `-var`, only a string or a number is
    /// taken as it stands. Any other value is an HCL expression.
    pub(crate) VALUE = "variable-value", job("variable \"count\" {\n  type    = number\n  default = \"many\"\n}\n");

    /// A var file is in use, but there is no file of that name.
    MISSING_VAR_FILE = "missing-var-file", json(r#"{"version": 1, "mode": "job", "files": {"job.nomad.hcl": ""}, "var_files": ["a.hcl"]}"#);

    /// Locals may use one another in any order, but not in a circle.
    CYCLE = "local-cycle", job("locals {\n  name = \"${local.name}-1\"\n}\n");
}

fn pointer(name: &str) -> String {
    format!("/vars/{}", Token(name))
}

fn set(name: &str, text: &str) -> PatchOperation {
    PatchOperation::Add { path: pointer(name), value: text.into() }
}

/// Text for `vars` that a variable of this type accepts.
pub(crate) fn placeholder(name: &str, ty: &Type) -> String {
    match ty {
        Type::Any | Type::String => Value::from(name).to_string(),
        Type::Number => "1".to_owned(),
        Type::Bool => "false".to_owned(),
        Type::List(element) | Type::Set(element) => format!("[{}]", placeholder(name, element)),
        Type::Map(_) => "{}".to_owned(),
        Type::Tuple(elements) => {
            format!("[{}]", elements.iter().map(|ty| placeholder(name, ty)).collect::<Vec<_>>().join(", "))
        }
        Type::Object(fields) => {
            let attributes: Vec<_> =
                fields.iter().map(|(name, field)| format!("{name} = {}", placeholder(name, &field.ty))).collect();
            format!("{{ {} }}", attributes.join(", "))
        }
    }
}

pub(crate) fn unset(name: &str, ty: Option<&Type>, span: Option<&Span>, help: &str) -> Finding {
    let text = ty.filter(|ty| **ty != Type::String).map_or_else(|| name.to_owned(), |ty| placeholder(name, ty));
    let finding = UNSET.in_hcl(span, format!("The variable {} has no value", code(name)), help);
    finding
        .absent(format!("variable {name}"))
        .repair(Repair::new(format!("Set it to {}", code(&text))).patch([set(name, &text)]))
}

pub(super) fn explain(
    name: &str,
    flaw: &VariableFlaw,
    span: Option<&Span>,
    submission: &Submission,
    declared: &[Variable],
) -> Finding {
    let given = submission.vars.get(name);
    let finding = match flaw {
        VariableFlaw::Unset(ty) => {
            let help = "It has no default, so it needs a value from `-var` or a var file, even if nothing uses it.";
            return unset(name, ty.as_ref(), span, help);
        }
        VariableFlaw::Undeclared => undeclared(name, span, given, declared),
        VariableFlaw::WrongType { expected, actual, why } => {
            let help =
                format!("It is declared as {}, or its default has that type, and {why}.", code(expected.to_string()));
            let finding = VALUE.in_hcl(span, format!("The value of {} does not fit its type", code(name)), help);
            finding.types(&expected.friendly_name(), &actual.friendly_name())
        }
        VariableFlaw::NotAnExpression(expected) => not_an_expression(name, expected, span, given),
        VariableFlaw::Refused { advice } => {
            VALUE.in_hcl(span, format!("The value of {} fails its validation", code(name)), advice)
        }
    };
    let has_flags_value = |variable: &Variable| variable.set_by() == Some(&SetBy::Flag) || span == Some(&variable.span);
    let is_from_vars =
        given.is_some() && declared.iter().find(|variable| variable.name == name).is_none_or(has_flags_value);
    finding.pointer(is_from_vars.then(|| pointer(name)))
}

fn not_an_expression(name: &str, expected: &Type, span: Option<&Span>, given: Option<&String>) -> Finding {
    let (ty, example) = (code(expected.to_string()), code(placeholder("a", expected)));
    let help = format!("For a variable of type {ty}, `-var` takes an HCL expression such as {example}.");
    let as_list = |text: &String| {
        let items = text.trim_matches(['[', ']']).split(',').map(|item| item.trim().into());
        let list = Value::tuple(items.collect()).to_string();
        Repair::new(format!("Use {}", code(&list))).patch([set(name, &list)])
    };
    let repair = given.filter(|_| matches!(expected, Type::List(_) | Type::Set(_) | Type::Tuple(_))).map(as_list);
    VALUE.in_hcl(span, format!("The value of {} is not valid HCL", code(name)), help).repair(repair)
}

fn undeclared(name: &str, span: Option<&Span>, given: Option<&String>, declared: &[Variable]) -> Finding {
    let names = || declared.iter().map(|variable| &variable.name);
    let meant = nearest(name, names().take(MAX_COMPARED));
    let help = format!(
        "Nomad refuses a value that has no `variable` block. This jobspec declares {}.{}",
        listed(names()),
        did_you_mean(meant)
    );
    let finding = UNDECLARED.in_hcl(span, format!("{} is set, but not declared", code(name)), help);
    let removal = || PatchOperation::Remove { path: pointer(name) };
    match (span, given) {
        (Some(span), _) => finding.repair(meant.and_then(|meant| rename(span, name, meant))),
        (None, Some(text)) => finding
            .repair(meant.map(|meant| Repair::new(format!("Use {}", code(meant))).patch([removal(), set(meant, text)])))
            .repair(Repair::new("Remove the value").patch([removal()])),
        (None, None) => finding,
    }
}

/// The entry of `var_files` at `index` names none of `files`.
pub(crate) fn missing_file(index: usize, var_files: &[String], files: &BTreeMap<String, String>) -> Finding {
    let (name, pointer) = (var_files.get(index).map_or("", String::as_str), format!("/var_files/{index}"));
    let meant = nearest(name, files.keys().take(MAX_COMPARED));
    let help = format!("The files are {}.{}", listed(files.keys()), did_you_mean(meant));
    let removal = Repair::new("Stop using this var file").patch([PatchOperation::Remove { path: pointer.clone() }]);
    MISSING_VAR_FILE.in_hcl(None, format!("There is no var file {}", code(name)), help).pointer(pointer).repair(removal)
}

pub(super) fn cycle(name: &str, span: Option<&Span>) -> Finding {
    let help = "Its value depends on itself, directly or through other locals, so it never gets one.";
    CYCLE.in_hcl(span, format!("The local {} is part of a circle", code(name)), help)
}
