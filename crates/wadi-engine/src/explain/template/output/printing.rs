//! Go's own notation, and its complaints, in the output.

use bstr::ByteSlice;
use wadi_reads::types::{SECRET_POINTER, VAR_ITEM};
use wadi_template::format::Misprint;
use wadi_template::{List, Span, Value, types};

use super::format;
use crate::explain::problem::words::listed;
use crate::explain::problem::{Finding, Repair, problems};
use crate::explain::template::values::{key_lists, scope};
use crate::explain::template::view::conversions::conversions;
use crate::explain::template::view::values::{field_names, follow, is_identifier, plain_type, shown};
use crate::explain::template::view::values::{is_versioned, secret_fields_path};
use crate::explain::template::view::{Lookup, PassView, Site};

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

pub(crate) fn printed<'a>(view: PassView<'a>, site: Site<'a>, value: &Value) -> Option<Finding> {
    let finding = match value.indirect() {
        _ if value.stringer().is_some() => return None,
        Value::Nil | Value::Pointer(None, _) => return nothing(view, site, value),
        Value::List(list) => whole_list(view, site, value, list),
        Value::Map(_) | Value::Struct(_) => whole_map(view, site, value)?,
        _ => return None,
    };
    Some(finding.pointer(view.pointer(site)))
}

fn whole_list<'a>(view: PassView<'a>, site: Site<'a>, value: &Value, list: &List) -> Finding {
    let help = format!(
        "It comes out as {}, in Go's own notation. {}",
        shown(value),
        view.template.dialect.words.printing_a_list
    );
    let first_items = || list.iter().take(MAX_ITEMS_SEEN);
    let has_lines = first_items().any(|item| item.bytes().iter().take(MAX_BYTES_SEEN).any(|byte| *byte == b'\n'));
    let separator = if has_lines { r#""\n""# } else { r#"",""# };
    let join = if list.ty().is_assignable_to(&types::STRINGS) { "join" } else { "sprig_join" };
    let is_flat = first_items().all(|item| field_names(item).is_empty());
    let joined = is_flat.then(|| view.piped(site, &format!("{join} {separator}")));
    let encoded = view.piped(site, "toJSON");
    let finding = LIST_PRINTED.at(site.span(), format!("{} is a whole list", view.named(site)), help);
    // What a pack writes is mostly HCL.
    if view.template.run().is_none_or(|run| format::is_checked(&run.block.destination)) {
        finding.repair(encoded).repair(joined)
    } else {
        finding.repair(joined).repair(encoded)
    }
}

fn whole_map<'a>(view: PassView<'a>, site: Site<'a>, value: &Value) -> Option<Finding> {
    let path = match value {
        _ if value.is(&SECRET_POINTER) => secret_fields_path(value),
        _ if is_versioned(value) => ".data",
        _ => "",
    };
    let names = field_names(&follow(value, path)?);
    let title = format!("{} is {}, not one value", view.named(site), plain_type(value.ty()));
    let help = format!(
        "It comes out in Go's own notation, as {}. Print one field ({}), or use {}.",
        shown(value),
        listed(&names),
        view.function("toJSON")
    );
    let only = match &names[..] {
        _ if key_lists::is_key_pair(value) => Some(view.then(site, ".Value", "")),
        [only] if is_identifier(only) => Some(view.then(site, &format!("{path}.{only}"), "")),
        _ => None,
    };
    Some(MAP_PRINTED.at(site.span(), title, help).repair(only).repair(view.then(site, path, "toJSON")))
}

fn nothing<'a>(view: PassView<'a>, site: Site<'a>, value: &Value) -> Option<Finding> {
    let chain = || view.outline.givers(site);
    if chain().any(|site| Lookup::at(view, site).is_some()) {
        return None;
    }
    chain().find_map(|site| scope::root_data(view, site)).or_else(|| {
        let help = "The value is null or was never set, and Go prints these words in its place. Give it a default, or put it in a `with`.";
        let text = if value.ty().is_some() { "<nil>" } else { "<no value>" };
        let finding = NOTHING_PRINTED.at(site.span(), format!("{} prints as `{text}`", view.named(site)), help);
        Some(finding.pointer(view.pointer(site)).repair(view.piped(site, "sprig_default \"\"")))
    })
}

pub(crate) fn misprint<'a>(view: PassView<'a>, head: Site<'a>, misprint: &Misprint) -> Finding {
    let inputs = view.outline.inputs(head);
    let (title, help) = match misprint {
        Misprint::WrongVerb { verb, offset, argument, value } => {
            let any_verb = inputs.first().and_then(|format| any_verb(view, *format, *offset, *verb));
            return wrong_verb(view, inputs.get(argument + 1).copied().unwrap_or(head), value, *verb, any_verb);
        }
        Misprint::TooFewArguments => (
            "This format has more verbs than values",
            "Each `%` in the format takes one value. Write `%%` to print a percent sign.",
        ),
        Misprint::TooManyArguments => (
            "This format has fewer verbs than values",
            "Each value needs a verb such as `%s`. A piped value is the last one.",
        ),
        Misprint::Malformed => ("This format has a `%` that Go cannot read", "Write `%%` to print a percent sign."),
    };
    let name = head.operand.span;
    let repair = (inputs.len() == 1 || matches!(misprint, Misprint::TooManyArguments))
        .then(|| Repair::new("Use `print`").replace(name, "print"));
    WRONG_FORMAT.at(head.command().span, title, help).repair(repair)
}

/// `value` is what the verb met, which may lie inside the site's own value.
fn wrong_verb<'a>(view: PassView<'a>, site: Site<'a>, value: &Value, verb: char, any_verb: Option<Repair>) -> Finding {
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
    let whole = view.value(site).filter(|whole| whole.is(&VAR_ITEM)).unwrap_or(value.clone());
    let finding =
        WRONG_VERB.at(site.span(), title, help).types(wanted.map_or("another type", |ty| ty.name), whole.type_name());
    let converted = wanted.map(|wanted| conversions(view, site, &whole, Some(wanted), true)).unwrap_or_default();
    let any_verb = any_verb.filter(|_| !whole.is_nil());
    if verb == 's' { finding.repair(any_verb).repairs(converted) } else { finding.repairs(converted).repair(any_verb) }
}

/// Turns the verb at a byte of a literal format into `%v`.
fn any_verb(view: PassView<'_>, format: Site<'_>, offset: usize, verb: char) -> Option<Repair> {
    let value = view.value(format).filter(|_| format.operand.is_literal())?;
    // Escapes make the literal longer than its value, but hold no `%`.
    let percents = value.bytes().get(..offset)?.find_iter("%").count();
    let (percent, _) = view.of(format.span()).match_indices('%').nth(percents.checked_sub(1)?)?;
    let at = format.span().start + percent + view.of(format.span())[percent..].find(verb)?;
    Some(Repair::new("Use `%v`").replace(Span::new(at, at + verb.len_utf8()), "v"))
}

pub(crate) fn prints_with_exponent(value: &Value) -> bool {
    matches!(value, Value::Float(number) if number.abs() >= 1e6 && number.fract() == 0.0)
}

/// A large whole float that is printed.
pub(crate) fn exponent<'a>(view: PassView<'a>, site: Site<'a>) -> Option<Finding> {
    let value = view
        .value(site)
        .filter(|value| site.is_printed() && !site.operand.is_literal() && prints_with_exponent(value))?;
    let title = format!("{} prints as {}", view.named(site), shown(&value));
    let help = "It is a float, as every number from `parseJSON` is, and Go prints a large one with an exponent.";
    Some(EXPONENT.at(site.span(), title, help).repair(view.piped(site, "printf \"%.0f\"")))
}

/// A call of `toJSON` that prints an escaped `&`.
pub(crate) fn html_escapes<'a>(view: PassView<'a>, head: Site<'a>) -> Option<Finding> {
    let is_printed = head.is_printed() && view.callee(head) == Some("toJSON") && !view.template.sets_env();
    (is_printed && view.value(head)?.bytes().contains_str(r"\u0026")).then(|| {
        let help = "Any JSON parser reads it back as `&`, and so does the parser of env files. `toUnescapedJSON` leaves it as it is.";
        let finding = HTML_ESCAPED.at(head.operand.span, r"`toJSON` writes `&` as `\u0026`", help);
        finding.sure(false).repair(Repair::using(head.operand.span, "toUnescapedJSON"))
    })
}
