//! What the command line would give a job or a pack: variables, var files and sources.

use std::collections::BTreeMap;

use wadi_scenario::{JOB_FILE, Mode, Scenario};
use yew::prelude::*;

use super::blocks::{folded, section};
use super::declared::Variable;
use crate::form::{Kind, Part, Row, field, focus, pointer_to};
use crate::ui::{self, Icon, Shape, Streak};

const SOURCES: &str = "`consul:///path`, `vault:///mount/path` or `nomad:///path`. A later one wins.";
/// How many files are offered as var files.
const MAX_OFFERED: usize = 8;

pub(super) fn form(scenario: &Part<Scenario>, declared: &[Variable]) -> Html {
    let vars = field!(scenario.vars);
    let rows = declared.iter().map(|variable| declared_row(&vars, variable)).collect::<Html>();
    let sources = ordered(&field!(scenario.var_sources), "source", |_| "consul:///".into());
    let files = var_files(scenario);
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
    let Variable { name, type_name, description, value, set_by, is_refused } = variable;
    let (handle, key) = (vars.handle.clone(), name.clone());
    let accept = Callback::from(move |(text, streak): (String, Streak)| {
        let (key, value) = (key.clone(), text.clone());
        handle.typed(streak, move |vars| {
            drop(if value.is_empty() { vars.remove(&key) } else { vars.insert(key, value) })
        });
        Ok(text)
    });
    let (typed, pointer) = (vars.value.get(name), AttrValue::from(pointer_to(&vars.handle.pointer, name)));
    let origin = match (typed, set_by) {
        (Some(_), _) => ui::badge("accent", "-var"),
        (None, Some(origin)) if *is_refused => ui::badge("error", &format!("{origin}: refused")),
        (None, Some(origin)) => ui::badge("", origin),
        (None, None) => ui::badge("warning", "no value"),
    };
    html! {
        <div key={name.as_str()} class="declared" data-pointer={&pointer}>
            <div>{ui::code(name)}{" "}{ui::type_name(type_name)}</div>
            {vars.form.input(pointer.clone(), name, value, Shape::Value, typed.cloned().unwrap_or_default(), accept)}
            {origin}
            if !description.is_empty() { <p class="note">{description}</p> }
            {vars.form.remarks.at(&pointer)}
        </div>
    }
}

fn var_files(scenario: &Part<Scenario>) -> Html {
    let list = field!(scenario.var_files);
    let offer = |path: &String| {
        let (handle, added, count) = (list.handle.clone(), path.clone(), list.value.len());
        let add = Callback::from(move |_| {
            let added = added.clone();
            handle.edit(|list| list.push(added));
            handle.reveal(count);
        });
        ui::button("link", format!("Use {path}"), add)
    };
    let offers: Vec<_> = unused_var_files(scenario.value).take(MAX_OFFERED).map(offer).collect();
    html! {
        <>
            {ordered(&list, "var file", |scenario| unused_var_files(scenario).next().cloned().unwrap_or_default())}
            if !offers.is_empty() { <p class="where edits">{for offers}</p> }
        </>
    }
}

/// The files that could be var files, and are not yet.
fn unused_var_files(scenario: &Scenario) -> impl Iterator<Item = &String> {
    let reserved: &[&str] = if scenario.mode == Mode::Pack { &["metadata.hcl", "variables.hcl"] } else { &[JOB_FILE] };
    scenario.files.keys().filter(move |path| {
        let is_fit =
            [".hcl", ".json", "vars", ".var"].iter().any(|end| path.ends_with(end)) && !path.ends_with(".nomad.hcl");
        let is_of_pack = path.starts_with("deps/") || path.starts_with("templates/");
        is_fit && !is_of_pack && !reserved.contains(&path.as_str()) && !scenario.var_files.contains(path)
    })
}

/// A list whose order matters.
fn ordered(list: &Part<Vec<String>>, noun: &'static str, fresh: fn(&Scenario) -> String) -> Html {
    list.rows(Kind::inner(noun).fresh(fresh), |text| text, &|Row { part, index, name, delete, .. }| {
        let handle = list.handle.clone();
        let raise = Callback::from(move |click| {
            focus::follow_row(&click);
            handle.edit(move |list| list.swap(index - 1, index));
        });
        html! {
            <div class="titled" data-pointer={&part.handle.pointer}>
                {part.name_input(&format!("{noun} {}", index + 1))}
                {ui::icon_button("move edits", Icon::UP, &format!("Move {name} up"), (index > 0).then_some(raise))}
                {delete}
            </div>
        }
    })
}
