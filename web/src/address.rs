//! The address bar, which holds a link only for as long as the page shows its work unedited.

use gloo::events::EventListener;
use gloo::utils::window;
use wadi_scenario::Scenario;
use wadi_scenario::permalink::{self, LinkError};
use wasm_bindgen::JsValue;
use yew::prelude::*;

use crate::state::{Document, Notice, Session};

/// What work that came from a link is said to be from.
pub(crate) const LINK: &str = "the link";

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
        // The scenario of an embed may have come from no link, and the place is one in its JSON.
        Err(LinkError::Scenario(error)) => Err(format!("Not opened: {error}.")),
        Err(error) => Err(format!("Not opened: {error}.")),
    }
}

/// Takes the link out, so that a reload does not bring it back and nobody copies it for what is on show.
fn forget_link() {
    if let Some((page, _)) = window().location().href().unwrap_or_default().split_once('#') {
        window().history().and_then(|history| history.replace_state_with_url(&JsValue::NULL, "", Some(page))).ok();
    }
}

/// Opens each link that is put in the address bar, and takes it out again when its work is edited or left.
#[hook]
pub(crate) fn use_links(shown: &Document, session: &Session) {
    use_effect_with(session.clone(), |session| {
        let session = session.clone();
        let listener = EventListener::new(&window(), "hashchange", move |_| match scenario() {
            Ok(Some(scenario)) => session.open(scenario, LINK),
            Ok(None) => {}
            Err(sentence) => session.notify(Notice::Error(sentence)),
        });
        move || drop(listener)
    });
    let (work, shown) = ((shown.origin.clone(), shown.last_edit.is_some()), shown.scenario.clone());
    use_effect_with(work, move |_| {
        let is_of_shown = scenario().map_or(true, |linked| linked.as_ref() == Some(&*shown));
        let outdated = is_of_shown.then(fragment);
        // By the time of the change, a newer link may stand there.
        move || {
            if outdated == Some(fragment()) {
                forget_link();
            }
        }
    });
}
