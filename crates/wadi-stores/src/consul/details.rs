//! What a service's registration says beyond its address, tags and metadata.

use crate::{ConsulService, record};

record! {
    /// An instance's share of the traffic in each state of health.
    pub struct Weights {
        required {
            passing: u32,
            warning: u32,
        }
        optional {}
    }
}

impl Weights {
    /// What Consul gives an instance that sets none.
    pub fn even() -> Self {
        Self { passing: 1, warning: 1, ..Self::default() }
    }
}

record! {
    /// One of an instance's tagged addresses, such as `wan`.
    pub struct ServiceAddress {
        required {
            address: String,
            port: u16,
        }
        optional {}
    }
}

impl ConsulService {
    /// The weights that the instance sets, or else Consul's default.
    pub fn effective_weights(&self) -> Weights {
        self.weights().unwrap_or_else(Weights::even)
    }

    /// The service whose sidecar proxy this instance is.
    pub fn proxied_service(&self) -> Option<&str> {
        self.unknown.get("proxy")?.get("DestinationServiceName").as_str().filter(|name| !name.is_empty())
    }
}
