"""What a request brings to prove who it is: the API key, or a seat's token."""

from starlette.requests import HTTPConnection


def bearer_of(request: HTTPConnection) -> str | None:
    """What follows `Authorization: Bearer`, or None if the request has no such header."""
    scheme, _, credential = request.headers.get("authorization", "").partition(" ")
    return credential.strip() if scheme.lower() == "bearer" else None
