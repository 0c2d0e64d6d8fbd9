//! Addresses as people type them.

use std::net::{IpAddr, Ipv4Addr, SocketAddr, ToSocketAddrs};

/// The port of an address that names none.
pub(crate) const DEFAULT_PORT: u16 = 7373;

/// What is wrong with an address.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum AddressError {
    /// It is a number, and too large for a port.
    #[error("{0} is no port. Use one from 0 to 65535.")]
    NoPort(String),
    /// It is malformed, or its name cannot be found.
    #[error("{0:?} is no known address. Write it as in 192.168.1.5:7373.")]
    Unknown(String),
}

enum Address<'a> {
    Numeric(SocketAddr),
    Named(&'a str, u16),
}

/// Whether an address to host on or to join is well formed. It looks no name up.
pub fn check_address(text: &str) -> Result<(), AddressError> {
    parse(text.trim()).map(drop)
}

pub(crate) fn resolve(text: &str) -> Result<SocketAddr, AddressError> {
    let text = text.trim();
    match parse(text)? {
        Address::Numeric(address) => Ok(address),
        Address::Named(host, port) => {
            let found = (host, port).to_socket_addrs().into_iter().flatten();
            // Both sides prefer IPv4, so that they agree on what `localhost` is.
            found.min_by_key(SocketAddr::is_ipv6).ok_or_else(|| AddressError::Unknown(text.into()))
        }
    }
}

fn parse(text: &str) -> Result<Address<'_>, AddressError> {
    let loopback = |port: u16| Address::Numeric((Ipv4Addr::LOCALHOST, port).into());
    if text.is_empty() {
        return Ok(loopback(DEFAULT_PORT));
    } else if let Ok(port) = text.strip_prefix(':').unwrap_or(text).parse() {
        return Ok(loopback(port));
    } else if text.bytes().all(|byte| byte.is_ascii_digit()) {
        return Err(AddressError::NoPort(text.into()));
    } else if let Ok(ip) = text.parse::<IpAddr>() {
        return Ok(Address::Numeric((ip, DEFAULT_PORT).into()));
    } else if let Ok(address) = text.parse() {
        return Ok(Address::Numeric(address));
    }
    let (host, port) = match text.split_once(':') {
        Some((host, port)) => (host, port.parse().ok()),
        None => (text, Some(DEFAULT_PORT)),
    };
    // The system would read a name with no letter, such as `10.1`, as an address.
    let is_name = host.chars().all(|c| c.is_alphanumeric() || "-._".contains(c))
        && host.contains(char::is_alphabetic);
    let named = port.filter(|_| is_name).map(|port| Address::Named(host, port));
    named.ok_or_else(|| AddressError::Unknown(text.into()))
}
