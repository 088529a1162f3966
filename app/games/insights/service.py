"""Plays a stored game again, or onward, to see what is in it. Nothing is stored."""

import functools
from typing import Any

from app.api.charts import drawing
from app.context import Context
from app.games.insights.schemas import Structure
from app.games.service import find_game, restore
from app.games.tables import GameRow
from warroom.engine.jit.pausing import Pause
from warroom.odds.chances import odds, odds_history
from warroom.odds.structure import Course, Thinned, trace_course
from warroom.render.charts.canvas import Format
from warroom.render.charts.games import POINTS_IN_CHART, GameChart, cards_chart, odds_chart
from warroom.results.base import Json
from warroom.results.odds import Know, Odds, OddsHistory


def read_odds(context: Context, game_id: str, *, know: Know, turn: int | None) -> Odds:
    row = find_game(context, game_id)
    with context.cores.for_request() as pause:
        game = restore(context, row, turn=turn, pause=pause)
        return Odds(turn=game.turn, know=know, **odds(game, know, pause=pause))


def read_odds_history(
    context: Context, game_id: str, *, know: Know, turn: int | None, points: int
) -> OddsHistory:
    row = find_game(context, game_id)
    with context.cores.for_request() as pause:
        last = restore(context, row, turn=turn, pause=pause).turn
        return OddsHistory(know=know, **_history(context, row, last, know, points=points, pause=pause))


def _history(context: Context, row: GameRow, last: int, know: Know, *, points: int, pause: Pause) -> Json:
    dealt, latest = restore(context, row, turn=0, pause=pause), _latest_history(row.id, know)
    history = odds_history(dealt, last, know, points=points, earlier=latest["points"], pause=pause)
    latest.update(history)
    return history


@functools.lru_cache(maxsize=16)
def _latest_history(game_id: str, know: Know) -> Json:
    """Give the dict that keeps a game's last odds history, so that a request adds only new points."""
    return {"points": []}


def read_structure(context: Context, game_id: str) -> Structure:
    row = find_game(context, game_id)
    with context.cores.for_request() as pause:
        return _show_course(trace_course(restore(context, row, turn=0, pause=pause), row.turn, pause=pause))


def draw_chart(context: Context, game_id: str, name: GameChart, *, know: Know, format: Format) -> bytes:
    row = find_game(context, game_id)
    with context.cores.for_request() as pause:
        game = restore(context, row, pause=pause)
        if name == "cards":
            course = trace_course(restore(context, row, turn=0, pause=pause), row.turn, pause=pause)
        else:
            history = _history(context, row, row.turn, know, points=POINTS_IN_CHART, pause=pause)
    # Drawing waits its turn for matplotlib, and must hold no core meanwhile.
    names = game.setup.names
    with drawing(context):
        if name == "cards":
            return cards_chart(game, course, names=names, format=format)
        return odds_chart(game, history, know=know, names=names, format=format)


def _show_course(course: Course) -> Structure:
    top_cards = [top._asdict() | {"card": str(top.card)} for top in course.top_cards]
    series = {
        "cards_held": _series(course.held),
        "wars": _series(course.wars)
        | {"by_depth": {str(n): turns for n, turns in course.wars_by_depth.items()}},
        "lead_changes": _series(course.lead_changes),
        "captures": _series(course.captures),
    }
    for capture in series["captures"]["items"]:
        capture["card"] = top_cards[capture["top_card"]]["card"]
    return Structure.model_validate(
        {
            "turn": course.turn,
            "thinned": [name for name, listed in series.items() if listed["stride"] > 1],
            "low_points": [low._asdict() for low in course.low_points],
            "top_cards": top_cards,
            **series,
        }
    )


def _series(thinned: Thinned[Any]) -> Json:
    return vars(thinned) | {"items": [item._asdict() for item in thinned.items]}
