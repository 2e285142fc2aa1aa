//! The Problems pane: each problem in plain words, with its fixes, and then in the real tool's words.

use wadi_scenario::{Diagnostic, Mode, Place, Related, Scenario, Severity};
use yew::prelude::*;

use crate::analysis::{Rendered, diagnostics, with_jobs};
use crate::layout::{Pane, pane};
use crate::pointers::{describe, is_within};
use crate::shared::Shared;
use crate::state::{Action, Session, Target, use_session};
use crate::stores::create_button;
use crate::ui::{self, CopyButton, Icon, use_window};

#[derive(PartialEq, Properties)]
pub(crate) struct ProblemsProps {
    pub(crate) rendered: Option<Rendered>,
    pub(crate) failure: Option<String>,
    pub(crate) data_missing: bool,
    pub(crate) oncreate: Callback<MouseEvent>,
}

#[component]
pub(crate) fn ProblemsPane(props: &ProblemsProps) -> Html {
    let session = use_session();
    let window = use_window(25);
    let Some(rendered) = &props.rendered else {
        let body = props.failure.as_deref().map(engine_failure);
        return pane(Pane::Problems, Html::default(), html! { <div class="pane-body">{body}</div> });
    };

    let all: Vec<&Diagnostic> = diagnostics(&rendered.answer).collect();
    let tallies = [Severity::Error, Severity::Warning, Severity::Hint].map(|severity| {
        let (number, (word, _)) = (all.iter().filter(|problem| problem.severity == severity).count(), look(severity));
        if number > 0 { ui::badge(word, &ui::count(number, word)) } else { Html::default() }
    });
    let awaited: Vec<&String> = with_jobs(&rendered.answer).flat_map(|(_, report)| &report.missing).collect();
    let head = html! {
        <>
            {Html::from_iter(tallies)}
            <div class="actions">if props.data_missing || !awaited.is_empty() { {create_button(&props.oncreate)} }</div>
        </>
    };
    let body = html! {
        <div class="pane-body" tabindex="0" role="group" aria-label="List of problems">
            if !awaited.is_empty() {
                <p class="awaited">
                    {Icon::WAITING.html()}{"Waiting for"}{for awaited.iter().take(window.size).map(|read| ui::code(read))}
                </p>
            }
            if all.is_empty() { <p class="empty all-clear">{Icon::DONE.html()}{"No problems"}</p> }
            {for all.iter().take(window.size).map(|diagnostic| problem(diagnostic, rendered, &session))}
            {window.footer(all.len())}
        </div>
    };
    pane(Pane::Problems, head, body)
}

/// A severity's word, which is also its class, and its icon.
pub(crate) fn look(severity: Severity) -> (&'static str, Icon) {
    match severity {
        Severity::Error => ("error", Icon::ERROR),
        Severity::Warning => ("warning", Icon::WARNING),
        Severity::Hint => ("hint", Icon::HINT),
    }
}

fn card(severity: Severity, title: Html, content: Html) -> Html {
    let (word, icon) = look(severity);
    html! {
        <article class={classes!("problem", word)}>
            <span role="img" aria-label={word}>{icon.html()}</span>
            <div><h3>{title}</h3>{content}</div>
        </article>
    }
}

fn engine_failure(reason: &str) -> Html {
    let help = format!("The cause: {reason}. Nothing you typed is lost, and the engine restarts with your next edit.");
    card(Severity::Error, "Wadi's engine stopped".into(), html! { <p>{help}</p> })
}

fn problem(diagnostic: &Diagnostic, rendered: &Rendered, session: &Session) -> Html {
    let Diagnostic { place, pointer, types, related, fixes, .. } = diagnostic;
    let scenario = &rendered.scenario;
    let context = [("group", &diagnostic.group), ("task", &diagnostic.task), ("template", &diagnostic.template)];
    let context = context
        .into_iter()
        .filter_map(|(kind, name)| Some(html! { <span>{kind}{" "}{ui::code(name.as_ref()?)}</span> }));
    let fixes = fixes.iter().enumerate().map(|(index, fix)| {
        let (chosen, basis) = (fix.clone(), scenario.clone());
        let apply = session.on(move |_| Action::Fix { fix: chosen.clone(), basis: basis.clone() });
        ui::icon_and_text(if index == 0 { "primary edits" } else { "edits" }, Icon::FIX, &fix.title, apply)
    });
    let related = related.iter().map(|Related { title, place, pointer }| {
        html! { <p class="where"><span>{ui::prose(title)}</span>{links(session, scenario, place.as_ref(), pointer.as_deref())}</p> }
    });
    let speaker = if scenario.mode == Mode::Pack && rendered.answer.diagnostics.contains(diagnostic) {
        "nomad-pack"
    } else {
        "Nomad"
    };

    let content = html! {
        <>
            <p class="where">
                {links(session, scenario, place.as_ref(), pointer.as_deref())}
                if scenario.mode != Mode::Template { {for context} }
                <span class="code">{&diagnostic.code}</span>
            </p>
            <p class="help">{ui::prose(&diagnostic.help)}</p>
            if let Some(types) = types {
                <dl class="types">
                    <dt>{"expected"}</dt><dd>{ui::code(&types.expected)}</dd>
                    <dt>{"got"}</dt><dd>{ui::code(&types.actual)}</dd>
                </dl>
            }
            {for related}
            <div class="fixes">{for fixes}</div>
            {quote(format!("{speaker} would say"), diagnostic.message.as_deref())}
            {quote("Before redaction".to_owned(), diagnostic.unredacted.as_deref())}
        </>
    };
    let title = ui::prose(&diagnostic.title);
    let go = place
        .clone()
        .map(|place| go_to(session, place))
        .or_else(|| pointer.clone().map(|pointer| reveal(session, pointer)));
    card(diagnostic.severity, go.map_or(title.clone(), |go| ui::button("title", title, go)), content)
}

fn quote(caption: String, message: Option<&str>) -> Html {
    let Some(message) = message else { return Html::default() };
    html! {
        <figure class="quote">
            <figcaption>{caption}</figcaption>
            <pre>{message}</pre>
            <CopyButton label="Copy the message" text={Shared::new(message.to_owned())} />
        </figure>
    }
}

/// Buttons that go to a place in a file and to an entry or setting.
pub(crate) fn links(session: &Session, scenario: &Scenario, place: Option<&Place>, pointer: Option<&str>) -> Html {
    let to_place = place.map(|place| {
        let name = format!("{}:{}:{}", place.file, place.line, place.column);
        if scenario.files.contains_key(&place.file) {
            ui::button("link", name, go_to(session, place.clone()))
        } else {
            name.into()
        }
    });
    // The files have no form to go to.
    let pointer = pointer.filter(|pointer| !is_within(pointer, "/files"));
    let to_entry =
        pointer.map(|pointer| ui::button("link", describe(scenario, pointer), reveal(session, pointer.to_owned())));
    to_place.into_iter().chain(to_entry).collect()
}

pub(crate) fn go_to(session: &Session, place: Place) -> Callback<MouseEvent> {
    session.on(move |_| Action::Reveal(Target::Place(place.clone())))
}

fn reveal(session: &Session, pointer: String) -> Callback<MouseEvent> {
    session.on(move |_| Action::Reveal(Target::Pointer(pointer.clone())))
}
