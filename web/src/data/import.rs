//! The dialog that shows what pasted or dropped data would change, and then changes it.

use wadi_scenario::Scenario;
use wadi_transfer::data::{ADDED, Change, Effect, Preview, REPLACED, Source, UNCHANGED};
use yew::prelude::*;

use super::{Given, objection};
use crate::engine::Snapshot;
use crate::latest::use_latest;
use crate::shared::Shared;
use crate::state::{Action, Notice, Session, Target, use_session};
use crate::ui::{self, Choice, Dialog, FileButton, Files, Paging, allow_drop, on_dropped_files, use_paging};

#[derive(PartialEq, Properties)]
pub(crate) struct ImportProps {
    pub(crate) scenario: Shared<Scenario>,
    pub(crate) dropped: Option<Given>,
    pub(crate) onclose: Callback<()>,
}

/// What is to be imported: one pasted text, or files.
#[derive(Clone, Default)]
struct Input {
    sources: Shared<Vec<Source>>,
    /// Says which files could not be read.
    fault: Option<String>,
}

impl Input {
    fn of_files(files: &Result<Files, String>) -> Self {
        let files = match files {
            Ok(files) => files,
            Err(reason) => {
                return Self { fault: Some(format!("The files were not read: {reason}.")), ..Self::default() };
            }
        };
        let source =
            |(name, text): (&String, &String)| Source { name: name.clone(), text: text.clone(), ..Source::default() };
        Self { sources: Shared::new(files.texts.iter().map(source).collect()), fault: files.left_out() }
    }

    fn pasted(&self) -> Option<&Source> {
        self.sources.first().filter(|source| source.name.is_empty())
    }

    fn with_pasted(&self, text: String) -> Self {
        let source = (!text.is_empty()).then(|| Source { text, ..self.pasted().cloned().unwrap_or_default() });
        Self { sources: Shared::new(Vec::from_iter(source)), fault: None }
    }

    fn with_vault_path(&self, position: usize, path: &str) -> Self {
        let mut sources = self.sources.to_vec();
        sources.get_mut(position).into_iter().for_each(|source| path.clone_into(&mut source.vault_path));
        Self { sources: Shared::new(sources), ..self.clone() }
    }
}

#[component]
pub(crate) fn ImportDialog(ImportProps { scenario, dropped, onclose }: &ImportProps) -> Html {
    let session = use_session();
    let input = use_state(|| dropped.as_deref().map(Input::of_files).unwrap_or_default());
    let (field, paging) = (use_node_ref(), use_paging(50));
    let latest = use_latest((scenario.clone(), input.sources.clone()), |(scenario, sources)| async move {
        Snapshot::new(scenario).preview(&sources).await
    });

    let onfiles = ui::setter(&input).reform(|files| Input::of_files(&files));
    let now = (*input).clone();
    let oninput = ui::setter(&input).reform(move |event| now.with_pasted(ui::typed(&event)));
    let effect = |(position, (source, effect)): (usize, (&Source, &Effect))| {
        let now = (*input).clone();
        let onpath = ui::setter(&input).reform(move |event| now.with_vault_path(position, &ui::typed(&event)));
        describe(source, effect, source.name.is_empty().then_some(&field), onpath, &paging)
    };
    let ready = latest.value().filter(|_| latest.is_current).and_then(|preview| import(&session, preview));
    html! {
        <Dialog title="Import store data" class="medium" {onclose}>
            <div class="stack" ondragover={allow_drop} ondrop={on_dropped_files(&onfiles)}>
                {ui::note("Paste or drop a reply of Consul, Vault or Nomad, or a `.env` file: what `consul kv export`, \
                    `vault kv get -format=json` or `nomad var get` prints, for example. It stays in this browser.")}
                <textarea class="text-box" ref={&field} aria-label="Data to import" placeholder="Paste here, or drop files"
                    spellcheck="false" value={input.pasted().map(|it| it.text.clone()).unwrap_or_default()} {oninput} />
                if let Some(fault) = &input.fault { <p class="input-error" role="alert">{fault}</p> }
                if !input.sources.is_empty() {
                    {latest.draw(|preview| input.sources.iter().zip(&preview.effects).enumerate().map(effect).collect())}
                }
                <div class="dialog-buttons leading in-view">
                    <FileButton label="Choose files" choice={Choice::Files} onfiles={&onfiles} />
                    <button type="button" class="primary last" disabled={ready.is_none()}
                        onclick={ready.map(|import| onclose.reform(move |_| import.emit(())))}>{"Import"}</button>
                </div>
            </div>
        </Dialog>
    }
}

fn describe(
    source: &Source,
    effect: &Effect,
    field: Option<&NodeRef>,
    onpath: Callback<InputEvent>,
    paging: &Paging,
) -> Html {
    let change = |Change { kind, label, .. }: &Change| {
        let tone = match kind.as_str() {
            REPLACED => "warning",
            ADDED => "good",
            _ => "",
        };
        html! { <li>{ui::badge(tone, kind)}<span>{label}</span></li> }
    };
    let (name, format) = (source.name.as_str(), effect.format.as_str());
    html! {
        <div class="section effect" role="group" aria-label={if name.is_empty() { "Pasted text" } else { name }.to_owned()}>
            <div class="section-head">
                if !name.is_empty() { {ui::code(name)} }
                if !format.is_empty() { <h3>{format}</h3> }
                {ui::note(&tally(&effect.changes.iter().collect::<Vec<_>>()))}
            </div>
            if effect.needs_vault_path {
                <label class="field">
                    <span class="caption">{"Vault path that was read (the reply does not say)"}</span>
                    <input placeholder="secret/app, or its URL" spellcheck="false" value={source.vault_path.clone()} oninput={onpath} />
                </label>
            }
            if let Some(refused) = &effect.objection { {objection(refused, field)} }
            <>{for effect.notes.iter().map(|note| ui::note(note))}</>
            <ul class="changes">{for effect.changes.iter().take(paging.size).map(change)}</ul>
            {paging.footer(effect.changes.len())}
        </div>
    }
}

/// Such as `1 replaced, 2 added`.
fn tally(changes: &[&Change]) -> String {
    let count = |kind: &str| match changes.iter().filter(|change| change.kind == kind).count() {
        0 => None,
        number => Some(format!("{number} {kind}")),
    };
    [REPLACED, ADDED, UNCHANGED].into_iter().filter_map(count).collect::<Vec<_>>().join(", ")
}

/// Carries out a preview in one step of undo, if it can be and holds anything.
fn import(session: &Session, preview: &Preview) -> Option<Callback<()>> {
    let changes: Vec<_> = preview.effects.iter().flat_map(|effect| &effect.changes).collect();
    let (first, summary) = (changes.first()?.pointer.clone(), format!("Imported: {}.", tally(&changes)));
    let (session, json) = (session.clone(), preview.scenario.clone()?);
    Some(Callback::from(move |()| match Scenario::from_json(&json) {
        Ok(Scenario { stores, env, .. }) => {
            session.send(Action::edit(|scenario| (scenario.stores, scenario.env) = (stores, env)));
            session.send(Action::Reveal(Target::Pointer(first.clone())));
            session.notify(Notice::Undoable(summary.clone()));
        }
        Err(error) => session.notify(Notice::Error(format!("Nothing was imported: {error}."))),
    }))
}
