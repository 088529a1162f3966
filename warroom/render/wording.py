"""Setups, counts and shares in words, for charts, reports and the command line."""

from dataclasses import replace
from math import floor

from warroom.batch.played import PlayedGames
from warroom.deals.every_deal import equally_likely
from warroom.setup.cards import written
from warroom.setup.model import Setup
from warroom.setup.options import Option
from warroom.setup.rules import OPTIONS, PRESETS, Rules

# The ways in which a game can have no winner.
UNWON = {"draw": "Draw", "cycle": "Never ends", "turn_limit": "Cut off"}
_MOST_CARDS_NAMED = 8
_MOST_HANDS_NAMED = 3


def counted(count: int, thing: str) -> str:
    return f"{count:,} {thing}{'' if count == 1 else 's'}"


def percent(share: float) -> str:
    """Write a share as a percentage, never rounded to none or all."""
    if 0 < share < 0.0001:
        return "<0.01%"
    if 0.9995 <= share < 1:
        return ">99.9%"
    return f"{share:.{0 if share in (0, 1) else 2 if share < 0.01 else 1}%}"


def at_least(bound: float) -> str:
    """Write a lower bound, rounded down so that it still holds."""
    return f"at least {floor(bound * 10) / 10:,.1f}"


def setup_facts(setup: Setup, *, with_cards: bool = True) -> list[str]:
    """Describe a setup as short phrases: its players, cards, hands and rules."""
    return [counted(setup.players, "player"), *_card_facts(setup) * with_cards, *rule_facts(setup.rules)]


def which_games(played: PlayedGames) -> str:
    games = counted(played.tally.games, "game")
    if not played.exhaustive:
        return games
    if played.listed:
        return "The first " * bool(played.unplayed) + counted(played.tally.games, "listed deal")
    if not equally_likely(played.setup):
        return f"{games} from deals that are not equally likely, so no true chances"
    return f"The first {games} in order, no random sample" if played.unplayed else f"Every deal, {games}"


def played_facts(*runs: PlayedGames) -> list[str]:
    """Say which games were played, and then what the setups of all these runs have in common."""
    facts = [setup_facts(run.setup, with_cards=not run.listed) for run in runs]
    limits = {run.setup.rules.max_turns for run in runs}
    if len(limits) == 1 and any(run.count("turn_limit") for run in runs):
        facts = [[*each, f"cut off at turn {min(limits):,}"] for each in facts]
    shared = [fact for fact in facts[0] if all(fact in others for others in facts)]
    unlikely = (run for run in runs if run.exhaustive and not run.listed and not equally_likely(run.setup))
    return [which_games(next(unlikely, runs[0])) + " each" * (len(runs) > 1), *shared]


def describe(setup: Setup) -> str:
    """Describe a setup, with its seed, in one line."""
    return ", ".join([*setup_facts(setup), f"seed {setup.seed}"])


def _card_facts(setup: Setup) -> list[str]:
    deck, dealt = setup.deck, setup.dealt
    if not setup.stock:
        return [f"{dealt:,} given cards"]
    cards = f"{deck.size:,} cards"
    if deck.ranks is None:
        cards = (
            f"a deck of {written(deck.cards())}"
            if deck.size <= _MOST_CARDS_NAMED
            else f"{deck.size:,} listed cards"
        )
    elif deck.ranks == deck.size:
        cards = f"{deck.size:,} distinct cards"
    else:
        cards += f" of {counted(deck.ranks, 'rank')}" * ((deck.ranks, deck.suits) != (13, 4))
        cards += f" with {counted(deck.jokers or 0, 'joker')}" * bool(deck.jokers)
    return [cards, *[f"{deck.size - dealt:,} left out"] * (dealt < deck.size), *_hand_facts(setup)]


def _hand_facts(setup: Setup) -> list[str]:
    facts = []
    for seat, (hand, share) in enumerate(zip(setup.hands or (), setup.shares, strict=False), 1):
        if hand != "rest":
            few = 0 < len(share.named) <= _MOST_CARDS_NAMED
            named = written(share.named) if few else counted(len(share.named), "given card")
            cards = f"{named} and {share.drawn or 'no'} more" if share.named else counted(share.drawn, "card")
            facts.append(f"seat {seat} dealt {cards}")
    return facts if len(facts) <= _MOST_HANDS_NAMED else [f"{len(facts)} hands partly given"]


def rule_facts(rules: Rules) -> list[str]:
    """Describe rules as short phrases: the preset that they are, if any, and the options that matter."""
    unlimited = replace(rules, max_turns=Rules.max_turns)
    values = {name: _written(OPTIONS[name], value) for name, value in vars(rules).items()}
    facts = [f"{name} rules" for name, preset in PRESETS.items() if preset.rules == unlimited]
    for name, option in OPTIONS.items():
        value = getattr(rules, name)
        if name in dict(rules.formulas()):
            facts.append(f"{name}: {values[name]}")
        elif option.in_every_title or value != option.default:
            word = option.words.get(values[name])
            facts.append(((word and word.says) or option.says).format_map(values))
    return list(filter(None, facts))


def _written(option: Option, value: object) -> str:
    if not isinstance(value, tuple):
        return f"{value:,}" if isinstance(value, int) else str(value)
    if option.per_seat:
        words = list(dict.fromkeys(value))
        return " / ".join(words) if len(words) <= 3 else "mixed"
    return " ".join(value if len(value) <= 15 else (*value[:3], "…", *value[-3:]))
