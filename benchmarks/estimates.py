"""Is a projection's `error_estimate` ever below its real error? Decks of 20 to 36 cards, solved both ways."""

import sys
from collections.abc import Iterator
from itertools import cycle
from typing import NamedTuple, get_args

from benchmarks.harness import heading
from warroom.engine.jit.pausing import never_pause
from warroom.markov.matrix_free.deals import Deal, Rank
from warroom.markov.matrix_free.exact import Exact
from warroom.markov.matrix_free.projected import ROUNDS, Projection, estimate_error, may_stop
from warroom.markov.matrix_free.threads import using_threads
from warroom.setup.rules import Rules, ShortHand

HANDS = ("random", "top rank", "a third", "low cards", "all known")
# The copies of each rank, and how many games are made of them. The larger decks take minutes each.
DECKS = {
    (4,) * 5: 5,
    (2,) * 10: 2,
    (4,) * 5 + (2,): 2,
    (6,) * 4: 2,
    (3,) * 8: 2,
    (4,) * 6: 5,
    (1, 5, 2, 4, 3, 6, 1, 4): 2,
    (4,) * 7: 4,
    (4,) * 7 + (2,): 1,
    (4,) * 8: 2,
    (4,) * 9: 1,
}


class Comparison(NamedTuple):
    estimate: float
    error: float  # the largest among the mean, the sd and the chances


def make_deal(copies: tuple[int, ...], hands: str) -> Deal:
    cards, named = sum(copies), [0] * len(copies)
    match hands:
        case "top rank":
            named[-1] = copies[-1]
        case "low cards":
            named[:2] = copies[0], copies[1] - 1
        case "all known":
            named = [(7 * rank + 2) % (count + 1) for rank, count in enumerate(copies)]
    held = {"a third": cards // 3, "all known": sum(named)}.get(hands, cards // 2)
    ranks = tuple(Rank(first, 0, count - first) for first, count in zip(named, copies, strict=True))
    return Deal(ranks, (held - sum(named), cards - held))


def compare(deal: Deal, rules: Rules, rounds: int = len(ROUNDS)) -> Iterator[Comparison]:
    """For each round at which a projection may stop."""
    with using_threads(lambda: 1, never_pause) as threads:
        true, _ = Exact(deal, rules, threads).solve(_ignore)
        projection, found = Projection(deal, rules, threads), []
        for round_ in ROUNDS[:rounds]:
            found.append(projection.solve(*projection.choose_functions(round_, _ignore), _ignore))
            if may_stop(deal, ROUNDS[: len(found)]):
                error = max(abs(one - other) for one, other in zip(found[-1].shown, true.shown, strict=True))
                yield Comparison(estimate_error(found), error)


def _ignore(share: float) -> None:
    pass


def games() -> Iterator[tuple[tuple[int, ...], str, Rules]]:
    """The three lists are gone through at different paces, so that they meet in many ways."""
    face_downs = cycle((3, 1, 0, 3, 6, 2, 3))
    short_hands: Iterator[ShortHand] = cycle((*get_args(ShortHand), "card_stands"))
    hands = cycle(HANDS)
    for copies, count in DECKS.items():
        for _ in range(count):
            yield copies, next(hands), Rules(next(face_downs), next(short_hands), "shuffle_in")


def main() -> None:
    heading("Estimate / real error, after each round at which a projection may stop")
    compared = []
    for copies, hands, rules in games():
        compared += (rounds := list(compare(make_deal(copies, hands), rules)))
        game = (
            f"{sum(copies)} cards in {len(copies)} ranks, {hands}, {rules.face_down} down, {rules.short_hand}"
        )
        print(f"  {game:<56}", *(f"{each.estimate:.0e} / {each.error:.0e} " for each in rounds), flush=True)
    ratios = sorted(each.estimate / max(each.error, 1e-15) for each in compared)
    least, middle = ratios[0], ratios[len(ratios) // 2]
    print(f"  {len(ratios)} estimates: {least:.1f} times the error at least, {middle:.0f} at the median")
    if least < 1:
        sys.exit("An estimate is below the real error.")


if __name__ == "__main__":
    main()
