//! The Go types of Vault's replies.

use wadi_functions::time::TIME;
use wadi_stores::wire::REQUEST_ID;
use wadi_stores::{Fields, Json, VaultReply};
use wadi_template::types::{BOOL, DICT, INT, STRING, STRING_MAP, STRINGS};
use wadi_template::{Value, functions};

use crate::go::{self, DEPENDENCY_PACKAGE, items, strings_or_nil};

go_struct! {
    pub SECRET, SECRET_POINTER = "dependency.Secret";
    {
        "RequestID": STRING, "LeaseID": STRING, "LeaseDuration": INT, "Renewable": BOOL, "Data": DICT,
        "Warnings": STRINGS, "Auth": AUTH_POINTER, "WrapInfo": WRAP_INFO_POINTER,
    }
}

pub(super) fn secret(reply: &VaultReply) -> Value {
    let auth = reply.auth.clone().map(|auth| Value::object(Auth(Json::Object(auth))).into());
    let wrap_info = reply.wrap_info.clone().map(|info| Value::object(WrapInfo(Json::Object(info))).into());
    let fields = vec![
        REQUEST_ID.into(),
        (&reply.lease_id).into(),
        seconds(Some(reply.lease_duration)),
        reply.renewable.into(),
        if reply.data.is_empty() { Value::zero(&DICT) } else { go::decoded(&reply.data) },
        strings_or_nil(reply.warnings.iter().map(String::as_str)),
        Value::Pointer(auth, &AUTH_POINTER),
        Value::Pointer(wrap_info, &WRAP_INFO_POINTER),
    ];
    Value::pointer(&SECRET_POINTER, Value::record(&SECRET, fields))
}

fn seconds(count: Option<u64>) -> Value {
    Value::int(count.map_or(0, |count| count.try_into().unwrap_or(i64::MAX)))
}

fn text(json: &Json) -> &str {
    json.as_str().unwrap_or_default()
}

fn texts(json: &Json) -> impl Iterator<Item = &str> {
    json.as_array().into_iter().flatten().map(text)
}

struct Auth(Json);

go_struct! {
    AUTH, AUTH_POINTER = "dependency.SecretAuth";
    |auth: Auth| {
        "ClientToken": STRING = text(auth.0.get("client_token")),
        "Accessor": STRING = text(auth.0.get("accessor")),
        "Policies": STRINGS = strings_or_nil(texts(auth.0.get("policies"))),
        "Metadata": STRING_MAP = match auth.0.get("metadata").as_object().filter(|fields| !fields.is_empty()) {
            Some(fields) => Value::map(&STRING_MAP, fields.iter().map(|(name, value)| (name, text(value)))),
            None => Value::zero(&STRING_MAP),
        },
        "LeaseDuration": INT = seconds(auth.0.get("lease_duration").as_u64()),
        "Renewable": BOOL = *auth.0.get("renewable") == Json::Bool(true),
    }
}

struct WrapInfo(Json);

go_struct! {
    WRAP_INFO, WRAP_INFO_POINTER = "dependency.SecretWrapInfo";
    |info: WrapInfo| {
        "Token": STRING = text(info.0.get("token")),
        "TTL": INT = seconds(info.0.get("ttl").as_u64()),
        "CreationTime": TIME = go::time(text(info.0.get("creation_time"))),
        "WrappedAccessor": STRING = text(info.0.get("wrapped_accessor")),
    }
}

go_struct! {
    PEM_ENCODED = "dependency.PemEncoded".package(DEPENDENCY_PACKAGE).methods(PEM_METHODS);
    { "Cert": STRING, "Key": STRING, "CA": STRING, "CAChain": STRINGS, }
}

functions! {
    static PEM_METHODS;

    /// The certificate itself, so that `.Data.Cert` works as `.Cert` does.
    "Data"(call) -> PEM_ENCODED {
        Ok(call.receiver().clone())
    }

    /// Whether the chain holds a certificate.
    "CaChainContains"(call, certificate: string) -> bool {
        Ok(items(&call.receiver().field("CAChain")).iter().any(|link| link.bytes() == &**certificate).into())
    }

    /// Whether all parts are those of another certificate.
    "Equals"(call, other: PEM_ENCODED) -> bool {
        let printed = |pems: &Value| wadi_template::format::show(pems, 'q');
        Ok((printed(call.receiver())? == printed(other)?).into())
    }
}

/// What `pkiCert` makes of a reply. It goes by the fields' names, not their content, so that placeholders work.
pub(super) fn certificate(data: &Fields) -> Value {
    let field = |name| data.get(name).unwrap_or(&Json::Null);
    let pem = |text: &str| if text.trim().is_empty() { String::new() } else { format!("{}\n", text.trim()) };
    let mut chain = Vec::new();
    for link in [text(field("issuing_ca"))].into_iter().chain(texts(field("ca_chain"))).map(pem) {
        if !link.is_empty() && !chain.contains(&link) {
            chain.push(link);
        }
    }
    let fields = vec![
        pem(text(field("certificate"))).into(),
        pem(text(field("private_key"))).into(),
        chain.first().map_or("", String::as_str).into(),
        strings_or_nil(chain.iter().map(String::as_str)),
    ];
    Value::record(&PEM_ENCODED, fields)
}
