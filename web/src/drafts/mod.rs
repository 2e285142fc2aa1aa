//! Keeps a person's work in the browser's storage, which `bridge/drafts.ts` reads and writes.
//!
//! Whatever is opened gets a draft of its own at its first edit, so opening something never overwrites earlier work.

mod dialog;

use std::cell::RefCell;
use std::rc::Rc;

use gloo::events::EventListener;
use gloo::timers::callback::Timeout;
use gloo::utils::{document, window};
use wadi_scenario::Scenario;
use yew::prelude::*;

pub(crate) use self::dialog::DraftsDialog;
use crate::bridge;
use crate::shared::Shared;
use crate::state::{Action, Document, Notice, Session, main_file, mode_name};

/// The longest that an edit stays unsaved.
const SAVE_MILLISECONDS: u32 = 250;
const TITLE_CHARACTERS: usize = 90;

/// A handle on this tab's drafts.
#[derive(Clone, Default)]
pub(crate) struct Drafts(Rc<RefCell<Keeper>>);

#[derive(Default)]
struct Keeper {
    /// By what the work was opened as, which undo and redo move between.
    drafts: Vec<(Shared<Scenario>, bridge::Draft)>,
    /// The newest state of each piece of work that has changed since the last save.
    unsaved: Vec<Document>,
    onfault: Callback<String>,
    /// A fault is reported once, not at every keystroke.
    is_failing: bool,
}

impl PartialEq for Drafts {
    fn eq(&self, other: &Self) -> bool {
        Rc::ptr_eq(&self.0, &other.0)
    }
}

impl Drafts {
    /// This tab's draft, or else the newest. An error is a sentence.
    pub(crate) fn resume(&self) -> Result<Option<Document>, String> {
        bridge::draft_to_resume().map(|id| self.open(&id)).transpose()
    }

    fn open(&self, id: &str) -> Result<Document, String> {
        let unread = |reason: &str| format!("A draft was not opened, and stays in Drafts: {reason}.");
        let draft = bridge::Draft::new();
        let mut scenarios = Vec::new();
        for json in draft.open(id).map_err(|error| unread(&bridge::reason(error)))? {
            scenarios.push(Shared::new(Scenario::from_json(&json).map_err(|error| unread(&error.to_string()))?));
        }
        let (scenario, parked) = scenarios.split_first().ok_or_else(|| unread("it is damaged"))?;
        self.0.borrow_mut().drafts.push((scenario.clone(), draft));
        Ok(Document { scenario: scenario.clone(), parked: parked.to_vec(), opened: scenario.clone() })
    }

    /// The id under which a document is stored.
    fn id_of(&self, document: &Document) -> Option<String> {
        self.0.borrow().draft_of(document)?.id()
    }

    /// A callback that has each document saved soon after.
    pub(crate) fn saver(&self) -> Callback<Document> {
        let drafts = self.clone();
        Callback::from(move |document: Document| {
            let unsaved = &mut drafts.0.borrow_mut().unsaved;
            if unsaved.is_empty() {
                let drafts = drafts.clone();
                Timeout::new(SAVE_MILLISECONDS, move || drafts.save()).forget();
            }
            unsaved.retain(|earlier| earlier.opened != document.opened);
            unsaved.push(document);
        })
    }

    fn save(&self) {
        let mut keeper = self.0.borrow_mut();
        for document in std::mem::take(&mut keeper.unsaved) {
            if let Some(fault) = keeper.store(&document) {
                keeper.onfault.emit(fault);
            }
        }
    }
}

impl Keeper {
    fn draft_of(&self, document: &Document) -> Option<&bridge::Draft> {
        self.drafts.iter().find(|(opened, _)| *opened == document.opened).map(|(_, draft)| draft)
    }

    /// Gives a fault that is news.
    fn store(&mut self, document: &Document) -> Option<String> {
        if self.draft_of(document).is_none() && document.scenario != document.opened {
            self.drafts.push((document.opened.clone(), bridge::Draft::new()));
        }
        let scenarios = [&document.scenario].into_iter().chain(&document.parked).map(|scenario| scenario.to_json());
        let fault = self.draft_of(document)?.save(&title(&document.scenario), scenarios.collect()).err();
        let was_failing = std::mem::replace(&mut self.is_failing, fault.is_some());
        fault.filter(|_| !was_failing).map(bridge::reason)
    }
}

/// Reports what cannot be saved, and saves at once when the page is left.
#[hook]
pub(crate) fn use_saving(drafts: &Drafts, session: &Session) {
    use_effect_with((drafts.clone(), session.clone()), |(drafts, session)| {
        let notice = |fault| Notice::Error(format!("Your work is not being saved: {fault}."));
        drafts.0.borrow_mut().onfault = session.on(move |fault: String| Action::Notify(Some(notice(fault))));
        let (on_leaving, on_hiding) = (drafts.clone(), drafts.clone());
        let listeners = [
            EventListener::new(&window(), "pagehide", move |_| on_leaving.save()),
            EventListener::new(&document(), "visibilitychange", move |_| on_hiding.save()),
        ];
        move || drop(listeners)
    });
}

fn title(scenario: &Scenario) -> String {
    let mode = mode_name(scenario.mode);
    let text = scenario.files.get(main_file(scenario)).map_or("", String::as_str);
    let start = text.split_ascii_whitespace().flat_map(|word| [' '].into_iter().chain(word.chars()));
    format!("{mode}:{}", start.take(TITLE_CHARACTERS).collect::<String>())
}
