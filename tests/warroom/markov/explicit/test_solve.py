from dataclasses import replace
from math import sqrt

import pytest
from hypothesis import assume, given, settings

from tests.warroom.markov.explicit.setups import cards, small_setups
from warroom.batch.sequence import GameSequence
from warroom.engine.rows import DRAW, WON
from warroom.game import Game
from warroom.markov.explicit import size
from warroom.markov.explicit.size import Budget, ChainTooLargeError, Size, estimate
from warroom.markov.explicit.states import Start
from warroom.markov.solvers import can_solve, solve, solve_start
from warroom.setup.decks import Deck
from warroom.setup.hands import Holding
from warroom.setup.model import Setup
from warroom.setup.rules import MAX_TURNS, PRESETS, Rules


def distinct(count, *, hands=None, **rules):
    return Setup(deck=Deck(count, 1), rules=Rules(leftover="deal", **rules), hands=hands)


@pytest.mark.parametrize(
    ("pickup", "n", "k"),
    [("random", 7, k) for k in (1, 2, 3, 6)] + [("shuffle_in", 11, k) for k in (1, 4, 5)],
)
def test_distinct_cards_are_the_gamblers_ruin_within_the_error_bound(pickup, n, k):
    solution = solve(distinct(n, pickup=pickup, hands=(Holding((), k), "rest")))
    mean = k * (n - k)
    sd = sqrt(mean * (k**2 + (n - k) ** 2 - 2) / 3)
    errors = [solution.mean - mean, solution.sd - sd, solution.wins[0] - k / n]
    assert max(map(abs, errors)) <= solution.error_bound < 1e-10


def test_the_distribution_and_its_tail_hold_everything():
    solution = solve(distinct(4))
    # Every two turns, half of the games of four cards end.
    assert dict(solution.distribution) == pytest.approx({2 * n: 2.0**-n for n in range(1, 41)}, rel=1e-12)
    assert solution.tail == pytest.approx(2.0**-40, rel=1e-6)


@settings(max_examples=40, deadline=None, derandomize=True)
@given(small_setups(most_cards=8))
def test_analysis_and_simulation_agree(setup):
    assume(can_solve(setup, Budget(work=10**8)))
    solution, count = solve(setup), 4000
    games = GameSequence(replace(setup, rules=replace(setup.rules, max_turns=1000))).play(0, count).rows
    ended = games[(games["status"] == WON) | (games["status"] == DRAW)]
    seen = [(games["winner"] == seat + 1).sum() for seat in range(setup.players)]
    seen += [(games["status"] == DRAW).sum(), count - len(ended)]
    for games_seen, chance in zip(seen, [*solution.wins, solution.draw, solution.cycle], strict=True):
        assert abs(games_seen - count * chance) <= 4.5 * sqrt(count * chance * (1 - chance)) + 1e-6
    if len(ended):
        assert abs(ended["turns"].mean() - solution.mean) <= 4.5 * solution.sd / sqrt(len(ended)) + 1e-9


@pytest.mark.parametrize(
    ("pickup", "count", "endless", "deals"),
    [("winner_first", 5, 30, 120), ("winner_first", 7, 2304, 5040), ("winner_last", 6, 72, 720)],
)
def test_closed_classes_hold_the_endless_deals_of_oeis_a400411_and_a400868(pickup, count, endless, deals):
    solution = solve(distinct(count, pickup=pickup))
    assert solution.cycle == pytest.approx(endless / deals, abs=1e-12)
    assert solution.closed_classes > 0


def test_a_chain_with_no_way_out_has_no_length():
    # The empty seat's pickup uses chance, so this goes through the solver and not down the plain path.
    rules = Rules(pickup=("winner_last", "winner_last", "random"))
    solution = solve(Setup(3, rules=rules, hands=(cards(3), cards(1, 2), ())))
    assert (solution.cycle, solution.wins, solution.closed_classes) == (1, (0, 0, 0), 1)
    assert (solution.mean, solution.sd, solution.distribution) == (None, None, ())


@pytest.mark.parametrize(("preset", "deck"), [("codingame", Deck()), ("art-of-war", Deck(13, 40))])
def test_a_given_deal_with_a_fixed_pickup_is_the_game_itself(preset, deck):
    rules = replace(PRESETS[preset].rules, max_turns=MAX_TURNS)
    statuses = set()
    for index in range(8):
        game = Game(Setup(deck=deck, rules=rules), index)
        solution = solve(Setup(rules=replace(rules, max_turns=1), hands=tuple(map(tuple, game.hands))))
        game.advance()
        statuses.add(game.status)
        assert solution.wins == (game.winner == 1, game.winner == 2)
        assert (solution.draw, solution.cycle) == (game.status == "draw", game.status == "cycle")
        assert (solution.states, solution.mean) == (game.turn, None if game.cycle else game.turn)
    assert statuses >= ({"cycle", "draw"} if preset == "codingame" else {"won"})


@pytest.mark.parametrize(
    "setup",
    [
        distinct(8),
        Setup(deck=Deck(3, 4)),
        Setup(3, Deck(4, 2), Rules(face_down=1, pickup="shuffle_in")),
        Setup(deck=Deck(3, 4), rules=Rules(pickup="reshuffle")),
        Setup(deck=Deck(2, 10), rules=Rules(pickup="shuffle_in")),
        Setup(deck=Deck(4, 2), rules=PRESETS["bataille"].rules),
    ],
)
def test_the_estimate_is_on_the_large_side(setup):
    expected, solution = estimate(Start.of(setup)), solve(setup)
    assert expected.states / 40 < solution.states <= expected.states
    assert solution.transitions < 1.2 * expected.transitions


@pytest.mark.parametrize(
    "setup",
    [distinct(10), Setup(deck=Deck(4, 4)), Setup(deck=Deck(16, 4), rules=Rules(pickup="shuffle_in"))],
)
def test_the_reach(setup):
    assert can_solve(setup, Budget())
    assert not can_solve(replace(setup, deck=Deck(setup.deck.ranks + 1, setup.deck.suits)), Budget())


@pytest.mark.parametrize("budget", [Budget(memory=2**20), Budget(work=10**5)])
def test_a_chain_that_outgrows_its_estimate_is_stopped(monkeypatch, budget):
    monkeypatch.setattr(size, "estimate", lambda start: Size(1, 1, 1))
    with pytest.raises(ChainTooLargeError, match="has grown to"):
        solve(distinct(10), budget)


def test_a_position_beyond_max_states_has_no_solution():
    def solution(pickup, max_states):
        hands = [[2, 5, 6], [3, 4, 7, 8, 9]]
        return solve_start(Start.of(Setup(hands=hands, rules={"pickup": pickup})), max_states=max_states)

    for pickup in ("random", "winner_first"):
        assert solution(pickup, 2) is None
        assert solution(pickup, 10**5).wins[1] == pytest.approx(1)


def test_progress_rises_and_a_pause_can_abandon_either_stage():
    shares = []
    solve(distinct(8), report=shares.append)
    assert shares == sorted(shares)
    assert shares[0] < 0.3 < 0.9 < shares[-1] <= 1

    for pauses_allowed in (1, len(shares) - 1):
        with pytest.raises(IndexError):
            solve(distinct(8), pause=list(range(pauses_allowed)).pop)
