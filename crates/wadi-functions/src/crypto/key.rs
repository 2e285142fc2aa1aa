//! Private keys: making them, reading and writing their PEM forms, and signing.

use der::asn1::{Any, Uint, UintRef};
use der::oid::db::{rfc5912, rfc8410};
use der::{Decode, Encode};
use ed25519_dalek::pkcs8::{DecodePrivateKey, EncodePrivateKey, KeypairBytes};
use num_bigint::BigUint;
use p256::ecdsa::signature::Signer;
use rsa::BoxedUint;
use rsa::pkcs1::{DecodeRsaPrivateKey, EncodeRsaPrivateKey};
use rsa::pkcs8::EncodePublicKey;
use rsa::traits::PublicKeyParts;
use sha2::Sha256;
use wadi_template::{CallError, Limit};
use x509_cert::spki::{AlgorithmIdentifierOwned, SubjectPublicKeyInfoOwned};

use super::{in_words, pem, primes};
use crate::host::Chance;

/// What it costs to make or read a key, and to use it once.
pub(crate) const STEPS_PER_KEY: u64 = 1_400_000;
const MAX_KEY_BYTES: usize = 2_500;

pub(crate) enum Key {
    Rsa(rsa::PrivateKey),
    Ecdsa(p256::SecretKey),
    Ed25519(ed25519_dalek::SigningKey),
    /// Go can write such a key but cannot sign with it, so it stays encoded.
    Dsa(Vec<u8>),
}

impl Key {
    /// What `genPrivateKey` gives.
    pub(crate) fn generate_pem(kind: &[u8], chance: &mut Chance) -> Result<Vec<u8>, CallError> {
        let key = match kind {
            b"" | b"rsa" => Self::rsa(4096, chance)?,
            b"dsa" => Self::dsa(chance).map_err(in_words)?,
            b"ecdsa" => Self::Ecdsa(p256::SecretKey::from_slice(&chance.array::<32>()).map_err(in_words)?),
            b"ed25519" => Self::Ed25519(chance.array().into()),
            _ => return Ok([b"Unknown type ", kind].concat()),
        };
        Ok(key.to_pem()?.into())
    }

    pub(super) fn rsa(bits: u16, chance: &mut Chance) -> Result<Self, CallError> {
        let [p, q] =
            primes::rsa_factors(bits, chance).map(|prime| BoxedUint::from_be_slice_vartime(&prime.to_bytes_be()));
        rsa::PrivateKey::from_p_q(p, q, 65_537u64.into()).map(Self::Rsa).map_err(in_words)
    }

    fn dsa(chance: &mut Chance) -> der::Result<Self> {
        let [modulus, order] = primes::dsa_parameters();
        let generator = BigUint::from(2u8).modpow(&((&modulus - 1u8) / &order), &modulus);
        let secret = BigUint::from_bytes_be(&chance.array::<32>()) % &order;
        let public = generator.modpow(&secret, &modulus);
        let numbers = [BigUint::ZERO, modulus, order, generator, public, secret];
        let numbers: der::Result<Vec<_>> = numbers.iter().map(|number| Uint::new(&number.to_bytes_be())).collect();
        numbers?.to_der().map(Self::Dsa)
    }

    pub(crate) fn from_pem(text: &[u8]) -> Result<Self, CallError> {
        let (label, data) = pem::decode(text).ok_or("no PEM data in input")?;
        // The work grows with the cube of a key's size, and 4096 bits fit.
        if data.len() > MAX_KEY_BYTES {
            return Err(Limit::Steps.into());
        }
        let key = match label.strip_suffix(" PRIVATE KEY") {
            Some("RSA") => rsa::PrivateKey::from_pkcs1_der(&data).map(Self::Rsa).map_err(|error| error.to_string()),
            Some("EC") => p256::SecretKey::from_sec1_der(&data).map(Self::Ecdsa).map_err(|error| error.to_string()),
            Some("DSA") => {
                Vec::<UintRef<'_>>::from_der(&data).map(|_| Self::Dsa(data.clone())).map_err(|error| error.to_string())
            }
            Some(_) => return Err(format!("invalid private key type {label}").into()),
            None if label == "PRIVATE KEY" => return Self::from_pkcs8(&data),
            None => return Err(format!("no private key data in PEM block of type {label}").into()),
        };
        key.map_err(|why| format!("parsing {} from PEM: {why}", label.replace("PRIVATE KEY", "private key")).into())
    }

    fn from_pkcs8(data: &[u8]) -> Result<Self, CallError> {
        let key = DecodePrivateKey::from_pkcs8_der(data).map(Self::Ed25519);
        let key = key.or_else(|_| DecodePrivateKey::from_pkcs8_der(data).map(Self::Ecdsa));
        let key = key.or_else(|_| DecodePrivateKey::from_pkcs8_der(data).map(Self::Rsa));
        key.map_err(|why| format!("decoding PEM as PKCS#8: {why}").into())
    }

    pub(super) fn to_pem(&self) -> Result<String, CallError> {
        match self {
            Self::Rsa(key) => pem::encode("RSA PRIVATE KEY", key.to_pkcs1_der().map_err(in_words)?.as_bytes()),
            Self::Ecdsa(key) => pem::encode("EC PRIVATE KEY", &key.to_sec1_der().map_err(in_words)?),
            Self::Dsa(encoded) => pem::encode("DSA PRIVATE KEY", encoded),
            Self::Ed25519(key) => {
                // Go leaves the public key out.
                let secret = KeypairBytes { secret_key: key.to_bytes(), public_key: None };
                pem::encode("PRIVATE KEY", secret.to_pkcs8_der().map_err(in_words)?.as_bytes())
            }
        }
    }

    /// The public half as a certificate holds it.
    pub(super) fn public_key_info(&self) -> Result<SubjectPublicKeyInfoOwned, CallError> {
        let document = match self {
            Self::Rsa(key) => key.to_public_key().to_public_key_der(),
            Self::Ecdsa(key) => key.public_key().to_public_key_der(),
            Self::Ed25519(key) => key.verifying_key().to_public_key_der(),
            Self::Dsa(_) => return Err("x509: unsupported public key type: *dsa.PublicKey".into()),
        };
        document.map_err(in_words)?.decode_msg().map_err(in_words)
    }

    /// How a certificate names this key's signatures.
    pub(super) fn signature_algorithm(&self) -> Result<AlgorithmIdentifierOwned, CallError> {
        let (oid, parameters) = match self {
            Self::Rsa(_) => (rfc5912::SHA_256_WITH_RSA_ENCRYPTION, Some(Any::null())),
            Self::Ecdsa(_) => (rfc5912::ECDSA_WITH_SHA_256, None),
            Self::Ed25519(_) => (rfc8410::ID_ED_25519, None),
            Self::Dsa(_) => return Err(CANNOT_SIGN.into()),
        };
        Ok(AlgorithmIdentifierOwned { oid, parameters })
    }

    pub(super) fn sign(&self, message: &[u8]) -> Result<Vec<u8>, CallError> {
        match self {
            Self::Rsa(key) => key.pkcs1v15_sign::<Sha256>(message).map_err(in_words),
            Self::Ecdsa(key) => {
                let signature: p256::ecdsa::DerSignature =
                    p256::ecdsa::SigningKey::from(key).try_sign(message).map_err(in_words)?;
                Ok(signature.as_bytes().to_vec())
            }
            Self::Ed25519(key) => Ok(key.sign(message).to_vec()),
            Self::Dsa(_) => Err(CANNOT_SIGN.into()),
        }
    }

    pub(crate) fn decrypt(&self, ciphertext: &[u8]) -> Result<Vec<u8>, CallError> {
        match self {
            Self::Rsa(key) if ciphertext.len() <= key.size() => key.pkcs1v15_decrypt(ciphertext).ok(),
            Self::Rsa(_) => None,
            _ => return Err("invalid private key type".into()),
        }
        .ok_or("crypto/rsa: decryption error".into())
    }
}

const CANNOT_SIGN: &str = "x509: certificate private key does not implement crypto.Signer";
