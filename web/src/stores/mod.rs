//! The Stores pane: everything that a render takes besides its files.

mod blocks;
mod consul;
mod declared;
mod entry;
mod mesh;
mod missing;
mod nomad;
mod reads;
mod replies;
mod reveal;
mod samples;
mod settings;
mod tabs;
mod variables;
mod vault;

use std::collections::BTreeSet;
use std::sync::Arc;

use wadi_scenario::{Consequence, Mode, Scenario};
use yew::prelude::*;

use self::blocks::section;
pub(crate) use self::declared::Declared;
use self::entry::{Entries, View};
pub(crate) use self::missing::{create_button, use_missing_data};
pub(crate) use self::reads::Reads;
use self::tabs::{CONSUL, ENVIRONMENT, NOMAD, SETTINGS, VARIABLES, VAULT, first_tab, tab_of_pointer, tabs};
use crate::data::{self, Exchange};
use crate::engine::Snapshot;
use crate::form::{Form, Part, Remarks, field};
use crate::layout::{Pane, pane};
use crate::shared::Shared;
use crate::state::{Stage, Target, use_session};
use crate::steps::{self, Marks, use_focus_on_step};
use crate::trace::Pointing;
use crate::ui::{self, Tab, use_paging};

/// How many members of a list are drawn at first.
const PAGE_SIZE: usize = 30;
/// With fewer entries than this, a filter would only be in the way.
const FILTER_FROM: usize = 8;

#[derive(PartialEq, Properties)]
pub(crate) struct StoresProps {
    /// The scenario with its files emptied, so that typing in one does not draw this pane again. Its stores are the stage's.
    pub(crate) inputs: Shared<Scenario>,
    pub(crate) stage: Shared<Stage>,
    /// The worst of each step that was run.
    pub(crate) consequences: Vec<Consequence>,
    pub(crate) onwhatif: Callback<MouseEvent>,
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
    let (stage, marks) = (&props.stage, use_memo(props.stage.clone(), |stage| Marks::of(stage)));
    let (marks, around_steps) = (Option::as_ref(&marks), use_focus_on_step(stage));
    let form = Form {
        session: use_session(),
        filter: query.to_ascii_lowercase(),
        paging: use_paging(PAGE_SIZE),
        pinned: props.pinned.clone(),
        // Their pointers are those of the stores at the start.
        remarks: if marks.is_some() { Remarks::default() } else { props.declared.remarks.clone() },
    };
    let (set_tab, set_view) = (chosen.setter(), view.setter());
    let body = reveal::use_reveal(&props.target, move |pointer| {
        set_tab.set(tab_of_pointer(pointer));
        set_view.set(View::Edit);
    });
    let snapshot = use_memo((*view != View::Edit).then(|| scenario.clone()), |wanted| {
        wanted.clone().map(|scenario| Shared::new(Snapshot::new(scenario)))
    });
    let replies = &replies::use_replies(Option::as_ref(&snapshot).filter(|_| *view == View::Wire));

    let touched = marks.map(|marks| marks.words.keys().chain(marks.deleted.iter().map(|(pointer, _)| pointer)));
    let tabs = tabs(scenario, &touched.into_iter().flatten().chain(&props.traced).cloned().collect());
    let Some(&Tab { name: tab, count, .. }) = tabs.iter().find(|tab| tab.name == *chosen).or(tabs.first()) else {
        return Html::default();
    };
    let entries = Entries { props, marks, session: &form.session, view: *view, snapshot: (*snapshot).clone(), replies };
    let content = tab_form(tab, &form.root(scenario), &entries);

    let set_query = query.setter();
    let onselect = ui::setter(&chosen).reform(move |tab| {
        set_query.set(String::new());
        tab
    });
    let step_makers = steps::buttons(&form.session, stage, props.onwhatif.clone());
    let foot = html! {
        <div class="pane-foot">
            if tab != ENVIRONMENT {
                {ui::segments("View of the entries", &View::ALL, *view, &ui::setter(&view))}
                if count >= FILTER_FROM || !query.is_empty() { {ui::search_box("Filter entries", &query)} }
            }
            <div class="actions foot-actions">
                if stage.steps.is_empty() { {step_makers.clone()} }
                {data::buttons(&ui::setter(&exchange))}
            </div>
        </div>
    };
    let lead = marks.map_or_else(|| missing::unanswered(props, tab), |marks| lead_in_step(marks, tab));
    let content = html! { <div class="form" ref={body}>{lead}{content}</div> };
    let content = html! { <>{ui::tab_panel(tab, content)} if ![VARIABLES, SETTINGS].contains(&tab) { {foot} }</> };
    let content = data::around(content, scenario, &exchange);
    let strip = steps::strip(&form, stage, marks, &props.consequences, step_makers);
    let content = html! { <div class="staged" ref={around_steps}>{strip}{content}</div> };
    pane(Pane::Stores, ui::tabs("Stores and settings", tabs, tab, &onselect), content)
}

/// What a tab says above its form while a step is chosen.
fn lead_in_step(marks: &Marks, tab: &str) -> Html {
    if [ENVIRONMENT, VARIABLES, SETTINGS].contains(&tab) {
        return ui::note("A step changes only Consul, Vault and Nomad. What is set here holds from the start.");
    }
    let deleted = marks.deleted.iter().filter(|(pointer, _)| tab_of_pointer(pointer) == tab).take(PAGE_SIZE);
    let rows: Vec<_> =
        deleted.map(|(_, label)| html! { <li>{ui::badge("error", "deleted")}<span>{label}</span></li> }).collect();
    html! { if !rows.is_empty() { <ul class="changes" aria-label="Deleted entries">{for rows}</ul> } }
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
