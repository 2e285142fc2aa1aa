//! Shell commands that put the stores' keys, secrets and variables on real servers.

use crate::wire::text_map;
use crate::{ConsulValue, Fields, Json, Mount, MountType, NomadVariable, Stores};

impl Stores {
    /// `consul kv put`, `vault kv put` and `nomad var put` lines for bash or zsh.
    pub fn commands(&self) -> String {
        let keys = self.consul.kv.iter().map(|(key, value)| consul_put(self.consul.split_key(key), value));
        let secrets = self.vault.mounts.iter().flat_map(|(name, mount)| vault_puts(name.trim_matches('/'), mount));
        let variables = self.nomad.variables.iter().map(nomad_put);
        keys.chain(secrets).chain(variables).map(|line| line + "\n").collect()
    }
}

fn consul_put((key, datacenter): (&str, &str), value: &ConsulValue) -> String {
    let command = match datacenter {
        "" => "consul kv put".to_owned(),
        _ => format!("consul kv put -datacenter={}", quote(datacenter)),
    };
    match value.as_text().filter(|text| is_taken_literally(text)) {
        Some(text) => format!("{command} {} {}", first_argument(key), quote(text)),
        None => format!("{command} -base64 {} {}", first_argument(key), value.to_base64()),
    }
}

fn vault_puts(name: &str, mount: &Mount) -> Vec<String> {
    let is_versioned = mount.r#type == MountType::KvV2;
    let name = quote(name);
    let mut lines = vec![format!("vault secrets enable -path={name} -version={} kv", if is_versioned { 2 } else { 1 })];
    for (path, secret) in &mount.secrets {
        let target = format!("-mount={name} {}", first_argument(path));
        let skipped = if is_versioned { 0 } else { secret.versions.len().saturating_sub(1) };
        for version in secret.versions.iter().skip(skipped) {
            match version {
                Some(fields) => lines.push(vault_put(&target, fields)),
                None if is_versioned => {
                    lines.extend([vault_put(&target, &Fields::new()), format!("vault kv delete {target}")])
                }
                None => {}
            }
        }
    }
    lines
}

fn vault_put(target: &str, fields: &Fields) -> String {
    match pairs(fields.iter().map(|(name, value)| (name, value.as_str()))) {
        Some(pairs) => format!("vault kv put {target} {pairs}"),
        None => piped(&Json::Object(fields.clone()), &format!("vault kv put {target} -")),
    }
}

fn nomad_put(variable: &NomadVariable) -> String {
    // Without `-force`, it refuses to replace a variable.
    let command = format!("nomad var put -force -namespace={}", quote(variable.namespace()));
    // To this command, `name=` means to remove the item.
    let items = pairs(variable.items.iter().map(|(name, value)| (name, (!value.is_empty()).then_some(value.as_str()))));
    match items.filter(|_| !variable.path.starts_with(['@', '-'])) {
        Some(items) => format!("{command} {} {items}", quote(&variable.path)),
        None => {
            let spec = Json::object([("Path", variable.path.as_str().into()), ("Items", text_map(&variable.items))]);
            piped(&spec, &format!("{command} -in=json -"))
        }
    }
}

/// `name=value` arguments, unless there are none, or the command would misread one or turn it into a string.
fn pairs<'a>(fields: impl Iterator<Item = (&'a String, Option<&'a str>)>) -> Option<String> {
    let pair = |(name, value): (&String, Option<&str>)| {
        let is_plain_name =
            name.starts_with(char::is_alphanumeric) && !name.contains('=') && name.chars().all(is_plain);
        Some(format!("{name}={}", quote(value.filter(|value| is_plain_name && is_taken_literally(value))?)))
    };
    fields.map(pair).collect::<Option<Vec<_>>>().filter(|pairs| !pairs.is_empty()).map(|pairs| pairs.join(" "))
}

/// All three commands read `@name` as a file and `-` as standard input, and two drop the backslash of `\@`.
fn is_taken_literally(value: &str) -> bool {
    value != "-" && !value.starts_with('@') && !value.starts_with("\\@") && !value.contains(is_unsafe_to_paste)
}

fn piped(input: &Json, command: &str) -> String {
    format!("printf %s {} | {command}", quote(&input.to_string()))
}

fn first_argument(text: &str) -> String {
    format!("{}{}", if text.starts_with('-') { "-- " } else { "" }, quote(text))
}

pub(crate) fn is_plain(c: char) -> bool {
    c.is_ascii_alphanumeric() || "_-./:,+@%".contains(c)
}

/// A terminal acts on these before the shell sees any quotes.
fn is_unsafe_to_paste(c: char) -> bool {
    c.is_control() && c != '\n'
}

fn quote(text: &str) -> String {
    if !text.is_empty() && text.chars().all(is_plain) {
        return text.to_owned();
    }
    let escape = |c: char| match c {
        '\'' => r"'\''".to_owned(),
        c if is_unsafe_to_paste(c) => {
            format!("'$'{}''", c.to_string().bytes().map(|byte| format!("\\{byte:03o}")).collect::<String>())
        }
        c => c.into(),
    };
    format!("'{}'", text.chars().map(escape).collect::<String>())
}
