//! The four panes, wired to the state and the engine.

use std::collections::BTreeSet;

use wadi_scenario::{Scenario, Severity};
use yew::prelude::*;

use crate::analysis::{Rendered, diagnostics, use_analysis};
use crate::layout::{Pane, arrange};
use crate::links::links;
use crate::output::OutputPane;
use crate::placeholders::Placeholders;
use crate::problems::ProblemsPane;
use crate::shared::Shared;
use crate::source::SourcePane;
use crate::state::{State, use_session};
use crate::steps::{StepOutcome, WhatIfDialog, worst};
use crate::stores::{Declared, Reads, StoresPane, use_missing_data};
use crate::trace::{Pointing, Trace};
use crate::ui;

#[derive(PartialEq, Properties)]
pub(crate) struct WorkbenchProps {
    pub(crate) state: Shared<State>,
    pub(crate) panes: Vec<Pane>,
}

#[component]
pub(crate) fn Workbench(WorkbenchProps { state, panes }: &WorkbenchProps) -> Html {
    let analysis = use_analysis(state.scenario());
    let inputs = use_distinct(without_texts(state.scenario()));
    let stage = &state.stage;
    let staged = use_memo((inputs.clone(), stage.clone()), |(inputs, stage)| match stage.number {
        0 => inputs.clone(),
        _ => Shared::new(Scenario { stores: stage.stores().clone(), ..Scenario::clone(inputs) }),
    });
    let what_if = use_state(|| false);
    let onwhatif = use_callback(what_if.setter(), |_, set_open| set_open.set(true));
    let reads = use_memo(analysis.inspected.clone(), |inspected| {
        let pack = analysis.rendered.as_ref().and_then(|rendered| rendered.answer.pack.as_ref());
        let sources = pack.map_or(&[][..], |pack| &pack.sources);
        inspected.as_ref().map(|inspected| Reads::new(&inspected.answer, sources)).unwrap_or_default()
    });

    let pointing = use_state_eq(|| None::<Pointing>);
    let onpoint = (*use_memo((), |()| ui::setter(&pointing))).clone();
    // Offsets mean nothing in a text other than the one inspected, and only the first render is traced.
    let current =
        analysis.inspected.clone().filter(|inspected| inspected.scenario == *state.scenario() && stage.number == 0);
    let trace = Shared::from(use_memo(current.zip((*pointing).clone()), |both| {
        both.as_ref().map(|(inspected, pointing)| Trace::new(&inspected.answer, pointing)).unwrap_or_default()
    }));

    let oncreate = use_missing_data(&analysis);

    let rendered = &analysis.rendered;
    let arranged = arrange(panes, |pane| match pane {
        Pane::Source => html! {
            <SourcePane snapshot={analysis.snapshot.clone()} file={state.file().to_owned()} rendered={rendered.clone()}
                opened={state.opened} held_back={state.held_back.clone()}
                trace={trace.clone()} target={state.target.clone()} onpoint={&onpoint} />
        },
        Pane::Stores => {
            let traced = if trace.origin == Some(Pane::Stores) { BTreeSet::new() } else { trace.pointers.clone() };
            let declared = rendered.as_ref().map(|rendered| Declared::new(&rendered.answer)).unwrap_or_default();
            let target = state.target.clone().filter(|target| target.pointer().is_some());
            let consequences: Vec<_> = rendered.iter().flat_map(|rendered| &rendered.answer.steps).map(worst).collect();
            html! {
                <StoresPane key={state.opened} inputs={(*staged).clone()} stage={stage.clone()} {consequences}
                    onwhatif={&onwhatif} {declared} reads={Shared::from(reads.clone())}
                    {traced} pinned={&state.pinned} {target} onpoint={&onpoint} oncreate={oncreate.clone()} />
            }
        }
        Pane::Output if stage.number > 0 && rendered.is_some() => html! {
            if let Some(rendered) = rendered { <StepOutcome rendered={rendered.clone()} number={stage.number} /> }
        },
        Pane::Output => html! {
            <OutputPane rendered={rendered.clone()} inspected={analysis.inspected.clone()} trace={trace.clone()}
                failed={analysis.failure.is_some()} onpoint={&onpoint} />
        },
        Pane::Problems => html! {
            <ProblemsPane rendered={rendered.clone()} failure={analysis.failure.clone()} step={stage.number}
                oncreate={oncreate.clone()} />
        },
    });
    html! {
        <>
            <><Placeholders key={state.opened} {inputs} are_links={panes.contains(&Pane::Stores)} /></>
            {arranged}
            if *what_if {
                <WhatIfDialog snapshot={analysis.snapshot.clone()} onclose={ui::setter(&what_if).reform(|()| false)} />
            }
            if !panes.contains(&Pane::Problems) { <FirstError rendered={rendered.clone()} /> }
        </>
    }
}

#[derive(PartialEq, Properties)]
struct FirstErrorProps {
    rendered: Option<Rendered>,
}

/// Says what is wrong and where, in an embed that has no Problems pane.
#[component]
fn FirstError(FirstErrorProps { rendered }: &FirstErrorProps) -> Html {
    let session = use_session();
    let Some(rendered) = rendered else { return Html::default() };
    let error = diagnostics(&rendered.answer).find(|problem| problem.severity == Severity::Error);
    html! {
        if let Some(error) = error {
            <p class="finding error first-error" role="note" aria-label="First error">
                {ui::Icon::ERROR.html()}
                <span>{ui::prose(&error.title)}</span>
                {links(&session, &rendered.scenario, error.place.as_ref(), None)}
            </p>
        }
    }
}

/// Keeps a value's identity for as long as it stays equal.
#[hook]
fn use_distinct<T: PartialEq + 'static>(value: T) -> Shared<T> {
    let kept = use_mut_ref(|| None::<Shared<T>>);
    let mut kept = kept.borrow_mut();
    kept.take_if(|kept| **kept != value);
    kept.get_or_insert_with(|| Shared::new(value)).clone()
}

fn without_texts(scenario: &Scenario) -> Scenario {
    let mut inputs = scenario.clone();
    inputs.files.values_mut().for_each(|text| *text = String::new());
    inputs
}
