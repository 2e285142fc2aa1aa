//! The rules of `network` blocks and their ports.

use std::collections::BTreeMap;

use super::admission::AdmittedGroup;
use super::formats::is_domain_name;
use crate::Section;
use crate::field::{Field, Name};
use crate::ports::in_network;
use crate::review::{Review, Seen, rules};

const HIGHEST_PORT: i64 = 65535;

/// The static ports so far, by host network and number, each with its owner as Nomad names it.
type Reserved<'a> = BTreeMap<(&'a str, i64), (String, Field<'a>)>;

pub(super) fn check(review: &mut Review, group: &AdmittedGroup) {
    let (mut labels, mut reserved, mut cni_keys) = (BTreeMap::new(), Reserved::new(), Seen::default());
    for network in &group.networks {
        for port in in_network(network) {
            unique_label(review, port, &labels);
            labels.entry(port.label()).or_insert(port);
            reserve(review, port, "taskgroup network", port.flag("ignore_collision") == Some(true), &mut reserved);
            mapping(review, port, &network.field("mode"));
        }
        cni_arguments(review, network, &mut cni_keys);
        let hostname = network.field("hostname");
        rules! { review, Network:
            !hostname.is_empty() && !hostname.text().contains("${") && !is_domain_name(hostname.text()) => [hostname],
                "Hostname is not a valid DNS name",
                "Each part between the dots of a host name has 1 to 63 characters, and the whole at most 255.";
        }
    }
    for port in group.services.iter().filter_map(|service| Some(service.sidecar()?.field("port"))) {
        let is_static = labels.get(port.text()).is_some_and(|it| it.integer("static").is_some_and(i64::is_positive));
        rules! { review, Connect:
            is_static => [port], "Port label {port} already in use by taskgroup network",
                "Nomad adds a dynamic port with this label for the sidecar, so it cannot be that of a static port.", remove(&port);
        }
    }
    for task in &group.tasks {
        for port in task.section.descendants(&["resources", "network"]).into_iter().flat_map(in_network) {
            unique_label(review, port, &labels);
            reserve(review, port, &task.name, false, &mut reserved);
        }
    }
}

fn unique_label(review: &mut Review, port: &Section, earlier: &BTreeMap<&str, &Section>) {
    let Some((label, first)) = earlier.get_key_value(port.label()) else { return };
    rules! { review, Job:
        true => [port], "Port label {label} already in use by taskgroup network",
            "Each port of a group and of its tasks needs a label of its own.", repeats(&first.block.header);
    }
}

fn reserve<'a>(review: &mut Review, port: &'a Section, owner: &str, may_collide: bool, reserved: &mut Reserved<'a>) {
    let (label, number) = (port.label(), port.field("static"));
    let key = (port.text_or("host_network", "default"), number.number());
    match reserved.get(&key) {
        Some((other, first)) => rules! { review, Job:
            !may_collide => [number], "Static port {number} already reserved by {other}",
                "Two ports cannot have the same number on the host. `to` is the number inside the container.",
                repeats(first.span());
        },
        None if number.number() > HIGHEST_PORT => rules! { review, Job:
            true => [number], "Port {label} ({number}) cannot be greater than {HIGHEST_PORT}",
                "A port's number lies between 1 and {HIGHEST_PORT}.";
        },
        None if number.number() != 0 => drop(reserved.insert(key, (format!("{owner}:{label}"), number))),
        None => {}
    }
}

fn mapping(review: &mut Review, port: &Section, mode: &Field) {
    let (label, [to, ignores]) = (Name(port.label()), port.fields(["to", "ignore_collision"]));
    rules! { review, Job:
        to.number() < -1 => [to], "Port {label:?} cannot be mapped to negative value {to}",
            "`to` is a port's number, or -1 for the same number as on the host.";
        to.number() > HIGHEST_PORT => [to], "Port {label:?} cannot be mapped to a port ({to}) greater than {HIGHEST_PORT}",
            "A port's number lies between 1 and {HIGHEST_PORT}.";
    }
    rules! { review, Network:
        ignores.flag() && !matches!(mode.text(), "" | "host") => [ignores, mode],
            "Port {label:?} collision may not be ignored on non-host network mode {mode:?}",
            "Only programs that listen on the host itself can share a port.", remove(&ignores);
    }
}

fn cni_arguments<'a>(review: &mut Review, network: &'a Section, seen: &mut Seen<'a>) {
    let arguments = network.layers("cni").field("args");
    for (key, value) in arguments.value().entries().into_iter().flatten() {
        let (key, value) = (Name(key), Name(value.as_text().map_or("", |text| text)));
        rules! { review, Network:
            seen.add(key.0, arguments.span()).is_some() => [arguments], "duplicate CNI arg {key:?}",
                "Another of the group's networks has this argument already.";
            key.0.contains(';') => [arguments], "invalid ';' character in CNI arg key {key:?}",
                "CNI joins its arguments with semicolons, so none may hold one.";
            value.0.contains(';') => [arguments], "invalid ';' character in CNI arg value {value:?}",
                "CNI joins its arguments with semicolons, so none may hold one.";
        }
    }
}
