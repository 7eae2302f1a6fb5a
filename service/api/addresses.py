"""The caller's address, for the limits."""

from functools import lru_cache
from ipaddress import IPv4Address, IPv6Address, ip_address, ip_network


@lru_cache(maxsize=4096)
def client_address(peer: str, forwarded_for: str, trusted_proxies: tuple[str, ...]) -> str:
    """Return the nearest hop that is not a trusted proxy. An IPv6 address stands for its /64."""
    address = _parsed(peer)
    if address is None:
        return "unknown"
    networks = [ip_network(proxy, strict=False) for proxy in trusted_proxies]
    for hop in reversed(forwarded_for.split(",")):
        forwarded = _parsed(_without_port(hop.strip()))
        if forwarded is None or not any(address in network for network in networks):
            break
        address = forwarded
    return str(address if address.version == 4 else IPv6Address(int(address) >> 64 << 64))


def _without_port(hop: str) -> str:
    """Some proxies write `203.0.113.7:5678` or `[2001:db8::7]:5678`."""
    if hop.startswith("["):
        return hop[1:].partition("]")[0]
    return hop.partition(":")[0] if hop.count(":") == 1 else hop


def _parsed(text: str) -> IPv4Address | IPv6Address | None:
    try:
        address = ip_address(text)
    except ValueError:
        return None
    return address.ipv4_mapped or address if isinstance(address, IPv6Address) else address
