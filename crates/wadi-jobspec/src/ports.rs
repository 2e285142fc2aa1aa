//! The variables that a group's ports and upstreams give its tasks.

use std::collections::{BTreeMap, BTreeSet};

use wadi_hcl::Span;

use crate::environment::clean_name;
use crate::{Group, Job, Section, Task};

const FIRST_DYNAMIC_PORT: u16 = 20000;
/// The first address of Nomad's default bridge network.
const BRIDGE_ADDRESS: &str = "172.26.64.2";

/// A name, a value and the block that causes it.
pub(crate) type Entries<'a> = Vec<(String, String, &'a Span)>;

fn group_ports(group: &Group) -> Vec<&Section> {
    group.section.descendants(&["network", "port"])
}

/// The ports of a network as the server has them: the static ones first.
pub(crate) fn in_network(network: &Section) -> Vec<&Section> {
    let mut ports = network.descendants(&["port"]);
    if ports.is_empty() {
        return network.descendants(&["reserved_ports"]);
    }
    ports.sort_by_key(|port| static_port(port).is_none());
    ports
}

/// The ports that the server adds for Connect's sidecars, by label, each with the block that causes it.
fn sidecar_ports(group: &Group) -> impl Iterator<Item = (String, &Section)> {
    group.section.children("service").filter_map(|service| {
        let sidecar =
            service.child("connect")?.child("sidecar_service").filter(|it| it.text_or("port", "").is_empty())?;
        Some((format!("connect-proxy-{}", service.string("name")?), sidecar.as_ref()))
    })
}

/// Ports declared the old way, under a task's `resources`.
fn task_ports(task: &Task) -> Vec<&Section> {
    task.section.descendants(&["resources", "network", "port"])
}

fn static_port(port: &Section) -> Option<i64> {
    port.integer("static").filter(|number| *number > 0)
}

/// Gives a number to each dynamic port that has none in `chosen`.
pub(crate) fn assign(job: &Job, chosen: &mut BTreeMap<String, u16>) {
    let of_group = |group| group_ports(group).into_iter().chain(group.tasks.iter().flat_map(task_ports));
    let ports: Vec<&Section> = job.groups.iter().flat_map(of_group).collect();
    let mut taken = BTreeSet::new();
    taken.extend(ports.iter().filter_map(|port| static_port(port)).chain(chosen.values().map(|port| i64::from(*port))));
    let mut free = (FIRST_DYNAMIC_PORT..=u16::MAX).filter(|port| !taken.contains(&i64::from(*port)));
    let declared = ports.iter().filter(|port| static_port(port).is_none()).map(|port| port.label().to_owned());
    for label in declared.chain(job.groups.iter().flat_map(sidecar_ports).map(|(label, _)| label)) {
        chosen.entry(label).or_insert_with(|| free.next().unwrap_or(u16::MAX));
    }
}

/// A group's first network, which is the only one that a driver learns of.
pub(crate) struct GroupNetwork<'a> {
    /// Sorted.
    pub(crate) labels: Vec<&'a str>,
    /// Whether the tasks share a network namespace, and so publish no ports of their own.
    pub(crate) is_shared: bool,
}

impl<'a> GroupNetwork<'a> {
    pub(crate) fn of(group: &'a Group) -> Self {
        let network = group.section.children("network").next();
        let mut labels: Vec<_> = network.into_iter().flat_map(|it| in_network(it)).map(Section::label).collect();
        labels.sort_unstable();
        let mode = network.and_then(|network| network.string("mode")).unwrap_or_default();
        Self { labels, is_shared: matches!(mode, "bridge" | "none") || mode.starts_with("cni/") }
    }
}

/// The node's address and its dynamic ports.
pub(crate) struct Host<'a> {
    pub(crate) address: &'a str,
    pub(crate) dynamic_ports: &'a BTreeMap<String, u16>,
}

impl Host<'_> {
    fn number(&self, label: &str, port: &Section) -> i64 {
        static_port(port).or_else(|| self.dynamic_ports.get(label).map(|port| i64::from(*port))).unwrap_or(0)
    }

    fn endpoint(&self, number: i64) -> String {
        let (open, close) = if self.address.contains(':') { ("[", "]") } else { ("", "") };
        format!("{open}{}{close}:{number}", self.address)
    }

    /// What every task of the group gets.
    pub(crate) fn of_group<'a>(&self, group: &'a Group) -> Entries<'a> {
        let mut entries = Entries::new();
        let section = &group.section;
        let has_namespace = section
            .children("network")
            .any(|network| network.string("mode").is_some_and(|mode| mode == "bridge" || mode.starts_with("cni/")));
        let declared = group_ports(group).into_iter().map(|port| (port.label().to_owned(), port));
        for (label, port) in declared.chain(sidecar_ports(group)) {
            let number = self.number(&label, port);
            let inside = port.integer("to").filter(|to| *to > 0).unwrap_or(number);
            let mut set = |kinds: &[&str], value: String| add(&mut entries, kinds, &label, &value, port);
            set(&["ADDR", "HOST_ADDR"], self.endpoint(number));
            set(&["IP", "HOST_IP"], self.address.to_owned());
            set(&["PORT", "ALLOC_PORT"], inside.to_string());
            set(&["HOST_PORT"], number.to_string());
            if has_namespace {
                set(&["ALLOC_INTERFACE"], "eth0".to_owned());
                set(&["ALLOC_IP"], BRIDGE_ADDRESS.to_owned());
                set(&["ALLOC_ADDR"], format!("{BRIDGE_ADDRESS}:{inside}"));
            }
        }
        for upstream in section.descendants(&["service", "connect", "sidecar_service", "proxy", "upstreams"]) {
            let name = upstream.string("destination_name").unwrap_or_default();
            let port = upstream.integer("local_bind_port").unwrap_or(0);
            for name in [name, &clean_name(name)] {
                add(&mut entries, &["UPSTREAM_IP"], name, "127.0.0.1", upstream);
                add(&mut entries, &["UPSTREAM_PORT"], name, &port.to_string(), upstream);
                add(&mut entries, &["UPSTREAM_ADDR"], name, &format!("127.0.0.1:{port}"), upstream);
            }
        }
        entries
    }

    /// What a task gets for the ports under `owner`'s resources. Another task's are named with that task.
    pub(crate) fn of_task<'a>(&self, owner: &'a Task, is_own: bool) -> Entries<'a> {
        let mut entries = Entries::new();
        let family = if self.address.contains(':') { "IPv6" } else { "IPv4" };
        for port in task_ports(owner) {
            let label = if is_own { port.label().to_owned() } else { format!("{}_{}", owner.name, port.label()) };
            let (kinds, number) = (1 + usize::from(is_own), self.number(port.label(), port));
            add(&mut entries, &["ADDR"], &label, &self.endpoint(number), port);
            add(&mut entries, &["IP", family][..kinds], &label, self.address, port);
            add(&mut entries, &["PORT", "HOST_PORT"][..kinds], &label, &number.to_string(), port);
        }
        entries
    }
}

fn add<'a>(entries: &mut Entries<'a>, kinds: &[&str], label: &str, value: &str, cause: &'a Section) {
    entries.extend(kinds.iter().map(|kind| (format!("NOMAD_{kind}_{label}"), value.to_owned(), &cause.block.header)));
}
