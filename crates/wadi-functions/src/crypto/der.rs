//! Writes the few DER and PEM forms that keys and certificates need, laid out as Go lays them out.

use bstr::ByteSlice;
use data_encoding::BASE64;
use x509_cert::der::asn1::ObjectIdentifier;

use crate::encoding::base64_decode;

pub(super) const BOOLEAN_TRUE: &[u8] = &[1, 1, 0xff];
pub(super) const NULL: &[u8] = &[5, 0];

pub(super) fn element(tag: u8, contents: &[u8]) -> Vec<u8> {
    let length = (contents.len() as u64).to_be_bytes();
    let header = match without_leading_zeros(&length) {
        &[short @ ..0x80] => vec![tag, short],
        long => [&[tag, 0x80 | long.len() as u8], long].concat(),
    };
    [&header, contents].concat()
}

fn without_leading_zeros(mut number: &[u8]) -> &[u8] {
    while let [0, rest @ ..] = number
        && !rest.is_empty()
    {
        number = rest;
    }
    number
}

pub(super) fn sequence(parts: &[&[u8]]) -> Vec<u8> {
    element(0x30, &parts.concat())
}

/// A number that is not negative, from its big-endian bytes.
pub(super) fn integer(number: &[u8]) -> Vec<u8> {
    match without_leading_zeros(number) {
        high @ [0x80..=0xff, ..] => element(2, &[&[0], high].concat()),
        low => element(2, low),
    }
}

pub(super) fn bits(bytes: &[u8]) -> Vec<u8> {
    element(3, &[&[0], bytes].concat())
}

pub(super) fn octets(bytes: &[u8]) -> Vec<u8> {
    element(4, bytes)
}

pub(super) fn identifier(dotted: &str) -> Vec<u8> {
    ObjectIdentifier::new(dotted).map(|identifier| element(6, identifier.as_bytes())).unwrap_or_default()
}

pub(super) fn to_pem(label: &str, data: &[u8]) -> String {
    let lines: String = data.chunks(48).map(|line| BASE64.encode(line) + "\n").collect();
    format!("-----BEGIN {label}-----\n{lines}-----END {label}-----\n")
}

/// The label and contents of the first block. Like Go, it allows text around the block and lines of any length.
pub(super) fn from_pem(text: &[u8]) -> Option<(String, Vec<u8>)> {
    let mut lines = text.lines().map(<[u8]>::trim_ascii_end);
    let label = lines.find_map(|line| line.strip_prefix(b"-----BEGIN ")?.strip_suffix(b"-----"))?.to_str().ok()?;
    let end = format!("-----END {label}-----");
    let length = lines.clone().position(|line| line == end.as_bytes())?;
    let body: Vec<u8> = lines.take(length).flat_map(<[u8]>::trim_ascii_start).copied().collect();
    Some((label.to_owned(), base64_decode(&body).ok()?))
}
