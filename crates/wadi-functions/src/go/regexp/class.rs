//! The parts of a pattern that stand for one character: escapes and classes.

use std::sync::LazyLock;

use regex_syntax::hir::ClassUnicodeRange;

use super::Error;
use super::syntax::Parser;
use crate::go::unicode::{to_lower, to_upper};
use crate::rare::Request;

pub(super) use regex_syntax::hir::ClassUnicode as Set;

const BAD_RANGE: &str = "invalid character class range";

/// Each class as the ends of its ranges.
const POSIX: [(&str, &str); 14] = [
    ("alnum", "09AZaz"),
    ("alpha", "AZaz"),
    ("ascii", "\0\x7f"),
    ("blank", "\t\t  "),
    ("cntrl", "\0\x1f\x7f\x7f"),
    ("digit", "09"),
    ("graph", "!~"),
    ("lower", "az"),
    ("print", " ~"),
    ("punct", "!/:@[`{~"),
    ("space", "\t\r  "),
    ("upper", "AZ"),
    ("word", "09AZ__az"),
    ("xdigit", "09AFaf"),
];
const PERL: [(&str, &str, &str); 3] =
    [(r"\d", r"\D", "09"), (r"\s", r"\S", "\t\n\x0c\r  "), (r"\w", r"\W", "09AZ__az")];

/// Each character that equals another when case is ignored, with the one that stands for them all.
static FOLDS: LazyLock<Vec<(char, char)>> = LazyLock::new(|| {
    let cased = ('A'..='\u{1e943}').filter(|c| !matches!(c, 'İ' | 'ı'));
    cased.map(|c| (c, to_lower(to_upper(c)))).filter(|(c, folded)| c != folded).collect()
});

/// Every character outside the ranges with these ends.
pub(super) fn any_but(ends: &str) -> Set {
    let mut set = from_ends(ends);
    set.negate();
    set
}

pub(super) fn holds(set: &Set, c: char) -> bool {
    let ranges = set.ranges();
    ranges.get(ranges.partition_point(|range| range.end() < c)).is_some_and(|range| range.start() <= c)
}

fn from_ends(ends: &str) -> Set {
    let pairs = ends.chars().step_by(2).zip(ends.chars().skip(1).step_by(2));
    Set::new(pairs.map(|(low, high)| ClassUnicodeRange::new(low, high)))
}

fn add_other_cases(set: &mut Set) {
    for towards_folded in [true, false] {
        let pairs = FOLDS.iter().map(|&(c, folded)| if towards_folded { (c, folded) } else { (folded, c) });
        let others =
            Set::new(pairs.filter(|(from, _)| holds(set, *from)).map(|(_, to)| ClassUnicodeRange::new(to, to)));
        set.union(&others);
    }
}

fn unicode_class(name: &str) -> Result<Option<Set>, Error> {
    let ranges: Option<Vec<_>> = Request::UnicodeClass(name).ask().map_err(|_| Error::EngineIncomplete)?;
    Ok(ranges.map(|ranges| Set::new(ranges.into_iter().map(|(low, high)| ClassUnicodeRange::new(low, high)))))
}

impl Parser<'_> {
    fn adjusted(&self, mut set: Set, negated: bool) -> Set {
        if self.flags.fold_case {
            add_other_cases(&mut set);
        }
        if negated {
            set.negate();
        }
        set
    }

    pub(super) fn range(&self, low: char, high: char) -> Set {
        self.adjusted(Set::new([ClassUnicodeRange::new(low, high)]), false)
    }

    pub(super) fn bracketed(&mut self) -> Result<Set, Error> {
        let start = self.rest;
        self.eat("[");
        let negated = self.eat("^");
        let mut set = self.member(start)?;
        while !self.eat("]") {
            set.union(&self.member(start)?);
        }
        if negated {
            set.negate();
        }
        Ok(set)
    }

    fn member(&mut self, class: &str) -> Result<Set, Error> {
        let start = self.rest;
        if let Some((name, rest)) = start.strip_prefix("[:").and_then(|inside| inside.split_once(":]")) {
            self.rest = rest;
            let plain = name.strip_prefix('^').unwrap_or(name);
            let (_, ends) =
                POSIX.iter().find(|(known, _)| *known == plain).ok_or_else(|| self.fault(BAD_RANGE, start))?;
            return Ok(self.adjusted(from_ends(ends), plain != name));
        }
        if let Some(set) = self.escaped_class()? {
            return Ok(set);
        }
        let low = self.character(class)?;
        let is_range = self.rest.len() > 1 && !self.rest.starts_with("-]") && self.eat("-");
        let high = if is_range { self.character(class)? } else { low };
        if high < low { Err(self.fault(BAD_RANGE, start)) } else { Ok(self.range(low, high)) }
    }

    /// `\d`, `\pL`, `\P{Greek}` and their like.
    pub(super) fn escaped_class(&mut self) -> Result<Option<Set>, Error> {
        let start = self.rest;
        for (members, others, ends) in PERL {
            if self.eat(members) || self.eat(others) {
                return Ok(Some(self.adjusted(from_ends(ends), start.starts_with(others))));
            }
        }
        if !self.eat(r"\p") && !self.eat(r"\P") {
            return Ok(None);
        }
        let name = match self.next() {
            Some('{') => self.until("}").ok_or_else(|| Error::syntax(BAD_RANGE, start))?.to_owned(),
            letter => letter.map(String::from).unwrap_or_default(),
        };
        let plain = name.strip_prefix('^').unwrap_or(&name);
        let set = unicode_class(plain)?.ok_or_else(|| self.fault(BAD_RANGE, start))?;
        Ok(Some(self.adjusted(set, start.starts_with(r"\P") != (plain != name))))
    }

    /// One character, escaped or not. The pattern can end here only inside `class`.
    pub(super) fn character(&mut self, class: &str) -> Result<char, Error> {
        let start = self.rest;
        match self.next() {
            None => Err(Error::syntax("missing closing ]", class)),
            Some('\\') if self.rest.is_empty() => Err(Error::syntax("trailing backslash at end of expression", "")),
            Some('\\') => self.escape().ok_or_else(|| self.fault("invalid escape sequence", start)),
            Some(c) => Ok(c),
        }
    }

    fn escape(&mut self) -> Option<char> {
        let octal_follows = |parser: &Self| parser.rest.starts_with(|c: char| c.is_digit(8));
        let code = match self.next()? {
            // A lone digit would be a back reference.
            first @ '0'..='7' if first == '0' || octal_follows(self) => {
                let mut code = first.to_digit(8)?;
                for _ in 0..2 {
                    if octal_follows(self) {
                        code = code * 8 + self.next()?.to_digit(8)?;
                    }
                }
                code
            }
            'x' if self.eat("{") => {
                let mut code = self.next()?.to_digit(16)?;
                while !self.eat("}") {
                    code = Some(code * 16 + self.next()?.to_digit(16)?).filter(|code| *code <= char::MAX.into())?;
                }
                code
            }
            'x' => {
                let (high, low) = (self.next()?, self.next()?);
                high.to_digit(16)? * 16 + low.to_digit(16)?
            }
            'a' => 7,
            'f' => 12,
            'n' => 10,
            'r' => 13,
            't' => 9,
            'v' => 11,
            c if c.is_ascii() && !c.is_ascii_alphanumeric() => c.into(),
            _ => return None,
        };
        Some(char::from_u32(code).unwrap_or(char::REPLACEMENT_CHARACTER))
    }
}
