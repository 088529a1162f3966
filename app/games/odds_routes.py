"""A stored game's odds, structure and charts. They are worked out by playing it again, or onward."""

import functools
from typing import Annotated

from fastapi import Path, Query, Response

from app.api.charts import CHART_RESPONSES, chart_response, drawing
from app.api.dependencies import ContextDep, PathId
from app.api.routing import make_router
from app.games.routes import PLAYS, TurnQuery
from app.games.service import restored
from warroom.game import MAX_POINTS
from warroom.results.charts import Format, GameChart
from warroom.results.odds import ABOUT_KNOW, Know, Odds, OddsHistory, OddsPoint
from warroom.results.structure import Structure
from warroom.setup.rules import MAX_TURNS

router = make_router("/v1/games/{id}", tag="Games")

KnowQuery = Annotated[Know, Query(description=ABOUT_KNOW)]


@functools.lru_cache(maxsize=16)
def _known_odds(game_id: str, know: Know) -> list[OddsPoint]:
    """Give the list that keeps a game's last odds history, so that a request works out only new points."""
    return []


@router.get("/odds", responses=PLAYS)
def read_odds(
    context: ContextDep, game_id: PathId, know: KnowQuery = "order", turn: TurnQuery = None
) -> Odds:
    """Each seat's chance to win from here. Exact where the future is fixed or small enough, else sampled."""
    with restored(context, game_id, turn=turn) as (game, pause):
        return game.odds(know, pause=pause)


@router.get("/odds/history", responses=PLAYS)
def read_odds_history(
    context: ContextDep,
    game_id: PathId,
    know: KnowQuery = "order",
    turn: Annotated[
        int | None, Query(ge=0, le=MAX_TURNS, description="The last turn. The default is the current one.")
    ] = None,
    points: Annotated[int, Query(ge=2, le=MAX_POINTS, description="The most turns to give odds for.")] = 50,
) -> OddsHistory:
    """The odds over the turns so far, to draw as a line."""
    with restored(context, game_id, turn=turn) as (game, pause):
        return game.odds_history(know, points=points, known=_known_odds(game_id, know), pause=pause)


@router.get("/structure", responses=PLAYS)
def read_structure(context: ContextDep, game_id: PathId) -> Structure:
    """Cards held per turn, wars, lead changes, low points, and where each top card changed hands."""
    with restored(context, game_id) as (game, pause):
        return game.structure(pause=pause)


@router.get("/charts/{name}.{format}", response_class=Response, responses=CHART_RESPONSES | PLAYS)
def draw_game_chart(
    context: ContextDep,
    game_id: PathId,
    name: Annotated[GameChart, Path(description="The cards held, or the odds, over the turns so far.")],
    format: Annotated[Format, Path(description="The kind of picture.")],
    know: Annotated[Know, Query(description="For `odds`. " + ABOUT_KNOW)] = "order",
) -> Response:
    """A chart of the game so far."""
    with restored(context, game_id) as (game, pause):
        chart = game.chart(name, know=know, known=_known_odds(game_id, know), pause=pause)
    # Drawing waits its turn for matplotlib, and must hold no core meanwhile.
    with drawing(context):
        return chart_response(chart.draw(format), format)
