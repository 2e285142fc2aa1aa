//! The functions that a jobspec can call.

mod collections;
mod crypto;
mod csv;
mod encoding;
mod files;
mod format;
mod network;
mod numbers;
mod sets;
mod strings;
mod time;
mod validation;
mod yaml;

pub use encoding::{decode_json, encode_json};

use wadi_template::{Budget, CallError};

use crate::limits::BYTES_PER_STEP;
use crate::{Error, ErrorKind, Number, Scope, Span, Text, Type, Value};

const FAMILIES: [&[Function]; 11] = [
    collections::FUNCTIONS,
    crypto::FUNCTIONS,
    encoding::FUNCTIONS,
    files::FUNCTIONS,
    format::FUNCTIONS,
    network::FUNCTIONS,
    numbers::FUNCTIONS,
    sets::FUNCTIONS,
    strings::FUNCTIONS,
    time::FUNCTIONS,
    &[
        Function { name: "can", parameters: &[("expression", Want::Nullable)], rest: None, body: Body::Can },
        Function { name: "try", parameters: &[], rest: Some(("expressions", Want::Nullable)), body: Body::Try },
        Function {
            name: "convert",
            parameters: &[("value", Want::Nullable), ("type", Want::Any)],
            rest: None,
            body: Body::Convert,
        },
    ],
];

fn for_jobspecs() -> impl Iterator<Item = &'static Function> {
    FAMILIES.into_iter().flatten()
}

/// The name of every function of a jobspec, in no order.
pub fn function_names() -> impl Iterator<Item = &'static str> {
    Library::Jobspec.names()
}

/// A set of functions that an expression can call.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Library {
    Jobspec,
    /// Those of a `validation` block in a pack.
    PackValidation,
}

impl Library {
    /// In no order.
    pub fn names(self) -> impl Iterator<Item = &'static str> {
        self.functions().map(|function| function.name)
    }

    pub(crate) fn functions(self) -> Box<dyn Iterator<Item = &'static Function>> {
        match self {
            Self::Jobspec => Box::new(for_jobspecs()),
            Self::PackValidation => Box::new(validation::all()),
        }
    }
}

pub(crate) struct Function {
    pub(crate) name: &'static str,
    pub(crate) parameters: &'static [Parameter],
    /// The parameter that takes any further arguments.
    pub(crate) rest: Option<Parameter>,
    pub(crate) body: Body,
}

/// The name is the one in the real function's errors.
type Parameter = (&'static str, Want);
type Implementation = fn(&Arguments) -> CallResult;
type CallResult<T = Value> = Result<T, Fault>;

#[derive(Clone, Copy)]
pub(crate) enum Body {
    /// It is charged for the whole of its arguments and result.
    Walks(Implementation),
    /// It picks from a collection at a cost that does not depend on the size.
    Peeks(Implementation),
    // These three need their arguments unevaluated.
    Can,
    Try,
    Convert,
}

/// What an argument is converted to. Only `Nullable` may be null.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Want {
    Any,
    Nullable,
    Bool,
    Str,
    Num,
    Strings,
    List,
    Set,
}

impl Want {
    pub(crate) fn ty(self) -> Type {
        match self {
            Self::Any | Self::Nullable => Type::Any,
            Self::Bool => Type::Bool,
            Self::Str => Type::String,
            Self::Num => Type::Number,
            Self::Strings => Type::list(Type::String),
            Self::List => Type::list(Type::Any),
            Self::Set => Type::set(Type::Any),
        }
    }

    pub(crate) fn allows_null(self) -> bool {
        self == Self::Nullable
    }
}

const fn function(name: &'static str, parameters: &'static [Parameter], body: Implementation) -> Function {
    Function { name, parameters, rest: None, body: Body::Walks(body) }
}

const fn variadic(
    name: &'static str,
    parameters: &'static [Parameter],
    rest: Parameter,
    body: Implementation,
) -> Function {
    Function { name, parameters, rest: Some(rest), body: Body::Walks(body) }
}

const fn peeking(name: &'static str, parameters: &'static [Parameter], body: Implementation) -> Function {
    Function { name, parameters, rest: None, body: Body::Peeks(body) }
}

impl Function {
    pub(crate) fn parameter(&self, index: usize) -> Parameter {
        self.parameters.get(index).copied().or(self.rest).unwrap_or(("", Want::Any))
    }
}

/// Why a function gave no value.
pub(crate) enum Fault {
    /// The argument at an index is to blame.
    Argument(usize, String),
    Failed(String),
    MissingFile(String),
    Limit(Error),
}

impl Fault {
    /// Where the real function crashes, cty reports the crash as an error.
    fn panic(why: &str) -> Self {
        Self::Failed(format!("panic in function implementation: {why}"))
    }
}

impl From<String> for Fault {
    fn from(why: String) -> Self {
        Self::Failed(why)
    }
}

impl From<&str> for Fault {
    fn from(why: &str) -> Self {
        Self::Failed(why.to_owned())
    }
}

/// A call's arguments, counted and converted as the function's parameters ask.
pub(crate) struct Arguments<'a> {
    pub(crate) values: &'a [Value],
    pub(crate) scope: &'a Scope<'a>,
    pub(crate) span: &'a Span,
}

impl Arguments<'_> {
    fn text(&self, index: usize) -> Text {
        self.values.get(index).and_then(Value::as_text).cloned().unwrap_or_default()
    }

    fn number(&self, index: usize) -> Number {
        self.values.get(index).and_then(Value::as_number).cloned().unwrap_or_else(|| 0.into())
    }

    /// The argument as Go's `int`, or the reason why it is none.
    fn integer(&self, index: usize) -> Result<i64, String> {
        self.number(index)
            .to_i64()
            .ok_or_else(|| format!("value must be a whole number, between {} and {}", i64::MIN, i64::MAX))
    }

    /// Pays for work that the sizes of the arguments do not show. Call it before doing the work.
    fn spend(&self, steps: usize) -> CallResult<()> {
        self.scope.spend(steps, self.span).map_err(Fault::Limit)
    }

    /// Converts `value` to a type that the arguments have in common. A failure is put down to the one at `index`.
    fn convert(&self, index: usize, value: &Value, ty: &Type) -> CallResult {
        self.scope.spend_on_typing(value, ty, self.span).map_err(Fault::Limit)?;
        value.convert(ty).map_err(|why| Fault::Argument(index, why))
    }

    /// Runs a function of Go's library, which counts its own work.
    fn metered<T, E: Into<CallError>>(&self, work: impl FnOnce(&mut Budget) -> Result<T, E>) -> CallResult<T> {
        self.scope.use_budget(work).map_err(|error| match error.into() {
            CallError::Failed(why) => Fault::Failed(why),
            CallError::Limit(limit) => Fault::Limit(Error::past(limit, self.span)),
            CallError::MockMissing { .. } | CallError::EngineIncomplete => {
                let detail = "This build of the engine leaves out code that the function needs.";
                Fault::Limit(Error::new(ErrorKind::EngineIncomplete, self.span, "Engine incomplete", detail))
            }
        })
    }

    fn spend_bytes(&self, bytes: usize, times: usize) -> CallResult<()> {
        self.spend(bytes.saturating_mul(times) / BYTES_PER_STEP)
    }
}

/// A string value from what a function of Go's library returned.
fn from_bytes(bytes: &[u8]) -> Value {
    String::from_utf8_lossy(bytes).into_owned().into()
}

/// A count that may exceed the address space, so that the budget refuses it alike on every platform.
fn clamp(count: i64) -> usize {
    usize::try_from(count.max(0)).unwrap_or(usize::MAX)
}
