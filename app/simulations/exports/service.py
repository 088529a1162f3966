"""Check an export, and then make its bytes only as fast as they are taken."""

import asyncio
import threading
from collections.abc import AsyncGenerator, Callable
from concurrent.futures import ThreadPoolExecutor
from contextvars import copy_context
from dataclasses import dataclass
from functools import partial
from typing import TYPE_CHECKING

from app.context import Context
from app.errors import BadInputError, require_current_engine
from app.jobs.workers import LocalWorkers, compute_here
from app.simulations.exports.schemas import ExportOptions
from app.simulations.service import find_plan
from warroom.batch.chunks import Chunks
from warroom.batch.search import Findings, Found, Search
from warroom.engine.jit.pausing import Pause
from warroom.simulation import SimulationPlan

if TYPE_CHECKING:
    from warroom.batch.writers import Writer

# Together they bound an export's memory. A search may keep few of the games that it plays, so it takes more.
MAX_BATCH_GAMES = 1 << 15
MAX_SEARCHED_GAMES = 1 << 17
MAX_BATCHES_AHEAD = 4


@dataclass(frozen=True)
class Export:
    plan: SimulationPlan
    indexes: range
    search: Search
    writer: "Writer"


def prepare_export(context: Context, simulation_id: str, options: ExportOptions) -> Export:
    """Check an export. All that can refuse it does so here, while an error reply can still be sent."""
    row, plan = find_plan(context, simulation_id)
    require_current_engine(row.engine_version)
    search = Search.of(options.where, options.sort, options.columns, options.limit)
    indexes = search.narrow(range(options.start, row.completed))
    if (rows := len(indexes[: search.limit])) > context.settings.max_export_rows:
        raise BadInputError(
            f"That is {'up to ' * bool(search.where)}{rows:,} rows, and the limit for one export is "
            f"{context.settings.max_export_rows:,}. Take them in parts, with start and limit.",
            "too_many_rows",
            ("query", "limit"),
        )
    from warroom.batch.arrow import schema_of
    from warroom.batch.writers import open_writer

    writer = open_writer(options.format, schema_of(search.columns, plan.sequence.setup))
    return Export(plan, indexes, search, writer)


async def stream_export(context: Context, export: Export) -> AsyncGenerator[bytes]:
    """Play a few batches ahead of the reader, and then hold no core. Closing this stops the play."""
    from warroom.batch.arrow import slices_of, to_batch

    sequence, search, writer = export.plan.sequence, export.search, export.writer
    workers, stopped = LocalWorkers(context.cores), threading.Event()
    # Freed memory stays with the thread that had it, so one thread does all the writing.
    writing = ThreadPoolExecutor(1, thread_name_prefix="export")
    most = MAX_SEARCHED_GAMES if search.where or search.sort else MAX_BATCH_GAMES
    findings = Findings(search)
    submit = partial(workers.submit, stopped=stopped)
    chunks = Chunks[Found](
        partial(search.find, sequence), submit, export.indexes, sequence.first_chunk(), most
    )
    at_once = min(workers.slots() + 1, MAX_BATCHES_AHEAD)

    async def written(write: Callable[[Pause], bytes]) -> bytes:
        return await asyncio.wrap_future(
            writing.submit(copy_context().run, compute_here, context.cores, write, stopped)
        )

    def write_rows(found: Found, pause: Pause) -> bytes:
        found = search.complete(sequence, found, pause=pause) if search.sort else found
        return writer.write(to_batch(sequence, found, search.columns, pause=pause))

    try:
        # Nothing is sent before a sort is through, so that one which fails can still answer with an error.
        if not search.sort:
            yield writer.begin()
        while not chunks.is_done and not findings.are_enough:
            chunks.feed(at_once, max_pending=at_once)
            await asyncio.wrap_future(chunks.oldest)
            _, found = next(chunks.collect())
            for rows in slices_of(sequence, findings.add(found), search.columns):
                yield await written(partial(write_rows, rows))
        if search.sort:
            yield writer.begin()
        for rows in slices_of(sequence, findings.best, search.columns):
            yield await written(partial(write_rows, rows))
        yield await written(lambda _: writer.end())
    finally:
        stopped.set()
        workers.close()
        writing.shutdown(wait=False)
