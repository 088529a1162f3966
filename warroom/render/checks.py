"""The verdict on another program, in words."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import islice

from warroom.engine.state import GameState
from warroom.render.games import NamedTurn, write_hands, write_status
from warroom.render.wording import counted
from warroom.results.base import Json
from warroom.results.checks import Case, CheckResult, Failure
from warroom.setup.cards import written
from warroom.setup.rules import OPTIONS

_MOST_TURNS = 60
_MOST_EXPLANATIONS = 4


def write_verdict(check: CheckResult, cases: Sequence[Case]) -> Iterator[str]:
    yield f"{check.passed} of {counted(len(cases), 'case')} pass."
    if not check.failed:
        return
    yield ""
    for failure in check.failed:
        case = cases[failure.index]
        right = case.model_dump(include={"status", "winner", "turns"}) | failure.expected
        instead = "" if "error" in failure.got else f", not {_write_result(right)}"
        yield f"Case {failure.index + 1}, {case.name}: it {_write_answer(failure)}{instead}."
    yield ""
    is_partial = any("error" in failure.got for failure in check.failed)
    subject = "Where it answers, your program" if is_partial else "Your program"
    for place, explanation in enumerate(check.explained_by[:_MOST_EXPLANATIONS]):
        yield "Or, which fits as well:" if place else f"{subject} plays these rules, except for this:"
        yield from (f"  {_write_change(name, value)}" for name, value in explanation.changes.items())
        yield from ["  It counts each war as a turn too"] * (explanation.counts == "battles")
    if not check.explained_by:
        yield "No house rule explains this, so it is a bug."


def write_failed_game(failure: Failure, game: GameState, turns: Iterable[NamedTurn]) -> Iterator[str]:
    """Write each turn with the hands after it, since a wrong order of the pot shows first in those."""
    heading = f"Here is the smallest deal that shows it, case {failure.index + 1}, as it should go:"
    yield from ("", heading, *write_hands(game), "")
    for turn in islice(turns, _MOST_TURNS):
        yield str(turn)
        yield "      " + " / ".join(written(each.hand + each.pile) or "[]" for each in game.players)
    if skipped := game.advance():
        yield f"      And {counted(skipped, 'more turn')}."
    yield from ("", write_status(game), f"Your program {_write_answer(failure)}.")


def _write_answer(failure: Failure) -> str:
    return failure.got.get("error") or f"says {_write_result(failure.got)}"


def _write_result(result: Json) -> str:
    status, winner = result.get("status"), result.get("winner")
    if status in ("cycle", "turn_limit"):
        return "endless" if status == "cycle" else "cut off at the turn limit"
    words = [f"seat {winner} wins" if winner else "a draw" if "winner" in result else status or "it ends"]
    if "turns" in result:
        words.append(f"in {counted(result['turns'], 'turn')}")
    if "wars" in result:
        words.append(f"with {counted(result['wars'], 'war')}")
    if "final_hands" in result:
        words.append("leaving " + " / ".join(" ".join(hand) or "[]" for hand in result["final_hands"]))
    return " ".join(words)


def _write_change(name: str, value: object) -> str:
    option = OPTIONS[name]
    labels = {"true": "yes", "false": "no"} | {word: each.label for word, each in option.words.items()}
    labels |= {formula: label for label, formula in option.formula.recipes.items()} if option.formula else {}
    spelt = " ".join(value) if isinstance(value, list) else str(value).lower()
    return f"{option.label}: {labels[spelt].lower() if spelt in labels else spelt} ({name}: {spelt})"
