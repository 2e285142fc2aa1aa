//! Choosing, adding, renaming and deleting files.

use wadi_scenario::{Mode, Scenario};
use web_sys::HtmlInputElement;
use yew::prelude::*;

use super::opening;
use crate::analysis::{Rendered, diagnostics};
use crate::problems::look;
use crate::shared::Shared;
use crate::state::{Action, Notice, Session, required_file, use_session};
use crate::ui::{self, Dialog, Icon};

/// Tabs, or in pack mode a tree.
pub(super) fn file_list(session: &Session, scenario: &Scenario, open: &str, rendered: Option<&Rendered>) -> Html {
    let item = |path: &str, name: &str| {
        let problems = rendered.into_iter().flat_map(|rendered| diagnostics(&rendered.answer));
        let here = problems.filter(|problem| problem.place.as_ref().is_some_and(|place| place.file == path));
        let worst = here.map(|problem| problem.severity).min().map(|severity| look(severity).0);
        let chosen = path.to_owned();
        html! {
            <button type="button" title={path.to_owned()} aria-current={(path == open).then_some("true")}
                onclick={session.on(move |_| Action::ChooseFile(chosen.clone()))}>
                <span class="name">{name}</span>
                if let Some(word) = worst { <span class={classes!("dot", word)} title={word} aria-hidden="true" /> }
            </button>
        }
    };
    let paths = scenario.files.keys().map(String::as_str);
    let (class, items) = match required_file(scenario.mode) {
        Some(first) => {
            let ordered = [first].into_iter().chain(paths.filter(|path| *path != first));
            ("file-tabs", ordered.map(|path| item(path, path)).collect())
        }
        None => ("tree", tree(&paths.collect::<Vec<_>>(), 0, &item)),
    };
    html! { <nav {class} aria-label="Source files">{items}</nav> }
}

/// Draws sorted paths, whose first `skip` bytes are their common folder: its files, then its folders.
fn tree(paths: &[&str], skip: usize, item: &dyn Fn(&str, &str) -> Html) -> Html {
    /// Folders whose paths are longer than this are not unfolded, which bounds the recursion.
    const MAX_FOLDER_BYTES: usize = 200;
    let folder_of = |path: &str| Some(skip + path[skip..].find('/')?).filter(|end| *end < MAX_FOLDER_BYTES);
    let files = paths.iter().filter(|path| folder_of(path).is_none());
    let groups = paths.chunk_by(|a, b| folder_of(a).map(|end| &a[..end]) == folder_of(b).map(|end| &b[..end]));
    let folders = groups.filter_map(|group| {
        let first = group.first()?;
        let end = folder_of(first)?;
        Some(html! { <li><details open=true><summary>{&first[skip..end]}</summary>{tree(group, end + 1, item)}</details></li> })
    });
    html! { <ul>{for files.map(|path| html! { <li>{item(path, &path[skip..])}</li> })}{for folders}</ul> }
}

#[derive(PartialEq, Properties)]
pub(super) struct FileActionsProps {
    pub(super) scenario: Shared<Scenario>,
    pub(super) file: AttrValue,
}

#[derive(Clone, Copy, PartialEq)]
enum Naming {
    New,
    Rename,
}

#[component]
pub(super) fn FileActions(FileActionsProps { scenario, file }: &FileActionsProps) -> Html {
    let session = use_session();
    let naming = use_state(|| None::<Naming>);
    let chooser = use_node_ref();
    let start = |purpose| Some(ui::setter(&naming).reform(move |_| Some(purpose)));
    let is_free = required_file(scenario.mode) != Some(file) && scenario.files.contains_key(file.as_str());

    let (name, deleter) = (file.clone(), session.clone());
    let delete = Callback::from(move |_| {
        let gone = name.clone();
        deleter.send(Action::edit(move |scenario| move_file(scenario, &gone, None)));
        deleter.notify(Notice::Undoable(format!("Deleted {name}.")));
    });
    let input = chooser.clone();
    let choose = Callback::from(move |_| input.cast::<HtmlInputElement>().iter().for_each(|input| input.click()));
    let is_pack = scenario.mode == Mode::Pack;
    let choice = if is_pack { "Open a pack's folder" } else { "Open files" };
    html! {
        <div class="actions edits">
            if is_free {
                {ui::icon_button("", Icon::RENAME, "Rename file", start(Naming::Rename))}
                {ui::icon_button("", Icon::DELETE, "Delete file", Some(delete))}
            }
            {ui::icon_button("", Icon::ADD, "Add file", start(Naming::New))}
            {ui::icon_button("", Icon::FOLDER, choice, Some(choose))}
            <input type="file" ref={chooser} hidden=true multiple=true webkitdirectory={is_pack}
                onchange={opening::on_chosen_files(&opening::opener(&session))} />
            if let Some(purpose) = *naming {
                <NameDialog scenario={scenario.clone()} old={(purpose == Naming::Rename).then(|| file.clone())}
                    onclose={ui::setter(&naming).reform(|()| None)} />
            }
        </div>
    }
}

#[derive(PartialEq, Properties)]
struct NameDialogProps {
    scenario: Shared<Scenario>,
    /// The file to rename, or none to add one.
    old: Option<AttrValue>,
    onclose: Callback<()>,
}

#[component]
fn NameDialog(NameDialogProps { scenario, old, onclose }: &NameDialogProps) -> Html {
    let session = use_session();
    let typed = use_state(|| old.as_deref().unwrap_or_default().to_owned());
    let path = typed.trim().to_owned();
    let objection = objection(scenario, &path).filter(|_| old.as_deref() != Some(&path));
    let is_acceptable = objection.is_none() && !path.is_empty();

    let (from, close) = (old.clone(), onclose.clone());
    let onsubmit = move |event: SubmitEvent| {
        event.prevent_default();
        let (from, to) = (from.clone(), path.clone());
        session.send(Action::edit(move |scenario| match from {
            Some(from) => move_file(scenario, &from, Some(to)),
            None => drop(scenario.files.insert(to, String::new())),
        }));
        session.send(Action::ChooseFile(path.clone()));
        close.emit(());
    };
    let oninput = ui::setter(&typed).reform(|event| ui::typed(&event));
    let (title, verb) = if old.is_some() { ("Rename file", "Rename") } else { ("Add file", "Add") };
    html! {
        <Dialog {title} {onclose}>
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
