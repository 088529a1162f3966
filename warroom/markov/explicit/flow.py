"""Solves a chain by power iteration: the deal's probability moves on a turn at a time, until all has left.

Only positive numbers are added and multiplied, so nothing cancels. What is still in the chain at the end is
the residual of its linear system, and bounds what the answer misses.
"""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from math import inf, log, sqrt
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from warroom.engine.jit.pausing import WORK_BETWEEN_PAUSES, Pause
from warroom.markov.explicit.build import Chain, Chances

Nodes = NDArray[np.intp]

# The distribution stops where only this much lies beyond, or else after so many lengths.
SMALLEST_TAIL = 1e-12
MOST_LENGTHS = 10_000

_ROUNDING = 2.0**-53
_DIGITS = 14  # shown, so that a half is 0.5 and not 0.4999999999999999


@dataclass(frozen=True)
class Solution:
    wins: tuple[float, ...]
    draw: float
    cycle: float  # the game never ends
    # The length, given that the game ends.
    mean: float | None
    sd: float | None
    distribution: tuple[tuple[int, float], ...] | None  # None where it would cost too much
    tail: float | None  # the probability of the lengths past the last one listed
    states: int
    transitions: int
    closed_classes: int
    # Of the absolute error of every probability, and of the mean and the sd. A projected answer has no bound.
    error_bound: float | None
    error_estimate: float | None = None


class _Flow(NamedTuple):
    leaving: Chances  # a row for each turn: what each seat wins, what is drawn, and what can no longer end
    left: float  # in the chain, after the last of those turns
    longest_wait: float  # no state takes more turns than this to leave, on average


def solve_chain(chain: Chain, pause: Callable[[float], None]) -> Solution:
    """Work out a built chain's outcomes and lengths. `pause` is given the share that is done."""
    prepare = partial(pause, 0.0)
    endless = endless_states(chain, prepare)
    counts = chain.states, chain.transitions, int(closed_classes(chain, endless).max(initial=0))
    if len(endless) == chain.states:
        return Solution((0.0,) * chain.players, 0.0, 1.0, None, None, (), 0.0, *counts, 0.0)

    per_turn, at_the_end = _rounding_errors(chain, prepare)
    flow = _propagate(chain, endless, per_turn, pause)
    *wins, draw, cycle = map(tidy, flow.leaving.sum(axis=0).clip(max=1))
    ending = flow.leaving[:, :-1].sum(axis=1)
    shares, unfinished = ending / ending.sum(), flow.left / ending.sum()
    lengths = np.arange(len(shares))
    mean = float(shares @ lengths)
    variance = float(shares @ (lengths - mean) ** 2)

    relative = (lengths + 1) * per_turn + at_the_end + len(lengths) * _ROUNDING
    errors = shares * relative
    reach = len(lengths) + 1.5 * flow.longest_wait  # bounds the root mean square length of unfinished games
    mean_error = errors @ abs(lengths - mean) + unfinished * reach + mean * (len(lengths) + 8) * _ROUNDING
    variance_error = errors @ ((lengths - mean) ** 2 + variance) + unfinished * (reach**2 + variance)
    variance_error += mean_error**2
    error_bound = max(
        flow.leaving.sum(axis=1) @ relative + flow.left,
        2 * errors.sum() + unfinished,
        mean_error,
        min(sqrt(variance_error), variance_error / sqrt(variance) if variance else inf),
    )
    error_bound += max(mean, sqrt(variance)) * 10.0 ** (1 - _DIGITS)
    length = tidy(mean), tidy(sqrt(variance)), *list_lengths(shares, unfinished)
    return Solution(tuple(wins), draw, cycle, *length, *counts, float(error_bound))


def tidy(number: float) -> float:
    """Round to the digits that are shown."""
    return float(f"{number:.{_DIGITS}g}")


def endless_states(chain: Chain, pause: Pause) -> Nodes:
    """Find the states from which no end of the game can be reached."""
    matrix, can_end = _matrix(chain), np.arange(len(chain.keys)) < chain.deal
    for _ in _turns(chain):
        pause()
        more = (matrix @ can_end.astype(np.float64) > 0) & ~can_end
        if not more.any():
            break
        can_end |= more
    can_end[chain.deal] = True  # it is not a state
    return np.flatnonzero(~can_end)


def closed_classes(chain: Chain, endless: Nodes) -> NDArray[np.int64]:
    """Give each endless state the number, from 1, of the closed class that it is in, or 0 for none."""
    if not len(endless):
        return np.zeros(0, np.int64)
    from scipy.sparse.csgraph import connected_components

    among = _matrix(chain)[endless][:, endless].tocoo()
    count, component = connected_components(among, connection="strong")
    sources, targets = component[among.row], component[among.col]
    closed = np.ones(count, np.bool_)
    closed[sources[sources != targets]] = False
    numbers: NDArray[np.int64] = (closed.cumsum() * closed)[component]
    return numbers


def _matrix(chain: Chain) -> Any:
    from scipy.sparse import csr_array

    return csr_array((chain.chances, chain.targets, chain.row_starts), shape=(len(chain.keys),) * 2)


def _turns(chain: Chain) -> Iterator[int]:
    return chain.budget.turns(len(chain.targets))


def _rounding_errors(chain: Chain, pause: Pause) -> tuple[float, float]:
    """Bound the relative error that rounding adds in one turn, and in the step to an end.

    A sum of n terms is rounded n times.
    """
    terms = np.zeros(len(chain.keys), np.int64)
    for first in range(0, len(chain.targets), WORK_BETWEEN_PAUSES):
        pause()
        np.add.at(terms, chain.targets[first : first + WORK_BETWEEN_PAUSES], 1)
    into_a_state, into_an_end = int(terms[chain.deal :].max()), int(terms[: chain.deal].max())
    return (chain.roundings + into_a_state) * _ROUNDING, (into_an_end + 128) * _ROUNDING


def _propagate(chain: Chain, endless: Nodes, error_per_turn: float, pause: Callable[[float], None]) -> _Flow:
    """Move the probability on turn by turn, until what is left matters less than rounding does."""
    longest_wait = _longest_wait(chain, endless, partial(pause, 0.0))
    forward, spread = _matrix(chain).T, np.zeros(len(chain.keys))
    spread[chain.deal] = 1
    leaving, ended = [], 0.0
    for turn in _turns(chain):
        spread = forward @ spread
        leaving.append(np.append(spread[: chain.deal], spread[endless].sum()))
        ended += spread[: chain.deal].sum()
        spread[: chain.deal] = spread[endless] = 0
        left = float(spread.sum())
        negligible = ended * error_per_turn * (turn + 1) / (turn + 1.5 * longest_wait) ** 2
        if left <= negligible:
            break
        pause(max(0.0, log(left) / log(negligible)) if negligible else 0.0)
    return _Flow(np.array(leaving), left, longest_wait)


def _longest_wait(chain: Chain, endless: Nodes, pause: Pause) -> float:
    """Bound the mean number of turns that are left, from any state.

    If from every state at least half of the games leave within k turns, then none waits 2k on average.
    """
    matrix, stays = _matrix(chain), np.ones(len(chain.keys))
    stays[: chain.deal] = stays[endless] = 0
    turns = _turns(chain)
    while stays.max() > 0.5:
        pause()
        stays, turn = matrix @ stays, next(turns)
    return 2.0 * (turn + 1)


def list_lengths(shares: Chances, unfinished: float) -> tuple[tuple[tuple[int, float], ...], float]:
    """Give the distribution and its tail, from the chance of each length and that of all longer ones."""
    beyond = np.append(np.cumsum(shares[:0:-1])[::-1], 0) + unfinished
    enough = np.count_nonzero(beyond > SMALLEST_TAIL) + 1
    lengths = np.flatnonzero(shares[:enough])[:MOST_LENGTHS]
    return tuple(zip(lengths.tolist(), map(tidy, shares[lengths]), strict=True)), tidy(beyond[lengths[-1]])
