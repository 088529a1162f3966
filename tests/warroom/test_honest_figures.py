"""Figures that would mislead: every deal where deals are not equally likely, and games that were cut off."""

import random
from collections import Counter
from itertools import islice, permutations, product

import pytest

import warroom
from tests.warroom.render.charts.reading import words
from warroom import Setup, SetupError
from warroom.deals.every_deal import equally_likely

ONE_ACE = {"deck": {"ranks": 3}, "rules": "bataille", "hands": [{"holding": "A", "size": 6}, "rest"]}


def weights_of_deals(setup):
    """The different numbers of shuffles that give a deal, by trying every shuffle."""
    deals = Counter()
    for stock in map(iter, permutations(card.value for card in setup.stock)):
        hands = [[*(card.value for card in each.named), *islice(stock, each.drawn)] for each in setup.shares]
        deals.update(product(*map(permutations, hands)))
    return set(deals.values())


def test_equally_likely_agrees_with_trying_every_shuffle():
    chance, found = random.Random(1), Counter()
    for _ in range(400):
        cards = chance.choices("234", k=chance.randint(3, 6))
        unnamed, hands = list(cards), []
        for _ in range(chance.randint(2, 3)):
            held = [unnamed.pop() for _ in range(min(chance.choice([0, 0, 1, 1, 2]), len(unnamed)))]
            hands.append({"holding": held, "size": max(1, len(held) + chance.randint(0, 2))})
        if sum(hand["size"] for hand in hands) <= len(cards):
            setup = Setup(deck={"cards": cards}, hands=hands)
            assert equally_likely(setup) == (len(weights_of_deals(setup)) == 1), setup
            found[equally_likely(setup)] += 1
    assert min(found[True], found[False]) > 20


@pytest.mark.parametrize("setup", [ONE_ACE, {"deck": {"ranks": 2}, "rules": "bataille", "players": 3}])
def test_every_deal_is_refused_where_they_are_not_equally_likely(setup):
    with pytest.raises(SetupError, match="analysis") as refusal:
        warroom.simulate(games="all", **setup)
    assert refusal.value.code == "unlikely_deals"
    with pytest.raises(SetupError, match="not equally likely"):
        warroom.compare(games="all", variants=[{"name": "only"}], **setup)


def test_the_analysis_that_the_refusal_points_to_has_the_true_chance():
    assert warroom.solve(**ONE_ACE).wins[0].probability == pytest.approx(0.5930, abs=5e-5)


@pytest.mark.parametrize("hands", [None, [{"holding": "A A", "size": 3}, "rest"]])
def test_where_every_deal_is_played_it_agrees_with_the_analysis(hands):
    deck = {"ranks": 3, "suits": 2, "jokers": 0 if hands else 1}
    setup = {"deck": deck, "rules": "bataille", "hands": hands}
    chance = warroom.solve(**setup).wins[0].probability
    assert warroom.simulate(games="all", **setup).wins[0].share == pytest.approx(chance)


def test_a_simulation_says_which_games_it_covers_and_bounds_the_rest():
    whole = warroom.simulate(games=1000, seed=1)
    bound = sum(min(turns, 100) * count for turns, count in whole.histogram()) / 1000
    cut = warroom.simulate(games=1000, seed=1, rules={"max_turns": 100})
    for text in (repr(cut), words(cut.chart("lengths").draw("svg"))):
        assert "cut off at turn 100" in text
        assert f"at least {int(bound * 10) / 10} turns" in text
    assert f"{cut.outcomes.won.count} games" in repr(cut).partition("Ended")[2]
    assert "at least" not in repr(whole)


def test_a_comparison_gives_a_bound_and_no_difference_where_games_were_cut_off():
    longest = warroom.simulate(games=1000, seed=1).histogram()
    limits = [longest[-1][0], longest[-2][0], longest[-3][0], 1]
    result = warroom.compare(games=1000, seed=1, sweep={"of": "rules.max_turns", "values": limits})
    assert [each.result.outcomes.turn_limit.count for each in result.variants] == [0, 1, 2, 1000]
    assert [bool(each.difference.mean_turns) for each in result.variants[1:]] == [True, False, False]
    assert [row["games_ended"] for row in result.overview()] == [1000, 999, 998, 0]
    whole, *_, shortest = result.overview()
    assert (whole["mean_turns_at_least"], shortest["mean_turns_at_least"]) == (whole["mean_turns"], 1)
    assert "at least 1.0" in repr(result)
    assert "only the games that ended" in repr(result)
    assert "A triangle is the least" in words(result.chart().draw("svg"))
