//! The ways in which people give a Vault path.

use percent_encoding::percent_decode_str;

/// The API path, without `/v1/`, of a plain path, a request's URL or the address of a page of Vault's web interface.
pub(super) fn api_path(given: &str) -> String {
    let given = given.trim();
    let Some((_, url)) = given.split_once("://").filter(|(scheme, _)| matches!(*scheme, "http" | "https")) else {
        let path = given.rsplit_once("?version=").map_or(given, |(path, _)| path);
        return path.strip_prefix("/v1/").unwrap_or(path).trim_matches('/').to_owned();
    };
    let path = url.split(['?', '#']).next().unwrap_or_default().split_once('/').map_or("", |(_host, path)| path);
    let steps: Vec<_> = path.split('/').collect();
    let encoded = match &steps[..] {
        ["ui", "vault", "secrets" | "secrets-engines", mount, page @ ..] => match page {
            ["kv", "list", secret @ ..] | ["show" | "edit" | "list", secret @ ..] => {
                format!("{mount}/{}", secret.join("/"))
            }
            ["kv", secret, ..] => format!("{mount}/{secret}"),
            _ => (*mount).to_owned(),
        },
        // A proxy may serve the API below a path of its own.
        _ => steps[steps.iter().position(|step| *step == "v1").map_or(0, |at| at + 1)..].join("/"),
    };
    percent_decode_str(&encoded).decode_utf8_lossy().trim_matches('/').to_owned()
}
