//! `secret` blocks. Nomad fetches them by rendering a template of its own and reading the result as an env file.

use wadi_hcl::Text;

use crate::Section;

/// How a `secret` block gets its values.
pub enum SecretSource {
    /// Nomad's template, before and after the path. Its blank lines count in the line numbers of errors.
    Template(String, Text, String),
    /// The client refuses the block, in these words.
    Refused(String),
    /// A plugin on the client supplies them.
    Plugin,
}

pub fn secret_source(secret: &Section, job_namespace: &str) -> SecretSource {
    let path = secret.text("path").unwrap_or_default();
    let setting = |name: &str| secret.child("config").and_then(|config| config.string(name));
    let namespace = setting("namespace").unwrap_or(job_namespace);
    let (function, suffix, items, inputs) = match secret.string("provider") {
        Some("nomad") => ("nomadVar", format!("@{namespace}"), ".", vec![("namespace", namespace), ("path", &path)]),
        Some("vault") => {
            let items = if setting("engine") == Some("kv_v2") { ".Data.data" } else { ".Data" };
            ("secret", String::new(), items, vec![("secret path", path.as_str())])
        }
        _ => return SecretSource::Plugin,
    };
    if let Some((name, _)) = inputs.iter().find(|(_, input)| input.contains(['(', ')', '{', '}'])) {
        return SecretSource::Refused(format!("{name} cannot contain template delimiters or parenthesis"));
    }
    let after = [
        &suffix,
        "\" }}\n{{ range $k, $v := ",
        items,
        " }}\nsecret.",
        secret.label(),
        ".{{ $k }}={{ $v }}\n{{ end }}\n{{ end }}",
    ];
    SecretSource::Template(["\n{{ with ", function, " \""].concat(), path, after.concat())
}
