"""The errors that the service answers with. Each docstring describes its status in the OpenAPI document."""

from types import MappingProxyType
from typing import ClassVar

from warroom import ENGINE_VERSION
from warroom.errors import Loc


class ServiceError(Exception):
    """`code` is a stable word for scripts, and `loc` the path to the input at fault: ("query", "turn")."""

    status: ClassVar[int]
    headers = MappingProxyType[str, str]({})

    def __init__(self, detail: str, code: str, loc: Loc = ()) -> None:
        super().__init__(detail)
        self.code = code
        self.loc = loc


class UnauthorizedError(ServiceError):
    """The API key, or a seat's token, is missing or wrong."""

    status = 401
    headers = MappingProxyType({"WWW-Authenticate": "Bearer"})


class ForbiddenError(ServiceError):
    """The `Host` is not one of the service's names, or a web page of another origin tried to write."""

    status = 403


class NotFoundError(ServiceError):
    """There is no such thing, or it was deleted."""

    status = 404


class ConflictError(ServiceError):
    """It is not in a state that allows this. `code` says why."""

    status = 409


class TooLargeError(ServiceError):
    """The body is over the size limit."""

    status = 413


class BadInputError(ServiceError):
    """The input is wrong, and nothing was stored. `errors` says where."""

    status = 422


class OverBudgetError(ServiceError):
    """The work takes more processor time than a guest may use."""

    status = 422

    def __init__(self, detail: str) -> None:
        super().__init__(detail, "over_budget")


class BusyError(ServiceError):
    """Too much work is under way. Try again after `Retry-After` seconds."""

    status = 429
    headers = MappingProxyType({"Retry-After": "2"})

    def __init__(self, detail: str, code: str, *, retry_after: int = 2) -> None:
        super().__init__(detail, code)
        self.headers = MappingProxyType({"Retry-After": str(retry_after)})


class HungUpError(ServiceError):
    """Nobody waits for the reply any more. Only the log and the metrics see this."""

    status = 408

    def __init__(self) -> None:
        super().__init__("The client hung up before the reply was ready.", "hung_up")


class UnavailableError(ServiceError):
    """The database is away or full, or the service is stopping. Try again after `Retry-After` seconds."""

    status = 503
    headers = MappingProxyType({"Retry-After": "2"})


def require_current_engine(version: int) -> None:
    """Refuse to replay what another engine version stored, since it might go differently."""
    if version != ENGINE_VERSION:
        raise ConflictError(
            f"This was made by engine version {version}, and version {ENGINE_VERSION} would play it "
            "differently. Post its setup to start anew.",
            "engine_changed",
        )


def in_seconds(limit: float) -> str:
    return "1 second" if limit == 1 else f"{limit:g} seconds"
