//! The stores with their indexes.

use std::cell::{OnceCell, RefCell};
use std::collections::{BTreeMap, BTreeSet};
use std::rc::Rc;
use std::sync::Arc;

use wadi_stores::{Catalog, DATACENTER, REGION, Stores};

use crate::{ConsulScope, Dependency};

/// The mock servers. Each index is built on first use, and clones share it, so give every task a clone of one.
#[derive(Clone, Default)]
pub struct Servers {
    pub(crate) stores: Arc<Stores>,
    /// The task's datacenter and region, where they are not the default.
    place: Option<Rc<(String, String)>>,
    pub(crate) conduct: Conduct,
    indexes: Rc<Indexes>,
}

/// Where the tool that reads, or its servers, differ from Nomad 1.11.
#[derive(Clone, Copy, Debug, Default)]
#[non_exhaustive]
pub struct Conduct {
    pub lacks_sameness_groups: bool,
    pub lacks_vault_subkeys: bool,
    /// A variable that the ACLs deny looks absent.
    pub hides_denied_variables: bool,
    /// `nomadVar` gives the map itself, and no pointer to it.
    pub gives_variables_as_maps: bool,
    pub chooses_services_by_sha256: bool,
    /// `file` has no sandbox, so a wrong path shows only when it is fetched.
    pub reads_any_file: bool,
}

#[derive(Default)]
struct Indexes {
    /// By whether the datacenter is the task's own, and then by its name.
    catalogs: RefCell<[BTreeMap<String, Rc<Catalog>>; 2]>,
    named_datacenters: OnceCell<BTreeSet<String>>,
    /// Positions by namespace and path.
    variables: OnceCell<Vec<usize>>,
    /// Positions by namespace and name.
    services: OnceCell<Vec<usize>>,
}

impl Servers {
    pub fn new(stores: Arc<Stores>) -> Self {
        Self { stores, ..Self::default() }
    }

    pub fn with_conduct(self, conduct: Conduct) -> Self {
        Self { conduct, ..self }
    }

    /// The same servers, as a task in a datacenter and a region reaches them.
    pub fn placed(&self, datacenter: &str, region: &str) -> Self {
        Self { place: Some(Rc::new((datacenter.to_owned(), region.to_owned()))), ..self.clone() }
    }

    /// The same servers, as a task reaches them from where it reaches `other`.
    pub(crate) fn placed_like(&self, other: &Self) -> Self {
        Self { place: other.place.clone(), ..self.clone() }
    }

    pub(crate) fn datacenter(&self) -> &str {
        self.place.as_ref().map_or(DATACENTER, |place| &place.0)
    }

    pub(crate) fn region(&self) -> &str {
        self.place.as_ref().map_or(REGION, |place| &place.1)
    }

    pub(crate) fn named_datacenters(&self) -> &BTreeSet<String> {
        let named = || self.stores.consul.named_datacenters().into_iter().map(str::to_owned).collect();
        self.indexes.named_datacenters.get_or_init(named)
    }

    #[inline(never)]
    pub(crate) fn catalog(&self, datacenter: &str) -> Rc<Catalog> {
        let is_own = datacenter == self.datacenter();
        let catalogs = &mut self.indexes.catalogs.borrow_mut()[usize::from(is_own)];
        let build = || Rc::new(Catalog::of_datacenter(self.stores.clone(), datacenter, is_own));
        catalogs.entry(datacenter.to_owned()).or_insert_with(build).clone()
    }

    /// At most how many entries a fetch looks at, beyond those that it gives.
    pub(crate) fn entries_searched(&self, dependency: &Dependency) -> usize {
        use Dependency::*;
        let Stores { consul, vault, nomad, .. } = &*self.stores;
        let catalog = |scope: &ConsulScope| scope.catalog(self).ok();
        match dependency {
            Health(query) if query.connect => consul.services.len(),
            Health(query) => catalog(&query.scope).map_or(0, |catalog| catalog.instances_of(&query.name).len()),
            Node { name, scope } => {
                catalog(scope).and_then(|it| Some(it.instances_on(it.node_named(name)?).len())).unwrap_or(0)
            }
            // The keys of all datacenters lie among each other.
            KeyList { prefix, .. } if !consul.unknown.is_empty() => consul.keys_under(prefix).count(),
            Services(_) | Nodes { .. } => consul.services.len(),
            VaultRead { .. } | VaultWrite { .. } | VaultList { .. } | Certificate { .. } => {
                vault.mounts.len() + vault.replies.len()
            }
            VariableList(query) if query.namespace == "*" => nomad.variables.len(),
            NomadService { choose: Some(_), .. } => nomad.services.len(),
            _ => 0,
        }
    }

    fn variable_key(&self, position: usize) -> (&str, &str) {
        let variable = &self.stores.nomad.variables[position];
        (variable.namespace(), &variable.path)
    }

    /// The positions of all variables that count, in Nomad's order.
    pub(crate) fn variables(&self) -> &[usize] {
        self.indexes.variables.get_or_init(|| {
            let mut positions: Vec<_> = (0..self.stores.nomad.variables.len()).rev().collect();
            positions.sort_by_key(|position| self.variable_key(*position));
            positions.dedup_by_key(|position| self.variable_key(*position));
            positions
        })
    }

    pub(crate) fn variables_under(&self, namespace: &str, prefix: &str) -> &[usize] {
        let all = self.variables();
        let later = &all[all.partition_point(|position| self.variable_key(*position) < (namespace, prefix))..];
        let is_under = |(space, path): (&str, &str)| space == namespace && path.starts_with(prefix);
        &later[..later.partition_point(|position| is_under(self.variable_key(*position)))]
    }

    /// The positions of a namespace's Nomad services by name, or of those with one name.
    pub(crate) fn services(&self, namespace: &str, name: Option<&str>) -> &[usize] {
        let services = &self.stores.nomad.services;
        let all = self.indexes.services.get_or_init(|| {
            let mut positions: Vec<_> = (0..services.len()).collect();
            positions.sort_by_key(|position| (services[*position].namespace(), &services[*position].name));
            positions
        });
        let key =
            |position: &usize| (services[*position].namespace(), name.and(Some(services[*position].name.as_str())));
        &all[all.partition_point(|at| key(at) < (namespace, name))
            ..all.partition_point(|at| key(at) <= (namespace, name))]
    }
}
