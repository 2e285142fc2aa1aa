//! Go's `regexp` package, with its syntax and its errors.

mod automaton;
mod class;
mod search;
mod syntax;

use std::borrow::Cow;
use std::ops::Range;
use std::rc::Rc;

use bstr::ByteSlice;
use wadi_template::strconv::{quote, runes};
use wadi_template::{Budget, Call, CallError, Limit, Str, limits};

use crate::go::strings::{append, decimal, eat, take_while};
use automaton::Automaton;
use search::Search;

/// Bytes in a pattern.
const MAX_PATTERN: usize = 16 << 10;
const STEPS_PER_PART: u64 = 10;
const STEPS_PER_PATTERN_BYTE: u64 = 200;
const STEPS_PER_FOLDED_BYTE: u64 = 2_000;
const STEPS_PER_UNICODE_CLASS: u64 = 10_000;
const STEPS_PER_SEARCH: u64 = 20;
const CACHED_PATTERNS: usize = 16;

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Error {
    /// Go refuses the pattern, in these words.
    Syntax(String),
    /// Go would take it, but Wadi does not.
    TooLarge,
    /// Unicode's classes lie in a module that has not been loaded.
    EngineIncomplete,
}

impl Error {
    fn syntax(problem: &str, part: &str) -> Self {
        Self::Syntax(format!("error parsing regexp: {problem}: `{part}`"))
    }

    /// The error as `regexp.MustCompile` panics with it.
    pub(crate) fn as_panic(&self, pattern: &Str) -> CallError {
        let Self::Syntax(message) = self else { return self.clone().into() };
        let awkward = |c: char| c == '`' || c == char::REPLACEMENT_CHARACTER || (c.is_ascii_control() && c != '\t');
        let shown = if pattern.lossy().contains(awkward) { quote(pattern) } else { format!("`{pattern}`") };
        format!("regexp: Compile({shown}): {message}").into()
    }
}

impl From<Error> for CallError {
    fn from(error: Error) -> Self {
        match error {
            Error::Syntax(message) => Self::Failed(message),
            Error::TooLarge => Self::Limit(Limit::Steps),
            Error::EngineIncomplete => Self::EngineIncomplete,
        }
    }
}

pub struct Regex {
    automaton: Automaton,
    names: Vec<Option<String>>,
}

/// Where each group of a match lies, the whole match first.
pub type Groups = [Option<Range<usize>>];

/// Text of a replacement, with the groups that the reference after it may mean.
type Piece<'t> = (&'t [u8], Vec<usize>);

/// The patterns used last, since a loop compiles the same few again and again.
#[derive(Default)]
struct Recent(Vec<(Str, Rc<Regex>)>);

impl Regex {
    pub fn new(pattern: &[u8], budget: &mut Budget) -> Result<Self, Error> {
        if pattern.len() > MAX_PATTERN || budget.spend(parsing_cost(pattern)).is_err() {
            return Err(Error::TooLarge);
        }
        let pattern = pattern
            .to_str()
            .map_err(|error| Error::syntax("invalid UTF-8", &pattern.split_at(error.valid_up_to()).1.to_str_lossy()))?;
        let (tree, names) = syntax::parse(pattern)?;
        let automaton = Automaton::new(&tree)?;
        budget.spend(automaton.parts as u64 * STEPS_PER_PART).map_err(|_| Error::TooLarge)?;
        Ok(Self { automaton, names })
    }

    pub(crate) fn cached(call: &mut Call<'_>, pattern: &Str) -> Result<Rc<Self>, Error> {
        if let Some((_, regex)) = call.state::<Recent>().0.iter().find(|(known, _)| known == pattern) {
            return Ok(regex.clone());
        }
        let regex = Rc::new(Self::new(pattern, call.budget())?);
        let Recent(recent) = call.state();
        recent.truncate(CACHED_PATTERNS - 1);
        recent.insert(0, (pattern.clone(), regex.clone()));
        Ok(regex)
    }

    /// The name of each group, the whole match first.
    pub fn names(&self) -> &[Option<String>] {
        &self.names
    }

    /// Visits the first `limit` matches that do not overlap.
    pub fn each_match(
        &self,
        text: &[u8],
        limit: usize,
        budget: &mut Budget,
        mut visit: impl FnMut(Range<usize>, &Groups) -> Result<(), Limit>,
    ) -> Result<(), Limit> {
        let haystack = Haystack::new(text)?;
        budget.spend(STEPS_PER_SEARCH + 4 * haystack.replaced.len() as u64)?;
        let mut search = Search::new(&self.automaton, self.names.len(), &haystack.text, budget)?;
        let (mut from, mut last_end, mut found) = (0, None, 0);
        while found < limit {
            let Some(whole) = search.find(from, budget)? else { break };
            from = whole.end + usize::from(whole.is_empty());
            // An empty match right after another match does not count.
            if last_end.replace(whole.end) != Some(whole.end) {
                found += 1;
                budget.spend(self.names.len() as u64 * 4)?;
                let groups: Vec<_> = search.groups().map(|group| group.map(|group| haystack.original(group))).collect();
                visit(haystack.original(whole), &groups)?;
            }
        }
        Ok(())
    }

    pub(crate) fn find_all(&self, text: &[u8], limit: usize, budget: &mut Budget) -> Result<Vec<Range<usize>>, Limit> {
        let mut matches = Vec::new();
        self.each_match(text, limit, budget, |whole, _| {
            matches.push(whole);
            limits::reserve_items(matches.len()).map(drop)
        })?;
        Ok(matches)
    }

    pub fn is_match(&self, text: &[u8], budget: &mut Budget) -> Result<bool, Limit> {
        Ok(!self.find_all(text, 1, budget)?.is_empty())
    }

    /// Replaces each match with `template`, in which `$1`, `$name` and `${name}` stand for groups.
    pub fn replace_all(&self, text: &[u8], template: &[u8], budget: &mut Budget) -> Result<Vec<u8>, Limit> {
        let pieces = self.read_template(template, budget)?;
        let (mut out, mut copied, mut work) = (Vec::new(), 0, budget.clone());
        self.each_match(text, usize::MAX, budget, |whole, groups| {
            work.spend(pieces.len() as u64)?;
            append(&mut out, &text[std::mem::replace(&mut copied, whole.end)..whole.start])?;
            pieces.iter().try_for_each(|(literal, candidates)| {
                append(&mut out, literal)?;
                let group = candidates.iter().find_map(|index| groups.get(*index)?.clone());
                append(&mut out, &text[group.unwrap_or_default()])
            })
        })?;
        budget.spend(budget.remaining().saturating_sub(work.remaining()))?;
        append(&mut out, &text[copied..])?;
        Ok(out)
    }

    fn read_template<'t>(&self, mut rest: &'t [u8], budget: &mut Budget) -> Result<Vec<Piece<'t>>, Limit> {
        let mut pieces = Vec::new();
        while !rest.is_empty() {
            budget.spend(10 + self.names.len() as u64)?;
            let literal = take_while(&mut rest, |byte| *byte != b'$');
            if !eat(&mut rest, "$") {
                pieces.push((literal, Vec::new()));
            } else if let Some(name) = take_reference(&mut rest) {
                pieces.push((literal, self.groups_called(name)));
            } else {
                eat(&mut rest, "$");
                pieces.extend([(literal, Vec::new()), (b"$", Vec::new())]);
            }
        }
        Ok(pieces)
    }

    fn groups_called(&self, name: &[u8]) -> Vec<usize> {
        match decimal(name).filter(|_| name == b"0" || !name.starts_with(b"0")) {
            Some(number) => number.try_into().into_iter().collect(),
            None => {
                (0..self.names.len()).filter(|at| self.names[*at].as_deref().map(str::as_bytes) == Some(name)).collect()
            }
        }
    }
}

/// Ignoring case and Unicode's classes each take a pass over large tables.
fn parsing_cost(pattern: &[u8]) -> u64 {
    let sets_fold = |flags: &[u8]| flags.iter().take_while(|flag| b"imsU".contains(flag)).any(|flag| *flag == b'i');
    let may_fold = pattern.split_str("(?").skip(1).any(sets_fold);
    let classes = pattern.array_windows().filter(|pair| matches!(pair, [b'\\', b'p' | b'P'])).count();
    let per_byte = if may_fold { STEPS_PER_FOLDED_BYTE } else { STEPS_PER_PATTERN_BYTE };
    (1 + pattern.len() as u64) * per_byte + classes as u64 * STEPS_PER_UNICODE_CLASS
}

/// The name after a `$`, which is as long as it can be: `$1x` means `${1x}`.
fn take_reference<'t>(text: &mut &'t [u8]) -> Option<&'t [u8]> {
    let mut rest = *text;
    let braced = eat(&mut rest, "{");
    let length = runes(rest).take_while(|(c, _)| c.is_alphanumeric() || *c == '_').map(|(_, bytes)| bytes.len()).sum();
    let name = rest.split_off(..length).filter(|name| !name.is_empty() && (!braced || eat(&mut rest, "}")))?;
    *text = rest;
    Some(name)
}

/// A text as Go's matcher sees it, with U+FFFD for each stray byte.
struct Haystack<'t> {
    text: Cow<'t, str>,
    /// Where those stand. Each is two bytes wider than what it replaced.
    replaced: Vec<usize>,
}

impl<'t> Haystack<'t> {
    fn new(bytes: &'t [u8]) -> Result<Self, Limit> {
        if let Ok(text) = bytes.to_str() {
            return Ok(Self { text: text.into(), replaced: Vec::new() });
        }
        let (mut text, mut replaced) = (String::new(), Vec::new());
        for (c, bytes) in runes(bytes) {
            if c.len_utf8() != bytes.len() {
                replaced.push(limits::reserve_text(text.len())?);
            }
            text.push(c);
        }
        Ok(Self { text: text.into(), replaced })
    }

    fn original(&self, range: Range<usize>) -> Range<usize> {
        let place = |at: usize| at - 2 * self.replaced.partition_point(|start| *start < at);
        place(range.start)..place(range.end)
    }
}
