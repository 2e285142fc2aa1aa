//! The syntax of other languages, inside an action.

use wadi_template::Span;
use wadi_template::limits::MAX_NESTING;
use wadi_template::strconv::quote;
use wadi_template::syntax::{Mistake, TokenKind, is_name_char};

use super::{Broken, wrong_language};
use crate::explain::problem::words::code;
use crate::explain::problem::{Finding, Repair, problems};
use crate::source::loose;
use crate::source::loose::{grouped, operand_start, span_of, words};

problems! {
    /// A name after a dot can hold only letters, digits and `_`. Any other key is read with `index`.
    DASH_IN_NAME = "dash-in-name", template(r#"{{ with secret "secret/app" }}{{ .Data.data.api-key }}{{ end }}"#);

    /// Arguments follow the function's name and are separated by spaces, with no commas and no brackets around them.
    ARGUMENT_SYNTAX = "argument-syntax", template(r#"{{ keyOrDefault "app/port", "80" }}"#);

    /// There is no `list[0]` or `map["key"]`. `index` does that.
    BRACKET_INDEX = "bracket-index", template(r#"{{ $parts := split "," "a,b" }}{{ $parts[0] }}"#);

    /// Inside an action, parentheses give one call's result to another. A second `{{ }}` or a `${…}` does not.
    NESTED_ACTION = "nested-action", template(r#"{{ toUpper {{ env "TIER" }} }}"#);

    /// A loop is written `range $element := list`, or `range $key, $value := map`.
    LOOP_SYNTAX = "loop-syntax", template(r#"{{ range $name in split "," "a,b" }}{{ $name }}{{ end }}"#);
}

/// A string with more parts than this is not rewritten.
const MAX_PARTS: usize = 100;

pub(super) fn explain(broken: &Broken<'_>) -> Option<Finding> {
    let by_character = broken.stumble().and_then(|(found, at)| match found {
        '{' | '$' => nested(broken, at),
        '[' => bracket(broken, at),
        ',' => Some(commas(broken, at)),
        '(' => call_parentheses(broken, at),
        _ => None,
    });
    action_in_string(broken).or(by_character).or_else(|| loop_header(broken)).or_else(|| odd_name(broken))
}

/// Replaces an operand with a call, in parentheses unless it is all that the action holds.
fn as_call(broken: &Broken<'_>, span: Span, call: &str) -> Repair {
    let stage = loose::expression(broken.inside());
    let after = stage.strip_prefix(broken.template.of(span)).map(str::trim_start);
    let alone = span.start == span_of(stage, broken.template.text()).start
        && after.is_some_and(|rest| rest.is_empty() || rest.starts_with('|'));
    Repair::new(format!("Use {}", code(call))).replace(span, if alone { call.into() } else { format!("({call})") })
}

fn odd_name(broken: &Broken<'_>) -> Option<Finding> {
    let text = broken.template.text();
    let dot = match broken.mistake {
        Mistake::BadCharacter('-' | '/' | '@') => broken.span.start,
        Mistake::Unexpected(TokenKind::Number, "operand") | Mistake::BadNumber if broken.text().starts_with('.') => {
            broken.span.start
        }
        _ => return None,
    };
    text[dot..].strip_prefix(['.', '$'])?;
    let length =
        text[dot + 1..].find(|next| !is_name_char(next) && !"-/@".contains(next)).unwrap_or(text.len() - dot - 1);
    let (name, end) = (&text[dot + 1..dot + 1 + length], dot + 1 + length);
    if text[dot..].starts_with('$') {
        let (old, new) = (&text[dot..end], text[dot..end].replace('-', "_"));
        let renamed =
            text.match_indices(old).fold(Repair::new(format!("Rename it to {}", code(&new))), |repair, (at, _)| {
                repair.replace(Span::new(at, at + old.len()), &new)
            });
        let help = "A variable's name can hold only letters, digits and `_`. To subtract, write `subtract 1 $n`.";
        return Some(
            DASH_IN_NAME.at(Span::new(dot, end), format!("{} is not a valid name", code(old)), help).repair(renamed),
        );
    }
    let start = operand_start(text, dot);
    let holder = if start == dot { "." } else { &text[start..dot] };
    let keys = [name.parse::<u32>().ok().map(|position| position.to_string()), Some(quote(name))];
    let repairs =
        keys.into_iter().flatten().map(|key| as_call(broken, Span::new(start, end), &format!("index {holder} {key}")));
    let help = "A name after a dot begins with a letter and holds only letters, digits and `_`. `index` takes any key.";
    Some(DASH_IN_NAME.at(Span::new(dot, end), format!("{} cannot follow a dot", code(name)), help).repairs(repairs))
}

fn bracket(broken: &Broken<'_>, at: usize) -> Option<Finding> {
    let text = broken.template.text();
    let (mut end, mut keys) = (at, String::new());
    while let Some((key, _)) =
        text.get(end..broken.tag.inside.end)?.strip_prefix('[').and_then(|rest| rest.split_once(']'))
    {
        keys.extend([" ", &grouped(&key.replace('\'', "\""))]);
        end += key.len() + 2;
    }
    let start = operand_start(text, at);
    let repair = as_call(broken, Span::new(start, end), &format!("index {}{keys}", &text[start..at]));
    let help = "Go templates have no square brackets. `index` takes the list or map, then the position or key.";
    (start < at && end > at)
        .then(|| BRACKET_INDEX.at(Span::new(at, end), "Square brackets do not index here", help).repair(repair))
}

const ARGUMENT_HELP: &str =
    "Write the function's name, and then each argument after a space, as in `printf \"%s:%d\" $host $port`.";

fn commas(broken: &Broken<'_>, at: usize) -> Finding {
    let repair =
        without_commas(broken.template.text(), loose::expression(broken.inside()), Repair::new("Remove the commas"), 0);
    ARGUMENT_SYNTAX
        .at(Span::new(at, at + 1), "Arguments are separated by spaces, not commas", ARGUMENT_HELP)
        .repair(repair)
}

fn call_parentheses(broken: &Broken<'_>, open: usize) -> Option<Finding> {
    let text = broken.template.text();
    let close = open + words(text.get(open..broken.tag.inside.end)?).first()?.rfind(')')?;
    let span = Span::new(operand_start(text, open), close + 1);
    let mut call = text[span.start..open].to_owned();
    for argument in words(&text[open + 1..close]).split(|word| *word == ",").filter(|words| !words.is_empty()) {
        call.extend([" ", &grouped(&argument.join(" "))]);
    }
    let finding = ARGUMENT_SYNTAX.at(span, "A call has no parentheses around its arguments", ARGUMENT_HELP);
    Some(finding.repair(as_call(broken, span, &call)))
}

fn without_commas(text: &str, expression: &str, repair: Repair, depth: usize) -> Repair {
    words(expression).into_iter().fold(repair, |repair, word| {
        match word.strip_prefix('(').and_then(|rest| rest.rsplit_once(')')) {
            Some((inner, _)) if depth < MAX_NESTING => without_commas(text, inner, repair, depth + 1),
            _ if word == "," => {
                let span = span_of(word, text);
                repair.replace(span, if text[span.end..].starts_with(' ') { "" } else { " " })
            }
            _ => repair,
        }
    })
}

fn nested(broken: &Broken<'_>, at: usize) -> Option<Finding> {
    let (text, delimiters) = (broken.template.text(), broken.template.delimiters());
    if text[at..].starts_with(delimiters.left) {
        let inner = loose::tag_at(text, delimiters, at);
        let help = "Actions do not nest. Put the inner call in parentheses, and its result becomes the argument.";
        let repair = Repair::new("Use parentheses").replace(inner.whole, grouped(broken.template.of(inner.inside)));
        return Some(NESTED_ACTION.at(inner.whole, "An action stands inside another", help).repair(repair));
    }
    let name = text[broken.span.start..].strip_prefix("${")?.split_once('}')?.0;
    let span = Span::new(broken.span.start, broken.span.start + name.len() + 3);
    let help =
        "Nothing expands `${…}` in a template's text. `env` reads the task's variables and the node's attributes.";
    let finding =
        NESTED_ACTION.at(span, format!("{} means nothing in an action", code(broken.template.of(span))), help);
    Some(finding.repair(as_call(broken, span, &format!("env {}", quote(name)))))
}

/// An action inside a string, whose own quotes end that string early.
fn action_in_string(broken: &Broken<'_>) -> Option<Finding> {
    let (text, delimiters) = (broken.template.text(), broken.template.delimiters());
    let before = text.get(broken.tag.inside.start..broken.span.start)?.strip_suffix('"')?;
    let start = broken.tag.inside.start
        + loose::open_string(before).filter(|&quote| before[quote..].contains(delimiters.left))?;
    let (mut parts, mut at) = (Vec::new(), start + 1);
    let end = loop {
        let quote = at + text[at..].find('"').filter(|_| parts.len() < MAX_PARTS)?;
        let plain_end = text[at..quote].find(delimiters.left).map_or(quote, |length| at + length);
        parts.extend((plain_end > at).then(|| format!("\"{}\"", &text[at..plain_end])));
        if plain_end == quote {
            break quote + 1;
        }
        let inner = Some(loose::tag_at(text, delimiters, plain_end)).filter(|inner| inner.is_closed)?;
        parts.push(grouped(broken.template.of(inner.inside)));
        at = inner.whole.end;
    };
    let (span, call) = (Span::new(start, end), format!("(print {})", parts.join(" ")));
    let repair = Repair::using(span, call);
    Some(wrong_language::not_expanded(span, &broken.template.tag("…")).repair(repair))
}

fn loop_header(broken: &Broken<'_>) -> Option<Finding> {
    let words = words(broken.inside());
    let sign = words.iter().position(|word| ["in", "of", ":="].contains(word))?;
    let (&keyword, variables) = words[..sign].split_first()?;
    let is_name = |word: &&str| word.trim_start_matches('$').chars().all(is_name_char) || *word == ",";
    let is_proper =
        keyword == "range" && words[sign] == ":=" && variables.iter().all(|word| word.starts_with(['$', ',']));
    if !["range", "for"].contains(&keyword) || variables.is_empty() || !variables.iter().all(is_name) || is_proper {
        return None;
    }
    let names: Vec<_> = variables
        .iter()
        .filter(|word| **word != ",")
        .map(|word| format!("${}", word.trim_start_matches('$')))
        .collect();
    let header = format!("range {} :=", names.join(", "));
    let span = Span::new(broken.tag.inside.start, span_of(words[sign], broken.template.text()).end);
    let help = "A loop begins with `range`, its variables begin with `$`, and `:=` stands before the list.";
    Some(LOOP_SYNTAX.at(span, "This is not how a loop is written", help).repair(Repair::using(span, header)))
}
