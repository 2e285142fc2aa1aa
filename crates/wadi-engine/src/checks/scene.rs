//! A template's tree together with the values of one pass, and the edits that many fixes are made of.

use wadi_reads::Read;
use wadi_reads::types::{SECRET_POINTER, VAR_ITEM, VAR_ITEMS_POINTER};
use wadi_stores::Entry;
use wadi_template::format::preview;
use wadi_template::syntax::{Arm, Keyword, Term, is_name_char};
use wadi_template::{Kind, Span, Str, Ty, Value, types};

use super::Subject;
use super::outline::{Outline, Site};
use crate::problem::Repair;
use crate::problem::words::code;
use crate::task::{Pass, Run};

/// Of a map's keys, this many are looked at.
const MAX_KEYS: usize = 20_000;

#[derive(Clone, Copy)]
pub(crate) struct Scene<'a> {
    pub(crate) subject: Subject<'a>,
    pub(crate) outline: &'a Outline<'a>,
    pub(crate) run: &'a Run,
    pub(crate) pass: &'a Pass,
}

impl<'a> Scene<'a> {
    pub(crate) fn of(self, span: Span) -> &'a str {
        self.subject.of(span)
    }

    /// With the values of the pass that knew the most.
    pub(crate) fn best_informed(self) -> Self {
        Self { pass: self.run.best_informed(), ..self }
    }

    /// The site's text, between backticks.
    pub(crate) fn named(self, site: Site<'_>) -> String {
        code(self.of(site.span()))
    }

    /// What the site gave the last time that it ran.
    pub(crate) fn value(self, site: Site<'_>) -> Option<Value> {
        self.pass.record.value(site.operand)
    }

    /// The name of the function that the site calls, as written.
    pub(crate) fn callee(self, site: Site<'_>) -> Option<&'a str> {
        if let Term::Function(callee) = &site.operand.term { Some(self.of(callee.span)) } else { None }
    }

    /// What the site's call asked a store for, the last time.
    pub(crate) fn read(self, site: Site<'_>) -> Option<&'a Read> {
        let Term::Function(callee) = &site.operand.term else { return None };
        crate::library::reads_by_name(callee.function)
            .then(|| self.pass.reads.iter().rfind(|read| read.span.start == callee.span.start))?
    }

    /// The nearest read that the site's value comes from, with its call.
    pub(crate) fn source(self, site: Site<'a>) -> Option<(Site<'a>, &'a Read)> {
        self.outline.upstream(site).into_iter().find_map(|site| Some((site, self.read(site)?)))
    }

    /// The store entry that the site's value comes from.
    pub(crate) fn pointer(self, site: Site<'a>) -> Option<String> {
        self.run.reads.entries(self.source(site)?.1).first().map(Entry::pointer)
    }

    /// The dot inside a `with`, or the first one inside a `range`.
    pub(crate) fn dot_in(self, keyword: Keyword, arm: &Arm) -> Option<Value> {
        let value = self.pass.record.value(&arm.head.pipeline.last().head)?;
        if keyword == Keyword::Range { first_element(&value) } else { Some(value) }
    }

    /// Passes the site's value through more stages, such as `print | parseInt`.
    pub(crate) fn piped(self, site: Site<'a>, stages: &str) -> Repair {
        self.then(site, "", stages)
    }

    /// Takes a field of the site's value, such as `.Value`, and passes that through more stages. Either may be empty.
    pub(crate) fn then(self, site: Site<'a>, field: &str, stages: &str) -> Repair {
        // More stages go inside parentheses that are there already.
        let is_bare_group =
            matches!(site.operand.term, Term::Group(_)) && site.operand.fields.is_empty() && field.is_empty();
        if let Some(inner) = self.outline.giver(site).filter(|_| is_bare_group) {
            return self.then(inner, field, stages);
        }
        let (span, text) = (site.span(), self.of(site.span()));
        let (mut before, mut after) = match field {
            "" => (String::new(), String::new()),
            _ if text == "." => (String::new(), field[1..].to_owned()),
            _ if site.is_one_operand() => (String::new(), field.to_owned()),
            _ => ("(".to_owned(), format!("){field}")),
        };
        if !stages.is_empty() {
            let stages = if self.subject.template.in_pack && crate::IS_COMPLETE {
                &crate::pack::library::respelled_code(stages)
            } else {
                stages
            };
            after = format!("{after} | {stages}");
            if site.argument.is_some() {
                (before, after) = (format!("({before}"), format!("{after})"));
            }
        }
        let whole = format!("{before}{text}{after}");
        let title = if whole.len() > 48 {
            format!("Add {}", code(after.trim_matches([' ', ')'])))
        } else {
            format!("Use {}", code(whole))
        };
        Repair::new(title).wrap(span, before, after)
    }

    /// A variable's name that the template does not use yet.
    pub(crate) fn fresh_variable(self, wanted: &str) -> String {
        let candidates =
            std::iter::once(format!("${wanted}")).chain((2..100).map(|number| format!("${wanted}{number}")));
        candidates.into_iter().find(|name| !self.subject.text().contains(name)).unwrap_or_default()
    }
}

pub(crate) fn first_element(collection: &Value) -> Option<Value> {
    match collection.indirect() {
        Value::List(list) => list.first().cloned(),
        Value::Map(map) => map.entries().into_iter().next().map(|(_, value)| value),
        Value::Int(_, ty) => Some(Value::zero(ty)),
        Value::Chan(_) => Some(Value::int64(0)),
        _ => None,
    }
}

/// The keys of a map or the exported fields of a struct.
pub(crate) fn field_names(value: &Value) -> Vec<String> {
    match value.indirect() {
        Value::Map(map) => {
            map.keys().iter().take(MAX_KEYS).filter_map(|key| Some(key.as_str()?.lossy().into_owned())).collect()
        }
        Value::Struct(object) => {
            object.ty().fields().iter().filter(|field| field.is_exported()).map(|field| field.name.into()).collect()
        }
        _ => Vec::new(),
    }
}

pub(crate) fn methods(value: &Value) -> impl Iterator<Item = &'static wadi_template::Function> {
    let target = value.ty().filter(|ty| matches!(ty.kind, Kind::Pointer(_))).and_then(|ty| ty.element());
    value.ty().into_iter().chain(target).flat_map(|ty| ty.own_methods())
}

/// A map's entry or a struct's field.
pub(crate) fn member(value: &Value, name: &str) -> Option<Value> {
    match value.indirect() {
        Value::Map(map) => map.get(name),
        Value::Struct(object) => object
            .ty()
            .fields()
            .iter()
            .any(|field| field.name == name && field.is_exported())
            .then(|| value.field(name)),
        _ => None,
    }
}

/// What a path of fields, such as `.Data.data`, leads to.
pub(crate) fn follow(value: &Value, path: &str) -> Option<Value> {
    path.split('.').skip(1).try_fold(value.clone(), |value, step| member(&value, step))
}

/// Whether a name can follow a dot.
pub(crate) fn is_identifier(name: &str) -> bool {
    name.starts_with(|first: char| !first.is_numeric()) && name.chars().all(is_name_char)
}

/// The text of a string, a `json.Number` or a Nomad variable's item.
pub(crate) fn text_in(value: &Value) -> Option<Str> {
    if value.is(&VAR_ITEM) { value.stringer() } else { value.as_str().cloned() }
}

/// The field that leads to a value's text: `.Value` for an item, and else none.
pub(crate) fn text_field(value: &Value) -> &'static str {
    if value.is(&VAR_ITEM) { ".Value" } else { "" }
}

pub(crate) fn looks_like_json(text: &[u8]) -> bool {
    matches!(text.trim_ascii(), [b'{', .., b'}'] | [b'[', .., b']'])
}

/// A short form of a value, between backticks.
pub(crate) fn shown(value: &Value) -> String {
    code(preview(value, 80))
}

/// A type in plain words, with its article.
pub(crate) fn plain_type(ty: impl Into<Option<Ty>>) -> &'static str {
    let Some(ty) = ty.into() else { return "nothing" };
    match ty.kind {
        _ if ty == &VAR_ITEM => "a variable item",
        _ if ty == &VAR_ITEMS_POINTER => "a whole Nomad variable",
        _ if ty == &SECRET_POINTER => "a whole Vault secret",
        _ if ty == &types::JSON_NUMBER => "text of the type `json.Number`",
        _ if ty == &types::STRINGS => "a list of strings",
        _ if ty == &types::INT64 => "a 64-bit integer",
        Kind::Bool => "a boolean",
        Kind::Int(_) | Kind::Uint(_) => "an integer",
        Kind::Float => "a floating-point number",
        Kind::Complex => "a complex number",
        Kind::String => "a string",
        Kind::Slice(_) => "a list",
        Kind::Map(..) => "a map",
        Kind::Struct(_) => "a record",
        Kind::Pointer(target) => plain_type(target),
        Kind::Chan(_) => "a run of numbers",
        Kind::Interface => "any value",
    }
}
