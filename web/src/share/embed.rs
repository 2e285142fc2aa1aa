//! The dialog that previews an embed and gives its HTML.

use wadi_transfer::embed::{Options, THEMES};
use yew::prelude::*;

use super::ShareProps;
use super::contents::{Outgoing, use_sharing};
use crate::address;
use crate::embedded::shown_panes;
use crate::layout::Pane;
use crate::shared::Shared;
use crate::state::main_file;
use crate::ui::{self, CopyButton, Dialog};

#[component]
pub(crate) fn EmbedDialog(ShareProps { scenario, onclose }: &ShareProps) -> Html {
    let sharing = use_sharing(scenario);
    let chosen = use_state(Options::default);
    let options = *chosen;
    let results = sharing.results(|Outgoing { prepared, .. }| {
        let (site, link) = (address::site(), &prepared.link);
        let source = scenario.files.get(main_file(scenario)).map_or("", String::as_str);
        let address = options.frame_address(&site, link);
        html! {
            <>
                {switches(options, shown_panes(&options, scenario), &ui::setter(&chosen))}
                // Keyed, since a frame that is sent to another address adds to the browser's history.
                <div><iframe key={address.as_str()} class="preview" title="Preview" src={address.clone()} /></div>
                <div class="snippets">
                    {snippet("Script and element", "Copy the element", "Sizes itself.", options.element_snippet(&site, link, source))}
                    {snippet("Plain iframe", "Copy the iframe", "For sites that allow no scripts.", options.frame_snippet(&site, link))}
                </div>
            </>
        }
    });
    html! {
        <Dialog title="Embed" class="widest" {onclose}>
            <div class="embedding"><div class="stack">{sharing.contents()}</div>{results}</div>
        </Dialog>
    }
}

fn switches(options: Options, panes: [bool; 4], choose: &Callback<Options>) -> Html {
    let themes = [(THEMES[0], "Auto"), (THEMES[1], "Light"), (THEMES[2], "Dark")];
    let ontheme = choose.reform(move |theme| Options { theme, ..options });
    let onreadonly = choose.reform(move |read_only| Options { read_only, ..options });
    let pane_switch = |(position, pane): (usize, Pane)| {
        let onchange = choose.reform(move |shown| {
            let mut panes = panes;
            panes[position] = shown;
            Options { panes, ..options }
        });
        let is_last = panes[position] && panes.iter().filter(|shown| **shown).count() == 1;
        ui::checkbox(pane.name().into(), panes[position], (!is_last).then_some(onchange))
    };
    html! {
        <div class="embed-options">
            {ui::segments("Theme", &themes, options.theme, &ontheme)}
            {ui::checkbox("Read-only".into(), options.read_only, Some(onreadonly))}
            <div role="group" aria-label="Panes">{for Pane::ALL.into_iter().enumerate().map(pane_switch)}</div>
        </div>
    }
}

fn snippet(name: &'static str, label: &'static str, purpose: &str, text: String) -> Html {
    html! {
        <div class="section">
            <div class="section-head"><h3>{name}</h3>{ui::note(purpose)}</div>
            {ui::text_box(name, &text)}
            <div><CopyButton {label} text={Shared::new(text)} labelled=true /></div>
        </div>
    }
}
