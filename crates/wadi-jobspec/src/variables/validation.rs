//! A variable's `validation` blocks.

use wadi_hcl::{Block, Error, ErrorKind, Expr, Result, Schema, Scope, Span, Type, Value};
use wadi_scenario::{Change, Target};
use wadi_template::strconv::quote;

#[derive(Clone, Debug)]
pub(super) struct Validation {
    condition: Expr,
    /// Its `error_message`.
    pub(super) advice: String,
    pub(super) header: Span,
}

impl Validation {
    pub(super) fn new(block: &Block, variable: &str, target: Target, scope: &Scope) -> Result<Self> {
        const ARGUMENTS: &[&str] = &["condition", "error_message"];
        let content = block.body.checked_content(&Schema { arguments: ARGUMENTS, required: ARGUMENTS, blocks: &[] })?;
        let invalid =
            |span: &Span, summary: &str, detail: &str| Err(Error::new(ErrorKind::Structure, span, summary, detail));
        let (Some(condition), Some(message)) = (content.attribute("condition"), content.attribute("error_message"))
        else {
            let summary = "Invalid variable validation specification";
            return invalid(&block.header, summary, "validation requires a condition.");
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
        let advice = super::string(&message.expr, scope)?;
        let is_free = target.has(Change::FreeValidationMessage);
        let is_sentence =
            !advice.starts_with(|c: char| c.is_alphabetic() && !c.is_uppercase()) && advice.ends_with(['.', '?', '!']);
        let detail = if is_free && advice.trim().is_empty() {
            "An empty or blank string is not a valid nor useful error message."
        } else if advice.is_empty() {
            "An empty string is not a valid nor useful error message."
        } else if !is_free && !is_sentence {
            "Validation error message must be at least one full sentence starting with an uppercase letter ( if the alphabet \
             permits it ) and ending with a period or question mark."
        } else {
            return Ok(Self { condition: condition.expr.clone(), advice, header: block.header.clone() });
        };
        invalid(message.expr.span(), "Invalid validation error message", detail)
    }

    pub(super) fn holds(&self, scope: &Scope) -> Result<bool> {
        let detail = match self.condition.evaluate_as(scope, &Type::Any)?.convert(&Type::Bool) {
            Ok(Value::Bool(truth)) => return Ok(truth),
            Ok(_) => "Validation condition expression must return either true or false, not null.".to_owned(),
            Err(why) => format!("Invalid validation condition result value: {why}."),
        };
        Err(Error::new(ErrorKind::Evaluation, self.condition.span(), "Invalid variable validation result", detail))
    }
}
