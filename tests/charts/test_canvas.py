import threading
from concurrent.futures import ThreadPoolExecutor, as_completed

from app.charts import canvas
from app.errors import BusyError


def test_only_so_many_charts_wait_to_be_drawn(monkeypatch):
    monkeypatch.setattr(canvas, "_places", threading.Semaphore(2))
    go_on = threading.Event()

    def chart():
        return canvas.render(lambda axes: go_on.wait(60), title="", facts=[], format="svg")

    with ThreadPoolExecutor(3) as clients:
        charts = as_completed([clients.submit(chart) for _ in range(3)])
        refusal = next(charts).exception()
        go_on.set()
        assert isinstance(refusal, BusyError)
        assert all(drawn.result() for drawn in charts)
    assert chart()
