//! Hashes, ciphers, keys and certificates. Their randomness comes from a seed, so none of it is secret.

pub(crate) mod certificate;
pub(crate) mod cipher;
pub(crate) mod key;
pub(crate) mod password;
mod pem;
mod primes;

use hmac::{Hmac, KeyInit, Mac};
use sha2::{Digest, Sha256};
use wadi_template::{Budget, CallError};

use crate::rare::Request;

fn in_words(error: impl ToString) -> CallError {
    error.to_string().into()
}

pub(crate) fn hex(bytes: &[u8]) -> String {
    base16ct::lower::encode_string(bytes)
}

pub(crate) fn hex_digest<D: Digest>(call: &mut wadi_template::Call<'_>, text: &[u8]) -> wadi_template::CallResult {
    call.spend(100 + text.len() as u64)?;
    Ok(hex(&D::digest(text)).into())
}

pub(crate) fn hmac_sha256(key: &[u8], message: &[u8]) -> Vec<u8> {
    // HMAC takes a key of any length.
    let mac = Hmac::<Sha256>::new_from_slice(key).map(|mac| mac.chain_update(message).finalize().into_bytes().to_vec());
    mac.unwrap_or_default()
}

/// `bcrypt.GenerateFromPassword`.
pub fn bcrypt(password: &[u8], cost: i64, salt: [u8; 16], budget: &mut Budget) -> Result<String, CallError> {
    let (request, steps) = password::bcrypt_request(password, cost, salt)?;
    budget.spend(steps)?;
    request.ask()
}

/// `rsa.DecryptPKCS1v15` with a private key in PEM form.
pub fn rsa_decrypt(key: &[u8], ciphertext: &[u8], budget: &mut Budget) -> Result<Vec<u8>, CallError> {
    budget.spend(key::STEPS_PER_KEY + (key.len() + ciphertext.len()) as u64)?;
    Request::RsaDecrypt { key, ciphertext }.ask()
}
