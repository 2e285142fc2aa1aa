//! X.509 certificates with the fields that sprig gives them.

use std::net::IpAddr;

use der::asn1::{Any, BitString, Ia5String, OctetString};
use der::oid::AssociatedOid;
use der::oid::db::{rfc4519, rfc5280};
use der::{Decode, Encode, Sequence, Tag};
use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};
use wadi_template::CallError;
use x509_cert::attr::AttributeTypeAndValue;
use x509_cert::ext::Extension;
use x509_cert::ext::pkix::name::GeneralName;
use x509_cert::ext::pkix::{
    AuthorityKeyIdentifier, BasicConstraints, ExtendedKeyUsage, KeyUsage, KeyUsages, SubjectAltName,
    SubjectKeyIdentifier,
};
use x509_cert::name::{RdnSequence, RelativeDistinguishedName};
use x509_cert::serial_number::SerialNumber;
use x509_cert::spki::{AlgorithmIdentifierOwned, SubjectPublicKeyInfoOwned};
use x509_cert::{Certificate, Version};

use super::key::Key;
use super::{in_words, pem};
use crate::host::Chance;
use crate::in_context;

pub(crate) const CREATING: &str = "error creating certificate";
/// The length of a time whose year has two digits.
const UTC_TIME_BYTES: usize = 13;

/// A certificate and its private key, both in PEM form.
#[derive(Serialize, Deserialize)]
pub(crate) struct Pair<'p> {
    pub(crate) certificate: &'p [u8],
    pub(crate) key: &'p [u8],
}

/// What a signed certificate takes from its authority.
pub(crate) struct Authority {
    name: RdnSequence,
    key_id: Option<OctetString>,
    public_key_info: SubjectPublicKeyInfoOwned,
    key: Key,
}

impl Pair<'_> {
    /// `source` is how sprig's error names the certificate.
    pub(crate) fn read(&self, source: &str) -> Result<Authority, CallError> {
        let malformed = |_| format!("error parsing certificate: {source}.Bytes: x509: malformed certificate");
        let (_, data) = pem::decode(self.certificate).ok_or("unable to decode certificate")?;
        let certificate = Certificate::from_der(&data).map_err(malformed)?;
        let body = certificate.tbs_certificate();
        Ok(Authority {
            name: body.subject().clone().into(),
            key_id: body.get_extension::<SubjectKeyIdentifier>().map_err(malformed)?.map(|(_, id)| id.0),
            public_key_info: body.subject_public_key_info().clone(),
            key: Key::from_pem(self.key).map_err(in_context("error parsing private key"))?,
        })
    }
}

#[derive(Serialize, Deserialize)]
pub(crate) enum OtherName {
    Domain(String),
    Address(IpAddr),
}

/// What a certificate is to say, and who signs it.
#[derive(Serialize, Deserialize)]
pub(crate) struct Order<'o> {
    pub(crate) common_name: &'o [u8],
    /// Sprig reports a bad name only once it has read the keys.
    pub(crate) other_names: Result<Vec<OtherName>, String>,
    /// From and until, as DER spells a time.
    pub(crate) validity: [Vec<u8>; 2],
    pub(crate) is_authority: bool,
    /// Without one, a key is made.
    pub(crate) key: Option<&'o [u8]>,
    /// Without one, the certificate's own key signs it.
    #[serde(borrow)]
    pub(crate) authority: Option<Pair<'o>>,
    pub(crate) chance: Chance,
}

/// The library's own type for this can be built only by its rules, which allow no time before 1970.
#[derive(Sequence)]
struct Body {
    #[asn1(context_specific = "0")]
    version: Version,
    serial_number: SerialNumber,
    algorithm: AlgorithmIdentifierOwned,
    issuer: RdnSequence,
    validity: Vec<Any>,
    subject: RdnSequence,
    public_key_info: SubjectPublicKeyInfoOwned,
    #[asn1(context_specific = "3")]
    extensions: Vec<Extension>,
}

#[derive(Sequence)]
struct Signed {
    body: Body,
    algorithm: AlgorithmIdentifierOwned,
    signature: BitString,
}

fn extension<T: AssociatedOid + Encode>(critical: bool, value: T) -> der::Result<Extension> {
    Ok(Extension { extn_id: T::OID, critical, extn_value: OctetString::new(value.to_der()?)? })
}

impl Order<'_> {
    /// The certificate and its key in PEM form, and what is left of chance.
    pub(crate) fn issue(mut self) -> Result<(String, String, Chance), CallError> {
        let key = match self.key {
            Some(key) => Key::from_pem(key).map_err(in_context("parsing private key"))?,
            None => Key::rsa(2048, &mut self.chance)?,
        };
        let authority = self.authority.as_ref().map(|pair| pair.read("decodedSignerCert")).transpose()?;
        if let Err(bad_name) = self.other_names {
            return Err(bad_name.into());
        }
        let certificate = self.sign(&key, authority.as_ref()).map_err(in_context(CREATING))?;
        Ok((pem::encode("CERTIFICATE", &certificate)?, key.to_pem()?, self.chance))
    }

    fn sign(&mut self, key: &Key, authority: Option<&Authority>) -> Result<Vec<u8>, CallError> {
        let signer = authority.map_or(key, |authority| &authority.key);
        let (algorithm, public_key_info) = (signer.signature_algorithm()?, key.public_key_info()?);
        if authority.is_some_and(|authority| signer.public_key_info().as_ref() != Ok(&authority.public_key_info)) {
            return Err("x509: provided PrivateKey doesn't match parent's PublicKey".into());
        }
        let body = self.body(algorithm.clone(), public_key_info, authority).map_err(in_words)?;
        let signature = BitString::from_bytes(&signer.sign(&body.to_der().map_err(in_words)?)?).map_err(in_words)?;
        Signed { body, algorithm, signature }.to_der().map_err(in_words)
    }

    fn body(
        &mut self,
        algorithm: AlgorithmIdentifierOwned,
        public_key_info: SubjectPublicKeyInfoOwned,
        authority: Option<&Authority>,
    ) -> der::Result<Body> {
        let subject = self.subject()?;
        let time = |text: &Vec<u8>| {
            Any::new(if text.len() == UTC_TIME_BYTES { Tag::UtcTime } else { Tag::GeneralizedTime }, text.clone())
        };
        let authority_key_id = authority.filter(|authority| authority.name != subject).and_then(|it| it.key_id.clone());
        Ok(Body {
            version: Version::V3,
            serial_number: SerialNumber::new(&self.chance.array::<16>())?,
            algorithm,
            issuer: authority.map_or(&subject, |authority| &authority.name).clone(),
            validity: self.validity.iter().map(time).collect::<der::Result<_>>()?,
            subject,
            extensions: self.extensions(&public_key_info, authority_key_id)?,
            public_key_info,
        })
    }

    fn subject(&self) -> der::Result<RdnSequence> {
        let (mut subject, name) = (RdnSequence::default(), self.common_name);
        if !name.is_empty() {
            let printable = name.iter().all(|byte| byte.is_ascii_alphanumeric() || b" '()+,-./:=?".contains(byte));
            let value = Any::new(if printable { Tag::PrintableString } else { Tag::Utf8String }, name)?;
            subject.push(RelativeDistinguishedName::try_from(vec![AttributeTypeAndValue { oid: rfc4519::CN, value }])?);
        }
        Ok(subject)
    }

    fn extensions(
        &self,
        public_key_info: &SubjectPublicKeyInfoOwned,
        authority_key_id: Option<OctetString>,
    ) -> der::Result<Vec<Extension>> {
        let usage = KeyUsages::DigitalSignature | KeyUsages::KeyEncipherment;
        let mut extensions = vec![
            extension(true, KeyUsage(if self.is_authority { usage | KeyUsages::KeyCertSign } else { usage }))?,
            extension(false, ExtendedKeyUsage(vec![rfc5280::ID_KP_SERVER_AUTH, rfc5280::ID_KP_CLIENT_AUTH]))?,
            extension(true, BasicConstraints { ca: self.is_authority, path_len_constraint: None })?,
        ];
        if self.is_authority {
            let hash = Sha256::digest(public_key_info.subject_public_key.raw_bytes());
            extensions.push(extension(false, SubjectKeyIdentifier(OctetString::new(&hash[..20])?))?);
        }
        if authority_key_id.is_some() {
            let identifier = AuthorityKeyIdentifier { key_identifier: authority_key_id, ..Default::default() };
            extensions.push(extension(false, identifier)?);
        }
        let general = |name: &OtherName| match name {
            OtherName::Domain(domain) => Ia5String::new(domain).map(GeneralName::DnsName),
            OtherName::Address(address) => Ok((*address).into()),
        };
        let names = self.other_names.iter().flatten().map(general).collect::<der::Result<Vec<_>>>()?;
        if !names.is_empty() {
            extensions.push(extension(self.common_name.is_empty(), SubjectAltName(names))?);
        }
        Ok(extensions)
    }
}
