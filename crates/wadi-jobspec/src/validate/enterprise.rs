//! What only the servers of Nomad Enterprise take.

use wadi_scenario::PatchOperation;

use super::admission::{AdmittedGroup, AdmittedJob, AdmittedTask, Service};
use crate::Objection;
use crate::review::{Review, rules};

impl Objection {
    fn unless_enterprise(&mut self) -> &mut Self {
        self.help += " The community edition of Nomad refuses the job.";
        self.patch(
            "The servers run Nomad Enterprise",
            PatchOperation::Add { path: "/enterprise".into(), value: true.into() },
        )
    }
}

pub(super) fn check_regions(review: &mut Review, AdmittedJob { job, is_enterprise, .. }: &AdmittedJob) {
    let Some(block) = job.section.child("multiregion").filter(|_| !is_enterprise) else { return };
    rules! { review, Enterprise:
        block.child("region").is_some() => [block], "Multiregion jobs are unlicensed.",
            "A deployment to several regions needs Nomad Enterprise.", unless_enterprise();
    }
}

pub(super) fn check_vault(review: &mut Review, AdmittedJob { job, is_enterprise, .. }: &AdmittedJob) {
    let tasks = job.groups.iter().flat_map(|group| &group.tasks).filter(|_| !is_enterprise);
    let blocks: Vec<_> = tasks.filter_map(|task| task.vault.as_ref()).collect();
    for cluster in blocks.iter().map(|vault| vault.field("cluster")) {
        rules! { review, Enterprise:
            cluster.text() != "default" => [cluster], "Vault {cluster:?} not enabled but used in the job",
                "Any Vault cluster but the default needs Nomad Enterprise.", unless_enterprise();
        }
    }
    let Some(first) = blocks.iter().map(|vault| vault.field("namespace")).find(|name| !name.is_empty()) else { return };
    let mut names: Vec<&str> =
        blocks.iter().filter_map(|vault| vault.string("namespace")).filter(|it| !it.is_empty()).collect();
    names.sort_unstable();
    names.dedup();
    let names = names.join(", ");
    rules! { review, Enterprise:
        true => [first], "multiple Vault namespaces requires Nomad Enterprise, Namespaces: {names}",
            "A job that chooses its Vault namespace needs Nomad Enterprise.", unless_enterprise();
    }
}

pub(super) fn check_vault_identity(review: &mut Review, group: &AdmittedGroup, task: &AdmittedTask) {
    let Some(vault) = task.own.and_then(|task| task.vault.as_ref()).filter(|_| !group.is_enterprise) else { return };
    let (cluster, name) = (vault.field("cluster"), &task.name);
    let wanted = format!("vault_{cluster}");
    rules! { review, Enterprise:
        cluster.text() != "default" && !task.section.children("identity").any(|it| it.string("name") == Some(&wanted)) => [cluster],
            "Task {name} uses Vault cluster {cluster} but does not have an identity named {wanted} and no default identity is provided in agent configuration",
            "Any Vault cluster but the default needs Nomad Enterprise, and an identity to log in with.", unless_enterprise();
    }
}

pub(super) fn check_consul(review: &mut Review, group: &AdmittedGroup) {
    let cluster = |review: &mut Review, cluster: crate::field::Field| {
        rules! { review, Enterprise:
            cluster.text() != "default" && !group.is_enterprise => [cluster], "non-default Consul cluster requires Nomad Enterprise",
                "Any Consul cluster but the default needs Nomad Enterprise.", unless_enterprise();
        }
    };
    let of_services = |review: &mut Review, services: &[Service]| {
        let in_consul = services.iter().filter(|service| service.provider.text() == "consul");
        in_consul.for_each(|service| cluster(review, service.section.field("cluster")));
    };
    let [shared_cluster, shared] = group.section.layers("consul").fields(["cluster", "partition"]);
    cluster(review, shared_cluster);
    of_services(review, &group.services);
    group.for_each_task(review, &|review, task| {
        let [own_cluster, own] = task.section.layers("consul").fields(["cluster", "partition"]);
        of_services(review, &task.services);
        rules! { review, Constraint:
            !own.is_empty() && !shared.is_empty() && own.text() != shared.text() => [own, shared],
                "task.consul.partition {own:?} must match group.consul.partition {shared:?} if both are set",
                "All of a group runs on one node, which is in one partition.", remove(&own);
        }
        cluster(review, own_cluster);
    });
}

pub(super) fn check_numa(review: &mut Review, group: &AdmittedGroup) {
    group.for_each_task(review, &|review, task| {
        for affinity in task.section.descendants(&["resources", "numa"]).iter().map(|numa| numa.field("affinity")) {
            rules! { review, Enterprise:
                affinity.text() != "none" && task.own.is_some() && !group.is_enterprise => [affinity],
                    "numa scheduling requires Nomad Enterprise",
                    "Placing a task by NUMA node needs Nomad Enterprise.", unless_enterprise();
            }
        }
    });
}

pub(super) fn check_schedule(review: &mut Review, group: &AdmittedGroup) {
    group.for_each_task(review, &|review, task| {
        for block in task.section.children("schedule") {
            rules! { review, Enterprise:
                !group.is_enterprise => [block], "task schedules requires Nomad Enterprise",
                    "Running a task by the time of day needs Nomad Enterprise.", unless_enterprise();
            }
        }
    });
}
