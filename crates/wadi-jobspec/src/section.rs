//! A block of a jobspec with its values.

use std::rc::Rc;

use wadi_hcl::{Attribute, Block, Number, Span, Text, Value};

use crate::schema::Layout;

/// An evaluated block. `dynamic` blocks are expanded, and a duration is a number of nanoseconds.
#[derive(Debug)]
pub struct Section {
    pub block: Block,
    /// Those that are not null.
    pub(crate) arguments: Vec<Argument>,
    pub(crate) children: Vec<Rc<Section>>,
    /// None for a block whose names are the author's own.
    pub(crate) layout: Option<&'static Layout>,
}

#[derive(Clone, Debug)]
pub struct Argument {
    pub attribute: Attribute,
    pub(crate) value: Value,
}

impl Section {
    pub(crate) fn empty(block: Block, layout: &str) -> Self {
        Self { block, arguments: Vec::new(), children: Vec::new(), layout: Layout::named(layout) }
    }

    /// The place of the first label, or of the header if there is none.
    pub(crate) fn label_span(&self) -> &Span {
        self.block.labels.first().map_or(&self.block.header, |(_, span)| span)
    }

    pub(crate) fn has(&self, name: &str) -> bool {
        self.argument(name).is_some()
    }

    /// A string argument, or `otherwise` if it is absent or empty.
    pub(crate) fn text_or<'a>(&'a self, name: &str, otherwise: &'a str) -> &'a str {
        self.string(name).filter(|text| !text.is_empty()).unwrap_or(otherwise)
    }

    pub(crate) fn strings(&self, name: &str) -> impl Iterator<Item = &str> {
        let items = self.argument(name).map_or(&[][..], |list| list.value.items());
        items.iter().filter_map(|item| item.as_text().map(Text::as_str))
    }

    pub fn label(&self) -> &str {
        self.block.label()
    }

    pub fn argument(&self, name: &str) -> Option<&Argument> {
        self.arguments.iter().find(|argument| *argument.attribute.name == *name)
    }

    /// The place of an argument's value, or of this block's header if it is not set.
    pub fn span_of(&self, name: &str) -> &Span {
        self.argument(name).map_or(&self.block.header, |argument| argument.attribute.expr.span())
    }

    /// A string argument, every byte of which has a place.
    pub fn text(&self, name: &str) -> Option<Text> {
        let argument = self.argument(name)?;
        Some(argument.value.as_text()?.placed_at(argument.attribute.expr.span()))
    }

    pub fn string(&self, name: &str) -> Option<&str> {
        self.argument(name)?.value.as_text().map(Text::as_str)
    }

    pub fn flag(&self, name: &str) -> Option<bool> {
        self.argument(name)?.value.as_bool()
    }

    pub(crate) fn integer(&self, name: &str) -> Option<i64> {
        self.argument(name)?.value.as_number().and_then(Number::to_i64)
    }

    pub fn children(&self, name: &str) -> impl Iterator<Item = &Rc<Section>> {
        self.children.iter().filter(move |child| *child.block.name == *name)
    }

    /// The last block of a name.
    pub fn child(&self, name: &str) -> Option<&Rc<Section>> {
        self.children.iter().rfind(|child| *child.block.name == *name)
    }

    /// The blocks at the end of a path of names.
    pub(crate) fn descendants(&self, path: &[&str]) -> Vec<&Section> {
        let Some((name, rest)) = path.split_first() else { return vec![self] };
        self.children(name).flat_map(|child| child.descendants(rest)).collect()
    }

    /// The entries of `env` or `meta`, whether that is a block or an argument, with the place of each.
    pub fn pairs(&self, name: &str) -> Vec<(&str, &Text, Span)> {
        let block = self.child(name).into_iter().flat_map(|block| &block.arguments);
        let in_block = block
            .filter_map(|entry| Some((entry.attribute.name.as_str(), entry.value.as_text()?, entry.attribute.span())));
        let in_argument = self.argument(name).into_iter().flat_map(|map| {
            let entries = map.value.entries().into_iter().flatten();
            entries.filter_map(|(key, value)| Some((key.as_str(), value.as_text()?, map.attribute.span())))
        });
        in_block.chain(in_argument).collect()
    }
}
