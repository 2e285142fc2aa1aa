//! Sprig's functions that ask the host for chance, the environment or DNS. Only packs have them.

use std::net::IpAddr;

use base64::prelude::{BASE64_STANDARD, Engine};
use bstr::ByteSlice;
use wadi_template::{Call, CallError, CallResult, functions, limits};

use crate::Host;
use crate::crypto::hex;
use crate::go::NEGATIVE_LENGTH;
use crate::go::strings::{append, eat, take_while};

functions! {
    pub(super) static FUNCTIONS;

    /// A variable of the environment that nomad-pack runs in, or an empty text.
    #[example(r#"{{ env "UNSET_ONE" | default "none" }}"# => "none")]
    "env"(call, name: string) -> string { Ok(variable(call, name).into()) }

    /// Replaces `$NAME` and `${NAME}` with variables of the environment.
    #[example(r#"{{ expandenv "[$UNSET_ONE]" }}"# => "[]")]
    "expandenv"(call, text: string) -> string {
        call.spend(2 * text.len() as u64)?;
        let (mut out, mut rest) = (Vec::new(), &text[..]);
        loop {
            append(&mut out, take_while(&mut rest, |byte| *byte != b'$'))?;
            if !eat(&mut rest, "$") {
                return Ok(out.into());
            }
            match take_name(&mut rest, call)? {
                Some(name) => append(&mut out, variable(call, name))?,
                None => out.push(b'$'),
            }
        }
    }

    /// Looks a host up in DNS. Wadi asks no network, so it answers only for an address.
    #[example(r#"{{ getHostByName "192.0.2.1" }}"# => "192.0.2.1")]
    "getHostByName"(_, name: string) -> string {
        if name.lossy().parse::<IpAddr>().is_ok() {
            return Ok(name.into());
        }
        let what = format!("an address in place of the host name {name:?}, since Wadi looks up none");
        Err(CallError::MockMissing { what, pointer: "/files".into() })
    }

    /// So many random letters.
    #[example("{{ randAlpha 8 | len }}" => "8")]
    "randAlpha"(call, count: int) -> string { random_text(call, count, u8::is_ascii_alphabetic) }

    /// So many random letters and digits.
    #[example("{{ randAlphaNum 8 | len }}" => "8")]
    "randAlphaNum"(call, count: int) -> string { random_text(call, count, u8::is_ascii_alphanumeric) }

    /// So many random printable ASCII characters.
    #[example("{{ randAscii 8 | len }}" => "8")]
    "randAscii"(call, count: int) -> string { random_text(call, count, |byte| matches!(byte, b' '..=b'~')) }

    /// So many random bytes, in base64.
    #[example("{{ randBytes 6 | b64dec | len }}" => "6")]
    "randBytes"(call, count: int) -> string {
        if count < 0 {
            return Err(NEGATIVE_LENGTH.into());
        }
        Ok(BASE64_STANDARD.encode(random_text(call, count, |_| true)?.bytes()).into())
    }

    /// So many random digits.
    #[example("{{ randNumeric 6 | len }}" => "6")]
    "randNumeric"(call, count: int) -> string { random_text(call, count, u8::is_ascii_digit) }

    /// A random UUID.
    #[example("{{ uuidv4 | len }}" => "36")]
    "uuidv4"(call) -> string {
        call.spend(100)?;
        let mut id = call.state::<Host>().random_array::<16>();
        (id[6], id[8]) = (id[6] & 0x0f | 0x40, id[8] & 0x3f | 0x80);
        Ok([0..4, 4..6, 6..8, 8..10, 10..16].map(|group| hex(&id[group])).join("-").into())
    }
}

fn variable<'c>(call: &'c mut Call<'_>, name: &[u8]) -> &'c [u8] {
    call.state::<Host>().env.get(name.to_str_lossy().as_ref()).map_or(b"", String::as_bytes)
}

/// The name after a `$`, as `os.Expand` reads it. An unclosed `${` is dropped, like a variable that is not set.
fn take_name<'t>(rest: &mut &'t [u8], call: &mut Call<'_>) -> Result<Option<&'t [u8]>, CallError> {
    if eat(rest, "{") {
        let closed = rest.split_once_str("}");
        call.spend(if closed.is_some() { 0 } else { rest.len() as u64 / 16 })?;
        let (name, after) = closed.unwrap_or((b"", rest));
        *rest = after;
        return Ok(Some(name));
    }
    Ok(match rest.first() {
        Some(byte) if byte.is_ascii_digit() || b"*#$@!?-".contains(byte) => rest.split_off(..1),
        _ => {
            Some(take_while(rest, |byte| byte.is_ascii_alphanumeric() || *byte == b'_')).filter(|name| !name.is_empty())
        }
    })
}

fn random_text(call: &mut Call<'_>, count: i64, allowed: fn(&u8) -> bool) -> CallResult {
    let count = limits::reserve_text(count.max(0))?;
    call.spend(40 * count as u64)?;
    Ok(call.state::<Host>().chance.bytes().filter(allowed).take(count).collect::<Vec<_>>().into())
}
