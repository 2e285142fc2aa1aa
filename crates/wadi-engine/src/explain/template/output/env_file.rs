//! What Nomad's env-file parser makes of a template's output.

use bstr::ByteSlice;
use wadi_template::strconv::quote;
use wadi_template::{Span, Write};

use crate::dialect::reads_by_name;
use crate::explain::problem::words::code;
use crate::explain::problem::{Code, Finding, MAX_PER_CHECK, Repair, problems};
use crate::explain::template::view::{PassView, Site};
use crate::run::template::env_file;
use crate::run::template::env_file::{Assignment, EnvError, Flaw};

problems! {
    /// With `env = true`, a `#` outside quotes begins a comment, and the rest of the value is lost. `toJSON` quotes a value as
    /// Nomad's parser reads it.
    VALUE_CUT = "env-value-cut", env_template(r#"COLOR={{ key "app/color" }}"#);

    /// With `env = true`, Nomad takes quotes out of a value and reads backslashes inside them. JSON text loses its quotes so.
    QUOTES_LOST = "env-quotes-lost", env_template(r#"DB={{ key "app/db" }}"#);

    /// With `env = true`, a value ends with its line. The next line is read as another variable.
    VALUE_NEWLINE = "env-value-newline", env_template(r#"MOTD={{ key "app/motd" }}"#);

    /// With `env = true`, a quote, backslash or tab in a value breaks the line, even between quotes typed around it.
    VALUE_UNQUOTED = "env-value-breaks-quoting", env_template(r#"TIME='{{ "o'clock" }}'"#);

    /// With `env = true`, a name holds only letters, digits, `_`, `.` and `/`, and begins with a letter or `_`.
    BAD_KEY = "env-bad-key", env_template("LOG-LEVEL=debug");

    /// With `env = true`, every line is `NAME=value`, a comment, or empty.
    BAD_LINE = "env-bad-line", env_template("LEVEL: debug");

    /// A trim marker or a loop without a line end has joined two variables into one line.
    LINES_JOINED = "env-lines-joined", env_template("A={{ 1 -}}\nB=2");
}

const MAX_WRITES_PER_LINE: usize = 100;
const HASH_HELP: &str = "Outside quotes, `#` begins a comment.";
const QUOTING: &str = "`toJSON` quotes any value so that Nomad reads it back unchanged.";

/// A problem with what an action writes, which `toJSON` mends. The title goes on from the action's text.
fn about_value<'a>(view: PassView<'a>, site: Site<'a>, kind: Code, title: &str, help: &str) -> Finding {
    let finding = kind.at(site.span(), format!("{} {title}", view.named(site)), format!("{help} {QUOTING}"));
    finding.pointer(view.pointer(site)).repair(view.quote_as_json(site))
}

fn newline<'a>(view: PassView<'a>, site: Site<'a>) -> Finding {
    let help = "A variable ends with its line, and the next line is read as another.";
    about_value(view, site, VALUE_NEWLINE, "has more than one line", help)
}

fn task_gets(assignment: &Assignment) -> String {
    format!("The task gets {}.", code(format!("{}={}", assignment.key, assignment.value.as_bstr())))
}

/// Whether a write begins after the `=` of its line.
fn is_in_value(view: PassView<'_>, write: &Write) -> bool {
    view.pass.output[..write.output.start].rsplit(|&byte| byte == b'\n').next().is_some_and(|line| line.contains(&b'='))
}

pub(crate) fn explain(view: PassView<'_>, error: &EnvError) -> Finding {
    let mut actions = view.writes_in(error.line).filter_map(|write| Some((write, view.writer(write)?)));
    let spills = |write: &Write| view.written(write).contains(&b'\n') && is_in_value(view, write);
    if let Some((_, site)) = actions.clone().find(|(write, _)| spills(write)) {
        return newline(view, site);
    }
    let (span, line) = (view.typed(error.offset), code(view.pass.output[error.line.range()].to_str_lossy()));
    let writer = actions.clone().find(|(write, _)| write.output.contains(&error.offset)).map(|(_, site)| site);
    match error.flaw {
        Flaw::KeyStart(0xef) => BAD_KEY
            .at(span, "The file begins with a byte order mark", "Nomad keeps it, and takes it for the start of a name.")
            .repair(Repair::new("Remove it").replace(Span::new(span.start, span.start + '\u{feff}'.len_utf8()), "")),
        Flaw::KeyStart(byte) | Flaw::KeyCharacter(byte) => {
            let repair = mend_name(view, writer, span, byte);
            let help = format!(
                "A name holds only letters, digits, `_`, `.` and `/`, and begins with a letter or `_`. The line is {line}."
            );
            BAD_KEY.at(span, "This is not a valid name for a variable", help).repair(repair)
        }
        Flaw::NoEqualsSign | Flaw::EmptyKey => {
            let colon = view.pass.output[error.line.range()].find(": ").map(|at| view.typed(error.line.start + at));
            let repair = colon
                .filter(|colon| view.of(*colon) == ":")
                .map(|colon| Repair::new("Use `=`").replace(Span::new(colon.start, colon.end + 1), "="));
            let help = "With `env = true`, every line of the output is `NAME=value`, a comment that begins with `#`, or empty.";
            BAD_LINE.at(span, format!("The line {line} sets no variable"), help).repair(repair)
        }
        Flaw::LineTooLong => BAD_LINE.at(
            span,
            "This line is longer than 64 KiB",
            "Nomad cannot read a line of that length. Write such a large value to a file of its own.",
        ),
        _ => {
            let is_special = |byte: &u8| matches!(byte, b'"' | b'\'' | b'\\' | ..0x20);
            let Some((_, site)) = actions.rfind(|(write, _)| view.written(write).iter().any(is_special)) else {
                let help = format!(
                    "Quotes have to close on their line, and in double quotes a backslash begins a JSON escape. The line is {line}."
                );
                return BAD_LINE.at(span, "Nomad cannot read this value", help);
            };
            let help = "The value holds a quote, a backslash or a control character, and quotes typed around it do not escape those.";
            about_value(view, site, VALUE_UNQUOTED, "breaks the quoting of its line", help)
        }
    }
}

/// Puts `_` for a byte that no name may hold, which `writer` wrote or else was typed at `span`.
fn mend_name<'a>(view: PassView<'a>, writer: Option<Site<'a>>, span: Span, byte: u8) -> Option<Repair> {
    match writer {
        Some(site) if byte.is_ascii_punctuation() || byte == b' ' => {
            Some(view.piped(site, &format!("replaceAll {} \"_\"", quote([byte]))))
        }
        None if byte.is_ascii_digit() => Some(Repair::new("Use `_`").replace(span, format!("_{}", char::from(byte)))),
        None if byte.is_ascii() => Some(Repair::using(span, "_")),
        _ => None,
    }
}

/// Values that reach the task other than as the template wrote them.
pub(crate) fn altered_values(view: PassView<'_>, assignments: &[Assignment]) -> Vec<Finding> {
    let mut findings: Vec<Finding> = Vec::new();
    for assignment in assignments {
        // A loop makes the same mistake on every turn, and it is put in words only once.
        let is_new = |span: Span| findings.iter().all(|other| other.span != span);
        let writes = view.writes_in(assignment.written).take(MAX_WRITES_PER_LINE);
        let mut actions = writes.filter_map(|write| Some((write, view.writer(write)?)));
        let found = match actions.find(|(write, site)| is_altered(view, assignment, write, *site)) {
            Some((write, site)) => is_new(site.span()).then(|| altered(view, assignment, write, site)),
            None => {
                joined(view, assignment).or_else(|| typed_hash(view, assignment)).filter(|found| is_new(found.span))
            }
        };
        findings.extend(found);
        if findings.len() == MAX_PER_CHECK {
            break;
        }
    }
    findings
}

fn is_altered(view: PassView<'_>, assignment: &Assignment, write: &Write, site: Site<'_>) -> bool {
    let text = view.written(write).trim_ascii();
    if !text.iter().any(|byte| matches!(byte, b'#' | b'"' | b'\'' | b'\\' | b'\n'))
        || !is_in_value(view, write)
        || assignment.comment.is_some_and(|at| at < write.output.start)
    {
        return false;
    }
    // What a function has put in quotes is meant to lose them.
    let is_quoted = matches!(text, [b'"' | b'\'', ..])
        && site.command().callee().is_some_and(|callee| !reads_by_name(callee.function));
    if is_quoted && write.output == assignment.written.range() {
        return false;
    }
    let unquoted = is_quoted.then(|| env_file::parse(&[b"A=", text].concat()).0.pop()).flatten();
    !assignment.value.contains_str(unquoted.as_ref().map_or(text, |alone| &alone.value))
}

fn altered<'a>(view: PassView<'a>, assignment: &Assignment, write: &Write, site: Site<'a>) -> Finding {
    let (kind, title, cause) = match assignment.comment {
        _ if view.written(write).trim_ascii().contains(&b'\n') => return newline(view, site),
        Some(at) if write.output.contains(&at) => (VALUE_CUT, "is cut off at its `#`", HASH_HELP),
        _ => (
            QUOTES_LOST,
            "loses its quotes or backslashes",
            "Nomad reads the quotes and backslashes in the value as the quoting of the line, and removes them.",
        ),
    };
    about_value(view, site, kind, title, &format!("{cause} {}", task_gets(assignment)))
}

/// A `#` typed right against a value, as in a URL or a colour.
fn typed_hash(view: PassView<'_>, assignment: &Assignment) -> Option<Finding> {
    let at = assignment.comment.filter(|&at| !b" \"'".contains(&view.pass.output[at - 1]))?;
    let span = Some(view.typed(at)).filter(|span| view.of(*span) == "#")?;
    let (first, last) = (view.typed(assignment.written.start), view.typed(assignment.written.end - 1));
    let is_text = |span: Span| span.end == span.start + 1;
    let repair = if is_text(first) && is_text(last) {
        Repair::new("Quote the value").wrap(first.to(last), "\"", "\"")
    } else {
        Repair::new("Quote the `#`").wrap(span, "\"", "\"")
    };
    let help = format!("{HASH_HELP} {}", task_gets(assignment));
    Some(VALUE_CUT.at(span, "The value is cut off at this `#`", help).repair(repair))
}

fn was_typed_at_line_start(view: PassView<'_>, write: &Write) -> bool {
    write.node.is_none() && view.template.text()[..write.span.start].trim_end_matches([' ', '\t']).ends_with('\n')
}

fn is_usual_name(name: &[u8]) -> bool {
    name.first().is_some_and(u8::is_ascii_uppercase)
        && name.iter().all(|byte| byte.is_ascii_alphanumeric() || *byte == b'_')
}

/// A value that runs on into what was typed as the start of a line.
fn joined(view: PassView<'_>, assignment: &Assignment) -> Option<Finding> {
    let name_start = assignment.written.start.checked_sub(assignment.key.len() + 1)?;
    let opener = view.writes_in(Span::new(name_start, name_start + 1)).next()?;
    let begins_variable = |write: &&Write| {
        let rest = &view.pass.output[write.output.start..assignment.written.end];
        // The same text opens the next turn of a loop.
        let repeats_opener = write.span == opener.span;
        (repeats_opener || was_typed_at_line_start(view, write))
            && rest.split_once_str("=").is_some_and(|(name, _)| repeats_opener || is_usual_name(name))
    };
    let writes = view.writes_in(assignment.written).take(MAX_WRITES_PER_LINE);
    let write = writes.filter(|write| write.output.start > assignment.written.start).find(begins_variable)?;
    let before = view.template.text()[..write.span.start].trim_end();
    let marker = before
        .strip_suffix(view.template.delimiters().right)
        .filter(|rest| rest.ends_with('-'))
        .map(|rest| Span::new(rest.len() - 1, rest.len()));
    let help = format!(
        "There is no line break before it, so it becomes part of the value of {}. A trim marker (`-}}}}`) removes line breaks too.",
        code(&assignment.key)
    );
    let finding = LINES_JOINED.at(view.typed(write.output.start), "This variable is joined to the one before it", help);
    Some(finding.repair(marker.map(|marker| Repair::new("Remove the trim marker").replace(marker, ""))))
}
