//! `secret` blocks. Nomad fetches them by rendering a template of its own and reading the result as an env file.

use crate::Section;

/// How a `secret` block gets its values.
pub enum SecretSource {
    /// Nomad's template for it. Its blank lines count in the line numbers of errors.
    Template(String),
    /// The client refuses the block, in these words.
    Refused(String),
    /// A plugin on the client supplies them.
    Plugin,
}

pub fn secret_source(secret: &Section, job_namespace: &str) -> SecretSource {
    let path = secret.string("path").unwrap_or_default();
    let setting = |name: &str| secret.child("config").and_then(|config| config.string(name));
    let (read, items, inputs) = match secret.string("provider") {
        Some("nomad") => {
            let namespace = setting("namespace").unwrap_or(job_namespace);
            (format!("nomadVar \"{path}@{namespace}\""), ".", vec![("namespace", namespace), ("path", path)])
        }
        Some("vault") => {
            let items = if setting("engine") == Some("kv_v2") { ".Data.data" } else { ".Data" };
            (format!("secret \"{path}\""), items, vec![("secret path", path)])
        }
        _ => return SecretSource::Plugin,
    };
    if let Some((name, _)) = inputs.iter().find(|(_, input)| input.contains(['(', ')', '{', '}'])) {
        return SecretSource::Refused(format!("{name} cannot contain template delimiters or parenthesis"));
    }
    let line = format!("secret.{}.{{{{ $k }}}}={{{{ $v }}}}", secret.label());
    SecretSource::Template(format!(
        "\n{{{{ with {read} }}}}\n{{{{ range $k, $v := {items} }}}}\n{line}\n{{{{ end }}}}\n{{{{ end }}}}"
    ))
}
