//! An argument as Nomad sees it: written, inherited from the job, or left at its default.

use std::fmt;

use wadi_functions::time::{format_duration, parse_duration};
use wadi_hcl::{Number, Span, Text, Value};
use wadi_template::strconv::quote;

use crate::schema::{ArgumentRule, Layout};
use crate::{Argument, Section};

/// It displays as Go's `%v` does, and its debug form is Go's `%q`.
#[derive(Clone)]
pub(crate) struct Field<'a> {
    pub(crate) name: &'static str,
    pub(crate) argument: Option<&'a Argument>,
    /// The block that holds it or would hold it.
    pub(crate) home: &'a Section,
    /// The block that would have to be added to `home` first.
    pub(crate) absent_block: Option<&'static str>,
    pub(crate) default: Option<&'static str>,
    rule: Option<&'static ArgumentRule>,
    value: Value,
}

/// Blocks of one name that are laid over one another, such as a group's `update` over its job's. There may be none.
#[derive(Clone)]
pub(crate) struct Layers<'a> {
    name: &'static str,
    parent: &'a Section,
    own: Option<&'a Section>,
    inherited: Option<&'a Section>,
    /// Those that depend on the type of the job, and so are not in the schema.
    defaults: &'static [(&'static str, &'static str)],
}

impl Section {
    pub(crate) fn field(&self, name: &'static str) -> Field<'_> {
        Field::new(name, self, self.argument(name), self.layout, None)
    }

    pub(crate) fn fields<const N: usize>(&self, names: [&'static str; N]) -> [Field<'_>; N] {
        names.map(|name| self.field(name))
    }

    pub(crate) fn layers(&self, name: &'static str) -> Layers<'_> {
        Layers { name, parent: self, own: self.child(name).map(AsRef::as_ref), inherited: None, defaults: &[] }
    }
}

impl<'a> Layers<'a> {
    pub(crate) fn over(self, inherited: Option<&'a Section>) -> Self {
        Self { inherited, ..self }
    }

    pub(crate) fn with_defaults(self, defaults: &'static [(&'static str, &'static str)]) -> Self {
        Self { defaults, ..self }
    }

    /// The nearest block that is written.
    pub(crate) fn block(&self) -> Option<&'a Section> {
        self.own.or(self.inherited)
    }

    pub(crate) fn field(&self, name: &'static str) -> Field<'a> {
        let written = [self.own, self.inherited].into_iter().flatten().find(|block| block.argument(name).is_some());
        let home = written.or(self.block());
        let default = self.defaults.iter().find(|(known, _)| *known == name).map(|(_, default)| *default);
        let argument = written.and_then(|block| block.argument(name));
        let field = Field::new(name, home.unwrap_or(self.parent), argument, Layout::named(self.name), default);
        Field { absent_block: home.is_none().then_some(self.name), ..field }
    }

    pub(crate) fn fields<const N: usize>(&self, names: [&'static str; N]) -> [Field<'a>; N] {
        names.map(|name| self.field(name))
    }
}

impl<'a> Field<'a> {
    fn new(
        name: &'static str,
        home: &'a Section,
        argument: Option<&'a Argument>,
        layout: Option<&'static Layout>,
        default: Option<&'static str>,
    ) -> Self {
        let rule = layout.and_then(|layout| layout.rule(name));
        let default = default.or(rule.and_then(|rule| rule.default));
        // Where Nomad has no null, it cannot tell an empty string from none.
        let is_nullable = rule.is_some_and(|rule| rule.nullable);
        let is_given = |value: &&Value| is_nullable || value.as_text().is_none_or(|text| !text.is_empty());
        let value = argument.map(|argument| &argument.value).filter(is_given).cloned();
        let value = value.or_else(|| Some(parse_default(default?, rule?.kind))).unwrap_or(Value::NULL);
        Self { name, argument, home, absent_block: None, default, rule, value }
    }

    /// The same place with the value that Nomad works out from it.
    pub(crate) fn with_value(self, value: impl Into<Value>) -> Self {
        Self { value: value.into(), default: None, ..self }
    }

    /// This field, unless it is empty and another is written.
    pub(crate) fn or(self, other: &Self) -> Self {
        let is_empty = self.argument.is_none_or(|argument| argument.value == "".into());
        if is_empty && other.is_written() { other.clone() } else { self }
    }

    pub(crate) fn is_written(&self) -> bool {
        self.argument.is_some()
    }

    /// The place of the value, or of the block's header if it is not written.
    pub(crate) fn span(&self) -> &'a Span {
        self.argument.map_or(&self.home.block.header, |argument| argument.attribute.expr.span())
    }

    pub(crate) fn value(&self) -> &Value {
        &self.value
    }

    pub(crate) fn text(&self) -> &str {
        self.value.as_text().map_or("", Text::as_str)
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.text().is_empty() && self.value.parts().next().is_none()
    }

    /// A whole number, or a duration in nanoseconds.
    pub(crate) fn number(&self) -> i64 {
        self.value.as_number().and_then(Number::to_i64).unwrap_or(0)
    }

    pub(crate) fn flag(&self) -> bool {
        self.value.as_bool() == Some(true)
    }

    /// The elements of a list, each with its own place if it has one.
    pub(crate) fn items(&self) -> Vec<Field<'a>> {
        self.value.items().iter().map(|item| Self { value: item.clone(), ..self.clone() }).collect()
    }

    /// Where the text was typed, which for an element of a list is narrower than [`Self::span`].
    pub(crate) fn text_span(&self) -> Span {
        let whole = self.span();
        let is_element = self.argument.is_some_and(|argument| !argument.value.items().is_empty());
        let own = self.value.as_text().filter(|_| is_element).and_then(|text| text.locate(0..text.len()));
        let is_inside = |own: &Span| own.source == whole.source && whole.start <= own.start && own.end <= whole.end;
        own.filter(is_inside).unwrap_or_else(|| whole.clone())
    }

    pub(crate) fn choices(&self) -> &'static [&'static str] {
        self.rule.map_or(&[], |rule| &rule.choices)
    }

    pub(crate) fn is_choice(&self) -> bool {
        self.choices().contains(&self.text())
    }

    pub(crate) fn is_empty_or_choice(&self) -> bool {
        self.is_empty() || self.is_choice()
    }

    fn kind(&self) -> &'static str {
        self.rule.map_or("", |rule| rule.kind)
    }

    /// How `text` is typed as this field's value.
    pub(crate) fn typed(&self, text: &str) -> String {
        if matches!(self.kind(), "" | "duration") { Value::from(text).to_string() } else { text.to_owned() }
    }
}

fn parse_default(text: &str, kind: &str) -> Value {
    match kind {
        "" => text.into(),
        "bool" => (text == "true").into(),
        "duration" => parse_duration(text.as_bytes()).unwrap_or(0).into(),
        _ => text.parse().unwrap_or(0_i64).into(),
    }
}

impl fmt::Display for Field<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.kind() {
            "duration" => f.write_str(&format_duration(self.number())),
            "" | "strings" => f.write_str(self.text()),
            _ => self.number().fmt(f),
        }
    }
}

impl fmt::Debug for Field<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&quote(self.text()))
    }
}

/// A text that displays as it is, and whose debug form is Go's `%q`.
#[derive(Clone, Copy)]
pub(crate) struct Name<'a>(pub(crate) &'a str);

impl fmt::Display for Name<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.0)
    }
}

impl fmt::Debug for Name<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&quote(self.0))
    }
}

/// A duration as a person types it: `20m`, where Go prints `20m0s`.
pub(crate) fn short_duration(nanoseconds: i64) -> String {
    format_duration(nanoseconds).replace("m0s", "m").replace("h0m", "h")
}

/// Go's `%+q`.
pub(crate) fn in_ascii(text: &str) -> String {
    let escape = |c: char| match u32::from(c) {
        ..0x80 => c.to_string(),
        code @ ..0x1_0000 => format!("\\u{code:04x}"),
        code => format!("\\U{code:08x}"),
    };
    quote(text).chars().map(escape).collect()
}
