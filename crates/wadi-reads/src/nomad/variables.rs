//! Nomad's variables.

use wadi_functions::url::Url;
use wadi_stores::Entry;
use wadi_template::{Call, CallResult, Str, Value, functions};

use super::check_region;
use super::variable_types::{VAR_ITEMS, VAR_ITEMS_POINTER, VAR_METAS, Variable};
use crate::answer::{Answer, Data};
use crate::go::{empty, joined};
use crate::query::Scanner;
use crate::reads::ask_with;
use crate::served_path::served_path;
use crate::{Access, Dependency, FailureKind, Problem, Reads, Servers, VariableQuery};

functions! {
    pub(crate) static FUNCTIONS;

    /// The items of the Nomad variable at `path@namespace`: nil in the first pass. The task waits until it exists.
    #[example(
        r#"{{ with nomadVar "nomad/jobs/example" }}{{ .user }} {{ .zones.Value | split "," }}{{ end }}"#
        => "grace [north south]"
    )]
    "nomadVar"(call, path: string) -> VAR_ITEMS_POINTER {
        let is_map = call.state::<Reads>().servers.conduct.gives_variables_as_maps;
        let nil = Value::zero(if is_map { &VAR_ITEMS } else { &VAR_ITEMS_POINTER });
        if path.is_empty() {
            return Ok(nil);
        }
        let query = variable_query(call, path)?;
        let shaped = |items: &Value| Some(if is_map { items.indirect() } else { items }.clone());
        ask_with(call, Dependency::Variable { query, blocks: true }, nil, &shaped)
    }

    /// Whether a Nomad variable exists. It is false in the first pass.
    #[example(r#"{{ nomadVarExists "nomad/jobs/example" }}"# => "true")]
    "nomadVarExists"(call, path: string) -> bool {
        if path.is_empty() {
            return Ok(false.into());
        }
        let query = variable_query(call, path)?;
        let exists = |items: &Value| Some(items.is_true().into());
        ask_with(call, Dependency::Variable { query, blocks: false }, false.into(), &exists)
    }

    /// The Nomad variables whose paths start with a prefix, without their items. `prefix@*` looks in every namespace.
    #[example(r#"{{ range nomadVarList "nomad/" }}{{ .Path }}{{ end }}"# => "nomad/jobs/example")]
    "nomadVarList"(call; prefix: ...string) -> VAR_METAS {
        list(call, prefix, false)
    }

    /// Like `nomadVarList`, but the task waits until there is a variable.
    #[example(r#"{{ nomadVarListSafe "nomad/jobs" }}"# => "[nomad/jobs/example]")]
    "nomadVarListSafe"(call; prefix: ...string) -> VAR_METAS {
        list(call, prefix, true)
    }
}

fn variable_query(call: &mut Call<'_>, query: &Str) -> Result<VariableQuery, String> {
    let query = query.lossy();
    let query = query.trim().trim_matches('/');
    let mut scanner = Scanner::new("nomad.var.get", query);
    let path = scanner.path(b"@");
    scanner.require(!path.is_empty() || query.is_empty());
    let namespace = scanner.marked("@", "-");
    finish(call, scanner, path, namespace)
}

fn finish(call: &mut Call<'_>, mut scanner: Scanner<'_>, path: &str, namespace: &str) -> Result<VariableQuery, String> {
    let region = scanner.marked(".", "-").to_owned();
    scanner.finish()?;
    let namespace = if namespace.is_empty() { &call.state::<Reads>().access.namespace } else { namespace };
    Ok(VariableQuery { path: path.to_owned(), namespace: namespace.to_owned(), region })
}

fn list(call: &mut Call<'_>, arguments: &[Value], needs_one: bool) -> CallResult {
    let text = joined(arguments, " ");
    if arguments.len() > 1 {
        let usage = r#"nomadVarList takes either a single "prefix" parameter or none for all available variables"#;
        return Err(format!("{usage}; got: [{text}]").into());
    }
    let mut scanner = Scanner::new("nomad.var.list", &text);
    let prefix = Some(scanner.path(b"@")).filter(|prefix| prefix.contains(|c| c != '/')).unwrap_or_default();
    let namespace = if scanner.eat("@*") { "*" } else { scanner.marked("@", "-") };
    let query = finish(call, scanner, prefix, namespace)?;
    ask_with(call, Dependency::VariableList(query), empty(&VAR_METAS), &|list| {
        (list.is_true() || !needs_one).then(|| list.clone())
    })
}

#[inline(never)]
pub(crate) fn fetch_variable(servers: &Servers, access: &Access, query: &VariableQuery, blocks: bool) -> Answer {
    // Nomad's client puts the path in a URL unescaped, so `?`, `#` and `%` have their meaning there.
    const ENDPOINT: &str = "/v1/var/";
    let url = Url::parse(format!("{ENDPOINT}{}", query.path.trim_matches([' ', '/'])).as_bytes());
    let url = url.map_err(|error| Problem::failed(FailureKind::BadRequest, error))?;
    let path = served_path(&String::from_utf8_lossy(url.path.get(ENDPOINT.len()..).unwrap_or_default())).into_owned();
    check_region(servers, &query.region)?;
    if path.is_empty() {
        return Err(Problem::status(FailureKind::BadRequest, 400, "missing variable path"));
    }
    let is_allowed = access.allows_variable(&query.namespace, &path);
    if !is_allowed && !servers.conduct.hides_denied_variables {
        return Err(Problem::status(FailureKind::VariableDenied, 403, "Permission denied"));
    }
    let first =
        servers.variables_under(&query.namespace, &path).first().map(|position| Variable::new(servers, *position));
    match first.filter(|variable| is_allowed && variable.stored().path == path) {
        Some(variable) => Ok(Data::of(variable.items(), Entry::NomadVariable(variable.position))),
        None if blocks => Err(Problem::Blocked),
        None => Ok(Data::bare(Value::Nil)),
    }
}

#[inline(never)]
pub(crate) fn fetch_list(servers: &Servers, access: &Access, query: &VariableQuery) -> Answer {
    check_region(servers, &query.region)?;
    let candidates = match query.namespace.as_str() {
        "*" => servers.variables(),
        namespace => servers.variables_under(namespace, &query.path),
    };
    let is_listed = |position: &usize| {
        let variable = &servers.stores.nomad.variables[*position];
        variable.path.starts_with(&query.path) && access.allows_variable(variable.namespace(), &variable.path)
    };
    let positions: Vec<_> = candidates.iter().copied().filter(is_listed).collect();
    let list = Value::list(&VAR_METAS, positions.iter().map(|position| Variable::new(servers, *position).metadata()));
    Ok(Data::new(list, move || positions.iter().copied().map(Entry::NomadVariable).collect()))
}
