//! PEM, as Go writes and reads it.

use bstr::ByteSlice;
use der::pem::LineEnding;
use wadi_template::CallError;

use super::in_words;
use crate::encoding::base64_decode;

pub(super) fn encode(label: &str, data: &[u8]) -> Result<String, CallError> {
    der::pem::encode_string(label, LineEnding::LF, data).map_err(in_words)
}

/// The label and contents of the first block. Like Go, it allows text around the block and lines of any length.
pub(super) fn decode(text: &[u8]) -> Option<(String, Vec<u8>)> {
    let mut lines = text.lines().map(<[u8]>::trim_ascii_end);
    let label = lines.find_map(|line| line.strip_prefix(b"-----BEGIN ")?.strip_suffix(b"-----"))?.to_str().ok()?;
    let end = format!("-----END {label}-----");
    let length = lines.clone().position(|line| line == end.as_bytes())?;
    let body: Vec<u8> = lines.take(length).flat_map(<[u8]>::trim_ascii_start).copied().collect();
    Some((label.to_owned(), base64_decode(&body).ok()?))
}
