use std::borrow::Cow;
use std::cmp::Ordering;
use std::fmt;
use std::hash::{Hash, Hasher};
use std::ops::Deref;
use std::rc::Rc;

use bstr::ByteSlice;

use super::heap;

/// The most that fits beside a length and a tag in 16 bytes. Names, ports and addresses mostly do.
const INLINE: usize = 14;
const OVERHEAD: usize = 64;

/// A Go string: any bytes, immutable and shared.
#[derive(Clone)]
pub struct Str(Storage);

#[derive(Clone)]
enum Storage {
    Inline(u8, [u8; INLINE]),
    Shared(Rc<Counted>),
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
        matches!(&self.0, Storage::Shared(shared) if Rc::strong_count(shared) == 1)
    }
}

impl Default for Str {
    fn default() -> Self {
        Self(Storage::Inline(0, [0; INLINE]))
    }
}

impl Deref for Str {
    type Target = [u8];

    #[inline]
    fn deref(&self) -> &[u8] {
        match &self.0 {
            Storage::Inline(length, bytes) => &bytes[..usize::from(*length)],
            Storage::Shared(shared) => &shared.0,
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
        if bytes.len() > INLINE {
            return bytes.to_vec().into();
        }
        let mut inline = [0; INLINE];
        // A plain loop: in wasm, a `memcpy` of a few bytes costs far more.
        for (slot, byte) in inline.iter_mut().zip(bytes) {
            *slot = *byte;
        }
        Self(Storage::Inline(bytes.len() as u8, inline))
    }
}

impl From<Vec<u8>> for Str {
    fn from(bytes: Vec<u8>) -> Self {
        if bytes.len() <= INLINE {
            return bytes.as_slice().into();
        }
        heap::claim(bytes.capacity() + OVERHEAD);
        Self(Storage::Shared(Rc::new(Counted(bytes))))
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
