//! The searchable list of template functions.

use wadi_scenario::assist::FunctionInfo;
use wadi_scenario::{Mode, Target};
use yew::platform::spawn_local;
use yew::prelude::*;

use crate::engine;
use crate::latest::use_latest;
use crate::state::{Notice, Session, use_session};
use crate::ui::{self, Dialog, use_paging};

#[derive(PartialEq, Properties)]
pub(crate) struct FunctionsProps {
    pub(crate) mode: Mode,
    pub(crate) target: String,
    pub(crate) onclose: Callback<()>,
}

#[component]
pub(crate) fn FunctionsDialog(props: &FunctionsProps) -> Html {
    let session = use_session();
    let query = use_state(String::new);
    let paging = use_paging(60);
    let dialect = (props.mode, Target::named(&props.target).unwrap_or_default());
    let functions = use_latest(dialect, engine::functions);

    let onclose = props.onclose.clone();
    let open = Callback::from(move |name: String| {
        onclose.emit(());
        spawn_local(open_example(session.clone(), name, dialect));
    });
    let list = functions.draw(|functions| {
        let found = search(functions, &query);
        html! {
            <>
                <p class="note" role="status">{ui::count(found.len(), "function")}</p>
                <>{for found.iter().take(paging.size).map(|function| describe(function, &open))}</>
                {paging.footer(found.len())}
            </>
        }
    });
    html! {
        <Dialog title="Functions" class="drawer" onclose={&props.onclose}>
            <div class="sticky">{ui::search_box("Search by name or purpose", &query)}</div>
            {list}
        </Dialog>
    }
}

/// The function of that very name, then those whose names hold the query, then those described by all of its words.
fn search<'a>(functions: &'a [FunctionInfo], query: &str) -> Vec<&'a FunctionInfo> {
    // Without what separates words, "uppercase" finds "upper case" and "to_json" finds `toJSON`.
    let joined = |text: &str| text.to_ascii_lowercase().replace([' ', '-', '_'], "");
    let (whole, words) = (joined(query), query.split(' ').map(joined).collect::<Vec<_>>());
    let mut ranks = [Vec::new(), Vec::new(), Vec::new()];
    for function in functions {
        let (name, all) =
            (joined(&function.name), joined(&[&*function.name, &function.family, &function.help].join(".")));
        let matches = [name == whole, name.contains(&whole), words.iter().all(|word| all.contains(word))];
        if let Some((rank, _)) = ranks.iter_mut().zip(matches).find(|(_, matches)| *matches) {
            rank.push(function);
        }
    }
    ranks.concat()
}

fn describe(function: &FunctionInfo, open: &Callback<String>) -> Html {
    let FunctionInfo { name, family, signature, help, example, output } = function;
    let chosen = name.clone();
    html! {
        <article key={name.as_str()} class="function">
            <div class="function-head">
                <h3>{name}</h3>
                {ui::badge("", family)}
                <button type="button" class="link edits" aria-label={format!("Open example of {name}")}
                    onclick={open.reform(move |_| chosen.clone())}>{"Open example"}</button>
            </div>
            <code class="signature">{signature}</code>
            <p>{ui::prose(help)}</p>
            <pre>{example}<span class="result">{output}</span></pre>
        </article>
    }
}

async fn open_example(session: Session, function: String, dialect: (Mode, Target)) {
    match engine::example_scenario(&function, dialect).await {
        Ok(Some(scenario)) => session.open(scenario, &format!("the example of `{function}`")),
        Ok(None) => session.notify(Notice::Plain(format!("`{function}` has no example to open."))),
        Err(reason) => session.notify(Notice::Error(format!("The example did not open: {reason}."))),
    }
}
