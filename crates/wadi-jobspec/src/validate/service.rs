//! The rules of `service` blocks, one by one and among the others of a group or a task.

use std::collections::{BTreeMap, BTreeSet};

use super::admission::{AdmittedGroup, AdmittedTask, Check, Role, Service};
use super::formats::is_service_name;
use super::{check, connect};
use crate::environment::replace_names;
use crate::field::{Field, in_ascii};
use crate::objection::listed;
use crate::ports::in_network;
use crate::review::{Review, Seen, rules};

fn check_one(review: &mut Review, service: &Service, group: &AdmittedGroup) {
    let Service { section, name, provider, .. } = service;
    let [mode, address, on_update] = section.fields(["address_mode", "address", "on_update"]);
    let is_valid = is_service_name(&replace_names(name.text(), &|_| Some("ENV-VAR")));
    let origin = if name.is_written() {
        ""
    } else {
        " Without `name`, it is made from the names of the job, the group and the task."
    };
    let mended = name.text().replace(|c: char| !c.is_ascii_alphanumeric(), "-");
    let mended = Some(mended.trim_matches('-')).filter(|mended| is_service_name(mended) && !name.text().contains("${"));
    rules! { review, ServiceName:
        !is_valid => [name],
            "Service name must be valid per RFC 1123 and can contain only alphanumeric characters or dashes and must be no longer than 63 characters: {name:?}",
            "A service's name becomes part of a DNS name, so it has at most 63 letters, digits and dashes, with no dash at either end.{origin}",
            titled(&format!("`{name}` is not a valid name for a service")), set(name, mended.unwrap_or_default());
    }
    rules! { review, Service:
        mode.is_choice() && mode.text() != "auto" && !address.is_empty() => [mode, address],
            "Service address_mode must be \"auto\" if address is set",
            "`address` gives the address outright, so there is no mode to find it by.", remove(&mode);
        !mode.is_choice() => [mode], "Service address_mode must be \"auto\", \"host\", or \"driver\"; not {mode:?}",
            "The address inside a bridge network is that of the mode `alloc`.", choose(&mode);
        !on_update.is_choice() => [on_update],
            "Service on_update must be \"require_healthy\", \"ignore_warnings\", or \"ignore\"; not {on_update:?}",
            "`on_update` says how the checks count in a deployment.", choose(&on_update);
        !provider.is_choice() => [provider], "Service provider must be \"consul\", or \"nomad\"; not {provider:?}",
            "`provider` says where the service is registered.", choose(provider);
    }
    if provider.is_choice() {
        check::check_all(review, service, &on_update);
        of_provider(review, service, group);
    }
    let audience = section.layers("identity").field("aud");
    rules! { review, Identity:
        section.child("identity").is_some() && audience.is_empty() => [audience],
            "Service identity must provide at least one target aud value",
            "`aud` has to name the audience that Consul's auth method expects.", set(&audience, "[\"consul.io\"]");
    }
}

fn of_provider(review: &mut Review, service: &Service, group: &AdmittedGroup) {
    let Service { section, name, port, task, provider, connect, .. } = service;
    let (kind, is_consul) = (section.field("kind"), provider.text() == "consul");
    rules! { review, Service:
        is_consul && !kind.is_empty_or_choice() => [kind], "Service {name} kind must be one of consul service kind or empty",
            "Only a gateway has a `kind`.", choose(&kind), remove(&kind);
    }
    let Some(block) = connect else { return };
    if is_consul {
        review.first(format_args!(""), &|review| connect::check_block(review, service, block, group));
    }
    let is_native = is_consul && service.roles().any(|role| role == Role::Native);
    rules! { review, Connect:
        !is_consul => [block, provider], "Service with provider nomad cannot include Connect blocks",
            "The service mesh is Consul's, so the service has to be registered there.", set(provider, "consul");
        is_native && task.is_empty() => [task], "Service {name} is Connect Native and requires setting the task",
            "`task` has to name the task that speaks to the mesh.",
            set(task, if let [only] = &group.tasks[..] { &only.name } else { "" });
        is_native && port.is_empty() => [port], "Service {name} is Connect Native and requires setting the port",
            "`port` has to name the port at which the task takes the mesh's traffic.";
    }
}

/// The services of a group and of its tasks, taken together.
pub(super) fn check_in_group(review: &mut Review, group: &AdmittedGroup) {
    group.for_each_task(review, &|review, task| task.services.iter().for_each(|it| own_task(review, it, &task.name)));
    let mut tasks: Vec<&str> = group.tasks.iter().map(|task| task.name.as_str()).collect();
    tasks.sort_unstable();
    for (index, service) in group.services.iter().enumerate() {
        let lead = format_args!("Service[{index}] {} validation failed: ", service.name);
        if !review.list(lead, &|review| check_one(review, service, group)) {
            of_group(review, service, &tasks);
        }
    }
    let of_tasks =
        group.tasks.iter().flat_map(|task| task.services.iter().map(|service| (task.name.as_str(), service)));
    let all: Vec<_> = of_tasks.chain(group.services.iter().map(|service| ("group", service))).collect();
    let (mut seen, mut repeated, mut place) = (Seen::default(), BTreeSet::new(), None);
    for (owner, Service { section, name, port, .. }) in &all {
        let id = format!("{owner}->{name}{}{port}", if port.is_empty() { "" } else { ":" });
        if let Some((_, first)) = seen.add(&id, &section.block.header) {
            place.get_or_insert((section, first));
            repeated.insert(id);
        }
    }
    if let Some((again, first)) = place {
        let repeated = Vec::from_iter(repeated).join(" ");
        rules! { review, Service:
            true => [again], "Services are not unique: [{repeated}]",
                "Two services of one group or task have to differ in their `name` or their `port`.", repeats(first);
        }
    }
    let mut providers = all.iter().map(|(_, service)| &service.provider);
    let Some(first) = providers.next() else { return };
    let Some(other) = providers.find(|other| other.text() != first.text()) else { return };
    let (unset, set) = if first.is_written() { (other, first) } else { (first, other) };
    rules! { review, Service:
        true => [other, first], "Multiple service providers used: task group services must use the same provider",
            "All the services of a group and of its tasks are registered in one place, Consul or Nomad.",
            set(unset, set.text());
    }
}

fn own_task(review: &mut Review, Service { name, task, checks, .. }: &Service, owner: &str) {
    if task.text() == owner {
        return;
    }
    rules! { review, Service:
        true => [task], "Service {name} is invalid: may only specify task the service belongs to, got {task:?}",
            "A service inside a task belongs to that task. Only a group's service takes `task`.", remove(task);
    }
    for Check { name, .. } in checks {
        rules! { review, Check:
            true => [task], "Check {name} is invalid: may only specify task the check belongs to, got {task:?}",
                "The check takes its task from its service.", remove(task);
        }
    }
}

fn of_group(review: &mut Review, Service { section, name, checks, .. }: &Service, tasks: &[&str]) {
    let mode = section.field("address_mode");
    rules! { review, Service:
        mode.text() == "driver" => [mode],
            "service {name:?} cannot use address_mode=\"driver\", only services defined in a \"task\" block can use this mode",
            "A group has no driver. The address inside the group's own network is that of the mode `alloc`.",
            set(&mode, "alloc");
    }
    for Check { section, name: check, task, .. } in checks.iter().filter(|check| !check.task.is_empty()) {
        let mode = section.field("address_mode");
        rules! { review, Check:
            mode.text() == "driver" => [mode],
                "Check {name:?} invalid: cannot use address_mode=\"driver\", only checks defined in a \"task\" service block can use this mode",
                "A group has no driver. The address inside the group's own network is that of the mode `alloc`.",
                set(&mode, "alloc");
            tasks.binary_search(&task.text()).is_err() => [task], "Check {check} invalid: refers to non-existent task {task}",
                "`task` has to name one of the group's tasks.",
                among(task.text(), tasks), set(task, if let [only] = tasks { only } else { "" });
        }
    }
}

pub(super) fn check_script_tasks(
    review: &mut Review,
    AdmittedGroup { name: group, services, tasks, .. }: &AdmittedGroup,
) {
    for Service { name, checks, .. } in services.iter().filter(|service| service.task.is_empty()) {
        for Check { section, name: check, task, .. } in checks {
            rules! { review, Check:
                section.string("type") == Some("script") && task.is_empty() => [task],
                    "Service [{group}]->{name} or Check {check} must specify task parameter",
                    "A script runs inside a task, so a group's script check has to name one with `task`.",
                    set(task, if let [only] = &tasks[..] { &only.name } else { "" });
            }
        }
    }
}

/// Where each port label is first used, and by which services.
type UsedPorts<'a> = BTreeMap<String, (Field<'a>, BTreeSet<&'a str>)>;

/// `group_ports` are the sorted labels of the group's first network.
pub(super) fn check_in_task(review: &mut Review, task: &AdmittedTask, group: &AdmittedGroup, group_ports: &[&str]) {
    let (mut seen, mut used) = (Seen::default(), UsedPorts::new());
    for (index, service) in task.services.iter().enumerate() {
        let Service { section, name, port, connect, .. } = service;
        let lead = format_args!("service[{index}] {} validation failed: ", in_ascii(name.text()));
        review.list(lead, &|review| check_one(review, service, group));
        let (mode, connect) = (section.field("address_mode"), connect.unwrap_or(section));
        let first = seen.add(&format!("{name}{port}"), &section.block.header);
        rules! { review, Service:
            matches!(mode.text(), "alloc" | "alloc_ipv6") => [mode],
                "service {name:?} cannot use address_mode={mode:?}, only services defined in a \"group\" block can use this mode",
                "Move the service up into the group. A task's own address is that of the mode `driver`.";
            first.is_some() => [section], "service {name:?} is duplicate",
                "Two services of one task have to differ in their `name` or their `port`.";
        }
        rules! { review, Connect:
            service.connect.is_some() => [connect],
                "service {name:?} cannot have \"connect\" block, only services defined in a \"group\" block can",
                "Move the whole `service` block up into the group.";
        }
        let mut ports = check::check_in_task(review, service);
        if !port.is_empty() && (mode.text() != "driver" || port.text().parse::<i64>().is_err()) {
            ports.insert(0, port.clone());
        }
        for port in ports {
            used.entry(port.to_string()).or_insert((port, BTreeSet::new())).1.insert(name.text());
        }
    }
    let networks = task.section.descendants(&["resources", "network"]);
    let own_ports = BTreeSet::from_iter(networks.into_iter().flat_map(in_network).map(|port| port.label()));
    for (label, (port, services)) in used {
        if group_ports.binary_search(&label.as_str()).is_err()
            && !own_ports.contains(label.as_str())
            && review.has_room()
        {
            let (services, known) = (Vec::from_iter(services).join(", "), listed(group_ports));
            rules! { review, PortLabel:
                true => [port], "port label {port:?} referenced by services {services} does not exist",
                    "`port` is the label of a `port` block in the group's `network`, which has {known}. \
                     A number is allowed only with `address_mode = \"driver\"`.",
                    among(&label, group_ports), set(&port, if let [only] = group_ports { only } else { "" });
            }
        }
    }
}

/// The server names the identity of a Consul service by itself, but not that of any other.
pub(super) fn check_identity_names(review: &mut Review, services: &[Service], level: &str, owner: &str) {
    for Service { section, name, .. } in services.iter().filter(|service| service.provider.text() != "consul") {
        let Some(identity) = section.child("identity") else { continue };
        rules! { review, Identity:
            identity.string("name").is_none_or(str::is_empty) => [identity],
                "Service {name} in {level} {owner} has an identity with an empty name",
                "A service needs an identity only to register in Consul.", remove_block(identity);
        }
    }
}
