//! A template's tree laid flat, so that a check can look outwards from any operand.

use wadi_template::syntax::{Arm, Block, Command, Keyword, Node, NodeId, Operand, Pipeline, Template, Term, Variable};
use wadi_template::{Span, Templates};

#[derive(Default)]
pub(crate) struct Outline<'t> {
    /// Every operand. Those inside parentheses come after their group.
    pub(crate) sites: Vec<Site<'t>>,
    pub(crate) bodies: Vec<Body<'t>>,
    pub(crate) declarations: Vec<Declaration<'t>>,
    pub(crate) texts: Vec<Span>,
    /// For each variable's symbol, its declarations that are in sight while the outline is being made.
    in_sight: Vec<Vec<usize>>,
    /// By node, the place in `sites`.
    by_node: Vec<Option<usize>>,
}

/// What becomes of a pipeline's value.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Purpose {
    Print,
    Variable,
    /// It heads an `if`, `with` or `range`.
    Block(Keyword),
    TemplateData,
    /// It stands in parentheses, at this place in the outline's sites.
    Group(usize),
}

/// An operand and all that stands around it.
#[derive(Clone, Copy)]
pub(crate) struct Site<'t> {
    pub(crate) operand: &'t Operand,
    pub(crate) pipeline: &'t Pipeline,
    pub(crate) stage: usize,
    /// Which of its command's arguments it is. A head is none.
    pub(crate) argument: Option<usize>,
    pub(crate) purpose: Purpose,
    /// The action, from delimiter to delimiter.
    pub(crate) tag: Span,
    /// The body that holds the action, and the action's or its block's place among that body's nodes.
    pub(crate) body: usize,
    pub(crate) node: usize,
    /// For a variable, its place in the outline's declarations.
    pub(crate) declaration: Option<usize>,
}

/// A template's own nodes, or those of one arm or `else`.
pub(crate) struct Body<'t> {
    pub(crate) nodes: &'t [Node],
    pub(crate) block: Option<&'t Block>,
    pub(crate) arm: Option<&'t Arm>,
    pub(crate) outer: Option<usize>,
    /// Whether it lies in a `define`, where the dot is what the caller gave.
    pub(crate) in_definition: bool,
}

pub(crate) struct Declaration<'t> {
    pub(crate) variable: Variable,
    pub(crate) pipeline: &'t Pipeline,
    pub(crate) purpose: Purpose,
    pub(crate) tag: Span,
    pub(crate) body: usize,
    pub(crate) node: usize,
    /// The declaration of the same name that this one hides.
    pub(crate) hides: Option<usize>,
    /// Where it is read for the last time.
    pub(crate) last_use: Option<Span>,
}

impl<'t> Site<'t> {
    pub(crate) fn command(&self) -> &'t Command {
        &self.pipeline.commands[self.stage]
    }

    /// The text whose value this site stands for: an argument, or the pipeline up to and including a command.
    pub(crate) fn span(&self) -> Span {
        if self.argument.is_some() { self.operand.span } else { self.pipeline.span_through(self.stage) }
    }

    /// Whether a field can simply be appended to its text.
    pub(crate) fn is_one_operand(&self) -> bool {
        self.span() == self.operand.span
    }

    /// A call as it has to be written in the place of this operand.
    pub(crate) fn in_its_place(&self, call: &str) -> String {
        if self.argument.is_some() { format!("({call})") } else { call.to_owned() }
    }

    /// Whether its value is what an action writes.
    pub(crate) fn is_printed(&self) -> bool {
        self.purpose == Purpose::Print && self.is_last()
    }

    /// Whether its value is the whole pipeline's.
    pub(crate) fn is_last(&self) -> bool {
        self.argument.is_none() && self.stage + 1 == self.pipeline.commands.len()
    }
}

/// From a node's first delimiter to its last.
pub(crate) fn extent(node: &Node) -> Span {
    match node {
        Node::Text(span) | Node::Break(span) | Node::Continue(span) => *span,
        Node::Action(action) => action.tag,
        Node::Block(block) => block.arms[0].head.tag.to(block.end),
        Node::Call(call) => call.tag,
    }
}

impl<'t> Outline<'t> {
    pub(crate) fn new(templates: &'t Templates) -> Self {
        Self::of(templates.iter())
    }

    /// The templates have to come from one text, in which all spans count.
    pub(crate) fn of(templates: impl Iterator<Item = &'t Template>) -> Self {
        let mut outline = Self::default();
        for template in templates {
            let in_definition = *template.name != *template.source.name.as_bytes();
            outline.add_body(Body { nodes: &template.body, block: None, arm: None, outer: None, in_definition });
        }
        outline
    }

    pub(crate) fn site(&self, node: NodeId) -> Option<Site<'t>> {
        Some(self.sites[(*self.by_node.get(node.index())?)?])
    }

    /// The site whose value is that of exactly this text.
    pub(crate) fn site_of(&self, span: Span) -> Option<Site<'t>> {
        self.sites.iter().find(|site| site.span() == span).copied()
    }

    /// The head of the command with exactly this text, or else the operand with it.
    pub(crate) fn command_at(&self, span: Span) -> Option<Site<'t>> {
        let heads = self.sites.iter().find(|site| site.argument.is_none() && site.command().span == span);
        heads.copied().or_else(|| self.around(span))
    }

    /// The site that an error at this span is about.
    pub(crate) fn blamed(&self, span: Span) -> Option<Site<'t>> {
        self.site_of(span).or_else(|| self.command_at(span))
    }

    /// The sites of the action that a declaration stands in.
    pub(crate) fn sites_of(&self, declaration: &Declaration<'t>) -> impl Iterator<Item = &Site<'t>> {
        let first = self.by_node[declaration.pipeline.commands[0].head.id.index()];
        self.sites[first.unwrap_or_default()..].iter().take_while(|site| site.tag == declaration.tag)
    }

    /// The innermost operand that takes in a span.
    pub(crate) fn around(&self, span: Span) -> Option<Site<'t>> {
        self.sites.iter().rfind(|site| site.operand.span.contains(span)).copied()
    }

    /// A body and then each one around it.
    pub(crate) fn outwards(&self, body: usize) -> impl Iterator<Item = &Body<'t>> {
        std::iter::successors(self.bodies.get(body), |body| self.bodies.get(body.outer?))
    }

    /// The `with` and `range` arms that have set the dot of a body, innermost first.
    pub(crate) fn dot_setters(&self, body: usize) -> impl Iterator<Item = (Keyword, &'t Arm)> {
        self.outwards(body)
            .filter_map(|body| Some((body.block?.keyword, body.arm?)))
            .filter(|(keyword, _)| *keyword != Keyword::If)
    }

    fn add_body(&mut self, body: Body<'t>) {
        let (index, nodes, in_definition, declared) =
            (self.bodies.len(), body.nodes, body.in_definition, self.declarations.len());
        self.bodies.push(body);
        for (position, node) in nodes.iter().enumerate() {
            match node {
                Node::Text(span) => self.texts.push(*span),
                Node::Action(action) => {
                    let purpose = if action.pipeline.variables.is_empty() { Purpose::Print } else { Purpose::Variable };
                    self.add_pipeline(&action.pipeline, purpose, action.tag, (index, position));
                }
                Node::Call(call) => {
                    call.pipeline
                        .iter()
                        .for_each(|data| self.add_pipeline(data, Purpose::TemplateData, call.tag, (index, position)));
                }
                Node::Block(block) => {
                    let before = self.declarations.len();
                    let inner = |nodes, arm| Body { nodes, block: Some(block), arm, outer: Some(index), in_definition };
                    for arm in &block.arms {
                        self.add_pipeline(
                            &arm.head.pipeline,
                            Purpose::Block(block.keyword),
                            arm.head.tag,
                            (index, position),
                        );
                        self.add_body(inner(&arm.body, Some(arm)));
                    }
                    block.otherwise.iter().for_each(|(_, nodes)| self.add_body(inner(nodes, None)));
                    self.forget_since(before);
                }
                Node::Break(_) | Node::Continue(_) => {}
            }
        }
        self.forget_since(declared);
    }

    fn forget_since(&mut self, first: usize) {
        for declaration in &self.declarations[first..] {
            self.in_sight[declaration.variable.symbol].pop_if(|newest| *newest >= first);
        }
    }

    fn newest(&self, variable: Variable) -> Option<usize> {
        self.in_sight.get(variable.symbol)?.last().copied()
    }

    fn add_pipeline(&mut self, pipeline: &'t Pipeline, purpose: Purpose, tag: Span, (body, node): (usize, usize)) {
        for (stage, command) in pipeline.commands.iter().enumerate() {
            for (position, operand) in command.operands().enumerate() {
                let declaration =
                    if let Term::Variable(variable) = operand.term { self.newest(variable) } else { None };
                if let Some(declaration) = declaration {
                    self.declarations[declaration].last_use = Some(operand.span);
                }
                let (index, argument) = (self.sites.len(), position.checked_sub(1));
                self.by_node.resize(self.by_node.len().max(operand.id.index() + 1), None);
                self.by_node[operand.id.index()] = Some(index);
                self.sites.push(Site { operand, pipeline, stage, argument, purpose, tag, body, node, declaration });
                if let Term::Group(inner) = &operand.term {
                    self.add_pipeline(inner, Purpose::Group(index), tag, (body, node));
                }
            }
        }
        for &variable in pipeline.variables.iter().filter(|_| !pipeline.assigns) {
            let hides = self.newest(variable);
            self.in_sight.resize_with(self.in_sight.len().max(variable.symbol + 1), Vec::new);
            self.in_sight[variable.symbol].push(self.declarations.len());
            self.declarations.push(Declaration { variable, pipeline, purpose, tag, body, node, hides, last_use: None });
        }
    }
}
