//! The row of steps in the Stores pane, with the chosen one's name.

use wadi_scenario::{Consequence, MAX_SCENARIO_STEPS, Step};
use web_sys::{Element, HtmlElement};
use yew::prelude::*;

use super::{Marks, look};
use crate::form::Form;
use crate::state::{Action, Session, Stage};
use crate::ui::{self, Icon, Shape, Streak};

/// `consequences` has the worst of each step that was run. Without steps there is no strip.
pub(crate) fn strip(
    form: &Form,
    stage: &Stage,
    marks: Option<&Marks>,
    consequences: &[Consequence],
    buttons: Html,
) -> Html {
    let chip = |number: usize, content: Html| {
        let onclick = form.session.on(move |_| Action::ChooseStep(number));
        let pressed = (number == stage.number).to_string();
        html! { <button type="button" class="quiet toggle" aria-pressed={pressed} {onclick}>{content}</button> }
    };
    let step_chip = |(index, step): (usize, &Step)| {
        let (tone, word) = look(consequences.get(index).copied().unwrap_or_default());
        let name = if step.title.is_empty() {
            format!("Step {}", index + 1)
        } else {
            format!("{}. {}", index + 1, step.title)
        };
        let content = html! {
            <>
                <span class="name" title={name.clone()}>{name}</span>
                if !tone.is_empty() { <span class={classes!("dot", tone)} title={word} aria-hidden="true" /> }
            </>
        };
        chip(index + 1, content)
    };
    let chips = std::iter::once(chip(0, "At start".into())).chain(stage.steps.iter().enumerate().map(step_chip));
    html! {
        if !stage.steps.is_empty() {
            <div class="steps">
                <div class="strip" role="group" aria-label="Steps"><>{for chips}</>{buttons}</div>
                if let Some(marks) = marks { {chosen_step(form, stage, marks)} }
            </div>
        }
    }
}

/// The buttons that make steps.
pub(crate) fn buttons(session: &Session, stage: &Stage, onwhatif: Callback<MouseEvent>) -> Html {
    html! {
        if stage.steps.len() < MAX_SCENARIO_STEPS {
            {ui::button("quiet edits", "Change the data", session.on(|_| Action::AddStep))}
            {ui::button("quiet edits", "What if", onwhatif)}
        } else {
            {ui::note(&format!("Wadi runs at most {MAX_SCENARIO_STEPS} steps."))}
        }
    }
}

fn chosen_step(form: &Form, stage: &Stage, marks: &Marks) -> Html {
    let Some((step, _)) = stage.step() else { return Html::default() };
    let (session, index) = (form.session.clone(), stage.number - 1);
    let pointer = AttrValue::from(format!("/steps/{index}"));
    let own = pointer.clone();
    let rename = Callback::from(move |(text, streak): (String, Streak)| {
        let title = text.clone();
        streak.store(&session, &own, move |scenario| {
            let mut steps = scenario.steps();
            steps.get_mut(index).into_iter().for_each(|step| step.title.clone_from(&title));
            scenario.set_steps(steps);
        });
        Ok(text)
    });
    let marked = |word| (marks.words.values().filter(|mark| **mark == word).count(), word);
    let counts = [marked("added"), marked("changed"), (marks.deleted.len(), "deleted")];
    let tally: Vec<_> =
        counts.iter().filter(|(count, _)| *count > 0).map(|(count, word)| format!("{count} {word}")).collect();
    let summary = if step.patch.is_empty() { "Edit the stores below.".to_owned() } else { tally.join(", ") };
    html! {
        <div class="chosen-step">
            {form.input(pointer, "Name of step", "Name this step", Shape::Line, step.title.clone(), rename)}
            {ui::note(&summary)}
            {ui::icon_button("edits", Icon::DELETE, "Remove this step", Some(form.session.on(|_| Action::RemoveStep)))}
        </div>
    }
}

/// Adding or removing a step can take away the control that did it. The focus then goes to the chosen step, or to the
/// button that makes one, inside the returned node.
#[hook]
pub(crate) fn use_focus_on_step(stage: &Stage) -> NodeRef {
    let (node, last) = (use_node_ref(), use_mut_ref(|| stage.steps.len()));
    use_effect_with((stage.steps.len(), node.clone()), move |(count, node)| {
        let is_lost = gloo::utils::document().active_element().is_none_or(|element| element.tag_name() == "BODY");
        let find =
            || node.cast::<Element>()?.query_selector(".strip [aria-pressed=true], .foot-actions button").ok()?;
        if last.replace(*count) != *count
            && is_lost
            && let Some(control) = find()
        {
            wasm_bindgen::JsCast::unchecked_into::<HtmlElement>(control).focus().ok();
        }
    });
    node
}
