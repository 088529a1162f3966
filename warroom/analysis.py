"""`warroom.solve`: the analysis of a setup, which gives its chances and its length with no sampling."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Unpack

from pydantic import Field

from warroom.arguments import SetupArguments, make_setup
from warroom.engine.jit.pausing import Pause, never_pause
from warroom.markov import solvers
from warroom.markov.explicit.flow import Solution, tidy
from warroom.markov.explicit.graph import state_graph
from warroom.markov.explicit.size import Budget
from warroom.markov.state_space import state_space
from warroom.render.progress import progress_bar
from warroom.render.reports import Report, analysis_report
from warroom.results.analyses import AnalysisResult, StateSpace
from warroom.results.base import Json
from warroom.results.graphs import StateGraph
from warroom.setup.model import Setup
from warroom.setup.validation import whole_number
from warroom.simulation import thread_count

# Progress is counted in this many steps.
STEPS = 1000


@dataclass(frozen=True)
class AnalysisPlan:
    """A setup to analyse, in at most `memory` bytes."""

    setup: Setup
    memory: int

    def check(self, pause: Pause) -> None:
        """Refuse at once a game that is too large, or has a rule that no solver follows."""
        solvers.check(self.setup, Budget(self.memory), pause=pause)

    def solve(self, pause: Pause, report: Callable[[int], None], threads: Callable[[], int]) -> Json:
        """Give the API's `result`. `report` gets the `STEPS` done, and `threads` says how many may work."""
        solution = solvers.solve(
            self.setup,
            Budget(self.memory),
            pause=pause,
            report=lambda share: report(int(share * STEPS)),
            threads=threads,
        )
        return _present(solution)

    def graph(self, pause: Pause) -> StateGraph:
        return state_graph(self.setup, pause=pause)

    def state_space(self, max_games: int, pause: Pause) -> StateSpace:
        return state_space(self.setup, Budget(self.memory), max_games=max_games, pause=pause)


class Analysis(Report, AnalysisResult):
    """The API's `result` of an analysis, with the setup that gave it."""

    setup: Setup = Field(exclude=True)

    def _report(self) -> tuple[str, list[list[list[str]]]]:
        return analysis_report(self, self.setup)


def solve(
    setup: Setup | None = None,
    *,
    memory: int = Budget.memory,
    threads: int | None = None,
    progress: bool | None = None,
    **arguments: Unpack[SetupArguments],
) -> Analysis:
    """Work out who wins and how long the game lasts, with no sampling, in at most `memory` bytes.

    It takes the fields of the API's setup, or a deal `file`. A game that is too large is a ValueError.
    The largest are solved on `threads` threads, by default one for each core.

    >>> solve(deck={"ranks": 4, "suits": 1}).turns.mean
    4.0
    """
    setup = make_setup(setup, arguments, ("memory", "threads", "progress"))
    plan = AnalysisPlan(setup, whole_number(memory, 2**20, 2**60, ("memory",)))
    count = thread_count(threads)
    with progress_bar(STEPS, "", progress) as show:
        return Analysis(**plan.solve(never_pause, show, lambda: count), setup=setup)


def _present(solution: Solution) -> Json:
    """Give a solution as the API's `result`."""
    outcomes = {"won": min(1.0, tidy(sum(solution.wins))), "draw": solution.draw, "cycle": solution.cycle}
    turns = {name: getattr(solution, name) for name in ("mean", "sd", "distribution", "tail")}
    estimate = {} if solution.error_estimate is None else {"error_estimate": solution.error_estimate}
    return {
        "exact": solution.error_estimate is None,
        "outcomes": {name: {"probability": chance} for name, chance in outcomes.items()},
        "wins": [{"seat": seat, "probability": chance} for seat, chance in enumerate(solution.wins, 1)],
        "turns": None if solution.mean is None else turns,
        "states": solution.states,
        "transitions": solution.transitions,
        "closed_classes": solution.closed_classes,
        "error_bound": solution.error_bound,
        **estimate,
    }
