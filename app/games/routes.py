from typing import Annotated, Any, Literal

from fastapi import Body, Path, Query, Request, Response
from fastapi.concurrency import run_in_threadpool
from pydantic import Field

from app.api.dependencies import ContextDep, KeyName, PagingQuery, PathId, context_of, key_of
from app.api.openapi import created, problems, text_reply
from app.api.pagination import Limit, Page
from app.api.routing import make_router
from app.errors import BusyError, ConflictError, HungUpError, NotFoundError
from app.games import service, turns
from app.games.schemas import (
    ABOUT_INDEX,
    Game,
    GameRequest,
    Index,
    PlayerRecord,
    RankingPaging,
    TurnsPlayed,
    TurnsRequest,
)
from app.games.turn_table import download_turns
from app.setups.service import read_setup
from app.setups.uploads import DealOptions, takes_deal_file, with_deal_file
from warroom.results.games import Status, Turn
from warroom.setup.requests import Name
from warroom.setup.rules import MAX_TURNS

router = make_router("/v1", tag="Games")

GAME_EXAMPLES: dict[str, Any] = {
    "classic": {"summary": "The classic game", "value": {"players": ["Ann", "Bob"]}},
    "hands": {"summary": "Given hands", "value": {"hands": ["7 K 3 4 9 5", "7 Q"], "rules": "art-of-war"}},
    "house": {
        "summary": "House rules for three",
        "value": {"players": 3, "deck": {"jokers": 2}, "rules": {"face_down": 1, "pickup": "reshuffle"}},
    },
}
TURNS_EXAMPLES: dict[str, Any] = {
    "one": {"summary": "One turn", "value": {"count": 1}},
    "all": {"summary": "To the end", "value": {"count": "all"}},
}
# The `responses` of a route that plays a stored game.
PLAYS = problems(ConflictError, BusyError)

TurnQuery = Annotated[
    int | None, Query(ge=0, le=MAX_TURNS, description="The position after this turn. 0 is the deal.")
]


class GameOptions(DealOptions):
    index: Index | None = Field(None, description=ABOUT_INDEX)


def located(game: Game, response: Response) -> Game:
    response.headers["Location"] = f"/v1/games/{game.id}"
    return game


@router.post(
    "/games",
    status_code=201,
    responses={201: created("The game, at the deal.")} | problems(ConflictError, BusyError, NotFoundError),
    openapi_extra=takes_deal_file(GameOptions),
)
async def create_game(
    request: Request,
    body: Annotated[GameRequest, Body(openapi_examples=GAME_EXAMPLES)],
    response: Response,
    key_name: KeyName = None,
) -> Game:
    """Deal a game from a setup or a deal file. With no body, it is the classic game."""
    context, key = await context_of(request), await key_of(request, key_name)
    asked, read_as = await with_deal_file(request, body, GameOptions)

    # FastAPI would send a plain function to a thread twice: to run it, and to check what it returns.
    def deal() -> Game:
        return service.create_game(context, read_setup(asked, context.settings), index=asked.index, key=key)

    game = await run_in_threadpool(deal)
    game.read_as = read_as
    return located(game, response)


# Routes are tried in order, so the busiest come first.
@router.post("/games/{id}/turns", responses=PLAYS)
async def play_turns(
    request: Request,
    game_id: PathId,
    asked: Annotated[TurnsRequest, Body(openapi_examples=TURNS_EXAMPLES)],
    key_name: KeyName = None,
) -> TurnsPlayed:
    """Play one turn, several, or all.

    A 409 is `game_over`, `unexpected_turn`, `order_needed`, `not_choosing` or `engine_changed`.
    """
    context, key = await context_of(request), await key_of(request, key_name)
    # The wait is on the event loop, so that a crowd at one game takes no threads from the others.
    async with context.limits.plays.hold_async(game_id) as claim:
        if claim.was_queued:
            context.cores.refuse_if_closed()
            if await request.is_disconnected():
                raise HungUpError
        return await run_in_threadpool(turns.play_turns, context, game_id, asked, key=key)


@router.get("/games")
def list_games(
    context: ContextDep,
    paging: PagingQuery,
    status: Annotated[Status | None, Query(description="Only games with this status.")] = None,
    player: Annotated[
        Name | None, Query(description="Only games where a player was given this name.")
    ] = None,
) -> Page[Game]:
    """The stored games, newest first."""
    return service.list_games(context, status=status, player=player, paging=paging)


@router.get("/games/{id}", responses=PLAYS)
def read_game(context: ContextDep, game_id: PathId, turn: TurnQuery = None) -> Game:
    """The game as it stands, or as it stood after an earlier turn."""
    return service.read_game(context, game_id, turn=turn)


@router.delete("/games/{id}", status_code=204)
def delete_game(context: ContextDep, game_id: PathId) -> None:
    """Delete the game for good. It no longer counts for its players."""
    service.delete_game(context, game_id)


@router.get("/games/{id}/turns", response_model=Page[Turn], responses=PLAYS)
def list_turns(
    request: Request,
    context: ContextDep,
    game_id: PathId,
    limit: Limit = 100,
    cursor: Annotated[
        str | None,
        Query(pattern="^[0-9]{1,9}$", description="The `next` of the page before: the turn to go on after."),
    ] = None,
    # Left out of the document, since a generated client reads all of a route's replies as one type.
    format: Annotated[Literal["json", "csv"], Query(include_in_schema=False)] = "json",
) -> Page[Turn] | Response:
    """The turns played so far, oldest first."""
    after = int(cursor or 0)
    if format == "json":
        return turns.list_turns(context, game_id, after=after, limit=limit)
    return download_turns(
        context, game_id, after=after, limit=limit if "limit" in request.query_params else None
    )


@router.get(
    "/games/{id}/turns.csv", response_class=Response, responses=text_reply("text/csv", "The table.") | PLAYS
)
def read_turns_csv(context: ContextDep, game_id: PathId) -> Response:
    """All the turns so far, with a flat row for each. `turns?format=csv` gives the same."""
    return download_turns(context, game_id)


@router.get("/players")
def list_players(context: ContextDep, paging: Annotated[RankingPaging, Query()]) -> Page[PlayerRecord]:
    """Everyone who was given a name in a game that was won or drawn, those with the most wins first."""
    return service.list_players(context, paging)


@router.get("/players/{name:text}")
def read_player(
    context: ContextDep,
    name: Annotated[
        Name, Path(description="The name, exactly as given.", openapi_examples={"Ann": {"value": "Ann"}})
    ],
) -> PlayerRecord:
    """Wins, losses and draws over the games where a player was given this name."""
    return service.read_player(context, name)
