"""Walks every option of `Rules`, and fails for one that any part of the project does not know."""

import dataclasses
import json
import math
import re
from collections import Counter
from importlib import import_module
from itertools import permutations
from pathlib import Path
from typing import Literal, get_args, get_origin, get_type_hints

import pytest
from hypothesis import Phase, find, settings
from typer.testing import CliRunner

import warroom
from app.cli.main import cli
from tests.oracle import KNOWN, Oracle
from tests.strategies import STRATEGIES, option_values
from tests.support.calls import new_game, ok
from warroom import OPTIONS, PRESETS, Rules, Setup, SetupError
from warroom.render.wording import rule_facts
from warroom.setup.options import Support
from warroom.setup.rules import PresetName

LIBRARY = Path(warroom.__file__).parent
MANUAL = (LIBRARY.parent / "docs/rules.md").read_text(encoding="utf-8")
SUPPORTS = [
    value
    for path in sorted(LIBRARY.rglob("*.py"))
    if "Support(" in path.read_text(encoding="utf-8")
    for value in vars(
        import_module(".".join(path.relative_to(LIBRARY.parent).with_suffix("").parts))
    ).values()
    if isinstance(value, Support)
]


def values_of(option):
    """Every word of an option, and one value of each other kind that it takes."""
    values = [*option.words, *[True] * option.is_switch]
    if option.bounds:
        values.append(option.bounds[0] + 1)
    return values + option.examples[:1]


VALUES = [(name, value) for name, option in OPTIONS.items() for value in values_of(option)]
PLAIN_VALUES = [(name, value) for name, value in VALUES if value not in STRATEGIES]
CHANGES = [(name, value) for name, value in VALUES if value != OPTIONS[name].default]


def words_in(hint):
    if get_origin(hint) is Literal:
        return set(get_args(hint))
    return {word for part in get_args(hint) for word in words_in(part)}


def test_the_types_have_the_words():
    assert list(OPTIONS) == [field.name for field in dataclasses.fields(Rules)]
    hints = get_type_hints(Rules)
    assert {name: words_in(hints[name]) for name in OPTIONS} == {n: set(o.words) for n, o in OPTIONS.items()}
    assert get_args(PresetName) == tuple(PRESETS)


def test_the_lists_of_what_is_supported_are_found():
    assert {"The kernel", "An analysis", "The odds"} <= {support.name for support in SUPPORTS}


@pytest.mark.parametrize("support", [KNOWN, *SUPPORTS], ids=lambda support: support.name)
def test_a_list_of_what_is_supported_has_no_unknown_option_or_word(support):
    assert set(support.values) <= set(OPTIONS)
    for name, listed in support.values.items():
        assert {word for word in listed if isinstance(word, str)} <= set(OPTIONS[name].words)


def test_what_a_list_leaves_out_is_refused_by_name():
    with pytest.raises(SetupError, match="ties = 'discard'"):
        Support("It", {**KNOWN.values, "ties": ["war"]}).check(Rules(ties="discard"))


def test_the_oracle_knows_every_value():
    assert [(name, value) for name, value in PLAIN_VALUES if KNOWN.lacks(Rules(**{name: value}))] == []


@pytest.mark.parametrize(("name", "value"), PLAIN_VALUES)
def test_the_strategy_draws_every_value(name, value):
    option, wanted = OPTIONS[name], OPTIONS[name].read(value)

    def is_like(drawn):
        if value in option.words or option.is_switch:
            return drawn == wanted
        return type(drawn) is type(wanted) and drawn not in option.words

    search = settings(derandomize=True, database=None, max_examples=1000, phases=[Phase.generate])
    assert is_like(find(option_values(2)[name], is_like, settings=search))


@pytest.mark.parametrize(("name", "value"), CHANGES)
def test_a_body_a_query_and_a_flag_all_set_it(api, name, value):
    hands, expected = ["9S KH", "10C"], Rules(**{name: value}).to_json()
    assert new_game(api, hands=hands, rules={name: value})["setup"]["rules"] == expected
    file = " / ".join(hands)
    assert ok(api.post("/v1/games", params={name: value}, content=file), 201)["setup"]["rules"] == expected
    flag = [f"--{name.replace('_', '-')}", *[str(value)] * (value is not True)]
    ran = CliRunner().invoke(cli, ["play", "-", "--json", *flag], input=file)
    if value != "chosen":  # which the command refuses
        assert json.loads(ran.stdout)["setup"]["rules"] == expected


def test_a_title_tells_every_value_but_those_that_the_cards_and_the_cut_off_games_tell():
    def told(rules):
        return [fact for fact in rule_facts(rules) if not fact.endswith(" rules")]

    untold = {name for name, value in CHANGES if told(Rules(**{name: value})) == told(Rules())}
    assert untold == {"leftover", "max_turns"}


def test_the_schemas_and_the_form_have_every_option_and_word(api):
    schemas = ok(api.get("/openapi.json"))["components"]["schemas"]
    listed = ok(api.get("/v1/rule-options"))
    form = {option["name"]: option for option in (listed["items"] if isinstance(listed, dict) else listed)}
    assert list(form) == list(OPTIONS)
    for name, option in OPTIONS.items():
        assert [word["value"] for word in form[name]["words"]] == list(option.words)
        for schema in "RulesRequest", "FullRules":
            described = schemas[schema]["properties"][name]
            assert described.pop("description") == option.help
            assert all(f'"{word}"' in json.dumps(described) for word in option.words)


def test_the_manual_has_every_option_word_and_preset():
    words = [*OPTIONS, *PRESETS, *(word for option in OPTIONS.values() for word in option.words)]
    assert set(words) - set(re.findall(r"`([\w-]+)`", MANUAL)) == set()


# Each of these changes the games of these cards, under a fixed pickup.
CARDS, FIXED = "9S 9H KS KH AS AH", {"face_down": 1, "short_hand": "last_card", "pickup": "winner_first"}
HOUSE_RULES = [
    {"ranking": "aces_low"},
    {"ranking": "reversed"},
    {"ranking": "K 9 A"},
    {"suit_order": "CDHS"},
    {"ties": "discard"},
    {"ties": "return"},
    {"face_down": "pips"},
    {"face_down": "pips_less_one"},
    {"pickup": "aside"},
    {"at_limit": "most_cards", "max_turns": 3},
    {"wars_to_win": 1},
    {"score": "(suit == S, value)"},
    {"discard": "face_up and not mine and suit == H"},
    {"pickup": "(-nth, seat)"},
    {"face_down": "wars - 1"},
]
NOT_ANALYSED = {"ties", "pickup", "at_limit", "wars_to_win", "score", "discard"}
HELD = ["AS 9S 9H", "KS KH AH"]


def endings(games):
    """The shares of (status, winner, turns) among games of the oracle."""
    counts = Counter((game.status, game.winner, game.turn) for game in games)
    return {ending: count / counts.total() for ending, count in counts.items()}


def oracle_endings(rules, deals):
    return endings(Oracle(Setup(hands=hands, rules=rules)).finish() for hands in deals)


def every_order_of_the_held_cards():
    first, second = (list(permutations(hand.split())) for hand in HELD)
    return [[one, other] for one in first for other in second]


def wins_and_length(shares):
    ended = {ending: share for ending, share in shares.items() if ending[0] in ("won", "draw")}
    length = (
        sum(turns * share for (*_, turns), share in ended.items()) / sum(ended.values()) if ended else None
    )
    return sum(share for (_, winner, _), share in shares.items() if winner == 1), length


@pytest.mark.parametrize("change", HOUSE_RULES, ids=str)
def test_every_deal_honours_it(change):
    rules = FIXED | change
    result = warroom.simulate(games="all", deck={"cards": CARDS}, rules=rules)
    truth = oracle_endings(rules, ([deck[:3], deck[3:]] for deck in permutations(CARDS.split())))
    assert result.games == (720 if "suit" in str(change) else 90)
    assert (result.wins[0].share, result.turns.mean) == pytest.approx(wins_and_length(truth))


@pytest.mark.parametrize("change", HOUSE_RULES, ids=str)
def test_the_odds_honour_it(change):
    rules = FIXED | change
    odds = warroom.Game(hands=HELD, rules=rules, seed=1).odds("cards")
    wins, length = wins_and_length(oracle_endings(rules, every_order_of_the_held_cards()))
    error = 1e-9 if odds.exact else 4 / math.sqrt(odds.samples)
    assert odds.wins[0].probability == pytest.approx(wins, abs=error / 2)
    if length is None:
        assert odds.turns is None
    else:
        assert odds.turns.mean == pytest.approx(length, abs=1e-9 + error * odds.turns.sd)


@pytest.mark.parametrize("change", HOUSE_RULES, ids=str)
def test_an_analysis_honours_it_or_refuses_it_by_name(change):
    rules, name = FIXED | change, next(iter(change))
    hands = [{"holding": hand, "size": 3} for hand in HELD]
    if name in NOT_ANALYSED or any(Rules(**change).formulas()):
        with pytest.raises(SetupError, match=name) as refusal:
            warroom.solve(hands=hands, rules=rules)
        assert (refusal.value.code, refusal.value.loc) == ("unsupported_rule", ("rules", name))
    else:
        solved = warroom.solve(hands=hands, rules=rules)
        truth = wins_and_length(oracle_endings(rules, every_order_of_the_held_cards()))
        assert (solved.wins[0].probability, solved.turns.mean) == pytest.approx(truth)

    # With nothing left to chance, there is one game, which is simply played.
    solved = warroom.solve(hands=HELD, rules=rules)
    truth = wins_and_length(oracle_endings(rules, [HELD]))
    assert (solved.wins[0].probability, solved.turns and solved.turns.mean) == truth
