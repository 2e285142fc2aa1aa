//! The stores with their indexes.

use std::cell::OnceCell;
use std::rc::Rc;
use std::sync::Arc;

use wadi_stores::{Catalog, Stores};

use crate::Dependency;

/// The mock servers. Each index is built on first use, and clones share it, so give every task a clone of one.
#[derive(Clone, Default)]
pub struct Servers {
    pub(crate) stores: Arc<Stores>,
    indexes: Rc<Indexes>,
}

#[derive(Default)]
struct Indexes {
    catalog: OnceCell<Rc<Catalog>>,
    /// Positions by namespace and path.
    variables: OnceCell<Vec<usize>>,
    /// Positions by namespace and name.
    services: OnceCell<Vec<usize>>,
}

impl Servers {
    pub fn new(stores: Arc<Stores>) -> Self {
        Self { stores, indexes: Rc::default() }
    }

    #[inline(never)]
    pub(crate) fn catalog(&self) -> Rc<Catalog> {
        self.indexes.catalog.get_or_init(|| Rc::new(Catalog::new(self.stores.clone()))).clone()
    }

    /// At most how many entries a fetch looks at, beyond those that it gives.
    pub(crate) fn entries_searched(&self, dependency: &Dependency) -> usize {
        use Dependency::*;
        let Stores { consul, vault, nomad, .. } = &*self.stores;
        match dependency {
            Health(query) if query.connect => consul.services.len(),
            Health(query) => self.catalog().instances_of(&query.name).len(),
            Node { name, .. } => {
                let catalog = self.catalog();
                catalog.node_named(name).map_or(0, |node| catalog.instances_on(node).len())
            }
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
