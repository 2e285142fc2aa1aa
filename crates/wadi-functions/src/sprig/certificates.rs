//! Sprig's keys and certificates.

use wadi_template::types::STRING;
use wadi_template::{Field, Kind, Type, functions};

static CERTIFICATE: Type =
    Type::new("sprig.certificate", Kind::Struct(&[Field::new("Cert", &STRING), Field::new("Key", &STRING)]));

functions! {
    pub(super) static FUNCTIONS;

    /// A certificate with `.Cert` and `.Key`, from their PEM forms in base64.
    #[example(r#"{{ $ca := sprig_genCA "ca" 30 }}{{ eq $ca (sprig_buildCustomCert (sprig_b64enc $ca.Cert) (sprig_b64enc $ca.Key)) }}"# => "true")]
    "buildCustomCert"(call, certificate: string, key: string) -> CERTIFICATE {
        heavy!(call, certificate, key => work::build(call, certificate, key))
    }

    /// A new certificate authority, with `.Cert` and `.Key`.
    #[example(r#"{{ (sprig_genCA "ca" 30).Cert | sprig_trunc 27 }}"# => "-----BEGIN CERTIFICATE-----")]
    "genCA"(call, name: string, days: int) -> CERTIFICATE {
        heavy!(call, name, days => work::issue(call, work::authority(name, days), None, None))
    }

    /// Like `genCA`, for a given private key.
    #[example(r#"{{ (sprig_genPrivateKey "ecdsa" | sprig_genCAWithKey "ca" 30).Cert | sprig_trunc 27 }}"# => "-----BEGIN CERTIFICATE-----")]
    "genCAWithKey"(call, name: string, days: int, key: string) -> CERTIFICATE {
        heavy!(call, name, days, key => work::issue(call, work::authority(name, days), Some(key), None))
    }

    /// A new `rsa`, `dsa`, `ecdsa` or `ed25519` key in PEM form. Wadi's come from the seed: never use them.
    #[example(r#"{{ sprig_genPrivateKey "ecdsa" | sprig_trunc 30 }}"# => "-----BEGIN EC PRIVATE KEY-----")]
    "genPrivateKey"(call, kind: string) -> string {
        heavy!(call, kind => work::private_key(call, kind))
    }

    /// A new certificate that its own key signs, with `.Cert` and `.Key`.
    #[example(r#"{{ (sprig_genSelfSignedCert "app" nil (sprig_list "app.example.com") 30).Cert | sprig_trunc 27 }}"# => "-----BEGIN CERTIFICATE-----")]
    "genSelfSignedCert"(call, name: string, addresses: list, domains: list, days: int) -> CERTIFICATE {
        heavy!(call, name, addresses, domains, days => work::issue(call, work::leaf(name, addresses, domains, days), None, None))
    }

    /// Like `genSelfSignedCert`, for a given private key.
    #[example(r#"{{ (sprig_genPrivateKey "ed25519" | sprig_genSelfSignedCertWithKey "app" nil nil 30).Key | len }}"# => "119")]
    "genSelfSignedCertWithKey"(call, name: string, addresses: list, domains: list, days: int, key: string) -> CERTIFICATE {
        heavy!(call, name, addresses, domains, days, key => {
            work::issue(call, work::leaf(name, addresses, domains, days), Some(key), None)
        })
    }

    /// A new certificate that an authority signs, with `.Cert` and `.Key`.
    #[example(r#"{{ (sprig_genCA "ca" 30 | sprig_genSignedCert "app" nil nil 30).Cert | sprig_trunc 27 }}"# => "-----BEGIN CERTIFICATE-----")]
    "genSignedCert"(call, name: string, addresses: list, domains: list, days: int, authority: CERTIFICATE) -> CERTIFICATE {
        heavy!(call, name, addresses, domains, days, authority => {
            work::issue(call, work::leaf(name, addresses, domains, days), None, Some(authority))
        })
    }

    /// Like `genSignedCert`, for a given private key.
    #[example(r#"{{ (sprig_genPrivateKey "ed25519" | sprig_genSignedCertWithKey "app" nil nil 30 (sprig_genCA "ca" 30)).Key | len }}"# => "119")]
    "genSignedCertWithKey"(
        call, name: string, addresses: list, domains: list, days: int, authority: CERTIFICATE, key: string
    ) -> CERTIFICATE {
        heavy!(call, name, addresses, domains, days, authority, key => {
            work::issue(call, work::leaf(name, addresses, domains, days), Some(key), Some(authority))
        })
    }
}

#[cfg(feature = "heavy")]
mod work {
    use wadi_template::{Call, CallError, CallResult, Str, Value};

    use super::CERTIFICATE;
    use crate::crypto::certificate::{Issuer, Request};
    use crate::crypto::key::Key;
    use crate::encoding::base64_decode;
    use crate::in_context;

    pub(super) fn leaf<'r>(name: &'r [u8], addresses: &'r [Value], domains: &'r [Value], days: i64) -> Request<'r> {
        Request { common_name: name, addresses, domains, days, is_authority: false }
    }

    pub(super) fn authority(name: &[u8], days: i64) -> Request<'_> {
        Request { is_authority: true, ..leaf(name, &[], &[], days) }
    }

    pub(super) fn private_key(call: &mut Call<'_>, kind: &[u8]) -> CallResult {
        Key::pay(call.budget())?;
        Ok(match Key::generate(kind, call.state())? {
            Some(key) => key.to_pem()?.into(),
            None => [b"Unknown type ", kind].concat().into(),
        })
    }

    fn read_pair(
        call: &mut Call<'_>,
        certificate: &[u8],
        key: &[u8],
        source: &str,
    ) -> Result<(Issuer, Key), CallError> {
        let issuer = Issuer::from_pem(certificate, source)?;
        Ok((issuer, Key::from_pem(key, call.budget()).map_err(in_context("error parsing private key"))?))
    }

    pub(super) fn build(call: &mut Call<'_>, certificate: &[u8], key: &[u8]) -> CallResult {
        let certificate = base64_decode(certificate).or(Err("unable to decode base64 certificate"))?;
        let key = base64_decode(key).or(Err("unable to decode base64 private key"))?;
        read_pair(call, &certificate, &key, "decodedCert")?;
        Ok(Value::record(&CERTIFICATE, vec![certificate.into(), key.into()]))
    }

    pub(super) fn issue(
        call: &mut Call<'_>,
        request: Request<'_>,
        key: Option<&Str>,
        authority: Option<&Value>,
    ) -> CallResult {
        Key::pay(call.budget())?;
        let key = match key {
            Some(key) => Key::from_pem(key, call.budget()).map_err(in_context("parsing private key"))?,
            None => Key::rsa(2048, call.state())?,
        };
        let read =
            |pair: &Value| read_pair(call, pair.field("Cert").bytes(), pair.field("Key").bytes(), "decodedSignerCert");
        let authority = authority.map(read).transpose()?;
        let certificate = request.issue(&key, authority.as_ref().map(|(issuer, key)| (issuer, key)), call.state())?;
        Ok(Value::record(&CERTIFICATE, vec![certificate.into(), key.to_pem()?.into()]))
    }
}
