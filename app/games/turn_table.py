"""A stored game's turns as a CSV file, which is played again as it is sent."""

import csv
import io
import threading
from collections.abc import AsyncGenerator, Iterable

from fastapi.concurrency import run_in_threadpool

from app.access.guests import leave_queue
from app.api.downloads import Download
from app.context import Context
from app.games import history
from app.games.service import find_game, restore
from app.jobs.workers import compute_here
from warroom.engine.jit.pausing import Pause
from warroom.results.turn_table import turn_columns, turn_row

TURNS_PER_PART = 2_000


def download_turns(context: Context, game_id: str, *, after: int = 0, limit: int | None = None) -> Download:
    row = find_game(context, game_id)
    start = min(after, row.turn)
    stop = min(start + (limit or row.turn), row.turn)
    with context.cores.for_request() as pause:
        game = restore(context, row, turn=start, pause=pause)

    def next_part(pause: Pause) -> bytes:
        turns = history.trace(game, min(game.turn + TURNS_PER_PART, stop), pause=pause)
        return _written(map(turn_row, history.first_that_fit(turns)))

    async def parts() -> AsyncGenerator[bytes]:
        leave_queue()  # it now counts as an export
        yield _written([turn_columns(game.setup.players)])
        while game.turn < stop:
            yield await run_in_threadpool(compute_here, context.cores, next_part, threading.Event())

    return Download(parts(), media_type="text/csv", name=f"turns-{game_id}.csv", context=context)


def _written(rows: Iterable[Iterable[object]]) -> bytes:
    text = io.StringIO()
    csv.writer(text).writerows(rows)
    return text.getvalue().encode()
