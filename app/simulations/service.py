"""Start a simulation, and look into one."""

from functools import partial
from typing import get_args

from app.api.charts import drawing
from app.api.idempotency import Key
from app.context import Context
from app.errors import NotFoundError, require_current_engine
from app.games.schemas import Game
from app.games.service import create_game
from app.jobs.job_type import JobType
from app.jobs.runner import Runner
from app.jobs.service import create_job, find_job
from app.jobs.tables import JobRow
from app.setups.service import read_setup
from app.simulations.schemas import Histogram, Simulation
from warroom.results.charts import AnySimulationChart, Format, Scale, StructureChart
from warroom.results.structure import SimulationStructure
from warroom.setup.requests import SimulationRequest
from warroom.simulation import SimulationPlan

SIMULATION = JobType("simulation", "simulations", Simulation, Simulation.show, SimulationPlan.from_json)


def create_simulation(runner: Runner, asked: SimulationRequest, *, key: Key | None) -> JobRow:
    settings = runner.context.settings
    read = partial(read_setup, settings=settings)
    with runner.context.cores.for_request() as pause:
        plan = SimulationPlan.of(asked, read_setup=read, max_games=settings.max_games, pause=pause)
    return create_job(runner, SIMULATION, plan.to_json(), total=plan.games, key=key)


def find_plan(
    context: Context, simulation_id: str, *, with_checkpoint: bool = False
) -> tuple[JobRow, SimulationPlan]:
    row = find_job(context, SIMULATION, simulation_id, with_checkpoint=with_checkpoint)
    return row, SimulationPlan.from_json(row.request, row.total)


def read_histogram(context: Context, simulation_id: str) -> Histogram:
    with context.cores.for_step():
        row, plan = find_plan(context, simulation_id, with_checkpoint=True)
        return Histogram(turns=plan.histogram(plan.load(row.checkpoint)))


def read_structure(context: Context, simulation_id: str, limit: int | None) -> SimulationStructure:
    row, plan = find_plan(context, simulation_id)
    require_current_engine(row.engine_version)
    with context.cores.for_request() as pause:
        return plan.structure(row.completed, limit, pause)


def draw_chart(
    context: Context,
    simulation_id: str,
    name: AnySimulationChart,
    *,
    scale: Scale,
    limit: int | None,
    format: Format,
) -> bytes:
    with context.cores.for_step():
        row, plan = find_plan(context, simulation_id, with_checkpoint=True)
        tally = plan.load(row.checkpoint)
    if name in get_args(StructureChart):
        require_current_engine(row.engine_version)
    with context.cores.for_request() as pause:
        chart = plan.chart(name, tally, scale=scale, limit=limit, pause=pause)
    with drawing(context):
        return chart.draw(format)


def replay(context: Context, row: JobRow, plan: SimulationPlan, index: int, *, key: Key | None) -> Game:
    """Store, at its deal, the game that a job plays at this index."""
    if index >= row.total:
        raise NotFoundError(
            f"The games of this {row.kind} have the indexes 0 to {row.total - 1:,}.", "not_found"
        )
    require_current_engine(row.engine_version)
    with context.cores.for_request() as pause:
        setup = plan.sequence.setup_of(index, pause=pause)
    return create_game(context, setup, index=index, key=key, replay=True)
