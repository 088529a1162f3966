"""Holds a program's results against the rules, and searches for the rules that it does play."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import lru_cache
from itertools import chain, combinations
from typing import NamedTuple, get_args

import numpy as np

from warroom.cases.neighbours import changed, single_changes, upset_in_deck
from warroom.cases.survey import Deals, Surveyor
from warroom.engine.jit.pausing import Pause, WorkMeter
from warroom.engine.rows import STATUSES, which_ended
from warroom.errors import SetupError
from warroom.results.base import Json
from warroom.results.checks import Counts, Explanation, Failure
from warroom.setup.cards import MAX_CARDS, Card
from warroom.setup.checks import ReportedResult
from warroom.setup.model import Setup
from warroom.setup.notation import read_card, read_hands, unclear_integer
from warroom.setup.rules import Rules

MAX_CHANGES = 3
_FACE_DOWNS = range(6)
# How often a deal is played, in steps, where chance may have a say in it.
_TRIES = (1, 15, 1_000)
_LONG_GAME = 1_000
_read_card = lru_cache(MAX_CARDS)(read_card)


class _Claim(NamedTuple):
    setup: Setup  # of the deal
    deal: Deals
    got: Json


class Judge:
    def __init__(
        self,
        rules: Rules,
        results: Sequence[ReportedResult],
        meter: WorkMeter,
        pause: Pause,
        vet: Callable[[Setup], None],
    ) -> None:
        self._meter, self._pause = meter, pause
        self._numbers: dict[Card, int] = {}
        self._claims: list[_Claim] = []
        for index, result in enumerate(results):
            pause()
            try:
                self._claims.append(self._read(rules, result))
                vet(self._claims[-1].setup)
            except SetupError as error:
                raise SetupError(f"In results[{index}]: {error}", error.code, ("results", index)) from None
        self._cards = list(self._numbers)
        if rules.face_down in ("pips", "pips_less_one") and (unclear := unclear_integer(self._cards)):
            # A jack and an 11 have one rank, but not as many pips.
            raise SetupError(unclear[1].replace("a deal", "a list of results"), "bad_card", ("results",))
        # A limit that nobody chose goes by the number of cards.
        self._rules = max((claim.setup for claim in self._claims), key=lambda setup: setup.dealt).rules

    def _read(self, rules: Rules, result: ReportedResult) -> _Claim:
        setup = Setup(hands=read_hands(result.hands), rules=rules)
        got = result.model_dump(exclude={"name", "hands"}, exclude_none=True)
        if "winner" in result.model_fields_set:
            got["winner"] = result.winner or None
        if not got:
            raise SetupError("There is nothing to check. Give a status, winner, turns, wars or final_hands.")
        if result.final_hands:
            if rules.uses_chance:
                raise SetupError(
                    "final_hands depend on chance under this pickup. Leave them out.", "uses_chance"
                )
            got["final_hands"] = _as_text(read_hands(result.final_hands))
        deal = [
            seat * MAX_CARDS + self._numbers.setdefault(card, len(self._numbers))
            for seat, share in enumerate(setup.shares)
            for card in share.named
        ]
        if len(self._numbers) > MAX_CARDS:
            raise SetupError(f"The results have over {MAX_CARDS:,} different cards.", "too_many_cards")
        if self._claims and setup.players != self._claims[0].setup.players:
            raise SetupError(f"There are {setup.players} hands, unlike in the first result.", "bad_hands")
        return _Claim(setup, np.array([deal], np.int32), got)

    def failures(self) -> Iterator[Failure]:
        surveyor = self._surveyor(self._rules)
        for index, claim in enumerate(self._claims):
            outcomes = self._outcomes(surveyor, claim, "turns", self._rules.max_turns)
            expected = next(outcomes)
            if any(other != expected for other in outcomes):
                raise SetupError(
                    f"In results[{index}]: How this deal ends depends on chance, so it cannot be checked. "
                    "Take a pickup that uses no chance, or the test cases for these rules.",
                    "uses_chance",
                    ("results", index),
                )
            if not _agree(expected, claim.got, self._rules):
                yield Failure(index=index, expected=expected, got=claim.got)

    def explanations(self) -> list[Explanation]:
        singles = single_changes(self._rules, _FACE_DOWNS)
        if not self._rules.lowest_beats_highest and isinstance(self._rules.ranking, str):
            singles.append(upset_in_deck(self._rules, self._cards))
        sets = chain.from_iterable(combinations(singles, size) for size in range(MAX_CHANGES + 1))
        merged = [(dict(pairs), pairs) for each in sets for pairs in [[*chain(*map(dict.items, each))]]]
        found: list[Explanation] = []
        claims = sorted(self._claims, key=lambda claim: claim.setup.dealt)
        for changes, pairs in sorted(merged, key=lambda each: len(each[0])):
            if len(changes) != len(pairs) or len(changes) > MAX_CHANGES or self._has_idle(changes):
                continue
            within = {e.counts for e in found if all(pair in pairs for pair in e.changes.items())}
            if "turns" not in within and (rules := changed(self._rules, changes)):
                self._pause()
                surveyor = self._surveyor(rules)
                ways = (counts for counts in get_args(Counts) if counts not in within)
                if counts := next((way for way in ways if self._explains(surveyor, claims, way)), None):
                    found.append(Explanation(changes=changes, counts=counts))
        return found

    def _has_idle(self, changes: Json) -> bool:
        """Tell whether one of these changes can have no effect, so that the others alone explain as much."""
        if changes.get("ties", self._rules.ties) != "war":
            return not changes.keys().isdisjoint(("face_down", "short_hand", "war_players"))
        return "war_players" in changes and self._claims[0].setup.players == 2

    def _surveyor(self, rules: Rules) -> Surveyor:
        return Surveyor(rules, self._cards, self._claims[0].setup.players, self._meter)

    def _explains(self, surveyor: Surveyor, claims: list[_Claim], counts: Counts) -> bool:
        """Tell whether every result can come about. One that cannot moves to the front, to be tried first."""
        for place, claim in enumerate(claims):
            horizon = claim.got.get("turns", surveyor.rules.max_turns) + 1
            outcomes = self._outcomes(surveyor, claim, counts, horizon)
            if not any(_agree(outcome, claim.got, surveyor.rules) for outcome in outcomes):
                claims.insert(0, claims.pop(place))
                return False
        return True

    def _outcomes(self, surveyor: Surveyor, claim: _Claim, counts: Counts, horizon: int) -> Iterator[Json]:
        """Yield how the deal goes, in the fields of the claim: once, or for each way that chance takes."""
        for tries in _TRIES:
            games = surveyor.play(claim.deal.repeat(tries, axis=0), horizon, watch=surveyor.rules.uses_chance)
            for status, winner, turns, wars in dict.fromkeys(game[:4] for game in games.tolist()):
                outcome: Json = {"status": STATUSES[status], "winner": winner or None, "wars": wars}
                outcome["turns"] = turns + wars * (counts == "battles")
                if "final_hands" in claim.got:
                    outcome["final_hands"] = _as_text(surveyor.final_hands())
                yield {name: outcome[name] for name in claim.got}
            # Games that are long and seem endless would take too long to play a thousand times.
            is_endless = games["turns"].min() > _LONG_GAME and not which_ended(games).any()
            if is_endless or not games["by_chance"].any():
                return


def _agree(expected: Json, got: Json, rules: Rules) -> bool:
    if got.get("status") == "cycle" and expected["status"] == "turn_limit" and not rules.may_cycle:
        expected = expected | {"status": "cycle"}  # these rules have no other word for an endless game
    return all(
        _same_hands(expected[name], value) if name == "final_hands" else expected[name] == value
        for name, value in got.items()
    )


def _as_text(hands: Iterable[Iterable[Card]]) -> list[list[str]]:
    return [list(map(str, hand)) for hand in hands]


def _same_hands(ours: list[list[str]], theirs: list[list[str]]) -> bool:
    """Compare hands, whose cards may come back as integers or without their suits."""
    pairs = zip(map(_read_card, chain(*ours)), map(_read_card, chain(*theirs)), strict=True)
    return [*map(len, ours)] == [*map(len, theirs)] and all(
        a.value == b.value and (a.suit == b.suit or not a.suit or not b.suit) for a, b in pairs
    )
