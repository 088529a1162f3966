"""Bring the stored results of simulations and comparisons up to date, since they are served as stored."""

from typing import Any

import sqlalchemy as sa
from alembic import op

revision = "0003"
down_revision = "0002"

Json = dict[str, Any]

JOBS = sa.table("jobs", sa.column("id"), sa.column("kind"), sa.column("result", sa.JSON))
Z95 = 1.959963984540054
# What a setup that was stored without these options played by.
ADDED_TO_DECK = {"cards": None}
ADDED_TO_RULES = {
    "at_limit": "unfinished",
    "wars_to_win": None,
    "ties": "war",
    "score": None,
    "discard": None,
    "ranking": "aces_high",
    "suit_order": None,
    "futures": 32,
}
MAX_CUT_OFF_SHARE = 0.001


def upgrade() -> None:
    connection, last_id = op.get_bind(), ""
    # One row at a time, since a result may be many megabytes.
    rows = sa.select(JOBS).where(JOBS.c.kind.in_(["simulation", "comparison"])).order_by(JOBS.c.id).limit(1)
    while row := connection.execute(rows.where(JOBS.c.id > last_id)).first():
        last_id, kind, stored = row
        result = stored and (_simulation(stored) if kind == "simulation" else _comparison(stored))
        if result != stored:
            connection.execute(JOBS.update().where(JOBS.c.id == last_id).values(result=result))


def _simulation(result: Json) -> Json:
    """Release 1.0 knew one way to win, and kept no count by strength."""
    if "won_by" in result:
        return result
    won, games = result["outcomes"]["won"], sum(each["count"] for each in result["outcomes"].values())
    is_exact = won["ci95"][0] == won["ci95"][1]
    never = {"count": 0, "share": 0.0, "ci95": [0.0, 0.0 if is_exact else Z95**2 / (games + Z95**2)]}
    return result | {"won_by": {"last_player": won, "most_cards": never, "wars": never}, "by_strength": None}


def _comparison(result: Json) -> Json:
    return result | {"variants": [_variant(each, result["variants"][0]) for each in result["variants"]]}


def _variant(variant: Json, first: Json) -> Json:
    setup, difference = variant["setup"], variant["difference"]
    setup = setup | {
        "deck": setup["deck"] and ADDED_TO_DECK | setup["deck"],
        "rules": ADDED_TO_RULES | setup["rules"],
    }
    # The means leave out the games that were cut off, so their difference would mislead.
    cut_off = max(each["result"]["outcomes"]["turn_limit"]["share"] for each in (variant, first))
    if difference and cut_off > MAX_CUT_OFF_SHARE:
        difference = difference | {"mean_turns": None}
    return variant | {"setup": setup, "result": _simulation(variant["result"]), "difference": difference}
