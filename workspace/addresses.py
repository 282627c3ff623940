"""Telling an address that only this computer can reach from one that colleagues can."""

import ipaddress
import socket

import psutil


def is_loopback(host: str) -> bool:
    try:
        address = ipaddress.ip_address(host.strip("[]"))
    except ValueError:
        return host == "localhost" or host.endswith(".localhost")
    return address.is_loopback


def network_address() -> str | None:
    """This computer's address on its network, unless it has none or several."""
    found = [
        address.address
        for addresses in psutil.net_if_addrs().values()
        for address in addresses
        if address.family == socket.AF_INET
        and not is_loopback(address.address)
        and not ipaddress.ip_address(address.address).is_link_local
    ]
    return found[0] if len(found) == 1 else None
