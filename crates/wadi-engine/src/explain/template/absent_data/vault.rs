//! Why Vault gives no secret.

use wadi_reads::{Dependency, FailureKind};
use wadi_stores::{Entry, Mount, MountType};

use super::unanswered::{FOLDER_READ, MAX_IN_FOLDER, MISSPELT_PATH, OTHER_STORE};
use crate::explain::problem::words::{code, counted, did_you_mean, listed, nearest};
use crate::explain::problem::{Finding, problems};
use crate::explain::template::view::Asked;

problems! {
    /// Vault has no secret at this path. That is an error, not an empty value, so the `else` branch of `with secret` never runs.
    MISSING_SECRET = "missing-secret", template(r#"{{ with secret "kv/billing" }}{{ .Data.token }}{{ end }}"#);

    /// This version of the secret is deleted or was never written. A deleted newest version reads as no secret at all.
    MISSING_VERSION = "missing-secret-version", template(r#"{{ with secret "secret/old" }}{{ .Data.data.token }}{{ end }}"#);

    /// In a KV version 2 path, `data/` after the mount belongs to the API. `vault kv put` adds it by itself, and a path of version 1 has no `data/`.
    DATA_SEGMENT = "vault-data-segment", template(r#"{{ with secret "kv/data/app" }}{{ .Data.user }}{{ end }}"#);

    /// A Vault path begins with the name of a mount.
    UNKNOWN_MOUNT = "unknown-mount", template(r#"{{ with secret "secrets/app" }}{{ .Data.data.password }}{{ end }}"#);

    /// A task without a `vault` block has no Vault token, and nothing says so when the job is submitted.
    NO_VAULT_BLOCK = "no-vault-block", job_template(r#"{{ with secret "kv/app" }}{{ .Data.user }}{{ end }}"#);
}

const FAILS: &str =
    "A missing secret is an error, and not an empty value. Nomad tries again for some minutes and then kills the task.";

pub(crate) fn explain(asked: Asked<'_>, kind: &FailureKind) -> Option<Finding> {
    let (Dependency::VaultRead { path, .. }
    | Dependency::VaultWrite { path, .. }
    | Dependency::VaultList { path }
    | Dependency::Certificate { path, .. }) = &*asked.read.dependency
    else {
        return None;
    };
    let span = asked.read.span;
    Some(match kind {
        FailureKind::VaultDenied => {
            let help = "Only a task with a `vault` block, or in a group or job with one, gets a Vault token. Without one, Vault answers 403.";
            NO_VAULT_BLOCK.at(span, "This task has no `vault` block", help).repair(asked.view.template.granting_vault())
        }
        FailureKind::NoSuchSecret(Entry::VaultSecret { mount, path: inner }) => {
            missing_secret(asked, path, mount, asked.stores().vault.mounts.get(mount)?, inner)
                .repair(asked.creation("the secret"))
        }
        FailureKind::NoSuchMount => unknown_mount(asked, path).repair(asked.creation("the mount and the secret")),
        FailureKind::DeletedVersion { secret, version } | FailureKind::NoSuchVersion { secret, version, .. } => {
            missing_version(asked, path, secret, *version)?.repair(asked.creation("the version"))
        }
        _ => return None,
    })
}

fn missing_version(asked: Asked<'_>, path: &str, secret: &Entry, version: usize) -> Option<Finding> {
    let Entry::VaultSecret { mount, path: inner } = secret else { return None };
    let versions = &asked.stores().vault.mounts.get(mount)?.secrets.get(inner)?.versions;
    let state = if version > versions.len() { "does not exist" } else { "is deleted" };
    let title = format!("Version {version} of {} {state}", code(path));
    let help = format!(
        "The secret has {}. {FAILS} `?version=N` reads an older one, and `vault kv undelete` restores one.",
        counted(versions.len(), "version")
    );
    let repair = versions.iter().rposition(Option::is_some).and_then(|live| {
        let pinned = format!("?version={}", live + 1);
        let repinned = asked.rewrite(&format!("?version={version}"), &pinned);
        let repair = repinned.or_else(|| asked.rewrite(path, &format!("{path}{pinned}")))?;
        Some(repair.titled(format!("Read version {}", live + 1)))
    });
    Some(MISSING_VERSION.at(asked.read.span, title, help).pointer(secret.pointer()).repair(repair))
}

/// `path` is as the template wrote it, and `inner` as the mount understood it.
fn missing_secret(asked: Asked<'_>, path: &str, mount: &str, engine: &Mount, inner: &str) -> Finding {
    let (span, title) = (asked.read.span, format!("Vault has no secret at {}", code(path)));
    let plainly = |title| {
        MISSING_SECRET
            .at(span, title, format!("{FAILS} If the secret is optional, first check that `secrets` lists its name."))
            .absent(format!("Vault secret {path}"))
    };
    if !asked.may_search() {
        return plainly(title);
    }
    let pointer = |path: &str| Entry::VaultSecret { mount: mount.into(), path: path.into() }.pointer();
    let rewritten = |new: &str| {
        asked
            .rewrite(path, &format!("{}{new}", path.strip_suffix(inner).unwrap_or(path)))
            .or_else(|| asked.rewrite(inner, new))
    };
    let (nested, folder) = (format!("data/{inner}"), format!("{inner}/"));
    let inside: Vec<_> = engine.secrets.keys().filter(|other| other.starts_with(&folder)).take(MAX_IN_FOLDER).collect();
    if engine.secrets.contains_key(&nested) {
        let help = format!(
            "It is stored as {}, which happens when `vault kv put` is given the API's `data/` too. `secret` reads the first `data/` as part of the API's path, so this secret needs `data/` twice.",
            code(&nested)
        );
        let doubled = format!("{mount}/{}{nested}", if engine.r#type == MountType::KvV2 { "data/" } else { "" });
        DATA_SEGMENT.at(span, title, help).pointer(pointer(&nested)).repair(asked.rewrite(path, &doubled))
    } else if let Some(bare) = inner.strip_prefix("data/").filter(|bare| engine.secrets.contains_key(*bare)) {
        let help = format!(
            "Only the API of KV version 2 has `data/` in a path, and only once. The secret is stored as {}.",
            code(bare)
        );
        DATA_SEGMENT.at(span, title, help).pointer(pointer(bare)).repair(rewritten(bare))
    } else if !inside.is_empty() {
        let help = format!("The folder holds {}, which `secrets` lists. {FAILS}", listed(&inside));
        let only = if let [only] = inside[..] { rewritten(only) } else { None };
        FOLDER_READ.at(span, format!("{} is a folder, not a secret", code(path)), help).repair(only)
    } else if let Some((parent, field)) = inner.rsplit_once('/').filter(|(parent, field)| {
        engine.secrets.get(*parent).and_then(|secret| secret.latest()).is_some_and(|fields| fields.contains_key(*field))
    }) {
        let help =
            format!("{} is a field of the secret {}, not a part of its path. {FAILS}", code(field), code(parent));
        MISSPELT_PATH.at(span, title, help).pointer(pointer(parent)).repair(rewritten(parent))
    } else if let Some(meant) = nearest(inner, engine.secrets.keys().filter(|other| !other.starts_with('/'))) {
        MISSPELT_PATH
            .at(span, title, format!("{FAILS}{}", did_you_mean(Some(meant))))
            .pointer(pointer(meant))
            .repair(rewritten(meant))
    } else if let Some((sentence, entry)) = asked.elsewhere(inner).or_else(|| asked.elsewhere(path)) {
        let in_other_mount = if let Entry::VaultSecret { mount, path: inner } = &entry {
            asked.rewrite(path, &format!("{mount}/{inner}"))
        } else {
            None
        };
        OTHER_STORE
            .at(span, title, format!("See {}. {sentence}", entry.label(asked.stores())))
            .pointer(entry.pointer())
            .repair(in_other_mount)
    } else {
        plainly(title)
    }
}

fn unknown_mount(asked: Asked<'_>, path: &str) -> Finding {
    let (mounts, first) = (&asked.stores().vault.mounts, path.split('/').next().unwrap_or_default());
    let holder =
        mounts.iter().find(|(_, engine)| engine.secrets.contains_key(path)).map(|(mount, _)| format!("{mount}/{path}"));
    let meant =
        holder.or_else(|| nearest(first, mounts.keys()).map(|mount| format!("{mount}{}", &path[first.len()..])));
    let known = if mounts.is_empty() {
        "The mock Vault has no mount".into()
    } else {
        format!("The mock Vault has {}", listed(mounts.keys()))
    };
    let help = format!("A path begins with the name of a mount. {known}.{}", did_you_mean(meant.as_ref()));
    let finding = UNKNOWN_MOUNT.at(asked.read.span, format!("Vault has no mount {}", code(first)), help);
    match meant {
        Some(meant) => finding.repair(asked.rewrite(path, &meant)),
        None => finding.absent(format!("Vault secret {path}")),
    }
}
