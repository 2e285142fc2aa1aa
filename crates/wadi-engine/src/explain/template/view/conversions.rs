//! Repairs that turn a value into another type.

use wadi_reads::types::{VAR_ITEM, VAR_ITEMS, VAR_ITEMS_POINTER, VAR_META_POINTER};
use wadi_template::strconv::{parse_int, quote};
use wadi_template::syntax::Term;
use wadi_template::types::{self, JSON_NUMBER};
use wadi_template::{Kind, Ty, Value};

use super::values::{looks_like_json, text_field, text_in};
use super::{PassView, Site};
use crate::explain::problem::Repair;

/// Ways to turn a value into the expected type, or into any number where none is given.
/// With `loosely`, any type of the same kind will do.
pub(crate) fn conversions(
    view: PassView<'_>,
    site: Site<'_>,
    value: &Value,
    expected: Option<Ty>,
    loosely: bool,
) -> Vec<Repair> {
    let text = text_in(value);
    let is_whole = text.as_ref().is_some_and(|text| text.is_empty() || parse_int(text.trim_ascii(), 10).is_ok());
    let (field, as_text) = (text_field(value), if value.is(&JSON_NUMBER) { "print | " } else { "" });
    let parsed = |stage: &str| vec![view.then(site, field, &[as_text, stage].concat())];
    let piped = |stages: &[&str]| stages.iter().map(|stage| view.piped(site, stage)).collect();
    let literal = |text: String| vec![Repair::using(site.span(), text)];
    let is_number = matches!(value, Value::Int(..) | Value::Uint(..) | Value::Float(_));
    match (expected.map(|ty| ty.kind), &site.operand.term) {
        (Some(Kind::String), Term::Number(_) | Term::Bool(_)) => literal(quote(view.of(site.span()))),
        (Some(Kind::Float), Term::Number(_)) => literal(format!("{}.0", view.of(site.span()))),
        (Some(Kind::Int(_) | Kind::Bool) | None, Term::String(_)) => {
            literal(String::from_utf8_lossy(value.bytes()).into())
        }
        (Some(Kind::String), _) if value.is(&VAR_ITEM) => vec![view.then(site, field, "")],
        (Some(Kind::String), _) if value.is(&VAR_META_POINTER) => vec![view.then(site, ".Path", "")],
        (Some(Kind::String), _) if is_number || text.is_some() || value.as_bool().is_some() => piped(&["print"]),
        (Some(Kind::String), _) if value.as_list().is_some() => piped(&["sprig_join \",\"", "toJSON"]),
        (Some(Kind::String), _) if value.indirect().as_map().is_some() => piped(&["toJSON"]),
        (Some(Kind::Int("int")), _) if text.is_some() && !loosely => parsed("sprig_atoi"),
        (Some(Kind::Int(_)) | None, _) if is_whole => parsed("parseInt"),
        (Some(Kind::Int(_) | Kind::Float) | None, _) if text.is_some() => parsed("parseFloat"),
        (Some(Kind::Bool), _) if text.is_some() => parsed("parseBool"),
        (Some(Kind::Int(name)), _) if is_number => piped(&[if name == "int" { "sprig_int" } else { "sprig_int64" }]),
        (Some(Kind::Float), _) if is_number => piped(&["sprig_float64"]),
        (Some(Kind::Slice(_) | Kind::Map(..)), _) if text.as_ref().is_some_and(|text| looks_like_json(text)) => {
            parsed("parseJSON")
        }
        (Some(Kind::Slice(_)), _) if text.is_some() && !site.operand.is_literal() => parsed("split \",\""),
        (Some(Kind::Slice(_)), _) if expected == Some(&types::STRINGS) && value.as_list().is_some() => {
            piped(&["sprig_toStrings"])
        }
        (Some(Kind::Map(..)), _) if value.is(&VAR_ITEMS_POINTER) || value.is(&VAR_ITEMS) => {
            vec![view.then(site, ".ItemsMap", "")]
        }
        (Some(Kind::Map(..)), _) if value.is(&types::STRING_MAP) => piped(&["toJSON | parseJSON"]),
        _ => Vec::new(),
    }
}
