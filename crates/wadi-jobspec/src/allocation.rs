//! A group placed on the mock node, and the variables that each of its tasks starts with.

use std::collections::BTreeMap;
use std::rc::Rc;

use wadi_hcl::{Span, Text};
use wadi_scenario::{EnvOrigin, Placement};
use wadi_template::{Budget, Limit};

use crate::environment::keep_known;
use crate::path::Isolation;
use crate::ports::{self, Entries, GroupNetwork, Host};
use crate::{Environment, Group, Job, Section, Setting, Task, TaskFolders, node};

/// Tokens are mocks of the right shape.
const VAULT_TOKEN: &str = "hvs.mock-vault-token";
const WORKLOAD_TOKEN: &str = "mock.workload-identity.token";
const STEPS_PER_VARIABLE: u64 = 60;

pub(crate) type Pair<'a> = (&'a str, &'a Text, Span);

/// One instance of a group, placed on the mock node.
pub struct Allocation<'a> {
    pub job: &'a Job,
    pub group: &'a Group,
    id: String,
    index: u32,
    // These are worked out once, so that the time per task does not grow with the number of tasks.
    node: Rc<BTreeMap<String, String>>,
    job_meta: Rc<[Pair<'a>]>,
    group_meta: Vec<Pair<'a>>,
    group_ports: Entries<'a>,
    task_ports: Vec<TaskPorts<'a>>,
    lifecycle_tasks: usize,
    pub(crate) network: GroupNetwork<'a>,
}

/// The variables for the ports under one task's `resources`.
struct TaskPorts<'a> {
    owner: &'a Task,
    for_owner: Entries<'a>,
    for_others: Entries<'a>,
}

impl Job {
    /// The scenario's placement with every default filled in.
    pub fn place(&self, wishes: &Placement) -> Placement {
        let mut placement = wishes.clone();
        node::complete(&mut placement, self);
        ports::assign(self, &mut placement.dynamic_ports);
        placement
    }

    /// One allocation of each group. `placement` comes from [`Self::place`].
    pub fn allocations<'a>(&'a self, placement: &'a Placement) -> impl Iterator<Item = Allocation<'a>> {
        let mut node = node::properties(placement);
        keep_known(&mut node, self.target);
        let node = Rc::new(node);
        let address = placement.node_attributes.get(node::ADDRESS_ATTRIBUTE).map_or("", String::as_str);
        let host = Host { address, dynamic_ports: &placement.dynamic_ports };
        let job_meta: Rc<[_]> = self.meta().into();
        self.groups.iter().zip(0u32..).map(move |(group, position)| {
            let task_ports = group.tasks.iter().map(|owner| TaskPorts {
                owner,
                for_owner: host.of_task(owner, true),
                for_others: host.of_task(owner, false),
            });
            let short_id =
                0x5a3c_9e17_u32.wrapping_add(position.wrapping_mul(0x1f3d_5b79)).wrapping_add(placement.alloc_index);
            Allocation {
                job: self,
                group,
                id: format!("{short_id:08x}-2b4d-6f80-a1c3-e5079b2d4f68"),
                index: placement.alloc_index,
                node: node.clone(),
                job_meta: job_meta.clone(),
                group_meta: group.section.pairs("meta"),
                group_ports: host.of_group(group),
                network: GroupNetwork::of(group),
                task_ports: task_ports.filter(|ports| !ports.for_owner.is_empty()).collect(),
                lifecycle_tasks: group.tasks.iter().filter(|task| task.section.child("lifecycle").is_some()).count(),
            }
        })
    }
}

impl Allocation<'_> {
    pub fn folders(&self, task: &Task) -> TaskFolders {
        TaskFolders::new(&self.id, &self.group.name, task)
    }

    /// Whether something other than a template may put files in a task's folders: its own blocks, or an earlier task.
    pub fn has_deliveries(&self, task: &Task) -> bool {
        let has = |block| task.section.child(block).is_some();
        has("artifact") || has("dispatch_payload") || self.lifecycle_tasks > usize::from(has("lifecycle"))
    }

    /// What a task starts with, before its `env = true` templates. `extra` counts as an `env` block under the task's own.
    ///
    /// `folders` are `NOMAD_ALLOC_DIR`, `NOMAD_TASK_DIR` and `NOMAD_SECRETS_DIR`.
    pub fn environment(
        &self,
        task: &Task,
        folders: &[String; 3],
        extra: &BTreeMap<String, String>,
        secrets: &BTreeMap<String, String>,
        budget: &mut Budget,
    ) -> Result<Environment, Limit> {
        let mut env = Environment { variables: BTreeMap::new(), node: self.node.clone() };
        self.set_identity(&mut env, task, folders);
        set_resources(&mut env, task.section.child("resources").map(Rc::as_ref));
        set_tokens(&mut env, task, &folders[2]);
        let task_ports =
            self.task_ports.iter().flat_map(
                |TaskPorts { owner, for_owner, for_others }| {
                    if std::ptr::eq(*owner, task) { for_owner } else { for_others }
                },
            );
        for (name, value, span) in task_ports.chain(&self.group_ports) {
            env.set(name, value, EnvOrigin::Port, Some(span));
        }
        keep_known(&mut env.variables, self.job.target);

        env.set_expanded(self.meta(task), &BTreeMap::new(), budget)?;

        let outer = extra.iter().map(|(name, value)| (name.clone(), setting(value, EnvOrigin::Scenario, None)));
        let own = task.section.pairs("env").into_iter();
        let own = own.map(|(name, value, span)| (name.to_owned(), setting(value, EnvOrigin::EnvBlock, Some(span))));
        env.set_expanded(outer.chain(own).collect(), secrets, budget)?;
        env.clean_names();
        let bytes: usize = env.variables.iter().map(|(name, setting)| name.len() + setting.value.len()).sum();
        budget.spend(STEPS_PER_VARIABLE * env.variables.len() as u64 + bytes as u64 / 2)?;
        Ok(env)
    }

    /// The metadata of the job, the group and the task, each key in capitals and as written.
    fn meta(&self, task: &Task) -> Vec<(String, Setting)> {
        let levels = [
            (EnvOrigin::JobMeta, &self.job_meta[..]),
            (EnvOrigin::GroupMeta, &self.group_meta),
            (EnvOrigin::TaskMeta, &task.section.pairs("meta")),
        ];
        let mut settings = Vec::new();
        for (origin, pairs) in levels {
            for (key, value, span) in pairs {
                let named = |key: &str| (format!("NOMAD_META_{key}"), setting(value, origin, Some(span.clone())));
                settings.extend([named(&key.to_uppercase()), named(key)]);
            }
        }
        settings
    }

    fn set_identity(&self, env: &mut Environment, task: &Task, [alloc, local, secrets]: &[String; 3]) {
        let Self { job, group, id, index, .. } = self;
        let (job_id, job_name) = job.child.as_ref().map_or((&job.id, &job.name), |child| (&child.id, &child.name));
        let of_node = |name: &str| self.node.get(name).map_or("", String::as_str);
        let values = [
            ("ALLOC_DIR", alloc.as_str()),
            ("ALLOC_ID", id),
            ("ALLOC_INDEX", &index.to_string()),
            ("ALLOC_NAME", &format!("{job_id}.{}[{index}]", group.name)),
            ("DC", of_node("node.datacenter")),
            ("GROUP_NAME", &group.name),
            ("JOB_ID", job_id),
            ("JOB_NAME", job_name),
            ("NAMESPACE", &job.namespace),
            ("PARENT_CGROUP", "nomad.slice"),
            ("REGION", of_node("node.region")),
            ("SECRETS_DIR", secrets),
            ("SHORT_ALLOC_ID", &id[..8]),
            ("TASK_DIR", local),
            ("TASK_NAME", &task.name),
        ];
        for (name, value) in values.into_iter().chain(job.child.as_ref().map(|_| ("JOB_PARENT_ID", job.id.as_str()))) {
            env.set(["NOMAD_", name].concat(), value, EnvOrigin::Nomad, None);
        }
        // Only a task without an image of its own inherits the client's environment.
        if task.isolation() != Isolation::Image {
            env.set("HOME", "/root", EnvOrigin::Nomad, None);
            env.set("PATH", "/usr/local/sbin:/usr/local/bin:/usr/sbin:/usr/bin:/sbin:/bin", EnvOrigin::Nomad, None);
        }
    }
}

fn setting(value: &str, origin: EnvOrigin, span: Option<Span>) -> Setting {
    Setting { value: value.to_owned(), origin, span }
}

fn set_resources(env: &mut Environment, resources: Option<&Section>) {
    let given = |name: &str| {
        resources.and_then(|block| Some((block.integer(name).filter(|amount| *amount > 0)?, block.span_of(name))))
    };
    let mut set = |name: &str, given: Option<(i64, &Span)>, default: i64| {
        env.set(name, given.map_or(default, |(amount, _)| amount), EnvOrigin::Nomad, given.map(|(_, span)| span));
    };
    let by_cores = given("cores").map(|(cores, span)| (cores.saturating_mul(node::MEGAHERTZ_PER_CORE), span));
    set("NOMAD_CPU_LIMIT", by_cores.or(given("cpu")), node::DEFAULT_CPU);
    set("NOMAD_MEMORY_LIMIT", given("memory"), node::DEFAULT_MEMORY);
    let cores = match given("cores") {
        // Nomad prints an empty set of cores as one space.
        None => " ".to_owned(),
        Some((1, _)) => "0".to_owned(),
        Some((count, _)) => format!("0-{}", count - 1),
    };
    env.set("NOMAD_CPU_CORES", cores, EnvOrigin::Nomad, given("cores").map(|(_, span)| span));
}

fn set_tokens(env: &mut Environment, task: &Task, secrets_folder: &str) {
    if let Some(vault) = task.vault.as_ref().filter(|vault| vault.flag("env") != Some(false)) {
        env.set("VAULT_TOKEN", VAULT_TOKEN, EnvOrigin::Vault, Some(&vault.block.header));
        if let Some(namespace) = vault.string("namespace").filter(|namespace| !namespace.is_empty()) {
            env.set("VAULT_NAMESPACE", namespace, EnvOrigin::Vault, Some(vault.span_of("namespace")));
        }
    }
    for identity in task.section.children("identity").filter(|identity| identity.flag("env") == Some(true)) {
        let name = match identity.string("name").unwrap_or_default() {
            "" | "default" => "NOMAD_TOKEN".to_owned(),
            name => format!("NOMAD_TOKEN_{name}"),
        };
        let span = Some(&identity.block.header);
        env.set(name, WORKLOAD_TOKEN, EnvOrigin::Nomad, span);
        env.set("NOMAD_UNIX_ADDR", format!("unix://{secrets_folder}/api.sock"), EnvOrigin::Nomad, span);
    }
}
