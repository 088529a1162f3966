"""What a visitor does and sees, for the browser tests."""

import re

from playwright.sync_api import expect

from tests.support.calls import new_game, ok

PHONE = {"viewport": {"width": 320, "height": 640}, "is_mobile": True, "has_touch": True}


def press(scope, name):
    scope.get_by_role("button", name=name, exact=True).click()


def sit_down(page, api, **setup):
    game = new_game(api, **setup)
    page.goto(f"/#/games/{game['id']}")
    expect_turn(page, "The deal")
    return game


def open_dialog(page, *sections):
    page.goto("/")
    expect_turn(page, "The deal")
    press(page, "New game")
    for section in sections:
        page.get_by_text(section).click()


def drop_file(page, content):
    transfer = page.evaluate_handle(
        """bytes => {
            const transfer = new DataTransfer();
            transfer.items.add(new File([new Uint8Array(bytes)], "deal.txt"));
            return transfer;
        }""",
        list(content),
    )
    page.dispatch_event("#felt", "drop", {"dataTransfer": transfer})


def expect_turn(page, words):
    expect(page.locator("#turn-count")).to_have_text(words)


def expect_headline(page, words):
    expect(page.locator("#headline")).to_have_text(words)


def expect_counts(page, counts):
    expect(page.locator(".seat .count")).to_have_text([str(count or "out") for count in counts])


def shown_cards(page):
    """The cards that count in the latest battle, by the names of their pictures."""
    sources = page.locator(".card.shown img:first-child").evaluate_all("all => all.map(each => each.src)")
    return [source.rpartition("/")[2].removesuffix(".svg") for source in sources]


def on_show(page, api, plural, **query):
    """The game or job in the page's address, as the API has it."""
    address = re.compile(rf"#(/{plural}/\w+)")
    expect(page).to_have_url(address)
    return ok(api.get(f"/v1{address.search(page.url)[1]}", params=query))


def expect_status(page, pattern):
    expect(page.locator("#run .status")).to_have_text(re.compile(pattern))


def open_run(page, plural, job):
    page.goto(f"/#/{plural}/{job['id']}")
    expect(page.locator("#run .results > *").first).to_be_visible()


def panel(page, title):
    return page.locator("#run section", has=page.get_by_role("heading", name=title))


def expect_drawn(picture):
    expect(picture).to_be_visible()
    assert picture.evaluate("image => image.decode().then(() => image.naturalWidth)") > 0


def expect_error_beside(control, words):
    expect(control).to_have_accessible_description(re.compile(words))
    expect(control).to_have_attribute("aria-invalid", "true")
    expect(control).to_be_focused()


def downloaded(page, scope, name):
    with page.expect_download() as download:
        press(scope, name)
    return download.value.path().read_bytes()


def overflows(page):
    return page.evaluate("document.documentElement.scrollWidth") > page.viewport_size["width"]
