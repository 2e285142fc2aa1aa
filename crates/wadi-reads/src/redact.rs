//! Nomad's hiding of secret values in an error.

use wadi_template::{Value, format};

use crate::nomad::variable_types::VAR_ITEMS_POINTER;
use crate::vault::types::SECRET_POINTER;

/// Replaces, left to right, each item of a variable and each top-level value of a secret's `Data`.
///
/// An empty value matches between all bytes, and a short one inside ordinary words, just as in Nomad.
pub(crate) fn redact<'a>(message: &str, fetched: impl Iterator<Item = &'a Value>) -> String {
    let secrets: Vec<_> = fetched.flat_map(secret_values).collect();
    let empty_rank = secrets.iter().position(Vec::is_empty);
    let mut by_first_byte = vec![Vec::new(); 256];
    for (rank, secret) in secrets.iter().enumerate() {
        secret.iter().take(1).for_each(|first| by_first_byte[usize::from(*first)].push((rank, secret)));
    }

    let (mut redacted, mut rest) = (Vec::new(), message.as_bytes());
    loop {
        let candidates = rest.first().map_or(&[][..], |first| &by_first_byte[usize::from(*first)]);
        let found = candidates.iter().find(|(_, secret)| rest.starts_with(secret));
        if empty_rank.is_some_and(|empty| found.is_none_or(|(rank, _)| empty < *rank)) {
            redacted.extend(b"[redacted]");
        }
        if let Some((_, secret)) = found {
            redacted.extend(b"[redacted]");
            rest = &rest[secret.len()..];
        } else if let Some(byte) = rest.split_off_first() {
            redacted.push(*byte);
        } else {
            return String::from_utf8_lossy(&redacted).into_owned();
        }
    }
}

fn secret_values(fetched: &Value) -> Vec<Vec<u8>> {
    let holder = match fetched {
        secret if secret.is(&SECRET_POINTER) => secret.field("Data"),
        items if items.is(&VAR_ITEMS_POINTER) => items.indirect().clone(),
        _ => Value::Nil,
    };
    let entries = holder.as_map().map(|map| map.entries()).unwrap_or_default();
    entries.iter().filter_map(|(_, value)| format::sprintf(b"%v", std::slice::from_ref(value)).ok()).collect()
}
