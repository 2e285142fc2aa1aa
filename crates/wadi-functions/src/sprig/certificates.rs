//! Sprig's keys and certificates.

use wadi_template::types::STRING;
use wadi_template::{Field, Kind, Type, functions};

use super::issuing::{self, Holder};

pub(super) static CERTIFICATE: Type =
    Type::new("sprig.certificate", Kind::Struct(&[Field::new("Cert", &STRING), Field::new("Key", &STRING)]));

functions! {
    pub(super) static FUNCTIONS;

    /// A certificate with `.Cert` and `.Key`, from their PEM forms in base64.
    #[example(r#"{{ $ca := sprig_genCA "ca" 30 }}{{ eq $ca (sprig_buildCustomCert (sprig_b64enc $ca.Cert) (sprig_b64enc $ca.Key)) }}"# => "true")]
    "buildCustomCert"(call, certificate: string, key: string) -> CERTIFICATE {
        issuing::build(call, certificate, key)
    }

    /// A new certificate authority, with `.Cert` and `.Key`.
    #[example(r#"{{ (sprig_genCA "ca" 30).Cert | sprig_trunc 27 }}"# => "-----BEGIN CERTIFICATE-----")]
    "genCA"(call, name: string, days: int) -> CERTIFICATE {
        issuing::issue(call, Holder::authority(name, days), None, None)
    }

    /// Like `genCA`, for a given private key.
    #[example(r#"{{ (sprig_genPrivateKey "ecdsa" | sprig_genCAWithKey "ca" 30).Cert | sprig_trunc 27 }}"# => "-----BEGIN CERTIFICATE-----")]
    "genCAWithKey"(call, name: string, days: int, key: string) -> CERTIFICATE {
        issuing::issue(call, Holder::authority(name, days), Some(key), None)
    }

    /// A new `rsa`, `dsa`, `ecdsa` or `ed25519` key in PEM form. Wadi's come from the seed: never use them.
    #[example(r#"{{ sprig_genPrivateKey "ecdsa" | sprig_trunc 30 }}"# => "-----BEGIN EC PRIVATE KEY-----")]
    "genPrivateKey"(call, kind: string) -> string {
        issuing::private_key(call, kind)
    }

    /// A new certificate that its own key signs, with `.Cert` and `.Key`.
    #[example(r#"{{ (sprig_genSelfSignedCert "app" nil (sprig_list "app.example.com") 30).Cert | sprig_trunc 27 }}"# => "-----BEGIN CERTIFICATE-----")]
    "genSelfSignedCert"(call, name: string, addresses: list, domains: list, days: int) -> CERTIFICATE {
        issuing::issue(call, Holder::leaf(name, addresses, domains, days), None, None)
    }

    /// Like `genSelfSignedCert`, for a given private key.
    #[example(r#"{{ (sprig_genPrivateKey "ed25519" | sprig_genSelfSignedCertWithKey "app" nil nil 30).Key | len }}"# => "119")]
    "genSelfSignedCertWithKey"(call, name: string, addresses: list, domains: list, days: int, key: string) -> CERTIFICATE {
        issuing::issue(call, Holder::leaf(name, addresses, domains, days), Some(key), None)
    }

    /// A new certificate that an authority signs, with `.Cert` and `.Key`.
    #[example(r#"{{ (sprig_genCA "ca" 30 | sprig_genSignedCert "app" nil nil 30).Cert | sprig_trunc 27 }}"# => "-----BEGIN CERTIFICATE-----")]
    "genSignedCert"(call, name: string, addresses: list, domains: list, days: int, authority: CERTIFICATE) -> CERTIFICATE {
        issuing::issue(call, Holder::leaf(name, addresses, domains, days), None, Some(authority))
    }

    /// Like `genSignedCert`, for a given private key.
    #[example(r#"{{ (sprig_genPrivateKey "ed25519" | sprig_genSignedCertWithKey "app" nil nil 30 (sprig_genCA "ca" 30)).Key | len }}"# => "119")]
    "genSignedCertWithKey"(
        call, name: string, addresses: list, domains: list, days: int, authority: CERTIFICATE, key: string
    ) -> CERTIFICATE {
        issuing::issue(call, Holder::leaf(name, addresses, domains, days), Some(key), Some(authority))
    }
}
