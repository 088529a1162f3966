"""A program that was written against the first release finds its names where they were.

cases/released-members.json has, from that release's source, the members of each class and the parameters
of everything that can be called. `name=` has a default, and those after `*` are given by keyword.
"""

import inspect
import json
import re
from importlib import import_module
from pathlib import Path

import pytest

from tests.support.calls import load_cases

LINES = (Path(__file__).parent / "cases/released-names.txt").read_text(encoding="utf-8").splitlines()
NAMES = {module: names.split() for module, names in (line.split(":") for line in LINES if line[0] != "#")}
MEMBERS = load_cases("released-members.json")


def has_member(owner, name):
    declared = {field for base in owner.__mro__ for field in inspect.get_annotations(base)}
    return hasattr(owner, name) or name in declared or re.search(rf"self\.{name}\b", inspect.getsource(owner))


def assert_takes(function, released, name):
    now = {n: each for n, each in inspect.signature(function).parameters.items() if n != "self"}
    by_place, _, by_keyword = released.partition("*")
    places = [each.rstrip("=") for each in by_place.split()]
    assert [n for n, each in now.items() if each.kind is each.POSITIONAL_OR_KEYWORD][
        : len(places)
    ] == places, name
    then = [*by_place.split(), *by_keyword.split()]
    assert {each.rstrip("=") for each in then} <= set(now), name
    required = {
        n for n, each in now.items() if each.default is each.empty and each.kind is not each.VAR_KEYWORD
    }
    assert required <= set(then), name


@pytest.mark.parametrize("module", NAMES)
def test_each_name_has_its_members_and_parameters(module):
    old = import_module(module)
    assert [name for name in NAMES[module] if not hasattr(old, name)] == []
    for path, parameters in MEMBERS.get(module, {}).items():
        name, _, member = path.partition(".")
        found = getattr(old, name)
        assert not member or has_member(found, member), path
        # The commands are called with their flags, which tests/commands has.
        if parameters is not None and module != "app.cli":
            assert_takes(getattr(found, member) if member else found, parameters, path)


def test_the_released_example_plays_its_game():
    from app.engine.game import Game
    from app.engine.rules import Rules
    from app.engine.setup import Setup
    from app.engine.simulate import play_games

    setup = Setup(players=3, rules=Rules(face_down=1), seed=7)
    turns = play_games(setup, 0, 1000).rows["turns"]
    assert Game(setup, int(turns.argmax())).advance() == turns.max()


def test_the_released_parts_fit_together():
    from app.engine.cards import Deck
    from app.engine.dealfiles import read_deal
    from app.engine.game import Game
    from app.engine.notation import read_hands
    from app.engine.rules import PRESETS
    from app.engine.series import Series
    from app.engine.series.contrast import differences, dump_sides, load_sides, play_sides
    from app.engine.setup import Holding, Setup
    from app.engine.simulate import Room, shuffled_deals, tally_games
    from app.engine.structure.course import trace_course
    from app.engine.structure.every_deal import count_deals
    from app.engine.structure.odds import odds
    from app.engine.summary import summarise
    from app.engine.table import Seating
    from app.engine.tally import Tally

    from app.engine import chain

    rules, hands = PRESETS["art-of-war"].rules, read_hands(["K 5", "2 9 3"])
    game = Game(Setup(2, Deck(), rules, read_deal(b"K 5\n2 9 3").hands))
    assert game.setup.hands == tuple(hands)
    assert odds(game, "order")["outcomes"]["cycle"] == {"probability": 1.0}
    assert trace_course(game, 6).turn == 6
    assert Setup(hands=(Holding(hands[0], 26), "rest")).shares[0].drawn == 24

    setup = Setup(deck=Deck(3, 2), rules=rules)
    tally = Room(Seating.of(setup), 0).tally(shuffled_deals(setup), 0, 50)
    assert tally == tally_games(setup, 0, 50) == Tally.from_json(json.loads(json.dumps(tally.to_json())))
    every = Series(setup, True).tally(0, count_deals(setup))
    exact = summarise(every, players=2, seconds_per_turn=3, final=True, exact=True)
    assert chain.solve(setup).mean == pytest.approx(exact["turns"]["mean"])
    start = chain.Start.of(setup)
    assert chain.solve_chain(chain.build(start, chain.Budget(), lambda *_: None), lambda _: None).states
    sides = load_sides(dump_sides(play_sides([Series(setup)] * 2, 0, 50)))
    assert differences(sides)[0]["mean_turns"]["value"] == 0
    solved = chain.solve_position(rules, (2, 3), [[3], [2]], [[], []], know_order=True, max_states=100)
    assert solved.wins == (1.0, 0.0)
