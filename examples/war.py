"""A student's program, to try `warroom check` on. It is meant to put the winner's cards first."""

import sys

a, b = ([int(card) for card in line.split()] for line in sys.stdin)
seen = set()
while a and b:
    if (position := (tuple(a), tuple(b))) in seen:
        print("endless")
        sys.exit()
    seen.add(position)
    pot = [a.pop(0), b.pop(0)]
    while pot[-2] == pot[-1] and min(len(a), len(b)) >= 2:
        pot += [a.pop(0), b.pop(0), a.pop(0), b.pop(0)]
    if pot[-2] == pot[-1]:  # somebody is short of cards
        break
    (a if pot[-2] > pot[-1] else b).extend(pot)
print(0 if len(a) == len(b) else 1 if len(a) > len(b) else 2, len(seen))
