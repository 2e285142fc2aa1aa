//! Reads that succeed and find nothing.

use wadi_reads::{Dependency, HealthQuery, Read};
use wadi_stores::Entry;
use wadi_template::syntax::Node;

use super::unanswered::{MISSPELT_PATH, OTHER_STORE};
use crate::explain::problem::words::{code, counted, did_you_mean, listed, nearest};
use crate::explain::problem::{Finding, MAX_PER_CHECK, problems};
use crate::explain::template::view::{Asked, PassView, WrittenTemplate};

problems! {
    /// `service` lists only instances whose checks pass. `"name|any"` lists them all.
    UNHEALTHY = "service-unhealthy", template(r#"{{ range service "cache" }}{{ .Address }}{{ end }}"#);

    /// What stands before the last dot of a service's name is taken for a tag.
    SERVICE_TAG = "service-tag", template(r#"{{ range service "v9.web" }}{{ .Address }}{{ end }}"#);

    /// `ls` lists only the keys right inside a folder. `tree` also lists those further down.
    KEYS_DEEPER = "keys-deeper-down", template(r#"{{ range ls "teams" }}{{ .Key }}{{ end }}"#);

    /// A list from a store is empty, so the loop over it writes nothing.
    pub(crate) EMPTY_LIST = "empty-list", template(r#"{{ range service "billing" }}{{ .Address }}{{ end }}"#);
}

/// An optional key is often absent by design, so it is compared only with the keys this near to it in order.
const NEIGHBOURS: usize = 200;

fn is_empty(read: &Read) -> bool {
    read.value.as_list().is_some_and(|list| list.is_empty())
}

/// Whether the read gave an empty list, or went on without its key.
pub(crate) fn found_nothing(template: WrittenTemplate<'_>, read: &Read) -> bool {
    match &*read.dependency {
        Dependency::Key { key, blocks: false, .. } => !template.scenario().stores.consul.kv.contains_key(key),
        _ => is_empty(read),
    }
}

pub(crate) fn reads(view: PassView<'_>) -> Vec<Finding> {
    let candidates = view.pass.reads.iter().filter(|read| found_nothing(view.template, read)).take(5 * MAX_PER_CHECK);
    // In a loop, some turns may well find nothing.
    let never_finds = |one: &&Read| {
        view.pass.reads.iter().all(|other| other.span != one.span || is_empty(other) || std::ptr::eq(other, *one))
    };
    let has_else = |one: &Read| {
        let node = view.outline.command_at(one.span).map(|site| &view.outline.bodies[site.body].nodes[site.node]);
        matches!(node, Some(Node::Block(block)) if block.otherwise.is_some())
    };
    let explain = |one| read(view, one).map(|finding| if has_else(one) { finding.sure(false) } else { finding });
    candidates.filter(never_finds).filter_map(explain).take(MAX_PER_CHECK).collect()
}

/// That a read found nothing, and why if that shows.
pub(crate) fn read<'a>(view: PassView<'a>, read: &'a Read) -> Option<Finding> {
    use Dependency::{Health, KeyList, NomadService, VariableList, VaultList};
    let asked = Asked::new(view, read);
    let is_list = matches!(
        *read.dependency,
        Health(_) | KeyList { .. } | NomadService { .. } | VariableList(_) | VaultList { .. }
    );
    cause(asked).or_else(|| {
        let (title, help) = (
            format!("{} finds nothing", code(view.of(read.span))),
            "The store has no entry that matches. That is not an error, and the list is empty.",
        );
        is_list.then(|| EMPTY_LIST.at(read.span, title, help).sure(false).repair(asked.creation("an entry")))
    })
}

pub(crate) fn cause(asked: Asked<'_>) -> Option<Finding> {
    match &*asked.read.dependency {
        Dependency::Key { key, .. } => near_key(asked, key),
        _ if !asked.may_search() => None,
        Dependency::Health(query) if !query.connect => consul_service(asked, query),
        Dependency::NomadService { name, tag, .. } => nomad_service(asked, name, tag),
        Dependency::KeyList { prefix, .. } => keys(asked, prefix),
        Dependency::VaultList { path } => secrets(asked, path),
        _ => None,
    }
}

/// The causes that both catalogs share. `instances` gives the name and the tags of each.
fn wrong_name<'s>(
    asked: Asked<'_>,
    name: &str,
    tag: &str,
    instances: impl Iterator<Item = (&'s String, &'s Vec<String>)> + Clone,
) -> Option<Finding> {
    let (span, whole) = (asked.read.span, format!("{tag}.{name}"));
    let names = instances.clone().map(|(name, _)| name);
    if names.clone().any(|other| *other == whole) {
        let title = format!("{} is read as the service {} with the tag {}", code(&whole), code(name), code(tag));
        let help = "What stands before the last dot is taken for a tag, so a service with a dot in its name is never found. Rename the service.";
        return Some(SERVICE_TAG.at(span, title, help));
    }
    if names.clone().any(|other| other == name) {
        let tags = instances.filter(|(other, _)| *other == name).flat_map(|(_, tags)| tags);
        return wrong_tag(asked, name, tag, tags.collect());
    }
    let meant = nearest(name, names)?;
    Some(misspelt_list(asked, format!("There is no service {}", code(name)), name, meant))
}

/// `tags` are those that the service's instances have.
fn wrong_tag(asked: Asked<'_>, name: &str, tag: &str, mut tags: Vec<&String>) -> Option<Finding> {
    if tag.is_empty() || tags.iter().any(|other| *other == tag) {
        return None;
    }
    tags.sort();
    tags.dedup();
    let (meant, known) = (nearest(tag, &tags), if tags.is_empty() { "no tags".into() } else { listed(&tags) });
    let title = format!("No instance of {} has the tag {}", code(name), code(tag));
    let help = format!("Its instances have {known}.{}", did_you_mean(meant));
    let repair = meant.and_then(|meant| asked.rewrite(&format!("{tag}.{name}"), &format!("{meant}.{name}")));
    Some(
        SERVICE_TAG
            .at(asked.read.span, title, help)
            .sure(meant.is_some())
            .repair(repair)
            .repair(asked.creation("an instance with the tag")),
    )
}

fn misspelt_list(asked: Asked<'_>, title: String, written: &str, meant: &str) -> Finding {
    let help = format!("The list is empty.{}", did_you_mean(Some(meant)));
    MISSPELT_PATH.at(asked.read.span, title, help).repair(asked.rewrite(written, meant))
}

fn consul_service(asked: Asked<'_>, HealthQuery { name, tag, filters, .. }: &HealthQuery) -> Option<Finding> {
    let (stores, span) = (asked.stores(), asked.read.span);
    let matching = || {
        stores
            .consul
            .services
            .iter()
            .enumerate()
            .filter(|(_, service)| service.name == *name && (tag.is_empty() || service.tags.contains(tag)))
    };
    if let Some((position, service)) = matching().next().filter(|_| *filters == ["passing"] || filters.is_empty()) {
        let help = format!(
            "It has {}, such as one that is {}, and `service` lists only those whose checks pass. A service that needs its peers in \
             order to become healthy has to ask for {}.",
            counted(matching().count(), "instance"),
            service.status.name(),
            code(format!("{name}|any"))
        );
        let finding = UNHEALTHY
            .at(span, format!("No instance of {} is healthy", code(name)), help)
            .pointer(Entry::ConsulService(position).pointer());
        return Some(finding.repair(asked.rewrite(name, &format!("{name}|any"))));
    }
    let in_nomad = stores.nomad.services.iter().position(|service| service.name == *name);
    match in_nomad.filter(|_| stores.consul.services.iter().all(|service| service.name != *name)) {
        Some(position) => {
            let finding = OTHER_STORE.at(
                span,
                format!("{} is registered in Nomad, not in Consul", code(name)),
                "`service` asks Consul, and `nomadService` asks Nomad.",
            );
            Some(finding.pointer(Entry::NomadService(position).pointer()).repair(asked.call_instead("nomadService")))
        }
        None => {
            wrong_name(asked, name, tag, stores.consul.services.iter().map(|service| (&service.name, &service.tags)))
        }
    }
}

fn nomad_service(asked: Asked<'_>, name: &str, tag: &str) -> Option<Finding> {
    let (stores, span, namespace) = (asked.stores(), asked.read.span, asked.view.template.namespace());
    let own = stores.nomad.services.iter().filter(|service| service.namespace() == namespace);
    if own.clone().all(|service| service.name != name) {
        if let Some(position) = stores.consul.services.iter().position(|service| service.name == name) {
            let help = "`nomadService` asks Nomad, and `service` asks Consul. A `service` block registers in Consul unless it sets `provider = \"nomad\"`.";
            let finding = OTHER_STORE.at(span, format!("{} is registered in Consul, not in Nomad", code(name)), help);
            return Some(
                finding.pointer(Entry::ConsulService(position).pointer()).repair(asked.call_instead("service")),
            );
        }
        if let Some(position) = stores.nomad.services.iter().position(|service| service.name == name) {
            let finding = OTHER_STORE.at(
                span,
                format!("{} is in another namespace", code(name)),
                "A task sees only the Nomad services of its own namespace.",
            );
            return Some(finding.pointer(Entry::NomadService(position).pointer()));
        }
    }
    wrong_name(asked, name, tag, own.map(|service| (&service.name, &service.tags)))
}

fn keys(asked: Asked<'_>, prefix: &str) -> Option<Finding> {
    let (consul, span, bare) = (&asked.stores().consul, asked.read.span, prefix.trim_matches('/'));
    let folder = format!("{bare}/");
    if let Some((deeper, _)) = consul.keys_under(&folder).find(|(key, _)| !key.ends_with('/')) {
        let help = format!(
            "`ls` lists only the keys right inside a folder, and this one has only deeper ones, such as {}. `tree` lists those too.",
            code(deeper)
        );
        let tree =
            if asked.head.and_then(|head| asked.view.callee(head)) == Some("safeLs") { "safeTree" } else { "tree" };
        let finding = KEYS_DEEPER.at(span, format!("{} has no keys of its own", code(bare)), help);
        return Some(finding.pointer(Entry::ConsulKey(deeper.clone()).pointer()).repair(asked.call_instead(tree)));
    }
    let title = format!("Consul has no folder {}", code(bare));
    if let Some((sentence, entry)) = asked.elsewhere(bare) {
        return Some(OTHER_STORE.at(span, title, sentence).pointer(entry.pointer()));
    }
    let depth = bare.split('/').count();
    let mut folders: Vec<_> =
        consul.kv.keys().filter_map(|key| Some(&key[..key.match_indices('/').nth(depth - 1)?.0])).collect();
    folders.dedup();
    Some(misspelt_list(asked, title, bare, nearest(bare, folders)?))
}

/// `keyOrDefault` or `keyExists`, which hide a slip in the key.
fn near_key(asked: Asked<'_>, key: &str) -> Option<Finding> {
    let keys = &asked.stores().consul.kv;
    if !asked.view.template.explainer.effort.affords_search(keys.len().min(2 * NEIGHBOURS)) {
        return None;
    }
    let first = keys.range(..key.to_owned()).rev().take(NEIGHBOURS).last().map_or(key, |(first, _)| first);
    let neighbours = keys
        .range(first.to_owned()..)
        .take(2 * NEIGHBOURS)
        .map(|(neighbour, _)| neighbour)
        .filter(|it| !it.starts_with('/'));
    let meant = nearest(key, neighbours).filter(|_| !keys.contains_key(key))?;
    let finding = MISSPELT_PATH.at(
        asked.read.span,
        format!("Consul has no key {}", code(key)),
        format!(
            "That is not an error for this function, so the template renders without the key.{}",
            did_you_mean(Some(meant))
        ),
    );
    Some(finding.sure(false).pointer(Entry::ConsulKey(meant.clone()).pointer()).repair(asked.rewrite(key, meant)))
}

fn secrets(asked: Asked<'_>, path: &str) -> Option<Finding> {
    let (mount, _) = path.split_once("/data/").or(path.strip_suffix("/data").map(|mount| (mount, "")))?;
    let help = "KV version 2 lists secrets under `metadata/`, and reads them under `data/`. `secrets` adds `metadata/` by itself.";
    let repair = asked.rewrite(&format!("{mount}/data"), &format!("{mount}/metadata"));
    Some(MISSPELT_PATH.at(asked.read.span, "Nothing is listed under `data/`", help).repair(repair))
}
