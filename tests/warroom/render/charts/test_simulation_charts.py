import subprocess
import sys
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from typing import get_args

import pytest

import warroom
from tests.warroom.render.charts.reading import AWKWARD_NAMES, texts, words
from warroom.batch.played import PlayedGames
from warroom.batch.tally import Ending, Tally
from warroom.render.charts.canvas import line_style
from warroom.render.charts.comparisons import draw_comparison
from warroom.render.charts.lettering import legible, variant_labels
from warroom.render.charts.simulations import simulation_chart
from warroom.render.wording import percent
from warroom.results.charts import SimulationChart
from warroom.setup.model import Setup
from warroom.setup.rules import PRESETS, Rules

# A missing glyph and a layout that does not fit are both warnings.
pytestmark = pytest.mark.filterwarnings("error")

CHARTS = get_args(SimulationChart)


def played(endings, lengths, setup=None):
    counts = Counter({Ending(*ending): count for ending, count in endings.items()})
    return PlayedGames(setup or Setup(), Tally(counts, Counter(lengths), Counter({0: sum(lengths.values())})))


TEN_GAMES = played(
    {(1, "won", 1): 1, (1, "won", 2): 3, (3, "won", 1): 3, (3, "draw", 0): 1, (3, "cycle", 0): 2},
    {10: 2, 20: 4, 30: 2},
    Setup(rules=PRESETS["bataille"].rules),
)
CUT_OFF = played({(2, "turn_limit", 0): 5}, {}, Setup(rules=Rules(max_turns=7)))


def test_lengths_are_shares_of_the_games_that_ended(drawn):
    said = words(simulation_chart("lengths", TEN_GAMES, format="svg"))
    bars = {round(bar.get_center()[0]): bar.get_height() for bar in drawn[0].patches if bar.get_height()}
    assert bars == {10: 0.25, 20: 0.5, 30: 0.25}
    assert "10 games · 2 players · 52 cards · bataille rules" in said
    assert "Left out: 2 games (20.0%) proven endless." in said


def test_survival_levels_off_at_the_endless_games(drawn):
    simulation_chart("survival", TEN_GAMES, format="svg")
    going = dict(drawn[0].lines[0].get_xydata())
    assert [going[turn] for turn in (0, 9, 10, 20, 30, 31)] == pytest.approx([1, 1, 0.8, 0.4, 0.2, 0.2])


def test_survival_on_a_log_scale_reaches_the_record(drawn):
    run = played({(2, "won", 1): 10_000_000}, {10: 9_999_999, 5_003: 1})
    assert "0.00001%" in texts(simulation_chart("survival", run, scale="log", format="svg"))
    going = dict(drawn[0].lines[0].get_xydata())
    assert (going[max(turn for turn in going if turn < 5_003)], going[5_003]) == pytest.approx((1e-7, 0))
    assert (drawn[0].get_yscale(), drawn[0].get_xlim()[1] > 5_003) == ("log", True)


def test_the_structures_charts_draw_its_figures(drawn):
    result = warroom.simulate(games="all", deck={"ranks": 2}, rules="bataille")
    structure = result.structure()
    assert {"4 aces", "1 ace"} <= set(texts(result.chart("chances").draw("svg")))
    assert {tuple(point) for line in drawn[0].lines for point in line.get_xydata()} == {
        (row.cards, cell.seat_1_wins) for row in structure.by_cards_held for cell in row.by_top_cards
    }
    result.chart("decided").draw("svg")
    heights = [bar.get_height() * structure.decided.games for bar in drawn[1].patches]
    assert heights == pytest.approx(structure.decided.by_share)
    endless = warroom.simulate(hands=["K 5", "2 9 3"], rules="art-of-war", games=1)
    assert "No game was won" in words(endless.chart("decided").draw("svg"))


def test_wins_show_every_way_that_games_went(drawn):
    svg = simulation_chart("wins", TEN_GAMES, names=["Ann", "Player 2"], format="svg")
    assert [bar.get_width() for bar in drawn[0].patches] == [0.4, 0.3, 0.1, 0.2]
    assert {"Ann (seat 1)", "Seat 2", "Draw", "Never ends"} <= set(texts(svg))


def test_top_cards_show_seat_ones_wins(drawn):
    assert "Aces dealt to seat 1" in texts(simulation_chart("top-cards", TEN_GAMES, format="svg"))
    assert [(round(bar.get_center()[0]), bar.get_height()) for bar in drawn[0].patches] == [
        (1, 0.25),
        (3, 0.5),
    ]


@pytest.mark.parametrize("name", CHARTS)
def test_games_cut_off_are_not_called_endless(name):
    said = words(simulation_chart(name, CUT_OFF, format="svg"))
    assert "cut off at turn 7" in said
    assert "endless" not in said
    assert "Never" not in said


@pytest.mark.parametrize("name", CHARTS)
def test_one_game_of_ten_million_turns_makes_a_small_chart(name):
    svg = simulation_chart(name, played({(4, "won", 1): 1}, {10**7: 1}), format="svg")
    assert "1 game ·" in words(svg)
    assert len(svg) < 200_000


def test_nothing_played_yet():
    empty = PlayedGames(Setup(), Tally())
    assert "No game has been played yet" in texts(simulation_chart("wins", empty, format="svg"))
    assert "No game has been played yet" in texts(
        draw_comparison("survival", [("a", empty)], None, format="svg")
    )


def test_names_stay_text():
    run = played({(0, "won", 6): 1}, {5: 1}, Setup(6))
    wins = texts(simulation_chart("wins", run, names=AWKWARD_NAMES, format="svg"))
    assert {"$\\nosuch$ (seat 1)", "_under (seat 2)", "ab c� (seat 4)"} <= set(wins)
    compared = texts(draw_comparison("survival", [(name, run) for name in AWKWARD_NAMES], None, format="svg"))
    assert {"$\\nosuch$", "_under", "ab c�"} <= set(compared)


def test_a_compared_curve_stops_where_its_games_were_cut_off(drawn):
    said = words(draw_comparison("survival", [("French", TEN_GAMES), ("Short", CUT_OFF)], None, format="svg"))
    assert [line.get_xdata()[-1] for line in drawn[0].lines] == [32, 7]
    assert "10 games each · 2 players · 52 cards" in said
    assert "bataille" not in said


def test_thirty_two_variants_can_be_told_apart():
    assert len({str(line_style(series)) for series in range(32)}) == 32
    assert len(set(variant_labels([f"{'x' * 40}{n}{'x' * 40}" for n in range(32)]))) == 32
    assert legible("a" * 50 + "z" * 50) == "a" * 20 + "…" + "z" * 10


def test_a_share_is_never_rounded_to_none_or_all():
    assert [percent(share) for share in (0, 1e-9, 0.004, 0.5, 0.99999, 1)] == [
        "0%",
        "<0.01%",
        "0.40%",
        "50.0%",
        ">99.9%",
        "100%",
    ]


@pytest.mark.parametrize(("format", "start"), [("svg", b"<?xml"), ("png", b"\x89PNG")])
def test_the_same_bytes_come_again_on_any_thread(format, start):
    with ThreadPoolExecutor(2) as pool:
        first, second = pool.map(lambda _: simulation_chart("survival", TEN_GAMES, format=format), range(2))
    assert first == second
    assert first.startswith(start)


def test_matplotlib_is_not_loaded_before_a_chart_is_drawn():
    script = "import sys, warroom.render.charts.simulations; sys.exit('matplotlib' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", script]).returncode == 0


def test_a_comparison_warns_of_unequally_likely_deals_in_any_variant():
    setups = Setup(deck={"ranks": 3}), Setup(deck={"ranks": 3}, hands=[{"holding": "A", "size": 6}, "rest"])
    runs = [
        (name, PlayedGames(setup, TEN_GAMES.tally, True)) for name, setup in zip("ab", setups, strict=True)
    ]
    assert "not equally likely" in words(draw_comparison("survival", runs, None, format="svg"))
