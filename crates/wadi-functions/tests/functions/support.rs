//! Renders a template with this crate's functions alone.

use wadi_functions::{Group, Host, helpers, sprig};
use wadi_template::{Budget, Delimiters, ExecError, Function, Options, States, Templates, Value};

pub(crate) fn functions_of(groups: &'static [Group]) -> impl Iterator<Item = &'static Function> {
    groups.iter().flat_map(|group| group.functions)
}

/// A name means a helper first, and then sprig's function, with or without its prefix.
fn find(name: &str) -> Option<&'static Function> {
    let among = |groups, name: &str| functions_of(groups).find(|function| function.name == name);
    among(helpers::GROUPS, name).or_else(|| among(sprig::GROUPS, name.strip_prefix("sprig_").unwrap_or(name)))
}

pub(crate) fn render_within(mut budget: Budget, host: Host, text: &str) -> Result<String, Box<ExecError>> {
    let mut templates = Templates::default();
    templates.parse("", text, Delimiters::default(), &find).unwrap_or_else(|error| panic!("{text}: {error}"));
    let mut states = States::default();
    states.set(host);
    let run = templates.execute("", Value::Nil, Options::default(), &mut states, &mut budget);
    run.error.map_or_else(|| Ok(String::from_utf8_lossy(&run.output).into_owned()), Err)
}

pub(crate) fn render_on(host: Host, text: &str) -> Result<String, Box<ExecError>> {
    render_within(Budget::default(), host, text)
}

pub(crate) fn render(text: &str) -> Result<String, Box<ExecError>> {
    render_on(Host::default(), text)
}
