"""A progress bar for long work, on a terminal or in a notebook."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager

from warroom.engine.jit.cache import is_watched
from warroom.errors import refusal, shown

# Quick work shows no bar at all.
DELAY_SECONDS = 1.0


@contextmanager
def progress_bar(total: int, unit: str, wanted: bool | None) -> Iterator[Callable[[int], None]]:
    """Give a function to call with the amount done so far.

    With `wanted` None, the bar is shown only where somebody is watching. An empty `unit` hides the amounts.
    """
    if not isinstance(wanted, bool | None):
        raise refusal(("progress",), f"should be True, False or None, and this is {shown(wanted)}.")
    if wanted is None:
        wanted = is_watched()
    if not wanted:
        yield lambda done: None
        return
    from tqdm import tqdm

    amounts = f"{{n:,}} {unit}, " if unit else ""
    layout = f"{{percentage:3.0f}}%|{{bar:30}}| {amounts}{{remaining}} to go"
    bar = tqdm(total=total, bar_format=layout, delay=DELAY_SECONDS, leave=False, ncols=80, nrows=24)
    with bar:

        def show(done: int) -> None:
            bar.update(done - bar.n)

        yield show
