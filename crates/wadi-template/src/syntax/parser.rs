//! Reads text, actions and blocks. What stands inside an action is read in `expression`.

use std::rc::Rc;

use fnv::FnvHashMap;

use super::scope::Scope;
use super::{Action, Arm, Block, Delimiters, Keyword, Mistake, Node, ParseError, Source, Template, TemplateCall};
use super::{Token, TokenKind, tokens};
use crate::limits::{MAX_SOURCE, deeper};
use crate::strconv::unquote;
use crate::templates::Numbering;
use crate::{Function, Language, Limit, Span, Str};

/// Finds a function by the name that a template calls. Go's builtins answer where it finds none.
pub type FunctionLookup<'a> = &'a dyn Fn(&str) -> Option<&'static Function>;

pub(super) type Parsed<T> = Result<T, Box<ParseError>>;

pub(crate) struct Parser<'a> {
    pub(super) source: &'a Rc<Source>,
    pub(super) functions: FunctionLookup<'a>,
    language: Language,
    pub(super) numbering: &'a mut Numbering,
    pub(super) scope: Scope,
    tokens: Vec<Token>,
    lexer_mistake: Option<Mistake>,
    pub(super) position: usize,
    /// The last token that was looked at.
    furthest: usize,
    /// The left delimiter of the latest action.
    opening: Span,
    depth: usize,
    defined: FnvHashMap<usize, Template>,
}

/// What ends a run of nodes.
enum Ending {
    End(Span),
    Else(Span),
    /// `else if` or `else with`, read up to that second keyword.
    ElseChain(Span),
    Text,
}

enum Item {
    Node(Node),
    Definition,
    Ending(Ending),
}

impl<'a> Parser<'a> {
    /// The templates of one text, by the number of their name.
    pub(crate) fn parse(
        source: &'a Rc<Source>,
        delimiters: Delimiters<'_>,
        functions: FunctionLookup<'a>,
        language: Language,
        numbering: &'a mut Numbering,
    ) -> Parsed<FnvHashMap<usize, Template>> {
        let fits = source.text.len() <= MAX_SOURCE;
        let (tokens, lexer_mistake) = tokens(if fits { &source.text } else { "" }, delimiters);
        numbering.variables.of(b"$");
        let (scope, opening, defined) = Default::default();
        let mut parser = Self {
            source,
            functions,
            language,
            numbering,
            scope,
            tokens,
            lexer_mistake,
            position: 0,
            furthest: 0,
            opening,
            depth: 0,
            defined,
        };
        if !fits {
            return Err(parser.error(Mistake::Limit(Limit::Source), Span::at(0)));
        }
        match parser.nodes()? {
            (body, Ending::Text) => parser.add(source.name.as_str().into(), Span::at(0), body)?,
            (_, Ending::End(tag)) => return Err(parser.error(Mistake::Stray(Keyword::End), tag)),
            (_, Ending::Else(tag) | Ending::ElseChain(tag)) => {
                return Err(parser.error(Mistake::Stray(Keyword::Else), tag));
            }
        }
        Ok(parser.defined)
    }

    pub(super) fn peek(&mut self) -> Token {
        self.furthest = self.furthest.max(self.position);
        self.tokens[self.position]
    }

    /// The last token is given again and again.
    pub(super) fn next(&mut self) -> Token {
        let token = self.peek();
        self.position = (self.position + 1).min(self.tokens.len() - 1);
        token
    }

    pub(super) fn peek_past_space(&mut self) -> Token {
        while self.peek().kind == TokenKind::Space {
            self.next();
        }
        self.peek()
    }

    pub(super) fn next_past_space(&mut self) -> Token {
        self.peek_past_space();
        self.next()
    }

    pub(super) fn text(&self, span: Span) -> &'a str {
        span.of(&self.source.text)
    }

    pub(super) fn error(&self, mistake: Mistake, span: Span) -> Box<ParseError> {
        let line = self.source.line(self.tokens[self.furthest].span.start);
        Box::new(ParseError {
            mistake,
            span,
            opening: self.opening,
            source: self.source.clone(),
            line,
            started_on: None,
        })
    }

    pub(super) fn unexpected(&self, token: Token, context: &'static str) -> Box<ParseError> {
        let (TokenKind::Error, Some(mistake)) = (token.kind, &self.lexer_mistake) else {
            return self.error(Mistake::Unexpected(token.kind, context), token.span);
        };
        let mut error = self.error(mistake.clone(), token.span);
        error.started_on =
            Some(self.source.line(self.opening.start)).filter(|&line| self.scope.in_action && line != error.line);
        error
    }

    /// Runs `parse` one level further in.
    pub(super) fn nested<T>(&mut self, span: Span, parse: impl FnOnce(&mut Self) -> Parsed<T>) -> Parsed<T> {
        self.depth = deeper(self.depth).map_err(|limit| self.error(Mistake::Limit(limit), span))?;
        let parsed = parse(self)?;
        self.depth -= 1;
        Ok(parsed)
    }

    pub(super) fn string(&self, token: Token) -> Parsed<Str> {
        unquote(self.text(token.span)).ok_or_else(|| self.error(Mistake::BadEscape, token.span))
    }

    /// Takes the right delimiter, and gives the span of the whole tag.
    fn close(&mut self, context: &'static str) -> Parsed<Span> {
        let token = self.next_past_space();
        if token.kind == TokenKind::Close {
            Ok(self.opening.to(token.span))
        } else {
            Err(self.unexpected(token, context))
        }
    }

    fn nodes(&mut self) -> Parsed<(Vec<Node>, Ending)> {
        let mut nodes = Vec::new();
        loop {
            let token = self.next();
            match token.kind {
                TokenKind::End => return Ok((nodes, Ending::Text)),
                TokenKind::Text => nodes.push(Node::Text(token.span)),
                TokenKind::Open => {
                    (self.opening, self.scope.in_action) = (token.span, true);
                    let item = self.tag()?;
                    self.scope.in_action = false;
                    match item {
                        Item::Node(node) => nodes.push(node),
                        Item::Definition => {}
                        Item::Ending(ending) => return Ok((nodes, ending)),
                    }
                }
                _ => return Err(self.unexpected(token, "input")),
            }
        }
    }

    fn tag(&mut self) -> Parsed<Item> {
        let keyword = match self.peek_past_space().kind {
            TokenKind::Keyword(Keyword::Define) if self.depth > 0 => None,
            TokenKind::Keyword(keyword) if keyword != Keyword::Nil => Some(keyword),
            _ => None,
        };
        let Some(keyword) = keyword else { return Ok(Item::Node(Node::Action(self.action("command")?))) };
        self.next();
        Ok(match keyword {
            Keyword::End => Item::Ending(Ending::End(self.close("end")?)),
            Keyword::Else => Item::Ending(match self.peek_past_space() {
                Token { kind: TokenKind::Keyword(second @ (Keyword::If | Keyword::With)), span }
                    if second == Keyword::If || !self.language.lacks_else_with =>
                {
                    Ending::ElseChain(self.opening.to(span))
                }
                _ => Ending::Else(self.close("else")?),
            }),
            Keyword::Break => Item::Node(Node::Break(self.loop_exit(keyword, "{{break}}")?)),
            Keyword::Continue => Item::Node(Node::Continue(self.loop_exit(keyword, "{{continue}}")?)),
            Keyword::Define => self.define().map(|()| Item::Definition)?,
            Keyword::Template | Keyword::Block => Item::Node(Node::Call(self.call(keyword)?)),
            _ => Item::Node(Node::Block(self.nested(self.opening, |parser| parser.block(keyword))?)),
        })
    }

    fn action(&mut self, context: &'static str) -> Parsed<Action> {
        let (pipeline, close) = self.pipeline(context, TokenKind::Close)?;
        Ok(Action { tag: self.opening.to(close), pipeline })
    }

    fn loop_exit(&mut self, keyword: Keyword, context: &'static str) -> Parsed<Span> {
        let tag = self.close(context)?;
        if self.scope.loops > 0 { Ok(tag) } else { Err(self.error(Mistake::OutsideRange(keyword), tag)) }
    }

    #[inline(never)]
    fn block(&mut self, keyword: Keyword) -> Parsed<Box<Block>> {
        let in_sight = self.scope.count();
        let is_loop = usize::from(keyword == Keyword::Range);
        let mut block = Box::new(Block { keyword, arms: Vec::with_capacity(1), otherwise: None, end: Span::default() });
        let mut ending;
        loop {
            let head = self.action(keyword.word())?;
            let body;
            self.scope.loops += is_loop;
            (body, ending) = self.nodes()?;
            self.scope.loops -= is_loop;
            block.arms.push(Arm { head, body });
            if !matches!(ending, Ending::ElseChain(_)) || self.peek().kind != TokenKind::Keyword(keyword) {
                break;
            }
            self.next();
        }
        if let Ending::Else(tag) | Ending::ElseChain(tag) = ending {
            let body;
            (body, ending) = self.nodes()?;
            block.otherwise = Some((tag, body));
        }
        block.end = self.end_of(block.arms[0].head.tag, ending, Mistake::SecondElse)?;
        self.scope.keep_first(in_sight);
        Ok(block)
    }

    /// The `end` tag of what began at `start`.
    fn end_of(&self, start: Span, ending: Ending, on_else: Mistake) -> Parsed<Span> {
        match ending {
            Ending::End(tag) => Ok(tag),
            Ending::Else(tag) | Ending::ElseChain(tag) => Err(self.error(on_else, tag)),
            Ending::Text => Err(self.error(Mistake::MissingEnd, start)),
        }
    }

    fn template_name(&mut self, context: &'static str) -> Parsed<(Str, Span)> {
        let token = self.next_past_space();
        if token.kind == TokenKind::String {
            Ok((self.string(token)?, token.span))
        } else {
            Err(self.unexpected(token, context))
        }
    }

    fn define(&mut self) -> Parsed<()> {
        const CONTEXT: &str = "define clause";
        self.scope.in_action = false;
        let (name, _) = self.template_name(CONTEXT)?;
        let tag = self.close(CONTEXT)?;
        self.definition(name, tag, CONTEXT)
    }

    #[inline(never)]
    fn call(&mut self, keyword: Keyword) -> Parsed<Box<TemplateCall>> {
        let defines = keyword == Keyword::Block;
        let context = if defines { "block clause" } else { "template clause" };
        let (name, name_span) = self.template_name(context)?;
        let (tag, pipeline) = if !defines && self.peek_past_space().kind == TokenKind::Close {
            (self.close(context)?, None)
        } else {
            self.action(context).map(|action| (action.tag, Some(action.pipeline)))?
        };
        if defines {
            self.definition(name.clone(), tag, context)?;
        }
        let number = self.numbering.templates.of(&name);
        Ok(Box::new(TemplateCall { tag, name, name_span, pipeline, number }))
    }

    fn definition(&mut self, name: Str, tag: Span, context: &'static str) -> Parsed<()> {
        let outer = std::mem::take(&mut self.scope);
        let (body, ending) = self.nested(tag, Self::nodes)?;
        self.end_of(tag, ending, Mistake::ElseIn(context))?;
        self.scope = outer;
        self.add(name, tag, body)
    }

    fn add(&mut self, name: Str, tag: Span, body: Vec<Node>) -> Parsed<()> {
        let number = self.numbering.templates.of(&name);
        let template = Template { name, source: self.source.clone(), body };
        if self.defined.get(&number).is_none_or(Template::is_empty) {
            self.defined.insert(number, template);
        } else if !template.is_empty() {
            return Err(self.error(Mistake::Redefined(template.name.lossy().into_owned()), tag));
        }
        Ok(())
    }
}
