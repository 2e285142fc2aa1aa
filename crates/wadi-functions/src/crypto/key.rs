//! Private keys: making them, reading and writing their PEM forms, and signing.

use ed25519_dalek::pkcs8::DecodePrivateKey;
use num_bigint::BigUint;
use p256::ecdsa::signature::Signer;
use rsa::BoxedUint;
use rsa::pkcs1::{DecodeRsaPrivateKey, EncodeRsaPrivateKey};
use rsa::pkcs8::EncodePublicKey;
use rsa::traits::PublicKeyParts;
use sha2::Sha256;
use wadi_template::{Budget, CallError, Limit};
use x509_cert::der::Decode;
use x509_cert::der::asn1::UintRef;

use super::der::{self, NULL, identifier, integer, octets, sequence};
use super::primes;
use crate::Host;

/// What it costs to make or read a key, and to use it once.
const STEPS_PER_KEY: u64 = 1_400_000;
const MAX_KEY_BYTES: usize = 2_500;
const ED25519: &str = "1.3.101.112";

pub(crate) enum Key {
    Rsa(rsa::PrivateKey),
    Ecdsa(p256::SecretKey),
    Ed25519(ed25519_dalek::SigningKey),
    /// Go can write such a key but cannot sign with it, so it stays encoded.
    Dsa(Vec<u8>),
}

fn in_words(error: impl ToString) -> CallError {
    error.to_string().into()
}

impl Key {
    /// A key of a kind that `genPrivateKey` names.
    pub(crate) fn generate(kind: &[u8], host: &mut Host) -> Result<Option<Self>, CallError> {
        Ok(Some(match kind {
            b"" | b"rsa" => Self::rsa(4096, host)?,
            b"dsa" => Self::dsa(host),
            b"ecdsa" => Self::Ecdsa(p256::SecretKey::from_slice(&host.random_array::<32>()).map_err(in_words)?),
            b"ed25519" => Self::Ed25519(host.random_array().into()),
            _ => return Ok(None),
        }))
    }

    pub(crate) fn pay(budget: &mut Budget) -> Result<(), Limit> {
        budget.spend(STEPS_PER_KEY)
    }

    pub(crate) fn rsa(bits: u16, host: &mut Host) -> Result<Self, CallError> {
        let [p, q] =
            primes::rsa_factors(bits, host).map(|prime| BoxedUint::from_be_slice_vartime(&prime.to_bytes_be()));
        rsa::PrivateKey::from_p_q(p, q, 65_537u64.into()).map(Self::Rsa).map_err(in_words)
    }

    fn dsa(host: &mut Host) -> Self {
        let [modulus, order] = primes::dsa_parameters();
        let generator = BigUint::from(2u8).modpow(&((&modulus - 1u8) / &order), &modulus);
        let secret = BigUint::from_bytes_be(&host.random_array::<32>()) % &order;
        let public = generator.modpow(&secret, &modulus);
        let numbers = [BigUint::ZERO, modulus, order, generator, public, secret];
        Self::Dsa(sequence(&[&numbers.map(|number| integer(&number.to_bytes_be())).concat()]))
    }

    pub(crate) fn from_pem(text: &[u8], budget: &mut Budget) -> Result<Self, CallError> {
        let (label, data) = der::from_pem(text).ok_or("no PEM data in input")?;
        Self::pay(budget)?;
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

    pub(crate) fn to_pem(&self) -> Result<String, CallError> {
        Ok(match self {
            Self::Rsa(key) => der::to_pem("RSA PRIVATE KEY", key.to_pkcs1_der().map_err(in_words)?.as_bytes()),
            Self::Ecdsa(key) => der::to_pem("EC PRIVATE KEY", &key.to_sec1_der().map_err(in_words)?),
            Self::Dsa(encoded) => der::to_pem("DSA PRIVATE KEY", encoded),
            // The library would add the public key, which Go leaves out.
            Self::Ed25519(key) => {
                let parts = [integer(&[0]), sequence(&[&identifier(ED25519)]), octets(&octets(key.as_bytes()))];
                der::to_pem("PRIVATE KEY", &sequence(&[&parts.concat()]))
            }
        })
    }

    /// The public half as a certificate holds it.
    pub(super) fn public_key_info(&self) -> Result<Vec<u8>, CallError> {
        let document = match self {
            Self::Rsa(key) => key.to_public_key().to_public_key_der(),
            Self::Ecdsa(key) => key.public_key().to_public_key_der(),
            Self::Ed25519(key) => key.verifying_key().to_public_key_der(),
            Self::Dsa(_) => return Err("x509: unsupported public key type: *dsa.PublicKey".into()),
        };
        Ok(document.map_err(in_words)?.into_vec())
    }

    /// How a certificate names this key's signatures.
    pub(super) fn signature_algorithm(&self) -> Result<Vec<u8>, CallError> {
        Ok(match self {
            Self::Rsa(_) => sequence(&[&identifier("1.2.840.113549.1.1.11"), NULL]),
            Self::Ecdsa(_) => sequence(&[&identifier("1.2.840.10045.4.3.2")]),
            Self::Ed25519(_) => sequence(&[&identifier(ED25519)]),
            Self::Dsa(_) => return Err(CANNOT_SIGN.into()),
        })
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

    pub(super) fn decrypt(&self, ciphertext: &[u8]) -> Result<Vec<u8>, CallError> {
        match self {
            Self::Rsa(key) if ciphertext.len() <= key.size() => key.pkcs1v15_decrypt(ciphertext).ok(),
            Self::Rsa(_) => None,
            _ => return Err("invalid private key type".into()),
        }
        .ok_or("crypto/rsa: decryption error".into())
    }
}

const CANNOT_SIGN: &str = "x509: certificate private key does not implement crypto.Signer";
