//! Sprig's functions for paths and URLs. Wadi models a Linux client, where the `os` forms equal the plain ones.

use wadi_template::types::DICT;
use wadi_template::{Call, CallResult, Map, Value, functions};

use super::values::kind_of;
use crate::go::NIL_POINTER;
use crate::path;
use crate::url::Url;

functions! {
    pub(super) static FUNCTIONS;

    /// The last part of a path.
    #[example(r#"{{ "/srv/site/index.html" | sprig_base }}"# => "index.html")]
    "base"(_, path: string) -> string { Ok(path::base(path).into()) }

    /// The shortest form of a path.
    #[example(r#"{{ "local//conf/../app.yml" | sprig_clean }}"# => "local/app.yml")]
    "clean"(call, path: string) -> string { cleaned(call, path, path::clean) }

    /// A path without its last part.
    #[example(r#"{{ "/srv/site/index.html" | sprig_dir }}"# => "/srv/site")]
    "dir"(call, path: string) -> string { cleaned(call, path, path::dir) }

    /// A path's extension, with its dot.
    #[example(r#"{{ "backup.tar.zst" | sprig_ext }}"# => ".zst")]
    "ext"(_, path: string) -> string { Ok(path::ext(path).into()) }

    /// Whether a path starts with a slash.
    #[example(r#"{{ "/local" | sprig_isAbs }}"# => "true")]
    "isAbs"(_, path: string) -> bool { Ok(path.starts_with(b"/").into()) }

    /// Like `base`, by the rules of the operating system.
    #[example(r#"{{ "/srv/dump.sql" | sprig_osBase }}"# => "dump.sql")]
    "osBase"(_, path: string) -> string { Ok(path::base(path).into()) }

    /// Like `clean`, by the rules of the operating system.
    #[example(r#"{{ "/srv/./logs/" | sprig_osClean }}"# => "/srv/logs")]
    "osClean"(call, path: string) -> string { cleaned(call, path, path::clean) }

    /// Like `dir`, by the rules of the operating system.
    #[example(r#"{{ "/srv/dump.sql" | sprig_osDir }}"# => "/srv")]
    "osDir"(call, path: string) -> string { cleaned(call, path, path::dir) }

    /// Like `ext`, by the rules of the operating system.
    #[example(r#"{{ "/srv/dump.sql" | sprig_osExt }}"# => ".sql")]
    "osExt"(_, path: string) -> string { Ok(path::ext(path).into()) }

    /// Like `isAbs`, by the rules of the operating system.
    #[example(r#"{{ "local" | sprig_osIsAbs }}"# => "false")]
    "osIsAbs"(_, path: string) -> bool { Ok(path.starts_with(b"/").into()) }

    /// A URL from a map of the parts that `urlParse` gives.
    #[example(r#"{{ sprig_dict "scheme" "https" "host" "example.com" "path" "a b" | sprig_urlJoin }}"# => "https://example.com/a%20b")]
    "urlJoin"(call, parts: dict) -> string {
        let [scheme, host, path, query, opaque, fragment, user] =
            ["scheme", "host", "path", "query", "opaque", "fragment", "userinfo"].map(|key| url_part(parts, key));
        let url = Url { scheme: scheme?, host: host?, path: path?, query: query?, opaque: opaque?, fragment: fragment?, user: None };
        let user = user?;
        let escaped: usize = [&url.host, &url.path, &url.fragment, &user].map(Vec::len).iter().sum();
        call.spend(200 + 8 * escaped as u64)?;
        let carrier = (!user.is_empty()).then(|| Url::parse(&[b"proto://", &user[..], b"@host"].concat())).transpose();
        let carrier = carrier.map_err(|error| format!("unable to parse userinfo in dict: {error}"))?;
        Ok(Url { user: carrier.and_then(|carrier| carrier.user), ..url }.to_bytes().into())
    }

    /// A URL's `scheme`, `userinfo`, `host`, `hostname`, `path`, `query`, `fragment` and `opaque`, as a map.
    #[example(r#"{{ (sprig_urlParse "https://db.example.com:8443/a").hostname }}"# => "db.example.com")]
    "urlParse"(call, url: string) -> dict {
        call.spend(50 + 8 * url.len() as u64)?;
        let url = Url::parse(url).map_err(|error| format!("unable to parse url: {error}"))?;
        let parts = [
            ("scheme", &url.scheme[..]),
            ("userinfo", url.user.as_deref().unwrap_or_default()),
            ("host", &url.host),
            ("hostname", url.hostname()),
            ("path", &url.path),
            ("query", &url.query),
            ("fragment", &url.fragment),
            ("opaque", &url.opaque),
        ];
        Ok(Value::map(&DICT, parts))
    }
}

fn cleaned(call: &mut Call<'_>, path: &[u8], clean: fn(&[u8]) -> Vec<u8>) -> CallResult {
    call.spend(10 + path.len() as u64)?;
    Ok(clean(path).into())
}

fn url_part(parts: &Map, key: &str) -> Result<Vec<u8>, String> {
    match parts.get(key) {
        None => Ok(Vec::new()),
        Some(Value::String(text, _)) => Ok(text.to_vec()),
        Some(Value::Nil) => Err(NIL_POINTER.into()),
        Some(other) => Err(format!("unable to parse {key} key, must be of type string, but {} found", kind_of(&other))),
    }
}
