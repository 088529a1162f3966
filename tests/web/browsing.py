"""What a visitor does and sees, for the browser tests."""

import re

from playwright.sync_api import expect

from tests.support.calls import new_game, ok

PHONE = {"viewport": {"width": 360, "height": 700}, "is_mobile": True, "has_touch": True}


def press(scope, name):
    scope.get_by_role("button", name=name, exact=True).click()


def sit_down(page, api, **setup):
    game = new_game(api, **setup)
    page.goto(f"/#/games/{game['id']}")
    expect_turn(page, "The deal")
    return game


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
