//! The address bar, which holds a scenario only for as long as the page shows that very one.

use gloo::utils::window;
use wadi_scenario::Scenario;
use wadi_scenario::permalink::{self, LinkError};
use wasm_bindgen::JsValue;

/// The address of the site's folder, with its last slash.
pub(crate) fn site() -> String {
    let location = window().location();
    let mut site = location.origin().unwrap_or_default() + &location.pathname().unwrap_or_default();
    site.truncate(site.rfind('/').map_or(0, |slash| slash + 1));
    site
}

pub(crate) fn fragment() -> String {
    window().location().hash().unwrap_or_default()
}

/// The scenario in the address bar, if there is one. An error is a sentence.
pub(crate) fn scenario() -> Result<Option<Scenario>, String> {
    match permalink::decode(&fragment()) {
        Ok(scenario) => Ok(Some(scenario)),
        Err(LinkError::NotALink) => Ok(None),
        Err(error) => Err(format!("Not opened: {error}.")),
    }
}

/// Takes the link out, so that a reload does not bring it back and nobody copies it for what is on show.
pub(crate) fn forget_link() {
    if let Some((page, _)) = window().location().href().unwrap_or_default().split_once('#') {
        window().history().and_then(|history| history.replace_state_with_url(&JsValue::NULL, "", Some(page))).ok();
    }
}
