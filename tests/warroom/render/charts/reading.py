import html
import re
from xml.etree import ElementTree

AWKWARD_NAMES = ["$\\nosuch$", "_under", "<b>&-->", "a\x00b\x1b\nc\ud800", "山田太郎", "W" * 100]


def texts(svg):
    """The words on a chart. matplotlib draws them as outlines, each line after a comment that holds it."""
    ElementTree.fromstring(svg)
    lines = re.findall(r"<!-- (.*?) -->", svg.decode())
    return [html.unescape(line).replace("\xa0", " ") for line in lines]


def words(svg):
    return " ".join(texts(svg))
