//! Where a template's `destination` and `source` lie, on the host and as the task sees them.

use std::collections::{BTreeMap, BTreeSet};

use wadi_hcl::{Text, Value};
use wadi_template::{Budget, Limit};

use crate::{Environment, Section, Task};

/// The mock client's folder of allocations.
const ALLOCATIONS: &str = "/opt/nomad/data/alloc";
/// Looking up every folder above a file takes time by the square of its depth, so only this many are tried.
const MAX_FOLDERS: usize = 32;

/// How much of the host a driver lets a task see.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Isolation {
    /// Its own image, with `/alloc`, `/local` and `/secrets` mounted.
    Image,
    /// Its whole task folder, as the root.
    Chroot,
    /// The host's file system.
    None,
}

impl Isolation {
    pub(crate) fn of_driver(driver: &str) -> Self {
        match driver {
            "raw_exec" | "exec2" => Self::None,
            "docker" | "podman" | "containerd-driver" => Self::Image,
            _ => Self::Chroot,
        }
    }
}

/// A task's folders on the host.
pub struct TaskFolders {
    group: String,
    allocation: String,
    task: String,
    shared: String,
    isolation: Isolation,
}

/// A `destination` or `source`, expanded once. Writing a file and reading it back both go by this one value.
#[derive(Clone, Debug)]
pub struct TaskFile {
    /// After HCL and before the client.
    pub written: Text,
    /// On the host.
    pub host: String,
    /// As the task names it; in its messages too.
    pub seen: String,
    /// Its key in a report's `files`, or none if it lies outside the task's folder and the shared one.
    pub key: Option<String>,
    /// Below the task's own folder.
    pub in_task: Option<String>,
    /// Whether the driver shows it to the task without being asked to.
    pub visible: bool,
}

pub(crate) fn clean(path: &str) -> String {
    String::from_utf8_lossy(&wadi_functions::path::clean(path.as_bytes())).into_owned()
}

/// The part of `path` below `folder`. Nomad takes any name that starts with two dots for a way out.
fn below<'p>(folder: &str, path: &'p str) -> Option<&'p str> {
    let rest = path.strip_prefix(folder)?;
    if rest.is_empty() { Some(rest) } else { rest.strip_prefix('/').filter(|rest| !rest.starts_with("..")) }
}

/// The folders that lead to `path`, outermost first.
fn folders_above(path: &str) -> impl Iterator<Item = &str> {
    path.match_indices('/').take(MAX_FOLDERS).map(|(end, _)| &path[..end])
}

/// The server's check of a destination, which it makes before anything is expanded.
pub(crate) fn leaves_allocation(destination: &str) -> bool {
    const ALLOCATION: &str = "/alloc-dir/alloc-id";
    below(ALLOCATION, &clean(&format!("{ALLOCATION}/task/{destination}"))).is_none()
}

impl TaskFolders {
    pub(crate) fn new(allocation_id: &str, group: &str, task: &Task) -> Self {
        let allocation = format!("{ALLOCATIONS}/{allocation_id}");
        let (shared, own) = (format!("{allocation}/alloc"), clean(&format!("{allocation}/{}", task.name)));
        Self { group: group.to_owned(), allocation, task: own, shared, isolation: task.isolation() }
    }

    /// The shared, local and secrets folders on the host. The client expands paths with these.
    pub fn on_host(&self) -> [String; 3] {
        [self.shared.clone(), format!("{}/local", self.task), format!("{}/secrets", self.task)]
    }

    /// The same folders as the task names them.
    pub fn as_seen(&self) -> [String; 3] {
        self.on_host().map(|folder| self.seen(&folder))
    }

    fn seen(&self, host: &str) -> String {
        match below(&self.task, host).or_else(|| below(&self.allocation, host)) {
            Some(rest) if self.isolation != Isolation::None => format!("/{rest}"),
            _ => host.to_owned(),
        }
    }

    /// Where a path that counts from the task's folder lies on the host, if that is outside the allocation.
    pub(crate) fn outside_allocation(&self, path: &str) -> Option<String> {
        let host = if path.starts_with('/') { clean(path) } else { clean(&format!("{}/{path}", self.task)) };
        below(&self.allocation, &host).is_none().then_some(host)
    }

    pub(crate) fn allocation(&self) -> &str {
        &self.allocation
    }

    fn contains(&self, host: &str) -> bool {
        below(&self.task, host).or_else(|| below(&self.shared, host)).is_some()
    }

    /// A destination that is absolute and outside the task's folders is moved into the task's own.
    pub fn destination(&self, written: Text, on_host: &Environment, budget: &mut Budget) -> Result<TaskFile, Limit> {
        let expanded = on_host.expand(&written, &BTreeMap::new(), budget)?;
        let stays = expanded.starts_with('/') && self.contains(&clean(&expanded));
        Ok(self.file(written, &expanded, stays))
    }

    pub fn source(&self, written: Text, on_host: &Environment, budget: &mut Budget) -> Result<TaskFile, Limit> {
        let expanded = on_host.expand(&written, &BTreeMap::new(), budget)?;
        Ok(self.file(written, &expanded, expanded.starts_with('/')))
    }

    fn file(&self, written: Text, expanded: &str, is_on_host: bool) -> TaskFile {
        let host = if is_on_host { clean(expanded) } else { clean(&format!("{}/{expanded}", self.task)) };
        let in_task = below(&self.task, &host);
        let is_mounted = in_task.is_none_or(|path| path.starts_with("local/") || path.starts_with("secrets/"));
        let key = below(&self.allocation, &host)
            .filter(|_| self.contains(&host))
            .map(|path| format!("{}/{path}", self.group));
        let visible = key.is_some() && (is_mounted || self.isolation != Isolation::Image);
        TaskFile { written, seen: self.seen(&host), key, in_task: in_task.map(str::to_owned), visible, host }
    }
}

impl TaskFile {
    /// Its path from the task's folder, with `alloc/` for the shared one: the name of a scenario's file that stands for it.
    pub fn mock_name(&self) -> Option<&str> {
        self.in_task
            .as_deref()
            .or_else(|| self.key.as_deref().and_then(|key| key.find("/alloc/").map(|at| &key[at + 1..])))
    }

    /// Whether it is one of the folders that Nomad makes for every task.
    pub fn is_folder(&self) -> bool {
        match &self.in_task {
            Some(path) => matches!(path.as_str(), "" | "local" | "secrets" | "tmp"),
            None => {
                self.key.is_some() && matches!(self.mock_name(), None | Some("alloc/data" | "alloc/logs" | "alloc/tmp"))
            }
        }
    }

    /// The folders on the host that lead to it, outermost first.
    pub fn folders_above(&self) -> impl Iterator<Item = &str> {
        folders_above(&self.host)
    }
}

/// The paths that a driver's `config` names, as a volume or a mount does.
#[derive(Default)]
pub struct Mounts(BTreeSet<String>);

impl Mounts {
    pub fn of(task: &Task) -> Self {
        let mut mounts = Self::default();
        task.section.child("config").inspect(|config| mounts.add_block(config));
        mounts
    }

    /// Whether they hold this file or a folder above it.
    pub fn cover(&self, file: &TaskFile) -> bool {
        let covered = |path: &str| folders_above(path).chain([".", path]).any(|named| self.0.contains(named));
        file.in_task.as_deref().is_some_and(covered)
    }

    fn add_block(&mut self, block: &Section) {
        block.arguments.iter().for_each(|argument| self.add(&argument.attribute.name, &argument.value));
        block.children.iter().for_each(|child| self.add_block(child));
    }

    fn add(&mut self, key: &str, value: &Value) {
        match value {
            // These name paths inside the container.
            _ if matches!(key, "target" | "args" | "command" | "entrypoint" | "work_dir") => {}
            Value::String(text) if !text.is_empty() => self.0.extend(text.split(':').next().map(clean)),
            Value::Mapping(mapping) => mapping.entries.iter().for_each(|(key, item)| self.add(key, item)),
            _ => value.items().iter().for_each(|item| self.add(key, item)),
        }
    }
}
