//! Standard output and error, and keeping users' text from steering a terminal.

use std::io::{self, Write};

/// Control characters, and those that reverse the direction of text.
fn steers(c: char) -> bool {
    c.is_control() && c != '\n' && c != '\t' || matches!(c, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
}

/// The text with such characters spelt out, as in `\u{1b}`.
pub(crate) fn printable(text: &str) -> String {
    text.chars().map(|c| if steers(c) { c.escape_default().to_string() } else { c.into() }).collect()
}

/// Like [`printable`], for what must stay on one line.
pub(crate) fn printable_line(text: &str) -> String {
    printable(text).replace('\n', "\\n")
}

/// The text with a stand-in of as many bytes for each such character, so that offsets into it still hold.
pub(crate) fn printable_source(text: &str) -> String {
    let stand_in = |(offset, c): (usize, char)| match c.len_utf8() {
        _ if !steers(c) || text[offset..].starts_with("\r\n") => c,
        1 => '?',
        2 => '¿',
        _ => char::REPLACEMENT_CHARACTER,
    };
    text.char_indices().map(stand_in).collect()
}

/// Writes to standard output. A reader that has had enough, such as `head`, is no error.
pub(crate) fn print(bytes: impl AsRef<[u8]>) -> io::Result<()> {
    let mut out = io::stdout().lock();
    match out.write_all(bytes.as_ref()).and_then(|()| out.flush()) {
        Err(error) if error.kind() == io::ErrorKind::BrokenPipe => Ok(()),
        other => other,
    }
}

/// Writes a line that is safe already to standard error, in colour where that is a terminal.
pub(crate) fn report(text: &str) {
    // There is nowhere left to report a failure to.
    _ = writeln!(anstream::stderr(), "{text}");
}

/// Writes one line with users' text in it to standard error.
pub(crate) fn say(text: &str) {
    report(&printable_line(text));
}
