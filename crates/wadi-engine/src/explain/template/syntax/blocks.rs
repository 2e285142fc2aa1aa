//! Actions, comments and blocks that are not opened or closed properly.

use wadi_template::Span;
use wadi_template::syntax::{Keyword, Mistake, TokenKind};

use super::Broken;
use crate::explain::problem::words::code;
use crate::explain::problem::{Finding, Repair, problems};
use crate::source::loose;

problems! {
    /// An action is not closed, often because one of its two braces is missing.
    UNCLOSED_ACTION = "unclosed-action", template("port = {{ env \"PORT\" }\n");

    /// A parenthesis has no partner.
    UNBALANCED_PARENTHESES = "unbalanced-parentheses", template(r#"{{ toUpper (key "app/name" }}"#);

    /// An `if`, `with`, `range`, `define` or `block` has no `end`.
    MISSING_END = "missing-end", template("{{ with key \"app/name\" }}name = {{ . }}\n");

    /// An `end`, `else`, `break` or `continue` stands outside the block that it needs.
    MISPLACED_KEYWORD = "misplaced-keyword", template("{{ if true }}a{{ end }}{{ end }}");

    /// A trim marker is `-` with a space on its inner side: `{{- ` and ` -}}`.
    TRIM_MARKER_SPACING = "trim-marker-spacing", template(r#"{{-key "app/name" }}"#);

    /// A comment must begin right after the left delimiter and end right before the right one.
    COMMENT_SYNTAX = "comment-syntax", template("{{ /* note */ }}");
}

pub(super) fn explain(broken: &Broken<'_>) -> Option<Finding> {
    comment(broken).or_else(|| trim_marker(broken)).or_else(|| unclosed(broken)).or_else(|| structure(broken))
}

fn comment(broken: &Broken<'_>) -> Option<Finding> {
    let (text, delimiters) = (broken.template.text(), broken.template.delimiters());
    let start = match broken.mistake {
        Mistake::UnclosedComment | Mistake::CommentEndsEarly => broken.span.start,
        _ if broken.inside().starts_with("/*") => broken.tag.inside.start,
        _ if broken.inside().starts_with(['#', '/']) && broken.span.start == broken.tag.inside.start => {
            let note = broken.inside().trim_matches(['#', '/', ' ']);
            let repair = Repair::new("Make it a comment")
                .replace(broken.tag.whole, format!("{}/* {note} */{}", delimiters.left, delimiters.right));
            return Some(
                COMMENT_SYNTAX
                    .at(broken.tag.whole, "This is not how a template comment is written", comment_help(broken))
                    .repair(repair),
            );
        }
        _ => return None,
    };
    let close = start + text[start..].find(delimiters.right).unwrap_or(text.len() - start);
    let end = text[start..].find("*/").map(|length| start + length + 2);
    let mut repair = Repair::new("Mend the comment");
    let before = Span::new(text[..start].trim_end().len(), start);
    repair = repair.replace(before, if text[..before.start].ends_with('-') { " " } else { "" });
    repair = match end {
        Some(end) => {
            let rest = text[end..].trim_start();
            repair.replace(Span::new(end, text.len() - rest.len()), if rest.starts_with('-') { " " } else { "" })
        }
        None => repair.insert(close, "*/"),
    };
    let title = if end.is_some() { "A comment must touch its delimiters" } else { "This comment is never closed" };
    Some(COMMENT_SYNTAX.at(Span::new(start, end.unwrap_or(close)), title, comment_help(broken)).repair(repair))
}

fn comment_help(broken: &Broken<'_>) -> String {
    let delimiters = broken.template.delimiters();
    let (left, right) = (delimiters.left, delimiters.right);
    format!("Write `{left}/* … */{right}` with no space around the comment, or `{left}- /* … */ -{right}` to trim.")
}

fn trim_marker(broken: &Broken<'_>) -> Option<Finding> {
    let (inside, span) = (broken.inside(), broken.tag.inside);
    let opening = inside.strip_prefix('-').is_some_and(|rest| !rest.starts_with(|next: char| next.is_ascii_digit()));
    let closing = inside.ends_with('-') && inside.len() > 1 && broken.tag.is_closed;
    let delimiters = broken.template.delimiters();
    let mut repair = Repair::new("Put the space after the dash");
    if opening {
        repair = repair.replace(Span::new(broken.tag.whole.start + delimiters.left.len(), span.start + 1), "- ");
    }
    if closing {
        let marker = Span::new(span.end - 1, broken.tag.whole.end - delimiters.right.len());
        repair = if opening { repair } else { Repair::new("Put the space before the dash") }.replace(marker, " -");
    }
    let dash = if opening { span.start } else { span.end.saturating_sub(1) };
    let help = format!(
        "To trim white space, write `{}- ` and ` -{}`: the dash touches the delimiter and has a space on its other side.",
        delimiters.left, delimiters.right
    );
    (opening || closing).then(|| {
        TRIM_MARKER_SPACING.at(Span::new(dash, dash + 1), "This dash is not a trim marker", help).repair(repair)
    })
}

fn unclosed(broken: &Broken<'_>) -> Option<Finding> {
    let right = broken.template.delimiters().right;
    let help = format!(
        "An action runs until {}. Without it, the text that follows is read as part of the action.",
        code(right)
    );
    let title = format!("This action is not closed with {}", code(right));
    let repair = Repair::new(format!("Close it with {}", code(right)));
    match broken.stumble() {
        Some((found, at)) if right.starts_with(found) && !broken.inside().contains("${") => {
            let after = &broken.template.text()[at + found.len_utf8()..];
            let spaced = after.trim_start_matches(' ').strip_prefix(&right[found.len_utf8()..]);
            let end = broken.template.text().len() - spaced.unwrap_or(after).len();
            Some(UNCLOSED_ACTION.at(Span::new(at, end), title, help).repair(repair.replace(Span::new(at, end), right)))
        }
        _ if broken.tag.is_closed || matches!(broken.mistake, Mistake::Unterminated(_) | Mistake::MissingEnd) => None,
        _ => Some(
            UNCLOSED_ACTION
                .at(broken.tag.whole, title, help)
                .repair(repair.insert(broken.tag.whole.end, format!(" {right}"))),
        ),
    }
}

fn structure(broken: &Broken<'_>) -> Option<Finding> {
    let span = broken.span;
    Some(match broken.mistake {
        Mistake::UnclosedParenthesis => UNBALANCED_PARENTHESES
            .at(broken.tag.inside, "A parenthesis is never closed", "Every `(` needs its `)` before the action ends.")
            .repair(Repair::new("Add `)`").insert(broken.tag.inside.end, ")")),
        Mistake::UnopenedParenthesis => UNBALANCED_PARENTHESES
            .at(span, "This `)` closes nothing", "Remove it, or add the `(` that it was meant for.")
            .repair(Repair::new("Remove it").replace(span, "")),
        Mistake::MissingEnd => missing_end(broken),
        _ => return misplaced_keyword(broken),
    })
}

fn missing_end(&Broken { template, span, .. }: &Broken<'_>) -> Finding {
    let inside = template.of(loose::tag_at(template.text(), template.delimiters(), span.start).inside);
    let (keyword, end) = (code(loose::words(inside).first().copied().unwrap_or_default()), template.tag("end"));
    let help = format!(
        "Every {keyword} needs its own {}. If this block seems to have one, then a block inside it lacks its `end`.",
        code(&end)
    );
    let repair = Repair::new(format!("Add {} at the end", code(&end))).insert(template.text().trim_end().len(), end);
    MISSING_END.at(span, format!("This {keyword} has no `end`"), help).repair(repair)
}

fn misplaced_keyword(broken: &Broken<'_>) -> Option<Finding> {
    let span = broken.span;
    let misplaced = |title: &str, help: &str| MISPLACED_KEYWORD.at(span, title, help);
    Some(match broken.mistake {
        Mistake::Stray(Keyword::End) => {
            misplaced("This `end` closes nothing", "Every block before it has ended already.")
                .repair(Repair::new("Remove it").replace(span, ""))
        }
        Mistake::Stray(_) | Mistake::ElseIn(_) => misplaced(
            "This `else` belongs to no block",
            "An `else` has to stand between an `if`, `with` or `range` and its `end`.",
        ),
        Mistake::SecondElse => {
            misplaced("This block has an `else` already", "Make the earlier one an `else if`, or remove one.")
        }
        Mistake::OutsideRange(keyword) => {
            misplaced(&format!("`{}` stands outside a loop", keyword.word()), "It works only in the body of a `range`.")
        }
        Mistake::Unexpected(TokenKind::Keyword(keyword @ (Keyword::If | Keyword::With)), "input") => {
            let other = if *keyword == Keyword::If { "with" } else { "if" };
            let help = "`else if` continues only an `if`, and `else with` only a `with`. Otherwise, open a new block inside the `else`.";
            misplaced(&format!("`else {}` cannot continue this block", keyword.word()), help)
                .repair(Repair::new(format!("Use `else {other}`")).replace(span, other))
        }
        Mistake::Unexpected(_, "else") => misplaced("`else` takes no condition", "Write `else if` before a condition.")
            .repair(Repair::new("Use `else if`").insert(span.start, "if ")),
        Mistake::Unexpected(_, "end") => {
            misplaced("`end` takes nothing after it", "The same plain `end` closes every kind of block.")
                .repair(Repair::new("Use a plain `end`").replace(broken.tag.inside, "end"))
        }
        Mistake::Unexpected(TokenKind::Keyword(Keyword::Define), _) => {
            misplaced("`define` stands inside a block", "Move the definition out, to the top level of the template.")
        }
        _ => return None,
    })
}
