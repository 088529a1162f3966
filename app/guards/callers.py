"""Who is calling: their address, and the role that it or the API key gives them."""

import hmac
import re
from functools import lru_cache
from ipaddress import IPv6Address, IPv6Network, ip_address
from typing import Literal

from starlette.requests import Request

from app.api.dependencies import bearer_of
from app.settings import Settings

Role = Literal["full", "guest", "links_only"]


def role_of(request: Request, settings: Settings) -> Role:
    if settings.api_key is None:
        if settings.open or _is_local(request):
            return "full"
    elif has_key(request, settings):
        return "full"
    elif bearer_of(request) is not None:
        # The sender of a wrong key must not become a guest unawares.
        return "links_only"
    return "guest" if settings.admits_guests else "links_only"


def has_key(request: Request, settings: Settings) -> bool:
    key, given = settings.api_key, bearer_of(request)
    return bool(key and given and hmac.compare_digest(given.encode(), key.get_secret_value().encode()))


def address_of(request: Request) -> str:
    """The client's address. One household has a whole /64 of IPv6 addresses, so those count as one."""
    host = request.client.host if request.client else "unknown"
    try:
        address = IPv6Address(host)
    except ValueError:
        return host
    return str(address.ipv4_mapped or IPv6Network((int(address), 64), strict=False))


def _is_local(request: Request) -> bool:
    """Whether the client, and every address that a proxy names, is this machine.

    The server may ignore a proxy's headers. They are safe to read here, since they can only take rights away.
    """
    hosts = [request.client.host] if request.client else []  # A Unix socket has no client.
    for name, value in request.headers.items():
        if name in ("x-forwarded-for", "x-real-ip"):
            hosts += value.split(",")
        elif name == "forwarded":
            hosts += re.findall(r'for="?([^;,"]*)', value, re.IGNORECASE)
    return all(map(_is_loopback, hosts))


@lru_cache(maxsize=64)
def _is_loopback(host: str) -> bool:
    try:
        address = ip_address(host.strip(" []"))
    except ValueError:
        return False
    return (getattr(address, "ipv4_mapped", None) or address).is_loopback
