//! Password hashing and derivation.

use base64::engine::general_purpose::NO_PAD;
use base64::engine::{Engine, GeneralPurpose};
use wadi_template::{Call, CallError};

use super::hmac_sha256;
use crate::rare::Request;

const BCRYPT_STEPS_PER_ROUND: u64 = 4_400;
const BCRYPT_MAX_PASSWORD: usize = 72;
const SCRYPT_STEPS: u64 = 18_000_000;
const DERIVATION_STEPS: u64 = 500;
/// The scope of the Master Password algorithm, which `derivePassword` follows.
const SCOPE: &[u8] = b"com.lyndir.masterpassword";

/// The request for a hash, and the steps that it takes.
pub(crate) fn bcrypt_request(password: &[u8], cost: i64, salt: [u8; 16]) -> Result<(Request<'_>, u64), CallError> {
    let cost = match cost {
        _ if password.len() > BCRYPT_MAX_PASSWORD => return Err("bcrypt: password length exceeds 72 bytes".into()),
        ..4 => 10,
        4..=31 => cost as u32,
        _ => return Err(format!("crypto/bcrypt: cost {cost} is outside allowed inclusive range 4..31").into()),
    };
    Ok((Request::Bcrypt { password, cost, salt }, BCRYPT_STEPS_PER_ROUND << cost))
}

pub(crate) fn bcrypt(password: &[u8], cost: u32, salt: [u8; 16]) -> String {
    let terminated: Vec<u8> = password.iter().copied().chain([0]).take(BCRYPT_MAX_PASSWORD).collect();
    let hash = bcrypt::bcrypt(cost, salt, &terminated);
    let base64 = GeneralPurpose::new(&base64::alphabet::BCRYPT, NO_PAD);
    format!("$2a${cost:02}${}{}", base64.encode(salt), base64.encode(&hash[..23]))
}

/// The shapes that a kind of password can have. Each letter stands for a class of characters.
fn shapes(kind: &[u8]) -> Option<&'static str> {
    Some(match kind {
        b"maximum" => "anoxxxxxxxxxxxxxxxxx axxxxxxxxxxxxxxxxxno",
        b"long" => {
            "CvcvnoCvcvCvcv CvcvCvcvnoCvcv CvcvCvcvCvcvno CvccnoCvcvCvcv CvccCvcvnoCvcv CvccCvcvCvcvno CvcvnoCvccCvcv \
             CvcvCvccnoCvcv CvcvCvccCvcvno CvcvnoCvcvCvcc CvcvCvcvnoCvcc CvcvCvcvCvccno CvccnoCvccCvcv CvccCvccnoCvcv \
             CvccCvccCvcvno CvcvnoCvccCvcc CvcvCvccnoCvcc CvcvCvccCvccno CvccnoCvcvCvcc CvccCvcvnoCvcc CvccCvcvCvccno"
        }
        b"medium" => "CvcnoCvc CvcCvcno",
        b"short" => "Cvcn",
        b"basic" => "aaanaaan aannaaan aaannaaa",
        b"pin" => "nnnn",
        _ => return None,
    })
}

fn characters(class: u8) -> &'static [u8] {
    match class {
        b'C' => b"BCDFGHJKLMNPQRSTVWXYZ",
        b'v' => b"aeiou",
        b'c' => b"bcdfghjklmnpqrstvwxyz",
        b'a' => b"AEIOUaeiouBCDFGHJKLMNPQRSTVWXYZbcdfghjklmnpqrstvwxyz",
        b'n' => b"0123456789",
        b'o' => b"@&%?,=[]_:-+*$#!'^~;()/.",
        _ => b"AEIOUaeiouBCDFGHJKLMNPQRSTVWXYZbcdfghjklmnpqrstvwxyz0123456789!@#$%^&*()",
    }
}

fn scoped(name: &[u8]) -> Vec<u8> {
    [SCOPE, &(name.len() as u32).to_be_bytes(), name].concat()
}

/// The slow part of a derivation, which all of a user's sites share.
pub(crate) fn master_key(password: &[u8], salt: &[u8]) -> Result<Vec<u8>, CallError> {
    let mut key = vec![0; 64];
    let cost = scrypt::Params::new(15, 8, 2).map_err(|error| error.to_string())?;
    scrypt::scrypt(password, salt, &cost, &mut key).map_err(|error| error.to_string())?;
    Ok(key)
}

pub(crate) fn derive(
    call: &mut Call<'_>,
    counter: u32,
    kind: &[u8],
    [password, user, site]: [&[u8]; 3],
) -> Result<Vec<u8>, CallError> {
    let Some(shapes) = shapes(kind) else { return Ok([b"cannot find password template ", kind].concat()) };
    call.spend(DERIVATION_STEPS + site.len() as u64)?;
    let key: Vec<u8> = Request::MasterKey { password, salt: &scoped(user) }.ask_once(call, SCRYPT_STEPS)?;
    let mut choices =
        hmac_sha256(&key, &[scoped(site), counter.to_be_bytes().into()].concat()).into_iter().map(usize::from);
    let shape = shapes.split(' ').cycle().nth(choices.next().unwrap_or_default()).unwrap_or_default();
    Ok(shape.bytes().map(characters).zip(choices).map(|(class, choice)| class[choice % class.len()]).collect())
}
