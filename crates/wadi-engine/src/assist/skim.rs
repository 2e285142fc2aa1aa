//! Finding the blocks around an offset of a jobspec that may not parse.
//!
//! Brackets tell where the offset is for as long as they add up. When they do not, the indentation does.

/// Where a word stands.
pub(super) struct Position<'t> {
    /// The type and the label of each block around it, outermost first.
    pub(super) blocks: Vec<(&'t str, &'t str)>,
    /// That of the task among them.
    pub(super) driver: &'t str,
    /// The other arguments and blocks of the innermost one.
    pub(super) others: Vec<&'t str>,
    /// What stands before the word in its own argument or block header.
    pub(super) lead: &'t str,
}

/// None in a comment, a heredoc, or an action of a pack.
pub(super) fn position_at(text: &str, offset: usize, is_pack: bool) -> Option<Position<'_>> {
    let mut skim = Skim::run(text, offset, is_pack, false);
    let is_indented = text[..offset].rsplit('\n').next().is_some_and(|line| line.starts_with([' ', '\t']));
    if !skim.adds_up && is_indented {
        skim = Skim::run(text, offset, is_pack, true);
    }
    let (open, lead) = skim.found?;
    let around = || open.iter().map(|index| &skim.brackets[*index]);
    let named = around().filter(|bracket| !bracket.name.is_empty());
    Some(Position {
        blocks: named.map(|bracket| (bracket.name, bracket.label)).collect(),
        driver: around().rev().find_map(|bracket| bracket.driver).unwrap_or_default(),
        others: around().next_back()?.names.clone(),
        lead,
    })
}

/// What lies between a pair of brackets, or the whole file.
#[derive(Default)]
struct Bracket<'t> {
    name: &'t str,
    label: &'t str,
    /// That of the line on which it opens.
    indentation: usize,
    names: Vec<&'t str>,
    driver: Option<&'t str>,
}

struct Skim<'t> {
    text: &'t str,
    offset: usize,
    brackets: Vec<Bracket<'t>>,
    /// Positions in `brackets`. The file stays open.
    open: Vec<usize>,
    /// Where the argument or block header at hand begins.
    item: usize,
    indentation: usize,
    adds_up: bool,
    /// Once the search for the end of a heredoc or a comment has failed, no other is made, which keeps the time linear.
    seeks_ends: bool,
    found: Option<(Vec<usize>, &'t str)>,
}

impl<'t> Skim<'t> {
    fn run(text: &'t str, offset: usize, is_pack: bool, by_indentation: bool) -> Self {
        let (brackets, open) = (vec![Bracket::default()], vec![0]);
        let mut skim = Self {
            text,
            offset,
            brackets,
            open,
            item: 0,
            indentation: 0,
            adds_up: true,
            seeks_ends: true,
            found: None,
        };
        let (mut at, mut ends_comment) = (0, false);
        while let Some(next) = text[at..].chars().next() {
            let rest = &text[at..];
            // A value that is being typed begins just after its quote.
            skim.note_if(at == offset && !ends_comment || next == '"' && at + 1 == offset);
            let skipped = skim.opaque_length(rest, is_pack);
            at += skipped.unwrap_or(next.len_utf8());
            ends_comment = skipped.is_some() && matches!(next, '#' | '/');
            let begins_item = || next != '"' && text[skim.item..].trim_start_matches([' ', '\t']).len() == rest.len();
            match next {
                _ if skipped.is_some() && begins_item() => skim.item = at,
                _ if skipped.is_some() => {}
                '\n' => skim.start_line(at, by_indentation),
                '{' | '[' | '(' => skim.open_bracket(at),
                '}' | ']' | ')' => skim.close_bracket(at, by_indentation),
                ',' => skim.end_item(at),
                _ => {}
            }
        }
        skim.note_if(at == offset && !ends_comment);
        skim.end_item(at);
        skim.adds_up &= skim.open.len() == 1;
        skim
    }

    fn note_if(&mut self, is_there: bool) {
        if is_there && self.found.is_none() {
            self.found = Some((self.open.clone(), &self.text[self.item..self.offset]));
        }
    }

    /// The length of the string, comment, heredoc or action that `rest` begins with.
    fn opaque_length(&mut self, rest: &str, is_pack: bool) -> Option<usize> {
        let line = || rest.find('\n').unwrap_or(rest.len());
        let length = match rest.as_bytes() {
            [b'"', ..] => return Some(string_length(rest, is_pack)),
            [b'#', ..] | [b'/', b'/', ..] => return Some(line()),
            _ if !self.seeks_ends => return None,
            [b'/', b'*', ..] => rest.find("*/").map(|end| end + 2),
            [b'[', b'[', ..] if is_pack => rest.find("]]").map(|end| end + 2),
            [b'<', b'<', ..] => heredoc_length(rest, rest[2..line()].trim_start_matches('-').trim()),
            _ => return None,
        };
        self.seeks_ends = length.is_some();
        length
    }

    /// Ends the item at hand before `next`, and gives its name and the first string in it.
    fn take_item(&mut self, next: usize) -> (&'t str, &'t str) {
        let item = self.text[self.item..next].trim_start();
        let (start, name) = (next - item.len(), &item[..item.len() - item.trim_start_matches(is_word_char).len()]);
        let string = item.split('"').nth(1).unwrap_or_default();
        self.item = next;
        if let Some(bracket) = self.open.last().map(|index| &mut self.brackets[*index]) {
            bracket.names.extend(Some(name).filter(|name| !name.is_empty() && start != self.offset));
            bracket.driver = bracket.driver.or((name == "driver" && bracket.name == "task").then_some(string));
        }
        (name, string)
    }

    fn end_item(&mut self, next: usize) {
        self.take_item(next);
    }

    fn start_line(&mut self, start: usize, by_indentation: bool) {
        self.end_item(start);
        let line = self.text[start..].trim_start_matches([' ', '\t']);
        self.indentation = self.text.len() - start - line.len();
        let has_offset = (start..=start + self.indentation).contains(&self.offset);
        if by_indentation && (has_offset || !line.starts_with(['\r', '\n', '#'])) {
            while self.open.len() > 1
                && self.innermost_indentation() >= self.indentation + usize::from(line.starts_with(['}', ']', ')']))
            {
                self.open.pop();
            }
        }
    }

    fn innermost_indentation(&self) -> usize {
        self.open.last().map_or(0, |index| self.brackets[*index].indentation)
    }

    fn open_bracket(&mut self, next: usize) {
        let (name, label) = self.take_item(next);
        self.open.push(self.brackets.len());
        self.brackets.push(Bracket { name, label, indentation: self.indentation, ..Bracket::default() });
    }

    fn close_bracket(&mut self, next: usize, by_indentation: bool) {
        self.end_item(next);
        if self.open.len() == 1 {
            self.adds_up = false;
        } else if !by_indentation || self.innermost_indentation() == self.indentation {
            self.open.pop();
        }
    }
}

/// A string that is not closed ends with its line.
fn string_length(text: &str, is_pack: bool) -> usize {
    let (bytes, mut at, mut depth) = (text.as_bytes(), 1, 0_usize);
    loop {
        match (&bytes[at..], depth) {
            ([] | [b'\n', ..], _) => return at,
            ([b'"', ..], 0) => return at + 1,
            ([b'\\', b'"' | b'\\', ..] | [b'$', b'$', b'{', ..], _) => at += 1,
            ([b'$' | b'%', b'{', ..], _) => depth += 1,
            ([b'[', b'[', ..], _) if is_pack => depth += 1,
            ([b']', b']', ..], 1..) if is_pack => depth -= 1,
            ([b'}', ..], 1..) => depth -= 1,
            _ => {}
        }
        at += 1;
    }
}

fn heredoc_length(text: &str, marker: &str) -> Option<usize> {
    let mut length = 0;
    for line in text.split_inclusive('\n') {
        if line.trim() == marker && !marker.is_empty() {
            return Some(length + line.trim_end().len());
        }
        length += line.len();
    }
    None
}

pub(super) fn is_word_char(character: char) -> bool {
    character.is_ascii_alphanumeric() || matches!(character, '_' | '-')
}
