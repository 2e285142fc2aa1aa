//! Control flow. It keeps a stack of its own, so deep recursion in a template never touches the host's.

use std::rc::Rc;

use super::record::{OriginId, Way};
use super::{Evaluated, Fault, Machine, Note, Slot, Write};
use crate::format::{STEPS_PER_FORMATTED_BYTE, write_value};
use crate::limits::{BYTES_PER_STEP, MAX_CALL_DEPTH, MAX_ITEMS, reserve_text};
use crate::syntax::{Action, Arm, Block, Keyword, Node, NodeId, Spot, Template, TemplateCall};
use crate::{Channel, Kind, Limit, List, Span, Ty, Value, types};

const STEPS_PER_NODE: usize = 2;
/// This also bounds the memory that loops inside each other hold in copies of a map.
const STEPS_PER_COPIED_ENTRY: usize = 5;

/// A run of nodes in progress.
struct Frame<'t> {
    nodes: std::slice::Iter<'t, Node>,
    /// The heights of the variables and dots to come back to.
    variables: usize,
    dots: usize,
    role: Role<'t>,
}

#[derive(Clone, Copy)]
enum Role<'t> {
    Branch,
    /// One turn of the innermost loop.
    Turn,
    /// In Go a `break` here leaves this `range`, not the one around it.
    LoopElse,
    Template {
        caller: &'t Template,
        floor: usize,
    },
}

struct Loop<'t> {
    arm: &'t Arm,
    items: Items,
    origin: OriginId,
    boxed: bool,
    keys_boxed: bool,
    turn: usize,
    /// The height of the variables below the loop's own.
    variables: usize,
}

enum Items {
    List(List),
    Entries(std::vec::IntoIter<(Value, Value)>),
    Count(u64, Ty),
    Channel(Rc<Channel>),
}

impl Items {
    /// The index or key, and the element.
    #[inline]
    fn get(&mut self, turn: usize) -> Option<(Value, Value)> {
        let element = match self {
            Self::List(list) => list.get(turn)?.clone(),
            Self::Entries(entries) => return entries.next(),
            Self::Count(count, _) if turn as u64 >= *count => return None,
            Self::Count(_, ty) if matches!(ty.kind, Kind::Uint(_)) => Value::Uint(turn as u64, ty),
            Self::Count(_, ty) => Value::Int(turn as i64, ty),
            Self::Channel(channel) => channel.receive()?,
        };
        Some((Value::int(turn as i64), element))
    }
}

#[derive(Default)]
struct Stack<'t> {
    frames: Vec<Frame<'t>>,
    loops: Vec<Loop<'t>>,
    dots: Vec<Slot>,
    calls: usize,
}

impl<'t> Stack<'t> {
    #[inline]
    fn dot(&self) -> &Slot {
        &self.dots[self.dots.len() - 1]
    }

    #[inline]
    fn enter(&mut self, body: &'t [Node], role: Role<'t>, variables: usize, dot: Option<Slot>) {
        self.frames.push(Frame { nodes: body.iter(), variables, dots: self.dots.len(), role });
        if let Some(dot) = dot {
            self.dots.push(dot);
        }
    }
}

impl<'t> Machine<'t, '_> {
    pub(super) fn run(&mut self, template: &'t Template, data: Slot) -> Evaluated<()> {
        let mut stack = Stack::default();
        self.enter_template(&mut stack, template, data);
        while let Some(frame) = stack.frames.last_mut() {
            match frame.nodes.next() {
                Some(Node::Text(span)) => self.write_text(span)?,
                Some(Node::Action(action)) => self.action(action, stack.dot())?,
                Some(Node::Block(block)) if block.keyword == Keyword::Range => self.start_loop(&mut stack, block)?,
                Some(Node::Block(block)) => self.branch(&mut stack, block)?,
                Some(Node::Call(call)) => self.call_template(&mut stack, call)?,
                Some(Node::Break(_)) => self.break_loop(&mut stack),
                Some(Node::Continue(_)) => {
                    while !matches!(self.leave(&mut stack), Some(Role::Turn) | None) {}
                    self.next_turn(&mut stack)?;
                }
                None => {
                    if let Some(Role::Turn) = self.leave(&mut stack) {
                        self.next_turn(&mut stack)?;
                    }
                }
            }
        }
        Ok(())
    }

    #[inline]
    fn leave(&mut self, stack: &mut Stack<'t>) -> Option<Role<'t>> {
        let frame = stack.frames.pop()?;
        stack.dots.truncate(frame.dots);
        self.variables.unwind(frame.variables);
        if let Role::Template { caller, floor } = frame.role {
            self.variables.leave_template(floor);
            self.template = caller;
            stack.calls -= 1;
        }
        Some(frame.role)
    }

    fn write_text(&mut self, span: &'t Span) -> Evaluated<()> {
        self.spot = Spot::Plain(span);
        let start = self.output.len();
        match self.template.source.text.as_bytes()[span.range()] {
            // Much text is one space or line end, which is not worth a copy's call out of wasm.
            [byte] => self.output.push(byte),
            ref text => self.output.extend_from_slice(text),
        }
        reserve_text(self.output.len()).map_err(|limit| self.exceed(limit))?;
        self.trace(start, *span, None, OriginId::NONE);
        self.spend(STEPS_PER_NODE + (span.end - span.start) / (4 * BYTES_PER_STEP))
    }

    #[inline]
    fn trace(&mut self, start: usize, span: Span, node: Option<NodeId>, origin: OriginId) {
        if self.options.trace {
            let source = self.template.source.clone();
            self.record.wrote(Write { output: start..self.output.len(), source, span, node, origin });
        }
    }

    fn action(&mut self, action: &'t Action, dot: &Slot) -> Evaluated<()> {
        let result = self.pipeline(&action.pipeline, dot);
        let slot = match &result {
            Ok(slot) if action.pipeline.variables.is_empty() => slot,
            _ => return result.map(drop),
        };
        self.spot = Spot::Action(action);
        let (start, node) = (self.output.len(), action.pipeline.last().head.id);
        let steps = if let Value::String(..) | Value::Int(..) = slot.value {
            write_value(&mut self.output, &slot.value).map_err(|limit| self.exceed(limit))?;
            (self.output.len() - start) / (4 * BYTES_PER_STEP)
        } else {
            self.print(&slot.value, node)?;
            (self.output.len() - start + 8) * STEPS_PER_FORMATTED_BYTE
        };
        self.trace(start, action.tag, Some(node), slot.origin);
        self.spend(STEPS_PER_NODE + steps)
    }

    #[inline(never)]
    fn print(&mut self, value: &Value, node: NodeId) -> Evaluated<()> {
        let printed = value.printable();
        match &printed {
            Value::Chan(_) => return Err(self.fail(Fault::CannotPrint { ty: &types::INT64_CHAN }, self.spot.span())),
            Value::Bool(_) | Value::Uint(..) | Value::Float(_) => {}
            _ => self.record.note(node, Note::Printed(value.clone())),
        }
        write_value(&mut self.output, &printed).map_err(|limit| self.exceed(limit))
    }

    fn branch(&mut self, stack: &mut Stack<'t>, block: &'t Block) -> Evaluated<()> {
        let variables = self.variables.height();
        for arm in &block.arms {
            let slot = self.pipeline(&arm.head.pipeline, stack.dot())?;
            if slot.value.is_true() {
                self.record.take(arm, Way::Body);
                stack.enter(&arm.body, Role::Branch, variables, (block.keyword == Keyword::With).then_some(slot));
                return Ok(());
            }
        }
        self.otherwise(stack, block, Role::Branch, variables);
        Ok(())
    }

    fn otherwise(&mut self, stack: &mut Stack<'t>, block: &'t Block, role: Role<'t>, variables: usize) {
        self.record.take(&block.arms[0], Way::Otherwise);
        match &block.otherwise {
            Some((_, body)) => stack.enter(body, role, variables, None),
            None => self.variables.unwind(variables),
        }
    }

    #[inline(never)]
    fn start_loop(&mut self, stack: &mut Stack<'t>, block: &'t Block) -> Evaluated<()> {
        let (arm, variables) = (&block.arms[0], self.variables.height());
        let pipeline = &arm.head.pipeline;
        let slot = self.pipeline(pipeline, stack.dot())?;
        let value = slot.value.indirect();
        let mut items = match value {
            Value::Int(..) | Value::Uint(..) if self.templates.language.lacks_range_over_integer => {
                return Err(self.fail(Fault::CannotRange { value: value.clone() }, pipeline.value_span()));
            }
            Value::Int(..) | Value::Uint(..) if pipeline.variables.len() > 1 => {
                return Err(self.fail(Fault::CountWithIndex { value: value.clone() }, pipeline.value_span()));
            }
            Value::Int(count, ty) => Items::Count((*count).try_into().unwrap_or(0), ty),
            Value::Uint(count, ty) => Items::Count(*count, ty),
            Value::List(list) => Items::List(list.clone()),
            Value::Map(map) => {
                self.spend(STEPS_PER_COPIED_ENTRY * map.len()).map(|()| Items::Entries(map.entries().into_iter()))?
            }
            Value::Chan(channel) => Items::Channel(channel.clone()),
            Value::Nil => Items::Count(0, &types::INT),
            _ => return Err(self.fail(Fault::CannotRange { value: value.clone() }, pipeline.value_span())),
        };
        let Some(first) = items.get(0) else {
            self.otherwise(stack, block, Role::LoopElse, variables);
            return Ok(());
        };
        self.record.take(arm, Way::Body);
        let boxed = value.ty().and_then(|ty| ty.element()).is_some_and(|element| element.is_interface());
        let keys_boxed = value.is(&types::ANY_MAP);
        stack.loops.push(Loop { arm, items, origin: slot.origin, boxed, keys_boxed, turn: 0, variables });
        self.begin_turn(stack, first)
    }

    fn next_turn(&mut self, stack: &mut Stack<'t>) -> Evaluated<()> {
        let Some(current) = stack.loops.last_mut() else { return Ok(()) };
        current.turn += 1;
        match current.items.get(current.turn) {
            Some(item) => self.begin_turn(stack, item),
            None => {
                self.end_loop(stack);
                Ok(())
            }
        }
    }

    #[inline]
    fn begin_turn(&mut self, stack: &mut Stack<'t>, (key, value): (Value, Value)) -> Evaluated<()> {
        let Some(current) = stack.loops.last() else { return Ok(()) };
        let (arm, pipeline) = (current.arm, &current.arm.head.pipeline);
        self.spot = Spot::Pipeline(pipeline);
        self.spend(4 * STEPS_PER_NODE)?;
        let origin = self.record.element(current.origin, current.turn);
        let element = Slot { value, boxed: current.boxed, origin };
        if let [index, _] = pipeline.variables[..] {
            self.assign(index, Slot { value: key, boxed: current.keys_boxed, origin })?;
        }
        if let Some(&variable) = pipeline.variables.last() {
            self.assign(variable, element.clone())?;
        }
        stack.enter(&arm.body, Role::Turn, self.variables.height(), Some(element));
        Ok(())
    }

    fn end_loop(&mut self, stack: &mut Stack<'t>) {
        if let Some(ended) = stack.loops.pop() {
            self.variables.unwind(ended.variables);
        }
    }

    fn break_loop(&mut self, stack: &mut Stack<'t>) {
        loop {
            match self.leave(stack) {
                Some(Role::Turn) => return self.end_loop(stack),
                Some(Role::LoopElse) | None => return,
                Some(_) => {}
            }
        }
    }

    #[inline(never)]
    fn call_template(&mut self, stack: &mut Stack<'t>, call: &'t TemplateCall) -> Evaluated<()> {
        self.spot = Spot::Call(call);
        let Some(template) = self.templates.numbered(call.number) else {
            return Err(self.fail(Fault::UndefinedTemplate { name: call.name.clone() }, call.name_span));
        };
        // Deep calls may each hold many variables and loops, which no value's size accounts for.
        if stack.calls > MAX_CALL_DEPTH || self.variables.height() + stack.frames.len() > MAX_ITEMS {
            return Err(self.exceed(Limit::CallDepth));
        }
        self.spend(8 * STEPS_PER_NODE)?;
        let data = call.pipeline.as_ref().map(|data| self.pipeline(data, stack.dot())).transpose()?;
        self.enter_template(stack, template, data.unwrap_or_default());
        Ok(())
    }

    fn enter_template(&mut self, stack: &mut Stack<'t>, template: &'t Template, data: Slot) {
        let floor = self.variables.enter_template(data.clone());
        let caller = std::mem::replace(&mut self.template, template);
        stack.calls += 1;
        stack.enter(&template.body, Role::Template { caller, floor }, self.variables.height(), Some(data));
    }
}
