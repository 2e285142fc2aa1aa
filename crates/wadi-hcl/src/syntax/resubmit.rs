//! Values written out as JSON and read again, as Nomad does with a driver's `config`, with the places where they were typed.

use super::{Expr, Node};
use crate::{Span, Text, Value};

impl Expr {
    /// The JSON for this expression's `value`. Its strings are templates again.
    pub fn as_json(&self, value: &Value) -> Expr {
        let span = self.span().clone();
        match value {
            Value::String(text) => Expr::new(Node::JsonString(text.placed_at(&span)), span),
            Value::Sequence(sequence) => {
                let written = self.as_tuple().unwrap_or_default().iter().chain(std::iter::repeat(self));
                Expr::json_array(written.zip(&sequence.items).map(|(expr, item)| expr.as_json(item)).collect(), span)
            }
            Value::Mapping(mapping) => {
                let mut written = std::collections::BTreeMap::new();
                for (key, expr) in self.as_object().unwrap_or_default() {
                    written.extend(key.as_keyword().or(key.as_string()).map(|name| (name, (key, expr))));
                }
                let property = |(name, item): (&String, &Value)| {
                    let (key, expr) = written.get(name.as_str()).copied().unwrap_or((self, self));
                    (name.as_str().into(), key.span().clone(), expr.as_json(item))
                };
                Expr::json_object(mapping.entries.iter().map(property).collect(), span)
            }
            plain => Expr::new(Node::Literal(plain.clone()), span),
        }
    }

    pub fn json_array(items: Vec<Expr>, span: Span) -> Expr {
        Expr::new(Node::Tuple(items), span)
    }

    /// Each property has its name, the place of its name, and its value.
    pub fn json_object(properties: Vec<(Text, Span, Expr)>, span: Span) -> Expr {
        let pair = |(name, place, value): (Text, Span, Expr)| {
            (Expr::new(Node::JsonString(name.placed_at(&place)), place), value)
        };
        Expr::new(Node::Object(properties.into_iter().map(pair).collect()), span)
    }
}
