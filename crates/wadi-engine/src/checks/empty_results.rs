//! Reads that succeed and find nothing.

use wadi_reads::{Dependency, HealthQuery, Read};
use wadi_scenario::PatchOperation;
use wadi_stores::Entry;
use wadi_stores::pointer::Token;
use wadi_template::Value;
use wadi_template::strconv::quote;
use wadi_template::syntax::Node;

use super::absent_data::{Asked, MISSPELT_PATH, OTHER_STORE};
use super::outline::Site;
use super::scene::Scene;
use super::{MAX_PER_CHECK, wrong_language};
use crate::problem::words::{code, counted, did_you_mean, listed, nearest};
use crate::problem::{Finding, Repair, problems};

problems! {
    /// `service` lists only instances whose checks pass. `"name|any"` lists them all.
    UNHEALTHY = "service-unhealthy", template(r#"{{ range service "cache" }}{{ .Address }}{{ end }}"#);

    /// What stands before the last dot of a service's name is taken for a tag.
    SERVICE_TAG = "service-tag", template(r#"{{ range service "v9.web" }}{{ .Address }}{{ end }}"#);

    /// `ls` lists only the keys right inside a folder. `tree` also lists those further down.
    KEYS_DEEPER = "keys-deeper-down", template(r#"{{ range ls "teams" }}{{ .Key }}{{ end }}"#);

    /// A list from a store is empty, so the loop over it writes nothing.
    EMPTY_LIST = "empty-list", template(r#"{{ range service "billing" }}{{ .Address }}{{ end }}"#);

    /// `env` gives an empty string for a name that is not set, and one much like this name is.
    MISSPELT_ENV = "misspelt-env", template(r#"{{ env "NOMAD_JOB" }}"#);

    /// `env "meta.x"` reads the node's meta. The meta of the job, group and task is in `NOMAD_META_x`.
    META_SOURCE = "meta-source", with_env(r#"{{ env "meta.tier" }}"#, "NOMAD_META_tier", "gold");

    /// `env` gives an empty string for a name that is not set, and `mustEnv` fails.
    UNSET_ENV = "unset-env", template(r#"{{ env "DATABASE_URL" }}"#);
}

pub(super) fn reads(scene: Scene<'_>) -> Vec<Finding> {
    let is_empty = |read: &Read| matches!(&read.value, Value::List(list) if list.is_empty());
    let is_fallback = |read: &Read| matches!(*read.dependency, Dependency::Key { blocks: false, .. });
    let candidates = scene.pass.reads.iter().filter(|read| is_empty(read) || is_fallback(read)).take(5 * MAX_PER_CHECK);
    // In a loop, some turns may well find nothing.
    let never_finds = |one: &&Read| {
        scene.pass.reads.iter().all(|other| other.span != one.span || is_empty(other) || std::ptr::eq(other, *one))
    };
    let has_else = |one: &Read| {
        let node = scene.outline.command_at(one.span).map(|site| &scene.outline.bodies[site.body].nodes[site.node]);
        matches!(node, Some(Node::Block(block)) if block.otherwise.is_some())
    };
    let explain = |one| read(scene, one).map(|finding| if has_else(one) { finding.sure(false) } else { finding });
    candidates.filter(never_finds).filter_map(explain).take(MAX_PER_CHECK).collect()
}

/// That a read found nothing, and why if that shows.
pub(super) fn read<'a>(scene: Scene<'a>, read: &'a Read) -> Option<Finding> {
    use Dependency::{Health, KeyList, NomadService, VariableList, VaultList};
    let asked = Asked::new(scene, read);
    let is_list = matches!(
        *read.dependency,
        Health(_) | KeyList { .. } | NomadService { .. } | VariableList(_) | VaultList { .. }
    );
    cause(asked).or_else(|| {
        let (title, help) = (
            format!("{} finds nothing", code(scene.of(read.span))),
            "The store has nothing that matches, which is no error.",
        );
        is_list.then(|| EMPTY_LIST.at(read.span, title, help).sure(false).repair(asked.creation("an entry")))
    })
}

pub(super) fn cause(asked: Asked<'_>) -> Option<Finding> {
    match &*asked.read.dependency {
        Dependency::Health(query) if !query.connect => consul_service(asked, query),
        Dependency::NomadService { name, tag, .. } => nomad_service(asked, name, tag),
        Dependency::KeyList { prefix, .. } => keys(asked, prefix),
        Dependency::Key { key, .. } => near_key(asked, key),
        Dependency::VaultList { path } => secrets(asked, path),
        _ => None,
    }
}

/// The causes that both catalogs share. `services` gives each instance's name and tags.
fn wrong_name<'s>(
    asked: Asked<'_>,
    name: &str,
    tag: &str,
    services: impl Iterator<Item = (&'s String, &'s Vec<String>)> + Clone,
) -> Option<Finding> {
    let (span, whole) = (asked.read.span, format!("{tag}.{name}"));
    if services.clone().any(|(other, _)| *other == whole) {
        let help = "What stands before the last dot is taken for a tag, so a service with a dot in its name is never found. Rename the service.";
        return Some(SERVICE_TAG.at(
            span,
            format!("{} is read as the service {} with the tag {}", code(&whole), code(name), code(tag)),
            help,
        ));
    }
    let mut tags: Vec<_> = services.clone().filter(|(other, _)| *other == name).flat_map(|(_, tags)| tags).collect();
    tags.sort();
    tags.dedup();
    if services.clone().any(|(other, _)| other == name) {
        let meant = nearest(tag, &tags);
        let help = format!(
            "Its instances have {}.{}",
            if tags.is_empty() { "no tags".into() } else { listed(&tags) },
            did_you_mean(meant)
        );
        let finding = SERVICE_TAG.at(span, format!("No instance of {} has the tag {}", code(name), code(tag)), help);
        let repair = meant.and_then(|meant| asked.rewrite(&whole, &format!("{meant}.{name}")));
        return (!tag.is_empty() && !tags.iter().any(|other| *other == tag))
            .then(|| finding.sure(meant.is_some()).repair(repair));
    }
    let meant = nearest(name, services.map(|(name, _)| name))?;
    let finding = MISSPELT_PATH.at(
        span,
        format!("There is no service {}", code(name)),
        format!("The list is empty.{}", did_you_mean(Some(meant))),
    );
    Some(finding.repair(asked.rewrite(name, meant)))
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
    let (stores, span, namespace) = (asked.stores(), asked.read.span, &asked.scene.subject.task.access.namespace);
    let own = stores.nomad.services.iter().filter(|service| service.namespace() == namespace);
    if own.clone().all(|service| service.name != name) {
        if let Some(position) = stores.consul.services.iter().position(|service| service.name == name) {
            let help =
                "`nomadService` asks Nomad, and `service` asks Consul, which is a `service` block's default provider.";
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
            if asked.head.and_then(|head| asked.scene.callee(head)) == Some("safeLs") { "safeTree" } else { "tree" };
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
    let meant = nearest(bare, folders)?;
    Some(
        MISSPELT_PATH
            .at(span, title, format!("The list is empty.{}", did_you_mean(Some(meant))))
            .repair(asked.rewrite(bare, meant)),
    )
}

/// `keyOrDefault` or `keyExists`, which hide a slip in the key.
fn near_key(asked: Asked<'_>, key: &str) -> Option<Finding> {
    let keys = &asked.stores().consul.kv;
    let meant = nearest(key, keys.keys().filter(|_| !keys.contains_key(key)))?;
    let finding = MISSPELT_PATH.at(
        asked.read.span,
        format!("Consul has no key {}", code(key)),
        format!("The template goes on without it.{}", did_you_mean(Some(meant))),
    );
    Some(finding.sure(false).pointer(Entry::ConsulKey(meant.clone()).pointer()).repair(asked.rewrite(key, meant)))
}

fn secrets(asked: Asked<'_>, path: &str) -> Option<Finding> {
    let (mount, _) = path.split_once("/data/").or(path.strip_suffix("/data").map(|mount| (mount, "")))?;
    let help = "KV version 2 lists secrets under `metadata/`, and reads them under `data/`. `secrets` adds the right one by itself.";
    let repair = asked.rewrite(&format!("{mount}/data"), &format!("{mount}/metadata"));
    Some(MISSPELT_PATH.at(asked.read.span, "Nothing is listed under `data/`", help).repair(repair))
}

pub(super) fn environment<'a>(scene: Scene<'a>, site: Site<'a>) -> Option<Finding> {
    let is_env = site.argument.is_none() && site.command().callee().is_some_and(|callee| callee.function.name == "env");
    let is_plain = |site: &Site<'a>| {
        scene.outline.inputs(*site).into_iter().all(|name| wrong_language::in_string(scene, name).is_none())
    };
    let finding =
        unset_variable(scene, Some(site).filter(|site| is_env && scene.value(*site).is_some() && is_plain(site))?)?;
    match (scene.outline.is_tested(site), finding.diagnostic.code == UNSET_ENV.0) {
        (true, true) => None,
        (true, false) => Some(finding.sure(false)),
        (false, _) => Some(finding),
    }
}

/// The call of `env` or `mustEnv` at `head` asks for a name that is not set.
pub(super) fn unset_variable<'a>(scene: Scene<'a>, head: Site<'a>) -> Option<Finding> {
    let (env, argument) = (&scene.subject.task.env, *scene.outline.inputs(head).first()?);
    let name = scene.value(argument)?.as_str()?.lossy().into_owned();
    if env.contains_key(&name) {
        return None;
    }
    let (span, title) = (argument.span(), format!("{} is not set", code(&name)));
    let renamed = |meant: &str| {
        argument.operand.is_literal().then(|| Repair::new(format!("Use {}", code(meant))).replace(span, quote(meant)))
    };
    let other_meta = [("meta.", "NOMAD_META_"), ("NOMAD_META_", "meta."), ("node.meta.", "meta."), ("", "NOMAD_META_")];
    let other_meta = other_meta
        .iter()
        .filter_map(|(from, to)| Some([to, name.strip_prefix(from)?].concat()))
        .find(|other| env.contains_key(other));
    if let Some(meant) = other_meta {
        let help = format!(
            "`meta.x` is the node's meta, and `NOMAD_META_x` that of the job, group and task.{}",
            did_you_mean(Some(&meant))
        );
        return Some(META_SOURCE.at(span, title, help).repair(renamed(&meant)));
    }
    let unwrapped = name.trim_start_matches(['$', '{']).trim_end_matches('}');
    let variants = [
        unwrapped.to_owned(),
        format!("attr.{name}"),
        format!("node.{name}"),
        format!("NOMAD_{name}"),
        format!("{name}_NAME"),
    ];
    let help = "`env` gives an empty string for a name that is not set. It sees the task's variables and the node's attributes, but not \
                the client's own environment, nor what another template sets.";
    Some(
        match variants.into_iter().find(|other| env.contains_key(other)).or_else(|| nearest(&name, env.keys()).cloned())
        {
            Some(meant) => {
                MISSPELT_ENV.at(span, title, format!("{help}{}", did_you_mean(Some(&meant)))).repair(renamed(&meant))
            }
            None => {
                let set = PatchOperation::Add {
                    path: format!("/env/{}", Token(&name)),
                    value: super::placeholder::text(scene, head, &name).into(),
                };
                // A node has many more attributes than the mock one, and a bare template does not show its job's ports and meta.
                let sure = name.starts_with("NOMAD_") && scene.subject.scenario.mode != wadi_scenario::Mode::Template;
                UNSET_ENV.at(span, title, help).sure(sure).repair(Repair::new("Set it in the scenario").patch([set]))
            }
        },
    )
}
