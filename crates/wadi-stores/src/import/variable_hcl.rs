//! Reads a Nomad variable's specification, as `nomad var init` writes it and `nomad var get -out=hcl` prints it.
//!
//! Nomad reads these as HCL 1, where nothing is evaluated, and prints them with strings quoted as Go quotes them.

use super::Import;
use super::error::{ImportError, ImportErrorKind, Source};
use super::replies::unless_default;
use crate::{DEFAULT_NAMESPACE, Format, NomadVariable};

pub(super) fn is_variable(text: &str) -> bool {
    let opens_items = |line: &str| {
        let rest = line.trim_start().strip_prefix("items");
        rest.is_some_and(|rest| rest.trim_start_matches([' ', '\t', '=']).starts_with('{'))
    };
    text.lines().any(opens_items)
}

pub(super) fn parse(source: Source<'_>) -> Result<Import, ImportError> {
    let (mut reader, mut variable) = (Reader { source, rest: source.body }, NomadVariable::default());
    while !reader.skip_blanks().is_empty() {
        let line = reader.line();
        match reader.name()?.as_str() {
            "items" if reader.eat('{') => {
                while !reader.eat('}') {
                    if reader.rest.is_empty() {
                        return Err(source.error(ImportErrorKind::Syntax, "this `{` is never closed", line));
                    }
                    variable.items.insert(reader.name()?, reader.value()?);
                }
            }
            "path" => variable.path = reader.value()?,
            "namespace" => variable.namespace = unless_default(reader.value()?, DEFAULT_NAMESPACE),
            _ => drop(reader.value()?),
        }
    }
    let mut import = Import::new(Format::NomadVariableHcl);
    import.add_variable(variable);
    Ok(import)
}

struct Reader<'a> {
    source: Source<'a>,
    rest: &'a str,
}

impl<'a> Reader<'a> {
    /// Passes over white space, commas and comments, and gives what is left.
    fn skip_blanks(&mut self) -> &'a str {
        loop {
            self.rest = self.rest.trim_start_matches(|c: char| c.is_whitespace() || c == ',');
            let comments = [("#", "\n"), ("//", "\n"), ("/*", "*/")];
            let Some((_, end)) = comments.iter().find(|(start, _)| self.rest.starts_with(start)) else {
                return self.rest;
            };
            self.rest = self.rest.split_once(end).map_or(&self.rest[self.rest.len()..], |(_, after)| after);
        }
    }

    fn line(&self) -> &'a str {
        self.rest.lines().next().unwrap_or(self.rest).trim_end()
    }

    fn eat(&mut self, sign: char) -> bool {
        self.skip_blanks().strip_prefix(sign).map(|after| self.rest = after).is_some()
    }

    fn word(&mut self) -> &'a str {
        let end = self.rest.find(|c: char| !c.is_alphanumeric() && !"_-+.".contains(c)).unwrap_or(self.rest.len());
        let word;
        (word, self.rest) = self.rest.split_at(end);
        word
    }

    fn quoted(&mut self) -> Option<String> {
        let text;
        (text, self.rest) = unquote(self.rest)?;
        Some(text)
    }

    /// A name, with the `=` after it unless a block follows.
    fn name(&mut self) -> Result<String, ImportError> {
        let start = self.rest;
        let name = self.quoted().or_else(|| Some(self.word().to_owned()).filter(|word| !word.is_empty()));
        name.filter(|_| self.eat('=') || self.rest.starts_with('{')).ok_or_else(|| {
            self.rest = start;
            self.source.error(ImportErrorKind::Syntax, "expected `name = \"value\"`", self.line())
        })
    }

    fn value(&mut self) -> Result<String, ImportError> {
        let start = self.skip_blanks();
        self.quoted().or_else(|| self.heredoc()).or_else(|| literal(self.word())).ok_or_else(|| {
            self.rest = start;
            let message = "expected text in double quotes, a heredoc, a number, `true` or `false`";
            self.source.error(ImportErrorKind::Field, message, self.line())
        })
    }

    fn heredoc(&mut self) -> Option<String> {
        let (opening, body) = self.rest.strip_prefix("<<")?.split_once('\n')?;
        let marker = opening.trim_start_matches('-').trim_end();
        let mut lines = Vec::new();
        for line in body.split_inclusive('\n') {
            if line.trim() == marker {
                self.rest = &body[lines.iter().map(|line: &&str| line.len()).sum::<usize>() + line.len()..];
                // `<<-` takes the closing marker's indent off the lines, provided that all of them have it.
                let indent = &line[..line.len() - line.trim_start().len()];
                let is_indented = opening.starts_with('-') && lines.iter().all(|line| line.starts_with(indent));
                let text: String =
                    lines.iter().map(|line| &line[if is_indented { indent.len() } else { 0 }..]).collect();
                return Some(text.replace("\r\n", "\n"));
            }
            lines.push(line);
        }
        None
    }
}

/// A number or a boolean, as the text that Nomad stores for it.
fn literal(word: &str) -> Option<String> {
    let (sign, digits) = word.strip_prefix('-').map_or((1, word), |digits| (-1, digits));
    let whole = match (digits.strip_prefix("0x"), digits.starts_with('0')) {
        (Some(digits), _) => i64::from_str_radix(digits, 16),
        (None, is_octal) => i64::from_str_radix(digits, if is_octal { 8 } else { 10 }),
    };
    match word {
        "true" => Some("1".to_owned()),
        "false" => Some("0".to_owned()),
        _ if !digits.starts_with(|c: char| c.is_ascii_digit()) => None,
        _ if whole.is_err() && digits.contains(['.', 'e', 'E']) => word.parse::<f64>().ok().map(|it| it.to_string()),
        _ => whole.ok().map(|whole| whole.saturating_mul(sign).to_string()),
    }
}

/// The string that `text` starts with, and what follows it.
fn unquote(text: &str) -> Option<(String, &str)> {
    let mut chars = text.strip_prefix('"')?.chars();
    let mut value = String::new();
    loop {
        value.push(match chars.next()? {
            '"' => return Some((value, chars.as_str())),
            '\n' => return None,
            '\\' => unescape(&mut chars)?,
            c => c,
        });
    }
}

fn unescape(chars: &mut std::str::Chars<'_>) -> Option<char> {
    let digits = match chars.next()? {
        'x' => 2,
        'u' => 4,
        'U' => 8,
        c => return "abfnrtv\\\"".find(c).and_then(|index| "\x07\x08\x0c\n\r\t\x0b\\\"".chars().nth(index)),
    };
    char::from_u32((0..digits).try_fold(0, |code, _| Some(code << 4 | chars.next()?.to_digit(16)?))?)
}
