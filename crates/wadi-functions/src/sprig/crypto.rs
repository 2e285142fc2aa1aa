//! Sprig's hashes, passwords and ciphers.

use base64::prelude::{BASE64_STANDARD, Engine};
use wadi_template::types::UINT32;
use wadi_template::{Call, CallError, CallResult, Value, functions};

use crate::Host;
use crate::crypto::{self, hex_digest};
use crate::encoding::base64_decode;
use crate::rare::Request;

const BCRYPT_COST: i64 = 10;

functions! {
    pub(super) static FUNCTIONS;

    /// The Adler-32 checksum, in decimal.
    #[example(r#"{{ "wadi" | sprig_adler32sum }}"# => "70517158")]
    "adler32sum"(_, text: string) -> string { Ok(adler2::adler32_slice(text).to_string().into()) }

    /// A password's bcrypt hash, with a new salt at every render.
    #[example(r#"{{ "plum" | sprig_bcrypt | sprig_trunc 7 }}"# => "$2a$10$")]
    "bcrypt"(call, password: string) -> string { bcrypt(call, password) }

    /// Decrypts what `encryptAES` gave.
    #[example(r#"{{ "dry river" | sprig_encryptAES "plum" | sprig_decryptAES "plum" }}"# => "dry river")]
    "decryptAES"(call, password: string, encrypted: string) -> string {
        if encrypted.is_empty() {
            return Ok("".into());
        }
        call.spend(200 + 2 * (password.len() + encrypted.len()) as u64)?;
        let data = base64_decode(encrypted)?;
        Ok(Request::Decrypt { password, data: &data, capacity: encrypted.len() / 4 * 3 }.ask::<Vec<u8>>()?.into())
    }

    /// A site's password by the Master Password algorithm: `maximum`, `long`, `medium`, `short`, `basic` or `pin`.
    #[example(r#"{{ sprig_derivePassword 1 "pin" "plum" "ada" "shop.example.com" }}"# => "4848")]
    "derivePassword"(call, counter: UINT32, kind: string, password: string, user: string, site: string) -> string {
        let counter = if let Value::Uint(counter, _) = counter { *counter as u32 } else { 0 };
        Ok(crypto::password::derive(call, counter, kind, [password, user, site])?.into())
    }

    /// Encrypts a text with AES-256 in CBC mode, and gives base64.
    #[example(r#"{{ "dry river" | sprig_encryptAES "plum" | len }}"# => "44")]
    "encryptAES"(call, password: string, text: string) -> string {
        if text.is_empty() {
            return Ok("".into());
        }
        call.spend(200 + 4 * (password.len() + text.len()) as u64)?;
        let iv = call.state::<Host>().random_array::<16>();
        Ok(BASE64_STANDARD.encode(Request::Encrypt { password, text, iv }.ask::<Vec<u8>>()?).into())
    }

    /// A line for an htpasswd file, with a bcrypt hash.
    #[example(r#"{{ sprig_htpasswd "ada" "plum" | sprig_trunc 11 }}"# => "ada:$2a$10$")]
    "htpasswd"(call, user: string, password: string) -> string {
        if user.contains(&b':') {
            return Ok([b"invalid username: ", &user[..]].concat().into());
        }
        Ok([user, bcrypt(call, password)?.bytes()].join(&b':').into())
    }

    /// The SHA-1 hash, in hexadecimal.
    #[example(r#"{{ "wadi" | sprig_sha1sum }}"# => "7e79cac163b3bb0aeda1fbaa673e7f3e020d834f")]
    "sha1sum"(call, text: string) -> string { hex_digest::<sha1::Sha1>(call, text) }

    /// The SHA-256 hash, in hexadecimal.
    #[example(r#"{{ "listen 80;\n" | sprig_sha256sum | sprig_trunc 12 }}"# => "ae7ea37f433f")]
    "sha256sum"(call, text: string) -> string { hex_digest::<sha2::Sha256>(call, text) }

    /// The SHA-512 hash, in hexadecimal.
    #[example(r#"{{ "naïve" | sprig_sha512sum | sprig_trunc 12 }}"# => "5f79bcf25b6f")]
    "sha512sum"(call, text: string) -> string { hex_digest::<sha2::Sha512>(call, text) }
}

fn bcrypt(call: &mut Call<'_>, password: &[u8]) -> CallResult {
    let salt = call.state::<Host>().random_array();
    let asked = crypto::password::bcrypt_request(password, BCRYPT_COST, salt);
    match asked.and_then(|(request, steps)| request.ask_once::<String>(call, steps)) {
        Err(CallError::Failed(why)) => Ok(format!("failed to encrypt string with bcrypt: {why}").into()),
        hash => Ok(hash?.into()),
    }
}
