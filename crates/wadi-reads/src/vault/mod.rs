//! Reads of Vault.

mod request;
pub(crate) mod server;
pub(crate) mod types;

use std::collections::BTreeMap;

use wadi_functions::url::Url;
use wadi_template::strconv::quote;
use wadi_template::types::STRINGS;
use wadi_template::{Value, functions};

use crate::query::invalid_format;
use crate::reads::ask;
use crate::{Dependency, Reads};

functions! {
    pub(crate) static FUNCTIONS;

    /// Reads a Vault path, or with `name=value` arguments writes to it. KV version 2 has the fields in `.Data.data`.
    #[example(r#"{{ with secret "secret/data/app" }}{{ .Data.data.password }}{{ end }}"# => "plum-tree")]
    "secret"(call; arguments: ...string) -> any {
        let dependency = match arguments {
            [] => return Ok(Value::Nil),
            [path] => {
                let url = url(path)?;
                let mut parameters: Vec<_> = form_urlencoded::parse(&url.query).into_owned().collect();
                parameters.sort_by(|(left, _), (right, _)| left.cmp(right));
                Dependency::VaultRead { path: String::from_utf8_lossy(&url.path).into_owned(), parameters }
            }
            [path, pairs @ ..] => {
                Dependency::VaultWrite { data: data(pairs)?, path: trimmed("vault.write", path.bytes())? }
            }
        };
        ask(call, dependency, Value::Nil)
    }

    /// The names under a Vault path, those of folders with a closing slash.
    #[example(r#"{{ secrets "secret/" }}"# => "[app db]")]
    "secrets"(call, path: string) -> strings {
        if path.is_empty() {
            return Ok(Value::zero(&STRINGS));
        }
        ask(call, Dependency::VaultList { path: trimmed("vault.list", path)? }, Value::zero(&STRINGS))
    }

    /// Has Vault issue a certificate, and gives `.Cert`, `.Key`, `.CA` and `.CAChain`.
    #[example(
        r#"{{ with pkiCert "pki/issue/web" "common_name=example.com" }}{{ .Cert }}{{ .Key }}{{ end }}"#
        => "CERTIFICATE\nKEY\n"
    )]
    "pkiCert"(call; arguments: ...string) -> any {
        let [path, pairs @ ..] = arguments else { return Ok(Value::Nil) };
        let (data, destination) = (data(pairs)?, call.state::<Reads>().destination.clone());
        let path = String::from_utf8_lossy(&url(path)?.path).into_owned();
        ask(call, Dependency::Certificate { path, data, destination }, Value::Nil)
    }
}

fn trimmed(label: &str, path: &[u8]) -> Result<String, String> {
    match String::from_utf8_lossy(path).trim().trim_matches('/') {
        "" => Err(invalid_format(label, "")),
        path => Ok(path.to_owned()),
    }
}

fn url(path: &Value) -> Result<Url, String> {
    Url::parse(trimmed("vault.read", path.bytes())?.as_bytes())
}

fn data(pairs: &[Value]) -> Result<BTreeMap<String, String>, String> {
    let pair = |pair: &Value| match String::from_utf8_lossy(pair.bytes()).split_once('=') {
        Some((name, value)) => Ok((name.trim().to_owned(), value.trim().to_owned())),
        None => Err(format!("not k=v pair {}", quote(pair.bytes()))),
    };
    pairs.iter().filter(|pair| pair.is_true()).map(pair).collect()
}
