//! The mock node that every task runs on.

use std::collections::BTreeMap;

use wadi_scenario::Placement;

use crate::Job;
use crate::condition::Condition;

const DATACENTER: &str = "dc1";
const NAME: &str = "node-1";
pub(crate) const REGION: &str = "global";
pub(crate) const ADDRESS_ATTRIBUTE: &str = "unique.network.ip-address";
pub(crate) const MEGAHERTZ_PER_CORE: i64 = 2500;
/// What a task gets unless it asks, in megahertz and megabytes.
pub(crate) const DEFAULT_CPU: i64 = 100;
pub(crate) const DEFAULT_MEMORY: i64 = 300;

const ATTRIBUTES: [(&str, &str); 16] = [
    ("cpu.arch", "amd64"),
    ("cpu.frequency", "2500"),
    ("cpu.numcores", "4"),
    ("cpu.totalcompute", "10000"),
    ("driver.docker", "1"),
    ("driver.docker.bridge_ip", "172.17.0.1"),
    ("driver.exec", "1"),
    ("kernel.arch", "x86_64"),
    ("kernel.name", "linux"),
    ("kernel.version", "6.8.0"),
    ("memory.totalbytes", "17179869184"),
    ("nomad.service_discovery", "true"),
    ("os.name", "ubuntu"),
    ("os.version", "24.04"),
    ("unique.advertise.address", "127.0.0.1:4646"),
    (ADDRESS_ATTRIBUTE, "127.0.0.1"),
];

/// What every Nomad client sets by itself.
const META: [(&str, &str); 6] = [
    ("connect.gateway_image", "docker.io/envoyproxy/envoy:v${NOMAD_envoy_version}"),
    ("connect.log_level", "info"),
    ("connect.proxy_concurrency", "1"),
    ("connect.transparent_proxy.default_outbound_port", "15001"),
    ("connect.transparent_proxy.default_uid", "101"),
    ("connect.sidecar_image", "docker.io/envoyproxy/envoy:v${NOMAD_envoy_version}"),
];

/// What the client's template runner adds for `env`. The task itself does not get these.
pub(crate) const RUNNER_VARIABLES: [(&str, &str); 5] = [
    ("CONSUL_HTTP_ADDR", "127.0.0.1:8500"),
    ("CONSUL_HTTP_SSL", "false"),
    ("CONSUL_HTTP_SSL_VERIFY", "true"),
    ("VAULT_ADDR", "http://127.0.0.1:8200"),
    ("VAULT_SKIP_VERIFY", "true"),
];

/// The value that the first constraint of the job, a group or a task asks one of these attributes to equal.
fn demanded(job: &Job, attributes: &[&str]) -> Option<String> {
    let tasks = job.groups.iter().flat_map(|group| &group.tasks).map(|task| &task.section);
    let inner = job.groups.iter().map(|group| &group.section).chain(tasks).map(AsRef::as_ref);
    let constraints = [&job.section].into_iter().chain(inner).flat_map(|section| section.children("constraint"));
    let is_demand =
        |it: &Condition| attributes.contains(&it.attribute.text()) && matches!(it.operator.text(), "=" | "==" | "is");
    constraints.map(|block| Condition::of(block)).find(is_demand).map(|condition| condition.value.to_string())
}

/// The usual datacenter if the job allows it, and else the first that it names, with `1` for a wildcard.
fn datacenter(job: &Job) -> String {
    let allows_usual = |pattern: &str| match pattern.split_once('*') {
        Some((start, end)) => DATACENTER.starts_with(start) && DATACENTER.ends_with(end.trim_start_matches('*')),
        None => pattern == DATACENTER,
    };
    let allowed = || job.section.strings("datacenters");
    let other = allowed().next().filter(|_| !allowed().any(allows_usual));
    demanded(job, &["${node.datacenter}"]).unwrap_or_else(|| other.unwrap_or(DATACENTER).replace('*', "1"))
}

/// Adds what the scenario leaves out: where the job asks to run, and the node's attributes and metadata.
pub(crate) fn complete(placement: &mut Placement, job: &Job) {
    let or = |given: String, otherwise: &dyn Fn() -> String| if given.is_empty() { otherwise() } else { given };
    let pool = job.section.string("node_pool").filter(|pool| !matches!(*pool, "" | "all")).map(str::to_owned);
    let pool = || pool.clone().or_else(|| demanded(job, &["${node.pool}"])).unwrap_or_else(|| "default".to_owned());
    let name = || demanded(job, &["${node.unique.name}", "${attr.unique.hostname}"]).unwrap_or_else(|| NAME.to_owned());
    let (datacenter, name) = (or(placement.datacenter(), &|| datacenter(job)), or(placement.node_name(), &name));
    placement.set_region(or(placement.region(), &|| job.region.clone()));
    placement.set_node_pool(or(placement.node_pool(), &pool));
    let version = job.target.release().to_string();
    for (attribute, value) in [
        ("consul.datacenter", &datacenter),
        ("nomad.version", &version),
        ("unique.consul.name", &name),
        ("unique.hostname", &name),
    ] {
        placement.node_attributes.entry(attribute.to_owned()).or_insert_with(|| value.clone());
    }
    placement.set_datacenter(datacenter);
    placement.set_node_name(name);
    for (map, defaults) in [(&mut placement.node_attributes, &ATTRIBUTES[..]), (&mut placement.node_meta, &META[..])] {
        for (name, value) in defaults {
            map.entry((*name).to_owned()).or_insert_with(|| (*value).to_owned());
        }
    }
}

/// The node by the names that `${…}` and `env` know: `node.*`, `attr.*` and `meta.*`.
pub(crate) fn properties(placement: &Placement) -> BTreeMap<String, String> {
    let own = [
        ("class", ""),
        ("datacenter", &placement.datacenter()),
        ("pool", &placement.node_pool()),
        ("region", &placement.region()),
        ("unique.id", "f7476465-4d6e-c0de-26d0-e383c49be941"),
        ("unique.name", &placement.node_name()),
    ];
    let mut properties = BTreeMap::new();
    properties.extend(own.map(|(name, value)| (format!("node.{name}"), value.to_owned())));
    for (prefix, map) in [("attr", &placement.node_attributes), ("meta", &placement.node_meta)] {
        properties.extend(map.iter().map(|(name, value)| (format!("{prefix}.{name}"), value.clone())));
    }
    properties
}
