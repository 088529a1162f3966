"""A rule set is data. docs/rules.md says what each option means."""

from dataclasses import dataclass
from typing import Literal, NamedTuple, get_args

from warroom.errors import SetupError

ShortHand = Literal["card_stands", "last_card", "shorten", "lose", "draw"]
Pickup = Literal[
    "random",
    "shuffle_in",
    "reshuffle",
    "winner_first",
    "winner_last",
    "seat_order",
    "as_played",
    "last_first",
    "high_first",
    "low_first",
]
WarPlayers = Literal["tied", "all"]
Leftover = Literal["remove", "deal"]
PresetName = Literal["classic", "art-of-war", "bicycle", "bataille", "codingame", "pyanitsa"]

CHANCE_PICKUPS = frozenset({"random", "shuffle_in", "reshuffle"})
MAX_FACE_DOWN = 25
MAX_TURNS = 10_000_000


@dataclass(frozen=True)
class Rules:
    """The defaults are the `classic` preset."""

    face_down: int = 3
    short_hand: ShortHand = "card_stands"
    pickup: Pickup | tuple[Pickup, ...] = "random"
    war_players: WarPlayers = "tied"
    lowest_beats_highest: bool = False
    leftover: Leftover = "remove"
    max_turns: int = 100_000

    def __post_init__(self) -> None:
        _check_range("face_down", self.face_down, 0, MAX_FACE_DOWN)
        _check_range("max_turns", self.max_turns, 1, MAX_TURNS)
        _check_choice("short_hand", self.short_hand, get_args(ShortHand))
        _check_choice("war_players", self.war_players, get_args(WarPlayers))
        _check_choice("leftover", self.leftover, get_args(Leftover))
        for pickup in self.pickups(1):
            _check_choice("pickup", pickup, get_args(Pickup))

    def pickups(self, players: int) -> tuple[Pickup, ...]:
        """Each seat's pickup."""
        return (self.pickup,) * players if isinstance(self.pickup, str) else self.pickup

    @property
    def uses_chance(self) -> bool:
        """Whether anything is left to chance after the deal."""
        return not CHANCE_PICKUPS.isdisjoint(self.pickups(1))


def _check_range(option: str, value: int, least: int, most: int) -> None:
    if not least <= value <= most:
        raise SetupError(f"{option} must be {least} to {most:,}.", "bad_rules", ("rules", option))


def _check_choice(option: str, value: str, choices: tuple[str, ...]) -> None:
    if value not in choices:
        message = f"{option} cannot be {value!r}. Choose from {', '.join(choices)}."
        raise SetupError(message, "bad_rules", ("rules", option))


class Preset(NamedTuple):
    rules: Rules
    description: str


PRESETS: dict[PresetName, Preset] = {
    "classic": Preset(Rules(), "Three cards down, a last card stands, and the pot is picked up at random."),
    "art-of-war": Preset(
        Rules(face_down=1, short_hand="lose", pickup="winner_first", leftover="deal"),
        "Any number of players, one card down, and out when out of cards.",
    ),
    "bicycle": Preset(Rules(face_down=1, short_hand="lose"), "One card down, as on the Bicycle rules page."),
    "bataille": Preset(
        Rules(face_down=0, short_hand="lose", pickup="last_first"),
        "The French game, as Delahaye and Mathieu studied it.",
    ),
    "codingame": Preset(
        Rules(short_hand="draw", pickup="seat_order"), "The CodinGame puzzle. Its PAT is a draw here."
    ),
    "pyanitsa": Preset(
        Rules(face_down=1, short_hand="lose", pickup="seat_order", lowest_beats_highest=True),
        "The Russian game, as programming contests pose it.",
    ),
}
