//! Calling functions: counting, expanding and converting their arguments.

use super::attempt;
use crate::error::{did_you_mean, quote};
use crate::functions::{Arguments, Body, Fault, Function, Library};
use crate::syntax::Call;
use crate::{Error, ErrorKind, Expr, Result, Scope, Span, Type, TypeSyntax, Value};

pub(super) fn evaluate(call: &Call, span: &Span, scope: &Scope) -> Result<Value> {
    let Some(library) = scope.library else {
        return Err(Error::evaluation(span, "Function calls not allowed", "Functions may not be called here."));
    };
    let is_called = |function: &&Function| function.name == call.name && scope.allows_function(function.name);
    let Some(function) = library.functions().find(is_called) else {
        // Looking for a near name is the costly part.
        scope.spend(library.functions().count(), span)?;
        return Err(unknown_function(call, library, scope));
    };
    let site = Site { call, function, scope, span };
    let given = site.expand()?;
    site.check_count(&given)?;
    match function.body {
        Body::Can => Ok(given[0].attempt(scope)?.is_ok().into()),
        Body::Try => site.first_success(&given),
        Body::Convert => site.convert_to_named_type(&given),
        Body::Walks(body) | Body::Peeks(body) => {
            let values = site.values(&given)?;
            let result =
                body(&Arguments { values: &values, scope, span }).map_err(|fault| site.explain(&given, fault))?;
            if matches!(function.body, Body::Walks(_)) {
                scope.spend_on(&result, span)?;
            }
            Ok(result)
        }
    }
}

fn unknown_function(call: &Call, library: Library, scope: &Scope) -> Error {
    let detail = match call.name.rsplit_once("::") {
        Some((namespace, _)) => format!("There are no functions in namespace \"{namespace}::\"."),
        None => format!(
            "There is no function named {}.{}",
            quote(call.name.as_str()),
            did_you_mean(&call.name, library.names().filter(|name| scope.allows_function(name)))
        ),
    };
    Error::new(ErrorKind::UnknownFunction, &call.name_span, "Call to unknown function", detail)
}

/// An argument as written, or one element of an expanded argument.
struct Given<'a> {
    expr: &'a Expr,
    element: Option<Value>,
}

impl Given<'_> {
    fn attempt(&self, scope: &Scope) -> Result<Result<Value>> {
        self.element.clone().map_or_else(|| attempt(self.expr, scope), |element| Ok(Ok(element)))
    }

    fn blamed(&self) -> Span {
        if self.element.is_some() { self.expr.span().clone() } else { self.expr.start_span() }
    }
}

struct Site<'a> {
    call: &'a Call,
    function: &'static Function,
    scope: &'a Scope<'a>,
    span: &'a Span,
}

impl<'a> Site<'a> {
    fn expand(&self) -> Result<Vec<Given<'a>>> {
        let mut given: Vec<Given> = self.call.arguments.iter().map(|expr| Given { expr, element: None }).collect();
        let Some(Given { expr, .. }) = given.pop_if(|_| self.call.expands_last) else { return Ok(given) };
        let must = match expr.evaluate(self.scope)? {
            Value::Sequence(sequence) => {
                self.scope.spend(sequence.items.len(), self.span)?;
                given.extend(sequence.items.iter().map(|item| Given { expr, element: Some(item.clone()) }));
                return Ok(given);
            }
            Value::Null(Type::Any | Type::List(_) | Type::Set(_) | Type::Tuple(_)) => "not be null",
            _ => "be of a tuple, list, or set type",
        };
        let detail = format!("The expanding argument (indicated by ...) must {must}.");
        Err(Error::new(ErrorKind::Call, expr.span(), "Invalid expanding argument value", detail))
    }

    fn check_count(&self, given: &[Given]) -> Result<()> {
        let Function { name, parameters, rest, .. } = self.function;
        let count = parameters.len();
        if let Some((missing, _)) = parameters.get(given.len()) {
            let least = if rest.is_some() { " at least" } else { "" };
            let detail =
                format!("Function \"{name}\" expects{least} {count} argument(s). Missing value for \"{missing}\".");
            return Err(Error::new(ErrorKind::Call, &self.call.close, "Not enough function arguments", detail));
        }
        let Some(extra) = given.get(count).filter(|_| rest.is_none()) else { return Ok(()) };
        let detail = format!("Function \"{name}\" expects only {count} argument(s).");
        Err(Error::new(ErrorKind::Call, &extra.blamed(), "Too many function arguments", detail))
    }

    fn values(&self, given: &[Given]) -> Result<Vec<Value>> {
        let mut values = Vec::with_capacity(given.len());
        for (index, argument) in given.iter().enumerate() {
            let (value, ty) = (argument.attempt(self.scope)??, self.function.parameter(index).1.ty());
            if ty != Type::Any || matches!(self.function.body, Body::Walks(_)) {
                self.scope.spend_on(&value, self.span)?;
            }
            self.scope.spend_on_typing(&value, &ty, self.span)?;
            let refuse = |why: String| self.invalid(given, index, &why).of_kind(ErrorKind::wrong_type(&ty, &value));
            values.push(value.convert(&ty).map_err(refuse)?);
        }
        let is_refused = |index: &usize| values[*index].is_null() && !self.function.parameter(*index).1.allows_null();
        match (0..values.len()).find(is_refused) {
            Some(index) => Err(self.invalid(given, index, "argument must not be null")),
            None => Ok(values),
        }
    }

    fn convert_to_named_type(&self, given: &[Given]) -> Result<Value> {
        let value = given[0].attempt(self.scope)??;
        let ty = given[1].expr.to_type(TypeSyntax::Constraint)?;
        self.scope.spend(value.weight().saturating_add(ty.weight()), self.span)?;
        self.scope.spend_on_typing(&value, &ty, self.span)?;
        // The real function converts twice, the second time with no attribute optional.
        let converted = value.convert(&ty).and_then(|first| value.convert(&first.type_of()));
        converted.map_err(|why| self.invalid(given, 0, &why).of_kind(ErrorKind::wrong_type(&ty, &value)))
    }

    fn first_success(&self, given: &[Given]) -> Result<Value> {
        let mut errors = Vec::new();
        for argument in given {
            match argument.attempt(self.scope)? {
                Ok(value) => return Ok(value),
                Err(error) => errors.push(error),
            }
        }
        if errors.is_empty() {
            return Err(self.failed("at least one argument is required"));
        }
        let mut why = "no expression succeeded:\n".to_owned();
        for error in errors {
            let span = error.span.as_ref().unwrap_or(self.span);
            // Printing a place counts the characters of its line.
            self.scope.spend(span.source.line_at(span.end).1.len(), self.span)?;
            why += &format!("- {} (at {span})\n  {}\n", error.summary, error.detail);
        }
        Err(self.failed(&(why + "\nAt least one expression must produce a successful result")))
    }

    fn explain(&self, given: &[Given], fault: Fault) -> Error {
        match fault {
            Fault::Argument(index, why) => self.invalid(given, index, &why),
            Fault::Failed(why) => self.failed(&why),
            Fault::MissingFile(path) => {
                self.failed(&format!("no file exists at {path}")).of_kind(ErrorKind::MissingFile { path })
            }
            Fault::Limit(mut error) => {
                error.span = Some(self.span.clone());
                error
            }
        }
    }

    fn invalid(&self, given: &[Given], index: usize, why: &str) -> Error {
        let span = given.get(index).map_or_else(|| self.span.clone(), Given::blamed);
        let detail = format!("Invalid value for \"{}\" parameter: {why}.", self.function.parameter(index).0);
        Error::new(ErrorKind::Call, &span, "Invalid function argument", detail)
    }

    fn failed(&self, why: &str) -> Error {
        let detail = format!("Call to function \"{}\" failed: {why}.", self.function.name);
        Error::new(ErrorKind::Call, &self.call.name_span.to(&self.call.open), "Error in function call", detail)
    }
}
