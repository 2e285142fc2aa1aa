//! Go's `path` package: purely lexical rules for paths with slashes.

use bstr::ByteSlice;

pub fn clean(path: &[u8]) -> Vec<u8> {
    let rooted = path.starts_with(b"/");
    let mut parts: Vec<&[u8]> = Vec::new();
    for part in path.split_str("/") {
        match part {
            b"" | b"." => {}
            b".." if rooted || parts.last().is_some_and(|last| *last != b"..") => drop(parts.pop()),
            _ => parts.push(part),
        }
    }
    let start: &[u8] = match (rooted, parts.is_empty()) {
        (true, _) => b"/",
        (false, true) => b".",
        (false, false) => b"",
    };
    [start, &parts.join(&b'/')].concat()
}

/// The folder with its closing slash, and the name.
fn split(path: &[u8]) -> (&[u8], &[u8]) {
    path.split_at(path.rfind_byte(b'/').map_or(0, |slash| slash + 1))
}

pub fn dir(path: &[u8]) -> Vec<u8> {
    clean(split(path).0)
}

pub fn base(path: &[u8]) -> &[u8] {
    match split(path.trim_end_with(|c| c == '/')).1 {
        b"" if path.is_empty() => b".",
        b"" => b"/",
        name => name,
    }
}

pub fn ext(path: &[u8]) -> &[u8] {
    let name = split(path).1;
    name.split_at(name.rfind_byte(b'.').unwrap_or(name.len())).1
}
