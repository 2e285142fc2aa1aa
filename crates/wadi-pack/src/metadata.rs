//! `metadata.hcl`.

use wadi_hcl::{Block, Content, Error, Schema, Scope, Source, Span, Type, Value};

const FILE: Schema = Schema {
    arguments: &[],
    required: &[],
    blocks: &[("app", &[]), ("dependency", &["name"]), ("integration", &[]), ("pack", &[])],
};
const APP: Schema = Schema { arguments: &["author", "url"], required: &["url"], blocks: &[] };
const PACK: Schema = Schema {
    arguments: &["alias", "description", "name", "url", "version"],
    required: &["name", "version"],
    blocks: &[],
};
const INTEGRATION: Schema =
    Schema { arguments: &["flags", "identifier", "name"], required: &["identifier"], blocks: &[] };
const DEPENDENCY: Schema = Schema { arguments: &["alias", "enabled", "ref", "source"], required: &[], blocks: &[] };

#[derive(Clone, Debug, Default)]
pub struct Metadata {
    pub name: String,
    pub alias: String,
    pub(crate) description: String,
    pub(crate) version: String,
    pub(crate) app_url: String,
    pub(crate) integration: Option<Integration>,
    pub dependencies: Vec<Dependency>,
}

#[derive(Clone, Debug)]
pub(crate) struct Integration {
    pub(crate) identifier: String,
    pub(crate) name: String,
    pub(crate) flags: Option<Vec<String>>,
}

#[derive(Clone, Debug)]
pub struct Dependency {
    pub name: String,
    pub alias: String,
    pub enabled: bool,
    pub label: Span,
    pub(crate) source: String,
}

impl Dependency {
    /// What its parent calls it.
    pub fn key(&self) -> &str {
        if self.alias.is_empty() { &self.name } else { &self.alias }
    }
}

/// Why a file gives no metadata.
pub(crate) enum Fault {
    /// At least one.
    Hcl(Vec<Error>),
    MissingBlock(&'static str),
}

struct Decoder<'a> {
    scope: &'a Scope<'a>,
    errors: Vec<Error>,
}

impl Decoder<'_> {
    /// The contents of a block that may stand only once.
    fn single(&mut self, file: &Content, name: &str, schema: &Schema) -> Option<Content> {
        let mut blocks = file.blocks_named(name);
        let first = blocks.next()?;
        if let Some(second) = blocks.next() {
            self.errors.push(second.repeats(first));
            return None;
        }
        Some(first.body.content(schema, &mut self.errors))
    }

    fn value(&mut self, content: &Content, name: &str, ty: &Type) -> Option<Value> {
        let expr = &content.attribute(name)?.expr;
        let value = expr.evaluate_as(self.scope, ty).and_then(|value| {
            if (*ty == Type::String && value.is_null()) || value.items().iter().any(Value::is_null) {
                return Err(expr.null_refused());
            }
            Ok(value)
        });
        value.map_err(|error| self.errors.push(error)).ok().filter(|value| !value.is_null())
    }

    fn text(&mut self, content: &Content, name: &str) -> String {
        self.value(content, name, &Type::String).as_ref().map(text_of).unwrap_or_default()
    }

    fn integration(&mut self, content: &Content) -> Integration {
        let flags = self.value(content, "flags", &Type::list(Type::String));
        Integration {
            identifier: self.text(content, "identifier"),
            name: self.text(content, "name"),
            flags: flags.map(|flags| flags.items().iter().map(text_of).collect()),
        }
    }

    fn dependency(&mut self, block: &Block) -> Dependency {
        let content = block.body.content(&DEPENDENCY, &mut self.errors);
        self.text(&content, "ref");
        Dependency {
            name: block.label().to_owned(),
            alias: self.text(&content, "alias"),
            enabled: self.value(&content, "enabled", &Type::Bool).and_then(|flag| flag.as_bool()).unwrap_or(true),
            label: block.labels.first().map_or(&block.header, |(_, span)| span).clone(),
            source: self.text(&content, "source"),
        }
    }
}

fn text_of(value: &Value) -> String {
    value.as_text().map(ToString::to_string).unwrap_or_default()
}

pub(crate) fn decode(source: &Source, scope: &Scope) -> Result<Metadata, Fault> {
    let body = wadi_hcl::parse_file(source).map_err(|error| Fault::Hcl(vec![error]))?;
    let mut decoder = Decoder { scope, errors: Vec::new() };
    let file = body.content(&FILE, &mut decoder.errors);
    let mut metadata = Metadata::default();
    let app = decoder.single(&file, "app", &APP);
    if let Some(app) = &app {
        metadata.app_url = decoder.text(app, "url");
        decoder.text(app, "author");
    }
    let pack = decoder.single(&file, "pack", &PACK);
    if let Some(pack) = &pack {
        [metadata.name, metadata.alias, metadata.description, metadata.version, _] =
            ["name", "alias", "description", "version", "url"].map(|name| decoder.text(pack, name));
    }
    metadata.integration = decoder.single(&file, "integration", &INTEGRATION).map(|block| decoder.integration(&block));
    metadata.dependencies = file.blocks_named("dependency").map(|block| decoder.dependency(block)).collect();
    match (app, pack) {
        _ if !decoder.errors.is_empty() => Err(Fault::Hcl(decoder.errors)),
        (None, _) => Err(Fault::MissingBlock("app")),
        (_, None) => Err(Fault::MissingBlock("pack")),
        _ => Ok(metadata),
    }
}
