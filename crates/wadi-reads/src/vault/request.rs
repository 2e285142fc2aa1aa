//! A request to Vault: its path, its parameters and the wording of its refusal.

use wadi_functions::url::Url;
use wadi_stores::{MountType, Vault};
use wadi_template::strconv::parse_int;

use crate::served_path::served_path;
use crate::{FailureKind, Problem};

/// Steps of a path that only engines other than key-value have.
const ENGINE_ENDPOINTS: [&str; 24] = [
    "ca",
    "ca_chain",
    "cert",
    "certs",
    "code",
    "creds",
    "crl",
    "datakey",
    "decrypt",
    "encrypt",
    "hmac",
    "issue",
    "issuer",
    "random",
    "role",
    "roles",
    "roleset",
    "sign",
    "sign-verbatim",
    "static-account",
    "static-cred",
    "static-creds",
    "sts",
    "verify",
];
/// Mounts that every Vault has.
const BUILT_IN_MOUNTS: [&str; 4] = ["auth", "cubbyhole", "identity", "sys"];

pub(super) struct Request<'a> {
    method: &'static str,
    /// As consul-template names it in errors.
    pub(super) asked: String,
    /// As Vault routes it.
    pub(super) path: String,
    pub(super) parameters: &'a [(String, String)],
}

impl<'a> Request<'a> {
    pub(super) fn new(method: &'static str, asked: String, parameters: &'a [(String, String)]) -> Self {
        Self { method, path: served_path(asked.trim_end_matches('/')).into(), asked, parameters }
    }

    pub(super) fn refused(&self, kind: FailureKind, code: u16, reason: &str) -> Problem {
        let url = Url {
            path: format!("/v1/{}", self.path).into(),
            query: form_urlencoded::Serializer::new(String::new()).extend_pairs(self.parameters).finish().into(),
            ..Url::default()
        };
        let (method, url) = (self.method, String::from_utf8_lossy(&url.to_bytes()).into_owned());
        let bullet = if reason.is_empty() { "" } else { "* " };
        let head = format!("Error making API request.\n\nURL: {method} http://127.0.0.1:8200{url}");
        Problem::failed(kind, format_args!("{head}\nCode: {code}. Errors:\n\n{bullet}{reason}"))
    }

    pub(super) fn no_secret(&self, kind: FailureKind) -> Problem {
        Problem::failed(kind, format_args!("no secret exists at {}", self.asked))
    }

    fn values(&self, name: &str) -> Vec<&str> {
        self.parameters.iter().filter(|(given, _)| given == name).map(|(_, value)| value.as_str()).collect()
    }

    pub(super) fn is_list(&self) -> bool {
        self.values("list")
            .first()
            .is_some_and(|value| wadi_template::strconv::parse_bool(value.as_bytes()) == Ok(true))
    }

    /// A numeric parameter. One that is absent, empty or negative is zero.
    pub(super) fn number(&self, name: &str) -> Result<usize, Problem> {
        let reason = match self.values(name)[..] {
            [] | [""] => return Ok(0),
            [text] => match parse_int(text.as_bytes(), 0) {
                Ok(number) => return Ok(usize::try_from(number.max(0)).unwrap_or(usize::MAX)),
                Err(error) => format!("cannot parse '' as int: {error}"),
            },
            ref many => {
                format!("'' expected type 'int', got unconvertible type '[]string', value: '[{}]'", many.join(" "))
            }
        };
        let reason = format!("Field validation failed: error converting input for field \"{name}\": {reason}");
        Err(self.refused(FailureKind::BadRequest, 400, &reason))
    }

    /// Vault's warning of parameters other than the known ones.
    pub(super) fn ignored(&self, known: &[&str]) -> Option<String> {
        let mut names: Vec<_> =
            self.parameters.iter().map(|(name, _)| name.as_str()).filter(|name| !known.contains(name)).collect();
        names.dedup();
        (!names.is_empty()).then(|| format!("Endpoint ignored these unrecognized parameters: [{}]", names.join(" ")))
    }

    /// Whether a path outside the mounts is meant for an engine that only a mocked reply can stand for.
    /// Any other is a slip, and fails as it would on a Vault that has just these mounts.
    pub(super) fn is_for_other_engine(&self, vault: &Vault) -> bool {
        let mut steps = self.path.split('/');
        let mount = steps.next().unwrap_or_default();
        BUILT_IN_MOUNTS.contains(&mount)
            || steps.any(|step| ENGINE_ENDPOINTS.contains(&step))
            || vault.replies.keys().any(|path| path.trim_start_matches('/').split('/').next() == Some(mount))
    }
}

/// The path that consul-template asks for.
/// In a `kv-v2` mount it puts in `endpoint`, unless one of `given` follows the mount.
pub(super) fn with_endpoint(vault: &Vault, path: &str, endpoint: &str, given: &[&str]) -> String {
    let served = served_path(path);
    let Some(mounted) = vault.mounted(&served).filter(|mounted| mounted.mount.r#type == MountType::KvV2) else {
        return path.to_owned();
    };
    let rest = path.strip_prefix(mounted.prefix()).map_or(path, |rest| rest.strip_prefix('/').unwrap_or(rest));
    if given.iter().any(|start| rest.starts_with(start)) {
        return path.to_owned();
    }
    served_path(format!("{}/{endpoint}/{rest}", mounted.prefix()).trim_end_matches('/')).into()
}
