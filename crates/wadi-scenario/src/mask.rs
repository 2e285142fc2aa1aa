//! Takes secrets out of a scenario before it is shared.

use std::collections::BTreeSet;
use std::sync::Arc;

use wadi_stores::record::Walk;
use wadi_stores::{ConsulValue, Entry, Fields, Json, Stores};

use crate::Scenario;

/// Which values are replaced with placeholders. Names, paths and source files always stay.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Masking {
    /// The fields of Vault's secrets.
    pub vault: bool,
    /// The items of Nomad's variables.
    pub nomad: bool,
    /// Mocked replies: Vault's, the service mesh's certificates and those of `plugin`.
    pub replies: bool,
    /// The values of Consul's keys.
    pub consul: bool,
    pub env: bool,
    pub vars: bool,
}

impl Masking {
    pub const NONE: Self = Self { vault: false, nomad: false, replies: false, consul: false, env: false, vars: false };
    pub const ALL: Self = Self { vault: true, nomad: true, replies: true, consul: true, env: true, vars: true };
}

/// Masks what is meant to be secret: Vault, Nomad's variables and mocked replies.
impl Default for Masking {
    fn default() -> Self {
        Self { vault: true, nomad: true, replies: true, ..Self::NONE }
    }
}

impl Scenario {
    /// A copy with placeholders of the same shape: JSON stays JSON with its keys, a number a number, a list a list.
    ///
    /// A misspelt field may hold a secret too, so any masking covers the unknown fields.
    pub fn masked(&self, masking: Masking) -> Self {
        let mut masked = self.clone();
        if masking != Masking::NONE {
            masked.edit_unknown(mask_fields);
        }
        mask_stores(Arc::make_mut(&mut masked.stores), masking);
        for (chosen, texts) in
            [(masking.env, &mut masked.env), (masking.vars, &mut masked.vars), (masking.replies, &mut masked.plugins)]
        {
            texts.values_mut().filter(|_| chosen).for_each(mask_text);
        }
        masked
    }

    /// A copy without the store entries that none of the pointers leads to or into.
    pub fn without_unread<'a>(&self, read: impl IntoIterator<Item = &'a str>) -> Self {
        let read: BTreeSet<_> = read.into_iter().filter_map(Entry::from_pointer).collect();
        let mut trimmed = self.clone();
        Arc::make_mut(&mut trimmed.stores).retain(&mut |entry| read.contains(&entry));
        trimmed
    }
}

fn mask_stores(Stores { consul, vault, nomad, .. }: &mut Stores, masking: Masking) {
    if masking.vault {
        let secrets = vault.mounts.values_mut().flat_map(|mount| mount.secrets.values_mut());
        secrets.flat_map(|secret| secret.versions.iter_mut().flatten()).for_each(mask_fields);
    }
    if masking.nomad {
        nomad.variables.iter_mut().flat_map(|variable| variable.items.values_mut()).for_each(mask_text);
    }
    if masking.consul {
        for value in consul.kv.values_mut() {
            *value =
                value.as_text().map_or_else(|| ConsulValue(vec![0xff; value.0.len()]), |text| placeholder(text).into());
        }
    }
    if masking.replies {
        for reply in vault.replies.values_mut() {
            reply.auth.iter_mut().chain(&mut reply.wrap_info).chain([&mut reply.data]).for_each(mask_fields);
            reply.warnings.iter_mut().chain([&mut reply.lease_id]).for_each(mask_text);
        }
        consul.ca_roots.iter_mut().flatten().map(|root| &mut root.root_cert_pem).for_each(mask_text);
        consul
            .ca_leaves
            .values_mut()
            .flat_map(|leaf| [&mut leaf.cert_pem, &mut leaf.private_key_pem])
            .for_each(mask_text);
    }
}

fn mask_fields(fields: &mut Fields) {
    fields.values_mut().for_each(mask_json);
}

fn mask_json(value: &mut Json) {
    match value {
        Json::Number(text) => *text = text.replace(|c: char| c.is_ascii_digit(), "1"),
        Json::String(text) => mask_text(text),
        Json::Array(items) => items.iter_mut().for_each(mask_json),
        Json::Object(fields) => mask_fields(fields),
        Json::Null | Json::Bool(_) => {}
    }
}

fn mask_text(text: &mut String) {
    *text = placeholder(text);
}

fn placeholder(text: &str) -> String {
    match text.parse() {
        Ok(Json::Null | Json::Bool(_)) => text.to_owned(),
        Ok(mut json @ (Json::Array(_) | Json::Object(_))) => {
            mask_json(&mut json);
            if text.trim().contains('\n') { format!("{json:#}") } else { json.to_string() }
        }
        _ => text.split_inclusive('\n').map(line_placeholder).collect(),
    }
}

/// Separators stay, since templates split on them and env files trip over them. Alone they would be the secret.
fn line_placeholder(line: &str) -> String {
    let label = line
        .trim_end()
        .strip_suffix("-----")
        .and_then(|line| line.strip_prefix("-----BEGIN ").or(line.strip_prefix("-----END ")));
    if label.is_some_and(|label| label.chars().all(|c| c.is_ascii_uppercase() || c == ' ')) {
        return line.to_owned();
    }
    let separators = if line.contains(char::is_alphanumeric) { ",.:;/=-_@#\"'\\" } else { "" };
    let mask = |c: char| match c {
        c if c.is_whitespace() || separators.contains(c) => c,
        '0'..='9' => '1',
        'A'..='Z' => 'X',
        _ => 'x',
    };
    line.chars().map(mask).collect()
}
