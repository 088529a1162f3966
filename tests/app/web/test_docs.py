"""/docs, tried out as a newcomer would."""

import json

from playwright.sync_api import expect

from tests.support.calls import ENDLESS, finish_job, new_game, ok, simulate, start_job

FILE = {"name": "deal.txt", "mimeType": "text/plain", "buffer": b"Cy: 2\nDi: 3"}


class Operation:
    """One route's form, opened for "Try it out"."""

    def __init__(self, page, name, /, **parameters):
        if "/docs" not in page.url:
            page.goto("/docs")
        self.page, self.block = page, page.locator(f".opblock[id$='-{name}']")
        # A real click first waits for the page to stand still, which takes longer than the request.
        self.block.locator(".opblock-summary-control").dispatch_event("click")
        self.block.locator(".try-out__btn").dispatch_event("click")
        self.body = self.block.locator("textarea.body-param__text")
        self.reply = self.block.locator(".reply")
        self.fill(**parameters)

    def box(self, name):
        return self.block.locator(f"tr[data-param-name='{name}']").locator("input, select")

    def fill(self, **parameters):
        for name, value in parameters.items():
            box = self.box(name)
            box.select_option(value) if box.evaluate("box => 'options' in box") else box.fill(value)
            box.blur()

    def choose_type(self, media_type):
        self.block.get_by_label("Request content type").select_option(media_type)

    def execute(self, *, pause=True):
        with self.page.expect_response(lambda reply: reply.request.resource_type == "fetch") as sent:
            # Swagger UI takes up a body that was typed only after a pause.
            self.page.wait_for_timeout(400 * pause)
            self.block.locator("button.execute").dispatch_event("click")
        expect(self.block.locator(".live-responses-table")).to_contain_text(
            sent.value.headers["x-request-id"]
        )
        return sent.value

    def download(self):
        with self.page.expect_download() as started:
            self.reply.get_by_role("link", name="Download").click()
        return started.value.suggested_filename, started.value.path().read_bytes()

    @property
    def curl(self):
        return self.block.locator(".curl-command pre").inner_text()


def test_every_operation_can_be_executed(page, api):
    small = {"deck": {"ranks": 4, "suits": 1}, "seed": 1}
    bodies = {
        "games": {"seed": 1},
        "rooms": {"robots": [2], "hands": ["K", "2"]},
        "simulations": {"games": 100},
        "comparisons": small | {"games": 10, "variants": [{"name": "a"}, {"name": "b", "rules": "bataille"}]},
        "analyses": small,
    }
    ids, token = {}, None
    for plural, body in bodies.items():
        made = api.post(f"/v1/{plural}", json=body).json()
        ids[plural] = (
            made if plural in ("games", "rooms") else finish_job(api, f"/v1/{plural}/{made['id']}")
        )["id"]
        token = made["seats"][0]["token"] if plural == "rooms" else token
    operations = [
        (method, path, operation)
        for path, methods in ok(api.get("/openapi.json"))["paths"].items()
        for method, operation in methods.items()
    ]
    page.goto("/docs")
    page.get_by_role("button", name="Authorize").first.click()
    form = page.locator(".auth-container", has_text="SeatToken")
    form.locator("input").fill(token)
    form.get_by_label("Apply credentials").click()
    page.locator(".close-modal").click()

    # The room's flip ends its game, which its stream and its rematch wait for.
    order = sorted(operations, key=lambda each: (each[0] == "delete", not each[1].endswith("/flips")))
    for method, path, operation in order:
        # Every section that is open slows the page.
        page.locator(".opblock-tag").evaluate_all(
            """(all, tag) => all
                .filter(({ dataset }) => dataset.isOpen !== String(dataset.tag === tag))
                .forEach((section) => section.click())""",
            operation["tags"][0],
        )
        tried = Operation(
            page, operation["operationId"], **({"id": ids[path.split("/")[2]]} if "{id}" in path else {})
        )
        reply = tried.execute(pause=False)
        if method == "post" and reply.status == 202:
            api.delete(reply.headers["location"])
        shown = tried.block.locator(".live-responses-table .response")
        assert reply.ok, (path, shown.inner_text())
        assert shown.locator(".response-col_status").inner_text() == str(reply.status), path
        assert "SyntaxError" not in shown.inner_text(), path
        tried.block.locator(".opblock-summary-control").dispatch_event("click")


def test_a_long_reply_shows_its_start_and_downloads_whole(page, api):
    game = new_game(api, deck={"suits": 16}, seed=1)
    turns = Operation(page, "play_turns", id=game["id"])
    turns.body.fill('{"count": "all"}')
    turns.execute()
    expect(turns.reply).to_contain_text("Only the start is shown")
    assert len(turns.reply.inner_text()) < 51_000
    assert turns.reply.locator("*").count() < 10
    name, content = turns.download()
    assert (name, len(json.loads(content)["turns"])) == ("turns.json", 1000)


def test_events_show_their_start_and_say_how_to_follow_them(page, api):
    job = start_job(api, **ENDLESS)
    events = Operation(page, "follow_simulation", id=job.rpartition("/")[2])
    events.execute()
    api.delete(job)
    expect(events.reply).to_contain_text("event: progress")
    expect(events.reply).to_contain_text("cannot stream")
    assert "-N" in events.curl


def test_pictures_are_seen_and_downloads_have_names(page, api):
    run = simulate(api, games=100)["id"]
    solved = finish_job(api, start_job(api, "analyses", deck={"ranks": 4, "suits": 1}))["id"]
    for name, parameters, file, start in [
        ("get_card_picture", {}, "QH.svg", b"<svg"),
        ("draw_graph", {"id": solved}, "graph.svg", b"<"),
        ("draw_simulation_chart", {"id": run, "name": "wins", "format": "png"}, "wins.png", b"\x89PNG"),
        ("read_histogram_csv", {"id": run}, "histogram.csv", b"turns,count"),
        ("export_games", {"id": run, "format": "parquet"}, f"games-{run}.parquet", b"PAR1"),
    ]:
        operation = Operation(page, name, **parameters)
        operation.execute()
        if file.endswith(("svg", "png")):
            assert operation.reply.locator("img").evaluate("img => img.decode().then(() => img.width)") > 100
        downloaded, content = operation.download()
        assert (downloaded, content[: len(start)]) == (file, start)
        assert (" -o " in operation.curl.replace("'", "")) == file.endswith(("png", "parquet"))


def test_the_body_that_is_shown_is_the_one_that_is_sent(page):
    deal = Operation(page, "create_game")
    deal.choose_type("multipart/form-data")
    deal.block.locator("input[type=file]").set_input_files(FILE)
    assert deal.execute().json()["setup"]["players"] == ["Cy", "Di"]

    deal.choose_type("text/plain")
    expect(deal.body).to_have_value("Ann: K 5\nBob: 2 9 3\n")
    assert deal.execute().json()["setup"]["hands"] == [["K", "5"], ["2", "9", "3"]]

    deal.choose_type("application/json")
    assert deal.execute().request.post_data_json == json.loads(deal.body.input_value()) != {}
    deal.block.locator(".opblock-section-request-body .examples-select select").select_option("house")
    assert deal.execute().json()["setup"]["players"] == 3

    deal.choose_type("text/plain")
    assert deal.execute().request.post_data == deal.body.input_value() == "Ann: K 5\nBob: 2 9 3\n"
    deal.body.fill("A / 2")
    assert deal.execute().request.post_data == "A / 2"

    deal.choose_type("multipart/form-data")
    deal.block.locator("input[type=file]").set_input_files(FILE)
    deal.choose_type("application/json")
    assert deal.execute().request.post_data_json == json.loads(deal.body.input_value()) != {}


def test_the_options_of_a_deal_file_show_only_beside_one(page):
    run = Operation(page, "create_simulation", wait="60")
    expect(run.box("seed")).to_have_count(0)
    run.choose_type("text/plain")
    run.fill(seed="7", games="10")
    assert run.execute().json()["setup"]["seed"] == 7
    run.choose_type("application/json")
    expect(run.box("seed")).to_have_count(0)
    reply = run.execute()
    assert (reply.status, reply.url.partition("?")[2]) == (200, "wait=60")


def test_a_newcomer_is_told_what_things_are(page, api):
    page.goto("/docs")
    for topic, words in (
        ("Deal files", "headings"),
        ("Pickups", "reshuffle"),
        ("record", "records.longest.index"),
    ):
        page.locator(".info summary", has_text=topic).click()
        expect(page.locator(".info details[open]").get_by_text(words).first).to_be_visible()
    expect(Operation(page, "read_game").block).to_contain_text('"code": "not_found"')
    assert "Successful Response" not in json.dumps(ok(api.get("/openapi.json")))


def test_the_key_outlasts_a_reload_until_logout(open_page, start_server):
    page = open_page(start_server(api_key="secret").url, refusals=[401])
    page.goto("/docs")
    page.get_by_role("button", name="Authorize").first.click()
    form = page.locator(".auth-container", has_text="ApiKey")
    form.locator("input").fill("secret")
    form.get_by_label("Apply credentials").click()
    page.reload()
    assert Operation(page, "list_presets").execute().status == 200

    page.get_by_role("button", name="Authorize").first.click()
    page.get_by_label("Remove authorization").click()
    page.goto("/healthz")
    assert Operation(page, "list_presets").execute().status == 401


def test_every_reference_in_the_document_can_be_followed(page):
    page.goto("/docs")
    resolved = page.evaluate("""async () => {
        const { references } = await import("./docs/references.js");
        const document = await (await fetch("openapi.json")).json();
        const { spec } = await references(document)().fn.resolveSubtree(null, []);
        return JSON.stringify(spec);
    }""")
    assert '"$ref"' not in resolved
    reply = json.loads(resolved)["paths"]["/v1/games"]["post"]["responses"]["201"]
    rules = reply["content"]["application/json"]["schema"]["properties"]["setup"]["properties"]["rules"]
    assert "face_down" in rules["properties"]
