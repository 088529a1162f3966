"""Compiling the engine before it is needed."""

from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from warroom.batch.search import Search
from warroom.batch.sequence import GameSequence
from warroom.checking import test_cases
from warroom.engine.following.one_game import trace_structure
from warroom.engine.jit.cache import cache_folders, digest
from warroom.engine.jit.interpreting import compiled_only
from warroom.engine.jit.linking import link
from warroom.engine.jit.second_core import compile_elsewhere
from warroom.game import Game
from warroom.odds.chances import QUICK, odds
from warroom.setup.decks import Deck
from warroom.setup.model import Setup
from warroom.setup.rules import PRESETS


@compiled_only()
def warm_up(*, everything: bool = False) -> None:
    """Compile, or load, what games and simulations need; with `everything`, chains and odds too."""
    setup = Setup(rules=PRESETS["bataille"].rules)
    Game(setup).play_turn()
    GameSequence(setup).tally(0, 1)
    GameSequence(replace(setup, deck=Deck(suits=20))).tally(0, 1)  # too many cards for a duel
    link()
    if everything:
        tiny = replace(setup, deck=Deck(2))
        for solved_or_sampled in (setup, tiny):
            odds(Game(solved_or_sampled), "cards", effort=QUICK)
        Search.of(columns="cycle").find(GameSequence(tiny, exhaustive=True), 0, 1)
        trace_structure(Game(tiny), 1)
        test_cases(deck=Deck(1))
        with suppress(OSError):  # the cache may be read-only
            _marks()[0].touch()


@compiled_only()
def warm_up_in_the_background() -> None:
    """Compile a classic simulation, and then the rest in another process, which leaves this one the GIL."""
    GameSequence(Setup()).tally(0, 1)
    compile_elsewhere(_warm_everything)
    _warm_everything()


def _warm_everything() -> None:
    warm_up(everything=True)


def is_cached() -> bool:
    """Tell whether an earlier `warm_up` has left the compiled code of everything behind."""
    return any(mark.exists() for mark in _marks())


def _marks() -> list[Path]:
    sources = [path.read_bytes() for path in sorted(Path(__file__).parent.rglob("*.py"))]
    return [folder / f"warm-{digest(*sources)}" for folder in cache_folders()]
