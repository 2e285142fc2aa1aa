//! Keeps a person's work in the browser's storage, which `bridge/drafts.ts` reads and writes.
//!
//! Whatever is opened gets a draft of its own, so opening something never overwrites earlier work.

mod description;
mod dialog;

use std::cell::RefCell;
use std::rc::Rc;

use gloo::events::{EventListener, EventListenerOptions};
use gloo::timers::callback::Timeout;
use gloo::utils::{document, window};
use wadi_scenario::Scenario;
use yew::prelude::*;

use self::description::Description;
pub(crate) use self::dialog::DraftsDialog;
use crate::shared::Shared;
use crate::state::Document;
use crate::{bridge, notices, ui};

/// The longest that an edit stays unsaved.
const SAVE_MILLISECONDS: u32 = 250;

/// A handle on this tab's drafts.
#[derive(Clone, Default)]
pub(crate) struct Drafts(Rc<RefCell<Keeper>>);

#[derive(Default)]
struct Keeper {
    /// By the origin of the work, which undo and redo move between.
    drafts: Vec<(Shared<String>, bridge::Draft)>,
    /// The newest state of each piece of work that has changed since the last save.
    unsaved: Vec<Document>,
    /// What the storage has refused, and why.
    refused: Vec<(Document, String)>,
    /// Told when `refused` may have changed.
    onrefused: Callback<()>,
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
        // The stored draft knows what it came from.
        let origin = Shared::<String>::default();
        self.0.borrow_mut().drafts.push((origin.clone(), draft));
        Ok(Document { scenario: scenario.clone(), parked: parked.to_vec(), origin, last_edit: None })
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
            unsaved.retain(|earlier| earlier.origin != document.origin);
            unsaved.push(document);
        })
    }

    fn save(&self) {
        self.keep(|keeper| std::mem::take(&mut keeper.unsaved));
    }

    /// Saves, and tries again what was refused, as there may be room now.
    fn retry(&self) {
        self.save();
        self.keep(|keeper| keeper.refused.iter().map(|(document, _)| document.clone()).collect());
    }

    fn delete(&self, id: Option<&str>) {
        bridge::delete_drafts(id);
        self.retry();
    }

    /// Gives up the refused work that has an origin other than the one given.
    fn forget_all_but(&self, origin: &Shared<String>) {
        self.keep(|keeper| {
            keeper.refused.retain(|(document, _)| document.origin == *origin);
            Vec::new()
        });
    }

    /// Stores the chosen documents, and reports a change in what is refused.
    fn keep(&self, choose: impl FnOnce(&mut Keeper) -> Vec<Document>) {
        let mut keeper = self.0.borrow_mut();
        let before = keeper.refused.clone();
        choose(&mut keeper).into_iter().for_each(|document| keeper.store(document));
        let report = (keeper.refused != before).then(|| keeper.onrefused.clone());
        drop(keeper);
        report.inspect(|report| report.emit(()));
    }
}

impl Keeper {
    fn draft_of(&self, document: &Document) -> Option<&bridge::Draft> {
        self.drafts.iter().find(|(origin, _)| *origin == document.origin).map(|(_, draft)| draft)
    }

    fn store(&mut self, document: Document) {
        self.refused.retain(|(earlier, _)| earlier.origin != document.origin);
        if self.draft_of(&document).is_none() && document.last_edit.is_some() {
            self.drafts.push((document.origin.clone(), bridge::Draft::new()));
        }
        let Some(draft) = self.draft_of(&document) else { return };
        let scenarios = [&document.scenario].into_iter().chain(&document.parked).map(|scenario| scenario.to_json());
        if let Err(error) = draft.save(bridge::to_js(&Description::of(&document)), scenarios.collect()) {
            self.refused.push((document, bridge::reason(error)));
        }
    }
}

/// Saves at once when the page is left, and gives the notice that stays for as long as any work is not saved.
#[hook]
pub(crate) fn use_saving(drafts: &Drafts, shown: &Document, open_drafts: &Callback<()>) -> Html {
    let redraw = use_force_update();
    use_effect_with(drafts.clone(), |drafts| {
        drafts.0.borrow_mut().onrefused = Callback::from(move |()| redraw.force_update());
        let [on_leaving, on_hiding, on_storing, on_unloading] = [(); 4].map(|()| drafts.clone());
        let ask_first = move |event: &Event| {
            on_unloading.retry();
            if !on_unloading.0.borrow().refused.is_empty() {
                event.prevent_default();
            }
        };
        let options = EventListenerOptions::enable_prevent_default();
        let listeners = [
            EventListener::new(&window(), "pagehide", move |_| on_leaving.save()),
            EventListener::new(&document(), "visibilitychange", move |_| on_hiding.retry()),
            EventListener::new(&window(), "storage", move |_| on_storing.retry()),
            EventListener::new_with_options(&window(), "beforeunload", options, ask_first),
        ];
        move || drop(listeners)
    });

    let keeper = drafts.0.borrow();
    let open = ui::button("link outside-dialogs", "Open drafts", open_drafts.reform(drop));
    match (keeper.refused.iter().find(|(document, _)| document.origin == shown.origin), keeper.refused.last()) {
        (Some((_, reason)), _) => notices::card(true, &format!("Your work is not being saved: {reason}."), open),
        (None, Some((_, reason))) => {
            let (drafts, origin) = (drafts.clone(), shown.origin.clone());
            let forget = ui::button("link", "Give it up", Callback::from(move |_| drafts.forget_all_but(&origin)));
            let text = format!("Your earlier work, which Undo brings back, is not being saved: {reason}.");
            notices::card(true, &text, html! { <>{open}{forget}</> })
        }
        (None, None) => Html::default(),
    }
}
