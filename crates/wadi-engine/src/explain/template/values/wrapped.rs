//! Values that print like strings or numbers and are neither.

use wadi_reads::types::{VAR_ITEM, VAR_ITEMS, VAR_ITEMS_POINTER};
use wadi_template::strconv::{parse_bool, parse_float};
use wadi_template::syntax::Keyword;
use wadi_template::types::{JSON_NUMBER, STRING};
use wadi_template::{ExecError, Fault, Value};

use crate::explain::problem::words::code;
use crate::explain::problem::{Finding, problems};
use crate::explain::template::view::conversions::conversions;
use crate::explain::template::view::flow::Consumer;
use crate::explain::template::view::outline::Purpose;
use crate::explain::template::view::values::{plain_type, shown, text_in};
use crate::explain::template::view::{PassView, Site};

problems! {
    /// An item of a Nomad variable prints like a string, but is a record that holds one. `.Value` is the string.
    ITEM_NOT_STRING = "nomad-var-item-not-string", template(r#"{{ with nomadVar "nomad/jobs/example" }}{{ .csv | split "," }}{{ end }}"#);

    /// An item of a Nomad variable cannot be compared with a string or a number, and is found in no list of strings.
    ITEM_COMPARED = "nomad-var-item-compared", template(r#"{{ with nomadVar "nomad/jobs/example" }}{{ eq .user "grace" }}{{ end }}"#);

    /// An item of a Nomad variable is not a number. `add` fails on it, and sprig's arithmetic silently takes it for 0.
    ITEM_NOT_NUMBER = "nomad-var-item-not-number", template(r#"{{ with nomadVar "nomad/jobs/example" }}{{ sprig_add .port 1 }}{{ end }}"#);

    /// An item of a Nomad variable is always true, even when it is empty, `false` or not there at all.
    ITEM_ALWAYS_TRUE = "nomad-var-item-always-true", template(r#"{{ with nomadVar "nomad/jobs/example" }}{{ if .debug }}on{{ end }}{{ end }}"#);

    /// YAML and TOML write each item of a Nomad variable as a record with a key and a value. `.ItemsMap` has plain strings.
    ITEM_SERIALIZED = "nomad-var-item-serialized", template(r#"{{ with nomadVar "nomad/jobs/example" }}{{ . | toYAML }}{{ end }}"#);

    /// A number in a Vault secret has the type `json.Number`, which functions accept neither as a string nor as a number.
    JSON_NUMBER_PASSED = "json-number-passed", template(r#"{{ with secret "kv/app" }}{{ .Data.port | add 1 }}{{ end }}"#);

    /// A number in a Vault secret is compared as text. It cannot be compared with an integer, and `"10"` is less than `"9"`.
    JSON_NUMBER_COMPARED = "json-number-compared", template(r#"{{ with secret "kv/app" }}{{ if gt .Data.port 1024 }}high{{ end }}{{ end }}"#);

    /// In a condition, every text that is not empty counts as true, even `"false"` and `"0"`.
    TEXT_AS_CONDITION = "text-as-condition", template(r#"{{ if key "app/debug" }}verbose{{ end }}"#);

    /// Numbers that are still text compare letter by letter, so `"10"` is less than `"9"`.
    TEXT_ORDERED = "numbers-compared-as-text", template(r#"{{ if gt (key "app/port") "900" }}high{{ end }}"#);
}

const COMPARISONS: [&str; 6] = ["eq", "ne", "lt", "le", "gt", "ge"];
const SEARCHES: [&str; 5] = ["in", "contains", "has", "without", "deepEqual"];
pub(super) const ARITHMETIC: [&str; 7] = ["add", "subtract", "multiply", "divide", "modulo", "minimum", "maximum"];
const SPRIG_ARITHMETIC: [&str; 21] = [
    "int", "int64", "float64", "add", "add1", "sub", "mul", "div", "mod", "max", "min", "addf", "add1f", "subf",
    "mulf", "divf", "maxf", "minf", "ceil", "floor", "round",
];
const FALLBACKS: [&str; 4] = ["or", "default", "coalesce", "empty"];

const ITEM_HELP: &str =
    "An item of a Nomad variable prints like a string, but is a record that holds one. `.Value` is the string.";
const NUMBER_HELP: &str = "A number from Vault has the type `json.Number`, which functions accept neither as a string nor as a number. `print` \
 turns it into a string, and `parseInt` or `parseFloat` then turns that into a number.";

fn is_wrapped(value: &Value) -> bool {
    value.is(&VAR_ITEM) || value.is(&JSON_NUMBER)
}

pub(crate) fn explain(view: PassView<'_>, error: &ExecError) -> Option<Finding> {
    let (site, value, expected, function) = match &error.fault {
        Fault::WrongType { expected, value, .. } if is_wrapped(value) => {
            (view.outline.site_of(error.span)?, value, Some(*expected), "")
        }
        Fault::Call { function, arguments, .. } => {
            let inputs = view.outline.inputs(view.outline.command_at(error.span)?);
            let (site, value) = inputs.into_iter().zip(arguments).find(|(_, value)| is_wrapped(value))?;
            let other = arguments.iter().filter(|other| !is_wrapped(other)).find_map(Value::ty);
            let expected = match function.name {
                name if ARITHMETIC.contains(&name) || name == "loop" => None,
                name if COMPARISONS.contains(&name) => other.or(Some(&STRING)),
                "len" | "slice" | "index" | "nomadService" => Some(&STRING),
                _ => return None,
            };
            (site, value, expected, function.name)
        }
        _ => return None,
    };
    let wanted = match expected {
        Some(ty) if ty == &STRING && value.is(&JSON_NUMBER) => "a plain string",
        _ => expected.map_or("a number", plain_type),
    };
    let kind = match (value.is(&VAR_ITEM), COMPARISONS.contains(&function)) {
        (true, true) => ITEM_COMPARED,
        (true, false) if expected.is_none() => ITEM_NOT_NUMBER,
        (true, false) => ITEM_NOT_STRING,
        (false, true) => JSON_NUMBER_COMPARED,
        (false, false) => JSON_NUMBER_PASSED,
    };
    let title = format!("{} is {}, not {wanted}", view.named(site), plain_type(value.ty()));
    let finding = kind.at(site.span(), title, if value.is(&VAR_ITEM) { ITEM_HELP } else { NUMBER_HELP });
    let finding =
        finding.types(expected.map_or("a number", |ty| ty.name), value.type_name()).pointer(view.pointer(site));
    Some(finding.repairs(conversions(view, site, value, expected, COMPARISONS.contains(&function))))
}

/// An item that a function or a condition takes without an error, and gets wrong.
pub(crate) fn misread<'a>(view: PassView<'a>, site: Site<'a>) -> Option<Finding> {
    let value =
        view.value(site).filter(|value| value.is(&VAR_ITEM) || value.is(&VAR_ITEMS) || value.is(&VAR_ITEMS_POINTER))?;
    let (function, named) = (view.outline.consuming_function(site).unwrap_or_default(), view.named(site));
    if ["toYAML", "toTOML"].contains(&function) {
        let field = if value.is(&VAR_ITEM) { ".Value" } else { ".ItemsMap" };
        let help =
            format!("Each item is a record, and is written with its `Key` and `Value`. `{field}` has the plain text.");
        let finding = ITEM_SERIALIZED.at(site.span(), format!("{} writes records, not values", code(function)), help);
        return Some(finding.repair(view.then(site, field, "")));
    }
    let text = text_in(&value)?;
    let finding = if SPRIG_ARITHMETIC.contains(&function) {
        ITEM_NOT_NUMBER.at(site.span(), format!("{named} is a variable item, which sprig takes for 0"), ITEM_HELP)
    } else if SEARCHES.contains(&function) {
        ITEM_COMPARED.at(site.span(), format!("{named} is a variable item, which equals no string"), ITEM_HELP)
    } else if is_condition(view, site) || FALLBACKS.contains(&function) && !is_last_resort(view, site) {
        let is_flag =
            is_condition(view, site) && parse_bool(&text).is_ok() && site.purpose != Purpose::Block(Keyword::With);
        let help = "An item is a record, and a record is true even when its text is empty or `false`, or when the variable has \
                    no such item. Test its `.Value`.";
        let finding = ITEM_ALWAYS_TRUE.at(site.span(), format!("{named} is always true"), help);
        let finding = finding.sure(text.is_empty() || is_flag && parse_bool(&text) == Ok(false));
        finding.repair(is_flag.then(|| view.then(site, ".Value", "parseBool")))
    } else {
        return None;
    };
    Some(finding.pointer(view.pointer(site)).repair(view.then(site, ".Value", "")))
}

/// Whether the site is what a fallback function gives when all else is empty.
fn is_last_resort<'a>(view: PassView<'a>, site: Site<'a>) -> bool {
    let Some((head, index)) = view.outline.consuming_command(site) else { return false };
    match view.outline.consuming_function(site) {
        Some("default") => index == 0,
        Some("or" | "coalesce") => index + 1 == view.outline.inputs(head).len(),
        _ => false,
    }
}

/// Whether only the truth of the site's value counts, or it heads a `with`.
fn is_condition<'a>(view: PassView<'a>, site: Site<'a>) -> bool {
    match view.outline.consumer(site) {
        Some(Consumer::Action(purpose)) => matches!(purpose, Purpose::Block(Keyword::If | Keyword::With)),
        Some(Consumer::Command(head, _)) => match view.outline.consuming_function(site) {
            Some("not") => true,
            Some("and" | "or") => head.purpose != Purpose::Block(Keyword::With) && is_condition(view, head),
            _ => false,
        },
        _ => false,
    }
}

/// A condition whose value is a text that `parseBool` reads as false.
pub(crate) fn text_as_flag<'a>(view: PassView<'a>, site: Site<'a>) -> Option<Finding> {
    let value = view.value(site).filter(|value| value.as_str().is_some_and(|text| parse_bool(text) == Ok(false)))?;
    if site.operand.is_literal() || site.purpose == Purpose::Block(Keyword::With) || !is_condition(view, site) {
        return None;
    }
    let title = format!("{} is the text {}, which is true", view.named(site), shown(&value));
    let help = "In a condition, every text that is not empty counts as true. `parseBool` reads `true`, `false`, `1` and `0`, and takes empty text for false.";
    let stages = if value.is(&JSON_NUMBER) { "print | parseBool" } else { "parseBool" };
    // `if key "x"` also waits for the data, whatever it is, so only a word is surely meant as a flag.
    let sure = value.bytes().len() > 1 || value.is(&JSON_NUMBER);
    let finding = TEXT_AS_CONDITION.at(site.span(), title, help);
    Some(finding.sure(sure).pointer(view.pointer(site)).repair(view.piped(site, stages)))
}

/// A call of `lt` or its kin on texts that look like numbers, and that are in another order as numbers.
pub(crate) fn ordered_as_text<'a>(view: PassView<'a>, head: Site<'a>) -> Option<Finding> {
    let function = view.callee(head).filter(|name| ["lt", "le", "gt", "ge"].contains(name))?;
    view.value(head)?;
    let [left, right] = view.outline.inputs(head)[..] else { return None };
    let (first, second) = (view.value(left)?, view.value(right)?);
    let number = |value: &Value| parse_float(value.as_str()?).ok();
    let differs = number(&first)?.partial_cmp(&number(&second)?)? != first.bytes().cmp(second.bytes());
    differs.then(|| {
        let title = format!("{} compares {} and {} as text", code(function), shown(&first), shown(&second));
        let stages = |value: &Value| if value.is(&JSON_NUMBER) { "print | parseFloat" } else { "parseFloat" };
        let repair =
            view.piped(left, stages(&first)).and(view.piped(right, stages(&second))).titled("Compare them as numbers");
        let kind = if first.is(&JSON_NUMBER) || second.is(&JSON_NUMBER) { JSON_NUMBER_COMPARED } else { TEXT_ORDERED };
        let help = "Text is ordered letter by letter, so `\"10\"` is less than `\"9\"`. Parse both sides first.";
        kind.at(head.command().span, title, help).repair(repair)
    })
}
