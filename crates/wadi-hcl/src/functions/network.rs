//! Functions on address prefixes.

use std::fmt;
use std::net::{IpAddr, Ipv4Addr, Ipv6Addr};

use super::Want::{Num, Str};
use super::{Arguments, CallResult, Fault, Function, Parameter, function, variadic};
use crate::{Type, Value};

const PREFIX: Parameter = ("prefix", Str);
const TOO_MANY_BITS: &str = "may not extend prefix by more than 32 bits";

pub(super) const FUNCTIONS: &[Function] = &[
    function("cidrhost", &[PREFIX, ("hostnum", Num)], cidrhost),
    function("cidrnetmask", &[PREFIX], |args| {
        let network = Network::parse(&args.text(0))?;
        Ok(network.address(!network.last_host()).into())
    }),
    function("cidrsubnet", &[PREFIX, ("newbits", Num), ("netnum", Num)], cidrsubnet),
    variadic("cidrsubnets", &[PREFIX], ("newbits", Num), cidrsubnets),
];

#[derive(Clone, Copy)]
struct Network {
    first: u128,
    length: u32,
    /// 32 or 128.
    bits: u32,
}

impl Network {
    fn parse(text: &str) -> Result<Self, String> {
        let parse = || {
            let (address, length) = text.split_once('/').filter(|(_, length)| !length.starts_with('+'))?;
            let (first, bits) = match address.parse().ok()? {
                IpAddr::V4(address) => (address.to_bits().into(), 32),
                IpAddr::V6(address) => (address.to_bits(), 128),
            };
            let network = Self { first, bits, length: length.parse().ok().filter(|length| *length <= bits)? };
            Some(Self { first: first & !network.last_host(), ..network })
        };
        parse().ok_or_else(|| format!("invalid CIDR expression: invalid CIDR address: {text}"))
    }

    /// The highest host number, which is all the bits that the prefix leaves free.
    fn last_host(self) -> u128 {
        u128::MAX.checked_shr(128 - (self.bits - self.length)).unwrap_or(0)
    }

    fn address(self, bits: u128) -> String {
        match self.bits {
            32 => Ipv4Addr::from_bits(bits as u32).to_string(),
            _ => Ipv6Addr::from_bits(bits).to_canonical().to_string(),
        }
    }
}

impl fmt::Display for Network {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}/{}", self.address(self.first), self.length)
    }
}

fn cidrhost(args: &Arguments) -> CallResult {
    let (number, network) = (args.integer(1)?, Network::parse(&args.text(0))?);
    // A negative number counts back from the end, where -1 is the last.
    let distance = u128::from(if number < 0 { !number } else { number }.unsigned_abs());
    if distance > network.last_host() {
        // Go names the host after it has counted back.
        let number = if number < 0 { network.last_host() as i64 - distance as i64 } else { number };
        return Err(format!("prefix of {} does not accommodate a host numbered {number}", network.length).into());
    }
    Ok(network.address(network.first + if number < 0 { network.last_host() - distance } else { distance }).into())
}

fn cidrsubnet(args: &Arguments) -> CallResult {
    let (added, number, network) = (args.integer(1)?, args.integer(2)?, Network::parse(&args.text(0))?);
    if added > 32 {
        return Err(TOO_MANY_BITS.into());
    }
    let Some(length) = u32::try_from(i64::from(network.length) + added).ok().filter(|length| *length <= network.bits)
    else {
        return Err(format!("insufficient address space to extend prefix of {} by {added}", network.length).into());
    };
    if number < 0 || added >= 0 && number >> added != 0 {
        return Err(format!("prefix extension of {added} does not accommodate a subnet numbered {number}").into());
    }
    let offset = u128::from(number.unsigned_abs()).checked_shl(network.bits - length).unwrap_or(0);
    Ok(Network { first: network.first | offset, length, ..network }.to_string().into())
}

/// Subnets one after another, each aligned to its own size.
fn cidrsubnets(args: &Arguments) -> CallResult {
    let network = Network::parse(&args.text(0)).map_err(|why| Fault::Argument(0, why))?;
    let (mut previous, mut subnets) = (None::<Network>, Vec::new());
    for index in 1..args.values.len() {
        let refuse = |why: String| Fault::Argument(index, why);
        let length = match args.integer(index).map_err(refuse)? {
            ..1 => return Err(refuse("must extend prefix by at least one bit".to_owned())),
            33.. => return Err(refuse(TOO_MANY_BITS.to_owned())),
            added => network.length + added as u32,
        };
        if length > network.bits {
            let version = if network.bits == 32 { 4 } else { 6 };
            return Err(refuse(format!(
                "would extend prefix to {length} bits, which is too long for an IPv{version} address"
            )));
        }
        let mut subnet = Network { length, ..network };
        if let Some(previous) = previous {
            let next = (previous.first | previous.last_host() | subnet.last_host()).checked_add(1);
            subnet.first = next.filter(|first| *first <= network.first | network.last_host()).ok_or_else(|| {
                refuse(format!(
                    "not enough remaining address space for a subnet with a prefix of {length} bits after {previous}"
                ))
            })?;
        }
        subnets.push(subnet.to_string().into());
        previous = Some(subnet);
    }
    Ok(Value::list(Type::String, subnets))
}
