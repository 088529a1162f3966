"""A real Chromium on the shared server.

page        a tab that fails its test on a console error, or on a request to any other address
open_page   another such tab, with a server or browser options of the test's own
"""

import os
import shutil

import pytest
from playwright.sync_api import expect, sync_playwright

# The shell is Chromium without its windows, and opens a tab in a fraction of the time.
BROWSERS = ["chromium-headless-shell", "chromium", "chromium-browser", "google-chrome"]
QUIET = [
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-domain-reliability",
    "--disable-sync",
    "--no-pings",
    "--no-proxy-server",
    "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
]
QUICK_TO_DRAW = {"reduced_motion": "reduce", "viewport": {"width": 900, "height": 600}}
# The first odds or analysis may have to compile.
PATIENCE_MS = 120_000


# Not for the session: while Playwright runs, its event loop would stop other tests from starting theirs.
@pytest.fixture(scope="module")
def browser():
    path = next(filter(None, map(shutil.which, BROWSERS)), None)
    if path is None:
        give_up = pytest.fail if os.environ.get("CI") == "true" else pytest.skip
        give_up("There is no Chromium on PATH.")
    expect.set_options(timeout=PATIENCE_MS)
    with sync_playwright() as playwright:
        launched = playwright.chromium.launch(executable_path=path, args=QUIET)
        yield launched
        launched.close()


@pytest.fixture
def open_page(browser, server):
    contexts, faults = [], []

    def open_tab(url=server.url, *, refusals=(), **options):
        """Chromium logs a refused request as an error. `refusals` are those that a test provokes.

        Each is a status, or the name of a network error.
        """
        expected = [f"status of {each}" if isinstance(each, int) else each for each in refusals]

        def on_console(message):
            if message.type == "error" and not any(words in message.text for words in expected):
                faults.append(f"{message.text} {message.location['url']}")

        def on_request(request):
            if not request.url.startswith((f"{url}/", f"blob:{url}/", "data:")):
                faults.append(f"A request to {request.url}")

        context = browser.new_context(base_url=url, **QUICK_TO_DRAW | options)
        contexts.append(context)
        context.set_default_timeout(PATIENCE_MS)
        context.on("console", on_console)
        context.on("request", on_request)
        context.on("weberror", lambda error: faults.append(error.error.stack))
        context.on("dialog", lambda dialog: (faults.append(f"An alert: {dialog.message}"), dialog.dismiss()))
        return context.new_page()

    yield open_tab
    seen = list(faults)
    for context in contexts:
        context.close()
    assert not seen


@pytest.fixture
def page(open_page):
    return open_page()
