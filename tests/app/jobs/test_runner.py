"""The runner on a real database, with small kinds of job that show what it does."""

import threading
import time
from concurrent.futures import ThreadPoolExecutor, wait
from types import SimpleNamespace

import pytest
from sqlalchemy import update

from app.context import Context
from app.jobs import leases
from app.jobs.job_type import JobType
from app.jobs.runner import Runner
from app.jobs.schemas import Job
from app.jobs.service import cancel_job, create_job, find_job
from app.jobs.tables import JobRow
from app.jobs.workers import LocalWorkers
from app.settings import Settings
from tests.support.servers import eventually
from warroom import SetupError


def list_indexes(start, stop, *, pause):
    if start == 0:
        time.sleep(0.1)
    return list(range(start, stop))


def listing(compute=list_indexes):
    """Work whose result is the list of its indexes."""

    def plan(request, total):
        return SimpleNamespace(
            sequences=[None],
            first_chunk=lambda: 2,
            compute=compute,
            merge=list.__add__,
            dump=lambda indexes: {"indexes": indexes},
            load=lambda checkpoint: checkpoint["indexes"],
            summary=lambda indexes: {"indexes": indexes, "final": len(indexes) == total},
        )

    return plan


def solving(solve):
    return lambda request, total: SimpleNamespace(solve=solve)


def kind_of(work):
    return JobType("trial", "trials", Job, Job.of, work)


@pytest.fixture
def context(database_url):
    context = Context.of(Settings(database_url=database_url, threads=2, lease_seconds=1))
    context.db.migrate()
    yield context
    context.db.close()


@pytest.fixture
def make_runner(context):
    def make(kind, workers=None, **options):
        runners.append(Runner(context, [kind], workers or LocalWorkers(context.cores), **options))
        return runners[-1]

    runners = []
    yield make
    for runner in runners:
        runner.close()


def create(runner, kind, total=100):
    return create_job(runner, kind, {}, total=total, key=None)


def once(context, job, check):
    return eventually(
        lambda: check(row := find_job(context, kind_of(None), job.id, with_result=True)) and row
    )


def ended(context, job):
    return once(context, job, lambda row: row.has_ended)


def change(context, job, **columns):
    with context.db.write() as session:
        session.execute(update(JobRow).where(JobRow.id == job.id).values(columns))


def test_chunks_that_finish_out_of_order_count_in_order(context, make_runner):
    kind = kind_of(listing())
    job = ended(context, create(make_runner(kind), kind, total=5000))
    assert job.result == {"indexes": list(range(5000)), "final": True}


def test_a_lease_is_taken_only_once_it_has_expired_and_then_shuts_out_its_old_owner(context, make_runner):
    kind = kind_of(listing())
    job = create(make_runner(kind, max_running={"trial": 1}), kind)
    old = leases.claim(context, job.id)
    change(context, job, lease_until=time.time() + 100)
    assert leases.claim(context, job.id) is None
    change(context, job, lease_until=time.time() - 1)
    new = leases.claim(context, job.id)

    assert leases.save(context, new, {"completed": 2})
    assert not leases.save(context, old, {"completed": 1})
    assert (leases.renew(context, [old]), leases.renew(context, [new])) == (set(), {job.id})
    assert find_job(context, kind, job.id).completed == 2


@pytest.mark.parametrize(("engine_version", "indexes"), [(1, ["stored", 1, 2]), (0, [0, 1, 2])])
def test_a_job_resumes_unless_the_engine_has_changed(context, make_runner, engine_version, indexes):
    kind = kind_of(listing())
    runner = make_runner(kind, max_running={"trial": 1})
    job = create(runner, kind, total=3)
    change(context, job, completed=1, checkpoint={"indexes": ["stored"]}, engine_version=engine_version)
    runner.start()
    job = ended(context, job)
    assert (job.result["indexes"], job.engine_version) == (indexes, 1)


@pytest.mark.parametrize(
    ("error", "told"), [(SetupError("Too large."), "Too large."), (KeyError("secret"), "log")]
)
def test_a_failure_ends_the_job(context, make_runner, error, told):
    def fail(*_, pause):
        raise error

    kind = kind_of(listing(fail))
    job = ended(context, create(make_runner(kind), kind))
    assert (job.status, job.lease) == ("failed", None)
    assert told in job.error


def test_a_result_that_cannot_be_stored_fails_the_job_rather_than_run_it_for_ever(context, make_runner):
    kind = kind_of(solving(lambda *_: {"answer": object()}))
    assert ended(context, create(make_runner(kind), kind)).status == "failed"


def test_single_steps_report_progress_and_run_one_at_a_time(context, make_runner):
    may_finish = threading.Event()

    def solve(pause, report, threads):
        while not may_finish.wait(0.01):
            report(40)
            pause()
        return {"answer": 42}

    kind = kind_of(solving(solve))
    runner = make_runner(kind, max_running={"trial": 1})
    runner.start()
    first, second = create(runner, kind), create(runner, kind)
    once(context, first, lambda row: row.completed == 40)
    assert find_job(context, kind, second.id).status == "queued"

    cancel_job(runner, kind, first.id, key=None)
    assert find_job(context, kind, first.id).status == "cancelled"
    may_finish.set()
    second = ended(context, second)
    assert (second.status, second.completed, second.result) == ("done", 100, {"answer": 42})


def test_a_job_says_what_it_waits_for_and_then_goes_on(context, make_runner):
    class LateWorkers(LocalWorkers):
        count = 0

        def slots(self):
            return self.count

        def waiting_for(self):
            return None if self.count else "a worker"

    kind, workers = kind_of(listing()), LateWorkers(context.cores)
    job = create(make_runner(kind, workers), kind)
    once(context, job, lambda row: row.waiting_for == "a worker")
    workers.count = 1
    job = ended(context, job)
    assert (job.status, job.waiting_for) == ("done", None)


def test_a_job_can_be_halted_while_its_thread_is_starting(make_runner, monkeypatch):
    kind = kind_of(listing())
    runner, start, halts = make_runner(kind), threading.Thread.start, []

    def start_late(thread):
        if thread.name.startswith("job-"):
            halts.append(other.submit(runner.stop_job, thread.name.removeprefix("job-")))
            wait(halts, timeout=0.2)
        start(thread)

    monkeypatch.setattr(threading.Thread, "start", start_late)
    with ThreadPoolExecutor(1) as other:
        job = create(runner, kind, total=10**9)
    halts[0].result()
    assert not runner.is_running(job.id)
