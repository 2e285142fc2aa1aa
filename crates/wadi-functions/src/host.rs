//! What functions would ask of the machine that they run on.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};

use crate::rare::SlowAnswers;
use crate::time::{Location, Time};

/// 2026-01-01T00:00:00Z, the time when a scenario sets none.
const DEFAULT_CLOCK: i64 = 1_767_225_600;

/// The clock, randomness and surroundings of one run of a template. Put it in the run's `States`.
#[derive(Clone)]
pub struct Host {
    pub now: Time,
    /// The address that `sockaddr` finds, with or without a prefix length.
    pub address: Option<String>,
    /// What sprig's `env` and `expandenv` read.
    pub env: BTreeMap<String, String>,
    pub habits: OldHabits,
    pub(crate) chance: Chance,
    pub(crate) slow_answers: SlowAnswers,
}

/// What older releases of the libraries do differently. The default is the newest.
#[derive(Clone, Copy, Debug, Default)]
#[non_exhaustive]
pub struct OldHabits {
    pub camel_case_keeps_capitals: bool,
    /// A map does not take the place of a value of another type.
    pub merge_spares_other_types: bool,
    /// The same, in sprig's functions.
    pub sprig_merge_spares_other_types: bool,
}

impl Default for Host {
    fn default() -> Self {
        Self {
            now: Time::from_unix(DEFAULT_CLOCK, 0),
            address: None,
            env: BTreeMap::new(),
            habits: OldHabits::default(),
            chance: Chance::default(),
            slow_answers: SlowAnswers::default(),
        }
    }
}

impl Host {
    /// From a scenario's `clock` and `seed`. The error says why the clock is not an RFC 3339 time.
    pub fn new(clock: Option<&str>, seed: Option<u64>) -> Result<Self, String> {
        let host = Self { chance: Chance { seed: seed.unwrap_or_default(), draws: 0 }, ..Self::default() };
        let now = clock.map(Time::parse_rfc3339).transpose()?.map(|now| now.in_location(Location::Local));
        Ok(Self { now: now.unwrap_or(host.now), ..host })
    }

    pub fn random_array<const N: usize>(&mut self) -> [u8; N] {
        self.chance.array()
    }
}

/// A place in the stream of random bytes that a seed fixes.
#[derive(Clone, Copy, Default, Serialize, Deserialize)]
pub(crate) struct Chance {
    seed: u64,
    draws: u64,
}

impl Chance {
    pub(crate) fn bytes(&mut self) -> impl Iterator<Item = u8> {
        std::iter::repeat_with(|| {
            self.draws += 1;
            Sha256::digest((u128::from(self.seed) << 64 | u128::from(self.draws)).to_be_bytes())
        })
        .flatten()
    }

    pub(crate) fn array<const N: usize>(&mut self) -> [u8; N] {
        let mut bytes = self.bytes();
        std::array::from_fn(|_| bytes.next().unwrap_or_default())
    }

    pub(crate) fn below(&mut self, bound: u64) -> u64 {
        ((u128::from(u64::from_be_bytes(self.array())) * u128::from(bound)) >> 64) as u64
    }
}
