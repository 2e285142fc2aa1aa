//! Reads that never get their data.

use wadi_reads::{Dependency, FailureKind, Problem, Read, ReadState, VariableQuery};
use wadi_scenario::PatchOperation;
use wadi_stores::pointer::Token;
use wadi_stores::{Entry, REGION};

use super::access;
use super::stored_names;
use super::{empty_results, vault};
use crate::explain::problem::stored_paths;
use crate::explain::problem::words::{code, listed, nearest};
use crate::explain::problem::{Finding, MAX_PER_CHECK, Repair, limits, problems};
use crate::explain::template::syntax::wrong_language;
use crate::explain::template::view::outline::Purpose;
use crate::explain::template::view::{Asked, PassView, placeholder};
use crate::run::template::MAX_PASSES;

problems! {
    /// `key` waits until the key exists, so the task stays pending for ever. `keyOrDefault` and `keyExists` do not wait.
    MISSING_KEY = "missing-key", template(r#"{{ key "shop/banner" }}"#);

    /// `nomadVar` waits until the variable exists, so the `else` branch of its `with` never runs. `nomadVarExists` does not wait.
    MISSING_VARIABLE = "missing-variable", template(r#"{{ with nomadVar "shared/smtp" }}{{ .host }}{{ end }}"#);

    /// The store has nothing at this path, but has something at one much like it.
    pub(super) MISSPELT_PATH = "misspelt-path", template(r#"{{ key "app/nmae" }}"#);

    /// The path is a folder, which has no value of its own.
    pub(super) FOLDER_READ = "folder-read", template(r#"{{ key "app" }}"#);

    /// The data is in Consul, Vault or Nomad, but the function asks another of them.
    pub(super) OTHER_STORE = "data-in-another-store", template(r#"{{ range service "db" }}{{ .Address }}{{ end }}"#);

    /// `safeLs`, `safeTree` and `nomadVarListSafe` wait until their list has something in it.
    EMPTY_SAFE_LIST = "empty-safe-list", template(r#"{{ range safeLs "shop" }}{{ .Key }}{{ end }}"#);

    /// What follows `@` in a path names a datacenter, or a namespace and region. The mock cluster has the task's own, and the datacenters that its entries name.
    AT_SIGN = "at-sign-in-path", template(r#"{{ key "app/name@east" }}"#);

    /// A server refuses the read, for a reason that has no more particular code.
    READ_FAILED = "read-failed", template(r#"{{ key "app/name?ns=team" }}"#);
}

/// Of the entries in a folder, this many are counted.
pub(super) const MAX_IN_FOLDER: usize = 100;

/// One error for each place that waits in vain, those that kill the task first.
pub(crate) fn explain(view: PassView<'_>) -> Vec<Finding> {
    let mut unanswered: Vec<(&Read, &Problem)> = Vec::new();
    for (read, problem) in view.template.run().into_iter().flat_map(|run| run.unanswered(view.pass)) {
        if unanswered.len() < 5 * MAX_PER_CHECK
            && unanswered.iter().all(|(other, _)| other.span != read.span && other.dependency != read.dependency)
        {
            unanswered.push((read, problem));
        }
    }
    unanswered
        .sort_by_key(|(_, problem)| (matches!(problem, Problem::Blocked), matches!(problem, Problem::MockMissing(_))));
    unanswered.into_iter().take(MAX_PER_CHECK).map(|(read, problem)| in_vain(Asked::new(view, read), problem)).collect()
}

fn in_vain(asked: Asked<'_>, problem: &Problem) -> Finding {
    let Asked { view, read, .. } = asked;
    let errors = view.template.dialect.errors;
    let unexpanded = asked
        .query()
        .and_then(|query| wrong_language::in_string(view, query).or_else(|| stored_names::explain(view, query)));
    let (mut finding, message) = match problem {
        Problem::Blocked => {
            (unexpanded.unwrap_or_else(|| blocked(asked)), (errors.waiting)(&[read.dependency.to_string()]))
        }
        Problem::Failed(failure) => {
            let particular = unexpanded.or_else(|| vault::explain(asked, &failure.kind));
            (particular.unwrap_or_else(|| refused(asked, &failure.kind)), (errors.read)(&failure.message))
        }
        Problem::MockMissing(mock) => {
            return limits::mock_missing(read.span, &mock.what, mock.entry.pointer(), placeholder::entry(view, read));
        }
    };
    finding.diagnostic.message = Some(message);
    finding
}

fn blocked(asked: Asked<'_>) -> Finding {
    match &*asked.read.dependency {
        Dependency::Key { key, .. } => missing_key(asked, key),
        Dependency::Variable { query, .. } => {
            let run = asked.view.template.run();
            run.and_then(|run| access::hidden(asked.read.span, query, &run.task.access))
                .unwrap_or_else(|| missing_variable(asked, query))
        }
        _ => {
            let help = "`safeLs`, `safeTree` and `nomadVarListSafe` wait until their list has an entry, so the task stays pending for ever.";
            let finding = || EMPTY_SAFE_LIST.at(asked.read.span, "This list is empty, and the task waits for it", help);
            empty_results::cause(asked)
                .unwrap_or_else(|| finding().absent(asked.read.dependency.to_string()))
                .repair(asked.creation("an entry"))
        }
    }
}

fn missing_key(asked: Asked<'_>, key: &str) -> Finding {
    let (consul, span, folder) = (&asked.stores().consul, asked.read.span, format!("{}/", key.trim_end_matches('/')));
    let title = format!("Consul has no key {}", code(key));
    const WAITS: &str = "`key` waits until the key exists, so the task stays pending for ever.";
    let inside: Vec<_> = consul.keys_under(&folder).map(|(key, _)| key).take(MAX_IN_FOLDER).collect();
    let may_search = asked.may_search();
    let finding = if !inside.is_empty() {
        let help = format!("{WAITS} The folder holds {}, which `ls` and `tree` list.", listed(&inside));
        let only = if let [only] = inside[..] { asked.rewrite(key, only) } else { None };
        FOLDER_READ.at(span, format!("{} is a folder, not a key", code(key)), help).repair(only)
    } else if let Some(unreachable) = stored_paths::key_behind_slash(consul, key) {
        unreachable.moved_to(span)
    } else if let Some((sentence, entry)) = may_search.then(|| asked.elsewhere(key)).flatten() {
        OTHER_STORE.at(span, title, format!("{sentence} {WAITS}")).pointer(entry.pointer())
    } else if let Some(meant) =
        may_search.then(|| nearest(key, consul.kv.keys().filter(|other| !other.starts_with('/')))).flatten()
    {
        let finding = MISSPELT_PATH.at(span, title, format!("{WAITS} Did you mean {}?", code(meant)));
        finding.pointer(Entry::ConsulKey(meant.clone()).pointer()).repair(asked.rewrite(key, meant))
    } else {
        let fallback =
            asked.query().filter(|query| query.argument.is_some()).and_then(|_| asked.call_instead("keyOrDefault"));
        let finding = MISSING_KEY.at(span, title, format!("{WAITS} `keyOrDefault` and `keyExists` do not wait."));
        finding.absent(format!("Consul key {key}")).repair(fallback.map(|repair| repair.insert(span.end, " \"\"")))
    };
    finding.repair(asked.creation("the key"))
}

fn missing_variable(asked: Asked<'_>, VariableQuery { path, namespace, .. }: &VariableQuery) -> Finding {
    let (may_search, span) = (asked.may_search(), asked.read.span);
    let variables = if may_search { &asked.stores().nomad.variables[..] } else { &[] };
    let title = format!("Nomad has no variable {}", code(path));
    const WAITS: &str = "`nomadVar` waits until the variable exists, so the task stays pending for ever, and an `else` branch never runs.";
    let own = || variables.iter().filter(|it| it.namespace() == namespace && stored_paths::is_storable(&it.path));
    let as_item = path
        .rsplit_once('/')
        .filter(|(parent, item)| own().any(|variable| variable.path == *parent && variable.items.contains_key(*item)));
    let folder = format!("{path}/");
    let inside: Vec<_> =
        own().map(|variable| &variable.path).filter(|other| other.starts_with(&folder)).take(MAX_IN_FOLDER).collect();
    let meant = nearest(path, own().map(|variable| &variable.path)).filter(|_| inside.is_empty());
    let finding = if let Some(unstorable) = stored_paths::unstorable(path).filter(|_| meant.is_none()) {
        return unstorable.moved_to(span);
    } else if let Some(unreachable) = stored_paths::variable_behind_slash(variables, path) {
        return unreachable.moved_to(span);
    } else if let Some(other) = variables.iter().find(|variable| variable.path == *path) {
        let help = format!(
            "It exists in the namespace {}, and the task looks in {}. {WAITS}",
            code(other.namespace()),
            code(namespace)
        );
        MISSPELT_PATH.at(span, title, help).repair(asked.rewrite(path, &format!("{path}@{}", other.namespace())))
    } else if let Some((parent, item)) = as_item {
        let help = format!(
            "{} is an item of {}. Read that variable, and take the item as a field. {WAITS}",
            code(item),
            code(parent)
        );
        MISSPELT_PATH.at(span, title, help).repair(asked.rewrite(path, parent))
    } else if let Some((sentence, entry)) = may_search.then(|| asked.elsewhere(path)).flatten() {
        OTHER_STORE.at(span, title, format!("{sentence} {WAITS}")).pointer(entry.pointer())
    } else if let Some(meant) = meant {
        MISSPELT_PATH
            .at(span, title, format!("{WAITS} Did you mean {}?", code(meant)))
            .repair(asked.rewrite(path, meant))
    } else if !inside.is_empty() {
        let only = if let [only] = inside[..] { asked.rewrite(path, only) } else { None };
        FOLDER_READ.at(span, title, format!("There are variables below it: {}. {WAITS}", listed(&inside))).repair(only)
    } else {
        MISSING_VARIABLE
            .at(span, title, format!("{WAITS} `nomadVarExists` does not wait."))
            .absent(format!("Nomad variable {path}"))
            .repair(guard_with_exists(asked))
    };
    finding.repair(asked.creation("the variable"))
}

/// Turns `with nomadVar "p"` into `with and (nomadVarExists "p") (nomadVar "p")`, whose `else` can be reached.
fn guard_with_exists(asked: Asked<'_>) -> Option<Repair> {
    let (head, query) = (asked.head?, asked.query().filter(|query| query.argument.is_some())?);
    let Purpose::Block(_) = head.purpose else { return None };
    let test = format!("and (nomadVarExists {}) (", asked.view.of(query.span()));
    Some(Repair::new("Test it with `nomadVarExists` first").wrap(asked.read.span, test, ")"))
}

fn refused(asked: Asked<'_>, kind: &FailureKind) -> Finding {
    let span = asked.read.span;
    match (kind, &*asked.read.dependency) {
        (FailureKind::UnknownDatacenter(name), Dependency::Key { key, .. })
            if asked.stores().consul.kv.contains_key(&format!("{key}@{name}")) =>
        {
            let help = "What follows `@` always names a datacenter, and cannot be escaped. Reach this key through `ls` or `tree`, or rename it.";
            AT_SIGN
                .at(span, format!("{} is taken for a datacenter", code(format!("@{name}"))), help)
                .pointer(Entry::ConsulKey(format!("{key}@{name}")).pointer())
        }
        (FailureKind::UnknownDatacenter(name), _) => {
            let help =
                "What follows `@` names a datacenter. This is not the task's own, and no entry in Consul names it.";
            let local = asked.rewrite(&format!("@{name}"), "").map(|repair| repair.titled("Use the local datacenter"));
            let added =
                PatchOperation::Add { path: "/stores/consul/datacenters/-".into(), value: name.as_str().into() };
            let finding = AT_SIGN.at(span, format!("There is no datacenter {}", code(name)), help).repair(local);
            finding.repair(Repair::new(format!("Add the datacenter {}", code(name))).patch([added]))
        }
        (FailureKind::UnknownRegion(name), _) => {
            let help =
                "What follows `@` names a namespace or a region, and the mock cluster has only the task's own region.";
            let own = asked.view.template.env().get("NOMAD_REGION").map_or(REGION, String::as_str);
            AT_SIGN.at(span, format!("There is no region {}", code(name)), help).repair(asked.rewrite(name, own))
        }
        (FailureKind::VariableDenied, _) => {
            let own = asked.view.template.run().and_then(|run| run.task.access.variable_paths.as_deref());
            access::denied(span, own.unwrap_or_default())
        }
        (FailureKind::ConsulNamespace, _) => READ_FAILED.at(
            span,
            "This Consul has no namespaces",
            "Only Consul Enterprise has namespaces, and the mock is the community edition.",
        ),
        (FailureKind::Folder, _) => FOLDER_READ.at(
            span,
            "This is a folder, not a file",
            "`file` reads a single file. Give it the path of a file in this folder.",
        ),
        (_, Dependency::File { path }) if !asked.view.template.dialect.has_tasks() => {
            let help = "`file` reads any path of the machine, and the scenario's other files stand in for those. Vault Agent \
                        tries again for ever while this one is absent.";
            let add = PatchOperation::Add {
                path: format!("/files/{}", Token(path.trim_start_matches('/'))),
                value: "".into(),
            };
            READ_FAILED
                .at(span, format!("There is no file {}", code(path)), help)
                .repair(Repair::new("Add the file").patch([add]))
        }
        _ => READ_FAILED.at(
            span,
            "The server refuses this read",
            "Nomad tries again for some minutes and then kills the task. Check the path and its parameters.",
        ),
    }
}

pub(crate) fn unsettled(view: PassView<'_>) -> Finding {
    let newest = view.pass.reads.iter().rfind(|read| read.state == ReadState::Pending);
    let help = "Every pass asks for data that no pass before it asked for, so the template never finishes. Look for a path \
                that is built from the result of the last read.";
    let title = format!("Wadi stopped after {MAX_PASSES} passes");
    limits::LIMIT_EXCEEDED.at(newest.map(|read| read.span).unwrap_or_default(), title, help)
}
