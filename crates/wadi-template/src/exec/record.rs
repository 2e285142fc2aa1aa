//! What a run saw, for explaining it afterwards.

use std::collections::BTreeSet;
use std::ops::Range;
use std::rc::Rc;

use crate::format::Misprint;
use crate::syntax::{Arm, NodeId, Operand, Source, Term};
use crate::{Map, Span, Value};

/// A trace covers this many writes, and this many steps of the values that they print.
const MAX_TRACED: usize = 250_000;
/// A value built up in a loop has endless origins; a trace looks at this many.
const MAX_ORIGIN_STEPS: usize = 64;

#[derive(Default)]
pub struct Record {
    values: Vec<Option<Value>>,
    marks: Vec<Marks>,
    /// The first odd thing that happened at each operand, and at each action that printed.
    pub notes: Vec<(NodeId, Note)>,
    /// Only in a traced run.
    pub writes: Vec<Write>,
    lineage: Vec<Lineage>,
}

#[derive(Clone, Copy, Default)]
struct Marks {
    noted: [bool; 2],
    /// At the first operand of an arm, by [`Way`].
    taken: [bool; 2],
}

/// Where a run goes from an arm's head.
#[derive(Clone, Copy)]
pub(super) enum Way {
    Body,
    /// The `else` of the block that the arm begins.
    Otherwise,
}

/// Something that is no error in Go, but seldom what the author meant.
#[derive(Clone)]
pub enum Note {
    /// The map lacks the key that the operand's field at this index names, or that `index` was given.
    AbsentKey {
        field: Option<usize>,
        key: Value,
        map: Map,
    },
    /// An action printed no value, a list, a map or a struct. The node is the head of its last command.
    Printed(Value),
    Misprint(Misprint),
}

/// A stretch of output.
pub struct Write {
    pub output: Range<usize>,
    pub source: Rc<Source>,
    /// The text, or the action's tag.
    pub span: Span,
    /// For an action, the head of its last command.
    pub node: Option<NodeId>,
    pub(super) origin: OriginId,
}

/// A call that a value came from.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Origin {
    /// What the function gave to [`Call::set_origin`](crate::Call::set_origin).
    pub mark: usize,
    /// The turn of a `range` straight over the call's result.
    pub element: Option<usize>,
}

/// Counts from 1 in the record's lineage.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct OriginId(u32);

impl OriginId {
    pub(super) const NONE: Self = Self(0);
}

enum Lineage {
    From(Origin),
    Both(OriginId, OriginId),
}

impl Record {
    pub(super) fn new(nodes: usize) -> Self {
        Self { values: vec![None; nodes], marks: vec![Marks::default(); nodes], ..Self::default() }
    }

    /// What an operand gave the last time that it ran; for a command's head, what the command gave.
    pub fn value(&self, operand: &Operand) -> Option<Value> {
        match &operand.term {
            Term::Nil => Some(Value::Nil),
            Term::Bool(truth) => Some(Value::Bool(*truth)),
            Term::Number(number) => number.natural.clone(),
            Term::String(text) => Some(text.clone()),
            _ => self.values.get(operand.id.0)?.clone(),
        }
    }

    #[inline]
    pub(super) fn remember(&mut self, node: NodeId, value: &Value) {
        self.values[node.0] = Some(value.clone());
    }

    /// A literal counts only at the head of a command.
    pub(super) fn evaluated(&self, operand: &Operand) -> Option<&Value> {
        self.values.get(operand.id.0)?.as_ref()
    }

    #[inline]
    pub(super) fn take(&mut self, arm: &Arm, way: Way) {
        self.marks[arm.head.pipeline.commands[0].head.id.0].taken[way as usize] = true;
    }

    pub(super) fn took(&self, arm: &Arm, way: Way) -> bool {
        self.marks.get(arm.head.pipeline.commands[0].head.id.0).is_some_and(|marks| marks.taken[way as usize])
    }

    pub(super) fn note(&mut self, node: NodeId, note: Note) {
        let noted = &mut self.marks[node.0].noted[usize::from(matches!(note, Note::Printed(_)))];
        if !std::mem::replace(noted, true) {
            self.notes.push((node, note));
        }
    }

    pub(super) fn wrote(&mut self, write: Write) {
        if self.writes.len() < MAX_TRACED {
            self.writes.push(write);
        }
    }

    fn add(&mut self, lineage: Lineage) -> OriginId {
        if self.lineage.len() >= MAX_TRACED {
            return OriginId::NONE;
        }
        self.lineage.push(lineage);
        OriginId(self.lineage.len() as u32)
    }

    fn lineage(&self, id: OriginId) -> Option<&Lineage> {
        self.lineage.get((id.0 as usize).checked_sub(1)?)
    }

    pub(super) fn marked(&mut self, mark: usize) -> OriginId {
        self.add(Lineage::From(Origin { mark, element: None }))
    }

    #[inline]
    pub(super) fn joined(&mut self, first: OriginId, second: OriginId) -> OriginId {
        match (first, second) {
            (only, OriginId::NONE) | (OriginId::NONE, only) => only,
            _ if first == second => first,
            _ => self.add(Lineage::Both(first, second)),
        }
    }

    #[inline]
    pub(super) fn element(&mut self, of: OriginId, index: usize) -> OriginId {
        match self.lineage(of) {
            Some(&Lineage::From(Origin { mark, element: None })) => {
                self.add(Lineage::From(Origin { mark, element: Some(index) }))
            }
            _ => of,
        }
    }

    /// The marked calls that a write's value was made from.
    pub fn origins(&self, write: &Write) -> BTreeSet<Origin> {
        let (mut origins, mut waiting) = (BTreeSet::new(), vec![write.origin]);
        for _ in 0..MAX_ORIGIN_STEPS {
            let Some(id) = waiting.pop() else { break };
            match self.lineage(id) {
                Some(Lineage::From(origin)) => _ = origins.insert(*origin),
                Some(Lineage::Both(first, second)) => waiting.extend([first, second]),
                None => {}
            }
        }
        origins
    }
}
