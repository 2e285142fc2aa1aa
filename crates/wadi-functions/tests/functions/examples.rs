use wadi_functions::{Host, helpers, sprig};

use crate::support::{functions_of, render_on};

#[test]
fn every_function_has_help_and_an_example_that_renders_as_stated() {
    for function in functions_of(helpers::GROUPS).chain(functions_of(sprig::GROUPS)) {
        let (template, output) = function.example.unwrap_or_else(|| panic!("{} has no example", function.name));
        assert!(function.help.ends_with('.') && template.contains(function.name), "{}", function.name);
        let mut host = Host::default();
        host.address = Some("10.0.0.5/24".into());
        assert_eq!(render_on(host, template).map_err(|error| error.to_string()).as_deref(), Ok(output), "{template}");
    }
}

#[test]
fn nomad_has_all_of_sprig_but_what_is_not_repeatable() {
    let (offered, withheld): (Vec<_>, Vec<_>) =
        functions_of(sprig::GROUPS).map(|function| function.name).partition(|name| sprig::in_nomad(name));
    assert_eq!((offered.len(), withheld.len()), (194, 17));
}
