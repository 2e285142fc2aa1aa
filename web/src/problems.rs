//! The Problems pane: each problem in plain words, with its fixes, and then in the real tool's words.

use wadi_scenario::{Diagnostic, Mode, Related, Scenario, Severity};
use yew::prelude::*;

use crate::analysis::{Rendered, with_jobs};
use crate::layout::{Pane, pane};
use crate::links::{go_to, links, reveal};
use crate::output::job_name;
use crate::shared::Shared;
use crate::state::{Action, Session, use_session};
use crate::stores::create_button;
use crate::ui::{self, CopyButton, Icon, use_paging};

#[derive(PartialEq, Properties)]
pub(crate) struct ProblemsProps {
    pub(crate) rendered: Option<Rendered>,
    pub(crate) failure: Option<String>,
    /// The number of the chosen step, whose problems come first.
    pub(crate) step: usize,
    pub(crate) oncreate: Option<Callback<MouseEvent>>,
}

#[component]
pub(crate) fn ProblemsPane(props: &ProblemsProps) -> Html {
    let session = use_session();
    let paging = use_paging(25);
    let Some(rendered) = &props.rendered else {
        let body = props.failure.as_deref().map(engine_failure);
        return pane(Pane::Problems, Html::default(), html! { <div class="pane-body">{body}</div> });
    };

    let mut all = Vec::new();
    for number in std::iter::once(props.step).chain((0..=rendered.answer.steps.len()).filter(|it| *it != props.step)) {
        for (jobspec, report) in with_jobs(&rendered.answer) {
            let problems = match number.checked_sub(1) {
                None => Some(&report.diagnostics),
                Some(index) => report.steps.get(index).map(|step| &step.diagnostics),
            };
            let origin = Origin { job: jobspec.map(|it| job_name(&rendered.answer, it)), step: number };
            all.extend(problems.into_iter().flatten().map(|problem| (origin, problem)));
        }
    }
    let tallies = [Severity::Error, Severity::Warning, Severity::Hint].map(|severity| {
        let (number, (word, _)) =
            (all.iter().filter(|(_, problem)| problem.severity == severity).count(), severity_look(severity));
        if number > 0 { ui::badge(word, &ui::count(number, word)) } else { Html::default() }
    });
    let awaited: Vec<&String> = with_jobs(&rendered.answer).flat_map(|(_, report)| &report.missing).collect();
    let head = html! {
        <>
            {Html::from_iter(tallies)}
            <div class="actions">{create_button(props.oncreate.as_ref())}</div>
        </>
    };
    let body = html! {
        <div class="pane-body" tabindex="0" role="group" aria-label="List of problems">
            if !awaited.is_empty() {
                <p class="awaited">
                    {Icon::WAITING.html()}
                    <span>{"Waiting for"}{for awaited.iter().take(paging.size).map(|read| ui::code(read))}</span>
                </p>
            }
            if all.is_empty() { <p class="empty all-clear">{Icon::DONE.html()}{"No problems"}</p> }
            {for all.iter().take(paging.size).map(|(origin, diagnostic)| problem(diagnostic, *origin, &rendered.scenario, &session))}
            {paging.footer(all.len())}
        </div>
    };
    pane(Pane::Problems, head, body)
}

/// A severity's word, which is also its class, and its icon.
pub(crate) fn severity_look(severity: Severity) -> (&'static str, Icon) {
    match severity {
        Severity::Error => ("error", Icon::ERROR),
        Severity::Warning => ("warning", Icon::WARNING),
        Severity::Hint => ("hint", Icon::HINT),
    }
}

fn card(severity: Severity, title: Html, content: Html) -> Html {
    let (word, icon) = severity_look(severity);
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

/// Where a problem arose.
#[derive(Clone, Copy)]
struct Origin<'a> {
    /// In a pack, the job that has it.
    job: Option<&'a str>,
    /// The number of the step, or 0 in the first render.
    step: usize,
}

fn problem(diagnostic: &Diagnostic, origin: Origin, scenario: &Shared<Scenario>, session: &Session) -> Html {
    let related = diagnostic.related.iter().map(|Related { title, place, pointer }| {
        let links = links(session, scenario, place.as_ref(), pointer.as_deref());
        html! { <p class="where"><span>{ui::prose(title)}</span>{links}</p> }
    });
    let is_of_pack = scenario.mode == Mode::Pack && origin.job.is_none();
    let speaker = match wadi_scenario::Target::of(scenario) {
        _ if is_of_pack => "nomad-pack would say",
        Some(target) if target.is_vault_agent() => "Vault Agent would say",
        _ => "Nomad would say",
    };
    let content = html! {
        <>
            {whereabouts(diagnostic, origin, scenario, session)}
            <p class="help">{ui::prose(&diagnostic.help)}</p>
            if let Some(types) = &diagnostic.types {
                <dl class="types">
                    <dt>{"expected"}</dt><dd>{ui::code(&types.expected)}</dd>
                    <dt>{"got"}</dt><dd>{ui::code(&types.actual)}</dd>
                </dl>
            }
            {for related}
            {fixes(diagnostic, scenario, session)}
            {quote(speaker, diagnostic.message.as_deref())}
            {quote("Before redaction", diagnostic.unredacted.as_deref())}
        </>
    };
    card(diagnostic.severity, title(diagnostic, session), content)
}

/// It leads to the problem's place, or else to its entry.
fn title(Diagnostic { title, place, pointer, .. }: &Diagnostic, session: &Session) -> Html {
    let title = ui::prose(title);
    match (place, pointer) {
        (Some(place), _) => ui::button("title", title, go_to(session, place.clone())),
        (None, Some(pointer)) => ui::button("title", title, reveal(session, pointer.clone())),
        (None, None) => title,
    }
}

fn whereabouts(diagnostic: &Diagnostic, Origin { job, step }: Origin, scenario: &Scenario, session: &Session) -> Html {
    let Diagnostic { place, pointer, group, task, template, code, .. } = diagnostic;
    let owners =
        [("job", job), ("group", group.as_deref()), ("task", task.as_deref()), ("template", template.as_deref())];
    let owner = |(kind, name): (&'static str, Option<&str>)| Some(html! { <span>{kind}{" "}{ui::code(name?)}</span> });
    html! {
        <p class="where">
            if step > 0 { {ui::button("link", format!("After step {step}"), session.on(move |_| Action::ChooseStep(step)))} }
            {links(session, scenario, place.as_ref(), pointer.as_deref().filter(|_| step == 0))}
            if scenario.mode != Mode::Template { {for owners.into_iter().filter_map(owner)} }
            <span>{code}</span>
        </p>
    }
}

fn fixes(diagnostic: &Diagnostic, basis: &Shared<Scenario>, session: &Session) -> Html {
    let buttons = diagnostic.fixes.iter().enumerate().map(|(index, fix)| {
        let (chosen, basis) = (fix.clone(), basis.clone());
        let apply = session.on(move |_| Action::Fix { fix: chosen.clone(), basis: basis.clone() });
        ui::icon_and_text(if index == 0 { "primary edits" } else { "edits" }, Icon::FIX, &fix.title, apply)
    });
    html! { <div class="fixes">{for buttons}</div> }
}

fn quote(caption: &'static str, message: Option<&str>) -> Html {
    let Some(message) = message else { return Html::default() };
    html! {
        <figure class="quote">
            <figcaption>{caption}</figcaption>
            <pre>{message}</pre>
            <CopyButton label="Copy the message" text={Shared::new(message.to_owned())} />
        </figure>
    }
}
