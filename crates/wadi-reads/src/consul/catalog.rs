//! Consul's services and nodes.

use wadi_stores::{Catalog, Entry, Health, NODE};
use wadi_template::strconv::quote;
use wadi_template::{Call, CallResult, Value, functions};

use super::service_types::{
    CATALOG_NODE, CATALOG_NODE_POINTER, CATALOG_SNIPPET, CATALOG_SNIPPETS, HEALTH_SERVICES, HealthService,
    NODE_POINTER, NODE_SERVICES, NODES, Node, NodeService, snippets,
};
use crate::answer::{Answer, Data};
use crate::go::{self, empty, joined};
use crate::query::Scanner;
use crate::reads::ask;
use crate::{ConsulScope, Dependency, HealthQuery, Servers};

functions! {
    pub(crate) static FUNCTIONS;

    /// The healthy instances of a Consul service, as `tag.name@datacenter|passing,warning`. Only the name is needed.
    #[example(r#"{{ range service "web" }}{{ .Address }}:{{ .Port }} {{ end }}"# => "192.0.2.11:8080 192.0.2.12:8081 ")]
    "service"(call; query: ...string) -> HEALTH_SERVICES {
        instances(call, query, false)
    }

    /// Like `service`, for the instances that are in the service mesh.
    #[example(r#"{{ range connect "web" }}{{ .ID }}{{ end }}"# => "web-1")]
    "connect"(call; query: ...string) -> HEALTH_SERVICES {
        instances(call, query, true)
    }

    /// Every service in Consul's catalog, healthy or not, with `.Name` and `.Tags`.
    #[example(r#"{{ range services }}{{ .Name }} {{ end }}"# => "consul web ")]
    "services"(call; query: ...string) -> CATALOG_SNIPPETS {
        let query = joined(query, "");
        let mut scanner = Scanner::new("catalog.services", &query);
        let scope = scanner.scope();
        scanner.finish()?;
        let scope = scope.local(call)?;
        ask(call, Dependency::Services(scope), empty(&CATALOG_SNIPPETS))
    }

    /// A node of Consul's catalog, as `.Node` and `.Services`. Without a name it is the task's own.
    #[example(r#"{{ with node "node1" }}{{ .Node.Address }} has {{ len .Services }}{{ end }}"# => "192.0.2.1 has 2")]
    "node"(call; query: ...string) -> any {
        let query = joined(query, "");
        let mut scanner = Scanner::new("catalog.node", &query);
        let name = if query.is_empty() { "" } else { scanner.word(".-") }.to_owned();
        let scope = scanner.scope();
        scanner.finish()?;
        let scope = scope.local(call)?;
        ask(call, Dependency::Node { name, scope }, Value::Nil)
    }

    /// Every node in Consul's catalog.
    #[example(r#"{{ range nodes }}{{ .Node }} {{ end }}"# => "node-1 node1 ")]
    "nodes"(call; query: ...string) -> NODES {
        let query = joined(query, "");
        let mut scanner = Scanner::new("catalog.nodes", &query);
        let (scope, near) = (scanner.scope(), scanner.marked("~", ".-").to_owned());
        scanner.finish()?;
        let scope = scope.local(call)?;
        ask(call, Dependency::Nodes { near, scope }, empty(&NODES))
    }

    /// The names of Consul's datacenters. With `true`, only of those that answer.
    #[example(r#"{{ datacenters }}"# => "[dc1]")]
    "datacenters"(call; reachable: ...bool) -> strings {
        match reachable.len() {
            0 | 1 => ask(call, Dependency::Datacenters, Value::strings([""; 0])),
            count => Err(format!("datacenters: wrong number of arguments, expected 0 or 1, but got {count}").into()),
        }
    }
}

fn instances(call: &mut Call<'_>, arguments: &[Value], connect: bool) -> CallResult {
    if !arguments.first().is_some_and(Value::is_true) {
        return Ok(empty(&HEALTH_SERVICES));
    }
    let query = health_query(call, &joined(arguments, "|"), connect)?;
    ask(call, Dependency::Health(query), empty(&HEALTH_SERVICES))
}

fn health_query(call: &mut Call<'_>, query: &str, connect: bool) -> Result<HealthQuery, String> {
    let mut scanner = Scanner::new("health.service", query);
    let ((tag, name), scope) = (scanner.tagged_name(), scanner.scope());
    let (near, filters) = (scanner.marked("~", ".-").to_owned(), scanner.marked("|", ","));
    scanner.finish()?;

    let filters = if filters.is_empty() { Health::Passing.name() } else { filters };
    let mut filters: Vec<_> = filters.split(',').filter(|filter| !filter.is_empty()).map(str::to_owned).collect();
    if let Some(unknown) = filters.iter().find(|filter| *filter != "any" && Health::from_name(filter).is_none()) {
        return Err(format!("health.service: invalid filter: {} in {}", quote(unknown), quote(query)));
    }
    filters.sort_unstable();
    let scope = scope.checked(call)?;
    if scope.names().is_some_and(|names| !names.peer.is_empty() && !names.sameness_group.is_empty()) {
        return Err("health.service: cannot specify both peer and sameness-group".into());
    }
    Ok(HealthQuery { name, tag, filters, near, scope, connect })
}

/// Each instance's own entry, and that of the service that describes its node.
fn entries(catalog: &Catalog, instances: impl Iterator<Item = usize>) -> Vec<Entry> {
    let instances = instances.map(|number| catalog.instance(number));
    let mut positions: Vec<_> =
        instances.flat_map(|instance| [instance.position, instance.node.position]).flatten().collect();
    positions.sort_unstable();
    positions.dedup();
    positions.into_iter().map(Entry::ConsulService).collect()
}

/// The entry of one element of what `service` gives.
pub(crate) fn entry_of(service: &Value) -> Option<Entry> {
    let HealthService(catalog, number) = service.as_object()?;
    catalog.instance(*number).position.map(Entry::ConsulService)
}

fn all_entries(catalog: &Catalog) -> Vec<Entry> {
    entries(catalog, catalog.nodes().flat_map(|node| catalog.instances_on(node)))
}

/// The order of a `~near` query. Mock nodes have no coordinates, so Consul's own order stays, which ignores case.
fn sort_by_nearness<'a>(numbers: &mut [usize], node_name: impl Fn(usize) -> &'a str) {
    numbers.sort_by_cached_key(|number| node_name(*number).to_lowercase());
}

#[inline(never)]
pub(crate) fn fetch_health(servers: &Servers, query: &HealthQuery) -> Answer {
    let catalog = query.scope.catalog(servers)?;
    let accepted =
        Health::ALL.map(|health| query.filters.iter().any(|filter| filter == "any" || filter == health.name()));
    let matches = |number: &usize| {
        let service = catalog.instance(*number).service;
        accepted[service.status as usize]
            && (query.tag.is_empty() || service.tags.iter().any(|tag| tag.eq_ignore_ascii_case(&query.tag)))
    };
    let mut numbers =
        if query.connect { in_mesh(&catalog, &query.name) } else { catalog.instances_of(&query.name).to_vec() };
    numbers.retain(matches);
    if !query.near.is_empty() {
        sort_by_nearness(&mut numbers, |number| catalog.instance(number).node.name());
    }
    let services = go::pointers(&HEALTH_SERVICES, numbers.iter().map(|number| HealthService(catalog.clone(), *number)));
    Ok(Data::new(services, move || entries(&catalog, numbers.iter().copied())))
}

/// The service's own instances that speak to the mesh, and its sidecar proxies.
#[inline(never)]
fn in_mesh(catalog: &Catalog, name: &str) -> Vec<usize> {
    let serves = |number: &usize| {
        let service = catalog.instance(*number).service;
        let served = service.proxied_service().or(service.connect.then_some(&service.name));
        served.is_some_and(|served| served.eq_ignore_ascii_case(name))
    };
    catalog.nodes().flat_map(|node| catalog.instances_on(node)).filter(serves).collect()
}

#[inline(never)]
pub(crate) fn fetch_services(servers: &Servers, scope: &ConsulScope) -> Answer {
    let catalog = scope.catalog(servers)?;
    let services = snippets(&CATALOG_SNIPPETS, &CATALOG_SNIPPET, catalog.services());
    Ok(Data::new(services, move || all_entries(&catalog)))
}

#[inline(never)]
pub(crate) fn fetch_node(servers: &Servers, name: &str, scope: &ConsulScope) -> Answer {
    let catalog = scope.catalog(servers)?;
    let Some(node) = catalog.node_named(if name.is_empty() { NODE } else { name }) else {
        return Ok(Data::bare(Value::pointer(&CATALOG_NODE_POINTER, Value::zero(&CATALOG_NODE))));
    };
    let mut numbers: Vec<_> = catalog.instances_on(node).collect();
    numbers.sort_by_key(|number| &catalog.instance(*number).service.name);
    let fields = vec![
        Value::pointer(&NODE_POINTER, Value::object(Node(catalog.clone(), node))),
        go::pointers(&NODE_SERVICES, numbers.into_iter().map(|number| NodeService(catalog.clone(), number))),
    ];
    let value = Value::pointer(&CATALOG_NODE_POINTER, Value::record(&CATALOG_NODE, fields));
    Ok(Data::new(value, move || entries(&catalog, catalog.instances_on(node))))
}

#[inline(never)]
pub(crate) fn fetch_nodes(servers: &Servers, near: &str, scope: &ConsulScope) -> Answer {
    let catalog = scope.catalog(servers)?;
    let mut numbers: Vec<_> = catalog.nodes().collect();
    if !near.is_empty() {
        sort_by_nearness(&mut numbers, |number| catalog.node(number).name());
    }
    let nodes = go::pointers(&NODES, numbers.into_iter().map(|number| Node(catalog.clone(), number)));
    Ok(Data::new(nodes, move || all_entries(&catalog)))
}

pub(crate) fn fetch_datacenters(servers: &Servers) -> Answer {
    let mut names = servers.named_datacenters().clone();
    names.insert(servers.datacenter().to_owned());
    Ok(Data::bare(Value::strings(names)))
}
