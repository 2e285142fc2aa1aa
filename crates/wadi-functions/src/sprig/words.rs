//! The word rules behind `snakecase`, `camelcase`, `wrap` and `abbrev`.

use bstr::{ByteSlice, ByteVec};
use wadi_template::strconv;

use crate::go::strings::{eat, runes};
use crate::go::unicode::{is_ideograph, is_letter, is_punct, is_upper, to_lower, to_upper};

#[derive(Clone, Copy, PartialEq, Eq)]
enum Kind {
    Connector,
    Punctuation,
    Capitalized,
    Lower,
    Number,
    Other,
}

fn is_connector(c: char) -> bool {
    c == '-' || c == '_' || c.is_whitespace()
}

fn kind_of(c: char) -> Kind {
    match c {
        _ if is_connector(c) => Kind::Connector,
        _ if is_punct(c) => Kind::Punctuation,
        _ if is_upper(c) => Kind::Capitalized,
        _ if is_letter(c) && !is_ideograph(c) => Kind::Lower,
        _ if c.is_numeric() => Kind::Number,
        _ => Kind::Other,
    }
}

/// Splits `HTTPServer2` into `HTTP`, `Server` and `2`.
fn words(mut text: &[char]) -> Vec<(Kind, &[char])> {
    let mut found = Vec::new();
    while let Some((&first, rest)) = text.split_first() {
        let run = |kind| rest.iter().take_while(|c| kind_of(**c) == kind).count();
        let kind = kind_of(first);
        let more = match (kind, run(kind)) {
            (Kind::Capitalized, 0) => run(Kind::Lower),
            // The last capital of a run starts the next word.
            (Kind::Capitalized, more) if rest.get(more).is_some_and(|c| kind_of(*c) == Kind::Lower) => more - 1,
            (Kind::Punctuation, _) => rest.iter().take_while(|c| is_punct(**c)).count(),
            (_, more) => more,
        };
        found.extend(text.split_off(..=more).map(|word| (kind, word)));
    }
    found
}

/// Lower-case words with `connector` between them. Digits stay with the letters after them, or else those before.
pub(super) fn connect(text: &[u8], connector: char) -> Vec<u8> {
    // A stray byte goes with the character after it.
    let is_sound = |c: &char| *c != char::REPLACEMENT_CHARACTER;
    let characters: Vec<char> = runes(text).filter(is_sound).collect();
    let mut originals = strconv::runes(text);
    let words = words(&characters);
    let separates = |kind| matches!(kind, Kind::Connector | Kind::Punctuation);
    let (mut out, mut before, mut after_number) = (Vec::new(), Kind::Connector, false);
    for (at, &(kind, word)) in words.iter().enumerate() {
        let letters_follow = words.get(at + 1).is_some_and(|(next, _)| *next == Kind::Lower);
        let continues = after_number && matches!(kind, Kind::Lower | Kind::Number);
        if !(separates(before) || separates(kind) || continues || (kind == Kind::Number && !letters_follow)) {
            out.push_char(connector);
        }
        let mut left = word.len();
        while left > 0
            && let Some((c, bytes)) = originals.next()
        {
            left -= usize::from(is_sound(&c));
            match kind {
                Kind::Connector if is_connector(c) => out.push_char(connector),
                Kind::Capitalized if is_upper(c) => out.push_char(to_lower(c)),
                Kind::Connector | Kind::Capitalized => out.push_char(c),
                _ => out.push_str(bytes),
            }
        }
        (before, after_number) = (kind, continues || kind == Kind::Number);
    }
    out.extend(originals.flat_map(|(_, bytes)| bytes));
    out
}

/// Drops the last connector before each word and capitalizes the word. It can lower the capitals right after that.
pub(super) fn pascal_case(text: &[u8], lowers: bool) -> String {
    let mut chars = runes(text).peekable();
    let mut out: String = std::iter::from_fn(|| chars.next_if(|c| is_connector(*c))).collect();
    if chars.peek().is_none() {
        // xstrings repeats the last character of a text that has only connectors.
        out.extend(out.chars().next_back());
    }
    let (mut starts_word, mut in_capitals) = (true, false);
    while let Some(c) = chars.next() {
        if !is_connector(c) {
            in_capitals = lowers && (starts_word || in_capitals) && is_upper(c);
            out.push(match (starts_word, in_capitals) {
                (true, _) => to_upper(c),
                (false, true) => to_lower(c),
                (false, false) => c,
            });
        } else if chars.peek().is_none_or(|next| is_connector(*next)) {
            out.push(c);
        }
        starts_word = is_connector(c);
    }
    out
}

/// Lines of at most `width` bytes, broken at spaces, and inside long words if `cut_words`.
pub(super) fn wrap(mut text: &[u8], width: usize, cut_words: bool) -> Vec<&[u8]> {
    let mut lines = Vec::new();
    while let Some(window) = text.get(..=width) {
        if eat(&mut text, " ") {
            continue;
        }
        let (length, skipped) = match window.rfind_byte(b' ') {
            Some(space) => (space, 1),
            None if cut_words => (width, 0),
            None => match text.find_byte(b' ') {
                Some(space) => (space, 1),
                None => break,
            },
        };
        lines.extend(text.split_off(..length));
        text = &text[skipped..];
    }
    lines.push(text);
    lines
}

/// At most `width` bytes that include `offset`, with dots for what is left out. Too small a width gives nothing.
pub(super) fn abbreviate(text: &[u8], offset: usize, width: usize) -> Vec<u8> {
    if text.len() <= width {
        return text.to_vec();
    }
    let kept = width.saturating_sub(3);
    let (skipped, rest) = text.split_at(offset.min(text.len() - kept));
    let mut out = Vec::new();
    if skipped.len() <= 4 {
        out.extend(text.iter().take(kept).chain(b"..."));
    } else if width >= 7 {
        out.push_str("...");
        out.push_str(abbreviate(rest, 0, kept));
    }
    out
}
