"""The card game War: play it, simulate it, solve it. docs/library.md is the manual.

>>> import warroom
>>> game = warroom.Game(hands=["K 5", "2 9 3"], rules="art-of-war")
>>> print(game.play_turn())
   1  Player 1: K, Player 2: 2. Player 1 takes 2. (3-2)
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from warroom.analysis import Analysis, solve
    from warroom.checking import check, test_cases
    from warroom.comparison import Comparison, compare
    from warroom.errors import SetupError
    from warroom.game import Game
    from warroom.results.games import Turn
    from warroom.setup.cards import Card
    from warroom.setup.decks import Deck
    from warroom.setup.model import Setup
    from warroom.setup.rules import OPTIONS, PRESETS, Rules
    from warroom.simulation import Interrupted, Simulation, simulate

    __version__: str

# Moves when a (setup, seed, index) would give another game; never for speed.
ENGINE_VERSION = 1

# Each name is loaded at its first use, so that `import warroom` takes no time.
_MODULES = {
    "analysis": ("Analysis", "solve"),
    "setup.cards": ("Card",),
    "setup.decks": ("Deck",),
    "checking": ("check", "test_cases"),
    "comparison": ("Comparison", "compare"),
    "errors": ("SetupError",),
    "game": ("Game",),
    "setup.rules": ("OPTIONS", "PRESETS", "Rules"),
    "setup.model": ("Setup",),
    "simulation": ("Interrupted", "Simulation", "simulate"),
    "results.games": ("Turn",),
}
__all__ = [
    "ENGINE_VERSION", "OPTIONS", "PRESETS", "Analysis", "Card", "Comparison", "Deck", "Game", "Interrupted",
    "Rules", "Setup", "SetupError", "Simulation", "Turn", "check", "compare", "simulate", "solve",
    "test_cases",
]  # fmt: skip


def _load(name: str) -> Any:
    if name == "__version__":
        return import_module("importlib.metadata").version("warroom")
    for module, names in _MODULES.items():
        if name in names:
            return getattr(import_module(f"warroom.{module}"), name)
    raise AttributeError(f"module 'warroom' has no attribute {name!r}")


if not TYPE_CHECKING:  # or a type checker would take any name
    __getattr__ = _load


def __dir__() -> list[str]:
    return __all__
