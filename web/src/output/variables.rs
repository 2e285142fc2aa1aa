//! How each of a pack's variables got its value.

use wadi_scenario::{Layer, PackVariable, Scenario};
use yew::prelude::*;

use crate::analysis::Rendered;
use crate::links::links;
use crate::state::Session;
use crate::ui::{self, Paging};

const PRIMER: &str = "Each layer overrides those above it. A store hands over a string, and only the declared type \
                      decides whether that is decoded.";

pub(super) fn variables(rendered: &Rendered, session: &Session, paging: &Paging) -> Html {
    let all = rendered.answer.pack.as_ref().map_or(&[][..], |pack| &pack.variables);
    if all.is_empty() {
        return ui::empty("The pack has no variables.");
    }
    let drawn = all.iter().take(paging.size).map(|it| variable(it, &rendered.scenario, session));
    html! { <div class="padded">{ui::note(PRIMER)}{for drawn}{paging.footer(all.len())}</div> }
}

fn variable(variable: &PackVariable, scenario: &Scenario, session: &Session) -> Html {
    let PackVariable { name, type_name, layers, place, .. } = variable;
    html! {
        <div class="section" role="group" aria-label={name.clone()}>
            <div class="section-head">
                <h3>{name}</h3>
                {ui::type_name(type_name.as_deref().unwrap_or("no declared type"))}
                <span class="where">{links(session, scenario, Some(place), None)}</span>
            </div>
            if layers.is_empty() { {ui::note("No layer offers a value.")} }
            <ol>{for layers.iter().map(|it| layer(it, scenario, session))}</ol>
        </div>
    }
}

fn layer(layer: &Layer, scenario: &Scenario, session: &Session) -> Html {
    let Layer { label, won, wire, text, value, type_name, error, pointer, place, .. } = layer;
    let outcome = match (error, won) {
        (Some(_), _) => ui::badge("error", "refused"),
        (None, true) => ui::badge("good", "wins"),
        (None, false) => ui::badge("", "overridden"),
    };
    let chain = [("on the wire", wire), ("as handed over", text), (type_name.as_deref().unwrap_or("value"), value)];
    let steps = chain.into_iter().filter_map(|(caption, shown)| {
        Some(html! { <div><dt>{caption}</dt><dd>{ui::code(shown.as_ref()?)}</dd></div> })
    });
    html! {
        <li class={classes!("layer", won.then_some("won"))}>
            <p class="where">{outcome}{ui::code(label)}{links(session, scenario, place.as_ref(), pointer.as_deref())}</p>
            <dl class="chain">{for steps}</dl>
            if let Some(error) = error { <p class="input-error">{error}</p> }
        </li>
    }
}
