//! JSON Pointers (RFC 6901).

use std::fmt;

/// A name, shown as one step of a pointer.
#[derive(Clone, Copy, Debug)]
pub struct Token<'a>(pub &'a str);

impl fmt::Display for Token<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0.replace('~', "~0").replace('/', "~1"))
    }
}

/// The names that a pointer steps through, or `None` if the text is not a pointer.
pub fn steps(pointer: &str) -> Option<Vec<String>> {
    let mut tokens = pointer.split('/');
    tokens.next()?.is_empty().then(|| tokens.map(|token| token.replace("~1", "/").replace("~0", "~")).collect())
}
