from typing import Annotated, Any, Literal

from fastapi import Body, Path, Query, Request, Response
from fastapi.concurrency import run_in_threadpool
from pydantic import BeforeValidator, Field

from app.api.charts import CHART_RESPONSES, PictureFormat, ScaleQuery, chart_response
from app.api.dependencies import ContextDep, IdempotencyKey, PathId
from app.api.openapi import created, text_reply
from app.api.routing import make_router
from app.games.routes import PLAYS, located
from app.games.schemas import Game, Index
from app.jobs.routes import RunnerDep, Wait, add_job_routes, answer_created, creates
from app.setups.uploads import DealOptions, takes_deal_file, with_deal_file
from app.simulations import service
from app.simulations.schemas import Histogram
from app.simulations.service import SIMULATION
from warroom.results.charts import AnySimulationChart
from warroom.results.structure import MAX_STRUCTURE_GAMES, SimulationStructure
from warroom.setup.options import number_from_text
from warroom.setup.requests import ABOUT_GAMES, ABOUT_SECONDS, CountOrAll, SecondsPerTurn, SimulationRequest

router = make_router("/v1/simulations", tag="Simulations")

EXAMPLES: dict[str, Any] = {
    "classic": {"summary": "How long is a game of War?", "value": {"games": 100_000}},
    "aces": {
        "summary": "Four aces against all the rest",
        "value": {"hands": [{"holding": "A A A A"}, "rest"], "rules": "bicycle", "games": 100_000},
    },
    "endless": {"summary": "How many games never end?", "value": {"rules": "codingame", "games": 10_000}},
    "all": {
        "summary": "Every deal of a small deck",
        "value": {"deck": {"ranks": 3}, "rules": "bataille", "games": "all"},
    },
}

StructureLimit = Annotated[
    int | None,
    Query(
        ge=1,
        le=MAX_STRUCTURE_GAMES,
        description="How many of the first games to play again for the structure. The default is 10,000 of "
        "a sample, and otherwise all, up to a million.",
    ),
]


class SimulationOptions(DealOptions):
    games: Annotated[CountOrAll | None, BeforeValidator(number_from_text)] = Field(
        None, description=ABOUT_GAMES
    )
    seconds_per_turn: SecondsPerTurn | None = Field(None, description=ABOUT_SECONDS)


@router.post("", **creates(SIMULATION), openapi_extra=takes_deal_file(SimulationOptions))
async def create_simulation(
    request: Request,
    runner: RunnerDep,
    key: IdempotencyKey,
    body: Annotated[SimulationRequest, Body(openapi_examples=EXAMPLES)],
    wait: Wait = 0,
) -> Response:
    """Play many games in the background. Then read the simulation with `wait` until it is `done`."""
    asked, read_as = await with_deal_file(request, body, SimulationOptions)
    row = await run_in_threadpool(service.create_simulation, runner, asked, key=key)
    return await answer_created(runner, SIMULATION, row, wait=wait, read_as=read_as)


add_job_routes(router, SIMULATION)


@router.get("/{id}/histogram", response_model=Histogram, responses=text_reply("text/csv", "The histogram."))
def read_histogram(
    context: ContextDep,
    simulation_id: PathId,
    format: Annotated[
        Literal["json", "csv"], Query(deprecated=True, description="For CSV, use histogram.csv.")
    ] = "json",
) -> Histogram | Response:
    """How many games ended at each length, so far."""
    read = service.read_histogram if format == "json" else read_histogram_csv
    return read(context, simulation_id)


@router.get("/{id}/histogram.csv", response_class=Response, responses=text_reply("text/csv", "The table."))
def read_histogram_csv(context: ContextDep, simulation_id: PathId) -> Response:
    """The histogram as a table with the columns `turns` and `count`."""
    rows = "".join(
        f"{turns},{count}\r\n" for turns, count in service.read_histogram(context, simulation_id).turns
    )
    return Response("turns,count\r\n" + rows, media_type="text/csv")


@router.get("/{id}/structure", responses=PLAYS)
def read_simulation_structure(
    context: ContextDep, simulation_id: PathId, limit: StructureLimit = None
) -> SimulationStructure:
    """Seat 1's chances by the cards held, when games are decided, which cards move, and the cycles."""
    return service.read_structure(context, simulation_id, limit)


@router.get("/{id}/charts/{name}.{format}", response_class=Response, responses=CHART_RESPONSES | PLAYS)
def draw_simulation_chart(
    context: ContextDep,
    simulation_id: PathId,
    name: Annotated[
        AnySimulationChart,
        Path(
            description="The games' lengths, those still going, who wins, or the worth of aces or strength. "
            "`chances` and `decided` show the structure."
        ),
    ],
    format: PictureFormat,
    scale: ScaleQuery = "linear",
    limit: StructureLimit = None,
) -> Response:
    """A chart of the result so far."""
    return chart_response(
        service.draw_chart(context, simulation_id, name, scale=scale, limit=limit, format=format), format
    )


@router.post(
    "/{id}/games/{index}/replay", status_code=201, responses={201: created("The game, at the deal.")} | PLAYS
)
def replay_game(
    context: ContextDep,
    simulation_id: PathId,
    index: Annotated[
        Index, Path(description="Which game, from 0.", openapi_examples={"first": {"value": 0}})
    ],
    key: IdempotencyKey,
    response: Response,
) -> Game:
    """Deal one of the simulation's games again, such as a record, to play it through."""
    return located(
        service.replay(context, *service.find_plan(context, simulation_id), index, key=key), response
    )
