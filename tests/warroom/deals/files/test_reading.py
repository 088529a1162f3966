"""Files as people write them. In these tables, | ends a line."""

import gzip
import io

import openpyxl
import pytest

from warroom.deals.files import read_deal
from warroom.errors import SetupError

ANN_AND_BOB = ("Ann", "Bob")


def read(text, **options):
    return read_deal(text.replace("|", "\n").encode(), **options)


def written(deal):
    return " / ".join(" ".join(map(str, hand)) for hand in deal.hands)


@pytest.mark.parametrize(
    ("text", "layout", "names"),
    [
        ("Sunday game|K\xa05|\t2\u20099 3 # lucky", "lines", None),
        ("“K”, ‘5’;|(2 9 3),", "lines", None),
        ('"# who wins, really",,|K,,5.0,""|2,,9,3', "lines", None),
        ("K 5.000000e+00|2.0E+00 09 3", "lines", None),
        ("Game 7|Ann,K,5|Bob,2,9,3", "lines", ANN_AND_BOB),
        ("Saved 2024-12-25 14:30|Ann: K 5|Bob: 2 9 3", "lines", ANN_AND_BOB),
        ("Sunday, evening|Ann: K,5|Bob: 2,9,3", "lines", ANN_AND_BOB),
        ("Hands:|Ann: K 5|Bob: 2 9 3", "lines", ANN_AND_BOB),
        ('Player,Cards|Ann,"K,5"|Bob,2 9 3', "lines", ANN_AND_BOB),
        ('"Ann: K 5",,|"Bob:",2,9,3', "lines", ANN_AND_BOB),
        ("Smith, Ann;K;5|O'Brien;2;9;3", "lines", ("Smith, Ann", "O'Brien")),
        ("Al\t\tK\t5|Bartholomew\t2\t9\t3", "lines", ("Al", "Bartholomew")),
        ("Zoe\u0308: K 5|Bob: 2 9 3", "lines", ("Zo\xeb", "Bob")),
        ("Player #1: K 5|Player #2: 2 9 3", "lines", ("Player #1", "Player #2")),
        ("小明：K，5|小红：2，9，3", "lines", ("小明", "小红")),
        ("Ann: K 5 / Bob: 2 9 3 /", "inline", ANN_AND_BOB),
        ("(K 5) (2 9 3)", "inline", None),
        ('[| [|  "K",|  5| ],| [2, 9, 3]|]', "inline", None),
        ('{"Ann": ["K", 5], "Bob": [2, 9, 3]}', "inline", ANN_AND_BOB),
        ("Player 1|K|5|Player 2|2 9|3", "headings", None),
        ("Ann: K|  5|Bob:|[2,|9, 3]", "headings", ANN_AND_BOB),
        ('War|2,|"K",|5,|"3",|2,|9,|3,', "counts", None),
        ('sep=;|"Ann ""A"";";Bob|K;2|5;9|;3', "columns", ('Ann "A"', "Bob")),
        (",Ann,,Bob,|,K,,2,|,,,,|,5,,9,|,,,3,", "columns", ANN_AND_BOB),
        (",Ann,Bob|0,K,2.0|1,5,9.0|2,,3.0", "columns", ANN_AND_BOB),
        ("Position,Ann,Bob|1,K,2|2,5,9|3,,3", "columns", ANN_AND_BOB),
        ('"Ann,Bob"|"K,2"|"5,9"|",3"', "columns", ANN_AND_BOB),
        ("Sunday, evening;|Ann;Bob|K;2|5;9|;3", "columns", ANN_AND_BOB),
        ("Ann,Bob|K 5,2 9 3", "columns", ANN_AND_BOB),
        ("Team 1,Team 2|K,2|5,9|,3", "columns", ("Team 1", "Team 2")),
        ("Ann,Jack:|K,2|5,9|,3", "columns", ("Ann", "Jack")),
        ("Sunday game|=====|K 5|-----|2 9 3|-----", "lines", None),
        ("Ann,Bob|---,---|K,2|5,9|,3", "columns", ANN_AND_BOB),
        ("seed=5|K 5|2 9 3", "lines", None),
        ("Ann = K 5|Bob = 2 9 3", "lines", ANN_AND_BOB),
        ('const Ann = ["K", 5];|const Bob = [2, 9, 3];', "lines", ANN_AND_BOB),
        ("Ann = [K, 5]; Bob = [2, 9, 3]", "inline", ANN_AND_BOB),
        ('[{"Ann": "K 5"}, {"Bob": "2 9 3"}]', "inline", ANN_AND_BOB),
    ],
)
def test_an_ordinary_file_gives_the_same_deal_as_a_clean_one(text, layout, names):
    deal = read(text)
    assert (written(deal), deal.layout, deal.names) == ("K 5 / 2 9 3", layout, names)
    assert read(text, layout=layout, players=2) == deal


@pytest.mark.parametrize(
    "text",
    [
        "K 5|[]|2",
        "K 5 / [] / 2",
        "Ann: K 5|Bob:|Cy: 2",
        "Ann,K,5|Bob,,|Cy,2,",
        "Ann,Bob,Cy|K,,2|5,,",
        "2|K|5|0|1|2",
    ],
)
def test_a_player_with_no_cards_keeps_the_seat(text):
    assert written(read(text)) == "K 5 /  / 2"


@pytest.mark.parametrize(
    ("text", "options", "deal"),
    [
        ("K 2 5 9 3", {"players": 2}, "K 5 / 2 9"),
        ("K|2|5|9|3", {"players": 2, "leftover": "deal"}, "K 5 3 / 2 9"),
        ("K 2|5 9", {"players": 2, "layout": "deck"}, "K 5 / 2 9"),
        ("K|2", {"layout": "lines"}, "K / 2"),
        ("Ann: K|Bob: 2", {}, "K / 2"),
        ("K,2|5,9|,3", {"layout": "columns"}, "K 5 / 2 9 3"),
        ("1|7|1|9", {"players": 2, "layout": "counts"}, "7 / 9"),
        ("1|7|1|9", {"players": 2, "layout": "deck"}, "1 1 / 7 9"),
        ("1|K|1|9", {"players": 2}, "K / 9"),
        ("Ann Bob|K 2|5 9", {"layout": "lines"}, "K 2 / 5 9"),
        ("Ann: K|5|Bob: 2", {"layout": "headings"}, "K 5 / 2"),
        ("2|7 9|3 5", {"players": 2}, "7 9 / 3 5"),
        ("1 2|K|3 5", {"players": 2}, "K / 3 5"),
        ("2|1 4|1 5", {"players": 2, "layout": "lines"}, "1 4 / 1 5"),
        ("6|3 5 1 4|3 2 6 3", {"layout": "lines"}, "6 / 3 5 1 4 / 3 2 6 3"),
        ("6|3 5 1 4|3 2 6 3", {"layout": "counts", "top": "last"}, "4 1 5 / 3 6 2"),
        ("23456|78923", {"layout": "lines"}, "23456 / 78923"),
        ("K4T9A2", {"players": 2}, "K 10 A / 4 9 2"),
        ("K 5|2 9||A 4", {}, "K 5 / 2 9 / A 4"),
        ("100,200|300,400", {}, "100 200 / 300 400"),
    ],
)
def test_options_settle_what_a_file_means(text, options, deal):
    assert written(read(text, **options)) == deal


@pytest.mark.parametrize(
    ("text", "players", "words"),
    [
        # Not a title, and not a name.
        ("Kign|2|5|9|3", 2, ["line 1", '"Kign"']),
        ("Z|2|5|9|3", 2, ["line 1", '"Z"']),
        ("#REF!|2|5|9|3", 2, ["line 1", '"#REF!"']),
        ("AKQJ|2 9|3 4", None, ["line 1", '"AKQJ"']),
        ("Ann: Z|Bob: 2|Cy: 3", None, ["line 1", '"Z"']),
        ("Ann,Zz|Bob,2,3|Cy,3,4", None, ["line 2", "column 3"]),
        ("K 5|Ann: K 5|Bob: 2 9", None, ["line 1", "no name"]),
        ("Mary Ann 7 9|Bob: 2|Cy: 3", None, ["line 1", "no name"]),
        ("Ann K|Bob: 2|Cy: 3", None, ["line 1", "no name"]),
        ('"Ann|Lee",K|Bob,2|Cy,3', None, ["line 1"]),
        ("Ann K,5|Bob 2,9", None, ['"Ann"', "colon"]),
        ("Al,K,5|Jo,2,9", None, ['"Al"', "colon"]),
        ("SK,5|H2,9", None, ['"SK"']),
        ("?K,5|?Q,9", None, ['"?K"']),
        ("Kng,5|Qeen,9", None, ['"Kng"']),
        ("1.3E+05,5|2.5E+05,9", None, ['"1.3E+05"', "plain digits"]),
        ("Ann,K,5|Jack,2,9", None, ["line 2", '"Jack"', "colon"]),
        ("Ann,Jack|K,2|5,9", None, ["line 1", '"Jack"', "colon"]),
        ("Game 1|K 5|2 9", None, ["line 1", "# before a title"]),
        ("Ann: K|Bob: 2|Ann: 5", None, ["line 3", '"Ann"', "twice"]),
        (": K|Bob: 2", None, ["line 1", "no name"]),
        ("Ann: K 5 Bob: 2 9", None, ['"Bob:"', "new line"]),
        ("Ann:|K 5|2 9", None, ['"Ann:"', "only hand"]),
        ("Ann:|Bob: K", None, ["fewer than two"]),
        # Spreadsheets.
        ("Ann,Bob|K,2|,9|5,3", None, ["line 4", '"5"', "gap"]),
        ("Ann,Bob|K,2|5,9,4", None, ["line 3", '"4"', "column 3"]),
        ("Ann,Bob|K,2|5 9|4,3", None, ["line 3", '"5 9"', "separator"]),
        ("Ann,Bob|K,|5,", 2, ["fewer than two"]),
        ("Card 1,Card 2|K,5|2,9", None, ['"Card 1"']),
        ("K,#N/A,5|2,9", None, ["line 1", '"#N/A"']),
        ("13,0;5,0|2,0;9,0", None, ["line 1", '"13,0"']),
        ('5,"1,200"|2,9', None, ["line 1", '"1,200"']),
        ("5,1\u202f200|2,9", None, ["line 1", '"1 200"']),
        # Two readings.
        ("K,2|5,9|,3", None, ["line 3", "layout=columns", "layout=lines"]),
        ("Ann Bob|K 2|5 9|3 4", None, ["line 1", "layout=lines"]),
        ("2|K 5|3|2 9 3", None, ["layout=counts", "layout=lines"]),
        ("1|7|1|9", 2, ["layout=counts", "layout=deck"]),
        ("K 5; 2 9 3", 2, ['"/"', "layout=deck"]),
        ("Ann: K 5|7 8|Bob: 2 9", None, ["line 2", "layout=headings"]),
        ("K 5|2 11", None, ["line 2", '"11"', "Write J"]),
        ("2 3|K 5|2 9 3", None, ['players=2 ("K 5 / 2 9 3")', 'players=3 ("2 3 / K 5 / 2 9 3")']),
        ("2|K 5 4|2 9", None, ["line 1", "players=3"]),
        ("KH QH|3C 2C|KH 5D|3C 9S", None, ["2 games", "players=4"]),
        ("# one|K 5|2 9|# two|A 4|7 8|# three|3 3|4 J", None, ["3 games", "players=6"]),
        ("K 5||2 9|||A 4||7 8", None, ["2 games"]),
        ("Ann: K 5|Bob: 2 9||Cy: A 4|Di: 7 8", None, ["2 games"]),
        ("[K 5] [2 9]|[A 4] [7 8]", None, ["2 games"]),
        ("K4T9A2, Q72J85|K4T9A3, Q72J86", None, ["2 games"]),
        ("K4T9A2|Q72J", None, ["put a space"]),
        ("K4T9A2 5|Q72J85", None, ['"K4T9A2"']),
        # The message comes from the layout that the file most plausibly is.
        ("3|KS|5H|3|2D|10C|3S", 2, ["line 5", '"2D"', "count on line 1", "layout=deck"]),
        ("2|KS|5H|3|2D", None, ["line 4", "count is 3"]),
        ("2|KS|5Z|1|2D", None, ["line 3", '"5Z"']),
        ("# note||Ann:|K|Bob:|Z", None, ["line 6", '"Z"']),
        ("Ann,Bob|K,2|5,Z", None, ["line 3", '"Z"']),
        ("[|[K,|5],|[2,||Z]|]", None, ["line 6", '"Z"']),
        ("[K 5] 3 [2 9]", None, ['"3"', "outside"]),
        ("Ann: [K], 3, Bob: [2]", None, ['"3"', "outside"]),
        ("K 5 / / 2", None, ["[]"]),
        ("K 5|2 9|3 4", 2, ["3 hands", "players is 2"]),
        ("K 5", 3, ["more players (3)"]),
        ("K 5", 1, ["2 to 64"]),
        ('{"players": 2, "games": 100}', None, ['"games"']),
        ('[{"players": 2}, {"seed": 3}]', None, ["list of setups"]),
        ('[|{"rules": "bicycle"},|{"rules": "classic"}|]', None, ["list of setups"]),
        ('[[{"rank": 5}, {"rank": 9}], [{"rank": 2}]]', None, ["objects"]),
        ("all aces|K 9|2 3", None, ["line 1"]),
        ("K|5|-----|2|9", 2, ["line 3", "ruled line"]),
        ("7|0 2 4|5 1 3", 2, ["3 hands", "players is 2"]),
    ],
)
def test_a_refusal_names_the_place_and_the_cause(text, players, words):
    with pytest.raises(SetupError) as refusal:
        read(text, players=players)
    assert [word for word in words if word not in str(refusal.value)] == [], refusal.value


@pytest.mark.parametrize(
    ("text", "deal", "note"),
    [
        ("5|2|K 5|3|2 9 3", "K 5 / 2 9 3", "layout=lines"),
        ("3|1 K|2 9 3", "K / 9 3", "count"),
        ("11|K 2 3 4 5 6|Q 7 8 9 10", "K 2 3 4 5 6 / Q 7 8 9 10", '"11" on line 1'),
        ("7|3 5 1 4|3 2 6 3", "7 / 3 5 1 4 / 3 2 6 3", None),
        ("K Q|3 2|K 5|3 9", "K Q / 3 2 / K 5 / 3 9", None),
    ],
)
def test_a_note_says_which_numbers_are_not_played(text, deal, note):
    found = read(text)
    assert written(found) == deal
    assert [note in each for each in found.notes] == ([True] if note else [])
    assert read(text, top="last").notes == found.notes


@pytest.mark.parametrize(
    "text",
    [
        "Ann: K4T9A2|Bob: Q72J85",
        "Sunday game|Katja,k4109a2|Bob,q72j85",
        "Ann,Bob|K4T9A2,Q72J85",
        "Ann:|K4T9A2|Bob:|Q72J85",
        "K4T9A2 / Q72J85",
        "K4T9A2 Q72J85",
        '"K4T9A2";"Q72J85"',
        '["K4T9A2", "Q72J85"]',
    ],
)
def test_packed_ranks(text):
    assert written(read(text)) == "K 4 10 9 A 2 / Q 7 2 J 8 5"


@pytest.mark.parametrize("options", [{"top": "bottom"}, {"layout": "rows"}])
def test_an_unknown_option_lists_the_choices(options):
    with pytest.raises(SetupError, match="must be one of"):
        read("K 5|2 9", **options)


def test_a_bar_parts_hands_but_not_cards_or_a_name():
    for text in (b"[K 5]|[2 9]", b"Ann: K 5 | Bob: 2 9", b"A|B: [K 5], C: [2 9]"):
        assert written(read_deal(text)) == "K 5 / 2 9"
    with pytest.raises(SetupError, match="between all the cards"):
        read_deal(b"K|5|2|9")


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_names_that_would_also_decode_as_windows_1252(encoding):
    assert read_deal("Ñu: 2\nAnn: K 5\nИван: 2\n".encode(encoding)).names == ("Ñu", "Ann", "Иван")


def test_emoji_suits():
    assert written(read("K♠\ufe0f 5♥\ufe0f|♦\ufe0f2 \u200b9♣\ufe0f")) == "KS 5H / 2D 9C"


def test_a_workbook_or_other_binary_is_refused_with_what_to_do():
    workbook = io.BytesIO()
    openpyxl.Workbook().save(workbook)
    with pytest.raises(SetupError, match=r"\.xlsx.*CSV"):
        read_deal(workbook.getvalue())
    for data in (gzip.compress(b"K 5\n2 9"), b"\x89PNG\r\n\x1a\n\0\0", "K 5\n2 9".encode("utf-16-le")):
        with pytest.raises(SetupError, match="not text"):
            read_deal(data)
