import pytest
from pydantic import ValidationError

from app.settings import Settings
from tests.support.calls import ok, refused


@pytest.mark.parametrize(
    "host", ["localhost", "LOCALHOST.:8000", "war.localhost", "192.0.2.7:8000", "[::1]", "[2001:db8::7]:80"]
)
def test_by_default_localhost_and_addresses_are_answered(api, host):
    ok(api.get("/v1/presets", headers={"Host": host}))


@pytest.mark.parametrize("host", ["war.example", "127.0.0.1.example:80", "localhost.example", "notlocalhost"])
@pytest.mark.parametrize("path", ["/v1/games", "/healthz", "/docs"])
def test_by_default_other_names_are_refused(api, host, path):
    problem = refused(api.get(path, headers={"Host": host}), 403, "host_not_allowed")
    assert "WARROOM_ALLOWED_HOSTS" in problem["detail"]


def test_with_a_key_any_name_is_answered(locked):
    ok(locked.api.get("/healthz", headers={"Host": "war.example"}))


def test_a_list_replaces_the_default_except_for_probes(start_server):
    api = start_server(allowed_hosts="War.example, *.cards.example", cors_origins="*").api

    def status(host, path="/v1/presets"):
        reply = api.get(path, headers={"Host": host, "Origin": "https://any.example"})
        assert reply.headers["access-control-allow-origin"] == "*"
        return reply.status_code

    assert {status("war.example:443"), status("a.cards.example"), status("192.0.2.7", "/healthz")} == {200}
    assert {status("a.war.example"), status("postcards.example"), status("localhost")} == {403}
    assert status("other.example", "/healthz") == 403
    ok(api.post("/v1/games", headers={"Host": "war.example", "Origin": "null"}), 201)


@pytest.mark.parametrize(
    "setting",
    [
        {"allowed_hosts": "https://war.example"},
        {"allowed_hosts": "war.example:8000"},
        {"allowed_hosts": "*war.example"},
        {"cors_origins": "war.example"},
        {"cors_origins": "https://war.example/page"},
        {"cors_origins": '["https://war.example"]'},
        {"cors_origins": "null"},
        {"api_key": "ends in a line break\n"},
        {"keep_days": 0},
    ],
)
def test_a_setting_that_could_never_match_is_refused(setting):
    with pytest.raises(ValidationError, match=next(iter(setting))):
        Settings(**setting)
