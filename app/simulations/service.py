"""Start a simulation, and look into one."""

from decimal import Decimal
from typing import Literal

from app.context import Context
from app.errors import NotFoundError, require_current_engine
from app.games.schemas import Game
from app.games.service import create_game
from app.idempotency import Key
from app.jobs.runner import Runner
from app.jobs.service import create_job, find_job
from app.jobs.tables import JobRow
from app.schemas import Json
from app.settings import Settings
from app.setups.schemas import FullSetup
from app.setups.service import resolve, to_engine
from app.simulations.job import SIMULATION
from app.simulations.schemas import Histogram, SimulationRequest
from warroom.charts.canvas import Format
from warroom.charts.simulations import SimulationChart, Tallied, simulation_chart
from warroom.compiling.pausing import Pause, never_pause
from warroom.deals.every_deal import count_deals, refuse_chance, setup_of_deal
from warroom.errors import SetupError
from warroom.stats.summary import histogram
from warroom.stats.tally import Tally


def create_simulation(runner: Runner, asked: SimulationRequest, *, key: Key | None) -> JobRow:
    settings = runner.context.settings
    setup = resolve(asked, settings)
    with runner.context.cores.for_request() as pause:
        total = count_games(asked.games, setup, settings, pause=pause)
    return create_job(runner, SIMULATION, stored_request(asked, setup), total=total, key=key)


def stored_request(asked: SimulationRequest, setup: FullSetup) -> Json:
    return {
        "setup": setup.model_dump(),
        "seconds_per_turn": asked.seconds_per_turn,
        "exhaustive": asked.games == "all",
    }


def count_games(
    games: int | Literal["all"], setup: FullSetup, settings: Settings, *, pause: Pause = never_pause
) -> int:
    """Raises SetupError if they cannot all be played."""
    limit = settings.max_games
    if games != "all":
        if games > limit:
            message = f"That is {games:,} games, and the limit is {limit:,}."
            raise SetupError(message, "too_many_games", ("games",))
        return games
    dealt = to_engine(setup)
    refuse_chance(dealt)
    if (deals := count_deals(dealt, pause=pause)) > limit:
        # The count may have thousands of digits.
        count = f"{deals:,}" if deals < 10**18 else f"about {Decimal(deals):.2e}".replace("e+", " × 10^")
        raise SetupError(
            f"This setup has {count} distinct deals, and the limit is {limit:,} games. "
            "Use fewer cards, or give a number of games to play a sample.",
            "too_many_deals",
            ("games",),
        )
    return deals


def read_histogram(context: Context, simulation_id: str) -> Histogram:
    checkpoint = find_job(context, SIMULATION, simulation_id, with_checkpoint=True).checkpoint
    tally = Tally.from_json(checkpoint) if checkpoint else Tally()
    return Histogram(turns=[list(pair) for pair in histogram(tally)])


def draw_chart(context: Context, simulation_id: str, name: SimulationChart, *, format: Format) -> bytes:
    row = find_job(context, SIMULATION, simulation_id, with_checkpoint=True)
    setup = FullSetup(**row.request["setup"])
    run = tallied(row, setup, Tally.from_json(row.checkpoint) if row.checkpoint else Tally())
    return simulation_chart(name, run, names=setup.given_names or None, format=format)


def tallied(row: JobRow, setup: FullSetup, tally: Tally) -> Tallied:
    return Tallied(to_engine(setup), tally, exact=row.request["exhaustive"] and row.completed == row.total)


def replay_game(context: Context, simulation_id: str, index: int, *, key: Key | None) -> Game:
    row = find_job(context, SIMULATION, simulation_id)
    if index >= row.total:
        raise NotFoundError(
            f"The games of this simulation have the indexes 0 to {row.total - 1:,}.", "not_found"
        )
    require_current_engine(row.engine_version)
    setup = FullSetup(**row.request["setup"])
    if row.request["exhaustive"]:
        with context.cores.for_request() as pause:
            setup = with_deal(setup, index, pause=pause)
    return create_game(context, setup, index=index, key=key, replay=True)


def with_deal(setup: FullSetup, index: int, *, pause: Pause = never_pause) -> FullSetup:
    """With one of its distinct deals as the hands, so that the setup alone gives that game."""
    dealt = setup_of_deal(to_engine(setup), index, pause=pause)
    hands = [[str(card) for card in share.named] for share in dealt.shares]
    rules = setup.rules.model_copy(update={"lowest_beats_highest": dealt.rules.lowest_beats_highest})
    return setup.model_copy(update={"hands": hands, "rules": rules})
