//! A scenario in a URL's fragment: `#v1=`, then its JSON, compressed with raw DEFLATE and written in base64url.

use std::fmt;

use base64::alphabet::URL_SAFE;
use base64::engine::general_purpose::{GeneralPurpose, NO_PAD};
use base64::prelude::{BASE64_URL_SAFE_NO_PAD, Engine};
use miniz_oxide::deflate::compress_to_vec;
use miniz_oxide::inflate::{TINFLStatus, decompress_to_vec_with_limit};
use percent_encoding::percent_decode_str;

use crate::{MAX_SCENARIO_BYTES, Scenario, ScenarioError};

/// The length past which chat and mail programs tend to cut a link off.
pub const LONG_LINK: usize = 2000;

const LENIENT_BASE64: GeneralPurpose = GeneralPurpose::new(&URL_SAFE, NO_PAD.with_decode_allow_trailing_bits(true));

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

/// Whether a text is an address, or its part from `#`, that is meant as a link, even if it does not open.
pub fn is_link(text: &str) -> bool {
    let text = unescaped(text);
    text.contains('#') && version_and_payload(&text).is_some()
}

/// Undoes percent-encoding, which a link that went through two programs has had twice.
fn unescaped(link: &str) -> String {
    let once = |text: &str| percent_decode_str(text).decode_utf8_lossy().into_owned();
    once(&once(link.find('#').map_or(link, |fragment| &link[fragment..])))
}

fn version_and_payload(link: &str) -> Option<(u64, &str)> {
    let fragment = link.split_once('#').map_or(link, |(_, fragment)| fragment).trim_start();
    let (version, payload) = fragment.strip_prefix('v')?.split_once('=')?;
    Some((version.parse().ok().filter(|version| *version > 0)?, payload))
}

/// Opens a whole link, or its fragment with or without the `#`, as chat and mail programs pass it on: percent-encoded,
/// wrapped over quoted lines, escaped for Markdown, or with punctuation after it.
pub fn decode(link: &str) -> Result<Scenario, LinkError> {
    if link.len() > 2 * MAX_SCENARIO_BYTES {
        return Err(LinkError::TooLarge);
    }
    let link = unescaped(link);
    let payload = match version_and_payload(&link).ok_or(LinkError::NotALink)? {
        (1, payload) => payload.chars().filter(|c| !c.is_whitespace() && !matches!(c, '>' | '\\')),
        (newer, _) => return Err(LinkError::Newer(newer)),
    };
    // DEFLATE marks its own end, so whatever follows the link needs only to pass as base64.
    let mut payload: String = payload.take_while(|c| c.is_ascii_alphanumeric() || matches!(c, '-' | '_')).collect();
    if payload.len() % 4 == 1 {
        payload.pop();
    }
    let compressed = LENIENT_BASE64.decode(payload).map_err(|_| LinkError::Damaged)?;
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
