"""`warroom.test_cases` and `warroom.check`: testing another program that plays War."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import partial
from itertools import count
from typing import Annotated, Any, TypedDict, Unpack

from pydantic import Field

from warroom.cases import programs
from warroom.cases.finding import CaseFinder, suits_matter
from warroom.cases.judging import Judge
from warroom.cases.neighbours import SUPPORTED
from warroom.engine.jit.pausing import Pause, metering, never_pause
from warroom.errors import SetupError, refusal
from warroom.game import Game
from warroom.render.checks import write_failed_game, write_verdict
from warroom.results.base import Json, Output
from warroom.results.checks import Case, CheckResult, Failure
from warroom.setup import validation
from warroom.setup.checks import DEFAULT_TIMEOUT, CasesRequest, CheckRequest, Notation, ReportedResult
from warroom.setup.model import DeckLike, Setup
from warroom.setup.rules import Rules, RulesLike

# The engine pauses at even steps of its work, so this bounds it: to about a minute, alike on every machine.
MAX_PAUSES = 3_000

_Seconds = Annotated[float, Field(gt=0, le=86_400)]


class CaseArguments(TypedDict, total=False):
    players: int | Sequence[str] | None
    deck: DeckLike | None
    rules: RulesLike | None
    seed: int | None
    full_deck: bool


class Cases(Output):
    """The API's test cases, with ways to write them as a program reads and answers them."""

    setup: Setup
    cases: list[Case]

    def inputs(self, notation: Notation | None = None) -> list[programs.Hands]:
        """Give each case's hands as `integers`, `ranks` or ranks with `suits`."""
        rules = self.setup.rules
        default = "suits" if suits_matter(rules) else "integers"
        notation = validation.check(notation or default, Notation, ("notation",))
        if suits_matter(rules) and notation != "suits":
            raise refusal(("notation",), "has to be suits, since these rules go by them.")
        write = partial(programs.write_hands, notation=notation, aces_low=rules.ranking == "aces_low")
        return [write(case.hands) for case in self.cases]

    def files(self, notation: Notation | None = None) -> Iterator[tuple[str, str]]:
        """Yield the name and the text of each case's input file, and of the output that it should give."""
        for number, (case, hands) in enumerate(zip(self.cases, self.inputs(notation), strict=True), 1):
            words = "".join(letter if letter.isalnum() else " " for letter in case.name).split()
            stem = "-".join([f"{number:02}", *words[words[0] in ("a", "an") :]])
            yield f"{stem}.in", programs.as_lines(hands)
            yield f"{stem}.out", "endless\n" if _is_endless(case) else f"{case.winner or 0} {case.turns}\n"


class Check(CheckResult):
    """The API's verdict, with the cases that were tried. A case with no answer has an `error` in `got`."""

    setup: Setup = Field(exclude=True)
    cases: list[Case] = Field(exclude=True)

    def __str__(self) -> str:
        lines = list(write_verdict(self, self.cases))
        if self.failed:
            failure = min(self.failed, key=self._size)
            game = Game(replace(self.setup, hands=tuple(map(tuple, self.cases[failure.index].hands))))
            lines += write_failed_game(failure, game, turns=game)
        return "\n".join(lines)

    def _size(self, failure: Failure) -> tuple[bool, int]:
        """Measure a failed case. One with no answer does not show the rule that explains the others."""
        case = self.cases[failure.index]
        return bool(self.explained_by) and "error" in failure.got, case.turns + sum(map(len, case.hands))

    __repr__ = __str__


def test_cases(**arguments: Unpack[CaseArguments]) -> Cases:
    """Find small deals that show each thing that can happen, and that tell these rules from their neighbours.

    >>> case = test_cases(rules="art-of-war").cases[0]
    >>> case.name, case.winner, case.turns
    ('a plain win', 1, 1)
    """
    asked = CasesRequest.read(arguments)
    return find_cases(setup_of(asked), full_deck=asked.full_deck)


vars(test_cases)["__test__"] = False  # or pytest would run it in each file that imports it


def setup_of(asked: CasesRequest) -> Setup:
    return Setup(**asked.model_dump(exclude={"full_deck", "seed"}, exclude_unset=True), seed=asked.seed or 0)


def find_cases(setup: Setup, *, full_deck: bool, pause: Pause = never_pause) -> Cases:
    SUPPORTED.check(setup.rules)
    with metering(_bounded(pause)) as meter:
        cases = list(CaseFinder(setup, meter, pause, full_deck=full_deck).find())
    if not cases:
        message = "Every deal tried is too long or depends on chance. Use fewer cards, or a fixed pickup."
        raise SetupError(message, "no_cases", ("rules",))
    return Cases(setup=setup, cases=cases)


def check_results(
    asked: CheckRequest, pause: Pause = never_pause, vet: Callable[[Setup], None] = lambda setup: None
) -> CheckResult:
    """Judge results, and list the rule sets under which all are right. `vet` may refuse a deal."""
    SUPPORTED.check(rules := Rules.of(asked.model_dump(include={"rules"}, exclude_unset=True).get("rules")))
    with metering(_bounded(pause)) as meter:
        judge = Judge(rules, asked.results, meter, pause, vet)
        failed = list(judge.failures())
        return CheckResult(
            passed=len(asked.results) - len(failed), failed=failed, explained_by=judge.explanations()
        )


def check(
    program: Callable[[Any], object] | Sequence[str],
    *,
    notation: Notation | None = None,
    timeout: float = DEFAULT_TIMEOUT,
    **arguments: Unpack[CaseArguments],
) -> Check:
    """Try a function, or a command given as a list of words, on the test cases. Print the result to read it.

    A function gets a list of hands. It returns the winning seat (0 for a draw), or that and the number of
    turns, or "endless", or a dict with any of a case's fields.
    """
    if not callable(program) and (
        isinstance(program, str) or not isinstance(program, Sequence) or not program
    ):
        raise refusal(("program",), 'should be a function, or a command such as ["python3", "war.py"].')
    ask = partial(programs.call, program) if callable(program) else partial(programs.run, program)
    timeout, found = validation.check(timeout, _Seconds, ("timeout",)), test_cases(**arguments)
    results: dict[int, Json] = {}
    failed = []
    for index, (case, hands) in enumerate(zip(found.cases, found.inputs(notation), strict=True)):
        try:
            results[index] = _as_result(programs.read_answer(ask(hands, timeout)), case)
        except (programs.NoAnswerError, TimeoutError) as error:
            late = "did not notice that this game never ends" if _is_endless(case) else "gave no answer"
            why = str(error) or f"{late}, and was stopped after {timeout:g} s"
            expected = case.model_dump(include={"status", "winner", "turns"})
            failed.append(Failure(index=index, expected=expected, got={"error": why}))

    explained_by = []
    if results:
        asked = CheckRequest.read({"rules": found.setup.rules.to_json(), "results": list(results.values())})
        verdict = check_results(asked)
        # If all its answers are right, then no rule accounts for those that are missing.
        explained_by = verdict.explained_by if verdict.failed or not failed else []
        failed += [each.model_copy(update={"index": list(results)[each.index]}) for each in verdict.failed]
    failed.sort(key=lambda failure: failure.index)
    return Check(
        **vars(found), passed=len(found.cases) - len(failed), failed=failed, explained_by=explained_by
    )


def _as_result(answer: Json, case: Case) -> Json:
    if answer == {"status": "cycle"} and _is_endless(case):
        answer = {"status": case.status}
    if case.final_hands is None:
        answer.pop("final_hands", None)
    try:
        ReportedResult.read(result := answer | {"hands": case.hands})
    except SetupError as error:
        raise programs.NoAnswerError(
            f"gave an answer that cannot be read: {error}".removesuffix(".")
        ) from None
    return result


def _is_endless(case: Case) -> bool:
    return case.status in ("cycle", "turn_limit")


def _bounded(pause: Pause) -> Pause:
    pauses = count()

    def bounded() -> None:
        if next(pauses) == MAX_PAUSES:
            message = "These games take too long to search. Use fewer cards, or a lower max_turns."
            raise SetupError(message, "too_much_work", ("rules", "max_turns"))
        pause()

    return bounded
