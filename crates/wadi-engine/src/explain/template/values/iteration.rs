//! Values that `range` cannot walk, or that only `range` can.

use wadi_template::strconv::quote;
use wadi_template::{ExecError, Fault, Span, Value};

use crate::explain::problem::words::code;
use crate::explain::problem::{Finding, problems};
use crate::explain::template::view::PassView;
use crate::explain::template::view::values::secret_fields_path;
use crate::explain::template::view::values::{looks_like_json, member, plain_type, text_field, text_in};

problems! {
    /// `range` walks lists, maps and counts. Text has to be split or parsed first.
    NOT_ITERABLE = "not-iterable", template(r#"{{ range "a,b" }}{{ . }}{{ end }}"#);
}

pub(crate) fn explain(view: PassView<'_>, error: &ExecError) -> Finding {
    let (title, help) = match &error.fault {
        Fault::CannotRange { value } => return not_iterable(view, error.span, value),
        Fault::CountWithIndex { .. } => {
            ("A count gives only one variable", format!("Write `range $i := 3`, or use {}.", view.function("loop")))
        }
        _ => (
            "`loop` gives numbers one by one, and cannot be printed",
            format!("Walk it with `range`, or use {} to get a list.", view.function("sprig_until")),
        ),
    };
    NOT_ITERABLE.at(error.span, title, help)
}

fn not_iterable(view: PassView<'_>, span: Span, value: &Value) -> Finding {
    let title = format!("{} is {}, which `range` cannot walk", code(view.of(span)), plain_type(value.ty()));
    let [split, parse] = ["split", "parseJSON"].map(|name| view.function(name));
    let help =
        format!("`range` takes a list, a map or a count. Text stays text until {split} or {parse} makes a list of it.");
    let finding = NOT_ITERABLE.at(span, title, help).types("a list or map", value.type_name());
    let Some(site) = view.outline.site_of(span) else { return finding };
    let repair = match text_in(value) {
        Some(text) => Some(view.then(site, text_field(value), &splitting_stage(&text))),
        None if value.as_float().is_some() => Some(view.piped(site, "sprig_int")),
        None => member(value, "Data").map(|_| view.then(site, secret_fields_path(value), "")),
    };
    finding.pointer(view.pointer(site)).repair(repair)
}

/// The stage that makes of a text something that `range` can walk.
fn splitting_stage(text: &[u8]) -> String {
    if looks_like_json(text) {
        return "parseJSON".into();
    }
    if !text.is_empty() && text.iter().all(u8::is_ascii_digit) {
        return "parseInt".into();
    }
    let separator = b",;\n ".iter().find(|separator| text.trim_ascii().contains(separator)).unwrap_or(&b',');
    format!("split {}", quote([*separator]))
}
