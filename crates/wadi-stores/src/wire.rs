//! Entries as the servers send them. Ids, indexes and times are fixed.

use std::collections::BTreeMap;
use std::sync::Arc;

use serde::{Serialize, Serializer};

use crate::{
    Catalog, Check, ConsulService, ConsulValue, DATACENTER, Entry, Instance, Json, MountType, NomadService,
    NomadVariable, ServiceAddress, Stores, VaultReply,
};

/// The Raft index at which every entry was created and last changed.
pub const INDEX: u64 = 10;
/// When every entry was created and last changed.
pub const TIME: &str = "2024-01-01T00:00:00.123456789Z";
/// [`TIME`] in nanoseconds since 1970.
pub const TIME_NANOS: u64 = 1_704_067_200_123_456_789;
/// The id of every request to Vault.
pub const REQUEST_ID: &str = "6c75f563-c727-1a72-1341-942e7d8e6998";
/// The id of the Nomad client that runs every service.
pub const NOMAD_NODE_ID: &str = "36f4cfb2-0043-8c06-9412-a2a0548caa3e";

/// The kind of a service that is another one's proxy.
const SIDECAR: &str = "connect-proxy";
/// What `mount_type` may be in a reply of a key-value mount.
pub(crate) const KEY_VALUE_ENGINES: [&str; 3] = ["", "kv", "generic"];

/// An entry on the wire.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct WireView {
    /// The request that gets it, such as `GET /v1/kv/app/name`.
    pub request: String,
    /// The reply, as indented JSON.
    pub body: String,
}

impl Stores {
    /// What the server sends for an entry. The service mesh's mocks have no wire view.
    pub fn wire_view(&self, entry: &Entry) -> Option<WireView> {
        let (path, body) = match entry {
            Entry::ConsulKey(key) => (format!("kv/{key}"), Wire::list([consul_key(key, self.consul.kv.get(key)?)])),
            Entry::ConsulService(position) => {
                let service = self.consul.services.get(*position)?;
                let catalog = self.catalog(service.datacenter_or_default());
                let node = catalog.node(catalog.node_named(service.node())?);
                let instance = Instance { service, node, position: Some(*position) };
                (format!("health/service/{}", service.name), Wire::list([consul_health(instance)]))
            }
            Entry::VaultSecret { mount: name, path } => {
                let mount = self.vault.mounts.get(name)?;
                let secret = mount.secrets.get(path)?;
                let reply = if mount.r#type == MountType::KvV1 { secret.reply_v1() } else { secret.reply_v2(0) };
                (mount.r#type.read_path(name, path), key_value_reply(&reply?, secret.latest().is_none()))
            }
            Entry::VaultReply(path) => {
                // A mock must not pass for a reply of a key-value mount, or importing it would make one.
                let engine = path.split('/').next().filter(|step| !KEY_VALUE_ENGINES.contains(step));
                (path.clone(), vault_reply(self.vault.replies.get(path)?, engine.unwrap_or("plugin")))
            }
            Entry::NomadVariable(position) => {
                let variable = self.nomad.variables.get(*position)?;
                (format!("var/{}?namespace={}", variable.path, variable.namespace()), nomad_variable(variable, true))
            }
            Entry::NomadService(position) => {
                let service = self.nomad.services.get(*position)?;
                let path = format!("service/{}?namespace={}", service.name, service.namespace());
                (path, Wire::list([nomad_service(service, *position)]))
            }
            _ => return None,
        };
        Some(WireView { request: format!("GET /v1/{path}"), body: body.to_text() })
    }

    pub(crate) fn catalog(&self, datacenter: &str) -> Catalog {
        let mut services = Self::default();
        services.consul.services.clone_from(&self.consul.services);
        Catalog::of_datacenter(Arc::new(services), datacenter, datacenter == DATACENTER)
    }
}

/// JSON whose objects keep the order in which the server writes them.
#[derive(PartialEq)]
pub(crate) enum Wire {
    Value(Json),
    List(Vec<Wire>),
    Object(Vec<(&'static str, Wire)>),
}

macro_rules! object {
    ($($name:literal: $value:expr),* $(,)?) => { Wire::Object(vec![$(($name, Wire::from($value))),*]) };
}
pub(crate) use object;

impl Wire {
    pub(crate) fn list(items: impl IntoIterator<Item = Self>) -> Self {
        Self::List(items.into_iter().collect())
    }

    /// Adds a member that the server leaves out where it is empty.
    fn with(mut self, name: &'static str, value: Option<Json>) -> Self {
        if let (Self::Object(members), Some(value)) = (&mut self, value) {
            members.push((name, value.into()));
        }
        self
    }

    pub(crate) fn to_text(&self) -> String {
        serde_json::to_string_pretty(self).expect("keys are text and numbers are JSON") + "\n"
    }
}

impl Serialize for Wire {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match self {
            Self::Value(value) => value.serialize(serializer),
            Self::List(items) => items.serialize(serializer),
            Self::Object(fields) => serializer.collect_map(fields.iter().map(|(name, value)| (name, value))),
        }
    }
}

impl<T: Into<Json>> From<T> for Wire {
    fn from(value: T) -> Self {
        Self::Value(value.into())
    }
}

fn texts(texts: &[String]) -> Json {
    Json::Array(texts.iter().map(|text| text.as_str().into()).collect())
}

pub(crate) fn text_map(map: &BTreeMap<String, String>) -> Json {
    Json::Object(map.iter().map(|(name, value)| (name.clone(), value.as_str().into())).collect())
}

pub(crate) fn consul_key(key: &str, value: &ConsulValue) -> Wire {
    let value = if value.0.is_empty() { Json::Null } else { value.to_base64().into() };
    object! { "LockIndex": 0, "Key": key, "Flags": 0, "Value": value, "CreateIndex": INDEX, "ModifyIndex": INDEX }
}

fn tagged_addresses(instance: Instance<'_>) -> Json {
    instance.node.tagged_addresses().as_ref().map_or(Json::Null, text_map)
}

pub(crate) fn consul_health(instance: Instance<'_>) -> Wire {
    let Instance { service, node, .. } = instance;
    let check = |check: Check<'_>| {
        object! {
            "Node": node.name(), "CheckID": check.id, "Name": check.name, "Status": check.status.name(),
            "Notes": "", "Output": check.output,
            "ServiceID": check.service.map_or("", |service| service.id()),
            "ServiceName": check.service.map_or("", |service| &service.name),
            "ServiceTags": texts(check.service.map_or(&[], |service| &service.tags)),
            "Type": "", "Definition": object! {}, "CreateIndex": INDEX, "ModifyIndex": INDEX,
        }
    };
    object! {
        "Node": object! {
            "ID": node.id(), "Node": node.name(), "Address": node.address(),
            "Datacenter": service.datacenter_or_default(),
            "TaggedAddresses": tagged_addresses(instance), "Meta": text_map(node.metadata()),
            "CreateIndex": INDEX, "ModifyIndex": INDEX,
        },
        "Service": object! {
            "ID": service.id(), "Service": service.name.as_str(), "Tags": texts(&service.tags),
            "Address": service.address.as_str(), "Meta": text_map(&service.meta), "Port": u64::from(service.port),
            "Weights": weights(service), "EnableTagOverride": service.enable_tag_override(), "Proxy": proxy(service),
            "Connect": connect(service.connect), "CreateIndex": INDEX, "ModifyIndex": INDEX,
        }
        .with("Kind", service.proxied_service().map(|_| SIDECAR.into()))
        .with("TaggedAddresses", service_addresses(service)),
        "Checks": Wire::list(instance.checks().into_iter().map(check)),
    }
}

pub(crate) fn consul_catalog(instance: Instance<'_>) -> Wire {
    let Instance { service, node, .. } = instance;
    object! {
        "ID": node.id(), "Node": node.name(), "Address": node.address(),
        "Datacenter": service.datacenter_or_default(),
        "TaggedAddresses": tagged_addresses(instance), "NodeMeta": text_map(node.metadata()),
        "ServiceKind": service.proxied_service().map_or("", |_| SIDECAR),
        "ServiceID": service.id(), "ServiceName": service.name.as_str(),
        "ServiceTags": texts(&service.tags), "ServiceAddress": service.address.as_str(),
        "ServiceWeights": weights(service), "ServiceMeta": text_map(&service.meta), "ServicePort": u64::from(service.port),
        "ServiceEnableTagOverride": service.enable_tag_override(), "ServiceProxy": proxy(service),
        "ServiceConnect": connect(service.connect), "CreateIndex": INDEX, "ModifyIndex": INDEX,
    }
    .with("ServiceTaggedAddresses", service_addresses(service))
}

fn weights(service: &ConsulService) -> Wire {
    let weights = service.effective_weights();
    object! { "Passing": u64::from(weights.passing), "Warning": u64::from(weights.warning) }
}

fn service_addresses(service: &ConsulService) -> Option<Json> {
    let address = |(tag, ServiceAddress { address, port, .. })| {
        (tag, Json::object([("Address", Json::String(address)), ("Port", u64::from(port).into())]))
    };
    let addresses = service.tagged_addresses();
    (!addresses.is_empty()).then(|| Json::Object(addresses.into_iter().map(address).collect()))
}

fn proxy(service: &ConsulService) -> Wire {
    let proxy = service.proxy();
    if proxy.is_empty() {
        object! { "MeshGateway": object! {}, "Expose": object! {} }
    } else {
        Json::Object(proxy).into()
    }
}

fn connect(native: bool) -> Wire {
    if native {
        object! { "Native": true }
    } else {
        object! {}
    }
}

pub(crate) fn key_value_reply(reply: &VaultReply, is_deleted: bool) -> Wire {
    vault_reply(reply, if is_deleted { "" } else { "kv" })
}

pub(crate) fn vault_reply(reply: &VaultReply, engine: &str) -> Wire {
    object! {
        "request_id": REQUEST_ID, "lease_id": reply.lease_id.as_str(), "renewable": reply.renewable,
        "lease_duration": reply.lease_duration, "data": Json::Object(reply.data.clone()),
        "wrap_info": reply.wrap_info.clone().map_or(Json::Null, Json::Object),
        "warnings": if reply.warnings.is_empty() { Json::Null } else { texts(&reply.warnings) },
        "auth": reply.auth.clone().map_or(Json::Null, Json::Object),
        "mount_type": engine,
    }
}

pub(crate) fn nomad_variable(variable: &NomadVariable, with_items: bool) -> Wire {
    let wire = object! {
        "Namespace": variable.namespace(), "Path": variable.path.as_str(), "CreateIndex": INDEX, "ModifyIndex": INDEX,
        "CreateTime": TIME_NANOS, "ModifyTime": TIME_NANOS,
    };
    wire.with("Items", with_items.then(|| text_map(&variable.items)))
}

pub(crate) fn nomad_service(service: &NomadService, position: usize) -> Wire {
    object! {
        "Address": service.address.as_str(), "AllocID": service.alloc_id(), "CreateIndex": INDEX,
        "Datacenter": crate::or_default(&service.datacenter(), DATACENTER),
        "ID": service.id(position), "JobID": service.job(), "ModifyIndex": INDEX,
        "Namespace": service.namespace(), "NodeID": NOMAD_NODE_ID, "Port": u64::from(service.port),
        "ServiceName": service.name.as_str(), "Tags": texts(&service.tags),
    }
}
