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
const TRANSPARENT: [&str; 9] =
    ["print", "trimSpace", "trim", "toString", "toLower", "or", "and", "default", "sortAlpha"];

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
    /// A value that it is compared with, or one of the type that a function needs.
    literal: Option<Json>,
    /// What its text is split at, and into what.
    pieces: Option<(String, Box<Shape>)>,
    /// The map that a list of keys is made into.
    pub(super) exploded: Option<Box<Shape>>,
    /// What a list of instances is grouped into by their tags.
    by_tag: Option<Box<Shape>>,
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
            Some(element) => json!(vec![element.json(name); self.last_position + 1]),
            None if self.sample.is_none() && self.parsed.is_none() && self.literal.is_some() => json!(self.literal),
            None => self.text(name).into(),
        }
    }

    pub(super) fn text(&self, name: &str) -> String {
        match (self.fields.get("Value"), &self.parsed, self.sample) {
            (Some(value), ..) if value.is_particular() => value.text(name),
            (_, Some(parsed), _)
                if parsed.fields.is_empty() && parsed.elements.is_none() && parsed.literal.is_none() =>
            {
                "{}".into()
            }
            (_, Some(parsed), _) => serde_json::to_string(&parsed.json(name)).unwrap_or_default(),
            (.., Some(sample)) => sample.into(),
            _ if let Some((separator, list)) = &self.pieces => {
                let piece = list.elements.as_ref().map_or_else(|| "example".into(), |element| element.text(name));
                vec![piece; list.last_position + 1].join(separator)
            }
            _ if let Some(text) = self.compared() => text,
            _ if name.to_lowercase().ends_with("port") => "8080".into(),
            _ => format!("example-{}", name.rsplit('/').next().unwrap_or_default().to_lowercase()),
        }
    }

    fn is_particular(&self) -> bool {
        self.parsed.is_some() || self.sample.is_some() || self.pieces.is_some() || self.literal.is_some()
    }

    /// The text that makes its comparison true.
    pub(super) fn compared(&self) -> Option<String> {
        let literal = self.literal.as_ref()?;
        literal.as_str().map(String::from).or_else(|| serde_json::to_string(literal).ok())
    }

    /// What is asked of one instance in a list of them.
    pub(super) fn instance(self) -> Self {
        let Some(groups) = self.by_tag else { return *self.elements.unwrap_or_default() };
        let tags: Vec<_> = groups.fields.keys().cloned().collect();
        let list = groups.fields.into_values().next().or(groups.elements.map(|list| *list)).unwrap_or_default();
        let mut instance = *list.elements.unwrap_or_default();
        instance.inner(Some("Tags")).sought.extend(tags);
        instance
    }

    fn blank(&self) -> Box<Self> {
        Self { depth: self.depth, ..Self::default() }.into()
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
                            let position = self.view.of(key.span).parse().ok();
                            shape.last_position = shape.last_position.max(position.unwrap_or(0).min(MAX_POSITION));
                            shape.inner(None)
                        }
                    });
                    self.follow(head, inner);
                }
                "contains" | "containsAny" | "containsAll" | "in" | "has" => {
                    let texts: Vec<_> = texts_of(head).collect();
                    shape.literal = shape.literal.take().or_else(|| Some(texts.first()?.as_str().into()));
                    shape.sought.extend(texts);
                }
                "eq" | "hasPrefix" | "hasSuffix" if shape.literal.is_none() => {
                    let mut others = head.command().arguments.iter().map(|operand| self.view.of(operand.span));
                    let written =
                        others.find_map(|text| text.parse().ok().filter(|it: &Json| it.is_boolean() || it.is_number()));
                    shape.literal = texts_of(head).find(|text| !text.is_empty()).map(Json::from).or(written);
                }
                "regexMatch" if shape.literal.is_none() => {
                    shape.literal = texts_of(head).next().and_then(|it| matching(&it)).map(Json::from)
                }
                "add" | "subtract" | "multiply" | "divide" | "modulo" | "minimum" | "maximum" => {
                    shape.literal = Some(1.into())
                }
                "split" | "splitList" => {
                    let blank = (texts_of(head).next().unwrap_or_default(), shape.blank());
                    self.follow(head, &mut shape.pieces.get_or_insert(blank).1);
                }
                "explode" => {
                    let blank = shape.blank();
                    self.follow(head, shape.exploded.get_or_insert(blank));
                }
                "byTag" => {
                    let blank = shape.blank();
                    self.follow(head, shape.by_tag.get_or_insert(blank));
                }
                "parseJSON" | "parseYAML" | "fromJson" | "mustFromJson" => {
                    let blank = shape.blank();
                    self.follow(head, shape.parsed.get_or_insert(blank));
                }
                "parseInt" | "parseUint" | "parseFloat" | "atoi" | "int" | "int64" | "loop" => shape.sample = Some("1"),
                "parseBool" => shape.sample = Some("true"),
                "duration" | "parseDuration" => shape.sample = Some("10s"),
                "urlParse" => shape.sample = Some("https://example.com/"),
                "semver" | "semverCompare" => shape.sample = Some("1.0.0"),
                "base64Decode" | "base64URLDecode" | "b64dec" => shape.sample = Some("ZXhhbXBsZQ=="),
                name if TRANSPARENT.contains(&name) => self.follow(head, shape),
                _ => {}
            },
        }
    }
}

/// The strings among a command's arguments. They are read from the tree, since a body that never ran has no values.
fn texts_of(head: Site<'_>) -> impl Iterator<Item = String> {
    head.command().arguments.iter().filter_map(|operand| match &operand.term {
        Term::String(text) => Some(String::from_utf8_lossy(text.bytes()).into_owned()),
        _ => None,
    })
}

/// A text that a simple pattern matches: one of plain characters, `^`, `$`, `.*` and `.+`.
fn matching(pattern: &str) -> Option<String> {
    let text = pattern.trim_matches(['^', '$']).replace(".*", "").replace(".+", "example").replace("\\.", ".");
    (!text.is_empty() && !text.contains(['\\', '(', '[', '|', '*', '+', '?', '{'])).then_some(text)
}
