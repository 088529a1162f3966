"""Clients of a server that lets guests in."""

import httpx

KEY = {"Authorization": "Bearer open-sesame"}
GUESTS = {"api_key": "open-sesame", "guests": True}


def client(server, headers):
    limits = httpx.Limits(max_connections=None, keepalive_expiry=2)
    return httpx.Client(base_url=server.url, headers=headers, timeout=120, limits=limits, trust_env=False)


def guest_at(server, address):
    """The server believes the header, as it would a proxy's, since it comes from loopback."""
    return client(server, {"X-Forwarded-For": address})
