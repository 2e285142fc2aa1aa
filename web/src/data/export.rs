//! The dialog that writes the stores as the real tools would.

use wadi_scenario::Scenario;
use wadi_transfer::data::ExportedFile;
use yew::prelude::*;

use crate::engine::Snapshot;
use crate::latest::use_latest;
use crate::shared::Shared;
use crate::ui::{self, CopyButton, Dialog, use_paging};

#[derive(PartialEq, Properties)]
pub(crate) struct ExportProps {
    pub(crate) scenario: Shared<Scenario>,
    pub(crate) onclose: Callback<()>,
}

#[component]
pub(crate) fn ExportDialog(ExportProps { scenario, onclose }: &ExportProps) -> Html {
    let (chosen, paging) = (use_state(|| 0), use_paging(10));
    let latest = use_latest(scenario.clone(), |scenario| async move { Snapshot::new(scenario).exports().await });
    let file = |ExportedFile { name, text, vault_path }: &ExportedFile| {
        html! {
            <div class="section" role="group" aria-label={name.clone()}>
                <div class="file-row">
                    {ui::code(name)}
                    <CopyButton label="Copy" text={Shared::new(text.clone())} labelled=true />
                    {ui::save_button("Save", name, text)}
                </div>
                if let Some(path) = vault_path { {ui::note(&format!("To import it, give the path `{path}`."))} }
                {ui::text_box(name, text)}
            </div>
        }
    };
    let body = latest.draw(|exports| {
        let formats: Vec<_> = exports.iter().map(|export| export.format.as_str()).collect();
        let files = exports.get(*chosen).map_or(&[][..], |export| &export.files);
        html! {
            <>
                {ui::select("Format", &formats, *chosen, Some(ui::setter(&chosen)))}
                {ui::note("An export holds the values as they are, with nothing masked.")}
                <>{for files.iter().take(paging.size).map(file)}</>
                {paging.footer(files.len())}
            </>
        }
    });
    html! { <Dialog title="Export store data" class="medium" {onclose}><div class="stack">{body}</div></Dialog> }
}
