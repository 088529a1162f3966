"""The variants and the sweep of `warroom compare`, as they are typed."""

import json
import re
import shlex

from app.cli.options import nest
from warroom import OPTIONS, SetupError
from warroom.errors import quoted, suggest
from warroom.results.base import Json
from warroom.setup.formulas import split_at_commas
from warroom.setup.options import number_from_text
from warroom.setup.requests import SWEEPABLE
from warroom.setup.rules import ALIASES

_SETTINGS = {path.rpartition(".")[2]: path for path in (*SWEEPABLE, "deck.cards")}
_SWITCHED = {"true": True, "on": True, "false": False, "off": False}


def read_variant(text: str, base_deck: Json | None) -> Json:
    """Read `NAME`, `NAME: setting=value …`, or a variant in the API's JSON."""
    try:
        if text.lstrip().startswith("{"):
            return dict(json.loads(text))
        name, colon, settings = text.partition(":")
        words = shlex.split(settings)
    except ValueError as error:
        raise SetupError(f"--variant {text[:40]!r} cannot be read: {error}.") from None
    if "=" in name and not colon:
        raise SetupError(f"--variant {text[:40]!r} needs a name and a colon before its settings.")
    if bare := [word for word in words if "=" not in word]:
        raise SetupError(
            f"--variant takes settings such as preset=bicycle, and {bare[0][:40]!r} is none. "
            'A value with spaces goes in quotes, as in score="(suit == S, value)".'
        )
    pairs = [word.partition("=")[::2] for word in words]
    names = [_setting(setting) for setting, _ in pairs]
    if len(set(names)) < len(names):
        raise SetupError(f"--variant {text[:40]!r} gives a setting twice.")
    variant = nest({name: _value(name, value) for name, (_, value) in zip(names, pairs, strict=True)})
    if "deck" in variant and base_deck and "cards" not in base_deck | variant["deck"]:
        variant["deck"] = base_deck | variant["deck"]
    return variant | {"name": name.strip()}


def read_sweep(text: str) -> Json:
    """Read `setting=a,b,c`, `setting=from..to` or `setting=from..to:step`."""
    setting, _, values = text.partition("=")
    name = _setting(setting)
    if not values.strip():
        raise SetupError("--sweep needs values, as in face_down=0,1,3 or ranks=2..52:2.")
    if span := re.fullmatch(r"(\d{1,15})\.\.(\d{1,15})(?::(\d{1,15}))?", values.strip()):
        return {
            "of": _SETTINGS[name],
            "values": {"from": int(span[1]), "to": int(span[2]), "step": int(span[3] or 1)},
        }
    return {"of": _SETTINGS[name], "values": [_value(name, value) for value in split_at_commas(values)]}


def _setting(typed: str) -> str:
    name = typed.strip().removeprefix("rules.").removeprefix("deck.").lstrip("-").replace("-", "_")
    if name not in _SETTINGS:
        raise SetupError(f"There is no setting {quoted(name)}. {suggest(name, _SETTINGS, ALIASES)}")
    return name


def _value(name: str, text: str) -> object:
    if not (option := OPTIONS.get(name)):
        return text if name in ("preset", "cards") else number_from_text(text)
    if option.can_be_off and text == "off":
        return None
    return _SWITCHED.get(text, text) if option.is_switch else option.from_text(text)
