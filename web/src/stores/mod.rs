//! The Stores pane: everything that a render takes besides its files.

mod blocks;
mod consul;
mod declared;
mod entry;
mod mesh;
mod missing;
mod nomad;
mod reads;
mod reveal;
mod settings;
mod tabs;
mod variables;
mod vault;
mod views;

use std::collections::BTreeSet;
use std::sync::Arc;

use wadi_scenario::{Mode, Scenario};
use yew::prelude::*;

use self::blocks::section;
pub(crate) use self::declared::Declared;
use self::entry::{Entries, View};
pub(crate) use self::missing::{create_button, use_missing_data};
pub(crate) use self::reads::Reads;
use self::tabs::{CONSUL, ENVIRONMENT, NOMAD, SETTINGS, VARIABLES, VAULT, first_tab, tab_of_pointer, tabs};
use crate::data::{self, Exchange};
use crate::engine::Snapshot;
use crate::form::{Form, Part, field};
use crate::layout::{Pane, pane};
use crate::shared::Shared;
use crate::state::{Target, use_session};
use crate::trace::Pointing;
use crate::ui::{self, Tab, use_paging};

/// How many members of a list are drawn at first.
const PAGE_SIZE: usize = 30;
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
    pub(crate) oncreate: Option<Callback<MouseEvent>>,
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
        paging: use_paging(PAGE_SIZE),
        pinned: props.pinned.clone(),
        remarks: props.declared.remarks.clone(),
    };
    let (set_tab, set_view) = (chosen.setter(), view.setter());
    let body = reveal::use_reveal(&props.target, move |pointer| {
        set_tab.set(tab_of_pointer(pointer));
        set_view.set(View::Edit);
    });
    let snapshot = use_memo((*view == View::Template).then(|| scenario.clone()), |wanted| {
        wanted.clone().map(|scenario| Shared::new(Snapshot::new(scenario)))
    });

    let tabs = tabs(scenario, &props.traced);
    let Some(&Tab { name: tab, count, .. }) = tabs.iter().find(|tab| tab.name == *chosen).or(tabs.first()) else {
        return Html::default();
    };
    let entries = Entries { props, session: &form.session, view: *view, snapshot: (*snapshot).clone() };
    let content = tab_form(tab, &form.root(scenario), &entries);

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
    let content = html! { <div class="form" ref={body}>{missing::unanswered(props, tab)}{content}</div> };
    let content = html! { <>{ui::tab_panel(tab, content)} if ![VARIABLES, SETTINGS].contains(&tab) { {foot} }</> };
    let content = data::around(content, scenario, &exchange);
    pane(Pane::Stores, ui::tabs("Stores and settings", tabs, tab, &onselect), content)
}

fn tab_form(tab: &str, root: &Part<Scenario>, entries: &Entries) -> Html {
    let stores = root.within(Some("stores"), &*root.value.stores, |all| Some(Arc::make_mut(&mut all.stores)));
    let Declared { variables, placement, .. } = &entries.props.declared;
    match tab {
        CONSUL => consul::form(&field!(stores.consul), entries),
        VAULT => vault::form(&field!(stores.vault), entries),
        NOMAD => nomad::form(&field!(stores.nomad), entries),
        ENVIRONMENT => environment(root),
        VARIABLES => variables::form(root, variables),
        _ => settings::form(root, placement),
    }
}

fn environment(scenario: &Part<Scenario>) -> Html {
    let purpose = match scenario.value.mode {
        Mode::Pack => "The environment of `nomad-pack` itself. `NOMAD_PACK_VAR_name` sets the variable `name`.",
        _ => "Added to each task's environment, as an `env` block would. A template reads one with `env \"NAME\"`.",
    };
    section("Environment variables", purpose, field!(scenario.env).text_pairs("variable"))
}

/// An address for a new entry, which is different for each number.
fn example_address(number: usize) -> String {
    format!("192.0.{}.{}", 2 + number / 256, number % 256)
}
