"""What the library raises when it is given something that it cannot play, and the words that it uses."""

from collections.abc import Iterable, Mapping
from difflib import get_close_matches
from types import MappingProxyType

Loc = tuple[str | int, ...]


class SetupError(ValueError):
    """Bad input. `code` is a stable word for scripts, and `loc` the path to the field at fault."""

    def __init__(self, message: str, code: str = "bad_input", loc: Loc = ()) -> None:
        super().__init__(message)
        self.code = code
        self.loc = loc


def refusal(loc: Loc, complaint: str, code: str = "bad_input") -> SetupError:
    """Make an error whose message begins with the name of the field at `loc`."""
    name = next(part for part in reversed(loc) if isinstance(part, str))
    return SetupError(f"{name} {complaint}", code, loc)


def quoted(text: str) -> str:
    """Quote a user's word for a message, shortened if it is long."""
    return repr(text if len(text) <= 40 else text[:40] + "…")


def shown(value: object) -> str:
    """Write any value for a message, shortened if it is long."""
    if isinstance(value, str):
        return quoted(value)
    if value is None or isinstance(value, bool | float) or (isinstance(value, int) and abs(value) < 1e20):
        return repr(value)
    return f"of type {type(value).__name__}"


def suggest(name: str, known: Iterable[str], aliases: Mapping[str, str] = MappingProxyType({})) -> str:
    """Write a sentence that offers the known field nearest to an unknown name, or else lists them all.

    A field such as `rules.pickup` is matched by its last part. `aliases` maps other words to those parts.
    """
    names = {field.rpartition(".")[2]: field for field in known}
    meanings = {alias: names[field] for alias, field in aliases.items() if field in names} | names
    if name not in meanings and name in aliases:
        return f"That belongs to the rule option {aliases[name]!r}."
    if nearest := get_close_matches(name[:40].lower(), meanings, n=1):
        return f"Did you mean {meanings[nearest[0]]!r}?"
    return f"Choose from {', '.join(names.values())}." if names else "None is taken here."
