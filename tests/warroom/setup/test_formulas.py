"""Reading formulas. What they mean is held to Python's own answer in test_against_oracle.py."""

import copy
import random
import re
from pathlib import Path

import pytest

import warroom
from warroom import OPTIONS, Rules, Setup, SetupError

pytestmark = pytest.mark.filterwarnings("error")


@pytest.mark.parametrize(
    ("option", "text", "words"),
    [
        ("score", "  valu + 1", "'valu' at character 3. The names here are value, wars, suit"),
        ("score", "value + mine", "'mine' at character 9"),
        ("face_down", "shown(A)", "'shown(A)' at character 1. The calls here are abs(x)"),
        ("score", "value / 2", "'value / 2' at character 1. A formula has whole numbers"),
        ("score", "value ** 2", "'value ** 2'"),
        ("score", "value * 1.5", "'1.5' at character 9"),
        ("score", "1if wars else 2", "'1if' at character 1"),
        ("score", "value − 1", "'−' at character 7"),
        ("score", "value % wars", "'wars' at character 9. After // or % comes a positive"),
        ("score", "value // 0", "'0' at character 10"),
        ("score", "value in (wars, 2)", "'(wars, 2)' at character 10. After `in`"),
        ("score", "value is A", "Compare with =="),
        ("score", "value = A", "'=' at character 7. It cannot be read"),
        ("score", "(value +", "'(' at character 1. It cannot be read"),
        ("score", "value +", "'+' at character 7"),
        ("score", "(suit), (value)", "in parentheses"),
        ("pickup", "(1, 2, 3, 4, 5, 6, 7)", "1 to 6 parts"),
        ("discard", "(mine, face_up)", "A tuple can only"),
        ("score", "__import__('os')", '"\'" at character 12'),
        ("score", "value.real", "'.' at character 6"),
        ("score", "min(value)", "The calls here are"),
        ("score", " ", "1 to 200 characters"),
        ("score", "1+" * 100 + "1", "1 to 200 characters"),
        ("score", "*".join(["value"] * 17), "could pass 2^62"),
        ("score", "9" * 19, "could pass 2^62"),
    ],
    ids=lambda value: value[:20],
)
def test_what_is_not_in_the_language_is_named_with_its_place(option, text, words):
    with pytest.raises(SetupError, match=re.escape(words)) as refusal:
        Setup(rules={option: text})
    assert (refusal.value.code, refusal.value.loc) == ("bad_rules", ("rules", option))


def test_what_could_overflow_depends_on_the_cards():
    rules = {"score": "value * value * value"}
    assert warroom.Game(hands=["1000000", "999999"], rules=rules).play_turn().winner == 1
    with pytest.raises(SetupError, match="could pass"):
        Setup(hands=["1000000000", "1"], rules=rules)


@pytest.mark.parametrize(
    "other", [{"suit_order": "CDHS"}, {"lowest_beats_highest": True}, {"ranking": "aces_low"}]
)
def test_a_score_goes_with_no_other_order_of_the_cards(other):
    with pytest.raises(SetupError, match=f"score cannot go with {next(iter(other))}"):
        Rules(score="value", **other)


def test_a_wrong_word_lists_the_choices_and_guesses_at_none():
    with pytest.raises(
        SetupError, match=r"cannot be 'loser_first'\. Choose from random, .*winner_last"
    ) as refusal:
        Rules(pickup="loser_first")
    assert "Did you mean" not in str(refusal.value)


def test_any_text_gives_a_game_or_a_refusal():
    pieces = [
        *"()()(),,+-*/%<>=! \n\0.'[]:#é09",
        "//",
        "value",
        "mine",
        "A",
        "min(",
        "shown(",
        "None",
        "await ",
    ]
    pieces += [
        " in ",
        " not ",
        " if ",
        " else ",
        " and ",
        " or ",
        " for ",
        "lambda ",
        "1",
        "(" * 60,
        "-" * 90,
    ]
    dice, read = random.Random(1), 0
    for _ in range(4000):
        text = "".join(dice.choices(pieces, k=dice.choice([1, 2, 3, 3, 4, 5, 30])))
        try:
            game = warroom.Game(hands=["K 5 2", "K 9 3"], rules={"pickup": text}, seed=0)
        except SetupError as error:
            assert error.loc == ("rules", "pickup")
        else:
            read += bool(game.advance(2))
    assert read > 40


def test_every_seat_may_have_the_longest_formula():
    texts = [("!=".join("123456789" * 8)[:190] + f"0+{seat}") for seat in range(64)]
    game = warroom.Game(players=64, deck={"suits": 8}, rules={"pickup": texts}, seed=1)
    assert copy.deepcopy(game).play_turn() == game.play_turn()


def test_the_manual_has_each_recipe():
    manual = (Path(warroom.__file__).parents[1] / "docs/formulas.md").read_text(encoding="utf-8")
    offered = {(name, text) for name, option in OPTIONS.items() if option.formula for text in option.examples}
    assert set(re.findall(r"(?m)^\| [A-Z].* \| `(\w+)` \| `(.*)` \|$", manual)) == offered


def test_honorable_war_lasts_as_long_as_a_naive_program_found():
    """It found a mean of 131.5 ± 1.1 and an sd of 60."""
    rules = {"short_hand": "last_card", "discard": "face_up and value == high - 1"}
    turns = warroom.simulate(games=20_000, rules=rules, seed=1).turns
    assert abs(turns.mean - 131.5) < 4 * 1.1
    assert turns.sd == pytest.approx(60, rel=0.05)


def test_the_whole_pile_turned_over_cycles_as_often_as_a_naive_program_found():
    """It found 9.3% ± 0.6 endless, and 607 ± 11 turns for the rest."""
    rules = {"short_hand": "last_card", "pickup": "(-battle, -face_up, -seat, -nth)"}
    result = warroom.simulate(games=10_000, rules=rules, seed=1)
    assert abs(result.outcomes.cycle.share - 0.093) < 4 * 0.006
    assert abs(result.turns.mean - 607) < 4 * 11
