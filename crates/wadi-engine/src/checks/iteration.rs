//! Values that `range` cannot walk, or that only `range` can.

use wadi_template::strconv::quote;
use wadi_template::{ExecError, Fault, Span, Value};

use super::fields;
use super::scene::{Scene, looks_like_json, member, plain_type, text_field, text_in};
use crate::problem::words::code;
use crate::problem::{Finding, problems};

problems! {
    /// `range` walks lists, maps and counts. Text has to be split or parsed first.
    NOT_ITERABLE = "not-iterable", template(r#"{{ range "a,b" }}{{ . }}{{ end }}"#);
}

pub(super) fn explain(scene: Scene<'_>, error: &ExecError) -> Finding {
    let (title, help) = match &error.fault {
        Fault::CannotRange { value } => return not_iterable(scene, error.span, value),
        Fault::CountWithIndex { .. } => ("A count gives only one variable", "Write `range $i := 3`, or use `loop 3`."),
        _ => (
            "`loop` gives numbers one by one, and cannot be printed",
            "Walk it with `range`, or use `sprig_until` for a list.",
        ),
    };
    NOT_ITERABLE.at(error.span, title, help)
}

fn not_iterable(scene: Scene<'_>, span: Span, value: &Value) -> Finding {
    let title = format!("{} is {}, which `range` cannot walk", code(scene.of(span)), plain_type(value.ty()));
    let help = "`range` takes a list, a map or a count. Text from a store stays text until `split` or `parseJSON` makes a list of it.";
    let finding = NOT_ITERABLE.at(span, title, help).types("a list or map", value.type_name());
    let Some(site) = scene.outline.site_of(span) else { return finding };
    let repair = match text_in(value) {
        Some(text) => Some(scene.then(site, text_field(value), &splitting_stage(&text))),
        None if value.as_float().is_some() => Some(scene.piped(site, "sprig_int")),
        None => member(value, "Data").map(|_| scene.then(site, fields::secret_fields_path(value), "")),
    };
    finding.pointer(scene.pointer(site)).repair(repair)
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
