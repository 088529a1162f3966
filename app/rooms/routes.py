import asyncio
from collections.abc import AsyncIterator
from typing import Annotated, Any

import anyio
from fastapi import Body, Depends, Query, Request, Response
from fastapi.concurrency import run_in_threadpool
from fastapi.sse import EventSourceResponse, ServerSentEvent
from pydantic import BeforeValidator, Field

from app.access.guests import leave_queue
from app.api.dependencies import ContextDep, IdempotencyKey, PagingQuery, PathId, bearer_of
from app.api.openapi import created, problems, text_reply
from app.api.pagination import Page
from app.api.routing import make_router
from app.errors import BusyError, ConflictError, NotFoundError, UnauthorizedError
from app.rooms import flips, rematches, service
from app.rooms.qr_codes import draw_qr_code
from app.rooms.schemas import (
    ABOUT_ROBOTS,
    FlipRequest,
    NewRoom,
    QrCodeRequest,
    Robots,
    Room,
    RoomRequest,
    Seat,
)
from app.rooms.subscriptions import ROOMS, Until, subscribe
from app.rooms.views import show_new_room
from app.setups.uploads import DealOptions, takes_deal_file, with_deal_file
from warroom.setup.requests import MAX_SEED

router = make_router("/v1/rooms", tag="Rooms")

ROOM_EXAMPLES: dict[str, Any] = {
    "friends": {"summary": "Two friends", "value": {"players": ["Ann", "Bob"]}},
    "robot": {"summary": "Against a robot", "value": {"players": ["Ann", "Robot"], "robots": [2]}},
}
FLIP_EXAMPLES: dict[str, Any] = {
    "flip": {"summary": "The first flip", "value": {"expected_battle": 0}},
    "auto": {"summary": "Hand over to a robot", "value": {"auto": True}},
}
LINK_EXAMPLES: dict[str, Any] = {
    "watch": {"summary": "A link for watching", "value": {"link": "https://example.org/#/rooms/0663…"}}
}
SVG = "image/svg+xml"
NO_STORE = {"Cache-Control": "no-store"}


def _split_commas(text: str) -> list[str]:
    return text.split(",")


class RoomOptions(DealOptions):
    robots: Annotated[Robots, BeforeValidator(_split_commas)] = Field([], description=ABOUT_ROBOTS)


@router.post(
    "",
    status_code=201,
    responses={201: created("The room, with each seat's token.")} | problems(BusyError, NotFoundError),
    openapi_extra=takes_deal_file(RoomOptions),
)
async def create_room(
    request: Request,
    response: Response,
    context: ContextDep,
    key: IdempotencyKey,
    body: Annotated[RoomRequest, Body(openapi_examples=ROOM_EXAMPLES)],
) -> NewRoom:
    """Deal a game that people play from different devices. Tokens are shown only here.

    A retry with the same `Idempotency-Key` gives the same room with fresh tokens, which replace the old.
    """
    asked, read_as = await with_deal_file(request, body, RoomOptions)
    row, tokens = await run_in_threadpool(service.create_room, context, asked, key=key)
    response.headers.update(NO_STORE | {"Location": f"/v1/rooms/{row.id}"})
    room = show_new_room(row, tokens, page=str(request.base_url))
    room.read_as = read_as
    return room


@router.get("")
def list_rooms(
    context: ContextDep,
    paging: PagingQuery,
    active: Annotated[
        bool | None, Query(description="Only those whose game is, or is not, still going.")
    ] = None,
) -> Page[Room]:
    """The rooms, newest first, each as anyone at its table sees it."""
    return service.list_rooms(context, active=active, paging=paging)


@router.get("/{id}", responses=problems(BusyError))
async def read_room(
    request: Request,
    context: ContextDep,
    room_id: PathId,
    after: Annotated[
        int | None,
        Query(ge=0, le=MAX_SEED, description="The `version` that you have. The default is the current one."),
    ] = None,
    wait: Annotated[
        float,
        Query(ge=0, le=300, allow_inf_nan=False, description="Wait up to this many seconds for a later one."),
    ] = 0,
    until: Annotated[
        Until,
        Query(description="There is nothing to wait for after the game's `end`, or after its `rematch`."),
    ] = "end",
) -> Room:
    """What anyone at the table can see. With `wait`, it answers as soon as the room changes."""
    if wait:
        async with subscribe(context, room_id, bearer_of(request), until) as versions:
            if room := await _wait_for_version(request, versions, after, wait):
                return room
    return await run_in_threadpool(service.read_room, context, room_id)


async def _wait_for_version(
    request: Request, versions: AsyncIterator[Room], after: int | None, seconds: float
) -> Room | None:
    """Wait for a newer version of the room. Give None if none comes in time, or if the client hangs up."""

    async def cancel_on_hang_up() -> None:
        while (await request.receive())["type"] != "http.disconnect":
            pass
        waiting.cancel()

    leave_queue()
    watching = asyncio.create_task(cancel_on_hang_up())
    try:
        with anyio.move_on_after(seconds) as waiting:
            async for room in versions:
                after = room.version if after is None else after
                if room.version > after:
                    return room
    finally:
        watching.cancel()
    return None


# A dependency, since once a stream has begun it is too late for a 404 or a 429.
async def _versions(request: Request, context: ContextDep, room_id: PathId) -> AsyncIterator[Any]:
    async with subscribe(context, room_id, bearer_of(request)) as versions:
        yield versions


@router.get("/{id}/events", response_class=EventSourceResponse, responses=problems(BusyError))
async def follow_room(
    versions: Annotated[AsyncIterator[Room], Depends(_versions)],
) -> AsyncIterator[ServerSentEvent]:
    """Server-sent events: `room` now and at each change, then one `end`. The data of each is the room.

    The stream closes with no `end` if the room is deleted or the service stops.
    """
    async for room in versions:
        yield ServerSentEvent(event="room" if room.status == "active" else "end", data=room)


@router.post("/{id}/flips", responses=problems(UnauthorizedError, ConflictError, BusyError))
async def flip(
    request: Request,
    context: ContextDep,
    room_id: PathId,
    key: IdempotencyKey,
    asked: Annotated[FlipRequest, Body(openapi_examples=FLIP_EXAMPLES)],
) -> Room:
    """Lay a seat's cards for this battle, with its token. When every awaited seat has, it is judged."""
    room = await run_in_threadpool(flips.flip, context, room_id, bearer_of(request), asked, key=key)
    context.notifier.publish(ROOMS + room_id, room)
    return room


@router.get("/{id}/seat", responses=problems(UnauthorizedError))
def read_seat(request: Request, context: ContextDep, room_id: PathId) -> Seat:
    """The seat that the bearer token holds."""
    return service.read_seat(context, room_id, bearer_of(request))


@router.post("/{id}/rematch", responses=problems(UnauthorizedError, ConflictError, BusyError))
async def ask_rematch(request: Request, context: ContextDep, room_id: PathId) -> Room:
    """The room of the next game, in which the same tokens hold the same seats.

    Any seat may ask once the game has ended, with its token. There is only one, however many ask.
    """
    room, rematch = await run_in_threadpool(rematches.ask_rematch, context, room_id, bearer_of(request))
    context.notifier.publish(ROOMS + room_id, room)
    return rematch


@router.post("/qr-code", response_class=Response, responses=text_reply(SVG, "The QR code."))
def draw_room_link(
    context: ContextDep, asked: Annotated[QrCodeRequest, Body(openapi_examples=LINK_EXAMPLES)]
) -> Response:
    """A room's link as a QR code. It is posted so that its token stays out of every log."""
    with context.cores.for_step():
        return Response(draw_qr_code(asked.link), media_type=SVG, headers=NO_STORE)


@router.delete("/{id}", status_code=204)
async def delete_room(context: ContextDep, room_id: PathId) -> None:
    """Delete the room for good. The stored game of one that has ended stays."""
    await run_in_threadpool(service.delete_room, context, room_id)
    context.notifier.publish(ROOMS + room_id, None)
