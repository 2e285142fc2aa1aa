//! The list of drafts, and scenario files.

use serde::Deserialize;
use wadi_scenario::Scenario;
use wasm_bindgen::JsCast;
use web_sys::{Element, HtmlElement};
use yew::platform::spawn_local;
use yew::prelude::*;

use super::Drafts;
use super::description::Description;
use crate::bridge;
use crate::engine::Snapshot;
use crate::share::SCENARIO_FILE;
use crate::shared::Shared;
use crate::state::{Action, Document, Notice, Session, use_session};
use crate::ui::{self, Choice, Dialog, FileButton, Files, Icon};

#[derive(Deserialize)]
struct Listed {
    id: String,
    description: Description,
    /// When it was saved, in the person's own format.
    saved: String,
}

#[derive(PartialEq, Properties)]
pub(crate) struct DraftsProps {
    pub(crate) drafts: Drafts,
    pub(crate) document: Document,
    pub(crate) onclose: Callback<()>,
}

/// What the person has asked to delete, and has yet to confirm.
#[derive(Clone, PartialEq)]
enum Deletion {
    One(String),
    All,
}

type Pending = UseStateHandle<Option<Deletion>>;

impl Deletion {
    fn ask(self, pending: &Pending) -> Callback<MouseEvent> {
        ui::setter(pending).reform(move |_| Some(self.clone()))
    }

    /// Empty unless this is what was asked for.
    fn question(self, drafts: &Drafts, pending: &Pending) -> Html {
        if pending.as_ref() != Some(&self) {
            return Html::default();
        }
        let (id, question) = match self {
            Self::One(id) => (Some(id), "Delete this draft for good?"),
            Self::All => (None, "Delete every draft for good?"),
        };
        let (drafts, answered) = (drafts.clone(), ui::setter(pending).reform(|()| None));
        let keep = answered.reform(|event| _ = hand_on_focus(&event, true));
        let delete = answered.reform(move |event| {
            hand_on_focus(&event, false);
            drafts.delete(id.as_deref());
        });
        html! {
            <div class="confirmation error" role="alert">
                <p>{question}</p>{ui::button("", "Delete", delete)}{ui::button("", "Keep", keep)}
            </div>
        }
    }
}

/// The question goes with its answer. The focus returns to the button that asked it, or if that goes too, moves to a
/// neighbouring draft or to the dialog's first button.
fn hand_on_focus(answer: &MouseEvent, is_kept: bool) -> Option<()> {
    let question = answer.target_dyn_into::<Element>()?.closest(".confirmation").ok()??;
    let find = |within: Element, selector| within.query_selector(selector).ok()?;
    let row = question.closest("li").ok()?;
    let next = match (row, is_kept) {
        (Some(row), true) => find(row, ".square"),
        (Some(row), false) => {
            row.next_element_sibling().or(row.previous_element_sibling()).and_then(|it| find(it, "button"))
        }
        (None, true) => find(question.parent_element()?, ".last"),
        (None, false) => None,
    };
    next.or_else(|| find(question.closest(".dialog-body").ok()??, "button"))?
        .dyn_into::<HtmlElement>()
        .ok()?
        .focus()
        .ok()
}

#[component]
pub(crate) fn DraftsDialog(DraftsProps { drafts, document, onclose }: &DraftsProps) -> Html {
    let session = use_session();
    let pending = use_state(|| None);
    drafts.save();
    let listed: Vec<Listed> = serde_wasm_bindgen::from_value(bridge::list_drafts()).unwrap_or_default();
    let current = drafts.id_of(document);

    let row = |draft: &Listed| {
        let is_current = current.as_ref() == Some(&draft.id);
        let (opener, session, id) = (drafts.clone(), session.clone(), draft.id.clone());
        let open = onclose.reform(move |_| {
            if !is_current {
                open_draft(&opener, &session, &id);
            }
        });
        draft_row(draft, is_current, open, drafts, &pending)
    };
    let (scenario, saver) = (document.scenario.clone(), session.clone());
    let save = onclose.reform(move |_| spawn_local(save_file(saver.clone(), scenario.clone())));
    let opener = session.clone();
    let onfiles = onclose.reform(move |files| open_file(&opener, files));
    html! {
        <Dialog title="Drafts" class="medium" {onclose}>
            <div class="stack">
                {ui::note("Whatever you edit is saved in this browser, unencrypted, as a draft of its own. A file holds \
                    the scenario on show, secrets included.")}
                <div class="dialog-buttons leading">
                    {ui::icon_and_text("", Icon::SAVE, "Save to a file", save)}
                    <FileButton label="Open a file" choice={Choice::File} {onfiles} />
                    if !listed.is_empty() { {ui::button("quiet last", "Clear all drafts", Deletion::All.ask(&pending))} }
                </div>
                {Deletion::All.question(drafts, &pending)}
                if listed.is_empty() {
                    <p class="empty">{"There are no drafts."}</p>
                } else {
                    <ul class="drafts" aria-label="Drafts">{for listed.iter().map(row)}</ul>
                }
            </div>
        </Dialog>
    }
}

fn draft_row(
    Listed { id, description, saved }: &Listed,
    is_current: bool,
    open: Callback<MouseEvent>,
    drafts: &Drafts,
    pending: &Pending,
) -> Html {
    let deletion = Deletion::One(id.clone());
    let Description { title, origin, others, change } = description;
    let facts = [("", saved), ("from ", origin), ("also holds ", others)].into_iter().filter(|(_, it)| !it.is_empty());
    let facts: Vec<_> = facts.map(|(lead, fact)| format!("{lead}{fact}")).collect();
    let content = html! {
        <>
            <span class="draft-title"><code>{title}</code>if is_current { {ui::badge("accent", "open")} }</span>
            if !change.is_empty() { <span>{"Last edit: "}{ui::prose(change)}</span> }
            <span>{facts.join(" · ")}</span>
        </>
    };
    html! {
        <li key={id.as_str()}>
            {ui::button("example", content, open)}
            {ui::icon_button("", Icon::DELETE, "Delete draft", Some(deletion.clone().ask(pending)))}
            {deletion.question(drafts, pending)}
        </li>
    }
}

fn open_draft(drafts: &Drafts, session: &Session, id: &str) {
    match drafts.open(id) {
        Ok(document) => {
            session.send(Action::Restore(document));
            session.notify(Notice::Undoable("Opened the draft.".to_owned()));
        }
        Err(sentence) => session.notify(Notice::Error(sentence)),
    }
}

async fn save_file(session: Session, scenario: Shared<Scenario>) {
    let snapshot = Snapshot::new(scenario);
    // Unindented JSON serves as well, and saving must work when nothing else does.
    let text = snapshot.file().await.ok().flatten().unwrap_or_else(|| snapshot.json.clone().into());
    bridge::save_file(SCENARIO_FILE, &text);
    session.notify(Notice::Plain(format!("Saved {SCENARIO_FILE}, with nothing masked.")));
}

fn open_file(session: &Session, files: Result<Files, String>) {
    let opened = files.and_then(|mut files| {
        let (name, text) = files.texts.pop_first().ok_or("the file is not UTF-8 text")?;
        Ok((Scenario::from_json(&text).map_err(|error| error.to_string())?, name))
    });
    match opened {
        Ok((scenario, name)) => session.open_files(scenario, &name, &format!("Opened {name}.")),
        Err(reason) => session.notify(Notice::Error(format!("Not opened: {reason}."))),
    }
}
