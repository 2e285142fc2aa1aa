//! Ports that nothing can reach.

use wadi_jobspec::{Section, Task};

use super::task::PlacedTask;
use crate::explain::problem::words::code;
use crate::explain::problem::{Finding, Repair, hcl_edits, problems};
use crate::source::span_of;

problems! {
    /// Unless the group has a network of its own, docker publishes only the ports that a task lists in `ports`.
    UNPUBLISHED = "port-not-published", job_group("network {\nport \"http\" { to = 80 }\n}", "", "");

    /// A number in the `port` of a service or a check is used as it is, at the host's address. Only a label leads to the port
    /// that Nomad maps into the task.
    NUMBER = "port-number-not-mapped",
        job_group("network {\nport \"http\" { to = 80 }\n}\nservice {\nname = \"web\"\nport = 80\n}", "ports = [\"http\"]", "");
}

/// Of a group's ports and services, this many are looked at.
const MAX_BLOCKS: usize = 100;

pub(super) fn check(placed: PlacedTask<'_>) -> Vec<Finding> {
    if !placed.is_first() {
        return Vec::new();
    }
    let (mut ports, mut services) = (placed.group.blocks(&["network", "port"]), placed.group.blocks(&["service"]));
    services.extend(placed.group.tasks.iter().flat_map(|task| task.section.children("service")).map(AsRef::as_ref));
    ports.truncate(MAX_BLOCKS);
    services.truncate(MAX_BLOCKS);
    let numbers = services.iter().flat_map(|service| numbers(service, &ports));
    ports.iter().filter_map(|port| unpublished(placed, port, &services)).chain(numbers).collect()
}

fn unpublished(PlacedTask { group, .. }: PlacedTask<'_>, port: &Section, services: &[&Section]) -> Option<Finding> {
    let label = port.label();
    let is_on_host =
        group.blocks(&["network"]).iter().all(|network| matches!(network.string("mode"), None | Some("" | "host")));
    let is_meant_to_be_reached =
        port.argument("to").is_some() || services.iter().any(|service| service.string("port") == Some(label));
    let hides_it = |task: &Task| {
        let is_silent = |config: &Section| {
            let has = |name| config.argument(name).is_some() || config.child(name).is_some();
            !has("network_mode")
                && !has("port_map")
                && config.texts("ports").iter().all(|listed| listed.as_str() != label)
        };
        task.driver == "docker" && task.section.child("config").is_some_and(|config| is_silent(config))
    };
    if !is_on_host || !is_meant_to_be_reached || !group.tasks.iter().all(hides_it) {
        return None;
    }
    let help = "Nomad reserves the port, but docker publishes only those that a task lists in `ports` in its `config`. The job \
                runs, and nothing can reach it on this port.";
    let only = if let [only] = &group.tasks[..] { only.section.child("config") } else { None };
    let listing = only.and_then(|config| {
        let repair = Repair::new(format!("Add {} to `ports`", code(label)));
        match config.argument("ports").map(|ports| &ports.attribute.expr) {
            Some(list) => list.as_tuple().map(|_| repair.insert(list.span().start + 1, format!("\"{label}\", "))),
            None => hcl_edits::add_lines(repair, config.block.body.span(), &[&format!("ports = [\"{label}\"]")]),
        }
    });
    // A port may be reserved only for its number, so this is no more than a hint.
    let finding = UNPUBLISHED.in_hcl(&port.block.header, format!("No task publishes the port {}", code(label)), help);
    Some(finding.sure(false).repair(listing))
}

/// The service and those of its checks that name, by its number, a port which is mapped to another on the host.
fn numbers(service: &Section, ports: &[&Section]) -> Vec<Finding> {
    let is_at_host = |block: &Section| matches!(block.string("address_mode"), None | Some("host" | "auto"));
    let check = |block: &Section| {
        let number = block.whole_number("port").filter(|_| is_at_host(block) && block.flag("expose") != Some(true))?;
        let is_mapped =
            |port: &&&Section| port.whole_number("to") == Some(number) && port.whole_number("static") != Some(number);
        let (label, span) = (ports.iter().find(is_mapped)?.label(), block.span_of("port"));
        let help = format!(
            "The task listens on {number} inside its container, and Nomad maps another port of the host to it. The label {} \
             stands for that port.",
            code(label)
        );
        let finding = NUMBER.in_hcl(span, format!("This is port {number} of the host, not of the task"), help);
        Some(finding.repair(Repair::using(span_of(span), format!("\"{label}\""))))
    };
    // A sidecar reaches its service inside the group's network, where the number is right.
    let own = service.child("connect").is_none().then_some(service);
    own.into_iter().chain(service.children("check").map(AsRef::as_ref)).filter_map(check).collect()
}
