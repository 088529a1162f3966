"""Hypothesis strategies for setups: small decks with many ties, where the rare rules are common."""

import functools
from collections import Counter
from typing import get_args

from hypothesis import strategies as st

from warroom.setup.cards import Card
from warroom.setup.decks import Deck
from warroom.setup.formulas import CONSTANTS
from warroom.setup.hands import Holding
from warroom.setup.model import Setup
from warroom.setup.requests import MAX_SEED
from warroom.setup.rules import OPTIONS, PickupWord, Rules

# Those that decide. The oracle is told their orders, so they have property tests of their own.
STRATEGIES = ("counter", "chosen")
# Those under which the cards come back into play. They can be mixed.
PICKUPS = tuple(pickup for pickup in get_args(PickupWord) if pickup not in ("aside", *STRATEGIES))
FIXED_PICKUPS = tuple(pickup for pickup in PICKUPS if pickup not in ("random", "shuffle_in", "reshuffle"))
RANKS = ("0", "1", *(Card.standard(value).rank for value in range(2, 16)))


def rarely(default, other):
    return st.sampled_from([False, False, True]).flatmap(lambda odd: other if odd else st.just(default))


@functools.cache
def expressions(facts):
    numbers = st.sampled_from([*map(str, range(-2, 5)), "True", "False", *CONSTANTS])
    forms = [
        *(f"({{}} {sign} {{}})" for sign in ("+", "-", "*", "<", "<=", ">", ">=", "==", "!=", "and", "or")),
        *(
            "-{}",
            "+{}",
            "(not {})",
            "({} // 3)",
            "({} % 2)",
            "({} % 5)",
            "abs({})",
            "min({}, {})",
            "max({}, {}, {})",
        ),
        *("({} if {} else {})", "({} < {} <= {})", "({} in (1, A, -1))", "({} not in (K, 2))"),
        *["shown({})"] * ("high" in facts),
    ]

    def combined(parts):
        return st.builds(str.format, st.sampled_from(forms), parts, parts, parts)

    leaves = st.sampled_from(facts) | st.just("value") | st.sampled_from(facts) | numbers
    return leaves | combined(leaves) | combined(leaves | combined(leaves))


def formulas(name):
    """An option's own recipes, and random formulas of every form."""
    use = OPTIONS[name].formula
    single = expressions(use.facts).map("({})".format)
    tuples = st.lists(expressions(use.facts), min_size=1, max_size=3).map(
        lambda parts: f"({', '.join(parts)},)"
    )
    drawn = st.one_of(st.sampled_from([*use.recipes.values()]), single, *[tuples] * use.may_be_tuple)
    return drawn.filter(lambda text: len(text) <= 200 and text.count("*") < 4).map(OPTIONS[name].read)


@functools.cache
def option_values(players, *, one_in=8):
    """A strategy for each option. test_options.py holds it to every option, and to every word of each.

    A formula is drawn `one_in` so many times, since the kernel plays none.
    """

    def seldom(usual, formula):
        return st.sampled_from(range(one_in)).flatmap(lambda n: formula if n == one_in - 1 else usual)

    def per_seat(pickups):
        return st.tuples(*[seldom(st.sampled_from(pickups), formulas("pickup"))] * players)

    def words(name):
        return st.sampled_from(list(OPTIONS[name].words))

    return {
        "face_down": seldom(
            st.sampled_from([0, 1, 2, 3, 3, 4, 6, 7, 25, *OPTIONS["face_down"].words]), formulas("face_down")
        ),
        "short_hand": words("short_hand"),
        "pickup": st.integers(0, 5).flatmap(
            lambda kind: {4: per_seat(PICKUPS), 5: per_seat(FIXED_PICKUPS)}.get(
                kind, seldom(st.sampled_from([*PICKUPS, "aside"]), formulas("pickup"))
            )
        ),
        "war_players": words("war_players"),
        "lowest_beats_highest": st.booleans(),
        "leftover": words("leftover"),
        "max_turns": st.integers(1, 40) | st.just(300),
        "at_limit": rarely("unfinished", words("at_limit")),
        "wars_to_win": rarely(None, st.integers(1, 4)),
        "ties": rarely("war", words("ties")),
        "ranking": rarely("aces_high", words("ranking") | st.permutations(RANKS).map(tuple)),
        "suit_order": rarely(None, st.permutations("SHDC").map("".join)),
        "score": seldom(st.none(), formulas("score")),
        "discard": seldom(st.none(), formulas("discard")),
        "futures": st.integers(1, 4),
    }


@st.composite
def rule_sets(draw, players, *, suited=False, within=None, one_in=8):
    """`suited` says that every card has a suit. What `within` does not support is left at its default."""
    options = {name: draw(values) for name, values in option_values(players, one_in=one_in).items()}
    if not suited or options["lowest_beats_highest"]:
        del options["suit_order"]
    if options["score"]:
        options |= {"suit_order": None, "lowest_beats_highest": False, "ranking": "aces_high"}
    lacking = within.lacks(Rules(**options)) if within else ()
    return Rules(**{name: value for name, value in options.items() if name not in lacking})


@st.composite
def setups(draw, players=(2, 2, 2, 3, 3, 4, 5, 6, 9), within=None, one_in=8):
    count = draw(st.sampled_from(players))
    deck = draw(
        st.builds(Deck, st.integers(1, 13), st.integers(1, 6), st.integers(0, 2)).filter(
            lambda deck: deck.size >= count + 2
        )
    )
    hands, kind = None, draw(st.sampled_from(["shuffled", "shuffled", "listed", "given", "holding"]))
    match kind:
        case "listed":
            deck = Deck(cards=(draw(st.lists(st.sampled_from(deck.cards()), min_size=count, max_size=20))))
        case "given":
            hand = st.lists(st.builds(Card.integer, st.integers(0, 3)), max_size=8).map(tuple)
            hands = draw(st.tuples(*[hand] * count).filter(lambda hands: Counter(map(bool, hands))[True] > 1))
        case "holding":
            hands = (Holding((deck.cards()[-1],), draw(st.integers(1, 3))), *["rest"] * (count - 1))
    rules = draw(rule_sets(count, suited=kind != "given", within=within, one_in=one_in))
    return Setup(count, deck, rules, hands, draw(st.integers(0, MAX_SEED)))
