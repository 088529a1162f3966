from contextlib import ExitStack

import pytest

from app.api.charts import drawing
from app.context import Context
from app.errors import BusyError
from app.settings import Settings


def test_only_so_many_charts_wait_to_be_drawn(tmp_path):
    context = Context.of(Settings(database_url=f"sqlite:///{tmp_path}/warroom.db"))
    with ExitStack() as waiting:
        for _ in range(16):
            waiting.enter_context(drawing(context))
        with pytest.raises(BusyError), drawing(context):
            pass
    with drawing(context):
        assert context.limits.charts.in_use == 1
