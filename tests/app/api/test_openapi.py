import re
from typing import get_args

import pytest

from tests.app.rooms.calls import as_seat, new_room
from tests.support.calls import new_game, ok
from warroom.deals.files import Layout
from warroom.setup.rules import Pickup


@pytest.fixture(scope="module")
def document(api):
    return ok(api.get("/openapi.json"))


def operations(document):
    return [
        (path, method, each)
        for path, methods in document["paths"].items()
        for method, each in methods.items()
    ]


def test_everything_is_described(document):
    things = {f"{method} {path}": operation for path, method, operation in operations(document)}
    for where, operation in list(things.items()):
        things |= {f"{where} {each['name']}": each for each in operation.get("parameters", [])}
    for name, schema in document["components"]["schemas"].items():
        things |= {f"{name}.{field}": each for field, each in schema.get("properties", {}).items()}
    assert [where for where, thing in things.items() if not thing.get("description")] == []


def test_every_error_is_a_problem_and_every_reference_resolves(api, document):
    for _, _, operation in operations(document):
        errors = [reply for status, reply in operation["responses"].items() if status >= "400"]
        assert {media for reply in errors for media in reply["content"]} == {"application/problem+json"}
    referred = set(re.findall(r'#/components/schemas/([^"]+)"', api.get("/openapi.json").text))
    assert referred == set(document["components"]["schemas"])


def test_every_example_succeeds_as_it_stands(api, document):
    tried = 0
    for path, method, operation in operations(document):
        content = operation.get("requestBody", {}).get("content", {})
        bodies = [
            {"json": each["value"]}
            for each in content.get("application/json", {}).get("examples", {}).values()
        ]
        assert bodies or not content, f"{path} has no example"
        bodies += [{"content": content["text/plain"]["example"]}] if "text/plain" in content else []
        for body in bodies:
            made = new_room(api) if "/rooms/" in path else new_game(api)
            headers = as_seat(made, 1) if path.endswith("/flips") else {}
            reply = api.request(method, path.format(id=made["id"]), headers=headers, **body)
            assert reply.is_success, reply.text
            if reply.status_code == 202:
                api.delete(reply.headers["location"])
            tried += 1
    assert tried >= 10


def test_the_introduction_explains_every_pickup_and_layout(document):
    explained = re.findall(r"`(\w+)`", document["info"]["description"])
    assert {*get_args(Pickup), *get_args(Layout)} <= set(explained)


def test_the_page_needs_nothing_from_outside(api):
    page = api.get("/docs").text
    addresses = re.findall(r'(?:src|href)="([^"]+)"', page)
    assert len(addresses) >= 2
    assert all("//" not in address and api.get(f"/{address}").is_success for address in addresses)
