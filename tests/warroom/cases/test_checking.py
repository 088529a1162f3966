import os
import sys
import threading
from functools import cache, partial
from select import select

import pytest

import warroom
from tests.oracle import Oracle
from tests.warroom.cases.student import play
from warroom import Rules, Setup, SetupError, checking
from warroom.cases import programs
from warroom.setup.checks import CheckRequest

RULES = {"preset": "bicycle", "pickup": "winner_first"}
find_cases = cache(checking.find_cases)


@pytest.fixture(autouse=True)
def _find_each_set_once(monkeypatch):
    monkeypatch.setattr(checking, "find_cases", find_cases)


def check(mistake):
    return warroom.check(
        partial(play, mistake=mistake), rules=RULES, timeout=0.3 if mistake == "hangs" else 60
    )


def explanations(result):
    return [(each.changes, each.counts) for each in result.explained_by]


def check_results(rules, *results):
    return checking.check_results(CheckRequest.read({"rules": rules, "results": results}))


def test_a_right_program_passes():
    result = check(None)
    assert (result.failed, explanations(result)) == ([], [({}, "turns")])
    assert str(result) == f"{len(result.cases)} of {len(result.cases)} cases pass."


@pytest.mark.parametrize(
    ("mistake", "says"),
    [
        ("loses_first_pot", "a tie after a tie, whose winner loses the game: it says"),
        ("second_tie_to_seat_1", "a tie after a tie, won by seat 2: it says"),
        ("lays_twice", "a war, whose winner loses the game: it says"),
        ("crashes", "short of cards by one: it crashed with IndexError"),
        ("hangs", "an endless game: it did not notice that this game never ends"),
    ],
)
def test_a_bug_is_caught_and_no_rule_is_offered(mistake, says):
    threads = set(threading.enumerate())
    result = check(mistake)
    assert result.failed and not result.explained_by
    assert says in str(result) and "it is a bug" in str(result)
    for thread in set(threading.enumerate()) - threads:
        thread.join(10)
        assert not thread.is_alive()


def test_a_house_rule_is_named():
    assert explanations(check("counts_battles")) == [({}, "battles")]
    [(changes, _)] = explanations(check("two_beats_ace"))
    assert (changes["lowest_beats_highest"], changes["ranking"][0], changes["ranking"][-1]) == (
        True,
        "2",
        "A",
    )


@pytest.mark.parametrize(
    ("rules", "changes"),
    [
        (RULES, {"pickup": "(-nth, not mine)"}),
        (RULES, {"face_down": 2, "short_hand": "last_card", "pickup": "winner_last"}),
        ({"preset": "classic"}, {"face_down": 1}),
    ],
)
def test_every_explanation_is_true_and_the_right_one_is_among_them(rules, changes):
    def answer(options, hands, seed=0):
        game = Oracle(Setup(hands=hands, rules=rules | options, seed=seed)).finish()
        return "endless" if game.cycle else (game.winner or 0, game.turn)

    result = warroom.check(partial(answer, changes), rules=rules, notation="ranks", timeout=60)
    assert result.failed and (changes, "turns") in explanations(result)
    for offered, _ in explanations(result):
        assert not any(other.items() < offered.items() for other, _ in explanations(result))
        seeds = range(2_000 if Rules.of(rules | offered).uses_chance else 1)
        for case in result.cases:
            assert answer(changes, case.hands) in (answer(offered, case.hands, seed) for seed in seeds)


def test_only_the_fields_given_are_checked():
    hands = ["K 5", "2 3"]
    right = [{"winner": 1}, {"final_hands": [[13, 2, 5, 3], []]}, {"status": "won", "wars": 0}]
    wrong = {"final_hands": ["2 K 3 5", ""]}
    result = check_results(RULES, *({"hands": hands, **each} for each in [*right, wrong]))
    assert (result.passed, result.explained_by) == (3, [])
    assert result.to_json()["failed"][0]["expected"] == {"final_hands": [["K", "2", "5", "3"], []]}
    assert ({"pickup": "winner_last"}, "turns") in explanations(
        check_results(RULES, {"hands": hands, **wrong})
    )


@pytest.mark.parametrize(
    ("result", "message"),
    [
        ({"hands": ["K 2 9", "3 4 J"], "turns": 4}, "depends on chance"),
        ({"hands": ["K", "2"], "final_hands": ["K 2", ""]}, "final_hands depend on chance"),
        ({"hands": ["K", "2"]}, "nothing to check"),
        ({"hands": ["K", "X"], "winner": 1}, "Hand 2, card 1"),
        ({"hands": ["K", "2", "3"], "winner": 1}, "3 hands"),
    ],
)
def test_what_cannot_be_checked_is_refused_by_its_place(result, message):
    with pytest.raises(SetupError, match=rf"results\[1\].*{message}"):
        check_results("classic", {"hands": ["K", "2"], "winner": 1}, result)


def test_the_work_is_bounded(monkeypatch):
    monkeypatch.setattr(checking, "MAX_PAUSES", 2)
    rules = {"preset": "art-of-war", "max_turns": 10**7, "at_limit": "most_cards"}
    with pytest.raises(SetupError, match="too long to search"):
        check_results(rules, {"hands": ["K 5", "2 9 3"], "winner": 1})


def run(script, seconds=60):
    return programs.run(["sh", "-c", script], [[13], [2]], seconds)


def test_only_the_end_of_a_flood_is_kept():
    assert run("head -c 50000000 /dev/zero; echo; cat; echo") == "2"
    assert len(run("head -c 50000000 /dev/zero")) == 1 << 16
    with pytest.raises(TimeoutError):
        run("yes >&2 & yes", 0.2)


@pytest.mark.parametrize(
    ("script", "message"),
    [
        ("echo oops >&2; exit 3", "exit code 3: oops"),
        ("kill -9 $$", "signal 9$"),
        ("echo Ann wins", "'Ann wins'"),
        (":", "nothing"),
    ],
)
def test_a_failure_says_what_happened(script, message):
    with pytest.raises(programs.NoAnswerError, match=message):
        programs.read_answer(run(script))


@pytest.mark.skipif(sys.platform == "win32", reason="There are no process groups.")
@pytest.mark.parametrize("child", ["sleep 600 &", "timeout 600 sleep 600 & sleep 0.2;"])
def test_no_child_is_left_running(tmp_path, child):
    os.mkfifo(pipe := tmp_path / "pipe")
    with os.fdopen(os.open(pipe, os.O_RDONLY | os.O_NONBLOCK), "rb") as reading:
        assert run(f"exec 3> {pipe}; {child} echo 1") == "1"
        assert select([reading], [], [], 30)[0]  # only once no process holds the pipe open
