"""The library's modules under the names that they had in the first release. New code imports `warroom`."""

import sys
from importlib import import_module
from types import ModuleType
from typing import Any

from warroom import ENGINE_VERSION

__all__ = ["ENGINE_VERSION"]

# Each old module, with the modules of `warroom` that have its names now.
_HOMES = {
    "cards": ["cards"],
    "chain": ["chain"],
    "dealfiles": ["deals.files"],
    "errors": ["errors"],
    "estimates": ["stats.estimates"],
    "game": ["game"],
    "notation": ["notation"],
    "outcomes": ["outcome", "core.rows"],
    "rules": ["rules"],
    "series": ["series.indexed"],
    "series.contrast": ["series.paired"],
    "setup": ["setup", "hands"],
    "simulate": ["series.batches"],
    "structure": [],
    "structure.course": ["odds.course"],
    "structure.every_deal": ["deals.every_deal"],
    "structure.odds": ["odds.chances"],
    "summary": ["stats.summary"],
    "table": ["core.table"],  # for the `Seating` that a `Room` takes
    "tally": ["stats.tally"],
    "turn": ["turn"],
    "warming": ["warming"],
}
_RENAMED = {"Room": "BatchPlayer", "Share": "Allotment"}


class _Moved(ModuleType):
    """An old module. It loads its new homes when a name is first asked of it."""

    def __getattr__(self, name: str) -> Any:
        if name == "__all__" or not name.startswith("_"):
            homes = [
                import_module(f"warroom.{home}")
                for home in _HOMES[self.__name__.removeprefix(f"{__name__}.")]
            ]
            names = {
                key: value for home in homes for key, value in vars(home).items() if not key.startswith("_")
            }
            names |= {old: names[new] for old, new in _RENAMED.items() if new in names}
            if name in (offered := names | {"__all__": list(names)}):
                return offered[name]
        raise AttributeError(f"module {self.__name__!r} has no attribute {name!r}")


for _old in _HOMES:
    _parent, _, _child = f"{__name__}.{_old}".rpartition(".")
    sys.modules[f"{_parent}.{_child}"] = _module = _Moved(f"{_parent}.{_child}")
    setattr(sys.modules[_parent], _child, _module)
