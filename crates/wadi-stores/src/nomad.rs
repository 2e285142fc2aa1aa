//! Nomad's variables and service registrations.

use std::collections::BTreeMap;

use crate::{DEFAULT_NAMESPACE, or_default, record};

record! {
    /// Nomad's data.
    pub struct Nomad {
        required {}
        optional {
            variables: Vec<NomadVariable>,
            /// Templates get them in this order.
            services: Vec<NomadService>,
        }
    }
}

impl Nomad {
    /// The position in `variables` of the variable at a path.
    pub fn position(&self, namespace: &str, path: &str) -> Option<usize> {
        self.variables.iter().rposition(|variable| variable.path == path && variable.namespace() == namespace)
    }
}

record! {
    /// A Nomad variable. Of two with the same namespace and path, the later one counts.
    pub struct NomadVariable {
        required {
            path: String,
        }
        optional {
            /// `default`, when empty.
            namespace: String,
            items: BTreeMap<String, String>,
        }
    }
}

impl NomadVariable {
    pub fn namespace(&self) -> &str {
        or_default(&self.namespace, DEFAULT_NAMESPACE)
    }
}

record! {
    /// One instance of a service in Nomad's own catalog.
    pub struct NomadService {
        required {
            name: String,
            port: u16,
        }
        optional {
            address: String,
            tags: Vec<String>,
            /// `default`, when empty.
            namespace: String,
            /// The registration's id, which decides the choice of `nomadService`'s three-argument form.
            /// When empty, it is derived from the other fields.
            id: String,
            /// The job that registered it: `services`, when empty.
            job: String,
            /// A fixed id, when empty.
            alloc_id: String,
        }
        added {
            /// The task's own, when empty. Templates get the services of all datacenters.
            datacenter, set_datacenter: String,
        }
    }
}

impl NomadService {
    pub fn namespace(&self) -> &str {
        or_default(&self.namespace, DEFAULT_NAMESPACE)
    }

    pub fn job(&self) -> &str {
        or_default(&self.job, "services")
    }

    pub fn alloc_id(&self) -> &str {
        or_default(&self.alloc_id, "29f986bc-1176-38b8-aeb0-8e423827ffbc")
    }

    /// The registration's id, given its position in the list.
    pub fn id(&self, index: usize) -> String {
        if self.id.is_empty() {
            format!("_nomad-task-{}-s{index:03}-{}-p{}", self.alloc_id(), self.name, self.port)
        } else {
            self.id.clone()
        }
    }
}
