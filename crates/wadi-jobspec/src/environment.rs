//! The variables that a task starts with, and Nomad's `${…}` expansion on the client.

use std::collections::BTreeMap;
use std::ops::Range;
use std::rc::Rc;

use wadi_hcl::{Span, Text};
use wadi_scenario::{EnvOrigin, Placement};
use wadi_template::{Budget, Limit};

use crate::ports::{self, Entries, Host};
use crate::{Group, Isolation, Job, Section, Task, TaskFolders, node};

/// Tokens are mocks of the right shape.
const VAULT_TOKEN: &str = "hvs.mock-vault-token";
const WORKLOAD_TOKEN: &str = "mock.workload-identity.token";
const STEPS_PER_VARIABLE: u64 = 60;

/// A variable's value and what set it.
#[derive(Clone, Debug)]
pub struct Setting {
    pub value: String,
    pub origin: EnvOrigin,
    pub span: Option<Span>,
}

/// A task's variables, and the properties of its node.
#[derive(Clone, Debug)]
pub struct Environment {
    /// What the task's process gets.
    pub variables: BTreeMap<String, Setting>,
    /// `node.*`, `attr.*` and `meta.*`.
    pub node: Rc<BTreeMap<String, String>>,
}

/// One instance of a group, placed on the mock node.
pub struct Allocation<'a> {
    pub job: &'a Job,
    pub group: &'a Group,
    pub id: String,
    index: u32,
    node: Rc<BTreeMap<String, String>>,
    /// Worked out once, so that the time per task does not grow with the number of tasks.
    shared: Entries<'a>,
    meta: Vec<(EnvOrigin, (&'a str, &'a Text, Span))>,
    task_ports: Vec<(&'a Task, [Entries<'a>; 2])>,
}

/// The names in `${name}` that the client would expand, each with its range, braces included.
pub fn references(text: &str) -> impl Iterator<Item = (Range<usize>, &str)> {
    text.match_indices("${").filter_map(|(start, _)| {
        let rest = &text[start + 2..];
        let length =
            rest.find(|c: char| !c.is_ascii_alphanumeric() && !"_-.".contains(c)).filter(|length| *length > 0)?;
        rest[length..].starts_with('}').then(|| (start..start + length + 3, &rest[..length]))
    })
}

/// A name with every byte that Nomad does not allow in one turned into `_`.
pub(crate) fn clean_name(name: &str) -> String {
    let is_allowed =
        |at: usize, byte: u8| byte.is_ascii_alphabetic() || byte == b'.' || at > 0 && byte.is_ascii_digit();
    name.bytes().enumerate().map(|(at, byte)| if is_allowed(at, byte) { byte.into() } else { '_' }).collect()
}

impl Environment {
    /// All that `env` reads in a template.
    pub fn for_templates(&self) -> BTreeMap<String, String> {
        let variables = self.variables.iter().map(|(name, setting)| (name, &setting.value));
        let known = variables.chain(self.node.iter()).map(|(name, value)| (name.as_str(), value.as_str()));
        let mut all = BTreeMap::new();
        all.extend(
            node::RUNNER_VARIABLES.into_iter().chain(known).map(|(name, value)| (name.to_owned(), value.to_owned())),
        );
        all
    }

    /// What `${name}` stands for.
    pub fn get(&self, name: &str) -> Option<&str> {
        self.node.get(name).or_else(|| self.variables.get(name).map(|setting| &setting.value)).map(String::as_str)
    }

    pub fn names(&self) -> impl Iterator<Item = &String> {
        self.variables.keys().chain(self.node.keys())
    }

    /// Replaces each `${name}` that is known here or in `secrets`, and keeps the others.
    pub(crate) fn expand(
        &self,
        text: &str,
        secrets: &BTreeMap<String, String>,
        budget: &mut Budget,
    ) -> Result<String, Limit> {
        let (mut expanded, mut copied) = (String::new(), 0);
        budget.spend(text.len() as u64 / 4)?;
        for (range, name) in references(text) {
            if let Some(value) = self.get(name).or_else(|| secrets.get(name).map(String::as_str)) {
                budget.spend(value.len() as u64)?;
                expanded.extend([&text[copied..range.start], value]);
                copied = range.end;
            }
        }
        Ok(expanded + &text[copied..])
    }

    fn set(&mut self, name: impl Into<String>, value: impl ToString, origin: EnvOrigin, span: Option<&Span>) {
        self.variables.insert(name.into(), Setting { value: value.to_string(), origin, span: span.cloned() });
    }

    /// Sets variables whose values may use those set before, but not one another.
    fn set_expanded(
        &mut self,
        layer: Vec<(String, Setting)>,
        secrets: &BTreeMap<String, String>,
        budget: &mut Budget,
    ) -> Result<(), Limit> {
        let expand = |(name, setting): (String, Setting)| {
            Ok((name, Setting { value: self.expand(&setting.value, secrets, budget)?, ..setting }))
        };
        let expanded: Vec<_> = layer.into_iter().map(expand).collect::<Result<_, Limit>>()?;
        self.variables.extend(expanded);
        Ok(())
    }

    /// Nomad tidies the names of ports and metadata last, so `${NOMAD_PORT_a-b}` works in an `env` block and nowhere later.
    fn clean_names(&mut self) {
        const PREFIXES: [&str; 5] = ["NOMAD_ADDR_", "NOMAD_IP_", "NOMAD_PORT_", "NOMAD_HOST_PORT_", "NOMAD_META_"];
        let is_untidy =
            |name: &String| PREFIXES.iter().any(|prefix| name.starts_with(prefix)) && clean_name(name) != *name;
        let untidy: Vec<_> = self.variables.extract_if(.., |name, _| is_untidy(name)).collect();
        self.variables.extend(untidy.into_iter().map(|(name, setting)| (clean_name(&name), setting)));
    }
}

impl Job {
    /// The scenario's placement with every default filled in.
    pub fn place(&self, wishes: &Placement) -> Placement {
        let mut placement = wishes.clone();
        node::complete(&mut placement);
        ports::assign(self, &mut placement.dynamic_ports);
        placement
    }

    /// One allocation of each group. `placement` comes from [`Self::place`].
    pub fn allocations<'a>(&'a self, placement: &'a Placement) -> impl Iterator<Item = Allocation<'a>> {
        let node = Rc::new(node::properties(placement));
        let address = placement.node_attributes.get(node::ADDRESS_ATTRIBUTE).map_or("", String::as_str);
        let host = Host { address, dynamic_ports: &placement.dynamic_ports };
        let job_meta = self.section.pairs("meta");
        self.groups.iter().zip(0u32..).map(move |(group, position)| {
            let group_meta =
                group.section.iter().flat_map(|section| section.pairs("meta")).map(|pair| (EnvOrigin::GroupMeta, pair));
            let task_ports =
                group.tasks.iter().map(|task| (task, [false, true].map(|is_own| host.of_task(task, is_own))));
            let short_id =
                0x5a3c_9e17_u32.wrapping_add(position.wrapping_mul(0x1f3d_5b79)).wrapping_add(placement.alloc_index);
            Allocation {
                job: self,
                group,
                id: format!("{short_id:08x}-2b4d-6f80-a1c3-e5079b2d4f68"),
                index: placement.alloc_index,
                node: node.clone(),
                shared: host.of_group(group),
                meta: job_meta.iter().map(|pair| (EnvOrigin::JobMeta, pair.clone())).chain(group_meta).collect(),
                task_ports: task_ports.filter(|(_, [entries, _])| !entries.is_empty()).collect(),
            }
        })
    }
}

impl Allocation<'_> {
    pub fn folders(&self, task: &Task) -> TaskFolders {
        TaskFolders::new(&self.id, &self.group.name, task)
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
            self.task_ports.iter().flat_map(|(owner, entries)| &entries[usize::from(std::ptr::eq(*owner, task))]);
        for (name, value, span) in task_ports.chain(&self.shared) {
            env.set(name, value, EnvOrigin::Port, Some(span));
        }

        let setting = |value: &str, origin, span| Setting { value: value.to_owned(), origin, span };
        let own_meta = task.section.pairs("meta").into_iter().map(|pair| (EnvOrigin::TaskMeta, pair));
        let meta = self.meta.iter().cloned().chain(own_meta).flat_map(|(origin, (key, value, span))| {
            [key.to_uppercase(), key.to_owned()]
                .map(|key| (format!("NOMAD_META_{key}"), setting(value, origin, Some(span.clone()))))
        });
        env.set_expanded(meta.collect(), &BTreeMap::new(), budget)?;

        let outer = extra.iter().map(|(name, value)| (name.clone(), setting(value, EnvOrigin::Scenario, None)));
        let own = task.section.pairs("env").into_iter();
        let own = own.map(|(name, value, span)| (name.to_owned(), setting(value, EnvOrigin::EnvBlock, Some(span))));
        env.set_expanded(outer.chain(own).collect(), secrets, budget)?;
        env.clean_names();
        let bytes: usize = env.variables.iter().map(|(name, setting)| name.len() + setting.value.len()).sum();
        budget.spend(STEPS_PER_VARIABLE * env.variables.len() as u64 + bytes as u64 / 2)?;
        Ok(env)
    }

    fn set_identity(&self, env: &mut Environment, task: &Task, [alloc, local, secrets]: &[String; 3]) {
        let Self { job, group, id, index, .. } = self;
        let values = [
            ("ALLOC_DIR", alloc.as_str()),
            ("ALLOC_ID", id),
            ("ALLOC_INDEX", &index.to_string()),
            ("ALLOC_NAME", &format!("{}.{}[{index}]", job.id, group.name)),
            ("DC", node::DATACENTER),
            ("GROUP_NAME", &group.name),
            ("JOB_ID", &job.id),
            ("JOB_NAME", &job.name),
            ("NAMESPACE", &job.namespace),
            ("PARENT_CGROUP", "nomad.slice"),
            ("REGION", node::REGION),
            ("SECRETS_DIR", secrets),
            ("SHORT_ALLOC_ID", &id[..8]),
            ("TASK_DIR", local),
            ("TASK_NAME", &task.name),
        ];
        for (name, value) in values {
            env.set(["NOMAD_", name].concat(), value, EnvOrigin::Nomad, None);
        }
        // Only a task without an image of its own inherits the client's environment.
        if task.isolation() != Isolation::Image {
            env.set("HOME", "/root", EnvOrigin::Nomad, None);
            env.set("PATH", "/usr/local/sbin:/usr/local/bin:/usr/sbin:/usr/bin:/sbin:/bin", EnvOrigin::Nomad, None);
        }
    }
}

fn set_resources(env: &mut Environment, resources: Option<&Section>) {
    let given = |name: &str| {
        resources.and_then(|block| Some((block.integer(name).filter(|amount| *amount > 0)?, block.span_of(name))))
    };
    let mut set = |name: &str, given: Option<(i64, &Span)>, default: i64| {
        env.set(name, given.map_or(default, |(amount, _)| amount), EnvOrigin::Nomad, given.map(|(_, span)| span));
    };
    let by_cores = given("cores").map(|(cores, span)| (cores.saturating_mul(node::MEGAHERTZ_PER_CORE), span));
    set("NOMAD_CPU_LIMIT", by_cores.or(given("cpu")), 100);
    set("NOMAD_MEMORY_LIMIT", given("memory"), 300);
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
