//! A scenario in a URL's fragment: `#v1=`, then its JSON, compressed with raw DEFLATE and written in base64url.

use std::fmt;

use base64::prelude::{BASE64_URL_SAFE_NO_PAD, Engine};
use miniz_oxide::deflate::compress_to_vec;
use miniz_oxide::inflate::{TINFLStatus, decompress_to_vec_with_limit};

use crate::{MAX_SCENARIO_BYTES, Scenario, ScenarioError};

/// The length past which chat and mail programs tend to cut a link off.
pub const LONG_LINK: usize = 2000;

/// Why a link does not open.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum LinkError {
    /// The text has no fragment of the form `#v1=`.
    NotALink,
    /// The payload was cut off or altered.
    Damaged,
    /// The link, or the scenario in it, has this version.
    Newer(u64),
    TooLarge,
    /// The payload is whole, but it is not a scenario.
    Scenario(ScenarioError),
}

impl fmt::Display for LinkError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::NotALink => f.write_str("this is not a Wadi link: it has no `#v1=` part"),
            Self::Damaged => f.write_str("the link is damaged: it may have been cut off when it was copied"),
            Self::Newer(version) => {
                write!(f, "the link has version {version} and needs a newer Wadi: this one reads version 1")
            }
            Self::TooLarge => {
                write!(f, "the link is too large: it holds more than the limit of {} MiB", MAX_SCENARIO_BYTES >> 20)
            }
            Self::Scenario(error) => write!(f, "the link cannot be opened: {error}"),
        }
    }
}

impl std::error::Error for LinkError {}

/// The link that opens a scenario on the page at `base`. With an empty base it is the fragment alone, `#v1=…`.
pub fn encode(base: &str, scenario: &Scenario) -> String {
    let page = base.split_once('#').map_or(base, |(page, _)| page);
    format!("{page}#v1={}", BASE64_URL_SAFE_NO_PAD.encode(compress_to_vec(scenario.to_json().as_bytes(), 9)))
}

/// Opens a whole link, or its fragment with or without the `#`. White space, as from a wrapped line, is passed over.
pub fn decode(link: &str) -> Result<Scenario, LinkError> {
    let fragment = link.split_once('#').map_or(link, |(_, fragment)| fragment).trim_start();
    let (version, payload) =
        fragment.strip_prefix('v').and_then(|rest| rest.split_once('=')).ok_or(LinkError::NotALink)?;
    match version.parse() {
        Ok(1) => {}
        Ok(0) | Err(_) => return Err(LinkError::NotALink),
        Ok(newer) => return Err(LinkError::Newer(newer)),
    }
    if payload.len() > 2 * MAX_SCENARIO_BYTES {
        return Err(LinkError::TooLarge);
    }
    let payload: String = payload.split_whitespace().collect();
    let compressed = BASE64_URL_SAFE_NO_PAD.decode(payload.trim_end_matches('=')).map_err(|_| LinkError::Damaged)?;
    let json = decompress_to_vec_with_limit(&compressed, MAX_SCENARIO_BYTES).map_err(|error| match error.status {
        TINFLStatus::HasMoreOutput => LinkError::TooLarge,
        _ => LinkError::Damaged,
    })?;
    Scenario::from_json(str::from_utf8(&json).map_err(|_| LinkError::Damaged)?).map_err(|error| match error {
        ScenarioError::Version(newer @ 2..) => LinkError::Newer(newer),
        // DEFLATE has no checksum, so an altered payload may well inflate.
        _ if serde_json::from_slice::<serde::de::IgnoredAny>(&json).is_err() => LinkError::Damaged,
        error => LinkError::Scenario(error),
    })
}
