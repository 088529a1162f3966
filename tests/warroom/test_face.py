"""`import warroom`, as someone uses it in a script or a notebook."""

import doctest
import re
import signal
import subprocess
import sys
import threading
from contextlib import contextmanager
from html.parser import HTMLParser
from importlib import import_module
from pathlib import Path

import pytest

import warroom
from tests.support.calls import finish_job, new_game, ok, play, refused, simulate, start_job
from warroom import simulation
from warroom.render import progress

LIBRARY = Path(warroom.__file__).parent
WITH_EXAMPLES = [
    ".".join(path.relative_to(LIBRARY.parent).with_suffix("").parts).removesuffix(".__init__")
    for path in sorted(LIBRARY.rglob("*.py"))
    if ">>>" in path.read_text(encoding="utf-8")
]
SETUP = {
    "players": ["Ann", "Bob", "Cy"],
    "deck": {"ranks": 5, "jokers": 1},
    "rules": {"preset": "bicycle", "ranking": "aces_low", "wars_to_win": 4},
    "seed": 3,
}
MARKUP = "<script>alert(1)</script>"


@pytest.mark.parametrize("module", WITH_EXAMPLES)
def test_the_examples_in_docstrings(module):
    failed, tried = doctest.testmod(import_module(module))
    assert tried > failed == 0


@pytest.mark.parametrize("page", ["README.md", "docs/library.md", "docs/checking.md"])
def test_the_examples_in_the_manual(page, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("deal.txt").write_bytes((LIBRARY.parent / "examples/deal.txt").read_bytes())
    blocks = re.findall(r"(?ms)^```pycon\n(.*?)^```", (LIBRARY.parent / page).read_text(encoding="utf-8"))
    text = "".join(blocks).replace("\n\n", "\n<BLANKLINE>\n")
    failed, tried = doctest.DocTestRunner().run(doctest.DocTestParser().get_doctest(text, {}, page, page, 0))
    assert tried > failed == 0


def test_a_game_is_the_apis(api):
    stored, game = new_game(api, **SETUP, index=5), warroom.Game(**SETUP, index=5)
    assert game.setup.to_json() == stored["setup"]
    assert game.odds("cards").to_json() == ok(api.get(f"/v1/games/{stored['id']}/odds?know=cards"))
    played = play(api, stored, "all")
    assert [turn.to_json() for turn in game] == played["turns"]
    assert game.to_json().items() <= played["game"].items()


def test_a_simulation_is_the_apis(api):
    job, result = simulate(api, **SETUP, games=5000), warroom.simulate(**SETUP, games=5000, threads=3)
    assert result.to_json() == job["result"]
    address = f"/v1/simulations/{job['id']}"
    assert list(map(list, result.histogram())) == ok(api.get(f"{address}/histogram"))["turns"]
    assert result.chart("strength").draw("svg") == api.get(f"{address}/charts/strength.svg").content
    longest = result.records.longest
    assert result.replay(longest.index).advance() == longest.value


def test_a_comparison_is_the_apis(api):
    body = SETUP | {"games": 2000, "variants": [{"name": "ours"}, {"name": "theirs", "rules": "razboi"}]}
    assert (
        warroom.compare(**body).to_json() == finish_job(api, start_job(api, "comparisons", **body))["result"]
    )


def test_an_analysis_is_the_apis(api):
    body = {"deck": {"ranks": 3, "suits": 2}}
    assert warroom.solve(**body).to_json() == finish_job(api, start_job(api, "analyses", **body))["result"]


def test_it_loads_nothing_of_the_service(tmp_path):
    (tmp_path / "app.py").write_text("raise SystemExit('the wrong app')")
    script = """if True:
        import sys, warroom
        assert "numba" not in sys.modules
        [getattr(warroom, name) for name in warroom.__all__]
        warroom.simulate(games=10).to_arrow()
        print(*{"app", "fastapi", "starlette", "sqlalchemy", "warroom"} & set(sys.modules))"""
    ran = subprocess.run([sys.executable, "-c", script], cwd=tmp_path, capture_output=True, text=True)
    assert (ran.stdout, ran.stderr) == ("warroom\n", "")


@pytest.mark.parametrize(
    ("function", "arguments", "cause"),
    [
        (warroom.Game, {"rules": "bicycel"}, "Choose from classic, art-of-war, bicycle"),
        (warroom.Game, {"face_down": 1}, "rules.face_down"),
        (warroom.Game, {"rules": {"face_down": "1"}}, "face_down cannot be '1'"),
        (
            warroom.Game,
            {"rules": {"lowest_beats_highest": 1}},
            "lowest_beats_highest should be true or false",
        ),
        (warroom.Game, {"players": True}, "players should be a whole number"),
        (warroom.Game, {"hands": "K 5 / 2 9"}, "hands should be a list"),
        (warroom.Game, {"setup": "bicycle"}, "setup should be a Setup"),
        (warroom.Game, {"setup": warroom.Setup(), "seed": 1}, "seed cannot go with a whole Setup"),
        (warroom.Game, {"file": "no such file"}, "cannot be read"),
        (warroom.Game, {"file": b"K / 2", "deck": {"ranks": 3}}, "deck cannot go with a deal file"),
        (warroom.simulate, {"game": 10}, "Did you mean 'games'?"),
        (warroom.simulate, {"games": 2.5}, "games should be a whole number"),
        (warroom.simulate, {"games": "all"}, "no pickup uses chance"),
        (warroom.simulate, {"threads": 0}, "threads should be at least 1"),
        (warroom.simulate, {"progress": "no"}, "progress should be"),
        (warroom.compare, {}, "variants or sweep"),
        (warroom.compare, {"variants": [{"name": "a", "seed": 1}]}, "Unknown field 'seed'"),
        (warroom.compare, {"sweep": {"of": "face_down", "values": [1]}}, "rules.face_down"),
        (warroom.solve, {"rules": {"ties": "discard"}}, "ties"),
        (warroom.solve, {"memory": "2 GB"}, "memory should be a whole number"),
    ],
)
def test_wrong_input_is_a_value_error_that_names_it(function, arguments, cause):
    with pytest.raises(ValueError) as refusal:
        function(**arguments)
    assert cause in str(refusal.value)


def test_named_cards_are_dealt_beside_the_rest():
    assert warroom.Game(warroom.Setup(3, hands=("A A A A", "rest", "rest"))).counts == [4, 24, 24]


class Page(HTMLParser):
    """The text and the tags of some HTML, whose tags must all be closed in order."""

    def __init__(self, html):
        super().__init__()
        self.open, self.tags, self.text = [], set(), ""
        self.feed(html)
        assert not self.open

    def handle_starttag(self, tag, attrs):
        self.open.append(tag)
        self.tags.add(tag)

    def handle_endtag(self, tag):
        assert self.open.pop() == tag

    def handle_data(self, data):
        self.text += data


@pytest.mark.parametrize(
    "make",
    [
        warroom.Game,
        lambda **setup: warroom.Game(**setup).play_turn(),
        lambda **setup: warroom.simulate(games=10, **setup),
        lambda **setup: warroom.compare(games=10, variants=[{"name": MARKUP}, {"name": "b"}], **setup),
        warroom.solve,
    ],
    ids=["game", "turn", "simulation", "comparison", "analysis"],
)
def test_it_prints_and_draws_itself_with_names_as_text(make):
    thing = make(players=[MARKUP, "Bob"], deck={"ranks": 2, "suits": 2}, seed=1)
    page = Page(thing._repr_html_())
    assert "table" in page.tags
    assert "script" not in page.tags
    assert MARKUP in page.text
    assert MARKUP in str(thing)


@pytest.mark.parametrize("wanted", [True, False, None])
def test_progress_is_shown_if_it_is_wanted_and_by_default_only_on_a_terminal(wanted, capsys, monkeypatch):
    monkeypatch.setattr(progress, "DELAY_SECONDS", 0)
    warroom.simulate(games=100, progress=wanted)
    printed = capsys.readouterr()
    assert (printed.out, "to go" in printed.err) == ("", bool(wanted))


@pytest.mark.parametrize("variants", [{}, {"variants": [{"name": "a"}]}], ids=["simulate", "compare"])
def test_ctrl_c_stops_the_threads_and_keeps_the_result_so_far(variants, monkeypatch):
    @contextmanager
    def interrupting(*_):
        before = signal.signal(signal.SIGINT, signal.default_int_handler)  # a background job ignores it
        try:
            yield lambda done: signal.raise_signal(signal.SIGINT)
        finally:
            signal.signal(signal.SIGINT, before)

    run = warroom.compare if variants else warroom.simulate
    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt) as stopped:
        patch.setattr(simulation, "progress_bar", interrupting)
        run(games=10**12, seed=1, **variants)
    assert not [thread for thread in threading.enumerate() if thread.name.startswith("warroom")]
    so_far = stopped.value.result.variants[0].result if variants else stopped.value.result
    assert so_far.to_json() == warroom.simulate(games=so_far.completed, seed=1).to_json() | {"final": False}


def test_odds_print_by_name_and_keep_names_as_text():
    odds = warroom.Game(players=["Ann", "<b>Bob"], hands=["K", "2"], rules="art-of-war").odds()
    assert repr(odds).splitlines()[2:4] == ["Ann wins     100%", "<b>Bob wins  0%"]
    assert "&lt;b&gt;Bob wins" in odds._repr_html_()


WRONG = [
    {"rules": {"face_down": 99}},
    {"rules": {"pickup": "loser_first"}},
    {"rules": {"pickup": ["random", "valu + 1"]}},
    {"rules": "aces_low"},
    {"deck": {"ranks": 0}},
    {"deck": {"ranks": 3, "cards": "A K"}},
    {"players": ["Ann", "Ann"]},
    {"players": 1},
    {"hands": [{"holding": "A", "size": -1}, "rest"]},
    {"hands": ["K Z", "2"]},
    {"seed": -1, "games": "many"},
    {"rules": {"facedown": 1}},
    {"variants": [{"name": "a", "deck": {"ranks": 14, "jokers": 1}}]},
    {"sweep": {"of": "rules.face_down", "values": [1, 99]}},
]


@pytest.mark.parametrize("body", WRONG, ids=str)
def test_a_mistake_gets_the_apis_error(api, body):
    compares = "variants" in body or "sweep" in body
    problem = refused(api.post("/v1/comparisons" if compares else "/v1/simulations", json=body), 422)
    with pytest.raises(warroom.SetupError) as refusal:
        (warroom.compare if compares else warroom.simulate)(**body)
    error = refusal.value
    assert (error.code, str(error)) == (problem["code"], problem["detail"])
    assert ["body", *error.loc] == problem["errors"][0]["loc"]
