//! Values from the environment, from var files and from `--var`.

use wadi_functions::path;
use wadi_hcl::{Expr, Scope, Source, Span, Type, Value};
use wadi_template::strconv::quote;

use crate::variable::pay_for_typing;
use crate::{Error, ErrorKind, Offer, Origin, Refusal, Variable, pack};

pub const ENV_PREFIX: &str = "NOMAD_PACK_VAR_";

/// One line of a var file.
pub(crate) struct Assignment {
    /// Such as `port` or `cache.port`.
    pub(crate) name: String,
    pub(crate) key: Span,
    pub(crate) expression: Span,
    pub(crate) value: Value,
}

/// A line of a var file whose prefix names no dependency. nomad-pack passes over it in silence.
#[derive(Clone, Debug)]
pub struct Ignored {
    pub name: String,
    pub key: Span,
}

/// The variable that an environment variable sets.
pub(crate) fn name_in_env(key: &str) -> Option<&str> {
    // nomad-pack takes the prefix off once as it reads the environment, and once more as it parses the name.
    key.strip_prefix(ENV_PREFIX).map(|name| name.strip_prefix(ENV_PREFIX).unwrap_or(name))
}

/// What the text of a flag or an environment variable offers.
pub(crate) fn from_text(variable: &Variable, name: &str, text: &str, origin: Origin, scope: &Scope) -> Offer {
    let value = match variable.declared_type() {
        None => Ok(text.into()),
        Some(ty) => {
            let from = if matches!(origin, Origin::Env(_)) { "environment" } else { "arguments" };
            typed(&Source::new(format!("<value for var {name} from {from}>"), text), ty, scope)
        }
    };
    Offer::new(origin, Some(text.as_bytes()), value)
}

fn typed(source: &Source, ty: &Type, scope: &Scope) -> Result<Value, Refusal> {
    let value = match ty {
        Type::String | Type::Number => Ok(source.text().into()),
        _ => wadi_hcl::parse_expression(source).and_then(|expr| expr.evaluate(scope)),
    };
    let paid = value.and_then(|value| pay_for_typing(ty, &value, scope, &source.span(0..0)).map(|()| value));
    let value = paid.map_err(Refusal::Expression)?;
    // Here no attribute is optional.
    value.convert(&ty.concrete()).map_err(|why| Refusal::Mismatch(value, why))
}

/// A var file as nomad-pack parses it: as the inside of an object, so that keys may have dots and may repeat.
struct Wrapped {
    file: Source,
    opening: &'static str,
}

impl Wrapped {
    fn unwrap(&self, span: &Span) -> Span {
        let offset = |at: usize| at.saturating_sub(self.opening.len()).min(self.file.text().len());
        self.file.span(offset(span.start)..offset(span.end))
    }

    fn error(&self, mut error: wadi_hcl::Error) -> Error {
        error.span = error.span.as_ref().map(|span| self.unwrap(span));
        error.sequence = error.sequence.as_ref().map(|span| self.unwrap(span));
        if let wadi_hcl::ErrorKind::UnclosedHeredoc { opener } = &mut error.kind {
            *opener = self.unwrap(opener);
        }
        error.into()
    }

    fn assignments(&self, is_json: bool, scope: &Scope) -> Result<Vec<Assignment>, wadi_hcl::Error> {
        let source = Source::new(self.file.name(), format!("{}{}\n}}", self.opening, self.file.text()));
        let body = if is_json { wadi_hcl::parse_json_file(&source) } else { wadi_hcl::parse_file(&source) }?;
        let Some(whole) = body.attributes()?.into_iter().next() else { return Ok(Vec::new()) };
        let pairs = whole.expr.as_object().ok_or_else(|| {
            let (kind, detail) = (wadi_hcl::ErrorKind::Structure, "A static map expression is required.");
            wadi_hcl::Error::new(kind, &whole.expr.start_span(), "Invalid expression", detail)
        })?;
        let assignment = |(key, expr): &(Expr, Expr)| {
            let (value, name) = (expr.evaluate(scope)?, name_of(key, scope)?);
            Ok(Assignment { name, key: self.unwrap(key.span()), expression: self.unwrap(expr.span()), value })
        };
        pairs.iter().map(assignment).collect()
    }
}

fn name_of(key: &Expr, scope: &Scope) -> Result<String, wadi_hcl::Error> {
    if let Some(steps) = key.as_path() {
        return Ok(steps.join("."));
    }
    let value = key.evaluate(scope)?;
    value.as_text().map(ToString::to_string).ok_or_else(|| {
        let detail = "nomad-pack panics at a key that is neither a name nor a string.";
        wadi_hcl::Error::new(wadi_hcl::ErrorKind::Structure, key.span(), "Invalid variable name", detail)
    })
}

/// Reads the var file at this index of `var_files`.
pub(crate) fn from_file(index: usize, path: &str, text: &str, scope: &Scope) -> Result<Vec<Assignment>, Error> {
    let suffix = path::ext(path.as_bytes()).to_ascii_lowercase();
    let is_json = suffix == b".json";
    if !is_json && suffix != b".hcl" {
        let message = format!(
            "Unsupported file format; Cannot read from {path}: unrecognized file format suffix {}. Supported formats \
             are \".hcl\" and \".json\"",
            quote(suffix)
        );
        return Err(Error::new(ErrorKind::VarFileFormat(index), message));
    }
    let opening = if is_json { "{\"v\":\n" } else { "v = {\n" };
    let wrapped = Wrapped { file: pack::open(path, text, scope)?, opening };
    wrapped.assignments(is_json, scope).map_err(|error| wrapped.error(error))
}
