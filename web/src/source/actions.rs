//! Adding, opening, renaming and deleting files.

use wadi_scenario::{Mode, Scenario};
use yew::prelude::*;

use crate::shared::Shared;
use crate::state::{Action, Notice, Target, main_file, required_file, use_session};
use crate::ui::{self, Choice, Dialog, FileButton, Icon, OnFiles};

#[derive(PartialEq, Properties)]
pub(super) struct FileActionsProps {
    pub(super) scenario: Shared<Scenario>,
    pub(super) file: AttrValue,
    pub(super) onfiles: OnFiles,
}

#[derive(Clone, Copy, PartialEq)]
enum Naming {
    New,
    Rename,
}

#[component]
pub(super) fn FileActions(FileActionsProps { scenario, file, onfiles }: &FileActionsProps) -> Html {
    let session = use_session();
    let naming = use_state(|| None::<Naming>);
    let start = |purpose| Some(ui::setter(&naming).reform(move |_| Some(purpose)));
    // A dialog that closes gives the focus back to its button, so the editor can take it only afterwards.
    let (added, revealer) = (use_mut_ref(|| None::<String>), session.clone());
    let to_reveal = added.clone();
    use_effect_with(*naming, move |_| {
        to_reveal.take().inspect(|path| revealer.send(Action::Reveal(Target::cursor(path, 0))));
    });
    let onclose = ui::setter(&naming).reform(move |path| {
        added.replace(path);
        None
    });
    let is_free = required_file(scenario.mode) != Some(file) && scenario.files.contains_key(file.as_str());

    let (name, deleter, shown) = (file.clone(), session.clone(), scenario.clone());
    let delete = Callback::from(move |_| {
        let gone = name.clone();
        deleter.send(Action::edit(move |scenario| move_file(scenario, &gone, None)));
        // The button may go with the file, and must not be there for a key that repeats.
        deleter.send(Action::Reveal(Target::cursor(neighbour(&shown, &name), 0)));
        deleter.notify(Notice::Undoable(format!("Deleted {name}.")));
    });
    let folder = if scenario.mode == Mode::Pack { "Open a pack's folder" } else { "Open a folder" };
    html! {
        <div class="actions edits">
            if is_free {
                {ui::icon_button("", Icon::RENAME, "Rename file", start(Naming::Rename))}
                {ui::icon_button("", Icon::DELETE, "Delete file", Some(delete))}
            }
            {ui::icon_button("", Icon::ADD, "Add file", start(Naming::New))}
            <FileButton label="Open files" choice={Choice::Files} icon_only=true {onfiles} />
            <FileButton label={folder} choice={Choice::Folder} icon_only=true {onfiles} />
            if let Some(purpose) = *naming {
                <NameDialog scenario={scenario.clone()} old={(purpose == Naming::Rename).then(|| file.clone())}
                    {onclose} />
            }
        </div>
    }
}

/// The file to show once another is deleted.
fn neighbour<'a>(scenario: &'a Scenario, gone: &str) -> &'a str {
    let other = || scenario.files.keys().map(String::as_str).find(|file| *file != gone);
    Some(main_file(scenario)).filter(|main| *main != gone).or_else(other).unwrap_or_default()
}

#[derive(PartialEq, Properties)]
struct NameDialogProps {
    scenario: Shared<Scenario>,
    /// The file to rename, or none to add one.
    old: Option<AttrValue>,
    /// Gets the path of the file that was added, if one was.
    onclose: Callback<Option<String>>,
}

#[component]
fn NameDialog(NameDialogProps { scenario, old, onclose }: &NameDialogProps) -> Html {
    let session = use_session();
    let typed = use_state(|| old.as_deref().unwrap_or_default().to_owned());
    let path = typed.trim().to_owned();
    let objection = objection(scenario, &path).filter(|_| old.as_deref() != Some(&path));
    let is_acceptable = objection.is_none() && !path.is_empty();

    let (from, is_new, close) = (old.clone(), old.is_none(), onclose.clone());
    let onsubmit = move |event: SubmitEvent| {
        event.prevent_default();
        let (from, to) = (from.clone(), path.clone());
        session.send(Action::edit(move |scenario| match from {
            Some(from) => move_file(scenario, &from, Some(to)),
            None => drop(scenario.files.insert(to, String::new())),
        }));
        session.send(Action::ChooseFile(path.clone()));
        close.emit(Some(path.clone()).filter(|_| is_new));
    };
    let oninput = ui::setter(&typed).reform(|event| ui::typed(&event));
    let (title, verb) = if old.is_some() { ("Rename file", "Rename") } else { ("Add file", "Add") };
    html! {
        <Dialog {title} onclose={onclose.reform(|()| None)}>
            <form class="stack" {onsubmit}>
                <label class="field">
                    <span class="caption">{"Path"}</span>
                    <input value={(*typed).clone()} placeholder="folder/name" spellcheck="false" {oninput} />
                </label>
                if let Some(objection) = objection { <p class="input-error" role="alert">{objection}</p> }
                <div class="dialog-buttons"><button class="primary" disabled={!is_acceptable}>{verb}</button></div>
            </form>
        </Dialog>
    }
}

fn objection(scenario: &Scenario, path: &str) -> Option<&'static str> {
    if scenario.files.contains_key(path) {
        Some("There is a file with this path already.")
    } else if !path.is_empty() && path.split('/').any(|part| matches!(part, "" | "." | "..")) {
        Some("Type a relative path that ends in a file's name, such as templates/app.tpl.")
    } else {
        None
    }
}

/// Renames or deletes a file, in the list of var files too.
fn move_file(scenario: &mut Scenario, from: &str, to: Option<String>) {
    let text = scenario.files.remove(from).unwrap_or_default();
    let var_files = std::mem::take(&mut scenario.var_files).into_iter();
    scenario.var_files = var_files.filter_map(|file| if file == from { to.clone() } else { Some(file) }).collect();
    scenario.files.extend(to.map(|to| (to, text)));
}
