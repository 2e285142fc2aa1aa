//! A value in a probe, with how far it can be trusted.

use std::hash::Hasher;

use crate::exec::Slot;
use crate::{Kind, Map, Ty, Value};

/// From the most certain to the least.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Grade {
    /// It is made of literals alone, so every fault is certain.
    Constant,
    /// It comes from the data, which may differ on the day that the branch runs.
    Data,
    /// Only its type is real.
    Sample,
    #[default]
    Unknown,
}

/// What a value was made from: one bit for each string, variable and dot. Two that share a bit only cost a finding.
pub(super) type Sources = u128;

/// The source of a value that tells a type, as that of `kindIs` does.
pub(super) const TYPE_TEST: Sources = 1 << 127;

pub(super) fn source_named(name: &[u8]) -> Sources {
    let mut hasher = fnv::FnvHasher::default();
    hasher.write(name);
    source_at(hasher.finish() as u32 as usize)
}

pub(super) fn source_at(offset: usize) -> Sources {
    1 << (offset % 127)
}

#[derive(Clone, Default)]
pub(super) struct Known {
    pub(super) slot: Slot,
    pub(super) grade: Grade,
    /// Its type depends on the data, as that of a field of parsed JSON does.
    pub(super) is_dynamic: bool,
    pub(super) sources: Sources,
}

impl Known {
    pub(super) fn constant(value: Value, sources: Sources) -> Self {
        Self { slot: value.into(), grade: Grade::Constant, is_dynamic: false, sources }
    }

    pub(super) fn unknown(sources: Sources) -> Self {
        Self { sources, ..Self::default() }
    }

    /// Some value of a type, if the type says enough.
    pub(super) fn sample(ty: Option<Ty>, sources: Sources) -> Self {
        match ty.and_then(sample) {
            Some(value) => Self { grade: Grade::Sample, ..Self::constant(value, sources) },
            None => Self::unknown(sources),
        }
    }

    pub(super) fn is_real(&self) -> bool {
        self.grade <= Grade::Data
    }

    /// Its type, if that is the same with any data.
    pub(super) fn static_type(&self) -> Option<Ty> {
        self.slot.value.ty().filter(|_| !self.is_dynamic)
    }

    /// What is still known where the data has to be other than it is.
    pub(super) fn doubted(&self) -> Self {
        Self::sample(self.static_type(), self.sources)
    }
}

fn sample(ty: Ty) -> Option<Value> {
    Some(match ty.kind {
        Kind::Interface => return None,
        Kind::Pointer(target) => Value::pointer(ty, sample(target)?),
        Kind::Slice(element) => Value::list(ty, sample(element)),
        Kind::Map(..) => Map::new(ty).into(),
        Kind::Chan(_) => Value::channel(0, 1),
        _ => Value::zero(ty),
    })
}
