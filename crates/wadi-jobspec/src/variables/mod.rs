//! Input variables: their declarations, and their values from defaults, var files and `-var`.

mod collect;
mod validation;

pub(crate) use collect::collect;
use validation::Validation;
use wadi_hcl::{Attribute, Block, Error, ErrorKind, Expr, Schema, Scope, Span, Type, TypeSyntax, Value, is_identifier};
use wadi_scenario::Target;
use wadi_template::strconv::quote;

use crate::{Problem, ProblemKind, Rejection, VariableFlaw};

/// A `variable` block, or an entry of a `variables` block.
#[derive(Clone, Debug)]
pub struct Variable {
    pub name: String,
    /// Declared, or taken from the default.
    pub ty: Option<Type>,
    pub description: String,
    pub default: Option<Value>,
    pub span: Span,
    assignment: Option<Assignment>,
    rules: Vec<Validation>,
}

/// Where a variable's value came from.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum SetBy {
    Default,
    VarFile(String),
    /// `-var`.
    Flag,
}

#[derive(Clone, Debug)]
struct Assignment {
    value: Value,
    set_by: SetBy,
    /// None for text that was taken as it is.
    span: Option<Span>,
}

type Checked<T = ()> = Result<T, Rejection>;

fn refuse<T>(problem: impl Into<Problem>) -> Checked<T> {
    Err(problem.into().into())
}

fn flawed(name: &str, flaw: VariableFlaw) -> ProblemKind {
    ProblemKind::Variable { name: name.to_owned(), flaw }
}

/// An error at `span`, or at the empty range that Nomad gives to the text of a `-var`.
fn wording(span: Option<&Span>, summary: &str, detail: &str) -> String {
    format!("{}: {summary}; {detail}", span.map_or_else(|| ":0,0-0".to_owned(), Span::to_string))
}

impl Variable {
    pub fn value(&self) -> Option<&Value> {
        self.assignment.as_ref().map(|assignment| &assignment.value)
    }

    pub fn set_by(&self) -> Option<&SetBy> {
        self.assignment.as_ref().map(|assignment| &assignment.set_by)
    }

    /// Whether `-var` takes its text as it is. For other types, the text is an HCL expression.
    pub fn takes_text(&self) -> bool {
        matches!(self.ty, None | Some(Type::String | Type::Number))
    }

    fn new(name: &str, span: &Span) -> Self {
        let (name, span) = (name.to_owned(), span.clone());
        Self { name, span, ty: None, description: String::new(), default: None, assignment: None, rules: Vec::new() }
    }

    fn from_attribute(attribute: &Attribute, scope: &Scope) -> Checked<Self> {
        let mut variable = Self::new(&attribute.name, &attribute.name_span);
        variable.set_default(&attribute.expr, scope).map(|()| variable)
    }

    fn from_block(block: &Block, target: Target, scope: &Scope) -> Checked<Self> {
        const SCHEMA: Schema =
            Schema { arguments: &["description", "default", "type"], required: &[], blocks: &[("validation", &[])] };
        let content = block.body.checked_content(&SCHEMA)?;
        let mut variable = Self::new(block.label(), &block.header);
        if let Some((_, span)) = block.labels.first().filter(|(name, _)| !is_identifier(name)) {
            let detail = "A name must start with a letter or underscore and may contain only letters, digits, underscores, and dashes.";
            return refuse(Error::new(ErrorKind::Structure, span, "Invalid variable name", detail));
        }
        if let Some(description) = content.attribute("description") {
            variable.description = string(&description.expr, scope)?;
        }
        variable.ty = content.attribute("type").map(|ty| ty.expr.to_type(TypeSyntax::Exact)).transpose()?;
        if let Some(default) = content.attribute("default") {
            variable.set_default(&default.expr, scope)?;
        }
        variable.rules = content
            .blocks
            .iter()
            .map(|rule| Validation::new(rule, block.label(), target, scope))
            .collect::<Result<_, _>>()?;
        Ok(variable)
    }

    fn set_default(&mut self, expr: &Expr, scope: &Scope) -> Checked {
        let value = expr.evaluate_as(scope, &Type::Any)?;
        self.ty.get_or_insert_with(|| value.type_of());
        self.assign(&value, SetBy::Default, Some(expr.span()), scope)?;
        self.default = self.value().cloned();
        Ok(())
    }

    fn assign(&mut self, value: &Value, set_by: SetBy, span: Option<&Span>, scope: &Scope) -> Checked {
        let (name, expected) = (self.name.clone(), self.ty.clone().unwrap_or(Type::Any));
        scope.spend_on_typing(value, &expected, &self.span)?;
        let why = match value.convert(&expected) {
            Ok(value) => {
                self.assignment = Some(Assignment { value, set_by, span: span.cloned() });
                return Ok(());
            }
            Err(why) => why,
        };
        let (summary, subject) = match set_by {
            SetBy::Default => ("Invalid default value for variable", "This default value".to_owned()),
            SetBy::VarFile(_) => ("Invalid value for variable", format!("The value for {name}")),
            SetBy::Flag => ("Invalid argument value for -var variable", format!("The received arg value for {name}")),
        };
        let message =
            wording(span, summary, &format!("{subject} is not compatible with the variable's type constraint: {why}."));
        let kind = flawed(&name, VariableFlaw::WrongType { expected, actual: value.type_of(), why });
        refuse(Problem { kind, message, span: self.place_of(&set_by, span) })
    }

    /// A `-var` is in no file, so its problems are shown at the declaration.
    fn place_of(&self, set_by: &SetBy, span: Option<&Span>) -> Option<Span> {
        Some(span.filter(|_| *set_by != SetBy::Flag).unwrap_or(&self.span).clone())
    }

    fn validate(&self, constants: &Scope) -> Checked {
        let name = &self.name;
        let Some(Assignment { value, set_by, span }) = &self.assignment else {
            let detail = "A used variable must be set or have a default value; see \
                          https://developer.hashicorp.com/nomad/docs/reference/hcl2/variables  for details.";
            let error = Error::unplaced(ErrorKind::Structure, format!("Unset variable {}", quote(name)), detail);
            let kind = flawed(name, VariableFlaw::Unset(self.ty.clone()));
            return refuse(Problem::about(kind, &error, Some(&self.span)));
        };
        let scope = constants.with_functions().with("var", Value::object([(name.clone(), value.clone())]));
        for rule @ Validation { advice, header, .. } in &self.rules {
            if !rule.holds(&scope)? {
                let from = match set_by {
                    SetBy::Default => "default",
                    SetBy::VarFile(_) => "varfile",
                    SetBy::Flag => "cmd",
                };
                let detail = format!("{advice}\n\nThis was checked by the validation rule at {header}.");
                return refuse(Problem {
                    kind: flawed(name, VariableFlaw::Refused { advice: advice.clone() }),
                    message: wording(span.as_ref(), &format!("Invalid value for {from} variable"), &detail),
                    span: self.place_of(set_by, span.as_ref()),
                });
            }
        }
        Ok(())
    }
}

fn string(expr: &Expr, scope: &Scope) -> Result<String, Error> {
    expr.evaluate_as(scope, &Type::String)?.as_text().map(ToString::to_string).ok_or_else(|| expr.null_refused())
}
