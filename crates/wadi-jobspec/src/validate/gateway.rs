//! The rules of a Connect `gateway` block, of whose errors Nomad reports only the first.

use super::admission::AdmittedGroup;
use crate::Section;
use crate::field::Field;
use crate::review::{Review, rules};

pub(super) fn check(review: &mut Review, gateway: &Section, group: &AdmittedGroup) {
    proxy(review, gateway, group);
    if let Some(ingress) = gateway.child("ingress") {
        rules! { review, Gateway:
            ingress.child("listener").is_none() => [ingress], "Consul Ingress Gateway requires at least one listener",
                "Add a `listener` block for each port at which the gateway takes traffic.";
        }
        ingress.children("listener").for_each(|block| listener(review, block));
    }
    if let Some(terminating) = gateway.child("terminating") {
        rules! { review, Gateway:
            terminating.child("service").is_none() => [terminating], "Consul Terminating Gateway requires at least one service",
                "Add a `service` block for each outside service that the gateway leads to.";
        }
        terminating.children("service").for_each(|block| linked_service(review, block));
    }
    rules! { review, Gateway:
        ["ingress", "terminating", "mesh"].iter().filter_map(|kind| gateway.child(kind)).count() != 1 => [gateway],
            "One Consul Gateway Configuration must be set",
            "A `gateway` block holds exactly one of the blocks `ingress`, `terminating` and `mesh`.";
    }
}

fn proxy(review: &mut Review, gateway: &Section, group: &AdmittedGroup) {
    let settings = gateway.child("proxy").map_or(gateway, AsRef::as_ref);
    let discovery = settings.field("envoy_dns_discovery_type");
    rules! { review, Gateway:
        !discovery.is_empty_or_choice() => [discovery],
            "Consul Gateway Proxy Envoy DNS Discovery type must be STRICT_DNS or LOGICAL_DNS",
            "This says how Envoy resolves host names.", choose(&discovery);
    }
    let written = settings.descendants(&["envoy_gateway_bind_addresses"]);
    let flags = settings.fields(["envoy_gateway_no_default_bind", "envoy_gateway_bind_tagged_addresses"]);
    let mode = group.networks.first().and_then(|network| network.string("mode")).unwrap_or_default();
    // Left to itself in a private network, Nomad binds the port of each listener.
    let binds_listeners =
        written.is_empty() && !flags.iter().any(Field::flag) && (mode == "bridge" || mode.starts_with("cni/"));
    let listeners = gateway.descendants(&["ingress", "listener"]).into_iter();
    for block in listeners.filter(|listener| binds_listeners && listener.child("service").is_some()).chain(written) {
        let [address, port] = block.fields(["address", "port"]);
        rules! { review, Gateway:
            !binds_listeners && address.is_empty() => [address], "Consul Gateway Bind Address must be set",
                "`address` is the IP address to listen at.", set(&address, "0.0.0.0");
            port.number() <= 0 && port.number() != -1 => [port], "Consul Gateway Bind Address must set valid Port",
                "`port` has to be the number of the port to listen at.";
        }
    }
}

fn listener(review: &mut Review, listener: &Section) {
    let [port, protocol] = listener.fields(["port", "protocol"]);
    rules! { review, Gateway:
        port.number() <= 0 => [port], "Consul Ingress Listener requires valid Port",
            "`port` has to be the number of the port to listen at.";
        !protocol.is_choice() => [protocol], "Consul Ingress Listener requires protocol of tcp, http, http2, grpc, got {protocol:?}",
            "TLS is turned on in the `tls` block, and not by the protocol.", choose(&protocol);
        listener.child("service").is_none() => [listener], "Consul Ingress Listener requires one or more services",
            "Add a `service` block for each service that the listener leads to.";
    }
    for service in listener.children("service") {
        let ([name, hosts], is_tcp) = (service.fields(["name", "hosts"]), protocol.text() == "tcp");
        rules! { review, Gateway:
            name.is_empty() => [name], "Consul Ingress Service requires a name", "`name` is the service's name in Consul.";
            is_tcp && name.text() == "*" => [name, protocol],
                "Consul Ingress Service doesn't support wildcard name for \"tcp\" protocol",
                "Only over HTTP can one listener tell several services apart.", set(&protocol, "http");
            is_tcp && !hosts.is_empty() => [hosts, protocol],
                "Consul Ingress Service doesn't support associating hosts to a service for the \"tcp\" protocol",
                "Only over HTTP does the listener see the host name.", set(&protocol, "http"), remove(&hosts);
            name.text() == "*" && !hosts.is_empty() => [hosts, name],
                "Consul Ingress Service with a wildcard \"*\" service name can not also specify hosts",
                "Each host name has to lead to one service.", remove(&hosts);
        }
    }
}

fn linked_service(review: &mut Review, service: &Section) {
    let [name, authority, certificate, key, sni] = service.fields(["name", "ca_file", "cert_file", "key_file", "sni"]);
    rules! { review, Gateway:
        name.is_empty() => [name], "Consul Linked Service requires Name", "`name` is the service's name in Consul.";
        authority.is_empty() && !(certificate.is_empty() && key.is_empty()) => [certificate, key],
            "Consul Linked Service TLS requires CAFile", "It is `ca_file` that turns TLS on, so that has to be set too.";
        certificate.is_empty() != key.is_empty() => [certificate, key], "Consul Linked Service TLS Cert and Key must both be set",
            "Set both `cert_file` and `key_file`, or neither.";
        authority.is_empty() && !sni.is_empty() => [sni], "Consul Linked Service TLS SNI requires CAFile",
            "It is `ca_file` that turns TLS on, so that has to be set too.";
    }
}
