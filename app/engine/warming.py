"""Compiling the engine before it is needed."""

from dataclasses import replace
from pathlib import Path

from app.engine.cards import Deck
from app.engine.game import Game
from app.engine.jit import ENGINE_FOLDER, cache_folder
from app.engine.rules import PRESETS
from app.engine.series import Series
from app.engine.setup import Setup
from app.engine.simulate import tally_games
from app.engine.structure.course import trace_course
from app.engine.structure.odds import QUICK, odds


def warm_up(*, everything: bool = False) -> None:
    """Compile, or load, what games and simulations need; with `everything`, chains and odds too."""
    setup = Setup(rules=PRESETS["bataille"].rules)
    Game(setup).play_turn()
    tally_games(setup, 0, 1)
    tally_games(replace(setup, deck=Deck(suits=8)), 0, 1)  # too many cards for a duel
    if everything:
        tiny = replace(setup, deck=Deck(2))
        Series(tiny, exhaustive=True).tally(0, 1)
        trace_course(Game(tiny), 1)
        for solved_or_sampled in (tiny, setup):
            odds(Game(solved_or_sampled), "cards", effort=QUICK)
    for mark in _marks(everything):
        if mark:
            mark.touch()


def is_cached(*, everything: bool = False) -> bool:
    """Whether an earlier `warm_up` has left its compiled code behind."""
    return all(mark and mark.exists() for mark in _marks(everything))


def _marks(everything: bool) -> list[Path | None]:
    packages = ("duel", "chain", "structure") if everything else ("duel",)
    return [(folder := cache_folder(ENGINE_FOLDER / package)) and folder / "warm" for package in packages]
