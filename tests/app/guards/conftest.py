from contextlib import closing

import pytest

from tests.support.servers import Server


@pytest.fixture(scope="package")
def locked(tmp_path_factory):
    """A server with a key, which one other origin may use."""
    settings = {
        "api_key": "open-sesame",
        "cors_origins": "HTTPS://Friend.example:443/, http://localhost:5173",
    }
    with closing(Server(tmp_path_factory.mktemp("locked"), **settings).launch()) as launched:
        yield launched.ready()
