//! Reads a format string, and pairs each verb with its argument.

use bstr::ByteSlice;

use crate::Value;
use crate::strconv::runes;

/// Go takes no larger width or precision.
const MAX_NUMBER: usize = 1_000_000;

/// What stands between a `%` and its verb.
#[derive(Clone, Copy, Debug, Default)]
pub struct Flags {
    pub plus: bool,
    pub minus: bool,
    pub sharp: bool,
    pub space: bool,
    pub zero: bool,
    pub width: Option<usize>,
    pub precision: Option<usize>,
}

#[derive(Clone, Copy, Debug)]
pub enum Operand {
    Argument(usize),
    Missing,
    BadIndex,
}

#[derive(Clone, Copy, Debug)]
pub struct Directive {
    pub verb: char,
    /// Where the verb stands in the format.
    pub offset: usize,
    pub flags: Flags,
    pub operand: Operand,
}

pub enum Piece<'a> {
    Text(&'a [u8]),
    /// One of Go's fixed complaints, such as `%!(NOVERB)`.
    Complaint(&'static str),
    Directive(Directive),
    /// The arguments that no verb took.
    Extra(&'a [Value]),
}

/// The pieces of a format, in the order that they print.
pub struct Pieces<'a> {
    format: &'a [u8],
    rest: &'a [u8],
    arguments: &'a [Value],
    next_argument: usize,
    /// An index such as `[2]` has been used, so arguments may be left over.
    reordered: bool,
    bad_index: bool,
    /// What follows a complaint about a width or precision, last first.
    queued: Vec<Piece<'a>>,
}

impl<'a> Pieces<'a> {
    pub fn new(format: &'a [u8], arguments: &'a [Value]) -> Self {
        Self {
            format,
            rest: format,
            arguments,
            next_argument: 0,
            reordered: false,
            bad_index: false,
            queued: Vec::new(),
        }
    }

    fn eat(&mut self, byte: u8) -> bool {
        self.rest.strip_prefix(&[byte]).map(|rest| self.rest = rest).is_some()
    }

    /// A number too long to be a width swallows the rest of the format.
    fn number(&mut self) -> Option<usize> {
        let mut number = None;
        while let [digit @ b'0'..=b'9', rest @ ..] = self.rest {
            if number > Some(MAX_NUMBER) {
                self.rest = &[];
                return None;
            }
            number = Some(number.unwrap_or(0) * 10 + usize::from(digit - b'0'));
            self.rest = rest;
        }
        number
    }

    /// Reads `[n]`, and tells whether a well-formed one was there.
    fn index(&mut self) -> bool {
        if !self.eat(b'[') {
            return false;
        }
        self.reordered = true;
        let Some((inside, after)) = self.rest.split_once_str("]").filter(|_| self.rest.len() > 1) else {
            self.bad_index = true;
            return false;
        };
        self.rest = inside;
        let position = self.number().filter(|_| self.rest.is_empty());
        self.rest = after;
        match position {
            Some(position) if (1..=self.arguments.len()).contains(&position) => self.next_argument = position - 1,
            _ => self.bad_index = true,
        }
        position.is_some()
    }

    fn take_argument(&mut self) -> Option<usize> {
        let index = self.next_argument;
        (index < self.arguments.len()).then(|| {
            self.next_argument += 1;
            index
        })
    }

    /// The argument that a `*` stands for.
    fn starred(&mut self) -> Option<i64> {
        let number = match self.arguments[self.take_argument()?] {
            Value::Int(number, _) => number,
            Value::Uint(number, _) => number.try_into().ok()?,
            _ => return None,
        };
        (number.unsigned_abs() <= MAX_NUMBER as u64).then_some(number)
    }

    fn flags(&mut self) -> Flags {
        let mut flags = Flags::default();
        while let [byte, rest @ ..] = self.rest {
            match byte {
                b'+' => flags.plus = true,
                b'-' => flags.minus = true,
                b'#' => flags.sharp = true,
                b' ' => flags.space = true,
                b'0' => flags.zero = true,
                _ => break,
            }
            self.rest = rest;
        }
        flags
    }

    /// Reads what follows a `%`. Complaints that come before it go on the queue.
    fn directive(&mut self) -> Piece<'a> {
        self.bad_index = false;
        let mut flags = self.flags();
        let mut indexed = self.index();
        if self.eat(b'*') {
            indexed = false;
            match self.starred() {
                Some(width) => {
                    (flags.width, flags.minus) = (Some(width.unsigned_abs() as usize), flags.minus || width < 0)
                }
                None => self.queued.push(Piece::Complaint("%!(BADWIDTH)")),
            }
        } else {
            flags.width = self.number();
            self.bad_index |= indexed && flags.width.is_some();
        }
        if self.rest.len() > 1 && self.eat(b'.') {
            self.bad_index |= indexed;
            indexed = self.index();
            if self.eat(b'*') {
                indexed = false;
                flags.precision = self.starred().and_then(|precision| precision.try_into().ok());
                if flags.precision.is_none() {
                    self.queued.insert(0, Piece::Complaint("%!(BADPREC)"));
                }
            } else {
                flags.precision = self.number().or(Some(0));
            }
        }
        if !indexed {
            self.index();
        }
        let offset = self.format.len() - self.rest.len();
        let Some((verb, bytes)) = runes(self.rest).next() else { return Piece::Complaint("%!(NOVERB)") };
        self.rest = &self.rest[bytes.len()..];
        let operand = match verb {
            '%' => return Piece::Text(b"%"),
            _ if self.bad_index => Operand::BadIndex,
            _ => self.take_argument().map_or(Operand::Missing, Operand::Argument),
        };
        Piece::Directive(Directive { verb, offset, flags, operand })
    }
}

impl<'a> Iterator for Pieces<'a> {
    type Item = Piece<'a>;

    fn next(&mut self) -> Option<Piece<'a>> {
        if let Some(piece) = self.queued.pop() {
            return Some(piece);
        }
        if self.rest.is_empty() {
            let extra = &self.arguments[std::mem::replace(&mut self.next_argument, self.arguments.len())..];
            return (!self.reordered && !extra.is_empty()).then_some(Piece::Extra(extra));
        }
        if !self.eat(b'%') {
            let text;
            (text, self.rest) = self.rest.split_at(self.rest.iter().take_while(|&&byte| byte != b'%').count());
            return Some(Piece::Text(text));
        }
        let piece = self.directive();
        if self.queued.is_empty() {
            return Some(piece);
        }
        self.queued.insert(0, piece);
        self.queued.pop()
    }
}
