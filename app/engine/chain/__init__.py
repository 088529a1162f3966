"""A game as a Markov chain, built and solved exactly. docs/structure.md explains the method."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import Literal, NamedTuple

import numpy as np

from app.engine.chain.build import build
from app.engine.chain.flow import Solution, solve_chain
from app.engine.chain.size import Budget, TooLargeError
from app.engine.chain.states import Seat, Start
from app.engine.outcomes import CYCLE, DRAW, TURN_LIMIT
from app.engine.pulse import Pause, carry_on
from app.engine.rules import MAX_TURNS, Rules
from app.engine.setup import Setup
from app.engine.simulate import Room

__all__ = ["Budget", "Progress", "Solution", "TooLargeError", "can_solve", "check", "solve", "solve_position"]

Stage = Literal["building", "solving"]


class Progress(NamedTuple):
    stage: Stage
    share: float  # of this stage, roughly
    states: int  # found so far


def check(setup: Setup, budget: Budget) -> None:
    """Raises TooLargeError, at once, for a chain that is not expected to fit."""
    budget.check(Start.of(setup))


def can_solve(setup: Setup, budget: Budget) -> bool:
    try:
        check(setup, budget)
    except TooLargeError:
        return False
    return True


def solve(
    setup: Setup, budget: Budget | None = None, *, pause: Callable[[Progress], None] = lambda progress: None
) -> Solution:
    """From all deals, or from the hands given. `pause` is a `Pause` that is told how far the work is."""
    return _solve(Start.of(setup), budget or Budget(), pause)


def solve_position(
    rules: Rules,
    values: tuple[int, ...],
    hands: Sequence[Sequence[int]],
    piles: Sequence[Sequence[int]],
    *,
    know_order: bool,
    max_states: int,
    pause: Pause = carry_on,
) -> Solution | None:
    """From the middle of a game, or None if the chain is too large. `values` are the deck's, lowest first.

    Without `know_order`, each hand lies in uniformly random order.
    """
    rank = {value: rank for rank, value in enumerate(values)}
    seats = (
        Seat(tuple(rank[value] for value in hand), know_order, tuple(rank[value] for value in pile))
        for hand, pile in zip(hands, piles, strict=True)
    )
    try:
        return _solve(Start(rules, values, tuple(seats)), Budget(states=max_states), lambda _: pause())
    except TooLargeError:
        return None


def _solve(start: Start, budget: Budget, pause: Callable[[Progress], None]) -> Solution:
    if start.is_foregone:
        return _play_out(start, min(budget.states or MAX_TURNS, MAX_TURNS), pause)
    budget.check(start)
    chain = build(start, budget, lambda done, found: pause(Progress("building", done / max(1, found), found)))
    return solve_chain(chain, lambda share: pause(Progress("solving", share, chain.states)))


def _play_out(start: Start, max_turns: int, pause: Callable[[Progress], None]) -> Solution:
    """A chain with no chance in it is one game, which the engine follows in constant memory."""
    seating = replace(start.seating, rules=replace(start.rules, max_turns=max_turns))
    deal = np.array([[rank for seat in start.seats for rank in seat.hand]], np.int16)
    room = Room(seating, seed=0, cycle_starts=True)
    [game] = room.play(lambda *_: deal, 0, 1, pause=lambda: pause(Progress("building", 0, 0))).rows
    status, turns = int(game["status"]), int(game["turns"])
    if status == TURN_LIMIT:
        raise TooLargeError(f"This game neither ends nor repeats within {max_turns:,} turns.")
    ends = status != CYCLE
    return Solution(
        wins=tuple(float(game["winner"] == seat + 1) for seat in range(len(start.seats))),
        draw=float(status == DRAW),
        cycle=float(not ends),
        mean=float(turns) if ends else None,
        sd=0.0 if ends else None,
        distribution=((turns, 1.0),) if ends else (),
        tail=0.0,
        states=turns,
        transitions=turns,
        closed_classes=int(not ends),
        error_bound=0.0,
    )
