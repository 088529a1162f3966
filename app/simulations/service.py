"""Start a simulation, and look into one."""

from app.context import Context
from app.engine.summary import histogram
from app.engine.tally import Tally
from app.errors import BadInputError, NotFoundError, require_current_engine
from app.games.schemas import Game
from app.games.service import create_game
from app.idempotency import Key
from app.jobs.runner import Runner
from app.jobs.service import create_job, find_job
from app.jobs.tables import JobRow
from app.settings import Settings
from app.setups.schemas import FullSetup
from app.setups.service import resolve
from app.simulations.kind import SIMULATION
from app.simulations.schemas import Histogram, SimulationRequest


def create_simulation(runner: Runner, asked: SimulationRequest, *, key: Key | None) -> JobRow:
    settings = runner.context.settings
    check_games(asked.games, settings)
    request = {
        "setup": resolve(asked, settings).model_dump(),
        "seconds_per_turn": asked.seconds_per_turn,
        "exhaustive": False,
    }
    return create_job(runner, SIMULATION, request, total=asked.games, key=key)


def check_games(games: int, settings: Settings) -> None:
    if games > settings.max_games:
        message = f"That is {games:,} games, and the limit is {settings.max_games:,}."
        raise BadInputError(message, "too_many_games", ("body", "games"))


def read_histogram(context: Context, simulation_id: str) -> Histogram:
    checkpoint = find_job(context, SIMULATION, simulation_id, with_checkpoint=True).checkpoint
    tally = Tally.from_json(checkpoint) if checkpoint else Tally()
    return Histogram(turns=[list(pair) for pair in histogram(tally)])


def replay_game(context: Context, simulation_id: str, index: int, *, key: Key | None) -> Game:
    row = find_job(context, SIMULATION, simulation_id)
    if index >= row.total:
        raise NotFoundError(
            f"The games of this simulation have the indexes 0 to {row.total - 1:,}.", "not_found"
        )
    require_current_engine(row.engine_version)
    return create_game(context, FullSetup(**row.request["setup"]), index=index, key=key, replay=True)
