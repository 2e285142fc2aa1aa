//! What HCL does to a template's text without any error.

use wadi_hcl::{Origin, Piece, Span, Text};

use super::foreign;
use crate::explain::problem::hcl_edits::rename;
use crate::explain::problem::words::{code, did_you_mean};
use crate::explain::problem::{Finding, Repair, problems};
use crate::source::loose;

problems! {
    /// `${1}` is a valid HCL expression, so a shell's parameter or a regular expression's group silently becomes a number.
    NUMBER_EVALUATED = "placeholder-evaluated", job_template("exec \"${1}\"");

    /// HCL knows only `var`, `local` and the iterators of `dynamic` blocks. Nomad keeps any other name as text, so a slip such
    /// as `locals.port` is no error.
    NAME_KEPT = "hcl-name-kept", job_template("port = ${locals.port}");

    /// When Nomad keeps an unknown `${NAME}` as text and a `}` follows it, it writes one brace too many.
    BRACE_DOUBLED = "brace-doubled", job_template("{\"home\": ${HOME}}");
}

const MAX_FINDINGS: usize = 10;

/// What a name that HCL does not know was probably meant to be.
pub(super) fn meant_in_hcl(name: &str) -> Option<String> {
    match name.split_once('.')? {
        ("vars" | "variable" | "variables", rest) => Some(format!("var.{rest}")),
        ("locals", rest) => Some(format!("local.{rest}")),
        _ => None,
    }
}

pub(super) fn check(data: &Text) -> Vec<Finding> {
    let check = |piece: &Piece| {
        let swallowing = matches!(piece.origin, Origin::KeptName | Origin::Computed)
            .then(|| foreign::swallowing(&piece.span))
            .flatten();
        let is_in_comment = || loose::is_in_comment(data, piece.range.start);
        swallowing.or_else(|| Some(check_piece(piece, &data[piece.range.clone()])?.sure(!is_in_comment())))
    };
    data.pieces().iter().filter_map(check).take(MAX_FINDINGS).collect()
}

fn check_piece(piece: &Piece, value: &str) -> Option<Finding> {
    let (span, typed) = (&piece.span, piece.span.text());
    let name = typed.strip_prefix("${")?.strip_suffix('}')?.trim();
    let escape = || Repair::new("Write `$${`").insert(span.start, "$");
    match piece.origin {
        Origin::Computed if !name.is_empty() && name.bytes().all(|byte| byte.is_ascii_digit()) => {
            let help =
                "HCL evaluates it before the task sees the text. `$${` keeps it for the program that reads the file.";
            let title = format!("{} becomes {}", code(typed), code(value));
            Some(NUMBER_EVALUATED.in_hcl(span, title, help).repair(escape()))
        }
        Origin::KeptName if value.matches('}').count() > 1 => {
            let help = "Nomad keeps a name that HCL does not know as text, and writes one `}` too many when another brace follows. Writing `$${` avoids that.";
            Some(BRACE_DOUBLED.in_hcl(span, format!("{} gets an extra `}}`", code(typed)), help).repair(escape()))
        }
        Origin::KeptName => name_kept(span, name),
        _ => None,
    }
}

/// A name that reaches the file as text, if that is hardly what was meant.
fn name_kept(span: &Span, name: &str) -> Option<Finding> {
    let finding = |help: &str| NAME_KEPT.in_hcl(span, format!("{} reaches the file as it is", code(span.text())), help);
    if let Some(meant) = meant_in_hcl(name) {
        let hint = did_you_mean(Some(&meant));
        let help = format!("HCL does not know this name, and Nomad keeps such names as text.{hint}");
        return Some(finding(&help).repair(rename(span, name, &meant)));
    }
    match name.split_once('.')?.0 {
        "each" => Some(finding(
            "`each` is Terraform's. A `dynamic` block's iterator has the block's name, as in `template.value`, unless \
             `iterator` gives it another.",
        )),
        "secret" => Some(finding(
            "Nomad expands secrets in `env`, but not in a template's text. Set a variable there, and read it here with \
             `env`.",
        )),
        _ => None,
    }
}
