//! A job as the server has it when it checks it: with inherited blocks, default names, and what Connect adds.

use std::collections::BTreeMap;

use wadi_hcl::{Result, Scope};

use super::retry;
use crate::environment::replace_names;
use crate::field::{Field, Layers, Name};
use crate::review::Review;
use crate::{Group, Job, Section, Task, references};

pub(super) struct AdmittedJob<'a> {
    pub(super) job: &'a Job,
    pub(super) kind: Field<'a>,
    pub(super) groups: Vec<AdmittedGroup<'a>>,
    pub(super) is_enterprise: bool,
}

pub(super) struct AdmittedGroup<'a> {
    pub(super) name: Name<'a>,
    pub(super) section: &'a Section,
    pub(super) job_type: Field<'a>,
    pub(super) is_enterprise: bool,
    pub(super) count: Field<'a>,
    pub(super) update: Option<Layers<'a>>,
    pub(super) migrate: Layers<'a>,
    pub(super) reschedule: Layers<'a>,
    pub(super) disk: Field<'a>,
    pub(super) networks: Vec<&'a Section>,
    /// The server drops those of an unknown type.
    pub(super) volumes: BTreeMap<&'a str, &'a Section>,
    pub(super) services: Vec<Service<'a>>,
    /// Its own, and then those that run Envoy.
    pub(super) tasks: Vec<AdmittedTask<'a>>,
    /// The labels of the ports that Connect adds.
    pub(super) added_ports: Vec<String>,
}

pub(super) struct AdmittedTask<'a> {
    pub(super) name: String,
    /// For a task that Connect adds, the `sidecar_task` block, or the `connect` block if there is none.
    pub(super) section: &'a Section,
    pub(super) own: Option<&'a Task>,
    pub(super) services: Vec<Service<'a>>,
}

pub(super) struct Service<'a> {
    pub(super) section: &'a Section,
    pub(super) name: Field<'a>,
    pub(super) port: Field<'a>,
    pub(super) task: Field<'a>,
    pub(super) provider: Field<'a>,
    pub(super) connect: Option<&'a Section>,
    pub(super) checks: Vec<Check<'a>>,
}

pub(super) struct Check<'a> {
    pub(super) section: &'a Section,
    pub(super) name: Field<'a>,
    pub(super) task: Field<'a>,
    /// Its own `check_restart` block and its service's.
    pub(super) restarts: [Option<&'a Section>; 2],
}

/// What a `connect` block does. If it does several things, which is an error, the first of these counts.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Role {
    Sidecar,
    Native,
    Gateway,
}

pub(super) type GroupRules<'r> = &'r dyn Fn(&mut Review, &AdmittedGroup);

/// A service's name may repeat other names many times, and each of its checks repeats it again.
fn pay_for_names(job: &Job, scope: &Scope) -> Result<()> {
    const BYTES_PER_STEP: usize = 16;
    let longest_meta =
        |section: &Section| section.pairs("meta").iter().map(|(_, value, _)| value.len()).max().unwrap_or(0);
    let of_job = job.id.len() + job.name.len() + job.region.len() + longest_meta(&job.section);
    for group in &job.groups {
        let of_group = of_job + group.name.len() + longest_meta(&group.section);
        for owner in group.tasks.iter().map(|task| &task.section).chain([&group.section]) {
            for service in owner.children("service") {
                let name = service.text_or("name", "${BASE}");
                let length =
                    references(name).count().saturating_mul(of_group + owner.label().len()).saturating_add(name.len());
                scope.spend(
                    (length / BYTES_PER_STEP).saturating_mul(1 + service.children.len()),
                    &service.block.header,
                )?;
            }
        }
    }
    Ok(())
}

impl<'a> AdmittedJob<'a> {
    pub(super) fn new(job: &'a Job, is_enterprise: bool, scope: &Scope) -> Result<Self> {
        pay_for_names(job, scope)?;
        let kind = job.section.field("type");
        let [update, migrate, reschedule] = ["update", "migrate", "reschedule"].map(|name| job.section.layers(name));
        // A job's `update` block of nothing but zeros is not handed down.
        let hands_down_update = match update.block() {
            Some(_) => super::deployment::has_any_setting(&update),
            None => matches!(kind.text(), "service" | "system"),
        };
        let job_meta = job.section.pairs("meta").into_iter().map(|(key, value, _)| (key, value.as_str())).collect();
        let admit = |group: &'a Group| {
            let section = group.section.as_ref();
            let own_update = section.layers("update");
            let least = section.child("scaling").and_then(|scaling| scaling.integer("min"));
            let count = section.field("count");
            let mut admitted = AdmittedGroup {
                name: Name(&group.name),
                section,
                job_type: kind.clone(),
                is_enterprise,
                count: least.filter(|_| !count.is_written()).map_or(count.clone(), |least| count.with_value(least)),
                update: (hands_down_update || own_update.block().is_some()).then(|| own_update.over(update.block())),
                migrate: section.layers("migrate").over(migrate.block()),
                reschedule: retry::reschedule_of(section, kind.text()).over(reschedule.block()),
                disk: section.layers("ephemeral_disk").field("size"),
                networks: section.descendants(&["network"]),
                volumes: BTreeMap::new(),
                services: Service::all_in(section, job, group, None),
                tasks: group.tasks.iter().map(|task| AdmittedTask::new(job, group, task)).collect(),
                added_ports: Vec::new(),
            };
            admitted.volumes.extend(section.children("volume").map(|volume| (volume.label(), volume.as_ref())));
            admitted.volumes.retain(|_, volume| volume.field("type").is_choice());
            admitted.add_envoy(job, &job_meta);
            admitted
        };
        Ok(Self { job, groups: job.groups.iter().map(admit).collect(), kind: kind.clone(), is_enterprise })
    }

    pub(super) fn for_each_group(&self, review: &mut Review, rules: GroupRules) {
        for group in &self.groups {
            review.group = Some(group.name.to_string());
            rules(review, group);
        }
        review.group = None;
    }
}

impl<'a> AdmittedGroup<'a> {
    pub(super) fn for_each_task(&self, review: &mut Review, rules: &dyn Fn(&mut Review, &AdmittedTask)) {
        for task in &self.tasks {
            review.task = Some(task.name.clone());
            rules(review, task);
        }
        review.task = None;
    }

    /// Adds the tasks and ports that Connect needs. The server does so only in a group with a network.
    fn add_envoy(&mut self, job: &Job, job_meta: &BTreeMap<&str, &str>) {
        if self.networks.is_empty() {
            return;
        }
        let mut meta = BTreeMap::new();
        meta.extend(self.section.pairs("meta").into_iter().map(|(key, value, _)| (key, value.as_str())));
        let mut kinds = BTreeMap::new();
        kinds.extend(self.tasks.iter().filter_map(|task| Some((task.section.string("kind")?, ()))));
        for service in &mut self.services {
            let (Some(connect), Some(role)) = (service.connect, service.role()) else { continue };
            if role == Role::Native {
                if let ([only], true) = (&self.tasks[..], service.task.is_empty()) {
                    service.task = service.task.clone().with_value(only.name.as_str());
                }
                continue;
            }
            let name = replace_names(service.name.text(), &|name| match name {
                "NOMAD_ALLOC_INDEX" => Some("0"),
                "NOMAD_GROUP_NAME" => Some(self.name.0),
                "NOMAD_JOB_ID" => Some(&job.id),
                "NOMAD_JOB_NAME" => Some(&job.name),
                "NOMAD_REGION" => Some(&job.region),
                _ => {
                    let key = name.strip_prefix("NOMAD_META_")?;
                    let keys = [key, &key.to_lowercase()];
                    [&meta, job_meta].into_iter().find_map(|meta| keys.iter().find_map(|key| meta.get(key).copied()))
                }
            });
            service.name = service.name.clone().with_value(name.as_str());
            let gateway = connect.child("gateway").filter(|_| role == Role::Gateway);
            let kind = ["mesh", "ingress"].into_iter().find(|kind| gateway.is_some_and(|it| it.child(kind).is_some()));
            let kind = kind.unwrap_or(if role == Role::Sidecar { "proxy" } else { "terminating" });
            let label = format!("connect-{kind}-{name}");
            self.added_ports.extend(match kind {
                "proxy" => service.sidecar().map(|sidecar| sidecar.text_or("port", &label).to_owned()),
                "mesh" => Some(format!("{label}-lan")),
                "terminating" if service.port.is_empty() => {
                    service.port = service.port.clone().with_value(label.as_str());
                    Some(label.clone())
                }
                _ => None,
            });
            if !kinds.contains_key(format!("connect-{kind}:{name}").as_str()) {
                let section = connect.child("sidecar_task").map_or(connect, AsRef::as_ref);
                let name = section.text_or("name", &label).to_owned();
                self.tasks.push(AdmittedTask { name, section, own: None, services: Vec::new() });
            }
        }
    }
}

impl<'a> AdmittedTask<'a> {
    fn new(job: &Job, group: &Group, task: &'a Task) -> Self {
        let services = Service::all_in(&task.section, job, group, Some(&task.name));
        Self { name: task.name.clone(), section: &task.section, own: Some(task), services }
    }
}

impl<'a> Service<'a> {
    fn all_in(parent: &'a Section, job: &Job, group: &Group, task: Option<&str>) -> Vec<Self> {
        parent.children("service").map(|section| Self::new(section, job, group, task)).collect()
    }

    fn new(section: &'a Section, job: &Job, group: &Group, owner: Option<&str>) -> Self {
        let [name, port, task, provider] = section.fields(["name", "port", "task", "provider"]);
        let unnamed = if owner.is_some() { "${BASE}" } else { "${JOB}-${TASKGROUP}" };
        let base = [&job.name, &group.name, owner.unwrap_or("group")].join("-");
        let name = name.with_value(replace_names(section.text_or("name", unnamed), &|name| match name {
            "JOB" => Some(&job.name),
            "TASKGROUP" => Some(&group.name),
            "TASK" => Some(owner.unwrap_or("group")),
            "BASE" => Some(&base),
            _ => None,
        }));
        let shared_restart = section.child("check_restart").map(AsRef::as_ref);
        let checks = section.children("check").map(|check| Check {
            section: check,
            name: check.field("name").with_value(check.text_or("name", &format!("service: {name:?} check"))),
            // A task's check cannot name a task of its own.
            task: if owner.is_some() { task.clone() } else { check.field("task").or(&task) },
            restarts: [check.child("check_restart").map(AsRef::as_ref), shared_restart],
        });
        let (checks, connect) = (checks.collect(), section.child("connect").map(AsRef::as_ref));
        let task = task.with_value(section.text_or("task", owner.unwrap_or_default()));
        Self { section, name, port, task, provider, connect, checks }
    }

    pub(super) fn sidecar(&self) -> Option<&'a Section> {
        self.connect?.child("sidecar_service").map(AsRef::as_ref)
    }

    pub(super) fn roles(&self) -> impl Iterator<Item = Role> {
        let is_native = self.connect.is_some_and(|connect| connect.flag("native") == Some(true));
        let is_gateway = self.connect.is_some_and(|connect| connect.child("gateway").is_some());
        let roles = [(Role::Sidecar, self.sidecar().is_some()), (Role::Native, is_native), (Role::Gateway, is_gateway)];
        roles.into_iter().filter_map(|(role, has_it)| has_it.then_some(role))
    }

    pub(super) fn role(&self) -> Option<Role> {
        self.roles().next()
    }
}
