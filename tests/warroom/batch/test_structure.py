"""The columns and the structure of many games, against the oracle."""

import pickle
from collections import Counter, defaultdict

import numpy as np
import pytest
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
    return settings(derandomize=True, deadline=None, database=None, max_examples=40)(given(setups())(test))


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


def chances_of(moments):
    """Each moment is (game, whether seat 1 won it, the turns to go or None)."""
    to_go = [turns for *_, turns in moments if turns]
    return {
        "moments": len(moments),
        "games": len({game for game, *_ in moments}),
        "seat_1_wins": sum(won for _, won, _ in moments) / len(moments),
        "mean_turns_to_go": sum(to_go) / len(to_go) if to_go else None,
    }


def check_structure(structure, setup, games):
    moments, leads, cycles = defaultdict(list), [], Counter()
    dealt, captures = Counter(), Counter()
    for game, (oracle, owned, turns) in enumerate(games):
        for turn, (mine, *_) in enumerate(owned[:-1]):
            tops = sum(card.value == setup.order.cards[-1].value for card in mine)
            to_go = oracle.turn - turn if oracle.status in ("won", "draw") else None
            for held in None, tops - tops % structure.top_cards_per_row:
                moments[len(mine), held].append((game, oracle.winner == 1, to_go))
        dealt.update(card.rank for hand in owned[0] for card in hand)
        captures.update(rank for turn in turns for rank in captured(turn))
        leads.append(lead_of(oracle, owned) | {"turns": oracle.turn})
        cycles.update([(cycle_of(oracle, owned), oracle.cycle.length)] if oracle.cycle else [])

    fields = {"moments", "games", "seat_1_wins", "mean_turns_to_go"}
    assert {
        (row.cards, getattr(cell, "held", None)): cell.model_dump(include=fields)
        for row in structure.by_cards_held
        for cell in (row, *row.by_top_cards)
    } == {key: chances_of(each) for key, each in moments.items()}
    assert [(each.position, each.length, each.count) for each in structure.cycles] == [
        (*cycle, count) for cycle, count in cycles.most_common()
    ]
    if not setup.rules.discard:
        by_rank = {rank: captures[rank] / cards for rank, cards in dealt.items()}
        assert {each.rank: each.captures for each in structure.by_rank} == by_rank
    if not (leads := [lead for lead in leads if lead["decided_at"] is not None]):
        assert structure.decided is None
        return
    figures = [
        (lead["decided_at"], lead["lead_changes"], lead["decided_at"] / lead["turns"]) for lead in leads
    ]
    decided = structure.decided
    assert decided.games == sum(decided.by_share) == len(leads)
    for q in decided.turns:
        expected = np.quantile(figures, float(q), axis=0, method="inverted_cdf")
        assert [decided.turns[q], decided.lead_changes[q], decided.share[q]] == pytest.approx(
            expected, abs=0.00051
        )


def captured(turn):
    return [
        card.rank
        for battle in turn.battles
        for laid in battle
        for card in (*laid.down, *[laid.up] * bool(laid.up and not laid.stands))
        if turn.winner not in (None, laid.seat)
    ]


@against_the_oracle
def test_the_structure_is_the_oracles(setup):
    structure = warroom.simulate(setup, games=GAMES, threads=1).structure()
    check_structure(structure, setup, [followed(setup, index) for index in range(GAMES)])


def test_listed_deals_may_have_hands_of_any_size():
    deals = ["K 5 / 2 9 3", "A A A A A 2 / 3", "5 K / 9 3 2", "2 / 3", "K 5 / 2 9 3", "7 7 / 7 2"]
    result = warroom.simulate(deals=deals, rules="art-of-war")
    games = [followed(Setup(hands=deal.split("/"), rules="art-of-war"), 0) for deal in deals]
    check_structure(structure := result.structure(), result.setup, games)
    assert structure.cycles[0].count >= 2
    assert structure.by_cards_held[0].ci95 is None
    assert result.to_arrow(columns="cycle")["cycle"].to_pylist() == [cycle_of(*game[:2]) for game in games]


def test_a_card_that_leaves_the_game_is_not_captured():
    rules = {"pickup": "as_played", "discard": "value == 2"}
    by_rank = warroom.simulate(hands=["K K", "2 3"], rules=rules, games=1).structure().by_rank
    assert [(each.rank, each.captures) for each in by_rank] == [("2", 0), ("3", 1), ("K", 0)]


def test_k_of_n_distinct_cards_win_k_in_n_times_and_the_intervals_go_by_games():
    inside, wins = [], []
    for seed in range(150):
        result = warroom.simulate(
            deck={"ranks": 12, "suits": 1}, rules={"pickup": "random"}, games=300, seed=seed, threads=1
        )
        rows = result.structure().by_cards_held
        inside += [row.ci95[0] <= row.cards / 12 <= row.ci95[1] for row in rows]
        wins.append([row.seat_1_wins for row in rows])
    assert np.mean(wins, axis=0) == pytest.approx(np.arange(1, 12) / 12, abs=0.015)
    assert 0.93 < np.mean(inside) < 0.98


def test_only_so_many_cycles_are_counted(monkeypatch):
    result = warroom.simulate(deck={"ranks": 9, "suits": 1}, rules="art-of-war", games=2000, seed=1)
    every = result.structure()
    assert every.distinct_cycles > len(every.cycles) == 100
    monkeypatch.setattr("warroom.batch.structure.MAX_COUNTED_CYCLES", 5)
    few = result.structure()
    counts = Counter(result.to_arrow(where="status=cycle", columns="cycle")["cycle"].to_pylist())
    assert few.distinct_cycles is None
    assert {cycle.position: cycle.count for cycle in few.cycles} == dict(list(counts.items())[:5])


def test_twelve_cards_of_bataille_have_two_cycles():
    result = warroom.simulate(games="all", deck={"ranks": 3}, rules="bataille")
    cycles = Counter(result.to_arrow(where="status=cycle", columns="cycle")["cycle"].to_pylist())
    assert list(cycles.values()) == [360, 360]
    structure = pickle.loads(pickle.dumps(result.structure()))
    assert {cycle.position: cycle.count for cycle in structure.cycles} == cycles
    for position in cycles:
        game = warroom.Game(file=position.encode(), rules="bataille")
        game.advance()
        assert (game.cycle.start, game.cycle.length) == (0, result.cycles[0].length)
