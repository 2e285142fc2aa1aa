//! AES-256 in CBC mode as sprig uses it: the password, filled with zeros, is the key, and the IV leads the data.

use aes::Aes256;
use aes::cipher::block_padding::{NoPadding, Pkcs7};
use aes::cipher::{BlockModeDecrypt, BlockModeEncrypt, KeyIvInit};

const BLOCK: usize = 16;

fn key(password: &[u8]) -> [u8; 32] {
    std::array::from_fn(|at| password.get(at).copied().unwrap_or(0))
}

pub(crate) fn encrypt(password: &[u8], text: &[u8], iv: [u8; BLOCK]) -> Vec<u8> {
    let sealed = cbc::Encryptor::<Aes256>::new(&key(password).into(), &iv.into()).encrypt_padded_vec::<Pkcs7>(text);
    [&iv[..], &sealed].concat()
}

/// Sprig checks nothing, so a wrong password gives noise or one of Go's panics.
pub(crate) fn decrypt(password: &[u8], data: &[u8], capacity: usize) -> Result<Vec<u8>, String> {
    let out_of_range = |bounds: String| format!("runtime error: slice bounds out of range {bounds}");
    let Some((iv, sealed)) = data.split_first_chunk::<BLOCK>() else {
        let bounds =
            if capacity < BLOCK { format!("[:16] with capacity {capacity}") } else { format!("[16:{}]", data.len()) };
        return Err(out_of_range(bounds));
    };
    let cipher = cbc::Decryptor::<Aes256>::new(&key(password).into(), &(*iv).into());
    let mut text = cipher.decrypt_padded_vec::<NoPadding>(sealed).or(Err("crypto/cipher: input not full blocks"))?;
    let padding = usize::from(*text.last().ok_or("runtime error: index out of range [-1]")?);
    let length =
        text.len().checked_sub(padding).ok_or_else(|| out_of_range(format!("[:-{}]", padding - text.len())))?;
    text.truncate(length);
    Ok(text)
}
