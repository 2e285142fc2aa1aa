//! A name that is read from a store, and that holds more than the name.

use bstr::ByteSlice;

use crate::explain::problem::{Finding, problems};
use crate::explain::template::view::values::{shown, text_field, text_in};
use crate::explain::template::view::{PassView, Site};

problems! {
    /// A value that names a key or a service was stored with quotes or white space around it, and they become part of the name.
    STORED_NAME = "stored-name-has-extras", with_key(r#"{{ with key "app/backend" }}{{ range service . }}{{ .Address }}{{ end }}{{ end }}"#, "app/backend", "\"web\"");
}

/// `name` is the argument of a read that failed or found nothing.
pub(crate) fn explain<'a>(view: PassView<'a>, name: Site<'a>) -> Option<Finding> {
    view.outline.upstream(name).into_iter().find_map(|site| {
        let value = view.value(site).filter(|_| view.source(site).is_some())?;
        let text = text_in(&value).filter(|text| text.len() < 1000)?;
        let (extras, stage) = match text.trim_ascii() {
            [b'"', .., b'"'] => ("quotes", r#"trimSpace | sprig_trimAll "\"""#),
            [b'\'', .., b'\''] => ("quotes", r#"trimSpace | sprig_trimAll "'""#),
            trimmed if trimmed.len() < text.len() && !trimmed.is_empty() => ("white space", "trimSpace"),
            _ => return None,
        };
        let whole = text_in(&view.value(name)?)?;
        whole.contains_str(&*text).then(|| {
            let help = format!(
                "A store hands over exactly the bytes that were written to it, so the {extras} become part of the name that \
                 is looked up. Store the value without them, or take them off here."
            );
            let title = format!("The stored value {} has {extras} around it", shown(&value));
            STORED_NAME.at(site.span(), title, help).pointer(view.pointer(site)).repair(view.then(site, text_field(&value), stage))
        })
    })
}
