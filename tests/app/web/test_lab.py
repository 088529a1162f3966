import json

from playwright.sync_api import expect

from tests.app.web.browsing import (
    PHONE,
    downloaded,
    expect_drawn,
    expect_error_beside,
    expect_headline,
    expect_status,
    expect_turn,
    on_show,
    open_run,
    overflows,
    panel,
    press,
)
from tests.support.calls import ENDLESS, finish_job, simulate, start_job


def test_a_simulation_and_its_longest_game_replayed(page, api):
    page.goto("/#/lab")
    page.get_by_label("Games", exact=True).fill("2,000")
    page.get_by_text("Starting hand and seed").click()
    page.get_by_role("textbox", name="Seed").fill("1")
    press(page, "Simulate")
    expect_status(page, "^Done")
    job = on_show(page, api, "simulations")
    result = job["result"]
    assert (job["games"], job["setup"]["seed"]) == (2000, 1)
    expect(page.locator(".figures b").first).to_have_text(f"{result['turns']['mean']:.1f}")
    expect(panel(page, "Who wins")).to_contain_text(f"{result['wins'][0]['share']:.2%}")
    expect(panel(page, "What aces are worth").get_by_role("listitem")).to_have_count(5)
    expect(panel(page, "How long games last").get_by_role("img")).to_be_visible()

    longest = result["records"]["longest"]
    page.get_by_role("button", name="Longest game").click()
    expect_turn(page, "The deal")
    press(page, "To the end")
    expect_turn(page, f"Turn {longest['value']:,}")
    assert on_show(page, api, "games")["index"] == longest["index"]


def test_a_long_run_converges_until_it_is_cancelled(open_page, api):
    page = open_page(refusals=[422])
    page.goto("/#/lab")
    games = page.get_by_label("Games", exact=True)
    games.fill("0")
    press(page, "Simulate")
    expect_error_beside(games, "^“Games” should be at least 1")

    games.fill("10000000000")
    press(page, "Simulate")
    job = on_show(page, api, "simulations")
    try:
        expect_status(page, "of 10,000,000,000 games.* left$")
        expect(panel(page, "The mean settles").get_by_role("img")).to_be_visible()
        press(page, "Cancel")
        expect_status(page, "^Cancelled")
        expect_status(page, f"after {on_show(page, api, 'simulations')['completed']:,} of")
        played = on_show(page, api, "simulations")["completed"]
        expect(page.locator("#past a").first).to_have_text(f"{played:,} of 10,000,000,000 games (cancelled)")
    finally:
        api.delete(f"/v1/simulations/{job['id']}")


def test_rule_sets_are_compared_side_by_side(open_page, api):
    page = open_page(refusals=[422], **PHONE)
    page.goto("/#/lab")
    page.get_by_role("radio", name="Compare").check()
    page.get_by_label("Games", exact=True).fill("500")
    page.get_by_label("Rule set 1", exact=True).fill("<b>Ours</b>")
    second = page.locator(".variant").nth(1)
    second.get_by_text("House rules").click()
    second.get_by_label("Cards face down").fill("26")
    press(page, "Compare")
    expect_error_beside(
        second.get_by_label("Cards face down"), "^“Cards face down in a war” should be at most 25"
    )

    second.get_by_label("Cards face down").fill("0")
    press(page, "Compare")
    expect_status(page, "^Done")
    variants = on_show(page, api, "comparisons")["result"]["variants"]
    assert [variant["setup"]["rules"]["face_down"] for variant in variants] == [3, 0, 5]
    expect(page.locator("thead th")).to_have_text(
        ["<b>Ours</b>", "Bicycle (0 face down)", "Classic (5 face down)"]
    )
    medians = page.get_by_role("row", name="Median turns").get_by_role("cell")
    expect(medians).to_have_text([f"{variant['result']['turns']['median']:,}" for variant in variants])
    expect_drawn(page.get_by_role("img", name="share of games still going"))
    assert not overflows(page)


def test_a_tiny_deck_is_solved_and_a_large_one_refused(open_page, api):
    page = open_page(refusals=[422])
    page.goto("/#/lab")
    page.get_by_role("button", name="just four cards").click()
    expect_status(page, "^Done")
    result = on_show(page, api, "analyses")["result"]
    expect(page.locator(".figures b")).to_have_text(["4", "2.828427", "0%", str(result["states"])])
    expect_drawn(page.get_by_role("img", name="The state graph"))

    page.get_by_label("Ranks").fill("13")
    page.get_by_label("Suits", exact=True).fill("4")
    press(page, "Solve")
    expect(page.locator('[data-loc="deck"] > .error')).to_contain_text("Lower “Ranks” or “Suits”")


def test_past_runs_have_their_downloads(page, api):
    job = simulate(api, games=50, seed=123456)
    page.goto("/#/lab")
    run = page.locator("#past li").first
    expect(run).to_contain_text("seed 123456")
    run.get_by_text("Downloads").click()
    assert json.loads(downloaded(page, run, "Result (JSON)")) == job
    assert (
        downloaded(page, run, "Every game (CSV)")
        == api.get(f"/v1/simulations/{job['id']}/games?format=csv").content
    )
    run.get_by_role("link", name="50 games").click()
    expect_status(page, "^Done")


def test_the_page_asks_for_the_api_key(open_page, start_server):
    page = open_page(start_server(api_key="open-sesame-0123456789").url, refusals=[401])
    page.goto("/")
    key = page.get_by_label("API key")
    expect_headline(page, "This table is private")
    expect(page.locator(".masthead :is(a, button):visible")).to_have_text(["Play", "API", "Enter the key"])
    press(page, "Enter the key")
    press(page, "Cancel")
    press(page, "Enter the key")
    key.fill("a guess")
    key.press("Enter")
    expect_error_beside(key, "did not accept")
    key.fill("open-sesame-0123456789")
    key.press("Enter")
    expect_turn(page, "The deal")

    page.get_by_role("link", name="Lab").click()
    page.reload()
    page.get_by_label("Games", exact=True).fill("50000")
    press(page, "Simulate")
    expect_status(page, "^Done")
    assert downloaded(page, page.locator("#run"), "Lengths (CSV)").startswith(b"turns,count")


def test_a_run_that_is_queued_cancelled_or_deleted_says_so(open_page, api):
    page = open_page(refusals=[404])
    solved = finish_job(api, start_job(api, "analyses", deck={"ranks": 4, "suits": 1}))
    address = f"**/v1/analyses/{solved['id']}"
    page.route(f"{address}/events", lambda route: route.fulfill(body=""))
    job = solved | {"status": "queued", "result": None}
    page.route(address, lambda route: route.fulfill(json=job))
    page.goto(f"/#/analyses/{job['id']}")
    expect_status(page, "^Queued · it starts when an earlier solve ends")
    job["status"] = "cancelled"
    page.reload()
    expect(page.locator("#run h2")).to_have_text("The game was not solved")

    running = start_job(api, **ENDLESS)
    page.goto(f"/#{running.removeprefix('/v1')}")
    expect(page.get_by_role("button", name="Cancel")).to_be_visible()
    api.delete(running)
    expect(page.locator("#run")).to_have_text("This run is not thereIt was deleted, or has expired.")


def test_figures_say_which_games_they_cover_and_give_the_bound_for_all(page, api):
    job = simulate(api, games=1000, seed=1, rules={"max_turns": 100})
    rows = api.get(f"/v1/simulations/{job['id']}/games?format=ndjson").text.splitlines()
    bound = f"{sum(json.loads(row)['turns'] for row in rows) // 100 / 10:.1f}"
    ended = f"of the {job['result']['outcomes']['won']['share']:.1%} that ended"
    open_run(page, "simulations", job)
    expect(page.locator(".figures > div")).to_contain_text(
        [f"≥ {bound}", f"Mean {ended}", f"Median {ended}", ended]
    )

    sweep = {"of": "rules.max_turns", "values": [100, 100_000]}
    open_run(
        page, "comparisons", finish_job(api, start_job(api, "comparisons", games=1000, seed=1, sweep=sweep))
    )
    expect(page.locator("thead th")).to_have_text(["Stop at turn: 100", "Stop at turn: 100,000"])
    cells = page.get_by_role("row", name="unfinished games too").get_by_role("cell")
    expect(cells).to_have_text([f"at least {bound}", "none cut off"])
