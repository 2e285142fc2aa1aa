//! What functions would ask of the machine that they run on.

use std::collections::BTreeMap;

use sha2::{Digest, Sha256};

use crate::time::{Location, Time};

/// 2026-01-01T00:00:00Z, the time when a scenario sets none.
const DEFAULT_CLOCK: i64 = 1_767_225_600;

/// What `derivePassword` has worked out, by user and password. Clones of a host share it, so that a pass
/// does not pay again for what an earlier one did.
#[cfg(feature = "heavy")]
type MasterKeys = std::rc::Rc<std::cell::RefCell<Vec<(Vec<u8>, [u8; 64])>>>;

/// The clock, randomness and surroundings of one run of a template. Put it in the run's `States`.
#[derive(Clone)]
pub struct Host {
    pub now: Time,
    /// The address that `sockaddr` finds, with or without a prefix length.
    pub address: Option<String>,
    /// What sprig's `env` and `expandenv` read.
    pub env: BTreeMap<String, String>,
    #[cfg(feature = "heavy")]
    pub(crate) master_keys: MasterKeys,
    seed: u64,
    draws: u64,
}

impl Default for Host {
    fn default() -> Self {
        Self {
            now: Time::from_unix(DEFAULT_CLOCK, 0),
            address: None,
            env: BTreeMap::new(),
            #[cfg(feature = "heavy")]
            master_keys: MasterKeys::default(),
            seed: 0,
            draws: 0,
        }
    }
}

impl Host {
    /// From a scenario's `clock` and `seed`. The error says why the clock is not an RFC 3339 time.
    pub fn new(clock: Option<&str>, seed: Option<u64>) -> Result<Self, String> {
        let host = Self { seed: seed.unwrap_or_default(), ..Self::default() };
        let now = clock.map(Time::parse_rfc3339).transpose()?.map(|now| now.in_location(Location::Local));
        Ok(Self { now: now.unwrap_or(host.now), ..host })
    }

    /// The next bytes of the stream that the seed fixes.
    pub(crate) fn random_bytes(&mut self) -> impl Iterator<Item = u8> {
        std::iter::repeat_with(|| {
            self.draws += 1;
            Sha256::digest((u128::from(self.seed) << 64 | u128::from(self.draws)).to_be_bytes())
        })
        .flatten()
    }

    pub fn random_array<const N: usize>(&mut self) -> [u8; N] {
        let mut bytes = self.random_bytes();
        std::array::from_fn(|_| bytes.next().unwrap_or_default())
    }

    pub(crate) fn random_below(&mut self, bound: u64) -> u64 {
        ((u128::from(u64::from_be_bytes(self.random_array())) * u128::from(bound)) >> 64) as u64
    }
}
