import re

from app.web.routes import FILES, STATIC
from tests.support.calls import refused


def test_the_page_has_a_strict_policy(api):
    reply = api.get("/")
    assert reply.headers["content-type"] == "text/html; charset=utf-8"
    policy = reply.headers["content-security-policy"]
    assert policy.startswith("default-src 'none'")
    assert not re.search(r"unsafe|\*|http|data:", policy)


def test_every_file_is_served_and_checked_again_before_each_use(api):
    paths = [path for path in STATIC.rglob("*.*") if not path.name.startswith(".")]
    tags = set()
    for path in paths:
        address = f"/static/{path.relative_to(STATIC).as_posix()}"
        reply = api.get(address)
        assert reply.content == path.read_bytes()
        assert reply.headers["cache-control"] == "no-cache"
        assert api.get(address, headers={"If-None-Match": reply.headers["etag"]}).status_code == 304
        assert api.get(address, headers={"If-None-Match": '"older"'}).status_code == 200
        tags.add(reply.headers["etag"])
    assert len(tags) == len(FILES) > 0


def test_nothing_else_is_served(api):
    for name in ("missing.js", "js", "%2e%2e/routes.py"):
        refused(api.get(f"/static/{name}"), 404)
