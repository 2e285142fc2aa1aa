//! IP addresses with their prefixes, and the ranges that count as private.

use std::net::IpAddr;

/// RFC 1918.
pub(super) const SITE_LOCAL: &str = "10.0.0.0/8|172.16.0.0/12|192.168.0.0/16";
/// RFC 6890, as far as such an address can be a client's.
pub(super) const SPECIAL: &str = "10.0.0.0/8|172.16.0.0/12|192.168.0.0/16|100.64.0.0/10|198.18.0.0/15|fc00::/7|\
    192.0.2.0/24|198.51.100.0/24|203.0.113.0/24|2001:db8::/32|127.0.0.0/8|::1";

/// An address with the length of its prefix.
#[derive(Clone, Copy)]
pub(super) struct Network {
    pub(super) address: IpAddr,
    pub(super) prefix: u32,
}

impl Network {
    pub(super) fn parse(text: &str) -> Option<Self> {
        let (address, prefix) = text.split_once('/').map_or((text, None), |(address, prefix)| (address, Some(prefix)));
        let address: IpAddr = address.parse().ok()?;
        let width = if address.is_ipv4() { 32 } else { 128 };
        Some(Self {
            address,
            prefix: prefix.map_or(Some(width), |prefix| prefix.parse().ok().filter(|prefix| *prefix <= width))?,
        })
    }

    /// The address with the bits after its prefix all cleared, or all set.
    pub(super) fn edge(self, high: bool) -> IpAddr {
        let fill = |bits: u128, width: u32| {
            let host = u128::MAX.checked_shr(128 - width + self.prefix).unwrap_or(0);
            if high { bits | host } else { bits & !host }
        };
        match self.address {
            IpAddr::V4(address) => IpAddr::V4((fill(address.to_bits().into(), 32) as u32).into()),
            IpAddr::V6(address) => IpAddr::V6(fill(address.to_bits(), 128).into()),
        }
    }

    /// Whether it lies in one of the networks that `|` separates.
    pub(super) fn is_in(self, networks: &str) -> bool {
        networks
            .split('|')
            .filter_map(Self::parse)
            .any(|outer| outer.edge(false) <= self.edge(false) && self.edge(true) <= outer.edge(true))
    }

    pub(super) fn is_private(self) -> bool {
        self.is_in(SPECIAL) && !self.address.is_loopback()
    }

    pub(super) fn is_public(self) -> bool {
        !self.is_in(SPECIAL)
    }

    pub(super) fn text(self) -> String {
        if self.edge(false) == self.edge(true) {
            self.address.to_string()
        } else {
            format!("{}/{}", self.address, self.prefix)
        }
    }
}
