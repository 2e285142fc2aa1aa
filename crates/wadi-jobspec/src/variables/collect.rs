//! Reading the declarations, and then the var files and `-var`.

use std::collections::BTreeMap;

use wadi_hcl::{Attribute, Content, Error, ErrorKind, Expr, Scope, Source, Span, Type};
use wadi_scenario::Target;
use wadi_template::strconv::quote;

use super::{Checked, SetBy, Variable, flawed, refuse};
use crate::{Problem, ProblemKind, Rejection, Submission, VariableFlaw};

/// Fills `variables`, as far as that is possible, and gives each its value.
pub(crate) fn collect(
    top: &Content,
    submission: &Submission,
    target: Target,
    scope: &Scope,
    variables: &mut Vec<Variable>,
) -> Result<(), Rejection> {
    let mut collector = Collector { variables, positions: BTreeMap::new(), problems: Vec::new(), scope };
    for block in &top.blocks {
        match block.name.as_str() {
            "variable" => collector.attempt(|collector| collector.declare(Variable::from_block(block, target, scope)?)),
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
    fn attempt(&mut self, work: impl FnOnce(&mut Self) -> Checked) {
        if self.problems.len() < Rejection::MOST_PROBLEMS
            && let Err(rejection) = work(self)
        {
            self.problems.extend(rejection.problems);
        }
    }

    fn declare(&mut self, variable: Variable) -> Checked {
        if self.positions.insert(variable.name.clone(), self.variables.len()).is_some() {
            let detail = format!("Duplicate {} variable definition found.", variable.name);
            let error = Error::unplaced(ErrorKind::Structure, "Duplicate variable", detail);
            return refuse(Problem { span: Some(variable.span), ..error.into() });
        }
        self.variables.push(variable);
        Ok(())
    }

    fn find(&mut self, name: &str, set_by: &SetBy, span: Option<&Span>) -> Checked<&mut Variable> {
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

    fn read_file(&mut self, index: usize, name: &str, files: &BTreeMap<String, String>) -> Checked {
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
            let summary = "Variable declaration in a .var file";
            return refuse(Error::new(ErrorKind::Structure, &block.name_span, summary, detail));
        }
        let (scope, set_by) = (self.scope, SetBy::VarFile(name.to_owned()));
        for Attribute { name, name_span, expr } in body.attributes()? {
            self.attempt(|collector| {
                let variable = collector.find(&name, &set_by, Some(&name_span))?;
                variable.assign(&expr.evaluate_as(scope, &Type::Any)?, set_by.clone(), Some(expr.span()), scope)
            });
        }
        Ok(())
    }

    fn read_flag(&mut self, name: &str, text: &str) -> Checked {
        let scope = self.scope;
        let variable = self.find(name, &SetBy::Flag, None)?;
        let Some(expected) = variable.ty.clone().filter(|_| !variable.takes_text()) else {
            return variable.assign(&text.into(), SetBy::Flag, None, scope);
        };
        let source = Source::new(format!("<value for var.{name} from arguments>"), text);
        let evaluate = |expr: Expr| expr.evaluate_as(scope, &Type::Any).map(|value| (value, expr));
        match wadi_hcl::parse_expression(&source).and_then(evaluate) {
            Ok((value, expr)) => variable.assign(&value, SetBy::Flag, Some(expr.span()), scope),
            Err(error) if error.is_limit() => refuse(error),
            Err(error) => {
                let kind = flawed(name, VariableFlaw::NotAnExpression(expected));
                refuse(Problem::about(kind, &error, Some(&variable.span)))
            }
        }
    }
}
