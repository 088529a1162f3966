"""What a form tells someone who is writing a formula. docs/formulas.md has the whole language."""

from warroom.setup.options import Option

_GIVES = {
    "score": "each card’s strength: the highest leads, and equal ones tie",
    "pickup": "each card’s place in the pot: the lowest goes under the hand first",
    "discard": "whether a card of the pot leaves the game",
    "face_down": "how many cards each fighter lays face down",
}
_MEANINGS = {
    "value": "2 to 10, J, Q, K, A or JOKER",
    "wars": "so far in the turn",
    "suit": "S, H, D or C",
    "seat": "who laid it",
    "high": "the highest value shown",
    "low": "the lowest",
    "winner": "the seat that takes the pot",
    "mine": "whether the winner laid it",
    "held": "the winner’s count of cards",
    "battle": "0 for the opening",
    "face_up": "whether it was shown",
    "nth": "1 for a seat’s first card of the turn",
}


def formula_help(option: Option) -> str:
    """Say what the option's formula gives and which names it may use, or nothing if it takes none."""
    if not option.formula:
        return ""
    names = [f"`{fact}` ({_MEANINGS[fact]})" for fact in option.formula.facts]
    names += ["`shown(v)` (how many cards show the value v)"] * ("high" in option.formula.facts)
    return f"It gives {_GIVES[option.name]}. It is written as in Python, with {', '.join(names)}."
