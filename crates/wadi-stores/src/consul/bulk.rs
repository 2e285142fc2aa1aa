//! Readers for the two collections that can have tens of thousands of entries.

use std::collections::BTreeMap;
use std::fmt;

use serde::de::{MapAccess, SeqAccess, Visitor};
use serde::{Deserialize, Deserializer};

use super::{ConsulService, ConsulValue};

/// Gathers all keys and then builds the tree at once, which is far quicker than adding them one by one.
#[derive(Default)]
pub(super) struct Keys(Vec<(String, ConsulValue)>);

impl<'de> Visitor<'de> for Keys {
    type Value = Self;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("an object")
    }

    fn visit_map<A: MapAccess<'de>>(self, mut object: A) -> Result<Self, A::Error> {
        gather(|| object.next_entry()).map(Self)
    }
}

impl<'de> Deserialize<'de> for Keys {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_map(Self::default())
    }
}

impl From<Keys> for BTreeMap<String, ConsulValue> {
    fn from(keys: Keys) -> Self {
        keys.0.into_iter().collect()
    }
}

#[derive(Default)]
pub(super) struct Services(Vec<ConsulService>);

impl<'de> Visitor<'de> for Services {
    type Value = Self;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a list")
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut list: A) -> Result<Self, A::Error> {
        gather(|| list.next_element()).map(Self)
    }
}

impl<'de> Deserialize<'de> for Services {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_seq(Self::default())
    }
}

impl From<Services> for Vec<ConsulService> {
    fn from(services: Services) -> Self {
        services.0
    }
}

/// Gathers in pieces and joins them. Doubling one list could take three times the room, which wasm never gives back.
fn gather<T, E>(mut next: impl FnMut() -> Result<Option<T>, E>) -> Result<Vec<T>, E> {
    const PIECE: usize = 256;
    let (mut full, mut last) = (Vec::new(), Vec::with_capacity(PIECE));
    while let Some(item) = next()? {
        if last.len() == PIECE {
            full.push(std::mem::replace(&mut last, Vec::with_capacity(PIECE)));
        }
        last.push(item);
    }
    let mut all = Vec::with_capacity(full.len() * PIECE + last.len());
    full.iter_mut().chain([&mut last]).for_each(|piece| all.append(piece));
    Ok(all)
}
