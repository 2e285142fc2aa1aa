//! What a template expects of a value, going by what it does with it.

use std::collections::BTreeMap;

use serde_json::{Value as Json, json};
use wadi_reads::Read;
use wadi_template::syntax::{FieldName, Keyword, Term};

use super::flow::Consumer;
use super::outline::Purpose;
use super::{PassView, Site};

/// How many uses of a value are followed.
const MAX_USES: usize = 200;
/// Levels of fields and elements, well within what a scenario may hold.
const MAX_DEPTH: usize = 20;
/// A made-up list reaches no further than this.
const MAX_POSITION: usize = 9;
/// Functions whose result is used as their argument would be.
const TRANSPARENT: [&str; 7] = ["print", "trimSpace", "trim", "toString", "or", "and", "default"];

#[derive(Default)]
pub(super) struct Shape {
    pub(super) fields: BTreeMap<String, Shape>,
    pub(super) elements: Option<Box<Shape>>,
    /// The texts that are looked for in it, and the highest position that is taken of it.
    pub(super) sought: Vec<String>,
    pub(super) last_position: usize,
    depth: usize,
    /// What the value's text is parsed into.
    parsed: Option<Box<Shape>>,
    /// A text that suits the function that it is given to.
    sample: Option<&'static str>,
}

impl Shape {
    /// The shape that the uses of a site's value ask of what holds it at `fields`.
    pub(super) fn of_site<'a>(view: PassView<'a>, site: Site<'a>, fields: &[FieldName]) -> Self {
        let mut shape = Self::default();
        Uses { view, fuel: MAX_USES }.follow(site, shape.at(fields));
        shape
    }

    /// Every call that asks for the same thing says more about its shape.
    pub(super) fn of_read(view: PassView<'_>, read: &Read) -> Self {
        let (mut shape, mut uses) = (Self::default(), Uses { view, fuel: MAX_USES });
        let calls = view.pass.reads.iter().filter(|other| other.dependency == read.dependency).take(MAX_USES);
        for head in calls.filter_map(|call| view.outline.command_at(call.span)) {
            uses.follow(head, shape.at(&head.operand.fields));
        }
        shape
    }

    /// The shape of a field, or with no name that of the elements.
    fn inner(&mut self, name: Option<&str>) -> &mut Self {
        let blank = Self { depth: self.depth + 1, ..Self::default() };
        match name {
            _ if self.depth == MAX_DEPTH => self,
            Some(name) => self.fields.entry(name.into()).or_insert(blank),
            None => self.elements.get_or_insert(blank.into()),
        }
    }

    fn at(&mut self, fields: &[FieldName]) -> &mut Self {
        fields.iter().fold(self, |shape, field| shape.inner(Some(field.name())))
    }

    pub(super) fn take(&mut self, name: &str) -> Self {
        self.fields.remove(name).unwrap_or_default()
    }

    pub(super) fn json(&self, name: &str) -> Json {
        match &self.elements {
            _ if !self.fields.is_empty() => {
                self.fields.iter().map(|(name, shape)| (name.clone(), shape.json(name))).collect()
            }
            Some(element) => json!([element.json(name)]),
            None => self.text(name).into(),
        }
    }

    pub(super) fn text(&self, name: &str) -> String {
        match (self.fields.get("Value"), &self.parsed, self.sample) {
            (Some(value), ..) if value.parsed.is_some() || value.sample.is_some() => value.text(name),
            (_, Some(parsed), _) if parsed.fields.is_empty() && parsed.elements.is_none() => "{}".into(),
            (_, Some(parsed), _) => parsed.json(name).to_string(),
            (.., Some(sample)) => sample.into(),
            _ if name.to_lowercase().ends_with("port") => "8080".into(),
            _ => format!("example-{}", name.rsplit('/').next().unwrap_or_default().to_lowercase()),
        }
    }

    /// A list of texts that has all that is looked for in it, and every position that is taken of it.
    pub(super) fn texts(self, mut given: Vec<String>) -> Vec<String> {
        let element = self.elements.unwrap_or_default();
        given.extend(self.sought);
        given.dedup();
        let made_up = (given.len()..=self.last_position).map(|position| element.text(&format!("tag-{}", position + 1)));
        given.extend(made_up.collect::<Vec<_>>());
        given
    }

    /// The fields as an object, with one made-up field if the template names none.
    pub(super) fn object(mut self, value: impl Fn(&Shape, &str) -> Json) -> Json {
        if self.fields.is_empty() {
            self.fields.insert("name".into(), self.elements.take().map(|element| *element).unwrap_or_default());
        }
        self.fields.iter().map(|(name, shape)| (name.clone(), value(shape, name))).collect()
    }
}

struct Uses<'a> {
    view: PassView<'a>,
    fuel: usize,
}

impl<'a> Uses<'a> {
    fn follow(&mut self, site: Site<'a>, shape: &mut Shape) {
        let outline = self.view.outline;
        let Some(consumer) = outline.consumer(site).filter(|_| self.fuel > 0) else { return };
        self.fuel -= 1;
        match consumer {
            Consumer::Fields(group) => self.follow(group, shape.at(&group.operand.fields)),
            Consumer::Action(Purpose::Print | Purpose::TemplateData) => {}
            Consumer::Action(purpose) => {
                let shape = if purpose == Purpose::Block(Keyword::Range) { shape.inner(None) } else { shape };
                let is_use = |other: &&Site<'a>| {
                    !matches!(other.operand.term, Term::Group(_))
                        && outline.giver(**other).is_some_and(|giver| giver.tag == site.tag)
                };
                for other in outline.sites.iter().filter(is_use) {
                    self.follow(*other, shape.at(&other.operand.fields));
                }
            }
            Consumer::Command(head, index) => match outline.consuming_function(site).unwrap_or_default() {
                "index" | "get" if index == 0 => {
                    let keys = head.command().arguments.iter().skip(1);
                    let inner = keys.fold(shape, |shape, key| match &key.term {
                        Term::String(name) => shape.inner(Some(&String::from_utf8_lossy(name.bytes()))),
                        _ => {
                            let position =
                                self.view.pass.record.value(key).and_then(|key| usize::try_from(key.as_int()?).ok());
                            shape.last_position = shape.last_position.max(position.unwrap_or(0).min(MAX_POSITION));
                            shape.inner(None)
                        }
                    });
                    self.follow(head, inner);
                }
                "contains" | "containsAny" | "containsAll" | "in" | "has" => {
                    let literals =
                        head.command().arguments.iter().filter(|operand| matches!(operand.term, Term::String(_)));
                    let texts = literals
                        .filter_map(|operand| Some(self.view.pass.record.value(operand)?.as_str()?.to_string()));
                    shape.sought.extend(texts);
                }
                "parseJSON" | "parseYAML" | "fromJson" | "mustFromJson" => {
                    let blank = Shape { depth: shape.depth, ..Shape::default() };
                    self.follow(head, shape.parsed.get_or_insert(blank.into()));
                }
                "parseInt" | "parseUint" | "parseFloat" | "atoi" | "int" | "int64" | "loop" => shape.sample = Some("1"),
                "parseBool" => shape.sample = Some("true"),
                "base64Decode" | "base64URLDecode" | "b64dec" => shape.sample = Some("ZXhhbXBsZQ=="),
                name if TRANSPARENT.contains(&name) => self.follow(head, shape),
                _ => {}
            },
        }
    }
}
