"""The ways that a turn can go between two shuffled hands, as far as their sizes decide it."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from math import factorial, perm
from typing import Literal, NamedTuple

import numpy as np
from numpy.typing import NDArray

from warroom.setup.rules import Rules

Outcome = Literal["goes_on", "won", "draw"]  # of the game, for seat 1


class Shown(NamedTuple):
    """A pattern of face-up cards, whatever their ranks.

    It has `ties` tied pairs of any ranks, and then `groups` of rising rank. A group says how many cards of
    its rank seat 1 and seat 2 show. So seat 1 wins a turn with no war by `Shown(0, ((0, 1), (1, 0)))`.
    """

    ties: int
    groups: tuple[tuple[int, int], ...] = ()

    def cards(self, seat: int) -> int:
        """How many cards a seat, counted from 0, shows."""
        return self.ties + sum(group[seat] for group in self.groups)

    @property
    def wars(self) -> int:
        """How many wars come before the last cards shown."""
        return max(self.cards(0), self.cards(1)) - 1

    def splits(self) -> Iterator[tuple["Shown", "Shown"]]:
        """Every way to share the pattern between the lower and the higher ranks."""
        for ties in range(self.ties + 1):
            for cut in range(len(self.groups) + 1):
                yield Shown(ties, self.groups[:cut]), Shown(self.ties - ties, self.groups[cut:])

    def chance(self, first: int, second: int) -> float:
        """Give the factor from the number of ways to draw the pattern from such hands to its probability."""
        return factorial(self.ties) / (perm(first, self.cards(0)) * perm(second, self.cards(1)))


class Course(NamedTuple):
    """One way for a turn to go that seat 2 does not win."""

    shown: Shown
    outcome: Outcome
    burnt: int  # by seat 2


# For each course and each number of cards that seat 1 holds: `Shown.chance`, or 0 if it cannot happen.
Courses = dict[Course, NDArray[np.float64]]


def list_courses(copies: Sequence[int], rules: Rules) -> Courses:
    """Every course of a turn with this deck. Seat 2's wins are their mirror images."""
    cards, pairs = sum(copies), sum(count // 2 for count in copies)
    courses: Courses = defaultdict(lambda: np.zeros(cards + 1))
    for held in range(1, cards):
        for course in _courses(held, cards - held, rules, pairs, max(copies)):
            courses[course][held] = course.shown.chance(held, cards - held)
    return dict(courses)


def up_to(courses: Courses, wars: int) -> Courses:
    """Keep the courses with at most this many wars."""
    return {course: chances for course, chances in courses.items() if course.shown.wars <= wars}


def chance_of_a_tie(copies: Sequence[int]) -> float:
    """Give the chance that the first turn of a random deal opens with a war."""
    return sum(perm(count, 2) for count in copies) / perm(sum(copies), 2)


def likely_wars(copies: Sequence[int], rarest: float) -> int:
    """The most wars in a row whose chance, in a random deal, is about `rarest` or more."""
    tie = chance_of_a_tie(copies)
    return sum(tie**wars >= rarest for wars in range(1, sum(copies)))


def _courses(first: int, second: int, rules: Rules, most_ties: int, most_copies: int) -> Iterator[Course]:
    """Follows a turn from war to war, and counts down the cards left in the two hands."""
    first, second = first - 1, second - 1
    ties = burnt = 0
    # How often each seat has tied with the other's standing card.
    first_again = second_again = 0
    while ties <= most_ties and first_again + second_again < most_copies:
        decided = Shown(ties, ((first_again, 1), (1, second_again)))
        yield Course(decided, "goes_on" if second else "won", burnt)

        fighting = _fighters(first, second, rules)
        if not all(fighting):
            stood = first_again or second_again
            tied = Shown(ties, ((first_again + 1, second_again + 1),)) if stood else Shown(ties + 1)
            if not fighting[1]:
                yield Course(tied, "won" if fighting[0] else "draw", burnt)
            return

        if not first:
            second_again += 1
        elif not second:
            first_again += 1
        else:
            ties += 1
        laid = int(rules.face_down) + 1
        if rules.short_hand == "shorten":
            laid = min(laid, first, second)
        burnt += max(0, min(laid, second) - 1)
        first, second = max(0, first - laid), max(0, second - laid)


def _fighters(first: int, second: int, rules: Rules) -> tuple[bool, bool]:
    """Whether each seat goes on after a tie, with so many cards left."""
    short = min(first, second) <= int(rules.face_down)
    match rules.short_hand:
        case "card_stands":
            return (first + second > 0,) * 2
        case "last_card" | "shorten":
            return first > 0, second > 0
        case "lose":
            return (first > second, second > first) if short else (True, True)
        case "draw":
            return not short, not short
