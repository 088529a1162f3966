"""`warroom.solve`: the analysis of a setup, which gives its chances and its length with no sampling."""

from typing import Unpack

from pydantic import Field

from warroom.arguments import SetupArguments, make_setup
from warroom.markov import solvers
from warroom.markov.explicit.flow import tidy
from warroom.render.progress import progress_bar
from warroom.render.reports import Report, analysis_report
from warroom.results.analyses import AnalysisResult
from warroom.results.base import Json
from warroom.setup.model import Setup
from warroom.setup.validation import whole_number
from warroom.simulation import thread_count

# Progress is counted in this many steps.
STEPS = 1000


class Analysis(Report, AnalysisResult):
    """The API's `result` of an analysis, with the setup that gave it."""

    setup: Setup = Field(exclude=True)

    def _report(self) -> tuple[str, list[list[list[str]]]]:
        return analysis_report(self, self.setup)


def solve(
    setup: Setup | None = None,
    *,
    memory: int = solvers.Budget.memory,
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
    budget = solvers.Budget(whole_number(memory, 2**20, 2**60, ("memory",)))
    count = thread_count(threads)
    with progress_bar(STEPS, "", progress) as show:
        solution = solvers.solve(
            setup, budget, report=lambda share: show(int(share * STEPS)), threads=lambda: count
        )
    return Analysis(**present(solution), setup=setup)


def present(solution: solvers.Solution) -> Json:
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
