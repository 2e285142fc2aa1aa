//! Reads Go's regular expression syntax, with Go's errors.

use super::Error;
use super::automaton::{Expression, Look};
use super::class::{self, Set};

/// Go's bound on the product of nested repeat counts.
const MAX_COUNT: u32 = 1000;
/// Go allows 1000 levels, but the compiler recurses on each.
const MAX_DEPTH: usize = 100;

#[derive(Clone, Copy, Default)]
pub(super) struct Flags {
    pub(super) fold_case: bool,
    multi_line: bool,
    dot_matches_newline: bool,
    lazy: bool,
}

/// An expression with the greatest product of repeat counts in it.
struct Piece(Expression, u32);

impl Piece {
    fn join(pieces: Vec<Self>, combine: fn(Vec<Expression>) -> Expression) -> Self {
        let count = pieces.iter().map(|piece| piece.1).max().unwrap_or(1);
        Self(combine(pieces.into_iter().map(|piece| piece.0).collect()), count)
    }
}

pub(super) struct Parser<'p> {
    whole: &'p str,
    pub(super) rest: &'p str,
    pub(super) flags: Flags,
    /// The name of each group, the whole match first.
    names: Vec<Option<String>>,
}

/// The expression and the names of its groups.
pub(super) fn parse(pattern: &str) -> Result<(Expression, Vec<Option<String>>), Error> {
    let mut parser = Parser { whole: pattern, rest: pattern, flags: Flags::default(), names: vec![None] };
    let Piece(expression, _) = parser.alternatives(0)?;
    if parser.rest.is_empty() { Ok((expression, parser.names)) } else { Err(Error::syntax("unexpected )", pattern)) }
}

impl<'p> Parser<'p> {
    pub(super) fn next(&mut self) -> Option<char> {
        let mut chars = self.rest.chars();
        let c = chars.next();
        self.rest = chars.as_str();
        c
    }

    pub(super) fn eat(&mut self, prefix: &str) -> bool {
        self.rest.strip_prefix(prefix).map(|rest| self.rest = rest).is_some()
    }

    /// Takes the text before `end`, and `end` itself.
    pub(super) fn until(&mut self, end: &str) -> Option<&'p str> {
        let (inside, rest) = self.rest.split_once(end)?;
        self.rest = rest;
        Some(inside)
    }

    /// An error about what was read since `start`.
    pub(super) fn fault(&self, problem: &'static str, start: &str) -> Error {
        Error::syntax(problem, start.strip_suffix(self.rest).unwrap_or(start))
    }

    fn alternatives(&mut self, depth: usize) -> Result<Piece, Error> {
        let mut branches = vec![self.sequence(depth)?];
        while self.eat("|") {
            branches.push(self.sequence(depth)?);
        }
        Ok(Piece::join(branches, Expression::Choice))
    }

    fn sequence(&mut self, depth: usize) -> Result<Piece, Error> {
        let mut pieces = Vec::new();
        let (mut last_repeat, mut stacked) = (None, 0);
        while !self.rest.is_empty() && !self.rest.starts_with(['|', ')']) {
            let start = self.rest;
            let Some((min, max)) = self.repeat_counts()? else {
                last_repeat = None;
                let before = pieces.len();
                self.atom(&mut pieces, depth)?;
                stacked = if pieces.len() == before { stacked } else { 0 };
                continue;
            };
            let greedy = self.eat("?") == self.flags.lazy;
            if let Some(first) = last_repeat.replace(start) {
                return Err(self.fault("invalid nested repetition operator", first));
            }
            let Piece(sub, inner) =
                pieces.pop().ok_or_else(|| self.fault("missing argument to repetition operator", start))?;
            let count = max.unwrap_or(min.max(1)) * inner;
            // A flag group between two operators lets them pile up on one atom.
            stacked += 1;
            if count > MAX_COUNT {
                return Err(self.fault("invalid repeat count", start));
            } else if stacked > 2 {
                return Err(Error::TooLarge);
            }
            pieces.push(Piece(Expression::Repeat { inner: Box::new(sub), min, max, greedy }, count.max(1)));
        }
        Ok(Piece::join(pieces, Expression::Sequence))
    }

    fn repeat_counts(&mut self) -> Result<Option<(u32, Option<u32>)>, Error> {
        for (operator, counts) in [("*", (0, None)), ("+", (1, None)), ("?", (0, Some(1)))] {
            if self.eat(operator) {
                return Ok(Some(counts));
            }
        }
        let start = self.rest;
        let Some((min, max, rest)) = braced_counts(start) else { return Ok(None) };
        self.rest = rest;
        if min > max.unwrap_or(min) || max.unwrap_or(min) > MAX_COUNT {
            return Err(self.fault("invalid repeat count", start));
        }
        Ok(Some((min, max)))
    }

    fn atom(&mut self, pieces: &mut Vec<Piece>, depth: usize) -> Result<(), Error> {
        if self.rest.starts_with('(') {
            pieces.extend(self.group(depth)?);
            return Ok(());
        }
        if self.eat(r"\Q") {
            let text = self.until(r"\E").unwrap_or_else(|| std::mem::take(&mut self.rest));
            pieces.extend(text.chars().map(|c| Piece(self.range(c, c).into(), 1)));
            return Ok(());
        }
        let Flags { multi_line, dot_matches_newline, .. } = self.flags;
        let looks = [
            ("^", if multi_line { Look::LineStart } else { Look::Start }),
            ("$", if multi_line { Look::LineEnd } else { Look::End }),
            (r"\A", Look::Start),
            (r"\z", Look::End),
            (r"\b", Look::WordBoundary),
            (r"\B", Look::NoWordBoundary),
        ];
        let expression = match looks.into_iter().find(|(spelling, _)| self.eat(spelling)) {
            Some((_, look)) => Expression::Look(look),
            None if self.eat(".") => class::any_but(if dot_matches_newline { "" } else { "\n\n" }).into(),
            None => self.set()?.into(),
        };
        pieces.push(Piece(expression, 1));
        Ok(())
    }

    fn set(&mut self) -> Result<Set, Error> {
        if self.rest.starts_with('[') {
            return self.bracketed();
        }
        match self.escaped_class()? {
            Some(set) => Ok(set),
            None => self.character(self.whole).map(|c| self.range(c, c)),
        }
    }

    /// A group, or nothing where the parentheses only set flags.
    fn group(&mut self, depth: usize) -> Result<Option<Piece>, Error> {
        let (start, outer) = (self.rest, self.flags);
        let index = self.names.len();
        let captures = if ["(?P<", "(?<"].into_iter().any(|opening| start != opening && self.eat(opening)) {
            let name = self.until(">").ok_or_else(|| Error::syntax("invalid named capture", start))?;
            if name.is_empty() || !name.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b'_') {
                return Err(self.fault("invalid named capture", start));
            }
            self.names.push(Some(name.to_owned()));
            true
        } else if self.eat("(?") {
            match self.read_flags() {
                Some(':') => false,
                Some(_) => return Ok(None),
                None => return Err(self.fault("invalid or unsupported Perl syntax", start)),
            }
        } else {
            self.names.push(None);
            self.eat("(")
        };
        if depth >= MAX_DEPTH {
            return Err(Error::TooLarge);
        }
        let Piece(sub, count) = self.alternatives(depth + 1)?;
        if !self.eat(")") {
            return Err(Error::syntax("missing closing )", self.whole));
        }
        self.flags = outer;
        let expression = if captures { Expression::Group(index, Box::new(sub)) } else { sub };
        Ok(Some(Piece(expression, count)))
    }

    /// Applies flags such as `i-s`, and gives the `:` or `)` that ends them.
    fn read_flags(&mut self) -> Option<char> {
        let (mut on, mut needs_flag) = (true, false);
        loop {
            let c = self.next()?;
            match c {
                'i' => self.flags.fold_case = on,
                'm' => self.flags.multi_line = on,
                's' => self.flags.dot_matches_newline = on,
                'U' => self.flags.lazy = on,
                '-' if on => on = false,
                ':' | ')' if !needs_flag => return Some(c),
                _ => return None,
            }
            needs_flag = c == '-';
        }
    }
}

/// `{n}`, `{n,}` or `{n,m}`, and what follows. Any other brace is an ordinary character.
fn braced_counts(text: &str) -> Option<(u32, Option<u32>, &str)> {
    let text = text.strip_prefix('{')?;
    let (inside, rest) = text.split_at(text.find(|c: char| !c.is_ascii_digit() && c != ',')?);
    let count = |digits: &str| {
        let malformed = digits.is_empty() || digits.contains(',') || (digits.len() > 1 && digits.starts_with('0'));
        (!malformed).then(|| digits.parse().unwrap_or(u32::MAX))
    };
    let (min, max) = inside.split_once(',').unwrap_or((inside, inside));
    Some((count(min)?, if max.is_empty() { None } else { Some(count(max)?) }, rest.strip_prefix('}')?))
}
