//! Why an import fails, and where in its text.

use std::fmt;

/// Why a text cannot be imported.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ImportError {
    pub kind: ImportErrorKind,
    /// Code stands between backticks.
    pub message: String,
    pub place: Option<TextPlace>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ImportErrorKind {
    Empty,
    TooLarge,
    /// The text is not JSON, HCL or a `.env` file.
    Syntax,
    /// The text is well formed, but not a format that fits here.
    UnknownFormat,
    /// A field is missing or has the wrong type.
    Field,
    Base64,
    /// The Vault path is missing, or does not suit the reply or the mounts.
    VaultPath,
}

/// A stretch of the imported text.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct TextPlace {
    /// Counts from 1.
    pub line: usize,
    /// Counts characters from 1.
    pub column: usize,
    /// A UTF-8 byte offset.
    pub start: usize,
    /// A UTF-8 byte offset, past the last byte.
    pub end: usize,
}

impl ImportError {
    pub(super) fn new(kind: ImportErrorKind, message: impl Into<String>) -> Self {
        Self { kind, message: message.into(), place: None }
    }
}

impl fmt::Display for ImportError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Some(TextPlace { line, column, .. }) = self.place {
            write!(f, "line {line}, column {column}: ")?;
        }
        f.write_str(&self.message)
    }
}

impl std::error::Error for ImportError {}

/// The text being imported.
#[derive(Clone, Copy)]
pub(super) struct Source<'a> {
    whole: &'a str,
    /// The text after its byte order mark.
    pub(super) body: &'a str,
}

impl<'a> Source<'a> {
    pub(super) fn new(whole: &'a str) -> Self {
        Self { whole, body: whole.trim_start_matches('\u{feff}') }
    }

    /// The same text, where lines and columns that serde_json gives count from the start of the slice `body`.
    pub(super) fn within(self, body: &'a str) -> Self {
        Self { body, ..self }
    }

    /// An error at `part`, which is a slice of the text.
    pub(super) fn error(self, kind: ImportErrorKind, message: impl Into<String>, part: &str) -> ImportError {
        let start = part.as_ptr().addr().wrapping_sub(self.whole.as_ptr().addr());
        let place = self.whole.get(..start).map(|before| {
            let line = before.rsplit('\n').next().unwrap_or_default().trim_start_matches('\u{feff}');
            TextPlace {
                line: before.split('\n').count(),
                column: line.chars().count() + 1,
                start,
                end: start + part.len(),
            }
        });
        ImportError { kind, message: message.into(), place }
    }

    pub(super) fn json_error(self, error: &serde_json::Error) -> ImportError {
        let line = self.body.split('\n').nth(error.line().saturating_sub(1)).unwrap_or(self.body);
        let at = error.column().saturating_sub(1);
        let part = &line[line.floor_char_boundary(at)..line.ceil_char_boundary(at + 1)];
        let before = self.body.get(..part.as_ptr().addr().wrapping_sub(self.body.as_ptr().addr())).unwrap_or_default();
        let has_trailing_comma = matches!(part, "]" | "}") && before.trim_end().ends_with(',');
        let reason = if has_trailing_comma { "trailing comma".to_owned() } else { crate::json::reason(error) };
        if error.is_data() {
            self.error(ImportErrorKind::Field, reason, part)
        } else {
            self.error(ImportErrorKind::Syntax, format!("this is not valid JSON: {reason}"), part)
        }
    }
}
