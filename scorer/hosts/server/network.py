"""This machine's addresses, read from its interfaces. Nothing is sent anywhere."""

import re
from ipaddress import IPv4Address

import ifaddr

from scorer.web.addresses import is_loopback

_VIRTUAL = re.compile(r"docker|br-|veth|virbr|vmnet|vmware|vbox|virtual|hyper-v|wsl|tun|tap|bridge|^wg", re.I)


def lan_addresses() -> list[str]:
    """The IPv4 addresses that a phone might reach, likeliest first."""
    ranks = {}
    for adapter in ifaddr.get_adapters():
        for address in (IPv4Address(ip.ip) for ip in adapter.ips if ip.is_IPv4):
            if not (address.is_loopback or address.is_link_local):
                virtual = bool(_VIRTUAL.search(adapter.nice_name))
                ranks[str(address)] = (virtual, not address.is_private, address.packed[0] != 192)
    return sorted(ranks, key=ranks.__getitem__)


def reachable_hosts(listening_on: str) -> list[str]:
    """Where other devices can find a server that listens on this host, likeliest first."""
    if listening_on in ("0.0.0.0", "::"):
        return lan_addresses()
    return [] if is_loopback(listening_on) else [listening_on]
