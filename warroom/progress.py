"""A progress bar for long work, on a terminal or in a notebook."""

import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager

# Quick work shows no bar at all.
DELAY_SECONDS = 1.0


@contextmanager
def progress_bar(total: int, unit: str, wanted: bool | None) -> Iterator[Callable[[int], None]]:
    """Give a function to call with the amount done so far.

    With `wanted` None, the bar is shown only where somebody is watching. An empty `unit` hides the amounts.
    """
    if wanted is None:
        wanted = "ipykernel" in sys.modules or bool(sys.stderr and sys.stderr.isatty())
    if not wanted:
        yield lambda done: None
        return
    from tqdm import tqdm

    amounts = f"{{n:,}} {unit}, " if unit else ""
    layout = f"{{percentage:3.0f}}%|{{bar:30}}| {amounts}{{remaining}} to go"
    with tqdm(total=total, bar_format=layout, delay=DELAY_SECONDS, leave=False, ncols=80, nrows=24) as bar:

        def show(done: int) -> None:
            bar.update(done - bar.n)

        yield show
