//! Strings that are not quoted as Go wants them.

use wadi_template::Span;
use wadi_template::strconv::quote;
use wadi_template::syntax::{Mistake, TokenKind};

use super::Broken;
use crate::explain::problem::words::code;
use crate::explain::problem::{Finding, Repair, problems};
use crate::source::loose;

problems! {
    /// In double quotes, a backslash begins an escape, and `\.` or `\d` is none. A string in backquotes has no escapes.
    BAD_ESCAPE = "bad-escape", template(r#"{{ "a1" | regexMatch "\d" }}"#);

    /// A string needs straight double quotes or backquotes. Single quotes give the number of one character, and typographic quotes or quotes after a backslash are errors.
    WRONG_QUOTES = "wrong-quotes", template("{{ key 'app/name' }}");

    /// A string has no closing quote on its line.
    UNCLOSED_STRING = "unclosed-string", template("{{ key \"app/name }}\n");

    /// A path or other text stands in an action without quotes.
    UNQUOTED_STRING = "unquoted-string", template("{{ key app/name }}");
}

const TYPOGRAPHIC_QUOTES: [char; 5] = ['“', '”', '„', '‘', '’'];

pub(super) fn explain(broken: &Broken<'_>) -> Option<Finding> {
    let (span, text) = (broken.span, broken.text());
    let contents = text.get(1..text.len().saturating_sub(1)).unwrap_or_default();
    match (broken.mistake, broken.stumble()) {
        (Mistake::MalformedCharacter | Mistake::BadEscape, _) if text.starts_with('\'') => {
            let help = "Single quotes hold only one character, and give its number. Text goes in double quotes.";
            let repair = Repair::new("Use double quotes").replace(span, quote(contents));
            Some(WRONG_QUOTES.at(span, format!("{} is not a string", code(text)), help).repair(repair))
        }
        (Mistake::BadEscape, _) => {
            let help = "In double quotes a backslash begins an escape such as `\\n`. In backquotes it is an ordinary \
                        character, which suits regular expressions and Windows paths.";
            let raw = Repair::new("Use backquotes")
                .replace(span, format!("`{}`", contents.replace("\\\"", "\"").replace(r"\\", r"\")));
            let doubled = Repair::new("Double the backslashes").replace(span, quote(contents));
            Some(BAD_ESCAPE.at(span, "This string has an escape that Go does not know", help).repairs([raw, doubled]))
        }
        (Mistake::Unterminated(mark), _) => {
            let line = text.lines().next().unwrap_or_default();
            let before_close = line.split(broken.template.delimiters().right).next().unwrap_or_default();
            let end = span.start + before_close.trim_end_matches([' ', '-', ')']).len();
            let help = format!(
                "It needs a closing {mark} before the action ends. Only a string in backquotes can span lines."
            );
            let repair = Repair::new("Close the string").insert(end, mark.to_string());
            Some(UNCLOSED_STRING.at(Span::new(span.start, end), "This string is never closed", help).repair(repair))
        }
        (_, Some((found, at))) if TYPOGRAPHIC_QUOTES.contains(&found) => {
            let help = "Word processors and web pages turn straight quotes into curled ones, which Go does not read as quotes.";
            let finding = WRONG_QUOTES.at(Span::new(at, at + found.len_utf8()), "This is a typographic quote", help);
            Some(finding.repair(requote(broken, "Use straight quotes", TYPOGRAPHIC_QUOTES.map(String::from))))
        }
        (_, Some(('\\', at))) if broken.template.text()[at..].starts_with("\\\"") => {
            let help = "Quotes need a backslash only in an HCL or JSON string. In a heredoc or a file, they stand as they are.";
            let finding = WRONG_QUOTES.at(Span::new(at, at + 2), "This quote has a backslash before it", help);
            Some(finding.repair(requote(broken, "Remove the backslashes", ["\\\"".into()])))
        }
        _ => unquoted(broken),
    }
}

/// Turns each of the marks in the action into a double quote.
fn requote(broken: &Broken<'_>, title: &str, marks: impl IntoIterator<Item = String>) -> Repair {
    let start = broken.tag.inside.start;
    marks.into_iter().fold(Repair::new(title), |repair, mark| {
        let places = broken.inside().match_indices(&mark);
        places.fold(repair, |repair, (at, _)| repair.replace(Span::new(start + at, start + at + mark.len()), "\""))
    })
}

fn unquoted(broken: &Broken<'_>) -> Option<Finding> {
    let suspect = matches!(
        broken.mistake,
        Mistake::BadCharacter(_)
            | Mistake::BadNumber
            | Mistake::UndefinedFunction
            | Mistake::Unexpected(TokenKind::Symbol('/'), _)
            | Mistake::Unexpected(TokenKind::Identifier, "define clause" | "template clause" | "block clause")
    );
    let text = broken.template.text();
    let words = loose::words(broken.inside());
    let index = words.iter().position(|word| loose::span_of(word, text).range().contains(&broken.span.start))?;
    let (word, previous) = (words[index], *words.get(index.checked_sub(1)?)?);
    let is_argument = !["|", ":=", "=", "if", "with", "range", "else"].contains(&previous);
    let is_plain = !word.starts_with(['.', '$']) && !word.contains(['(', '"', '[', '{']);
    let is_function = *broken.mistake == Mistake::UndefinedFunction
        && super::names::meant_function(broken.template.dialect, word).is_some();
    let span = loose::span_of(word, text);
    (suspect && is_argument && is_plain && !is_function).then(|| {
        let help = "A bare word is read as the name of a function. Paths and other text go in double quotes.";
        UNQUOTED_STRING
            .at(span, format!("{} needs quotes", code(word)), help)
            .repair(Repair::new(format!("Use {}", code(quote(word)))).wrap(span, "\"", "\""))
    })
}
