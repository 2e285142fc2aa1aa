//! `if`, `with` and `range` in a probe: each body once, under the guard that it needs.

use super::Prober;
use super::known::{Grade, Known, Sources, source_at};
use crate::exec::{Evaluated, Fault};
use crate::syntax::{Block, Keyword, Node, Pipeline};
use crate::{Kind, Value, types};

impl<'t> Prober<'t, '_> {
    pub(super) fn block(&mut self, block: &'t Block, dot: &Known) -> Evaluated<()> {
        let height = self.variables.len();
        // `is_open` says whether the data leads past all arms so far.
        let (outer, mut conditions, mut is_open) = (self.guard, 0, true);
        for arm in &block.arms {
            let pipeline = &arm.head.pipeline;
            let mut head = self.pipeline(pipeline, dot)?;
            head.sources |= source_at(arm.head.tag.start);
            conditions |= head.sources;
            let is_sure = head.is_real() && !(self.may_repeat && self.probe.coverage.began(pipeline));
            let is_true = head.slot.value.is_true();
            let guard = if is_open && is_sure && is_true { 0 } else { conditions };
            is_open &= is_sure && !is_true;
            match block.keyword {
                Keyword::Range => self.range(pipeline, &arm.body, &head, if is_true { 0 } else { guard })?,
                Keyword::With => self.body(&arm.body, &head, guard)?,
                _ => self.body(&arm.body, dot, guard)?,
            }
            self.guard |= if is_open { 0 } else { conditions };
        }
        if let Some((_, body)) = &block.otherwise {
            self.body(body, dot, 0)?;
        }
        self.variables.truncate(height);
        self.guard = outer;
        Ok(())
    }

    fn range(&mut self, pipeline: &'t Pipeline, body: &'t [Node], items: &Known, guard: Sources) -> Evaluated<()> {
        let (value, sources) = (items.slot.value.indirect(), items.sources);
        let is_new = !self.probe.coverage.began(pipeline);
        let ty = value.ty();
        let (key, first) = match (value, ty.map(|ty| ty.kind)) {
            (Value::List(list), _) => (Some(&types::INT), list.first().cloned()),
            (Value::Map(map), Some(Kind::Map(key, _))) => {
                self.machine.spend(map.len())?;
                (Some(key), map.entries().into_iter().next().map(|(_, value)| value))
            }
            (Value::Int(..) | Value::Uint(..), _) if pipeline.variables.len() > 1 && is_new => {
                self.report(Fault::CountWithIndex { value: value.clone() }, pipeline.value_span());
                (None, None)
            }
            (Value::Int(..) | Value::Uint(..) | Value::Chan(_) | Value::Nil, _) => (None, None),
            _ => {
                if is_new {
                    self.report(Fault::CannotRange { value: value.clone() }, pipeline.value_span());
                }
                (None, None)
            }
        };
        let element_type = if let Value::Int(_, ty) | Value::Uint(_, ty) = value { Some(*ty) } else { None };
        let element_type = element_type.or(ty.and_then(|ty| ty.element()));
        let boxed = element_type.is_some_and(|ty| ty.is_interface());
        let element = match first.filter(|_| items.is_real()) {
            Some(value) => {
                let mut element = Known { grade: Grade::Data, ..Known::constant(value, sources) };
                (element.is_dynamic, element.slot.boxed) = (items.is_dynamic || boxed, boxed);
                element
            }
            None => Known::sample(element_type, sources),
        };
        let height = self.variables.len();
        if let [index, _] = pipeline.variables[..] {
            self.variables.push((index.symbol, Known::sample(key, sources)));
        }
        self.variables.extend(pipeline.variables.last().map(|variable| (variable.symbol, element.clone())));
        let outer = (self.exits, std::mem::replace(&mut self.may_repeat, true));
        self.body(body, &element, guard)?;
        (self.exits, self.may_repeat) = outer;
        self.variables.truncate(height);
        Ok(())
    }
}
