"""What the library raises when it is given something that it cannot play, and the words that it uses."""

from collections.abc import Iterable, Mapping
from difflib import get_close_matches
from types import MappingProxyType

Loc = tuple[str | int, ...]


class SetupError(ValueError):
    """Bad input. `code` is a stable word for scripts, and `loc` the path to the field at fault."""

    def __init__(self, message: str, code: str = "bad_setup", loc: Loc = ()) -> None:
        super().__init__(message)
        self.code = code
        self.loc = loc


def quoted(text: str) -> str:
    """Quote a user's word for a message, shortened if it is long."""
    return repr(text if len(text) <= 40 else text[:40] + "…")


def suggest(word: str, known: Iterable[str], aliases: Mapping[str, str] = MappingProxyType({})) -> str:
    """Write a sentence that offers the known name nearest to a word, or else lists them all.

    A name such as `rules.pickup` is matched by its last part. `aliases` maps other words to those last parts.
    """
    names = {name.rpartition(".")[2]: name for name in known}
    meanings = {alias: names[name] for alias, name in aliases.items() if name in names} | names
    if word not in meanings and word in aliases:
        return f"That belongs to the rule option {aliases[word]!r}."
    if nearest := get_close_matches(word[:40].lower(), meanings, n=1):
        return f"Did you mean {meanings[nearest[0]]!r}?"
    return f"Choose from {', '.join(names.values())}." if names else "None is taken here."
