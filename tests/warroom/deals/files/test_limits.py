import pytest

from warroom.deals.files import read_deal
from warroom.errors import SetupError
from warroom.setup.cards import MAX_CARDS

MEBIBYTE = 2**20


def named_hands(players, cards, name="Ann"):
    return "".join(f"{name}{seat:02}: {'Six of Clubs, ' * cards}\n" for seat in range(players)).encode()


def test_a_file_at_every_limit_reads():
    deal = read_deal(named_hands(64, MAX_CARDS // 64, name="x " * 49))
    assert [len(hand) for hand in deal.hands] == [64] * 64
    assert len(deal.names[0]) == 100


@pytest.mark.parametrize(
    ("data", "limit"),
    [
        (named_hands(65, 1), "64 players"),
        (b"K / " * 65, "64 players"),
        (b"[K]" * 65, "64 players"),
        (b"1\n5\n" * 65, "64 players"),
        (b",".join(b"Ann%d" % seat for seat in range(65)) + b"\nK,5", "64 players"),
        (b"K\n" + b"5 " * MAX_CARDS, "4,096 cards"),
        (b"5\n" * (3 * MAX_CARDS + 1), "4,096 cards"),
        (b"K4T9A2Q72J" * 80 + b"\nK4T9A2Q72J" * 400, "4,096 cards"),
        (b"K" + b"\t" * MEBIBYTE + b"5", "200,000 characters"),
        (named_hands(2, 1, name="x" * 99), "100 characters"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_past_a_limit(data, limit):
    with pytest.raises(SetupError, match=limit):
        read_deal(data)


def test_blank_lines_and_trailing_separators_are_free():
    assert len(read_deal(b"K,5" + b"," * MEBIBYTE + b"\n,," * MEBIBYTE + b"\n2,9").hands) == 2


def test_a_pause_can_stop_the_reading():
    def pause():
        raise TimeoutError

    with pytest.raises(TimeoutError):
        read_deal(b"K 5 / 2 9", pause=pause)


# Work that grew with the square of such a file would run for minutes, far past the timeout.
@pytest.mark.parametrize("filler", [*' ,\t\n"9', "[]", "1,000", "[ ", "|", "a=", "-", '[{"'], ids=repr)
def test_a_long_run_of_one_thing_ends_in_a_deal_or_a_short_message(filler):
    run = filler * (90_000 // len(filler.encode()))
    try:
        deal = read_deal(f"Ann,K{run},5\nBob,2,{run}9".encode())
    except SetupError as refusal:
        assert len(str(refusal)) < 300
    else:
        assert [len(hand) for hand in deal.hands] == [2, 2]
