//! Decoding a `config` block. It reaches the client as JSON, where each string is expanded once more.

use std::collections::BTreeMap;
use std::rc::Rc;

use wadi_hcl::{Attribute, Block, Body, Error, ErrorKind, Expr, Result, Schema, Scope, Span, Text, Type, Value};
use wadi_scenario::Target;

use super::variables::{self, UNKNOWN};
use super::{StartInput, wording};
use crate::decode::converted;
use crate::review::{Review, rules};
use crate::schema::Layout;
use crate::{Argument, Section, Task};

/// The config with its strings expanded and its values converted. It lacks those that are not known or not valid.
pub(super) fn decode(review: &mut Review, task: &Task, input: &StartInput, is_stock: bool) -> Option<Section> {
    let written =
        task.section.child("config").filter(|config| !config.arguments.is_empty() || !config.children.is_empty());
    let Some(written) = written else {
        wording::no_config(review, task);
        return None;
    };
    let scope = variables::scope(review, task, written, input, is_stock)?;
    let block = Block { body: Body::json(as_json(written)), ..written.block.clone() };
    Some(Decoder { review, scope, task }.section(block, &task.driver))
}

/// Blocks of one name become a list of objects, and so does a map that is written out in the native syntax.
fn as_json(section: &Section) -> Expr {
    let (body, mut properties) = (&section.block.body, Vec::new());
    for Argument { attribute: Attribute { name, name_span, expr }, value } in &section.arguments {
        let is_wrapped = expr.as_object().is_some() && body.as_written().is_some();
        let json = if is_wrapped { in_list(expr.as_json(value)) } else { expr.as_json(value) };
        properties.push((name.clone(), name_span.clone(), json));
    }
    let mut by_name: BTreeMap<&str, (&Span, Vec<Expr>)> = BTreeMap::new();
    for child in &section.children {
        let under_label = |inner: Expr, (label, span): &(Text, Span)| {
            Expr::json_object(vec![(label.clone(), span.clone(), in_list(inner))], child.block.body.span().clone())
        };
        let object = child.block.labels.iter().rfold(as_json(child), under_label);
        by_name.entry(&child.block.name).or_insert((&child.block.name_span, Vec::new())).1.push(object);
    }
    // Blocks take the place of an argument with their name.
    properties.retain(|(name, ..)| !by_name.contains_key(name.as_str()));
    for (name, (span, objects)) in by_name {
        properties.push((name.into(), span.clone(), Expr::json_array(objects, span.clone())));
    }
    Expr::json_object(properties, body.span().clone())
}

fn in_list(item: Expr) -> Expr {
    let span = item.span().clone();
    Expr::json_array(vec![item], span)
}

struct Decoder<'a> {
    review: &'a mut Review,
    scope: Scope<'static>,
    task: &'a Task,
}

impl Decoder<'_> {
    fn section(&mut self, block: Block, layout_name: &str) -> Section {
        let mut section = Section::empty(block, layout_name);
        match section.layout {
            Some(layout) => self.fill(&mut section, layout),
            None => self.check_free(&section),
        }
        section
    }

    fn fill(&mut self, section: &mut Section, layout: &Layout) {
        let mut errors = Vec::new();
        let names = layout.names_on(self.review.target);
        let content =
            section.block.body.content(&Schema { blocks: names.block_types(), ..names.schema() }, &mut errors);
        errors.into_iter().for_each(|error| self.refuse(error, section, None));
        for attribute in content.attributes {
            let Some(rule) = layout.rule(&attribute.name) else { continue };
            match self.value(&attribute, rule.ty()) {
                Ok(value) => section.arguments.extend(value.map(|value| Argument { attribute, value })),
                Err(error) => self.refuse(error, section, Some(&attribute)),
            }
        }
        for block in content.blocks {
            let Some(child) = layout.child(&block.name) else { continue };
            match section.child(&block.name).filter(|_| !child.repeats) {
                Some(first) => wording::repeated(self.review, first, &block),
                None => {
                    let decoded = self.section(Block { header: block.name_span.clone(), ..block }, child.layout);
                    section.children.push(Rc::new(decoded));
                }
            }
        }
    }

    /// None for a null, and for a value that holds something which only a real node knows.
    fn value(&self, attribute: &Attribute, ty: Type) -> Result<Option<Value>> {
        fn is_unknown(value: &Value) -> bool {
            value.as_text().is_some_and(|text| text.contains(UNKNOWN)) || value.parts().any(is_unknown)
        }
        let value = attribute.expr.evaluate_as(&self.scope, &Type::Any)?;
        if value.is_null() || ty.is_primitive() && value.as_text().is_some() && is_unknown(&value) {
            return Ok(None);
        }
        converted(attribute, &value, ty).map(|value| Some(value).filter(|value| !is_unknown(value)))
    }

    /// A block of strings whose names are the author's own.
    fn check_free(&mut self, section: &Section) {
        let attributes = section.block.body.attributes().map_err(|error| self.refuse(error, section, None));
        for attribute in attributes.unwrap_or_default() {
            let Err(mut error) = self.value(&attribute, Type::String) else { continue };
            if let (ErrorKind::WrongType { .. }, Some((_, why))) = (&error.kind, error.detail.split_once("\": ")) {
                error.detail = format!("Invalid value for attribute of \"{}\" block: {why}", section.block.name);
                error.summary = "Invalid attribute value".to_owned();
            }
            self.refuse(error, section, Some(&attribute));
        }
    }

    fn refuse(&mut self, error: Error, section: &Section, attribute: Option<&Attribute>) {
        if error.is_limit() {
            self.review.limit = Some(error);
        } else if self.review.has_room() && !variables::is_beyond_wadi(&error) {
            wording::explain(
                self.review,
                &error,
                &wording::Place { task: self.task, section, attribute, scope: &self.scope },
            );
        }
    }
}

impl Section {
    /// Whether a decoded block has all its arguments, so that one that it lacks was really left out.
    pub(super) fn is_complete(&self) -> bool {
        let Some(layout) = self.layout else { return true };
        let names = layout.names_on(Target::default());
        self.block.body.content(&names.schema(), &mut Vec::new()).attributes.len() == self.arguments.len()
    }
}

/// The driver reads its numbers into Go's integers. Nomad's message also has an offset, which is of no use to anyone.
pub(super) fn check_numbers(review: &mut Review, config: &Section) {
    for Argument { attribute, value } in &config.arguments {
        let (Some(number), name) = (value.as_number(), &attribute.name) else { continue };
        let is_unsigned = config.layout.and_then(|layout| layout.rule(name)).is_some_and(|rule| rule.kind == "uint64");
        let (whole, place, lead) =
            (number.to_i64(), attribute.expr.span(), "failed to decode driver config: msgpack decode error");
        rules! { review, ConfigType:
            whole.is_none() => [place], "{lead}: cannot decode signed integer: unrecognized descriptor byte: cb/float",
                "The driver cannot read a fraction here.", titled(&format!("`{name}` has to be a whole number"));
            is_unsigned && whole.is_some_and(i64::is_negative) => [place], "{lead}: assigning negative signed value to unsigned type",
                "The driver cannot read a number below 0 here.", titled(&format!("`{name}` cannot be negative"));
        }
    }
    config.children.iter().for_each(|child| check_numbers(review, child));
}
