//! Input variables: their declarations, and their values from defaults, var files and `-var`.

use std::collections::BTreeMap;

use wadi_hcl::{
    Attribute, Block, Content, Error, ErrorKind, Expr, Schema, Scope, Source, Span, Text, Type, TypeSyntax, Value,
    is_identifier,
};
use wadi_template::strconv::quote;

use crate::{Problem, ProblemKind, Rejection, Submission, VariableFlaw};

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

#[derive(Clone, Debug)]
struct Validation {
    condition: Expr,
    advice: String,
    header: Span,
}

type Outcome<T = ()> = Result<T, Rejection>;

fn refuse<T>(problem: impl Into<Problem>) -> Outcome<T> {
    Err(problem.into().into())
}

fn flawed(name: &str, flaw: VariableFlaw) -> ProblemKind {
    ProblemKind::Variable { name: name.to_owned(), flaw }
}

/// An error at `span`, or at the empty range that Nomad gives to the text of a `-var`.
fn wording(span: Option<&Span>, summary: &str, detail: &str) -> String {
    format!("{}: {summary}; {detail}", span.map_or_else(|| ":0,0-0".to_owned(), Span::to_string))
}

/// Fills `variables`, as far as that is possible, and gives each its value.
pub(crate) fn collect(
    top: &Content,
    submission: &Submission,
    scope: &Scope,
    variables: &mut Vec<Variable>,
) -> Result<(), Rejection> {
    let mut collector = Collector { variables, positions: BTreeMap::new(), problems: Vec::new(), scope };
    for block in &top.blocks {
        match block.name.as_str() {
            "variable" => collector.attempt(|collector| collector.declare(Variable::from_block(block, scope)?)),
            "variables" => collector.attempt(|collector| {
                let attributes = block.body.attributes()?;
                attributes
                    .iter()
                    .try_for_each(|attribute| collector.declare(Variable::from_attribute(attribute, scope)?))
            }),
            _ => {}
        }
    }
    // A declaration that failed would make its values look undeclared.
    Rejection::unless_empty(std::mem::take(&mut collector.problems))?;
    for (index, name) in submission.var_files.iter().enumerate() {
        collector.attempt(|collector| collector.read_file(index, name, submission.files));
    }
    for (name, text) in submission.vars {
        collector.attempt(|collector| collector.read_flag(name, text));
    }
    Rejection::unless_empty(std::mem::take(&mut collector.problems))?;
    for position in 0..collector.variables.len() {
        collector.attempt(|collector| collector.variables[position].validate(scope));
    }
    Rejection::unless_empty(collector.problems)
}

struct Collector<'a> {
    variables: &'a mut Vec<Variable>,
    positions: BTreeMap<String, usize>,
    problems: Vec<Problem>,
    scope: &'a Scope<'a>,
}

impl Collector<'_> {
    fn attempt(&mut self, work: impl FnOnce(&mut Self) -> Outcome) {
        if self.problems.len() < Rejection::MOST_PROBLEMS
            && let Err(rejection) = work(self)
        {
            self.problems.extend(rejection.problems);
        }
    }

    fn declare(&mut self, variable: Variable) -> Outcome {
        if self.positions.insert(variable.name.clone(), self.variables.len()).is_some() {
            let detail = format!("Duplicate {} variable definition found.", variable.name);
            let error = Error::unplaced(ErrorKind::Structure, "Duplicate variable", detail);
            return refuse(Problem { span: Some(variable.span), ..error.into() });
        }
        self.variables.push(variable);
        Ok(())
    }

    fn find(&mut self, name: &str, set_by: &SetBy, span: Option<&Span>) -> Outcome<&mut Variable> {
        if let Some(position) = self.positions.get(name) {
            return Ok(&mut self.variables[*position]);
        }
        let (summary, how, home) = match set_by {
            SetBy::Flag => ("Undefined -var variable", "passed in the command line", "file"),
            _ => ("Undefined variable", "set", "files"),
        };
        let quoted = quote(name);
        let detail = format!(
            "A {quoted} variable was {how} but was not found in known variables. To declare variable {quoted}, place this \
             block in your job {home}"
        );
        let kind = flawed(name, VariableFlaw::Undeclared);
        refuse(Problem::about(kind, &Error::unplaced(ErrorKind::Structure, summary, detail), span))
    }

    fn read_file(&mut self, index: usize, name: &str, files: &BTreeMap<String, String>) -> Outcome {
        const UNREADABLE: &str = "unable to parse var file";
        let name = name.trim_start_matches("./");
        let Some(text) = files.get(name) else {
            let why = format!("failed to read {}: open {name}: no such file or directory", quote(name));
            let message = format!("{UNREADABLE}: <nil>: Failed to read file; {why}");
            return refuse(Problem { kind: ProblemKind::MissingVarFile(index), message, span: None });
        };
        let body = crate::parse_syntax(name, text)
            .map_err(|error| Problem { message: format!("{UNREADABLE}: {error}"), ..error.into() })?;
        self.scope.spend(text.len() / 4, body.span())?;
        if let Some(block) = body.as_written().and_then(|content| content.blocks_named("variable").next()) {
            let variable = block.label();
            let detail = format!(
                "A .var file is used to assign values to variables that have already been declared in job files, not to \
                 declare new variables. To declare variable {}, place this block in one of your job files\n\nTo set a value \
                 for this variable in {name}, use the definition syntax instead:\n    {variable} = <value>",
                quote(variable)
            );
            return refuse(Error::new(
                ErrorKind::Structure,
                &block.name_span,
                "Variable declaration in a .var file",
                detail,
            ));
        }
        let (scope, set_by) = (self.scope, SetBy::VarFile(name.to_owned()));
        for Attribute { name, name_span, expr } in body.attributes()? {
            self.attempt(|collector| {
                let variable = collector.find(&name, &set_by, Some(&name_span))?;
                variable.assign(&expr.evaluate_as(scope, &Type::Any)?, set_by.clone(), Some(expr.span()))
            });
        }
        Ok(())
    }

    fn read_flag(&mut self, name: &str, text: &str) -> Outcome {
        let scope = self.scope;
        let variable = self.find(name, &SetBy::Flag, None)?;
        let Some(expected) = variable.ty.clone().filter(|_| !variable.takes_text()) else {
            return variable.assign(&text.into(), SetBy::Flag, None);
        };
        let source = Source::new(format!("<value for var.{name} from arguments>"), text);
        let evaluate = |expr: Expr| expr.evaluate_as(scope, &Type::Any).map(|value| (value, expr));
        match wadi_hcl::parse_expression(&source).and_then(evaluate) {
            Ok((value, expr)) => variable.assign(&value, SetBy::Flag, Some(expr.span())),
            Err(error) if error.is_limit() => refuse(error),
            Err(error) => {
                let kind = flawed(name, VariableFlaw::NotAnExpression(expected));
                refuse(Problem::about(kind, &error, Some(&variable.span)))
            }
        }
    }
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

    fn from_attribute(attribute: &Attribute, scope: &Scope) -> Outcome<Self> {
        let mut variable = Self::new(&attribute.name, &attribute.name_span);
        variable.set_default(&attribute.expr, scope).map(|()| variable)
    }

    fn from_block(block: &Block, scope: &Scope) -> Outcome<Self> {
        const SCHEMA: Schema =
            Schema { arguments: &["description", "default", "type"], required: &[], blocks: &[("validation", &[])] };
        let content = block.body.checked_content(&SCHEMA)?;
        let mut variable = Self::new(block.label(), &block.header);
        if let Some((_, span)) = block.labels.first().filter(|(name, _)| !is_identifier(name)) {
            let detail = "A name must start with a letter or underscore and may contain only letters, digits, underscores, and dashes.";
            return refuse(Error::new(ErrorKind::Structure, span, "Invalid variable name", detail));
        }
        if let Some(description) = content.attribute("description") {
            variable.description = string(&description.expr, scope)?.to_string();
        }
        variable.ty = content.attribute("type").map(|ty| ty.expr.to_type(TypeSyntax::Exact)).transpose()?;
        if let Some(default) = content.attribute("default") {
            variable.set_default(&default.expr, scope)?;
        }
        variable.rules =
            content.blocks.iter().map(|rule| Validation::new(rule, block.label(), scope)).collect::<Outcome<_>>()?;
        Ok(variable)
    }

    fn set_default(&mut self, expr: &Expr, scope: &Scope) -> Outcome {
        let value = expr.evaluate_as(scope, &Type::Any)?;
        self.ty.get_or_insert_with(|| value.type_of());
        self.assign(&value, SetBy::Default, Some(expr.span()))?;
        self.default = self.value().cloned();
        Ok(())
    }

    fn assign(&mut self, value: &Value, set_by: SetBy, span: Option<&Span>) -> Outcome {
        let (name, expected) = (self.name.clone(), self.ty.clone().unwrap_or(Type::Any));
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
        let span = self.place_of(&set_by, span);
        refuse(Problem {
            kind: flawed(&name, VariableFlaw::WrongType { expected, actual: value.type_of(), why }),
            message,
            span,
        })
    }

    /// A `-var` is in no file, so its problems are shown at the declaration.
    fn place_of(&self, set_by: &SetBy, span: Option<&Span>) -> Option<Span> {
        Some(span.filter(|_| *set_by != SetBy::Flag).unwrap_or(&self.span).clone())
    }

    fn validate(&self, constants: &Scope) -> Outcome {
        let name = self.name.clone();
        let Some(Assignment { value, set_by, span }) = &self.assignment else {
            let detail = "A used variable must be set or have a default value; see \
                          https://developer.hashicorp.com/nomad/docs/reference/hcl2/variables  for details.";
            let error = Error::unplaced(ErrorKind::Structure, format!("Unset variable {}", quote(&name)), detail);
            return refuse(Problem::about(
                flawed(&name, VariableFlaw::Unset(self.ty.clone())),
                &error,
                Some(&self.span),
            ));
        };
        let scope = constants.with_functions().with("var", Value::object([(name.clone(), value.clone())]));
        for Validation { condition, advice, header } in &self.rules {
            let detail = match condition.evaluate_as(&scope, &Type::Any)?.convert(&Type::Bool) {
                Ok(Value::Bool(true)) => continue,
                Ok(Value::Bool(false)) => {
                    let from = match set_by {
                        SetBy::Default => "default",
                        SetBy::VarFile(_) => "varfile",
                        SetBy::Flag => "cmd",
                    };
                    let detail = format!("{advice}\n\nThis was checked by the validation rule at {header}.");
                    return refuse(Problem {
                        kind: flawed(&name, VariableFlaw::Refused { advice: advice.clone() }),
                        message: wording(span.as_ref(), &format!("Invalid value for {from} variable"), &detail),
                        span: self.place_of(set_by, span.as_ref()),
                    });
                }
                Ok(_) => "Validation condition expression must return either true or false, not null.".to_owned(),
                Err(why) => format!("Invalid validation condition result value: {why}."),
            };
            return refuse(Error::new(
                ErrorKind::Evaluation,
                condition.span(),
                "Invalid variable validation result",
                detail,
            ));
        }
        Ok(())
    }
}

fn string(expr: &Expr, scope: &Scope) -> Result<Text, Error> {
    let text = expr.evaluate_as(scope, &Type::String)?.as_text().cloned();
    text.ok_or_else(|| expr.unsuitable(ErrorKind::Evaluation, "null value is not allowed"))
}

impl Validation {
    fn new(block: &Block, variable: &str, scope: &Scope) -> Outcome<Self> {
        const ARGUMENTS: &[&str] = &["condition", "error_message"];
        let content = block.body.checked_content(&Schema { arguments: ARGUMENTS, required: ARGUMENTS, blocks: &[] })?;
        let invalid =
            |span: &Span, summary: &str, detail: &str| refuse(Error::new(ErrorKind::Structure, span, summary, detail));
        let (Some(condition), Some(message)) = (content.attribute("condition"), content.attribute("error_message"))
        else {
            return invalid(
                &block.header,
                "Invalid variable validation specification",
                "validation requires a condition.",
            );
        };
        let references = condition.expr.references();
        let lead = format!("The condition for variable {}", quote(variable));
        if let Some(other) = references.iter().find(|used| used.root != "var" || used.name.as_deref() != Some(variable))
        {
            let detail = format!("{lead} can only refer to the variable itself, using var.{variable}.");
            return invalid(&other.span, "Invalid reference in variable validation", &detail);
        } else if references.is_empty() {
            let detail = format!("{lead} must refer to var.{variable} in order to test incoming values.");
            return invalid(condition.expr.span(), "Invalid variable validation condition", &detail);
        }
        let advice = string(&message.expr, scope)?.to_string();
        let detail = if advice.is_empty() {
            "An empty string is not a valid nor useful error message."
        } else if advice.starts_with(|c: char| c.is_alphabetic() && !c.is_uppercase())
            || !advice.ends_with(['.', '?', '!'])
        {
            "Validation error message must be at least one full sentence starting with an uppercase letter ( if the alphabet \
             permits it ) and ending with a period or question mark."
        } else {
            return Ok(Self { condition: condition.expr.clone(), advice, header: block.header.clone() });
        };
        invalid(message.expr.span(), "Invalid validation error message", detail)
    }
}
