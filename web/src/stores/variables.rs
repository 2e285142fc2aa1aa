//! What the command line would give a job or a pack: variables, var files and sources.

use std::collections::BTreeMap;

use wadi_scenario::{Mode, Scenario};
use yew::prelude::*;

use super::blocks::{folded, section};
use super::declared::Variable;
use crate::form::{Kind, Part, Row, field, input, pointer_to};
use crate::ui::{self, Icon};

const SOURCES: &str = "`consul:///path`, `vault:///mount/path` or `nomad:///path`. A later one wins.";

pub(super) fn form(scenario: &Part<Scenario>, declared: &[Variable]) -> Html {
    let vars = field!(scenario.vars);
    let rows = declared.iter().map(|variable| declared_row(&vars, variable)).collect::<Html>();
    let sources =
        ordered(&field!(scenario.var_sources), Kind { fresh: || "consul:///".into(), ..Kind::inner("source") });
    let files = ordered(&field!(scenario.var_files), Kind::inner("var file"));
    html! {
        <>
            if scenario.value.mode == Mode::Pack { {section("Sources", SOURCES, sources)} }
            if !declared.is_empty() { {section("Declared variables", "A value typed here is passed as `-var` would.", rows)} }
            {section("Var files", "Names of files in Source. A later one wins.", files)}
            {folded("All -var values", declared.is_empty() || !vars.value.is_empty(), vars.text_pairs("value"))}
        </>
    }
}

fn declared_row(vars: &Part<BTreeMap<String, String>>, variable: &Variable) -> Html {
    let Variable { name, type_name, description, value, set_by } = variable;
    let (handle, key) = (vars.handle.clone(), name.clone());
    let accept = Callback::from(move |text: String| {
        let (key, value) = (key.clone(), text.clone());
        handle.typed(move |vars| drop(if value.is_empty() { vars.remove(&key) } else { vars.insert(key, value) }));
        Ok(text)
    });
    let typed = vars.value.get(name);
    let origin = match (typed, set_by) {
        (Some(_), _) => ui::badge("accent", "-var"),
        (None, Some(origin)) => ui::badge("", origin),
        (None, None) => ui::badge("warning", "no value"),
    };
    html! {
        <div key={name.as_str()} class="declared" data-pointer={pointer_to(&vars.handle.pointer, name)}>
            <div>{ui::code(name)}{" "}{ui::type_name(type_name)}</div>
            {input(name, value, true, typed.cloned().unwrap_or_default(), accept)}
            {origin}
            if !description.is_empty() { <p class="note">{description}</p> }
        </div>
    }
}

/// A list whose order matters.
fn ordered(list: &Part<Vec<String>>, kind: Kind<String>) -> Html {
    let noun = kind.noun;
    list.rows(kind, |text| text, &|Row { part, index, name, delete, .. }| {
        let raise = (index > 0).then(|| list.handle.on_click(move |list| list.swap(index - 1, index)));
        html! {
            <div class="titled" data-pointer={&part.handle.pointer}>
                {part.input(&format!("{noun} {}", index + 1), "")}
                {ui::icon_button("edits", Icon::UP, &format!("Move {name} up"), raise)}
                {delete}
            </div>
        }
    })
}
