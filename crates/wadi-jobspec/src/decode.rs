//! Evaluating a `job` block against the schema.

use std::collections::BTreeMap;
use std::rc::Rc;

use wadi_functions::time::parse_duration;
use wadi_hcl::{Attribute, Block, Error, ErrorKind, Expr, Result, Scope, Type, Value};
use wadi_scenario::Target;
use wadi_template::strconv::quote;

use crate::schema::{ArgumentRule, Layout};
use crate::{Argument, Rejection, Section};

const STEPS_PER_BLOCK: usize = 20;
const STEPS_PER_ERROR: usize = 50;
const NAME_BYTES_PER_STEP: usize = 8;

#[derive(Default)]
pub(crate) struct Decoder {
    pub(crate) errors: Vec<Error>,
    /// Nomad loses the errors of a group's `vault` and `secret` blocks.
    pub(crate) overlooked: Vec<Error>,
    /// The length of the names around the block at hand. Its paths, variables and messages repeat them.
    names_above: usize,
    target: Target,
}

impl Decoder {
    pub(crate) fn of(target: Target) -> Self {
        Self { target, ..Self::default() }
    }

    pub(crate) fn job(&mut self, block: &Block, scope: &Scope) -> Section {
        self.section(block.clone(), "job", scope)
    }

    fn has_given_up(&self) -> bool {
        self.errors.len() >= Rejection::MOST_PROBLEMS || self.errors.last().is_some_and(Error::is_limit)
    }

    fn note<T>(&mut self, result: Result<T>) -> Option<T> {
        match result {
            Ok(value) => return Some(value),
            Err(error) if !self.has_given_up() => self.errors.push(error),
            Err(_) => {}
        }
        None
    }

    fn section(&mut self, block: Block, layout_name: &str, scope: &Scope) -> Section {
        let mut section = Section::empty(block, layout_name);
        let steps = STEPS_PER_BLOCK + section.block.body.weight() + self.names_above / NAME_BYTES_PER_STEP;
        self.note(scope.spend(steps, &section.block.header));
        match section.layout {
            _ if self.has_given_up() => {}
            Some(layout) => self.fill(&mut section, layout, scope),
            None => self.fill_free(&mut section, layout_name, scope),
        }
        section
    }

    fn fill(&mut self, section: &mut Section, layout: &Layout, scope: &Scope) {
        let names = layout.names_on(self.target);
        let content = section.block.body.content(&names.schema(), &mut self.errors);

        for attribute in content.attributes {
            let Some(rule) = layout.rule(&attribute.name) else { continue };
            let value = match section.block.name.as_str() {
                "constraint" | "affinity" => placement_argument(&attribute, rule, scope),
                _ => argument(&attribute.expr, rule, scope),
            };
            self.keep(section, attribute, value);
        }
        let own = [Some(section.label()), section.string("id"), section.string("namespace")];
        let own_names: usize = own.into_iter().flatten().map(str::len).sum();
        self.names_above += own_names;
        self.add_children(section, content.blocks, layout, scope);
        self.names_above -= own_names;
    }

    fn add_children(&mut self, section: &mut Section, written: Vec<Block>, layout: &Layout, scope: &Scope) {
        let mut firsts: BTreeMap<String, Block> = BTreeMap::new();
        for written in written {
            let blocks = match *written.name == *Block::DYNAMIC.0 {
                true => {
                    self.note(written.expand(layout.names_on(self.target).block_types(), scope)).unwrap_or_default()
                }
                false => vec![(written, scope.clone())],
            };
            for (block, scope) in blocks {
                let Some(child) = layout.child(&block.name).filter(|_| !self.has_given_up()) else { continue };
                if !child.repeats {
                    self.note(check_single(section, firsts.get(block.name.as_str()), &block));
                    firsts.entry(block.name.to_string()).or_insert_with(|| block.clone());
                }
                if child.layout == "task_scaling" {
                    let name = block.label().to_ascii_lowercase();
                    self.note(check_one_policy(&name, firsts.get(&name), &block));
                    firsts.entry(name).or_insert_with(|| block.clone());
                }
                let decoded = match (section.block.name.as_str(), block.name.as_str()) {
                    ("group", "vault" | "secret") => self.overlooking_errors(block, child.layout, &scope),
                    _ => self.section(block, child.layout, &scope),
                };
                self.note(check_scaling(&decoded, child.layout, &section.block.name));
                section.children.push(Rc::new(decoded));
            }
        }
    }

    fn overlooking_errors(&mut self, block: Block, layout_name: &str, scope: &Scope) -> Section {
        let known_errors = self.errors.len();
        let section = self.section(block, layout_name, scope);
        // Dropped errors do not end the decoding, so they have to be paid for.
        self.note(scope.spend(STEPS_PER_ERROR * (self.errors.len() - known_errors), &section.block.header));
        if !self.errors.last().is_some_and(Error::is_limit) {
            self.overlooked.extend(self.errors.drain(known_errors..));
            self.overlooked.truncate(Rejection::MOST_PROBLEMS);
        }
        section
    }

    /// Fills a block whose names are the author's own. Only `any` may hold blocks, and `dynamic` means nothing there.
    fn fill_free(&mut self, section: &mut Section, kind: &str, scope: &Scope) {
        let body = section.block.body.clone();
        let attributes = body.as_written().map_or_else(|| body.attributes(), |content| Ok(content.attributes.clone()));
        let rule = &ArgumentRule::of_kind(if kind == "lists" { "strings" } else { "" });
        for attribute in self.note(attributes).unwrap_or_default() {
            let value =
                if kind == "any" { attribute.expr.evaluate(scope) } else { argument(&attribute.expr, rule, scope) };
            let value = value.and_then(|value| scope.spend_on(&value, attribute.expr.span()).map(|()| value));
            self.keep(section, attribute, value);
        }
        for block in body.as_written().into_iter().flat_map(|content| &content.blocks) {
            if kind == "any" {
                section.children.push(Rc::new(self.section(block.clone(), kind, scope)));
            } else {
                let detail = format!("Unsuitable value: {} required, but have tuple", rule.ty().friendly_name());
                let brace = block.body.span().first();
                self.note::<()>(Err(Error::new(ErrorKind::Structure, &brace, "Unsuitable value type", detail)));
            }
        }
    }

    fn keep(&mut self, section: &mut Section, attribute: Attribute, value: Result<Value>) {
        if let Some(value) = self.note(value).filter(|value| !value.is_null()) {
            section.arguments.push(Argument { attribute, value });
        }
    }
}

fn argument(expr: &Expr, rule: &ArgumentRule, scope: &Scope) -> Result<Value> {
    if rule.kind == "duration" {
        return duration(expr, scope);
    }
    let ty = rule.ty();
    let value = expr.evaluate_as(scope, &ty)?;
    if value.is_null() && ty.is_primitive() && !rule.nullable || value.parts().any(Value::is_null) {
        return Err(expr.null_refused());
    }
    check_bounds(&value, rule, expr).map(|()| value)
}

fn check_bounds(value: &Value, rule: &ArgumentRule, expr: &Expr) -> Result<()> {
    let Some((number, (least, most))) = value.as_number().zip(rule.bounds()) else { return Ok(()) };
    if number.to_i64().is_some_and(|number| (least..=most).contains(&number.into())) {
        return Ok(());
    }
    let inclusive = if least == 0 { " inclusive" } else { "" };
    Err(expr.unsuitable(
        ErrorKind::Evaluation,
        &format!("value must be a whole number, between {least} and {most}{inclusive}"),
    ))
}

fn duration(expr: &Expr, scope: &Scope) -> Result<Value> {
    let refuse = |summary: &str, why: &str| {
        Error::new(ErrorKind::Evaluation, &expr.start_span(), summary, format!("Unsuitable duration value: {why}"))
    };
    match expr.evaluate_as(scope, &Type::Any)? {
        Value::Null(_) => Err(refuse("Unsuitable value", "nil")),
        Value::String(text) => {
            parse_duration(text.as_bytes()).map(Value::from).map_err(|why| refuse("Unsuitable value type", &why))
        }
        number @ Value::Number(_) => check_bounds(&number, &ArgumentRule::of_kind("int"), expr).map(|()| number),
        other => {
            let (expected, actual) = (Type::String, other.type_of());
            // Nomad prints Go's inner form of the type.
            let found = if actual == Type::Bool {
                "{{{} %!s(cty.primitiveTypeKind=66)}}".to_owned()
            } else {
                actual.friendly_name()
            };
            let why = format!("expected a string but found {found}");
            Err(expr.unsuitable(ErrorKind::WrongType { expected, actual }, &why))
        }
    }
}

/// Constraints and affinities go through another decoder, which has its own words.
fn placement_argument(attribute: &Attribute, rule: &ArgumentRule, scope: &Scope) -> Result<Value> {
    converted(attribute, &attribute.expr.evaluate_as(scope, &Type::Any)?, rule.ty())
}

/// The conversion of that decoder, which a driver's `config` goes through too.
pub(crate) fn converted(attribute: &Attribute, value: &Value, expected: Type) -> Result<Value> {
    value.convert(&expected).map_err(|why| {
        let detail = format!("Inappropriate value for attribute \"{}\": {why}.", attribute.name);
        let kind = ErrorKind::WrongType { expected, actual: value.type_of() };
        Error::new(kind, attribute.expr.span(), "Incorrect attribute value type", detail)
    })
}

/// Refuses a block that may come once if `first` came before it, or if an argument has its name.
fn check_single(parent: &Section, first: Option<&Block>, block: &Block) -> Result<()> {
    let name = &block.name;
    match (parent.argument(name), first) {
        (Some(argument), _) => {
            let other = argument.attribute.span();
            let detail = format!("{name} may not be defined more than once. Another definition is defined at {other}.");
            Err(block.duplicate(detail))
        }
        (None, Some(first)) if *parent.block.name == *"job" && **name == *"vault" => Err(repeated(first, block)),
        (None, Some(first)) => Err(block.repeats(first)),
        (None, None) => Ok(()),
    }
}

/// Nomad's own words for a second `job` block, or a second `vault` block in a job.
pub(crate) fn repeated(first: &Block, second: &Block) -> Error {
    let (name, place) = (&second.name, &first.header);
    second.duplicate(format!("Only one block of type \"{name}\" is allowed. Previous definition was at {place}."))
}

/// A task has one `scaling` block for each of `cpu` and `mem`.
fn check_one_policy(name: &str, first: Option<&Block>, block: &Block) -> Result<()> {
    let Some(first) = first.filter(|_| matches!(name, "cpu" | "mem")) else { return Ok(()) };
    let detail = format!("Only one scaling {name} block is allowed. Another was defined at {}.", first.header);
    Err(Error::new(ErrorKind::Structure, &block.header, format!("Duplicate scaling \"{name}\" block"), detail))
}

fn check_scaling(section: &Section, layout: &str, parent: &str) -> Result<()> {
    let Block { labels, body, .. } = &section.block;
    let vertical = format!("vertical_{}", section.label().to_ascii_lowercase());
    let (span, summary, detail) = match (layout, labels.first(), section.string("type")) {
        ("task_scaling", Some((label, span)), _) if !["cpu", "mem"].contains(&label.to_ascii_lowercase().as_str()) => {
            (span.clone(), "Invalid scaling policy name", "scaling policy name must be \"cpu\" or \"mem\"".to_owned())
        }
        ("task_scaling", _, Some(kind)) if !kind.is_empty() && kind != vertical => {
            // Nomad has the two the wrong way round.
            let detail = format!("Invalid policy type, expected {} but found \"{vertical}\"", quote(kind));
            (section.block.header.clone(), "Invalid scaling policy type", detail)
        }
        ("scaling", ..) if parent == "group" && section.argument("max").is_none() => {
            return Err(body.missing_argument("max"));
        }
        ("scaling", _, Some(kind)) if !matches!(kind, "" | "horizontal") => {
            let detail = format!("task group scaling policy had invalid type: \"{kind}\"");
            (section.span_of("type").clone(), "Invalid group scaling type", detail)
        }
        _ => return Ok(()),
    };
    Err(Error::new(ErrorKind::Structure, &span, summary, detail))
}
