//! Names in the DNS, and networks.

use std::net::Ipv6Addr;

use wadi_template::strconv::quote;

use super::is_digits;

const LONGEST_LABEL: usize = 63;

/// One label by RFC 1123.
pub(crate) fn is_service_name(name: &str) -> bool {
    let is_allowed = name.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b'-');
    is_allowed && (1..=LONGEST_LABEL).contains(&name.len()) && name.trim_matches('-') == name
}

/// Only the lengths count, and not the characters.
pub(crate) fn is_domain_name(name: &str) -> bool {
    let labels = name.strip_suffix('.').unwrap_or(name);
    name == "." || labels.len() <= 255 && labels.split('.').all(|label| (1..=LONGEST_LABEL).contains(&label.len()))
}

/// Why a text is not a network such as `10.0.0.0/8`.
pub(crate) fn prefix_error(text: &str) -> Option<String> {
    let Some((address, bits)) = text.rsplit_once('/') else { return Some("no '/'".to_owned()) };
    let separator = address.chars().find(|c| ".:".contains(*c));
    let why = match separator {
        Some('.') => ipv4_error(address),
        _ => address.parse::<Ipv6Addr>().is_err().then(|| "unable to parse IP".to_owned()),
    };
    let length = bits.parse::<i64>().ok().filter(|_| is_digits(bits) && (bits == "0" || !bits.starts_with('0')));
    match (why, length) {
        (Some(why), _) => Some(format!("ParseAddr({}): {why}", quote(address))),
        (None, None) => Some(format!("bad bits after slash: {}", quote(bits))),
        (None, Some(length)) => {
            (length > if separator == Some('.') { 32 } else { 128 }).then(|| "prefix length out of range".to_owned())
        }
    }
}

fn ipv4_error(address: &str) -> Option<String> {
    let (mut start, mut count) = (0, 0);
    for field in address.split('.') {
        let digits = &field[..field.bytes().take_while(u8::is_ascii_digit).count()];
        let rest = |offset: usize| quote(&address[offset.min(address.len() - 1)..]);
        count += 1;
        return Some(match digits {
            _ if field.is_empty() => format!("IPv4 field must have at least one digit (at {})", rest(start)),
            _ if count > 4 => "IPv4 address too long".to_owned(),
            _ if digits.len() > 1 && digits.starts_with('0') => "IPv4 field has octet with leading zero".to_owned(),
            _ if !digits.is_empty() && digits.parse::<u8>().is_err() => "IPv4 field has value >255".to_owned(),
            _ if digits != field => format!("unexpected character (at {})", rest(start + digits.len())),
            _ => {
                start += field.len() + 1;
                continue;
            }
        });
    }
    (count < 4).then(|| "IPv4 address too short".to_owned())
}
