use std::borrow::Cow;
use std::cmp::Ordering;
use std::fmt;
use std::hash::{Hash, Hasher};
use std::ops::Deref;
use std::rc::Rc;

use bstr::ByteSlice;

use super::heap;

/// The most that keeps a value at 32 bytes in wasm. Names, ports and addresses mostly fit.
const INLINE: usize = 19;
const OVERHEAD: usize = 64;

/// A Go string: any bytes, immutable and shared. It is no enum, so that copying one takes a few whole words.
#[derive(Clone, Default)]
pub struct Str {
    short: Short,
    /// The bytes of a string that is not short.
    long: Option<Rc<Counted>>,
}

#[derive(Clone, Copy, Default)]
#[repr(align(4))]
struct Short {
    bytes: [u8; INLINE],
    length: u8,
}

impl Short {
    /// Copies in overlapping pieces of fixed size: in wasm, a copy of unknown length is a call out of the module.
    #[inline]
    fn new(text: &[u8]) -> Option<Self> {
        let (length, mut bytes) = (text.len(), [0; INLINE]);
        let mut copy = |start: usize, size: usize| bytes[start..][..size].copy_from_slice(&text[start..][..size]);
        match length {
            0 => {}
            1..4 => [0, length / 2, length - 1].into_iter().for_each(|start| copy(start, 1)),
            4..8 => [0, length - 4].into_iter().for_each(|start| copy(start, 4)),
            8..=INLINE => [0, length / 2 - 4, length - 8].into_iter().for_each(|start| copy(start, 8)),
            _ => return None,
        }
        Some(Self { bytes, length: length as u8 })
    }
}

struct Counted(Vec<u8>);

impl Drop for Counted {
    fn drop(&mut self) {
        heap::give_back(self.0.capacity() + OVERHEAD);
    }
}

impl Str {
    /// The text, with U+FFFD for what is not UTF-8.
    pub fn lossy(&self) -> Cow<'_, str> {
        String::from_utf8_lossy(self)
    }

    /// Whether it has bytes on the heap that nothing else holds.
    pub(crate) fn is_unique(&self) -> bool {
        self.long.as_ref().is_some_and(|long| Rc::strong_count(long) == 1)
    }
}

impl Deref for Str {
    type Target = [u8];

    #[inline]
    fn deref(&self) -> &[u8] {
        match &self.long {
            Some(long) => &long.0,
            None => &self.short.bytes[..INLINE.min(self.short.length.into())],
        }
    }
}

impl AsRef<[u8]> for Str {
    fn as_ref(&self) -> &[u8] {
        self
    }
}

impl From<&[u8]> for Str {
    fn from(bytes: &[u8]) -> Self {
        Short::new(bytes).map_or_else(|| bytes.to_vec().into(), |short| Self { short, long: None })
    }
}

impl From<Vec<u8>> for Str {
    fn from(bytes: Vec<u8>) -> Self {
        if bytes.len() <= INLINE {
            return bytes.as_slice().into();
        }
        heap::claim(bytes.capacity() + OVERHEAD);
        Self { short: Short::default(), long: Some(Rc::new(Counted(bytes))) }
    }
}

impl From<&str> for Str {
    fn from(text: &str) -> Self {
        text.as_bytes().into()
    }
}

impl From<String> for Str {
    fn from(text: String) -> Self {
        text.into_bytes().into()
    }
}

impl From<&String> for Str {
    fn from(text: &String) -> Self {
        text.as_bytes().into()
    }
}

impl From<&Str> for Str {
    fn from(text: &Str) -> Self {
        text.clone()
    }
}

impl PartialEq for Str {
    fn eq(&self, other: &Self) -> bool {
        **self == **other
    }
}

impl Eq for Str {}

impl PartialOrd for Str {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl Ord for Str {
    fn cmp(&self, other: &Self) -> Ordering {
        (**self).cmp(other)
    }
}

impl Hash for Str {
    fn hash<H: Hasher>(&self, state: &mut H) {
        (**self).hash(state);
    }
}

impl fmt::Display for Str {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.as_bstr().fmt(f)
    }
}

impl fmt::Debug for Str {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&crate::strconv::quote(self))
    }
}
