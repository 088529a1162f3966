"""A simulation in the foreground. It is cut into chunks and added up by the code that runs jobs."""

import signal
import threading
from contextlib import closing

import typer
from rich.console import Console
from rich.progress import Progress, TextColumn

from app.commands.console import INTERRUPTED, load_engine, print_json, print_lines, read_request, refusing
from app.commands.report import report
from app.jobs.chunks import Chunks
from app.jobs.run import TICK_SECONDS
from app.jobs.tables import JobRow
from app.jobs.workers import LocalWorkers
from app.schemas import Json
from app.settings import read_settings
from app.setups.service import resolve
from app.shared_cores import SharedCores
from app.simulations.job import SIMULATING
from app.simulations.results import SimulationResult
from app.simulations.schemas import SimulationRequest, read_game_count
from app.simulations.service import count_games, stored_request


def simulate_games(options: Json, *, games: str, as_json: bool) -> None:
    with refusing():
        settings = read_settings()
        asked = read_request(SimulationRequest, options | {"games": read_game_count(games)}, settings)
        setup = resolve(asked, settings)
        total = count_games(asked.games, setup, settings)
    load_engine()
    request = stored_request(asked, setup)
    progress = _work(JobRow(request=request, total=total, completed=0), threads=settings.threads)
    completed = progress.get("completed", 0)
    result = SimulationResult(**progress["result"]) if completed else None

    if completed < total:
        typer.echo(f"Interrupted after {completed:,} of {total:,} games.", err=True)
    if as_json:
        print_json(
            {"games": total, "completed": completed, **request, "result": result and result.model_dump()}
        )
    elif result:
        print_lines(report(result, setup, request))
    if completed < total:
        raise typer.Exit(INTERRUPTED)


def _work(job: JobRow, *, threads: int) -> Json:
    """Until it is done, or Ctrl-C. That is taken between two chunks, so that none is half counted."""
    stirred, stopped = threading.Event(), threading.Event()
    interruptions: list[int] = []
    usual = signal.signal(signal.SIGINT, lambda number, frame: interruptions.append(number))
    console = Console(stderr=True)
    columns = *Progress.get_default_columns(), TextColumn("{task.completed:,} games")
    bar = Progress(*columns, console=console, transient=True, disable=not console.is_terminal)
    with bar, closing(LocalWorkers(SharedCores(threads, max_long_requests=0))) as workers:
        chunks = Chunks(SIMULATING, job, workers, stopped)
        task = bar.add_task("Playing", total=job.total)
        try:
            while chunks.completed < job.total and not interruptions:
                chunks.feed(threads + 1, on_done=stirred.set)
                stirred.wait(TICK_SECONDS)
                stirred.clear()
                chunks.collect()
                bar.update(task, completed=chunks.completed)
        finally:
            stopped.set()
            signal.signal(signal.SIGINT, usual)
    return chunks.progress()
