//! Go's `net/url`, which is far more lenient than the WHATWG rules that URL libraries follow.

use std::net::{Ipv4Addr, Ipv6Addr};

use bstr::{ByteSlice, ByteVec};
use wadi_template::strconv::quote;

/// The parts of a URL, each decoded except the query and the user, which are as a URL spells them.
#[derive(Debug, Default, Clone, PartialEq, Eq)]
pub struct Url {
    pub scheme: Vec<u8>,
    pub opaque: Vec<u8>,
    pub user: Option<Vec<u8>>,
    pub host: Vec<u8>,
    pub path: Vec<u8>,
    pub query: Vec<u8>,
    pub fragment: Vec<u8>,
}

// The punctuation that each part may hold unescaped, beside `-_.~`.
const HOST: &[u8] = b"!$&'()*+,;=:[]<>\"";
const USER: &[u8] = b"$&+,;=";
const PATH: &[u8] = b"$&+,/:;=@";
const FRAGMENT: &[u8] = b"$&+,/:;=?@!()*";

fn is_plain(byte: u8, allowed: &[u8]) -> bool {
    byte.is_ascii_alphanumeric() || b"-_.~".contains(&byte) || allowed.contains(&byte)
}

fn escape(text: &[u8], allowed: &[u8]) -> Vec<u8> {
    let mut out = Vec::with_capacity(text.len());
    for &byte in text {
        if is_plain(byte, allowed) { out.push(byte) } else { out.push_str(format!("%{byte:02X}")) }
    }
    out
}

fn unescape(mut text: &[u8], is_host: bool) -> Result<Vec<u8>, String> {
    let mut out = Vec::with_capacity(text.len());
    while let Some(&byte) = text.first() {
        if byte == b'%' {
            let sequence = text.split_off(..text.len().min(3)).unwrap_or_default();
            let digit = |at: usize| char::from(*sequence.get(at)?).to_digit(16);
            let decoded = digit(1).zip(digit(2)).map(|(high, low)| (high * 16 + low) as u8);
            let decoded = decoded.filter(|byte| !is_host || !byte.is_ascii() || *byte == b'%');
            out.push(decoded.ok_or_else(|| format!("invalid URL escape {}", quote(sequence)))?);
        } else if is_host && byte.is_ascii() && !is_plain(byte, HOST) {
            return Err(format!("invalid character {} in host name", quote([byte])));
        } else {
            out.extend(text.split_off_first());
        }
    }
    Ok(out)
}

fn cut<'t>(text: &'t [u8], separator: &str) -> (&'t [u8], &'t [u8]) {
    text.split_once_str(separator).unwrap_or((text, b""))
}

fn first_segment_has_colon(path: &[u8]) -> bool {
    cut(path, "/").0.contains(&b':')
}

fn is_optional_port(text: &[u8]) -> bool {
    text.split_first().is_none_or(|(colon, digits)| *colon == b':' && digits.iter().all(u8::is_ascii_digit))
}

impl Url {
    pub fn parse(text: &[u8]) -> Result<Self, String> {
        let (main, fragment) = cut(text, "#");
        let url = Self::parse_without_fragment(main).map_err(|why| format!("parse {}: {why}", quote(main)))?;
        let fragment = unescape(fragment, false).map_err(|why| format!("parse {}: {why}", quote(text)))?;
        Ok(Self { fragment, ..url })
    }

    fn parse_without_fragment(text: &[u8]) -> Result<Self, String> {
        if text.iter().any(u8::is_ascii_control) {
            return Err("net/url: invalid control character in URL".into());
        }
        let is_scheme = |name: &[u8]| {
            name.first().is_some_and(u8::is_ascii_alphabetic)
                && name.iter().all(|byte| byte.is_ascii_alphanumeric() || b"+-.".contains(byte))
        };
        let (scheme, rest) = match text.split_once_str(":") {
            Some((b"", _)) => return Err("missing protocol scheme".into()),
            Some((scheme, rest)) if is_scheme(scheme) => (scheme.to_ascii_lowercase(), rest),
            _ => (Vec::new(), text),
        };
        let (mut rest, query) = cut(rest, "?");
        let mut url = Self { scheme, query: query.to_vec(), ..Self::default() };
        if !rest.starts_with(b"/") && !url.scheme.is_empty() {
            return Ok(Self { opaque: rest.to_vec(), ..url });
        }
        if first_segment_has_colon(rest) {
            return Err("first path segment in URL cannot contain colon".into());
        }
        if let Some(after) = rest.strip_prefix(b"//").filter(|after| !url.scheme.is_empty() || !after.starts_with(b"/"))
        {
            let (authority, path) = after.split_at(after.find_byte(b'/').unwrap_or(after.len()));
            let (user, host) =
                authority.rsplit_once_str("@").map_or((None, authority), |(user, host)| (Some(user), host));
            url.host = parse_host(host)?;
            url.user = user.map(parse_user).transpose()?;
            rest = path;
        }
        Ok(Self { path: unescape(rest, false)?, ..url })
    }

    /// The host without its port and brackets.
    pub fn hostname(&self) -> &[u8] {
        let colon = self.host.rfind_byte(b':').unwrap_or(self.host.len());
        let (name, port) = self.host.split_at(colon);
        let name = if is_optional_port(port) { name } else { &self.host };
        name.strip_prefix(b"[").and_then(|inner| inner.strip_suffix(b"]")).unwrap_or(name)
    }

    pub fn to_bytes(&self) -> Vec<u8> {
        let mut out = self.scheme.clone();
        if !out.is_empty() {
            out.push(b':');
        }
        if self.opaque.is_empty() {
            self.write_hierarchy(&mut out);
        }
        out.push_str(&self.opaque);
        for (mark, part) in [(b'?', &self.query), (b'#', &escape(&self.fragment, FRAGMENT))] {
            if !part.is_empty() {
                out.push(mark);
                out.push_str(part);
            }
        }
        out
    }

    fn write_hierarchy(&self, out: &mut Vec<u8>) {
        if !self.host.is_empty() || self.user.is_some() || !(self.scheme.is_empty() || self.path.is_empty()) {
            out.push_str("//");
        }
        if let Some(user) = &self.user {
            out.push_str(user);
            out.push(b'@');
        }
        out.push_str(escape(&self.host, HOST));
        let path = if self.path == b"*" { self.path.clone() } else { escape(&self.path, PATH) };
        if !self.host.is_empty() && path.first().is_some_and(|first| *first != b'/') {
            out.push(b'/');
        } else if out.is_empty() && first_segment_has_colon(&path) {
            out.push_str("./");
        }
        out.push_str(path);
    }
}

/// The name and password, escaped afresh.
fn parse_user(text: &[u8]) -> Result<Vec<u8>, String> {
    if !text.iter().all(|byte| is_plain(*byte, b":!$&'()*+,;=%@")) {
        return Err("net/url: invalid userinfo".into());
    }
    let parts = text.splitn_str(2, ":").map(|part| Ok(escape(&unescape(part, false)?, USER)));
    Ok(parts.collect::<Result<Vec<_>, String>>()?.join(&b':'))
}

fn parse_host(host: &[u8]) -> Result<Vec<u8>, String> {
    let bracket = host.rfind_byte(b'[');
    let port_start = match bracket {
        Some(0) => host.rfind_byte(b']').ok_or("missing ']' in host")? + 1,
        Some(_) => return Err("invalid IP-literal".into()),
        None => host.rfind_byte(b':').unwrap_or(host.len()),
    };
    let (name, port) = host.split_at(port_start);
    if !is_optional_port(port) {
        return Err(format!("invalid port {} after host", quote(port)));
    }
    let decoded = unescape(host, true)?;
    if bracket.is_some() {
        let literal = &name[1..name.len() - 1];
        let address = cut(literal, "%25").0.to_str_lossy();
        if address.parse::<Ipv4Addr>().is_ok() {
            return Err("invalid IP-literal".into());
        } else if address.parse::<Ipv6Addr>().is_err() {
            return Err(format!("invalid host: ParseAddr({}): unable to parse IP", quote(literal)));
        }
    }
    Ok(decoded)
}
