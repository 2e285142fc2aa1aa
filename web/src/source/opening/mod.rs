//! Opens the files and folders that are chosen in Source or dropped on it.

mod offer;
mod plan;

use wadi_scenario::Scenario;
use yew::prelude::*;

pub(super) use self::offer::ImportOffer;
use self::plan::{Arrangement, Openable, Texts};
use crate::shared::Shared;
use crate::state::{Action, Notice, Session, Target, mode_name, use_session};
use crate::ui::{self, Dialog, Files, OnFiles, count};

pub(super) struct Opener {
    pub(super) onfiles: OnFiles,
    /// Asks which to open, where the files hold several things that could be.
    pub(super) dialog: Html,
}

/// Files that have been read, on their way into the page.
#[derive(Clone)]
struct Arrival {
    files: Shared<Files>,
    shown: Shared<Scenario>,
    session: Session,
}

#[hook]
pub(super) fn use_opener(scenario: &Shared<Scenario>) -> Opener {
    let session = use_session();
    let choosing = use_state(|| None::<(Arrival, Vec<Openable>)>);
    // Reading takes a while, in which the scenario may change.
    let newest = use_mut_ref(|| scenario.clone());
    newest.replace(scenario.clone());

    let ask = choosing.setter();
    let onfiles = Callback::from(move |files: Result<Files, String>| {
        let files = match files {
            Ok(files) => Shared::new(files),
            Err(reason) => return session.notify(Notice::Error(format!("The files were not opened: {reason}."))),
        };
        let arrival = Arrival { files, shown: newest.borrow().clone(), session: session.clone() };
        match &plan::openables(&arrival.files.texts, &arrival.shown)[..] {
            [] => arrival.add(),
            [only] => arrival.open(only),
            several => ask.set(Some((arrival, several.to_vec()))),
        }
    });
    let onclose = ui::setter(&choosing).reform(|()| None);
    let dialog = choosing.as_ref().map(|(arrival, openables)| choice(arrival, openables, onclose));
    Opener { onfiles, dialog: dialog.unwrap_or_default() }
}

fn choice(arrival: &Arrival, openables: &[Openable], onclose: Callback<()>) -> Html {
    let row = |openable: &Openable| {
        let (arrival, chosen) = (arrival.clone(), openable.clone());
        let kind = openable.mode.map_or("Scenario", mode_name);
        let content = html! { <><code>{openable.name()}</code><span>{kind}</span></> };
        html! { <li>{ui::button("example", content, onclose.reform(move |_| arrival.open(&chosen)))}</li> }
    };
    html! {
        <Dialog title="Which one do you want to open?" onclose={&onclose}>
            <ul class="openables">{for openables.iter().map(row)}</ul>
        </Dialog>
    }
}

impl Arrival {
    fn left_out(&self) -> String {
        self.files.left_out().unwrap_or_default()
    }

    fn open(&self, openable: &Openable) {
        match plan::open(openable, &self.files.texts, &self.shown) {
            Ok(Arrangement { scenario, held_back }) => {
                let is_several = scenario.files.len() > 1 && openable.mode.is_some();
                let what = if is_several { &count(scenario.files.len(), "file") } else { openable.name() };
                self.session.open_files(scenario, openable.name(), &format!("Opened {what}. {}", self.left_out()));
                self.session.send(Action::HoldBack(held_back));
            }
            Err(reason) => self.session.notify(Notice::Error(format!("{} was not opened: {reason}.", openable.name()))),
        }
    }

    fn add(&self) {
        let Arrangement { scenario, held_back } = plan::add(self.files.texts.clone(), Scenario::clone(&self.shown));
        let left_out = self.left_out();
        if self.files.texts.is_empty() {
            self.session.notify(Notice::Error(format!("There was no file to open. {left_out}")));
        } else if held_back.len() < self.files.texts.len() {
            take_files(&self.session, &self.shown, scenario.files, &left_out);
        }
        self.session.send(Action::HoldBack(held_back));
    }
}

/// Gives the scenario on show more files. Where that replaces a text, the result is a new draft and the old one stays.
fn take_files(session: &Session, shown: &Scenario, files: Texts, remark: &str) {
    let changed: Vec<_> = files.keys().filter(|path| files.get(*path) != shown.files.get(*path)).cloned().collect();
    let name = match &changed[..] {
        [] => return session.notify(Notice::Plain(format!("Source has these files already. {remark}"))),
        [only] => only.clone(),
        several => count(several.len(), "file"),
    };
    if changed.iter().any(|path| shown.files.get(path).is_some_and(|text| !text.is_empty())) {
        session.open_files(Scenario { files, ..shown.clone() }, &name, &format!("Opened {name}. {remark}"));
    } else {
        session.send(Action::edit(|scenario| scenario.files = files));
        session.notify(Notice::Undoable(format!("Added {name}. {remark}")));
    }
    session.send(Action::Reveal(Target::cursor(&changed[0], 0)));
}
