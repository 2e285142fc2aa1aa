use wadi_functions::Host;
use wadi_template::{CallError, Fault};

use crate::support::{render, render_on};

fn at_address(address: &str, query: &str) -> String {
    let mut host = Host::default();
    host.address = Some(address.into());
    render_on(host, &format!("{{{{ sockaddr `{query}` }}}}")).unwrap_or_else(|error| error.to_string())
}

#[test]
fn the_clock_is_shown_in_utc() {
    let host = Host::new(Some("2031-07-19T14:00:00+02:00"), None).unwrap();
    assert_eq!(
        render_on(host, r#"{{ timestamp }} {{ timestamp "unix" }}"#).unwrap(),
        "2031-07-19T12:00:00Z 1942228800"
    );
    assert!(Host::new(Some("noon"), None).err().unwrap().contains(r#"cannot parse "noon""#));
}

#[test]
fn the_seed_fixes_every_random_value() {
    let draw = |seed| render_on(Host::new(None, Some(seed)).unwrap(), "{{ uuidv4 }} {{ uuidv4 }}").unwrap();
    assert_eq!(draw(1), draw(1));
    assert_ne!(draw(1), draw(2));
    assert_ne!(draw(1)[..36], draw(1)[37..]);
}

#[test]
fn expandenv_reads_names_as_a_shell_does() {
    let mut host = Host::default();
    host.env.insert("A".into(), "1".into());
    assert_eq!(render_on(host, r#"{{ expandenv "$A ${A}b $Ab $1x $ ${" }}"#).unwrap(), "1 1b  x $ ");
}

#[test]
fn sockaddr_queries_the_one_address() {
    for (address, query, found) in [
        ("10.0.0.5/24", "GetPrivateIP", "10.0.0.5"),
        ("10.0.0.5/24", "GetPublicIP", ""),
        ("10.0.0.5", r#"GetInterfaceIP "ens5""#, "10.0.0.5"),
        ("10.0.0.5/24", r#"GetAllInterfaces | include "network" "10.0.0.0/8" | attr "netmask""#, "255.255.255.0"),
        ("10.0.0.5/24", r#"GetAllInterfaces | exclude "rfc" "1918" | attr "address""#, ""),
        ("fd00::5/64", r#"GetPrivateInterfaces | include "type" "IPv6" | limit 1 | join "network" " ""#, "fd00::"),
    ] {
        assert_eq!(at_address(address, query), found, "{query}");
    }
    assert!(at_address("10.0.0.5", "GetIP").ends_with(r#"template: sockaddr.Parse:1: function "GetIP" not defined"#));
}

#[test]
fn sockaddr_without_an_address_asks_for_one() {
    let fault = render(r#"{{ sockaddr "GetPrivateIP" }}"#).unwrap_err().fault;
    assert!(
        matches!(fault, Fault::Call { error: CallError::MockMissing { pointer, .. }, .. } if pointer == "/sockaddr")
    );
}

#[test]
fn every_kind_of_key_can_be_read_back() {
    for kind in ["rsa", "ecdsa", "ed25519"] {
        let text =
            format!(r#"{{{{ $key := genPrivateKey "{kind}" }}}}{{{{ eq $key (genCAWithKey "ca" 1 $key).Key }}}}"#);
        assert_eq!(render(&text).unwrap(), "true", "{kind}");
    }
    let error = render(r#"{{ genPrivateKey "dsa" | genCAWithKey "ca" 1 }}"#).unwrap_err();
    assert!(error.to_string().ends_with("does not implement crypto.Signer"), "{error}");
}

#[test]
fn a_certificate_holds_what_was_asked_for() {
    use x509_cert::der::{Decode, pem};
    use x509_cert::ext::pkix::{AuthorityKeyIdentifier, SubjectAltName};

    let text = r#"{{ (genSignedCert "äpp" (list "::1") (list "a.example") 36500 (genCA "root" 1)).Cert }}"#;
    let (_, data) = pem::decode_vec(render(text).unwrap().as_bytes()).unwrap();
    let certificate = x509_cert::Certificate::from_der(&data).unwrap();
    let body = certificate.tbs_certificate();
    assert_eq!([body.subject().to_string(), body.issuer().to_string()], ["CN=äpp", "CN=root"]);
    assert_eq!(body.validity().not_after.to_string(), "2125-12-08T00:00:00Z");
    assert_eq!(body.get_extension::<SubjectAltName>().unwrap().unwrap().1.0.len(), 2);
    assert!(body.get_extension::<AuthorityKeyIdentifier>().unwrap().is_some());
}
