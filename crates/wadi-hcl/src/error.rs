//! Errors as data. They print as HCL's diagnostics do.

use std::fmt;
use std::ops::{Deref, DerefMut};

use wadi_template::Limit;
pub(crate) use wadi_template::strconv::quote;

use crate::{Span, Type, Value};

pub type Result<T> = std::result::Result<T, Error>;

/// A problem in HCL text. Its fields are those of [`Details`], boxed to keep results small.
#[derive(Clone, Debug)]
pub struct Error(Box<Details>);

#[derive(Clone, Debug)]
pub struct Details {
    pub kind: ErrorKind,
    pub summary: String,
    pub detail: String,
    /// What HCL blames.
    pub span: Option<Span>,
    /// The `${` or `%{` inside which the problem lies.
    pub sequence: Option<Span>,
}

/// What went wrong, with what an explanation or a fix needs.
#[derive(Clone, Debug)]
pub enum ErrorKind {
    /// Text that does not parse, for a reason without a kind of its own.
    Syntax,
    /// A quote mark of another language, or a curly one.
    ForeignQuote,
    /// A comma or semicolon where a line should end.
    Separator,
    /// A backslash that starts no escape.
    Escape,
    /// A quoted string that runs past its line.
    MultilineString,
    /// An argument's name in quotes.
    QuotedName,
    UnclosedBlock,
    UnclosedHeredoc {
        opener: Span,
    },
    /// An argument or block that the schema lacks, and the names of its sort that the schema has.
    UnknownName {
        is_block: bool,
        known: Vec<&'static str>,
    },
    /// `name = { … }` for a block.
    ArgumentForBlock,
    /// `name { … }` for an argument.
    BlockForArgument,
    /// An argument or block that is missing, repeated or wrongly labelled.
    Structure,
    TypeExpression,
    UnknownVariable,
    UnknownFunction,
    UnknownAttribute {
        name: String,
        of: Value,
    },
    WrongType {
        expected: Type,
        actual: Type,
    },
    MissingFile {
        path: String,
    },
    /// A function refused its arguments.
    Call,
    /// An expression has no value, for a reason without a kind of its own.
    Evaluation,
    /// One of [`crate::limits`] was passed, so what the real tool does is not known.
    Limit,
    /// This build leaves out the code that a function needs.
    EngineIncomplete,
}

impl Error {
    pub fn new(kind: ErrorKind, span: &Span, summary: impl Into<String>, detail: impl Into<String>) -> Self {
        Self::build(kind, Some(span.clone()), summary.into(), detail.into())
    }

    /// An error that HCL gives no place.
    pub fn unplaced(kind: ErrorKind, summary: impl Into<String>, detail: impl Into<String>) -> Self {
        Self::build(kind, None, summary.into(), detail.into())
    }

    fn build(kind: ErrorKind, span: Option<Span>, summary: String, detail: String) -> Self {
        Self(Box::new(Details { kind, summary, detail, span, sequence: None }))
    }

    pub(crate) fn syntax(span: &Span, summary: &str, detail: &str) -> Self {
        Self::new(ErrorKind::Syntax, span, summary, detail)
    }

    pub(crate) fn evaluation(span: &Span, summary: &str, detail: &str) -> Self {
        Self::new(ErrorKind::Evaluation, span, summary, detail)
    }

    pub(crate) fn limit(span: &Span, detail: &str) -> Self {
        Self::new(ErrorKind::Limit, span, "Limit exceeded", detail)
    }

    pub(crate) fn past(limit: Limit, span: &Span) -> Self {
        Self::limit(span, &format!("This needs {limit}."))
    }

    pub(crate) fn too_deep(span: &Span) -> Self {
        Self::limit(span, &format!("This is nested more than {} levels deep.", crate::limits::DEPTH))
    }

    pub(crate) fn number_out_of_range(span: &Span) -> Self {
        Self::limit(span, "This number is too large or too small.")
    }

    pub(crate) fn of_kind(mut self, kind: ErrorKind) -> Self {
        self.kind = kind;
        self
    }

    /// Notes the enclosing `${` or `%{`, unless a nearer one is known.
    pub(crate) fn inside(mut self, opener: &Span) -> Self {
        self.sequence.get_or_insert_with(|| opener.clone());
        self
    }

    /// Whether the text does not parse.
    pub fn is_syntax(&self) -> bool {
        use ErrorKind::*;
        matches!(self.kind, Syntax | ForeignQuote | Separator | Escape | MultilineString | QuotedName)
            || matches!(self.kind, UnclosedBlock | UnclosedHeredoc { .. })
    }

    /// Whether Wadi gave up, as opposed to finding what the real tool would refuse.
    pub fn is_limit(&self) -> bool {
        matches!(self.kind, ErrorKind::Limit | ErrorKind::EngineIncomplete)
    }
}

impl ErrorKind {
    pub(crate) fn wrong_type(expected: &Type, value: &Value) -> Self {
        Self::WrongType { expected: expected.clone(), actual: value.type_of() }
    }
}

impl Deref for Error {
    type Target = Details;

    fn deref(&self) -> &Details {
        &self.0
    }
}

impl DerefMut for Error {
    fn deref_mut(&mut self) -> &mut Details {
        &mut self.0
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.span {
            Some(span) => write!(f, "{span}")?,
            None => f.write_str("<nil>")?,
        }
        write!(f, ": {}; {}", self.summary, self.detail)
    }
}

impl std::error::Error for Error {}

/// HCL's hint at a misspelling: the first name within two edits, or nothing.
pub(crate) fn did_you_mean<'a>(given: &str, names: impl IntoIterator<Item = &'a str>) -> String {
    let is_near = |name: &&str| name.len().abs_diff(given.len()) < 9 && strsim::levenshtein(given, name) < 3;
    names.into_iter().find(is_near).map(|name| format!(" Did you mean {}?", quote(name))).unwrap_or_default()
}
