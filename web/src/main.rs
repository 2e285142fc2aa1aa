//! Wadi's page. It edits a scenario and shows what the engine, in a worker, makes of it.

mod analysis;
mod app;
mod bridge;
mod engine;
mod examples;
mod form;
mod functions;
mod layout;
mod output;
mod pointers;
mod problems;
mod shared;
mod source;
mod state;
mod stores;
mod trace;
mod ui;
mod workbench;

fn main() {
    yew::Renderer::<app::App>::new().render();
}
