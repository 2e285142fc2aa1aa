//! Consul's catalog, as registering a list of services in order would leave it.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::{Arc, LazyLock};

use crate::{ConsulService, DATACENTER, Health, NODE, Stores};

const AGENT_ADDRESS: &str = "127.0.0.1";

/// Every catalog lists Consul itself.
static CONSUL_ITSELF: LazyLock<ConsulService> = LazyLock::new(|| {
    let map = |pairs: &[(&str, &str)]| pairs.iter().map(|&(name, value)| (name.into(), value.into())).collect();
    ConsulService {
        name: "consul".into(),
        port: 8300,
        node: NODE.into(),
        node_address: AGENT_ADDRESS.into(),
        node_meta: map(&[("consul-network-segment", "")]),
        meta: map(&[
            ("raft_version", "3"),
            ("serf_protocol_current", "2"),
            ("serf_protocol_max", "5"),
            ("serf_protocol_min", "1"),
            ("version", "1.7.3"),
        ]),
        ..ConsulService::default()
    }
});

/// An index of the services and nodes. Names of both match whatever their case, as in Consul.
///
/// An instance or a node is known by its number: instances are numbered by node and then by id, nodes by name.
#[derive(Debug)]
pub struct Catalog {
    stores: Arc<Stores>,
    datacenter: String,
    instances: Vec<Slot>,
    /// For each node, the registration that described it last.
    nodes: Vec<Registration>,
    instances_by_name: BTreeMap<String, Vec<usize>>,
    nodes_by_name: BTreeMap<String, usize>,
}

/// A position in the store's list of services. `None` is Consul itself.
type Registration = Option<usize>;

#[derive(Clone, Copy, Debug)]
struct Slot {
    registration: Registration,
    node: usize,
}

impl Catalog {
    /// The catalog of a task in the default datacenter.
    pub fn new(stores: Arc<Stores>) -> Self {
        Self::of_datacenter(stores, DATACENTER, true)
    }

    /// The catalog of one datacenter. The task's own also has the services that name none.
    pub fn of_datacenter(stores: Arc<Stores>, datacenter: &str, is_own: bool) -> Self {
        let services = &stores.consul.services;
        let service = |registration| registered(services, registration);
        let is_here = |position: &usize| match services[*position].named_datacenter() {
            "" => is_own,
            named => named == datacenter,
        };
        let registrations = std::iter::once(None).chain((0..services.len()).filter(is_here).map(Some));
        let mut groups: Vec<_> =
            grouped(registrations, |registration| service(registration).node()).into_iter().collect();
        groups.sort_by_key(|(_, members)| members.last().map(|last| service(*last).node()));

        let (mut instances, mut nodes, mut nodes_by_name) = (Vec::new(), Vec::new(), BTreeMap::new());
        for (node, (name, mut members)) in groups.into_iter().enumerate() {
            nodes.push(members.last().copied().flatten());
            nodes_by_name.insert(name, node);
            // Registering an id again replaces the instance, so the last of each stays.
            members.sort_by_key(|member| service(*member).id());
            let same_id = |a: &Registration, b: &Registration| service(*a).id() == service(*b).id();
            instances.extend(
                members.chunk_by(same_id).filter_map(<[_]>::last).map(|&registration| Slot { registration, node }),
            );
        }
        let instances_by_name = grouped(0..instances.len(), |number| &service(instances[number].registration).name);
        Self { stores, datacenter: datacenter.to_owned(), instances, nodes, instances_by_name, nodes_by_name }
    }

    pub fn datacenter(&self) -> &str {
        &self.datacenter
    }

    /// # Panics
    /// If the number is not one that this catalog gave.
    pub fn instance(&self, number: usize) -> Instance<'_> {
        let Slot { registration, node } = self.instances[number];
        Instance {
            service: registered(&self.stores.consul.services, registration),
            node: self.node(node),
            position: registration,
        }
    }

    /// # Panics
    /// If the number is not one that this catalog gave.
    pub fn node(&self, number: usize) -> Node<'_> {
        let position = self.nodes[number];
        Node { described_by: registered(&self.stores.consul.services, position), position }
    }

    pub fn instances_of(&self, service: &str) -> &[usize] {
        self.instances_by_name.get(&service.to_lowercase()).map_or(&[], Vec::as_slice)
    }

    pub fn instances_on(&self, node: usize) -> std::ops::Range<usize> {
        self.instances.partition_point(|slot| slot.node < node)
            ..self.instances.partition_point(|slot| slot.node <= node)
    }

    pub fn node_named(&self, name: &str) -> Option<usize> {
        self.nodes_by_name.get(&name.to_lowercase()).copied()
    }

    pub fn nodes(&self) -> std::ops::Range<usize> {
        0..self.nodes.len()
    }

    /// Each service's name, with the tags of all its instances.
    pub fn services(&self) -> BTreeMap<&str, BTreeSet<&str>> {
        let mut services = BTreeMap::<_, BTreeSet<_>>::new();
        for slot in &self.instances {
            let service = registered(&self.stores.consul.services, slot.registration);
            services.entry(service.name.as_str()).or_default().extend(service.tags.iter().map(String::as_str));
        }
        services
    }
}

fn registered(services: &[ConsulService], registration: Registration) -> &ConsulService {
    registration.and_then(|position| services.get(position)).unwrap_or_else(|| &CONSUL_ITSELF)
}

/// Groups items by their names in lower case. Like names tend to be neighbours, which then share one look-up.
fn grouped<'a, T: Copy>(items: impl Iterator<Item = T>, name: impl Fn(T) -> &'a str) -> BTreeMap<String, Vec<T>> {
    let items: Vec<T> = items.collect();
    let mut groups = BTreeMap::<_, Vec<T>>::new();
    for run in items.chunk_by(|a, b| name(*a) == name(*b)) {
        groups.entry(name(run[0]).to_lowercase()).or_default().extend(run);
    }
    groups
}

/// A service's instance on its node.
#[derive(Clone, Copy, Debug)]
pub struct Instance<'a> {
    pub service: &'a ConsulService,
    pub node: Node<'a>,
    /// Its position in the store's list. Consul itself has none.
    pub position: Option<usize>,
}

impl<'a> Instance<'a> {
    /// An instance on a node that no other describes.
    pub(crate) fn alone(service: &'a ConsulService) -> Self {
        Self { service, node: Node { described_by: service, position: Some(0) }, position: Some(0) }
    }

    /// The service's address, or else its node's.
    pub fn address(&self) -> &'a str {
        crate::or_default(&self.service.address, self.node.address())
    }

    /// The agent's check of its node, where there is one, then the service's own.
    pub fn checks(&self) -> Vec<Check<'a>> {
        let agent = self.node.runs_agent().then(|| Check {
            id: "serfHealth".into(),
            name: "Serf Health Status",
            status: Health::Passing,
            output: "Agent alive and reachable",
            service: None,
        });
        let (prefix, status) = match self.service.status {
            Health::Maintenance => (Check::SERVICE_MAINTENANCE, Health::Critical),
            status => ("service:", status),
        };
        let own = self.position.map(|_| Check {
            id: format!("{prefix}{}", self.service.id()),
            name: "check",
            status,
            output: "",
            service: Some(self.service),
        });
        agent.into_iter().chain(own).collect()
    }
}

/// A node of the catalog.
#[derive(Clone, Copy, Debug)]
pub struct Node<'a> {
    described_by: &'a ConsulService,
    /// The position in the store's list of the service that described it last.
    pub position: Option<usize>,
}

impl<'a> Node<'a> {
    pub fn name(&self) -> &'a str {
        self.described_by.node()
    }

    pub fn address(&self) -> &'a str {
        self.described_by.node_address()
    }

    pub fn metadata(&self) -> &'a BTreeMap<String, String> {
        &self.described_by.node_meta
    }

    /// Empty for a node without an agent.
    pub fn id(&self) -> &'static str {
        if self.runs_agent() { "a8d10364-1843-56d7-30b0-99d56f6eabd5" } else { "" }
    }

    pub fn tagged_addresses(&self) -> Option<BTreeMap<String, String>> {
        let given = self.described_by.node_tagged_addresses();
        if !given.is_empty() {
            return Some(given);
        }
        let tags = ["lan", "lan_ipv4", "wan", "wan_ipv4"];
        self.runs_agent().then(|| tags.map(|tag| (tag.into(), AGENT_ADDRESS.into())).into())
    }

    fn runs_agent(&self) -> bool {
        self.name() == NODE
    }
}

/// A health check.
#[derive(Clone, Debug)]
pub struct Check<'a> {
    pub id: String,
    pub name: &'static str,
    /// Never maintenance: that is a critical check with a special id.
    pub status: Health,
    pub output: &'static str,
    /// A node's own check has none.
    pub service: Option<&'a ConsulService>,
}

impl Check<'_> {
    /// How the id of the check starts that puts a service in maintenance.
    pub const SERVICE_MAINTENANCE: &'static str = "_service_maintenance:";
    /// The id of the check that puts a node in maintenance.
    pub(crate) const NODE_MAINTENANCE: &'static str = "_node_maintenance";
}
