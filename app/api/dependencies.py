"""The routes' dependencies. They are async because FastAPI would give each plain function a thread.

Dealing and playing call them directly, since solving a dependency costs about as much as a turn.
"""

from hashlib import sha256
from typing import Annotated

from fastapi import Depends, Header, Path, Query, Request
from pydantic import AfterValidator

from app.access.guests import current_guest
from app.api.idempotency import Key
from app.api.pagination import Paging
from app.context import Context
from app.database import is_id
from app.errors import NotFoundError
from warroom.errors import quoted

KeyName = Annotated[
    str | None,
    Header(
        alias="Idempotency-Key",
        min_length=1,
        max_length=255,
        description="Any unique text. For a day, a retry with the same key does nothing twice.",
    ),
]


def bearer_of(request: Request) -> str | None:
    """Give the API key or seat's token that follows `Authorization: Bearer`, or None."""
    scheme, _, credential = request.headers.get("authorization", "").partition(" ")
    return credential.strip() if scheme.lower() == "bearer" else None


async def context_of(request: Request) -> Context:
    context: Context = request.app.state.context
    return context


def _possible_id(text: str) -> str:
    if not is_id(text):
        raise NotFoundError(f"Nothing has the id {quoted(text)}.", "not_found")
    return text


async def key_of(request: Request, name: KeyName = None) -> Key | None:
    if name is None:
        return None
    # How long a client waits is no part of what it asks for.
    query = {
        name: request.query_params.getlist(name) for name in sorted(request.query_params) if name != "wait"
    }
    asked = ascii((request.scope["path"], query)).encode() + request.state.body.content
    # A guest can neither use nor spoil the keys of callers with full rights.
    owner = "guest:" if current_guest.get() else ""
    return Key(name=owner + sha256(name.encode()).hexdigest(), request=sha256(asked).hexdigest())


ContextDep = Annotated[Context, Depends(context_of)]
PathId = Annotated[
    str, Path(alias="id", description="The `id` in the reply that created it."), AfterValidator(_possible_id)
]
IdempotencyKey = Annotated[Key | None, Depends(key_of)]
PagingQuery = Annotated[Paging, Query()]
