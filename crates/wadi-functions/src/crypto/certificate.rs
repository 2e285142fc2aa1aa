//! X.509 certificates with the fields that sprig gives them.

use std::net::IpAddr;

use sha2::{Digest, Sha256};
use wadi_template::types::STRING;
use wadi_template::{CallError, Value, format, strconv};
use x509_cert::Certificate;
use x509_cert::der::{Decode, Encode};
use x509_cert::ext::pkix::SubjectKeyIdentifier;
use x509_cert::spki::SubjectPublicKeyInfoRef;

use super::der::{self, BOOLEAN_TRUE, bits, element, identifier, integer, octets, sequence};
use super::key::Key;
use crate::time::{HOUR, Location, Time};
use crate::{Host, in_context};

const CREATING: &str = "error creating certificate";

/// What a certificate is to say.
pub(crate) struct Request<'r> {
    pub(crate) common_name: &'r [u8],
    pub(crate) addresses: &'r [Value],
    pub(crate) domains: &'r [Value],
    pub(crate) days: i64,
    pub(crate) is_authority: bool,
}

/// What a signed certificate takes from its authority's.
pub(crate) struct Issuer {
    name: Vec<u8>,
    key_id: Option<Vec<u8>>,
    public_key_info: Vec<u8>,
}

impl Issuer {
    /// `source` is how sprig's error names the certificate.
    pub(crate) fn from_pem(text: &[u8], source: &str) -> Result<Self, String> {
        let (_, data) = der::from_pem(text).ok_or("unable to decode certificate")?;
        Self::from_der(&data)
            .map_err(|_| format!("error parsing certificate: {source}.Bytes: x509: malformed certificate"))
    }

    fn from_der(data: &[u8]) -> Result<Self, x509_cert::der::Error> {
        let certificate = Certificate::from_der(data)?;
        let body = certificate.tbs_certificate();
        let key_id = body.get_extension::<SubjectKeyIdentifier>()?.map(|(_, id)| id.0.as_bytes().to_vec());
        Ok(Self { name: body.subject().to_der()?, key_id, public_key_info: body.subject_public_key_info().to_der()? })
    }
}

fn extension(number: &str, critical: bool, value: &[u8]) -> Vec<u8> {
    sequence(&[&identifier(number), if critical { BOOLEAN_TRUE } else { b"" }, &octets(value)])
}

fn instant(time: &Time) -> Vec<u8> {
    let time = time.in_location(Location::Utc);
    let (tag, layout) =
        if (1950..2050).contains(&time.civil().year) { (0x17, "060102150405Z") } else { (0x18, "20060102150405Z") };
    element(tag, &time.format(layout.as_bytes()))
}

fn text_of<'v>(value: &'v Value, context: &str) -> Result<&'v [u8], CallError> {
    if value.is(&STRING) {
        Ok(value.bytes())
    } else {
        Err(format!("{context}: {} is not a string", format::show(value, 'v')?).into())
    }
}

impl Request<'_> {
    /// The certificate of `key` in PEM form, signed by an authority or else by the key itself.
    pub(crate) fn issue(
        &self,
        key: &Key,
        authority: Option<(&Issuer, &Key)>,
        host: &mut Host,
    ) -> Result<String, CallError> {
        let other_names = self.other_names()?;
        self.encode(&other_names, key, authority, host)
            .map(|data| der::to_pem("CERTIFICATE", &data))
            .map_err(in_context(CREATING))
    }

    fn other_names(&self) -> Result<Vec<u8>, CallError> {
        let (mut addresses, mut domains) = (Vec::new(), Vec::new());
        for address in self.addresses {
            let text = String::from_utf8_lossy(text_of(address, "error parsing ip")?);
            addresses.extend(
                match text.parse::<IpAddr>().map_err(|_| format!("error parsing ip: {text}"))?.to_canonical() {
                    IpAddr::V4(address) => element(0x87, &address.octets()),
                    IpAddr::V6(address) => element(0x87, &address.octets()),
                },
            );
        }
        for domain in self.domains {
            let text = text_of(domain, "error processing alternate dns name")?;
            if !text.is_ascii() {
                return Err(
                    format!("{CREATING}: x509: {} cannot be encoded as an IA5String", strconv::quote(text)).into()
                );
            }
            domains.extend(element(0x82, text));
            wadi_template::limits::reserve_text(domains.len())?;
        }
        Ok([domains, addresses].concat())
    }

    fn subject(&self) -> Vec<u8> {
        if self.common_name.is_empty() {
            return sequence(&[]);
        }
        let printable =
            self.common_name.iter().all(|byte| byte.is_ascii_alphanumeric() || b" '()+,-./:=?".contains(byte));
        let name = element(if printable { 0x13 } else { 0x0c }, self.common_name);
        sequence(&[&element(0x31, &sequence(&[&identifier("2.5.4.3"), &name]))])
    }

    fn extensions(&self, other_names: &[u8], public_key_info: &[u8], issuer: Option<&Issuer>) -> Vec<u8> {
        // Digital signatures and key encipherment, and for an authority also the signing of certificates.
        let (usage, constraints): (&[u8], _) =
            if self.is_authority { (&[2, 0xa4], BOOLEAN_TRUE) } else { (&[5, 0xa0], &[][..]) };
        let server_and_client = sequence(&[&identifier("1.3.6.1.5.5.7.3.1"), &identifier("1.3.6.1.5.5.7.3.2")]);
        let mut extensions = vec![
            extension("2.5.29.15", true, &element(3, usage)),
            extension("2.5.29.37", false, &server_and_client),
            extension("2.5.29.19", true, &sequence(&[constraints])),
        ];
        if let Some(info) = SubjectPublicKeyInfoRef::from_der(public_key_info).ok().filter(|_| self.is_authority) {
            extensions.push(extension(
                "2.5.29.14",
                false,
                &octets(&Sha256::digest(info.subject_public_key.raw_bytes())[..20]),
            ));
        }
        if let Some(key_id) =
            issuer.filter(|issuer| issuer.name != self.subject()).and_then(|issuer| issuer.key_id.as_ref())
        {
            extensions.push(extension("2.5.29.35", false, &sequence(&[&element(0x80, key_id)])));
        }
        if !other_names.is_empty() {
            extensions.push(extension("2.5.29.17", self.common_name.is_empty(), &sequence(&[other_names])));
        }
        element(0xa3, &sequence(&[&extensions.concat()]))
    }

    fn encode(
        &self,
        other_names: &[u8],
        key: &Key,
        authority: Option<(&Issuer, &Key)>,
        host: &mut Host,
    ) -> Result<Vec<u8>, CallError> {
        let (issuer, signer) = authority.map_or((None, key), |(issuer, signer)| (Some(issuer), signer));
        let (algorithm, public_key_info, subject) =
            (signer.signature_algorithm()?, key.public_key_info()?, self.subject());
        if issuer.is_some_and(|issuer| signer.public_key_info().as_ref() != Ok(&issuer.public_key_info)) {
            return Err("x509: provided PrivateKey doesn't match parent's PublicKey".into());
        }
        let body = sequence(&[
            &element(0xa0, &integer(&[2])),
            &integer(&host.random_array::<16>()),
            &algorithm,
            issuer.map_or(&subject, |issuer| &issuer.name),
            &sequence(&[&instant(&host.now), &instant(&host.now.add(self.days.wrapping_mul(24 * HOUR)))]),
            &subject,
            &public_key_info,
            &self.extensions(other_names, &public_key_info, issuer),
        ]);
        Ok(sequence(&[&body, &algorithm, &bits(&signer.sign(&body)?)]))
    }
}
