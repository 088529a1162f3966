"""The house rules: every option, declared once, and the presets. docs/rules.md explains them."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, fields, replace
from typing import TYPE_CHECKING, Annotated, Any, Literal, NamedTuple, Self

from pydantic import BeforeValidator, Field, create_model
from pydantic_core import from_json, to_json

from warroom.errors import SetupError, quoted, refusal
from warroom.setup.cards import Card
from warroom.setup.formulas import OF_A_CARD_IN_A_POT, OF_A_COMPARED_CARD, OF_A_WAR, Formula
from warroom.setup.options import FormulaUse, FreeForm, Option, Word
from warroom.setup.pickups import Pickup
from warroom.setup.ranking import RANKING_WORDS, Ranking, read_ranking, read_suit_order
from warroom.setup.validation import OBJECT, TEXT, Input, by_shape, check

ShortHand = Literal["card_stands", "last_card", "shorten", "lose", "draw"]
PickupWord = Literal[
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
    "aside",
    "counter",
    "chosen",
]
WarPlayers = Literal["tied", "all"]
Leftover = Literal["remove", "deal"]
Ties = Literal["war", "discard", "return"]
AtLimit = Literal["unfinished", "most_cards"]
PresetName = Literal[
    "classic", "art-of-war", "bicycle", "bataille", "codingame", "pyanitsa", "razboi", "one-pass"
]

MAX_FACE_DOWN = 25
MAX_TURNS = 10_000_000
MAX_FUTURES = 1_024

_PIPS = {"J": 10, "Q": 10, "K": 10, "A": 11, "JOKER": 11}


class DefaultLimit(int):
    """A `max_turns` that nobody chose. Each setup works it out anew for its own cards."""

    @classmethod
    def of(cls, *, cards: int) -> Self:
        # The longest games are of distinct cards, and last cards² / 4 turns on average.
        return cls(min(max(4 * cards**2, 100_000), MAX_TURNS))


def _option(default: object, **about: Any) -> Any:
    return field(default=default, metadata={"option": Option(default=default, **about)})


@dataclass(frozen=True)
class Rules:
    """A set of house rules. The defaults are the `classic` preset.

    >>> Rules.of({"preset": "bicycle", "face_down": 2}).short_hand
    'lose'
    """

    # Stored setups may lack an option, so a new one's default must be the game as it was played before.
    face_down: int | Literal["pips", "pips_less_one"] | Formula = _option(
        3,
        label="Cards face down in a war",
        help="How many cards each fighter burns in a war. `pips`: as many as the tied card counts, where J, "
        "Q and K count ten and an ace eleven. `pips_less_one`: one fewer. Or a formula.",
        says="{face_down} face down",
        bounds=(0, MAX_FACE_DOWN),
        words={
            "pips": Word("As many as the tied card counts", "as many face down as the tied card counts"),
            "pips_less_one": Word("One fewer than the tied card counts", "wars as long as the tied card"),
        },
        formula=FormulaUse(OF_A_WAR, {"Each war is longer than the last": "wars"}),
        in_every_title=True,
        common=True,
    )
    short_hand: ShortHand = _option(
        "card_stands",
        label="With too few cards for a war",
        help="What becomes of a fighter with too few cards for a war. `last_card`: the last is shown. "
        "`card_stands`: the same, and with none left the card last shown counts again. "
        "`shorten`: all burn fewer. `lose`: they drop out. `draw`: the game is drawn.",
        words={
            "card_stands": Word("Your last card stands", "a last card stands"),
            "last_card": Word("You show your last card", "a short hand shows its last card"),
            "shorten": Word("Everyone lays fewer", "wars shorten to fit"),
            "lose": Word("You lose", "a short hand loses"),
            "draw": Word("The game is a draw", "a short hand draws"),
        },
        in_every_title=True,
        common=True,
    )
    pickup: PickupWord | Formula | tuple[PickupWord | Formula, ...] = _option(
        "random",
        label="Picking up the pot",
        help="How the winner takes the pot, for all seats or as a list with one per seat. By chance: "
        "under the hand in `random` order, slid into it (`shuffle_in`), or onto a pile that is shuffled "
        "when needed (`reshuffle`). `aside` puts it on a pile that is never played, and the most cards win. "
        "A card `counter` picks the order that looks best, and a person or a program picks a `chosen` one. "
        "The others are fixed orders, under which a game may cycle. So is a formula, which gives each "
        "card its place, lowest first.",
        says="{pickup} pickup",
        words={
            "random": Word("Under the hand, in any order"),
            "shuffle_in": Word("Shuffled into the hand"),
            "reshuffle": Word("Onto a pile, shuffled later"),
            "winner_first": Word("Winner’s cards first"),
            "winner_last": Word("Winner’s cards last"),
            "seat_order": Word("In seat order"),
            "as_played": Word("As they were played"),
            "last_first": Word("Last cards first"),
            "high_first": Word("High cards first"),
            "low_first": Word("Low cards first"),
            "aside": Word("Put aside: one pass, then count", "one pass, then count"),
            "counter": Word("As a card counter thinks best"),
            "chosen": Word("In the order that the player chooses"),
        },
        formula=FormulaUse(
            OF_A_CARD_IN_A_POT,
            {
                "The latest battle first, and in it the winner’s cards": "(-battle, not mine)",
                "From the top of each stack in turn, the winner’s first": "(-nth, not mine)",
                "The whole pile turned over": "(-battle, -face_up, -seat, -nth)",
            },
            may_be_tuple=True,
        ),
        per_seat=True,
        in_every_title=True,
        common=True,
    )
    war_players: WarPlayers = _option(
        "tied",
        label="Who fights a war",
        help="Who fights a war: the `tied` leaders, or `all` whose cards were compared.",
        words={"tied": Word("Those who tied"), "all": Word("Everyone", "everyone fights a war")},
    )
    lowest_beats_highest: bool = _option(
        False,
        label="The lowest card beats the highest",
        help="Whether the lowest value of the deck beats the highest.",
        says="lowest beats highest",
    )
    leftover: Leftover = _option(
        "remove",
        label="Cards left over in the deal",
        help="Cards that do not deal evenly: `remove` them, or `deal` them to the first seats.",
        words={"remove": Word("Put aside"), "deal": Word("Dealt anyway")},
    )
    max_turns: int = _option(
        DefaultLimit.of(cards=52),
        label="Stop at turn",
        help="The turn at which a game that has not ended stops. `at_limit` says what becomes of it. "
        "The default is 4 × cards², from 100,000 to 10,000,000.",
        bounds=(1, MAX_TURNS),
        common=True,
    )
    at_limit: AtLimit = _option(
        "unfinished",
        label="When time is up",
        help="What becomes of a game at turn `max_turns`: it is left `unfinished`, with the status "
        "`turn_limit`, or whoever holds the `most_cards` wins.",
        words={
            "unfinished": Word("The game is left unfinished"),
            "most_cards": Word("Most cards wins", "most cards wins at turn {max_turns}"),
        },
        common=True,
        aliases=("time_limit",),
    )
    wars_to_win: int | None = _option(
        None,
        label="Wars that win the game",
        help="The game is won by the first player to take the pot of this many turns with a war in them.",
        says="wars to win: {wars_to_win}",
        bounds=(1, 1_000),
    )
    ties: Ties = _option(
        "war",
        label="When cards tie",
        help="What a tie leads to: a `war`; or the cards shown leave the game (`discard`); or each player "
        "takes their own back (`return`), under which most games never end.",
        words={
            "war": Word("There is a war"),
            "discard": Word("They are thrown away", "ties are thrown away"),
            "return": Word("They are taken back (most games never end)", "ties are taken back"),
        },
    )
    ranking: Ranking = _option(
        "aces_high",
        label="The order of the cards",
        help="Which cards beat which: `aces_high`, `aces_low`, `reversed` (the lowest wins), or a list of "
        "ranks, lowest first, that names every value in the deck.",
        says="ranked {ranking}",
        words=RANKING_WORDS,
        free_form=FreeForm(read_ranking, "9 J Q K 10 A", takes_list=True),
        aliases=("lowest_wins", "low_wins", "ace_low", "ace_high", "order", "card_order"),
    )
    suit_order: str | None = _option(
        None,
        label="Suits that break a tie, lowest first",
        help="The four suits, lowest first, such as `CDHS`. Between equal values, the later suit wins.",
        says="suits rank {suit_order}",
        free_form=FreeForm(read_suit_order, "CDHS"),
    )
    score: Formula | None = _option(
        None,
        label="A card’s strength",
        help="A formula for the strength of each card that is compared. The highest leads; equal ones tie.",
        formula=FormulaUse(
            OF_A_COMPARED_CARD,
            {
                "All face cards are equal": "10 if J <= value <= K else value",
                "A two beats an ace": "A + 2 if value == 2 and shown(A) else value",
                "Spades are trumps": "(suit == S, value)",
                "In a war the lower card wins": "-value if wars else value",
            },
            may_be_tuple=True,
        ),
        aliases=("trump", "trumps"),
    )
    discard: Formula | None = _option(
        None,
        label="Cards that leave the game",
        help="A formula for each card of a pot that is taken: whether it leaves the game instead.",
        formula=FormulaUse(
            OF_A_CARD_IN_A_POT,
            {"A card that is beaten by just one rank is out": "face_up and value == high - 1"},
        ),
    )
    futures: int = _option(
        32,
        label="Futures that a card counter imagines",
        help="How many tables a `counter` imagines for each pot. With more it plays better, and more slowly.",
        says="futures: {futures}",
        bounds=(1, MAX_FUTURES),
    )

    def __post_init__(self) -> None:
        for name, option in OPTIONS.items():
            if (value := getattr(self, name)) is not option.default and not isinstance(value, DefaultLimit):
                object.__setattr__(self, name, option.read(value))
        if "aside" in (pickups := set(self.pickups(1))) and len(pickups) > 1:
            raise refusal(("rules", "pickup"), "can be aside for all seats or for none.", "bad_rules")
        if self.suit_order and self.lowest_beats_highest:
            complaint = "cannot go with lowest_beats_highest. Leave one of them out."
            raise refusal(("rules", "suit_order"), complaint, "bad_rules")
        if self.score and self.has_counter:
            complaint = "cannot go with the pickup counter, which values a card by its rank."
            raise refusal(("rules", "score"), complaint, "unsupported_rule")
        for other in ("suit_order", "lowest_beats_highest", "ranking"):
            if self.score and getattr(self, other) != OPTIONS[other].default:
                complaint = f"cannot go with {other}. Put that rule in the formula, or leave one of them out."
                raise refusal(("rules", "score"), complaint, "bad_rules")

    @classmethod
    def of(cls, given: "RulesLike | None", base: "Rules | None" = None) -> "Rules":
        """Read rules as the API takes them: a preset's name, or a dict of options.

        The options lie over the `preset` that they name, or else over `base`, or else over `classic`.
        """
        if isinstance(given, Rules):
            return given
        asked = check({} if given is None else given, RulesOrPreset, ("rules",))
        options: dict[str, Any] = (
            {"preset": asked} if isinstance(asked, str) else asked.model_dump(exclude_unset=True)
        )
        if (preset := options.pop("preset", None)) is not None:
            base = PRESETS[preset].rules
        changes = {name: v for name, v in options.items() if v is not None or OPTIONS[name].can_be_off}
        return replace(base or cls(), **changes)

    def to_json(self) -> dict[str, Any]:
        """Give every option, as the API shows it."""
        options: dict[str, Any] = from_json(to_json(vars(self)))
        return options

    def to_input(self) -> dict[str, Any]:
        return {name: value for name, value in vars(self).items() if not isinstance(value, DefaultLimit)}

    def pickups(self, players: int) -> tuple[PickupWord | Formula, ...]:
        """Give each seat's pickup."""
        return (self.pickup,) * players if isinstance(self.pickup, str) else self.pickup

    def face_down_after(self, tied: Card) -> int:
        """Give how many cards each fighter burns after a tie of this card; for a formula, the most."""
        if isinstance(self.face_down, Formula):
            return MAX_FACE_DOWN
        if isinstance(self.face_down, int):
            return self.face_down
        pips = _PIPS.get(tied.rank, min(tied.value, MAX_FACE_DOWN))
        return pips if self.face_down == "pips" else max(pips - 1, 0)

    def formulas(self) -> Iterator[tuple[str, Formula]]:
        """List the formulas among these rules, each with the name of its option."""
        for name in _TAKING_FORMULAS:
            value = getattr(self, name)
            for each in value if isinstance(value, tuple) else [value]:
                if isinstance(each, Formula):
                    yield name, each

    def names_any(self, *facts: str) -> bool:
        """Tell whether some formula uses one of these facts."""
        return any(not formula.names.isdisjoint(facts) for _, formula in self.formulas())

    @property
    def has_counter(self) -> bool:
        return "counter" in self.pickups(1)

    @property
    def uses_chance(self) -> bool:
        """Whether anything is left to chance, or to a player's choice, after the deal."""
        return any(Pickup.of(each).uses_chance for each in self.pickups(1))

    @property
    def has_chooser(self) -> bool:
        return "chosen" in self.pickups(1)

    def refuse_chooser(self, who: str) -> None:
        """Refuse the pickup `chosen` where there is nobody to ask."""
        if self.has_chooser:
            advice = "Somebody must choose each order, in the library's Game, a stored game or a room."
            message = f"{who} cannot follow the rule pickup = 'chosen'. {advice}"
            raise SetupError(message, "unsupported_rule", ("rules", "pickup"))

    @property
    def turns_pots_up(self) -> bool:
        """Whether everybody sees all the cards of a pot as it is taken."""
        return self.has_chooser or self.has_counter

    @property
    def may_cycle(self) -> bool:
        """Whether a position that comes back proves that the game never ends."""
        return not self.uses_chance and self.at_limit == "unfinished"


RulesLike = Rules | Input | str | Mapping[str, Any]

OPTIONS: dict[str, Option] = {
    each.name: replace(each.metadata["option"], name=each.name) for each in fields(Rules)
}
_TAKING_FORMULAS = [name for name, option in OPTIONS.items() if option.formula]
# Words that are no option, each with the option that someone who writes it as one is looking for.
ALIASES = {word: name for name, option in OPTIONS.items() for word in (*option.words, *option.aliases)}

ABOUT_PRESET = "The rule set that the other options lie over. The default is `classic`."

if TYPE_CHECKING:  # a type checker cannot see fields that are made at run time

    class RulesRequest(Input): ...

else:
    RulesRequest = create_model(
        "RulesRequest",
        __base__=Input,
        __doc__="House rules. An option that is left out is as in the preset.",
        preset=(PresetName | None, Field(default=None, description=ABOUT_PRESET)),
        **{name: (o.type | None, Field(default=None, description=o.help)) for name, o in OPTIONS.items()},
    )
RulesRequest.aliases = ALIASES


def _no_rule_option(word: str) -> str:
    if word in ALIASES:
        raise ValueError(f"cannot be {quoted(word)}. That belongs to the rule option {ALIASES[word]!r}")
    return word


RulesOrPreset = Annotated[
    Annotated[PresetName, BeforeValidator(_no_rule_option), TEXT] | Annotated[RulesRequest, OBJECT],
    by_shape("the name of a preset or an object of options"),
]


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
    "razboi": Preset(
        Rules(face_down="pips_less_one", short_hand="shorten"),
        "The Romanian game, where a war takes as many cards as the tied card counts.",
    ),
    "one-pass": Preset(
        Rules(face_down=0, short_hand="last_card", pickup="aside"),
        "Once through the hands, and then the most cards win.",
    ),
}
