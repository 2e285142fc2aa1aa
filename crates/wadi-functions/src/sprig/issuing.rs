//! The work behind sprig's keys and certificates, which only a complete build has.

use wadi_template::{Call, CallError, CallResult, Str, Value};

use super::certificates::CERTIFICATE;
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
    // A DSA key takes two long exponentiations.
    if kind == b"dsa" {
        Key::pay(call.budget())?;
    }
    Ok(match Key::generate(kind, call.state())? {
        Some(key) => key.to_pem()?.into(),
        None => [b"Unknown type ", kind].concat().into(),
    })
}

fn read_pair(call: &mut Call<'_>, certificate: &[u8], key: &[u8], source: &str) -> Result<(Issuer, Key), CallError> {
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
