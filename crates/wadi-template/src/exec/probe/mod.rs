//! Finds the faults of the branches that did not run.
//!
//! One walk enters every body once. A call that ran is not made again, but gives what was recorded. A body that the
//! data does not lead to is *guarded* by its conditions: it runs only if what they were made from is different, so in
//! it each value from the same sources keeps only its type. A fault counts unless it may be due to a made-up value.

mod blocks;
mod calls;
mod known;
mod operands;

use known::{Known, Sources, TYPE_TEST, source_at, source_named};

use super::coverage::{any_node, any_operand};
use super::{Coverage, Evaluated, ExecError, Fault, Machine, Options, Record};
use crate::limits::deeper;
use crate::syntax::{Node, Operand, Pipeline, ROOT_VARIABLE, Spot, Template, TemplateCall, Term};
use crate::{Budget, Function, Span, States, Templates, Ty, Value, types};

/// A probe stops after this many faults.
const MAX_FAULTS: usize = 20;

/// What a probe has to know of a function, beyond its signature.
#[derive(Clone, Copy, PartialEq)]
#[non_exhaustive]
pub enum Nature {
    /// Its result follows from its arguments.
    Pure,
    /// The type of its result follows from those of its arguments, which are numbers.
    Arithmetic,
    /// It tells a value's type, which a branch may then rely on.
    TypeTest,
    /// It changes a map that it is given.
    Mutating,
    /// It reads data, and gives an empty value where there is none. Its result has this type.
    Reading(Ty),
    /// It is never called: it depends on its host, takes long, or fails on purpose. Its result has this type.
    Opaque(Ty),
}

/// A search for what would fail in the parts of some templates that never ran.
#[derive(Clone, Copy)]
pub struct Probe<'a> {
    templates: &'a Templates,
    coverage: Coverage<'a>,
    nature: fn(&Function) -> Nature,
    is_given_data: bool,
}

impl<'a> Probe<'a> {
    /// None if everything ran. `is_given_data` says whether a file's own dot holds anything.
    pub fn new(
        templates: &'a Templates,
        coverage: Coverage<'a>,
        nature: fn(&Function) -> Nature,
        is_given_data: bool,
    ) -> Option<Self> {
        let probe = Self { templates, coverage, nature, is_given_data };
        let mut is_gap = |node: &Node, pipeline: Option<&Pipeline>| {
            pipeline.is_some_and(|pipeline| coverage.has_gap(pipeline))
                || matches!(node, Node::Call(call) if templates.numbered(call.number).is_none())
        };
        templates.iter().any(|template| any_node(&template.body, &mut is_gap)).then_some(probe)
    }

    /// The faults, with the values that explain them. At the end of the budget, it gives those found so far.
    #[inline(never)]
    pub fn run(self, options: Options, states: &mut States, budget: &mut Budget) -> (Vec<ExecError>, Record) {
        let Some(first) = self.templates.iter().next() else { return Default::default() };
        let mut prober = Prober {
            machine: Machine::new(self.templates, first, options, states, budget),
            probe: self,
            faults: Vec::new(),
            variables: Vec::new(),
            is_assigned: vec![false; self.templates.numbering.variables.len()],
            maps_change: false,
            guard: 0,
            exits: 0,
            may_repeat: false,
            visited: Vec::new(),
        };
        prober.survey();
        _ = prober.all_templates();
        *budget = prober.machine.budget;
        (prober.faults, prober.machine.record)
    }
}

/// Its methods fail only at a limit.
struct Prober<'t, 'h> {
    machine: Machine<'t, 'h>,
    probe: Probe<'t>,
    faults: Vec<ExecError>,
    /// Those in sight, with their symbols.
    variables: Vec<(usize, Known)>,
    /// By symbol, whether some `=` may give it a value of any type.
    is_assigned: Vec<bool>,
    /// Whether some call may put anything into a map.
    maps_change: bool,
    /// The sources of the conditions that have to change for this body to run.
    guard: Sources,
    /// Those of the conditions of each earlier `break` and `continue` of the loop.
    exits: Sources,
    /// Whether this body may have run several times, so that its recorded values need not belong together.
    may_repeat: bool,
    /// Each template that the walk has entered, and whether it is still inside.
    visited: Vec<(&'t Template, bool)>,
}

impl<'t> Prober<'t, '_> {
    fn survey(&mut self) {
        let Probe { templates, nature, .. } = self.probe;
        let mutates = |it: &Operand| matches!(&it.term, Term::Function(it) if nature(it.function) == Nature::Mutating);
        for template in templates.iter() {
            any_node(&template.body, &mut |_, pipeline| {
                let Some(pipeline) = pipeline else { return false };
                for variable in &pipeline.variables {
                    self.is_assigned[variable.symbol] |= pipeline.assigns;
                }
                self.maps_change |= any_operand(pipeline, &mutates);
                false
            });
        }
    }

    /// The files first, as their calls tell what the definitions are given.
    fn all_templates(&mut self) -> Evaluated<()> {
        let templates = self.probe.templates;
        for files in [true, false] {
            for template in templates.iter().filter(|it| (*it.name == *it.source.name.as_bytes()) == files) {
                self.machine.spend(self.visited.len())?;
                if !self.visited.iter().any(|(other, _)| std::ptr::eq(*other, template)) {
                    let is_empty = files && !self.probe.is_given_data;
                    let dot = if is_empty { Known::constant(Value::Nil, source_named(b"$")) } else { Known::default() };
                    self.template(template, dot)?;
                }
            }
            self.may_repeat = true;
        }
        Ok(())
    }

    fn template(&mut self, template: &'t Template, dot: Known) -> Evaluated<()> {
        let (caller, position) = (std::mem::replace(&mut self.machine.template, template), self.visited.len());
        let variables = std::mem::replace(&mut self.variables, vec![(ROOT_VARIABLE, dot.clone())]);
        self.visited.push((template, true));
        self.body(&template.body, &dot, 0)?;
        (self.machine.template, self.variables, self.visited[position].1) = (caller, variables, false);
        Ok(())
    }

    fn descend(&mut self) -> Evaluated<()> {
        self.machine.depth = deeper(self.machine.depth).map_err(|limit| self.machine.exceed(limit))?;
        Ok(())
    }

    fn body(&mut self, nodes: &'t [Node], dot: &Known, guard: Sources) -> Evaluated<()> {
        let (height, outer) = (self.variables.len(), self.guard);
        self.descend()?;
        self.guard |= guard;
        for node in nodes {
            match node {
                _ if self.faults.len() >= MAX_FAULTS => break,
                _ if !self.matters(node)? => {}
                Node::Action(action) => {
                    let is_channel = matches!(self.pipeline(&action.pipeline, dot)?.slot.value, Value::Chan(_));
                    if is_channel && action.pipeline.variables.is_empty() {
                        self.report(Fault::CannotPrint { ty: &types::INT64_CHAN }, action.pipeline.span);
                    }
                }
                Node::Block(block) => self.block(block, dot)?,
                Node::Call(call) => self.call_template(call, dot)?,
                Node::Break(_) | Node::Continue(_) => self.exits |= self.guard,
                Node::Text(_) => {}
            }
        }
        self.variables.truncate(height);
        self.machine.depth -= 1;
        self.guard = outer;
        Ok(())
    }

    /// Whether a node has something that never ran, or bears on what comes after it.
    fn matters(&mut self, node: &Node) -> Evaluated<bool> {
        let (coverage, mut looked_at) = (self.probe.coverage, 0);
        let matters = matches!(node, Node::Action(action) if !action.pipeline.variables.is_empty())
            || any_node(std::slice::from_ref(node), &mut |node, pipeline| {
                looked_at += 1;
                matches!(node, Node::Call(_)) || pipeline.is_none_or(|pipeline| coverage.has_gap(pipeline))
            });
        self.machine.spend(1 + 2 * looked_at * coverage.0.len())?;
        Ok(matters)
    }

    fn call_template(&mut self, call: &'t TemplateCall, dot: &Known) -> Evaluated<()> {
        self.machine.spot = Spot::Call(call);
        self.machine.spend(self.visited.len())?;
        let Some(template) = self.probe.templates.numbered(call.number) else {
            self.report(Fault::UndefinedTemplate { name: call.name.clone() }, call.name_span);
            return Ok(());
        };
        let mut data = match &call.pipeline {
            Some(pipeline) => self.pipeline(pipeline, dot)?,
            None => Known::constant(Value::Nil, 0),
        };
        data.sources |= source_at(call.tag.start);
        if !self.visited.iter().any(|(other, is_open)| *is_open && std::ptr::eq(*other, template)) {
            let may_repeat = std::mem::replace(&mut self.may_repeat, true);
            self.template(template, data)?;
            self.may_repeat = may_repeat;
        }
        Ok(())
    }

    /// What is known of a value inside the body that the walk is in.
    fn under_guard(&self, known: Known) -> Known {
        let guard = self.guard | self.exits;
        match known.sources & guard & !TYPE_TEST {
            0 if known.is_dynamic && self.maps_change => Known::unknown(known.sources),
            0 => known,
            _ if guard & TYPE_TEST != 0 => Known::unknown(known.sources),
            _ => known.doubted(),
        }
    }

    fn report(&mut self, fault: Fault, span: Span) {
        self.keep(*self.machine.fail(fault, span));
    }

    /// A definition is walked once for each call of it.
    fn keep(&mut self, error: ExecError) {
        if !self.faults.iter().any(|other| other.span == error.span && other.source.name == error.source.name) {
            self.faults.push(error);
        }
    }
}
