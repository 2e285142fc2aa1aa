use std::borrow::Cow;

/// The path that an HTTP server serves: without `.`, `..` or repeated slashes, but with any closing slash.
pub(crate) fn served_path(path: &str) -> Cow<'_, str> {
    if path.as_bytes().split(|byte| *byte == b'/').all(|step| !matches!(step, b"" | b"." | b"..")) {
        return path.into();
    }
    let cleaned = wadi_functions::path::clean(format!("/{path}").as_bytes());
    let mut served = String::from_utf8_lossy(cleaned.get(1..).unwrap_or_default()).into_owned();
    if path.ends_with('/') && !served.is_empty() {
        served.push('/');
    }
    served.into()
}
