//! Offers to use a var file that lies among the sources.

use wadi_scenario::Scenario;
use yew::prelude::*;

use super::banner;
use super::recognition::is_var_file;
use crate::shared::Shared;
use crate::state::{Action, Notice, Target, mode_name, use_session};
use crate::ui;

#[derive(PartialEq, Properties)]
pub(super) struct VarFileOfferProps {
    pub(super) scenario: Shared<Scenario>,
    pub(super) open: AttrValue,
}

/// Speaks of the open file if that is an unused var file, or else of the first one, while none is in use.
#[component]
pub(super) fn VarFileOffer(VarFileOfferProps { scenario, open }: &VarFileOfferProps) -> Html {
    let (session, declined) = (use_session(), use_state(Vec::<String>::new));
    let others = scenario.files.iter().filter(|_| scenario.var_files.is_empty() && declined.is_empty());
    let mut candidates = scenario.files.get_key_value(open.as_str()).into_iter().chain(others);
    let is_on_offer = |(path, text): &(&String, &String)| {
        !scenario.var_files.contains(path) && !declined.contains(path) && is_var_file(path, text, scenario)
    };
    let Some((path, _)) = candidates.find(is_on_offer) else { return Html::default() };

    let (chosen, open) = (path.clone(), open.clone());
    let accept = Callback::from(move |_| {
        let path = chosen.clone();
        session.send(Action::edit(|scenario| scenario.var_files.push(path)));
        session.send(Action::Reveal(Target::cursor(&open, 0)));
        session.notify(Notice::Undoable(format!("Using {chosen} as a var file.")));
    });
    let so_far: Vec<_> = declined.iter().chain([path]).cloned().collect();
    let decline = ui::setter(&declined).reform(move |()| so_far.clone());
    let text = format!(
        "`{path}` sets variables of this {}, but is not in use.",
        mode_name(scenario.mode).to_ascii_lowercase()
    );
    banner(&text, ui::button("primary", "Use as var file", accept), Some(&decline))
}
