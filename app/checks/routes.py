from typing import Annotated, Any

from fastapi import Body

from app.api.dependencies import ContextDep
from app.api.openapi import problems
from app.api.routing import make_router
from app.errors import BusyError
from app.setups.service import check_limits
from warroom import checking
from warroom.results.checks import CaseSet, CheckResult
from warroom.setup.checks import CasesRequest, CheckRequest

router = make_router("/v1", tag="Checking")

_RULES = {"preset": "bicycle", "pickup": "winner_first"}
_CASES: dict[str, Any] = {"bicycle": {"summary": "Small deals for a class", "value": {"rules": _RULES}}}
_RESULTS = [{"hands": ["2 K 9", "3 4"], "winner": 1, "turns": 4}]
_CHECKS: dict[str, Any] = {"one": {"summary": "One result", "value": {"rules": _RULES, "results": _RESULTS}}}


@router.post("/test-cases", responses=problems(BusyError))
def find_test_cases(
    context: ContextDep, body: Annotated[CasesRequest, Body(openapi_examples=_CASES)]
) -> CaseSet:
    """Small deals that show each thing that can happen, and that tell these rules from their neighbours."""
    check_limits(setup := checking.setup_of(body), context.settings)
    with context.cores.for_request() as pause:
        found = checking.find_cases(setup, full_deck=body.full_deck, pause=pause)
    return CaseSet(setup=setup.to_json(), cases=found.cases)


@router.post("/checks", responses=problems(BusyError))
def check_results(
    context: ContextDep, body: Annotated[CheckRequest, Body(openapi_examples=_CHECKS)]
) -> CheckResult:
    """Which of a program's results are right, and under which nearby rules all of them would be."""
    with context.cores.for_request() as pause:
        return checking.check_results(body, pause, vet=lambda setup: check_limits(setup, context.settings))
