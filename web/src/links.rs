//! Buttons that go to what a report speaks of.

use wadi_scenario::{Place, Scenario};
use yew::prelude::*;

use crate::pointers::{describe, is_within, step_number};
use crate::state::{Action, Session, Target};
use crate::ui;

/// Buttons that go to a place in a file and to an entry or setting.
pub(crate) fn links(session: &Session, scenario: &Scenario, place: Option<&Place>, pointer: Option<&str>) -> Html {
    let to_place = place.map(|place| {
        let name = format!("{}:{}:{}", place.file, place.line, place.column);
        if scenario.files.contains_key(&place.file) {
            ui::button("link", name, go_to(session, place.clone()))
        } else {
            name.into()
        }
    });
    // The files have no form to go to.
    let pointer = pointer.filter(|pointer| !is_within(pointer, "/files"));
    let to_entry =
        pointer.map(|pointer| ui::button("link", describe(scenario, pointer), reveal(session, pointer.to_owned())));
    to_place.into_iter().chain(to_entry).collect()
}

pub(crate) fn go_to(session: &Session, place: Place) -> Callback<MouseEvent> {
    session.on(move |_| Action::Reveal(Target::Place(place.clone())))
}

pub(crate) fn reveal(session: &Session, pointer: String) -> Callback<MouseEvent> {
    match step_number(&pointer) {
        Some(number) => session.on(move |_| Action::ChooseStep(number)),
        None => session.on(move |_| Action::Reveal(Target::Pointer(pointer.clone()))),
    }
}
