//! What the server warns of in a job that it takes, and the old settings that it drops without a word.

use std::collections::BTreeSet;

use wadi_scenario::Severity;

use super::admission::{AdmittedGroup, AdmittedJob, AdmittedTask, Service};
use super::identity;
use crate::Objection;
use crate::field::Field;
use crate::objection::listed;
use crate::ports::in_network;
use crate::review::{Review, rules};

pub(super) fn of(admitted: &AdmittedJob) -> Vec<Objection> {
    let mut review = Review::default();
    admitted.for_each_group(&mut review, &group);
    job(&mut review, admitted);
    review.objections.iter_mut().for_each(|objection| objection.severity = Severity::Hint);
    admitted.for_each_group(&mut review, &service_ports);
    review.objections
}

/// The server checks the port labels of a task's services, but leaves those of a group's to the client.
fn service_ports(review: &mut Review, group: &AdmittedGroup) {
    let own = BTreeSet::from_iter(group.networks.iter().flat_map(|network| in_network(network)).map(|it| it.label()));
    let (own, added) = (Vec::from_iter(own), BTreeSet::from_iter(group.added_ports.iter().map(String::as_str)));
    for Service { port, checks, .. } in &group.services {
        for port in checks.iter().map(|check| check.section.field("port")).chain([port.clone()]) {
            let label = port.text();
            let is_label = !label.is_empty() && label.parse::<i64>().is_err() && !label.contains("${");
            if is_label && own.binary_search(&label).is_err() && !added.contains(label) && review.has_room() {
                let known = listed(&own);
                rules! { review, PortLabel:
                    true => [port], "The group has no port `{label}`",
                        "The server takes the job, but the client then cannot register the service. `port` is the label of a \
                         `port` block in the group's `network`, which has {known}.",
                        remark(Severity::Warning), among(label, &own);
                }
            }
        }
    }
}

fn job(review: &mut Review, AdmittedJob { job, groups, .. }: &AdmittedJob) {
    let updates = || groups.iter().filter_map(|group| Some(group.update.as_ref()?.fields(["auto_promote", "canary"])));
    let is_any_promoted = updates().any(|[promote, _]| promote.flag());
    if let Some([promote, canary]) = updates().find(|[promote, canary]| canary.number() != 0 && !promote.flag()) {
        rules! { review, Warning:
            is_any_promoted => [promote, canary], "auto_promote must be true for all groups to enable automatic promotion",
                "Another group has `auto_promote`, but no canary is promoted by itself unless this group has it too.",
                set(&promote, "true");
        }
    }
    let cron = job.section.layers("periodic").field("cron");
    let written = cron.argument.map_or_else(|| cron.span().clone(), |argument| argument.attribute.span());
    rules! { review, Deprecated:
        !cron.is_empty() => [cron], "cron is deprecated and may be removed in a future release. Use crons instead",
            "`crons` takes a list of the same expressions.",
            replace("Use `crons`", written, &format!("crons = [{}]", cron.span().text()));
    }
}

fn group(review: &mut Review, group: &AdmittedGroup) {
    let count = &group.count;
    if let Some(parallel) = group.update.as_ref().map(|update| update.field("max_parallel")) {
        rules! { review, Warning:
            (2..parallel.number()).contains(&count.number()) => [parallel, count],
                "Update max parallel count is greater than task group count ({parallel} > {count}). A destructive change would result in the simultaneous replacement of all allocations.",
                "An update would stop every allocation of the group at once.", titled("`max_parallel` is above the group's `count`");
        }
    }
    let successors = [
        ("max_client_disconnect", "lost_after"),
        ("stop_after_client_disconnect", "stop_on_client_after"),
        ("prevent_reschedule_on_lost", "replace"),
    ];
    for (old, new) in successors {
        ignored(review, &group.section.field(old), &format!("Use `{new}` in the group's `disconnect` block."));
    }
    if let Some(speed) = group.networks.first().map(|network| network.field("mbits")) {
        rules! { review, Deprecated:
            speed.number() > 0 => [speed], "mbits has been deprecated as of Nomad 0.12.0. Please remove mbits from the network block",
                "Nomad no longer reserves bandwidth.", remove(&speed);
        }
    }
    services(review, &group.services);
    group.for_each_task(review, &|review, own| task(review, own, group));
}

fn ignored(review: &mut Review, field: &Field, advice: &str) {
    let name = field.name;
    rules! { review, Deprecated:
        field.is_written() => [field], "Nomad ignores `{name}`", "{advice}", remark(Severity::Hint);
    }
}

fn services(review: &mut Review, services: &[Service]) {
    for Service { section, name, provider, .. } in services {
        let Some(block) = section.child("identity") else { continue };
        let is_named = provider.text() == "consul" || block.field("name").text() != "default";
        identity::warn(review, block, &format!("Service {name:?}:"), is_named);
    }
}

fn task(review: &mut Review, task: &AdmittedTask, AdmittedGroup { name: group, .. }: &AdmittedGroup) {
    let (name, resources) = (&task.name, task.section.layers("resources"));
    let [iops, disk, most] = resources.fields(["iops", "disk", "memory_max"]);
    ignored(review, &disk, "Use `size` in the group's `ephemeral_disk` block.");
    rules! { review, Deprecated:
        iops.number() != 0 && task.own.is_some() => [iops],
            "IOPS has been deprecated as of Nomad 0.9.0. Please remove IOPS from resource block.",
            "Nomad does not limit a task's disk operations.", remove(&iops);
    }
    if let Some(network) = resources.block().and_then(|resources| resources.child("network")) {
        rules! { review, Deprecated:
            true => [network],
                "task network resources have been deprecated as of Nomad 0.12.0. Please configure networking via group network block.",
                "Move the `network` block up into the group, and list its ports in the driver's `ports`.",
                titled("A `network` block in `resources` is deprecated");
        }
    }
    for (index, grace) in task.section.children("template").map(|template| template.field("vault_grace")).enumerate() {
        rules! { review, Deprecated:
            grace.number() != 0 => [grace],
                "Template[{index}] VaultGrace has been deprecated as of Nomad 0.11 and ignored since Vault 0.5. Please remove VaultGrace / vault_grace from template block.",
                "Vault's leases are renewed without it.", titled("`vault_grace` is deprecated"), remove(&grace);
        }
    }
    services(review, &task.services);
    let has_vault = task.own.is_some_and(|task| task.vault.is_some());
    for block in identity::of(task).1 {
        let identity = block.field("name");
        identity::warn(review, block, &format!("Identity[{identity}]"), true);
        rules! { review, Warning:
            identity.text().starts_with("vault_") && !has_vault => [identity],
                "Task {name} has an identity called {identity} but no vault block",
                "An identity with such a name is for logging in to Vault, which only a task with a `vault` block does.",
                add("Add `vault {}` to the task", task.section, "vault {}\n");
        }
    }
    rules! { review, Warning:
        most.number() != 0 => [most],
            "Memory oversubscription is not enabled; Task \"{group}.{name}\" memory_max value will be ignored. Update the Scheduler Configuration to allow oversubscription.",
            "A cluster ignores it unless memory oversubscription is turned on, in the scheduler's settings or in the node pool.",
            titled("`memory_max` needs memory oversubscription");
    }
}
