//! The rules of Consul Connect: sidecars, native services, upstreams and exposed checks.

use wadi_scenario::Change;

use std::collections::{BTreeMap, BTreeSet};

use super::admission::{AdmittedGroup, AdmittedTask, Check, Role, Service};
use super::formats::prefix_error;
use super::gateway;
use crate::Section;
use crate::field::{Field, Name};
use crate::ports::in_network;
use crate::review::{Review, rules};

/// What stops the server from adding Envoy's tasks and ports.
pub(super) fn check_injection(review: &mut Review, group: &AdmittedGroup) {
    let tasks = task_names(group);
    for service in group.services.iter().filter(|_| !group.networks.is_empty()) {
        let is_mesh = !service.section.descendants(&["connect", "gateway", "mesh"]).is_empty();
        native_task(review, service, group, &tasks);
        rules! { review, Gateway:
            service.role() == Some(Role::Gateway) && is_mesh && service.port.is_empty() => [service.port],
                "service.port must be set for mesh gateway service",
                "`port` has to name the port at which other datacenters reach the gateway.";
        }
    }
}

fn task_names<'g>(group: &'g AdmittedGroup) -> BTreeSet<&'g str> {
    group.tasks.iter().map(|task| task.name.as_str()).collect()
}

fn native_task(review: &mut Review, service: &Service, group: &AdmittedGroup, tasks: &BTreeSet<&str>) {
    let (Service { name, task, .. }, is_native, group_name) =
        (service, service.role() == Some(Role::Native), group.name);
    rules! { review, Connect:
        is_native && task.is_empty() && group.tasks.len() != 1 => [task],
            "task for Consul Connect Native service {group_name}->{name} is ambiguous and must be set",
            "Unless the group has just one task, `task` has to name the one that speaks to the mesh.";
        is_native && !task.is_empty() && !tasks.contains(task.text()) => [task],
            "task {task} named by Consul Connect Native service {group_name}->{name} does not exist",
            "`task` has to name one of the group's tasks.", among(task.text(), &Vec::from_iter(tasks.iter().copied()));
    }
}

fn network(review: &mut Review, group: &AdmittedGroup, cause: &Section, user: &str) {
    let (name, count, allows_host) = (group.name, group.networks.len(), user == "gateway");
    let mode =
        group.networks.first().map_or_else(|| group.section.layers("network").field("mode"), |it| it.field("mode"));
    let takes_cni = review.target.has(Change::ConnectOverCni);
    let is_allowed =
        mode.text() == "bridge" || takes_cni && mode.text().starts_with("cni/") || allows_host && mode.text() == "host";
    if count == 1 && is_allowed {
        return;
    }
    let allowed = if allows_host { r#""bridge", "host", or "cni/*""# } else { r#""bridge" or "cni/*""# };
    let message = match (takes_cni, count == 1, user) {
        (true, false, _) => format!(
            "connect {user}: must have exactly one network for Consul Connect: group {name:?} has {count} networks"
        ),
        (true, true, _) => format!(
            "connect {user}: invalid network mode for Consul Connect: group {name:?} uses network mode {mode:?}; must be {allowed}"
        ),
        (false, false, "sidecar" | "gateway") => {
            format!("Consul Connect {user}s require exactly 1 network, found {count} in group {name:?}")
        }
        (false, true, "sidecar") => {
            format!("Consul Connect sidecar requires bridge network, found {mode:?} in group {name:?}")
        }
        (false, true, "gateway") => {
            r#"Consul Connect Gateway service requires Task Group with network mode of type "bridge" or "host""#.into()
        }
        (false, false, _) => format!("group {name:?} must specify one bridge network for exposing service check(s)"),
        (false, true, _) => format!("group {name:?} must use bridge network for exposing service check(s)"),
    };
    let remark = if mode.text().starts_with("cni/") { format!(" {}", Change::ConnectOverCni) } else { String::new() };
    rules! { review, Connect:
        count != 1 => [cause], "{message}",
            "Envoy shares a network with the group's tasks, so the group needs one `network` block that sets its `mode`.",
            set(&mode, if count == 0 { "bridge" } else { "" });
        count == 1 => [mode, cause], "{message}",
            "Envoy shares a network with the group's tasks, so the group's `network` block has to set its `mode`.{remark}",
            set(&mode, "bridge");
    }
}

pub(super) fn check_group(review: &mut Review, group: &AdmittedGroup) {
    let (tasks, group_name) = (task_names(group), group.name);
    for service @ Service { name, connect, .. } in &group.services {
        let (Some(connect), Some(role)) = (connect, service.role()) else { continue };
        match role {
            Role::Sidecar => network(review, group, connect, "sidecar"),
            Role::Native => native_task(review, service, group, &tasks),
            Role::Gateway => network(review, group, connect, "gateway"),
        }
        let label = group.section.label_span();
        rules! { review, Connect:
            role == Role::Sidecar && name.text() != name.text().to_lowercase() => [name],
                "Consul Connect service name {name:?} in group {group_name:?} must not contain uppercase characters",
                "The name of a service with a sidecar is in lower case. The server expands only the job's and the group's own \
                 variables in it.", set(name, &if name.text().contains("${") { String::new() } else { name.text().to_lowercase() });
            role == Role::Sidecar && group_name.0 != group_name.0.to_lowercase() => [label],
                "Consul Connect group {group_name:?} with service {name:?} must not contain uppercase characters",
                "The name of a group with a sidecar is in lower case.",
                replace("Write it in lower case", label.clone(), &label.text().to_lowercase());
        }
    }
    upstreams(review, group);
}

/// The labels of a group's static ports.
fn static_ports<'a>(group: &AdmittedGroup<'a>) -> BTreeSet<&'a str> {
    let ports = group.networks.iter().flat_map(|network| in_network(network));
    ports.filter(|port| port.integer("static").is_some_and(i64::is_positive)).map(Section::label).collect()
}

fn upstreams(review: &mut Review, group: &AdmittedGroup) {
    let (mut listeners, mut transparent, group_name) = (BTreeMap::new(), None, group.name);
    let static_ports = static_ports(group);
    let dns = group.section.descendants(&["network", "dns"]).into_iter();
    let dns = dns.flat_map(|dns| dns.fields(["servers", "searches", "options"])).find(|setting| !setting.is_empty());
    for Service { section, name, .. } in &group.services {
        let Some(proxy) = section.descendants(&["connect", "sidecar_service", "proxy"]).pop() else { continue };
        for upstream in proxy.children("upstreams") {
            let [socket, address, port] =
                upstream.fields(["local_bind_socket_path", "local_bind_address", "local_bind_port"]);
            let (listener, place) = match address.text().contains(':') {
                _ if !socket.is_empty() => (socket.to_string(), socket),
                true => (format!("[{address}]:{port}"), port),
                false => (format!("{address}:{port}"), port),
            };
            let Some((other, first)) = listeners.insert(listener.clone(), (name, place.span())) else { continue };
            rules! { review, Connect:
                true => [place],
                    "Consul Connect services {name:?} and {other:?} in group {group_name:?} using same address for upstreams ({listener})",
                    "Each upstream of a group needs a `local_bind_port` of its own.", repeats(first);
            }
        }
        let Some(block) = proxy.child("transparent_proxy") else { continue };
        let no_dns = transparent.insert(block).field("no_dns");
        if let Some(dns) = &dns {
            rules! { review, Connect:
                !no_dns.flag() => [no_dns, dns], "Consul Connect transparent proxy cannot be used with network.dns unless no_dns=true",
                    "A transparent proxy sends name resolution to Consul, unless `no_dns` tells it not to.", set(&no_dns, "true");
            }
        }
        for port in block.field("exclude_inbound_ports").items() {
            rules! { review, Connect:
                uint16_error(port.text()).is_some() && !static_ports.contains(port.text()) => [port],
                    "Consul Connect transparent proxy port {port:?} must be numeric or one of network.port labels",
                    "Give the port's number, or the label of a port that has `static`.";
            }
        }
    }
    let Some(block) = transparent else { return };
    rules! { review, Connect:
        group.services.iter().filter(|service| service.connect.is_some()).count() > 1 => [block],
            "Consul Connect transparent proxy requires there is only one connect block",
            "All of the group's traffic goes through this proxy, so put other Connect services in groups of their own.";
    }
}

fn uint16_error(text: &str) -> Option<&'static str> {
    let is_number = !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_digit());
    if is_number { text.parse::<u16>().is_err().then_some("value out of range") } else { Some("invalid syntax") }
}

/// The rules of the `connect` block itself.
pub(super) fn check_block(review: &mut Review, service: &Service, connect: &Section, group: &AdmittedGroup) {
    for block in connect.descendants(&["sidecar_service", "proxy", "transparent_proxy"]) {
        review.one_or_list(&|review| transparent_proxy(review, block));
    }
    rules! { review, Connect:
        service.roles().count() > 1 => [connect],
            "Consul Connect must be exclusively native, make use of a sidecar, or represent a Gateway",
            "A `connect` block holds only one of `sidecar_service {{}}`, `native = true` and `gateway`.";
        service.roles().count() == 0 => [connect],
            "Consul Connect must be exclusively native, make use of a sidecar, or represent a Gateway",
            "A `connect` block holds exactly one of `sidecar_service {{}}`, `native = true` and `gateway`.",
            add("Add `sidecar_service {}`", connect, "sidecar_service {}");
    }
    if let Some(block) = connect.child("gateway") {
        gateway::check(review, block, group);
    }
}

fn transparent_proxy(review: &mut Review, block: &Section) {
    for prefix in block.field("exclude_outbound_cidrs").items() {
        let Some(why) = prefix_error(prefix.text()) else { continue };
        rules! { review, Connect:
            true => [prefix],
                "could not parse transparent proxy excluded outbound CIDR as network prefix: netip.ParsePrefix({prefix:?}): {why}",
                "A network is written as an address and a length, such as `10.0.0.0/8`. One address has the length 32.";
        }
    }
    let own = Some(block.field("uid")).filter(|uid| !uid.is_empty());
    for uid in own.into_iter().chain(block.field("exclude_uids").items()) {
        let Some(why) = uint16_error(uid.text()) else { continue };
        let field = if uid.name == "uid" { "UID" } else { "ExcludeUIDs" };
        rules! { review, Connect:
            true => [uid], "transparent proxy block has invalid {field} field: invalid user ID {uid:?}: {why}",
                "A user is given by its number, from 0 to 65535, and not by its name.";
        }
    }
}

fn exposed<'s, 'a>(services: &'s [Service<'a>]) -> impl Iterator<Item = (&'s Service<'a>, &'s Check<'a>, Field<'a>)> {
    let checks = services.iter().flat_map(|service| service.checks.iter().map(move |check| (service, check)));
    checks.map(|(service, check)| (service, check, check.section.field("expose"))).filter(|(.., expose)| expose.flag())
}

/// What stops the server from opening a path in the sidecar for a check.
pub(super) fn check_exposed_paths(review: &mut Review, group: &AdmittedGroup) {
    let (static_ports, group_name) = (static_ports(group), group.name);
    for (service @ Service { name, port, .. }, Check { section, name: check, .. }, _) in exposed(&group.services) {
        let [kind, path] = section.fields(["type", "path"]);
        let has_path = matches!(kind.text().to_lowercase().as_str(), "http" | "grpc") && path.text().starts_with('/');
        if !has_path || service.sidecar().is_none() {
            continue;
        }
        network(review, group, section, "expose check");
        let is_number = port.text().parse().is_ok_and(i64::is_positive);
        let inside = || {
            let declared = group.networks.iter().flat_map(|it| in_network(it)).find(|it| it.label() == port.text());
            declared.and_then(|port| port.integer("to")).map(|to| to.to_string()).unwrap_or_default()
        };
        rules! { review, Connect:
            !is_number && !static_ports.contains(port.text()) => [port],
                "unable to determine local service port for service check {group_name}->{name}->{check}",
                "With an exposed check, the service's `port` has to be the number that it listens on, or the label of a static port.",
                set(port, &inside());
        }
    }
}

pub(super) fn check_exposure(review: &mut Review, group: &AdmittedGroup) {
    let group_name = group.name;
    if let Some((_, check, _)) = exposed(&group.services).next() {
        network(review, group, check.section, "expose check");
    }
    for (service @ Service { name, .. }, Check { name: check, .. }, expose) in exposed(&group.services) {
        rules! { review, Connect:
            service.sidecar().is_none() => [expose],
                "exposed service check {group_name}->{name}->{check} requires use of sidecar_proxy",
                "`expose` opens a path in the service's Connect sidecar, and this service has none.", remove(&expose);
        }
    }
    group.for_each_task(review, &|review, AdmittedTask { name: task, services, .. }| {
        for (Service { name, .. }, Check { name: check, .. }, expose) in exposed(services) {
            rules! { review, Connect:
                true => [expose], "exposed service check {group_name}[{task}]->{name}->{check} is not a task-group service",
                    "`expose` opens a path in a Connect sidecar, which only a group's service can have.", remove(&expose);
            }
        }
    });
}

/// The rules of a task that stands in for the sidecar which Nomad would add. `proxied` are the group's services with one.
pub(super) fn check_proxy_task(review: &mut Review, task: &AdmittedTask, proxied: &[&str]) {
    let [kind, leader] = task.section.fields(["kind", "leader"]);
    let Some(service) = kind.text().strip_prefix("connect-proxy:").filter(|name| !name.is_empty()).map(Name) else {
        return;
    };
    if !review.afford(proxied.len() / 8, kind.span()) {
        return;
    }
    let names = proxied.join(" ");
    rules! { review, Connect:
        !task.services.is_empty() => [kind], "Connect proxy task must not have a service block",
            "Nomad registers the proxy by itself.";
        leader.flag() => [leader, kind], "Connect proxy task must not have leader set",
            "The proxy has to outlive the tasks that it serves.", remove(&leader);
        proxied.is_empty() => [kind], "No Connect services in task group with Connect proxy ({service:?})",
            "`kind` has to name a service of the group that has a `sidecar_service`.";
        !proxied.is_empty() && !proxied.contains(&service.0) => [kind],
            "Connect proxy service name ({service:?}) not found in Connect services from task group: [{names}]",
            "`kind` has to name a service of the group that has a `sidecar_service`.", among(service.0, proxied);
    }
}
