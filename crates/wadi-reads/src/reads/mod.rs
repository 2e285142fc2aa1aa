//! What a template has asked for and been given.

mod watched;

use std::collections::BTreeSet;
use std::rc::Rc;

use fnv::FnvHashMap;
use wadi_stores::Entry;
use wadi_template::{Call, CallResult, Span, Value, limits};

pub use watched::{Changes, Watched};

use crate::answer::Answer;
use crate::go::items;
use crate::vault::server::VaultServer;
use crate::{Access, Dependency, FailureKind, Files, Problem, Sandbox, Servers, consul, files, nomad, redact};

/// The steps that it takes to parse a query and look it up.
const STEPS_PER_CALL: u64 = 40;
/// The steps that a new dependency is charged, which bounds the memory of them all.
const STEPS_PER_DEPENDENCY: u64 = 400;

/// The steps that a fetch takes to look at one entry, or to make one item.
const STEPS_PER_ENTRY: u64 = 10;

/// Most templates make no more reads than this.
const USUAL_READS: usize = 32;

/// One place in a template that asked for one thing in this pass.
#[derive(Clone, Debug)]
pub struct Read {
    pub dependency: Rc<Dependency>,
    /// The call.
    pub span: Span,
    pub state: ReadState,
    /// What the function returned.
    pub value: Value,
    slot: usize,
}

/// How things stood when a function was called.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ReadState {
    /// It had not been fetched, so the function gave an empty value.
    Pending,
    Received,
    /// It had been fetched, and there is a [`Problem`].
    Missing,
}

struct Slot {
    dependency: Rc<Dependency>,
    answer: Option<Answer>,
    /// The position in `asked` of the first call that has asked for it in this pass.
    first_asked: Option<usize>,
}

/// What makes two reads one.
#[derive(PartialEq, Eq, Hash)]
enum SlotKey {
    Query(Rc<Dependency>),
    /// Nomad goes by a dependency's name, and that of a Vault read leaves out most of its parameters.
    Name(String),
}

impl SlotKey {
    fn of(dependency: &Rc<Dependency>) -> Self {
        match **dependency {
            Dependency::VaultRead { .. } | Dependency::Certificate { .. } => Self::Name(dependency.to_string()),
            _ => Self::Query(dependency.clone()),
        }
    }
}

/// The reads of one template, over all its passes.
#[derive(Default)]
pub struct Reads {
    pub(crate) servers: Servers,
    vault: VaultServer,
    pub(crate) files: Files,
    pub(crate) sandbox: Option<Sandbox>,
    pub(crate) access: Access,
    pub(crate) destination: String,
    slots: Vec<Slot>,
    slots_by_key: FnvHashMap<SlotKey, usize>,
    unfetched: Vec<usize>,
    /// The steps that fetches took, which the next call pays.
    owed: u64,
    asked: Vec<Read>,
    /// The slots of the last pass's reads, in order.
    expected: Vec<usize>,
    /// Positions in `asked`, by slot and call, of all but each slot's first.
    asked_at: FnvHashMap<(usize, Span), usize>,
}

impl Reads {
    /// `destination` is the template's own, as the task sees it: `/local/out`.
    pub fn new(servers: Servers, files: Files, access: Access, destination: &str) -> Self {
        Self {
            vault: VaultServer::new(&servers, access.vault),
            servers,
            files,
            sandbox: None,
            access,
            destination: destination.to_owned(),
            slots: Vec::with_capacity(USUAL_READS),
            slots_by_key: FnvHashMap::with_capacity_and_hasher(USUAL_READS, Default::default()),
            unfetched: Vec::with_capacity(USUAL_READS),
            owed: 0,
            asked: Vec::with_capacity(USUAL_READS),
            expected: Vec::new(),
            asked_at: FnvHashMap::default(),
        }
    }

    /// Makes `file` read as it does for a task of a job.
    pub fn in_sandbox(self, sandbox: Option<Sandbox>) -> Self {
        Self { sandbox, ..self }
    }

    /// Forgets what the last pass asked for.
    pub fn start_pass(&mut self) {
        self.expected = self.asked.drain(..).map(|read| read.slot).collect();
        for slot in &self.expected {
            self.slots[*slot].first_asked = None;
        }
        self.asked_at.clear();
    }

    /// What this pass has asked for, in order. A call that repeats its query is listed once.
    pub fn asked(&self) -> &[Read] {
        &self.asked
    }

    /// Whether this pass got all that it asked for.
    pub fn is_complete(&self) -> bool {
        self.asked.iter().all(|read| read.state == ReadState::Received)
    }

    /// Fetches all that any pass has asked for in vain, and says whether some data came.
    ///
    /// It stops early at the limit of steps or memory, which the next pass then reports.
    pub fn fetch(&mut self) -> bool {
        let mut progressed = false;
        for slot in std::mem::take(&mut self.unfetched) {
            if self.owed > limits::MAX_STEPS || limits::check_memory().is_err() {
                self.unfetched.push(slot);
                progressed = true;
                continue;
            }
            let dependency = self.slots[slot].dependency.clone();
            let answer = self.answer(&dependency);
            let built = answer.as_ref().map_or(0, |data| items(&data.value).len());
            self.owed += STEPS_PER_ENTRY * (self.servers.entries_searched(&dependency) + built) as u64;
            progressed |= answer.is_ok();
            self.slots[slot].answer = Some(answer);
        }
        progressed
    }

    /// Why a read gets no data, once it has been fetched.
    pub fn problem(&self, read: &Read) -> Option<&Problem> {
        match self.slots.get(read.slot)?.answer.as_ref()? {
            Ok(_) => (read.state == ReadState::Missing).then_some(&Problem::Blocked),
            Err(problem) => Some(problem),
        }
    }

    /// The store entries that have answered a read, once it has been fetched.
    pub fn entries(&self, read: &Read) -> Vec<Entry> {
        match self.slots.get(read.slot).and_then(|slot| slot.answer.as_ref()) {
            Some(Ok(data)) => match &*read.dependency {
                Dependency::Key { key, scope, .. } => Vec::from_iter(consul::keys::entry_of(&self.servers, key, scope)),
                _ => (data.entries)(),
            },
            Some(Err(Problem::Failed(failure))) => match &failure.kind {
                FailureKind::DeletedVersion { secret, .. } | FailureKind::NoSuchVersion { secret, .. } => {
                    vec![secret.clone()]
                }
                _ => Vec::new(),
            },
            _ => Vec::new(),
        }
    }

    /// The store entry behind one element of the list that a read gave.
    pub fn element_entry(&self, read: &Read, index: usize) -> Option<Entry> {
        let element = read.value.as_list()?.get(index)?;
        match &*read.dependency {
            Dependency::Health(_) => consul::catalog::entry_of(element),
            Dependency::KeyList { .. } => Some(Entry::ConsulKey(element.field("Path").as_str()?.lossy().into_owned())),
            Dependency::NomadService { .. } | Dependency::VariableList(_) => self.entries(read).into_iter().nth(index),
            _ => None,
        }
    }

    /// The JSON Pointers of [`entries`](Self::entries).
    pub fn pointers(&self, read: &Read) -> Vec<String> {
        self.entries(read).iter().map(Entry::pointer).collect()
    }

    /// An execution error as Nomad reports it, with `[redacted]` for each secret value that this pass received.
    /// Call it before [`fetch`](Self::fetch), on the text after `execute: `.
    #[inline(never)]
    pub fn redact(&self, message: &str) -> String {
        let mut seen = BTreeSet::new();
        let slots = self.asked.iter().filter(|read| seen.insert(read.slot)).map(|read| &self.slots[read.slot]);
        redact::redact(message, slots.filter_map(|slot| Some(&slot.answer.as_ref()?.as_ref().ok()?.value)))
    }

    fn answer(&mut self, dependency: &Dependency) -> Answer {
        use Dependency::*;
        let Self { servers, access, .. } = &*self;
        let mesh = &servers.stores.consul;
        let answer = match dependency {
            Key { key, scope, blocks } => consul::keys::fetch_key(servers, key, scope, *blocks),
            KeyList { prefix, scope } => consul::keys::fetch_list(servers, prefix, scope),
            Health(query) => consul::catalog::fetch_health(servers, query),
            Services(scope) => consul::catalog::fetch_services(servers, scope),
            Node { name, scope } => consul::catalog::fetch_node(servers, name, scope),
            Nodes { near, scope } => consul::catalog::fetch_nodes(servers, near, scope),
            Datacenters => consul::catalog::fetch_datacenters(servers),
            CaRoots => consul::mesh::fetch_roots(mesh),
            CaLeaf { service } => consul::mesh::fetch_leaf(mesh, service),
            Partitions => consul::mesh::fetch_partitions(mesh),
            Peerings { partition } => consul::mesh::fetch_peerings(mesh, partition),
            ExportedServices { partition } => consul::mesh::fetch_exported(mesh, partition),
            ImportedServices { partition } => consul::mesh::fetch_imported(mesh, partition),
            VaultRead { path, parameters } => self.vault.read(dependency, path, parameters),
            VaultWrite { path, data } => self.vault.write(dependency, path, data),
            VaultList { path } => self.vault.list(path),
            Certificate { path, data, .. } => return self.vault.issue(dependency, path, data),
            Variable { query, blocks } => nomad::variables::fetch_variable(servers, access, query, *blocks),
            VariableList(query) => nomad::variables::fetch_list(servers, access, query),
            NomadService { name, tag, region, choose } => nomad::check_region(servers, region)
                .and_then(|()| nomad::services::fetch_service(servers, &access.namespace, name, tag, choose.as_ref())),
            NomadServices { region } => {
                nomad::check_region(servers, region).map(|()| nomad::services::list(servers, &access.namespace))
            }
            File { path } => files::fetch(&self.files, path, !servers.conduct.reads_any_file),
        };
        answer.map_err(|problem| problem.within(dependency))
    }

    /// The dependency's slot, and whether it is new.
    fn slot(&mut self, dependency: Dependency) -> (usize, bool) {
        // A pass mostly asks for what the one before it did, in the same order.
        if let Some(&slot) =
            self.expected.get(self.asked.len()).filter(|slot| *self.slots[**slot].dependency == dependency)
        {
            return (slot, false);
        }
        let fresh = self.slots.len();
        let dependency = Rc::new(dependency);
        let slot = *self.slots_by_key.entry(SlotKey::of(&dependency)).or_insert(fresh);
        if slot == fresh {
            self.slots.push(Slot { dependency, answer: None, first_asked: None });
            self.unfetched.push(slot);
        }
        (slot, slot == fresh)
    }
}

/// The fetched value as it is, or `pending` until there is one.
pub(crate) fn ask(call: &mut Call<'_>, dependency: Dependency, pending: Value) -> CallResult {
    ask_with(call, dependency, pending, &|fetched| Some(fetched.clone()))
}

/// What `shape` makes of the fetched value. If that is `None`, the task goes on waiting.
pub(crate) fn ask_with(
    call: &mut Call<'_>,
    dependency: Dependency,
    pending: Value,
    shape: &dyn Fn(&Value) -> Option<Value>,
) -> CallResult {
    let span = call.span();
    let reads = call.state::<Reads>();
    let (slot, is_new) = reads.slot(dependency);
    let Slot { dependency, answer, first_asked } = &mut reads.slots[slot];
    let fetched = answer.as_ref().and_then(|answer| answer.as_ref().ok()).map(|data| &data.value);
    let (state, value) = match fetched.and_then(shape) {
        Some(value) => (ReadState::Received, value),
        None if answer.is_none() => (ReadState::Pending, pending),
        None => (ReadState::Missing, pending),
    };
    let filtered = fetched.map(items).filter(|all| !std::ptr::eq(*all, items(&value))).map_or(0, <[_]>::len);
    let steps =
        filtered as u64 + std::mem::take(&mut reads.owed) + if is_new { STEPS_PER_DEPENDENCY } else { STEPS_PER_CALL };
    let position = match *first_asked.get_or_insert(reads.asked.len()) {
        first if reads.asked.get(first).is_none_or(|read| read.span == span) => first,
        _ => *reads.asked_at.entry((slot, span)).or_insert(reads.asked.len()),
    };
    if position == reads.asked.len() {
        reads.asked.push(Read { dependency: dependency.clone(), span, state, value: value.clone(), slot });
    }
    call.set_origin(position);
    call.spend(steps)?;
    limits::check_memory()?;
    Ok(value)
}
