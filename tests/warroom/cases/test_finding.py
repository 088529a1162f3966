from collections import Counter
from dataclasses import replace
from itertools import product

import pytest

import warroom
from tests.oracle import Oracle
from warroom import OPTIONS, PRESETS, Game, Rules, Setup, SetupError


def ending(hands, rules, seed=0):
    game = Game(hands=hands, rules=rules, seed=seed)
    game.advance()
    return game.status, game.winner, game.turn


def neighbours(rules):
    words = {name: [*option.words] for name, option in OPTIONS.items()} | {
        "lowest_beats_highest": [False, True]
    }
    words["face_down"] += (
        [rules.face_down - 1, rules.face_down + 1] if isinstance(rules.face_down, int) else []
    )
    for name, values in words.items():
        yield from ((name, v) for v in values if v not in (getattr(rules, name), -1, "counter", "chosen"))


def cannot_show(rules, players, name, value):
    """Whether no deal that is free of chance could end otherwise with this change."""
    last_card_or_none = rules.face_down == 0 and {value, rules.short_hand} <= {"last_card", "shorten", "lose"}
    return (
        name == "leftover"
        or (name == "war_players" and players == 2)
        or (name == "at_limit" and (rules.uses_chance or rules.pickup == "aside"))
        or (name == "pickup" and rules.uses_chance and value != "aside")
        or (name == "short_hand" and last_card_or_none)
    )


def assert_agree_with_the_oracle(cases, rules):
    for case, seed in product(cases, range(4 if rules.uses_chance else 1)):
        right = Oracle(Setup(hands=case.hands, rules=rules, seed=seed)).finish()
        assert (case.status, case.winner, case.turns, case.wars) == (
            right.status,
            right.winner,
            right.turn,
            right.wars,
        )
        owned = [hand + pile for hand, pile in zip(right.hands, right.piles, strict=True)]
        assert case.final_hands == (None if rules.uses_chance else owned)


@pytest.mark.parametrize("players", [2, 3])
@pytest.mark.parametrize("preset", PRESETS)
def test_cases_are_right_and_tell_the_rules_from_their_neighbours(preset, players):
    rules, cases = PRESETS[preset].rules, warroom.test_cases(rules=preset, players=players).cases
    assert_agree_with_the_oracle(cases, rules)
    names = {case.name for case in cases}
    assert {
        "a plain win",
        f"a win for seat {players}",
        "a war",
        "a tie after a tie",
        "all are short at once",
    } <= names
    assert ("a tie of three" in names) == (players == 3)
    for name, value in neighbours(rules):
        other = replace(rules, **{name: value})
        is_told = any(ending(c.hands, other) != (c.status, c.winner, c.turns) for c in reversed(cases))
        assert is_told or cannot_show(rules, players, name, value), (name, value)


def test_no_card_can_be_taken_out():
    cases = {case.name: case for case in warroom.test_cases(rules="art-of-war", seed=1).cases}
    sizes = {name: [*map(len, case.hands)] for name, case in cases.items()}
    assert [sizes[name] for name in ("a plain win", "a war", "a tie after a tie")] == [[1, 1], [3, 3], [5, 5]]
    assert sizes["seat 2 is short of cards by one"] == [3, 2]
    assert sizes["seat 1 is short of cards, with none left"] == [1, 3]
    hands = cases["an endless game"].hands
    for seat, place in [(n, at) for n, hand in enumerate(hands) for at in range(len(hand))]:
        fewer = [hand[:place] + hand[place + 1 :] if n == seat else hand for n, hand in enumerate(hands)]
        assert not all(fewer) or ending(fewer, "art-of-war")[0] != "cycle"


@pytest.mark.parametrize("rules", ["classic", "codingame", {"pickup": "shuffle_in"}])
def test_each_case_may_be_the_whole_deck(rules):
    cases = warroom.test_cases(rules=rules, full_deck=True).cases
    assert_agree_with_the_oracle(cases, Rules.of(rules))
    assert {1, 2, None} == {case.winner for case in cases}
    for case in cases:
        assert len(case.hands[0]) == 26
        assert Counter(case.hands[0] + case.hands[1]) == Counter(warroom.Deck().cards())


def test_a_limit_and_suits_get_their_cases():
    rules = Rules(pickup="seat_order", max_turns=500, at_limit="most_cards", suit_order="CDHS")
    found = warroom.test_cases(rules=rules)
    assert_agree_with_the_oracle(found.cases, rules)
    assert 500 in [case.turns for case in found.cases]
    with pytest.raises(SetupError, match="has to be suits"):
        found.inputs("ranks")


@pytest.mark.parametrize("pickup", ["counter", "chosen"])
def test_a_pickup_that_chooses_is_refused_by_name(pickup):
    with pytest.raises(SetupError, match=f"pickup = '{pickup}'"):
        warroom.test_cases(rules={"pickup": pickup})
