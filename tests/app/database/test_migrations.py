"""The migrations that rewrite stored data, on both kinds of database."""

import json
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest
import sqlalchemy as sa

from app.comparisons.schemas import ComparisonResult
from app.database import Database
from warroom import Setup
from warroom.batch.estimates import share
from warroom.results.simulations import SimulationResult

STORED = Path(__file__).parents[2] / "cases/stored"


def jobs_of(release):
    with closing(sqlite3.connect(":memory:")) as database:
        database.executescript((STORED / f"{release}.sql").read_text(encoding="utf-8"))
        database.row_factory = sqlite3.Row
        return [dict(row) for row in database.execute("SELECT * FROM jobs ORDER BY id")]


def migrated(database_url, jobs):
    """The results of these jobs, after they were stored under the last release's schema and migrated."""
    with closing(Database(database_url)) as db:
        db.migrate("0002")
        with db.transaction() as connection:
            insert = f"INSERT INTO jobs ({', '.join(jobs[0])}) VALUES (:{', :'.join(jobs[0])})"
            connection.execute(sa.text(insert), jobs)
        db.migrate()
        with db.read() as session:
            texts = session.scalars(sa.text("SELECT CAST(result AS TEXT) FROM jobs ORDER BY id"))
            return [text and json.loads(text) for text in texts]


@pytest.mark.parametrize("release", ["1.0", "1.1"])
def test_stored_results_get_every_field_and_option_of_today(database_url, release):
    jobs = jobs_of(release)
    jobs.append(jobs[0] | {"id": "f" * 30, "result": None})
    *results, not_begun = migrated(database_url, jobs)
    assert not_begun is None
    for job, result in zip(jobs[:-1], results, strict=True):
        stored = json.loads(job["result"])
        if job["kind"] == "analysis":
            assert result == stored
        elif job["kind"] == "simulation":
            assert SimulationResult(**result).to_json() == result
            assert stored.items() <= result.items()
            if release == "1.0":
                assert result["won_by"]["wars"]["ci95"] == pytest.approx(share(0, job["completed"])["ci95"])
        else:
            assert ComparisonResult(**result).to_json() == result
            for now, then in zip(result["variants"], stored["variants"], strict=True):
                assert now["setup"] == Setup(**then["setup"]).to_json(), "a new option needs a migration"
                assert then["result"].items() <= now["result"].items()
                assert now["difference"] == then["difference"]


@pytest.mark.parametrize("cut_off", [0, 1])
def test_a_difference_of_means_goes_where_either_side_was_cut_off(database_url, cut_off):
    job = next(job for job in jobs_of("1.0") if job["kind"] == "comparison")
    stored = json.loads(job["result"])
    stored["variants"][cut_off]["result"]["outcomes"]["turn_limit"]["share"] = 0.002
    [result] = migrated(database_url, [job | {"result": json.dumps(stored)}])
    assert result["variants"][1]["difference"] == stored["variants"][1]["difference"] | {"mean_turns": None}
