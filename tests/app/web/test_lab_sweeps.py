"""Sweeps, the ways in which games are won, and the games that a run offers to replay."""

import json

from playwright.sync_api import expect

from tests.app.web.browsing import (
    downloaded,
    expect_error_beside,
    expect_status,
    expect_turn,
    on_show,
    open_run,
    panel,
    press,
)
from tests.support.calls import finish_job, ok, simulate


def test_a_sweep_is_plotted_comes_back_to_the_form_and_replays_a_record(open_page, api):
    page = open_page(refusals=[422])
    page.goto("/#/lab")
    page.get_by_role("radio", name="Compare").check()
    page.get_by_label("Games", exact=True).fill("200")
    page.get_by_label("What varies").select_option("Ranks")
    values = page.get_by_label("Values to try")
    refused = {
        "2 x": "cannot be read",
        "100,200": "one number or several",
        "750,1,500": "values or thousands",
        "9 to 2": "lower number",
        "2 to 200": "limit is 128",
        "3 3": "twice",
    }
    for text, words in refused.items():
        values.fill(text)
        press(page, "Compare")
        expect_error_beside(values, words)

    values.fill("2-9 step 2")
    press(page, "Compare")
    expect_status(page, "^Done")
    job = on_show(page, api, "comparisons")
    assert job["sweep"] == {"of": "deck.ranks", "values": [2, 4, 6, 8]}
    for title in ("Mean turns", "Seat 1’s wins"):
        expect(panel(page, title).locator(".dot")).to_have_count(4)
    table = api.get(f"/v1/comparisons/{job['id']}/table.csv").content
    assert downloaded(page, page.locator("#run"), "Table (CSV)") == table

    page.reload()
    expect(values).to_have_value("2 to 8 by 2")
    page.get_by_role("row", name="Longest game").get_by_role("button").nth(2).click()
    expect_turn(page, "The deal")
    press(page, "To the end")
    expect_turn(page, f"Turn {job['result']['variants'][2]['result']['records']['longest']['value']:,}")


def test_a_sweep_takes_numbers_and_words_together(page, api):
    page.goto("/#/lab")
    page.get_by_role("radio", name="Compare").check()
    page.get_by_label("Games", exact=True).fill("50")
    page.get_by_label("What varies").select_option("Wars that win the game")
    page.get_by_label("Values to try").fill("1, 3")
    page.get_by_label("Off", exact=True).check()
    press(page, "Compare")
    expect_status(page, "^Done")
    assert on_show(page, api, "comparisons")["sweep"]["values"] == [1, 3, None]
    expect(page.get_by_role("row", name="Won by").get_by_role("cell").last).to_contain_text("Last with cards")


def test_a_sweep_runs_what_the_form_shows(page, api):
    def compare():
        with page.expect_response("**/v1/comparisons") as reply:
            press(page, "Compare")
        return finish_job(api, reply.value.headers["location"])

    page.goto("/#/lab")
    page.get_by_role("radio", name="Compare").check()
    page.get_by_label("Games", exact=True).fill("20")
    varies, values = page.get_by_label("What varies"), page.get_by_label("Values to try")
    varies.select_option("Stop at turn")
    values.fill("750 1,500")
    assert compare()["sweep"]["values"] == [750, 1500]

    page.locator('[data-loc="rules"]').get_by_text("House rules").click()
    face_down = page.locator('[data-loc="rules"]').get_by_label("Cards face down")
    face_down.fill("7")
    varies.select_option("Rules")
    expect(face_down).to_be_hidden()
    seed = compare()["setup"]["seed"]
    expect(page.locator(".run-head .hint")).to_have_text(
        f"“Rules” varies · 2 players · 52 cards · seed {seed}"
    )

    varies.select_option("Players")
    values.fill("2 4")
    page.get_by_text("Starting hand and seed").click()
    page.get_by_label("Player 1 is dealt").fill("A A")
    variants = compare()["variants"]
    assert [(each["players"], each["hands"][0]["size"]) for each in variants] == [(2, 26), (4, 13)]


def test_the_bedtime_question_tries_the_other_endings(page, api):
    # Only the number of games is lowered.
    page.route(
        "**/v1/comparisons",
        lambda route: route.continue_(post_data=json.dumps(route.request.post_data_json | {"games": 100})),
    )
    page.goto("/#/lab")
    page.get_by_role("button", name="bed soonest").click()
    expect_status(page, "^Done")
    expect(page.locator("thead th")).to_contain_text(
        ["wars to win: 3", "most cards wins at turn 100", "One pass"]
    )


def test_the_strategy_question_shows_who_wins(page, api):
    page.route(
        "**/v1/comparisons",
        lambda route: route.continue_(
            post_data=json.dumps(route.request.post_data_json | {"games": 40, "seed": 1})
        ),
    )
    page.goto("/#/lab")
    page.get_by_role("button", name="Is there a strategy?").click()
    expect_status(page, "^Done")
    job = ok(api.get(f"/v1/comparisons/{page.url.rpartition('/')[2]}"))
    wins = job["result"]["variants"][-1]["result"]["wins"]
    assert wins[0]["share"] > 0.8
    bar = panel(page, "How often seat 1 wins").get_by_role("listitem").last
    expect(bar).to_contain_text(f"Counting cards{wins[0]['share']:.1%}")
    last = page.get_by_role("row", name="Seat 2 wins").get_by_role("cell").last
    expect(last).to_have_text(f"{wins[1]['share']:.2%}")


def test_a_simulation_says_how_games_are_won_and_what_strength_is_worth(page, api):
    job = simulate(api, games=3000, seed=1, rules={"max_turns": 100, "at_limit": "most_cards"})
    open_run(page, "simulations", job)
    shares = [f"{job['result']['won_by'][way]['share']:.2%}" for way in ("last_player", "most_cards")]
    expect(panel(page, "How games are won").get_by_role("listitem")).to_contain_text(shares)
    expect(panel(page, "What strength is worth").get_by_role("img")).to_be_visible()

    job["result"]["by_strength"] = None
    page.route(f"**/v1/simulations/{job['id']}", lambda route: route.fulfill(json=job))
    page.reload()
    expect(panel(page, "Who wins")).to_be_visible()
    expect(panel(page, "What strength is worth")).to_have_count(0)


def test_the_longest_and_the_endless_games_are_found_when_asked_for_and_replayed(page, api):
    job = simulate(api, games=300, seed=1, deck={"ranks": 7, "suits": 1}, rules="art-of-war")
    address = f"/v1/simulations/{job['id']}"
    rows = [json.loads(line) for line in api.get(f"{address}/games?format=ndjson").text.splitlines()]
    longest = sorted((row["turns"] for row in rows if row["status"] == "won"), reverse=True)[:10]
    endless = [row["index"] for row in rows if row["status"] == "cycle"][:10]
    searches = []
    page.on("request", lambda request: "ndjson" in request.url and searches.append(request.url))
    page.route(f"**{address}", lambda route: route.fulfill(json=job | {"games_per_second": 1}))
    open_run(page, "simulations", job)
    expect(panel(page, "The longest games")).to_contain_text("may take 5 minutes")
    assert not searches

    press(page, "Find the ten longest")
    expect(panel(page, "The longest games").locator("b")).to_have_text([f"{each} turns" for each in longest])
    press(page, "Find ten endless ones")
    found = panel(page, "Endless games").locator(".found button")
    expect(found.locator("span")).to_have_text([f"Game {index}" for index in endless])
    found.last.click()
    expect_turn(page, "The deal")
    press(page, "To the end")
    expect(page.locator("#headline")).to_contain_text("never ends")
    assert on_show(page, api, "games")["index"] == endless[-1]
