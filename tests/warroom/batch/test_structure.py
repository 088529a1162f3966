"""The columns and the structure of many games, against the oracle."""

from collections import Counter

from hypothesis import example, given, settings

import warroom
from tests.oracle import Oracle
from tests.strategies import setups
from warroom import Setup
from warroom.batch.search import ALL_COLUMNS
from warroom.setup.cards import written

GAMES = 3
ODD_RULES = [
    Setup(deck={"ranks": 3}, rules="bataille", seed=45),
    Setup(3, {"ranks": 3, "suits": 3}, {"pickup": "winner_first", "ties": "return", "max_turns": 300}),
    Setup(3, {"ranks": 4}, {"pickup": "as_played", "discard": "value == A and not mine", "max_turns": 300}),
    Setup(deck={"ranks": 3}, rules={"pickup": "-suit", "face_down": "wars", "short_hand": "shorten"}),
    Setup(hands=["KS 5H", "2C 9D 3S"], rules={"preset": "art-of-war", "suit_order": "CDHS"}),
    Setup(hands=["K 5", "", "2 9 3"], rules="art-of-war"),
    Setup(deck={"ranks": 2, "suits": 20}, rules="one-pass"),
]


def against_the_oracle(test):
    for setup in ODD_RULES:
        test = example(setup)(test)
    return settings(derandomize=True, deadline=None, database=None, max_examples=60)(given(setups())(test))


def followed(setup, index):
    """The finished oracle, what each seat owned at the deal and after each turn, and the turns."""
    oracle, turns = Oracle(setup, index), []
    owned = [list(map(list, oracle.hands))]
    while oracle.status == "active":
        turns.append(oracle.play_turn())
        owned.append(list(map(list.__add__, oracle.hands, oracle.piles)))
    return oracle, owned, turns


def lead_of(oracle, owned):
    counts = [list(map(len, hands)) for hands in owned]
    ahead = [held.index(max(held)) + 1 if held.count(max(held)) == 1 else 0 for held in counts]
    leaders = list(filter(None, ahead))
    behind = [turn for turn, seat in enumerate(ahead) if seat != oracle.winner]
    return {
        "lead_changes": sum(map(int.__ne__, leaders, leaders[1:])),
        "decided_at": max(behind, default=-1) + 1 if ahead[-1] == oracle.winner else None,
    }


def cycle_of(oracle, owned):
    if not oracle.cycle:
        return None
    with_suits = oracle.suits_count or oracle.rules.suit_order

    def order(hands):
        return [[(oracle.power(card), oracle.suits_count and card.suit_number) for card in h] for h in hands]

    least = min(owned[oracle.cycle.start :], key=order)
    return " / ".join(" ".join(str(c) if with_suits else c.rank for c in hand) or "[]" for hand in least)


@against_the_oracle
def test_the_columns_are_the_oracles(setup):
    result = warroom.simulate(setup, games=GAMES, threads=1)
    for index, row in enumerate(result.to_arrow(columns=list(ALL_COLUMNS), threads=1).to_pylist()):
        oracle, owned, _ = followed(setup, index)
        names = ("won_by", "low_point", "cards_laid", "short_wars", "status", "winner", "wars")
        expected = {name: getattr(oracle, name) for name in names} | lead_of(oracle, owned)
        expected["deal"] = " / ".join(written(hand) or "[]" for hand in owned[0])
        expected["cycle"] = cycle_of(oracle, owned)
        assert {name: row[name] for name in expected} == expected


def test_twelve_cards_of_bataille_have_two_cycles():
    result = warroom.simulate(games="all", deck={"ranks": 3}, rules="bataille")
    cycles = Counter(result.to_arrow(where="status=cycle", columns="cycle")["cycle"].to_pylist())
    assert list(cycles.values()) == [360, 360]
    for position in cycles:
        game = warroom.Game(file=position.encode(), rules="bataille")
        game.advance()
        assert (game.cycle.start, game.cycle.length) == (0, result.cycles[0].length)
