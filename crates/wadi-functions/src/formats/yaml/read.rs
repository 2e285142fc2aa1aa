//! `yaml.Unmarshal` into an interface.

use std::collections::BTreeMap;

use libyaml_safer::{Event, EventData};
use wadi_template::types::{ANY_MAP, LIST};
use wadi_template::{Budget, CallError, CallResult, Map, Value, format, limits};

use super::Events;
use super::scalar::{TAG_PREFIX, resolve};
use crate::encoding::base64_decode;
use crate::formats::{Fault, SyntaxError, verdict};

const STEPS_PER_TEXT: u64 = 200;
const STEPS_PER_BYTE: u64 = 6;
const STEPS_PER_NODE: u64 = 40;

/// The first document. Mappings become `map[interface {}]interface {}`.
pub fn parse(text: &[u8], budget: &mut Budget) -> CallResult {
    let mut tree = Tree::new(text, budget)?;
    let Some(root) = tree.document()? else { return Ok(Value::Nil) };
    Decoder { nodes: &tree.nodes, budget: tree.budget, open_aliases: Vec::new(), decoded: 0, aliased: 0 }.value(root, 0)
}

/// Checks the syntax of every document.
pub fn check(text: &[u8]) -> Result<(), SyntaxError> {
    verdict(Tree::new(text, &mut Budget::default()).and_then(|mut tree| {
        while tree.document()?.is_some() {}
        Ok(())
    }))
}

/// Nodes refer to each other by their places in the tree's list, so an alias costs nothing until it is decoded.
enum Node {
    Scalar { text: String, tag: Option<String>, plain: bool },
    Alias(String, usize),
    Sequence(Vec<usize>),
    Mapping(Vec<usize>),
}

struct Tree<'b> {
    events: Events,
    nodes: Vec<Node>,
    anchors: BTreeMap<String, usize>,
    budget: &'b mut Budget,
}

impl<'b> Tree<'b> {
    fn new(text: &[u8], budget: &'b mut Budget) -> Result<Self, Fault> {
        budget.spend(STEPS_PER_TEXT + text.len() as u64 * STEPS_PER_BYTE)?;
        let mut events = Events::new(text);
        events.read()?;
        Ok(Self { events, nodes: Vec::new(), anchors: BTreeMap::new(), budget })
    }

    fn document(&mut self) -> Result<Option<usize>, Fault> {
        if self.events.read()?.data == EventData::StreamEnd {
            return Ok(None);
        }
        let root = self.events.read().map_err(Fault::from).and_then(|event| self.node(event, 0))?;
        self.events.read()?;
        Ok(root)
    }

    /// The node that `event` starts, or none if it ends a collection.
    fn node(&mut self, event: Event, depth: usize) -> Result<Option<usize>, Fault> {
        self.budget.spend(STEPS_PER_NODE)?;
        let (anchor, node) = match event.data {
            EventData::Alias { ref anchor } => {
                let unknown = || self.events.error_at(&event, format!("yaml: unknown anchor '{anchor}' referenced"));
                (None, Node::Alias(anchor.clone(), *self.anchors.get(anchor).ok_or_else(unknown)?))
            }
            EventData::Scalar { anchor, tag, value, plain_implicit, .. } => {
                (anchor, Node::Scalar { text: value, tag, plain: plain_implicit })
            }
            EventData::SequenceStart { anchor, .. } => (anchor, Node::Sequence(Vec::new())),
            EventData::MappingStart { anchor, .. } => (anchor, Node::Mapping(Vec::new())),
            _ => return Ok(None),
        };
        let (place, is_collection) = (self.nodes.len(), matches!(node, Node::Sequence(_) | Node::Mapping(_)));
        self.anchors.extend(anchor.map(|anchor| (anchor, place)));
        self.nodes.push(node);
        while is_collection && let Some(child) = self.child(depth)? {
            if let Node::Sequence(children) | Node::Mapping(children) = &mut self.nodes[place] {
                children.push(child);
            }
        }
        Ok(Some(place))
    }

    fn child(&mut self, depth: usize) -> Result<Option<usize>, Fault> {
        let event = self.events.read()?;
        self.node(event, limits::deeper(depth)?)
    }
}

struct Decoder<'t> {
    nodes: &'t [Node],
    budget: &'t mut Budget,
    open_aliases: Vec<usize>,
    decoded: u64,
    aliased: u64,
}

impl Decoder<'_> {
    /// Counts a node, and refuses a document that is nearly all aliases as go-yaml does.
    fn count(&mut self) -> Result<(), CallError> {
        self.budget.spend(STEPS_PER_NODE)?;
        limits::check_memory()?;
        self.decoded += 1;
        self.aliased += u64::from(!self.open_aliases.is_empty());
        let allowed_share = 0.99 - 0.89 * (self.decoded.saturating_sub(400_000) as f64 / 3_600_000.0).min(1.0);
        let excessive = self.decoded > 1000 && self.aliased as f64 / self.decoded as f64 > allowed_share;
        if excessive { Err("yaml: document contains excessive aliasing".into()) } else { Ok(()) }
    }

    fn value(&mut self, place: usize, depth: usize) -> CallResult {
        self.count()?;
        let depth = limits::deeper(depth)?;
        match &self.nodes[place] {
            Node::Scalar { text, tag, plain } => {
                self.budget.spend(text.len() as u64)?;
                scalar(text, tag.as_deref(), *plain)
            }
            Node::Alias(name, _) if self.open_aliases.contains(&place) => {
                Err(format!("yaml: anchor '{name}' value contains itself").into())
            }
            Node::Alias(_, target) => {
                self.open_aliases.push(place);
                let value = self.value(*target, depth);
                self.open_aliases.pop();
                value
            }
            Node::Sequence(items) => {
                let items = items.iter().map(|item| self.value(*item, depth)).collect::<Result<Vec<_>, _>>()?;
                Ok(Value::list(&LIST, items))
            }
            Node::Mapping(children) => self.mapping(children, depth),
        }
    }

    fn mapping(&mut self, children: &[usize], depth: usize) -> CallResult {
        let map = Map::new(&ANY_MAP);
        for &[key, value] in children.as_chunks().0 {
            if matches!(&self.nodes[key], Node::Scalar { text, tag, plain } if text == "<<" && (*plain || tag.is_some()))
            {
                self.merge(&map, value, depth)?;
                continue;
            }
            let key = self.value(key, depth)?;
            if matches!(key, Value::List(_) | Value::Map(_)) {
                let shown = format::sprintf(b"%#v", &[key])?;
                return Err(format!("yaml: invalid map key: {}", String::from_utf8_lossy(&shown)).into());
            }
            map.insert(key, self.value(value, depth)?);
        }
        Ok(map.into())
    }

    /// Copies in the entries of a mapping, or of several, of which the first wins.
    fn merge(&mut self, map: &Map, place: usize, depth: usize) -> Result<(), CallError> {
        let sources = if let Node::Sequence(items) = &self.nodes[place] { items } else { std::slice::from_ref(&place) };
        for source in sources.iter().rev() {
            let Value::Map(source) = self.value(*source, depth)? else {
                return Err("yaml: map merge requires map or sequence of maps as the value".into());
            };
            self.budget.spend(source.len() as u64 * 10)?;
            source.entries().into_iter().for_each(|(key, value)| map.insert(key, value));
        }
        Ok(())
    }
}

fn scalar(text: &str, tag: Option<&str>, plain: bool) -> CallResult {
    let Some(tag) = tag else { return Ok(if plain { resolve(text).1 } else { text.into() }) };
    match (tag.strip_prefix(TAG_PREFIX).unwrap_or_default(), resolve(text)) {
        ("binary", _) => {
            Ok(base64_decode(text.as_bytes()).or(Err("yaml: !!binary value contains invalid base64 data"))?.into())
        }
        ("float", (_, Value::Int(number, _))) => Ok(Value::Float(number as f64)),
        (wanted, (found, value)) if wanted == found => Ok(value),
        (wanted @ ("bool" | "int" | "float" | "null" | "timestamp"), (found, _)) => {
            let found = if found == "timestamp" { "str" } else { found };
            Err(format!("yaml: cannot decode !!{found} `{text}` as a !!{wanted}").into())
        }
        _ => Ok(text.into()),
    }
}
