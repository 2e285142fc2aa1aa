use std::fmt;
use std::rc::Rc;

use crate::format::show;
use crate::limits::cut_short;
use crate::strconv::quote;
use crate::syntax::{Source, Spot, Template};
use crate::{CallError, Function, Kind, Limit, Map, Span, Str, Ty, Value};

/// Why a run stopped. It prints in Go's words.
pub struct ExecError {
    pub fault: Fault,
    /// The cause, which is often not the node that Go blames.
    pub span: Span,
    pub source: Rc<Source>,
    template: Str,
    /// The byte and the spelling of the node that Go blames.
    position: usize,
    context: String,
}

/// Unless a variant says otherwise, the error's span is the expression that gave the value.
pub enum Fault {
    /// A value does not fit a parameter. `actual` is the type that Go names.
    WrongType {
        expected: Ty,
        actual: &'static str,
        value: Value,
    },
    /// No value at all, for a parameter that needs one.
    NoValue {
        expected: Ty,
    },
    NilPointerArgument {
        expected: Ty,
    },
    /// A literal that cannot become the parameter's type.
    WrongLiteral {
        expected: Ty,
        literal: String,
    },
    Overflow {
        literal: String,
    },
    NilCommand,
    /// The span is the command. `given` counts a piped value too, and `written` does not.
    ArgumentCount {
        name: String,
        function: &'static Function,
        given: usize,
        written: usize,
    },
    /// The span is the command.
    Call {
        name: String,
        function: &'static Function,
        arguments: Vec<Value>,
        error: CallError,
    },
    /// Arguments after something that takes none. The span is the command.
    NotAFunction {
        head: String,
    },
    /// Arguments after a field. The span is the field, as in the variants that follow.
    FieldWithArguments {
        name: String,
        of_map: bool,
    },
    NoField {
        name: String,
        type_name: &'static str,
        receiver: Value,
    },
    UnexportedField {
        name: String,
        type_name: &'static str,
    },
    /// A field of a nil pointer, or of an empty interface.
    NilReceiver {
        name: String,
        type_name: &'static str,
        receiver: Value,
    },
    /// A value method of `target`, called through a nil pointer.
    NilMethod {
        name: String,
        target: Ty,
    },
    /// With `missingkey=error`: a key that the map lacks, or a field of no value at all.
    NoEntry {
        name: String,
        map: Option<Map>,
    },
    CannotRange {
        value: Value,
    },
    /// Two variables in a `range` over a number.
    CountWithIndex {
        value: Value,
    },
    CannotPrint {
        ty: Ty,
    },
    UndefinedVariable {
        name: String,
    },
    UndefinedTemplate {
        name: Str,
    },
    Limit(Limit),
}

impl ExecError {
    pub(super) fn new(fault: Fault, span: Span, spot: Spot<'_>, template: &Template) -> Self {
        let source = template.source.clone();
        let (position, context) = (spot.position(), spot.spelling(&source.text));
        Self { fault, span, source, template: template.name.clone(), position, context }
    }

    /// The last part of Go's message, after the place.
    pub fn reason(&self) -> String {
        let shown = |value| show(value, 'v').map_or_else(|limit| limit.to_string(), cut_short);
        match &self.fault {
            Fault::WrongType { expected, actual, .. } => {
                format!("wrong type for value; expected {expected}; got {actual}")
            }
            Fault::NoValue { expected } => format!("invalid value; expected {expected}"),
            Fault::NilPointerArgument { expected } => format!("dereference of nil pointer of type {expected}"),
            Fault::WrongLiteral { expected, literal } => wrong_literal(expected, literal),
            Fault::Overflow { literal } => format!("{literal} overflows int"),
            Fault::NilCommand => "nil is not a command".into(),
            Fault::ArgumentCount { name, function, given, written } => {
                let (bound, count) = if function.variadic.is_some() { ("at least ", written) } else { ("", given) };
                format!("wrong number of args for {name}: want {bound}{} got {count}", function.params.len())
            }
            Fault::Call { name, error, .. } => match error {
                CallError::Failed(message) => format!("error calling {name}: {message}"),
                CallError::Limit(limit) => limit.to_string(),
                CallError::MockMissing { what, .. } => format!("{name} needs {what}"),
                CallError::EngineIncomplete => format!("{name} needs the complete engine"),
            },
            Fault::NotAFunction { head } => format!("can't give argument to non-function {head}"),
            Fault::FieldWithArguments { name, of_map: true } => format!("{name} is not a method but has arguments"),
            Fault::FieldWithArguments { name, .. } => format!("{name} has arguments but cannot be invoked as function"),
            Fault::NoField { name, type_name, .. } => format!("can't evaluate field {name} in type {type_name}"),
            Fault::UnexportedField { name, type_name } => {
                format!("{name} is an unexported field of struct type {type_name}")
            }
            Fault::NilReceiver { name, type_name, .. } => format!("nil pointer evaluating {type_name}.{name}"),
            Fault::NilMethod { name, target } => {
                let (package, short) = (target.package, target.name.rsplit('.').next().unwrap_or_default());
                format!("error calling {name}: value method {package}.{short}.{name} called using nil *{short} pointer")
            }
            Fault::NoEntry { name, map: Some(_) } => format!("map has no entry for key {}", quote(name)),
            Fault::NoEntry { name, map: None } => format!("nil data; no entry for key {}", quote(name)),
            Fault::CannotRange { value } => format!("range can't iterate over {}", shown(value)),
            Fault::CountWithIndex { value } => {
                format!("can't use {} to iterate over more than one variable", shown(value))
            }
            Fault::CannotPrint { ty } => format!("can't print {} of type {ty}", self.context),
            Fault::UndefinedVariable { name } => format!("undefined variable: {name}"),
            Fault::UndefinedTemplate { name } => format!("template {} not defined", quote(name)),
            Fault::Limit(limit) => limit.to_string(),
        }
    }
}

fn wrong_literal(expected: Ty, literal: &str) -> String {
    let wanted = match expected.kind {
        _ if literal == "nil" => return format!("cannot assign nil to {expected}"),
        Kind::Bool => "bool",
        Kind::Int(_) => "integer",
        Kind::Uint(_) => "unsigned integer",
        Kind::Float => "float",
        Kind::Complex => "complex",
        Kind::String => "string",
        _ => return format!("can't handle {literal} for arg of type {expected}"),
    };
    format!("expected {wanted}; found {literal}")
}

impl fmt::Display for ExecError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Source { name, text } = &*self.source;
        let line = self.source.line(self.position);
        let column = text.bytes().take(self.position).rev().take_while(|&byte| byte != b'\n').count();
        let template = quote(&self.template);
        write!(f, "template: {name}:{line}:{column}: executing {template} at <{}>: {}", self.context, self.reason())
    }
}

impl fmt::Debug for ExecError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

impl std::error::Error for ExecError {}
