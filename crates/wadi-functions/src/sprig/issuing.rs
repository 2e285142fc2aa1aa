//! Turns a template's values into requests for keys and certificates.

use std::net::IpAddr;

use wadi_template::types::STRING;
use wadi_template::{Call, CallError, CallResult, Str, Value, format, strconv};

use super::certificates::CERTIFICATE;
use crate::Host;
use crate::crypto::certificate::{CREATING, Order, OtherName, Pair};
use crate::crypto::key::STEPS_PER_KEY;
use crate::encoding::base64_decode;
use crate::rare::Request;
use crate::time::{HOUR, Location, Time};

const STEPS_PER_NAME: usize = 100;

/// Whom a certificate is for, and for how long.
pub(super) struct Holder<'h> {
    common_name: &'h [u8],
    addresses: &'h [Value],
    domains: &'h [Value],
    days: i64,
    is_authority: bool,
}

impl<'h> Holder<'h> {
    pub(super) fn leaf(common_name: &'h [u8], addresses: &'h [Value], domains: &'h [Value], days: i64) -> Self {
        Self { common_name, addresses, domains, days, is_authority: false }
    }

    pub(super) fn authority(common_name: &'h [u8], days: i64) -> Self {
        Self { is_authority: true, ..Self::leaf(common_name, &[], &[], days) }
    }

    /// Go checks the addresses first, and writes the domains first.
    fn other_names(&self) -> Result<Vec<OtherName>, CallError> {
        let mut names = Vec::new();
        for address in self.addresses {
            let text = String::from_utf8_lossy(text_of(address, "error parsing ip")?);
            let address: IpAddr = text.parse().map_err(|_| format!("error parsing ip: {text}"))?;
            names.push(OtherName::Address(address.to_canonical()));
        }
        for domain in self.domains {
            let text = text_of(domain, "error processing alternate dns name")?;
            if !text.is_ascii() {
                let quoted = strconv::quote(text);
                return Err(format!("{CREATING}: x509: {quoted} cannot be encoded as an IA5String").into());
            }
            names.push(OtherName::Domain(String::from_utf8_lossy(text).into()));
        }
        names.rotate_left(self.addresses.len());
        Ok(names)
    }
}

fn text_of<'v>(value: &'v Value, context: &str) -> Result<&'v [u8], CallError> {
    if value.is(&STRING) {
        Ok(value.bytes())
    } else {
        Err(format!("{context}: {} is not a string", format::show(value, 'v')?).into())
    }
}

fn spelt_for_der(time: &Time) -> Vec<u8> {
    let time = time.in_location(Location::Utc);
    time.format(if (1950..2050).contains(&time.civil().year) { b"060102150405Z" } else { b"20060102150405Z" })
}

pub(super) fn private_key(call: &mut Call<'_>, kind: &[u8]) -> CallResult {
    // A DSA key takes two long exponentiations.
    let steps = if kind == b"dsa" { 2 * STEPS_PER_KEY } else { STEPS_PER_KEY };
    let request = Request::NewKey { kind, chance: call.state::<Host>().chance };
    let (key, chance): (Vec<u8>, _) = request.ask_once(call, steps)?;
    call.state::<Host>().chance = chance;
    Ok(key.into())
}

pub(super) fn build(call: &mut Call<'_>, certificate: &[u8], key: &[u8]) -> CallResult {
    let certificate = base64_decode(certificate).or(Err("unable to decode base64 certificate"))?;
    let key = base64_decode(key).or(Err("unable to decode base64 private key"))?;
    Request::CheckPair(Pair { certificate: &certificate, key: &key }).ask_once::<()>(call, STEPS_PER_KEY)?;
    Ok(Value::record(&CERTIFICATE, vec![certificate.into(), key.into()]))
}

pub(super) fn issue(
    call: &mut Call<'_>,
    holder: Holder<'_>,
    key: Option<&Str>,
    authority: Option<&Value>,
) -> CallResult {
    for name in holder.addresses.iter().chain(holder.domains) {
        call.spend((STEPS_PER_NAME + name.bytes().len()) as u64)?;
    }
    let other_names = match holder.other_names() {
        Err(CallError::Failed(bad_name)) => Err(bad_name),
        names => Ok(names?),
    };
    let authority = authority.map(|pair| (pair.field("Cert"), pair.field("Key")));
    let keys = 1 + u64::from(key.is_some()) + u64::from(authority.is_some());
    let host = call.state::<Host>();
    let order = Order {
        common_name: holder.common_name,
        other_names,
        validity: [0, holder.days].map(|days| spelt_for_der(&host.now.add(days.wrapping_mul(24 * HOUR)))),
        is_authority: holder.is_authority,
        key: key.map(|key| &**key),
        authority: authority
            .as_ref()
            .map(|(certificate, key)| Pair { certificate: certificate.bytes(), key: key.bytes() }),
        chance: host.chance,
    };
    let (certificate, key, chance): (String, String, _) = Request::Issue(order).ask_once(call, keys * STEPS_PER_KEY)?;
    call.state::<Host>().chance = chance;
    Ok(Value::record(&CERTIFICATE, vec![certificate.into(), key.into()]))
}
