//! Wadi's page. It edits a scenario and shows what the engine, in a worker, makes of it.
//!
//! yew matches children without keys from the last. So what follows a control is always a fixed number of nodes (an `if`
//! or a fragment, never a bare `Option` or `for`), or the control would be made afresh and lose the focus.

mod address;
mod analysis;
mod app;
mod bridge;
mod data;
mod drafts;
mod editor;
mod embedded;
mod engine;
mod examples;
mod form;
mod frame;
mod functions;
mod latest;
mod layout;
mod links;
mod notices;
mod output;
mod placeholders;
mod pointers;
mod problems;
mod share;
mod shared;
mod source;
mod state;
mod steps;
mod stores;
mod targets;
mod trace;
mod transfer;
mod ui;
mod workbench;

fn main() {
    if embedded::is_embedded() {
        yew::Renderer::<embedded::Embedded>::new().render();
    } else {
        yew::Renderer::<app::App>::new().render();
    }
}
