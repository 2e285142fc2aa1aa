//! Why a pack's template does not parse, where the cause is particular to packs.

use wadi_pack::DELIMITERS;
use wadi_template::strconv::quote;
use wadi_template::syntax::{Keyword, Mistake, is_name_char};
use wadi_template::{ParseError, Span};

use super::LoadedPack;
use crate::dialect::Dialect;
use crate::explain::problem::words::{code, did_you_mean, nearest};
use crate::explain::problem::{Finding, Repair, problems};
use crate::explain::template::syntax::names::{SYNONYMS, UNKNOWN_FUNCTION};
use crate::explain::template::view::WrittenTemplate;
use crate::source::loose;
use crate::source::loose::Tag;

problems! {
    /// In a pack, every `[[` begins an action: also that of a shell's test, of a TOML table or of a list in a list.
    /// `[[ "[[" ]]` prints the brackets themselves.
    LITERAL_BRACKETS = "literal-double-brackets", pack("if [[ -f /local/ready ]]; then");

    /// `key`, `secret`, `nomadVar` and the like run on the client, between `{{` and `}}`. A pack does not have them.
    TASK_FUNCTION = "task-function-in-pack", pack(r#"[[ key "app/name" ]]"#);
}

pub(super) fn explain(loaded: LoadedPack<'_>, template: WrittenTemplate<'_>, error: &ParseError) -> Finding {
    let tag = loose::tag_at(template.text(), DELIMITERS, error.opening.start);
    match error.mistake {
        Mistake::Limit(_) => {}
        _ if is_literal(template, tag) => return literal_brackets(template, tag),
        Mistake::UndefinedFunction => {
            return unknown_function(
                template,
                error.span,
                tag,
                meant_function(loaded, template.dialect, template.of(error.span)),
            );
        }
        _ => {}
    }
    crate::explain::template::syntax::explain(template, error)
}

/// Whether a tag reads as a shell's test, a TOML table, a regular expression's class or nested HCL lists.
fn is_literal(template: WrittenTemplate<'_>, tag: Tag) -> bool {
    let (text, inside) = (template.text(), template.of(tag.inside));
    let before = text[..tag.whole.start].rsplit('\n').next().unwrap_or_default().trim();
    let after = text[tag.whole.end..].lines().next().unwrap_or_default().trim();
    let follows_keyword =
        ["if", "elif", "while", "until", "&&", "||", "!"].contains(&before.rsplit(' ').next().unwrap_or_default());
    let is_test = follows_keyword || [";", "&&", "||"].iter().any(|next| after.starts_with(next));
    let is_tight = tag.inside.start == tag.whole.start + DELIMITERS.left.len();
    let is_name =
        inside.starts_with(char::is_alphabetic) && inside.chars().all(|next| is_name_char(next) || ".-".contains(next));
    let is_keyword =
        Keyword::ALL.iter().any(|keyword| keyword.word() == inside) || template.dialect.listed(inside).is_some();
    let is_table =
        is_tight && is_name && !is_keyword && before.is_empty() && (after.is_empty() || after.starts_with('#'));
    is_test && inside.starts_with(['-', '$', '"', '!'])
        || is_table
        || is_tight && (inside.starts_with(':') || inside.contains("],"))
}

fn literal_brackets(template: WrittenTemplate<'_>, tag: Tag) -> Finding {
    let opening = Span::new(tag.whole.start, tag.whole.start + DELIMITERS.left.len());
    let printed = template.tag(&quote(DELIMITERS.left));
    let help = format!(
        "In a pack, every `[[` begins an action. To get the brackets into the output, write {}.",
        code(&printed)
    );
    LITERAL_BRACKETS
        .at(tag.whole, format!("nomad-pack reads {} as an action", code(template.of(tag.whole))), help)
        .repair(Repair::new("Print the brackets").replace(opening, printed))
}

/// The function, keyword or call that an unknown name most likely stands for.
fn meant_function(loaded: LoadedPack<'_>, dialect: &Dialect, name: &str) -> Option<String> {
    let is_variable = loaded.resolved.variables().any(|(_, variable)| variable.name == name);
    let synonym = SYNONYMS.iter().find(|(other, _)| *other == name).map(|(_, ours)| *ours);
    let respelled = dialect.name_of(synonym.unwrap_or(name));
    let known = || dialect.functions().map(|it| it.name.as_str()).chain(Keyword::ALL.map(Keyword::word));
    match name {
        _ if is_variable => Some(format!("(var {} $)", quote(name))),
        _ if respelled != name && known().any(|it| respelled.starts_with(it)) => Some(respelled),
        "pack_name" | "pack_version" => Some(format!("meta {}", quote(name.replace('_', ".")))),
        // JSON is valid YAML.
        "toYaml" | "toYAML" => Some("toJson".into()),
        _ if Dialect::of_tasks(loaded.scenario).is_particular(name) => None,
        _ => nearest(name, known()).map(String::from),
    }
}

fn unknown_function(template: WrittenTemplate<'_>, span: Span, tag: Tag, meant: Option<String>) -> Finding {
    let name = template.of(span);
    if meant.is_none() && Dialect::of_tasks(template.scenario()).is_particular(name) {
        let help = "It belongs in a `template` block, between `{{` and `}}`, where the Nomad client runs it. To get a stored \
                    value into the pack itself, declare a variable and add a source.";
        let (whole, length) = (tag.whole, DELIMITERS.left.len());
        let repair = Repair::new("Use `{{` and `}}`")
            .replace(Span::new(whole.start, whole.start + length), "{{")
            .replace(Span::new(whole.end - length, whole.end), "}}");
        return TASK_FUNCTION
            .at(span, format!("A pack cannot call {}", code(name)), help)
            .repair(tag.is_closed.then_some(repair));
    }
    let help = format!(
        "A pack has sprig's functions, without a prefix, and nomad-pack's own. A variable is read with `var \"name\" \
         .`.{}",
        did_you_mean(meant.as_ref())
    );
    let repair = meant.map(|meant| Repair::using(span, meant));
    UNKNOWN_FUNCTION.at(span, format!("There is no function {}", code(name)), help).repair(repair)
}

/// The name of each `define` in a text, with its span and the text of its body. The text need not parse.
pub(crate) fn definitions(text: &str) -> Vec<(&str, Span, &str)> {
    let (mut found, mut open, mut depth) = (Vec::new(), None, 0_usize);
    for tag in loose::tags(text, DELIMITERS) {
        let inside = tag.inside.of(text);
        match inside.split(|next| !is_name_char(next)).next().unwrap_or_default() {
            "define" => (open, depth) = (Some(tag), 1),
            "if" | "with" | "range" | "block" => depth += 1,
            "end" => depth = depth.saturating_sub(1),
            _ => {}
        }
        if let Some(first) = open.take_if(|_| depth == 0) {
            let name = first.inside.of(text).trim_start_matches("define").trim().trim_matches(['"', '`']);
            found.push((name, loose::span_of(name, text), &text[first.whole.end..tag.whole.start]));
        }
    }
    found
}
