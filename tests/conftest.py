"""Servers and databases for the tests. All are real, and on loopback.

api            a client of the shared server on SQLite (`server`)
each_api       the same, once for each database (`each_server`)
start_server   starts a server of the test's own, with any settings
database_url   an empty database, once for each kind
"""

import signal
from contextlib import ExitStack, closing

import pytest

pytest.register_assert_rewrite("tests.support")

from tests.support.postgres import Postgres  # noqa: E402
from tests.support.servers import Server  # noqa: E402

DATABASES = ["sqlite", "postgresql"]

# A job that a script starts in the background ignores Ctrl-C, and so would every process that a test starts.
signal.signal(signal.SIGINT, signal.default_int_handler)


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    for item in items:
        if "browser" in item.fixturenames:
            item.add_marker("slow")


@pytest.fixture(scope="session")
def postgres():
    with closing(Postgres().start()) as running:
        yield running


@pytest.fixture(scope="session")
def server(tmp_path_factory):
    with closing(Server(tmp_path_factory.mktemp("sqlite")).launch()) as launched:
        yield launched.ready()


@pytest.fixture(scope="session")
def postgres_server(tmp_path_factory, postgres):
    folder = tmp_path_factory.mktemp("postgresql")
    with closing(Server(folder, database_url=postgres.new_database()).launch()) as launched:
        yield launched.ready()


@pytest.fixture(params=DATABASES)
def each_server(request):
    return request.getfixturevalue("server" if request.param == "sqlite" else "postgres_server")


@pytest.fixture(scope="session")
def api(server):
    return server.api


@pytest.fixture
def each_api(each_server):
    return each_server.api


@pytest.fixture(params=DATABASES)
def database_url(request, tmp_path):
    if request.param == "sqlite":
        return f"sqlite:///{tmp_path}/warroom.db"
    return request.getfixturevalue("postgres").new_database()


@pytest.fixture
def start_server(tmp_path):
    """A test's servers share one SQLite file, unless they are given a `database_url`."""

    def start(*, wait=True, **settings):
        launched = servers.enter_context(closing(Server(tmp_path, **settings).launch()))
        return launched.ready() if wait else launched

    with ExitStack() as servers:
        yield start
