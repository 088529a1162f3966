import re
from collections import Counter
from itertools import combinations
from pathlib import Path
from xml.etree import ElementTree

import pytest

from tests.app.analyses.calls import analyse, deck
from tests.support.calls import ok, refused

SVG = "{http://www.w3.org/2000/svg}"
THREE_CARDS = deck(3, 1) | {"rules": {"pickup": "winner_last", "leftover": "deal"}}
SETUPS = [
    deck(4, 1),
    deck(3, 2),
    deck(3, 2) | {"rules": {"pickup": "shuffle_in"}},
    deck(4, 1) | {"players": 3, "rules": {"leftover": "deal"}},
    deck(5, 1) | {"rules": "art-of-war"},
    {"hands": ["K 5 2", "2 9"], "rules": {"pickup": ["shuffle_in", "reshuffle"], "face_down": 0}},
    {"hands": ["K 5 7 2", "2 9 3 A"], "rules": "bataille"},
    {"hands": ["K", "K"]},
]


def graph_of(api, setup, form):
    return api.get(f"/v1/analyses/{analyse(api, **setup)['id']}/graph.{form}")


@pytest.mark.parametrize("setup", SETUPS)
def test_the_three_forms_show_the_chain_that_was_solved(api, setup):
    job = analyse(api, **setup)
    address = f"/v1/analyses/{job['id']}/graph"
    nodes, edges = ok(api.get(f"{address}.json")).values()
    states = [node for node in nodes if node["kind"] == "state"]
    assert (len(states), len(edges)) == (job["result"]["states"], job["result"]["transitions"])
    assert len({node["label"] for node in nodes}) == len(nodes)

    spread, ends = Counter({node["id"]: node["start"] for node in states}), Counter()
    for _ in range(200):
        before, spread = spread, Counter()
        for edge in edges:
            end = nodes[edge["target"]]
            into, key = (spread, end["id"]) if end["kind"] == "state" else (ends, end["winner"])
            into[key] += before[edge["source"]] * edge["probability"]
    for win in job["result"]["wins"]:
        assert ends[win["seat"]] == pytest.approx(win["probability"], abs=1e-7)

    dot = api.get(f"{address}.dot")
    assert dot.headers["content-type"].startswith("text/vnd.graphviz")
    assert re.findall(r"(\d+) -> (\d+)", dot.text) == [(str(e["source"]), str(e["target"])) for e in edges]

    picture = ElementTree.fromstring(api.get(f"{address}.svg").text)
    drawn = picture.findall(f".//{SVG}g[@class='node']")
    assert [node.findtext(f"{SVG}text") for node in drawn] == [node["label"] for node in nodes]
    assert len(picture.findall(f".//{SVG}path[@class='edge']")) == len(edges)
    boxes = [
        [float(node.find(f"{SVG}rect").get(name)) for name in ("x", "y", "width", "height")] for node in drawn
    ]
    for (x, y, width, height), (x2, y2, width2, height2) in combinations(boxes, 2):
        assert x + width < x2 or x2 + width2 < x or y + height < y2 or y2 + height2 < y


def test_starts_and_cycles_are_marked(api):
    nodes = ok(graph_of(api, THREE_CARDS, "json"))["nodes"]
    starts = {node["label"]: node["start"] for node in nodes if node["start"]}
    assert starts == pytest.approx({"(K A) / Q": 1 / 3, "(Q A) / K": 1 / 3, "(Q K) / A": 1 / 3})
    classes = {frozenset(node["label"] for node in nodes if node["closed_class"] == n) for n in (1, 2)}
    assert classes == {frozenset({"A / Q K", "Q A / K"}), frozenset({"K / Q A", "Q K / A"})}


def test_the_way_into_a_cycle_is_endless_but_no_part_of_it(api):
    nodes = ok(graph_of(api, deck(5, 1) | {"rules": "art-of-war"}, "json"))["nodes"]
    kinds = {(node["endless"], node["closed_class"] is not None) for node in nodes}
    assert kinds == {(False, False), (True, False), (True, True)}


def test_a_state_says_what_is_known_of_the_order(api):
    setup = {"hands": ["K 5 4", "2 3"], "rules": {"pickup": "shuffle_in"}}
    after_a_turn = ok(graph_of(api, setup, "json"))["nodes"][1]
    assert after_a_turn["label"] == "5 4 ~ (2 K) / 3"
    seat = {"seat": 1, "count": 4, "blocks": [["5"], ["4"]], "pile": [], "anywhere": ["2", "K"]}
    assert after_a_turn["seats"][0] == seat


def test_too_large_a_graph_is_refused(api):
    assert "graph.json" in refused(graph_of(api, deck(6, 1), "svg"), 422, "graph_too_large")["detail"]
    assert graph_of(api, deck(6, 1), "dot").status_code == 200
    assert "2,249 states" in refused(graph_of(api, deck(4, 2), "json"), 422, "graph_too_large")["detail"]
    refused(api.get("/v1/analyses/0/graph.svg"), 404)


def test_the_picture_in_the_docs_is_the_products_own(api):
    in_docs = Path(__file__).parents[3] / "docs/images/four-cards.svg"
    assert in_docs.read_text(encoding="utf-8") == graph_of(api, deck(4, 1), "svg").text
