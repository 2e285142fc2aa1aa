//! Nomad's own service catalog.

use std::collections::{BTreeMap, BTreeSet};

use md5::{Digest, Md5};
use sha2::Sha256;
use wadi_stores::wire::NOMAD_NODE_ID;
use wadi_stores::{Entry, NomadService};
use wadi_template::types::{INT, STRING};
use wadi_template::{Value, functions};

use crate::answer::{Answer, Data};
use crate::consul::service_types::{SERVICE_TAGS, snippets, sorted_tags};
use crate::go::{self, joined};
use crate::query::Scanner;
use crate::reads::ask;
use crate::{Dependency, FailureKind, Problem, Servers};

functions! {
    pub(crate) static FUNCTIONS;

    /// The instances of a Nomad service, as `tag.name`. With a count and a key before it, a stable choice of that many.
    #[example(r#"{{ range nomadService 1 "any-key" "db" }}{{ .Address }}:{{ .Port }}{{ end }}"# => "192.0.2.21:5432")]
    "nomadService"(call; arguments: ...any) -> NOMAD_SERVICES {
        let (choose, query) = match arguments {
            [query] => (None, query),
            [count, key, query] => {
                let count = count.as_int().filter(|_| count.is(&INT)).ok_or("expected integer for <count> argument")?;
                (Some((count, plain_string(key, "key")?)), query)
            }
            _ => return Err("expected arguments <service> or <count> <key> <service>".into()),
        };
        let query = plain_string(query, "service")?;
        let mut scanner = Scanner::new("nomad.service", &query);
        let ((tag, name), region) = (scanner.tagged_name(), scanner.marked("@", ".-").to_owned());
        scanner.finish()?;
        ask(call, Dependency::NomadService { name, tag, region, choose }, Value::zero(&NOMAD_SERVICES))
    }

    /// Every Nomad service in the job's namespace, with `.Name` and `.Tags`.
    #[example(r#"{{ range nomadServices }}{{ .Name }} {{ .Tags }}{{ end }}"# => "db [primary]")]
    "nomadServices"(call; region: ...string) -> NOMAD_SNIPPETS {
        let query = joined(region, "");
        let mut scanner = Scanner::new("nomad.services", &query);
        let region = scanner.marked("@", ".-").to_owned();
        scanner.finish()?;
        ask(call, Dependency::NomadServices { region }, Value::zero(&NOMAD_SNIPPETS))
    }
}

fn plain_string(argument: &Value, name: &str) -> Result<String, String> {
    let text = argument.as_str().filter(|_| argument.is(&STRING));
    text.map(ToString::to_string).ok_or_else(|| format!("expected string for <{name}> argument"))
}

#[inline(never)]
pub(crate) fn fetch_service(
    servers: &Servers,
    namespace: &str,
    name: &str,
    tag: &str,
    choose: Option<&(i64, String)>,
) -> Answer {
    let services = &servers.stores.nomad.services;
    let mut positions = servers.services(namespace, Some(name)).to_vec();
    if let Some((count, key)) = choose {
        if key.is_empty() {
            let body = "failed to choose services: Parameter for choose must be in form '<number>|<key>'";
            return Err(Problem::status(FailureKind::BadRequest, 400, body));
        }
        if *count < 0 {
            // The server's handler panics, which closes the connection.
            let choose: String = form_urlencoded::byte_serialize(format!("{count}|{key}").as_bytes()).collect();
            let query = format!("choose={choose}&namespace={namespace}&stale=&wait=300000ms");
            let message = format!(r#"Get "http://127.0.0.1:4646/v1/service/{name}?{query}": EOF"#);
            return Err(Problem::failed(FailureKind::BadRequest, message));
        }
        positions.sort_by_cached_key(|position| {
            let identity = identity(&services[*position], *position, key);
            match servers.conduct.chooses_services_by_sha256 {
                true => Sha256::digest(identity).to_vec(),
                false => Md5::digest(identity).to_vec(),
            }
        });
        positions.truncate(usize::try_from(*count).unwrap_or(usize::MAX));
    }
    // The tag filters what the server chose, so fewer than the count may be left.
    positions.retain(|position| tag.is_empty() || services[*position].tags.iter().any(|own| own == tag));
    let registrations = positions.iter().map(|position| Registration(servers.clone(), *position));
    Ok(with_entries(go::pointers(&NOMAD_SERVICES, registrations), positions))
}

/// What the server hashes to rank an instance for a key.
fn identity(service: &NomadService, position: usize, key: &str) -> Vec<u8> {
    let id = service.id(position);
    let names = [service.alloc_id(), &id, service.namespace(), &service.address, &service.name];
    let texts = names.into_iter().chain(service.tags.iter().map(String::as_str)).chain([key]);
    u64::from(service.port).to_be_bytes().into_iter().chain(texts.flat_map(str::bytes)).collect()
}

#[inline(never)]
pub(crate) fn list(servers: &Servers, namespace: &str) -> Data {
    let positions = servers.services(namespace, None);
    let mut tags = BTreeMap::<_, BTreeSet<_>>::new();
    for service in positions.iter().map(|position| &servers.stores.nomad.services[*position]) {
        tags.entry(service.name.as_str()).or_default().extend(service.tags.iter().map(String::as_str));
    }
    with_entries(snippets(&NOMAD_SNIPPETS, &NOMAD_SNIPPET, tags), positions.to_vec())
}

fn with_entries(value: Value, positions: Vec<usize>) -> Data {
    Data::new(value, move || positions.iter().copied().map(Entry::NomadService).collect())
}

/// A service, by its position in the stores.
struct Registration(Servers, usize);

impl Registration {
    fn service(&self) -> &NomadService {
        &self.0.stores.nomad.services[self.1]
    }

    fn datacenter(&self) -> String {
        Some(self.service().datacenter())
            .filter(|name| !name.is_empty())
            .unwrap_or_else(|| self.0.datacenter().to_owned())
    }
}

go_struct! {
    pub(crate) NOMAD_SERVICE, NOMAD_SERVICE_POINTER, NOMAD_SERVICES = "dependency.NomadService";
    |this: Registration| {
        "ID": STRING = this.service().id(this.1),
        "Name": STRING = &this.service().name,
        "Node": STRING = NOMAD_NODE_ID,
        "Address": STRING = &this.service().address,
        "Port": INT = Value::int(this.service().port.into()),
        "Datacenter": STRING = this.datacenter(),
        "Tags": SERVICE_TAGS = sorted_tags(&this.service().tags),
        "JobID": STRING = this.service().job(),
        "AllocID": STRING = this.service().alloc_id(),
    }
}

go_struct! {
    pub(crate) NOMAD_SNIPPET, NOMAD_SNIPPET_POINTER, NOMAD_SNIPPETS = "dependency.NomadServicesSnippet";
    { "Name": STRING, "Tags": SERVICE_TAGS, }
}
