//! The rules of the docker driver, in the order in which it meets them.

use wadi_functions::time::parse_duration;
use wadi_scenario::Severity;

use super::{capabilities, image, mounts};
use crate::field::Name;
use crate::objection::listed;
use crate::review::{Review, rules};
use crate::{Allocation, Section, Task};

const LONGEST_CFS_PERIOD: i64 = 1_000_000;

pub(super) fn check(review: &mut Review, config: &Section, allocation: &Allocation, task: &Task) {
    pull(review, config);
    let (from, folders) = (review.objections.len(), allocation.folders(task));
    mounts::check_volumes(review, config, &folders);
    privileges(review, config);
    config.children("devices").for_each(|device| check_device(review, device));
    for mount in config.children("mount").chain(config.children("mounts")) {
        mounts::check_mount(review, mount, &folders);
    }
    limits(review, config);
    ports(review, config, allocation, task);
    let command = config.field("command");
    rules! { review, ConfigValue:
        !command.is_empty() && command.text().trim().is_empty() => [command], "command empty: {command:?}",
            "Without `command`, the image's own is run.", remove(&command);
        !command.text().trim().is_empty() && command.text().trim() != command.text() => [command],
            "command contains extra white space: {command:?}",
            "`command` is only the program's name or path. A heredoc always ends in a line break.",
            set(&command, command.text().trim());
    }
    // The id stands for that of the image, which only a registry knows.
    let (image, id) = (config.field("image"), "0".repeat(64));
    let image = Name(image.text().trim_start_matches("https://"));
    for objection in &mut review.objections[from..] {
        objection.message.insert_str(
            0,
            &format!("Failed to create container configuration for image {image:?} (\"sha256:{id}\"): "),
        );
    }
}

fn pull(review: &mut Review, config: &Section) {
    let [field, timeout, forced, archive] = config.fields(["image", "image_pull_timeout", "force_pull", "load"]);
    let image = Name(field.text().strip_prefix("https://").unwrap_or(field.text()));
    let tag = image::tag_of(image.0);
    let lower = image.0.trim().trim_start_matches("http://").to_lowercase();
    let why = parse_duration(timeout.text().as_bytes()).err().filter(|_| archive.is_empty()).unwrap_or_default();
    let is_pulled = forced.flag() || tag == Some("latest");
    let in_seconds = timeout.text().parse::<u32>().map(|seconds| format!("{seconds}s")).unwrap_or_default();
    rules! { review, Image:
        field.is_written() && field.is_empty() => [field], "image name required for docker driver",
            "`image` has to name the image to run.";
        !field.is_empty() && tag.is_none() => [field],
            "unable to create local docker image {image:?}: does not match registry specification",
            "An image is named `registry/path:tag`. The path is in lower case, and the tag holds only letters, digits, `_`, `.` and `-`.",
            titled(&format!("`{image}` is not the name of an image")), set(&field, image::tag_of(&lower).map_or("", |_| &lower));
    }
    rules! { review, ConfigValue:
        !why.is_empty() && is_pulled => [timeout], "Failed to parse image_pull_timeout: {why}",
            "A duration has a unit, as in `10m`.", set(&timeout, &in_seconds);
        !why.is_empty() && !is_pulled => [timeout], "`image_pull_timeout` is not a duration",
            "The task fails on a node that has to pull the image. A duration has a unit, as in `10m`.",
            remark(Severity::Warning), set(&timeout, &in_seconds);
    }
}

fn privileges(review: &mut Review, config: &Section) {
    let [runtime, isolation, privileged] = config.fields(["runtime", "isolation", "privileged"]);
    let [is_limited, period] = config.fields(["cpu_hard_limit", "cpu_cfs_period"]);
    rules! { review, ClientSetting:
        !matches!(runtime.text(), "" | "runc" | "nvidia") => [runtime], "requested runtime {runtime:?} is not allowed",
            "The task fails unless the client's docker plugin lists this runtime in `allow_runtimes`.",
            titled(&format!("The client has to allow the runtime `{runtime}`"));
    }
    rules! { review, ConfigValue:
        !isolation.is_empty() => [isolation],
            "Failed to create container configuration, cannot use isolation mode \"{isolation}\" on linux",
            "Only Windows has isolation modes, and the mock node runs Linux.", remove(&isolation);
        is_limited.flag() && !(0..=LONGEST_CFS_PERIOD).contains(&period.number()) => [period], "invalid value for cpu_cfs_period",
            "The period counts in microseconds, and is at most {LONGEST_CFS_PERIOD}.";
    }
    rules! { review, ClientSetting:
        privileged.flag() => [privileged], "Docker privileged mode is disabled on this Nomad agent",
            "The task fails unless the client's docker plugin has `allow_privileged = true`.",
            titled("The client has to allow privileged containers");
    }
    capabilities::check_allowed(review, config);
}

fn check_device(review: &mut Review, device: &Section) {
    let [path, permissions] = device.fields(["host_path", "cgroup_permissions"]);
    rules! { review, ConfigValue:
        path.is_empty() && device.is_complete() => [path], "host path must be set in configuration for devices",
            "`host_path` has to name the device on the host.";
        !permissions.text().chars().all(|letter| "rwm".contains(letter)) => [permissions],
            "invalid cgroup permission string: {permissions:?}",
            "The letters are `r` to read, `w` to write and `m` to make device files.";
    }
}

fn limits(review: &mut Review, config: &Section) {
    for option in config.field("security_opt").items() {
        rules! { review, ConfigValue:
            !option.text().contains(['=', ':']) && option.text() != "no-new-privileges" => [option],
                "failed to parse security_opt configuration: invalid security_opt: {option:?}",
                "An option is written as `name=value`, except for `no-new-privileges`.", among(option.text(), &["no-new-privileges"]);
        }
    }
    let ulimit = config.field("ulimit");
    for (name, value) in ulimit.value().items().iter().filter_map(|map| map.entries()).flatten() {
        let text = value.as_text().map_or("", |text| text);
        let (soft, hard) = text.split_once(':').unwrap_or((text, text));
        let wrong = [("soft", soft), ("hard", hard)].into_iter().find(|(_, limit)| limit.parse::<i64>().is_err());
        let place =
            value.as_text().and_then(|text| text.locate(0..text.len())).unwrap_or_else(|| ulimit.span().clone());
        let Some((kind, _)) = wrong else { continue };
        rules! { review, ConfigValue:
            text.is_empty() => [place],
                "failed to parse ulimit configuration: Malformed ulimit specification {name}: \"\", cannot be empty",
                "A limit is a number, or two as `soft:hard`.";
            !text.is_empty() => [place], "failed to parse ulimit configuration: Malformed {kind} ulimit {name}: {soft}:{hard}",
                "A limit is a number, or two as `soft:hard`. No limit is written as `-1`.",
                replace("Use `-1`", place.clone(), &place.text().replace("unlimited", "-1"));
        }
    }
}

fn ports(review: &mut Review, config: &Section, Allocation { network, .. }: &Allocation, task: &Task) {
    let [ports, map, mode] = config.fields(["ports", "port_map", "network_mode"]);
    // A container that joins the network of another publishes nothing, so its labels are never looked up.
    let is_joined = mode.text().starts_with("container:") || mode.is_empty() && network.is_shared;
    for port in ports.items().iter().filter(|port| !is_joined && network.labels.binary_search(&port.text()).is_err()) {
        let known = listed(&network.labels);
        rules! { review, PortLabel:
            true => [port], "Port {port:?} not found, check network block",
                "`ports` lists the labels of `port` blocks in the group's `network`, which has {known}. The numbers go there, \
                 in `static` for the host and `to` for the container.",
                titled(&format!("The group has no port `{port}`")), among(port.text(), &network.labels);
        }
    }
    let has_own_network = !task.section.descendants(&["resources", "network"]).is_empty();
    let is_mapped = map.value().items().iter().any(|map| map.parts().next().is_some());
    rules! { review, PortLabel:
        is_mapped && ports.is_empty() && !has_own_network && config.is_complete() => [map],
            "'port_map' cannot map group network ports, use 'ports' instead",
            "List the labels in `ports`, and give the container's number as `to` in the group's `port` block.";
    }
}
