"""Check an export, and then make its bytes only as fast as they are taken."""

import asyncio
import threading
from collections import deque
from collections.abc import AsyncGenerator, Callable
from concurrent.futures import Future, ThreadPoolExecutor
from contextvars import copy_context
from dataclasses import dataclass
from functools import partial
from typing import TYPE_CHECKING

from app.context import Context
from app.errors import BadInputError, require_current_engine
from app.exports.schemas import ExportOptions
from app.jobs.chunks import Computed, compute_chunk, next_size
from app.jobs.service import find_job
from app.jobs.workers import LocalWorkers, compute_here
from app.simulations.job import SIMULATION, first_chunk, series_of
from warroom.series.indexed import Series

if TYPE_CHECKING:
    from app.exports.writers import Writer

# Together they bound an export's memory.
MAX_BATCH_ROWS = 1 << 15
MAX_BATCHES_AHEAD = 4


@dataclass(frozen=True)
class Export:
    series: Series
    indexes: range
    writer: "Writer"


def prepare_export(context: Context, simulation_id: str, options: ExportOptions) -> Export:
    """All that can refuse an export does so here, while there is still time for an error reply."""
    row = find_job(context, SIMULATION, simulation_id)
    require_current_engine(row.engine_version)
    indexes = range(options.start, row.completed)[: options.limit]
    if (rows := len(indexes)) > context.settings.max_export_rows:
        raise BadInputError(
            f"That is {rows:,} rows, and the limit for one export is {context.settings.max_export_rows:,}. "
            "Take them in parts, with start and limit.",
            "too_many_rows",
            ("query", "limit"),
        )
    from app.exports.writers import open_writer

    return Export(series_of(row.request), indexes, open_writer(options.format))


async def stream_export(context: Context, export: Export) -> AsyncGenerator[bytes]:
    """Plays a few batches ahead of the reader, and then holds no core. Closing it stops the play."""
    workers, stopped = LocalWorkers(context.cores), threading.Event()
    # Freed memory stays with the thread that had it, so one thread does all the writing.
    writing = ThreadPoolExecutor(1, thread_name_prefix="export")
    play = partial(Series.play, cycle_starts=True)
    left, size = export.indexes, max(1, first_chunk(export.series))
    ahead: deque[Future[Computed]] = deque()

    async def written(write: Callable[[], bytes]) -> bytes:
        return await asyncio.wrap_future(
            writing.submit(copy_context().run, compute_here, context.cores, lambda _: write(), stopped)
        )

    try:
        yield export.writer.begin()
        while left or ahead:
            while left and len(ahead) < min(workers.slots() + 1, MAX_BATCHES_AHEAD):
                batch = left[: min(size, MAX_BATCH_ROWS)]
                task = partial(compute_chunk, play, export.series, batch.start, batch.stop)
                ahead.append(workers.submit(task, stopped))
                left = left[len(batch) :]
            games, seconds = await asyncio.wrap_future(ahead.popleft())
            size = next_size(len(games.rows), seconds, workers)
            yield await written(partial(export.writer.write, games))
        yield await written(export.writer.end)
    finally:
        stopped.set()
        workers.close()
        writing.shutdown(wait=False)
