from typing import Annotated

from fastapi import Path, Query, Response

from app.api.charts import CHART_RESPONSES, chart_response
from app.api.dependencies import ContextDep, PathId
from app.api.routing import make_router
from app.games.insights import service
from app.games.insights.schemas import Structure
from app.games.routes import PLAYS, TurnQuery
from warroom.render.charts.canvas import Format
from warroom.render.charts.games import GameChart
from warroom.results.odds import ABOUT_KNOW, Know, Odds, OddsHistory
from warroom.setup.rules import MAX_TURNS

router = make_router("/v1/games/{id}", tag="Games")

KnowQuery = Annotated[Know, Query(description=ABOUT_KNOW)]


@router.get("/odds", responses=PLAYS)
def read_odds(
    context: ContextDep, game_id: PathId, know: KnowQuery = "order", turn: TurnQuery = None
) -> Odds:
    """Each seat's chance to win from here. Exact where the future is fixed or small enough, else sampled."""
    return service.read_odds(context, game_id, know=know, turn=turn)


@router.get("/odds/history", responses=PLAYS)
def read_odds_history(
    context: ContextDep,
    game_id: PathId,
    know: KnowQuery = "order",
    turn: Annotated[
        int | None, Query(ge=0, le=MAX_TURNS, description="The last turn. The default is the current one.")
    ] = None,
    points: Annotated[int, Query(ge=2, le=200, description="The most turns to give odds for.")] = 50,
) -> OddsHistory:
    """The odds over the turns so far, to draw as a line."""
    return service.read_odds_history(context, game_id, know=know, turn=turn, points=points)


@router.get("/structure", responses=PLAYS)
def read_structure(context: ContextDep, game_id: PathId) -> Structure:
    """Cards held per turn, wars, lead changes, low points, and where each top card changed hands."""
    return service.read_structure(context, game_id)


@router.get("/charts/{name}.{format}", response_class=Response, responses=CHART_RESPONSES | PLAYS)
def draw_game_chart(
    context: ContextDep,
    game_id: PathId,
    name: Annotated[GameChart, Path(description="The cards held, or the odds, over the turns so far.")],
    format: Annotated[Format, Path(description="The kind of picture.")],
    know: Annotated[Know, Query(description="For `odds`. " + ABOUT_KNOW)] = "order",
) -> Response:
    """A chart of the game so far."""
    return chart_response(
        lambda: service.draw_chart(context, game_id, name, know=know, format=format), format
    )
