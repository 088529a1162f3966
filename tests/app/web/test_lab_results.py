import re
from contextlib import contextmanager

from playwright.sync_api import expect

from tests.app.web.browsing import (
    PHONE,
    expect_drawn,
    expect_status,
    expect_turn,
    open_run,
    overflows,
    panel,
    press,
)
from tests.support.calls import ok, simulate

# These would run for hours.
ENDLESS = {"games": 10**10}
EVERY_DEAL = {"games": "all", "deck": {"ranks": 13, "suits": 1}, "rules": "bataille"}


def finished(api, plural, **body):
    return ok(api.post(f"/v1/{plural}", params={"wait": 120}, json=body))


@contextmanager
def under_way(api, plural, **body):
    job = ok(api.post(f"/v1/{plural}", json=body), 202)
    try:
        yield job
    finally:
        api.delete(f"/v1/{plural}/{job['id']}")


def test_a_comparison_shows_its_deal_and_the_games_cut_off_or_drawn(page, api):
    rules = {"Classic": "classic", "Short": {"max_turns": 50}, "Drawn": {"short_hand": "draw"}}
    job = finished(
        api,
        "comparisons",
        games=500,
        seed=1,
        hands=[{"holding": "A A", "size": 26}, "rest"],
        variants=[{"name": name, "rules": each} for name, each in rules.items()],
    )
    open_run(page, "comparisons", job)
    expect(page.locator(".run-head")).to_contain_text(
        re.compile("2 players · 52 cards, seat 1 dealt A.? A.? and 24 more")
    )
    outcomes = [variant["result"]["outcomes"] for variant in job["result"]["variants"]]
    for title, outcome, at in [("Cut off", "turn_limit", 1), ("Draws", "draw", 2)]:
        row = page.locator("tr", has=page.get_by_role("rowheader", name=title))
        expect(row.get_by_role("cell").nth(at)).to_have_text(f"{outcomes[at][outcome]['share']:.2%}")
    ended = f"of the {outcomes[1]['won']['share']:.1%} that ended"
    expect(page.get_by_role("row", name="Median turns")).to_contain_text(ended)
    expect(page.locator(".verdict")).to_contain_text("“Short” is not ranked")


def test_an_exact_answer_names_no_turn_limit_and_its_graph_can_be_read_on_a_phone(open_page, api):
    page = open_page(**PHONE)
    open_run(
        page, "analyses", finished(api, "analyses", deck={"ranks": 4, "suits": 1}, rules={"max_turns": 2})
    )
    expect(page.locator(".run-head .hint")).to_have_text(
        "Classic rules · 2 players · 4 cards (4 ranks in 1 suit)"
    )
    graph = page.get_by_role("img", name="The state graph")
    expect_drawn(graph)
    assert graph.evaluate("image => image.width >= image.naturalWidth")
    assert page.locator(".picture").evaluate("sheet => sheet.scrollLeft") > 100
    press(page, "Show it whole")
    assert graph.bounding_box()["width"] < page.viewport_size["width"]


def test_a_projected_answer_shows_no_digit_past_its_estimate(page, api):
    job = finished(api, "analyses", deck={"ranks": 30, "suits": 1}, rules={"pickup": "shuffle_in"})
    assert 1e-5 < job["result"]["error_estimate"] < 1e-4
    open_run(page, "analyses", job)
    expect(page.locator(".run-head h2")).to_have_text("Solved to 4 decimal places")
    expect(page.locator(".figures b")).to_have_text(["225.0000", "183.3030", "<0.01%", "254"])
    expect(panel(page, "Who wins")).to_contain_text("50.00%")
    expect(page.locator("#run")).not_to_contain_text("Graph")


def test_the_full_deck_is_a_ready_made_question_and_can_be_cancelled(page):
    page.goto("/#/lab")
    page.get_by_role("button", name="Solve the full deck").click()
    expect_status(page, "^Solving")
    expect(page.locator(".run-head .hint")).to_contain_text("52 cards")
    press(page.locator("#run"), "Cancel")
    expect_status(page, "^Cancelled")


def test_an_unfinished_run_of_every_deal_has_no_margins(page, api):
    variants = [{"name": "Ours"}, {"name": "Theirs", "rules": "codingame"}]
    for plural, more in {"simulations": {}, "comparisons": {"variants": variants}}.items():
        with under_way(api, plural, **EVERY_DEAL, **more) as job:
            open_run(page, plural, job)
            expect(page.locator("#run")).to_contain_text("no random sample")
            expect(page.locator("#run")).not_to_contain_text(re.compile("±|margins|no clear"))


def test_past_runs_keep_an_old_run_in_sight_and_follow_it_to_its_end(page, api):
    with under_way(api, "simulations", **ENDLESS) as job:
        for _ in range(8):
            simulate(api, games=1)
        page.goto("/#/lab")
        link = page.locator(f"#past [href$='{job['id']}']")
        expect(link).to_have_text("10,000,000,000 games (running)")
        ok(api.post(f"/v1/simulations/{job['id']}/cancel"))
        expect(page.locator("#past")).not_to_contain_text("(running)")


def test_on_a_phone_a_wide_table_stays_scrolled_and_long_names_are_whole(open_page, api):
    page = open_page(**PHONE)
    variants = [{"name": f"The rules that we played at home in {year}"} for year in range(1990, 1995)]
    with under_way(api, "comparisons", **ENDLESS, variants=variants) as job:
        open_run(page, "comparisons", job)
        table, status = page.locator(".sideways"), page.locator("#run .status")
        table.evaluate("table => table.scrollLeft = 120")
        expect(status).not_to_have_text(status.text_content())
        assert table.evaluate("table => table.scrollLeft") == 120
        labels = page.locator(".bars li > :first-child")
        assert (
            labels.evaluate_all("all => all.map(each => each.scrollWidth <= each.clientWidth)") == [True] * 5
        )


def test_on_a_phone_a_replay_opens_at_its_caption(open_page, api):
    page = open_page(**PHONE)
    open_run(page, "simulations", simulate(api, games=50))
    page.get_by_role("button", name="Longest game").click()
    expect_turn(page, "The deal")
    assert page.evaluate("scrollY") == 0


def test_the_figures_outlast_a_histogram_that_fails(open_page, api):
    page = open_page(refusals=["ERR_FAILED"])
    page.route("**/histogram", lambda route: route.abort(), times=1)
    open_run(page, "simulations", simulate(api, games=50))
    expect_status(page, "^Done")
    expect(panel(page, "Who wins")).to_be_visible()
    press(panel(page, "How long games last"), "Try again")
    expect(panel(page, "How long games last").get_by_role("img")).to_be_visible()


def test_a_download_shows_its_progress(page, api):
    open_run(page, "simulations", simulate(api, games=5000))
    button = page.locator("#run").get_by_role("button", name="Every game (CSV)")
    button.evaluate(
        """button => {
            window.labels = [];
            new MutationObserver(() => labels.push(button.textContent))
                .observe(button, { childList: true, subtree: true });
        }"""
    )
    with page.expect_download() as download:
        button.click()
    expect(button).to_have_text("Every game (CSV)")
    assert f"Every game (CSV){download.value.path().stat().st_size / 1e6:.1f} MB" in page.evaluate("labels")


def test_the_structure_shows_under_a_simulation_and_fits_a_phone(open_page, api):
    page, job = open_page(**PHONE), simulate(api, deck={"ranks": 3}, rules="bataille", games="all")
    open_run(page, "simulations", job)
    ask, cycles = page.get_by_role("button", name="Show their structure"), page.locator(".structure button")
    expect(ask.or_(cycles.first)).to_be_visible()
    if ask.is_visible():
        ask.click()
    expect(cycles).to_have_text(["360 games19 turnsReplay it"] * 2)
    expect(page.locator(".structure .legend li")).to_have_count(5)
    expect(page.locator(".structure")).to_contain_text("Half are decided by turn 4.")
    assert not overflows(page)
    cycles.first.click()
    expect_turn(page, "The deal")


def test_listed_deals_are_not_shown_as_every_deal(page, api):
    job = finished(api, "simulations", deals=["K 5 / 2 9 3", "7 7 / 7 2"], rules="art-of-war")
    open_run(page, "simulations", job)
    expect(page.get_by_text("Counted over the deals that were listed.")).to_be_visible()
    expect(page.get_by_role("heading", name="2 listed deals")).to_be_visible()
    expect(page.get_by_label("Play every deal once instead")).not_to_be_checked()


def test_a_close_call_gives_the_range_of_its_means(page, api):
    variants = [{"name": "three"}, {"name": "two", "rules": {"face_down": 2}}]
    job = finished(api, "comparisons", games=10, seed=1, variants=variants)
    least, most = sorted(each["result"]["turns"]["mean"] for each in job["result"]["variants"])
    open_run(page, "comparisons", job)
    expect(panel(page, "Mean length")).to_contain_text(f"at {least:.1f} to {most:.1f} turns on average: too")
