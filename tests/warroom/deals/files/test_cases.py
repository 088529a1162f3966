import json
from pathlib import Path

import pytest

from warroom.deals.files import read_deal
from warroom.errors import SetupError

FILES = sorted((Path(__file__).parents[3] / "cases").glob("*-files.json"))
CASES = [case for file in FILES for case in json.loads(file.read_text(encoding="utf-8"))]


@pytest.mark.parametrize("case", CASES, ids=lambda case: case["name"])
def test_case(case):
    data, query = case["text"].encode(case.get("encoding", "utf-8")), case.get("query", {})
    if "refused" in case:
        with pytest.raises(SetupError) as refusal:
            read_deal(data, **query)
        assert [word for word in case["refused"] if word not in str(refusal.value)] == []
    else:
        deal = read_deal(data, **query)
        assert [" ".join(map(str, hand)) for hand in deal.hands] == case["hands"]
        assert list(deal.names or ()) == case.get("names", [])
        if case.get("note"):
            [note] = deal.notes
            assert case["note"] in note
        elif "note" in case:
            assert deal.notes == ()
