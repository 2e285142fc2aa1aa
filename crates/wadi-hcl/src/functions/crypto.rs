//! Hashes, UUIDs and RSA. What the real functions draw at random is seeded.

use base16ct::lower::encode_string as hex;
use md5::Md5;
use sha1::{Digest, Sha1};
use sha2::{Sha256, Sha512};
use wadi_functions::crypto;
use wadi_functions::encoding::base64_decode;

use super::Want::{Num, Str};
use super::{Arguments, CallResult, Fault, Function, Parameter, from_bytes, function, variadic};
use crate::Value;
use crate::error::quote;

const STR: Parameter = ("str", Str);

pub(super) const FUNCTIONS: &[Function] = &[
    variadic("bcrypt", &[STR], ("cost", Num), bcrypt),
    function("md5", &[STR], hash::<Md5>),
    function("rsadecrypt", &[("ciphertext", Str), ("privatekey", Str)], rsadecrypt),
    function("sha1", &[STR], hash::<Sha1>),
    function("sha256", &[STR], hash::<Sha256>),
    function("sha512", &[STR], hash::<Sha512>),
    function("uuidv4", &[], |args| Ok(uuid(4, &args.scope.next_seed().to_le_bytes()))),
    function("uuidv5", &[("namespace", Str), ("name", Str)], uuidv5),
];

fn hash<D: Digest>(args: &Arguments) -> CallResult {
    args.spend_bytes(args.text(0).len() + 64, 2)?;
    Ok(hex(&D::digest(args.text(0).as_bytes())).into())
}

/// A UUID made from the hash of `input`.
fn uuid(version: u8, input: &[u8]) -> Value {
    let mut bytes = Sha1::digest(input);
    bytes[6] = bytes[6] & 0x0f | version << 4;
    bytes[8] = bytes[8] & 0x3f | 0x80;
    [0..4, 4..6, 6..8, 8..10, 10..16].map(|group| hex(&bytes[group])).join("-").into()
}

fn uuidv5(args: &Arguments) -> CallResult {
    let written = args.text(0);
    let namespace =
        match ["dns", "url", "oid", "", "x500"].iter().position(|name| !name.is_empty() && **name == *written) {
            Some(index) => parse_uuid(&format!("6ba7b81{index}-9dad-11d1-80b4-00c04fd430c8")),
            None => parse_uuid(&written),
        };
    let namespace = namespace.map_err(|why| format!("uuidv5() doesn't support namespace {written} ({why})"))?;
    Ok(uuid(5, &[&namespace, args.text(1).as_bytes()].concat()))
}

fn parse_uuid(text: &str) -> Result<Vec<u8>, String> {
    let bytes = text.as_bytes();
    let bare = match bytes.len() {
        32 | 36 => bytes,
        38 => &bytes[1..37],
        45 if bytes[..9].eq_ignore_ascii_case(b"urn:uuid:") => &bytes[9..],
        45 => return Err(format!("invalid urn prefix: {}", quote(text.get(..9).unwrap_or(text)))),
        length => return Err(format!("invalid UUID length: {length}")),
    };
    let is_dash = |at: usize, byte: u8| bare.len() == 36 && [8, 13, 18, 23].contains(&at) && byte == b'-';
    let digits: Vec<u8> =
        bare.iter().enumerate().filter(|(at, byte)| !is_dash(*at, **byte)).map(|(_, byte)| *byte).collect();
    base16ct::mixed::decode_vec(&digits)
        .ok()
        .filter(|uuid| uuid.len() == 16)
        .ok_or_else(|| "invalid UUID format".to_owned())
}

fn bcrypt(args: &Arguments) -> CallResult {
    const DEFAULT_COST: i64 = 10;
    let cost = if args.values.len() > 1 { args.integer(1)? } else { DEFAULT_COST };
    if args.values.len() > 2 {
        return Err("bcrypt() takes no more than two arguments".into());
    }
    let salt = Md5::digest(args.scope.next_seed().to_le_bytes()).into();
    match args.metered(|budget| crypto::bcrypt(args.text(0).as_bytes(), cost, salt, budget)) {
        Err(Fault::Failed(why)) => Err(format!("error occured generating password {why}").into()),
        hash => hash.map(Value::from),
    }
}

fn rsadecrypt(args: &Arguments) -> CallResult {
    let (text, key) = (args.text(0), args.text(1));
    let ciphertext = base64_decode(text.as_bytes())
        .map_err(|_| format!("failed to decode input {}: cipher text must be base64-encoded", quote(&text)))?;
    if !key.contains("-----BEGIN ") {
        return Err("failed to parse key: no key found".into());
    } else if key.contains("Proc-Type: 4,ENCRYPTED") {
        return Err(
            "failed to parse key: password protected keys are not supported. Please decrypt the key prior to use"
                .into(),
        );
    } else if key.contains("-----BEGIN PRIVATE KEY-----") {
        return Err("x509: failed to parse private key (use ParsePKCS8PrivateKey instead for this key format)".into());
    }
    Ok(from_bytes(&args.metered(|budget| crypto::rsa_decrypt(key.as_bytes(), &ciphertext, budget))?))
}
