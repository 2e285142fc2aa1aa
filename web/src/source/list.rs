//! The list in which a file is chosen.

use wadi_scenario::Scenario;
use yew::prelude::*;

use crate::analysis::{Rendered, diagnostics};
use crate::bridge;
use crate::problems::severity_look;
use crate::shared::Shared;
use crate::state::{Action, required_file, use_session};

#[derive(PartialEq, Properties)]
pub(super) struct FileListProps {
    pub(super) scenario: Shared<Scenario>,
    pub(super) open: AttrValue,
    pub(super) rendered: Option<Rendered>,
}

/// Tabs, or in pack mode a tree.
#[component]
pub(super) fn FileList(FileListProps { scenario, open, rendered }: &FileListProps) -> Html {
    let (session, node) = (use_session(), use_node_ref());
    use_effect_with((node.clone(), open.clone(), scenario.files.len()), |(node, ..)| {
        node.cast().inspect(bridge::keep_current_in_view);
    });
    let item = |path: &str, name: &str| {
        let problems = rendered.iter().flat_map(|rendered| diagnostics(&rendered.answer));
        let here = problems.filter(|problem| problem.place.as_ref().is_some_and(|place| place.file == path));
        let worst = here.map(|problem| problem.severity).min().map(|severity| severity_look(severity).0);
        let chosen = path.to_owned();
        html! {
            <button type="button" title={path.to_owned()} aria-current={(open == path).then_some("true")}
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
    html! { <nav ref={node} {class} aria-label="Source files">{items}</nav> }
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
