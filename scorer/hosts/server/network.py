"""This machine's addresses, read from its interfaces, and their QR code. Nothing is sent anywhere."""

import io
import re
import sys
from ipaddress import IPv4Address, IPv4Network

import ifaddr
import segno

from scorer.web.addresses import is_loopback

# Windows gives an adapter's maker and model, and other systems a short name.
_VIRTUAL = re.compile(
    r"docker|br-|veth|virbr|vmnet|vmware|vbox|virtual|hyper-v|wsl|tun|tap|bridge|vpn|wireguard|tailscale"
    r"|zerotier|hamachi|nordlynx|warp|anyconnect|pangp|fortinet|juniper|^(wg|zt|ppp|ipsec|feth|gpd|lxc|lxd|podman)",
    re.IGNORECASE,
)
_HOME_NETWORKS = tuple(map(IPv4Network, ("192.168.0.0/16", "10.0.0.0/8", "172.16.0.0/12")))  # likeliest first
# A computer gives itself one of these on a hotspot that has only IPv6. No other device can reach it.
_OWN_TRANSLATOR = IPv4Network("192.0.0.0/29")
_WHITE_ON_BLACK, _PLAIN = "\x1b[38;5;231;48;5;16m", "\x1b[0m"  # no theme redefines these two colours


def lan_addresses() -> list[str]:
    """The IPv4 addresses that a phone might reach, likeliest first."""
    ranks = {}
    for adapter in ifaddr.get_adapters():
        for ip in (ip for ip in adapter.ips if ip.is_IPv4):
            address = IPv4Address(ip.ip)
            if address.is_loopback or address.is_link_local or address in _OWN_TRANSLATOR:
                continue
            # An address with no neighbours is one end of a tunnel, whatever its adapter is called.
            virtual = ip.network_prefix >= 31 or bool(_VIRTUAL.search(f"{adapter.nice_name} {ip.nice_name}"))
            ranks[str(address)] = (virtual, *(address not in network for network in _HOME_NETWORKS))
    return sorted(ranks, key=ranks.__getitem__)


def reachable_hosts(listening_on: str) -> list[str]:
    """Where other devices can find a server that listens on this host, likeliest first."""
    if listening_on in ("0.0.0.0", "::"):
        return lan_addresses()
    return [] if is_loopback(listening_on) else [listening_on]


def print_qr_code(url: str) -> None:
    """The blocks are the code's light squares, so a terminal is told its colours whatever its theme."""
    drawn = io.StringIO()
    segno.make_qr(url).terminal(drawn, compact=True, border=2)
    if sys.platform == "win32":
        import colorama

        colorama.just_fix_windows_console()
    for line in drawn.getvalue().splitlines():
        print(f"{_WHITE_ON_BLACK}{line}{_PLAIN}" if sys.stdout.isatty() else line)
