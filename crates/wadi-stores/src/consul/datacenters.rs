//! Consul's entries in datacenters other than the task's.

use std::collections::BTreeSet;

use crate::{Consul, ConsulService, DATACENTER, Json, or_default};

impl Consul {
    /// The datacenters that are listed, or that a service names.
    pub fn named_datacenters(&self) -> BTreeSet<&str> {
        let of_services = self.services.iter().map(ConsulService::named_datacenter);
        let mut names = BTreeSet::new();
        names.extend(self.listed_datacenters().chain(of_services).filter(|name| !name.is_empty()));
        names
    }

    /// The path and the datacenter of a stored key. The datacenter is empty for the task's own.
    ///
    /// `@` is common in keys, so `app/name@home` is in `home` only if that datacenter is listed.
    pub fn split_key<'a>(&self, key: &'a str) -> (&'a str, &'a str) {
        if self.unknown.is_empty() {
            return (key, "");
        }
        let is_listed = |name: &str| !name.is_empty() && self.listed_datacenters().any(|listed| listed == name);
        key.rsplit_once('@').filter(|(_, name)| is_listed(name)).unwrap_or((key, ""))
    }

    fn listed_datacenters(&self) -> impl Iterator<Item = &str> {
        self.unknown.get("datacenters").and_then(Json::as_array).unwrap_or_default().iter().filter_map(Json::as_str)
    }
}

impl ConsulService {
    pub(crate) fn named_datacenter(&self) -> &str {
        self.unknown.get("datacenter").and_then(Json::as_str).unwrap_or_default()
    }

    /// Its datacenter where there is no task to have one, as on the wire.
    pub(crate) fn datacenter_or_default(&self) -> &str {
        or_default(self.named_datacenter(), DATACENTER)
    }
}
