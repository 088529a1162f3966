import asyncio
from collections.abc import AsyncIterator
from contextlib import suppress
from typing import Annotated, Any

from fastapi import Body, Depends, Query, Request, Response
from fastapi.concurrency import run_in_threadpool
from fastapi.sse import EventSourceResponse, ServerSentEvent
from pydantic import BeforeValidator, Field

from app.access.guests import step_aside
from app.api.credentials import bearer_of
from app.api.dependencies import ContextDep, IdempotencyKey, PathId
from app.api.openapi import created, problems
from app.api.routing import make_router
from app.errors import BusyError, ConflictError, NotFoundError, UnauthorizedError
from app.rooms import flips, service
from app.rooms.news import Follower, News
from app.rooms.qr_codes import draw_qr_code
from app.rooms.schemas import ABOUT_ROBOTS, FlipRequest, NewRoom, QrCodeRequest, Robots, Room, RoomRequest
from app.rooms.views import show_new_room, show_room
from app.setups.uploads import DealOptions, takes_deal_file, with_deal_file
from warroom.setup.model import MAX_SEED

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


async def _news(request: Request) -> News:
    news: News = request.app.state.news
    return news


NewsDep = Annotated[News, Depends(_news)]


def _split_commas(values: list[str]) -> list[str]:
    return [part for value in values for part in value.split(",")]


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


@router.get("/{id}", responses=problems(BusyError))
async def read_room(
    request: Request,
    context: ContextDep,
    news: NewsDep,
    room_id: PathId,
    after: Annotated[
        int | None,
        Query(ge=0, le=MAX_SEED, description="The `version` that you have. The default is the current one."),
    ] = None,
    wait: Annotated[
        float,
        Query(ge=0, le=300, allow_inf_nan=False, description="Wait up to this many seconds for a later one."),
    ] = 0,
) -> Room:
    """What anyone at the table can see. With `wait`, it answers as soon as there is news."""
    if wait:
        async with news.follow(room_id, bearer_of(request)) as follower:
            if room := await _next_room(
                request, follower, follower.version if after is None else after, wait
            ):
                return room
    return show_room(await run_in_threadpool(service.find_room, context, room_id))


async def _next_room(request: Request, follower: Follower, after: int, seconds: float) -> Room | None:
    """Wait for a newer version of the room. Give None if none comes in time, or if the client hangs up."""

    async def close_on_hang_up() -> None:
        while (await request.receive())["type"] != "http.disconnect":
            pass
        follower.close()

    step_aside()
    watching = asyncio.create_task(close_on_hang_up())
    try:
        with suppress(TimeoutError):
            async with asyncio.timeout(seconds):
                while room := await follower.next_room():
                    if room.version > after:
                        return room
    finally:
        watching.cancel()
    return None


# A dependency, since once a stream has begun it is too late for a 404 or a 429.
async def _follower(request: Request, news: NewsDep, room_id: PathId) -> AsyncIterator[Follower]:
    async with news.follow(room_id, bearer_of(request)) as follower:
        yield follower


@router.get("/{id}/events", response_class=EventSourceResponse, responses=problems(BusyError))
async def follow_room(follower: Annotated[Follower, Depends(_follower)]) -> AsyncIterator[ServerSentEvent]:
    """Server-sent events: `room` now and at each change, then one `end`. The data of each is the room.

    The stream closes with no `end` if the room is deleted or the service stops.
    """
    while room := await follower.next_room():
        yield ServerSentEvent(event="room" if room.status == "active" else "end", data=room)


@router.post("/{id}/flips", responses=problems(UnauthorizedError, ConflictError))
async def flip(
    request: Request,
    context: ContextDep,
    news: NewsDep,
    room_id: PathId,
    key: IdempotencyKey,
    asked: Annotated[FlipRequest, Body(openapi_examples=FLIP_EXAMPLES)],
) -> Room:
    """Lay a seat's cards for this battle, with its token. When every awaited seat has, it is judged."""
    row = await run_in_threadpool(flips.flip, context, room_id, bearer_of(request), asked, key=key)
    news.publish(room := show_room(row))
    return room


@router.post(
    "/qr-code",
    response_class=Response,
    responses={200: {"description": "The QR code.", "content": {SVG: {"schema": {"type": "string"}}}}},
)
def draw_room_link(asked: Annotated[QrCodeRequest, Body(openapi_examples=LINK_EXAMPLES)]) -> Response:
    """A room's link as a QR code. It is posted so that its token stays out of every log."""
    return Response(draw_qr_code(asked.link), media_type=SVG, headers=NO_STORE)


@router.delete("/{id}", status_code=204)
async def delete_room(context: ContextDep, news: NewsDep, room_id: PathId) -> None:
    """Delete the room for good. The stored game of one that has ended stays."""
    await run_in_threadpool(service.delete_room, context, room_id)
    news.close_room(room_id)
