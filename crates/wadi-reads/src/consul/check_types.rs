//! The Go types of health checks.

use wadi_functions::time::{DURATION, format_duration};
use wadi_stores::{Check, Health, Instance};
use wadi_template::types::{BOOL, INT, STRING, STRING_MAP, STRINGS, UINT64};
use wadi_template::{Kind, Str, Type, Value, functions};

use crate::go::{self, items, slice_of};

pub(super) static HEALTH_CHECKS: Type = slice_of("api.HealthChecks", &HEALTH_CHECK_POINTER).methods(METHODS);
static HEADERS: Type = Type::new("map[string][]string", Kind::Map(&STRING, &STRINGS));
static READABLE_DURATION: Type = Type::new("api.ReadableDuration", Kind::Int("int64"));

functions! {
    static METHODS;

    /// The worst state among the checks.
    "AggregatedStatus"(call) -> string {
        let checks = items(call.receiver()).iter().filter_map(Value::as_object);
        Ok(checks.map(HealthCheck::health).max().unwrap_or_default().name().into())
    }
}

pub(super) fn checks(instance: Instance<'_>) -> Value {
    let check = |check: Check<'_>| HealthCheck {
        node: instance.node.name().into(),
        id: check.id.into(),
        name: check.name,
        status: check.status,
        output: check.output,
        service_id: check.service.map_or("", |service| service.id()).into(),
        service_name: check.service.map_or("", |service| &service.name).into(),
        service_tags: Value::strings(check.service.iter().flat_map(|service| &service.tags)),
    };
    go::pointers(&HEALTH_CHECKS, instance.checks().into_iter().map(check))
}

struct HealthCheck {
    node: Str,
    id: Str,
    name: &'static str,
    status: Health,
    output: &'static str,
    service_id: Str,
    service_name: Str,
    service_tags: Value,
}

impl HealthCheck {
    fn health(&self) -> Health {
        if self.id.starts_with(Check::SERVICE_MAINTENANCE.as_bytes()) { Health::Maintenance } else { self.status }
    }
}

go_struct! {
    HEALTH_CHECK, HEALTH_CHECK_POINTER = "api.HealthCheck";
    |check: HealthCheck| {
        "Node": STRING = &check.node,
        "CheckID": STRING = &check.id,
        "Name": STRING = check.name,
        "Status": STRING = check.status.name(),
        "Notes": STRING,
        "Output": STRING = check.output,
        "ServiceID": STRING = &check.service_id,
        "ServiceName": STRING = &check.service_name,
        "ServiceTags": STRINGS = check.service_tags.clone(),
        "Type": STRING,
        "Namespace" as ",omitempty": STRING,
        "Partition" as ",omitempty": STRING,
        "ExposedPort": INT,
        "PeerName" as ",omitempty": STRING,
        "Definition": DEFINITION,
        "CreateIndex": UINT64 = go::index(),
        "ModifyIndex": UINT64 = go::index(),
    }
}

// A mock check has no definition, so every field is zero.
go_struct! {
    DEFINITION = "api.HealthCheckDefinition".marshal_json(|_| Value::object(DefinitionJson));
    {
        "HTTP": STRING, "Header": HEADERS, "Method": STRING, "Body": STRING, "TLSServerName": STRING,
        "TLSSkipVerify": BOOL, "TCP": STRING, "TCPUseTLS": BOOL, "UDP": STRING, "GRPC": STRING, "OSService": STRING,
        "GRPCUseTLS": BOOL, "IntervalDuration": DURATION, "TimeoutDuration": DURATION,
        "DeregisterCriticalServiceAfterDuration": DURATION, "SessionName": STRING, "Interval": READABLE_DURATION,
        "Timeout": READABLE_DURATION, "DeregisterCriticalServiceAfter": READABLE_DURATION,
    }
}

struct DefinitionJson;

go_struct! {
    DEFINITION_JSON = "api.healthCheckDefinitionJSON";
    |this: DefinitionJson| {
        "Interval": STRING = format_duration(0), "Timeout": STRING = format_duration(0),
        "DeregisterCriticalServiceAfter": STRING = format_duration(0),
        "HTTP": STRING, "Header": STRING_MAP, "Method": STRING, "Body": STRING, "TLSServerName": STRING,
        "TLSSkipVerify": BOOL, "TCP": STRING, "TCPUseTLS": BOOL, "UDP": STRING, "GRPC": STRING, "OSService": STRING,
        "GRPCUseTLS": BOOL,
    }
}
