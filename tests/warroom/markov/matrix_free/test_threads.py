import threading

import pytest
from threadpoolctl import threadpool_info, threadpool_limits

from warroom.engine.jit.pausing import never_pause
from warroom.markov.matrix_free import turn
from warroom.markov.matrix_free.threads import using_threads
from warroom.markov.solvers import solve
from warroom.setup.decks import Deck
from warroom.setup.model import Setup

SETUP = Setup(deck=Deck(13, 1), rules={"pickup": "shuffle_in", "leftover": "deal"})


def blas_threads():
    return {each["num_threads"] for each in threadpool_info() if each["user_api"] == "blas"}


def test_the_answer_is_the_same_on_any_number_of_threads_and_progress_rises(monkeypatch):
    monkeypatch.setattr(turn, "_STRIP_SIZE", 2000)
    shares = []
    assert solve(SETUP, threads=lambda: 3, report=shares.append) == solve(SETUP, threads=lambda: 1)
    assert shares == sorted(shares)
    assert shares[0] < 0.1 < 0.8 < shares[-1] <= 1


@pytest.mark.parametrize("count", [1, 3])
def test_as_many_threads_work_as_are_allowed(count):
    together, seen = threading.Barrier(count, timeout=30), set()

    def task(pause):
        seen.add(threading.get_ident())
        together.wait()

    with using_threads(lambda: count, never_pause) as threads:
        threads.run([task] * 6)
    assert len(seen) == count


def test_blas_has_one_thread_until_the_last_solver_ends():
    with threadpool_limits(2, "blas"):
        first, second = using_threads(lambda: 1, never_pause), using_threads(lambda: 1, never_pause)
        first.__enter__(), second.__enter__()
        first.__exit__(None, None, None)
        assert blas_threads() == {1}
        second.__exit__(None, None, None)
        assert blas_threads() == {2}


@pytest.mark.parametrize("pauses_allowed", [0, 500, 5000])
def test_a_pause_abandons_the_full_deck_and_leaves_no_thread_behind(pauses_allowed):
    with pytest.raises(IndexError):
        solve(Setup(rules={"pickup": "shuffle_in"}), pause=list(range(pauses_allowed)).pop, threads=lambda: 2)
    assert not [thread for thread in threading.enumerate() if thread.name.startswith("solver")]
