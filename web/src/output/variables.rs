//! How each of a pack's variables got its value.

use wadi_scenario::{Layer, PackVariable, Scenario, Status};
use yew::prelude::*;

use crate::analysis::Rendered;
use crate::links::links;
use crate::state::Session;
use crate::ui::{self, Paging};

const PRIMER: &str = "Each layer overrides those above it. A store hands over a string, and only the declared type \
                      decides whether that is decoded.";
const UNREAD: &str = "The pack was rejected before any variable had a value. Problems says why.";

pub(super) fn variables(rendered: &Rendered, session: &Session, paging: &Paging) -> Html {
    let all = rendered.answer.pack.as_ref().map_or(&[][..], |pack| &pack.variables);
    if all.is_empty() {
        let is_unread = matches!(rendered.answer.status, Status::Invalid | Status::Unknown);
        return ui::empty(if is_unread { UNREAD } else { "The pack has no variables." });
    }
    let drawn = all.iter().take(paging.size).map(|it| variable(it, &rendered.scenario, session));
    html! { <div class="padded">{ui::note(PRIMER)}{for drawn}{paging.footer(all.len())}</div> }
}

fn variable(variable: &PackVariable, scenario: &Scenario, session: &Session) -> Html {
    let PackVariable { name, type_name, layers, place, .. } = variable;
    let has_winner = layers.iter().any(|layer| layer.won);
    html! {
        <div class="section" role="group" aria-label={name.clone()}>
            <div class="section-head">
                <h3>{name}</h3>
                {ui::type_name(type_name.as_deref().unwrap_or("no declared type"))}
                <span class="where">{links(session, scenario, Some(place), None)}</span>
            </div>
            if layers.is_empty() { {ui::note("No layer offers a value.")} }
            if !has_winner && !layers.is_empty() { {ui::note("No layer wins while the pack is rejected.")} }
            <ol>{for layers.iter().map(|it| layer(it, has_winner, scenario, session))}</ol>
        </div>
    }
}

/// A layer's value as one would type it for `--var`, which takes a string without quotes.
pub(crate) fn as_typed(Layer { value, type_name, .. }: &Layer) -> Option<String> {
    let hcl = value.as_ref()?;
    let text = serde_json::from_str::<String>(hcl).ok().filter(|_| type_name.as_deref() == Some("string"));
    Some(text.map_or_else(|| hcl.clone(), |text| text.replace("$${", "${").replace("%%{", "%{")))
}

fn layer(layer: &Layer, has_winner: bool, scenario: &Scenario, session: &Session) -> Html {
    let Layer { label, won, wire, text, type_name, error, pointer, place, .. } = layer;
    let outcome = match (error, won) {
        (Some(_), _) => ui::badge("error", "refused"),
        (None, true) => ui::badge("good", "wins"),
        (None, false) if has_winner => ui::badge("", "overridden"),
        (None, false) => ui::badge("", "fits"),
    };
    let value = &as_typed(layer);
    let chain = [("on the wire", wire), ("as handed over", text), (type_name.as_deref().unwrap_or("value"), value)];
    let steps = chain.into_iter().filter_map(|(caption, shown)| {
        let shown = if shown.as_ref()?.is_empty() { ui::note("empty") } else { ui::code(shown.as_ref()?) };
        Some(html! { <div><dt>{caption}</dt><dd>{shown}</dd></div> })
    });
    html! {
        <li class={classes!("layer", won.then_some("won"))}>
            <p class="where">{outcome}{ui::code(label)}{links(session, scenario, place.as_ref(), pointer.as_deref())}</p>
            <dl class="chain">{for steps}</dl>
            if let Some(error) = error { <p class="input-error">{error}</p> }
        </li>
    }
}
