from contextlib import closing

import pytest

from tests.support.guests import GUESTS, KEY, client
from tests.support.servers import Server


@pytest.fixture(scope="session")
def public(tmp_path_factory):
    """A server that lets guests in, with the default limits."""
    with closing(Server(tmp_path_factory.mktemp("public"), **GUESTS).launch()) as launched:
        yield launched.ready()


@pytest.fixture
def guest(public):
    return public.api


@pytest.fixture
def owner(public):
    with client(public, KEY) as api:
        yield api
