//! The Go types of services and nodes. Their fields come from the catalog when a template asks for them.

use std::collections::{BTreeMap, BTreeSet};
use std::rc::Rc;

use wadi_stores::{Catalog, ConsulService, Instance, ServiceAddress};
use wadi_template::types::{BOOL, INT, STRING, STRING_MAP};
use wadi_template::{Kind, Ty, Type, Value};

use super::check_types::{HEALTH_CHECKS, checks};
use crate::go::{slice_of, string_map};

/// The tags of a service, sorted.
pub(crate) static SERVICE_TAGS: Type = slice_of("dependency.ServiceTags", &STRING);
static SERVICE_ADDRESSES: Type = Type::new("map[string]api.ServiceAddress", Kind::Map(&STRING, &SERVICE_ADDRESS));

pub(crate) fn sorted_tags(tags: &[String]) -> Value {
    let mut tags: Vec<Value> = tags.iter().map(Value::from).collect();
    tags.sort_unstable_by(|left, right| left.bytes().cmp(right.bytes()));
    Value::list(&SERVICE_TAGS, tags)
}

/// A slice of pointers to structs that have a name and tags.
pub(crate) fn snippets(slice: Ty, snippet: Ty, services: BTreeMap<&str, BTreeSet<&str>>) -> Value {
    let pointer = |(name, tags): (&str, BTreeSet<&str>)| {
        let fields = vec![name.into(), Value::list(&SERVICE_TAGS, tags.into_iter().map(Value::from))];
        Value::pointer(slice.element().unwrap_or(slice), Value::record(snippet, fields))
    };
    Value::list(slice, services.into_iter().map(pointer))
}

fn tagged_addresses(node: wadi_stores::Node<'_>) -> Value {
    node.tagged_addresses().as_ref().map_or_else(|| Value::zero(&STRING_MAP), string_map)
}

fn service_addresses(service: &ConsulService) -> Value {
    let addresses = service.tagged_addresses();
    if addresses.is_empty() {
        return Value::zero(&SERVICE_ADDRESSES);
    }
    let member = |(tag, ServiceAddress { address, port, .. }): (String, ServiceAddress)| {
        (tag, Value::record(&SERVICE_ADDRESS, vec![address.into(), Value::int(port.into())]))
    };
    Value::map(&SERVICE_ADDRESSES, addresses.into_iter().map(member))
}

fn weights(service: &ConsulService) -> Value {
    let weights = service.effective_weights();
    Value::record(&WEIGHTS, vec![Value::int(weights.passing.into()), Value::int(weights.warning.into())])
}

/// An instance, by its number in the catalog.
pub(super) struct HealthService(pub(super) Rc<Catalog>, pub(super) usize);

impl HealthService {
    fn instance(&self) -> Instance<'_> {
        self.0.instance(self.1)
    }
}

go_struct! {
    pub(crate) HEALTH_SERVICE, HEALTH_SERVICE_POINTER, HEALTH_SERVICES = "dependency.HealthService";
    |this: HealthService| {
        "Node": STRING = this.instance().node.name(),
        "NodeID": STRING = this.instance().node.id(),
        "NodeAddress": STRING = this.instance().node.address(),
        "NodeTaggedAddresses": STRING_MAP = tagged_addresses(this.instance().node),
        "NodeMeta": STRING_MAP = string_map(this.instance().node.metadata()),
        "ServiceMeta": STRING_MAP = string_map(&this.instance().service.meta),
        "Address": STRING = this.instance().address(),
        "ServiceTaggedAddresses": SERVICE_ADDRESSES = service_addresses(this.instance().service),
        "ID": STRING = this.instance().service.id(),
        "Name": STRING = &this.instance().service.name,
        "Tags": SERVICE_TAGS = sorted_tags(&this.instance().service.tags),
        "Checks": HEALTH_CHECKS = checks(this.instance()),
        "Status": STRING = this.instance().service.status.name(),
        "Port": INT = Value::int(this.instance().service.port.into()),
        "Weights": WEIGHTS = weights(this.instance().service),
    }
}

go_struct! {
    WEIGHTS = "api.AgentWeights";
    { "Passing": INT, "Warning": INT, }
}

go_struct! {
    SERVICE_ADDRESS = "api.ServiceAddress";
    { "Address": STRING, "Port": INT, }
}

go_struct! {
    pub(crate) CATALOG_SNIPPET, CATALOG_SNIPPET_POINTER, CATALOG_SNIPPETS = "dependency.CatalogSnippet";
    { "Name": STRING, "Tags": SERVICE_TAGS, }
}

/// A node, by its number in the catalog.
pub(super) struct Node(pub(super) Rc<Catalog>, pub(super) usize);

impl Node {
    fn node(&self) -> wadi_stores::Node<'_> {
        self.0.node(self.1)
    }
}

go_struct! {
    pub(super) NODE, NODE_POINTER, NODES = "dependency.Node";
    |this: Node| {
        "ID": STRING = this.node().id(),
        "Node": STRING = this.node().name(),
        "Address": STRING = this.node().address(),
        "Datacenter": STRING = this.0.datacenter(),
        "TaggedAddresses": STRING_MAP = tagged_addresses(this.node()),
        "Meta": STRING_MAP = string_map(this.node().metadata()),
    }
}

go_struct! {
    pub(super) CATALOG_NODE, CATALOG_NODE_POINTER = "dependency.CatalogNode";
    { "Node": NODE_POINTER, "Services": NODE_SERVICES, }
}

/// An instance as its node lists it, by its number in the catalog.
pub(super) struct NodeService(pub(super) Rc<Catalog>, pub(super) usize);

impl NodeService {
    fn service(&self) -> &ConsulService {
        self.0.instance(self.1).service
    }
}

go_struct! {
    pub(super) NODE_SERVICE, NODE_SERVICE_POINTER, NODE_SERVICES = "dependency.CatalogNodeService";
    |this: NodeService| {
        "ID": STRING = this.service().id(),
        "Service": STRING = &this.service().name,
        "Tags": SERVICE_TAGS = sorted_tags(&this.service().tags),
        "Meta": STRING_MAP = string_map(&this.service().meta),
        "Port": INT = Value::int(this.service().port.into()),
        "Address": STRING = &this.service().address,
        "EnableTagOverride": BOOL = this.service().enable_tag_override(),
    }
}
