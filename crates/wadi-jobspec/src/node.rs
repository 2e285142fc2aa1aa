//! The mock node that every task runs on.

use std::collections::BTreeMap;

use wadi_scenario::Placement;

pub(crate) const DATACENTER: &str = "dc1";
pub(crate) const REGION: &str = "global";
pub(crate) const ADDRESS_ATTRIBUTE: &str = "unique.network.ip-address";
pub(crate) const MEGAHERTZ_PER_CORE: i64 = 2500;
/// What a task gets unless it asks, in megahertz and megabytes.
pub(crate) const DEFAULT_CPU: i64 = 100;
pub(crate) const DEFAULT_MEMORY: i64 = 300;

const ATTRIBUTES: [(&str, &str); 20] = [
    ("consul.datacenter", DATACENTER),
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
    ("nomad.version", "1.11.3"),
    ("os.name", "ubuntu"),
    ("os.version", "24.04"),
    ("unique.advertise.address", "127.0.0.1:4646"),
    ("unique.consul.name", "node-1"),
    ("unique.hostname", "node-1"),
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

/// Adds the attributes and metadata that the scenario leaves out.
pub(crate) fn complete(placement: &mut Placement) {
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
        ("datacenter", DATACENTER),
        ("pool", "default"),
        ("region", REGION),
        ("unique.id", "f7476465-4d6e-c0de-26d0-e383c49be941"),
        ("unique.name", "node-1"),
    ];
    let mut properties = BTreeMap::new();
    properties.extend(own.map(|(name, value)| (format!("node.{name}"), value.to_owned())));
    for (prefix, map) in [("attr", &placement.node_attributes), ("meta", &placement.node_meta)] {
        properties.extend(map.iter().map(|(name, value)| (format!("{prefix}.{name}"), value.clone())));
    }
    properties
}
