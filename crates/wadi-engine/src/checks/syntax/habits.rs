//! The syntax of other languages, inside an action.

use wadi_template::Span;
use wadi_template::limits::MAX_NESTING;
use wadi_template::strconv::quote;
use wadi_template::syntax::{Mistake, TokenKind, is_name_char};

use super::Broken;
use super::loose::{self, grouped, operand_start, span_of, words};
use crate::checks::{Subject, wrong_language};
use crate::problem::words::code;
use crate::problem::{Finding, Repair, problems};

problems! {
    /// A name after a dot can hold only letters, digits and `_`. Any other key is read with `index`.
    DASH_IN_NAME = "dash-in-name", template(r#"{{ with secret "secret/app" }}{{ .Data.data.api-key }}{{ end }}"#);

    /// Arguments follow the function's name and are separated by spaces, with no commas and no brackets around them.
    ARGUMENT_SYNTAX = "argument-syntax", template(r#"{{ keyOrDefault "app/port", "80" }}"#);

    /// Go templates have no operators. `eq`, `lt`, `and`, `add` and the rest are functions, and come first.
    INFIX_OPERATOR = "infix-operator", template(r#"{{ if env "TIER" == "prod" }}live{{ end }}"#);

    /// There is no `list[0]` or `map["key"]`. `index` does that.
    BRACKET_INDEX = "bracket-index", template(r#"{{ $parts := split "," "a,b" }}{{ $parts[0] }}"#);

    /// Inside an action, parentheses give one call's result to another. A second `{{ }}` or a `${…}` does not.
    NESTED_ACTION = "nested-action", template(r#"{{ toUpper {{ env "TIER" }} }}"#);

    /// A loop is written `range $element := list`, or `range $key, $value := map`.
    LOOP_SYNTAX = "loop-syntax", template(r#"{{ range $name in split "," "a,b" }}{{ $name }}{{ end }}"#);
}

/// Operators from the loosest to the tightest, each with its function. Some of those take their operands reversed.
const LEVELS: [&[(&str, &str)]; 5] = [
    &[("||", "or"), ("or", "or")],
    &[("&&", "and"), ("and", "and")],
    &[
        ("==", "eq"),
        ("===", "eq"),
        ("=", "eq"),
        ("!=", "ne"),
        ("<", "lt"),
        ("<=", "le"),
        (">", "gt"),
        (">=", "ge"),
        ("eq", "eq"),
        ("ne", "ne"),
        ("lt", "lt"),
        ("le", "le"),
        ("gt", "gt"),
        ("ge", "ge"),
    ],
    &[("+", "add"), ("-", "subtract")],
    &[("*", "multiply"), ("/", "divide"), ("%", "modulo")],
];
const REVERSED: [&str; 3] = ["subtract", "divide", "modulo"];

pub(super) fn explain(broken: &Broken<'_>) -> Option<Finding> {
    let by_character = broken.stumble().and_then(|(found, at)| match found {
        '{' | '$' => nested(broken, at),
        '[' => bracket(broken, at),
        ',' | '(' => arguments(broken, found, at),
        _ => None,
    });
    action_in_string(broken).or(by_character).or_else(|| loop_header(broken)).or_else(|| odd_name(broken)).or_else(
        || {
            broken.stumble()?;
            infix(broken.subject, span_of(loose::expression(broken.inside()), broken.subject.text()))
        },
    )
}

/// Replaces an operand with a call, in parentheses unless it is all that the action holds.
fn as_call(broken: &Broken<'_>, span: Span, call: &str) -> Repair {
    let stage = loose::expression(broken.inside());
    let after = stage.strip_prefix(broken.subject.of(span)).map(str::trim_start);
    let alone = span.start == span_of(stage, broken.subject.text()).start
        && after.is_some_and(|rest| rest.is_empty() || rest.starts_with('|'));
    Repair::new(format!("Use {}", code(call))).replace(span, if alone { call.into() } else { format!("({call})") })
}

fn odd_name(broken: &Broken<'_>) -> Option<Finding> {
    let text = broken.subject.text();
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
    let text = broken.subject.text();
    let (mut end, mut keys) = (at, String::new());
    while let Some((key, _)) =
        text.get(end..broken.tag.inside.end)?.strip_prefix('[').and_then(|rest| rest.split_once(']'))
    {
        keys = format!("{keys} {}", grouped(&key.replace('\'', "\"")));
        end += key.len() + 2;
    }
    let start = operand_start(text, at);
    let repair = as_call(broken, Span::new(start, end), &format!("index {}{keys}", &text[start..at]));
    let help = "Go templates have no square brackets. `index` takes the list or map, then the position or key.";
    (start < at && end > at)
        .then(|| BRACKET_INDEX.at(Span::new(at, end), "Square brackets do not index here", help).repair(repair))
}

fn arguments(broken: &Broken<'_>, found: char, at: usize) -> Option<Finding> {
    let text = broken.subject.text();
    let (span, title, repair) = if found == ',' {
        let repair = Repair::new("Remove the commas");
        (
            Span::new(at, at + 1),
            "Arguments are separated by spaces, not commas",
            without_commas(text, loose::expression(broken.inside()), repair, 0),
        )
    } else {
        let call = Span::new(
            operand_start(text, at),
            at + words(text.get(at..broken.tag.inside.end)?).first()?.rfind(')')? + 1,
        );
        let listed: Vec<_> =
            words(&text[at + 1..call.end - 1]).split(|word| *word == ",").map(|argument| argument.join(" ")).collect();
        let listed: String = listed
            .iter()
            .filter(|argument| !argument.is_empty())
            .map(|argument| format!(" {}", grouped(argument)))
            .collect();
        (
            call,
            "A call has no parentheses around its arguments",
            as_call(broken, call, &format!("{}{listed}", &text[call.start..at])),
        )
    };
    let help = "Write the function's name, then each argument after a space: `keyOrDefault \"path\" \"fallback\"`.";
    Some(ARGUMENT_SYNTAX.at(span, title, help).repair(repair))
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
    let (text, delimiters) = (broken.subject.text(), broken.subject.delimiters());
    if text[at..].starts_with(delimiters.left) {
        let inner = loose::tag_at(text, delimiters, at);
        let help = "Actions do not nest. Put the inner call in parentheses, and its result becomes the argument.";
        let repair = Repair::new("Use parentheses").replace(inner.whole, grouped(broken.subject.of(inner.inside)));
        return Some(NESTED_ACTION.at(inner.whole, "An action stands inside another", help).repair(repair));
    }
    let name = text[broken.span.start..].strip_prefix("${")?.split_once('}')?.0;
    let span = Span::new(broken.span.start, broken.span.start + name.len() + 3);
    let help =
        "Nothing expands `${…}` in a template's text. `env` reads the task's variables and the node's attributes.";
    let finding = NESTED_ACTION.at(span, format!("{} means nothing in an action", code(broken.subject.of(span))), help);
    Some(finding.repair(as_call(broken, span, &format!("env {}", quote(name)))))
}

/// An action inside a string, whose own quotes end that string early.
fn action_in_string(broken: &Broken<'_>) -> Option<Finding> {
    let (text, delimiters) = (broken.subject.text(), broken.subject.delimiters());
    let before = text.get(broken.tag.inside.start..broken.span.start)?.strip_suffix('"')?;
    let start = broken.tag.inside.start
        + loose::open_string(before).filter(|&quote| before[quote..].contains(delimiters.left))?;
    let (mut parts, mut at) = (Vec::new(), start + 1);
    let end = loop {
        let quote = at + text[at..].find('"')?;
        let plain_end = text[at..quote].find(delimiters.left).map_or(quote, |length| at + length);
        parts.extend((plain_end > at).then(|| format!("\"{}\"", &text[at..plain_end])));
        if plain_end == quote {
            break quote + 1;
        }
        let inner = Some(loose::tag_at(text, delimiters, plain_end)).filter(|inner| inner.is_closed)?;
        parts.push(grouped(broken.subject.of(inner.inside)));
        at = inner.whole.end;
    };
    let (span, call) = (Span::new(start, end), format!("(print {})", parts.join(" ")));
    let repair = Repair::new(format!("Use {}", code(&call))).replace(span, call);
    Some(wrong_language::not_expanded(span, &broken.subject.tag("…")).repair(repair))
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
    let span = Span::new(broken.tag.inside.start, span_of(words[sign], broken.subject.text()).end);
    let help = "A loop begins with `range`, its variables begin with `$`, and `:=` stands before the list.";
    Some(
        LOOP_SYNTAX
            .at(span, "This is not how a loop is written", help)
            .repair(Repair::new(format!("Use {}", code(&header))).replace(span, header)),
    )
}

/// An expression with an operator between its operands.
pub(crate) fn infix(subject: Subject<'_>, expression: Span) -> Option<Finding> {
    let written = words(subject.of(expression));
    let rewritten = prefix_form(&written, 0);
    let help = "Go templates have no operators. The function comes first and its operands follow, as in `eq $a $b`.";
    (rewritten != written.join(" ")).then(|| {
        let repair = Repair::new(format!("Use {}", code(&rewritten))).replace(expression, rewritten);
        INFIX_OPERATOR.at(expression, "An operator cannot stand between its operands", help).repair(repair)
    })
}

fn prefix_form(written: &[&str], depth: usize) -> String {
    if depth > MAX_NESTING / 4 {
        return written.join(" ");
    }
    let operand = |part: &[&str]| grouped(&prefix_form(part, depth + 1));
    for level in LEVELS {
        let function_at =
            |index: usize| level.iter().find(|(operator, _)| *operator == written[index] && written[index - 1] != "|");
        if let Some((index, (_, function))) =
            (1..written.len().saturating_sub(1)).rev().find_map(|index| Some((index, function_at(index)?)))
        {
            let (left, right) = (operand(&written[..index]), operand(&written[index + 1..]));
            return match *function {
                "add" if left.starts_with('"') || right.starts_with('"') => format!("print {left} {right}"),
                _ if REVERSED.contains(function) => format!("{function} {right} {left}"),
                _ => format!("{function} {left} {right}"),
            };
        }
    }
    if let Some(negated) = written.first().and_then(|first| first.strip_prefix('!')) {
        let rest: Vec<_> =
            std::iter::once(negated).chain(written[1..].iter().copied()).filter(|word| !word.is_empty()).collect();
        return format!("not {}", operand(&rest));
    }
    let inside_group = |word: &str| {
        let (inner, fields) = word.strip_prefix('(')?.rsplit_once(')')?;
        let inner = words(inner);
        let rewritten = prefix_form(&inner, depth + 1);
        (rewritten != inner.join(" ")).then(|| format!("({rewritten}){fields}"))
    };
    written.iter().map(|word| inside_group(word).unwrap_or_else(|| (*word).into())).collect::<Vec<_>>().join(" ")
}
