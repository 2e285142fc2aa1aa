//! Placeholders of one language in a place where it is not spoken.

use bstr::ByteSlice;
use wadi_template::Span;
use wadi_template::strconv::quote;
use wadi_template::syntax::{Term, is_name_char};

use crate::dialect::reads_by_name;
use crate::explain::problem::words::code;
use crate::explain::problem::{Finding, MAX_PER_CHECK, Repair, problems};
use crate::explain::template::view::flow::Consumer;
use crate::explain::template::view::outline::Purpose;
use crate::explain::template::view::values::text_in;
use crate::explain::template::view::{PassView, Site};
use crate::source::loose::{self, grouped};
use crate::source::{Quoting, Spelling};

problems! {
    /// Nomad expands `${NOMAD_…}`, `${node.…}` and the like in `destination` and in `env`, but not in a template's text.
    /// `env "NAME"` reads them there. Write `$${…}` where the text is meant for a shell.
    pub(crate) INTERPOLATION = "interpolation-in-data", template("address = ${attr.unique.network.ip-address}");

    /// Nothing is expanded inside a string: not `$name`, not `${…}` and not `{{ }}`. `printf` builds one from parts.
    IN_STRING = "placeholder-in-string", template(r#"{{ $part := "name" }}{{ key "app/$part" }}"#);

    /// Text from a store is never rendered again, so actions in it reach the output as they are.
    STORED_ACTIONS = "stored-text-not-rendered", template(r#"{{ key "app/greeting" }}"#);
}

/// A string that is longer, or has more `$` signs, names nothing.
const MAX_STRING: usize = 1000;
const MAX_SIGNS: usize = 20;
const NODE_PREFIXES: [&str; 3] = ["node.", "attr.", "meta."];

pub(crate) fn interpolations(view: PassView<'_>) -> impl Iterator<Item = Finding> {
    let starts =
        view.outline.texts.iter().flat_map(move |text| {
            view.of(*text).match_indices("${").map(|(at, _)| Span::new(text.start + at, text.end))
        });
    let is_script = view.template.text().trim_start().starts_with("#!") || view.template.destination().ends_with(".sh");
    starts.filter_map(move |rest| interpolation(view, rest, is_script)).take(MAX_PER_CHECK)
}

/// `rest` runs from a `${` to the end of its text.
fn interpolation(view: PassView<'_>, rest: Span, is_script: bool) -> Option<Finding> {
    let (template, after) = (view.template, &view.of(rest)[2..]);
    let name = &after[..after.find(|next| !is_name_char(next) && next != '.' && next != '-')?];
    after[name.len()..].strip_prefix('}')?;
    let segment = template.source.segment_at(rest.start).filter(|segment| segment.spelling != Spelling::Escaped)?;
    let of_node = NODE_PREFIXES.iter().any(|prefix| name.starts_with(prefix));

    if !of_node && (is_script || !name.starts_with("NOMAD_") && !view.template.env().contains_key(name)) {
        return None;
    }
    let (span, call) =
        (Span::new(rest.start, rest.start + name.len() + 3), view.template.tag(&format!("env {}", quote(name))));
    let deliberate = if segment.quoting == Quoting::Plain {
        ""
    } else {
        " If it is meant for the program that reads the file, write `$${`."
    };
    let help = format!(
        "Nomad expands `${{…}}` in a jobspec's arguments, but not in a template's text. In a template, `env` reads the same names.{deliberate}"
    );
    let finding = INTERPOLATION.at(span, format!("{} reaches the file as it is", code(view.of(span))), help);
    // In a file of its own there is no `$${` to show that it is meant, and many programs expand their own variables.
    let sure = of_node || template.sets_env() || segment.quoting != Quoting::Plain;
    Some(finding.sure(sure).repair(Repair::using(span, call)))
}

/// The placeholder that `text` begins with: its length, and the expression that it stands for.
fn placeholder(view: PassView<'_>, text: &str) -> Option<(usize, String)> {
    let delimiters = view.template.delimiters();
    let is_variable =
        |name: &str| view.outline.declarations.iter().any(|declared| view.of(declared.variable.span)[1..] == *name);
    if let Some((inside, _)) = text.strip_prefix(delimiters.left).and_then(|rest| rest.split_once(delimiters.right)) {
        return Some((
            delimiters.left.len() + inside.len() + delimiters.right.len(),
            grouped(inside.trim_matches([' ', '-'])),
        ));
    }
    if let Some((name, _)) = text.strip_prefix("${").and_then(|rest| rest.split_once('}')) {
        return Some((
            name.len() + 3,
            if is_variable(name) { format!("${name}") } else { format!("(env {})", quote(name)) },
        ));
    }
    let name = text.strip_prefix('$')?.split(|next| !is_name_char(next)).next()?;
    let from_env = view.template.env().contains_key(name).then(|| format!("(env {})", quote(name)));
    Some((name.len() + 1, is_variable(name).then(|| format!("${name}")).or(from_env)?))
}

pub(crate) fn not_expanded(string: Span, placeholder: &str) -> Finding {
    let help = "Nothing inside a quoted string is expanded. Use `printf` or `print` to build a string from variables and calls.";
    IN_STRING.at(string, format!("{} is not expanded inside a string", code(placeholder)), help)
}

/// A string with a placeholder in it, which names what a function is to look up.
pub(crate) fn in_string<'a>(view: PassView<'a>, site: Site<'a>) -> Option<Finding> {
    let Term::String(literal) = &site.operand.term else { return None };
    let left = view.template.delimiters().left;
    let text = literal.as_str().filter(|text| text.len() < MAX_STRING)?.lossy();
    if text.matches('$').count() > MAX_SIGNS {
        return None;
    }
    let is_looked_up = match view.outline.consumer(site)? {
        Consumer::Command(head, index) => index == 0 && reads_by_name(head.command().callee()?.function),
        Consumer::Action(Purpose::Variable | Purpose::Print) if !text.contains(left) && !text.contains("${") => false,
        _ => return None,
    };
    let (mut format, mut arguments, mut first, mut at) = (String::new(), Vec::new(), None, 0);
    while let Some(next) = text[at..].chars().next() {
        match placeholder(view, &text[at..]).filter(|(_, expression)| is_looked_up || expression.starts_with('$')) {
            Some((length, expression)) => {
                first = first.or(Some(&text[at..at + length]));
                (format, at) = (format + "%v", at + length);
                arguments.push(expression);
            }
            None => (format, at) = (format + &next.to_string().replace('%', "%%"), at + next.len_utf8()),
        }
    }
    let is_env = view.outline.consuming_function(site).is_some_and(|name| name.to_lowercase().contains("env"));
    let call = match &arguments[..] {
        // `env "${NAME}"` means that variable, not the one that its value names.
        [only] if format == "%v" => {
            only.strip_prefix("(env ").and_then(|rest| rest.strip_suffix(')')).filter(|_| is_env).unwrap_or(only).into()
        }
        _ => format!("(printf {} {})", quote(&format), arguments.join(" ")),
    };
    let finding = not_expanded(site.operand.span, first?);
    Some(finding.sure(is_looked_up).repair(Repair::using(site.operand.span, call)))
}

/// A text from a store that is printed with actions in it.
pub(crate) fn stored_actions<'a>(view: PassView<'a>, site: Site<'a>) -> Option<Finding> {
    let text = text_in(&view.value(site).filter(|_| site.is_printed())?)?;
    let inside = text.split_once_str("{{")?.1.split_once_str("}}")?.0.to_str().ok()?;
    let is_nomads = loose::names(inside).into_iter().any(|name| view.template.dialect.is_particular(name));
    view.source(site)?;
    let help = "A template is rendered once, and text that it fetches is only copied. Put the actions in the template, or store placeholders of your own and fill them in with `replaceAll`.";
    let finding = STORED_ACTIONS.at(site.span(), format!("The actions in {} are not rendered", view.named(site)), help);
    Some(finding.sure(is_nomads).pointer(view.pointer(site)))
}
