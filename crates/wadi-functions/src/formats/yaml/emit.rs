//! Lays out YAML in block style as go-yaml does, which escapes and folds differently from libyaml.

use bstr::ByteVec;
use wadi_template::{Budget, Limit, limits};

use crate::cost;
use crate::formats::Output;

/// A scalar is folded at its first space past this column.
const WIDTH: usize = 80;
/// A longer key needs the `? key` form.
const MAX_SIMPLE_KEY: usize = 128;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Style {
    Plain,
    SingleQuoted,
    DoubleQuoted,
    Literal,
}

pub struct Scalar {
    pub text: String,
    /// The style to use if the text allows it.
    pub style: Style,
    pub is_binary: bool,
}

fn is_break(c: char) -> bool {
    matches!(c, '\n' | '\r' | '\u{85}' | '\u{2028}' | '\u{2029}')
}

fn is_printable(c: char) -> bool {
    matches!(c, '\n' | ' '..='~' | '\u{a0}'..='\u{fffd}') && c != '\u{feff}'
}

impl Scalar {
    fn possible_style(&self) -> Style {
        let text = self.text.as_str();
        let has_pair = |test: fn(char, char) -> bool| text.chars().zip(text.chars().skip(1)).any(|(a, b)| test(a, b));
        let needs_escapes = !text.chars().all(is_printable) || has_pair(|a, b| a == ' ' && is_break(b));
        let looks_like_syntax = text.starts_with(|c| "#,[]{}&*!|>'\"%@` ".contains(c))
            || ["---", "...", "- ", "? "].iter().any(|start| text.starts_with(start))
            || matches!(text, "-" | "?")
            || text.ends_with([':', ' '])
            || has_pair(|a, b| matches!((a, b), (':', ' ') | (' ', '#')));
        match self.style {
            _ if needs_escapes => Style::DoubleQuoted,
            Style::Literal if text.ends_with(' ') => Style::DoubleQuoted,
            Style::Plain if has_pair(|a, b| is_break(a) && b == ' ') => Style::DoubleQuoted,
            Style::Plain if looks_like_syntax || text.contains(is_break) => Style::SingleQuoted,
            style => style,
        }
    }
}

pub struct Emitter<'b> {
    pub(super) out: Output<'b>,
    /// The column of the innermost collection.
    indent: Option<usize>,
    column: usize,
    /// Whether the line holds only indentation and the marks `-`, `?` and `:`.
    at_line_start: bool,
    after_space: bool,
}

impl<'b> Emitter<'b> {
    pub fn new(budget: &'b mut Budget) -> Self {
        Self { out: Output::new(budget), indent: None, column: 0, at_line_start: true, after_space: true }
    }

    pub fn finish(mut self) -> Vec<u8> {
        self.start_line(0);
        self.out.bytes
    }

    fn put(&mut self, c: char) {
        self.out.bytes.push_char(c);
        self.column = if is_break(c) { 0 } else { self.column + 1 };
        (self.at_line_start, self.after_space) = (is_break(c), is_break(c));
    }

    fn put_all(&mut self, text: &str) {
        text.chars().for_each(|c| self.put(c));
    }

    fn put_spaced(&mut self, text: &str) {
        if !self.after_space {
            self.put(' ');
        }
        self.put_all(text);
    }

    /// Goes to column `indent`, on a new line unless this one is still blank up to there.
    fn start_line(&mut self, indent: usize) {
        if !self.at_line_start || self.column > indent || (self.column == indent && !self.after_space) {
            self.put('\n');
        }
        self.out.put_spaces(indent - self.column);
        (self.column, self.after_space) = (indent, true);
    }

    pub fn start_line_with(&mut self, mark: &str) {
        self.start_line(self.indent.unwrap_or(0));
        self.put_all(mark);
        self.at_line_start = true;
    }

    pub fn empty(&mut self, brackets: &str) {
        self.put_spaced(brackets);
    }

    /// Gives the indentation to go back to. A sequence after `key:` is not indented.
    pub fn open_sequence(&mut self) -> Option<usize> {
        if self.at_line_start { self.open_mapping() } else { self.indent }
    }

    pub fn open_mapping(&mut self) -> Option<usize> {
        self.indent.replace(self.indent.map_or(0, |indent| indent + 2))
    }

    pub fn close(&mut self, outer: Option<usize>) {
        self.indent = outer;
    }

    pub fn key(&mut self, key: &Scalar) -> Result<(), Limit> {
        if key.text.len() <= MAX_SIMPLE_KEY && !key.text.contains(is_break) {
            self.start_line(self.indent.unwrap_or(0));
            self.scalar(key, true)?;
            self.put(':');
        } else {
            self.start_line_with("?");
            self.scalar(key, false)?;
            self.start_line_with(":");
        }
        Ok(())
    }

    pub fn scalar(&mut self, scalar: &Scalar, on_one_line: bool) -> Result<(), Limit> {
        self.out.budget.spend(20 + 2 * scalar.text.len() as u64 + cost::of_characters(scalar.text.as_bytes()))?;
        let indent = self.indent.unwrap_or(0) + 2;
        if scalar.is_binary {
            self.put_spaced("!!binary");
        }
        let (text, style) = (scalar.text.as_str(), scalar.possible_style());
        let quote = match style {
            Style::Literal => return self.literal(text, indent),
            Style::Plain => "",
            Style::SingleQuoted => "'",
            Style::DoubleQuoted => "\"",
        };
        self.put_spaced(quote);
        let (mut before, mut chars) = (None, text.chars().peekable());
        while let Some(c) = chars.next() {
            let (inside, space_follows) = (before.is_some() && chars.peek().is_some(), chars.peek() == Some(&' '));
            let may_fold = c == ' ' && inside && before != Some(' ') && self.column > WIDTH && !on_one_line;
            match style {
                _ if may_fold && (style == Style::DoubleQuoted || !space_follows) => {
                    limits::reserve_text(self.out.bytes.len())?;
                    self.start_line(indent);
                    self.put_all(if space_follows { "\\" } else { "" });
                }
                Style::DoubleQuoted => self.put_escaped(c),
                Style::SingleQuoted => {
                    self.put_indented(c, indent)?;
                    self.put_all(if c == '\'' { "'" } else { "" });
                }
                _ => self.put(c),
            }
            before = Some(c);
        }
        self.put_all(quote);
        Ok(())
    }

    /// Writes a character of a scalar, after the indentation if it is the first on its line.
    fn put_indented(&mut self, c: char, indent: usize) -> Result<(), Limit> {
        if self.column == 0 && !is_break(c) {
            limits::reserve_text(self.out.bytes.len())?;
            self.start_line(indent);
        }
        self.put(c);
        Ok(())
    }

    fn put_escaped(&mut self, c: char) {
        let short = "\0\x07\x08\t\n\x0b\x0c\r\x1b\"\\\u{85}\u{2028}\u{2029}".chars().zip("0abtnvfre\"\\NLP".chars());
        match ({ short }.find(|(plain, _)| *plain == c), u32::from(c)) {
            (Some((_, letter)), _) => ['\\', letter].into_iter().for_each(|c| self.put(c)),
            _ if is_printable(c) => self.put(c),
            (_, code @ ..0x100) => self.put_all(&format!("\\x{code:02X}")),
            (_, code @ ..0x10000) => self.put_all(&format!("\\u{code:04X}")),
            (_, code) => self.put_all(&format!("\\U{code:08X}")),
        }
    }

    fn literal(&mut self, text: &str, indent: usize) -> Result<(), Limit> {
        self.put_spaced(if text.starts_with(|c| c == ' ' || is_break(c)) { "|2" } else { "|" });
        self.put_all(match text.strip_suffix(is_break) {
            None => "-\n",
            Some(rest) if rest.is_empty() || rest.ends_with(is_break) => "+\n",
            Some(_) => "\n",
        });
        text.chars().try_for_each(|c| self.put_indented(c, indent))
    }
}
