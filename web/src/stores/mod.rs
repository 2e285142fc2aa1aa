//! The Stores pane: everything that a render takes besides its files.

mod consul;
mod declared;
mod entry;
mod mesh;
mod nomad;
mod reads;
mod reveal;
mod settings;
mod variables;
mod vault;
mod views;

use std::collections::BTreeSet;
use std::sync::Arc;

use wadi_scenario::{Mode, Scenario};
use wadi_stores::Stores;
use yew::prelude::*;

pub(crate) use self::declared::Declared;
use self::entry::{Entries, View};
pub(crate) use self::reads::Reads;
use crate::data::{self, Exchange};
use crate::engine::Snapshot;
use crate::form::{Form, Part, field};
use crate::layout::{Pane, pane};
use crate::shared::Shared;
use crate::state::{Target, use_session};
use crate::trace::Pointing;
use crate::ui::{self, Icon, Tab, use_window};

const CONSUL: &str = "Consul";
const VAULT: &str = "Vault";
const NOMAD: &str = "Nomad";
const ENVIRONMENT: &str = "Environment";
const VARIABLES: &str = "Variables";
const SETTINGS: &str = "Settings";

/// How many members of a list are drawn at first.
const WINDOW: usize = 30;
/// With fewer entries than this, a filter would only be in the way.
const FILTER_FROM: usize = 8;

#[derive(PartialEq, Properties)]
pub(crate) struct StoresProps {
    /// The scenario with its files emptied, so that typing in one does not draw this pane again.
    pub(crate) inputs: Shared<Scenario>,
    pub(crate) declared: Declared,
    pub(crate) reads: Shared<Reads>,
    pub(crate) traced: BTreeSet<String>,
    pub(crate) pinned: AttrValue,
    pub(crate) target: Option<Shared<Target>>,
    pub(crate) onpoint: Callback<Option<Pointing>>,
    pub(crate) oncreate: Callback<MouseEvent>,
}

#[component]
pub(crate) fn StoresPane(props: &StoresProps) -> Html {
    let scenario = &props.inputs;
    let chosen = use_state(|| first_tab(&scenario.stores));
    let view = use_state(|| View::Edit);
    let query = use_state(String::new);
    let exchange = use_state(|| None::<Exchange>);
    let form = Form {
        session: use_session(),
        filter: query.to_ascii_lowercase(),
        window: use_window(WINDOW),
        pinned: props.pinned.clone(),
    };
    let (set_tab, set_view) = (chosen.setter(), view.setter());
    let body = reveal::use_reveal(&props.target, move |pointer| {
        set_tab.set(tab_of(pointer));
        set_view.set(View::Edit);
    });
    let snapshot = use_memo((*view == View::Template).then(|| scenario.clone()), |wanted| {
        wanted.clone().map(|scenario| Shared::new(Snapshot::new(scenario)))
    });

    let tabs = tabs(props);
    let Some(&Tab { name: tab, count, .. }) = tabs.iter().find(|tab| tab.name == *chosen).or(tabs.first()) else {
        return Html::default();
    };
    let entries = Entries { props, session: &form.session, view: *view, snapshot: (*snapshot).clone() };
    let root = form.root(scenario);
    let stores = root.within(Some("stores"), &*scenario.stores, |all| Some(Arc::make_mut(&mut all.stores)));
    let content = match tab {
        CONSUL => consul::form(&field!(stores.consul), &entries),
        VAULT => vault::form(&field!(stores.vault), &entries),
        NOMAD => nomad::form(&field!(stores.nomad), &entries),
        ENVIRONMENT => environment(&root),
        VARIABLES => variables::form(&root, &props.declared.variables),
        _ => settings::form(&root, &props.declared.placement),
    };

    let set_query = query.setter();
    let onselect = ui::setter(&chosen).reform(move |tab| {
        set_query.set(String::new());
        tab
    });
    let foot = html! {
        <div class="pane-foot">
            if tab != ENVIRONMENT {
                {ui::segments("View of the entries", &View::ALL, *view, &ui::setter(&view))}
                if count >= FILTER_FROM || !query.is_empty() { {ui::search_box("Filter entries", &query)} }
            }
            {data::buttons(&ui::setter(&exchange))}
        </div>
    };
    let content = html! { <div class="form" ref={body}>{missing(props, tab)}{content}</div> };
    let content = html! { <>{ui::tab_panel(tab, content)} if ![VARIABLES, SETTINGS].contains(&tab) { {foot} }</> };
    let content = data::around(content, scenario, &exchange);
    pane(Pane::Stores, ui::tabs("Stores and settings", tabs, tab, &onselect), content)
}

fn tabs(props: &StoresProps) -> Vec<Tab> {
    let scenario = &props.inputs;
    let others = [(ENVIRONMENT, scenario.env.len()), (VARIABLES, scenario.vars.len()), (SETTINGS, 0)];
    let all = entry_counts(&scenario.stores).into_iter().chain(others);
    all.filter(|(name, _)| *name != VARIABLES || scenario.mode != Mode::Template)
        .map(|(name, count)| Tab { name, count, traced: props.traced.iter().any(|pointer| tab_of(pointer) == name) })
        .collect()
}

fn entry_counts(Stores { consul, vault, nomad, .. }: &Stores) -> [(&'static str, usize); 3] {
    let secrets: usize = vault.mounts.values().map(|mount| mount.secrets.len()).sum();
    [
        (CONSUL, consul.kv.len() + consul.services.len()),
        (VAULT, secrets + vault.replies.len()),
        (NOMAD, nomad.variables.len() + nomad.services.len()),
    ]
}

fn first_tab(stores: &Stores) -> &'static str {
    entry_counts(stores).into_iter().find(|(_, count)| *count > 0).map_or(CONSUL, |(name, _)| name)
}

fn tab_of(pointer: &str) -> &'static str {
    let prefixes = [
        ("/stores/vault", VAULT),
        ("/stores/nomad", NOMAD),
        ("/stores", CONSUL),
        ("/env", ENVIRONMENT),
        ("/var", VARIABLES),
    ];
    prefixes.into_iter().find(|(prefix, _)| pointer.starts_with(prefix)).map_or(SETTINGS, |(_, tab)| tab)
}

/// The reads that a store could not answer.
fn missing(props: &StoresProps, tab: &str) -> Html {
    let store_of = |dependency: &str| match dependency.split_once('.') {
        Some(("vault", _)) => VAULT,
        Some(("nomad", _)) => NOMAD,
        _ => CONSUL,
    };
    let missing: Vec<_> = props.reads.missing.iter().filter(|read| store_of(read) == tab).take(WINDOW).collect();
    html! {
        if !missing.is_empty() {
            <div class="missing-reads">
                <ul>{for missing.iter().map(|read| html! { <li>{ui::badge("warning", "missing")}{ui::code(read)}</li> })}</ul>
                {create_button(&props.oncreate)}
            </div>
        }
    }
}

pub(crate) fn create_button(oncreate: &Callback<MouseEvent>) -> Html {
    ui::icon_and_text("edits", Icon::ADD, "Create missing data", oncreate.clone())
}

fn environment(scenario: &Part<Scenario>) -> Html {
    let purpose = match scenario.value.mode {
        Mode::Pack => "The environment of `nomad-pack` itself. `NOMAD_PACK_VAR_name` sets the variable `name`.",
        _ => "Added to each task's environment, as an `env` block would. A template reads one with `env \"NAME\"`.",
    };
    section("Environment variables", purpose, field!(scenario.env).text_pairs("variable"))
}

fn section(title: &'static str, purpose: &str, content: Html) -> Html {
    html! { <div class="section"><div class="section-head"><h3>{title}</h3>{ui::note(purpose)}</div>{content}</div> }
}

/// What is seldom needed, folded away unless `open`.
fn folded(title: &'static str, open: bool, content: Html) -> Html {
    html! { <details open={open}><summary>{title}</summary>{content}</details> }
}

fn grid<const N: usize>(fields: [Html; N]) -> Html {
    html! { <div class="grid">{Html::from_iter(fields)}</div> }
}
