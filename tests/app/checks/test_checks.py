from tests.support.calls import ok, refused


def test_cases_can_be_sent_back_and_a_house_rule_is_found(api):
    found = ok(api.post("/v1/test-cases", json={"rules": "art-of-war", "players": 3}))
    cases, rules = found["cases"], found["setup"]["rules"]
    assert ok(api.post("/v1/checks", json={"rules": rules, "results": cases})) == {
        "passed": len(cases),
        "failed": [],
        "explained_by": [{"changes": {}, "counts": "turns"}],
    }
    verdict = ok(api.post("/v1/checks", json={"rules": rules | {"war_players": "all"}, "results": cases}))
    assert verdict["explained_by"] == [{"changes": {"war_players": "tied"}, "counts": "turns"}]
    failure = verdict["failed"][0]
    assert failure["expected"] != failure["got"] and failure["got"].items() < cases[failure["index"]].items()


def test_bad_input_is_named(api):
    result = {"hands": ["K", "2"], "winner": 1}
    refused(api.post("/v1/checks", json={"results": [result] * 201}), 422, "bad_input")
    refused(
        api.post("/v1/checks", json={"results": [result], "rules": {"pickup": "chosen"}}),
        422,
        "unsupported_rule",
    )
    refused(api.post("/v1/test-cases", json={"hands": ["K", "2"]}), 422, "unknown_field")
    problem = api.post("/v1/checks", json={"results": [result, {"hands": ["K", "X"], "turns": 1}]}).json()
    assert (problem["code"], problem["errors"][0]["loc"]) == ("bad_card", ["body", "results", 1])
