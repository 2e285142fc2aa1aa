//! Which parts of a template some runs have reached.

use super::Record;
use super::record::Way;
use crate::syntax::{Arm, Node, Operand, Pipeline, Template, Term};
use crate::{Span, Value};

/// The records of some runs of one set of templates, taken together.
#[derive(Clone, Copy)]
pub struct Coverage<'r>(pub &'r [&'r Record]);

impl<'r> Coverage<'r> {
    /// The tags of the actions that no run reached, in order. An `else` or an `end` by itself is no action.
    pub fn never_ran(self, template: &Template) -> Vec<Span> {
        let mut tags = Vec::new();
        let has_run = template.body.iter().find_map(first_pipeline).is_none_or(|first| self.began(first));
        self.gather(&template.body, has_run, &mut tags);
        tags
    }

    fn gather(self, nodes: &[Node], mut is_reached: bool, tags: &mut Vec<Span>) {
        for node in nodes {
            is_reached = first_pipeline(node).map_or(is_reached, |pipeline| self.began(pipeline));
            let tag = match node {
                Node::Text(_) => continue,
                Node::Action(action) => action.tag,
                Node::Call(call) => call.tag,
                Node::Break(tag) | Node::Continue(tag) => *tag,
                Node::Block(block) => {
                    for arm in &block.arms {
                        if !self.began(&arm.head.pipeline) {
                            tags.push(arm.head.tag);
                        }
                        self.gather(&arm.body, self.took(arm, Way::Body), tags);
                    }
                    if let Some((_, body)) = &block.otherwise {
                        self.gather(body, self.took(&block.arms[0], Way::Otherwise), tags);
                    }
                    continue;
                }
            };
            if !is_reached {
                tags.push(tag);
            }
            is_reached &= !matches!(node, Node::Break(_) | Node::Continue(_));
        }
    }

    fn took(self, arm: &Arm, way: Way) -> bool {
        self.0.iter().any(|record| record.took(arm, way))
    }

    pub(super) fn value(self, operand: &Operand) -> Option<&'r Value> {
        self.0.iter().find_map(|record| record.evaluated(operand))
    }

    pub(super) fn began(self, pipeline: &Pipeline) -> bool {
        self.value(&pipeline.commands[0].head).is_some()
    }

    /// Whether some operand was never evaluated, as happens after the decisive one of an `and` or an `or`.
    pub(super) fn has_gap(self, pipeline: &Pipeline) -> bool {
        !self.began(pipeline) || any_operand(pipeline, &|it| !it.is_literal() && self.value(it).is_none())
    }
}

fn first_pipeline(node: &Node) -> Option<&Pipeline> {
    match node {
        Node::Action(action) => Some(&action.pipeline),
        Node::Block(block) => Some(&block.arms[0].head.pipeline),
        Node::Call(call) => call.pipeline.as_ref(),
        Node::Text(_) | Node::Break(_) | Node::Continue(_) => None,
    }
}

/// Whether a test holds for any operand, those in parentheses too.
pub(super) fn any_operand(pipeline: &Pipeline, test: &dyn Fn(&Operand) -> bool) -> bool {
    let holds = |operand: &Operand| test(operand) || matches!(&operand.term, Term::Group(it) if any_operand(it, test));
    pipeline.commands.iter().any(|command| holds(&command.head) || command.arguments.iter().any(holds))
}

/// Takes a node with one of its pipelines, if it has any.
pub(super) type NodeTest<'a> = &'a mut dyn FnMut(&Node, Option<&Pipeline>) -> bool;

/// Whether a test holds for any node but text, at any depth.
pub(super) fn any_node(nodes: &[Node], test: NodeTest<'_>) -> bool {
    nodes.iter().any(|node| match node {
        Node::Text(_) => false,
        Node::Block(block) => {
            block.arms.iter().any(|arm| test(node, Some(&arm.head.pipeline)) || any_node(&arm.body, test))
                || block.otherwise.as_ref().is_some_and(|(_, body)| any_node(body, test))
        }
        _ => test(node, first_pipeline(node)),
    })
}
