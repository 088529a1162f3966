"""Start a simulation, and look into one."""

from app.api.charts import drawing
from app.api.idempotency import Key
from app.context import Context
from app.errors import NotFoundError, require_current_engine
from app.games.schemas import Game
from app.games.service import create_game
from app.jobs.runner import Runner
from app.jobs.service import create_job, find_job
from app.jobs.tables import JobRow
from app.setups.service import read_setup
from app.simulations.job import SIMULATION, sequence_of
from app.simulations.schemas import Histogram
from warroom import Setup
from warroom.batch.sequence import GameSequence, count_games
from warroom.batch.summary import histogram
from warroom.batch.tally import Tally
from warroom.render.charts.canvas import Format
from warroom.render.charts.simulations import SimulationChart, simulation_chart
from warroom.results.base import Json
from warroom.setup.requests import SimulationRequest


def create_simulation(runner: Runner, asked: SimulationRequest, *, key: Key | None) -> JobRow:
    settings = runner.context.settings
    setup = read_setup(asked, settings)
    with runner.context.cores.for_request() as pause:
        total = count_games(asked.games_within(settings.max_games), setup, settings.max_games, pause=pause)
    return create_job(runner, SIMULATION, stored_request(asked, setup), total=total, key=key)


def stored_request(asked: SimulationRequest, setup: Setup) -> Json:
    return {
        "setup": setup.to_json(),
        "seconds_per_turn": asked.seconds_per_turn,
        "exhaustive": asked.games == "all",
    }


def read_histogram(context: Context, simulation_id: str) -> Histogram:
    with context.cores.for_step():
        row = find_job(context, SIMULATION, simulation_id, with_checkpoint=True)
        return Histogram(turns=[list(pair) for pair in histogram(_tally(row))])


def draw_chart(context: Context, simulation_id: str, name: SimulationChart, *, format: Format) -> bytes:
    with drawing(context):
        row = find_job(context, SIMULATION, simulation_id, with_checkpoint=True)
        run = sequence_of(row.request).played(_tally(row), row.total)
        return simulation_chart(name, run, names=run.setup.given_names, format=format)


def _tally(row: JobRow) -> Tally:
    return Tally.from_json(row.checkpoint or {})


def replay_game(context: Context, simulation_id: str, index: int, *, key: Key | None) -> Game:
    row = find_job(context, SIMULATION, simulation_id)
    return replay(context, row, sequence_of(row.request), index, key=key)


def replay(context: Context, row: JobRow, sequence: GameSequence, index: int, *, key: Key | None) -> Game:
    """Store, at its deal, the game that a job's sequence plays at this index."""
    if index >= row.total:
        raise NotFoundError(
            f"The games of this {row.kind} have the indexes 0 to {row.total - 1:,}.", "not_found"
        )
    require_current_engine(row.engine_version)
    with context.cores.for_request() as pause:
        setup = sequence.setup_of(index, pause=pause)
    return create_game(context, setup, index=index, key=key, replay=True)
