//! Go's own notation, and its complaints, in the output.

use bstr::ByteSlice;
use wadi_reads::types::{SECRET_POINTER, VAR_ITEM};
use wadi_template::format::Misprint;
use wadi_template::{List, Span, Value, types};

use super::conversions::conversions;
use super::lookup::Lookup;
use super::outline::{Purpose, Site};
use super::scene::{Scene, field_names, follow, is_identifier, plain_type, shown};
use super::{fields, output_format, scope};
use crate::problem::words::listed;
use crate::problem::{Finding, Repair, problems};

problems! {
    /// A whole secret, map or record is printed in Go's notation, `map[a:1]`, which no program reads. Print one field, or `toJSON`.
    MAP_PRINTED = "map-printed", template(r#"{{ with secret "kv/app" }}{{ .Data }}{{ end }}"#);

    /// A list is printed in Go's notation, `[a b]`. Join it, or walk it with `range`.
    LIST_PRINTED = "list-printed", template(r#"{{ split "," "a,b" }}"#);

    /// A null or absent value prints as `<no value>` or `<nil>`.
    NOTHING_PRINTED = "no-value-printed", template(r#"{{ scratch.Get "unset" }}"#);

    /// A `printf` verb does not suit its value, so the output holds a complaint such as `%!d(string=80)`.
    WRONG_VERB = "printf-wrong-verb", template(r#"{{ key "app/port" | printf "%d" }}"#);

    /// A `printf` format has more or fewer verbs than it has values, so the output holds `%!s(MISSING)` or `%!(EXTRA …)`.
    WRONG_FORMAT = "printf-argument-count", template(r#"{{ printf "%s:%s" "db" }}"#);

    /// Every number from `parseJSON` is a float, and one of a million or more prints with an exponent.
    EXPONENT = "float-printed-with-exponent", template(r#"{{ (parseJSON `{"bytes": 1048576}`).bytes }}"#);

    /// `toJSON` writes `&`, `<` and `>` as `\u0026` and the like. That is valid JSON, but surprises whatever reads it as plain text.
    HTML_ESCAPED = "json-html-escapes", template(r#"{{ "a&b" | toJSON }}"#);
}

/// The way to join a list is chosen from the start of its first items.
const MAX_ITEMS_SEEN: usize = 100;
const MAX_BYTES_SEEN: usize = 1000;

pub(crate) fn printed<'a>(scene: Scene<'a>, site: Site<'a>, value: &Value) -> Option<Finding> {
    let finding = match value.indirect() {
        _ if value.stringer().is_some() => return None,
        Value::Nil | Value::Pointer(None, _) => return nothing(scene, site, value),
        Value::List(list) => whole_list(scene, site, value, list),
        Value::Map(_) | Value::Struct(_) => whole_map(scene, site, value)?,
        _ => return None,
    };
    Some(finding.pointer(scene.pointer(site)))
}

fn whole_list<'a>(scene: Scene<'a>, site: Site<'a>, value: &Value, list: &List) -> Finding {
    let help = format!(
        "It comes out as {}, in Go's own notation. Join its elements, walk them with `range`, or use `toJSON`.",
        shown(value)
    );
    let first_items = || list.iter().take(MAX_ITEMS_SEEN);
    let has_lines = first_items().any(|item| item.bytes().iter().take(MAX_BYTES_SEEN).any(|byte| *byte == b'\n'));
    let separator = if has_lines { r#""\n""# } else { r#"",""# };
    let join = if list.ty().is_assignable_to(&types::STRINGS) { "join" } else { "sprig_join" };
    let is_flat = first_items().all(|item| field_names(item).is_empty());
    let joined = is_flat.then(|| scene.piped(site, &format!("{join} {separator}")));
    let encoded = scene.piped(site, "toJSON");
    let finding = LIST_PRINTED.at(site.span(), format!("{} is a whole list", scene.named(site)), help);
    let template = scene.subject.template;
    if template.in_pack || output_format::is_checked(&template.destination) {
        finding.repair(encoded).repair(joined)
    } else {
        finding.repair(joined).repair(encoded)
    }
}

fn whole_map<'a>(scene: Scene<'a>, site: Site<'a>, value: &Value) -> Option<Finding> {
    let path = match value {
        _ if value.is(&SECRET_POINTER) => fields::secret_fields_path(value),
        _ if fields::is_versioned(value) => ".data",
        _ => "",
    };
    let names = field_names(&follow(value, path)?);
    let title = format!("{} is {}, not one value", scene.named(site), plain_type(value.ty()));
    let help = format!(
        "It comes out in Go's own notation, as {}. Print one field ({}), or use `toJSON`.",
        shown(value),
        listed(&names)
    );
    let only = match &names[..] {
        [only] if is_identifier(only) => Some(scene.then(site, &format!("{path}.{only}"), "")),
        _ => None,
    };
    Some(MAP_PRINTED.at(site.span(), title, help).repair(only).repair(scene.then(site, path, "toJSON")))
}

fn nothing<'a>(scene: Scene<'a>, site: Site<'a>, value: &Value) -> Option<Finding> {
    let chain = || scene.outline.givers(site);
    if chain().any(|site| Lookup::at(scene, site).is_some()) {
        return None;
    }
    chain().find_map(|site| scope::root_data(scene, site)).or_else(|| {
        let help = "It is null or was never set, and Go writes that as text. Give it a default, or put it in a `with`.";
        let text = if value.ty().is_some() { "<nil>" } else { "<no value>" };
        let finding = NOTHING_PRINTED.at(site.span(), format!("{} prints as `{text}`", scene.named(site)), help);
        Some(finding.pointer(scene.pointer(site)).repair(scene.piped(site, "sprig_default \"\"")))
    })
}

pub(crate) fn misprint<'a>(scene: Scene<'a>, head: Site<'a>, misprint: &Misprint) -> Finding {
    let inputs = scene.outline.inputs(head);
    let (title, help) = match misprint {
        Misprint::WrongVerb { verb, offset, argument, value } => {
            let any_verb = inputs.first().and_then(|format| any_verb(scene, *format, *offset, *verb));
            return wrong_verb(scene, inputs.get(argument + 1).copied().unwrap_or(head), value, *verb, any_verb);
        }
        Misprint::TooFewArguments => {
            ("This format has more verbs than values", "Each `%` takes one value. A percent sign itself is `%%`.")
        }
        Misprint::TooManyArguments => (
            "This format has fewer verbs than values",
            "Each value needs a verb such as `%s`. A piped value is the last one.",
        ),
        Misprint::Malformed => ("This format has a `%` that Go cannot read", "A percent sign itself is `%%`."),
    };
    let name = head.operand.span;
    let repair = (inputs.len() == 1 || matches!(misprint, Misprint::TooManyArguments))
        .then(|| Repair::new("Use `print`").replace(name, "print"));
    WRONG_FORMAT.at(head.command().span, title, help).repair(repair)
}

/// `value` is what the verb met, which may lie inside the site's own value.
fn wrong_verb<'a>(scene: Scene<'a>, site: Site<'a>, value: &Value, verb: char, any_verb: Option<Repair>) -> Finding {
    let title = format!("`%{verb}` cannot print {}", plain_type(value.ty()));
    let help = format!(
        "The output holds `%!{verb}(…)` in its place. `%d` takes integers, `%f` floats, `%s` and `%q` text, and `%v` anything."
    );
    let wanted = match verb {
        'd' | 'x' | 'o' | 'b' | 'c' => Some(&types::INT64),
        'f' | 'F' | 'e' | 'g' => Some(&types::FLOAT64),
        's' | 'q' => Some(&types::STRING),
        _ => None,
    };
    let whole = scene.value(site).filter(|whole| whole.is(&VAR_ITEM)).unwrap_or(value.clone());
    let finding =
        WRONG_VERB.at(site.span(), title, help).types(wanted.map_or("another type", |ty| ty.name), whole.type_name());
    let converted = wanted.map(|wanted| conversions(scene, site, &whole, Some(wanted), true)).unwrap_or_default();
    let any_verb = any_verb.filter(|_| !whole.is_nil());
    if verb == 's' { finding.repair(any_verb).repairs(converted) } else { finding.repairs(converted).repair(any_verb) }
}

/// Turns the verb at a byte of a literal format into `%v`.
fn any_verb(scene: Scene<'_>, format: Site<'_>, offset: usize, verb: char) -> Option<Repair> {
    let value = scene.value(format).filter(|_| format.operand.is_literal())?;
    // Escapes make the literal longer than its value, but hold no `%`.
    let percents = value.bytes().get(..offset)?.find_iter("%").count();
    let (percent, _) = scene.of(format.span()).match_indices('%').nth(percents.checked_sub(1)?)?;
    let at = format.span().start + percent + scene.of(format.span())[percent..].find(verb)?;
    Some(Repair::new("Use `%v`").replace(Span::new(at, at + verb.len_utf8()), "v"))
}

/// The site prints a large whole float.
pub(super) fn exponent<'a>(scene: Scene<'a>, site: Site<'a>) -> Option<Finding> {
    let title = format!("{} prints as {}", scene.named(site), shown(&scene.value(site)?));
    let help = "It is a float, as every number from `parseJSON` is, and Go prints a large one with an exponent.";
    Some(EXPONENT.at(site.span(), title, help).repair(scene.piped(site, "printf \"%.0f\"")))
}

/// `head` calls `toJSON`.
pub(super) fn html_escapes<'a>(scene: Scene<'a>, head: Site<'a>) -> Option<Finding> {
    let is_printed = head.purpose == Purpose::Print && head.is_last() && !scene.subject.template.env;
    (is_printed && scene.value(head)?.bytes().contains_str(r"\u0026")).then(|| {
        let help = "Any JSON parser reads it back as `&`, and so does Nomad's for `env = true`. `toUnescapedJSON` leaves it as it is.";
        let finding = HTML_ESCAPED.at(head.operand.span, r"`toJSON` writes `&` as `\u0026`", help);
        finding.sure(false).repair(Repair::using(head.operand.span, "toUnescapedJSON"))
    })
}
