"""The odds of a game from where it stands, as JSON data."""

from collections import Counter
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from warroom.batch.estimates import Moments, share
from warroom.batch.tally import Tally
from warroom.engine.jit.pausing import Pause, never_pause
from warroom.engine.state import GameState
from warroom.markov.explicit.states import SUPPORTED as CHAIN_SUPPORTS
from warroom.markov.explicit.states import Start, StartingHand
from warroom.markov.solvers import solve_start
from warroom.odds.sampling import Outlook, sample_futures
from warroom.results.base import Json
from warroom.results.games import ENDED
from warroom.results.odds import Know, OddsHistory, OddsPoint
from warroom.setup.rules import Rules

OUTCOMES = (*ENDED, "cycle")


class Effort(NamedTuple):
    """The most to spend on one position."""

    states: int
    samples: int
    work: int  # cards laid in samples


FULL = Effort(states=50_000, samples=1 << 16, work=60_000_000)
QUICK = Effort(states=2_000, samples=1 << 11, work=2_000_000)


def assumption(rules: Rules) -> str | None:
    """Say how the odds differ from these rules, if they do."""
    is_decided = rules.turns_pots_up
    return "Future choices, a player’s or a counter’s, are taken as random." if is_decided else None


def odds(game: GameState, know: Know, *, effort: Effort = FULL, pause: Pause = never_pause) -> Json:
    """Give the odds from where the game stands: exact if the future is fixed or small, else sampled."""
    players = game.setup.players
    if game.status in OUTCOMES:
        return _certain(players, game.status, game.winner, 0)
    position = Outlook.of(game, know_order=know == "order")
    is_chain = not (position.is_fixed or position.open_pot or CHAIN_SUPPORTS.lacks(position.rules))
    if is_chain and (solved := _solved(players, position, effort.states, pause)):
        return solved
    tally, horizon = sample_futures(
        position,
        seed=game.setup.seed,
        index=game.index,
        most_samples=effort.samples,
        work=effort.work,
        pause=pause,
    )
    _, status, winner = next(iter(tally.endings))
    if position.is_fixed and status in OUTCOMES:
        return _certain(players, status, position.seats[winner - 1] if winner else None, sum(tally.lengths))
    return _sampled(players, position.seats, tally, horizon)


def odds_history(
    game: GameState,
    turns: int,
    know: Know,
    *,
    points: int,
    earlier: Sequence[OddsPoint] = (),
    pause: Pause = never_pause,
) -> OddsHistory:
    """Give the odds at up to this many of the first `turns` turns. `game` stands at its deal, and is moved.

    The stride is a power of two, so that as a game goes on its points keep their places and their values.
    Those among the `earlier` points, of this game and this `know`, are not worked out again.
    """
    stride = 1
    while turns > stride * (points - 1):
        stride *= 2
    known = {point.turn: point for point in earlier}
    history: list[OddsPoint] = []
    is_fixed = False
    for turn in (*range(0, turns, stride), turns):
        if not is_fixed:  # else every later turn has the same future
            game.advance(turn - game.turn, pause=pause)
            is_fixed = game.status == "active" and Outlook.of(game, know_order=know == "order").is_fixed
            # An earlier point of a fixed future may have been copied from some other turn.
            if turn in known and not (is_fixed and turn):
                point = known[turn]
            else:
                point = OddsPoint(**odds(game, know, effort=QUICK, pause=pause), turn=turn)
        history.append(point.model_copy(update={"turn": turn}))
        pause()
    return OddsHistory(know=know, assumes=assumption(game.setup.rules), stride=stride, points=history)


def _solved(players: int, position: Outlook, max_states: int, pause: Pause) -> Json | None:
    seats = (
        StartingHand(hand, position.know_order, pile)
        for hand, pile in zip(position.hands, position.piles, strict=True)
    )
    start = Start(position.rules, position.cards, tuple(seats))
    solution = solve_start(start, max_states=max_states, pause=pause)
    if solution is None:
        return None
    outcomes = {"won": min(sum(solution.wins), 1.0), "draw": solution.draw, "cycle": solution.cycle}
    turns = None if solution.mean is None else {"mean": solution.mean, "sd": solution.sd}
    return _exact(players, outcomes, dict(zip(position.seats, solution.wins, strict=True)), turns)


def _certain(players: int, status: str, winner: int | None, turns: int) -> Json:
    to_go = None if status == "cycle" else {"mean": float(turns), "sd": 0.0}
    return _exact(players, {status: 1.0}, {winner: 1.0} if winner else {}, to_go)


def _exact(
    players: int, outcomes: Mapping[str, float], wins: Mapping[int, float], turns: Json | None
) -> Json:
    return {
        "exact": True,
        "outcomes": {status: {"probability": outcomes.get(status, 0.0)} for status in OUTCOMES},
        "wins": [{"seat": seat, "probability": wins.get(seat, 0.0)} for seat in range(1, players + 1)],
        "turns": turns,
    }


def _sampled(players: int, seats: tuple[int, ...], tally: Tally, horizon: int) -> Json:
    statuses: Counter[str] = Counter()
    wins = dict.fromkeys(seats, 0)
    for ending, count in tally.endings.items():
        statuses[ending.status] += count
        if ending.winner:
            wins[seats[ending.winner - 1]] += count
    samples, unfinished = tally.games, statuses["turn_limit"]

    def chance(count: int, undecided: int = unfinished) -> Json:
        """Give a count's probability.

        Its upper bound counts in the unfinished futures, which may yet go any way.
        """
        low, high = share(count, samples)["ci95"][0], share(count + undecided, samples)["ci95"][1]
        return {"probability": count / samples, "ci95": [low, high]}

    out = {"probability": 0.0, "ci95": [0.0, 0.0]}
    lengths = Moments.of(tally.lengths)
    return {
        "exact": False,
        "samples": samples,
        "horizon": horizon,
        "outcomes": {status: chance(statuses[status]) for status in OUTCOMES}
        | {"unfinished": chance(unfinished, 0)},
        "wins": [
            {"seat": seat, **(chance(wins[seat]) if seat in wins else out)} for seat in range(1, players + 1)
        ],
        "turns": {**lengths.mean(within=(1, horizon)), "sd": lengths.sd()} if lengths.size else None,
    }
