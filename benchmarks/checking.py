"""Listed deals against a loop over `Game`, and test cases and their check against the C baseline."""

from functools import partial

import warroom
from benchmarks.harness import baseline, heading, medians, show, timed
from warroom.checking import CaseArguments, check_results
from warroom.setup.checks import CheckRequest

LISTED, LOOPED = 100_000, 1_000
CLASSIC_TURNS = 281.7
GAMES: dict[str, CaseArguments] = {
    "bicycle, winner_first": {"rules": {"preset": "bicycle", "pickup": "winner_first"}},
    "classic, 3 players": {"players": 3},
    "codingame, the full deck": {"rules": "codingame", "full_deck": True},
}


def main() -> None:
    heading("Checking another program")
    deals = warroom.simulate(games=LISTED, seed=1).to_arrow(columns="deal")["deal"].to_pylist()
    works = {
        "listed": timed(lambda: warroom.simulate(deals=deals, threads=1)),
        "loop": timed(lambda: [warroom.Game(hands=deal.split("/")).advance() for deal in deals[:LOOPED]]),
    }
    seconds = medians(works, rounds=3)
    listed, looped = LISTED / seconds["listed"], LOOPED / seconds["loop"]
    show("100,000 listed deals, on one thread", f"{listed:,.0f} a second, {listed / looped:.0f}x a loop")

    with baseline() as seconds_per_turn:
        works = {"baseline": lambda: seconds_per_turn() * CLASSIC_TURNS * 1e6}
        for name, arguments in GAMES.items():
            found = warroom.test_cases(**arguments)
            results = [case.model_dump(include={"hands", "winner", "turns"}) for case in found.cases]
            results[-1]["turns"] += 1_000  # no rule explains it, so the whole search is made
            asked = CheckRequest.read({"rules": found.setup.rules, "results": results})
            works[f"{name}: cases"] = timed(partial(warroom.test_cases, **arguments))
            works[f"{name}: a check"] = timed(partial(check_results, asked))
        seconds = medians(works, rounds=3)
    show("the baseline, for a million games", f"{(million := seconds.pop('baseline')):.2f} s")
    for name, taken in seconds.items():
        show(name, f"{taken:.2f} s, {taken / million:.2f}x that")


if __name__ == "__main__":
    main()
