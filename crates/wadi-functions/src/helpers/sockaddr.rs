//! `sockaddr`, which runs a go-sockaddr template over the one address that the scenario gives.
//!
//! That address stands for the client's: it is up, on the default route, and on whichever interface is asked for.

use wadi_template::types::{STRING, UINT64};
use wadi_template::{
    Call, CallError, CallResult, Delimiters, Fault, Field, Kind, MissingKey, Options, States, Str, Templates, Type,
    Value, functions, strconv,
};

use super::network::{Network, SITE_LOCAL, SPECIAL};
use crate::Host;
use crate::go::strings;
use crate::regexp::Regex;

const POINTER: &str = "/sockaddr";

static ADDRESS: Type = Type::new("sockaddr.IfAddr", Kind::Struct(&[Field::new("SockAddr", &STRING)]));
static ADDRESSES: Type = Type::new("sockaddr.IfAddrs", Kind::Slice(&ADDRESS));

functions! {
    pub(super) static FUNCTIONS;

    /// Finds an address of the client with a go-sockaddr template. The scenario's `sockaddr` is the one address.
    #[example(r#"bind = {{ sockaddr "GetPrivateIP" }}"# => "bind = 10.0.0.5")]
    "sockaddr"(call; words: ...string) -> string {
        let pipeline = Str::from(strings::join(words.iter().map(Value::bytes), b" ", call.budget())?);
        let source = format!("{{{{ {pipeline} }}}}");
        let (name, quoted) = ("sockaddr.Parse", strconv::quote(&source));
        call.spend(20 * source.len() as u64)?;
        let mut templates = Templates::default();
        templates
            .parse(name, &source, Delimiters::default(), &|name| INNER.iter().find(|function| function.name == name))
            .map_err(|error| format!("unable to parse template {quoted}: {error}"))?;
        let mut states = States::default();
        states.set(call.state::<Host>().clone());
        let options = Options { missing_key: MissingKey::Error, ..Options::default() };
        let run = templates.execute(name, matching(call, |_| true)?, options, &mut states, call.budget());
        match run.error.map(|error| (error.to_string(), error.fault)) {
            None => Ok(run.output.into()),
            Some((_, Fault::Limit(limit))) => Err(limit.into()),
            Some((_, Fault::Call { error, .. })) if !matches!(error, CallError::Failed(_)) => Err(error),
            Some((message, _)) => Err(format!("unable to execute sockaddr input {quoted}: {message}").into()),
        }
    }
}

functions! {
    static INNER;

    /// Every address.
    "GetAllInterfaces"(call) -> ADDRESSES { matching(call, |_| true) }
    /// The addresses on the default route.
    "GetDefaultInterfaces"(call) -> ADDRESSES { matching(call, |_| true) }
    /// The first address of an interface.
    "GetInterfaceIP"(call, _name: string) -> string { address_if(call, |_| true) }
    /// The addresses of an interface.
    "GetInterfaceIPs"(call, _name: string) -> string { address_if(call, |_| true) }
    /// The first private address.
    "GetPrivateIP"(call) -> string { address_if(call, Network::is_private) }
    /// The private addresses.
    "GetPrivateIPs"(call) -> string { address_if(call, Network::is_private) }
    /// The private addresses, as a list.
    "GetPrivateInterfaces"(call) -> ADDRESSES { matching(call, Network::is_private) }
    /// The first public address.
    "GetPublicIP"(call) -> string { address_if(call, Network::is_public) }
    /// The public addresses.
    "GetPublicIPs"(call) -> string { address_if(call, Network::is_public) }
    /// The public addresses, as a list.
    "GetPublicInterfaces"(call) -> ADDRESSES { matching(call, Network::is_public) }
    /// An attribute of the first address.
    "attr"(call, name: string, addresses: any) -> string {
        if addresses.is_true() { attribute(call, name) } else { Ok("".into()) }
    }
    /// The addresses that a selector does not match.
    "exclude"(call, selector: string, wanted: string, addresses: ADDRESSES) -> ADDRESSES {
        Ok(kept(addresses, selects(call, selector, wanted, "exclude")? != Some(true)))
    }
    /// The addresses that a selector matches.
    "include"(call, selector: string, wanted: string, addresses: ADDRESSES) -> ADDRESSES {
        Ok(kept(addresses, selects(call, selector, wanted, "include")? != Some(false)))
    }
    /// An attribute of each address.
    "join"(call, name: string, _separator: string, addresses: ADDRESSES) -> string {
        if addresses.is_true() { attribute(call, name) } else { Ok("".into()) }
    }
    /// The first so many addresses.
    "limit"(_, count: UINT64, addresses: ADDRESSES) -> ADDRESSES { Ok(kept(addresses, count.is_true())) }
    /// Arithmetic on addresses.
    "math"(_, _operation: string, _amount: string, _addresses: ADDRESSES) -> ADDRESSES { Err(unknown("the result of `math`")) }
    /// The addresses after the first so many, or the last so many.
    "offset"(_, count: int, addresses: ADDRESSES) -> ADDRESSES {
        let (size, length) = (count.unsigned_abs(), u64::from(addresses.is_true()));
        if size > length {
            let why = format!("offset ({size}) exceeds the number of interfaces ({length})");
            return Err(format!("unable to seek past the end of the interface array: {why}").into());
        }
        Ok(kept(addresses, count <= 0))
    }
    /// The addresses in an order.
    "sort"(_, _order: string, addresses: ADDRESSES) -> ADDRESSES { Ok(addresses.clone()) }
    /// The addresses without repeats.
    "unique"(_, _attribute: string, addresses: ADDRESSES) -> ADDRESSES { Ok(addresses.clone()) }
}

fn host_network(call: &mut Call<'_>) -> Result<Network, CallError> {
    call.spend(300)?;
    let network = call.state::<Host>().address.as_deref().and_then(|text| Network::parse(text.trim()));
    network.ok_or_else(|| unknown("the client's address, such as 10.0.0.5/24"))
}

fn unknown(what: &str) -> CallError {
    CallError::MockMissing { what: what.into(), pointer: POINTER.into() }
}

fn matching(call: &mut Call<'_>, test: fn(Network) -> bool) -> CallResult {
    let found = Some(host_network(call)?).filter(|network| test(*network));
    Ok(Value::list(&ADDRESSES, found.map(|network| Value::record(&ADDRESS, vec![network.text().into()]))))
}

fn address_if(call: &mut Call<'_>, test: fn(Network) -> bool) -> CallResult {
    let network = host_network(call)?;
    Ok(if test(network) { network.address.to_string() } else { String::new() }.into())
}

fn kept(addresses: &Value, keep: bool) -> Value {
    if keep { addresses.clone() } else { Value::list(&ADDRESSES, []) }
}

fn attribute(call: &mut Call<'_>, name: &Str) -> CallResult {
    let network = host_network(call)?;
    let text = match name.lossy().to_lowercase().as_str() {
        "address" | "host" => network.address.to_string(),
        "string" => network.text(),
        "network" => network.edge(false).to_string(),
        "broadcast" if network.address.is_ipv4() => network.edge(true).to_string(),
        "mask_bits" => network.prefix.to_string(),
        "netmask" if network.address.is_ipv4() => {
            Network { address: [255; 4].into(), ..network }.edge(false).to_string()
        }
        "type" => if network.address.is_ipv4() { "IPv4" } else { "IPv6" }.into(),
        "port" => "0".into(),
        "name" | "flags" | "binary" | "hex" | "octets" | "size" | "uint32" | "uint128" | "netmask" | "first_usable"
        | "last_usable" => {
            return Err(unknown(&format!("the interface's attribute {name:?}")));
        }
        _ => return Err(format!("unsupported attribute name {name:?}").into()),
    };
    Ok(text.into())
}

/// Whether a selector matches the address. One about its interface has no answer, and lets it pass.
fn selects(call: &mut Call<'_>, selector: &Str, wanted: &Str, verb: &str) -> Result<Option<bool>, CallError> {
    call.spend(5 * (selector.len() + wanted.len()) as u64)?;
    let (network, choices) = (host_network(call)?, wanted.lossy().to_lowercase());
    let any_of = |known: &[&str]| choices.split('|').any(|choice| known.contains(&choice));
    Ok(Some(match selector.lossy().to_lowercase().as_str() {
        "name" => return Ok(None),
        "address" => Regex::cached(call, wanted)?.is_match(network.text().as_bytes(), call.budget())?,
        "flag" | "flags" if network.address.is_loopback() => any_of(&["up", "loopback"]),
        "flag" | "flags" => any_of(&["up", "forwardable", "global unicast", "broadcast", "multicast"]),
        "network" => network.is_in(&choices),
        "port" => any_of(&["0"]),
        "rfc" | "rfcs" => [("1918", SITE_LOCAL), ("6598", "100.64.0.0/10"), ("4193", "fc00::/7"), ("6890", SPECIAL)]
            .iter()
            .any(|(number, networks)| any_of(&[number]) && network.is_in(networks)),
        "size" => any_of(&[&network.prefix.to_string()]),
        "type" => any_of(&["ip", if network.address.is_ipv4() { "ipv4" } else { "ipv6" }]),
        _ => return Err(format!("invalid {verb} selector {selector:?}").into()),
    }))
}
