//! Mocked replies of Consul's service mesh and Enterprise endpoints.

use std::collections::BTreeMap;

use crate::record;

record! {
    /// A root certificate of the service mesh.
    pub struct CaRoot {
        required {}
        optional {
            id: String,
            name: String,
            root_cert_pem: String,
            active: bool,
        }
    }
}

record! {
    /// A service's certificate in the service mesh.
    pub struct CaLeaf {
        required {}
        optional {
            serial_number: String,
            cert_pem: String,
            private_key_pem: String,
            service_uri: String,
            /// An RFC 3339 time.
            valid_after: String,
            /// An RFC 3339 time.
            valid_before: String,
        }
    }
}

record! {
    /// An admin partition.
    pub struct Partition {
        required {
            name: String,
        }
        optional {
            description: String,
        }
    }
}

record! {
    /// A peering with another Consul cluster.
    pub struct Peering {
        required {
            name: String,
        }
        optional {
            id: String,
            partition: String,
            meta: BTreeMap<String, String>,
            /// Such as `ACTIVE`.
            state: String,
            peer_id: String,
            peer_server_name: String,
            peer_server_addresses: Vec<String>,
            imported_services: Vec<String>,
            exported_services: Vec<String>,
            remote_partition: String,
            remote_datacenter: String,
        }
    }
}

record! {
    /// A service that a partition offers to others.
    pub struct ExportedService {
        required {
            service: String,
        }
        optional {
            /// The partition that exports it: `default`, when empty.
            partition: String,
            consumer_peers: Vec<String>,
            consumer_partitions: Vec<String>,
        }
    }
}

record! {
    /// A service that a partition gets from another.
    pub struct ImportedService {
        required {
            service: String,
        }
        optional {
            /// The partition that imports it: `default`, when empty.
            partition: String,
            namespace: String,
            source_partition: String,
        }
    }
}
