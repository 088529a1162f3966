"""The rule sets that lie near a given one."""

from collections.abc import Iterable, Sequence
from dataclasses import replace

from warroom.errors import SetupError
from warroom.results.base import Json
from warroom.setup.cards import Card
from warroom.setup.formulas import Formula
from warroom.setup.options import ANY, Support
from warroom.setup.pickups import Pickup
from warroom.setup.ranking import CardOrder
from warroom.setup.rules import OPTIONS, Rules

_PICKUPS = [word for word in OPTIONS["pickup"].words if word not in ("counter", "chosen")]
SUPPORTED = Support("A test of a program", dict.fromkeys(OPTIONS, ANY) | {"pickup": [*_PICKUPS, Formula]})


def single_changes(rules: Rules, face_downs: Iterable[int]) -> list[Json]:
    """List each change of one option to a word that uses no chance, these numbers, or an example pickup."""
    values: dict[str, list[object]] = {name: [*option.words] for name, option in OPTIONS.items()}
    values["face_down"][:0] = face_downs
    values["pickup"] = [word for word in _PICKUPS if not Pickup.of(word).uses_chance]
    values["pickup"] += map(OPTIONS["pickup"].read, OPTIONS["pickup"].examples)
    values["lowest_beats_highest"] = [False, True]
    del values["leftover"]  # it has no say once the cards are dealt
    return [{name: value} for name in values for value in values[name] if value != getattr(rules, name)]


def upset_in_deck(rules: Rules, cards: Sequence[Card]) -> Json:
    """Give the changes by which the lowest of all these cards beats the highest, whichever a deal holds."""
    order = CardOrder(cards, rules.ranking, None, by_suit=False)
    return {"lowest_beats_highest": True, "ranking": [card.rank for card in order.cards]}


def changed(rules: Rules, changes: Json) -> Rules | None:
    """Give the rules with these changes, or None if they do not go together."""
    try:
        return replace(rules, **changes)
    except SetupError:
        return None
