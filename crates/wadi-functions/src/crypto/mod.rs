//! Hashes, ciphers, keys and certificates. Their randomness comes from a seed, so none of it is secret.

#[cfg(feature = "heavy")]
pub(crate) mod certificate;
#[cfg(feature = "heavy")]
pub(crate) mod cipher;
#[cfg(feature = "heavy")]
mod der;
#[cfg(feature = "heavy")]
pub(crate) mod key;
#[cfg(feature = "heavy")]
pub(crate) mod password;
#[cfg(feature = "heavy")]
mod primes;

use hmac::{Hmac, KeyInit, Mac};
use sha2::{Digest, Sha256};
use wadi_template::{Budget, CallError};

pub(crate) fn hex(bytes: &[u8]) -> String {
    data_encoding::HEXLOWER.encode(bytes)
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
    heavy!(password, cost, salt, budget => password::bcrypt(password, cost, salt, budget))
}

/// `rsa.DecryptPKCS1v15` with a private key in PEM form.
pub fn rsa_decrypt(key: &[u8], ciphertext: &[u8], budget: &mut Budget) -> Result<Vec<u8>, CallError> {
    heavy!(key, ciphertext, budget => key::Key::from_pem(key, budget)?.decrypt(ciphertext))
}
