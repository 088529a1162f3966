"""The large counts of every deal, checked against the published ones, and what they cost on one thread."""

import statistics
import time

from benchmarks.harness import Json, baseline, heading, run_job, serving, show, turns_played

# (cards, pickup): endless deals, from OEIS A400411 and A400868, and the longest game that ends.
DISTINCT_CARDS = {
    (10, "winner_first"): (395_940, 49),
    (11, "winner_first"): (28_223_770, 41),
    (10, "winner_last"): (322_940, None),
    (11, "winner_last"): (32_668_555, None),
}
# Deals, draws, and endless deals by cycle length, from OrygnsCode/endless-games-of-war.
BATAILLE = (63_063_000, 111_146, {24: 17_090})


def check(label: str, found: object, published: object) -> None:
    if found != published:
        raise SystemExit(f"{label}: found {found}, but {published} is published")
    show(label, f"{found}, as published")


def main() -> None:
    heading("Every deal")
    with serving() as server:
        for (cards, pickup), (endless, longest) in DISTINCT_CARDS.items():
            body: Json = {
                "deck": {"ranks": cards, "suits": 1},
                "rules": {"pickup": pickup, "leftover": "deal"},
            }
            result = run_job(server, body | {"games": "all"})["result"]
            check(f"{cards} cards, {pickup}: endless", result["outcomes"]["cycle"]["count"], endless)
            if longest:
                check(f"{cards} cards, {pickup}: longest", result["turns"]["max"], longest)

    with serving(threads=1) as server, baseline() as seconds_per_turn:
        ours, theirs = [], []
        for _ in range(3):
            theirs += [seconds_per_turn(), seconds_per_turn()]
            began = time.perf_counter()
            job = run_job(server, {"games": "all", "deck": {"ranks": 4}, "rules": "bataille"})
            ours.append(time.perf_counter() - began)
    cycles = {cycle["length"]: cycle["count"] for cycle in job["result"]["cycles"]}
    found = job["games"], job["result"]["outcomes"]["draw"]["count"], cycles
    check("bataille, 4 ranks: deals, draws, cycles", found, BATAILLE)
    seconds = statistics.median(ours)
    ratio = seconds / turns_played(job) / statistics.median(theirs)
    show("bataille, 4 ranks, on one thread", f"{seconds:.1f} s, {ratio:.2f}x the baseline's time per turn")


if __name__ == "__main__":
    main()
