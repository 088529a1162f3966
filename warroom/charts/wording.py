"""The words on a chart."""

from dataclasses import replace

from warroom.rules import PRESETS, Rules
from warroom.setup import Setup

_SHORT_HANDS = {
    "card_stands": "a last card stands",
    "last_card": "a short hand shows its last card",
    "shorten": "wars shorten to fit",
    "lose": "a short hand loses",
    "draw": "a short hand draws",
}


def counted(count: int, thing: str) -> str:
    return f"{count:,} {thing}{'' if count == 1 else 's'}"


def percent(share: float) -> str:
    """Never rounds to none or all."""
    if 0 < share < 0.0001:
        return "<0.01%"
    if 0.9995 <= share < 1:
        return ">99.9%"
    return f"{share:.{0 if share in (0, 1) else 2 if share < 0.01 else 1}%}"


def setup_facts(setup: Setup) -> list[str]:
    return [counted(setup.players, "player"), *_card_facts(setup), *_rule_facts(setup.rules)]


def _card_facts(setup: Setup) -> list[str]:
    deck, dealt = setup.deck, setup.dealt
    if not setup.stock:
        return [f"{dealt:,} given cards"]
    facts = [f"{deck.size:,} cards"]
    if deck.ranks == deck.size:
        facts[0] = f"{deck.size:,} distinct cards"
    elif (deck.ranks, deck.suits) != (13, 4):
        facts[0] += f" of {counted(deck.ranks, 'rank')}"
    if deck.jokers:
        facts[0] += f" with {counted(deck.jokers, 'joker')}"
    if dealt < deck.size:
        facts.append(f"{deck.size - dealt:,} left out")
    if any(share.named for share in setup.shares):
        facts.append("hands partly given")
    return facts


def _rule_facts(rules: Rules) -> list[str]:
    pickups = list(dict.fromkeys(rules.pickups(1)))
    unlimited = replace(rules, max_turns=Rules.max_turns)
    return [
        *(f"{name} rules" for name, preset in PRESETS.items() if preset.rules == unlimited),
        f"{rules.face_down} face down",
        _SHORT_HANDS[rules.short_hand],
        f"{' / '.join(pickups) if len(pickups) <= 3 else 'mixed'} pickup",
        *["everyone fights a war"] * (rules.war_players == "all"),
        *["lowest beats highest"] * rules.lowest_beats_highest,
    ]
