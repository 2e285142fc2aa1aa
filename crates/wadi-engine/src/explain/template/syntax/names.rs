//! Functions and variables that do not exist.

use wadi_scenario::Change;
use wadi_template::Span;
use wadi_template::strconv::quote;
use wadi_template::syntax::{Keyword, Mistake, is_name_char};

use super::{Broken, foreign};
use crate::dialect::{Dialect, Lifetime};
use crate::explain::problem::words::{code, did_you_mean, nearest};
use crate::explain::problem::{Finding, Repair, problems};
use crate::explain::template::view::WrittenTemplate;
use crate::source::loose;

problems! {
    /// Nomad has sprig's functions only with `sprig_` before their names.
    MISSING_SPRIG_PREFIX = "missing-sprig-prefix", template(r#"{{ env "TIER" | quote }}"#);

    /// Since 1.10.2, Nomad leaves out the sprig functions whose result changes from call to call, such as `now`, `date` and `uuidv4`.
    SPRIG_FUNCTION_LEFT_OUT = "sprig-function-left-out", template("{{ sprig_now }}");

    /// No function has this name.
    pub(crate) UNKNOWN_FUNCTION = "unknown-function", template(r#"{{ key "app/name" | toUper }}"#);

    /// A variable is used that was never declared with `:=`.
    UNDEFINED_VARIABLE = "undefined-variable", template(r#"{{ $name := "a" }}{{ $nmae }}"#);

    /// A variable lives until the `end` of the block that declares it, and is not seen inside a `define`.
    VARIABLE_OUT_OF_SCOPE = "variable-out-of-scope", template(r#"{{ if true }}{{ $level := "debug" }}{{ end }}{{ $level }}"#);
}

/// What other template languages and HCL call the same thing.
pub(crate) const SYNONYMS: [(&str, &str); 17] = [
    ("elif", "else if"),
    ("elsif", "else if"),
    ("elseif", "else if"),
    ("endif", "end"),
    ("endfor", "end"),
    ("endrange", "end"),
    ("endwith", "end"),
    ("fi", "end"),
    ("null", "nil"),
    ("include", "template"),
    ("length", "len"),
    ("format", "printf"),
    ("getenv", "env"),
    ("jsonencode", "toJSON"),
    ("jsondecode", "parseJSON"),
    ("yamlencode", "toYAML"),
    ("fromYaml", "parseYAML"),
];

pub(super) fn explain(broken: &Broken<'_>) -> Option<Finding> {
    match broken.mistake {
        Mistake::UndefinedFunction => Some(function(broken)),
        Mistake::UndefinedVariable => Some(variable(broken.template, broken.span)),
        _ => None,
    }
}

/// The function or keyword that an unknown name most likely stands for.
pub(super) fn meant_function(dialect: &Dialect, name: &str) -> Option<String> {
    let prefixed = Some(format!("sprig_{name}")).filter(|prefixed| dialect.find(prefixed).is_some());
    let synonym = SYNONYMS.iter().find(|(other, _)| *other == name).map(|(_, ours)| (*ours).to_owned());
    let unprefixed = name.strip_prefix("sprig_").filter(|bare| dialect.find(bare).is_some()).map(String::from);
    let known = || {
        dialect
            .functions()
            .map(|listed| listed.name.as_str())
            .chain(["true", "false"])
            .chain(Keyword::ALL.map(Keyword::word))
    };
    let in_sprig =
        || nearest(name, known().filter_map(|known| known.strip_prefix("sprig_"))).map(|bare| format!("sprig_{bare}"));
    let alike = || nearest(name, known()).map(String::from).or_else(|| in_sprig().filter(|_| name.len() > 6));
    prefixed.or(synonym).or(unprefixed).or_else(alike)
}

/// The variable or the `env` call that a bare word was meant to be.
pub(super) fn meant_otherwise(broken: &Broken<'_>) -> Option<String> {
    let (name, variable) = (broken.text(), format!("${}", broken.text()));
    let is_declared = declarations(broken.template).any(|(declared, _)| declared == variable);
    let from_env = broken.template.env().contains_key(name) || name.starts_with("NOMAD_");
    is_declared.then_some(variable).or(from_env.then(|| loose::grouped(&format!("env {}", quote(name)))))
}

fn function(broken: &Broken<'_>) -> Finding {
    let (span, name) = (broken.span, broken.text());
    let replaced = |with: &str| Repair::using(span, with);
    let bare = name.strip_prefix("sprig_").unwrap_or(name);
    let meant = meant_otherwise(broken).or_else(|| meant_function(broken.template.dialect, name));
    if meant.as_deref().and_then(|meant| meant.strip_prefix("sprig_")) == Some(name) {
        let help = "Nomad has the functions of the sprig library, which Helm users know, only with `sprig_` before their names.";
        let title = format!("{} is called {} here", code(name), code(format!("sprig_{name}")));
        return MISSING_SPRIG_PREFIX.at(span, title, help).repair(meant.as_deref().map(replaced));
    }
    let was_offered = matches!(broken.template.dialect.lifetime(name), Some(Lifetime::Until(_)));
    if was_offered || broken.template.dialect.leaves_out(bare) {
        let (dialect, removal) = (broken.template.dialect, Change::RepeatableSprig.release());
        let tool = dialect.words.tool;
        let title = match dialect.has_tasks() && name != bare {
            true => format!("{} was removed in Nomad {removal}", code(name)),
            false => format!("{tool} does not offer sprig's {}", code(bare)),
        };
        let id = if dialect.has_tasks() { ", and `env \"NOMAD_ALLOC_ID\"` a unique id" } else { "" };
        let help = format!(
            "{tool} renders a template again and again, so it leaves out the sprig functions that read the clock, the host \
             or randomness. `timestamp` gives the time{id}."
        );
        let finding = SPRIG_FUNCTION_LEFT_OUT.at(span, title, help);
        let instead = [("now", "timestamp"), ("env", "env")].into_iter().find(|(gone, _)| *gone == bare);
        return finding.repair(instead.map(|(_, instead)| replaced(instead)));
    }
    let help = format!(
        "A bare word is the name of a function. Variables begin with `$`, fields with `.`, and text stands in quotes.{}",
        did_you_mean(meant.as_ref())
    );
    let finding = UNKNOWN_FUNCTION.at(span, format!("There is no function {}", code(name)), help);
    match meant {
        Some(meant) => finding.repair(replaced(&meant)),
        None => finding.repairs(foreign::repairs(broken.template, span)),
    }
}

/// Each variable that stands before a `:=`, with the action that holds it.
fn declarations<'a>(template: WrittenTemplate<'a>) -> impl Iterator<Item = (&'a str, loose::Tag)> {
    loose::tags(template.text(), template.delimiters()).flat_map(move |tag| {
        let before_sign = template.of(tag.inside).split_once(":=").map_or("", |(before, _)| before);
        loose::names(before_sign).into_iter().filter(|name| name.starts_with('$')).map(move |name| (name, tag))
    })
}

/// A variable that is unknown where `span` uses or assigns it.
pub(crate) fn variable(template: WrittenTemplate<'_>, span: Span) -> Finding {
    let (text, name) = (template.text(), template.of(span));
    let earlier: Vec<_> =
        declarations(template).filter(|(declared, tag)| *declared == name && tag.whole.start < span.start).collect();
    if let Some(&(first, _)) = earlier.first() {
        // Each declaration becomes an assignment to one that stands before every block.
        let hoisted = Repair::new("Declare it at the top, and assign with `=`")
            .insert(0, template.tag(&format!("{name} := \"\"")));
        let hoisted = earlier.iter().fold(hoisted, |repair, (_, tag)| {
            let sign = tag.inside.start + template.of(tag.inside).find(":=").unwrap_or_default();
            repair.replace(Span::new(sign, sign + 1), "")
        });
        let help = "A variable exists only until the `end` of the block that declares it, and a `define` cannot see outer variables. Declare it before \
                    the block, and assign to it with `=` inside.";
        return VARIABLE_OUT_OF_SCOPE
            .at(span, format!("{} does not exist here", code(name)), help)
            .related("It is declared here", loose::span_of(first, text))
            .repair(hoisted);
    }
    let after = text[span.end..].trim_start();
    let declare =
        after.starts_with('=').then(|| Repair::new("Declare it with `:=`").insert(text.len() - after.len(), ":"));
    let bare = name.trim_start_matches('$');
    let looks_like_env = bare.chars().all(|letter| is_name_char(letter) && !letter.is_lowercase());
    let from_env = (looks_like_env || template.env().contains_key(bare)).then(|| format!("(env {})", quote(bare)));
    let meant = nearest(name, declarations(template).map(|(declared, _)| declared)).map(String::from).or(from_env);
    let help = format!(
        "Declare a variable with `:=` before using it. {}{}",
        template.dialect.words.reading_variables,
        did_you_mean(meant.as_ref())
    );
    let renamed = meant.map(|meant| Repair::using(span, meant));
    let others = if declare.is_none() && renamed.is_none() { foreign::repairs(template, span) } else { Vec::new() };
    UNDEFINED_VARIABLE
        .at(span, format!("{} is not declared", code(name)), help)
        .repair(renamed)
        .repair(declare)
        .repairs(others)
}
