//! A name that was looked up in vain, and the edits that can change it.

use wadi_template::strconv::quote;
use wadi_template::syntax::FieldName;
use wadi_template::{Note, Span, Value};

use super::values::is_identifier;
use super::{PassView, Site};
use crate::explain::problem::Repair;
use crate::explain::problem::words::code;

/// A field of an operand, or a key given to `index`.
pub(crate) struct Lookup<'a> {
    pub(crate) view: PassView<'a>,
    pub(crate) site: Site<'a>,
    /// Which of the operand's fields it is.
    pub(crate) field: Option<usize>,
    pub(crate) name: String,
    pub(crate) receiver: Value,
}

impl<'a> Lookup<'a> {
    /// The lookup that a note of the site's tells of.
    pub(crate) fn noted(view: PassView<'a>, site: Site<'a>, note: &Note) -> Option<Self> {
        let Note::AbsentKey { field, key, map } = note else { return None };
        Some(Self { view, site, field: *field, name: key.as_str()?.lossy().into_owned(), receiver: map.clone().into() })
    }

    /// The first key that the site found absent.
    pub(crate) fn at(view: PassView<'a>, site: Site<'a>) -> Option<Self> {
        let mut own = view.pass.record.notes.iter().filter(|(node, _)| *node == site.operand.id);
        own.find_map(|(_, note)| Self::noted(view, site, note))
    }

    /// The field with its dot, or the key's expression.
    pub(crate) fn span(&self) -> Span {
        let key = || self.key_site().map_or(self.site.span(), |key| key.span());
        self.field.map_or_else(key, |index| self.site.operand.fields[index].span)
    }

    pub(crate) fn key_site(&self) -> Option<Site<'a>> {
        let is_key =
            |input: &Site<'a>| self.view.value(*input).is_some_and(|value| value.bytes() == self.name.as_bytes());
        self.view.outline.inputs(self.site).into_iter().skip(1).find(is_key)
    }

    pub(crate) fn later_fields(&self) -> &'a [FieldName] {
        self.field.map_or(&[], |index| &self.site.operand.fields[index + 1..])
    }

    /// Adds fields before this name, such as `.data`.
    pub(crate) fn go_through(&self, path: &str) -> Option<Repair> {
        let holder = || self.view.outline.inputs(self.site).first().map(|holder| self.view.then(*holder, path, ""));
        let Some(_) = self.field else { return holder() };
        let (operand, at) = (self.site.operand.span, self.span().start);
        let mended =
            [self.view.of(Span::new(operand.start, at)), path, self.view.of(Span::new(at, operand.end))].concat();
        Some(Repair::new(format!("Use {}", code(mended))).insert(at, path))
    }

    /// Puts another key in the place of this name and of the `taken` fields after it.
    pub(crate) fn rename(&self, key: &str, taken: usize) -> Option<Repair> {
        let Some(index) = self.field else {
            return self
                .key_site()
                .filter(|site| site.operand.is_literal())
                .map(|_| Repair::using(self.span(), quote(key)));
        };
        let (operand, span) = (self.site.operand, self.span().to(self.site.operand.fields[index + taken].span));
        if is_identifier(key) {
            return Some(Repair::using(span, format!(".{key}")));
        }
        let holder = Some(self.view.of(Span::new(operand.span.start, span.start))).filter(|holder| !holder.is_empty());
        let call = format!("index {} {}", holder.unwrap_or("."), quote(key));
        let stands_alone = self.site.argument.is_none() && span.end == operand.span.end;
        Some(
            Repair::new(format!("Use {}", code(&call)))
                .replace(operand.span.to(span), if stands_alone { call } else { format!("({call})") }),
        )
    }

    /// Takes fields out of the operand. Where they are all of it, the dot stays.
    pub(crate) fn remove(&self, fields: Span) -> Repair {
        let left = if fields == self.site.operand.span { "." } else { "" };
        Repair::new(format!("Remove {}", code(self.view.of(fields)))).replace(fields, left)
    }
}
