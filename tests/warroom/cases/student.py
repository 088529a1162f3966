"""War as a student might write it: Bicycle's rules for two, with the winner's cards first.

Its arguments name the mistakes that it is to make.
"""

import sys


def play(hands, mistake=None):
    a, b = map(list, hands)
    seen, turns = set(), 0
    while a and b:
        if (position := (tuple(a), tuple(b))) in seen and mistake != "hangs":
            return "endless"
        seen.add(position)
        turns += 1
        ours, theirs, ties = [a.pop(0)], [b.pop(0)], 0
        while ours[-1] == theirs[-1]:
            ties += 1
            turns += mistake == "counts_battles"
            if ties == 2 and mistake == "second_tie_to_seat_1":
                break
            if min(len(a), len(b)) < 2 and mistake != "crashes":
                return (0 if len(a) == len(b) else 1 if len(a) > len(b) else 2), turns
            if ties == 2 and mistake == "loses_first_pot":
                ours, theirs = ours[-1:], theirs[-1:]
            if mistake == "lays_twice":
                ours, theirs = [*ours, ours[-1]], [*theirs, theirs[-1]]
            ours += [a.pop(0), a.pop(0)]
            theirs += [b.pop(0), b.pop(0)]
        a_wins = ours[-1] >= theirs[-1]
        if mistake == "two_beats_ace" and {ours[-1], theirs[-1]} == {2, 14}:
            a_wins = not a_wins
        pot = ours + theirs if a_wins else theirs + ours
        if mistake == "as_played":
            pot = [card for pair in zip(ours, theirs, strict=True) for card in pair]
        (a if a_wins else b).extend(pot)
    return 1 if a else 2, turns


if __name__ == "__main__":
    answer = play([map(int, line.split()) for line in sys.stdin], *sys.argv[1:])
    print(*[answer] if answer == "endless" else answer)
