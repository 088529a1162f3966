"""The drawings in art/, and the document that carries just those that a card uses.

Each child of a file's root is a drawing, known by its id. Any drawing may refer to any other.
"""

import re
from functools import cache
from pathlib import Path
from xml.etree import ElementTree

ART = Path(__file__).parent / "art"
REFERENCE = re.compile(r'(?:href="|url\()#([\w-]+)')


def use(name: str, x: float = 0, y: float = 0, scale: float = 1, **attributes: str) -> str:
    if (x, y, scale) != (0, 0, 1):
        attributes["transform"] = f"translate({x:g} {y:g}) scale({scale:g})"
    return f'<use href="#{name}"{_written(attributes)}/>'


def group(*children: str, **attributes: str) -> str:
    return f"<g{_written(attributes)}>{''.join(children)}</g>"


def both_ways(name: str, *children: str) -> str:
    """Draw the children, and the same again upside down for the player across the table."""
    return group(*children, id=name) + use(name, transform="rotate(180 250 350)")


def document(title: str, body: str) -> str:
    body = use("paper") + body
    drawings = _drawings()
    needed: dict[str, str] = {}
    pending = [body]
    while pending:
        for name in REFERENCE.findall(pending.pop()):
            if name in drawings and name not in needed:
                needed[name] = drawings[name]
                pending.append(drawings[name])
    return (
        '<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 500 700" width="500" height="700" role="img"'
        ' stroke-linecap="round" stroke-linejoin="round">'
        f"<title>{title}</title><defs>{''.join(needed.values())}</defs>{body}</svg>"
    )


def _written(attributes: dict[str, str]) -> str:
    return "".join(f' {name.replace("_", "-")}="{value}"' for name, value in attributes.items())


@cache
def _drawings() -> dict[str, str]:
    drawings = {}
    for path in ART.rglob("*.svg"):
        root = ElementTree.parse(path).getroot()
        for element in root.iter():
            # Or ElementTree would write every tag with a prefix, and keep the file's indentation.
            element.tag = element.tag.rpartition("}")[2]
            element.text = element.tail = None
        for drawing in root:
            drawings[drawing.attrib["id"]] = ElementTree.tostring(drawing, encoding="unicode")
    return drawings
