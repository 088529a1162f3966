"""Checks of a request's `Host` and `Origin`, which keep other sites' pages from using the service."""

import re

from starlette.requests import Request

from app.errors import ForbiddenError
from app.guards.callers import has_key
from app.settings import Settings
from warroom.errors import quoted

READS = ("GET", "HEAD", "OPTIONS")
# Health checks and scrapers call a process by its address, whatever its public name.
PROBES = ("/healthz", "/metrics")

# No stranger's DNS can answer for these. A request with no Host does not come from a browser.
_LOCAL_OR_ADDRESS = re.compile(r"(.+\.)?localhost|\d+\.\d+\.\d+\.\d+|\[[0-9a-f:.]+\]|")
_DEFAULT_PORTS = {"http": ":80", "https": ":443"}


def is_guarded(path: str) -> bool:
    # A table shows many cards at once, and an SVG costs next to nothing.
    is_svg_card = path.startswith("/v1/cards/") and path.endswith(".svg")
    return f"{path}/".startswith("/v1/") and not is_svg_card


def check_host(request: Request, settings: Settings) -> None:
    """Refuse an unknown `Host`. This stops DNS rebinding, where a page points its own name at the service."""
    name = re.sub(r"\.?(:\d*)?$", "", request.headers.get("host", "").lower(), count=1)
    if settings.allowed_hosts:
        allowed = any(_matches(name, each) for each in settings.allowed_hosts) or (
            request.scope["path"] in PROBES and _LOCAL_OR_ADDRESS.fullmatch(name)
        )
    else:
        # Such a page has no key. That is enough to stop it, unless guests are let in.
        is_shut = settings.api_key is not None and not settings.guests
        allowed = is_shut or _LOCAL_OR_ADDRESS.fullmatch(name) or has_key(request, settings)
    if not allowed:
        message = f"This service does not answer to {quoted(name)}. Add the name to WARROOM_ALLOWED_HOSTS."
        raise ForbiddenError(message, "host_not_allowed", ("header", "Host"))


def check_origin(request: Request, settings: Settings) -> None:
    """Refuse a write from a web page whose origin is not allowed.

    A browser sends a simple POST from any page with no preflight, so CORS alone would only hide the reply.
    """
    is_preflight = request.method == "OPTIONS" and "access-control-request-method" in request.headers
    if request.method in READS and not is_preflight:
        return
    origin = request.headers.get("origin")
    if origin in settings.cors_origins or "*" in settings.cors_origins or _is_same_origin(request, origin):
        return
    raise ForbiddenError(
        f"A web page at {quoted(origin or 'another origin')} may not use this service. "
        "Add its origin to WARROOM_CORS_ORIGINS.",
        "origin_not_allowed",
        ("header", "Origin"),
    )


def _matches(name: str, pattern: str) -> bool:
    return name.endswith(pattern[1:]) if pattern.startswith("*") else name == pattern


def _is_same_origin(request: Request, origin: str | None) -> bool:
    # The browser's own word holds even behind a proxy that rewrites Host.
    if site := request.headers.get("sec-fetch-site"):
        return site in ("same-origin", "none")
    if origin is None:
        return True
    # The schemes are not compared, since a proxy in front may have taken the TLS off.
    scheme, _, place = origin.partition("://")
    host = request.headers.get("host", "").lower()
    return scheme in _DEFAULT_PORTS and place == host.removesuffix(_DEFAULT_PORTS[scheme])
