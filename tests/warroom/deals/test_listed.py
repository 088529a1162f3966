import random
from itertools import repeat

import pytest

import warroom
from tests.oracle import Oracle
from warroom import Setup, SetupError

DEALS = ["K 5 / 2 9 3", "7 7 / 7 2"]


def some_deals(players):
    chance = random.Random(players)
    return [
        " / ".join(" ".join(chance.choices("2379KA", k=chance.randint(1, 5))) for _ in range(players))
        for _ in range(60)
    ]


@pytest.mark.parametrize("players", [2, 3])
@pytest.mark.parametrize(
    "rules", ["classic", "pyanitsa", {"pickup": "(-nth, not mine)", "ranking": "aces_low"}]
)
def test_game_i_plays_deal_i(players, rules):
    deals = some_deals(players)
    result = warroom.simulate(deals=iter(deals), rules=rules, seed=3)
    columns = ["status", "winner", "turns", "wars", "low_point", "deal"]
    for index, row in enumerate(result.to_arrow(columns=columns).to_pylist()):
        right = Oracle(Setup(hands=deals[index].split("/"), rules=rules, seed=3), index).finish()
        assert [*row.values()] == [
            *(getattr(right, n) for n in ("status", "winner", "turn", "wars", "low_point")),
            deals[index],
        ]
        assert (game := result.replay(index)).advance() == right.turn and game.status == right.status
    assert result.games == index + 1 == 60


def test_an_export_plays_again_as_it_did_and_is_no_sample():
    shuffled = warroom.simulate(games=300, seed=5)
    listed = warroom.simulate(deals=shuffled.to_arrow(columns="deal")["deal"], seed=5)
    assert listed.to_arrow() == shuffled.to_arrow()
    assert listed.turns.ci95 == [shuffled.turns.mean] * 2
    assert str(listed).startswith("300 listed deals: 2 players, classic") and "95%" not in str(listed)


def test_variants_play_the_same_deals():
    deals, sweep = some_deals(2), {"of": "rules.face_down", "values": [0, 2]}
    _, second = warroom.compare(deals=deals, sweep=sweep, seed=1).variants
    assert second.result.to_json() == warroom.simulate(deals=deals, rules={"face_down": 2}, seed=1).to_json()
    with pytest.raises(SetupError, match="only the rules can vary"):
        warroom.compare(deals=deals, sweep={"of": "players", "values": [2, 3]})


@pytest.mark.parametrize(
    "file",
    [
        "K 5 / 2 9 3\n7 7 / 7 2",
        "# two games\r\n\r\nking,5|2,9,3;;\r\n[7 7] / [7 2]  # a war\r\n",
        "My games,,\n,,\nindex,turns,deal\n0,#DIV/0!,K 5 / 2 9 3\n1,1,7 7 / 7 2\n",
        'sep=;\n"Deal";"turns"\n"K 5 / 2 9 3";6\n"7 7 / 7 2";1\n;\n',
        "K 5\n2 9 3\n\n\n7 7\n7 2\n",
        "Ann: K 5\nBob: 2 9 3\n\nAnn: 7 7\nBob: 7 2\n",
    ],
)
@pytest.mark.parametrize("encoding", ["utf-8", "utf-16"])
def test_a_file_of_deals(file, encoding):
    assert warroom.simulate(deals=file.encode(encoding)).to_arrow(columns="deal")["deal"].to_pylist() == DEALS


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"deals": [*DEALS, "K / 2 X"]}, r"deals\[2\]: Hand 2, card 2"),
        ({"deals": [*DEALS, "K / 2 / 3"]}, r"deals\[2\]: There are 3 hands"),
        ({"deals": [*DEALS, "K / []"]}, r"deals\[2\]: At least two"),
        ({"deals": [*DEALS, "K // 2"]}, r"deals\[2\]: A hand is missing"),
        ({"deals": [*DEALS, "11 / 2"]}, r"deals\[2\]: .11. is unclear"),
        ({"deals": ["2 " * 4096 + "/ 3"]}, "more than 4,096 cards"),
        ({"deals": [*DEALS, 5]}, r"deals\[2\] should be text"),
        ({"deals": []}, "should list 1 to"),
        ({"deals": repeat("K / 2")}, "should list 1 to"),
        ({"deals": b"K / 2\n\n3 / X"}, "line 3: Hand 2, card 1"),
        ({"deals": b"Ann: K\nBob: 2\n\nBob: 3\nAnn: 4"}, "line 4.*not those of the first"),
        ({"deals": DEALS, "games": 5}, "games cannot go with deals"),
        ({"deals": DEALS, "deck": {"ranks": 3}}, "deck cannot go with deals"),
        ({"deals": DEALS, "hands": ["K", "2"]}, "hands cannot go with deals"),
        ({"deals": DEALS, "players": 3}, "each deal has 2 hands"),
    ],
)
def test_a_bad_deal_is_named_by_its_place(arguments, message):
    with pytest.raises(SetupError, match=message):
        warroom.simulate(**arguments)
