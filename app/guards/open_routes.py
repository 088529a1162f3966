"""What a caller without full rights may ask for. A route that is not listed here is closed to them."""

import re
from enum import Enum, auto
from typing import NamedTuple


class Access(Enum):
    # Whoever has the link, to a room or a card, even where guests are off.
    LINK = auto()
    # Any guest. Where guests are off, anyone for the game of a room.
    GUESTS_AND_LINK = auto()
    GUESTS = auto()
    # Any guest, if a guest made the game or job.
    GUESTS_OWN = auto()


class OpenRoute(NamedTuple):
    access: Access
    # Which of an address's queues it waits in: a key of `Limits.requests`.
    queue: str = "quick"


_JOBS = ("/v1/simulations", "/v1/comparisons", "/v1/analyses")
_GUESTS, _GUESTS_SLOW = OpenRoute(Access.GUESTS), OpenRoute(Access.GUESTS, "slow")
_GAME, _GAME_SLOW = OpenRoute(Access.GUESTS_AND_LINK), OpenRoute(Access.GUESTS_AND_LINK, "slow")

# By method and path, as the OpenAPI document writes them.
OPEN_ROUTES: dict[str, OpenRoute] = {
    "GET /v1/rooms/{id}": OpenRoute(Access.LINK),
    "GET /v1/rooms/{id}/events": OpenRoute(Access.LINK),
    "POST /v1/rooms/{id}/flips": OpenRoute(Access.LINK),
    "GET /v1/rooms/{id}/seat": OpenRoute(Access.LINK),
    "POST /v1/rooms/{id}/rematch": OpenRoute(Access.LINK, "slow"),
    "GET /v1/cards/{card}.png": OpenRoute(Access.LINK, "slow"),
    "POST /v1/rooms": _GUESTS,
    "POST /v1/rooms/qr-code": _GUESTS_SLOW,
    "GET /v1/presets": _GUESTS,
    "GET /v1/rule-options": _GUESTS,
    "POST /v1/state-space": _GUESTS_SLOW,
    "POST /v1/test-cases": _GUESTS_SLOW,
    "POST /v1/checks": _GUESTS_SLOW,
    "POST /v1/games": _GUESTS,
    "POST /v1/games/{id}/turns": OpenRoute(Access.GUESTS_OWN),
    "GET /v1/games/{id}": _GAME,
    "GET /v1/games/{id}/turns": _GAME,
    "GET /v1/games/{id}/turns.csv": _GAME,
    "GET /v1/games/{id}/odds": _GAME_SLOW,
    "GET /v1/games/{id}/odds/history": _GAME_SLOW,
    "GET /v1/games/{id}/structure": _GAME_SLOW,
    "GET /v1/games/{id}/charts/{name}.{format}": _GAME_SLOW,
    **{f"POST {jobs}": _GUESTS for jobs in _JOBS},
    **{f"GET {jobs}/{{id}}": _GUESTS for jobs in _JOBS},
    **{f"GET {jobs}/{{id}}/events": _GUESTS for jobs in _JOBS},
    **{f"POST {jobs}/{{id}}/cancel": OpenRoute(Access.GUESTS_OWN) for jobs in _JOBS},
    "GET /v1/simulations/{id}/histogram": _GUESTS,
    "GET /v1/simulations/{id}/histogram.csv": _GUESTS,
    "GET /v1/simulations/{id}/structure": _GUESTS_SLOW,
    "GET /v1/simulations/{id}/charts/{name}.{format}": _GUESTS_SLOW,
    "GET /v1/simulations/{id}/games": OpenRoute(Access.GUESTS, "exports"),
    "POST /v1/simulations/{id}/games/{index}/replay": _GUESTS,
    "GET /v1/comparisons/{id}/charts/{name}.{format}": _GUESTS_SLOW,
    "GET /v1/comparisons/{id}/table.csv": _GUESTS,
    "POST /v1/comparisons/{id}/variants/{n}/games/{index}/replay": _GUESTS,
    **{f"GET /v1/analyses/{{id}}/graph.{format}": _GUESTS_SLOW for format in ("json", "dot", "svg")},
}

_PATTERNS = [
    (re.compile("[^/]+".join(map(re.escape, re.split("{.*?}", name)))), route)
    for name, route in OPEN_ROUTES.items()
]


def find_open_route(method: str, path: str) -> OpenRoute | None:
    asked = f"{method} {path}"
    return next((route for pattern, route in _PATTERNS if pattern.fullmatch(asked)), None)
