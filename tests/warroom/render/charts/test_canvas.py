import threading
from concurrent.futures import ThreadPoolExecutor, as_completed

from app.access.guests import Places
from app.api import charts as served
from app.errors import BusyError
from warroom.render.charts import canvas


def test_only_so_many_charts_wait_to_be_drawn(monkeypatch):
    monkeypatch.setattr(served, "_places", Places(2, refusal="Too many."))
    go_on = threading.Event()

    def chart():
        def draw():
            return canvas.render(lambda axes: go_on.wait(60), title="", facts=[], format="svg")

        return served.chart_response(draw, "svg").body

    with ThreadPoolExecutor(3) as clients:
        charts = as_completed([clients.submit(chart) for _ in range(3)])
        refusal = next(charts).exception()
        go_on.set()
        assert isinstance(refusal, BusyError)
        assert all(drawn.result() for drawn in charts)
    assert chart()
